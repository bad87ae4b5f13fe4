//! What an actor has planned, and what it is doing.

use super::Record;
use super::experience::Experience;
use super::face::Face;
use crate::knowledge::{Action, Knowledge, Need};
use crate::vocabulary::*;
use bevy::prelude::Component;
use std::collections::VecDeque;

/// A line begins this soon in a laugh or a sob, at the latest.
const LONGEST_PRELUDE: Millis = Millis(1100);

pub struct Plan {
    pub experience: Experience,
    pub voice: Prosody,
    pub effort: Effort,
    /// The index of its beat in the record.
    pub beat: usize,
    pub face: Face,
    /// Of its movements: about 1.
    pub size: f32,
    pub actions: VecDeque<Action>,
    /// A speaker's plan waits for the floor to say when.
    pub begins: Option<Millis>,
}

impl Plan {
    /// How long its first action needs the mouth for: a laugh comes before the line, not in it.
    pub fn silence_needed(&self, knowledge: &Knowledge) -> Millis {
        let silent = self.actions.front().filter(|action| action.needs.contains(&Need::Silence));
        silent.map_or(Millis::ZERO, |action| action.length(self.effort, knowledge).min(LONGEST_PRELUDE))
    }
}

/// An action under way.
pub struct Running {
    pub action: Action,
    pub started: Millis,
    pub ends: Millis,
    pub next_step: usize,
    /// The cues of the poses that it holds.
    pub poses: Vec<usize>,
    /// Whether the target was looking at the actor a tick ago.
    pub was_watched: bool,
}

#[derive(Component, Default)]
pub struct Agenda {
    /// Plans that have not begun.
    pub waiting: Vec<Plan>,
    pub(super) current: Option<Plan>,
    pub(super) running: Option<Running>,
    /// The latest cue that a plan has put on the head and the torso.
    pub(super) last_poses: Vec<(Channel, usize)>,
    /// The first action of each plan so far.
    pub recent: Vec<String>,
}

impl Agenda {
    pub fn adopt(&mut self, mut plan: Plan, now: Millis) {
        self.recent.extend(plan.actions.front().map(|action| action.name.clone()));
        // "Wait before you show it" holds back a reaction; a speaker's wait is the floor's to give.
        let wait = if plan.experience.role == Role::Speaker { 0.0 } else { plan.experience.meaning.wait.max(0.0) };
        plan.begins = (!plan.experience.speaks()).then(|| now + Millis::from_seconds(wait));
        self.waiting.push(plan);
    }

    /// Takes out a plan whose time has come. A reaction that it overtakes is too late, and is dropped.
    pub(super) fn take_due(&mut self, now: Millis) -> Option<Plan> {
        let index = self.waiting.iter().position(|plan| plan.begins.is_some_and(|begins| begins <= now))?;
        let plan = self.waiting.remove(index);
        self.waiting.retain(|other| other.experience.speaks() || other.beat > plan.beat);
        Some(plan)
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_none() && self.waiting.is_empty()
    }

    /// When the running action is done with the mouth.
    pub fn mouth_free_at(&self) -> Millis {
        let silent = self.running.as_ref().filter(|running| running.action.needs.contains(&Need::Silence));
        silent.map_or(Millis::ZERO, |running| running.ends)
    }

    /// When a reaction that is being held back will begin.
    pub fn reacts_at(&self) -> Option<Millis> {
        self.waiting.iter().filter(|plan| plan.experience.role != Role::Speaker).filter_map(|plan| plan.begins).max()
    }

    pub fn effort(&self) -> Effort {
        self.current.as_ref().map_or(Effort::default(), |plan| plan.effort)
    }

    /// Adds a parenthetical's action in the middle of a line.
    pub fn interject(&mut self, action: Action, record: &mut Record, now: Millis) {
        self.stop(record, now);
        if let Some(plan) = &mut self.current {
            plan.actions.push_front(action);
        }
    }

    /// Interrupts the running action. A held pose is let go; a movement under way plays out.
    pub(super) fn stop(&mut self, record: &mut Record, now: Millis) {
        for index in self.running.take().into_iter().flat_map(|running| running.poses) {
            record.cut(index, now);
        }
    }
}
