//! Turn-taking: when a prompted speaker begins, and when the listeners understand.

use super::Company;
use super::floor::{Floor, Voicing};
use super::happenings::Due;
use super::intonation::Speaker;
use super::mannerisms::Habits;
use super::pairs::Bearing;
use super::silences;
use crate::mind::{
    Agenda, Attention, DueTurn, Emotions, Lids, Narrating, Persona, Plan, Present, Record, Roster, Said,
    SharedKnowledge, Situation, Speaking, TICK,
};
use crate::reading::Moment;
use crate::script::Presence;
use crate::take::{Cue, Line};
use crate::vocabulary::{Chance, Millis, Prosody, Role};
use crate::voice::Delivery;
use anyhow::{Context, Result};
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::{Commands, Entity, Has, Query, Res, ResMut};
use std::collections::BTreeMap;
use std::sync::Arc;

/// From a word's start to a listener's grasp of it.
const LATENCY: Millis = Millis(80);
/// A line is understood at least this long before its end, and earlier still if it is to be cut into.
const UNDERSTOOD_BEFORE_END: Millis = Millis(240);
const UNDERSTOOD_BEFORE_BREAK: Millis = Millis(480);
/// A listener's reaction is given at least this long before they speak themselves.
const REACTION: Millis = Millis(520);
/// The longest that a line waits for its speaker's laugh or sob to end.
const LONGEST_WAIT_FOR_MOUTH: Millis = Millis(1200);
/// The face and body begin before the voice, and by this share of any wait that is asked for.
const ANTICIPATION: Millis = Millis(240);
const WAIT_ACTED: f32 = 0.6;
/// In a longer silence than this, the next speaker is seen to think.
const THOUGHTFUL_SILENCE: Millis = Millis(700);
/// A turn with no pause of its own comes no earlier than this before its word.
const LONGEST_TURN_AHEAD: Millis = Millis(400);
/// The least time that a parenthetical after the last word takes.
const TRAILING_TURN_SECONDS: f32 = 0.5;

#[derive(QueryData)]
#[query_data(mutable)]
struct Talker {
    persona: &'static Persona,
    emotions: &'static Emotions,
    bearing: &'static Bearing,
    is_present: Has<Present>,
    speaking: &'static mut Speaking,
    agenda: &'static mut Agenda,
    attention: &'static mut Attention,
    lids: &'static mut Lids,
}

#[derive(SystemParam)]
pub struct Turns<'w, 's> {
    commands: Commands<'w, 's>,
    floor: ResMut<'w, Floor>,
    situation: Res<'w, Situation>,
    knowledge: Res<'w, SharedKnowledge>,
    company: Res<'w, Company>,
    roster: Res<'w, Roster>,
    record: ResMut<'w, Record>,
    actors: Query<'w, 's, Talker>,
}

/// A line that its speaker is ready to say.
pub struct ReadyLine {
    index: usize,
    speaker: Entity,
    pub delivery: Delivery,
    prosody: Prosody,
    turns: Vec<DueTurn>,
    /// When it would begin if it had not been moved.
    natural_start: Millis,
    earliest_start: Millis,
}

#[derive(Clone, Copy)]
struct LineTimes {
    /// When the floor fell silent before it.
    silence_from: Millis,
    start: Millis,
    understood: Millis,
}

fn is_for(plan: &Plan, moment: &Arc<Moment>) -> bool {
    Arc::ptr_eq(&plan.experience.moment, moment) && plan.begins.is_none()
}

/// Once the prompted speakers have their plans, times their lines and tells the listeners when they will understand.
pub fn give_the_floor(mut turns: Turns) {
    let Some(ready) = turns.ready_lines() else { return };
    turns.floor.preparing = None;
    let start = ready.iter().map(|line| line.earliest_start).fold(turns.situation.now + TICK, Millis::max);
    for line in &ready {
        if let Ok(mut speaker) = turns.actors.get_mut(line.speaker) {
            speaker.speaking.0 = Some(start..start + line.delivery.length);
        }
    }
    let silence_from = turns.floor.free_at;
    let end = ready.into_iter().filter_map(|line| turns.say(line, start, silence_from)).max();
    turns.floor.hold(end.unwrap_or(start));
    turns.floor.prompt_before_the_end();
}

impl Turns<'_, '_> {
    /// `None` until every speaker has a plan and, if it must be waited for, the sound is made.
    fn ready_lines(&mut self) -> Option<Vec<ReadyLine>> {
        let indices = self.floor.preparing.clone()?;
        if self.floor.voicing.is_none() && indices.clone().all(|index| self.has_plan_for(index)) {
            match indices.clone().filter_map(|index| self.prepare(index)).collect() {
                Ok(lines) => {
                    let is_done = !self.floor.awaits_sound || !self.company.voices.engine.gives_samples();
                    self.floor.voicing = Some(Voicing { lines, is_done });
                }
                Err(error) => {
                    for mut actor in &mut self.actors {
                        actor.agenda.waiting.retain(|plan| plan.begins.is_some());
                    }
                    self.floor.preparing = None;
                    self.floor.failure = Some(error);
                }
            }
        }
        self.floor.voicing.take_if(|voicing| voicing.is_done).map(|voicing| voicing.lines)
    }

