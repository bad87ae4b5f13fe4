//! Where an actor looks. Each interest has a pull, a Thinker picks the strongest, and the eyes go there.

use super::experience::Experience;
use super::*;
use crate::take::{AWAY, Cue, CueKind, GazeTarget};
use crate::vocabulary::*;

#[derive(Debug, Clone, Copy, PartialEq, strum::VariantArray)]
pub enum Interest {
    Partner,
    Elsewhere,
    /// Where a plan, a direction or a sudden event sends the eyes.
    Led,
}

/// The share of time spent on the partner (SmartBody).
const LISTENING: f32 = 0.75;
const SPEAKING: f32 = 0.41;
const THINKING: f32 = 0.2;
/// A speaker looks back this long before yielding the turn.
const YIELDING: Millis = Millis(650);
/// A partner's gaze is followed this long after it has turned.
const FOLLOWING: Millis = Millis(360);

#[derive(Component, Default)]
pub struct Attention {
    pub pull: [f32; 3],
    /// Set by the Thinker.
    pub chosen: Option<Interest>,
    pub partner: Option<String>,
    /// What a pair pattern adds to the share of eye contact.
    pub eye_contact: f32,
    /// Until when the actor is gathering its thoughts to speak.
    pub thinks_until: Millis,
    /// When the eyes last made a large move.
    pub shifted: Millis,
    object: Option<String>,
    /// The thing that was last looked at.
    last_thing: Option<String>,
    led: Option<(Sight, Millis, bool)>,
    /// Seconds of eye contact beyond the usual share, listening and speaking.
    surplus: [f32; 2],
    /// The look under way: what it is for, its cue, and until when it is held at least.
    looking: Option<(Interest, Sight, usize, Millis)>,
    effort: Effort,
    luck: u64,
}

impl Attention {
    pub fn begin(&mut self, experience: &mut Experience, effort: Effort, now: Millis) {
        (self.effort, self.luck) = (effort, experience.chance.between(0.0, 1e7) as u64);
        self.partner = experience.other.clone().or(self.partner.take());
        self.object = experience.object.clone();
        self.release(now);
        match experience.meaning.looks {
            Some(sight) => {
                let is_about_it = experience.guidance.object.is_some() || experience.moment.targets.is_empty();
                let sight =
                    if sight == Sight::Target && self.object.is_some() && is_about_it { Sight::Object } else { sight };
                self.lead(sight, now, now + Millis(2200), experience.directed);
            }
            None if experience.stimulus == Stimulus::Event && experience.force > 0.0 => {
                self.lead(Sight::Object, now, now + Millis(1100), false)
            }
            None => {}
        }
    }

    pub fn lead(&mut self, sight: Sight, now: Millis, until: Millis, directed: bool) {
        // An event holds the eyes for a moment against any plan.
        if !self.led.is_some_and(|(held, end, _)| held == Sight::Object && end > now + Millis(400) && !directed) {
            self.led = Some((sight, until, directed));
        }
    }

    /// Looks at a person or a thing by name, or away.
    pub fn lead_to(&mut self, name: &str, now: Millis, until: Millis, directed: bool) {
        self.object = Some(name.to_owned()).filter(|name| name != AWAY).or(self.object.take());
        self.lead(if name == AWAY { Sight::Away } else { Sight::Object }, now, until, directed);
    }

    /// Joint attention: whoever sees the partner turn to a thing glances there too, once.
    fn follow_partner(&mut self, situation: &Situation) {
        let seen =
            self.partner.as_ref().filter(|partner| !situation.unseen.contains(*partner) && self.is_on(Sight::Target));
        let Some((thing, since)) = seen.and_then(|partner| situation.gazes.get(partner)) else { return };
        let (now, is_a_thing) = (situation.now, thing != AWAY && !situation.faces.contains_key(thing));
        if is_a_thing && now - *since >= FOLLOWING && self.last_thing.as_ref() != Some(thing) {
            self.lead_to(thing, now, now + Millis(900), false);
        }
    }

    pub fn release(&mut self, now: Millis) {
        self.led.iter_mut().for_each(|led| led.1 = led.1.min(now));
    }

    pub fn is_on(&self, sight: Sight) -> bool {
        self.looking.is_some_and(|looking| looking.1 == sight)
    }

    fn subject(&self, sight: Sight, name: &str, situation: &Situation) -> Option<String> {
        let is_there = |other: &&String| *other != name && situation.is_company(other);
        let partner = self.partner.as_ref().filter(is_there).or(situation.present.iter().find(is_there));
        match sight {
            Sight::Target => partner.cloned(),
            Sight::Other => {
                situation.present.iter().filter(is_there).find(|other| Some(*other) != partner).or(partner).cloned()
            }
            Sight::Object => self.object.clone(),
            Sight::Away | Sight::Down | Sight::Up => None,
        }
    }
}

