//! Seats, who has them, and where the eyes are of somebody who stands, sits or lies.

use super::Floorplan;
use super::furnishing::metres;
use crate::knowledge::SeatPlan;
use crate::reading::{Landmark, Nearness, Placement};
use crate::take::{FLOOR, Furniture, Location, Mark, Seat, StagedScene, degrees_between, way_of};
use crate::vocabulary::{Joint, Look, Skeleton, ease, rounded};
use bevy::math::{Vec2, Vec3, Vec3Swizzles};

/// One stands this far in front of a seat's edge to sit down on it.
const BEFORE_A_SEAT_METRES: f32 = 0.21;
/// The hip joints are this share of half the hips' depth above a seat.
const HIPS_ABOVE_SEAT: f32 = 0.8;
/// Somebody with eyes this high, or higher, sits right back. The smallest sit this much further forward.
const GROWN_METRES: f32 = 1.45;
const PERCHING_METRES: f32 = 0.16;
/// How far the trunk is raised by pillows, and on the bare floor.
const PROPPED_DEGREES: f32 = 38.0;
const FLAT_DEGREES: f32 = 8.0;
/// As far as a bust can rise and still be hidden below by the counter.
const BUST_RISE_METRES: f32 = 0.14;
/// Two places nearer than this are the same seat.
const SAME_SEAT_METRES: f32 = 0.2;

/// How tall somebody is.
#[derive(Debug, Clone, Copy)]
pub struct Stature {
    /// From the floor to the eyes, standing.
    eyes: f32,
    /// From the hip joints to the eyes.
    trunk: Vec3,
    /// From a seat to the hip joints.
    hips: f32,
    is_a_bust: bool,
    /// Against a grown person's. Short legs and great age walk more slowly.
    pub pace: f32,
}

/// A place to sit.
#[derive(Debug, Clone, Default)]
pub struct Berth {
    pub furniture: Option<usize>,
    /// The furniture that it goes with, as a chair does with its table.
    pub group: usize,
    /// On its top, under the hips, once it is drawn in.
    pub hips: Vec3,
    pub facing: f32,
    /// Where one stands before sitting down.
    pub from: Vec2,
    pub words: Vec<String>,
    /// Where the hips are when one lies down from it, and which way the feet point.
    pub lying: Option<(Vec3, f32)>,
}

impl Default for Stature {
    fn default() -> Self {
        Self::of(&Look::default(), false)
    }
}

impl Stature {
    pub fn of(look: &Look, is_a_bust: bool) -> Self {
        const AGED_SLOWING: f32 = 0.25;
        let aged = ease(65.0, 90.0, look.age.unwrap_or_default());
        let skeleton = Skeleton::of(look);
        Self {
            eyes: skeleton.eye_height(),
            trunk: -skeleton[Joint::Hips],
            hips: HIPS_ABOVE_SEAT * skeleton.hips.half_depth,
            is_a_bust,
            pace: (skeleton.eye_height() / GROWN_METRES).min(1.0) * (1.0 - AGED_SLOWING * aged),
        }
    }

    /// A bust's eyes keep to this, whatever it sits on: a small child's are 10 cm below a tall man's.
    fn bust_eyes(&self) -> f32 {
        ((self.eyes - 1.66) * 0.18).clamp(-0.1, 0.0)
    }

    pub fn standing(&self, at: Vec2, facing: f32) -> Location {
        let height = if self.is_a_bust { self.bust_eyes() + BUST_RISE_METRES } else { FLOOR + self.eyes };
        let position = [at.x, height, at.y].map(rounded);
        Location { position, facing: facing.round(), standing: true, ..Location::default() }
    }

