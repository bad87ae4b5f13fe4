//! A text as the model's tokens, and when each phone is heard among them.
//!
//! The model's sound runs ahead of its tokens: a phone is heard while the tokens before its own last, and is over as
//! its own begins. So the token of a phrase's last phone is mostly silence, and the first phone is in the opening pad.

use super::alphabet::{Dialect, STRESS_MARKS, id_of, ipa_of, is_vowel};
use crate::vocabulary::Millis;
use crate::voice::Phone;
use crate::voice::espeak_library::with_espeak;
use crate::voice::phonemes::{place_in_words, without_language_marks};
use crate::voice::phrasing::closing_mark;
use anyhow::Result;

pub const FRAMES_A_SECOND: f32 = 40.0;
/// The model takes 512 with its pads, but hurries as it nears that.
const MOST_TOKENS: usize = 400;
const PAD: char = '$';
const PAUSE_MARKS: &str = "$,.?!";
/// They belong to the phone before.
const MODIFIERS: &str = "ːʰʲ\u{303}";

/// How far into its own token a phone is heard, when another follows.
const OVERHANG_FRAMES: f32 = 0.3;
/// Before a silence, it is heard for this share of its token, up to a limit.
const DECAY_SHARE: f32 = 0.25;
const LONGEST_DECAY_FRAMES: f32 = 4.0;
/// How long before its token the first phone after a silence begins. A vowel needs no closure or hiss before it.
const ONSET_FRAMES: f32 = 2.5;
const VOWEL_ONSET_FRAMES: f32 = 1.3;
const SHORTEST_PHONE_FRAMES: f32 = 0.5;

/// As much of a phrase as the model is given at once: nearly always the whole.
#[derive(Default)]
pub struct Passage {
    pub ids: Vec<i32>,
    /// It begins and ends with a silence.
    pub phones: Vec<Phone>,
    /// For each phone, the token of its stress mark or else its first, and its last.
    tokens: Vec<std::ops::RangeInclusive<usize>>,
}

pub fn passages(text: &str, dialect: Dialect) -> Result<Vec<Passage>> {
    with_espeak(dialect.espeak, false, |espeak| {
        let clauses = espeak.tied_phonemes(text)?;
        let clauses = clauses.iter().map(|clause| dialect.respell(&without_language_marks(clause)));
        let clauses: Vec<String> = clauses.filter(|clause| !clause.trim().is_empty()).collect();
        let symbols: Vec<char> = dialect.join(&clauses).chars().chain([closing_mark(text)]).collect();
        let mut passages: Vec<Passage> = parts(&symbols).into_iter().map(Passage::new).collect();
        let mut phones: Vec<Phone> = passages.iter().flat_map(|passage| passage.phones.clone()).collect();
        place_in_words(&mut phones, text, espeak)?;
        for (phone, placed) in passages.iter_mut().flat_map(|passage| &mut passage.phones).zip(phones) {
            // The stress is that of running speech, in which small words have none.
            phone.word = placed.word;
        }
        Ok(passages)
    })
}

/// Cuts between words, where there are any.
fn parts(mut symbols: &[char]) -> Vec<&[char]> {
    let mut parts = Vec::new();
    while symbols.len() > MOST_TOKENS {
        let space = symbols[..MOST_TOKENS].iter().rposition(|symbol| *symbol == ' ');
        let (part, rest) = symbols.split_at(space.map_or(MOST_TOKENS, |space| space + 1));
        parts.push(part);
        symbols = rest;
    }
    parts.push(symbols);
    parts
}

impl Passage {
    fn new(symbols: &[char]) -> Self {
        let mut passage = Self::default();
        let mut stress = None;
        for symbol in [&PAD].into_iter().chain(symbols).chain([&PAD]).copied() {
            let token = passage.ids.len();
            passage.ids.extend(id_of(symbol));
            let is_pause = PAUSE_MARKS.contains(symbol);
            match passage.phones.last_mut().zip(passage.tokens.last_mut()) {
                _ if symbol == ' ' => {}
                _ if STRESS_MARKS.contains(symbol) => stress = Some((token, symbol)),
                Some((last, _)) if last.is_silent() && (is_pause || MODIFIERS.contains(symbol)) => {}
                Some((last, tokens)) if MODIFIERS.contains(symbol) => {
                    last.ipa.push(symbol);
                    *tokens = *tokens.start()..=token;
                }
                _ => {
                    let (first, mark) = stress.take().unwrap_or((token, symbol));
                    let ipa = if is_pause { String::new() } else { ipa_of(symbol) };
                    passage.phones.push(Phone { ipa, stressed: mark == 'ˈ', word: 0, length: Millis::ZERO });
                    passage.tokens.push(first..=token);
                }
            }
        }
        passage
    }

    pub fn is_silent(&self) -> bool {
        self.phones.iter().all(Phone::is_silent)
    }

    /// The frame at which each phone begins to be heard, and last that at which the passage ends.
    pub fn phone_bounds(&self, token_frames: &[f32]) -> Vec<f32> {
        let token_bounds = running_total(token_frames.iter().copied());
        let mut bounds = vec![0.0];
        for next in 1..self.phones.len() {
            let own = *self.tokens[next - 1].end();
            let bound = if self.phones[next - 1].is_silent() {
                let onset = if self.phones[next].ipa.starts_with(is_vowel) { VOWEL_ONSET_FRAMES } else { ONSET_FRAMES };
                token_bounds[*self.tokens[next].start()] - onset
            } else if self.phones[next].is_silent() {
                token_bounds[own] + (token_frames[own] * DECAY_SHARE).min(LONGEST_DECAY_FRAMES)
            } else {
                token_bounds[own] + OVERHANG_FRAMES
            };
            bounds.push(bound.max(bounds[next - 1] + SHORTEST_PHONE_FRAMES));
        }
        bounds.push(token_bounds[token_frames.len()].max(bounds[bounds.len() - 1] + SHORTEST_PHONE_FRAMES));
        bounds
    }
}

/// From 0, and so one longer than the lengths.
pub fn running_total(lengths: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut totals = vec![0.0];
    for length in lengths {
        totals.push(totals[totals.len() - 1] + length);
    }
    totals
}
