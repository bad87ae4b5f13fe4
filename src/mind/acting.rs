//! Carries out a plan: its actions in order, each one's steps side by side on their channels.

use super::agenda::Running;
use super::attention::Lead;
use super::planning::in_words;
use super::room::Room;
use super::{Agenda, Attention, Expression, Lids, People, Persona, Record, SharedKnowledge, Situation};
use crate::knowledge::{Action, Need, Signal, Step};
use crate::take::Cue;
use crate::vocabulary::{Channel, Millis, bounded, spaced};
use bevy::ecs::query::QueryData;
use bevy::prelude::{Entity, Query, Res, ResMut};

/// A nod that stands for a whole line is this many times as large as one that goes along with talk, and as slow.
const SIGN_SIZE: f32 = 2.8;
const SIGN_SLOWNESS: f32 = 1.7;
/// The time that it takes to turn to somebody, and how long the eyes then stay.
const TURNING: Millis = Millis(240);
const FACING: Millis = Millis(600);
/// An action pays no heed to a line's end, or to the target looking away, until it has run this long.
const HEEDS_LINE_END_AFTER: Millis = Millis(700);
const HEEDS_GAZE_AFTER: Millis = Millis(600);
/// How much an action's manner colours the plan's.
const ACTION_MANNER: f32 = 0.7;
const FAILS: &str = " but fails";
const SHORTEST_HOLD_SECONDS: f32 = 0.1;
const LARGEST_MOVEMENT: f32 = 1.3;

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Player {
    entity: Entity,
    persona: &'static Persona,
    agenda: &'static mut Agenda,
    attention: &'static mut Attention,
    expression: &'static mut Expression,
    lids: &'static mut Lids,
}

/// Begins the plans whose time has come, and ends the actions whose time is over.
pub fn carry_on(
    situation: Res<Situation>,
    knowledge: Res<SharedKnowledge>,
    room: Room,
    mut record: ResMut<Record>,
    mut actors: Query<Player>,
) {
    for mut actor in &mut actors {
        actor.begin_due_plans(situation.now);
        actor.heed_signals(&room, &knowledge, &mut record, situation.now);
        actor.agenda.move_on(&mut record, situation.now);
    }
}

pub fn act(
    situation: Res<Situation>,
    knowledge: Res<SharedKnowledge>,
    room: Room,
    mut record: ResMut<Record>,
    mut actors: Query<Player>,
) {
    for mut actor in &mut actors {
        actor.begin_next_action(&room, &knowledge, situation.now);
        actor.play_due_steps(&knowledge, &mut record, situation.now);
    }
}

