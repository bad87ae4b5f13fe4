//! Entrances and exits. The walk begins or ends out of sight, behind the wall or off in the wings.

use super::Floorplan;
use super::journeys::{Stand, TALKING_METRES, facing_the_others};
use super::seats::is_staying;
use super::space::{Space, opened};
use super::traffic::Journey;
use crate::reading::Placement;
use crate::take::{Door, Location, Motion, Move, StagedScene, heading, way_of};
use crate::vocabulary::Millis;
use bevy::math::{Vec2, Vec3, Vec3Swizzles};

/// A walk through a door runs straight from this far outside it to this far inside, and turns aside behind the wall.
const OUTSIDE_METRES: f32 = 0.5;
const INSIDE_METRES: f32 = 0.5;
const ASIDE_METRES: f32 = 0.85;
/// Somebody who stops on coming in does so this far inside.
const JUST_INSIDE_METRES: f32 = 1.2;
/// A door begins to open this long before somebody is in it, if it is pulled or pushed, and is shut this long after.
const PULLED_BEFORE: Millis = Millis(1100);
const PUSHED_BEFORE: Millis = Millis(620);
const SHUT_AFTER: Millis = Millis(1500);

fn threshold(door: &Door) -> Vec2 {
    Vec3::from(door.position).xz()
}

/// From out of sight to just inside.
fn way_in(door: &Door) -> Vec<Vec2> {
    if door.leaf.is_none() {
        return vec![threshold(door)];
    }
    let inwards = way_of(door.facing);
    let outside = threshold(door) - inwards * OUTSIDE_METRES;
    vec![outside - inwards.perp() * ASIDE_METRES, outside, threshold(door) + inwards * INSIDE_METRES]
}

/// Holds a door open for as long as a walk passes through it.
fn open_for(door: &mut Door, from: Location, walk: &Move, before: Millis) {
    const STEP: Millis = Millis(100);
    let times = (walk.start.0..=walk.end.0).step_by(STEP.0 as usize).map(Millis);
    let distance = |time: &Millis| walk.progress_from(from, time.seconds()).ground().distance(threshold(door));
    if let Some(passing) = times.min_by(|a, b| distance(a).total_cmp(&distance(b))).filter(|_| door.leaf.is_some()) {
        door.open_during((passing - before).max(Millis::ZERO), passing + SHUT_AFTER);
    }
}

/// The door stands open for as long as the `door` object's events leave it so.
pub fn swing_the_door(staged: &mut StagedScene) {
    let Some((prop, door)) = staged.props.iter().find(|prop| prop.object == "door").zip(staged.set.doors.first_mut())
    else {
        return;
    };
    let ends = prop.states.iter().skip(1).map(|(time, _)| *time).chain([staged.end + SHUT_AFTER]);
    let spells = prop.states.iter().zip(ends).filter(|((_, state), _)| state == "open");
    door.open.extend(spells.map(|((from, _), to)| (*from, to)));
}

impl Floorplan {
    /// Where somebody waits who has yet to come on.
    pub(super) fn in_the_wings(&self, staged: &StagedScene, actor: &str) -> Location {
        let Some(door) = staged.set.doors.first() else { return Location::default() };
        let way = way_in(door);
        self.stature(actor).standing(way[0], way.get(1).map_or(door.facing, |next| heading(*next - way[0])))
    }

    pub(super) fn by_the_door(&self, staged: &StagedScene, space: &Space, is_in_it: bool) -> Option<Stand> {
        const IN_THE_DOORWAY_METRES: f32 = 0.3;
        const BESIDE_METRES: f32 = 0.75;
        let door = staged.set.doors.first()?;
        let inwards = way_of(door.facing);
        let offset = match (door.leaf, is_in_it) {
            (None, _) => inwards * JUST_INSIDE_METRES,
            (_, true) => inwards * IN_THE_DOORWAY_METRES,
            (_, false) => inwards * BESIDE_METRES - Vec2::X * BESIDE_METRES * door.position[0].signum(),
        };
        Some(facing_the_others(space.spot_near(threshold(door) + offset), space))
    }

