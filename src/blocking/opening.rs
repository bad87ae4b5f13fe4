//! Puts the cast where a scene begins: where the director or the script says, or else as people gather to talk.

use super::journeys::{facing_the_others, room_on_the_floor};
use super::space::{Space, opened};
use super::{Floorplan, Stature, Troupe};
use crate::reading::{Landmark, Nearness, Placement, SceneReading};
use crate::take::{Location, Mark, StagedScene, degrees_between, way_of};
use crate::vocabulary::{Millis, Posture, mix};
use bevy::math::{Vec2, Vec3, Vec3Swizzles};

/// Where a voice comes from.
const VOICE_POSITION: [f32; 3] = [1.6, 0.2, 3.2];
const VOICE_FACING_DEGREES: f32 = -140.0;
/// From one head to the next, between enemies and between intimates (Hall's social and personal distances).
const DISTANT_METRES: f32 = 1.45;
const CLOSE_METRES: f32 = 0.72;
/// Neighbours in a ring are this share of that apart, and it takes up to this angle of a circle and this many people.
const SIDE_BY_SIDE: f32 = 0.8;
const RING_DEGREES: f32 = 170.0;
const LARGEST_RING: usize = 7;
/// Any more stand in rows behind it.
const CROWD_SPACING_METRES: f32 = 0.8;
/// Somebody who is dropped this near to a seat takes it.
const SNAP_METRES: f32 = 0.35;

struct Placer<'a> {
    scene: &'a SceneReading,
    troupe: &'a Troupe<'a>,
    plan: &'a Floorplan,
    staged: &'a mut StagedScene,
}

/// The viewer stands this far from those who are seen.
const VIEWER_METRES: f32 = 1.9;

impl Floorplan {
    /// Gives a mark to somebody who was not in the company as the scene opened.
    pub fn admit(&mut self, staged: &mut StagedScene, name: &String, stature: Stature, scene: &SceneReading) {
        self.statures.insert(name.clone(), stature);
        let opening = self.in_the_wings(staged, name);
        staged.marks.push(Mark { actor: name.clone(), opening, seen: Vec::new(), moves: Vec::new() });
        if scene.viewer.as_ref() == Some(name) {
            place_viewer(name, staged);
        }
    }
}

/// Eye to eye, before one person alone, or else between the cast and the camera.
pub fn place_viewer(name: &str, staged: &mut StagedScene) {
    let seen: Vec<Location> =
        staged.marks.iter().filter(|mark| !mark.seen.is_empty()).map(Mark::last_location).collect();
    let middle = seen.iter().map(|at| Vec3::from(at.position)).sum::<Vec3>() / seen.len().max(1) as f32;
    let facing = if let [only] = seen[..] { only.facing } else { 0.0 };
    let ahead = way_of(facing) * VIEWER_METRES;
    if let Some(mark) = staged.mark_mut(name) {
        let position = (middle + Vec3::new(ahead.x, 0.0, ahead.y)).into();
        mark.opening =
            Location { position, facing: degrees_between(180.0, facing), standing: true, ..Location::default() };
    }
}

pub fn place_cast(scene: &SceneReading, troupe: &Troupe, plan: &Floorplan, staged: &mut StagedScene) {
    let voice = Location { position: VOICE_POSITION, facing: VOICE_FACING_DEGREES, ..Location::default() };
    for name in &scene.company {
        let opening = if scene.unseen.contains(name) { voice } else { plan.in_the_wings(staged, name) };
        staged.marks.push(Mark { actor: name.clone(), opening, seen: Vec::new(), moves: Vec::new() });
    }
    let is_there = |name: &&String| !scene.unseen.contains(*name) && !scene.latecomers.contains(*name);
    let mut cast: Vec<&String> = scene.company.iter().filter(is_there).collect();
    let mut placer = Placer { scene, troupe, plan, staged };
    if plan.is_a_row {
        return placer.seat_in_a_row();
    }
    // Those with the most exact places go first, and those who are placed by another after that other.
    cast.sort_by_key(|name| match scene.opening.placed.get(*name).map(|placement| &placement.landmark) {
        Some(Landmark::Thing(words)) => 1 - usize::from(words.len() > 1 || scene.opening.lying.contains(*name)),
        None | Some(Landmark::Prop(_)) => 2,
        Some(Landmark::Person(_)) => 3,
    });
    let mut on_foot = Vec::new();
    for name in cast.iter().copied() {
        match placer.as_written(name) {
            Some(location) => placer.put(name, location),
            None => on_foot.push(name),
        }
    }
    placer.gather(on_foot);
    placer.turn_to_each_other(&cast);
    for name in cast {
        placer.drag(name);
    }
}

