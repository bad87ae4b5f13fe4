//! Parts a line into the words that are said, and those into phrases.

use super::Speaking;
use super::spoken::say;
use crate::knowledge::{Knowledge, Meaning};
use std::ops::Range;

/// A phrase is also cut at this many words, which keeps the voices' memory small.
const PHRASE_WORDS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Open,
    Stop,
    Trailing,
    Dash,
}

pub fn ending(word: &str) -> Ending {
    let word = word.trim_end_matches(['"', '”', '\'', '’', ')']);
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
        Some('.' | '!' | '?' | '。' | '！' | '？') => Ending::Stop,
        _ => Ending::Open,
    }
}

/// A word as it is said, and the written word that it comes from.
pub struct SpokenWord {
    pub text: String,
    pub written: usize,
    pub emphasised: bool,
}

pub fn spoken_words(line: &Speaking, knowledge: &Knowledge) -> Vec<SpokenWord> {
    let written: Vec<&str> = line.words.iter().map(|word| word.text.as_str()).collect();
    let said = say(&written, line.voice.language.starts_with("en"), line.pronounce, knowledge);
    // Italics over a whole speech mark a translation, and stress no word of it.
    let selective = line.words.len() < 3 || line.words.iter().any(|word| !word.emphasised);
    let mut words: Vec<SpokenWord> = Vec::new();
    for (index, said) in said.iter().enumerate() {
        let emphasised = said.shouted || line.words[index].emphasised && selective;
        let parted = said.text.replace("--", "-- ").replace('—', "— ").replace("...", "... ").replace('…', "… ");
        for text in parted.split_whitespace() {
            match words.last_mut() {
                _ if text.contains(char::is_alphanumeric) => {
                    words.push(SpokenWord { text: text.to_owned(), written: index, emphasised })
                }
                Some(last) => last.text += if text == "-" { "--" } else { text },
                None => {}
            }
        }
    }
    words
}

pub fn phrases(words: &[SpokenWord], turns: &[(usize, Meaning)]) -> Vec<Range<usize>> {
    let mut phrases = Vec::new();
    let mut start = 0;
    for (index, word) in words.iter().enumerate() {
        let turns_next = |next: &SpokenWord| turns.iter().any(|(at, _)| (word.written + 1..=next.written).contains(at));
        let long = index - start >= if word.text.ends_with(',') { PHRASE_WORDS / 2 } else { PHRASE_WORDS };
        if ending(&word.text) != Ending::Open || long || words.get(index + 1).is_none_or(turns_next) {
            phrases.push(start..index + 1);
            start = index + 1;
        }
    }
    phrases
}
