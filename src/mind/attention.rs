//! What draws an actor's eyes. Each interest has a pull, and a Thinker chooses among them in every tick.

use super::experience::Experience;
use super::{People, Persona, Situation, Speaking, TICK};
use crate::vocabulary::{Effort, Millis, Role, Sight, Stimulus, Trait};
use bevy::prelude::{Component, Entity, Query, Res};

// The share of time spent on the partner (SmartBody), what full extraversion adds to it, and its limits.
const LISTENING_SHARE: f32 = 0.75;
const SPEAKING_SHARE: f32 = 0.41;
const THINKING_SHARE: f32 = 0.2;
const EXTRAVERT_SHARE: f32 = 0.06;
const LEAST_SHARE: f32 = 0.1;
const MOST_SHARE: f32 = 0.95;
/// Eye contact beyond or short of that share is remembered up to this much.
const MOST_SURPLUS_SECONDS: f32 = 2.5;
/// A speaker looks back this long before yielding the turn, unless it has been staring.
const YIELDING: Millis = Millis(650);
const STARING_SECONDS: f32 = 1.8;

// Pulls run from 0 to 1. The partner and elsewhere start level, and a look under way is not lightly left.
const EVEN_PULL: f32 = 0.4;
const PULL_FOR_A_SECOND_OWED: f32 = 0.1;
const MOST_PULL_OWED: f32 = 0.14;
const DWELLING_PULL: f32 = 0.3;
/// Movement catches the eye of a listener, and hardly that of a speaker.
const MOVEMENT_PULL: f32 = 0.9;
const MOVEMENT_PULL_WHILE_SPEAKING: f32 = 0.5;

/// A partner's gaze is followed this long after it has turned.
const FOLLOWING_DELAY: Millis = Millis(360);
// How long the eyes stay on what a partner looks at, on an event, and where they are asked to go.
const FOLLOWING_LOOK: Millis = Millis(900);
const EVENT_LOOK: Millis = Millis(1100);
pub const ASKED_LOOK: Millis = Millis(2200);
/// A look that a note asks for lasts the line, at about this long for a word.
const WORD_LENGTH: Millis = Millis(400);
/// A look at an object with more than this left holds against any plan.
const ENGROSSED: Millis = Millis(400);

#[derive(Debug, Clone, Copy, PartialEq, strum::VariantArray)]
pub enum Interest {
    Partner,
    Elsewhere,
    /// Where a plan, a direction or a sudden event sends the eyes.
    Led,
    /// Somebody who is getting up, sitting down or walking.
    Movement,
}

#[derive(Clone, Copy)]
pub struct Lead {
    pub sight: Sight,
    pub until: Millis,
    pub directed: bool,
}

/// The look under way.
#[derive(Clone, Copy)]
pub struct Fixation {
    pub interest: Interest,
    pub sight: Sight,
    pub subject: Option<Entity>,
    /// Its number in the record.
    pub cue: usize,
    /// It is held at least until then.
    pub until: Millis,
}

#[derive(Component, Default)]
pub struct Attention {
    /// Set by the Thinker.
    pub chosen: Option<Interest>,
    pub partner: Option<Entity>,
    /// What a pair pattern adds to the share of eye contact.
    pub eye_contact: f32,
    /// Until when the actor is gathering its thoughts to speak.
    pub thinks_until: Millis,
    /// When the eyes last made a large move.
    pub shifted: Millis,
    pub(super) object: Option<Entity>,
    /// The furniture or the door that the actor's own deed names.
    pub(super) scenery: Option<String>,
    /// The thing that was last looked at.
    pub(super) last_thing: Option<Entity>,
    pub(super) led: Option<Lead>,
    pub(super) fixation: Option<Fixation>,
    pub(super) effort: Effort,
    pub(super) luck: u64,
    /// Seconds of eye contact beyond the usual share.
    surplus_listening: f32,
    surplus_speaking: f32,
}

impl Attention {
    pub fn begin(&mut self, experience: &mut Experience, effort: Effort, now: Millis) {
        self.effort = effort;
        self.luck = experience.chance.seed();
        self.partner = experience.other.as_ref().map(|other| other.entity).or(self.partner);
        self.object = experience.object.as_ref().map(|object| object.entity);
        let is_own_deed = experience.role == Role::Speaker && experience.moment.line().is_none();
        self.scenery = experience.moment.object.clone().filter(|_| is_own_deed && self.object.is_none());
        self.release(now);
        if let Some(sight) = experience.meaning.looks {
            let is_about_object =
                self.object.is_some() && (experience.guidance.object.is_some() || experience.moment.targets.is_empty());
            // A listener's partner is whoever speaks, so anybody else is looked at as a thing is.
            let is_about_another = experience.guidance.target.is_some() && !experience.speaks() && !is_about_object;
            if is_about_another {
                self.object = self.partner;
            }
            let is_aimed = is_about_object || is_about_another;
            let sight = if sight == Sight::Target && is_aimed { Sight::Object } else { sight };
            let noted_line = experience.moment.line().filter(|_| experience.guidance.meaning.looks.is_some());
            let line_length = WORD_LENGTH.scaled(noted_line.map_or(0, |line| line.speech.words.len()) as f32);
            self.lead(
                Lead { sight, until: now + ASKED_LOOK.max(line_length), directed: experience.is_directed() },
                now,
            );
        } else if experience.stimulus == Stimulus::Event && experience.is_noticed() {
            self.glance(Sight::Object, EVENT_LOOK, now);
        }
    }

