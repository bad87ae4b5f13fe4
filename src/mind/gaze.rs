//! Sends the eyes where the chosen interest lies.

use super::attention::{Fixation, Interest};
use super::outward::{GazeBegan, LookingAt};
use super::{Attention, Emotions, OPEN, People, Persona, Record, SharedKnowledge, Situation};
use crate::take::{Cue, CueKind, GazeTarget};
use crate::vocabulary::{Millis, Mood, Sight, scatter, stable_hash};
use bevy::prelude::{Commands, Entity, Name, Query, Res, ResMut};

/// A figure that differs from look to look, by up to `spread` either way.
struct Varying {
    usual: f32,
    spread: f32,
}

impl Varying {
    /// `draw` is from −1 to 1.
    fn at(&self, draw: f32) -> f32 {
        self.usual + self.spread * draw
    }
}

// Degrees sideways and upwards of a look down, a look up, a pointed look away, and an idle glance.
const DOWN_SIDEWAYS_DEGREES: f32 = 8.0;
const DOWN_DEGREES: Varying = Varying { usual: -20.0, spread: 4.0 };
const UP_SIDEWAYS_DEGREES: f32 = 10.0;
const UP_DEGREES: Varying = Varying { usual: 15.0, spread: 4.0 };
const AWAY_SIDEWAYS_DEGREES: Varying = Varying { usual: 24.0, spread: 6.0 };
const AWAY_UPWARDS_DEGREES: Varying = Varying { usual: -5.0, spread: 5.0 };
const IDLE_SIDEWAYS_DEGREES: Varying = Varying { usual: 11.0, spread: 5.0 };
const IDLE_UPWARDS_DEGREES: Varying = Varying { usual: -4.0, spread: 7.0 };
/// Idle glances sink with the spirits, by up to this much.
const DOWNCAST_DEGREES: f32 = 9.0;
const DWELL_ON_SOMETHING_SECONDS: Varying = Varying { usual: 1.7, spread: 0.8 };
const DWELL_ON_NOTHING_SECONDS: Varying = Varying { usual: 0.85, spread: 0.3 };
/// Eyes that are on nothing wander on, this long after their dwell.
const WANDERS_AFTER: Millis = Millis(900);

/// Where the eyes are wanted now.
struct Wanted {
    interest: Interest,
    sight: Sight,
    subject: Option<Entity>,
    directed: bool,
    /// A look is aimed as it begins, so it is aimed again when either end of it sets off.
    outdated_before: Millis,
}

impl Attention {
    fn subject(&self, sight: Sight, own: Entity, people: &People) -> Option<Entity> {
        let company =
            || people.all().filter(|other| other.entity != own && other.is_company()).map(|other| other.entity);
        let is_company = |other: &Entity| *other != own && people.get(*other).is_some_and(|other| other.is_company());
        let partner = || self.partner.filter(is_company).or_else(|| company().next());
        match sight {
            Sight::Target => partner(),
            Sight::Other => company().find(|other| Some(*other) != partner()).or_else(partner),
            Sight::Object => self.object,
            Sight::Away | Sight::Down | Sight::Up => None,
        }
    }

    fn wanted(&self, own: Entity, people: &People) -> Wanted {
        let interest = self.chosen.unwrap_or(Interest::Partner);
        let led = self.led.filter(|_| interest == Interest::Led);
        let unled = if interest == Interest::Elsewhere { Sight::Away } else { Sight::Target };
        let sight = led.map_or(unled, |led| led.sight);
        let mover = if interest == Interest::Movement { people.mover(own) } else { None };
        let subject = mover.or_else(|| self.subject(sight, own, people));
        let set_off = |person: Entity| Some(people.get(person)?.body.moving.as_ref()?.start);
        let outdated_before = set_off(own).max(subject.and_then(set_off)).unwrap_or_default();
        Wanted { interest, sight, subject, directed: led.is_some_and(|led| led.directed), outdated_before }
    }

