//! Getting up on furniture: perching on a table's edge, and standing on a stool or a ladder.

use super::Floorplan;
use super::journeys::Stand;
use super::seats::{Berth, Stature};
use super::space::{AT_EASE_METRES, Space};
use super::traffic::Journey;
use crate::reading::{Nearness, Placement};
use crate::take::{FLOOR, Location, Motion, degrees_between, heading, way_of};
use crate::vocabulary::rounded;
use bevy::math::{Vec2, Vec3, Vec3Swizzles};
use std::ops::RangeInclusive;

/// The heights of what can be perched on, and of what can be stepped up on.
const PERCH_METRES: RangeInclusive<f32> = 0.25..=1.05;
const HIGHEST_STEP_METRES: f32 = 0.8;
/// A percher's hips are this far in from the edge.
const FROM_THE_EDGE_METRES: f32 = 0.14;
/// One stands this far from a piece before getting up on it, and after getting down.
const BEFORE_IT_METRES: f32 = 0.27;
const STEPPING_DOWN_METRES: f32 = 0.62;
/// What it costs to be turned right round from the camera, in metres walked.
const FOR_FACING_UPSTAGE: f32 = 3.0;

impl Stature {
    fn aloft(&self, feet: Vec3, facing: f32) -> Location {
        let raised = rounded(feet.y - FLOOR);
        let mut location = Location { raised, ..self.standing(feet.xz(), degrees_between(0.0, facing)) };
        location.position[1] = rounded(location.position[1] + raised);
        location
    }
}

impl Floorplan {
    /// The edge of the table or the counter that somebody sits `On`. `None` if it has seats of its own.
    pub(super) fn perch(&self, placement: &Placement, space: &Space, near: Vec2) -> Option<Berth> {
        let index = self.piece_named(placement, near).filter(|_| placement.nearness == Nearness::On)?;
        let block = space.set.furniture[index].block();
        let has_seats = self.berths.iter().any(|berth| berth.furniture == Some(index));
        if has_seats || !space.set.furniture[index].blocks || !PERCH_METRES.contains(&(block.top() - FLOOR)) {
            return None;
        }
        let on_an_edge = |(outwards, along): (Vec3, f32)| {
            let edge = (outwards + Vec3::Y.cross(outwards) * along) * block.half;
            let edge = (block.centre + block.rotation * edge).with_y(block.top());
            let way = block.rotation * outwards;
            Berth {
                furniture: Some(index),
                group: index,
                hips: edge - way * FROM_THE_EDGE_METRES,
                facing: heading(way.xz()),
                from: (edge + way * BEFORE_IT_METRES).xz(),
                ..Berth::default()
            }
        };
        let sides = [Vec3::Z, Vec3::X, Vec3::NEG_X, Vec3::NEG_Z].into_iter();
        let berths = sides.flat_map(|side| [0.0, -0.5, 0.5].map(|along| (side, along))).map(on_an_edge);
        let cost = |berth: &Berth| berth.from.distance(near) + FOR_FACING_UPSTAGE * berth.facing.abs() / 180.0;
        berths.filter(|it| space.clearance(it.from) >= AT_EASE_METRES).min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    /// Where one stands before climbing a piece, and where one is on top.
    pub(super) fn way_up(
        &self,
        placement: &Placement,
        space: &Space,
        stature: Stature,
        near: Vec2,
    ) -> Option<(Stand, Location)> {
        let index = self.piece_named(placement, near)?;
        let (furniture, usage) = (&space.set.furniture[index], &self.uses[index]);
        let half = Vec3::from(furniture.size).xz() / 2.0;
        let (at, feet) = match usage.climbed_to {
            Some(feet) => {
                let foot = Vec3::from(furniture.position).xz() + way_of(furniture.facing) * (half.y + BEFORE_IT_METRES);
                (space.spot_near(foot), feet)
            }
            None => {
                let feet = usage.top.on_top_near(Vec3::new(near.x, 0.0, near.y), BEFORE_IT_METRES);
                (space.spot_by(feet.xz(), 2.0 * BEFORE_IT_METRES, Some(near)), feet)
            }
        };
        let can_be_climbed = usage.climbed_to.is_some() || furniture.blocks && feet.y - FLOOR <= HIGHEST_STEP_METRES;
        let facing = heading(feet.xz() - at);
        can_be_climbed.then(|| (Stand { at, facing }, stature.aloft(feet, facing)))
    }

    pub(super) fn climb(&self, journey: &mut Journey, placement: &Placement, space: &Space) {
        self.get_up(journey, space);
        if let Some((foot, top)) = self.way_up(placement, space, journey.stature, journey.here().ground()) {
            self.walk(journey, foot, space);
            journey.add(Motion::Walk, &[], top);
        }
    }
}

/// Backwards, the way that one came up.
pub(super) fn climb_down(journey: &mut Journey, space: &Space) {
    let here = journey.here();
    let at = space.spot_near(here.ground() - way_of(here.facing) * STEPPING_DOWN_METRES);
    journey.add(Motion::StepBack, &[], journey.stature.standing(at, here.facing));
}
