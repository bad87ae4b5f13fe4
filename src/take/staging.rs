//! Where everybody and everything is in a scene, at each time.
//!
//! Lengths are metres: x to the camera's right, y up from a seated adult's eye level, z towards the camera.

use super::{Location, Mark, PlacedProp, Set, Touch};
use crate::vocabulary::{Circumstances, Look, Millis, ease, mix};
use bevy::prelude::{Quat, Transform, Vec3};
use serde::{Deserialize, Serialize};

/// The height of a table's top.
pub const TABLE_TOP: f32 = -0.42;
const DOOR_OPENS_DEGREES: f32 = 95.0;
/// Where a held prop is, from its holder's eyes.
const HAND: Vec3 = Vec3::new(0.0, -0.34, 0.2);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StagedScene {
    pub scene: usize,
    pub heading: String,
    pub start: Millis,
    pub end: Millis,
    #[serde(flatten)]
    pub circumstances: Circumstances,
    #[serde(default)]
    pub set: Set,
    pub marks: Vec<Mark>,
    pub props: Vec<PlacedProp>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub touches: Vec<Touch>,
    /// In order of time for each actor. Somebody who puts nothing on, and takes nothing off, has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attire: Vec<Attire>,
}

/// What somebody has on, from a time.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attire {
    pub actor: String,
    pub from: Millis,
    /// It is laid over the performer's own.
    pub look: Look,
}

impl StagedScene {
    pub(super) fn times(&mut self) -> Vec<&mut Millis> {
        let mut times = vec![&mut self.start, &mut self.end];
        for mark in &mut self.marks {
            times.extend(mark.seen.iter_mut().flat_map(|(from, to)| [from, to]));
            times.extend(mark.moves.iter_mut().flat_map(|moved| [&mut moved.start, &mut moved.end]));
        }
        times.extend(self.attire.iter_mut().map(|attire| &mut attire.from));
        times.extend(self.set.doors.iter_mut().flat_map(|door| &mut door.open).flat_map(|(from, to)| [from, to]));
        times.extend(self.touches.iter_mut().flat_map(|touch| [&mut touch.start, &mut touch.end]));
        for prop in &mut self.props {
            times.extend(prop.states.iter_mut().map(|(time, _)| time));
            times.extend(prop.places.iter_mut().map(|place| &mut place.time));
            times.extend(prop.uses.iter_mut().flat_map(|used| [&mut used.start, &mut used.end]));
        }
        times
    }

    pub fn mark(&self, actor: &str) -> Option<&Mark> {
        self.marks.iter().find(|mark| mark.actor == actor)
    }

    pub fn attire_at(&self, actor: &str, time: Millis) -> Option<&Look> {
        let mut own = self.attire.iter().filter(|attire| attire.actor == actor);
        own.clone().rfind(|attire| attire.from <= time).or(own.next()).map(|attire| &attire.look)
    }

    pub fn mark_mut(&mut self, actor: &str) -> Option<&mut Mark> {
        self.marks.iter_mut().find(|mark| mark.actor == actor)
    }

    pub fn prop_mut(&mut self, object: &str) -> Option<&mut PlacedProp> {
        self.props.iter_mut().find(|prop| prop.object == object)
    }

    /// Where a character, an object or a piece of furniture is at a time or, if it is on its way, is going.
    pub fn destination_of(&self, name: &str, time: Millis) -> Option<[f32; 3]> {
        if let Some(mark) = self.mark(name) {
            return Some(mark.destination_at(time).position);
        }
        let Some(prop) = self.props.iter().find(|prop| prop.object == name) else {
            return self.set.landmark(name, self.middle()).map(Into::into);
        };
        let whereabouts = prop.whereabouts_at(time);
        let carried = || Some(self.mark(whereabouts.carrier()?)?.destination_at(time).hand());
        whereabouts.resting_place().or_else(carried).map(Into::into)
    }

    /// The door or the furniture of a name, unless a person or a prop has that name.
    pub fn scenery_called(&self, name: &str) -> Option<Vec3> {
        self.set.landmark(name, self.middle()).filter(|_| self.mark(name).is_none() && self.prop(name).is_none())
    }

    /// The middle of those who are there as it opens.
    pub fn middle(&self) -> Vec3 {
        let there = self.marks.iter().filter(|mark| mark.is_seen(self.start));
        there.clone().map(|mark| Vec3::from(mark.opening.position)).sum::<Vec3>() / there.count().max(1) as f32
    }

    /// Where a piece of the set's furniture is. A door swings outwards, and a chair is drawn in by whoever sits on it.
    pub fn place_furniture(&self, index: usize, seconds: f64) -> Option<Transform> {
        let furniture = self.set.furniture.get(index)?;
        let mut place = Transform::from_translation(furniture.position.into()).with_rotation(furniture.rotation());
        if let Some(door) = self.set.doors.iter().find(|door| door.leaf == Some(index)) {
            let hinge = place.transform_point(Vec3::NEG_X * furniture.size[0] / 2.0);
            place.rotate_around(hinge, Quat::from_rotation_y(DOOR_OPENS_DEGREES.to_radians() * door.openness(seconds)));
        }
        if furniture.draws_in > 0.0 {
            let is_on = |at: &Location| f32::from(at.seat.is_some_and(|seat| seat.furniture == Some(index)));
            let drawn = |mark: &Mark| match mark.latest_move(seconds) {
                Some((from, moved)) => mix(is_on(&from), is_on(&moved.to), ease(0.0, 1.0, moved.share_at(seconds))),
                None => is_on(&mark.opening),
            };
            let share = self.marks.iter().map(drawn).fold(0.0, f32::max);
            place.translation += furniture.rotation() * Vec3::Z * furniture.draws_in * share;
        }
        Some(place)
    }
}

/// Where somebody holds a prop. A short holder's rests on the table.
pub fn hand_of(eyes: Vec3, rotation: Quat) -> Vec3 {
    let hand = eyes + rotation * HAND;
    hand.with_y(hand.y.max(TABLE_TOP))
}