    /// Brings an actor on: to where the script says or, if it `goes_on` to do something elsewhere, just inside, or
    /// else to join the others. Returns its moves.
    pub fn enter(
        &self,
        staged: &mut StagedScene,
        actor: &str,
        placement: Option<&Placement>,
        goes_on: bool,
        start: Millis,
    ) -> Vec<Move> {
        let Some(origin) = staged.mark(actor).map(|mark| mark.last_location()) else { return Vec::new() };
        let Some(door) = nearest_door(staged, origin.ground()) else { return Vec::new() };
        let space = Space::for_actor(staged, actor);
        let mut way = way_in(&staged.set.doors[door]);
        let inside = way[way.len() - 1];
        let named = placement.and_then(|placement| self.stand_for(placement, staged, &space, Some(inside)));
        let stand = named.unwrap_or_else(|| self.on_arrival(staged, actor, door, goes_on, &space));
        if stand.at.distance(inside) < INSIDE_METRES {
            way.pop();
        } else {
            way.extend(self.floor.corners(&space, inside, stand.at));
        }
        let mut journey = Journey::new(origin, self.stature(actor), 1.0);
        let via = way.get(1..).unwrap_or_default();
        journey.add(Motion::Walk, via, journey.stature.standing(stand.at, stand.facing));
        let moves = journey.set_off(staged, actor, start, true);
        let end = staged.end;
        staged.mark_mut(actor).into_iter().for_each(|mark| mark.seen.push((moves[0].start, end)));
        open_for(&mut staged.set.doors[door], origin, &moves[0], PULLED_BEFORE);
        moves
    }

    fn on_arrival(&self, staged: &StagedScene, actor: &str, door: usize, goes_on: bool, space: &Space) -> Stand {
        let door = &staged.set.doors[door];
        if let Some(berth) = self.free_berth(staged, actor, None, false).filter(|_| self.is_a_row) {
            return Stand { at: berth.from, facing: berth.facing };
        }
        let inside = threshold(door) + way_of(door.facing) * JUST_INSIDE_METRES;
        if goes_on && door.leaf.is_some() {
            let at = space.spot_near(inside);
            return Stand { at, facing: door.facing };
        }
        let others = || space.others.iter().map(Location::ground);
        let Some(nearest) = others().min_by(|a, b| a.distance(inside).total_cmp(&b.distance(inside))) else {
            return Stand { at: space.spot_near(self.gathering), facing: 0.0 };
        };
        let at = space.spot_by(nearest, TALKING_METRES, Some(inside));
        Stand { at, facing: opened(at, others().sum::<Vec2>() / space.others.len() as f32) }
    }

    /// Takes an actor off by the nearest way, and returns its moves. It is seen until the last of them ends.
    pub fn leave(&self, staged: &mut StagedScene, actor: &str, start: Millis, slowness: f32) -> Vec<Move> {
        let Some(origin) = staged.mark(actor).filter(|mark| is_staying(mark, staged)).map(|mark| mark.last_location())
        else {
            return Vec::new();
        };
        let Some(door) = nearest_door(staged, origin.ground()) else { return Vec::new() };
        let space = Space::for_actor(staged, actor);
        let mut journey = Journey::new(origin, self.stature(actor), slowness);
        self.get_up(&mut journey, &space);
        let here = journey.here().ground();
        let mut way_out = way_in(&staged.set.doors[door]);
        way_out.reverse();
        if way_out.len() > 1 && here.distance(way_out[0]) < INSIDE_METRES {
            way_out.remove(0);
        } else {
            way_out.splice(..0, self.floor.corners(&space, here, way_out[0]));
        }
        let end = way_out.pop().unwrap_or(here);
        journey.walk(&way_out, end, heading(end - *way_out.last().unwrap_or(&here)));
        let moves = journey.set_off(staged, actor, start, false);
        if let Some((_, until)) = staged.mark_mut(actor).and_then(|mark| mark.seen.last_mut()) {
            *until = moves.last().map_or(start, |last| last.end);
        }
        if let Some((walk, earlier)) = moves.split_last() {
            open_for(&mut staged.set.doors[door], earlier.last().map_or(origin, |moved| moved.to), walk, PUSHED_BEFORE);
        }
        moves
    }

    /// How far an actor is from the way out, so that those who leave together can go in turn.
    pub fn metres_to_a_door(&self, staged: &StagedScene, actor: &str) -> f32 {
        let here = staged.mark(actor).map_or(Vec2::ZERO, |mark| mark.last_location().ground());
        nearest_door(staged, here).map_or(0.0, |door| threshold(&staged.set.doors[door]).distance(here))
    }
}

fn nearest_door(staged: &StagedScene, from: Vec2) -> Option<usize> {
    let distance = |index: &usize| threshold(&staged.set.doors[*index]).distance(from);
    (0..staged.set.doors.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
