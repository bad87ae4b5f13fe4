//! A percept, and what an actor makes of it in the course of one beat.

use super::Roster;
use super::situation::Party;
use crate::direction::Guidance;
use crate::knowledge::{Action, Contact, Event, Impact, Knowledge, Meaning};
use crate::reading::{Happening, Moment, ReadPlaying};
use crate::take::Why;
use crate::vocabulary::{Act, Chance, Desire, Display, Feelings, Millis, Role, Stimulus, Weights};
use bevy::prelude::{Component, Deref, DerefMut};
use std::collections::VecDeque;
use std::sync::Arc;

/// A hurt no greater than this is not meant as one.
const SLIGHT_HARM: f32 = 0.2;

/// A moment, as it reaches one actor.
#[derive(Debug, Clone)]
pub struct Percept {
    pub moment: Arc<Moment>,
    /// The one of the moment's plausible acts that this take plays.
    pub act: Act,
    pub guidance: Guidance,
    /// Whom it is aimed at, for the one who does it; for the rest, who did it.
    pub other: Option<Party>,
    pub object: Option<Party>,
}

impl Percept {
    pub fn new(moment: Arc<Moment>, act: Act, guidance: Guidance, perceiver: &str, roster: &Roster) -> Self {
        let others = if moment.role_of(perceiver) == Role::Speaker { &moment.targets } else { &moment.agents };
        let other = guidance.target.iter().chain(others).find_map(|name| roster.actor(name));
        let object = guidance.object.iter().chain(&moment.object).find_map(|name| roster.prop(name));
        Self { moment, act, guidance, other: other.filter(|other| other.name != perceiver), object }
    }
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
    pub other: Option<Party>,
    pub object: Option<Party>,
    /// What the script and the director ask of this actor.
    pub meaning: Meaning,
    pub guidance: Guidance,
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

fn changes_the_playing(meaning: &Meaning) -> bool {
    !meaning.feels.is_empty() || meaning.shows.is_some() || meaning.hides || meaning.reveals || meaning.act.is_some()
}

impl Experience {
    pub fn other_name(&self) -> Option<&String> {
        self.other.as_ref().map(|other| &other.name)
    }

    pub fn object_name(&self) -> Option<&String> {
        self.object.as_ref().map(|object| &object.name)
    }

    /// How an action is done, if it is the one that the script asks for.
    pub fn contact_for(&self, action: &Action) -> Option<&Contact> {
        self.moment
            .contact
            .as_ref()
            .filter(|_| self.role == Role::Speaker && self.moment.meaning.action() == action.name)
    }

    pub fn is_directed(&self) -> bool {
        self.guidance.is_given
    }

    /// How the actor's own line was read, unless the writer or the director asks for something else.
    pub fn read_playing(&self) -> Option<&ReadPlaying> {
        self.read_feeling().filter(|_| !changes_the_playing(&self.guidance.meaning))
    }

    /// The same, for what is felt. That stands where the director only asks for it to be hidden, shown or lessened.
    pub fn read_feeling(&self) -> Option<&ReadPlaying> {
        let line = self.moment.line().filter(|_| self.role == Role::Speaker)?;
        let playing = line.playing.as_ref()?;
        let guidance = &self.guidance;
        let is_redirected = guidance.meaning.has_face()
            || guidance.meaning.act.is_some()
            || guidance.feelings.is_some()
            || !guidance.facts.is_empty()
            || !guidance.images.is_empty();
        let is_overruled = !playing.is_stated
            && (changes_the_playing(&self.moment.meaning) || self.moment.acts.get(playing.act) == 0.0);
        (!is_redirected && !is_overruled).then_some(playing)
    }

    /// The display of the feeling that the writer or the director asks for, unless that is to be hidden.
    pub fn asked_feeling_shows(&self, knowledge: &Knowledge) -> Option<Display> {
        let (emotion, _) = self.meaning.feels.strongest().filter(|(_, level)| *level > 0.0)?;
        knowledge.display_of(emotion).filter(|_| !self.meaning.hides)
    }

    /// The changes within the actor's own line, each with the word from which it holds.
    pub fn turns(&self, knowledge: &Knowledge) -> Vec<(usize, Meaning)> {
        const READ_TURN_FEELING: f32 = 0.45;
        let asked = self.moment.line().map(|line| line.turns.clone()).unwrap_or_default();
        let Some(playing) = self.read_playing().filter(|_| asked.is_empty()) else { return asked };
        let meaning = |shows| {
            let feels = knowledge.emotion_behind(shows).map(|emotion| Feelings::only(emotion, READ_TURN_FEELING));
            Meaning { shows: Some(shows), feels: feels.unwrap_or_default(), ..Meaning::default() }
        };
        playing.turns.iter().map(|turn| (turn.word, meaning(turn.shows))).collect()
    }

    pub fn is_noticed(&self) -> bool {
        self.force > 0.0
    }

    pub fn event<'a>(&self, knowledge: &'a Knowledge) -> Option<&'a Event> {
        let object = || knowledge.object(self.moment.object.as_ref()?);
        match &self.moment.kind {
            Happening::Event(name) => object()?.event(name),
            Happening::Deed => object()?.event_of_deed(self.moment.meaning.does.as_ref()?, self.moment.meaning.act),
            Happening::Line(_) | Happening::Enter | Happening::Exit => None,
        }
    }

    pub fn impact<'a>(&self, knowledge: &'a Knowledge) -> &'a Impact {
        self.event(knowledge).map_or(&knowledge.act(self.act).impact, |event| &event.impact)
    }

    /// How much the actor's own line or deed hurts its target, from 0 to 1.
    pub fn harm_done(&self, knowledge: &Knowledge) -> f32 {
        let is_own = self.role == Role::Speaker && self.stimulus != Stimulus::Event;
        let harm = -self.impact(knowledge).for_target;
        if is_own && harm > SLIGHT_HARM { harm } else { 0.0 }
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

    /// How many times larger than usual the playing is asked to be.
    pub fn asked_scale(&self) -> f32 {
        const DOUBLINGS_AT_LARGEST: f32 = 0.8;
        (DOUBLINGS_AT_LARGEST * self.meaning.size).exp2()
    }
}
