//! The ages at which a character appears, each with its own head and voice.

use super::timeline::{Timeline, billing_in};
use super::{CastMember, Reading};
use crate::script::{Billing, Presence, Script};
use crate::vocabulary::Look;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// A character at one age.
#[derive(Debug, Clone, Default)]
pub struct Age {
    pub years: f32,
    /// Counted from 1. There are none for an age that only narrates.
    pub scenes: BTreeSet<usize>,
    /// The numbers of the lines that are said at this age.
    pub lines: BTreeSet<usize>,
    /// How its cues give it, if they do.
    pub billing: Option<Billing>,
    pub look: Look,
    pub head: Option<PathBuf>,
    /// The voice that the writer asked for.
    pub voice: Option<String>,
}

/// The ages of a character who speaks or is named in `scenes`. The main one is first: that with most lines under the
/// character's own name.
pub fn ages_of(name: &str, scenes: &[usize], script: &Script, timeline: &Timeline) -> Vec<Age> {
    fn entry(ages: &mut Vec<Age>, years: f32, billing: Option<Billing>) -> &mut Age {
        let known = ages.iter().position(|age| age.years == years);
        let index = known.unwrap_or(ages.len());
        if known.is_none() {
            ages.push(Age { years, billing, ..Age::default() });
        }
        &mut ages[index]
    }
    let mut ages = Vec::new();
    for (index, scene) in script.scenes.iter().enumerate() {
        let is_there = scenes.binary_search(&index).is_ok();
        if let Some(years) = timeline.age(name, index).filter(|_| is_there) {
            entry(&mut ages, years, billing_in(scene, name).flatten()).scenes.insert(index + 1);
        }
        for (_, speech) in scene.speeches().filter(|(_, speech)| speech.speaker == name) {
            let Some(years) = timeline.age_of_voice(speech, index) else { continue };
            let age = entry(&mut ages, years, speech.billing);
            age.lines.insert(speech.number);
            age.voice = age.voice.take().or(speech.notes.voice.clone());
            if !is_there && speech.presence == Presence::VoiceOver {
                age.scenes.insert(index + 1);
            }
        }
    }
    if ages.is_empty() {
        ages.push(Age { years: timeline.age(name, 0).unwrap_or_default(), ..Age::default() });
    }
    let main = (0..ages.len()).max_by_key(|index| (ages[*index].billing.is_none(), ages[*index].lines.len()));
    ages[..=main.unwrap_or(0)].rotate_right(1);
    ages
}

impl CastMember {
    /// Scenes are counted from 1. Where the script does not put the character, it has the age at which it was last seen.
    pub fn age_in(&self, scene: usize) -> &Age {
        let last_seen = |age: &&Age| age.scenes.range(..=scene).next_back().copied();
        self.ages.iter().rev().max_by_key(last_seen).unwrap_or(&self.ages[0])
    }

    /// The character as it is in a scene.
    pub fn in_scene(&self, scene: usize) -> Self {
        let Age { years, look, head, .. } = self.age_in(scene).clone();
        Self { age: years, look, head, ..self.clone() }
    }

    /// The same, with no other age, scene or line.
    pub fn at_the_age_of(&self, scene: usize) -> Self {
        let age = Age { scenes: Default::default(), lines: Default::default(), ..self.age_in(scene).clone() };
        Self { ages: vec![age], changes: Default::default(), ..self.in_scene(scene) }
    }
}

impl Reading {
    /// The numbers of the scenes in which a character takes part at one of its ages.
    pub fn scenes_at(&self, part: &CastMember, age: &Age) -> Vec<usize> {
        let own = self.scenes.iter().filter(|scene| scene.company.contains(&part.name)).map(|scene| scene.number);
        own.filter(|scene| std::ptr::eq(part.age_in(*scene), age)).collect()
    }

    pub fn head_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.cast.iter().flat_map(|part| &part.ages).filter_map(|age| age.head.as_ref())
    }

    /// Puts a head on a character: at the ages at which it is cued so, be that `PIP` or `YOUNG PIP`.
    pub fn give_head(&mut self, called: &str, file: &std::path::Path) -> anyhow::Result<()> {
        let name = self.name(called)?.to_owned();
        let billing = self.aliases.get(&called.trim().to_uppercase()).and_then(|alias| alias.billing);
        for part in self.cast.iter_mut().filter(|part| part.name == name) {
            let has_such_age = part.ages.iter().any(|age| age.billing == billing);
            for age in part.ages.iter_mut().filter(|age| age.billing == billing || !has_such_age) {
                age.head = Some(file.to_owned());
            }
            part.head = part.ages[0].head.clone();
        }
        Ok(())
    }
}