    pub fn sitting(&self, berth: &Berth) -> Location {
        let forward = way_of(berth.facing) * PERCHING_METRES * ease(GROWN_METRES, GROWN_METRES * 0.7, self.eyes);
        let hips = berth.hips + Vec3::new(forward.x, 0.0, forward.y);
        let at = hips.xz() + way_of(berth.facing) * self.trunk.z;
        let height = if self.is_a_bust { self.bust_eyes() } else { hips.y + self.hips + self.trunk.y };
        let legs_up = berth.hips.y <= FLOOR;
        let seat =
            Seat { position: hips.to_array().map(rounded), furniture: berth.furniture, legs_up, kneeling: false };
        let position = [at.x, height, at.y].map(rounded);
        Location { position, facing: berth.facing.round(), seat: Some(seat), ..Location::default() }
    }

    /// On one knee, from standing at a place.
    pub fn kneeling(&self, feet: Vec2, facing: f32) -> Location {
        /// Against the height of the eyes: a thigh's length, which is how high the hips are held.
        const THIGH: f32 = 0.255;
        let berth = Berth::on_the_floor(feet, facing);
        let sitting = self.sitting(&Berth { hips: berth.hips + Vec3::Y * THIGH * self.eyes, ..berth });
        Location { seat: sitting.seat.map(|seat| Seat { kneeling: true, ..seat }), ..sitting }
    }

    /// Sitting up in bed, or `None` if it is no bed.
    pub fn sitting_up(&self, berth: &Berth) -> Option<Location> {
        const NEARER_THE_PILLOWS_METRES: f32 = 0.2;
        let (hips, facing) = berth.lying?;
        let back = way_of(facing) * NEARER_THE_PILLOWS_METRES;
        let sitting = self.sitting(&Berth { hips: hips - Vec3::new(back.x, 0.0, back.y), facing, ..berth.clone() });
        Some(Location { seat: sitting.seat.map(|seat| Seat { legs_up: true, ..seat }), ..sitting })
    }

    pub fn lying(&self, berth: &Berth) -> Option<Location> {
        let (hips, facing) = berth.lying?;
        let raised = if berth.furniture.is_some() { PROPPED_DEGREES } else { FLAT_DEGREES };
        let (sine, cosine) = raised.to_radians().sin_cos();
        let at = hips.xz() - way_of(facing) * (self.trunk.y * cosine - self.trunk.z * sine);
        let height = hips.y + self.hips + self.trunk.y * sine + self.trunk.z * cosine;
        let seat =
            Seat { position: hips.to_array().map(rounded), furniture: berth.furniture, legs_up: true, kneeling: false };
        let position = [at.x, height, at.y].map(rounded);
        Some(Location { position, facing: facing.round(), lying: true, seat: Some(seat), ..Location::default() })
    }
}

impl Berth {
    pub fn of(seat: &SeatPlan, furniture: &Furniture, index: usize) -> Self {
        let on_set = |at: Vec3| Vec3::from(furniture.position) + furniture.rotation() * at;
        let in_front = Vec3::new(seat.at.0 / 100.0, 0.0, furniture.size[2] / 2.0 + BEFORE_A_SEAT_METRES);
        Self {
            furniture: Some(index),
            group: index,
            hips: on_set(metres(seat.at) + Vec3::Z * furniture.draws_in),
            facing: furniture.facing + seat.facing,
            from: on_set(seat.from.map_or(in_front, |(x, z)| metres((x, 0.0, z)))).xz(),
            words: seat.words.clone(),
            lying: seat.lying.map(|(at, facing)| (on_set(metres(at)), furniture.facing + facing)),
        }
    }

    /// The floor just behind somebody's feet.
    pub fn on_the_floor(feet: Vec2, facing: f32) -> Self {
        const BEHIND_METRES: f32 = 0.3;
        let at = feet - way_of(facing) * BEHIND_METRES;
        let hips = Vec3::new(at.x, FLOOR, at.y);
        Self { hips, facing, from: feet, lying: Some((hips, facing)), ..Self::default() }
    }

