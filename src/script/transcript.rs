//! Plain transcripts: `NAME: line`.

use super::fountain::{heading, logical_lines, title_page};
use super::*;
use std::ops::Range;

/// A line's cue and speech, if it has a short name before a colon.
fn split(line: &str) -> Option<(&str, &str)> {
    let (cue, text) = line.trim().split_once([':', '：'])?;
    let name = cue.split('(').next()?.trim().trim_matches('*');
    let plausible = name.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
        && name.split_whitespace().count() <= 3
        && name.split_whitespace().all(|word| !word.starts_with(char::is_lowercase) || word.len() <= 3)
        && name.chars().all(|c| c.is_alphanumeric() || c.is_whitespace() || ".'’-#".contains(c) || !c.is_ascii());
    let text = text.strip_prefix("**").filter(|_| cue.matches("**").count() == 1).unwrap_or(text);
    (plausible && !text.trim().is_empty() && !text.starts_with("//")).then_some((cue.trim_matches('*'), text))
}

pub fn speeches_in(text: &str) -> usize {
    let mut scratch = Draft::new(Source::new("", text));
    let lines = logical_lines(text, &mut scratch);
    lines[title_page(&lines, &mut scratch)..].iter().filter(|line| split(&line.text).is_some()).count()
}

pub fn read(text: &str, draft: &mut Draft) {
    let lines = logical_lines(text, draft);
    let mut open: Option<(&str, String, Range<usize>)> = None;
    for line in &lines[title_page(&lines, draft)..] {
        let (text, span) = (line.text.trim(), line.span.clone());
        let aside = text.starts_with('[') && !text.starts_with("[[");
        let head = text.split_once(": ").map(|(head, _)| head).filter(|head| head.split_whitespace().count() <= 2);
        if let Some(head) = head.filter(|_| !aside && !text.starts_with(['(', '[']) && split(text).is_none()) {
            let advice = "a name begins with a capital, and holds only letters, digits and spaces";
            draft.warn(span.clone(), format!("{head:?} looks like a speaker's name, but is not read as one"), advice);
        }
        let goes_on = !text.is_empty() && !aside && split(text).is_none() && heading(text).is_none();
        if let Some((_, speech, whole)) = open.as_mut().filter(|_| goes_on) {
            *speech += &format!("\n{text}");
            whole.end = span.end;
            continue;
        }
        if let Some((cue, speech, span)) = open.take() {
            draft.speech(cue, &speech, false, span);
        }
        match (heading(text), split(text)) {
            (Some(heading), _) => draft.heading(heading, span),
            (_, Some((cue, speech))) => open = Some((cue, speech.to_owned(), span)),
            _ if aside => draft.action(text.trim_matches(['[', ']']), span),
            _ => draft.action(text.trim_matches(['(', ')']), span),
        }
    }
    if let Some((cue, speech, span)) = open {
        draft.speech(cue, &speech, false, span);
    }
}