impl PlayerItem<'_> {
    fn begin_due_plans(&mut self, now: Millis) {
        while let Some(mut plan) = self.agenda.take_due(now) {
            self.expression.wear(plan.face.clone(), now);
            self.attention.begin(&mut plan.experience, plan.effort, now);
            self.lids.reseed(&mut plan.experience.chance);
            self.agenda.line_up(plan);
        }
    }

    fn target(&self) -> Option<Entity> {
        let other = self.agenda.current.as_ref()?.experience.other.as_ref();
        other.map(|other| other.entity).or(self.attention.partner)
    }

    fn is_watched(&self, people: &People) -> bool {
        let target = self.target().and_then(|target| people.get(target));
        target.is_some_and(|target| target.gaze_target() == Some(self.entity))
    }

    /// Termination and failure.
    fn heed_signals(&mut self, room: &Room, knowledge: &SharedKnowledge, record: &mut Record, now: Millis) {
        if self.agenda.running.is_none() {
            return;
        }
        let people = &room.people;
        let target = self.target();
        let is_watched = self.is_watched(people);
        let agenda = &mut *self.agenda;
        let Some((plan, running)) = agenda.current.as_mut().zip(agenda.running.as_mut()) else { return };
        let object = room.object_of(&plan.experience);
        let is_given = |signal: &Signal| match signal {
            Signal::LineEnds => (running.started + HEEDS_LINE_END_AFTER..=now).contains(&people.last_line_end()),
            Signal::TargetLeaves => target.is_some_and(|target| !people.is_present(target)),
            Signal::TargetLooksAway => running.was_watched && !is_watched && now - running.started > HEEDS_GAZE_AFTER,
            Signal::TargetLooksBack => !running.was_watched && is_watched,
            Signal::ObjectChanges => object.as_ref().is_some_and(|thing| thing.object.changed > Some(running.started)),
            Signal::ObjectTaken => {
                let carrier = object.as_ref().and_then(|thing| thing.carrier());
                carrier != running.carrier && carrier != Some(self.entity)
            }
        };
        let is_physical = running.action.is_physical();
        let is_pending = is_physical && running.effect_at.is_some();
        let has_succeeded = is_physical && !is_pending;
        let has_failed = running.has_missed || !has_succeeded && running.action.fails.iter().any(is_given);
        let is_silenced = running.action.needs.contains(&Need::Silence) && people.is_speaking(self.entity, now);
        let is_over = has_failed || !is_pending && (is_silenced || running.action.until.iter().any(is_given));
        let fallback = running.action.otherwise.as_ref().and_then(|name| knowledge.repertoire.get(name));
        let mut forgotten = Vec::new();
        let reported = record.beat_mut(plan.beat).map_or(&mut forgotten, |beat| &mut beat.why.plan);
        if let Some(fallback) = fallback.filter(|_| has_failed && !is_physical) {
            let says = format!("when that fails, {}", spaced(&fallback.name));
            reported.push((fallback.name.clone(), says));
            plan.actions = [Action { fails: Vec::new(), ..fallback.clone() }].into();
        } else if has_failed && is_physical {
            // The planner finds another way, or the fallback if there is none.
            if let Some((_, says)) = reported.iter_mut().rfind(|(name, _)| *name == running.action.name) {
                says.push_str(FAILS);
            }
            if !running.action.is_preparation {
                reported.push((running.action.name.clone(), in_words(&running.action, &plan.experience)));
                plan.actions.push_front(running.action.clone());
            }
        }
        running.was_watched = is_watched;
        if is_over {
            self.attention.release(now);
            agenda.stop(record, now);
        } else if now >= running.ends && !is_pending {
            agenda.running = None;
        }
    }

    fn begin_next_action(&mut self, room: &Room, knowledge: &SharedKnowledge, now: Millis) {
        let agenda = &mut *self.agenda;
        let Some(plan) = agenda.current.as_mut().filter(|_| agenda.running.is_none()) else { return };
        let can_begin = |action: &mut Action| !action.is_physical() || room.is_still(self.entity, &plan.experience);
        let Some(mut action) = plan.actions.pop_front_if(can_begin) else { return };
        if let Some(sequel) = action.then.as_ref().and_then(|name| knowledge.repertoire.get(name)) {
            plan.actions.push_front(Action { then: None, ..sequel.clone() });
        }
        let mut started = now;
        let has_free_eyes = plan.experience.meaning.looks.is_none();
        if let Some(sight) = action.facing.filter(|sight| has_free_eyes && !self.attention.is_on(*sight)) {
            self.attention.glance(sight, TURNING + FACING, now);
            started += TURNING;
        }
        action.steps.sort_by(|a, b| a.at.total_cmp(&b.at));
        let ends = started + action.length(plan.effort, knowledge);
        let has_effects = action.is_physical() || !action.seen_as.is_empty();
        let takes = Millis::from_seconds(bounded(action.takes, 0.0, Action::LONGEST_SECONDS) * plan.effort.slowness());
        let carrier = room.object_of(&plan.experience).and_then(|thing| thing.carrier());
        if action.is_physical() {
            self.attention.object = plan.experience.object.as_ref().map(|object| object.entity);
        }
        self.agenda.running = Some(Running {
            action,
            started,
            ends,
            next_step: 0,
            poses: Vec::new(),
            was_watched: self.is_watched(&room.people),
            carrier,
            effect_at: has_effects.then_some(started + takes),
            has_set_off: false,
            has_posed: false,
            has_missed: false,
        });
    }

    fn play_due_steps(&mut self, knowledge: &SharedKnowledge, record: &mut Record, now: Millis) {
        let agenda = &mut *self.agenda;
        let Some((plan, running)) = agenda.current.as_ref().zip(agenda.running.as_mut()) else { return };
        let slowness = plan.effort.slowness();
        let directed = plan.experience.is_directed();
        let after = |seconds: f32| {
            now + Millis::from_seconds(seconds.clamp(SHORTEST_HOLD_SECONDS, Action::LONGEST_SECONDS) * slowness)
        };
        while let Some(step) = running.action.steps.get(running.next_step)
            && running.started + Millis::from_seconds(step.at * slowness) <= now
        {
            running.next_step += 1;
            let until = after(step.hold.unwrap_or(Step::USUAL_HOLD_SECONDS));
            let strength = (step.size.unwrap_or(1.0) * plan.size).clamp(0.0, LARGEST_MOVEMENT);
            if let Some(sight) = step.look.filter(|_| plan.experience.meaning.looks.is_none()) {
                // A beat that is only kept asks no more of the eyes than it did.
                let directed = directed && plan.experience.guidance.pin.is_none();
                self.attention.lead(Lead { sight, until, directed }, now);
            } else if let Some(display) = step.show {
                self.expression.flash(display, strength, until, now);
            } else if let Some(clip) = &step.play {
                let effort = plan.effort.plus(running.action.manner, ACTION_MANNER);
                let Some(cue) = knowledge.cue(&self.persona.name, clip, now, effort) else { continue };
                let channel = cue.channel();
                let is_pose = knowledge.is_pose(&cue);
                let is_written = plan.experience.meaning.does.as_ref() == Some(&running.action.name);
                let is_a_sign = running.action.is_a_sign && is_written && plan.experience.moment.line().is_none();
                let (strength, end) = match channel {
                    Channel::Blink => (1.0, cue.end),
                    Channel::Head if is_a_sign => (strength * SIGN_SIZE, now + (cue.end - now).scaled(SIGN_SLOWNESS)),
                    _ => (strength, cue.end),
                };
                let index = record.add(Cue { end: step.hold.map_or(end, after), strength, directed, ..cue });
                if is_pose {
                    running.poses.push(index);
                }
                // One held position of the head or torso replaces another.
                if is_pose && matches!(channel, Channel::Head | Channel::Torso) {
                    for (_, replaced) in agenda.last_poses.extract_if(.., |(held_on, _)| *held_on == channel) {
                        record.cut(replaced, now);
                    }
                    agenda.last_poses.push((channel, index));
                }
            }
        }
    }
}
