//! Where a hand takes a prop and leaves it: on a surface, in a pocket, or midway to another hand.

use super::holder::{ABOUT_TURN, Held, Holder};
use super::origins::FURTHEST_WORKED_METRES;
use super::resting::at_rest;
use crate::knowledge::{Bulk, CENTIMETRE, Grasp, PoseOrigin, Rests};
use crate::take::{PlacedProp, PropPlace, PropUse, StagedScene, Whereabouts, heading, way_of};
use crate::vocabulary::{Millis, mix};
use bevy::math::{Quat, Vec2, Vec3, Vec3Swizzles, vec3};

/// The seconds for which a hand is still on each side of taking a thing or letting it go.
const DWELL_SECONDS: f32 = 0.08;
const HANDOVER_DWELL_SECONDS: f32 = 0.25;
/// A grip lower than this above its surface leaves no room for a hand beside it.
const LOWEST_SIDE_GRIP_METRES: f32 = 0.035;
/// Hands meet this far below the eyes, and further for a thing that hangs. Those side by side meet this far ahead.
const MEETING_BELOW_METRES: f32 = 0.36;
const HANGING_BELOW_METRES: f32 = 0.55;
const MEETING_AHEAD_METRES: f32 = 0.25;
/// They meet this share of the way nearer to one whose eyes are a metre lower, and that if both sit.
const TO_THE_LOWER_A_METRE: [f32; 2] = [0.3, 1.1];
/// They meet this far above any surface that is this near.
const ABOVE_SURFACE_METRES: f32 = 0.08;
const NEAR_SURFACE_METRES: f32 = 0.25;

/// Where a prop's grip is as it passes between two people.
fn meeting(scene: &StagedScene, prop: &PlacedProp, people: [&str; 2], time: Millis) -> Option<Vec3> {
    let grip = prop.grip();
    let below = if grip.grasp == Grasp::Hang { HANGING_BELOW_METRES } else { MEETING_BELOW_METRES };
    let offered = |name: &str| {
        let location = scene.mark(name)?.location_at(time.seconds());
        Some(Vec3::from(location.position) + location.rotation() * vec3(0.0, -below, MEETING_AHEAD_METRES))
    };
    // The lower of the two has the shorter reach, whether small or seated. Between two who sit, it can only be size.
    let sits = |name: &str| scene.mark(name).is_some_and(|mark| !mark.location_at(time.seconds()).standing);
    let a_metre = TO_THE_LOWER_A_METRE[usize::from(people.into_iter().all(sits))];
    let [one, other] = [offered(people[0])?, offered(people[1])?];
    let middle = one.lerp(other, (0.5 + a_metre * (one.y - other.y)).clamp(0.25, 0.75));
    let depth = grip.at.1 * CENTIMETRE - Bulk::of(&prop.model).low.y;
    let beneath = scene.set.surfaces().map(|surface| surface.on_top_near(middle, 0.0));
    let beneath = beneath.filter(|top| top.xz().distance(middle.xz()) < NEAR_SURFACE_METRES);
    Some(middle.with_y(beneath.map(|top| top.y + depth + ABOVE_SURFACE_METRES).fold(middle.y, f32::max)))
}

