//! The senses. Each is a system that revises an actor's beliefs as a beat begins.

mod deeds;
mod hearing;
mod people;
mod props;

pub use deeds::{Noticed, SeenDeed, see_deeds};
pub use hearing::hear;
pub use people::see_people;
pub use props::see_props;

use super::beliefs::Span;
use super::experience::Experience;
use super::{Beliefs, Focus, Persona, Relations};
use crate::knowledge::MemoryKind;
use crate::vocabulary::{Millis, Term};
use bevy::ecs::query::QueryData;
use bevy::prelude::Entity;

/// An actor, as a sense needs it.
#[derive(QueryData)]
#[query_data(mutable)]
pub struct Sensing {
    entity: Entity,
    persona: &'static Persona,
    relations: &'static Relations,
    focus: &'static mut Focus,
    beliefs: &'static mut Beliefs,
}

/// An actor whose beat begins in this tick.
struct Observer<'a> {
    entity: Entity,
    persona: &'a Persona,
    relations: &'a Relations,
    experience: &'a mut Experience,
    beliefs: &'a mut Beliefs,
}

impl<'a> Observer<'a> {
    fn of(actor: SensingItem<'a>, now: Millis) -> Option<Self> {
        Some(Self {
            entity: actor.entity,
            persona: actor.persona,
            relations: actor.relations,
            experience: actor.focus.into_inner().fresh(now)?,
            beliefs: actor.beliefs.into_inner(),
        })
    }

    fn believe(&mut self, kind: MemoryKind, term: Term, confidence: f32, span: Span) {
        self.beliefs.form(kind, term, confidence, span, &mut self.experience.why);
    }

    /// A name as the observer's beliefs have it.
    fn own_word_for<'n>(&self, name: &'n str) -> &'n str {
        if name == self.persona.name { "self" } else { name }
    }
}
