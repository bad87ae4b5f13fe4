//! The free floor: how much room there is at a place, and the best place to stand for some purpose.

use super::seats::others_at_rest;
use crate::take::{Furniture, Location, Set, StagedScene, degrees_between, heading, way_of};
use bevy::math::{Vec2, Vec3, Vec3Swizzles};

/// A body's radius, and the clearance from its middle with which somebody stands at ease.
pub const BODY_METRES: f32 = 0.25;
pub const AT_EASE_METRES: f32 = 0.24;
/// From the hips to a sitter's knees, and to the feet of somebody whose legs lie level.
const KNEES_METRES: f32 = 0.38;
const FEET_METRES: f32 = 0.75;
/// A body is turned this far from its partner towards the camera, as on a stage, so that its face is seen.
const CHEAT_DEGREES: f32 = 24.0;
/// Nobody turns further upstage than this to talk.
const UPSTAGE_DEGREES: f32 = 120.0;
/// Somebody who stands within this of another, across the picture, hides them or is hidden.
const MASKING_METRES: f32 = 0.5;
const DIRECTIONS: u8 = 24;

/// From a point of the floor to the outline of a piece. It is negative inside.
pub fn footprint_distance(furniture: &Furniture, point: Vec2) -> f32 {
    let from = point - Vec3::from(furniture.position).xz();
    let front = way_of(furniture.facing);
    let beyond = Vec2::new(from.perp_dot(front), from.dot(front)).abs() - Vec3::from(furniture.size).xz() / 2.0;
    beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0)
}

pub fn bounds_clearance(set: &Set, point: Vec2) -> f32 {
    (point - Vec2::from(set.bounds.low)).min(Vec2::from(set.bounds.high) - point).min_element()
}

/// From a point to the nearest furniture or edge.
pub fn furniture_clearance(set: &Set, point: Vec2) -> f32 {
    let blocking = set.furniture.iter().filter(|furniture| furniture.blocks);
    blocking.map(|furniture| footprint_distance(furniture, point)).fold(bounds_clearance(set, point), f32::min)
}

/// The middles of the circles of floor that somebody covers.
pub fn circles(location: &Location) -> impl Iterator<Item = Vec2> + use<> {
    let ahead = way_of(location.facing);
    let lower_body = location.seat.map(|seat| {
        let hips = Vec3::from(seat.position).xz();
        let feet = if seat.legs_up { FEET_METRES } else { KNEES_METRES };
        [hips, hips + ahead * feet / 2.0, hips + ahead * feet]
    });
    lower_body.into_iter().flatten().chain([location.ground()])
}

/// The facing with which somebody at `from` deals with what is at `to`, opened towards the camera.
pub fn opened(from: Vec2, to: Vec2) -> f32 {
    let facing = heading(to - from);
    (facing - facing.signum() * CHEAT_DEGREES.min(facing.abs() / 3.0)).clamp(-UPSTAGE_DEGREES, UPSTAGE_DEGREES)
}

/// The floor as one actor finds it, once the others have got to where they are going.
pub struct Space<'a> {
    pub set: &'a Set,
    pub others: Vec<Location>,
}

impl<'a> Space<'a> {
    pub fn for_actor(staged: &'a StagedScene, actor: &str) -> Self {
        Self { set: &staged.set, others: others_at_rest(staged, actor).collect() }
    }

    pub fn clearance(&self, point: Vec2) -> f32 {
        let people = self.others.iter().flat_map(circles).map(|middle| middle.distance(point) - BODY_METRES);
        people.fold(furniture_clearance(self.set, point), f32::min)
    }

    pub fn within_bounds(&self, point: Vec2) -> Vec2 {
        point.min(Vec2::from(self.set.bounds.high) - BODY_METRES).max(Vec2::from(self.set.bounds.low) + BODY_METRES)
    }

    /// Nobody stops in a doorway unasked.
    fn is_free(&self, point: Vec2) -> bool {
        const DOORWAY_METRES: f32 = 1.0;
        let mut doors = self.set.doors.iter().map(|door| Vec3::from(door.position).xz());
        doors.all(|door| door.distance(point) > DOORWAY_METRES) && self.clearance(point) >= AT_EASE_METRES
    }

