//! Turns somewhere that an actor wants to be into the moves that get it there.

use super::Floorplan;
use super::heights::climb_down;
use super::seats::{Berth, is_staying};
use super::space::{BODY_METRES, Space, opened};
use super::traffic::Journey;
use crate::reading::{Nearness, Placement};
use crate::take::{Location, Motion, Move, StagedScene, heading, way_of};
use crate::vocabulary::Millis;
use bevy::math::{Vec2, Vec3, Vec3Swizzles};

/// How far apart two stand to talk.
pub const TALKING_METRES: f32 = 1.15;
/// Nobody takes a step for less than this many times the distance wanted.
const NEAR_ENOUGH: f32 = 1.25;
const STEP_BACK_METRES: f32 = 0.6;
/// A cross with nowhere to go leads this far from the others.
const CROSSING_METRES: f32 = 2.0;
/// Nobody who stands at furniture or turns away shows the camera more of their back than this.
pub const MOST_TURNED_DEGREES: f32 = 100.0;
const TURNED_AWAY_DEGREES: f32 = 125.0;

/// Where, or how, an actor wants to be.
#[derive(Debug, Clone, PartialEq)]
pub enum Goal {
    Stand,
    /// On the seat described, or else on any. With none to be had, on the floor.
    Sit(Option<Placement>),
    Lie(Option<Placement>),
    /// By the person or the furniture named, or else where it is.
    Kneel(Option<Placement>),
    /// On its feet, on top of something.
    Climb(Placement),
    /// Some way off, and back.
    Pace,
    /// On its feet, where it could sit down at once.
    BySeat(Option<Placement>),
    /// About so many metres from a person or a thing.
    Approach {
        point: Vec3,
        metres: f32,
    },
    /// As near to an x and z as there is room.
    Spot(Vec2),
    /// At some furniture or, if there is none such, across the room.
    Visit(Option<Placement>),
    BackFrom(Vec3),
    Face(Vec3),
    TurnFrom(Vec3),
}

/// A place to stand.
#[derive(Clone, Copy)]
pub(super) struct Stand {
    pub at: Vec2,
    pub facing: f32,
}

impl Floorplan {
    /// Adds the moves that take an actor to a goal, and returns them: none if it is there already. They begin at
    /// `start`, or as soon after as its earlier moves and the others' allow. `slowness` is about 1.
    pub fn send(&self, staged: &mut StagedScene, actor: &str, goal: &Goal, start: Millis, slowness: f32) -> Vec<Move> {
        let Some(mark) = staged.mark(actor).filter(|mark| is_staying(mark, staged)) else { return Vec::new() };
        let mut journey = Journey::new(mark.last_location(), self.stature(actor), slowness);
        let space = Space::for_actor(staged, actor);
        match goal {
            Goal::Sit(placement) => self.sit(&mut journey, staged, actor, placement.as_ref()),
            Goal::Lie(placement) => self.lie(&mut journey, staged, actor, placement.as_ref()),
            Goal::Kneel(placement) => self.kneel(&mut journey, staged, placement.as_ref(), &space),
            Goal::Climb(placement) => self.climb(&mut journey, placement, &space),
            Goal::Face(_) | Goal::TurnFrom(_) if !journey.here().standing || journey.here().raised > 0.0 => {}
            _ => {
                self.get_up(&mut journey, &space);
                self.go(&mut journey, goal, staged, actor, &space);
            }
        }
        journey.set_off(staged, actor, start, true)
    }

    fn go(&self, journey: &mut Journey, goal: &Goal, staged: &StagedScene, actor: &str, space: &Space) {
        let here = journey.here().ground();
        let stand = match goal {
            Goal::Stand | Goal::Sit(_) | Goal::Lie(_) | Goal::Kneel(_) | Goal::Climb(_) => None,
            Goal::Pace => {
                self.walk(journey, pacing_from(here, space), space);
                Some(facing_the_others(space.spot_near(here), space))
            }
            Goal::BySeat(placement) => {
                let berth = self.seat_for(staged, actor, placement.as_ref());
                berth.map(|berth| Stand { at: berth.from, facing: berth.facing })
            }
            Goal::Approach { point, metres } => {
                let is_there = here.distance(point.xz()) <= *metres * NEAR_ENOUGH;
                let at = if is_there { here } else { space.spot_by(point.xz(), *metres, Some(here)) };
                Some(Stand { at, facing: opened(at, point.xz()) })
            }
            Goal::Spot(wanted) => Some(facing_the_others(space.spot_near(space.within_bounds(*wanted)), space)),
            Goal::Visit(placement) => {
                let named = placement.as_ref().and_then(|it| self.stand_for(it, staged, space, Some(here)));
                Some(named.unwrap_or_else(|| across_the_room(here, space)))
            }
            Goal::BackFrom(point) => return back_off(journey, point.xz(), space),
            Goal::Face(point) => return journey.turn_to(opened(here, point.xz())),
            Goal::TurnFrom(point) => {
                // By way of the camera, which then has the face that the other has lost.
                let towards = heading(point.xz() - here);
                let away = towards - towards.signum() * TURNED_AWAY_DEGREES;
                return journey.turn_to(away.clamp(-MOST_TURNED_DEGREES, MOST_TURNED_DEGREES));
            }
        };
        if let Some(stand) = stand {
            self.walk(journey, stand, space);
        }
    }

