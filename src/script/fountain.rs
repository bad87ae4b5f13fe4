//! The Fountain screenplay syntax.

use super::draft::Draft;
use super::pattern;
use super::speech::cue_name;
use super::speech::{sounds_spoken, without_emphasis, without_notes};
use regex::Regex;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

/// A line with the boneyard cut out and any note folded onto it.
pub struct SourceLine {
    pub text: String,
    pub span: Range<usize>,
}

impl SourceLine {
    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// What the line says, without notes and outer spaces.
    fn bare(&self) -> String {
        without_notes(&self.text).trim().to_owned()
    }
}

const TITLE_KEYS: [&str; 18] = [
    "title",
    "credit",
    "author",
    "authors",
    "source",
    "draft date",
    "date",
    "contact",
    "copyright",
    "notes",
    "revision",
    "language",
    "pronounce",
    "style",
    "theme",
    "place",
    "time",
    "stance",
];

pub fn read(text: &str, draft: &mut Draft) {
    let lines = logical_lines(text, draft);
    let mut at = title_page(&lines, draft);
    let spacing = Spacing::of(&lines[at..]);
    let mut speakers = BTreeSet::new();
    let mut doubtful: Vec<&SourceLine> = Vec::new();
    let mut after_blank = true;
    while let Some(line) = lines.get(at) {
        at += 1;
        let bare = line.bare();
        let before_blank = lines.get(at).is_none_or(SourceLine::is_blank);
        let opens_block = std::mem::replace(&mut after_blank, true);
        if bare.is_empty() {
            draft.action(&line.text, line.span.clone());
            after_blank = opens_block || line.is_blank();
        } else if let Some(heading) = heading(&line.text).filter(|_| opens_block) {
            draft.heading(heading, line.span.clone());
        } else if bare.starts_with(['#', '=', '>']) || (opens_block && is_transition(&bare)) {
            // Sections, synopses, page breaks, transitions and centred titles are not played.
            if !bare.starts_with(['#', '=']) {
                draft.caption(&bare);
            }
        } else if !before_blank && (bare.starts_with('@') || opens_block && is_cue(&bare) && !is_a_shot(&bare)) {
            let goes_on = |index: &usize| !lines[*index].is_blank() || spacing.continues_speech(&lines[*index..]);
            let body = &lines[at..at + (at..lines.len()).take_while(goes_on).count()];
            let text: Vec<&str> = body.iter().map(|line| line.text.as_str()).collect();
            let span = line.span.start..body.last().unwrap_or(line).span.end;
            speakers.insert(cue_name(&bare));
            draft.speech(&line.text, &text.join("\n"), bare.ends_with('^'), span);
            doubtful.extend(body.iter().filter(|line| is_cue(&line.bare())));
            at += body.len();
        } else {
            let is_name =
                bare.split(' ').count() <= 3 && bare.chars().all(|c| c.is_alphabetic() || c == ' ') && is_cue(&bare);
            if opens_block
                && is_name
                && lines.get(at + 1).is_some_and(|next| !is_cue(&next.bare()) && sounds_spoken(&next.bare()))
            {
                warn_of_cue(&bare, line, draft);
            } else {
                doubtful.extend((!bare.starts_with('!') && bare.len() < 60).then_some(line));
            }
            let text = line.text.trim_start();
            draft.action(text.strip_prefix(['!', '~']).unwrap_or(text), line.span.clone());
            after_blank = false;
        }
    }
    for line in doubtful {
        let bare = line.bare();
        let cue = bare.split_once(": ").map_or(&bare[..], |(name, _)| name);
        let name = cue_name(cue);
        let is_extended = cue.ends_with(')');
        let stands_alone = cue.matches('(').count() == usize::from(is_extended);
        if stands_alone && (speakers.contains(&name) || is_extended && is_cue(&bare) && !name.contains(' ')) {
            warn_of_cue(&name, line, draft);
        }
    }
}

/// Two spaces keep a speech going over an empty line, but some editors leave them there by accident.
struct Spacing {
    has_empty_lines: bool,
    /// Those whose cues follow a line that is truly empty.
    speakers: BTreeSet<String>,
}