    /// The one that somebody is on.
    pub fn is_under(&self, location: &Location) -> bool {
        const SAME_BED_METRES: f32 = 0.25;
        let Some(seat) = location.seat else { return false };
        let is_near = |hips: Vec3, metres: f32| hips.distance(seat.position.into()) < metres;
        let is_lain_on = seat.legs_up && self.lying.is_some_and(|(hips, _)| is_near(hips, SAME_BED_METRES));
        is_lain_on || !seat.legs_up && !seat.kneeling && is_near(self.hips, SAME_SEAT_METRES)
    }

    /// Whether somebody is on it, or in the way of it.
    fn is_barred_by(&self, location: &Location) -> bool {
        const ELBOW_METRES: f32 = 0.42;
        let is_lain_across = location.lying
            && self.lying.is_none()
            && location.seat.is_some_and(|seat| seat.furniture == self.furniture && seat.furniture.is_some());
        let is_too_near = |point: Vec2| point.distance(location.ground()) < ELBOW_METRES;
        self.is_under(location) || is_lain_across || location.standing && is_too_near(self.from)
    }
}

/// Whether somebody is on the set, or coming on, and is not on the way out.
pub fn is_staying(mark: &Mark, staged: &StagedScene) -> bool {
    mark.seen.last().is_some_and(|(_, to)| *to >= staged.end)
}

/// Where each of the others who are on the set will be once their moves are over.
pub fn others_at_rest<'a>(staged: &'a StagedScene, actor: &'a str) -> impl Iterator<Item = Location> + Clone + 'a {
    let stays = move |mark: &&Mark| mark.actor != actor && is_staying(mark, staged);
    staged.marks.iter().filter(stays).map(Mark::last_location)
}

impl Floorplan {
    pub(super) fn stature(&self, actor: &str) -> Stature {
        self.statures.get(actor).copied().unwrap_or_default()
    }

    /// How far somebody can reach, against a grown person. It is never above 1.
    pub fn reach_of(&self, actor: &str) -> f32 {
        const FULL_REACH_EYES_METRES: f32 = 1.58;
        (self.stature(actor).eyes / FULL_REACH_EYES_METRES).min(1.0)
    }

    pub(super) fn is_a_bed(&self, berth: &Berth) -> bool {
        berth.furniture.is_some_and(|index| self.uses[index].words.iter().any(|word| word == "bed"))
    }

    pub(super) fn berth_under(&self, location: &Location) -> Option<Berth> {
        let seat = location.seat?;
        let on_the_floor = || {
            let feet = Vec3::from(seat.position).xz() + way_of(location.facing) * 0.3;
            Berth::on_the_floor(feet, location.facing)
        };
        Some(self.berths.iter().find(|berth| berth.is_under(location)).cloned().unwrap_or_else(on_the_floor))
    }

    /// How badly a seat answers to where the script puts somebody. `None` if it does not at all.
    pub(super) fn misfit(&self, berth: &Berth, placement: &Placement, staged: &StagedScene) -> Option<f32> {
        let own_words = |index: Option<usize>| index.map_or(&[][..], |index| &self.uses[index].words);
        match &placement.landmark {
            Landmark::Thing(words) => {
                let noun = words.last()?;
                let is_it = own_words(berth.furniture).contains(noun) || berth.words.contains(noun);
                let goes_with_it = berth.furniture.is_some() && own_words(Some(berth.group)).contains(noun);
                let is_the_first = self.berths.iter().find(|other| other.group == berth.group)?.hips == berth.hips;
                let misfit = match placement.nearness {
                    Nearness::Beside | Nearness::Opposite if is_it || is_the_first && !self.is_laid_for_all(berth) => {
                        6.0
                    }
                    Nearness::On | Nearness::In if !is_it => 3.0,
                    _ => 0.0,
                };
                let is_singled_out = words.iter().any(|word| berth.words.contains(word));
                (is_it || goes_with_it).then_some(misfit + 2.0 * f32::from(!is_singled_out))
            }
            Landmark::Prop(_) => None,
            Landmark::Person(name) => {
                let other = staged.mark(name)?.last_location();
                let distance = other.ground().distance(berth.hips.xz());
                let opposition = degrees_between(other.facing, berth.facing).abs() / 180.0;
                let is_opposite = placement.nearness == Nearness::Opposite;
                Some(if is_opposite { distance / 2.0 + 4.0 * (1.0 - opposition) } else { 2.0 * distance + opposition })
            }
        }
    }

