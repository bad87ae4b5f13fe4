//! Lays a line out in time, phrase by phrase: pauses, stress, and the prosody that the speaker brings.

use super::spoken::say;
use super::{CastVoice, PhoneDelivery, Request, Voices, recording};
use crate::knowledge::{Meaning, viseme_of};
use crate::script::Word;
use crate::vocabulary::*;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

const SENTENCE_PAUSE: Millis = Millis(280);
const TRAILING_PAUSE: Millis = Millis(550);
const DASH_PAUSE: Millis = Millis(140);
/// A phrase is also cut at this many words, which keeps the voices' memory small.
const PHRASE_WORDS: usize = 40;

/// A line, and how its speaker means to say it.
pub struct Speaking<'a> {
    pub voice: &'a CastVoice,
    pub words: &'a [Word],
    pub pronounce: &'a BTreeMap<String, String>,
    pub prosody: Prosody,
    /// How the delivery has moved by the line's end: a temper rises, and a sad voice sinks.
    pub drift: Prosody,
    /// Directions within the line, each before a word.
    pub turns: &'a [(usize, Meaning)],
    /// A director's factor on the line's length.
    pub stretch: f32,
    pub recording: Option<PathBuf>,
}

impl<'a> Speaking<'a> {
    /// With no feeling and no direction.
    pub fn plainly(voice: &'a CastVoice, words: &'a [Word], pronounce: &'a BTreeMap<String, String>) -> Self {
        let prosody = Prosody::default();
        Self { voice, words, pronounce, prosody, drift: prosody, turns: &[], stretch: 1.0, recording: None }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Phoneme {
    pub ipa: String,
    pub start: Millis,
    pub end: Millis,
    /// The planned loudness in decibels, stress included.
    pub loudness: f32,
}

/// A phrase's sound, and when it begins.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Utterance {
    pub start: Millis,
    pub request: Request,
}

/// Times count from the line's first sound.
#[derive(Debug, Clone, Default)]
pub struct Delivery {
    pub phonemes: Vec<Phoneme>,
    pub utterances: Vec<Utterance>,
    /// When each written word begins.
    pub words: Vec<Millis>,
    /// The stressed syllables, and whether the writer marked them.
    pub accents: Vec<(Millis, bool)>,
    /// When each phrase ends, and whether it asks.
    pub phrase_ends: Vec<(Millis, bool)>,
    pub length: Millis,
    /// Somebody cuts in on it.
    pub broken_off: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Open,
    Stop,
    Trailing,
    Dash,
}

fn ending(word: &str) -> Ending {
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
struct SpokenWord {
    text: String,
    written: usize,
    emphasised: bool,
}

impl Voices {
    pub fn deliver(&self, line: &Speaking) -> Result<Delivery> {
        let words = self.spoken_words(line);
        let mut delivery = Delivery { words: vec![Millis(-1); line.words.len()], ..Delivery::default() };
        let mut clock = Millis::ZERO;
        let phrases = if line.recording.is_some() {
            std::iter::once(0..words.len()).collect()
        } else {
            phrases(&words, line.turns)
        };
        let mut directed = Prosody::default();
        let mut turned = 0;
        for (index, range) in phrases.iter().enumerate() {
            let phrase = &words[range.clone()];
            let Some((first, last)) = phrase.first().zip(phrase.last()) else { continue };
            for (_, turn) in line.turns.iter().filter(|(word, _)| (turned + 1..=first.written).contains(word)) {
                directed = if turn.voice == Prosody::default() { directed } else { turn.voice };
                clock += Millis::from_seconds(turn.wait.max(0.2));
            }
            turned = first.written;
            let progress = index as f32 / (phrases.len() - 1).max(1) as f32;
            let exclaimed = Prosody { pitch: 0.7, loudness: 1.5, ..Prosody::default() };
            let prosody = line
                .prosody
                .plus(line.drift, progress)
                .plus(directed, 1.0)
                .plus(exclaimed, f32::from(last.text.contains('!')));
            clock = self.lay_phrase(line, phrase, prosody, clock, &mut delivery)?;
            delivery.phrase_ends.push((clock, last.text.contains('?')));
            delivery.length = clock;
            delivery.broken_off = ending(&last.text) == Ending::Dash;
            let pause = match ending(&last.text) {
                Ending::Trailing => TRAILING_PAUSE,
                Ending::Stop => SENTENCE_PAUSE,
                Ending::Dash | Ending::Open => DASH_PAUSE,
            };
            clock += pause.scaled((1.0 + prosody.pauses) * line.stretch);
        }
        // A line of nothing but "..." still takes its time.
        delivery.length = delivery.length.max(if delivery.phonemes.is_empty() { TRAILING_PAUSE } else { Millis(200) });
        let mut next = delivery.length;
        for start in delivery.words.iter_mut().rev() {
            next = if start.0 < 0 { next } else { *start };
            *start = next;
        }
        Ok(delivery)
    }

    fn spoken_words(&self, line: &Speaking) -> Vec<SpokenWord> {
        let written: Vec<&str> = line.words.iter().map(|word| word.text.as_str()).collect();
        let said = say(&written, line.voice.language.starts_with("en"), line.pronounce, &self.knowledge);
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

    /// Adds a phrase whose first sound is at `start`, and returns when its last sound ends.
    fn lay_phrase(
        &self,
        line: &Speaking,
        phrase: &[SpokenWord],
        prosody: Prosody,
        start: Millis,
        delivery: &mut Delivery,
    ) -> Result<Millis> {
        let end_of = ending(&phrase[phrase.len() - 1].text);
        let text = phrase.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
        let text = match end_of {
            Ending::Stop => text,
            _ => format!("{},", text.trim_end_matches(['.', '…', '-', '—', '–', ','])),
        };
        let phones = match &line.recording {
            Some(path) => recording::timing(path, &text, line.voice, self)?,
            None => self.timing(line.voice, &text)?,
        };
        let sounds = |index: &usize| !phones[*index].ipa.is_empty();
        let (Some(first), Some(last)) = ((0..phones.len()).find(sounds), (0..phones.len()).rfind(sounds)) else {
            return Ok(start);
        };
        let manner = line.voice.manner;
        let note = |(index, phone): (usize, &super::Phone)| {
            let emphasis = f32::from(phrase.get(phone.word).is_some_and(|word| word.emphasised));
            let is_vowel = viseme_of(&self.knowledge.visemes, &phone.ipa).is_some_and(|viseme| viseme.vowel);
            let fades = f32::from(end_of == Ending::Trailing && phone.word + 1 == phrase.len());
            let cut = if end_of == Ending::Dash && index == last { 0.55 } else { 1.0 };
            let drawn_out = 1.0 + emphasis * if is_vowel { 0.4 } else { 0.12 } + 0.25 * fades;
            let length = match phone.length.scaled(drawn_out * cut * line.stretch / (1.0 + prosody.rate + manner.rate))
            {
                _ if line.recording.is_some() => phone.length,
                length if index < first => length.min(Millis(90)),
                length if index > last => length.min(Millis(if end_of == Ending::Dash { 25 } else { 160 })),
                length => length,
            };
            let pitch = (prosody.pitch + manner.pitch + 1.3 * emphasis).clamp(-4.5, 5.0);
            PhoneDelivery(length, rounded(pitch), rounded(prosody.loudness + 3.5 * emphasis - 3.0 * fades))
        };
        let notes: Vec<PhoneDelivery> = phones.iter().enumerate().map(note).collect();
        let mut clock = start - Millis(notes[..first].iter().map(|note| note.length().0).sum());
        let request = Request {
            voice: line.voice.clone(),
            text,
            notes: notes.clone(),
            whisper: prosody.whisper.max(0.0),
            recording: line.recording.clone(),
        };
        delivery.utterances.push(Utterance { start: clock, request });
        for (phone, note) in phones.iter().zip(&notes).take(last + 1) {
            let (start, end) = (clock, clock + note.length());
            clock = end;
            let Some(word) = phrase.get(phone.word).filter(|_| !phone.ipa.is_empty()) else { continue };
            let begins = &mut delivery.words[word.written];
            *begins = if begins.0 < 0 { start } else { *begins };
            // Short words are mostly grammar, and carry no accent.
            if phone.stressed && (word.emphasised || word.text.len() > 4) {
                delivery.accents.push((start, word.emphasised));
            }
            let loudness = rounded(note.decibels() + if phone.stressed { 1.5 } else { -1.0 });
            delivery.phonemes.push(Phoneme { ipa: phone.ipa.clone(), start, end, loudness });
        }
        Ok(clock)
    }
}

fn phrases(words: &[SpokenWord], turns: &[(usize, Meaning)]) -> Vec<Range<usize>> {
    let (mut phrases, mut start) = (Vec::new(), 0);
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
