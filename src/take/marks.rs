//! Where each actor is, and the path that its body takes from one place to the next.

use super::hand_of;
use crate::knowledge::is_default;
use crate::vocabulary::{Millis, Posture, ease, mix, named, rounded};
use bevy::math::{Quat, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// A walker takes this long to reach full speed, and to stop.
pub const SETTING_OFF_SECONDS: f32 = 0.45;
/// A walker takes this long to turn into the way ahead, and out of it on arriving.
const TURNING_SECONDS: f32 = 0.9;
/// A corner is rounded from this far before it, and the body turns from this far.
const CORNER_METRES: f32 = 0.16;
const LOOKING_AHEAD_METRES: f32 = 0.4;
/// A shorter walk than this is a shuffle, for which nobody turns to face the way.
const SHUFFLE_METRES: f32 = 0.55;

/// Where an actor is as a scene opens, and its comings and goings.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mark {
    pub actor: String,
    /// Somebody who comes on later begins outside the door.
    #[serde(flatten)]
    pub opening: Location,
    /// When the actor is there to be seen. A voice alone has a place to be looked towards, and no such time.
    pub seen: Vec<(Millis, Millis)>,
    /// Each change of place or posture, in order of time. None overlaps another.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<Move>,
}

named! {
    /// The one thing that a move does. A step back keeps its facing, and `Sit` also sits up from lying.
    #[derive(Default)]
    Motion { #[default] Walk, StepBack, Turn, Stand, Sit, LieDown }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub start: Millis,
    pub end: Millis,
    #[serde(default)]
    pub motion: Motion,
    /// The x and z of the corners of a walk.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub via: Vec<[f32; 2]>,
    #[serde(flatten)]
    pub to: Location,
}

/// Where an actor is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Location {
    /// Between the eyes.
    pub position: [f32; 3],
    /// Degrees from facing the camera, to the actor's left. Somebody lying has their feet that way.
    pub facing: f32,
    #[serde(default)]
    pub standing: bool,
    /// On the back, propped up: the trunk runs from the seat to the eyes, and the legs lie level.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lying: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<Seat>,
    /// Metres from the floor to what somebody stands on, such as a ladder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub raised: f32,
}

/// What somebody sits or lies on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    /// On its top, under the hips.
    pub position: [f32; 3],
    /// An index into the set's furniture. The floor has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub furniture: Option<usize>,
    /// The legs lie level along it, as in a bed, and do not hang to the floor.
    #[serde(default, skip_serializing_if = "is_default")]
    pub legs_up: bool,
    /// There is nothing under the hips, which one knee on the floor holds up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kneeling: bool,
}

impl Mark {
    /// Where its voice is heard, from −1 (left) to 1.
    pub fn pan(&self) -> f32 {
        rounded((self.opening.position[0] * 0.6).clamp(-0.5, 0.5))
    }

    pub fn is_seen(&self, time: Millis) -> bool {
        self.seen.iter().any(|(from, to)| (*from..=*to).contains(&time))
    }

    /// Where the moves begun by a time lead.
    pub fn destination_at(&self, time: Millis) -> Location {
        self.moves.iter().rfind(|moved| moved.start <= time).map_or(self.opening, |moved| moved.to)
    }

    /// Where all its moves lead.
    pub fn last_location(&self) -> Location {
        self.moves.last().map_or(self.opening, |moved| moved.to)
    }

    /// The move last begun by a time, which may be over, and where it set off from.
    pub fn latest_move(&self, seconds: f64) -> Option<(Location, &Move)> {
        let begun = &self.moves[..self.moves.partition_point(|moved| moved.start.seconds() <= seconds)];
        let (latest, earlier) = begun.split_last()?;
        Some((earlier.last().map_or(self.opening, |moved| moved.to), latest))
    }

    /// During a move, the posture and the seat are already those at its end.
    pub fn location_at(&self, seconds: f64) -> Location {
        self.latest_move(seconds).map_or(self.opening, |(from, latest)| latest.progress_from(from, seconds))
    }
}

impl Move {
    /// How much of its time has gone, from 0 to 1.
    pub fn share_at(&self, seconds: f64) -> f32 {
        if seconds >= self.end.seconds() {
            return 1.0;
        }
        ((seconds - self.start.seconds()) as f32 / (self.end - self.start).secs()).max(0.0)
    }