    pub(super) fn walk(&self, journey: &mut Journey, stand: Stand, space: &Space) {
        let via = self.floor.corners(space, journey.here().ground(), stand.at);
        journey.walk(&via, stand.at, stand.facing);
    }

    pub(super) fn get_up(&self, journey: &mut Journey, space: &Space) {
        let here = journey.here();
        if here.raised > 0.0 {
            return climb_down(journey, space);
        }
        let Some(berth) = self.berth_under(&here) else { return };
        if here.lying || here.seat.is_some_and(|seat| seat.legs_up && seat.furniture.is_some()) {
            journey.add(Motion::Sit, &[], journey.stature.sitting(&berth));
        }
        let at = space.room_to_rise(journey.here().ground(), berth.from);
        journey.add(Motion::Stand, &[], journey.stature.standing(at, berth.facing));
    }

    /// The seat that an actor would take. `None` stands for the floor.
    fn seat_for(&self, staged: &StagedScene, actor: &str, placement: Option<&Placement>) -> Option<&Berth> {
        if placement.is_some_and(|placement| placement.is_on_the_ground) && !self.is_a_row {
            return None;
        }
        let described = placement.and_then(|_| self.free_berth(staged, actor, placement, false));
        described.or_else(|| self.free_berth(staged, actor, None, false))
    }

    fn sit(&self, journey: &mut Journey, staged: &StagedScene, actor: &str, placement: Option<&Placement>) {
        let here = journey.here();
        let space = Space::for_actor(staged, actor);
        let perch = placement.and_then(|placement| self.perch(placement, &space, here.ground()));
        let wanted = perch.as_ref().or_else(|| self.seat_for(staged, actor, placement));
        let will_do =
            |own: &Berth| placement.is_none() || wanted.map_or(own.furniture.is_none(), |it| it.hips == own.hips);
        if let Some(own) = self.berth_under(&here).filter(|own| will_do(own) && !here.is_kneeling()) {
            if here.lying {
                let stature = journey.stature;
                let is_a_bed = self.is_a_bed(&own);
                journey.add(
                    Motion::Sit,
                    &[],
                    stature.sitting_up(&own).filter(|_| is_a_bed).unwrap_or(stature.sitting(&own)),
                );
            }
            return;
        }
        let berth = self.take_seat(journey, wanted, &space);
        let gets_in = placement.is_some_and(|it| it.nearness == Nearness::In) && self.is_a_bed(&berth);
        if let Some(in_bed) = journey.stature.sitting_up(&berth).filter(|_| gets_in) {
            journey.add(Motion::Sit, &[], in_bed);
        }
    }

    fn kneel(&self, journey: &mut Journey, staged: &StagedScene, placement: Option<&Placement>, space: &Space) {
        const BEHIND_METRES: f32 = 0.6;
        const SQUEEZED_METRES: f32 = 0.1;
        if self.is_a_row {
            return;
        }
        self.get_up(journey, space);
        let here = journey.here();
        let named = placement.and_then(|it| self.stand_for(it, staged, space, Some(here.ground())));
        let Stand { at, facing } = named.unwrap_or(Stand { at: here.ground(), facing: here.facing });
        // The lower leg needs floor behind it.
        let has_room = space.is_open(at, at - way_of(facing) * BEHIND_METRES, SQUEEZED_METRES);
        let clear = room_on_the_floor(journey.stature.standing(at, facing), space);
        let stand = if has_room { Stand { at, facing } } else { Stand { at: clear.from, facing: clear.facing } };
        self.walk(journey, stand, space);
        journey.add(Motion::Sit, &[], journey.stature.kneeling(stand.at, stand.facing));
    }