    /// Whether a seat's group is like a dining table, and not like a desk, whose first seat is its owner's.
    fn is_laid_for_all(&self, berth: &Berth) -> bool {
        self.uses.get(berth.group).is_none_or(|usage| usage.behind.is_none())
    }

    /// The free seat that best suits an actor. With no placement it is its own, or one by the others.
    pub(super) fn free_berth(
        &self,
        staged: &StagedScene,
        actor: &str,
        placement: Option<&Placement>,
        must_lie: bool,
    ) -> Option<&Berth> {
        /// A seat that is listed later is this much worse, and one that the actor has had this much better.
        const BY_ORDER: f32 = 0.25;
        const FOR_ITS_OWN: f32 = 4.0;
        const FOR_A_BED: f32 = 3.0;
        /// Further from the others than across a table.
        const ACROSS_A_TABLE_METRES: f32 = 2.0;
        const FOR_A_METRE_AWAY: f32 = 0.5;
        let others: Vec<Location> = others_at_rest(staged, actor).collect();
        let had = |mark: &Mark, berth: &Berth| {
            let last_seated =
                mark.moves.iter().rev().map(|moved| &moved.to).chain([&mark.opening]).find(|it| !it.standing);
            last_seated.is_some_and(|location| berth.is_under(location))
        };
        let is_company = |berth: &Berth| {
            self.berths.iter().any(|it| it.group == berth.group && others.iter().any(|other| it.is_under(other)))
        };
        let cost = |(order, berth): (usize, &Berth)| {
            let misfit = placement.map_or(Some(0.0), |placement| self.misfit(berth, placement, staged))?;
            let mut cost = misfit + BY_ORDER * (order as f32).sqrt() + f32::from(!is_company(berth));
            cost += FOR_A_BED * f32::from(self.is_a_bed(berth) && placement.is_none() && !must_lie);
            let from_the_others = others.iter().map(|other| other.ground().distance(berth.hips.xz()));
            cost += FOR_A_METRE_AWAY
                * (from_the_others.reduce(f32::min).unwrap_or_default() - ACROSS_A_TABLE_METRES).max(0.0);
            for mark in staged.marks.iter().filter(|mark| had(mark, berth)) {
                cost += if mark.actor == actor { -FOR_ITS_OWN } else { FOR_ITS_OWN / 4.0 };
            }
            Some(cost)
        };
        let is_free = |berth: &Berth| {
            let covers = |other: &Location| {
                let on_same = other.seat.is_some_and(|seat| seat.furniture == berth.furniture && !seat.legs_up);
                must_lie && on_same && self.berth_under(other).is_some_and(|theirs| theirs.lying.is_none())
            };
            self.can_be_reached(berth, staged)
                && others.iter().all(|other| !berth.is_barred_by(other) && !covers(other))
        };
        let usable = self.berths.iter().enumerate().filter(|(_, it)| is_free(it) && (!must_lie || it.lying.is_some()));
        usable.filter_map(|entry| Some((cost(entry)?, entry.1))).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, it)| it)
    }

    /// Seats out in the dressing, and those that other furniture hems in, are only for show.
    fn can_be_reached(&self, berth: &Berth, staged: &StagedScene) -> bool {
        const ROOM_TO_STAND_METRES: f32 = 0.15;
        let is_allowed = !self.is_a_row || berth.furniture.is_none();
        is_allowed && super::space::furniture_clearance(&staged.set, berth.from) >= ROOM_TO_STAND_METRES
    }
}
