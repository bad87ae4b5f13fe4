//! The inside of a speech: its cue, words, emphasis, parentheticals and notes.

use super::draft::tidy;
use super::{Annotations, Medium, Presence, Speech, Word, pattern};
use crate::vocabulary::{Act, Millis, Tone, VariantArray, bounded, normalised, plain_words, suggestion};
use anyhow::Result;
use regex::{Captures, Regex};
use std::sync::LazyLock;

/// The name in a character cue, without its extensions.
pub fn cue_name(cue: &str) -> String {
    let (name, _) = split_cue(cue);
    name
}

/// What a character cue has from its first bracket on.
pub fn extensions_of(cue: &str) -> &str {
    cue.find(['(', '（']).map_or("", |at| &cue[at..])
}

/// The name in a character cue, and whether the speaker is seen.
pub fn split_cue(cue: &str) -> (String, Presence) {
    let cue = tidy(&without_emphasis(&without_notes(cue))).to_uppercase();
    static SLASHED: LazyLock<Regex> = LazyLock::new(|| pattern(r"([ (])(?:(V)/(O)|(O)/([SC]))\b"));
    let cue = SLASHED.replace_all(&cue, "$1$2$4.$3$5.");
    let cue = cue.trim_start_matches('@').trim_end_matches(['^', ':', ' ']);
    let (name, extensions) = cue.split_once(['(', '（']).unwrap_or((cue, ""));
    // Each of a joint cue's names may have its own extension.
    static NEXT_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"\) ?(?:&|AND |/) ?([^()]+)"));
    let others: String = NEXT_NAME.captures_iter(extensions).map(|next| format!(" & {}", next[1].trim())).collect();
    let letters = |text: &str| text.chars().filter(char::is_ascii_alphabetic).collect::<String>();
    let mut marks: Vec<String> = extensions.split(['(', ')', '（', '）', '/', ',']).map(letters).collect();
    let mut name = name.trim();
    // Extensions also come without their brackets.
    while let Some((rest, last)) = name.rsplit_once(' ')
        && (matches!(letters(last).as_str(), "CONTD" | "CONT" | "CONTINUED")
            || matches!(last, "V.O." | "O.S." | "O.C."))
    {
        marks.push(letters(last));
        name = rest.trim_end();
    }
    let marked = |any: &[&str]| marks.iter().any(|mark| any.contains(&mark.trim_end_matches("CONTD")));
    let presence = if marked(&["VO", "VOICEOVER", "NARRATING"]) {
        Presence::VoiceOver
    } else if marked(&["OS", "OC", "OFF", "OFFSCREEN", "OFFCAMERA"]) || Medium::heard_over(extensions).is_some() {
        Presence::OffScreen
    } else {
        Presence::OnScreen
    };
    ((name.to_owned() + &others).replace('’', "'"), presence)
}

/// Action is told in the third person, so a question or a word of address marks a speech that has lost its cue.
pub fn sounds_spoken(text: &str) -> bool {
    const PERSONAL: [&str; 8] = ["i", "i'm", "i'll", "i've", "my", "you", "you're", "your"];
    text.trim_end().ends_with('?') || plain_words(text).iter().any(|word| PERSONAL.contains(&word.as_str()))
}

/// A text without its `[[notes]]`, and the notes.
pub fn strip_notes(text: &str) -> (String, Vec<String>) {
    let mut rest = text;
    let mut kept = String::new();
    let mut notes = Vec::new();
    while let Some((before, (note, after))) = rest.split_once("[[").and_then(|(a, b)| Some((a, b.split_once("]]")?))) {
        kept.push_str(before);
        notes.push(note.trim().to_owned());
        rest = after;
    }
    (kept + rest, notes)
}

pub fn without_notes(text: &str) -> String {
    let (kept, _) = strip_notes(text);
    kept
}

/// A text in which no sign is taken for a mark of emphasis.
pub fn escaped(text: &str) -> String {
    // An underscore within a word is none, and is left so that notes can hold it.
    static MARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"[^\W_](?:_[^\W_]+)+|([\\*_])"));
    let escape =
        |found: &Captures| if found.get(1).is_some() { format!("\\{}", &found[0]) } else { found[0].to_owned() };
    MARK.replace_all(text, escape).into_owned()
}

/// Outside Fountain, `[laughs]` is a direction wherever it stands.
pub fn with_brackets_as_parentheticals(text: &str) -> String {
    static BRACKETS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\[\[[^\[\]]*\]\]| ?\[([^\[\]()]{1,300})\]([.,;!?]*)"));
    let convert = |found: &Captures| match found.get(1) {
        Some(direction) if direction.as_str().contains(char::is_alphabetic) => {
            format!("{}\n({})", &found[2], direction.as_str().trim_matches(['_', '*', '.']))
        }
        Some(_) => found[2].to_owned(),
        None => found[0].to_owned(),
    };
    BRACKETS.replace_all(text, convert).into_owned()
}

