//! The progression line: which moment is next, and when the actors are prompted with it.

use super::happenings::Due;
use crate::direction::{DirectedScene, Guidance, Instruction, Spot};
use crate::mind::*;
use crate::reading::{Happening, Moment};
use crate::vocabulary::*;
use bevy::prelude::{Query, Res, ResMut, Resource};
use std::ops::Range;
use std::sync::Arc;

const LEAD_IN: Millis = Millis(700);
const TAIL: Millis = Millis(1100);
/// The next speaker makes up their mind this long before the last one ends, and so can cut in.
const FORETHOUGHT: Millis = Millis(400);

#[derive(Resource)]
pub struct Floor {
    pub scene: DirectedScene,
    pub moments: Vec<Arc<Moment>>,
    next: usize,
    /// Speakers who have been prompted, and are making up their minds.
    pub preparing: Option<Range<usize>>,
    prompt_at: Millis,
    /// When the last moment ends.
    pub free_at: Millis,
    /// When the listeners last understood something.
    pub understood_at: Millis,
    pub broken_off: bool,
    pub due: Vec<(Millis, Due)>,
    /// When each moment began.
    pub starts: Vec<Millis>,
    pub is_over: bool,
    pub failure: Option<anyhow::Error>,
}

impl Floor {
    pub fn new(scene: &DirectedScene) -> Self {
        Self {
            moments: scene.reading.moments.iter().cloned().map(Arc::new).collect(),
            starts: vec![Millis::ZERO; scene.reading.moments.len()],
            scene: scene.clone(),
            next: 0,
            preparing: None,
            prompt_at: Millis(200),
            free_at: LEAD_IN,
            understood_at: Millis::ZERO,
            broken_off: false,
            due: Vec::new(),
            is_over: false,
            failure: None,
        }
    }

    /// Where several acts are plausible, the seed chooses by weight.
    fn percept(&self, index: usize, name: &str, seed: u64) -> Percept {
        let moment = self.moments[index].clone();
        let guidance = |name: &str| self.guidance(index, name);
        let retake = moment.agents.first().and_then(|agent| guidance(agent)).map_or(0, |guidance| guidance.retake);
        let weights: Vec<(Act, f32)> = moment.acts.iter().map(|(act, weight)| (act, weight.powi(3))).collect();
        let act = Chance::new(seed ^ stable_hash(retake, &[]), &["act", &moment.anchor.key()])
            .weighted(&weights)
            .unwrap_or(Act::Inform);
        Percept { guidance: guidance(name).cloned(), moment, act }
    }

    /// Has each member of the company perceive a moment at the time that `when` gives for their role.
    pub fn show(&mut self, index: usize, seed: u64, when: impl Fn(&str, Role) -> Option<Millis>) {
        for name in self.scene.reading.company.clone() {
            if let Some(time) = when(&name, self.moments[index].role_of(&name)) {
                self.due.push((time, Due::Perceive(Box::new(self.percept(index, &name, seed)), name)));
            }
        }
    }

    /// Notes when a moment begins, and sets off the looks and events that the director has hung on it.
    pub fn begin(&mut self, index: usize, start: Millis, words: &[Millis]) {
        self.starts[index] = start;
        let time = |spot: &Spot| *words.get(spot.word).unwrap_or(&start) + spot.offset.min(Millis(60_000));
        for (_, actor, edit) in self.scene.edits.iter().filter(|edit| edit.0 == index) {
            if let Instruction::Add { channel: Channel::Gaze, name, spot, length } = edit {
                self.due.push((time(spot), Due::Look(actor.clone(), name.clone(), *length)));
            }
        }
        for (_, spot, event) in self.scene.triggers.iter().filter(|trigger| trigger.0 == index) {
            self.due.push((time(spot), Due::Event(Arc::new(event.clone()), None, 0)));
        }
    }

    pub fn guidance(&self, index: usize, name: &str) -> Option<&Guidance> {
        self.scene.guidance.get(&(index, name.to_owned()))
    }

