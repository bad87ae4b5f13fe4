//! Where the hips are: over the feet, on a seat or in a bed, or on the way between those.

use super::feet::{Foot, bump};
use super::goals::Tabletop;
use super::legs::leg_length;
use super::reach::{smooth_max, soft_limit};
use crate::take::{FLOOR, Location, Mark, Motion, Set, degrees_between};
use crate::vocabulary::{Joint, Side, Skeleton, drift, ease, mix};
use bevy::math::{Quat, Vec3};

/// The hips are this far above a seat, against half their depth.
const SEAT_PADDING: f32 = 0.8;
/// How far somebody leans forward to bring their weight over their feet, rising or sitting.
const RISING_BOW_DEGREES: f32 = 30.0;
/// On a seat lower than that, as the floor is, the back is rounded by this much in place of most of that.
const LOW_CURL_DEGREES: f32 = 22.0;
const LOW_SEAT_METRES: f32 = 0.45;
const SEATED_LEAN_DEGREES: f32 = 18.0;
const WALKING_LEAN_DEGREES: f32 = 2.5;
/// The arms begin and cease to swing over this long.
const GAIT_SECONDS: f32 = 0.4;
/// Somebody standing rests on one leg, and changes over about this often.
const WEIGHT_SHIFT_SECONDS: f64 = 8.0;
/// How far the hips move over the leg that bears them, in lengths of the leg, and how far they tilt.
const RESTING_SHIFT: f32 = 0.035;
const RESTING_TILT_DEGREES: f32 = 4.0;
const WALKING_SHIFT: f32 = 0.022;
const WALKING_TILT_DEGREES: f32 = 2.5;
/// How far the hips turn with the legs, for feet a leg's length apart.
const STRIDE_TWIST_DEGREES: f32 = 9.0;
/// A leg is never straighter than this share of its length, nor do the hips sink by more than that share to reach.
const STRAIGHTEST: f32 = 0.997;
const DEEPEST_DIP: f32 = 0.1;
/// A walker's knees stay bent by this share of the leg.
const WALKING_DIP: f32 = 0.012;
/// Hands rest on a table whose edge is within this many arm's lengths of the hips, and whose top is between those above.
const TABLE_WITHIN: f32 = 0.9;
const TABLE_HEIGHTS: [f32; 2] = [0.1, 0.85];

/// Angles are degrees.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pelvis {
    pub position: Vec3,
    pub facing: f32,
    /// Of the whole trunk, forward.
    pub lean: f32,
    /// Of the hips alone: the left one up, and round to the left.
    pub tilt: f32,
    pub twist: f32,
    /// Of the back, which is rounded to get down low.
    pub curl: f32,
    /// Each from 0 to 1.
    pub seated: f32,
    pub lying: f32,
    pub walking: f32,
    /// How far the left foot is ahead of the right in a walk, in lengths of the leg.
    pub stride: f32,
    pub table: Option<Tabletop>,
}

impl Pelvis {
    /// Under the eyes of somebody who is not moving.
    pub fn at_rest(location: &Location, skeleton: &Skeleton) -> Self {
        let hips = skeleton[Joint::Hips];
        let eyes = Vec3::from(location.position);
        let ahead = location.rotation() * Vec3::Z;
        let upright = Self { position: eyes + location.rotation() * hips, facing: location.facing, ..Self::default() };
        if location.standing {
            return Self {
                position: upright.position.with_y(FLOOR + location.raised + hips.y - skeleton.sole_y),
                ..upright
            };
        }
        let Some(seat) = location.seat else { return Self { seated: 1.0, ..upright } };
        let position = Vec3::from(seat.position) + Vec3::Y * SEAT_PADDING * skeleton.hips.half_depth;
        let eyes_ahead_at_rest = (-hips.z).atan2(-hips.y);
        if location.lying {
            let slope = -((eyes.y - position.y) / hips.length()).clamp(0.1, 1.0).acos();
            let position = (eyes - ahead * hips.length() * slope.sin()).with_y(position.y);
            return Self { position, lean: (slope - eyes_ahead_at_rest).to_degrees(), lying: 1.0, ..upright };
        }
        let slope = ((eyes - position).dot(ahead) / hips.length()).clamp(-1.0, 1.0).asin();
        let lean = (slope - eyes_ahead_at_rest).to_degrees().clamp(-SEATED_LEAN_DEGREES, SEATED_LEAN_DEGREES);
        Self { position, lean, seated: 1.0, ..upright }
    }

    /// Before the feet have had their say.
    pub fn at(mark: &Mark, set: &Set, skeleton: &Skeleton, time: f64) -> Self {
        let settled = |location: &Location| Self::at_rest(location, skeleton).at_table(set, skeleton);
        let Some((from, moved)) = mark.latest_move(time) else { return settled(&mark.opening) };
        let share = moved.share_at(time);
        match (from.standing, moved.to.standing) {
            _ if share >= 1.0 => settled(&moved.to),
            (true, true) => {
                let from_either_end = (time - moved.start.seconds()).min(moved.end.seconds() - time) as f32;
                let walking = ease(0.0, GAIT_SECONDS, from_either_end) * f32::from(moved.motion != Motion::Turn);
                let lean = WALKING_LEAN_DEGREES * walking * if moved.motion == Motion::Walk { 1.0 } else { -1.0 };
                Self { walking, lean, ..Self::at_rest(&moved.progress_from(from, time), skeleton) }
            }
            (false, true) => settled(&from).rising_to(settled(&moved.to), share),
            (true, false) => settled(&moved.to).rising_to(settled(&from), 1.0 - share),
            (false, false) => settled(&from).towards(settled(&moved.to), ease(0.0, 1.0, share)),
        }
    }

