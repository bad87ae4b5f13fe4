//! Seeing what people have done with their bodies and with things, as conceptual dependencies.

use super::{Observer, Sensing};
use crate::knowledge::{Dependency, MemoryKind, Primitive};
use crate::mind::Situation;
use crate::mind::beliefs::Span;
use crate::mind::experience::Experience;
use crate::vocabulary::Term;
use bevy::prelude::{Component, Query, Res};

pub struct SeenDeed {
    primitive: Primitive,
    /// The doer, what is moved, and where to.
    parts: [String; 3],
}

/// The deeds that an actor has seen since its last beat.
#[derive(Component, Default)]
pub struct Noticed(pub Vec<SeenDeed>);

impl SeenDeed {
    /// `None` if it speaks of an object or a target that the doer's beat does not have.
    pub fn new(dependency: &Dependency, doer: &str, experience: &Experience) -> Option<Self> {
        let named = |word: &str| match word {
            "{doer}" => Some(doer.to_owned()),
            "{target}" => experience.other_name().or(experience.object_name()).cloned(),
            "{object}" => experience.object_name().cloned(),
            _ => Some(word.to_owned()),
        };
        let parts = [doer.to_owned(), named(&dependency.what)?, named(&dependency.to)?];
        Some(Self { primitive: dependency.primitive, parts })
    }
}

pub fn see_deeds(situation: Res<Situation>, mut actors: Query<(Sensing, &mut Noticed)>) {
    for (actor, mut noticed) in &mut actors {
        let Some(mut observer) = Observer::of(actor, situation.now) else { continue };
        for deed in noticed.0.drain(..) {
            let [doer, what, to] = deed.parts.each_ref().map(|part| observer.own_word_for(part));
            let term = Term::of(deed.primitive.into(), &[&doer, &what, &to]);
            observer.believe(MemoryKind::Episodic, term, 1.0, Span::Passing);
        }
    }
}