    fn lie(&self, journey: &mut Journey, staged: &StagedScene, actor: &str, placement: Option<&Placement>) {
        if journey.here().lying || self.is_a_row {
            return;
        }
        let berth = self.bed_for(staged, actor, placement);
        let own = self.berth_under(&journey.here()).filter(|_| !journey.here().is_kneeling());
        let own = own.filter(|own| berth.map_or(own.furniture.is_none(), |berth| berth.hips == own.hips));
        let berth = own.unwrap_or_else(|| self.take_seat(journey, berth, &Space::for_actor(staged, actor)));
        if let Some(lying) = journey.stature.lying(&berth) {
            journey.add(Motion::LieDown, &[], lying);
        }
    }

    /// What an actor would lie on. `None` stands for the floor.
    pub(super) fn bed_for(&self, staged: &StagedScene, actor: &str, placement: Option<&Placement>) -> Option<&Berth> {
        let described = placement.and_then(|_| self.free_berth(staged, actor, placement, true));
        let berth = described.or_else(|| self.free_berth(staged, actor, None, true));
        berth.filter(|_| !placement.is_some_and(|placement| placement.is_on_the_ground))
    }

    fn take_seat(&self, journey: &mut Journey, berth: Option<&Berth>, space: &Space) -> Berth {
        self.get_up(journey, space);
        let berth = berth.cloned().unwrap_or_else(|| room_on_the_floor(journey.here(), space));
        self.walk(journey, Stand { at: berth.from, facing: berth.facing }, space);
        journey.add(Motion::Sit, &[], journey.stature.sitting(&berth));
        berth
    }
}

/// Turned to the nearest of the others.
pub(super) fn facing_the_others(at: Vec2, space: &Space) -> Stand {
    let others = space.others.iter().map(Location::ground);
    let nearest = others.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
    Stand { at, facing: nearest.map_or(0.0, |other| opened(at, other)) }
}

/// Clear floor on which to sit with the legs out, across the picture.
pub(super) fn room_on_the_floor(near: Location, space: &Space) -> Berth {
    const LENGTH_METRES: f32 = 0.8;
    const STEP_METRES: f32 = 0.3;
    let facing = if near.facing < 0.0 { -65.0 } else { 65.0 };
    let along = way_of(facing) * LENGTH_METRES;
    let fits = |feet: &Vec2| space.is_open(*feet - along * 1.4, *feet + along, BODY_METRES);
    let rings = (0..8_u8).flat_map(|ring| (0..8_u8).map(move |step| (ring, step)));
    let mut places =
        rings.map(|(ring, step)| near.ground() + way_of(45.0 * f32::from(step)) * STEP_METRES * f32::from(ring));
    Berth::on_the_floor(places.find(fits).unwrap_or_else(|| space.spot_near(near.ground())), facing)
}

/// Where somebody who paces turns round: across the picture, on the side with more room.
fn pacing_from(here: Vec2, space: &Space) -> Stand {
    const PACING_METRES: f32 = 1.5;
    let ends = [-1.0, 1.0].map(|side| here + Vec2::X * side * PACING_METRES);
    let end = if space.clearance(ends[0]) > space.clearance(ends[1]) { ends[0] } else { ends[1] };
    let at = space.spot_near(space.within_bounds(end));
    Stand { at, facing: opened(at, here) }
}

fn across_the_room(here: Vec2, space: &Space) -> Stand {
    let middle = space.others.iter().map(Location::ground).sum::<Vec2>() / space.others.len().max(1) as f32;
    let side = if here.x < middle.x { -1.0 } else { 1.0 };
    let is_far_already = (here.x - middle.x).abs() > CROSSING_METRES - STEP_BACK_METRES;
    let side = if is_far_already { -side } else { side };
    facing_the_others(space.spot_near(Vec2::new(middle.x + side * CROSSING_METRES, here.y)), space)
}

/// Straight back if there is room, and otherwise as nearly so, and as far, as there is.
fn back_off(journey: &mut Journey, other: Vec2, space: &Space) {
    const SQUEEZED_METRES: f32 = 0.18;
    let here = journey.here().ground();
    let away = heading(here - other);
    let turns = [0.0, 30.0, -30.0, 60.0, -60.0, 90.0, -90.0];
    let steps =
        [1.0, 0.5].into_iter().flat_map(|share| turns.map(|turn| way_of(away + turn) * STEP_BACK_METRES * share));
    if let Some(at) = steps.map(|step| here + step).find(|at| space.is_open(here, *at, SQUEEZED_METRES)) {
        journey.add(Motion::StepBack, &[], journey.stature.standing(at, opened(at, other)));
    }
}
