//! What the actors of a scene share: the clock, the circumstances, the knowledge, and the entity behind each name.

use crate::knowledge::{Knowledge, Occasion};
use crate::take::{Cue, CueKind};
use crate::vocabulary::{Chance, Circumstances, Effort, Millis, Mood};
use bevy::prelude::{Deref, Entity, Resource};
use std::collections::BTreeMap;
use std::sync::Arc;

pub const TICK: Millis = Millis(40);
const SHORTEST_CLIP_SECONDS: f32 = 0.04;
const LONGEST_CLIP_SECONDS: f32 = 60.0;
/// How sharply the mood decides among mannerisms.
const MANNERISM_SHARPNESS: f32 = 6.0;

#[derive(Resource, Debug, Default)]
pub struct Situation {
    pub now: Millis,
    pub seed: u64,
    /// How far a rule may lie from a situation and still be ranked.
    pub threshold: f32,
    pub circumstances: Circumstances,
    /// From 0 to 1.
    pub tension: f32,
}

/// Somebody or something that a moment names. Memories outlast a scene's entities, and so go by the name.
#[derive(Debug, Clone, PartialEq)]
pub struct Party {
    pub entity: Entity,
    pub name: String,
}

/// Turns the script's names into entities.
#[derive(Resource, Default)]
pub struct Roster {
    /// In order of appearance.
    pub actors: Vec<Party>,
    actors_by_name: BTreeMap<String, Entity>,
    props_by_name: BTreeMap<String, Entity>,
}

impl Roster {
    pub fn add_actor(&mut self, name: String, entity: Entity) {
        self.actors_by_name.insert(name.clone(), entity);
        self.actors.push(Party { entity, name });
    }

    pub fn add_prop(&mut self, name: String, entity: Entity) {
        self.props_by_name.entry(name).or_insert(entity);
    }

    pub fn actor(&self, name: &str) -> Option<Party> {
        Some(Party { entity: *self.actors_by_name.get(name)?, name: name.to_owned() })
    }

    pub fn prop(&self, name: &str) -> Option<Party> {
        Some(Party { entity: *self.props_by_name.get(name)?, name: name.to_owned() })
    }

    pub fn actors_by_name(&self) -> impl Iterator<Item = Entity> {
        self.actors_by_name.values().copied()
    }
}

#[derive(Resource, Deref, Clone)]
pub struct SharedKnowledge(pub Arc<Knowledge>);

impl SharedKnowledge {
    pub fn cue(&self, actor: &str, clip: &str, start: Millis, effort: Effort) -> Option<Cue> {
        let clip = self.clip(clip)?;
        let seconds = clip.length.clamp(SHORTEST_CLIP_SECONDS, LONGEST_CLIP_SECONDS) * effort.slowness();
        let kind = CueKind::playing(clip.channel, &clip.name);
        Some(Cue { effort, ..Cue::new(actor, kind, start, start + Millis::from_seconds(seconds)) })
    }

    /// Whether a cue holds a pose, and is no movement that plays out.
    pub fn is_pose(&self, cue: &Cue) -> bool {
        cue.kind.clip().and_then(|name| self.clip(name)).is_some_and(|clip| clip.keys.0.is_empty())
    }

    pub fn mannerism(&self, occasion: Occasion, mood: Mood, chance: &mut Chance) -> Option<&str> {
        let mut weighted = Vec::new();
        for mannerism in self.mannerisms.iter().filter(|mannerism| mannerism.on == occasion) {
            let fit = (MANNERISM_SHARPNESS * mannerism.mood.agreement(mood)).exp();
            weighted.push((mannerism.clip.as_str(), mannerism.weight.unwrap_or(1.0).max(0.0) * fit));
        }
        chance.weighted(&weighted)
    }
}
