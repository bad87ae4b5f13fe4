//! What parameterised actions know of the physical set (Badler et al., 5.3 to 5.5), and how they are chained.

use super::Action;
use crate::vocabulary::named;
use serde::Deserialize;
use std::collections::{BTreeSet, VecDeque};

named! {
    /// Something that holds or not of an actor, its target and its object.
    Fact {
        Standing, Seated, Kneeling, Lying, Aloft, AtSeat, AtPlace, SteppedBack, Paced, NearSurface,
        TargetHere, TargetCanCome, NearTarget, BesideTarget, Touching,
        NearObject, ObjectAtHand, ObjectToBeHad, ObjectOnTable, ObjectInPocket, ObjectWorn, Holding,
        TargetHolds, TargetWears,
    }
}

pub type Facts = BTreeSet<Fact>;

impl Fact {
    /// Where the actor is: a walk undoes them all.
    const PLACES: [Self; 9] = [
        Self::Paced,
        Self::Touching,
        Self::AtSeat,
        Self::AtPlace,
        Self::NearSurface,
        Self::SteppedBack,
        Self::NearTarget,
        Self::BesideTarget,
        Self::NearObject,
    ];
    const POSTURES: [Self; 5] = [Self::Standing, Self::Seated, Self::Kneeling, Self::Lying, Self::Aloft];
    /// Where the object is.
    const WHEREABOUTS: [Self; 7] = [
        Self::ObjectToBeHad,
        Self::ObjectOnTable,
        Self::ObjectInPocket,
        Self::ObjectWorn,
        Self::Holding,
        Self::TargetHolds,
        Self::TargetWears,
    ];

    /// Whether the actor must move in order to bring it about.
    pub fn is_reached_by_moving(self) -> bool {
        Self::POSTURES.contains(&self) || Self::PLACES.contains(&self)
    }

    /// What the actor expects to hold once this is brought about.
    fn bring_about(self, facts: &mut Facts) {
        let undone: &[Self] = match self {
            _ if Self::POSTURES.contains(&self) => &Self::POSTURES,
            _ if Self::PLACES.contains(&self) => &Self::PLACES,
            _ => &Self::WHEREABOUTS,
        };
        facts.retain(|fact| !undone.contains(fact));
        facts.insert(self);
        if self == Self::BesideTarget {
            facts.insert(Self::NearTarget);
        }
        Self::conclude(facts);
    }

    /// Settles the fact that follows from others.
    pub fn conclude(facts: &mut Facts) {
        facts.remove(&Self::ObjectAtHand);
        if facts.contains(&Self::Holding) || facts.contains(&Self::NearObject) && facts.contains(&Self::ObjectOnTable) {
            facts.insert(Self::ObjectAtHand);
        }
    }
}

named! {
    /// Schank's primitive acts of the body: a change of owner, of place or of posture, taking in, and letting out.
    Primitive { Atrans, Ptrans, Move, Ingest, Expel }
}

/// How a deed is perceived: as the belief `primitive(doer, what, to)`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dependency {
    pub primitive: Primitive,
    /// Each is a plain word, `{doer}`, `{target}` or `{object}`.
    pub what: String,
    pub to: String,
}

/// What an action uses up of its object.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Consumption {
    /// Of the whole.
    pub share: f32,
    /// The object's `state` once nothing is left.
    pub leaves: String,
}

impl Action {
    /// Whether it depends on, or changes, where people and things are.
    pub fn is_physical(&self) -> bool {
        !self.requires.is_empty() || !self.effects.is_empty()
    }

    pub fn is_sitting(&self) -> bool {
        self.effects.contains(&Fact::Seated)
    }

    /// Whether it takes the actor somewhere, or up or down.
    pub fn is_a_move(&self) -> bool {
        self.effects.iter().any(|fact| fact.is_reached_by_moving())
    }

    pub fn is_applicable(&self, facts: &Facts) -> bool {
        self.given.iter().all(|fact| facts.contains(fact))
    }

    pub fn is_prepared(&self, facts: &Facts) -> bool {
        self.is_applicable(facts) && self.requires.iter().all(|fact| facts.contains(fact))
    }

    /// Whether all that it would bring about is so already.
    pub fn is_needless(&self, facts: &Facts) -> bool {
        self.throws.is_none() && !self.effects.is_empty() && self.effects.iter().all(|fact| facts.contains(fact))
    }

    /// The fewest of `means` after which this action can be done, or `None` if no chain of them leads there.
    pub fn preparation<'a>(&self, facts: &Facts, means: &[&'a Action]) -> Option<Vec<&'a Action>> {
        let mut reached = BTreeSet::from([facts.clone()]);
        let mut frontier = VecDeque::from([(facts.clone(), Vec::new())]);
        while let Some((facts, steps)) = frontier.pop_front() {
            if self.is_prepared(&facts) || self.is_needless(&facts) {
                return Some(steps);
            }
            for step in means.iter().filter(|step| step.is_prepared(&facts)) {
                let mut after = facts.clone();
                for effect in &step.effects {
                    effect.bring_about(&mut after);
                }
                if reached.insert(after.clone()) {
                    frontier.push_back((after, [&steps[..], &[*step]].concat()));
                }
            }
        }
        None
    }
}