    pub fn lead(&mut self, lead: Lead, now: Millis) {
        let is_engrossed = self.led.is_some_and(|led| led.sight == Sight::Object && led.until > now + ENGROSSED);
        if lead.directed || !is_engrossed {
            self.led = Some(lead);
        }
    }

    pub fn glance(&mut self, sight: Sight, length: Millis, now: Millis) {
        self.lead(Lead { sight, until: now + length, directed: false }, now);
    }

    /// Looks at a person or a thing or, with none, away.
    pub fn glance_at(&mut self, subject: Option<Entity>, length: Millis, now: Millis) {
        self.object = subject.or(self.object);
        self.glance(if subject.is_some() { Sight::Object } else { Sight::Away }, length, now);
    }

    pub fn release(&mut self, now: Millis) {
        if let Some(led) = &mut self.led {
            led.until = led.until.min(now);
        }
    }

    pub fn is_on(&self, sight: Sight) -> bool {
        self.fixation.is_some_and(|fixation| fixation.sight == sight)
    }

    /// How strongly an interest draws the eyes now, from 0 to 1.
    pub fn pull(&self, interest: Interest, own: Entity, people: &People, now: Millis) -> f32 {
        let Some(speaking) = people.get(own).map(|own| own.speaking) else { return 0.0 };
        let is_dwelling = self.fixation.is_some_and(|fixation| fixation.interest == interest && now < fixation.until);
        let dwelling = if is_dwelling { DWELLING_PULL } else { 0.0 };
        match interest {
            Interest::Partner => EVEN_PULL + self.eye_contact_owed(speaking, now) + dwelling,
            Interest::Elsewhere => EVEN_PULL - self.eye_contact_owed(speaking, now) + dwelling,
            Interest::Led => f32::from(self.led.is_some_and(|led| now < led.until)),
            Interest::Movement if people.mover(own).is_none() => 0.0,
            Interest::Movement if speaking.at(now) => MOVEMENT_PULL_WHILE_SPEAKING,
            Interest::Movement => MOVEMENT_PULL,
        }
    }

    fn eye_contact_owed(&self, speaking: &Speaking, now: Millis) -> f32 {
        let surplus = if speaking.at(now) { self.surplus_speaking } else { self.surplus_listening };
        let yields = speaking.at(now) && speaking.end() - now < YIELDING && surplus < STARING_SECONDS;
        if yields { MOST_PULL_OWED } else { (-PULL_FOR_A_SECOND_OWED * surplus).clamp(-MOST_PULL_OWED, MOST_PULL_OWED) }
    }

    /// Joint attention: whoever sees the partner turn to a thing glances there too, once.
    fn follow_partner(&mut self, people: &People, now: Millis) {
        let Some(partner) = self.partner.and_then(|partner| people.get(partner)) else { return };
        let Some((thing, began)) = partner.gaze_target().zip(partner.gaze_began) else { return };
        let is_seen = !partner.is_unseen && self.is_on(Sight::Target) && now - began.0 >= FOLLOWING_DELAY;
        if is_seen && people.get(thing).is_none() && self.last_thing != Some(thing) {
            self.glance_at(Some(thing), FOLLOWING_LOOK, now);
        }
    }

    fn count_eye_contact(&mut self, persona: &Persona, is_speaking: bool, now: Millis) {
        let usual = if is_speaking {
            SPEAKING_SHARE
        } else if now < self.thinks_until {
            THINKING_SHARE
        } else {
            LISTENING_SHARE
        };
        let share = usual + self.eye_contact + EXTRAVERT_SHARE * persona.traits.lean(Trait::Extraversion);
        let gained = (f32::from(self.is_on(Sight::Target)) - share.clamp(LEAST_SHARE, MOST_SHARE)) * TICK.secs();
        let surplus = if is_speaking { &mut self.surplus_speaking } else { &mut self.surplus_listening };
        *surplus = (*surplus + gained).clamp(-MOST_SURPLUS_SECONDS, MOST_SURPLUS_SECONDS);
    }
}

/// Keeps track of who the partner is, and of the eye contact that they have had.
pub fn keep_track(situation: Res<Situation>, people: People, mut actors: Query<(&Persona, &Speaking, &mut Attention)>) {
    let now = situation.now;
    let speaker = people.speaker(now);
    for (persona, speaking, mut attention) in &mut actors {
        if !speaking.at(now) {
            attention.partner = speaker.or(attention.partner);
        }
        attention.follow_partner(&people, now);
        attention.count_eye_contact(persona, speaking.at(now), now);
    }
}
