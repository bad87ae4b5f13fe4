//! Poses the spine, neck and head, and bends them towards what the arms alone cannot reach.

use super::carriage::Slouch;
use super::goals::{HandGoal, Section, Trunk, TrunkShape};
use super::legs::leg_length;
use super::pelvis::Pelvis;
use super::reach::{soft_excess, soft_limit};
use crate::head::turn;
use crate::vocabulary::{BodyPose, Control, Finger, Girth, Joint, Pose, Side, Skeleton, ease, mix};
use bevy::prelude::{Quat, Transform, Vec3};

const SIDES: [Side; 2] = [Side::Left, Side::Right];
/// The degrees of each part of a `TrunkShape` at its fullest.
const RISE_DEGREES: f32 = 7.0;
const ADVANCE_DEGREES: f32 = 9.0;
const SPREAD_DEGREES: f32 = 10.0;
const TWIST_DEGREES: f32 = 16.0;
/// Shoulders hang this much lower, and further forward, than when the arms are held out.
const DROOP_DEGREES: f32 = 5.0;
const ROUNDED_DEGREES: f32 = 3.0;
/// The trunk turns to a thing that a hand must have, if it lies further across the body or round behind than these.
const EASY_ROUND_DEGREES: [f32; 2] = [0.0, 75.0];
const REACHING_TWIST_DEGREES: [f32; 2] = [25.0, 45.0];
/// How far the back arches for a reach: freely, and at most.
const ARCH_RADIANS: [f32; 2] = [0.12, 0.3];
/// How far the neck turns the head from the chest: freely, and at most.
const NECK_TURN_DEGREES: [f32; 2] = [62.0, 78.0];
/// The trunk helps an arm that would be longer than these shares of itself: held out, and hanging.
const EASY_REACH: [f32; 2] = [0.94, 1.0];
const BEND_RADIANS: [f32; 2] = [1.0, 1.4];
/// The knees bend for what lies more than this many arm's lengths below the hips, by at most that share of the leg.
const CROUCH_BELOW: f32 = 0.42;
const DEEPEST_CROUCH: f32 = 0.6;
const BENDING_PASSES: usize = 5;

/// All that decides the body from the hips up.
pub struct Spine<'a> {
    pub skeleton: &'a Skeleton,
    pub pelvis: Pelvis,
    pub slouch: Slouch,
    pub pose: Pose,
    pub shape: TrunkShape,
    /// The frame in which the head's controls count.
    pub level: Quat,
}

/// What the body does to bring a shoulder nearer to its hand's goal.
#[derive(Clone, Copy, Default)]
pub struct Stoop {
    /// An axis, as long as the angle.
    bend: Vec3,
    crouch_metres: f32,
    /// Towards the actor's left.
    twist_degrees: f32,
}

