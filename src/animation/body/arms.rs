//! Brings a hand to its goal: the collar bone helps, the elbow hangs as it would, and the wrist keeps within its range.

use super::clearance::Obstacles;
use super::fingers::Fingers;
use super::goals::HandGoal;
use super::reach::{Limb, soft_excess, soft_limit};
use super::spine::shoulder_joint;
use crate::head::turn;
use crate::vocabulary::{BodyPose, Joint, Side, Skeleton, ease};
use bevy::math::{Mat3, Quat, Vec3, vec3};

/// Beyond this share of its length the arm straightens ever more slowly.
const EASY_REACH: f32 = 0.975;
/// How far the collar bone lifts for an arm held straight up, and comes forward for one stretched ahead.
const COLLAR_LIFT_DEGREES: f32 = 24.0;
const COLLAR_FORWARD_DEGREES: f32 = 16.0;
/// With the left wrist this way from the shoulder, the elbow points that way. For any other way it is carried along
/// by the shortest turn, which fails only behind the back of the neck, where no wrist goes.
const USUAL_WAY: Vec3 = vec3(0.1, -0.35, 0.93);
const USUAL_ELBOW: Vec3 = vec3(0.36, -0.9, -0.35);
/// How far the elbow goes towards where the wrist would be straight. It must be under 1.
const FOR_THE_WRIST: f32 = 0.4;
/// Each limit is how far it goes freely, and at most. The forearm turns either way from a handshake.
const TWIST_DEGREES: [f32; 2] = [85.0, 105.0];
const FLEX_DEGREES: [f32; 2] = [58.0, 75.0];
const SIDEWAYS_DEGREES: [f32; 2] = [26.0, 40.0];
/// The forearm's bone takes this share of the hand's twist, so that the skin is wrung at neither end.
const FOREARM_TWIST: f32 = 0.5;
/// Against the arm's length: half the thickness of the elbow, the wrist and a finger.
const ELBOW_RADIUS: f32 = 0.06;
const WRIST_RADIUS: f32 = 0.042;
const FINGER_RADIUS: f32 = 0.014;
/// The wrist's limit turns the hand, which moves the wrist, and so on. It has settled after this many passes.
const PASSES: usize = 3;

pub fn pose(body: &mut BodyPose, skeleton: &Skeleton, side: Side, goal: &HandGoal, obstacles: &Obstacles) {
    let arm = Joint::arm(side);
    help_with_collar(body, skeleton, side, goal.wrist(skeleton, side));
    let upper = skeleton.offset(arm.lower);
    let lower = skeleton.offset(arm.hand);
    let limb = Limb { root: shoulder_joint(body, skeleton, side), upper: upper.length(), lower: lower.length() };
    let solver = Solver { skeleton, side, goal, obstacles, limb, chest: body[Joint::Chest].rotation };
    let fingers = Fingers::shaped(&goal.shape, skeleton, side);

    let mut solved = solver.solve(solver.wrist_for(goal.rotation, &fingers));
    for _ in 1..PASSES {
        solved = solver.solve(solver.wrist_for(solved.hand, &fingers));
    }
    let laid_along_x = |bone: Vec3| Quat::from_rotation_arc(bone.normalize(), Vec3::X * side.sign());
    body.hang(skeleton, arm.upper, solved.upper * laid_along_x(upper));
    body.hang(skeleton, arm.lower, solved.lower * laid_along_x(lower));
    body.hang(skeleton, arm.hand, solved.hand);
    fingers.pose(body, skeleton, side);
}

fn help_with_collar(body: &mut BodyPose, skeleton: &Skeleton, side: Side, wrist: Vec3) {
    let chest = body[Joint::Chest].rotation;
    let way = chest.inverse() * (wrist - shoulder_joint(body, skeleton, side)) / skeleton.arm_length();
    // A wrist beside the ear or the neck needs the shoulder to give it room.
    let crowded = ease(0.55, 0.2, way.length());
    let lift = COLLAR_LIFT_DEGREES * (ease(-0.35, 1.0, way.y) * (1.0 - crowded) - 0.2 * crowded);
    let across = ease(0.1, 0.8, -side.sign() * way.x);
    let forward = COLLAR_FORWARD_DEGREES * (ease(0.45, 1.1, way.z).max(across) - 0.6 * ease(0.0, -0.5, way.z));
    let collar = &mut body[Joint::arm(side).shoulder].rotation;
    *collar *= turn(-side.sign() * forward, 0.0, side.sign() * lift);
}

struct Solver<'a> {
    skeleton: &'a Skeleton,
    side: Side,
    goal: &'a HandGoal,
    obstacles: &'a Obstacles<'a>,
    limb: Limb,
    chest: Quat,
}

/// The rotations of bones that lie along X at rest.
struct Solved {
    upper: Quat,
    lower: Quat,
    hand: Quat,
}

