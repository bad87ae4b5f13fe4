//! What an actor has planned, and what it is doing.

use super::experience::Experience;
use super::face::Face;
use super::gesturing::{Inclination, Said};
use super::{Record, TICK};
use crate::knowledge::{Action, Knowledge, Need};
use crate::vocabulary::{Channel, Effort, Millis, Prosody, Role, ease};
use bevy::prelude::{Component, Entity};
use std::collections::VecDeque;

/// A line begins this soon in a laugh or a sob, at the latest.
const LONGEST_PRELUDE: Millis = Millis(1100);
/// How firmly an action is kept to as it ends, and how much more firmly as it begins, from 0 to 1.
const LEAST_COMMITMENT: f32 = 0.15;
const FRESH_COMMITMENT: f32 = 0.45;
/// How hard a new plan presses for a moment that went unnoticed, and how much harder for one of full force.
const LEAST_URGENCY: f32 = 0.25;
const URGENCY_BY_FORCE: f32 = 0.45;
const BYSTANDER_URGENCY: f32 = 0.6;
const MOST_URGENCY: f32 = 0.95;

/// What to do about the action under way when a new plan is ready.
#[derive(Debug, Clone, Copy, Default, PartialEq, strum::VariantArray)]
pub enum Resolve {
    #[default]
    CarryOn,
    BreakOff,
}

pub struct Plan {
    pub experience: Experience,
    pub voice: Prosody,
    pub effort: Effort,
    /// The number of its beat in the record.
    pub beat: usize,
    pub face: Face,
    /// Of its movements: about 1.
    pub size: f32,
    pub actions: VecDeque<Action>,
    /// A speaker's plan waits for the floor to say when.
    pub begins: Option<Millis>,
    /// How many physical steps it has set about.
    pub tries: u32,
    pub inclination: Inclination,
    pub has_gestures: bool,
    /// A speaker's line, from when it is timed until its gestures have been chosen.
    pub said: Option<Said>,
}

impl Plan {
    /// Whether it has yet to change something on the set. Such a plan is always seen through.
    fn has_errand(&self) -> bool {
        self.actions.iter().any(Action::is_physical)
    }

    /// An actor's own cue, and what the director asks for, are not left to choice.
    fn is_obligatory(&self) -> bool {
        let is_only_kept = self.experience.guidance.pin.is_some();
        self.experience.role == Role::Speaker || self.experience.is_directed() && !is_only_kept
    }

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
    /// Who had its object as it began.
    pub carrier: Option<Entity>,
    /// `None` once it has taken effect.
    pub effect_at: Option<Millis>,
    pub has_set_off: bool,
    /// Its object has been put in the pose that it uses.
    pub has_posed: bool,
    /// What it required no longer held when it was to take effect.
    pub has_missed: bool,
}

#[derive(Component, Default)]
pub struct Agenda {
    /// Plans that have not begun.
    pub waiting: Vec<Plan>,
    /// Plans whose faces are on, and whose actions wait for the one under way.
    pub(super) next: VecDeque<Plan>,
    /// Set by the Thinker.
    pub(super) resolve: Resolve,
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

    /// Puts a plan in line, in place of any mere gestures that are still waiting there.
    pub(super) fn line_up(&mut self, plan: Plan) {
        self.next.retain(Plan::has_errand);
        self.next.push_back(plan);
    }

    fn is_on_errand(&self) -> bool {
        let is_under_way =
            |running: &Running| running.action.is_physical() && (running.effect_at.is_some() || running.has_missed);
        self.running.as_ref().is_some_and(is_under_way) || self.current.as_ref().is_some_and(Plan::has_errand)
    }

    /// Whether anything on the set is still to be changed by this actor.
    pub fn has_errand(&self) -> bool {
        self.is_on_errand() || self.waiting.iter().chain(&self.next).any(Plan::has_errand)
    }

    /// How firmly the action under way is kept to, from 0 to 1.
    pub(super) fn commitment(&self, now: Millis) -> f32 {
        if self.is_on_errand() {
            return 1.0;
        }
        let share_left =
            |running: &Running| ease(0.0, (running.ends - running.started).secs(), (running.ends - now).secs());
        LEAST_COMMITMENT + FRESH_COMMITMENT * self.running.as_ref().map_or(0.0, share_left)
    }

    /// How hard the next plan presses to take over, from 0 to 1.
    pub(super) fn urgency(&self) -> f32 {
        let Some(Plan { experience, .. }) = self.next.front() else { return 0.0 };
        let concern = if experience.role == Role::Bystander { BYSTANDER_URGENCY } else { 1.0 };
        (LEAST_URGENCY + URGENCY_BY_FORCE * experience.force * concern).min(MOST_URGENCY)
    }

    /// Lets the next plan take over, if the actor is free or has chosen to break off.
    pub(super) fn move_on(&mut self, record: &mut Record, now: Millis) {
        let Some(next) = self.next.front() else { return };
        let gives_way = self.running.is_none() || self.resolve == Resolve::BreakOff || next.is_obligatory();
        if gives_way && !self.is_on_errand() {
            self.stop(record, now);
            self.current = self.next.pop_front();
        }
    }

    pub(super) fn plan_between_actions(&mut self) -> Option<&mut Plan> {
        self.current.as_mut().filter(|_| self.running.is_none())
    }

    /// Whether the script or the director has the actor turn its back, from this tick on.
    pub(super) fn begins_to_turn_away(&self, now: Millis) -> bool {
        let Some((plan, running)) = self.current.as_ref().zip(self.running.as_ref()) else { return false };
        let is_asked = plan.experience.meaning.does.as_ref() == Some(&running.action.name);
        running.action.turns_away && is_asked && (now..now + TICK).contains(&running.started)
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_none() && self.waiting.is_empty() && self.next.is_empty()
    }

    /// When the running action is done with the mouth.
    pub fn mouth_free_at(&self) -> Millis {
        let silent = self.running.as_ref().filter(|running| running.action.needs.contains(&Need::Silence));
        silent.map_or(Millis::ZERO, |running| running.ends)
    }

    pub fn is_using_an_object(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.action.needs.contains(&Need::Object))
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
        if self.is_on_errand() {
            if let Some(plan) = self.next.back_mut().or(self.current.as_mut()) {
                plan.actions.push_back(action);
            }
            return;
        }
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