#[derive(Clone, Copy)]
struct Letter {
    symbol: char,
    emphasised: bool,
}

impl Letter {
    fn plain(symbol: char) -> Self {
        Self { symbol, emphasised: false }
    }
}

/// A run of `*` or `_` that no other has closed yet.
#[derive(Clone, Copy)]
struct OpenMarks {
    mark: char,
    start: usize,
    length: usize,
}

/// The letters of one line. Marks that are not paired stay as text.
fn emphasis(line: &str) -> Vec<Letter> {
    let chars: Vec<char> = line.chars().collect();
    let mut shown: Vec<Option<Letter>> = Vec::with_capacity(chars.len());
    let mut open: Vec<OpenMarks> = Vec::new();
    let mut at = 0;
    while let Some(&c) = chars.get(at) {
        if c == '\\' && chars.get(at + 1).is_some_and(|next| matches!(next, '*' | '_' | '\\')) {
            shown.push(Some(Letter::plain(chars[at + 1])));
            at += 2;
            continue;
        }
        let is_mark = matches!(c, '*' | '_');
        let run = if is_mark { chars[at..].iter().take_while(|next| **next == c).count() } else { 1 };
        let before = at.checked_sub(1).map(|at| chars[at]);
        let after = chars.get(at + run).copied();
        let inside_word = c == '_' && [before, after].iter().all(|side| side.is_some_and(char::is_alphanumeric));
        at += run;
        let opener = open.iter().rposition(|marks| marks.mark == c);
        if is_mark && !inside_word {
            if let Some(index) = opener.filter(|_| before.is_some_and(|c| !c.is_whitespace())) {
                let OpenMarks { start, length, .. } = open[index];
                let used = run.min(length);
                shown[start + length - used..start + length].fill(None);
                for letter in shown[start + length..].iter_mut().flatten() {
                    letter.emphasised = true;
                }
                open.truncate(index);
                open.extend((length > used).then_some(OpenMarks { mark: c, start, length: length - used }));
                // What is left of the run may close an outer pair.
                at -= run - used;
                continue;
            } else if after.is_some_and(|c| !c.is_whitespace()) && open.len() < 8 {
                open.push(OpenMarks { mark: c, start: shown.len(), length: run });
            }
        }
        shown.extend(std::iter::repeat_n(Some(Letter::plain(c)), run));
    }
    shown.into_iter().flatten().collect()
}

pub fn without_emphasis(text: &str) -> String {
    text.lines().flat_map(|line| emphasis(line).into_iter().map(|letter| letter.symbol).chain(['\n'])).collect()
}

/// The words and parentheticals of a speech, and its notes with the index of the word after each.
pub fn read_speech(text: &str) -> (Speech, Vec<(usize, String)>) {
    // Stands for a note while the line around it is read.
    const NOTE: char = '\u{1}';
    let mut speech = Speech::default();
    let mut placed = Vec::new();
    // Full-width brackets come with no spaces around them, and their scripts have no letter case to go by.
    static FULL_WIDTH: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?m)(^|[。！？…—.!?）】])[ \t\x{3000}]*((?:[（【][^（）【】()\n]*[）】)][ \x{3000}]*)+)")
    });
    let on_own_line =
        |found: &Captures| format!("{}\n{}", &found[1], found[2].replace(['（', '【'], "(").replace(['）', '】'], ")"));
    let text = FULL_WIDTH.replace_all(text, on_own_line).replace(NOTE, "");
    let (_, notes) = strip_notes(&text);
    let mut notes = notes.into_iter();
    let marked = without_notes(&text.replace("]]", "]]\u{2}")).replace('\u{2}', &NOTE.to_string());
    let letters: Vec<Letter> =
        marked.lines().flat_map(|line| emphasis(line).into_iter().chain([Letter::plain('\n')])).collect();
    let mut word = String::new();
    let mut emphasised = false;
    let mut at = 0;
    let mut line_start = true;
    while let Some(&Letter { symbol: c, emphasised: stressed }) = letters.get(at) {
        at += 1;
        if c == NOTE {
            placed.extend(notes.next().map(|note| (speech.words.len() + usize::from(!word.is_empty()), note)));
            continue;
        }
        // Brackets within a sentence are spoken; at a line's start or between sentences they are a parenthetical.
        let after_sentence = speech.words.last().is_none_or(|last| last.text.ends_with(['.', '!', '?', '…', '-', '—']));
        let aside = line_start || (after_sentence && letters.get(at).is_some_and(|next| next.symbol.is_lowercase()));
        if c == '('
            && word.is_empty()
            && aside
            && let Some(length) = letters[at..].iter().take(500).position(|letter| matches!(letter.symbol, '(' | ')'))
            && letters[at + length].symbol == ')'
            && !letters[at..at + length].iter().all(|letter| letter.symbol.is_ascii_digit())
        {
            let inside: String = letters[at..at + length].iter().map(|letter| letter.symbol).collect();
            placed.extend(notes.by_ref().take(inside.matches(NOTE).count()).map(|note| (speech.words.len(), note)));
            speech.asides.push((speech.words.len(), tidy(&inside)));
            at += length + 1;
        } else if c.is_whitespace() {
            let text = tidy(&std::mem::take(&mut word));
            speech.words.extend((!text.is_empty()).then_some(Word { text, emphasised }));
            emphasised = false;
            line_start = line_start || c == '\n';
        } else if !(line_start && c == '~') {
            word.push(c);
            emphasised = emphasised || stressed;
            line_start = false;
        }
    }
    (speech, placed)
}

