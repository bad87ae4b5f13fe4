//! Where hands are when they have nothing to do: hanging, swinging with a walk, or lying on the thighs, a table or a bed.

use super::carriage::whims;
use super::goals::{HandGoal, Tabletop, Trunk, hand_rotation};
use super::pelvis::Pelvis;
use super::reach::smooth_max;
use crate::vocabulary::{HandShape, Side, ease, mix};
use bevy::math::{Quat, Vec3};

/// How far the arms swing, for feet a leg's length apart.
const SWING_RADIANS: f32 = 0.42;
/// A resting hand stays put for about this long, and takes that share of it to move.
const STILL_SECONDS: f64 = 13.0;
const MOVING_SHARE: f32 = 0.09;
/// Fingers lie flatter on a surface than they hang.
const LAID_DOWN: HandShape =
    HandShape { thumb: 0.1, index: 0.1, middle: 0.14, ring: 0.17, little: 0.19, spread: 0.25, opposition: 0.0 };
const LOOSELY_CLOSED: HandShape =
    HandShape { thumb: 0.15, index: 0.24, middle: 0.33, ring: 0.38, little: 0.42, spread: 0.12, opposition: 0.2 };

/// One idle hand. Lengths are in arms, so that they suit any body.
struct Idle<'a> {
    trunk: &'a Trunk,
    pelvis: &'a Pelvis,
    side: Side,
    /// Three values from −1 to 1 that change now and then.
    whim: Vec3,
}

pub fn hands(trunk: &Trunk, pelvis: &Pelvis, time: f64, stream: u64) -> [HandGoal; 2] {
    [Side::Left, Side::Right].map(|side| {
        let whim = whims(stream ^ (41 + 8 * side as u64), time / STILL_SECONDS, MOVING_SHARE);
        Idle { trunk, pelvis, side, whim }.goal()
    })
}

