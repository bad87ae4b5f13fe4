//! Turn-taking: when a prompted speaker begins, and when the listeners understand.

use super::floor::Floor;
use super::happenings::Due;
use super::{Company, intonation, mannerisms, pairs::Bearing};
use crate::mind::*;
use crate::reading::Moment;
use crate::script::Presence;
use crate::take::{Cue, Line};
use crate::vocabulary::*;
use crate::voice::Delivery;
use anyhow::{Context, Result};
use bevy::ecs::system::SystemParam;
use bevy::prelude::{Query, Res, ResMut};
use std::sync::Arc;

/// From a word's start to a listener's grasp of it.
const LATENCY: Millis = Millis(80);
/// A listener's reaction is given at least this long before they speak themselves.
const REACTION: Millis = Millis(520);
/// The face and body begin before the voice.
const ANTICIPATION: Millis = Millis(240);

type Player = (
    &'static Persona,
    &'static Emotions,
    &'static Bearing,
    &'static mut Agenda,
    &'static mut Attention,
    &'static mut Lids,
);

#[derive(SystemParam)]
pub struct Turns<'w, 's> {
    floor: ResMut<'w, Floor>,
    situation: ResMut<'w, Situation>,
    lore: Res<'w, Lore>,
    company: Res<'w, Company>,
    record: ResMut<'w, Record>,
    actors: Query<'w, 's, Player>,
}

/// A line that its speaker is ready to say.
struct Turn {
    index: usize,
    delivery: Delivery,
    prosody: Prosody,
    /// When it would begin if it had not been moved, and when it can.
    natural: Millis,
    start: Millis,
}

fn is_for(plan: &Plan, moment: &Arc<Moment>) -> bool {
    Arc::ptr_eq(&plan.experience.moment, moment) && plan.begins.is_none()
}

/// Once the prompted speakers have their plans, times their lines and tells the listeners when they will understand.
pub fn give_the_floor(mut turns: Turns) {
    let Some(lines) = turns.floor.preparing.clone() else { return };
    if !lines.clone().all(|index| turns.planned(index).is_some()) {
        return;
    }
    let ready: Vec<Turn> = match lines.filter_map(|index| turns.prepare(index)).collect() {
        Ok(ready) => ready,
        Err(error) => return (turns.floor.failure, turns.floor.is_over) = (Some(error), true),
    };
    let (start, silence_from) = (ready.iter().map(|turn| turn.start).max().unwrap_or_default(), turns.floor.free_at);
    for turn in &ready {
        let speaker = turns.floor.moments[turn.index].agents[0].clone();
        turns.situation.speeches.insert(speaker, (start, start + turn.delivery.length));
    }
    let end = ready.into_iter().filter_map(|turn| turns.say(turn, start, silence_from)).max();
    (turns.floor.preparing, turns.floor.free_at) = (None, end.unwrap_or(start).max(silence_from));
    turns.floor.prompt_before_the_end();
}

impl Turns<'_, '_> {
    fn planned(&self, index: usize) -> Option<(intonation::Speaker<'_>, &Agenda)> {
        self.actors.iter().find_map(|(persona, emotions, bearing, agenda, ..)| {
            let plan = agenda.waiting.iter().find(|plan| is_for(plan, &self.floor.moments[index]))?;
            let (situation, company) = (&*self.situation, &*self.company);
            Some((intonation::Speaker { persona, emotions, bearing, plan, situation, company }, agenda))
        })
    }

    fn prepare(&self, index: usize) -> Option<Result<Turn>> {
        let ((speaker, agenda), floor, now) = (self.planned(index)?, &self.floor, self.situation.now);
        let (name, experience) = (&speaker.persona.name, &speaker.plan.experience);
        let own_last_end = self.situation.speeches.get(name).map_or(Millis::ZERO, |speech| speech.1);
        let gap = speaker.gap(floor.broken_off, own_last_end >= floor.free_at);
        let reacted = (floor.understood_at + REACTION).max(agenda.mouth_free_at().min(floor.free_at + Millis(1200)));
        // A reaction that the director has held back is still seen before the next line.
        let held_back = self.actors.iter().filter_map(|actor| actor.3.reacts_at()).map(|time| time + REACTION).max();
        let reacted = held_back.max(Some(reacted)).filter(|_| !floor.broken_off).unwrap_or_default();
        let natural = (floor.free_at + gap).max(reacted).max(now)
            + speaker.plan.silence_needed(&self.lore)
            + Millis::from_seconds(experience.meaning.wait.max(0.0));
        let shift = experience.guidance.timing.map_or(Millis::ZERO, |timing| timing.0);
        let start = (natural + shift).max(now + TICK).max(own_last_end);
        let failure = || format!("cannot voice {name}'s line “{}”", experience.moment.text);
        Some(speaker.deliver().with_context(failure).map(|(delivery, prosody)| Turn {
            index,
            delivery,
            prosody,
            natural,
            start,
        }))
    }

