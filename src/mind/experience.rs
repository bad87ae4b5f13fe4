//! A percept, and what an actor makes of it in the course of one beat.

use crate::direction::Guidance;
use crate::knowledge::{Event, Impact, Knowledge, Meaning};
use crate::reading::{Happening, Moment};
use crate::take::Why;
use crate::vocabulary::*;
use bevy::prelude::{Component, Deref, DerefMut};
use std::collections::VecDeque;
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Percept {
    pub moment: Arc<Moment>,
    /// The one of the moment's plausible acts that this take plays.
    pub act: Act,
    pub guidance: Option<Guidance>,
}

#[derive(Component, Default, Deref, DerefMut)]
pub struct Inbox(VecDeque<Percept>);

/// The beat that an actor is in the middle of.
#[derive(Component, Default, Deref, DerefMut)]
pub struct Focus(pub Option<Experience>);

impl Focus {
    /// The beat, in the one tick in which it is felt and weighed.
    pub fn fresh(&mut self, now: Millis) -> Option<&mut Experience> {
        self.0.as_mut().filter(|experience| experience.time == now)
    }
}

pub struct Experience {
    pub moment: Arc<Moment>,
    pub time: Millis,
    pub role: Role,
    pub stimulus: Stimulus,
    pub act: Act,
    pub acts: Weights<Act>,
    /// The other party: whom it is aimed at, or who did it.
    pub other: Option<String>,
    pub object: Option<String>,
    /// What the script and the director ask of this actor.
    pub meaning: Meaning,
    pub guidance: Guidance,
    pub directed: bool,
    /// The actor lies, or knows that it is being lied to.
    pub lie: bool,
    /// How hard it lands: 0 if it goes unnoticed, 1 as a rule, more if it is news or has happened before.
    pub force: f32,
    /// How often the same person has lately done the same.
    pub repeats: u32,
    pub chance: Chance,
    /// False between family, and where either is a minor.
    pub may_court: bool,
    pub why: Why,
}

impl Experience {
    pub fn event<'a>(&self, knowledge: &'a Knowledge) -> Option<&'a Event> {
        let Happening::Event(name) = &self.moment.kind else { return None };
        knowledge.object(self.moment.object.as_ref()?)?.events.iter().find(|event| event.name == *name)
    }

    pub fn impact<'a>(&self, knowledge: &'a Knowledge) -> &'a Impact {
        self.event(knowledge).map_or(&knowledge.act(self.act).impact, |event| &event.impact)
    }

    /// How much the actor's own line or deed hurts its target, from 0 to 1.
    pub fn harm_done(&self, knowledge: &Knowledge) -> f32 {
        const SLIGHT: f32 = 0.2;
        let is_own = self.role == Role::Speaker && self.stimulus != Stimulus::Event;
        Some(-self.impact(knowledge).for_target).filter(|harm| is_own && *harm > SLIGHT).unwrap_or(0.0)
    }

    /// How good or bad the line sounds.
    pub fn news(&self, knowledge: &Knowledge) -> f32 {
        self.moment.line().map_or(0.0, |line| knowledge.tone(line.sounds).news)
    }

    /// Where there can be no romance, love is a wish for company.
    pub fn fitting(&self, desire: Desire) -> Desire {
        if desire == Desire::Sex && !self.may_court { Desire::PeerCompanionship } else { desire }
    }

    pub fn speaks(&self) -> bool {
        self.role == Role::Speaker && self.stimulus == Stimulus::Speech
    }
}