    /// Keeps the look under way if it serves, and otherwise ends it. Returns whether it is kept.
    fn keeps_looking(&mut self, wanted: &Wanted, record: &mut Record, now: Millis) -> bool {
        let Some(fixation) = &mut self.fixation else { return false };
        let Some(cue) = record.cue(fixation.cue) else { return false };
        let is_same =
            fixation.sight == wanted.sight && fixation.subject == wanted.subject && cue.start >= wanted.outdated_before;
        let wanders = wanted.subject.is_none() && now > fixation.until + WANDERS_AFTER;
        let was_directed = cue.directed && fixation.interest == wanted.interest;
        if !is_same || wanders || wanted.directed && !was_directed {
            record.cut(fixation.cue, now);
            return false;
        }
        if fixation.interest != wanted.interest {
            fixation.interest = wanted.interest;
            fixation.until = now;
        }
        true
    }
}

/// Degrees to the left and up, for eyes that are on nothing.
fn aside(wanted: &Wanted, temper: Mood, draws: [f32; 3]) -> (f32, f32) {
    let [first, second, third] = draws;
    let side = first.signum();
    let (left, up) = match wanted.sight {
        _ if wanted.subject.is_some() => (0.0, 0.0),
        Sight::Down => (DOWN_SIDEWAYS_DEGREES * first, DOWN_DEGREES.at(second)),
        Sight::Up => (UP_SIDEWAYS_DEGREES * side, UP_DEGREES.at(second)),
        _ if wanted.interest == Interest::Led => {
            (side * AWAY_SIDEWAYS_DEGREES.at(second), AWAY_UPWARDS_DEGREES.at(third))
        }
        _ => {
            let sinking = DOWNCAST_DEGREES * temper.dominance().min(0.0);
            (side * IDLE_SIDEWAYS_DEGREES.at(second), IDLE_UPWARDS_DEGREES.at(third) + sinking)
        }
    };
    (left.round(), up.round())
}

pub fn look(
    mut commands: Commands,
    situation: Res<Situation>,
    knowledge: Res<SharedKnowledge>,
    people: People,
    names: Query<&Name>,
    mut record: ResMut<Record>,
    mut actors: Query<(Entity, &Persona, &Emotions, &mut Attention)>,
) {
    let now = situation.now;
    let name_of = |entity: Entity| names.get(entity).ok().map(Name::to_string);
    for (actor, persona, emotions, mut attention) in &mut actors {
        let wanted = attention.wanted(actor, &people);
        if attention.keeps_looking(&wanted, &mut record, now) {
            continue;
        }
        let Wanted { interest, sight, subject, directed, .. } = wanted;
        attention.luck += 1;
        let stream = stable_hash(attention.luck, &[&persona.name]);
        let [first, second, third, fourth] = [0, 1, 2, 3].map(|step| scatter(stream, step));
        let is_asked = interest == Interest::Led && matches!(sight, Sight::Object | Sight::Away) && subject.is_none();
        let scenery = attention.scenery.clone().filter(|it| is_asked && record.scenes[0].scenery_called(it).is_some());
        let aside = match scenery {
            Some(_) => (0.0, 0.0),
            None => aside(&wanted, emotions.temper(&knowledge), [first, second, third]),
        };
        let target = subject.and_then(name_of).or(scenery).map_or(GazeTarget::Away, GazeTarget::At);
        let turned_from = attention.subject(Sight::Target, actor, &people).filter(|_| subject.is_none());
        let cue = record.add(Cue {
            effort: attention.effort,
            directed,
            other: turned_from.and_then(name_of),
            aside,
            ..Cue::new(&persona.name, CueKind::Gaze(target), now, OPEN)
        });
        let dwell = if subject.is_some() { DWELL_ON_SOMETHING_SECONDS } else { DWELL_ON_NOTHING_SECONDS };
        let until = now + Millis::from_seconds(dwell.at(fourth));
        attention.fixation = Some(Fixation { interest, sight, subject, cue, until });
        if sight == Sight::Object {
            attention.last_thing = subject.or(attention.last_thing);
        }
        if interest == Interest::Led || subject.is_some() {
            attention.shifted = now;
        }
        let mut outward = commands.entity(actor);
        outward.insert(GazeBegan(now));
        match subject {
            Some(subject) => outward.insert(LookingAt(subject)),
            None => outward.remove::<LookingAt>(),
        };
    }
}
