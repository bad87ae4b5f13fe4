//! Plain transcripts: `NAME: line`.

use super::draft::Draft;
use super::fountain::{heading, is_transition, logical_lines, title_page};
use super::speech::sounds_spoken;
use crate::storage::Source;
use regex::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// A line without the time that may stand before it.
fn untimed(line: &str) -> &str {
    static TIME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^[\[(]?\d+(:\d\d){1,2}([.,]\d+)?[\])]?\s+(- )?").expect("the pattern is valid"));
    let line = line.trim();
    &line[TIME.find(line).map_or(0, |time| time.end())..]
}

/// A line's cue and speech, if it has a short name before a colon. The speech may begin on the next line.
fn split(line: &str) -> Option<(&str, &str)> {
    let (cue, text) = untimed(line).split_once([':', '：'])?;
    let name = cue.split('(').next()?.trim().trim_matches('*');
    let words = name.split_whitespace();
    let is_small = |word: &str| word.starts_with(char::is_lowercase);
    let plausible = name.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
        && words.clone().count() <= if words.clone().any(is_small) { 3 } else { 5 }
        && words.clone().all(|word| !is_small(word) || word.len() <= 3)
        && name.chars().all(|c| c.is_alphanumeric() || c.is_whitespace() || ".'’-#".contains(c) || !c.is_ascii());
    let text = text.strip_prefix("**").filter(|_| cue.matches("**").count() == 1).unwrap_or(text);
    (plausible && !is_transition(line.trim()) && !text.starts_with("//")).then_some((cue.trim_matches('*'), text))
}

pub fn speeches_in(text: &str) -> usize {
    let mut scratch = Draft::new(Source::new("", text));
    let lines = logical_lines(text, &mut scratch);
    lines[title_page(&lines, &mut scratch)..]
        .iter()
        .filter(|line| split(&line.text).is_some_and(|(_, said)| !said.trim().is_empty()))
        .count()
}

pub fn read(text: &str, draft: &mut Draft) {
    let lines = logical_lines(text, draft);
    let mut open: Option<(&str, String, Range<usize>)> = None;
    for line in &lines[title_page(&lines, draft)..] {
        let text = untimed(&line.text);
        let span = line.span.clone();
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
            _ => {
                if head.is_none() && !text.starts_with(['(', '[']) && draft.speech_count() > 0 && sounds_spoken(text) {
                    draft.warn(
                        span.clone(),
                        "this has no speaker, so it is read as action",
                        "put a name and a colon before it",
                    );
                }
                draft.action(text.trim_matches(['(', ')']), span);
            }
        }
    }
    if let Some((cue, speech, span)) = open {
        draft.speech(cue, &speech, false, span);
    }
}
