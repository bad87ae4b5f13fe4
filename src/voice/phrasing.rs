//! Parts a line into the words that are said, and those into phrases.

use super::Speaking;
use super::spoken::say;
use crate::knowledge::Knowledge;
use crate::vocabulary::{Millis, Prosody};
use std::ops::Range;

/// A phrase is also cut at this many words, which keeps the voices' memory small.
const PHRASE_WORDS: usize = 40;
/// The least pause before a direction within a line takes effect.
const TURN_PAUSE_SECONDS: f32 = 0.2;

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Open,
    Stop,
    Trailing,
    Dash,
}

fn without_closing_quotes(text: &str) -> &str {
    text.trim_end_matches(['"', '”', '“', '\'', '’', ')', '»', '«', '」', '』'])
}

/// The mark that a neural voice is given at a text's end.
pub fn closing_mark(text: &str) -> char {
    without_closing_quotes(text).chars().last().filter(|mark| "?!,".contains(*mark)).unwrap_or('.')
}

pub fn ending(word: &str) -> Ending {
    let word = without_closing_quotes(word);
    match word.chars().last() {
        _ if word.ends_with("..") || word.ends_with('…') => Ending::Trailing,
        _ if word.ends_with("--") || word == "-" => Ending::Dash,
        Some('—' | '–') => Ending::Dash,
        Some('.')
            if word.trim_end_matches('.').contains('.')
                || word.chars().count() == 2 && word.starts_with(char::is_uppercase) && word != "I." =>
        {
            Ending::Open
        }
        Some('.' | '!' | '?' | '。' | '！' | '？' | '।' | '॥' | '؟') => Ending::Stop,
        _ => Ending::Open,
    }
}

/// A word as it is said, and the written word that it comes from.
#[derive(Default)]
pub struct SpokenWord {
    pub text: String,
    pub written: usize,
    pub emphasised: bool,
    /// The line's, as it has drifted and turned by this word.
    pub prosody: Prosody,
    /// For a direction that comes just before it.
    pub pause_before: Millis,
    /// That direction asks for a silence, or begins or ends a whisper.
    begins_phrase: bool,
}

pub fn spoken_words(line: &Speaking, knowledge: &Knowledge) -> Vec<SpokenWord> {
    let written: Vec<&str> = line.words.iter().map(|word| word.text.as_str()).collect();
    let said = say(&written, line.voice.language.to_lowercase().starts_with("en"), line.pronounce, knowledge);
    // Italics over a whole speech mark a translation, and stress no word of it.
    let selective = line.words.len() < 3 || line.words.iter().any(|word| !word.emphasised);
    let mut words: Vec<SpokenWord> = Vec::new();
    for (index, said) in said.iter().enumerate() {
        let emphasised = said.shouted || line.words[index].emphasised && selective;
        let parted = said.text.replace("--", "-- ").replace('—', "— ").replace("...", "... ").replace('…', "… ");
        for text in parted.split_whitespace() {
            match words.last_mut() {
                _ if text.contains(char::is_alphanumeric) => words.push(SpokenWord {
                    text: text.to_owned(),
                    written: index,
                    emphasised,
                    ..SpokenWord::default()
                }),
                Some(last) => last.text += if text == "-" { "--" } else { text },
                None => {}
            }
        }
    }
    follow_turns(&mut words, line);
    words
}

fn follow_turns(words: &mut [SpokenWord], line: &Speaking) {
    let last = words.len().saturating_sub(1).max(1);
    let mut directed = Prosody::default();
    let mut next_written = 0;
    for (index, word) in words.iter_mut().enumerate() {
        for (_, turn) in line.turns.iter().filter(|(at, _)| (next_written..=word.written).contains(at)) {
            let before = directed;
            directed = if turn.voice == Prosody::default() { directed } else { turn.voice };
            word.begins_phrase |= turn.wait > 0.0 || directed.whisper != before.whisper;
            word.pause_before += Millis::from_seconds(turn.wait.max(if index > 0 { TURN_PAUSE_SECONDS } else { 0.0 }));
        }
        next_written = word.written + 1;
        word.prosody = line.prosody.plus(line.drift, index as f32 / last as f32).plus(directed, 1.0);
    }
}

/// A turn of feeling does not cut a phrase: direction that adds or drops one would have it timed again.
pub fn phrases(words: &[SpokenWord]) -> Vec<Range<usize>> {
    let mut phrases = Vec::new();
    let mut start = 0;
    for (index, word) in words.iter().enumerate() {
        let long = index - start >= if word.text.ends_with(',') { PHRASE_WORDS / 2 } else { PHRASE_WORDS };
        if ending(&word.text) != Ending::Open || long || words.get(index + 1).is_none_or(|next| next.begins_phrase) {
            phrases.push(start..index + 1);
            start = index + 1;
        }
    }
    phrases
}
