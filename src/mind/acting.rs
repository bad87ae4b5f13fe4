//! Carries out a plan: its actions in order, each one's steps side by side on their channels.

use super::experience::Experience;
use super::expression::Face;
use super::*;
use crate::knowledge::{Action, Need, Signal, Step};
use crate::take::Cue;
use crate::vocabulary::*;
use std::collections::VecDeque;

const USUAL_HOLD: f32 = 1.5;
/// The time that it takes to turn to somebody.
const PREPARATION: Millis = Millis(240);
/// A line begins this soon in a laugh or a sob, at the latest.
const LONGEST_PRELUDE: Millis = Millis(1100);

pub struct Plan {
    pub experience: Experience,
    pub voice: Prosody,
    pub effort: Effort,
    /// The index of its beat in the record.
    pub beat: usize,
    pub face: Face,
    size: f32,
    actions: VecDeque<Action>,
    /// A speaker's plan waits for the floor to say when.
    pub begins: Option<Millis>,
}

impl Plan {
    pub fn new(
        experience: Experience,
        actions: Vec<Action>,
        voice: Prosody,
        effort: Effort,
        size: f32,
        face: Face,
        beat: usize,
    ) -> Self {
        Self { experience, voice, effort, beat, face, size, actions: actions.into(), begins: None }
    }

    /// How long its first action needs the mouth for: a laugh comes before the line, not in it.
    pub fn silence_needed(&self, lore: &Lore) -> Millis {
        self.actions
            .front()
            .filter(|action| action.needs.contains(&Need::Silence))
            .map_or(Millis::ZERO, |action| length(action, self.effort, lore).min(LONGEST_PRELUDE))
    }
}

fn length(action: &Action, effort: Effort, lore: &Lore) -> Millis {
    let own = |step: &Step| step.play.as_ref().and_then(|clip| lore.clip(clip)).map_or(USUAL_HOLD, |clip| clip.length);
    let seconds = action.steps.iter().map(|step| step.at + step.hold.unwrap_or(own(step))).fold(0.0, f32::max);
    Millis::from_seconds(seconds.min(30.0) * (-0.5 * effort.time).exp2())
}

struct Running {
    action: Action,
    started: Millis,
    ends: Millis,
    next_step: usize,
    cues: Vec<usize>,
    /// Whether the target was looking at the actor a tick ago.
    watched: bool,
}

#[derive(Component, Default)]
pub struct Agenda {
    /// Plans that have not begun.
    pub waiting: Vec<Plan>,
    current: Option<Plan>,
    running: Option<Running>,
    /// The latest cue that a plan has put on the head and the torso.
    last_cues: Vec<(Channel, usize)>,
    pub recent: Vec<String>,
    /// Who has lately done what.
    pub witnessed: Vec<(String, Act)>,
}

impl Agenda {
    pub fn adopt(&mut self, mut plan: Plan, now: Millis) {
        self.recent.extend(plan.actions.front().map(|action| action.name.clone()));
        // "Wait before you show it" holds back a reaction; a speaker's wait is the floor's to give.
        let wait = if plan.experience.role == Role::Speaker { 0.0 } else { plan.experience.meaning.wait.max(0.0) };
        plan.begins = (!plan.experience.speaks()).then(|| now + Millis::from_seconds(wait));
        self.waiting.push(plan);
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_none() && self.waiting.is_empty()
    }

    /// When the running action is done with the mouth.
    pub fn mouth_free_at(&self) -> Millis {
        self.running
            .as_ref()
            .filter(|running| running.action.needs.contains(&Need::Silence))
            .map_or(Millis::ZERO, |running| running.ends)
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
        self.current.iter_mut().for_each(|plan| plan.actions.push_front(action.clone()));
    }

    /// Interrupts the running action. A held pose is let go; a movement under way plays out.
    fn stop(&mut self, record: &mut Record, now: Millis) {
        for index in self.running.take().into_iter().flat_map(|running| running.cues) {
            record.cut(index, now);
        }
    }
}

type Player<'a> = (&'a Persona, &'a mut Agenda, &'a mut Attention, &'a mut Expression, &'a mut blinking::Lids);