    fn speaker_of(&self, index: usize) -> Option<Entity> {
        Some(self.roster.actor(self.floor.moment(index).agents.first()?)?.entity)
    }

    /// A line of somebody who is not in the scene is passed over, and so needs none.
    fn has_plan_for(&self, index: usize) -> bool {
        let speaker = self.speaker_of(index).and_then(|speaker| self.actors.get(speaker).ok());
        speaker.is_none_or(|speaker| speaker.agenda.waiting.iter().any(|plan| is_for(plan, self.floor.moment(index))))
    }

    fn prepare(&self, index: usize) -> Option<Result<ReadyLine>> {
        let floor = &self.floor;
        let now = self.situation.now;
        let entity = self.speaker_of(index)?;
        let actor = self.actors.get(entity).ok()?;
        let plan = actor.agenda.waiting.iter().find(|plan| is_for(plan, floor.moment(index)))?;
        let speaker = Speaker {
            persona: actor.persona,
            emotions: actor.emotions,
            bearing: actor.bearing,
            plan,
            situation: &self.situation,
            company: &self.company,
        };
        let gap = speaker.gap(floor.broken_off, actor.speaking.end() >= floor.free_at);
        let is_cut_into = floor.broken_off || floor.moment(index).line()?.speech.dual;
        let silence = if is_cut_into {
            Millis::ZERO
        } else {
            silences::before_reply(plan, &self.record, &self.situation, &self.knowledge)
        };
        let reacted = if floor.broken_off { Millis::ZERO } else { self.reactions_seen(actor.agenda, plan) };
        // A sigh or a laugh before the line is part of the silence.
        let prelude = plan.silence_needed(&self.knowledge);
        let natural_start = (floor.free_at + gap + (silence - prelude).max(Millis::ZERO)).max(reacted).max(now)
            + prelude
            + Millis::from_seconds(plan.experience.meaning.wait.max(0.0));
        let shift = plan.experience.guidance.timing.map_or(Millis::ZERO, |(shift, _)| shift);
        let earliest_start = (natural_start + shift).max(now + TICK).max(actor.speaking.end());
        let failure = || format!("cannot voice {}'s line “{}”", actor.persona.name, plan.experience.moment.text);
        let due = |(word, meaning)| DueTurn { actor: entity, beat: plan.beat, word, meaning };
        let turns = plan.experience.turns(&self.knowledge).into_iter().map(due).collect();
        let ready = |(delivery, prosody)| ReadyLine {
            index,
            speaker: entity,
            delivery,
            prosody,
            turns,
            natural_start,
            earliest_start,
        };
        Some(speaker.deliver().with_context(failure).map(ready))
    }

    /// When the reactions to the last moment have had their time, those that the director has held back included.
    fn reactions_seen(&self, next_speaker: &Agenda, line: &Plan) -> Millis {
        // Anger bursts through a set jaw or a sigh, but not through a mouthful.
        let bursts_out = silences::is_hot(line) && !next_speaker.is_using_an_object();
        let longest_wait = if bursts_out { Millis::ZERO } else { LONGEST_WAIT_FOR_MOUTH };
        let mouth_free = next_speaker.mouth_free_at().min(self.floor.free_at + longest_wait);
        let held_back = self.actors.iter().filter_map(|actor| actor.agenda.reacts_at());
        (held_back.fold(self.floor.understood_at, Millis::max) + REACTION).max(mouth_free)
    }

