//! Writes a phrase's notes: the length, pitch and loudness of each phone, from its word's prosody and its marks.

use super::phrasing::{Ending, SpokenWord, ending};
use super::{CastVoice, Phone, PhoneDelivery};
use crate::knowledge::{Knowledge, VoiceMark, viseme_of};
use crate::vocabulary::{Millis, Prosody, rounded};
use std::ops::Range;

/// What is kept of the silence that a voice puts before a phrase, after it, and after one that is cut off.
const LEAD_IN: Millis = Millis(90);
const TAIL: Millis = Millis(160);
const CUT_OFF_TAIL: Millis = Millis(25);
/// What is left of the last sound of a phrase that is cut off.
const CUT_OFF_SHARE: f32 = 0.55;
/// Acted further from its own pitch, a voice sounds like another person.
const LOWEST_SEMITONES: f32 = -3.0;
const HIGHEST_SEMITONES: f32 = 5.5;
/// A voice whose pitch is changed by playing it faster bears this share of that, and so much in all.
const RESAMPLED_SHARE: f32 = 0.6;
const LOWEST_RESAMPLED_SEMITONES: f32 = -4.5;
const HIGHEST_RESAMPLED_SEMITONES: f32 = 5.0;
/// When speech slows or quickens, a consonant changes by this share of what a vowel or a pause does.
const CONSONANT_GIVE: f32 = 0.5;
/// "What?" and "Since when?" rise like any question.
const LONGEST_ECHO_WORDS: usize = 2;
const SLOWEST_RATE: f32 = -0.5;

/// A phrase, from its timing until it is laid out.
pub struct Phrase<'a> {
    pub words: &'a [SpokenWord],
    pub text: String,
    pub phones: Vec<Phone>,
    /// From its first sound to its last that is heard.
    pub heard: Range<usize>,
    /// Somebody cuts in on its last word.
    pub is_cut_off: bool,
    /// One for each phone.
    pub notes: Vec<PhoneDelivery>,
}

