//! Where each foot is at a time: planted, rolling from heel to toe, or swinging to its next place.

use super::footwork::{Foothold, Step};
use super::legs::leg_length;
use super::pelvis::Pelvis;
use super::reach::soft_limit;
use crate::take::{FLOOR, degrees_between};
use crate::vocabulary::{Joint, Side, Skeleton, ease, mix};
use bevy::math::{Quat, Vec3};
use std::f32::consts::PI;

/// In full stride: how far the heel has risen as the foot leaves the floor, and the toes as it lands.
const PUSH_OFF_DEGREES: f32 = 40.0;
const HEEL_STRIKE_DEGREES: f32 = 17.0;
/// How long the heel takes to rise and the sole to come down, against the time of the swing.
const PUSH_OFF_SHARE: f32 = 0.7;
const HEEL_STRIKE_SHARE: f32 = 0.3;
/// In lengths of the leg: a full stride, and how high a swinging foot is lifted.
const FULL_STRIDE: f32 = 1.2;
const LIFT: f32 = 0.04;
/// The heel is this far behind the ankle, against the ankle's height.
const HEEL: f32 = 0.55;
/// The share by which an actor's own habit widens or narrows the stance.
const STANDING_STRADDLE: f32 = 0.2;
const SEATED_STRADDLE: f32 = 0.45;
const TOED_OUT_DEGREES: f32 = 8.0;
const DANGLING_DEGREES: f32 = 18.0;
const KNEELING_DEGREES: f32 = 62.0;
const LYING_DEGREES: f32 = -58.0;
/// A planted foot swivels on its ball rather than be twisted from the hips by more than these.
const TWIST_DEGREES: [f32; 2] = [45.0, 65.0];

#[derive(Debug, Clone, Copy)]
pub struct Foot {
    pub ankle: Vec3,
    /// Degrees, as a facing is.
    pub facing: f32,
    /// Degrees by which the toes are lower than the heel.
    pub pitch: f32,
    /// Degrees by which the toes are bent back against the floor.
    pub toes: f32,
    /// From 0, planted, to 1 at the middle of a swing.
    pub swinging: f32,
}

impl Foot {
    /// `steps` are this foot's own, and `hips_facing` is that of the pelvis.
    pub fn at(steps: &[Step], side: Side, skeleton: &Skeleton, hips_facing: f32, time: f64) -> Self {
        let latest = steps.partition_point(|step| step.lifts <= time).max(1) - 1;
        let placed = |index: usize| Self::placed(&steps[index].to, side, skeleton);
        let step = &steps[latest];
        let from = placed(latest.saturating_sub(1));
        let to = placed(latest);
        let swung = step.swung_at(time);
        let mut foot = from.swinging_to(to, swung.min(1.0), hips_facing, leg_length(skeleton));

        let stride = from.stride_to(to, skeleton);
        let trailing = PUSH_OFF_DEGREES * (ease(0.85, 0.1, swung) + 0.15 * bump(swung / 0.6));
        let leading = HEEL_STRIKE_DEGREES * ease(0.5, 0.95, swung) * ease(1.0 + HEEL_STRIKE_SHARE, 1.0, swung);
        let mut roll = stride * (trailing - leading);
        if let Some(next) = steps.get(latest + 1) {
            let rising = ease(-PUSH_OFF_SHARE, 0.0, next.swung_at(time)) * ease(0.7, 1.0, swung);
            roll += to.stride_to(placed(latest + 1), skeleton) * PUSH_OFF_DEGREES * rising;
        }
        // Somebody who goes backwards lands on the toes, but hardly rocks on the heel.
        let roll = roll.max(-HEEL_STRIKE_DEGREES);
        foot.swivel_towards(hips_facing, side, skeleton);
        foot.roll(roll, side, skeleton);
        foot.toes = roll.max(0.0) * (1.0 - ease(0.0, 0.3, swung) * ease(1.0, 0.7, swung));
        foot
    }

