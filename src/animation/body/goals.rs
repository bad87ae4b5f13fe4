//! What gestures and props ask of a body, and what they are told of it. All is in the world's space, in metres.
//!
//! A pair is indexed by `side as usize`, left first.

use crate::vocabulary::{HandShape, Side, Skeleton, mix};
use bevy::prelude::{Mat3, Quat, Transform, Vec3};

/// Where a hand should be. The arm comes as near to it as a human arm can.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HandGoal {
    /// The centre of the palm, on its skin.
    pub palm: Vec3,
    /// From the hand of the T-pose. See `hand_rotation`.
    pub rotation: Quat,
    pub shape: HandShape,
    /// Radians by which the elbow is lifted outwards from where it would hang. Below 0 it is tucked in.
    pub elbow_swivel: f32,
    /// From 0 to 1: how far the hand holds something, and so must be here. A free hand keeps further from the body.
    pub grip: f32,
    /// From the palm to the point of the hand that must stay put if the wrist cannot turn as asked, in the hand's space.
    pub pivot: Vec3,
}

/// EMOTE's Shape of the torso. Each is from −1 to 1.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct TrunkShape {
    /// From sinking to rising.
    pub rise: f32,
    /// From retreating to advancing.
    pub advance: f32,
    /// From enclosing to spreading.
    pub spread: f32,
    /// Towards the actor's left.
    pub twist: f32,
}

/// A body posed up to its shoulders. In each frame, +X is the actor's left, +Y up the spine and +Z ahead.
#[derive(Debug, Clone, Copy)]
pub struct Trunk {
    /// Between the hip joints.
    pub hips: Transform,
    /// Inside the chest, at the height of the breastbone's middle.
    pub chest: Transform,
    /// Between the eyes.
    pub head: Transform,
    /// The joints on which the arms turn.
    pub shoulders: [Vec3; 2],
    pub knees: [Vec3; 2],
    pub ankles: [Vec3; 2],
    /// On top of each thigh, where a seated person's palm rests.
    pub thighs: [Vec3; 2],
    /// From shoulder to wrist: about 0.53 in an adult.
    pub arm_length: f32,
    /// From wrist to fingertip.
    pub hand_length: f32,
    pub hips_girth: Section,
    pub waist_girth: Section,
    pub chest_girth: Section,
    /// Each from 0 to 1, changing smoothly. With none of them, the actor stands still.
    pub seated: f32,
    pub lying: f32,
    pub walking: f32,
    pub table: Option<Tabletop>,
}

/// How far the body's surface is from the origin of its frame.
#[derive(Debug, Clone, Copy)]
pub struct Section {
    pub half_width: f32,
    pub front: f32,
    pub back: f32,
}

/// A surface in front of the actor, on which hands can rest.
#[derive(Debug, Clone, Copy)]
pub struct Tabletop {
    /// The point on top of its edge that is straight ahead of the actor.
    pub edge: Vec3,
    /// From 0 to 1, as the actor settles at it.
    pub nearness: f32,
}

/// The rotation of a hand whose fingers, if straight, point along `fingers`, and whose palm faces about `palm`.
/// In the T-pose the fingers point outwards along X, the palm faces −Y, and the thumb is towards +Z.
pub fn hand_rotation(side: Side, fingers: Vec3, palm: Vec3) -> Quat {
    let x = fingers.normalize_or(Vec3::Z) * side.sign();
    let y = (-palm).reject_from_normalized(x).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)))
}

impl HandGoal {
    /// Where the wrist is when the palm is at the goal.
    pub fn wrist(&self, skeleton: &Skeleton, side: Side) -> Vec3 {
        self.palm - self.rotation * skeleton.palm(side)
    }
}

impl Trunk {
    /// A hand on its way between two goals. It turns the way that a forearm can, which is not always the shortest.
    pub fn blend(&self, side: Side, from: &HandGoal, to: &HandGoal, share: f32) -> HandGoal {
        let inwards = -side.sign();
        // The middle of the forearm's range is between a handshake and palm down. Half a turn from it, a blend would flip.
        let palm = Vec3::new(inwards, -0.6, 0.0);
        let neutral = self.chest.rotation * hand_rotation(side, Vec3::new(0.3 * inwards, 0.3, 1.0), palm);
        let near_neutral = |rotation: Quat| if rotation.dot(neutral) < 0.0 { -rotation } else { rotation };
        HandGoal {
            palm: from.palm.lerp(to.palm, share),
            rotation: (near_neutral(from.rotation) * (1.0 - share) + near_neutral(to.rotation) * share).normalize(),
            shape: from.shape.towards(to.shape, share),
            elbow_swivel: mix(from.elbow_swivel, to.elbow_swivel, share),
            grip: mix(from.grip, to.grip, share),
            pivot: from.pivot.lerp(to.pivot, share),
        }
    }
}
