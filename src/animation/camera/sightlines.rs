//! What can come between the camera and a face: furniture, walls and people.

use crate::knowledge::{CENTIMETRE, Form, Solid};
use crate::take::{Block, FLOOR, Furniture, Location, PlacedSolid, StagedScene, Take};
use bevy::math::{Quat, Vec3, vec3};

/// The lens stays this far from furniture and from people.
const LENS_CLEARANCE_METRES: f32 = 0.2;
/// A round solid hides about as much as a box of this share of its size.
const ROUND_SHARE: f32 = 0.85;
/// What is no higher than this, or no larger, hides nothing.
const SLIGHT_METRES: f32 = 0.04;
pub const HEAD_METRES: f32 = 0.125;
const TRUNK_METRES: f32 = 0.2;
const LEGS_METRES: f32 = 0.16;
/// From the eyes to the middle of the head, and to the hips of somebody who has no seat.
const TO_HEAD: Vec3 = vec3(0.0, 0.01, -0.06);
const TO_HIPS: Vec3 = vec3(0.0, -0.68, -0.1);
/// The trunk begins this share of the way from the head to the hips.
const TRUNK_FROM: f32 = 0.52;
const SHOULDERS_FROM: f32 = 0.38;
const SHOULDER_ASIDE_METRES: f32 = 0.15;
const SHOULDER_METRES: f32 = 0.12;
const THIGH_METRES: f32 = 0.45;

/// A person, roughly.
#[derive(Debug, Clone, Copy)]
pub struct Figure {
    /// The index of the mark.
    pub mark: usize,
    pub eyes: Vec3,
    /// The way that the face is turned.
    pub gaze: Vec3,
    /// From one shoulder towards the other.
    across: Vec3,
    pub hips: Vec3,
    pub feet: Vec3,
}

impl Figure {
    pub fn at(mark: usize, location: Location) -> Self {
        let eyes = Vec3::from(location.position);
        let ahead = location.rotation() * Vec3::Z;
        let seat = location.seat.filter(|_| !location.standing);
        let hips = seat.map_or(eyes + location.rotation() * TO_HIPS, |seat| Vec3::from(seat.position) + Vec3::Y * 0.1);
        let feet = match seat {
            Some(seat) if seat.legs_up || location.lying => hips + ahead * 2.0 * THIGH_METRES,
            Some(_) => (hips + ahead * THIGH_METRES).with_y(FLOOR),
            None => hips.with_y(FLOOR + location.raised),
        };
        Self { mark, eyes, gaze: ahead, across: location.rotation() * Vec3::X, hips, feet }
    }

    pub fn head(&self) -> Vec3 {
        self.eyes + self.gaze * TO_HEAD.z + Vec3::Y * TO_HEAD.y
    }

    /// Whether it comes within `margin` of a straight line between two points.
    pub fn meets(&self, from: Vec3, to: Vec3, margin: f32) -> bool {
        let head = self.head();
        let chest = head.lerp(self.hips, TRUNK_FROM);
        let neck = head.lerp(self.hips, SHOULDERS_FROM);
        let shoulder = self.across * SHOULDER_ASIDE_METRES;
        let balls = [
            (head, HEAD_METRES),
            (chest, TRUNK_METRES),
            (neck + shoulder, SHOULDER_METRES),
            (neck - shoulder, SHOULDER_METRES),
            (chest.midpoint(self.hips), TRUNK_METRES),
            (self.hips, TRUNK_METRES),
            (self.hips.lerp(self.feet, 0.35), LEGS_METRES),
            (self.hips.lerp(self.feet, 0.7), LEGS_METRES),
        ];
        balls.into_iter().any(|(centre, radius)| distance_to_line(centre, from, to) < radius + margin)
    }

    pub fn crowds(&self, lens: Vec3) -> bool {
        self.meets(lens, lens, LENS_CLEARANCE_METRES)
    }
}

