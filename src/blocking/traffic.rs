//! Times a journey, so that it is made at a human pace and runs into nobody who is also on the move.

use super::seats::Stature;
use crate::take::{Location, Mark, Motion, Move, SETTING_OFF_SECONDS, StagedScene, degrees_between, heading};
use crate::vocabulary::{Millis, rounded};
use bevy::math::Vec2;

const WALKING_METRES_A_SECOND: f32 = 1.15;
const BACKING_METRES_A_SECOND: f32 = 0.6;
/// Nobody runs, however short the way and great the haste.
const HURRYING_METRES_A_SECOND: f32 = 1.6;
const HURRYING_OFF_SECONDS: f32 = 0.4;
const CLIMBING_METRES_A_SECOND: f32 = 0.4;
const TURNING_DEGREES_A_SECOND: f32 = 130.0;
/// A walk takes a second longer for this much turning at its corners.
const CORNERING_DEGREES_A_SECOND: f32 = 220.0;
const SHORTEST_SECONDS: f32 = 0.7;
const RISING_SECONDS: f32 = 1.35;
const LYING_DOWN_SECONDS: f32 = 2.2;
/// Getting down to the floor, or up from it, takes this many times as long as with a chair.
const FROM_THE_FLOOR: f32 = 1.5;
/// However it is asked for, a pace stays between these, as multiples of the usual time.
const QUICKEST: f32 = 0.72;
const SLOWEST: f32 = 1.2;
/// A walker can set off, or stop, this far from the way ahead. More takes a turn of its own.
const SWERVE_DEGREES: f32 = 100.0;
const NO_DISTANCE_METRES: f32 = 0.04;
const NO_TURN_DEGREES: f32 = 12.0;
/// Two who are both on the move keep this far apart, checked at this step, and one waits by that step until they can.
const PASSING_METRES: f32 = 0.42;
const CHECKING_STEP: Millis = Millis(120);
const WAITING_STEP: Millis = Millis(320);

/// An actor's next moves, timed from zero.
pub struct Journey {
    pub stature: Stature,
    pub moves: Vec<Move>,
    origin: Location,
    slowness: f32,
}

impl Journey {
    pub fn new(origin: Location, stature: Stature, slowness: f32) -> Self {
        Self { origin, stature, moves: Vec::new(), slowness: slowness.clamp(QUICKEST, SLOWEST) }
    }

    pub fn here(&self) -> Location {
        self.moves.last().map_or(self.origin, |moved| moved.to)
    }

    pub fn length(&self) -> Millis {
        self.moves.last().map_or(Millis::ZERO, |moved| moved.end)
    }

    pub fn add(&mut self, motion: Motion, via: &[Vec2], to: Location) {
        let from = self.here();
        let start = self.length();
        let via = via.iter().map(|corner| corner.to_array().map(rounded)).collect();
        let moved = Move { start, end: start, motion, via, to };
        let metres = moved.metres_from(from);
        let turning = degrees_between(from.facing, to.facing).abs() / TURNING_DEGREES_A_SECOND;
        let corners: Vec<Vec2> = moved.corners(from).collect();
        let bend = |[a, b, c]: &[Vec2; 3]| degrees_between(heading(*b - *a), heading(*c - *b)).abs();
        let cornering = corners.array_windows().map(bend).sum::<f32>() / CORNERING_DEGREES_A_SECOND;
        let is_low = [from, to].iter().any(|it| it.seat.is_some_and(|seat| seat.legs_up));
        let seconds = match motion {
            Motion::Walk => metres / (WALKING_METRES_A_SECOND * self.stature.pace) + SETTING_OFF_SECONDS + cornering,
            Motion::StepBack => metres / BACKING_METRES_A_SECOND + SETTING_OFF_SECONDS / 2.0,
            Motion::Turn => turning + SETTING_OFF_SECONDS / 2.0,
            Motion::Stand | Motion::Sit => RISING_SECONDS * if is_low { FROM_THE_FLOOR } else { 1.0 },
            Motion::LieDown => LYING_DOWN_SECONDS,
        };
        let seconds = seconds + (to.raised - from.raised).abs() / CLIMBING_METRES_A_SECOND;
        let seconds = seconds.max(turning).max(SHORTEST_SECONDS) * self.slowness;
        let at_a_run =
            if motion == Motion::Walk { metres / HURRYING_METRES_A_SECOND + HURRYING_OFF_SECONDS } else { 0.0 };
        self.moves.push(Move { end: start + Millis::from_seconds(seconds.max(at_a_run)), ..moved });
    }