impl Phrase<'_> {
    pub fn last_word(&self) -> &SpokenWord {
        &self.words[self.words.len() - 1]
    }

    pub fn ending(&self) -> Ending {
        ending(&self.last_word().text)
    }

    pub fn asks(&self) -> bool {
        self.last_word().text.contains(['?', '？', '؟'])
    }

    pub fn plain_seconds(&self) -> f32 {
        self.phones[self.heard.clone()].iter().map(|phone| phone.length.secs()).sum()
    }

    pub fn seconds(&self) -> f32 {
        self.notes[self.heard.clone()].iter().map(|note| note.length.secs()).sum()
    }

    /// Makes it last that long. Vowels and pauses take up most of the change, as they do in speech.
    pub fn fit(&mut self, seconds: f32, knowledge: &Knowledge) {
        let gives: Vec<f32> = self.phones.iter().map(|phone| give(phone, knowledge)).collect();
        let slack: f32 = self.heard.clone().map(|index| self.notes[index].length.secs() * gives[index]).sum();
        let change = (seconds - self.seconds()) / slack.max(f32::EPSILON);
        let evenly = seconds / self.seconds().max(f32::EPSILON);
        for index in self.heard.clone() {
            // Squeezed that hard, the vowels would be gone before the consonants.
            let factor = if change < SLOWEST_RATE { evenly } else { 1.0 + change * gives[index] };
            self.notes[index].length = self.notes[index].length.scaled(factor);
        }
    }

    /// A recording's phones keep their lengths.
    pub fn score(&mut self, voice: &CastVoice, is_ironic: bool, is_recorded: bool, knowledge: &Knowledge) {
        let marked: Vec<Prosody> = (0..self.words.len()).map(|word| self.marked(word, is_ironic, knowledge)).collect();
        let prosody_of = |index: usize| marked[self.phones[index].word.min(marked.len() - 1)];
        let note = |index: usize| {
            let prosody = prosody_of(index);
            let rate = (prosody.rate + voice.manner.rate).max(SLOWEST_RATE);
            let phone = &self.phones[index];
            let length = if is_recorded { phone.length } else { self.length_of(index, rate, voice, knowledge) };
            PhoneDelivery {
                length,
                semitones: prosody.pitch,
                decibels: prosody.loudness,
                range: prosody.range + voice.manner.range,
                glide: 0.0,
            }
        };
        self.notes = (0..self.phones.len()).map(note).collect();
        self.fall_after_accents(knowledge);
        for note in &mut self.notes {
            note.semitones = note.semitones.clamp(LOWEST_SEMITONES, HIGHEST_SEMITONES);
        }
        if voice.engine.follows_a_melody() {
            self.end_tune(marked[marked.len() - 1].ending + voice.manner.ending, knowledge);
        }
        for note in &mut self.notes {
            *note = within_reach(*note, voice);
        }
    }

    /// A word's prosody, with what its place in the phrase and the writer's marks add.
    fn marked(&self, word: usize, is_ironic: bool, knowledge: &Knowledge) -> Prosody {
        let is_stressed = self.words[word].emphasised;
        let follows_stress = !is_stressed && self.words[..word].iter().any(|earlier| earlier.emphasised);
        let has_stress = self.words.iter().any(|word| word.emphasised);
        let words_left = self.words.len() - 1 - word;
        let fading = if self.ending() == Ending::Trailing { 1.0 - words_left as f32 / 2.0 } else { 0.0 };
        let shares = [
            (VoiceMark::Stress, f32::from(is_stressed)),
            (VoiceMark::AfterStress, f32::from(follows_stress)),
            (VoiceMark::OpenQuestion, f32::from(self.is_open_question(knowledge))),
            (VoiceMark::Exclamation, f32::from(self.last_word().text.contains('!'))),
            (VoiceMark::TrailingOff, fading.max(0.0)),
            (VoiceMark::Drawl, f32::from(is_ironic && if has_stress { is_stressed } else { words_left == 0 })),
        ];
        shares
            .into_iter()
            .fold(self.words[word].prosody, |sum, (mark, share)| sum.plus(knowledge.mark(mark).voice, share))
    }

    /// Whether its last clause but for a name asks what, who or why, and not for a yes or a no.
    fn is_open_question(&self, knowledge: &Knowledge) -> bool {
        let begins_open = |clause: &[SpokenWord]| {
            let first = clause[0].text.split(|c: char| !c.is_alphabetic()).find(|part| !part.is_empty());
            first.is_some_and(|first| knowledge.mark(VoiceMark::OpenQuestion).words.contains(&first.to_lowercase()))
        };
        let mut clauses = self.words.split_inclusive(|word| word.text.ends_with(','));
        self.asks() && clauses.rfind(|clause| clause.len() > LONGEST_ECHO_WORDS).is_some_and(begins_open)
    }

    fn length_of(&self, index: usize, rate: f32, voice: &CastVoice, knowledge: &Knowledge) -> Millis {
        /// The mean give of running speech, by which a word as a whole changes as its rate says.
        const USUAL_GIVE: f32 = 0.72;
        let phone = &self.phones[index];
        if index < self.heard.start {
            return phone.length.min(LEAD_IN);
        } else if index >= self.heard.end {
            return match self.is_cut_off {
                true if voice.engine.follows_a_melody() => Millis::ZERO,
                true => phone.length.min(CUT_OFF_TAIL),
                false => phone.length.min(TAIL),
            };
        }
        let cut = if self.is_cut_off && index + 1 == self.heard.end { CUT_OFF_SHARE } else { 1.0 };
        phone.length.scaled(cut * (1.0 + rate).powf(-give(phone, knowledge) / USUAL_GIVE))
    }

    /// A stressed word peaks on its stressed vowel, and then falls to the level of the words after it.
    fn fall_after_accents(&mut self, knowledge: &Knowledge) {
        let fall = knowledge.mark(VoiceMark::AfterStress).voice.pitch - knowledge.mark(VoiceMark::Stress).voice.pitch;
        let mut accented = None;
        for (phone, note) in self.phones.iter().zip(&mut self.notes) {
            if accented == Some(phone.word) && is_vowel(phone, knowledge) {
                note.semitones += fall;
            } else if phone.stressed && self.words.get(phone.word).is_some_and(|word| word.emphasised) {
                accented = Some(phone.word);
            }
        }
    }

    /// The pitch moves by `semitones` from the last stressed vowel to the last vowel, and a question's rises further.
    fn end_tune(&mut self, semitones: f32, knowledge: &Knowledge) {
        let is_vowel = |index: &usize| is_vowel(&self.phones[*index], knowledge);
        let Some(last) = self.heard.clone().rfind(is_vowel).filter(|_| !self.is_cut_off) else { return };
        let first = (self.heard.start..=last).rfind(|index| self.phones[*index].stressed).unwrap_or(last);
        let rises = self.asks() && !self.is_open_question(knowledge);
        let tune = match rises {
            true => knowledge.mark(VoiceMark::Question).voice,
            false => Prosody { ending: semitones, ..Prosody::default() },
        };
        let seconds: f32 = self.notes[first..=last].iter().map(|note| note.length.secs()).sum();
        let mut moved = 0.0;
        for (index, note) in self.notes.iter_mut().enumerate().skip(first) {
            note.glide = if index > last { 0.0 } else { tune.ending * note.length.secs() / seconds.max(f32::EPSILON) };
            note.semitones += tune.pitch + moved + note.glide / 2.0;
            note.range = (1.0 + note.range) * (1.0 + tune.range) - 1.0;
            moved += note.glide;
        }
    }
}

fn is_vowel(phone: &Phone, knowledge: &Knowledge) -> bool {
    viseme_of(&knowledge.visemes, &phone.ipa).is_some_and(|viseme| viseme.vowel)
}

fn give(phone: &Phone, knowledge: &Knowledge) -> f32 {
    if phone.is_silent() || is_vowel(phone, knowledge) { 1.0 } else { CONSONANT_GIVE }
}

/// An acted note, moved to the voice's own pitch, and held to what its engine can do.
fn within_reach(note: PhoneDelivery, voice: &CastVoice) -> PhoneDelivery {
    if voice.engine.follows_a_melody() {
        let semitones = rounded(note.semitones + voice.manner.pitch);
        return PhoneDelivery { semitones, range: rounded(note.range.max(-1.0)), glide: rounded(note.glide), ..note };
    }
    let semitones = note.semitones * RESAMPLED_SHARE + voice.manner.pitch;
    let semitones = rounded(semitones.clamp(LOWEST_RESAMPLED_SEMITONES, HIGHEST_RESAMPLED_SEMITONES));
    PhoneDelivery { semitones, range: 0.0, glide: 0.0, ..note }
}
