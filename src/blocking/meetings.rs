//! Brings somebody within touch of another person, a thing or a piece of furniture.

use super::fittings::Front;
use super::journeys::Stand;
use super::seats::is_staying;
use super::space::{Space, footprint_distance, opened};
use super::traffic::Journey;
use super::{Floorplan, Goal};
use crate::knowledge::{CENTIMETRE, Knowledge, Openness, TouchPose};
use crate::reading::Placement;
use crate::take::{Door, FLOOR, Location, Motion, StagedScene, Touch, Touched, degrees_between, heading, way_of};
use crate::vocabulary::{Millis, Posture, Side, rounded};
use bevy::math::{Vec2, Vec3, Vec3Swizzles};

/// Nobody walks up nearer than this to another. The rest of the way is a step in, and afterwards a step back.
const NEAREST_METRES: f32 = 0.55;
/// Somebody who is within this of the right distance stays where they are.
const NEAR_ENOUGH_METRES: f32 = 0.12;
const FURTHEST_METRES: f32 = 0.9;
/// Somebody on their feet who faces further than this from whoever touches them turns to them.
const TURNED_AWAY_DEGREES: f32 = 20.0;
const ROOM_TO_STEP_IN_METRES: f32 = 0.1;
/// A hand goes to furniture this far below the eyes, if it can.
const BELOW_THE_EYES_METRES: f32 = 0.45;
/// From the middle of a threshold to the handle, and to whoever works it without barring the way: aside, and inwards.
const HANDLE: Vec2 = Vec2::new(0.36, 0.08);
const BY_THE_HANDLE: Vec2 = Vec2::new(0.74, 0.4);
const HANDLE_HEIGHT_METRES: f32 = 1.01;
/// A door that has not been seen to open has been so since before the scene.
const BEFORE_THE_SCENE: Millis = Millis(-1000);

/// What is to be touched.
pub enum Touchable {
    Person(String),
    /// By its name, and where its top is.
    Thing(String, Vec3),
    Furniture(Placement),
    /// Whatever is in front, though the set does not show it.
    Nothing,
}

struct Meeting<'a> {
    plan: &'a Floorplan,
    staged: &'a mut StagedScene,
    actor: &'a str,
    pose: &'a TouchPose,
    start: Millis,
    slowness: f32,
}

impl Floorplan {
    /// Adds a touch to the scene, with the moves that lead to it. `None` if there is nothing of the kind to touch.
    pub fn meet(
        &self,
        staged: &mut StagedScene,
        (actor, target): (&str, &Touchable),
        pose: &TouchPose,
        start: Millis,
        slowness: f32,
    ) -> Option<Touch> {
        let mut meeting = Meeting { plan: self, staged, actor, pose, start, slowness };
        let on = match target {
            Touchable::Person(other) => meeting.with_person(other)?,
            Touchable::Thing(_, point) => meeting.with_thing(*point)?,
            Touchable::Furniture(placement) if placement.noun() == Some("door") => meeting.with_door()?,
            Touchable::Furniture(placement) => meeting.with_furniture(placement).or_else(|| meeting.with_nothing())?,
            Touchable::Nothing => meeting.with_nothing()?,
        };
        meeting.touch(on)
    }

    /// Opens or shuts what a touch is on, if its pose does.
    pub fn work(
        &self,
        staged: &mut StagedScene,
        touch: &Touch,
        placement: &Placement,
        knowledge: &Knowledge,
    ) -> Option<()> {
        let (openness, time, open_end) = (touch.pose.leaves?, touch.start + Touch::REACHING, staged.end);
        if placement.noun() == Some("door") {
            work_the_door(staged.set.doors.first_mut()?, openness, time, open_end);
            return Some(());
        }
        let Touched::Point(point) = touch.on else { return None };
        let from = staged.mark(&touch.by)?.last_location().ground();
        let piece = staged.set.furniture[self.piece_named(placement, from)?].clone();
        let solids = piece.solids(&knowledge.piece(&piece.name)?.model, &staged.set);
        let colour = solids.into_iter().map(|it| it.solid).max_by(|a, b| a.volume().total_cmp(&b.volume()))?.colour;
        let is_a_drawer = placement.noun() == Some("drawer");
        Front { piece, colour, is_a_drawer, point: point.into(), from }.work(staged, openness, time);
        Some(())
    }
}

