//! Where a prop is held: carried as its grasp suggests, or in the pose of what is being done with it.

use super::clasp::Clasp;
use super::holder::{ABOUT_TURN, Held, Holder};
use crate::animation::body::hand_rotation;
use crate::knowledge::{CENTIMETRE, Grasp, PoseOrigin, Presents, PropPart, Rests};
use crate::take::{Carry, FLOOR, PropUse};
use crate::vocabulary::{ease, mix};
use bevy::math::{EulerRot, Quat, Vec3, vec3};
use std::f32::consts::TAU;

/// The arm for which poses are written.
const USUAL_ARM_METRES: f32 = 0.53;
/// From the chest to the grip of a carried thing: outwards, up and ahead.
pub const CARRIED: Vec3 = vec3(0.15, -0.2, 0.31);
/// From the end of a hanging arm to the handle that it carries.
const HANGING: Vec3 = vec3(0.1, -0.065, 0.04);
/// From the shoulder to a flat thing at the side, where it goes between these seconds from anything done with it.
const AT_THE_SIDE: Vec3 = vec3(0.06, -0.59, 0.17);
const IDLE_SECONDS: [f32; 2] = [0.8, 2.2];
/// A thing for two hands stays this far in front of the chest.
const CLEAR_OF_CHEST_METRES: f32 = 0.04;
/// Over a table, a prop's foot and the hand on it stay this high.
const FOOT_ABOVE_TABLE_METRES: f32 = 0.015;
const HAND_ABOVE_TABLE_METRES: f32 = 0.065;
/// It begins to rise this far from the table.
const NEAR_TABLE_METRES: f32 = 0.3;
/// Degrees at which a flat thing is carried, as in a pose's `turn`.
const FLAT_TURN: Vec3 = vec3(38.0, 42.0, 0.0);
/// And those by which a fist turns about a thing that it holds to the face.
const AT_THE_FACE_TURN: Vec3 = vec3(-25.0, -35.0, 0.0);
/// A wrist gives this share of a handle's lean, and the fingers the rest.
const WRIST_SHARE: f32 = 0.42;
/// A carried tip is no further ahead of the hand than this. An aimed one has that much less room than its target is far.
const CARRIED_AHEAD_METRES: f32 = 0.22;
const AIMED_SHORT_METRES: f32 = 0.7;
const LEVELLED_DEGREES: f32 = 82.0;
/// A flat thing is shown a little short of square, which a wrist could not manage.
const SHOWN_DEGREES: f32 = 160.0;
pub const SETTLING_SECONDS: f32 = 0.7;
const FURTHEST_MIDDLE_METRES: f32 = 0.2;
const TIPPING_SECONDS: f32 = 0.4;
/// The strokes of a use begin and die away over this long, once it has settled.
const GETTING_GOING_SECONDS: f32 = 0.25;