pub fn act(
    situation: Res<Situation>,
    lore: Res<Lore>,
    objects: Query<&SmartObject>,
    mut record: ResMut<Record>,
    mut actors: Query<Player>,
) {
    let now = situation.now;
    for (persona, agenda, mut attention, mut expression, mut lids) in &mut actors {
        let (agenda, name) = (agenda.into_inner(), &persona.name);
        while let Some(index) = agenda.waiting.iter().position(|plan| plan.begins.is_some_and(|begins| begins <= now)) {
            let mut plan = agenda.waiting.remove(index);
            // A reaction that has been overtaken is too late.
            agenda.waiting.retain(|other| other.experience.speaks() || other.beat > plan.beat);
            agenda.stop(&mut record, now);
            expression.wear(plan.face.clone(), now);
            attention.begin(&mut plan.experience, plan.effort, now);
            lids.reseed(&mut plan.experience.chance);
            agenda.current = Some(plan);
        }
        let Some(plan) = &mut agenda.current else { continue };
        let target = plan.experience.other.clone().or(attention.partner.clone());
        let watched =
            target.as_ref().is_some_and(|target| situation.gazes.get(target).is_some_and(|gaze| gaze.0 == *name));
        if let Some(running) = &mut agenda.running {
            let changed = |object: &SmartObject| {
                plan.experience.object.as_ref() == Some(&object.name)
                    && object.changed.is_some_and(|at| at > running.started)
            };
            let signalled = |signal: &Signal| match signal {
                Signal::LineEnds => (running.started + Millis(700)..=now).contains(&situation.last_line_end()),
                Signal::TargetLeaves => target.as_ref().is_some_and(|target| !situation.present.contains(target)),
                Signal::TargetLooksAway => running.watched && !watched && now - running.started > Millis(600),
                Signal::TargetLooksBack => !running.watched && watched,
                Signal::ObjectChanges => objects.iter().any(changed),
            };
            let failed = running.action.fails.iter().any(signalled);
            let silenced = running.action.needs.contains(&Need::Silence) && situation.is_speaking(name);
            let ended = failed || silenced || running.action.until.iter().any(signalled);
            let instead =
                running.action.otherwise.as_ref().filter(|_| failed).and_then(|name| lore.repertoire.get(name));
            if let Some(instead) = instead {
                record.beats[plan.beat]
                    .why
                    .plan
                    .push((instead.name.clone(), format!("when that fails, {}", spaced(&instead.name))));
                plan.actions = [Action { fails: Vec::new(), ..instead.clone() }].into();
            }
            running.watched = watched;
            if ended {
                attention.release(now);
                agenda.stop(&mut record, now);
            } else if now >= running.ends {
                agenda.running = None;
            }
        }
        let Some(plan) = &mut agenda.current else { continue };
        if agenda.running.is_none()
            && let Some(mut action) = plan.actions.pop_front()
        {
            let mut started = now;
            if let Some(sight) =
                action.facing.filter(|sight| plan.experience.meaning.looks.is_none() && !attention.is_on(*sight))
            {
                attention.lead(sight, now, now + PREPARATION + Millis(600), false);
                started += PREPARATION;
            }
            action.steps.sort_by(|a, b| a.at.total_cmp(&b.at));
            agenda.running = Some(Running {
                ends: started + length(&action, plan.effort, &lore),
                action,
                started,
                next_step: 0,
                cues: Vec::new(),
                watched,
            });
        }
        let Some(running) = &mut agenda.running else { continue };
        let effort = plan.effort.plus(running.action.manner, 0.7);
        let pace = (-0.5 * plan.effort.time).exp2();
        while let Some(step) = running
            .action
            .steps
            .get(running.next_step)
            .filter(|step| running.started + Millis::from_seconds(step.at * pace) <= now)
        {
            running.next_step += 1;
            let held = |seconds: f32| now + Millis::from_seconds(seconds.clamp(0.1, 30.0) * pace);
            let (until, strength) =
                (held(step.hold.unwrap_or(USUAL_HOLD)), (step.size.unwrap_or(1.0) * plan.size).clamp(0.0, 1.3));
            if let Some(sight) = step.look.filter(|_| plan.experience.meaning.looks.is_none()) {
                // A beat that is only kept asks no more of the eyes than it did.
                attention.lead(sight, now, until, plan.experience.directed && plan.experience.guidance.pin.is_none());
            } else if let Some(display) = step.show {
                expression.flash(display, strength, until, now);
            } else if let Some(cue) = step.play.as_ref().and_then(|clip| lore.cue(name, clip, now, effort)) {
                let is_held = lore.clip(&cue.name()).is_some_and(|clip| clip.keys.0.is_empty());
                let cue =
                    Cue { end: step.hold.map_or(cue.end, held), strength, directed: plan.experience.directed, ..cue };
                let channel = cue.channel();
                let index = record.add(if channel == Channel::Blink { Cue { strength: 1.0, ..cue } } else { cue });
                running.cues.extend(is_held.then_some(index));
                // One held position of the head or torso replaces another.
                if is_held && matches!(channel, Channel::Head | Channel::Torso) {
                    agenda
                        .last_cues
                        .extract_if(.., |last| last.0 == channel)
                        .for_each(|(_, last)| record.cut(last, now));
                    agenda.last_cues.push((channel, index));
                }
            }
        }
    }
}
