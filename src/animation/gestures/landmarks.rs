//! Finds a key's place on a posed body of any size.

use crate::animation::body::{HandGoal, Trunk, hand_rotation};
use crate::knowledge::{CENTIMETRE, HandKey, HandPart, Landmark};
use crate::vocabulary::{Side, ease, mix};
use bevy::math::{Quat, Vec3, vec3};

/// Keys are written for an arm of this length, from shoulder to wrist.
const WRITTEN_ARM_METRES: f32 = 0.53;
/// A child's head is nearly an adult's: it shrinks by this share of what the arm does.
const HEAD_SHRINKING: f32 = 0.3;
/// Out, up and ahead from between the eyes, in metres.
const MOUTH: Vec3 = vec3(0.0, -0.07, 0.025);
const EAR: Vec3 = vec3(0.078, -0.02, -0.08);
const NAPE: Vec3 = vec3(0.0, -0.11, -0.15);
/// The navel and the top of the hip bone, as shares of the way from the hip joints to the chest.
const WAIST_HEIGHT: f32 = 0.45;
const HIP_BONE_HEIGHT: f32 = 0.3;
const KNEE_RADIUS_METRES: f32 = 0.06;
/// Where the table is taken to be if there is none: up and ahead from the chest, in metres.
const ABSENT_TABLE: Vec3 = vec3(0.0, -0.15, 0.25);
/// The index finger's root from the middle of the palm (along, towards the back, towards the thumb), in hand lengths.
const INDEX_ROOT: Vec3 = vec3(0.21, 0.06, 0.135);
/// Its bones in hand lengths, and the radians by which each has turned from the palm when it is closed.
const INDEX_BONES: [f32; 3] = [0.155, 0.125, 0.11];
const INDEX_CLOSED: [f32; 3] = [1.4, 3.1, 4.2];
/// How far an arm points across the body, and behind the shoulder on its own side, in radians.
const FURTHEST_ACROSS: f32 = 1.05;
const FURTHEST_BEHIND: f32 = 0.6;
/// A pointing arm is drawn in for a thing nearer than this, to this share of its reach at half the distance.
const NEAR_METRES: f32 = 0.95;
const LEAST_REACH: f32 = 0.55;

/// Axes in which X is out on one hand's side, Y is up and Z is ahead. They are mirrored for the right hand.
#[derive(Clone, Copy)]
pub struct Frame {
    pub origin: Vec3,
    pub rotation: Quat,
    pub side: Side,
}

impl Frame {
    pub fn of_chest(trunk: &Trunk, side: Side) -> Self {
        Self { origin: trunk.chest.translation, rotation: trunk.chest.rotation, side }
    }

    pub fn direction(&self, own: Vec3) -> Vec3 {
        self.rotation * own.with_x(own.x * self.side.sign())
    }

    pub fn point(&self, own: Vec3) -> Vec3 {
        self.origin + self.direction(own)
    }

    pub fn own(&self, point: Vec3) -> Vec3 {
        let turned = self.rotation.inverse() * (point - self.origin);
        turned.with_x(turned.x * self.side.sign())
    }

    fn at(self, origin: Vec3) -> Self {
        Self { origin, ..self }
    }

    fn moved(self, own: Vec3) -> Self {
        self.at(self.point(own))
    }
}

/// The size of a body against the one that keys are written for.
pub fn scale_of(trunk: &Trunk) -> f32 {
    trunk.arm_length / WRITTEN_ARM_METRES
}

pub fn place(key: &HandKey, trunk: &Trunk, side: Side, target: Option<Vec3>) -> HandGoal {
    let frame = frame_of(key.on, trunk, side, target);
    let mut offset = Vec3::from(key.by) * CENTIMETRE;
    offset *= match key.on {
        Landmark::Eyes | Landmark::Mouth | Landmark::Ear | Landmark::Nape => head_scale(trunk),
        _ => scale_of(trunk),
    };
    if let (Landmark::Aim, Some(target)) = (key.on, target) {
        offset *= mix(LEAST_REACH, 1.0, ease(NEAR_METRES / 2.0, NEAR_METRES, frame.origin.distance(target)));
    }
    let rotation = hand_rotation(side, frame.direction(key.fingers.vector()), frame.direction(key.palm.vector()));
    let from_palm = match key.with {
        HandPart::Palm => Vec3::ZERO,
        HandPart::Fingertips => Frame { rotation, ..frame }.direction(index_tip(key.shape.index)) * trunk.hand_length,
    };
    let palm = frame.point(offset) - from_palm;
    HandGoal { palm, rotation, shape: key.shape, elbow_swivel: key.elbow.to_radians(), grip: 0.0, pivot: Vec3::ZERO }
}