impl Holder<'_> {
    pub fn dwell_at(&self, place: &Whereabouts) -> f32 {
        if matches!(place, Whereabouts::Held { .. }) { HANDOVER_DWELL_SECONDS } else { DWELL_SECONDS }
    }

    /// The prop and the hand at the moment when it comes from a place, or goes there.
    pub fn station(&self, place: &Whereabouts, time: Millis) -> Held {
        match place {
            Whereabouts::Resting { .. } => self.on_surface(time),
            Whereabouts::Pocketed { by } if by == self.carry.by => {
                self.in_its_container(time).unwrap_or_else(|| self.in_pocket())
            }
            Whereabouts::Worn { by } => self.on_the_body(by).unwrap_or_else(|| self.in_pocket()),
            Whereabouts::Held { by } | Whereabouts::Pocketed { by } => {
                self.handed_over(by, time).unwrap_or_else(|| self.in_pocket())
            }
        }
    }

    /// Held out towards where it is to land.
    pub fn letting_go(&self, landing: &PropPlace) -> Held {
        const HELD_OUT_METRES: f32 = 0.22;
        let carried = self.carried();
        let Whereabouts::Resting { position } = landing.whereabouts else { return carried };
        let way = (Vec3::from(position) - carried.grip).with_y(0.0).clamp_length_max(HELD_OUT_METRES);
        Held { grip: carried.grip + way + Vec3::Y * way.length() / 2.0, ..carried }
    }

    fn on_surface(&self, time: Millis) -> Held {
        let prop = self.carry.prop;
        let lies_there = if time == self.carry.taken { time - Millis(1) } else { time };
        let place = at_rest(prop, self.scene, lies_there, time.seconds());
        let grip = place.transform_point(self.grip_point());
        let is_upright = self.grip.rests == Rests::Base && place.up().y > 0.9;
        let has_room = self.depth_below_grip(place.rotation) >= LOWEST_SIDE_GRIP_METRES;
        let is_from_the_side = is_upright && has_room && !self.is_flat() || self.grip.grasp == Grasp::Both;
        let reach = self.reach_to(grip, time);
        let clasps =
            self.clasps(|clasper| if is_from_the_side { clasper.usual(reach) } else { clasper.overhand(reach) });
        Held { grip, turn: self.turn_of(place.rotation, time), clasps, shown: 1.0 }
    }

    /// A hat comes off whole. A coat cannot, and grows from the shoulder.
    fn on_the_body(&self, wearer: &str) -> Option<Held> {
        const ON_ANOTHER_CENTIMETRES: (f32, f32, f32) = (0.0, -20.0, -12.0);
        let mut pose = self.carry.prop.worn_at.clone()?;
        let shown = f32::from(pose.from == PoseOrigin::Head);
        if wearer != self.carry.by {
            pose.at = if pose.from == PoseOrigin::Head { pose.at } else { ON_ANOTHER_CENTIMETRES };
            pose.from = PoseOrigin::Other;
        }
        let time = self.carry.taken;
        let wearing = PropUse { start: time, end: time, pose, towards: Some(wearer.to_owned()), point: None };
        Some(Held { shown, ..self.posed(&wearing, 0.0) })
    }

    /// At the mouth of the bag or the box that it is kept in, if that is in the other hand or lies within reach.
    fn in_its_container(&self, time: Millis) -> Option<Held> {
        let container = self.scene.prop(self.carry.prop.kept_in.as_ref()?).filter(|it| it.kept_in.is_none())?;
        let is_near = |at: Vec3, from: Vec2| at.xz().distance(from) <= FURTHEST_WORKED_METRES;
        let here = self.scene.mark(self.carry.by)?.location_at(time.seconds()).ground();
        let is_at_hand = match container.carry_at(time) {
            Some(carry) => !carry.occupies(self.carry.hand) && container.grip().grasp != Grasp::Hang,
            None => is_near(container.whereabouts_at(time).resting_place()?, here),
        };
        let grip = self.top_of(container, time).filter(|_| is_at_hand)?;
        let clasps = self.clasps(|clasper| clasper.overhand(self.bearing));
        Some(Held { grip, clasps, shown: 0.0, ..self.carried() })
    }

    /// At the hip or, behind a table, at the breast.
    fn in_pocket(&self) -> Held {
        let trunk = self.trunk;
        let outwards = self.carry.hand.sign();
        let across = trunk.table.map_or(0.0, |table| table.nearness).max(trunk.seated).max(trunk.lying);
        let hip = trunk.hips.transform_point(vec3(outwards * trunk.hips_girth.half_width, -0.03, 0.07));
        let breast = trunk.chest.transform_point(vec3(-outwards * 0.07, 0.0, trunk.chest_girth.front));
        let clasps = self.clasps(|clasper| clasper.delving(self.bearing, across));
        let bowed = self.bearing * Vec3::Z * mix(0.0, 0.5, across * (1.0 - across));
        Held { grip: hip.lerp(breast, across) + bowed, clasps, shown: 0.0, ..self.carried() }
    }

    /// Upright between the two and, if one hand can hold it, with its front to the house.
    fn handed_over(&self, other: &str, time: Millis) -> Option<Held> {
        let by = self.carry.by;
        let grip = meeting(self.scene, self.carry.prop, [by, other], time)?;
        let ground = |name: &str| Some(self.scene.mark(name)?.location_at(time.seconds()).ground());
        let is_giving = time != self.carry.taken;
        let to_giver = (ground(by)? - ground(other)?) * if is_giving { 1.0 } else { -1.0 };
        let to_house = if to_giver.perp().y < 0.0 { -to_giver.perp() } else { to_giver.perp() };
        let is_bulky = matches!(self.grip.grasp, Grasp::Both | Grasp::Hang);
        let rotation = Quat::from_rotation_y(heading(if is_bulky { to_giver } else { to_house }).to_radians());
        let reach = self.reach_to(grip, time);
        let clasps = self.clasps(|clasper| match self.grip.grasp {
            Grasp::Palm | Grasp::Pinch => clasper.edgeways(reach),
            Grasp::Hang => clasper.overhand(reach),
            Grasp::Wrap | Grasp::Both => clasper.usual(reach),
        });
        Some(Held { grip, turn: self.turn_of(rotation, time), clasps, shown: 1.0 })
    }

    fn facing_at(&self, time: Millis) -> f32 {
        self.scene.mark(self.carry.by).map_or(0.0, |mark| mark.location_at(time.seconds()).facing)
    }

    /// Level, and along the arm that reaches for a point.
    fn reach_to(&self, point: Vec3, time: Millis) -> Quat {
        let Some(mark) = self.scene.mark(self.carry.by) else { return self.bearing };
        let location = mark.location_at(time.seconds());
        let way = (point.xz() - location.ground()).normalize_or_zero() * 2.0 + way_of(location.facing);
        Quat::from_rotation_y(heading(way).to_radians())
    }

    /// A rotation in the world as a turn. Its sign is settled by how the holder stands at `time`, and not by its sway.
    fn turn_of(&self, rotation: Quat, time: Millis) -> Quat {
        let within = |bearing: Quat| bearing.inverse() * rotation * ABOUT_TURN.inverse();
        let settled = within(Quat::from_rotation_y(self.facing_at(time).to_radians()));
        let turn = within(self.bearing);
        if turn.dot(settled) * settled.w.signum() < 0.0 { -turn } else { turn }
    }
}
