//! A foot that leaves its place for a deed: to kick, to stamp, or to be wiped on a mat.

use super::feet::{Foot, bump};
use crate::knowledge::CENTIMETRE;
use crate::take::{StagedScene, Touch};
use bevy::math::{Quat, Vec3};

/// It clears the floor by this much on its way out and back.
const LIFT_METRES: f32 = 0.04;
/// Its toes drop by this much for each metre that it is raised.
const DROOP_DEGREES_A_METRE: f32 = 45.0;

pub struct Kick {
    touch: Touch,
    /// Level, with +Z towards what is kicked.
    way: Quat,
}

impl Kick {
    pub fn all_of(actor: &str, scene: &StagedScene) -> Vec<Self> {
        let own = scene.touches.iter().filter(|touch| touch.by == actor && touch.pose.foot.is_some());
        own.filter_map(|touch| Some(Self { way: touch.way_from(actor, scene)?, touch: touch.clone() })).collect()
    }

    pub fn move_right_foot(&self, foot: &mut Foot, time: f64) {
        let share = self.touch.share_at(time);
        let Some(place) = self.touch.pose.foot.filter(|_| share > 0.0) else { return };
        let offset = (Vec3::from(place) + self.touch.stroke_at(time)) * CENTIMETRE * share;
        let rise = offset.y.max(0.0) + LIFT_METRES * bump(share);
        foot.ankle += self.way * Vec3::new(-offset.x, rise, offset.z);
        foot.pitch += DROOP_DEGREES_A_METRE * rise;
        foot.swinging = foot.swinging.max(share);
    }
}