    fn placed(hold: &Foothold, side: Side, skeleton: &Skeleton) -> Self {
        let leg = Joint::leg(side);
        let pelvis = Pelvis::at_rest(&hold.under, skeleton);
        let thigh = skeleton.offset(leg.lower).length();
        let shin = skeleton.offset(leg.foot).length();
        let ankle_height = skeleton[leg.foot].y - skeleton.sole_y;
        let on_floor = FLOOR + hold.under.raised + ankle_height;
        let hip = skeleton.offset(leg.upper);
        let hip_y = pelvis.position.y + hip.y;
        let mut pitch = 0.0;
        let straddle = hold.straddle * if hold.under.standing { STANDING_STRADDLE } else { SEATED_STRADDLE };
        let straddle = straddle * (1.0 - hold.striding);
        let mut width = hip.x.abs() * (1.0 + 0.15 * hold.splay + straddle);
        let mut turned_out = TOED_OUT_DEGREES * (1.0 + 0.6 * hold.splay);
        let (ahead, height) = match hold.under.seat {
            _ if hold.under.standing => {
                width *= mix(1.05, 0.7, hold.striding);
                (skeleton[leg.foot].z - skeleton[Joint::Hips].z + thigh * (0.1 * hold.ahead - 0.02), on_floor)
            }
            Some(seat) if seat.kneeling && side == Side::Right => {
                pitch = KNEELING_DEGREES;
                (-shin, FLOOR + skeleton.offset(leg.toes).length() + 0.3 * ankle_height)
            }
            Some(seat) if seat.legs_up || hold.under.lying => {
                pitch = LYING_DEGREES;
                turned_out *= 0.4;
                ((thigh + shin) * (0.984 + 0.006 * hold.ahead), seat.position[1] + 0.8 * ankle_height)
            }
            _ => {
                // The thighs slope down to a low floor only so far, and beyond that the feet hang.
                let knee_drop = (hip_y - on_floor - shin).clamp(-0.5 * thigh, 0.3 * thigh);
                let height = (hip_y - knee_drop - shin).max(on_floor);
                pitch = DANGLING_DEGREES * ease(0.0, ankle_height, height - on_floor);
                let stretched = -knee_drop.min(0.0) + 0.24 * shin * hold.ahead;
                ((thigh * thigh - knee_drop * knee_drop).sqrt() + stretched, height)
            }
        };
        let ankle = pelvis.position + hold.under.rotation() * Vec3::new(side.sign() * width, 0.0, ahead);
        let facing = hold.under.facing + side.sign() * turned_out;
        Self { ankle: ankle.with_y(height), facing, pitch, toes: 0.0, swinging: 0.0 }
    }

    fn swinging_to(self, to: Self, share: f32, hips_facing: f32, leg_length: f32) -> Self {
        // Of the ways to start and stop gently, a half cosine asks less of the leg than most.
        let gone = bump(share / 2.0);
        let far = ease(0.0, 0.3 * leg_length, self.ankle.distance(to.ankle)).sqrt();
        let mut ankle = self.ankle.lerp(to.ankle, gone);
        // A foot that climbs on to a bed rises first, and one that leaves it drops last.
        let climbed = if to.ankle.y > self.ankle.y { ease(0.0, 0.75, share) } else { ease(0.25, 1.0, share) };
        ankle.y = mix(self.ankle.y, to.ankle.y, climbed) + LIFT * leg_length * far * bump(share).powf(0.85);
        Self {
            ankle,
            // It turns the way that the hips do, which in a sharp turn is not the shortest.
            facing: hips_facing
                + mix(degrees_between(hips_facing, self.facing), degrees_between(hips_facing, to.facing), gone),
            pitch: mix(self.pitch, to.pitch, gone),
            toes: 0.0,
            swinging: far * bump(share),
        }
    }

    /// From −1, backwards, to 1: how much of a full stride on the floor leads from here to there.
    fn stride_to(self, to: Self, skeleton: &Skeleton) -> f32 {
        let ahead = (to.ankle - self.ankle).dot(self.heading() * Vec3::Z);
        let is_level = self.pitch == 0.0 && to.pitch == 0.0;
        (ahead / (FULL_STRIDE * leg_length(skeleton))).clamp(-1.0, 1.0) * f32::from(is_level)
    }

    fn swivel_towards(&mut self, hips_facing: f32, side: Side, skeleton: &Skeleton) {
        let to_ball = skeleton.offset(Joint::leg(side).toes);
        let ball = self.ankle + self.heading() * to_ball;
        let twist = degrees_between(hips_facing, self.facing);
        self.facing = hips_facing + soft_limit(twist, TWIST_DEGREES[0], TWIST_DEGREES[1]);
        self.ankle = ball - self.heading() * to_ball;
    }

    /// Rocks forward on the ball, or back on the heel, which stays where it is.
    fn roll(&mut self, degrees: f32, side: Side, skeleton: &Skeleton) {
        let leg = Joint::leg(side);
        let height = skeleton[leg.foot].y - skeleton.sole_y;
        let pivot = if degrees > 0.0 { skeleton.offset(leg.toes) } else { Vec3::new(0.0, -height, -HEEL * height) };
        self.ankle += self.heading() * (pivot - Quat::from_rotation_x(degrees.to_radians()) * pivot);
        self.pitch += degrees;
    }

    /// Rises on to the ball by some more degrees.
    pub fn raise_heel(&mut self, degrees: f32, side: Side, skeleton: &Skeleton) {
        let to_ball = |pitch: f32| Quat::from_rotation_x(pitch.to_radians()) * skeleton.offset(Joint::leg(side).toes);
        self.ankle += self.heading() * (to_ball(self.pitch) - to_ball(self.pitch + degrees));
        self.pitch += degrees;
        self.toes += degrees;
    }

    pub fn heading(&self) -> Quat {
        Quat::from_rotation_y(self.facing.to_radians())
    }
}

impl Step {
    /// 0 as the foot lifts and 1 as it lands, and so on before and after.
    fn swung_at(&self, time: f64) -> f32 {
        ((time - self.lifts) / (self.lands - self.lifts).max(0.001)) as f32
    }
}

/// Rises smoothly from 0 to 1 at a half, and is back at 0 by 1.
pub fn bump(share: f32) -> f32 {
    (PI * share.clamp(0.0, 1.0)).sin().powi(2)
}
