//! What the actors of a scene share: the clock, the set, the knowledge, and the performance being written.

use crate::knowledge::{Knowledge, Occasion};
use crate::take::{Cue, CueKind, Performance};
use crate::vocabulary::*;
use bevy::prelude::{Deref, DerefMut, Resource};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub const TICK: Millis = Millis(40);

#[derive(Resource, Deref, Clone)]
pub struct Lore(pub Arc<Knowledge>);

#[derive(Resource, Default, Deref, DerefMut)]
pub struct Record(pub Performance);

/// The scene as it stands now.
#[derive(Resource, Debug, Default)]
pub struct Situation {
    pub now: Millis,
    pub seed: u64,
    pub threshold: f32,
    pub circumstances: Circumstances,
    /// From 0 to 1.
    pub tension: f32,
    pub present: BTreeSet<String>,
    pub unseen: BTreeSet<String>,
    pub minors: BTreeSet<String>,
    /// Those who are narrating, and are not heard on the set.
    pub unheard: BTreeSet<String>,
    /// Each speaker's latest line, from its start to its end.
    pub speeches: BTreeMap<String, (Millis, Millis)>,
    /// What can be seen of each actor.
    pub faces: BTreeMap<String, (Display, f32)>,
    /// What each actor looks at, and since when.
    pub gazes: BTreeMap<String, (String, Millis)>,
}

impl Situation {
    pub fn is_speaking(&self, name: &str) -> bool {
        self.speeches.get(name).is_some_and(|(start, end)| (*start..*end).contains(&self.now))
    }

    pub fn speaker(&self) -> Option<&String> {
        self.speeches.keys().find(|name| self.is_speaking(name) && !self.unheard.contains(*name))
    }

    /// Whether somebody can be turned to: a narrator cannot.
    pub fn is_company(&self, name: &str) -> bool {
        self.present.contains(name) && !(self.unseen.contains(name) && self.unheard.contains(name))
    }

    pub fn last_line_end(&self) -> Millis {
        self.speeches.values().map(|speech| speech.1).max().unwrap_or_default()
    }
}

/// A smart object on the set.
#[derive(bevy::prelude::Component, Debug, Clone)]
pub struct SmartObject {
    pub name: String,
    pub holder: Option<String>,
    pub attributes: BTreeMap<String, String>,
    /// When its last event was.
    pub changed: Option<Millis>,
}

/// The end of a cue that is held until something replaces it.
pub const OPEN: Millis = Millis(i64::MAX / 4);

impl Record {
    pub fn add(&mut self, cue: Cue) -> usize {
        self.cues.push(Cue { strength: rounded(cue.strength), ..cue });
        self.cues.len() - 1
    }

    /// Ends a cue now, if it has not ended.
    pub fn cut(&mut self, index: usize, now: Millis) {
        let cue = &mut self.cues[index];
        cue.end = cue.end.min(now.max(cue.start));
    }
}

impl Lore {
    /// A cue for a clip. Sudden movement is shorter, and sustained movement longer.
    pub fn cue(&self, actor: &str, clip: &str, start: Millis, effort: Effort) -> Option<Cue> {
        let clip = self.clip(clip)?;
        let length = Millis::from_seconds(clip.length.clamp(0.04, 60.0) * (-0.5 * effort.time).exp2());
        Some(Cue { effort, ..Cue::new(actor, CueKind::playing(clip.channel, &clip.name), start, start + length) })
    }

    pub fn mannerism(&self, occasion: Occasion, mood: Mood, chance: &mut Chance) -> Option<&str> {
        let fitting = self.mannerisms.iter().filter(|mannerism| mannerism.on == occasion);
        let weighted = fitting
            .map(|it| (it.clip.as_str(), it.weight.unwrap_or(1.0).max(0.0) * (6.0 * it.mood.agreement(mood)).exp()));
        chance.weighted(&weighted.collect::<Vec<_>>())
    }
}
