//! Hands that are laid on another person, a thing or a piece of furniture.

use crate::animation::Animator;
use crate::animation::body::{HandGoal, Trunk, hand_rotation};
use crate::knowledge::{CENTIMETRE, TouchedPart, TouchingHand};
use crate::take::{StagedScene, Touch, Touched};
use crate::vocabulary::{HandShape, Side, ease, mix};
use bevy::math::{Quat, Vec3, Vec3Swizzles};
use std::f32::consts::PI;

const CLOSED_CURL: f32 = 0.85;
/// Beyond this curl, the thumb closes over the fingers.
const THUMB_CLOSES_FROM: f32 = 0.4;
const FIST: HandShape = HandShape { thumb: 0.7, opposition: 0.8, spread: 0.0, ..HandShape::RELAXED };
/// The belly is this share of the way from the hips to the chest.
const BELLY_HEIGHT: f32 = 0.4;
/// Hands meet this far below the chests, and at least this far above a table between them.
const MEETING_BELOW_METRES: f32 = 0.16;
const ABOVE_TABLE_METRES: f32 = 0.07;
/// Between people of unlike heights, a hand on the other's chest or back stays this much nearer its own height.
const OWN_HEIGHT_SHARE: f32 = 0.35;
/// A child's hands go no higher on a grown person than this above its own chest.
const HIGHEST_ON_A_BODY_METRES: f32 = 0.12;
/// How far a palm goes from its shoulder in an embrace, in lengths of the arm.
const EMBRACING_REACH: f32 = 0.96;

/// One party to a touch.
struct Toucher<'a> {
    animator: &'a Animator,
    scene: &'a StagedScene,
    touch: &'a Touch,
    actor: &'a str,
    time: f64,
}

pub fn hands(
    animator: &Animator,
    scene: &StagedScene,
    actor: &str,
    trunk: &Trunk,
    time: f64,
    hands: &mut [HandGoal; 2],
) {
    for touch in scene.touches.iter().filter(|touch| (touch.start.seconds()..touch.end.seconds()).contains(&time)) {
        let toucher = Toucher { animator, scene, touch, actor, time };
        let share = touch.share_at(time);
        for side in [Side::Left, Side::Right] {
            let Some((part, way)) = touch.part_of(actor, side).zip(touch.way_from(actor, scene)) else { continue };
            let Some(goal) = toucher.goal(part, side, way) else { continue };
            let hand = &mut hands[side as usize];
            *hand = trunk.blend(side, hand, &goal, share);
            hand.palm += way * Vec3::X * side.sign() * part.swings * CENTIMETRE * (share * PI).sin();
        }
    }
}

impl Toucher<'_> {
    fn other(&self) -> Option<&str> {
        self.touch.other_than(self.actor).map(String::as_str)
    }

    fn trunk_of(&self, name: &str) -> Option<Trunk> {
        // A blow does not follow whoever reels from it.
        let is_a_blow = self.touch.pose.reaction.is_some();
        let time = if is_a_blow { self.time.min(self.touch.contact().seconds()) } else { self.time };
        self.animator.trunk(name, &self.animator.built_skeleton(name, self.scene)?, time)
    }

    fn goal(&self, part: &TouchingHand, side: Side, way: Quat) -> Option<HandGoal> {
        let on_this_side = |(out, up, onwards): (f32, f32, f32)| way * Vec3::new(side.sign() * out, up, onwards);
        let offset = on_this_side(part.at) + on_this_side(self.touch.stroke_at(self.time).into());
        let curl = part.curl.clamp(0.0, 1.0);
        let others = if part.points { CLOSED_CURL } else { curl };
        let thumb = HandShape::RELAXED.towards(FIST, ease(THUMB_CLOSES_FROM, 1.0, others));
        Some(HandGoal {
            palm: self.within_reach(self.origin(part.on, side, way)? + offset * CENTIMETRE, side)?,
            rotation: hand_rotation(side, on_this_side(part.fingers), on_this_side(part.palm)),
            shape: HandShape { index: curl, middle: others, ring: others, little: others, ..thumb },
            elbow_swivel: part.elbow.to_radians(),
            grip: 0.0,
            pivot: Vec3::ZERO,
        })
    }

    /// Two who are breast to breast cannot bend for what their arms fall short of, or they would bend into each other.
    fn within_reach(&self, palm: Vec3, side: Side) -> Option<Vec3> {
        let is_upright =
            |name: &str| self.scene.mark(name).is_some_and(|it| !it.location_at(self.touch.start.seconds()).lying);
        if !self.touch.pose.is_an_embrace() || !self.other().is_some_and(is_upright) {
            return Some(palm);
        }
        let own = self.trunk_of(self.actor)?;
        let shoulder = own.shoulders[side as usize];
        Some(shoulder + (palm - shoulder).clamp_length_max(own.arm_length * EMBRACING_REACH))
    }

    fn origin(&self, part: TouchedPart, side: Side, way: Quat) -> Option<Vec3> {
        if let Touched::Point(point) = self.touch.on {
            return Some(point.into());
        }
        let other = self.trunk_of(self.other()?)?;
        let chest = other.chest.translation;
        Some(match part {
            TouchedPart::Head => other.head.translation,
            TouchedPart::Shoulder => other.shoulders[self.nearer_shoulder(side, way)? as usize],
            TouchedPart::Back => other.chest.transform_point(Vec3::NEG_Z * other.chest_girth.back),
            TouchedPart::Belly => {
                other.hips.translation.lerp(chest, BELLY_HEIGHT)
                    + other.chest.rotation * Vec3::Z * other.waist_girth.front
            }
            TouchedPart::Knee => other.knees[self.nearer_shoulder(side, way)? as usize],
            TouchedPart::Foot => other.ankles[self.nearer_shoulder(side, way)? as usize],
            TouchedPart::Chest | TouchedPart::Thing => {
                let own = self.trunk_of(self.actor)?.chest.translation.y;
                chest.with_y(mix(chest.y, own, OWN_HEIGHT_SHARE).min(own + HIGHEST_ON_A_BODY_METRES))
            }
            TouchedPart::Between => {
                let middle = chest.midpoint(self.trunk_of(self.actor)?.chest.translation);
                let tables = self.scene.set.surfaces().map(|table| table.on_top_near(middle, 0.0));
                let lowest = |top: Vec3| top.y + ABOVE_TABLE_METRES - top.xz().distance(middle.xz());
                middle.with_y(tables.map(lowest).fold(middle.y - MEETING_BELOW_METRES, f32::max))
            }
        })
    }

    /// The other's shoulder that a hand comes to first. It is settled once, so that no sway can change it.
    fn nearer_shoulder(&self, side: Side, way: Quat) -> Option<Side> {
        let theirs = self.scene.mark(self.other()?)?.location_at(self.touch.start.seconds());
        let to_hand = way * Vec3::new(side.sign(), 0.0, -0.5);
        Some(if to_hand.dot(theirs.rotation() * Vec3::X) > 0.0 { Side::Left } else { Side::Right })
    }
}