    /// The cheapest free place on circles round a point. Wider ones are tried until they can be no cheaper.
    fn best_round(&self, middle: Vec2, radius: f32, cost: impl Fn(Vec2) -> f32) -> Option<Vec2> {
        const STEP_METRES: f32 = 0.12;
        const WIDENING: f32 = 1.12;
        /// Whoever is to be within an arm's length cares far more for the distance than for the picture.
        const ARMS_LENGTH_METRES: f32 = 0.9;
        let cost_a_metre = if radius < ARMS_LENGTH_METRES { 14.0 } else { 4.0 };
        let widest = Vec2::from(self.set.bounds.high).distance(self.set.bounds.low.into());
        let mut best: Option<(f32, Vec2)> = None;
        let mut beyond = 0.0;
        while beyond < widest && best.is_none_or(|(least, _)| least > cost_a_metre * beyond) {
            for direction in 0..DIRECTIONS {
                let point = middle + way_of(360.0 * f32::from(direction) / f32::from(DIRECTIONS)) * (radius + beyond);
                let cost = cost_a_metre * beyond + cost(point);
                if best.is_none_or(|(least, _)| cost < least) && self.is_free(point) {
                    best = Some((cost, point));
                }
            }
            beyond = beyond * WIDENING + STEP_METRES;
        }
        best.map(|(_, point)| point)
    }

    /// That very place if it is free, or else the nearest that is.
    pub fn spot_near(&self, wanted: Vec2) -> Vec2 {
        if self.clearance(wanted) >= AT_EASE_METRES {
            return wanted;
        }
        self.best_round(wanted, 0.0, |_| 0.0).unwrap_or(wanted)
    }

    /// Where somebody gets up to from a seat: the usual place or, if somebody stands there, as near as can be without
    /// going through them.
    pub fn room_to_rise(&self, seated: Vec2, usual: Vec2) -> Vec2 {
        const APART_METRES: f32 = 0.36;
        const SQUEEZED_METRES: f32 = 0.12;
        let passes = |at: &Vec2| {
            let is_clear = |point: Vec2| self.others.iter().all(|other| other.ground().distance(point) >= APART_METRES);
            [0.4, 0.7, 1.0].into_iter().all(|share| is_clear(seated.lerp(*at, share)))
        };
        if passes(&usual) {
            return usual;
        }
        let round = |metres: f32| (0..12_u8).map(move |step| usual + way_of(30.0 * f32::from(step)) * metres);
        let mut places = [0.1, 0.2, 0.3, 0.45].into_iter().flat_map(round).filter(passes);
        places.find(|at| furniture_clearance(self.set, *at) >= SQUEEZED_METRES).unwrap_or_else(|| self.spot_near(usual))
    }

    /// A place about `metres` from a person or a thing, for somebody who comes from `from`: level with it across the
    /// picture, so that both are seen, and neither behind a person's back nor hiding anybody.
    pub fn spot_by(&self, target: Vec2, metres: f32, from: Option<Vec2>) -> Vec2 {
        const FOR_A_METRE_WALKED: f32 = 0.3;
        const FOR_GOING_ROUND: f32 = 2.0;
        const FOR_DEPTH: f32 = 0.7;
        const FOR_DOWNSTAGE: f32 = 0.6;
        const FOR_MASKING: f32 = 0.9;
        const FOR_A_BACK: f32 = 1.6;
        const FOR_GOING_PAST: f32 = 0.9;
        let person = self.others.iter().find(|other| other.ground().distance(target) < BODY_METRES);
        let cost = |point: Vec2| {
            let way = (point - target).normalize_or_zero();
            let masked = self.others.iter().filter(|other| (other.position[0] - point.x).abs() < MASKING_METRES);
            let behind = person.map_or(0.0, |it| degrees_between(it.facing, heading(way)).abs() / 90.0 - 1.0);
            FOR_A_METRE_WALKED * from.map_or(0.0, |from| from.distance(point))
                + FOR_GOING_ROUND * f32::from(from.is_some_and(|from| self.has_a_table_between(from, point)))
                + FOR_GOING_PAST * from.map_or(0.0, |from| way.dot((target - from).normalize_or_zero()).max(0.0))
                + FOR_DEPTH * way.y.abs() * f32::from(person.is_some())
                + FOR_DOWNSTAGE * way.y.max(0.0)
                + FOR_MASKING * masked.take(2).count() as f32
                + FOR_A_BACK * behind.max(0.0)
        };
        self.best_round(target, metres, cost).or(from).unwrap_or(target)
    }

    fn has_a_table_between(&self, from: Vec2, to: Vec2) -> bool {
        let covers = |table: &Furniture, share: &f32| footprint_distance(table, from.lerp(to, *share)) < 0.0;
        let mut tables = self.set.furniture.iter().filter(|furniture| furniture.surface);
        tables.any(|table| [0.3, 0.5, 0.7].iter().any(|share| covers(table, share)))
    }

    /// Whether one can go straight from one place to another with this much clearance all the way.
    pub fn is_open(&self, from: Vec2, to: Vec2, clearance: f32) -> bool {
        const STEP_METRES: f32 = 0.08;
        let steps = (from.distance(to) / STEP_METRES).ceil().max(1.0);
        (1..=steps as usize).all(|step| self.clearance(from.lerp(to, step as f32 / steps)) >= clearance)
    }
}