    pub fn turn_to(&mut self, facing: f32) {
        let here = self.here();
        if degrees_between(here.facing, facing).abs() > NO_TURN_DEGREES {
            self.add(Motion::Turn, &[], Location { facing: degrees_between(0.0, facing).round(), ..here });
        }
    }

    /// Walks by way of some corners, with a turn before and after if the walk cannot take them in its stride.
    pub fn walk(&mut self, via: &[Vec2], to: Vec2, facing: f32) {
        const SHUFFLE_METRES: f32 = 0.55;
        let from = self.here().ground();
        if from.distance(to) < NO_DISTANCE_METRES {
            return self.turn_to(facing);
        }
        let within_a_swerve = |way: f32, wanted: f32| {
            degrees_between(0.0, way + degrees_between(way, wanted).clamp(-SWERVE_DEGREES, SWERVE_DEGREES))
        };
        let mut arriving = degrees_between(0.0, facing);
        if from.distance(to) >= SHUFFLE_METRES || !via.is_empty() {
            let first_way = heading(*via.first().unwrap_or(&to) - from);
            if degrees_between(first_way, self.here().facing).abs() > SWERVE_DEGREES {
                self.turn_to(first_way + degrees_between(first_way, self.here().facing) / 3.0);
            }
            let last_way = heading(to - *via.last().unwrap_or(&from));
            if degrees_between(last_way, facing).abs() > SWERVE_DEGREES + 2.0 * NO_TURN_DEGREES {
                arriving = within_a_swerve(last_way, last_way + degrees_between(last_way, facing) / 2.0);
            }
        }
        self.add(Motion::Walk, via, self.stature.standing(to, arriving));
        self.turn_to(facing);
    }

    /// Adds the journey to an actor's mark, from the first time after `earliest` at which the way is clear.
    /// `stays` is false if it ends off the set.
    pub fn set_off(mut self, staged: &mut StagedScene, actor: &str, earliest: Millis, stays: bool) -> Vec<Move> {
        let Some(mark) = staged.mark(actor).filter(|_| !self.moves.is_empty()) else { return Vec::new() };
        let earliest = mark.moves.last().map_or(earliest, |last| earliest.max(last.end));
        let is_moving = |other: &&Mark| other.actor != actor && other.moves.last().is_some_and(|it| it.end > earliest);
        let movers: Vec<&Mark> = staged.marks.iter().filter(is_moving).collect();
        let all_still = movers.iter().filter_map(|other| other.moves.last()).map(|last| last.end).max();
        let own = Mark { actor: String::new(), opening: self.origin, seen: Vec::new(), moves: self.moves.clone() };
        let steps = (0..=self.length().0).step_by(CHECKING_STEP.0 as usize).map(Millis);
        let way: Vec<Vec2> = steps.map(|time| own.location_at(time.seconds()).ground()).collect();
        let mut start = earliest;
        while all_still.is_some_and(|still| start < still) && movers.iter().any(|it| meets(&way, start, stays, it)) {
            start += WAITING_STEP;
        }
        for moved in &mut self.moves {
            moved.start += start;
            moved.end += start;
        }
        staged.mark_mut(actor).into_iter().for_each(|mark| mark.moves.extend(self.moves.iter().cloned()));
        self.moves
    }
}

/// Whether somebody who goes along a `way` from `start` on, and perhaps stays at its end, would run into another.
fn meets(way: &[Vec2], start: Millis, stays: bool, other: &Mark) -> bool {
    let until = other.moves.last().map_or(start, |last| last.end);
    let times = (start.0..until.0).step_by(CHECKING_STEP.0 as usize).map(Millis);
    let waiting = way.last().filter(|_| stays).into_iter().cycle();
    times.zip(way.iter().chain(waiting)).any(|(time, own)| {
        other.is_seen(time) && other.location_at(time.seconds()).ground().distance(*own) < PASSING_METRES
    })
}