impl Spacing {
    fn of(lines: &[SourceLine]) -> Self {
        let after_empty = || lines.windows(2).filter(|pair| pair[0].text.is_empty() && !pair[1].is_blank());
        let cues = after_empty().map(|pair| &pair[1]).chain(lines.first()).map(SourceLine::bare);
        let speakers = cues.filter(|cue| is_cue(cue)).map(|cue| cue_name(&cue)).collect();
        Self { has_empty_lines: after_empty().next().is_some(), speakers }
    }

    /// Whether the blank line that `lines` begin with is within a speech.
    fn continues_speech(&self, lines: &[SourceLine]) -> bool {
        let [blank, next, rest @ ..] = lines else { return false };
        if blank.text != "  " || next.is_blank() {
            return false;
        }
        let bare = next.bare();
        let has_speech = rest.first().is_some_and(|below| !below.is_blank());
        let could_be_a_name =
            !self.has_empty_lines && bare.ends_with(|last: char| last.is_alphanumeric() || last == ')');
        let is_a_cue = has_speech && is_cue(&bare) && (could_be_a_name || self.speakers.contains(&cue_name(&bare)));
        !(is_a_cue || bare.starts_with('@') || heading(&bare).is_some() || is_transition(&bare))
    }
}

fn warn_of_cue(name: &str, line: &SourceLine, draft: &mut Draft) {
    let advice = "a cue stands alone, in capitals or after an @, with an empty line above and none below";
    draft.doubt(line.span.clone(), format!("{name} looks like a character cue here, but is not read as one"), advice);
}

pub fn logical_lines(text: &str, draft: &mut Draft) -> Vec<SourceLine> {
    let mut lines = Vec::new();
    let mut line = String::new();
    let mut start = 0;
    let mut at = 0;
    let mut cut = false;
    let last_boneyard_end = text.rfind("*/");
    let last_note_end = text.rfind("]]");
    while at <= text.len() {
        let rest = &text[at..];
        let c = rest.chars().next().unwrap_or('\n');
        if rest.starts_with("/*") {
            if let Some(end) = last_boneyard_end.filter(|end| *end >= at + 2).and_then(|_| rest[2..].find("*/")) {
                at = at + end + 4;
                cut = true;
                continue;
            }
            draft.warn(at..at + 2, "this boneyard is never closed, so it is read as text", "close it with */");
        } else if rest.starts_with("[[") {
            let paragraph = &rest[..rest.floor_char_boundary(10_000)];
            let end = last_note_end.filter(|end| *end > at).and_then(|_| paragraph.find("]]"));
            if let Some(end) = end.filter(|end| !rest[..*end].contains("\n\n")) {
                line.push_str(&rest[..end + 2].replace('\n', " "));
                at += end + 2;
                continue;
            }
            draft.warn(at..at + 2, "this note is never closed, so it is read as text", "close it with ]]");
        }
        at += c.len_utf8();
        if c != '\n' {
            line.push(c);
            continue;
        }
        // A line that was all boneyard is gone, and does not part the lines around it.
        let text = std::mem::take(&mut line);
        if !(cut && text.trim().is_empty()) {
            lines.push(SourceLine { text, span: start..at - 1 });
        }
        start = at;
        cut = false;
    }
    lines
}

/// Reads the title page, and returns how many lines it has.
pub fn title_page(lines: &[SourceLine], draft: &mut Draft) -> usize {
    let first = lines.iter().take_while(|line| line.is_blank()).count();
    let block = &lines[first..first + lines[first..].iter().take_while(|line| !line.is_blank()).count()];
    let is_key = |key: &str| TITLE_KEYS.contains(&key.trim().to_lowercase().as_str());
    let has_known_key = block.iter().any(|line| line.text.split_once(':').is_some_and(|(key, _)| is_key(key)));
    if !has_known_key || !block[0].text.contains(':') {
        return 0;
    }
    // The script may follow with no empty line between: a key that is used again is a speaker's name.
    let opens_script = |at: &usize| {
        let text = &block[*at].text;
        let speaks_again = |name| {
            lines[first + block.len()..]
                .iter()
                .take(200)
                .any(|later| later.text.split_once(':').is_some_and(|(key, _)| key == name))
        };
        match text.split_once(':') {
            _ if text.starts_with([' ', '\t']) => false,
            Some((key, said)) => {
                !is_key(key) && (speaks_again(key) || sounds_spoken(said) && said.trim_end().ends_with(['.', '!', '?']))
            }
            None => {
                heading(text).is_some()
                    || is_cue(text)
                        && !block[at - 1].text.trim_end().ends_with(':')
                        && block.get(at + 1).is_some_and(|next| !next.text.contains(':'))
            }
        }
    };
    let block = &block[..(1..block.len().min(200)).find(opens_script).unwrap_or(block.len())];
    let mut entries: Vec<(&str, String, Range<usize>)> = Vec::new();
    for line in block {
        let entry = line.text.split_once(':').filter(|(key, _)| is_key(key) || !key.starts_with([' ', '\t']));
        match (entry, entries.last_mut()) {
            (Some((key, value)), _) => entries.push((key, value.to_owned(), line.span.clone())),
            (None, Some((key, value, _))) => {
                *value +=
                    &format!("{}\n{}", if key.trim().eq_ignore_ascii_case("pronounce") { ";" } else { "" }, line.text)
            }
            (None, None) => {}
        }
    }
    for (key, value, span) in entries {
        draft.setting(key, &value, span);
    }
    first + block.len()
}

