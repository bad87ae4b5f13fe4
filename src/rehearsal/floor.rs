//! The progression line: whose turn it is, and when each moment begins.

use super::happenings::Due;
use super::{Company, intonation, mannerisms, pairs::Bearing};
use crate::direction::{DirectedScene, Guidance, Instruction, Spot};
use crate::mind::*;
use crate::reading::{Happening, Moment};
use crate::take::{Cue, Line};
use crate::vocabulary::*;
use crate::voice::Delivery;
use bevy::prelude::{Query, Res, ResMut, Resource};
use std::ops::Range;
use std::sync::Arc;

const LEAD_IN: Millis = Millis(700);
const TAIL: Millis = Millis(1100);
/// The next speaker makes up their mind this long before the last one ends, and so can cut in.
const FORETHOUGHT: Millis = Millis(400);
/// From a word's start to a listener's grasp of it.
const LATENCY: Millis = Millis(80);
/// A listener's reaction is given at least this long before they speak themselves.
const REACTION: Millis = Millis(520);
/// The face and body begin before the voice.
const ANTICIPATION: Millis = Millis(240);

#[derive(Resource)]
pub struct Floor {
    scene: DirectedScene,
    moments: Vec<Arc<Moment>>,
    next: usize,
    /// Speakers who have been prompted, and are making up their minds.
    preparing: Option<Range<usize>>,
    prompt_at: Millis,
    /// When the last moment ends.
    pub free_at: Millis,
    /// When the listeners last understood something.
    understood_at: Millis,
    broken_off: bool,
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
        let guidance = |name: &str| self.scene.guidance.get(&(index, name.to_owned()));
        let retake = moment.agents.first().and_then(|agent| guidance(agent)).map_or(0, |guidance| guidance.retake);
        let weights: Vec<(Act, f32)> = moment.acts.iter().map(|(act, weight)| (act, weight.powi(3))).collect();
        let act = Chance::new(seed ^ stable_hash(retake, &[]), &["act", &moment.anchor.key()])
            .weighted(&weights)
            .unwrap_or(Act::Inform);
        Percept { guidance: guidance(name).cloned(), moment, act }
    }

    /// Has each member of the company perceive a moment at the time that `when` gives for their role.
    fn show(&mut self, index: usize, seed: u64, when: impl Fn(Role) -> Option<Millis>) {
        for name in self.scene.reading.company.clone() {
            if let Some(time) = when(self.moments[index].role_of(&name)) {
                self.due.push((time, Due::Perceive(Box::new(self.percept(index, &name, seed)), name)));
            }
        }
    }

    /// Notes when a moment begins, and sets off the looks and events that the director has hung on it.
    fn begin(&mut self, index: usize, start: Millis, words: &[Millis]) {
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

    /// The director's guidance for a wordless moment's witnesses.
    pub fn guidance(&self, index: Option<usize>, name: &str) -> Option<Guidance> {
        self.scene.guidance.get(&(index?, name.to_owned())).cloned()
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
        lines.clone().for_each(|line| floor.show(line, seed, |role| (role == Role::Speaker).then_some(now)));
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
            floor.show(index, seed, |role| Some(if role == Role::Speaker { start } else { start + Millis(400) }));
            walk
        }
        _ => {
            floor.show(index, seed, |role| {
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
        .filter_map(|name| floor.guidance(Some(index), name))
        .map(|guidance| guidance.meaning.wait)
        .fold(0.0, f32::max);
    floor.begin(index, start, &[]);
    floor.free_at = start + length + Millis::from_seconds(moment.meaning.wait.max(0.0) + asked);
    (floor.prompt_at, floor.understood_at, floor.broken_off) =
        (floor.free_at - FORETHOUGHT, start + Millis(440), false);
    floor.next += 1;
}

type Speaker<'a> = (&'a Persona, &'a Emotions, &'a Bearing, &'a mut Agenda, &'a mut Attention, &'a mut Lids);

/// Once the prompted speakers have their plans, times their lines and tells the listeners when they will understand.
pub fn give_the_floor(
    mut floor: ResMut<Floor>,
    mut situation: ResMut<Situation>,
    lore: Res<Lore>,
    company: Res<Company>,
    mut record: ResMut<Record>,
    mut actors: Query<Speaker>,
) {
    let Some(lines) = floor.preparing.clone() else { return };
    let now = situation.now;
    let mut ready: Vec<(usize, Delivery, Prosody)> = Vec::new();
    let mut start = Millis::ZERO;
    let is_for =
        |plan: &Plan, moment: &Arc<Moment>| Arc::ptr_eq(&plan.experience.moment, moment) && plan.begins.is_none();
    if !lines
        .clone()
        .all(|index| actors.iter().any(|actor| actor.3.waiting.iter().any(|plan| is_for(plan, &floor.moments[index]))))
    {
        return;
    }
    for (index, (persona, emotions, bearing, agenda, ..)) in
        lines.clone().flat_map(|index| actors.iter().map(move |actor| (index, actor)))
    {
        let Some(plan) = agenda.waiting.iter().find(|plan| is_for(plan, &floor.moments[index])) else { continue };
        let speaker =
            intonation::Speaker { persona, emotions, bearing, plan, situation: &situation, company: &company };
        let follows_self = situation.speeches.get(&persona.name).is_some_and(|(_, end)| *end >= floor.free_at);
        let gap = speaker.gap(floor.broken_off, follows_self);
        let reacted = if floor.broken_off {
            Millis::ZERO
        } else {
            (floor.understood_at + REACTION).max(agenda.mouth_free_at().min(floor.free_at + Millis(1200)))
        };
        let natural = (floor.free_at + gap).max(reacted).max(now)
            + plan.silence_needed(&lore)
            + Millis::from_seconds(plan.experience.meaning.wait.max(0.0));
        let own_last_end = situation.speeches.get(&persona.name).map_or(Millis::ZERO, |speech| speech.1);
        start = start.max(
            (natural + plan.experience.guidance.timing.map_or(Millis::ZERO, |timing| timing.0))
                .max(now + TICK)
                .max(own_last_end),
        );
        match speaker.deliver() {
            Ok((delivery, prosody)) => ready.push((index, delivery, prosody)),
            Err(error) => {
                (floor.failure, floor.is_over) = (
                    Some(
                        error
                            .context(format!("cannot voice {}'s line “{}”", persona.name, plan.experience.moment.text)),
                    ),
                    true,
                );
                return;
            }
        }
    }
    let silence_from = floor.free_at;
    floor.preparing = None;
    for (index, delivery, prosody) in ready {
        let moment = floor.moments[index].clone();
        let said = Line::said(&record.scenes[0], &moment, delivery.clone(), start, prosody);
        let Some((line, said)) = moment.line().zip(said) else { continue };
        let Line { read, end, words, .. } = &said;
        let end = *end;
        let understood = (*words.get(line.trigger).unwrap_or(&start) + LATENCY)
            .min(end - if delivery.broken_off { Millis(480) } else { Millis(240) })
            .max(start - Millis(120));
        floor.show(index, situation.seed, |role| (role != Role::Speaker).then_some(understood));
        floor.begin(index, start, words);
        for (word, turn) in &line.turns {
            let pause_begins = delivery
                .phrase_ends
                .iter()
                .map(|(end, _)| start + *end)
                .rfind(|end| words.get(*word).is_none_or(|word| end <= word));
            floor.due.push((pause_begins.unwrap_or(start), Due::Turn(read.speaker.clone(), Box::new(turn.clone()))));
        }
        let mut directed = false;
        for (persona, emotions, _, mut agenda, mut attention, mut lids) in &mut actors {
            let (effort, temper) = (agenda.effort(), emotions.temper(&lore));
            let mut chance = Chance::new(situation.seed, &["mannerisms", &persona.name, &moment.anchor.key()]);
            let mut habits = mannerisms::Habits {
                name: &persona.name,
                lore: &lore,
                record: &mut record,
                temper,
                effort,
                showing: persona.showing(situation.circumstances.style),
                chance: &mut chance,
            };
            if let Some(plan) = agenda.waiting.iter_mut().find(|plan| is_for(plan, &moment)) {
                let lead = ANTICIPATION
                    + plan.silence_needed(&lore)
                    + Millis::from_seconds(plan.experience.meaning.wait.max(0.0) * 0.6);
                (plan.begins, habits.effort, directed) = (Some(start - lead), plan.effort, plan.experience.directed);
                habits.record.beats[plan.beat].time = (start - lead).max(now);
                attention.thinks_until = if start - silence_from > Millis(700) { start } else { now };
                lids.phrase_ends.extend(delivery.phrase_ends.iter().map(|(end, _)| start + *end));
                habits.speak(&delivery, start);
            } else if line.heard && situation.present.contains(&persona.name) {
                habits.listen(&delivery, start, understood, moment.role_of(&persona.name));
            }
        }
        situation.speeches.insert(read.speaker.clone(), (start, end));
        record.add(Cue { directed, ..said.cue() });
        record.lines.push(said);

        let trailing: f32 = line
            .turns
            .iter()
            .filter(|(word, _)| *word >= line.speech.words.len())
            .map(|(_, turn)| turn.wait.max(0.5))
            .sum();
        let over = end + Millis::from_seconds(trailing);
        floor.free_at = if index == lines.start { over } else { floor.free_at.max(over) };
        floor.understood_at = floor.understood_at.max(understood);
        (floor.prompt_at, floor.broken_off) =
            ((floor.free_at - FORETHOUGHT).max(floor.understood_at + TICK), delivery.broken_off);
    }
}