    /// The x and z of its start, its corners and its end.
    pub fn corners(&self, from: Location) -> impl Iterator<Item = Vec2> + Clone {
        [from.ground()].into_iter().chain(self.via.iter().map(|corner| Vec2::from(*corner))).chain([self.to.ground()])
    }

    /// Along the floor.
    pub fn metres_from(&self, from: Location) -> f32 {
        let corners = self.corners(from);
        corners.clone().zip(corners.skip(1)).map(|(a, b)| a.distance(b)).sum()
    }

    pub fn progress_from(&self, from: Location, seconds: f64) -> Location {
        let share = self.share_at(seconds);
        if share >= 1.0 {
            return self.to;
        }
        let eased = ease(0.0, 1.0, share);
        let position = Vec3::from(from.position).lerp(self.to.position.into(), eased);
        let facing = from.facing + degrees_between(from.facing, self.to.facing) * eased;
        let raised = mix(from.raised, self.to.raised, eased);
        let direct = Location { position: position.into(), facing, raised, ..self.to };
        if self.motion == Motion::Walk { self.walked(from, share, direct) } else { direct }
    }

    /// A walk keeps an even pace round its corners, and faces the way ahead.
    fn walked(&self, from: Location, share: f32, direct: Location) -> Location {
        let seconds = (self.end - self.start).secs();
        let length = self.metres_from(from);
        let gone = length * paced(share, (SETTING_OFF_SECONDS / seconds).min(0.5));
        let rounding = CORNER_METRES.min(gone).min(length - gone);
        let samples = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|offset| self.point_at(from, gone + offset * rounding));
        let ground = samples.iter().sum::<Vec2>() / samples.len() as f32;

        let heading_at = |metres: f32| {
            let ahead = self.point_at(from, metres + LOOKING_AHEAD_METRES);
            heading(ahead - self.point_at(from, metres - LOOKING_AHEAD_METRES))
        };
        let turning = (TURNING_SECONDS / seconds).min(0.5);
        let ahead = heading_at(gone);
        let still_to_turn = degrees_between(heading_at(0.0), from.facing) * ease(turning, 0.0, share);
        let turned_out = degrees_between(heading_at(length), self.to.facing) * ease(1.0 - turning, 1.0, share);
        let facing = if length < SHUFFLE_METRES || from.raised != self.to.raised {
            direct.facing
        } else {
            ahead + still_to_turn + turned_out
        };
        Location { position: [ground.x, direct.position[1], ground.y], facing, ..direct }
    }

    fn point_at(&self, from: Location, metres: f32) -> Vec2 {
        let corners = self.corners(from);
        let mut left = metres.max(0.0);
        for (a, b) in corners.clone().zip(corners.skip(1)) {
            let leg = a.distance(b);
            if left < leg {
                return a.lerp(b, left / leg);
            }
            left -= leg;
        }
        self.to.ground()
    }
}

/// The share of the way gone by a share of the time, when `ramp` of it is spent speeding up, and as much slowing down.
fn paced(share: f32, ramp: f32) -> f32 {
    let speeding_up = |time: f32| time * time / (2.0 * ramp);
    let gone = match share {
        _ if share < ramp => speeding_up(share),
        _ if share > 1.0 - ramp => 1.0 - ramp - speeding_up(1.0 - share),
        _ => share - ramp / 2.0,
    };
    gone / (1.0 - ramp)
}

/// The facing that looks along a way over the floor, given as x and z.
pub fn heading(way: Vec2) -> f32 {
    way.x.atan2(way.y).to_degrees()
}

/// The x and z of a metre in the direction of a facing.
pub fn way_of(facing: f32) -> Vec2 {
    Vec2::from(facing.to_radians().sin_cos())
}

/// The shorter turn from one facing to another, from −180 to 180.
pub fn degrees_between(from: f32, to: f32) -> f32 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}

impl Location {
    pub fn posture(&self) -> Posture {
        match (self.standing, self.lying) {
            (true, _) => Posture::Standing,
            (false, true) => Posture::Lying,
            (false, false) => Posture::Sitting,
        }
    }

    pub fn is_kneeling(&self) -> bool {
        self.seat.is_some_and(|seat| seat.kneeling)
    }

    /// The x and z of the eyes.
    pub fn ground(&self) -> Vec2 {
        Vec3::from(self.position).xz()
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.facing.to_radians())
    }

    pub fn hand(&self) -> Vec3 {
        hand_of(self.position.into(), self.rotation())
    }
}
