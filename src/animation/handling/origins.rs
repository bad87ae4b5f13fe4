//! Finds what a prop's pose is measured from: the holder's own body, somebody else, a surface or another thing.

use super::holder::Holder;
use super::poses::CARRIED;
use super::resting::at_rest;
use crate::knowledge::{Bulk, CENTIMETRE, Grasp, PoseOrigin};
use crate::take::{FLOOR, PlacedProp, PropUse};
use crate::vocabulary::Millis;
use bevy::math::{EulerRot, Quat, Vec3, vec3};

/// Nothing is worked on further along the floor than this.
pub const FURTHEST_WORKED_METRES: f32 = 0.8;
/// Nothing is poured further than this from the chest.
const FURTHEST_POURED_METRES: f32 = 0.7;
/// An arm that aims keeps at least this share of its way ahead, and goes no further than this share of the distance.
const LEAST_AHEAD: f32 = 0.4;
const MOST_OF_THE_WAY: f32 = 0.42;
/// It is aimed this far below the eyes.
const AIMED_BELOW_METRES: f32 = 0.2;
/// With nobody to aim at, it is aimed well ahead.
const NO_TARGET: Vec3 = vec3(0.0, 0.0, 10.0);

impl Holder<'_> {
    /// The point that a pose names, and the turn of its landmark within the bearing.
    pub fn landmark(&self, used: &PropUse) -> (Vec3, Quat) {
        let (pose, towards) = (&used.pose, used.towards.as_deref());
        let trunk = self.trunk;
        let offset = Vec3::from(pose.at) * CENTIMETRE;
        let within_bearing = |rotation: Quat| {
            let turn = self.bearing.inverse() * rotation;
            if turn.w < 0.0 { -turn } else { turn }
        };
        match pose.from {
            PoseOrigin::Chest => {
                (trunk.chest.transform_point(self.reached(offset)), within_bearing(trunk.chest.rotation))
            }
            PoseOrigin::Head => {
                let point = trunk.head.transform_point(offset.with_x(offset.x * self.outwards()));
                // A wrist cannot follow a head back on to its pillow.
                (point, within_bearing(trunk.head.rotation).slerp(Quat::IDENTITY, 0.8 * trunk.lying))
            }
            PoseOrigin::Vessel => {
                let chest = trunk.chest.translation;
                let brim = towards.and_then(|name| self.brim_of(name, used));
                let way = brim.map_or(self.bearing * CARRIED.with_x(0.0), |brim| brim - chest);
                (
                    chest + way.clamp_length_max(FURTHEST_POURED_METRES) + self.bearing * self.reached(offset),
                    Quat::IDENTITY,
                )
            }
            PoseOrigin::Surface | PoseOrigin::Floor | PoseOrigin::Thing | PoseOrigin::Other => {
                let in_the_air = trunk.chest.translation + self.bearing * self.reached(CARRIED.with_x(0.0));
                let point = self.worked_on(used).unwrap_or(in_the_air);
                let (point, offset) = match self.down_the_lying(used) {
                    Some(down) => (point - down * offset.y, vec3(0.0, -offset.z, 0.0)),
                    None => (point, offset),
                };
                (point + self.bearing * offset.with_x(offset.x * self.outwards()), Quat::IDENTITY)
            }
            PoseOrigin::Aim => {
                let [left, right] = trunk.shoulders;
                let shoulder = right.lerp(left, (self.outwards() + 1.0) / 2.0);
                let target = towards.filter(|name| *name != self.carry.by).and_then(|name| self.target(name));
                let way = target.map_or(NO_TARGET, |at| self.bearing.inverse() * (at - shoulder));
                let distance = way.length();
                let way = way.with_z(way.z.max(LEAST_AHEAD * distance)).normalize_or(Vec3::Z);
                let frame = Quat::from_euler(EulerRot::YXZ, way.x.atan2(way.z), -way.y.asin(), 0.0);
                let offset = self.reached(offset);
                (
                    shoulder
                        + self.bearing
                            * frame
                            * offset.with_z(offset.z.min((MOST_OF_THE_WAY * distance).max(CARRIED.z))),
                    frame,
                )
            }
        }
    }

    /// The way from the eyes to the hips of somebody who is tended as they lie.
    fn down_the_lying(&self, used: &PropUse) -> Option<Vec3> {
        let other = self.scene.mark(used.towards.as_ref()?).filter(|_| used.pose.from == PoseOrigin::Other)?;
        let location = Some(other.location_at(used.start.seconds())).filter(|it| it.lying)?;
        (Vec3::from(location.seat?.position) - Vec3::from(location.position)).try_normalize()
    }

    fn worked_on(&self, used: &PropUse) -> Option<Vec3> {
        let eyes_of = |name: &str| Some(Vec3::from(self.scene.mark(name)?.location_at(self.time).position));
        let own = eyes_of(self.carry.by)?;
        let point = match used.pose.from {
            PoseOrigin::Floor => own.with_y(FLOOR),
            PoseOrigin::Other => eyes_of(used.towards.as_ref()?)?,
            PoseOrigin::Thing => self.top_of(self.scene.prop(used.towards.as_ref()?)?, used.start)?,
            _ => used.point?.into(),
        };
        // Somebody who walks away takes the work along.
        Some(own.with_y(point.y) + (point - own).with_y(0.0).clamp_length_max(FURTHEST_WORKED_METRES))
    }

    /// The top of a thing that lies still, or is in the other hand, as a use begins.
    pub fn top_of(&self, prop: &PlacedProp, begun: Millis) -> Option<Vec3> {
        // Two things cannot each go where the other is.
        let is_led = prop.uses.iter().any(|used| used.pose.from == PoseOrigin::Thing);
        let place = match prop.carry_at(begun) {
            Some(carry) if carry.by == self.carry.by && !is_led => {
                let holder = Holder::new(self.scene, carry, self.trunk, self.time);
                holder.place(&holder.held())
            }
            _ => prop.whereabouts_at(begun).resting_place().map(|_| at_rest(prop, self.scene, begun, self.time))?,
        };
        let bulk = Bulk::of(&prop.model).turned(place.rotation);
        let is_a_page = matches!(prop.grip().grasp, Grasp::Pinch | Grasp::Palm);
        Some(place.translation + if is_a_page { bulk.middle() } else { bulk.middle().with_y(bulk.high.y) })
    }

    fn brim_of(&self, vessel: &str, used: &PropUse) -> Option<Vec3> {
        let height = Bulk::of(&self.scene.prop(vessel)?.model).high.y;
        Some(Vec3::from(self.scene.destination_of(vessel, used.start)?) + Vec3::Y * height)
    }

    pub fn target(&self, name: &str) -> Option<Vec3> {
        let eyes = self.scene.mark(name).map(|mark| Vec3::from(mark.location_at(self.time).position));
        let thing = || self.scene.prop(name)?.whereabouts_at(self.carry.taken).resting_place();
        eyes.map(|eyes| eyes - Vec3::Y * AIMED_BELOW_METRES).or_else(thing)
    }
}
