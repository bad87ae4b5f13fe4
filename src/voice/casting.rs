//! Gives each character a voice that fits its age and sex, and differs from the others in its scenes.

use super::{CastVoice, VoiceEngine};
use crate::knowledge::{Knowledge, StockVoice};
use crate::vocabulary::*;
use std::collections::{BTreeMap, BTreeSet};

pub struct Audition<'a> {
    pub name: &'a str,
    pub sex: Sex,
    pub age: f32,
    pub language: &'a str,
    /// The voice that the writer asked for.
    pub named: Option<String>,
    pub scenes: BTreeSet<usize>,
}

/// Semitones by which one model is made into several people.
const SHIFTS: [f32; 7] = [0.0, 1.4, -1.4, 2.6, -2.6, 0.7, -0.7];

pub fn cast_voices(roles: &[Audition], engine: VoiceEngine, knowledge: &Knowledge) -> BTreeMap<String, CastVoice> {
    let mut cast: Vec<(&Audition, CastVoice)> = Vec::new();
    // Those with a voice of their own come first, so that nobody else is given it.
    for role in roles.iter().filter(|role| role.named.is_some()).chain(roles.iter().filter(|role| role.named.is_none()))
    {
        let voice = choose(role, engine, &cast, knowledge);
        cast.push((role, voice));
    }
    cast.into_iter().map(|(role, voice)| (role.name.to_owned(), voice)).collect()
}

fn choose(role: &Audition, engine: VoiceEngine, cast: &[(&Audition, CastVoice)], knowledge: &Knowledge) -> CastVoice {
    let voice = |engine, name: &str, manner| CastVoice {
        engine,
        name: name.to_owned(),
        language: role.language.to_owned(),
        manner,
    };
    match (role.named.as_deref().map(|name| (name.strip_prefix("espeak:"), name)), engine) {
        (Some((Some(variant), _)), VoiceEngine::Piper | VoiceEngine::Espeak) => {
            return voice(VoiceEngine::Espeak, variant, Prosody::default());
        }
        (Some((None, name)), VoiceEngine::Piper | VoiceEngine::System) => {
            return voice(engine, name, Prosody::default());
        }
        _ => {}
    }
    // The stock Piper voices speak English only.
    let engine =
        if engine == VoiceEngine::Piper && !role.language.starts_with("en") { VoiceEngine::Espeak } else { engine };
    // A boy's voice has not broken.
    let sex = if role.age < 13.0 { Sex::Female } else { role.sex };
    let youth = 3.2 * ease(19.0, 8.0, role.age);
    let candidate = |stock: &StockVoice, shift: f32| {
        let pitch = rounded(youth + shift * if youth > 1.5 { 0.6 } else { 1.0 });
        let manner =
            Prosody { pitch, rate: rounded(0.02 * shift - 0.08 * ease(55.0, 80.0, role.age)), ..Prosody::default() };
        let own = voice(engine, stock.name.trim_start_matches("espeak:"), manner);
        let clash = |(other, taken): &(&Audition, CastVoice)| {
            let likeness = if taken.name == own.name {
                1.0 + 4.0 * ease(1.3, 0.0, (taken.manner.pitch - pitch).abs())
            } else {
                0.0
            };
            likeness * if other.scenes.is_disjoint(&role.scenes) { 0.15 } else { 3.0 }
        };
        (cast.iter().map(clash).sum::<f32>() + (stock.age - role.age).abs() / 40.0 + shift.abs() * 0.2, own)
    };
    let fitting = knowledge
        .voices
        .iter()
        .filter(|stock| stock.sex == sex && stock.name.starts_with("espeak:") != (engine == VoiceEngine::Piper));
    let best = fitting.flat_map(|stock| SHIFTS.map(|shift| candidate(stock, shift))).min_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(CastVoice::default(), |(_, voice)| voice)
}

/// The voice for one line in another language, which only eSpeak NG can give.
pub fn in_language(voice: CastVoice, language: &str, sex: Sex) -> CastVoice {
    let language = language.to_owned();
    match voice.engine {
        VoiceEngine::Piper if language != voice.language => CastVoice {
            engine: VoiceEngine::Espeak,
            name: if sex == Sex::Female { "f3" } else { "m3" }.to_owned(),
            language,
            ..voice
        },
        _ => CastVoice { language, ..voice },
    }
}