pub fn heading(line: &str) -> Option<&str> {
    let line = line.trim();
    if let Some(forced) = line.strip_prefix('.') {
        return forced.starts_with(char::is_alphanumeric).then_some(forced);
    }
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        let number = r"(?:(?i:scene|sc\.?) )?([A-Z]{0,2}[0-9]{1,4}[A-Z]{0,2})[.):]?\s+(?:[-–—]\s+)?";
        let inside_or_out = r"(?:I\.?/E|E\.?/I|INT\.? ?[/-] ?EXT|EXT\.? ?[/-] ?INT)[.\s]|(?:INT|EXT|EST)[.\s]";
        pattern(&format!(r"^(?:{number})?([*_]*(?:(?i:{inside_or_out})|(?:INTERIOR|EXTERIOR)[.:\s]|(?:INT|EXT):).*)$"))
    });
    let found = PLACE.captures(line)?;
    let heading = found.get(2)?.as_str();
    // A shooting script has the scene's number on both sides.
    let unnumbered = found.get(1).and_then(|number| heading.trim_end_matches('.').strip_suffix(number.as_str()));
    Some(unnumbered.filter(|rest| rest.ends_with(char::is_whitespace)).unwrap_or(heading).trim_end())
}

pub fn is_capitals(text: &str) -> bool {
    text.chars().any(char::is_uppercase) && !text.chars().any(char::is_lowercase)
}

/// `CLOSE ON ADA` is no character, even with action straight below it. `WIDE` alone might be one.
fn is_a_shot(line: &str) -> bool {
    super::named_shot(line).is_some_and(|shot| !shot.rest.is_empty() || !shot.viewer.is_empty())
}

pub fn is_transition(line: &str) -> bool {
    is_capitals(line) && (line.ends_with(" TO:") || line.starts_with("FADE "))
}

pub fn is_cue(line: &str) -> bool {
    // Extensions may be in any case. Words after them make the line an action, unless they are in capitals too.
    if line
        .split(['(', '（'])
        .skip(1)
        .filter_map(|rest| rest.split_once([')', '）']))
        .any(|(_, after)| after.contains(char::is_lowercase))
    {
        return false;
    }
    let name = without_emphasis(line.split(['(', '（']).next().unwrap_or(line));
    let name = name.trim().replace(" and ", " ");
    let name = name.as_str();
    // In a script without letter case, a short line with no punctuation is all that a name can be.
    let caseless = name.chars().count() <= 12
        && name.chars().all(|c| c == ' ' || c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase());
    // McCOY, DeSHAWN, van DYKE.
    const PREFIXES: [&str; 12] = ["Mc", "Mac", "De", "Di", "Da", "Du", "La", "Le", "de", "van", "von", "d'"];
    let unprefixed = |word| PREFIXES.iter().find_map(|prefix| str::strip_prefix(word, prefix)).unwrap_or(word);
    let prefixed = is_capitals(&name.split(' ').map(unprefixed).collect::<String>());
    !name.is_empty()
        && !name.starts_with(['!', '~', '.'])
        && !name.contains(": ")
        && (is_capitals(name) || caseless || prefixed)
}