pub fn weigh(situation: Res<Situation>, mut actors: Query<(&Persona, &mut Attention)>) {
    let now = situation.now;
    for (persona, attention) in &mut actors {
        let (attention, speaking) = (attention.into_inner(), situation.is_speaking(&persona.name));
        if let Some(speaker) =
            situation.speaker().filter(|speaker| !speaking && attention.partner.as_ref() != Some(speaker))
        {
            attention.partner = Some(speaker.clone());
        }
        attention.follow_partner(&situation);
        let usual = if speaking {
            SPEAKING
        } else if now < attention.thinks_until {
            THINKING
        } else {
            LISTENING
        };
        let share = (usual + attention.eye_contact + 0.06 * persona.traits.lean(Trait::Extraversion)).clamp(0.1, 0.95);
        let on_partner = attention.is_on(Sight::Target);
        let surplus = &mut attention.surplus[usize::from(speaking)];
        *surplus = (*surplus + (f32::from(on_partner) - share) * TICK.secs()).clamp(-2.5, 2.5);
        let yields = speaking && situation.speeches[&persona.name].1 - now < YIELDING && *surplus < 1.8;
        let held = |interest| {
            0.3 * f32::from(attention.looking.is_some_and(|looking| looking.0 == interest && now < looking.3))
        };
        let wanted = if yields { 0.14 } else { (-0.1 * *surplus).clamp(-0.14, 0.14) };
        attention.pull = [
            0.4 + wanted + held(Interest::Partner),
            0.4 - wanted + held(Interest::Elsewhere),
            f32::from(attention.led.is_some_and(|led| now < led.1)),
        ];
    }
}

pub fn look(
    mut situation: ResMut<Situation>,
    lore: Res<Lore>,
    mut record: ResMut<Record>,
    mut actors: Query<(&Persona, &Emotions, &mut Attention)>,
) {
    let now = situation.now;
    for (persona, emotions, mut attention) in &mut actors {
        let (name, interest) = (&persona.name, attention.chosen.unwrap_or(Interest::Partner));
        let (sight, directed) = match (interest, attention.led) {
            (Interest::Led, Some((sight, _, directed))) => (sight, directed),
            (Interest::Elsewhere, _) => (Sight::Away, false),
            _ => (Sight::Target, false),
        };
        let subject = attention.subject(sight, name, &situation);
        if let Some((current, current_sight, index, until)) = attention.looking {
            // Eyes that are on nothing wander on.
            let wanders = subject.is_none() && now > until + Millis(900);
            if current_sight == sight
                && record.cues[index].name() == subject.as_deref().unwrap_or(AWAY)
                && !wanders
                && (record.cues[index].directed && current == interest || !directed)
            {
                attention.looking = Some((interest, sight, index, if current == interest { until } else { now }));
                continue;
            }
            record.cut(index, now);
        }
        attention.luck += 1;
        let draw = |step| scatter(stable_hash(attention.luck, &[name]), step);
        let side = draw(0).signum();
        let aside = match sight {
            _ if subject.is_some() => (0.0, 0.0),
            Sight::Down => (8.0 * draw(0), -20.0 + 4.0 * draw(1)),
            Sight::Up => (10.0 * side, 15.0 + 4.0 * draw(1)),
            _ if interest == Interest::Led => (side * (24.0 + 6.0 * draw(1)), -5.0 + 5.0 * draw(2)),
            // Idle glances are small, and sink with the spirits.
            _ => (
                side * (11.0 + 5.0 * draw(1)),
                -4.0 + 7.0 * draw(2) + 9.0 * emotions.temper(&lore).dominance().min(0.0),
            ),
        };
        let dwell = if subject.is_some() { 1.7 + 0.8 * draw(3) } else { 0.85 + 0.3 * draw(3) };
        let cue = Cue::new(name, CueKind::Gaze(subject.clone().map_or(GazeTarget::Away, GazeTarget::At)), now, OPEN);
        let other = attention.subject(Sight::Target, name, &situation).filter(|_| subject.is_none());
        situation.gazes.insert(name.clone(), (cue.name().into_owned(), now));
        attention.last_thing = subject.clone().filter(|_| sight == Sight::Object).or(attention.last_thing.take());
        let index = record.add(Cue {
            effort: attention.effort,
            directed,
            other,
            aside: (aside.0.round(), aside.1.round()),
            ..cue
        });
        attention.looking = Some((interest, sight, index, now + Millis::from_seconds(dwell)));
        attention.shifted = if interest == Interest::Led || subject.is_some() { now } else { attention.shifted };
    }
}
