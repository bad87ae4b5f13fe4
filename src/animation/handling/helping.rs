//! The hand that does not hold a prop, but helps in its use.

use super::holder::{Held, Holder};
use super::poses::SETTLING_SECONDS;
use crate::animation::body::{HandGoal, hand_rotation};
use crate::knowledge::Help;
use crate::take::PropUse;
use crate::vocabulary::{HandShape, Side, ease};
use bevy::math::{Vec3, vec3};

/// A hand that works at a thing goes this far up and down it, and one that taps it this far off, this fast.
const WORKING_METRES: f32 = 0.035;
const TAPPING_METRES: f32 = 0.015;
const RADIANS_A_SECOND: f32 = 8.0;
/// The second hand on a long handle is this far above the first.
const UP_THE_HANDLE_METRES: f32 = 0.3;
/// From the palm to a pointing finger's tip, in lengths of the hand.
const TO_THE_FINGERTIP: f32 = 0.66;
const POINTING: HandShape =
    HandShape { thumb: 0.6, index: 0.1, middle: 0.8, ring: 0.85, little: 0.85, spread: 0.0, opposition: 0.8 };

impl Holder<'_> {
    /// Where the other hand is, and how far it has given itself to that.
    pub fn helping_hand(&self, held: &Held) -> Option<(HandGoal, f32)> {
        let side = self.carry.hand.opposite();
        let is_now = |used: &&PropUse| (used.start.seconds()..used.end.seconds()).contains(&self.time);
        let mut uses = self.carry.prop.uses.iter().filter(is_now).filter(|_| !self.carry.occupies(side));
        let (used, help) = uses.find_map(|used| Some((used, used.pose.help?)))?;
        if self.scene.hand_is_busy(self.carry.by, side, used.start, used.end) {
            return None;
        }
        let swing = (self.seconds_since(used.start) * RADIANS_A_SECOND).sin();
        let place = self.place(held);
        let clasping = |point: Vec3| held.clasps[side as usize].goal(place.transform_point(point));
        let goal = match help {
            Help::Works => {
                let edge = if side == Side::Left { self.bulk.low.x } else { self.bulk.high.x };
                let height = self.bulk.size().y / 4.0 + swing * WORKING_METRES;
                clasping(self.bulk.middle().with_x(edge) + Vec3::Y * height)
            }
            Help::Steadies => {
                let is_held_high = self.grip_point().y > self.bulk.middle().y;
                let room = if is_held_high { self.bulk.high.y - self.grip_point().y } else { UP_THE_HANDLE_METRES };
                let along = if room < UP_THE_HANDLE_METRES / 2.0 { -1.0 } else { 1.0 } * UP_THE_HANDLE_METRES;
                clasping(self.grip_point() + Vec3::Y * along.min(room))
            }
            Help::Taps => {
                let fingers = self.bearing * vec3(-0.7 * side.sign(), -0.35, 0.6).normalize();
                let front = place.transform_point(self.bulk.middle().with_z(self.bulk.high.z));
                let back = TO_THE_FINGERTIP * self.trunk.hand_length + TAPPING_METRES * (1.0 + swing);
                let rotation = hand_rotation(side, fingers, Vec3::NEG_Y);
                HandGoal {
                    palm: front - fingers * back,
                    rotation,
                    shape: POINTING,
                    pivot: Vec3::ZERO,
                    ..clasping(front)
                }
            }
        };
        let inside = self.seconds_since(used.start).min(-self.seconds_since(used.end));
        Some((HandGoal { grip: 0.0, ..goal }, ease(0.0, SETTLING_SECONDS, inside)))
    }
}