const NOTE_KEYS: [&str; 13] = [
    "act",
    "tone",
    "to",
    "means",
    "lie",
    "tells",
    "wants",
    "obstacle",
    "pause",
    "language",
    "voice",
    "audio",
    "direction",
];

/// Applies a note that stands before word `word`. A note that is no annotation is the writer's own, and is passed over.
pub fn read_note(note: &str, word: usize, notes: &mut Annotations) -> Result<(), (String, String)> {
    let (key, value) = note.split_once(':').unwrap_or((note, ""));
    let key = key.trim().to_lowercase();
    let value = tidy(value);
    let list = || value.split([',', '&']).map(str::trim).filter(|item| !item.is_empty());
    match key.as_str() {
        "lie" | "tells" => {
            notes.lie |= key == "lie";
            notes.facts.extend(list().map(|fact| normalised(fact).replace(' ', "_")));
        }
        "pause" => {
            let (number, unit) = value.split_at(value.find(char::is_alphabetic).unwrap_or(value.len()));
            let amount = if value.is_empty() { Some(1.0) } else { number.trim().replace(',', ".").parse::<f64>().ok() };
            // "1,500" is 1.5 in some countries, and 1500 in others.
            let amount = amount.filter(|_| number.trim().rsplit_once(',').is_none_or(|(_, after)| after.len() != 3));
            let unit_seconds = match unit.trim_end_matches('.').to_lowercase().as_str() {
                "ms" | "msec" | "msecs" | "millisecond" | "milliseconds" => Some(0.001),
                "" | "s" | "sec" | "secs" | "second" | "seconds" | "beat" | "beats" => Some(1.0),
                "m" | "min" | "mins" | "minute" | "minutes" => Some(60.0),
                _ => None,
            };
            let seconds = amount.zip(unit_seconds).map(|(amount, unit)| amount * unit);
            let seconds = seconds.filter(|seconds| (0.0..=60.0).contains(seconds));
            let mistake = (format!("`{value}` is not a pause of up to a minute"), "write [[pause: 2s]]".to_owned());
            notes.pauses.push((word, Millis::from_seconds(seconds.ok_or(mistake)?)));
        }
        _ if value.is_empty() => {}
        "act" | "acts" => {
            for item in list() {
                let weighted = item.rsplit_once(' ').and_then(|(name, weight)| Some((name, weight.parse().ok()?)));
                let (name, weight): (&str, f32) = weighted.unwrap_or((item, 1.0));
                let unknown = |_| (format!("`{name}` is not a dialogue act"), suggestion(name, Act::VARIANTS));
                notes.acts.set(name.replace(' ', "_").parse().map_err(unknown)?, bounded(weight, 0.01, 100.0));
            }
        }
        "tone" => {
            let unknown = |_| (format!("`{value}` is not a tone"), suggestion(&value, Tone::VARIANTS));
            notes.tone = Some(value.parse().map_err(unknown)?);
        }
        "to" => notes.to.extend(list().map(cue_name)),
        "id" => notes.id = Some(value),
        "direction" => notes.direction = Some(value),
        "means" => notes.means = Some(value),
        "wants" => notes.wants = Some(value),
        "obstacle" => notes.obstacle = Some(value),
        "language" => notes.language = Some(value),
        "voice" => notes.voice = Some(value),
        "audio" => notes.audio = Some(value),
        _ if key.len() > 3
            && NOTE_KEYS.iter().any(|known| strsim::damerau_levenshtein(known, &key) == 1)
            && key != "todo"
            && key != "note" =>
        {
            return Err((
                format!("`{key}` is not an annotation, so this note is passed over"),
                suggestion(&key, NOTE_KEYS),
            ));
        }
        _ => {}
    }
    Ok(())
}