impl Meeting<'_> {
    fn place_of(&self, name: &str) -> Option<Location> {
        Some(self.staged.mark(name).filter(|mark| is_staying(mark, self.staged))?.last_location())
    }

    fn journey_of(&self, name: &str) -> Option<Journey> {
        Some(Journey::new(self.place_of(name)?, self.plan.stature(name), self.slowness))
    }

    /// Whether it can be done without getting up.
    fn is_at_hand(&self, point: Vec2) -> Option<bool> {
        let own = self.place_of(self.actor)?;
        Some((!own.standing || own.raised > 0.0) && own.ground().distance(point) <= self.pose.from_a_seat * CENTIMETRE)
    }

    fn walk(&mut self, stand: impl Fn(&Space, Vec2) -> Option<Stand>) -> Option<()> {
        let space = Space::for_actor(self.staged, self.actor);
        let mut journey = self.journey_of(self.actor)?;
        self.plan.get_up(&mut journey, &space);
        let stand = stand(&space, journey.here().ground())?;
        self.plan.walk(&mut journey, stand, &space);
        journey.set_off(self.staged, self.actor, self.start, true);
        Some(())
    }

    fn with_person(&mut self, other: &str) -> Option<Touched> {
        let theirs = self.place_of(other)?;
        if !self.is_at_hand(theirs.ground())? {
            if self.pose.both_stand && theirs.posture() == Posture::Sitting {
                self.plan.send(self.staged, other, &Goal::Stand, self.start, self.slowness);
            }
            let theirs = self.place_of(other)?;
            let target = theirs.ground();
            let is_from_the_side = self.pose.beside && !theirs.lying;
            let metres = NEAREST_METRES.max(self.pose.apart * CENTIMETRE);
            self.walk(|space, here| {
                let is_there = (here.distance(target) - metres).abs() < NEAR_ENOUGH_METRES;
                let in_front = || if is_there { here } else { space.spot_by(target, metres, Some(here)) };
                let at = side_of(theirs, space, here).filter(|_| is_from_the_side).unwrap_or_else(in_front);
                Some(Stand { at, facing: heading(target - at) })
            })?;
        }
        let mut turning = self.journey_of(other)?;
        let to_toucher = heading(self.place_of(self.actor)?.ground() - turning.here().ground());
        let is_turned_away = degrees_between(turning.here().facing, to_toucher).abs() > TURNED_AWAY_DEGREES;
        if turning.here().standing && (!self.pose.answers.is_empty() || is_turned_away && !self.pose.beside) {
            turning.turn_to(to_toucher);
            turning.set_off(self.staged, other, self.start, true);
        }
        Some(Touched::Person(other.to_owned()))
    }

    fn with_thing(&mut self, point: Vec3) -> Option<Touched> {
        if !self.is_at_hand(point.xz())? {
            let goal = Goal::Approach { point, metres: self.pose.apart * CENTIMETRE };
            self.plan.send(self.staged, self.actor, &goal, self.start, self.slowness);
        }
        Some(Touched::Point(point.map(rounded).into()))
    }

    /// The point of a piece that comes to hand first, for somebody who reaches some metres ahead.
    fn point_on(&self, placement: &Placement, ahead: f32) -> Option<Vec3> {
        let own = self.place_of(self.actor)?;
        let index = self.plan.piece_named(placement, own.ground())?;
        let block = self.staged.set.furniture[index].block();
        let hand = Vec3::from(own.position) + own.rotation() * Vec3::new(0.0, -BELOW_THE_EYES_METRES, ahead);
        let nearest = block.centre + block.rotation * block.local(hand).clamp(-block.half, block.half);
        Some(self.plan.uses[index].works_at.unwrap_or(nearest))
    }

    fn with_furniture(&mut self, placement: &Placement) -> Option<Touched> {
        if !self.is_at_hand(self.point_on(placement, 0.0)?.xz())? {
            let space = Space::for_actor(self.staged, self.actor);
            let stand = self.plan.stand_for(placement, self.staged, &space, Some(self.place_of(self.actor)?.ground()));
            self.walk(|_, _| stand)?;
        }
        let point = self.point_on(placement, self.pose.apart * CENTIMETRE / 2.0)?;
        let is_in_reach = point.xz().distance(self.place_of(self.actor)?.ground()) <= FURTHEST_METRES;
        is_in_reach.then_some(Touched::Point(point.map(rounded).into()))
    }

    fn with_nothing(&self) -> Option<Touched> {
        let own = self.place_of(self.actor).filter(|own| !self.plan.is_a_row && !own.lying)?;
        let ahead = Vec3::new(0.0, -BELOW_THE_EYES_METRES, self.pose.apart * CENTIMETRE);
        Some(Touched::Point((Vec3::from(own.position) + own.rotation() * ahead).map(rounded).into()))
    }

    fn with_door(&mut self) -> Option<Touched> {
        let door = self.staged.set.doors.first().filter(|door| door.leaf.is_some() && !self.plan.is_a_row)?;
        let inwards = way_of(door.facing);
        let threshold = Vec3::from(door.position).xz();
        let from_threshold = |offset: Vec2| threshold - inwards.perp() * offset.x + inwards * offset.y;
        let handle = from_threshold(HANDLE);
        self.walk(|space, _| {
            let at = space.spot_near(from_threshold(BY_THE_HANDLE));
            Some(Stand { at, facing: opened(at, handle) })
        })?;
        Some(Touched::Point([handle.x, FLOOR + HANDLE_HEIGHT_METRES, handle.y].map(rounded)))
    }

    /// Times the touch from when all have got to their places.
    fn touch(&mut self, on: Touched) -> Option<Touch> {
        let (by, pose) = (self.actor.to_owned(), self.pose.clone());
        let mut touch = Touch { by, on, hand: Side::Right, start: self.start, end: self.start, pose };
        let parties = self.staged.marks.iter().filter(|it| it.actor == touch.by || Some(&it.actor) == touch.whom());
        touch.start = parties.filter_map(|mark| mark.moves.last()).map(|last| last.end).fold(self.start, Millis::max);
        touch.end = touch.start + Millis::from_seconds(self.pose.lasts.max(2.0 * Touch::REACHING.secs()));
        touch.hand = self.leading_hand(&touch)?;
        if let Some(other) = touch.whom() {
            self.step_in_and_back(other, touch.start, touch.end);
            let from = self.place_of(self.actor)?.position.into();
            if self.pose.drives_back && self.place_of(other)?.standing {
                self.plan.send(self.staged, other, &Goal::BackFrom(from), touch.contact(), 0.0);
            }
        }
        self.staged.touches.push(touch.clone());
        Some(touch)
    }

    /// One that holds nothing: the right or, for something well to the left, the left.
    fn leading_hand(&self, touch: &Touch) -> Option<Side> {
        const LEFT_HANDED_BEYOND_METRES: f32 = 0.2;
        const TOWARDS_THE_HOUSE_METRES: f32 = 0.6;
        let own = self.place_of(self.actor)?;
        let target = match &touch.on {
            // From the side, it is the hand that is nearer their back.
            Touched::Person(other) if self.pose.beside => {
                let theirs = self.place_of(other)?;
                Vec3::from(theirs.position) + theirs.rotation() * Vec3::NEG_Z
            }
            // Face to face, it is the one that is nearer the house, where it can be seen.
            Touched::Person(other) if self.pose.answers.is_empty() => {
                Vec3::from(self.place_of(other)?.position) + Vec3::Z * TOWARDS_THE_HOUSE_METRES
            }
            Touched::Person(other) => self.place_of(other)?.position.into(),
            Touched::Point(point) => Vec3::from(*point),
        };
        let leftwards = (own.rotation().inverse() * (target - Vec3::from(own.position))).x;
        let liked = if leftwards > LEFT_HANDED_BEYOND_METRES { Side::Left } else { Side::Right };
        let mut needed = [&touch.by].into_iter().chain(touch.whom().filter(|_| !self.pose.answers.is_empty()));
        let is_full =
            |name: &String| self.staged.carries().any(|it| it.by == name && it.to.is_none() && it.occupies(liked));
        Some(if needed.any(is_full) { liked.opposite() } else { liked })
    }

    fn step_in_and_back(&mut self, other: &str, start: Millis, end: Millis) -> Option<()> {
        let [own, theirs] = [self.place_of(self.actor)?, self.place_of(other)?];
        let apart = self.pose.apart * CENTIMETRE;
        let way = (theirs.ground() - own.ground()).try_normalize()?;
        if apart >= NEAREST_METRES || !own.standing || !theirs.standing {
            return None;
        }
        // A chair that has been pushed back is no obstacle.
        let fixed = || self.staged.set.furniture.iter().filter(|piece| piece.blocks && piece.draws_in == 0.0);
        let has_room = |at: &Vec2| fixed().all(|piece| footprint_distance(piece, *at) > ROOM_TO_STEP_IN_METRES);
        let sides =
            [-1.0, 1.0].map(|side| theirs.ground() - way * apart + way.perp() * side * self.pose.aside * CENTIMETRE);
        let close = sides.into_iter().find(has_room)?;
        let mut inwards = self.journey_of(self.actor)?;
        inwards.walk(&[], close, own.facing);
        inwards.set_off(self.staged, self.actor, start, true);
        let mut back = self.journey_of(self.actor)?;
        back.add(Motion::StepBack, &[], Location { facing: opened(own.ground(), theirs.ground()).round(), ..own });
        back.set_off(self.staged, self.actor, end - Touch::REACHING.scaled(0.6), true);
        Some(())
    }
}

/// At somebody's elbow, on the nearer side that has room.
fn side_of(other: Location, space: &Space, from: Vec2) -> Option<Vec2> {
    const SQUEEZED_METRES: f32 = 0.2;
    let sides = [-80.0, 80.0, -105.0, 105.0].map(|turn| other.ground() + way_of(other.facing + turn) * NEAREST_METRES);
    let roomy = sides.into_iter().filter(|at| space.clearance(*at) >= SQUEEZED_METRES);
    roomy.min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))
}

/// A door that is shut by hand has stood open since somebody last came through it.
fn work_the_door(door: &mut Door, change: Openness, time: Millis, open_end: Millis) {
    match (change, door.open.last_mut()) {
        (Openness::Open, _) => door.open_during(time, open_end),
        (Openness::Shut, Some((_, until))) => *until = time + Touch::REACHING,
        (Openness::Shut, None) => door.open_during(BEFORE_THE_SCENE, time + Touch::REACHING),
    }
}