fn head_scale(trunk: &Trunk) -> f32 {
    mix(1.0, scale_of(trunk), HEAD_SHRINKING)
}

fn index_tip(curl: f32) -> Vec3 {
    let bone = |(length, closed): (f32, f32)| Quat::from_rotation_z(-closed * curl) * Vec3::X * length;
    INDEX_ROOT + INDEX_BONES.into_iter().zip(INDEX_CLOSED).map(bone).sum::<Vec3>()
}

fn frame_of(landmark: Landmark, trunk: &Trunk, side: Side, target: Option<Vec3>) -> Frame {
    let chest = Frame::of_chest(trunk, side);
    let head = Frame { origin: trunk.head.translation, rotation: trunk.head.rotation, side };
    let up_the_spine = |share: f32| Frame {
        origin: trunk.hips.translation.lerp(chest.origin, share),
        rotation: trunk.hips.rotation.slerp(chest.rotation, share),
        side,
    };
    let across = trunk.hips.rotation * Vec3::X;
    let level = Frame { rotation: Quat::from_rotation_y((-across.z).atan2(across.x)), ..chest };
    let shoulder = chest.at(trunk.shoulders[side as usize]);
    match landmark {
        Landmark::Chest => chest.moved(Vec3::Z * trunk.chest_girth.front),
        Landmark::Belly => up_the_spine(WAIST_HEIGHT).moved(Vec3::Z * trunk.waist_girth.front),
        Landmark::Back => up_the_spine(WAIST_HEIGHT).moved(Vec3::NEG_Z * trunk.waist_girth.back),
        Landmark::Hip => {
            let half_width = mix(trunk.hips_girth.half_width, trunk.waist_girth.half_width, 0.5);
            up_the_spine(HIP_BONE_HEIGHT).moved(Vec3::X * half_width)
        }
        Landmark::Shoulder => shoulder,
        Landmark::Aim => target.map_or(shoulder, |target| aimed(shoulder, target)),
        Landmark::Thigh => level.at(trunk.thighs[side as usize]),
        Landmark::Knee => level.at(trunk.knees[side as usize] + Vec3::Y * KNEE_RADIUS_METRES * scale_of(trunk)),
        Landmark::Ankle => level.at(trunk.ankles[side as usize]),
        Landmark::Table => {
            let absent = level.point(ABSENT_TABLE);
            level.at(trunk.table.map_or(absent, |table| absent.lerp(table.edge, table.nearness)))
        }
        Landmark::Eyes => head,
        Landmark::Mouth => head.moved(MOUTH * head_scale(trunk)),
        Landmark::Ear => head.moved(EAR * head_scale(trunk)),
        Landmark::Nape => head.moved(NAPE * head_scale(trunk)),
    }
}

/// Turns a frame towards a target, as far as an arm can. What is behind is pointed at round the arm's own side.
fn aimed(frame: Frame, target: Vec3) -> Frame {
    const LEAST_AHEAD: f32 = 0.15;
    let way = frame.own(target).normalize_or(Vec3::Z);
    let behind = (-way.z).max(0.0);
    let outward = (way.x + behind).atan2(way.z.max(LEAST_AHEAD));
    let outward = (outward + FURTHEST_BEHIND * behind).max(-FURTHEST_ACROSS);
    let turn =
        Quat::from_rotation_y(outward * frame.side.sign()) * Quat::from_rotation_x(-way.y.clamp(-1.0, 1.0).asin());
    Frame { rotation: frame.rotation * turn, ..frame }
}