impl Solver<'_> {
    /// Where the wrist must be for a hand so turned to be at the goal, or as near to it as is clear.
    fn wrist_for(&self, rotation: Quat, fingers: &Fingers) -> Vec3 {
        let length = self.skeleton.arm_length();
        let palm = self.skeleton.palm(self.side);
        let wanted = self.goal.palm + self.goal.rotation * self.goal.pivot - rotation * (palm + self.goal.pivot);
        let start = self.limb.end_near(wanted, EASY_REACH);
        // A hand that has hold of something may press against what a free one would avoid.
        let margin = length * (1.0 - self.goal.grip.clamp(0.0, 1.0));
        let thick = [(Vec3::ZERO, WRIST_RADIUS), (palm.with_y(0.0), 2.0 * FINGER_RADIUS)];
        let thin = fingers.middle_joints.into_iter().chain(fingers.tips).map(|point| (point, FINGER_RADIUS));
        let balls = thick.into_iter().chain(thin).map(|(point, radius)| (rotation * point, radius * margin));
        let off_body =
            |wrist: Vec3, (offset, radius): (Vec3, f32)| self.obstacles.off_body(wrist + offset, radius) - offset;
        // A hand that has hold of something must stay with it, whoever is in the way.
        let middle = start + rotation * palm;
        let clear = start + (self.obstacles.off_others(middle, 3.0 * WRIST_RADIUS * length) - middle) * margin / length;
        let wrist = balls.clone().fold(clear, off_body);
        let push_at = |wrist: Vec3| {
            self.obstacles.push_off_tables(balls.clone().map(|(offset, radius)| (wrist + offset, radius)))
        };
        let push = push_at(wrist);
        // A trailing hand that is lifted comes forward too, or its elbow would stick out behind.
        let ahead = self.chest * Vec3::Z;
        let trailing = ease(0.25 * length, 0.0, (wrist - self.limb.root).dot(ahead));
        let forward = ahead.with_y(0.0) * 0.5 * push.y * trailing * margin / length;
        let cleared = wrist + forward + if forward == Vec3::ZERO { push } else { push_at(wrist + forward) };
        // One finger's way out may have taken another in. Squeezed by a table, the hand presses on the body.
        let cleared = balls.map(|(offset, _)| (offset, 0.0)).fold(cleared, off_body);
        self.limb.end_near(wanted + cleared - start, EASY_REACH)
    }

    fn solve(&self, wrist: Vec3) -> Solved {
        let out = self.side.sign();
        let way = (wrist - self.limb.root).normalize();
        let pole = self.pole(wrist, way);
        let elbow = self.limb.joint(wrist, pole);
        let hinge = (way * out).cross(pole);
        let along = |bone: Vec3| {
            let x = bone.normalize() * out;
            Quat::from_mat3(&Mat3::from_cols(x, hinge, x.cross(hinge))).normalize()
        };
        let forearm = along(wrist - elbow);
        let (twist, bend) = within_wrist(forearm.inverse() * self.goal.rotation);
        Solved {
            upper: along(elbow - self.limb.root),
            lower: forearm * Quat::from_rotation_x(FOREARM_TWIST * twist),
            hand: forearm * Quat::from_rotation_x(twist) * bend,
        }
    }

    /// The way that the elbow points, square to the `way` from the shoulder to the wrist.
    fn pole(&self, wrist: Vec3, way: Vec3) -> Vec3 {
        let out = self.side.sign();
        let on_this_side = |left: Vec3| self.chest * left.with_x(left.x * out).normalize();
        let hanging = Quat::from_rotation_arc(on_this_side(USUAL_WAY), way) * on_this_side(USUAL_ELBOW);
        let hanging = hanging.reject_from_normalized(way).normalize();
        let lifted = Quat::from_axis_angle(way, out * self.goal.elbow_swivel) * hanging;
        let behind_hand = self.goal.rotation * Vec3::NEG_X * out;
        let mut pole = (lifted + FOR_THE_WRIST * behind_hand.reject_from_normalized(way)).normalize();

        // An elbow or a forearm that is in the way of something swings outwards, and never flips to the other side.
        let length = self.skeleton.arm_length();
        for _ in 0..PASSES {
            let elbow = self.limb.joint(wrist, pole);
            let middle = elbow.lerp(wrist, 0.5);
            let in_torso = |point: Vec3, radius: f32| self.obstacles.off_torso(point, radius * length).distance(point);
            let in_table = self.obstacles.depth_in_tables(elbow, WRIST_RADIUS * length);
            let depth = in_torso(elbow, ELBOW_RADIUS).max(in_torso(middle, WRIST_RADIUS)).max(in_table);
            let swing = soft_limit(soft_excess(depth, 0.015) / (0.4 * length), 0.1, 0.3);
            pole = Quat::from_axis_angle(way, out * swing) * pole;
        }
        pole
    }
}

/// Splits a hand's rotation from its forearm into radians of twist and then a bend, each held within its range.
fn within_wrist(rotation: Quat) -> (f32, Quat) {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    let twist = 2.0 * rotation.x.atan2(rotation.w);
    let bend = (Quat::from_rotation_x(-twist) * rotation).to_scaled_axis();
    // Half a turn could be made either way round, so towards it the hand gives up, and does not leap between limits.
    let trying = |radians: f32| ease(180.0, 125.0, radians.abs().to_degrees());
    let limited = |radians: f32, [free, most]: [f32; 2]| soft_limit(radians.to_degrees(), free, most).to_radians();
    let kept_twist = limited(twist, TWIST_DEGREES) * trying(twist) * trying(bend.length());
    // What is lost of the twist must not swing the fingers round with it.
    let bend = Quat::from_rotation_x(twist - kept_twist) * bend * trying(bend.length());
    let kept_bend = Vec3::new(0.0, limited(bend.y, SIDEWAYS_DEGREES), limited(bend.z, FLEX_DEGREES));
    (kept_twist, Quat::from_scaled_axis(kept_bend))
}