    /// Returns when the line is over, with any pause after it.
    fn say(&mut self, ready: ReadyLine, start: Millis, silence_from: Millis) -> Option<Millis> {
        let ReadyLine { index, speaker, delivery, prosody, natural_start, turns, .. } = ready;
        let moment = self.floor.moment(index).clone();
        let line = moment.line()?;
        let said = Line::said(&self.record.scenes[0], &moment, delivery.clone(), start, prosody)?;
        if line.heard {
            self.commands.entity(speaker).remove::<Narrating>();
        } else {
            self.commands.entity(speaker).insert(Narrating);
        }
        if line.speech.presence == Presence::OffScreen {
            self.floor.due.push((start.max(silence_from), Due::Call(speaker)));
        }
        let latest = said.end - if delivery.broken_off { UNDERSTOOD_BEFORE_BREAK } else { UNDERSTOOD_BEFORE_END };
        let understood = (*said.words.get(line.trigger).unwrap_or(&start) + LATENCY).min(latest).max(start);
        let times = LineTimes { silence_from, start, understood };
        self.tell_listeners(index, &line.speech.speaker, times);
        self.floor.broken_off = delivery.broken_off;
        self.floor.begin(index, start, &said.words, &self.roster);
        self.schedule_turns(turns, &delivery, &said);

        let directed = self.set_in_motion(&moment, &delivery, times);
        self.record.add(Cue { directed, ..said.cue() });
        let is_moved = self.floor.guidance(index, &line.speech.speaker).is_some_and(|asked| asked.timing.is_some());
        let trailing = line.turns.iter().filter(|(word, _)| *word >= line.speech.words.len());
        let pause: f32 = trailing.map(|(_, turn)| turn.wait.max(TRAILING_TURN_SECONDS)).sum();
        let over = said.end + Millis::from_seconds(pause);
        self.record.lines.push(Line { moved: if is_moved { start - natural_start } else { Millis::ZERO }, ..said });
        Some(over)
    }

    fn tell_listeners(&mut self, index: usize, speaker: &str, times: LineTimes) {
        // Whoever speaks at the same time takes it in as they finish.
        let mut late = BTreeMap::new();
        for other in self.actors.iter().filter(|other| other.persona.name != speaker) {
            if other.speaking.starts_at(times.start) {
                let finishing = other.speaking.end() - UNDERSTOOD_BEFORE_END;
                late.insert(other.persona.name.as_str(), times.understood.max(finishing));
            }
        }
        let when = |name: &str, role| (role != Role::Speaker).then(|| *late.get(name).unwrap_or(&times.understood));
        self.floor.show(index, self.situation.seed, &self.roster, when);
        let last = late.into_values().fold(times.understood, Millis::max);
        self.floor.understood_at = self.floor.understood_at.max(last);
    }

    /// A turn comes in the pause before its word.
    fn schedule_turns(&mut self, turns: Vec<DueTurn>, delivery: &Delivery, said: &Line) {
        for turn in turns {
            let word_start = said.words.get(turn.word).copied();
            let mut pauses = delivery.phrase_ends.iter().map(|(end, _)| said.start + *end);
            let pause_begins = pauses.rfind(|end| word_start.is_none_or(|start| *end <= start)).unwrap_or(said.start);
            let soonest = word_start.map_or(said.start, |start| start - LONGEST_TURN_AHEAD);
            let time = if turn.meaning.wait > 0.0 { pause_begins } else { pause_begins.max(soonest) };
            self.floor.due.push((time, Due::Turn(Box::new(turn))));
        }
    }

    /// Starts the speaker's plan, and everybody's small movements. Returns whether the speaker is directed.
    fn set_in_motion(&mut self, moment: &Arc<Moment>, delivery: &Delivery, times: LineTimes) -> bool {
        let LineTimes { silence_from, start, understood } = times;
        let now = self.situation.now;
        let is_heard = moment.line().is_some_and(|line| line.heard);
        let mut directed = false;
        for member in &self.roster.actors {
            let Ok(mut actor) = self.actors.get_mut(member.entity) else { continue };
            let mut habits = Habits {
                name: &member.name,
                knowledge: &self.knowledge,
                record: &mut self.record,
                temper: actor.emotions.temper(&self.knowledge),
                effort: actor.agenda.effort(),
                showing: actor.persona.showing(self.situation.circumstances.style),
                chance: Chance::new(self.situation.seed, &["mannerisms", &member.name, &moment.anchor.key()]),
            };
            if let Some(plan) = actor.agenda.waiting.iter_mut().find(|plan| is_for(plan, moment)) {
                let waited = Millis::from_seconds(plan.experience.meaning.wait.max(0.0) * WAIT_ACTED);
                let begins = start - ANTICIPATION - plan.silence_needed(&self.knowledge) - waited;
                plan.begins = Some(begins);
                plan.said = Some(Said { start, delivery: delivery.clone() });
                directed = plan.experience.is_directed();
                habits.effort = plan.effort;
                habits.showing *= plan.experience.asked_scale();
                if let Some(beat) = habits.record.beat_mut(plan.beat) {
                    beat.time = begins.max(now);
                }
                actor.attention.thinks_until = if start - silence_from > THOUGHTFUL_SILENCE { start } else { now };
                actor.lids.phrase_ends.extend(delivery.phrase_ends.iter().map(|(end, _)| start + *end));
                if is_heard {
                    habits.speak(delivery, start);
                }
            } else if is_heard && actor.is_present && !actor.speaking.starts_at(start) {
                habits.listen(delivery, start, understood, moment.role_of(&member.name));
            }
        }
        directed
    }
}
