//! The progression line: the moments that have been pushed, which is next, and what falls due.

use super::events::DueEvent;
use super::happenings::Due;
use super::turns::ReadyLine;
use crate::direction::{DirectedMoment, Guidance, Spot};
use crate::mind::{Percept, Roster, TICK};
use crate::reading::Moment;
use crate::vocabulary::{Act, Anchor, Chance, Millis, Role};
use crate::voice::Request;
use bevy::prelude::Resource;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// When the first moment is prompted, and when it can begin.
const FIRST_PROMPT: Millis = Millis(200);
const LEAD_IN: Millis = Millis(700);
/// The next speaker makes up their mind this long before the last one ends, and so can cut in.
const FORETHOUGHT: Millis = Millis(400);
/// The longest that a director's look or event waits after its word.
const LONGEST_OFFSET: Millis = Millis(60_000);
/// The power to which acts' weights are raised before one is drawn, so that the likeliest is mostly played.
const ACT_SHARPNESS: i32 = 3;

#[derive(Resource)]
pub struct Floor {
    pub moments: Vec<DirectedMoment>,
    /// When each moment began.
    pub starts: Vec<Millis>,
    /// For events that follow from the moments by themselves, by their anchor and a character's name.
    pub unscripted: BTreeMap<(Anchor, String), Guidance>,
    pub next: usize,
    /// Speakers who have been prompted, and are making up their minds.
    pub preparing: Option<Range<usize>>,
    /// A deed that changes the set, and takes as long as its doers need.
    pub awaited: Option<usize>,
    pub prompt_at: Millis,
    /// When the last moment ends.
    pub free_at: Millis,
    /// When the listeners last understood something.
    pub understood_at: Millis,
    /// Whether the last line stops short.
    pub broken_off: bool,
    pub due: Vec<(Millis, Due)>,
    pub is_caught_up: bool,
    pub failure: Option<anyhow::Error>,
    /// When the latest moment began.
    pub latest_start: Millis,
    /// Whether a line waits for its host to make its sound, and the lines that are waiting.
    pub awaits_sound: bool,
    pub voicing: Option<Voicing>,
    /// Whether the actors find things to do in a lull.
    pub improvises: bool,
}

pub struct Voicing {
    pub lines: Vec<ReadyLine>,
    pub is_done: bool,
}

impl Voicing {
    pub fn requests(&self) -> Vec<Request> {
        self.lines.iter().flat_map(|line| &line.delivery.utterances).map(|said| said.request.clone()).collect()
    }
}

impl Default for Floor {
    fn default() -> Self {
        Self {
            moments: Vec::new(),
            starts: Vec::new(),
            unscripted: BTreeMap::new(),
            next: 0,
            preparing: None,
            awaited: None,
            prompt_at: FIRST_PROMPT,
            free_at: LEAD_IN,
            understood_at: Millis::ZERO,
            broken_off: false,
            due: Vec::new(),
            is_caught_up: false,
            failure: None,
            latest_start: Millis::ZERO,
            awaits_sound: false,
            voicing: None,
            improvises: false,
        }
    }
}

impl Floor {
    pub fn push(&mut self, mut directed: DirectedMoment) {
        self.unscripted.append(&mut directed.unscripted);
        self.moments.push(directed);
        self.starts.push(Millis::ZERO);
        self.is_caught_up = false;
    }

    pub fn moment(&self, index: usize) -> &Arc<Moment> {
        &self.moments[index].moment
    }

    pub fn guidance(&self, index: usize, name: &str) -> Option<&Guidance> {
        self.moments[index].guidance.get(name)
    }

    /// Where several acts are plausible, the seed chooses by weight.
    pub fn act_played(&self, index: usize, seed: u64) -> Act {
        let moment = self.moment(index);
        let guidance = moment.agents.first().and_then(|agent| self.guidance(index, agent));
        let seed = guidance.unwrap_or(&Guidance::default()).seed(seed);
        let weights: Vec<_> = moment.acts.iter().map(|(act, weight)| (act, weight.powi(ACT_SHARPNESS))).collect();
        Chance::new(seed, &["act", &moment.anchor.key()]).weighted(&weights).unwrap_or(Act::Inform)
    }

    /// Has each actor perceive a moment at the time that `when` gives for their name and role.
    pub fn show(&mut self, index: usize, seed: u64, roster: &Roster, when: impl Fn(&str, Role) -> Option<Millis>) {
        let moment = self.moment(index).clone();
        let act = self.act_played(index, seed);
        for actor in &roster.actors {
            let Some(time) = when(&actor.name, moment.role_of(&actor.name)) else { continue };
            let guidance = self.guidance(index, &actor.name).cloned().unwrap_or_default();
            let percept = Percept::new(moment.clone(), act, guidance, &actor.name, roster);
            self.due.push((time, Due::Perceive { actor: actor.entity, percept: Box::new(percept) }));
        }
    }

    /// Notes when a moment begins, and sets off the looks and events that the director has hung on it.
    pub fn begin(&mut self, index: usize, start: Millis, words: &[Millis], roster: &Roster) {
        self.starts[index] = start;
        self.latest_start = start;
        let time = |spot: &Spot| *words.get(spot.word).unwrap_or(&start) + spot.offset.min(LONGEST_OFFSET);
        for look in &self.moments[index].looks {
            let Some(actor) = roster.actor(&look.actor) else { continue };
            let subject = roster.actor(&look.at).or_else(|| roster.prop(&look.at)).map(|subject| subject.entity);
            self.due.push((time(&look.spot), Due::Look { actor: actor.entity, subject, length: look.length }));
        }
        for (name, to) in &self.moments[index].crossings {
            let cross = |actor| (start, Due::Cross { actor, to: (*to).into() });
            self.due.extend(roster.actor(name).map(|actor| cross(actor.entity)));
        }
        for (spot, event) in &self.moments[index].triggers {
            let event = DueEvent { moment: Arc::new(event.clone()), scripted: None, causes_before: 0 };
            self.due.push((time(spot), Due::Event(event)));
        }
    }

    /// Prompts the next speaker in time for their line, even one that the director has moved earlier.
    pub fn prompt_before_the_end(&mut self) {
        let speaker = self.moments.get(self.next).and_then(|next| next.moment.agents.first());
        let timing = speaker.and_then(|name| self.guidance(self.next, name)?.timing);
        let earlier = timing.map_or(Millis::ZERO, |(shift, _)| shift.min(Millis::ZERO));
        self.prompt_at = (self.free_at - FORETHOUGHT + earlier).max(self.understood_at + TICK);
    }

    /// Keeps the next speaker from talking over something that has just happened.
    pub fn hold(&mut self, until: Millis) {
        self.free_at = self.free_at.max(until);
    }
}