impl Placer<'_> {
    fn put(&mut self, name: &str, location: Location) {
        let end = self.staged.end;
        if let Some(mark) = self.staged.mark_mut(name) {
            mark.opening = location;
            mark.seen = vec![(Millis::ZERO, end)];
        }
    }

    fn seat_in_a_row(&mut self) {
        let Self { scene, plan, .. } = *self;
        let seen = scene.company.iter().filter(|name| !scene.unseen.contains(*name));
        for (name, berth) in seen.zip(&plan.berths).filter(|(name, _)| !scene.latecomers.contains(*name)) {
            let stature = plan.stature(name);
            let stands = scene.opening.standing.contains(name);
            self.put(name, if stands { stature.standing(berth.from, berth.facing) } else { stature.sitting(berth) });
        }
        for name in scene.company.iter().filter(|name| !scene.latecomers.contains(*name)) {
            self.drag(name);
        }
    }

    /// Where the script does not say, people sit in a place for sitting, with others who do, or by what they handle.
    fn posture(&self, name: &String) -> Option<Posture> {
        let opening = &self.scene.opening;
        if opening.lying.contains(name) {
            return Some(Posture::Lying);
        }
        if opening.seated.contains(name) {
            return Some(Posture::Sitting);
        }
        let is_by_a_thing = opening.placed.get(name).is_some_and(|it| matches!(it.landmark, Landmark::Thing(_)));
        (opening.standing.contains(name) || is_by_a_thing && !self.is_a_place_to_sit()).then_some(Posture::Standing)
    }

    fn is_a_place_to_sit(&self) -> bool {
        let scene = self.scene;
        let room = scene.room(self.troupe.knowledge);
        let has_things_laid = scene.opening.handled.iter().any(|it| !scene.opening.carried.contains_key(it));
        let is_laid_for_them = has_things_laid && scene.opening.standing.is_empty() && !room.outside;
        room.seated || !scene.opening.seated.is_empty() || is_laid_for_them
    }

    /// `None` for somebody who simply stands with the others.
    fn as_written(&self, name: &String) -> Option<Location> {
        let Self { plan, scene, .. } = *self;
        let staged = &*self.staged;
        let stature = plan.stature(name);
        let placement = scene.opening.placed.get(name);
        let space = Space::for_actor(staged, name);
        let on_the_floor = || {
            let near = space.others.first().map(|other| space.spot_by(other.ground(), DISTANT_METRES, None));
            let stand = facing_the_others(near.unwrap_or(plan.gathering), &space);
            room_on_the_floor(stature.standing(stand.at, stand.facing), &space)
        };
        let aloft = placement.filter(|it| it.nearness == Nearness::Atop);
        if let Some((_, top)) = aloft.and_then(|placement| plan.way_up(placement, &space, stature, plan.gathering)) {
            return Some(top);
        }
        let standing = || {
            let stand = plan.stand_for(placement?, staged, &space, None)?;
            Some(stature.standing(stand.at, stand.facing))
        };
        let described = placement.and_then(|_| plan.free_berth(staged, name, placement, false));
        let any_seat = || plan.free_berth(staged, name, None, false);
        match self.posture(name) {
            Some(Posture::Standing) => standing(),
            Some(Posture::Lying) => {
                stature.lying(&plan.bed_for(staged, name, placement).cloned().unwrap_or_else(on_the_floor))
            }
            Some(Posture::Sitting) => {
                let perch = placement.and_then(|placement| plan.perch(placement, &space, plan.gathering));
                let berth = perch
                    .as_ref()
                    .or(described)
                    .or_else(any_seat)
                    .filter(|_| !placement.is_some_and(|it| it.is_on_the_ground));
                let berth = berth.cloned().unwrap_or_else(on_the_floor);
                let is_in_bed = placement.is_some_and(|it| it.nearness == Nearness::In) && plan.is_a_bed(&berth);
                Some(stature.sitting_up(&berth).filter(|_| is_in_bed).unwrap_or(stature.sitting(&berth)))
            }
            None if !self.is_a_place_to_sit() => standing(),
            // Whoever is behind the bar is serving.
            None if placement.is_some_and(|it| it.nearness == Nearness::Behind && it.noun().is_some()) => standing(),
            None if placement.is_some() => described.map(|berth| stature.sitting(berth)).or_else(standing),
            // Nobody takes a bed unasked, or a seat across the room from the others.
            None => {
                const WITH_THEM_METRES: f32 = 2.2;
                let is_near =
                    |at: Vec2| space.others.iter().any(|other| other.ground().distance(at) < WITH_THEM_METRES);
                let is_with_them = |at: Vec2| is_near(at) || space.others.is_empty();
                any_seat().filter(|it| !plan.is_a_bed(it) && is_with_them(it.hips.xz())).map(|it| stature.sitting(it))
            }
        }
    }

    fn apart(&self, one: &String, other: &String) -> f32 {
        let liking = ((self.troupe.liking)(one, other) + (self.troupe.liking)(other, one)) / 2.0;
        mix(DISTANT_METRES, CLOSE_METRES, (liking.clamp(-1.0, 1.0) + 1.0) / 2.0)
    }

    fn gather(&mut self, mut names: Vec<&String>) {
        let lines = |name: &String| {
            self.scene.moments.iter().filter(|it| it.line().is_some() && it.agents.contains(name)).count()
        };
        if names.len() > LARGEST_RING {
            names.sort_by_cached_key(|name| std::cmp::Reverse(lines(name)));
        }
        let placed: Vec<String> =
            self.staged.marks.iter().filter(|mark| !mark.seen.is_empty()).map(|mark| mark.actor.clone()).collect();
        if placed.is_empty() {
            let crowd = names.split_off(names.len().min(LARGEST_RING));
            let front = self.stand_in_rows(&crowd);
            return self.stand_in_a_ring(&names, front);
        }
        for name in names {
            let spoken_to = self.scene.moments.iter().filter(|it| it.agents.contains(name)).flat_map(|it| &it.targets);
            let other = spoken_to.into_iter().find(|other| placed.contains(other)).unwrap_or(&placed[0]);
            let Some(target) = self.staged.mark(other).map(|mark| mark.opening.ground()) else { continue };
            let at = Space::for_actor(self.staged, name).spot_by(target, self.apart(name, other), None);
            self.put(name, self.plan.stature(name).standing(at, opened(at, target)));
        }
    }

    fn stand(&mut self, name: &str, wanted: Vec2, looking_at: Vec2) {
        let at = Space::for_actor(self.staged, name).spot_near(wanted);
        self.put(name, self.plan.stature(name).standing(at, opened(at, looking_at)));
    }

    /// Returns the place in front of them.
    fn stand_in_rows(&mut self, crowd: &[&String]) -> Vec2 {
        let in_a_row = ((crowd.len() as f32).sqrt() * 1.4).ceil().max(LARGEST_RING as f32) as usize;
        let rows = crowd.len().div_ceil(in_a_row);
        let front = self.plan.gathering + Vec2::Y * CROWD_SPACING_METRES * rows as f32;
        for (index, name) in crowd.iter().enumerate() {
            let row = index / in_a_row;
            let in_this_row = in_a_row.min(crowd.len() - row * in_a_row);
            let across = (index % in_a_row) as f32 - (in_this_row - 1) as f32 / 2.0 + (row % 2) as f32 / 2.0;
            let wanted = front + Vec2::new(across, -1.0 - row as f32) * CROWD_SPACING_METRES;
            self.stand(name, wanted, front + Vec2::Y);
        }
        front
    }

    /// An arc that opens towards the camera, with its back at `rear`.
    fn stand_in_a_ring(&mut self, names: &[&String], rear: Vec2) {
        let gaps: Vec<f32> = names.array_windows().map(|[one, next]| self.apart(one, next)).collect();
        if let ([one, other], [gap]) = (names, &gaps[..]) {
            let half = Vec2::X * *gap / 2.0;
            self.stand(one, rear - half, rear + half);
            return self.stand(other, rear + half, rear - half);
        }
        let length = SIDE_BY_SIDE * gaps.iter().sum::<f32>();
        let span = if names.len() > 3 { RING_DEGREES } else { RING_DEGREES * 0.8 };
        let radius = length / span.to_radians();
        let middle = rear + Vec2::Y * radius;
        let mut angle = 180.0 + span / 2.0;
        for (index, name) in names.iter().enumerate() {
            self.stand(name, middle + way_of(angle) * radius, middle + Vec2::Y * 0.01);
            angle -= gaps.get(index).map_or(0.0, |gap| span * SIDE_BY_SIDE * gap / length);
        }
    }

    /// Whoever stands at furniture has not yet turned to the others, unless they would have their back to them all.
    fn turn_to_each_other(&mut self, cast: &[&String]) {
        const OVER_THE_SHOULDER_DEGREES: f32 = 60.0;
        for name in cast.iter().filter(|name| self.scene.opening.placed.contains_key(**name)) {
            let leans = self.scene.opening.placed[*name].nearness == Nearness::Against;
            let is_free_to_turn = |own: &Location| own.standing && own.raised == 0.0 && !leans;
            let Some(own) = self.staged.mark(name).map(|mark| mark.opening).filter(is_free_to_turn) else {
                continue;
            };
            let facing = facing_the_others(own.ground(), &Space::for_actor(self.staged, name)).facing;
            if cast.len() > 1
                && !self.is_at_work(name)
                && degrees_between(own.facing, facing).abs() > OVER_THE_SHOULDER_DEGREES
            {
                self.put(name, Location { facing: facing.round(), ..own });
            }
            let is_in_a_doorway = |it: &Placement| it.is_a_door && it.nearness == Nearness::In;
            if let Some(door) = self.staged.set.doors.first_mut()
                && self.scene.opening.placed.get(*name).is_some_and(is_in_a_doorway)
            {
                door.open_during(Millis(-1000), self.staged.end);
            }
        }
    }

    /// Whether the scene opens on something that somebody does where they are.
    fn is_at_work(&self, name: &String) -> bool {
        let mut opening = self.scene.moments.iter().take_while(|moment| moment.line().is_none());
        opening.any(|moment| moment.agents.contains(name) && moment.place.is_some())
    }

    /// The director moves one actor, and the others keep their places.
    fn drag(&mut self, name: &String) {
        let is_on = self.staged.mark(name).is_some_and(|mark| !mark.seen.is_empty());
        let Some(wanted) = self.scene.opening.dragged.get(name).filter(|_| is_on) else { return };
        let stature = self.plan.stature(name);
        let space = Space::for_actor(self.staged, name);
        let wanted = space.within_bounds(Vec2::from(*wanted));
        let is_free = |berth: &&super::seats::Berth| space.others.iter().all(|other| !berth.is_under(other));
        let seat = self.plan.berths.iter().filter(is_free).find(|it| it.hips.xz().distance(wanted) < SNAP_METRES);
        let stand = facing_the_others(space.spot_near(wanted), &space);
        self.put(name, seat.map_or(stature.standing(stand.at, stand.facing), |berth| stature.sitting(berth)));
    }
}