impl Spine<'_> {
    /// Poses the hips, spine, head and collar bones, as a bust's controls move its own.
    pub fn pose(&self, body: &mut BodyPose, stoop: Stoop) {
        let Self { skeleton, pelvis, slouch, pose, shape, level } = self;
        // The back of somebody lying stays on the bed.
        let free = mix(1.0, 0.3, pelvis.lying);
        let yaw =
            (pose[Control::TorsoYaw] + TWIST_DEGREES * shape.twist) * free - 0.6 * pelvis.twist + stoop.twist_degrees;
        let lean = (pose[Control::TorsoLean] + ADVANCE_DEGREES * shape.advance) * free + slouch.lean;
        let roll = pose[Control::TorsoRoll] * free + slouch.list;
        let curl = slouch.curl;
        let rise = RISE_DEGREES * shape.rise * free;
        let breath = pose[Control::Chest];
        let bent = |share: f32| Quat::from_scaled_axis(stoop.bend * share);
        let frame = pelvis.leaning();

        // The hips go back as the trunk goes forward, to keep the balance.
        let bowed = (stoop.bend.cross(Vec3::Y) * 0.12 * leg_length(skeleton)) * pelvis.standing();
        let crouched = pelvis.heading() * Vec3::new(0.0, 1.0, 0.15) * stoop.crouch_metres;
        let sunk = Vec3::Y * 0.1 * bowed.length();
        body[Joint::Hips].position = pelvis.position - bowed - crouched - sunk;
        body.hang(skeleton, Joint::Hips, bent(0.55) * pelvis.rotation() * turn(0.12 * yaw, curl - 0.2 * lean, 0.0));
        let waist = turn(0.45 * yaw, 0.15 * curl - 0.6 * lean - 0.3 * rise, 0.5 * roll + 0.5 * pelvis.tilt);
        body.hang(skeleton, Joint::Spine, bent(0.9) * frame * waist);
        let chest = turn(yaw, 1.6 * breath - lean + rise - 0.7 * curl, roll + 0.3 * pelvis.tilt);
        body.hang(skeleton, Joint::Chest, bent(1.1) * frame * chest);
        body[Joint::Chest].position += frame * Vec3::Y * 0.003 * breath;

        let wanted = pose[Control::TorsoYaw] + pose[Control::HeadYaw];
        let turned = soft_limit(wanted - yaw, NECK_TURN_DEGREES[0], NECK_TURN_DEGREES[1]);
        let nod = pose[Control::HeadPitch];
        let tip = pose[Control::HeadRoll];
        let neck_pitch = 0.35 * nod - 0.6 * lean - pose[Control::NeckForward] + rise - 0.9 * curl;
        let neck = frame.slerp(*level, 0.5) * turn(yaw + 0.45 * turned, neck_pitch, 0.7 * roll + 0.4 * tip);
        body.hang(skeleton, Joint::Neck, bent(0.8) * neck);
        let carried = level.slerp(frame, 0.4 * (1.0 - pelvis.lying) * pelvis.standing().sqrt().min(1.0));
        let stooped = soft_excess(stoop.bend.length(), 0.6) / stoop.bend.length().max(0.001);
        let head = bent(0.9 * stooped) * carried * turn(yaw + turned, nod, 0.4 * roll + tip);
        body.hang(skeleton, Joint::Head, head);

        for side in SIDES {
            let out = side.sign();
            // The eyes converge a little, as on somebody near.
            let eye = turn(pose[Control::EyeYaw] - 1.2 * out, pose[Control::EyePitch], 0.0);
            body.hang(skeleton, Joint::LeftEye.on(side), head * eye);
            let closed = pose[Control::ShouldersIn] - SPREAD_DEGREES * shape.spread + ROUNDED_DEGREES;
            let lifted = pose[Control::ShouldersUp] + breath + 0.4 * rise;
            let collar = body[Joint::Chest].rotation * turn(-out * closed, 0.0, out * (lifted - DROOP_DEGREES));
            body.hang(skeleton, Joint::arm(side).shoulder, collar);
        }
    }

    /// `None` if the arms reach their goals from the body as it is posed. Otherwise the body is left stooping.
    pub fn stoop_for(&self, body: &mut BodyPose, hands: &[HandGoal; 2]) -> Option<Stoop> {
        let skeleton = self.skeleton;
        let arm = skeleton.arm_length();
        let wrists = SIDES.map(|side| hands[side as usize].wrist(skeleton, side));
        let too_low = self.pelvis.position.y - CROUCH_BELOW * arm - wrists[0].y.min(wrists[1].y);
        let deepest = DEEPEST_CROUCH * leg_length(skeleton);
        let crouch_metres = soft_limit(soft_excess(too_low, 0.06), 0.7 * deepest, deepest) * self.pelvis.standing();
        let mut bend = self.pelvis.heading() * Vec3::X * crouch_metres / deepest * 0.6;
        let mut stoop = Stoop { bend, crouch_metres, twist_degrees: self.twist_for(hands) };
        if crouch_metres > 0.0 || stoop.twist_degrees != 0.0 {
            self.pose(body, stoop);
        }
        for _ in 0..BENDING_PASSES {
            let pulls = SIDES.map(|side| {
                let shoulder = shoulder_joint(body, skeleton, side);
                let lever = shoulder - body[Joint::Hips].position;
                let way = wrists[side as usize] - shoulder;
                let direction = way.normalize_or_zero();
                let easy = arm * mix(EASY_REACH[0], EASY_REACH[1], direction.y.powi(4));
                lever.cross(direction) / lever.length_squared() * soft_excess(way.length() - easy, 0.03)
            });
            let pull = pulls[0] + pulls[1];
            if pull == Vec3::ZERO {
                break;
            }
            // Two hands that pull the same way need the bend only once.
            bend += pull * pulls[0].length().max(pulls[1].length()) / (pulls[0].length() + pulls[1].length());
            let across = self.pelvis.heading() * Vec3::X;
            let arch = (-bend.dot(across)).max(0.0);
            let bend = bend + across * (arch - soft_limit(arch, ARCH_RADIANS[0], ARCH_RADIANS[1]));
            stoop.bend = bend.normalize_or_zero() * soft_limit(bend.length(), BEND_RADIANS[0], BEND_RADIANS[1]);
            self.pose(body, stoop);
        }
        (stoop.bend != Vec3::ZERO || stoop.twist_degrees != 0.0).then_some(stoop)
    }

    fn twist_for(&self, hands: &[HandGoal; 2]) -> f32 {
        let arm = self.skeleton.arm_length();
        let twist = |side: Side| {
            let hand = &hands[side as usize];
            let way = self.pelvis.leaning().inverse() * (hand.palm - self.pelvis.position);
            let round = (side.sign() * way.x).atan2(way.z).to_degrees();
            let beyond =
                soft_excess(round - EASY_ROUND_DEGREES[1], 10.0) - soft_excess(EASY_ROUND_DEGREES[0] - round, 10.0);
            // What is near needs no turn, and what is straight behind lies on neither side.
            let matters = ease(0.45 * arm, 0.9 * arm, way.with_y(0.0).length()) * ease(180.0, 140.0, round.abs());
            side.sign() * beyond * matters * hand.grip
        };
        soft_limit(twist(Side::Left) + twist(Side::Right), REACHING_TWIST_DEGREES[0], REACHING_TWIST_DEGREES[1])
    }

    /// What those who make goals are told of a body whose spine and legs are posed.
    pub fn trunk(&self, body: &BodyPose) -> Trunk {
        let Self { skeleton, pelvis, .. } = self;
        let frame = |joint: Joint, origin: Vec3| {
            Transform::from_translation(body.carry(skeleton, joint, origin)).with_rotation(body[joint].rotation)
        };
        let section = |girth: Girth, origin: Vec3| Section {
            half_width: girth.half_width,
            front: girth.half_depth + girth.centre.z - origin.z,
            back: girth.half_depth - girth.centre.z + origin.z,
        };
        let thigh_top = |side: Side| {
            let leg = Joint::leg(side);
            let along = skeleton[leg.upper].lerp(skeleton[leg.lower], 0.55);
            body.carry(skeleton, leg.upper, along + Vec3::Z * thigh_radius(skeleton, 0.55))
        };
        let hips = skeleton[Joint::Hips];
        let finger_tip = skeleton[Joint::LeftMiddleDistal] + skeleton.finger_tip(Side::Left, Finger::Middle);
        Trunk {
            hips: frame(Joint::Hips, hips),
            chest: frame(Joint::Chest, skeleton.chest.centre),
            head: frame(Joint::Head, Vec3::ZERO),
            shoulders: SIDES.map(|side| shoulder_joint(body, skeleton, side)),
            knees: SIDES.map(|side| body[Joint::leg(side).lower].position),
            ankles: SIDES.map(|side| body[Joint::leg(side).foot].position),
            thighs: SIDES.map(thigh_top),
            arm_length: skeleton.arm_length(),
            hand_length: finger_tip.distance(skeleton[Joint::LeftHand]),
            hips_girth: section(skeleton.hips, hips),
            waist_girth: section(skeleton.waist, hips),
            chest_girth: section(skeleton.chest, skeleton.chest.centre),
            seated: pelvis.seated,
            lying: pelvis.lying,
            walking: pelvis.walking,
            table: pelvis.table,
        }
    }
}

/// The joint on which an arm turns, once its collar bone is posed.
pub fn shoulder_joint(body: &BodyPose, skeleton: &Skeleton, side: Side) -> Vec3 {
    let arm = Joint::arm(side);
    body.carry(skeleton, arm.shoulder, skeleton[arm.upper])
}

/// At a share of the way from the hip to the knee.
pub fn thigh_radius(skeleton: &Skeleton, along: f32) -> f32 {
    skeleton.hips.half_width * mix(0.5, 0.33, along)
}