fn distance_to_line(point: Vec3, from: Vec3, to: Vec3) -> f32 {
    let way = to - from;
    let share = ((point - from).dot(way) / way.length_squared().max(f32::EPSILON)).clamp(0.0, 1.0);
    point.distance(from + way * share)
}

/// The solids of one piece of furniture, and a ball round them all.
struct Piece {
    centre: Vec3,
    radius: f32,
    blocks: Vec<Block>,
}

pub struct Scenery {
    pieces: Vec<Piece>,
}

impl Scenery {
    /// The furniture as it stands at a time.
    pub fn of(take: &Take, scene: &StagedScene, time: f64) -> Self {
        let piece = |(index, furniture): (usize, &Furniture)| {
            let place = scene.place_furniture(index, time)?;
            let stretch = furniture.stretch.map_or(Vec3::ONE, Vec3::from);
            let parts = take.models.get(&furniture.name)?;
            let block = |PlacedSolid { solid, offset, .. }| Block {
                centre: place.transform_point(Vec3::from(solid.at) * CENTIMETRE * stretch + offset),
                half: half_of(&solid, stretch),
                rotation: place.rotation * solid.rotation(),
            };
            let blocks = furniture.solids(parts, &scene.set).into_iter().map(block);
            Some(Piece::of(blocks.filter(is_in_the_way).collect()))
        };
        Self { pieces: scene.set.furniture.iter().enumerate().filter_map(piece).collect() }
    }

    fn near(&self, from: Vec3, to: Vec3, margin: f32) -> impl Iterator<Item = &Block> {
        let is_near = move |piece: &&Piece| distance_to_line(piece.centre, from, to) < piece.radius + margin;
        self.pieces.iter().filter(is_near).flat_map(|piece| &piece.blocks)
    }

    pub fn hides(&self, from: Vec3, to: Vec3) -> bool {
        self.near(from, to, 0.0).any(|block| crosses(block, from, to))
    }

    pub fn crowds(&self, lens: Vec3) -> bool {
        self.near(lens, lens, LENS_CLEARANCE_METRES).any(|block| block.distance(lens) < LENS_CLEARANCE_METRES)
    }
}

impl Piece {
    fn of(blocks: Vec<Block>) -> Self {
        let centre = blocks.iter().map(|block| block.centre).sum::<Vec3>() / blocks.len().max(1) as f32;
        let radius = blocks.iter().map(|block| block.centre.distance(centre) + block.half.length()).fold(0.0, f32::max);
        Self { centre, radius, blocks }
    }
}

fn is_in_the_way(block: &Block) -> bool {
    let reach = (block.rotation.inverse() * Vec3::Y).abs().dot(block.half);
    block.centre.y + reach > FLOOR + SLIGHT_METRES && 2.0 * block.half.max_element() > SLIGHT_METRES
}

fn half_of(solid: &Solid, stretch: Vec3) -> Vec3 {
    let turn: Quat = solid.rotation();
    let stretched = Vec3::from(Vec3::AXES.map(|axis| (turn * axis * stretch).length()));
    let share = match solid.form {
        Form::Box => Vec3::ONE,
        Form::Ball => Vec3::splat(ROUND_SHARE),
        // A ring is mostly hole.
        Form::Ring => Vec3::ZERO,
        _ => vec3(ROUND_SHARE, 1.0, ROUND_SHARE),
    };
    Vec3::from(solid.size) * CENTIMETRE * stretched * share / 2.0
}

/// Whether a straight line between two points passes through a block. A sheet is drawn from one side alone.
fn crosses(block: &Block, from: Vec3, to: Vec3) -> bool {
    let start = block.local(from);
    if (block.half.cmpeq(Vec3::ZERO) & start.cmplt(Vec3::ZERO)).any() {
        return false;
    }
    let way = block.local(to) - start;
    let way = way.map(|along| if along == 0.0 { f32::EPSILON } else { along });
    let [low, high] = [-block.half, block.half].map(|face| (face - start) / way);
    low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(1.0)
}