impl Idle<'_> {
    fn goal(&self) -> HandGoal {
        let Self { trunk, side, .. } = *self;
        let down = trunk.seated + trunk.lying;
        let lowered = trunk.blend(side, &self.on_thigh(), &self.in_bed(), trunk.lying / down.max(0.001));
        let goal = trunk.blend(side, &self.hanging(), &lowered, down);
        let Some(table) = trunk.table else { return goal };
        // On its way to or from a table, a hand is drawn back before it drops.
        let on_table = self.on_table(table);
        let mut blended = trunk.blend(side, &goal, &on_table, table.nearness);
        blended.palm.y = mix(on_table.palm.y, goal.palm.y, (1.0 - table.nearness).powi(2));
        blended
    }

    /// A vector whose x is outwards, in a frame.
    fn way(&self, frame: Quat, outwards: f32, up: f32, ahead: f32) -> Vec3 {
        frame * Vec3::new(self.side.sign() * outwards, up, ahead)
    }

    fn hand(&self, palm: Vec3, fingers: Vec3, facing: Vec3, shape: HandShape) -> HandGoal {
        let closing = 1.0 + 0.3 * self.whim.z;
        let shape = HandShape {
            middle: shape.middle * closing,
            ring: shape.ring * closing,
            little: shape.little * closing,
            ..shape
        };
        HandGoal {
            palm,
            rotation: hand_rotation(self.side, fingers, facing),
            shape,
            elbow_swivel: 0.0,
            grip: 0.0,
            pivot: Vec3::ZERO,
        }
    }

    fn hanging(&self) -> HandGoal {
        let Self { trunk, pelvis, side, whim } = *self;
        let arm = trunk.arm_length;
        let shoulder = trunk.shoulders[side as usize];
        // The arms go round with the chest, but hang by their own weight.
        let across = (trunk.chest.rotation * Vec3::X + trunk.hips.rotation * Vec3::X).with_y(0.0);
        let level = Quat::from_rotation_y((-across.z).atan2(across.x));
        let over_hips = (shoulder - trunk.hips.translation).dot(self.way(level, 1.0, 0.0, 0.0));
        // It hangs clear of the hip, and of a thigh that steps out to the side.
        let thigh = (trunk.thighs[side as usize] - trunk.hips.translation).dot(self.way(level, 1.0, 0.0, 0.0));
        let widest = smooth_max(trunk.hips_girth.half_width, thigh + 0.1 * arm, 0.05);
        let out = ((widest - over_hips) / arm + 0.1).clamp(0.06, 0.36);
        // Each swings against its own leg, and the elbow bends as it comes forward.
        let swing = -side.sign() * SWING_RADIANS * pelvis.stride;
        let ahead = mix(0.12 + 0.03 * whim.x, 0.02, pelvis.walking) + swing;
        let at_ease = mix(0.973 + 0.008 * whim.y, 0.974, pelvis.walking);
        let length = at_ease - 0.1 * swing.max(0.0).powi(2) / SWING_RADIANS;
        let wrist = shoulder + self.way(level, out, -1.0, ahead).normalize() * arm * length;
        let fingers = self.way(level, out - 0.12, -1.0, 0.14 + 1.4 * ahead).normalize();
        let facing = self.way(level, -1.0, 0.0, -0.45 - 0.15 * whim.y);
        self.hand(wrist + fingers * 0.33 * trunk.hand_length, fingers, facing, LOOSELY_CLOSED)
    }

    fn on_thigh(&self) -> HandGoal {
        let Self { trunk, pelvis, side, whim } = *self;
        let top = trunk.thighs[side as usize];
        let along = (trunk.knees[side as usize] - trunk.hips.translation).normalize();
        let inwards = self.way(pelvis.heading(), -1.0, 0.0, 0.0);
        let along = along.reject_from_normalized(inwards).normalize_or(Vec3::NEG_Y);
        let up = along.cross(pelvis.heading() * Vec3::X);
        let palm = top + (along * (0.07 * whim.x - 0.03) + up * 0.015) * trunk.arm_length;
        let fingers = along + inwards * (0.4 + 0.2 * whim.y) - up * 0.08;
        HandGoal { elbow_swivel: 0.1, ..self.hand(palm, fingers, 0.2 * inwards - up, LAID_DOWN) }
    }

    fn on_table(&self, table: Tabletop) -> HandGoal {
        let Self { trunk, pelvis, side, whim } = *self;
        let level = pelvis.heading();
        let arm = trunk.arm_length;
        // The nearer the table, the more of the forearm lies on it.
        let gap = (table.edge - trunk.hips.translation).with_y(0.0).length() / arm;
        let beyond_edge = (0.8 - gap).clamp(0.16, 0.36) + 0.04 * whim.x - 0.05 * side.sign();
        let palm = table.edge + self.way(level, 0.21 + 0.05 * whim.y, 0.045, beyond_edge) * arm;
        // It slides along with a shoulder that leans far over the table.
        let leant = (trunk.chest.translation - trunk.hips.translation).with_y(0.0);
        let palm = palm + leant * ease(0.2 * arm, 0.6 * arm, leant.length());
        let fingers = self.way(level, -0.75 + 0.2 * whim.y, 0.0, 1.0);
        // It lies on its outer edge, loosely closed.
        let facing = self.way(level, -0.6 - 0.4 * whim.z, -1.0, -0.4);
        HandGoal { elbow_swivel: 0.2, ..self.hand(palm, fingers, facing, LOOSELY_CLOSED) }
    }

    /// The left lies beside the body, and the right on the belly.
    fn in_bed(&self) -> HandGoal {
        let Self { trunk, pelvis, side, whim } = *self;
        let arm = trunk.arm_length;
        if side == Side::Left {
            let level = pelvis.heading();
            let out = trunk.hips_girth.half_width + arm * (0.13 + 0.03 * whim.y);
            let palm = trunk.hips.translation + self.way(level, out, -0.03 * arm, arm * (0.1 + 0.03 * whim.x));
            let goal = self.hand(palm, self.way(level, 0.0, 0.0, 1.0), self.way(level, -0.4, -1.0, 0.0), LAID_DOWN);
            return HandGoal { elbow_swivel: 0.7, ..goal };
        }
        let frame = trunk.hips.rotation;
        let front = trunk.waist_girth.front + 0.03 * arm;
        let palm = trunk.hips.translation + self.way(frame, 0.1 * arm, arm * (0.22 + 0.04 * whim.x), front);
        let goal = self.hand(palm, self.way(frame, -1.0, -0.5, 0.1), self.way(frame, -0.2, 0.0, -1.0), LAID_DOWN);
        HandGoal { elbow_swivel: 0.3, ..goal }
    }
}
