//! What a mind has come to believe, feel and want, apart from who it is. A game saves this.

use super::personality::Bond;
use super::{Beliefs, Desires, Emotions, Mind, Persona, Relations};
use crate::vocabulary::describe_feelings;
use bevy::prelude::{Entity, World};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A language model is told of so many beliefs that are at least this sure, and of so many desires.
const BELIEFS_TOLD: usize = 40;
const SURE: f32 = 0.4;
const DESIRES_TOLD: usize = 3;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Memory {
    emotions: Emotions,
    desires: Desires,
    relations: Relations,
    beliefs: Beliefs,
}

impl Memory {
    pub fn of(actor: Entity, world: &World) -> Option<Self> {
        Some(Self {
            emotions: world.get::<Emotions>(actor)?.clone(),
            desires: world.get::<Desires>(actor)?.clone(),
            relations: world.get::<Relations>(actor)?.clone(),
            beliefs: world.get::<Beliefs>(actor)?.clone(),
        })
    }

    pub fn put_in(self, actor: Entity, world: &mut World) {
        world.entity_mut(actor).insert((self.emotions, self.desires, self.relations, self.beliefs));
    }

    /// What it feels and believes, and how it stands to some others, for a language model.
    pub fn account<'a>(&self, others: impl Iterator<Item = &'a String>) -> Value {
        let sure = self.beliefs.knowledge().filter(|(term, confidence)| *confidence >= SURE && term.name() != "agent");
        let bond = |other: &String| {
            let Bond { kin, liking, status, grudge } = self.relations.with(Some(other));
            let [liking, status, grudge] = [liking, status, grudge].map(|level| format!("{level:.1}"));
            json!({ "to": other, "they_are_your": kin, "liking": liking, "their_status": status, "grudge": grudge })
        };
        let mut urges = self.desires.urges().ranked();
        urges.truncate(DESIRES_TOLD);
        json!({
            "feels": describe_feelings(&self.emotions.felt),
            "desires": urges.iter().map(|(desire, _)| desire).collect::<Vec<_>>(),
            "believes": sure.take(BELIEFS_TOLD).map(|(term, _)| term.to_string()).collect::<Vec<_>>(),
            "stands": others.map(bond).collect::<Vec<_>>(),
        })
    }

    pub fn into_mind_of(self, persona: Persona) -> Mind {
        let Self { emotions, desires, relations, beliefs } = self;
        Mind { persona, beliefs, emotions, desires, relations }
    }
}
