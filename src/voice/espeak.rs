//! The eSpeak NG voice.

use super::espeak_library::with_espeak;
use super::phonemes::{place_in_words, without_language_marks};
use super::{CastVoice, Phone, signal};
use crate::vocabulary::Millis;
use anyhow::Result;

fn selector(voice: &CastVoice) -> String {
    let language = voice.language.to_lowercase().replace('_', "-");
    format!("{}+{}", if language == "en" { "en-us" } else { &language }, voice.name)
}

pub fn check(voice: &CastVoice) -> Result<()> {
    with_espeak(&selector(voice), false, |_| Ok(()))
}

/// The samples with their rate, and the phones that fill them.
pub fn speak(voice: &CastVoice, text: &str) -> Result<(Vec<f32>, u32, Vec<Phone>)> {
    with_espeak(&selector(voice), true, |espeak| {
        let spoken = espeak.speak(text)?;
        let end = spoken.samples.len() as i64 * 1000 / i64::from(spoken.rate);
        let starts: Vec<(String, i64)> = [(String::new(), 0)].into_iter().chain(spoken.phonemes).collect();
        let mut phones: Vec<Phone> = Vec::new();
        for (index, (ipa, start)) in starts.iter().enumerate() {
            let length = Millis((starts.get(index + 1).map_or(end, |next| next.1).min(end) - start).max(0));
            let ipa = if ipa.starts_with('(') { String::new() } else { without_language_marks(ipa) };
            match phones.last_mut() {
                Some(last) if last.ipa.is_empty() && ipa.is_empty() => last.length += length,
                _ => phones.push(Phone { ipa, stressed: false, word: 0, length }),
            }
        }
        place_in_words(&mut phones, text, espeak)?;
        Ok((spoken.samples, spoken.rate, phones))
    })
}

/// Speaks with each phone lasting the given seconds.
pub fn speak_to_fit(voice: &CastVoice, text: &str, lengths: &[f32]) -> Result<(Vec<f32>, u32)> {
    let (samples, rate, phones) = speak(voice, text)?;
    let spans: Vec<(f32, f32)> =
        phones.iter().zip(lengths).map(|(phone, wanted)| (phone.length.secs(), *wanted)).collect();
    Ok((signal::stretch(&samples, rate, &spans), rate))
}