    /// Prompts the next speaker in time for their line, even one that the director has moved earlier.
    pub fn prompt_before_the_end(&mut self) {
        let speaker = self.moments.get(self.next).and_then(|moment| moment.agents.first());
        let timing = speaker.and_then(|name| self.guidance(self.next, name)?.timing);
        let earlier = timing.map_or(Millis::ZERO, |(shift, _)| shift.min(Millis::ZERO));
        self.prompt_at = (self.free_at - FORETHOUGHT + earlier).max(self.understood_at + TICK);
    }

    /// Keeps the next speaker from talking over something that has just happened.
    pub fn hold(&mut self, until: Millis) {
        self.free_at = self.free_at.max(until);
    }
}

fn stir_tension(situation: &mut Situation, change: f32, lore: &Lore) {
    let resting = lore.theme(situation.circumstances.theme).tension;
    situation.tension = (mix(situation.tension, resting, 0.15) + 0.4 * change).clamp(0.0, 1.0);
}

pub fn prompt(
    mut floor: ResMut<Floor>,
    mut situation: ResMut<Situation>,
    lore: Res<Lore>,
    actors: Query<(&Inbox, &Focus, &Agenda)>,
) {
    let (now, seed, index) = (situation.now, situation.seed, floor.next);
    if floor.preparing.is_some() || now < floor.prompt_at {
        return;
    }
    let Some(moment) = floor.moments.get(index).cloned() else {
        let is_settled = |(inbox, focus, agenda): (&Inbox, &Focus, &Agenda)| {
            inbox.is_empty() && focus.is_none() && agenda.waiting.is_empty()
        };
        let awaited = floor.due.iter().any(|(_, due)| !matches!(due, Due::Event(.., 1..)));
        floor.is_over =
            floor.failure.is_some() || now >= floor.free_at + TAIL && !awaited && actors.iter().all(is_settled);
        return;
    };
    let act = floor.percept(index, "", seed).act;
    stir_tension(&mut situation, lore.act(act).impact.tension, &lore);
    if moment.line().is_some() {
        let together =
            floor.moments[index + 1..].iter().take_while(|next| next.line().is_some_and(|line| line.speech.dual));
        let speakers: Vec<_> = together.map(|next| &next.agents).collect();
        let distinct = (0..speakers.len())
            .take_while(|at| *speakers[*at] != moment.agents && !speakers[..*at].contains(&speakers[*at]))
            .count();
        let lines = index..index + 1 + distinct;
        lines.clone().for_each(|line| floor.show(line, seed, |_, role| (role == Role::Speaker).then_some(now)));
        (floor.next, floor.preparing) = (lines.end, Some(lines));
        return;
    }
    let start = now.max(floor.free_at + Millis(120));
    let length = match &moment.kind {
        Happening::Event(_) => {
            floor.due.push((start, Due::Event(moment.clone(), Some(index), 0)));
            Millis(1300)
        }
        Happening::Enter | Happening::Exit => {
            let (enters, walk) = (matches!(moment.kind, Happening::Enter), Millis(1300));
            floor.due.extend(moment.agents.iter().map(|name| {
                if enters { (start, Due::Enter(name.clone())) } else { (start + walk, Due::Exit(name.clone())) }
            }));
            floor.show(index, seed, |_, role| Some(if role == Role::Speaker { start } else { start + Millis(400) }));
            walk
        }
        _ => {
            floor.show(index, seed, |_, role| {
                Some(if role == Role::Speaker {
                    start
                } else {
                    start + Millis(if moment.agents.is_empty() { 0 } else { 440 })
                })
            });
            Millis(if moment.agents.is_empty() { 500 } else { 1400 })
        }
    };
    let asked = moment
        .agents
        .iter()
        .filter_map(|name| floor.guidance(index, name))
        .map(|guidance| guidance.meaning.wait)
        .fold(0.0, f32::max);
    floor.begin(index, start, &[]);
    floor.free_at = start + length + Millis::from_seconds(moment.meaning.wait.max(0.0) + asked);
    (floor.understood_at, floor.broken_off, floor.next) = (start + Millis(440), false, index + 1);
    floor.prompt_before_the_end();
}