    /// Returns when the line is over, with any pause after it.
    fn say(&mut self, turn: Turn, start: Millis, silence_from: Millis) -> Option<Millis> {
        let Turn { index, delivery, prosody, natural, .. } = turn;
        let moment = self.floor.moments[index].clone();
        let (line, said) =
            (moment.line()?, Line::said(&self.record.scenes[0], &moment, delivery.clone(), start, prosody)?);
        let (speaker, end, words) = (&said.read.speaker, said.end, &said.words);
        self.situation.unheard.remove(speaker);
        self.situation.unheard.extend((!line.heard).then(|| speaker.clone()));
        if line.speech.presence == Presence::OffScreen {
            self.floor.due.push((start.max(silence_from), Due::Call(speaker.clone())));
        }
        let latest = end - if delivery.broken_off { Millis(480) } else { Millis(240) };
        let understood = (*words.get(line.trigger).unwrap_or(&start) + LATENCY).min(latest).max(start);
        // Whoever speaks at the same time takes it in as they finish.
        let speeches = &self.situation.speeches;
        let perceived = |name: &str| {
            let own = speeches.get(name).filter(|speech| speech.0 == start && name != speaker);
            own.map_or(understood, |speech| understood.max(speech.1 - Millis(240)))
        };
        self.floor.show(index, self.situation.seed, |name, role| (role != Role::Speaker).then(|| perceived(name)));
        self.floor.understood_at =
            speeches.keys().map(|name| perceived(name)).fold(self.floor.understood_at, Millis::max);
        self.floor.broken_off = delivery.broken_off;
        self.floor.begin(index, start, words);
        for (word, turn) in &line.turns {
            let mut pauses = delivery.phrase_ends.iter().map(|(end, _)| start + *end);
            let pause_begins = pauses.rfind(|end| words.get(*word).is_none_or(|word| end <= word));
            self.floor.due.push((pause_begins.unwrap_or(start), Due::Turn(speaker.clone(), Box::new(turn.clone()))));
        }
        let directed = self.set_in_motion(&moment, &delivery, [silence_from, start, understood]);
        let is_moved = self.floor.guidance(index, speaker).is_some_and(|guidance| guidance.timing.is_some());
        self.record.add(Cue { directed, ..said.cue() });
        self.record.lines.push(Line { moved: if is_moved { start - natural } else { Millis::ZERO }, ..said });
        let trailing = line.turns.iter().filter(|(word, _)| *word >= line.speech.words.len());
        Some(end + Millis::from_seconds(trailing.map(|(_, turn)| turn.wait.max(0.5)).sum::<f32>()))
    }

    /// Starts the speaker's plan, and everybody's small movements. Returns whether the speaker is directed.
    fn set_in_motion(&mut self, moment: &Arc<Moment>, delivery: &Delivery, times: [Millis; 3]) -> bool {
        let ([silence_from, start, understood], situation, lore) = (times, &*self.situation, &*self.lore);
        let (is_heard, mut directed) = (moment.line().is_some_and(|line| line.heard), false);
        for (persona, emotions, _, mut agenda, mut attention, mut lids) in &mut self.actors {
            let name = &persona.name;
            let mut habits = mannerisms::Habits {
                name,
                lore,
                record: &mut self.record,
                temper: emotions.temper(lore),
                effort: agenda.effort(),
                showing: persona.showing(situation.circumstances.style),
                chance: &mut Chance::new(situation.seed, &["mannerisms", name, &moment.anchor.key()]),
            };
            let speaks_too = situation.speeches.get(name).is_some_and(|speech| speech.0 == start);
            if let Some(plan) = agenda.waiting.iter_mut().find(|plan| is_for(plan, moment)) {
                let waited = Millis::from_seconds(plan.experience.meaning.wait.max(0.0) * 0.6);
                let begins = start - ANTICIPATION - plan.silence_needed(lore) - waited;
                (plan.begins, habits.effort, directed) = (Some(begins), plan.effort, plan.experience.directed);
                habits.record.beats[plan.beat].time = begins.max(situation.now);
                attention.thinks_until = if start - silence_from > Millis(700) { start } else { situation.now };
                lids.phrase_ends.extend(delivery.phrase_ends.iter().map(|(end, _)| start + *end));
                if is_heard {
                    habits.speak(delivery, start);
                }
            } else if is_heard && !speaks_too && situation.present.contains(name) {
                habits.listen(delivery, start, understood, moment.role_of(name));
            }
        }
        directed
    }
}
