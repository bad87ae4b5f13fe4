//! Gives a character one voice through all its ages: only the pitch and pace change, until a boy's voice breaks.

use super::casting::{VOICE_BREAKS_YEARS, manner_at};
use super::{Audition, CastVoice, VoiceEngine, cast_voices};
use crate::knowledge::Knowledge;
use crate::vocabulary::{Sex, rounded};
use std::collections::BTreeMap;

/// Each character's voices, in the order of its auditions, which have its name and are one for each age.
pub fn cast_ageing_voices(
    characters: &[Vec<Audition>],
    engine: VoiceEngine,
    knowledge: &Knowledge,
) -> BTreeMap<String, Vec<CastVoice>> {
    let is_a_boy = |role: &Audition| role.sex == Sex::Male && role.age < VOICE_BREAKS_YEARS;
    // For each age, the first that can have the same voice. Only those are cast.
    let first_alike = |ages: &[Audition], index: usize| {
        let is_alike = |other: &Audition| {
            other.named == ages[index].named && (other.named.is_some() || is_a_boy(other) == is_a_boy(&ages[index]))
        };
        ages.iter().position(is_alike).unwrap_or(index)
    };
    let key = |role: &Audition, index: usize| format!("{index} {}", role.name);
    let mut leads = Vec::new();
    for ages in characters {
        for (index, role) in ages.iter().enumerate().filter(|(index, _)| first_alike(ages, *index) == *index) {
            let sharers = ages.iter().enumerate().filter(|(other, _)| first_alike(ages, *other) == index);
            leads.push((key(role, index), role, sharers.flat_map(|(_, age)| age.scenes.clone()).collect()));
        }
    }
    let auditions: Vec<Audition> = leads
        .iter()
        .map(|(name, role, scenes)| Audition {
            name,
            named: role.named.clone(),
            scenes: Clone::clone(scenes),
            ..**role
        })
        .collect();
    let cast = cast_voices(&auditions, engine, knowledge);
    let voices = |ages: &[Audition]| {
        let voice = |(index, role): (usize, &Audition)| {
            let first = first_alike(ages, index);
            aged(cast[&key(role, first)].clone(), ages[first].age, role.age)
        };
        ages.iter().enumerate().map(voice).collect()
    };
    characters.iter().filter_map(|ages| Some((ages.first()?.name.to_owned(), voices(ages)))).collect()
}

fn aged(mut voice: CastVoice, from_years: f32, to_years: f32) -> CastVoice {
    let before = manner_at(from_years);
    let after = manner_at(to_years);
    voice.manner.pitch = rounded(voice.manner.pitch + after.pitch - before.pitch);
    voice.manner.rate = rounded(voice.manner.rate + after.rate - before.rate);
    voice
}