    fn at_table(self, set: &Set, skeleton: &Skeleton) -> Self {
        if self.seated == 0.0 {
            return self;
        }
        let arm = skeleton.arm_length();
        let ahead = self.heading() * Vec3::Z;
        let heights = TABLE_HEIGHTS[0] * arm..TABLE_HEIGHTS[1] * arm;
        let table =
            set.surfaces().filter(|block| heights.contains(&(block.top() - self.position.y))).find_map(|block| {
                let start = self.position.with_y(block.top());
                // Where the way ahead enters and leaves the top.
                let origin = block.local(start);
                let way = block.rotation.inverse() * ahead;
                let [one, other] = [-block.half, block.half].map(|corner| (corner - origin) / way);
                let enters = one.x.min(other.x).max(one.z.min(other.z));
                let leaves = one.x.max(other.x).min(one.z.max(other.z));
                let is_in_reach = enters > 0.0 && enters < TABLE_WITHIN * arm && leaves > enters + 0.4 * arm;
                is_in_reach.then_some(Tabletop { edge: start + ahead * enters, nearness: 1.0 })
            });
        Self { table, ..self }
    }

    fn towards(self, to: Self, share: f32) -> Self {
        let nearness = |pelvis: Self| pelvis.table.map_or(0.0, |table| table.nearness);
        let ends = self.table.or(to.table).zip(to.table.or(self.table));
        let table = ends.map(|(first, last)| Tabletop {
            edge: first.edge.lerp(last.edge, share),
            nearness: mix(nearness(self), nearness(to), share),
        });
        Self {
            position: self.position.lerp(to.position, share),
            facing: self.facing + degrees_between(self.facing, to.facing) * share,
            lean: mix(self.lean, to.lean, share),
            seated: mix(self.seated, to.seated, share),
            lying: mix(self.lying, to.lying, share),
            table,
            ..self
        }
    }

    /// The trunk bows, then the hips leave the seat, and then all straightens. Sitting down is the same, backwards.
    fn rising_to(self, standing: Self, share: f32) -> Self {
        let mut pelvis = self.towards(standing, ease(0.15, 0.9, share));
        pelvis.position.y = mix(self.position.y, standing.position.y, ease(0.28, 1.0, share));
        pelvis.facing = self.towards(standing, ease(0.0, 1.0, share)).facing;
        let bowing = bump(share.powf(0.85));
        let low = ease(LOW_SEAT_METRES, LOW_SEAT_METRES / 3.0, self.position.y - FLOOR);
        pelvis.lean += RISING_BOW_DEGREES * bowing * (1.0 - 0.6 * low);
        pelvis.curl = LOW_CURL_DEGREES * bowing * low;
        pelvis
    }

    /// Shifts over the foot that bears the weight.
    pub fn borne_on(mut self, feet: &[Foot; 2], skeleton: &Skeleton, time: f64, stream: u64) -> Self {
        let leg = leg_length(skeleton);
        let standing = self.standing();
        let [left, right] = feet;
        let resting = (3.0 * drift(stream ^ 31, time / WEIGHT_SHIFT_SECONDS)).tanh() * standing * (1.0 - self.walking);
        let stepping = (right.swinging - left.swinging) * standing;
        self.position += self.heading() * Vec3::X * leg * (RESTING_SHIFT * resting + WALKING_SHIFT * stepping);
        self.tilt = RESTING_TILT_DEGREES * resting + WALKING_TILT_DEGREES * stepping;
        self.stride = (left.ankle - right.ankle).dot(self.heading() * Vec3::Z) / leg * self.walking;
        self.twist = -STRIDE_TWIST_DEGREES * self.stride;
        self
    }

    /// How many metres the hips must sink for the legs to reach both feet.
    pub fn dip_for(&self, feet: &[Foot; 2], skeleton: &Skeleton) -> f32 {
        let leg = leg_length(skeleton);
        let dips = [Side::Left, Side::Right].map(|side| {
            let hip = self.position + self.rotation() * skeleton.offset(Joint::leg(side).upper);
            let way = hip - feet[side as usize].ankle;
            let highest = ((STRAIGHTEST * leg).powi(2) - way.with_y(0.0).length_squared()).max(0.0).sqrt();
            way.y - highest
        });
        let dip = smooth_max(smooth_max(dips[0], dips[1], 0.02 * leg), 0.0, 0.005 * leg);
        (soft_limit(dip / leg, 0.6 * DEEPEST_DIP, DEEPEST_DIP) + WALKING_DIP * self.walking) * leg * self.standing()
    }

    pub fn standing(&self) -> f32 {
        (1.0 - self.seated - self.lying).max(0.0)
    }

    pub fn heading(&self) -> Quat {
        Quat::from_rotation_y(self.facing.to_radians())
    }

    /// The frame of the trunk.
    pub fn leaning(&self) -> Quat {
        self.heading() * Quat::from_rotation_x(self.lean.to_radians())
    }

    pub fn rotation(&self) -> Quat {
        self.leaning() * Quat::from_rotation_y(self.twist.to_radians()) * Quat::from_rotation_z(self.tilt.to_radians())
    }
}
