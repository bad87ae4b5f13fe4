//! Lays a line out in time, phrase by phrase: pauses, stress, and the prosody that the speaker brings.

use super::phrasing::{Ending, SpokenWord, ending, phrases, spoken_words};
use super::request::total_length;
use super::{CastVoice, Phone, PhoneDelivery, Request, Voices, recording};
use crate::knowledge::{Meaning, viseme_of};
use crate::script::Word;
use crate::vocabulary::{Millis, Prosody, rounded};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

const SENTENCE_PAUSE: Millis = Millis(280);
const TRAILING_PAUSE: Millis = Millis(550);
const DASH_PAUSE: Millis = Millis(140);
/// The least pause before a direction within a line takes effect.
const TURN_PAUSE_SECONDS: f32 = 0.2;
const SHORTEST_LINE: Millis = Millis(200);
/// What is kept of the silence that a voice puts before a phrase, after it, and after one that is cut off.
const LEAD_IN: Millis = Millis(90);
const TAIL: Millis = Millis(160);
const CUT_OFF_TAIL: Millis = Millis(25);
/// What is left of the last sound of a phrase that is cut off.
const CUT_OFF_SHARE: f32 = 0.55;

const EXCLAIMED_SEMITONES: f32 = 0.7;
const EXCLAIMED_DECIBELS: f32 = 1.5;
// An emphasised word is longer by these shares, and higher and louder.
const EMPHASISED_VOWEL_SHARE: f32 = 0.4;
const EMPHASISED_CONSONANT_SHARE: f32 = 0.12;
const EMPHASISED_SEMITONES: f32 = 1.3;
const EMPHASISED_DECIBELS: f32 = 3.5;
// A word that trails off is longer by this share, and softer.
const TRAILING_SHARE: f32 = 0.25;
const TRAILING_DECIBELS: f32 = 3.0;
/// Shifted further, a voice sounds like another person.
const LOWEST_SEMITONES: f32 = -4.5;
const HIGHEST_SEMITONES: f32 = 5.0;
const STRESSED_DECIBELS: f32 = 1.5;
const UNSTRESSED_DECIBELS: f32 = -1.0;
/// Words no longer than this are mostly grammar, and carry no accent.
const GRAMMAR_WORD_BYTES: usize = 4;
/// Stands for the start of a word until one of its sounds is laid out.
const NOT_YET_SAID: Millis = Millis(-1);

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

impl Voices {
    pub fn deliver(&self, line: &Speaking) -> Result<Delivery> {
        let words = spoken_words(line, &self.knowledge);
        let mut delivery = Delivery { words: vec![NOT_YET_SAID; line.words.len()], ..Delivery::default() };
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
                clock += Millis::from_seconds(turn.wait.max(TURN_PAUSE_SECONDS));
            }
            turned = first.written;
            let progress = index as f32 / (phrases.len() - 1).max(1) as f32;
            let exclaimed = Prosody { pitch: EXCLAIMED_SEMITONES, loudness: EXCLAIMED_DECIBELS, ..Prosody::default() };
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
        delivery.length =
            delivery.length.max(if delivery.phonemes.is_empty() { TRAILING_PAUSE } else { SHORTEST_LINE });
        let mut next = delivery.length;
        for start in delivery.words.iter_mut().rev() {
            next = if *start < Millis::ZERO { next } else { *start };
            *start = next;
        }
        Ok(delivery)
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
        let sounds = |index: &usize| !phones[*index].is_silent();
        let (Some(first), Some(last)) = ((0..phones.len()).find(sounds), (0..phones.len()).rfind(sounds)) else {
            return Ok(start);
        };
        let manner = line.voice.manner;
        let note = |(index, phone): (usize, &Phone)| {
            let emphasis = f32::from(phrase.get(phone.word).is_some_and(|word| word.emphasised));
            let is_vowel = viseme_of(&self.knowledge.visemes, &phone.ipa).is_some_and(|viseme| viseme.vowel);
            let fades = f32::from(end_of == Ending::Trailing && phone.word + 1 == phrase.len());
            let cut = if end_of == Ending::Dash && index == last { CUT_OFF_SHARE } else { 1.0 };
            let emphasised_share = if is_vowel { EMPHASISED_VOWEL_SHARE } else { EMPHASISED_CONSONANT_SHARE };
            let drawn_out = 1.0 + emphasis * emphasised_share + TRAILING_SHARE * fades;
            let length = match phone.length.scaled(drawn_out * cut * line.stretch / (1.0 + prosody.rate + manner.rate))
            {
                _ if line.recording.is_some() => phone.length,
                length if index < first => length.min(LEAD_IN),
                length if index > last => length.min(if end_of == Ending::Dash { CUT_OFF_TAIL } else { TAIL }),
                length => length,
            };
            let pitch = (prosody.pitch + manner.pitch + EMPHASISED_SEMITONES * emphasis)
                .clamp(LOWEST_SEMITONES, HIGHEST_SEMITONES);
            let loudness = prosody.loudness + EMPHASISED_DECIBELS * emphasis - TRAILING_DECIBELS * fades;
            PhoneDelivery { length, semitones: rounded(pitch), decibels: rounded(loudness) }
        };
        let notes: Vec<PhoneDelivery> = phones.iter().enumerate().map(note).collect();
        let mut clock = start - total_length(&notes[..first]);
        let request = Request {
            voice: line.voice.clone(),
            text,
            notes: notes.clone(),
            whisper: prosody.whisper.max(0.0),
            recording: line.recording.clone(),
        };
        delivery.utterances.push(Utterance { start: clock, request });
        for (phone, note) in phones.iter().zip(&notes).take(last + 1) {
            let start = clock;
            let end = clock + note.length;
            clock = end;
            let Some(word) = phrase.get(phone.word).filter(|_| !phone.is_silent()) else { continue };
            let begins = &mut delivery.words[word.written];
            *begins = if *begins < Millis::ZERO { start } else { *begins };
            if phone.stressed && (word.emphasised || word.text.len() > GRAMMAR_WORD_BYTES) {
                delivery.accents.push((start, word.emphasised));
            }
            let loudness =
                rounded(note.decibels + if phone.stressed { STRESSED_DECIBELS } else { UNSTRESSED_DECIBELS });
            delivery.phonemes.push(Phoneme { ipa: phone.ipa.clone(), start, end, loudness });
        }
        Ok(clock)
    }
}
