//! The inside of a speech: its cue, words, emphasis, parentheticals and notes.

use super::draft::tidy;
use super::*;

/// The name in a character cue, without its extensions, and whether the speaker is seen.
pub fn split_cue(cue: &str) -> (String, Presence) {
    let cue = tidy(&without_emphasis(&strip_notes(cue).0)).to_uppercase();
    let cue = cue.trim_start_matches('@').trim_end_matches(['^', ':', ' ']);
    let (name, extensions) = cue.split_once(['(', '（']).unwrap_or((cue, ""));
    let letters = |text: &str| text.chars().filter(char::is_ascii_alphabetic).collect::<String>();
    let mut marks: Vec<String> = extensions.split(['(', ')', '/', ',']).map(letters).collect();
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
    } else if marked(&["OS", "OC", "OFF", "OFFSCREEN", "OFFCAMERA", "ONPHONE", "OVERPHONE", "FILTERED", "ONRADIO"]) {
        Presence::OffScreen
    } else {
        Presence::OnScreen
    };
    (name.replace('’', "'"), presence)
}

/// Action is told in the third person, so a question or a word of address marks a speech that has lost its cue.
pub fn sounds_spoken(text: &str) -> bool {
    const PERSONAL: [&str; 8] = ["i", "i'm", "i'll", "i've", "my", "you", "you're", "your"];
    text.trim_end().ends_with('?') || plain_words(text).iter().any(|word| PERSONAL.contains(&word.as_str()))
}

/// A text without its `[[notes]]`, and the notes.
pub fn strip_notes(text: &str) -> (String, Vec<String>) {
    let (mut rest, mut kept, mut notes) = (text, String::new(), Vec::new());
    while let Some((before, (note, after))) = rest.split_once("[[").and_then(|(a, b)| Some((a, b.split_once("]]")?))) {
        kept.push_str(before);
        notes.push(note.trim().to_owned());
        rest = after;
    }
    (kept + rest, notes)
}

/// Each character of one line, and whether it is emphasised. Marks that are not paired stay as text.
fn emphasis(line: &str) -> Vec<(char, bool)> {
    let chars: Vec<char> = line.chars().collect();
    let mut shown: Vec<Option<(char, bool)>> = Vec::with_capacity(chars.len());
    let mut open: Vec<(char, usize, usize)> = Vec::new();
    let mut at = 0;
    while let Some(&c) = chars.get(at) {
        if c == '\\' && chars.get(at + 1).is_some_and(|next| matches!(next, '*' | '_' | '\\')) {
            shown.push(Some((chars[at + 1], false)));
            at += 2;
            continue;
        }
        let is_mark = matches!(c, '*' | '_');
        let run = if is_mark { chars[at..].iter().take_while(|next| **next == c).count() } else { 1 };
        let (before, after) = (at.checked_sub(1).map(|at| chars[at]), chars.get(at + run).copied());
        let inside_word = c == '_' && [before, after].iter().all(|side| side.is_some_and(char::is_alphanumeric));
        at += run;
        let opener = open.iter().rposition(|(mark, ..)| *mark == c);
        if is_mark && !inside_word {
            if let Some(index) = opener.filter(|_| before.is_some_and(|c| !c.is_whitespace())) {
                let (_, start, length) = open[index];
                let used = run.min(length);
                shown[start + length - used..start + length].fill(None);
                shown[start + length..].iter_mut().flatten().for_each(|letter| letter.1 = true);
                open.truncate(index);
                open.extend((length > used).then_some((c, start, length - used)));
                // What is left of the run may close an outer pair.
                at -= run - used;
                continue;
            } else if after.is_some_and(|c| !c.is_whitespace()) && open.len() < 8 {
                open.push((c, shown.len(), run));
            }
        }
        shown.extend(std::iter::repeat_n(Some((c, false)), run));
    }
    shown.into_iter().flatten().collect()
}

pub fn without_emphasis(text: &str) -> String {
    text.lines().flat_map(|line| emphasis(line).into_iter().map(|letter| letter.0).chain(['\n'])).collect()
}

/// The words and parentheticals of a speech, and its notes with the index of the word after each.
pub fn read_speech(text: &str) -> (Speech, Vec<(usize, String)>) {
    // Stands for a note while the line around it is read.
    const NOTE: char = '\u{1}';
    let (mut speech, mut placed) = (Speech::default(), Vec::new());
    let text = text.replace(NOTE, "");
    let mut notes = strip_notes(&text).1.into_iter();
    let marked = strip_notes(&text.replace("]]", "]]\u{2}")).0.replace('\u{2}', &NOTE.to_string());
    let letters: Vec<(char, bool)> =
        marked.lines().flat_map(|line| emphasis(line).into_iter().chain([('\n', false)])).collect();
    let (mut word, mut emphasised, mut at) = (String::new(), false, 0);
    let mut line_start = true;
    while let Some(&(c, stressed)) = letters.get(at) {
        at += 1;
        if c == NOTE {
            placed.extend(notes.next().map(|note| (speech.words.len() + usize::from(!word.is_empty()), note)));
            continue;
        }
        // Brackets within a sentence are spoken; at a line's start or between sentences they are a parenthetical.
        let after_sentence = speech.words.last().is_none_or(|last| last.text.ends_with(['.', '!', '?', '…', '-', '—']));
        let aside = line_start || (after_sentence && letters.get(at).is_some_and(|next| next.0.is_lowercase()));
        if c == '('
            && word.is_empty()
            && aside
            && let Some(length) = letters[at..].iter().take(500).position(|letter| matches!(letter.0, '(' | ')'))
            && letters[at + length].0 == ')'
            && !letters[at..at + length].iter().all(|letter| letter.0.is_ascii_digit())
        {
            let inside: String = letters[at..at + length].iter().map(|letter| letter.0).collect();
            placed.extend(notes.by_ref().take(inside.matches(NOTE).count()).map(|note| (speech.words.len(), note)));
            speech.asides.push((speech.words.len(), tidy(&inside)));
            at += length + 1;
        } else if c.is_whitespace() {
            let text = tidy(&std::mem::take(&mut word));
            speech.words.extend((!text.is_empty()).then_some(Word { text, emphasised }));
            (emphasised, line_start) = (false, line_start || c == '\n');
        } else if !(line_start && c == '~') {
            word.push(c);
            (emphasised, line_start) = (emphasised || stressed, false);
        }
    }
    (speech, placed)
}

const NOTE_KEYS: [&str; 12] =
    ["act", "tone", "to", "means", "lie", "tells", "wants", "obstacle", "pause", "language", "voice", "audio"];

/// Applies a note that stands before word `word`. A note that is no annotation is the writer's own, and is passed over.
pub fn read_note(note: &str, word: usize, notes: &mut Annotations) -> Result<(), (String, String)> {
    let (key, value) = note.split_once(':').unwrap_or((note, ""));
    let (key, value) = (key.trim().to_lowercase(), tidy(value));
    let list = || value.split([',', '&']).map(str::trim).filter(|item| !item.is_empty());
    match key.as_str() {
        "lie" | "tells" => {
            notes.lie |= key == "lie";
            notes.facts.extend(list().map(|fact| normalised(fact).replace(' ', "_")));
        }
        "pause" => {
            let (number, unit) = value.split_at(value.find(char::is_alphabetic).unwrap_or(value.len()));
            let amount = if value.is_empty() { Some(1.0) } else { number.trim().replace(',', ".").parse::<f64>().ok() };
            let seconds = amount.map(|amount| if unit.starts_with("ms") { amount / 1000.0 } else { amount });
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
        "to" => notes.to.extend(list().map(|name| split_cue(name).0)),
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