impl Holder<'_> {
    pub fn is_flat(&self) -> bool {
        matches!(self.grip.grasp, Grasp::Palm | Grasp::Pinch)
    }

    /// 1 if the left hand has it, −1 the right, and 0 both.
    pub fn outwards(&self) -> f32 {
        if self.grip.grasp == Grasp::Both { 0.0 } else { self.carry.hand.sign() }
    }

    /// A pose's offset, for this hand and this length of arm.
    pub fn reached(&self, offset: Vec3) -> Vec3 {
        offset.with_x(offset.x * self.outwards()) * self.trunk.arm_length / USUAL_ARM_METRES
    }

    fn turn(&self, degrees: Vec3) -> Quat {
        let Vec3 { x: away, y: inwards, z: aside } = degrees.map(f32::to_radians);
        Quat::from_euler(EulerRot::YXZ, inwards * self.outwards(), away, aside * self.outwards())
    }

    /// `frame` is a turn within the bearing. `lean` is degrees of which a fist makes only a part.
    fn holding(&self, grip: Vec3, frame: Quat, lean: f32) -> Held {
        let leant = |share: f32| frame * Quat::from_rotation_x(lean.to_radians() * share);
        let hand = self.bearing * leant(if self.grip.grasp == Grasp::Wrap { WRIST_SHARE } else { 1.0 });
        Held { grip, turn: leant(1.0), clasps: self.clasps(|clasper| clasper.usual(hand)), shown: 1.0 }
    }

    /// How far the prop reaches below its grip.
    pub fn depth_below_grip(&self, rotation: Quat) -> f32 {
        (rotation * self.grip_point()).y - self.bulk.turned(rotation).low.y
    }

    pub fn carried(&self) -> Held {
        let trunk = self.trunk;
        let mut offset = self.reached(CARRIED);
        if self.grip.grasp == Grasp::Both {
            let behind_grip = self.bulk.high.z - self.grip_point().z;
            offset.z = offset.z.max(trunk.chest_girth.front + CLEAR_OF_CHEST_METRES + behind_grip);
        }
        let frame = if self.is_flat() { self.turn(FLAT_TURN) } else { Quat::IDENTITY };
        // It stays level, and off the table, as its holder bows to rise or sit.
        let level = self.bearing.slerp(trunk.chest.rotation, trunk.lying);
        let mut held = self.holding(
            trunk.chest.translation + level * offset,
            frame,
            self.lean_within(self.grip.lean, CARRIED_AHEAD_METRES),
        );
        let depth = self.depth_below_grip(held.turn * ABOUT_TURN);
        if self.grip.grasp == Grasp::Hang {
            let wrist = trunk.shoulders[self.carry.hand as usize] - Vec3::Y * trunk.arm_length;
            held.grip = wrist + self.bearing * self.reached(HANGING);
        } else {
            let room = (depth + FOOT_ABOVE_TABLE_METRES).max(HAND_ABOVE_TABLE_METRES);
            for surface in self.scene.set.surfaces() {
                let top = surface.on_top_near(held.grip, 0.0);
                let is_near = ease(NEAR_TABLE_METRES, 0.0, (top - held.grip).with_y(0.0).length());
                let is_low = ease(0.0, room, trunk.head.translation.y - top.y - room);
                held.grip.y += (top.y + room - held.grip.y).max(0.0) * is_near * is_low;
            }
            let over_lap = trunk.thighs[0].y + depth.max(HAND_ABOVE_TABLE_METRES);
            held.grip.y = mix(held.grip.y, held.grip.y.max(over_lap), trunk.seated);
        }
        held.grip.y = held.grip.y.max(FLOOR + depth + FOOT_ABOVE_TABLE_METRES);
        self.let_down(held)
    }

    /// Somebody who stands about with a letter or a book lets it hang at their side.
    fn let_down(&self, held: Held) -> Held {
        let Carry { hand, taken, from, to, .. } = self.carry;
        let trunk = self.trunk;
        let since = from.map_or(f32::MAX, |_| self.seconds_since(taken));
        let until = to.map_or(f32::MAX, |next| -self.seconds_since(next.time));
        let from_use = |used: &PropUse| (-self.seconds_since(used.start)).max(self.seconds_since(used.end));
        let idle = self.carry.prop.uses.iter().map(from_use).fold(since.min(until), f32::min);
        let share = ease(IDLE_SECONDS[0], IDLE_SECONDS[1], idle) * (1.0 - trunk.seated - trunk.lying);
        if !self.is_flat() || self.grip.rests == Rests::Base || share <= 0.0 {
            return held;
        }
        let hanging = hand_rotation(hand, vec3(0.0, -1.0, 0.45), vec3(-hand.sign(), 0.0, -0.2));
        let upright = self.clasps(|clasper| clasper.usual(Quat::IDENTITY))[hand as usize].rotation;
        let frame = hanging * upright.inverse();
        let frame = if frame.dot(held.turn) < 0.0 { -frame } else { frame };
        let grip = trunk.shoulders[hand as usize] + self.bearing * self.reached(AT_THE_SIDE);
        self.blend(&held, &self.holding(grip, frame, 0.0), share)
    }

    /// Lays this stay's uses over the carrying pose, the latest uppermost.
    pub fn in_use(&self, carried: Held) -> Held {
        let is_in_this_stay =
            |used: &&PropUse| used.start >= self.carry.taken && self.carry.to.is_none_or(|next| used.start < next.time);
        self.carry.prop.uses.iter().filter(is_in_this_stay).fold(carried, |held, used| {
            let inside = self.seconds_since(used.start).min(-self.seconds_since(used.end));
            match ease(0.0, SETTLING_SECONDS, inside) {
                0.0 => held,
                share => self.blend(&held, &self.posed(used, inside), share),
            }
        })
    }

    /// `inside` is the seconds to the nearer end of the use.
    pub fn posed(&self, used: &PropUse, inside: f32) -> Held {
        let pose = &used.pose;
        let tipped = pose.tips * (1.0 - self.trunk.lying) * ease(0.0, TIPPING_SECONDS, inside - 0.8 * SETTLING_SECONDS);
        let going = ease(0.0, GETTING_GOING_SECONDS, inside - 0.8 * SETTLING_SECONDS);
        let (stroke, circle) = (self.seconds_since(used.start) * pose.rate * TAU).sin_cos();
        let mut degrees = Vec3::from(pose.turn) - Vec3::X * tipped + Vec3::from(pose.rocks) * stroke * going;
        let along = self.part(PropPart::Tip) - self.grip_point();
        let mut lean = pose.slopes.map_or(0.0, |slope| slope + along.y.atan2(along.z.abs()).to_degrees());
        match pose.presents {
            Some(Presents::Front) if self.is_flat() => degrees.y += SHOWN_DEGREES,
            Some(Presents::Tip) if along.y > along.z.abs() => {
                let target = used.towards.as_deref().and_then(|name| self.target(name));
                let room = target.map_or(f32::MAX, |at| at.distance(self.trunk.chest.translation) - AIMED_SHORT_METRES);
                lean = self.lean_within(LEVELLED_DEGREES, room);
            }
            _ => {}
        }
        let (point, frame) = self.landmark(used);
        let moved = (Vec3::from(pose.strokes) * stroke + Vec3::from(pose.circles) * circle) * going * CENTIMETRE;
        let point = point + self.bearing * frame * moved.with_x(moved.x * self.carry.hand.sign());
        let mut held = self.holding(point, frame * self.turn(degrees), lean);
        held.grip -= self.bearing * held.turn * ABOUT_TURN * (self.part(pose.part) - self.grip_point());
        if pose.from == PoseOrigin::Head && self.grip.grasp == Grasp::Wrap {
            // The forearm comes up from below, so the hand goes round to the far side.
            let hand = self.bearing * frame * self.turn(degrees * 0.5) * self.turn(AT_THE_FACE_TURN);
            held.clasps = self.clasps(|clasper| clasper.usual(hand));
        }
        if pose.overhand && self.grip.grasp != Grasp::Both {
            held.clasps = self.clasps(|clasper| clasper.overhand(self.bearing));
        }
        let works_on_the_table = matches!(pose.from, PoseOrigin::Surface | PoseOrigin::Thing);
        if let Some(table) = self.trunk.table.filter(|_| !works_on_the_table) {
            held.grip.y += (table.edge.y + 2.0 * HAND_ABOVE_TABLE_METRES - held.grip.y).max(0.0) * table.nearness;
        }
        held.clasps = held.clasps.map(|clasp| Clasp { elbow_swivel: pose.elbow.to_radians(), ..clasp });
        held
    }

    /// As much of a lean as keeps a long thing's tip within some metres ahead of the hand.
    fn lean_within(&self, degrees: f32, metres: f32) -> f32 {
        let length = (self.bulk.high.y - self.grip_point().y).max(CENTIMETRE);
        degrees.min((metres / length).clamp(0.0, 1.0).asin().to_degrees())
    }

    fn part(&self, part: PropPart) -> Vec3 {
        match part {
            PropPart::Grip => self.grip_point(),
            // The middle of an umbrella would put the hand far from where a pose expects it.
            PropPart::Middle => self.grip_point().move_towards(self.bulk.middle(), FURTHEST_MIDDLE_METRES),
            PropPart::Tip => {
                let top = self.bulk.middle().with_y(self.bulk.high.y);
                self.grip.tip.map_or(top, |tip| Vec3::from(tip) * CENTIMETRE)
            }
        }
    }
}
