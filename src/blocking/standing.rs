//! Where somebody stands so as to be where the script says: by a person, at furniture or against it.

use super::Floorplan;
use super::journeys::{MOST_TURNED_DEGREES, Stand, TALKING_METRES};
use super::space::{AT_EASE_METRES, BODY_METRES, Space, bounds_clearance, opened};
use crate::reading::{Landmark, Nearness, Placement};
use crate::take::{Furniture, Set, StagedScene, degrees_between, heading, way_of};
use bevy::math::{Vec2, Vec3, Vec3Swizzles};

/// From a piece of furniture to somebody who is at it, and to somebody who leans on it.
const AT_FURNITURE_METRES: f32 = 0.36;
const LEANING_METRES: f32 = 0.25;
/// Whoever works at a front stands this far to one side, so that both it and the face are seen.
const TO_ONE_SIDE_METRES: f32 = 0.3;
/// Places along a front are tried this far apart.
const STEP_METRES: f32 = 0.15;
/// A piece that is wider than this, such as a wall, has no middle that matters.
const WIDEST_WITH_A_MIDDLE_METRES: f32 = 2.2;
// What a metre costs: walked, from the piece's middle, and downstage.
const FOR_WALKING: f32 = 0.4;
const FOR_THE_MIDDLE: f32 = 2.0;
const FOR_DOWNSTAGE: f32 = 0.4;

impl Floorplan {
    /// `None` if the set has no such place.
    pub(super) fn stand_for(
        &self,
        placement: &Placement,
        staged: &StagedScene,
        space: &Space,
        from: Option<Vec2>,
    ) -> Option<Stand> {
        match &placement.landmark {
            Landmark::Person(name) => by_a_person(name, placement.nearness, staged, space, from),
            _ if self.is_a_row => None,
            _ if placement.is_a_door => self.by_the_door(staged, space, placement.nearness == Nearness::In),
            _ => self.by_furniture(placement, &staged.set, space, from),
        }
    }

    fn by_furniture(&self, placement: &Placement, set: &Set, space: &Space, from: Option<Vec2>) -> Option<Stand> {
        let (noun, nearness) = (placement.noun()?, placement.nearness);
        let origin = from.unwrap_or(self.gathering);
        let is_called_so = |index: &usize| self.uses[*index].words.iter().any(|word| word == noun);
        let called =
            (0..self.uses.len()).filter(is_called_so).filter(|it| is_among_the_action(set, &set.furniture[*it]));
        let distance = |index: &usize| {
            let position = Vec3::from(set.furniture[*index].position);
            position.xz().distance(origin) + position.z.max(0.0)
        };
        let nearest = called.clone().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let furniture = &set.furniture[nearest];
        if let Some(behind) = self.uses[nearest].behind.filter(|_| nearness == Nearness::Behind) {
            return Some(Stand { at: space.spot_near(behind), facing: furniture.facing });
        }
        let has_a_front =
            |index: &usize| self.uses[*index].works_at.is_some() || backs_on_a_wall(set, &set.furniture[*index]);
        let in_front = called.filter(|_| has_a_front(&nearest)).filter(has_a_front);
        let places = in_front.flat_map(|index| self.before(index, set, nearness));
        let places = places.filter(|(stand, _)| space.clearance(stand.at) >= AT_EASE_METRES);
        let cost = |(stand, off_the_middle): &(Stand, f32)| {
            FOR_WALKING * stand.at.distance(origin)
                + FOR_THE_MIDDLE * off_the_middle
                + FOR_DOWNSTAGE * stand.at.y.max(0.0)
        };
        let best = places.min_by(|a, b| cost(a).total_cmp(&cost(b))).map(|(stand, _)| stand);
        Some(best.unwrap_or_else(|| round(furniture, nearness, space, from)))
    }

    /// The places along a piece's front, each with the metres by which it misses the part that matters.
    fn before(&self, index: usize, set: &Set, nearness: Nearness) -> Vec<(Stand, f32)> {
        let furniture = &set.furniture[index];
        let middle = Vec3::from(furniture.position).xz();
        let half = Vec3::from(furniture.size).xz() / 2.0;
        let front = way_of(furniture.facing);
        let works_at = self.uses[index].works_at.map(|point| (point.xz() - middle).dot(front.perp()));
        let has_a_middle = works_at.is_some() || furniture.size[0] <= WIDEST_WITH_A_MIDDLE_METRES;
        let steps = (half.x / STEP_METRES) as i16;
        let mut places = Vec::new();
        for along in (-steps..=steps).map(|step| STEP_METRES * f32::from(step)) {
            let point = middle + front * half.y + front.perp() * along;
            let off_the_middle = (along - works_at.unwrap_or_default()).abs() * f32::from(has_a_middle);
            if nearness == Nearness::Against {
                places.push((Stand { at: point + front * LEANING_METRES, facing: furniture.facing }, off_the_middle));
                continue;
            }
            for side in [-TO_ONE_SIDE_METRES, TO_ONE_SIDE_METRES] {
                let at = point + front * AT_FURNITURE_METRES + front.perp() * side;
                places.push((Stand { at, facing: opened(at, point) }, off_the_middle));
            }
        }
        places
    }
}

fn by_a_person(
    name: &str,
    nearness: Nearness,
    staged: &StagedScene,
    space: &Space,
    from: Option<Vec2>,
) -> Option<Stand> {
    let other = staged.mark(name).filter(|mark| !mark.seen.is_empty())?.last_location();
    let at = match nearness {
        Nearness::Behind => space.spot_near(other.ground() - way_of(other.facing + 30.0) * 0.8),
        Nearness::Opposite => space.spot_by(other.ground(), TALKING_METRES, from),
        _ => space.spot_by(other.ground(), 0.75, from),
    };
    Some(Stand { at, facing: opened(at, other.ground()) })
}

/// On whichever side of a piece there is room.
fn round(furniture: &Furniture, nearness: Nearness, space: &Space, from: Option<Vec2>) -> Stand {
    let middle = Vec3::from(furniture.position).xz();
    let radius = Vec3::from(furniture.size).xz().min_element() / 2.0;
    if nearness == Nearness::Against {
        let at = space.spot_by(middle, radius + LEANING_METRES, from);
        return Stand { at, facing: degrees_between(0.0, heading(at - middle)) };
    }
    let at = space.spot_by(middle, radius + AT_FURNITURE_METRES, from);
    Stand { at, facing: opened(at, middle).clamp(-MOST_TURNED_DEGREES, MOST_TURNED_DEGREES) }
}

fn backs_on_a_wall(set: &Set, furniture: &Furniture) -> bool {
    let half = Vec3::from(furniture.size).xz() / 2.0;
    let back = Vec3::from(furniture.position).xz() - way_of(furniture.facing) * half.y;
    bounds_clearance(set, back) < BODY_METRES && half.y < half.x.max(0.4)
}

/// Whether a piece is nearer than the ways on and off an open set, beyond which there is only dressing.
fn is_among_the_action(set: &Set, furniture: &Furniture) -> bool {
    let mut ways = set.doors.iter().filter(|door| door.leaf.is_none());
    ways.all(|way| furniture.position[0].abs() < way.position[0].abs())
}
