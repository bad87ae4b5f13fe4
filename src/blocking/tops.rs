//! Where things are put: on the nearest surface, or on the furniture that the script names.

use super::{Floorplan, Usage};
use crate::knowledge::{CENTIMETRE, Piece};
use crate::reading::{Nearness, Placement};
use crate::take::{Block, FLOOR, Furniture, PlacedProp};
use crate::vocabulary::rounded;
use bevy::math::{Quat, Vec2, Vec3, Vec3Swizzles};

/// A taller piece than this is taken to have a shelf at that height, this deep inside its front.
const HIGHEST_TOP_METRES: f32 = 1.3;
const HIGHEST_REACHED_METRES: f32 = 1.9;
const SHELF_METRES: f32 = 1.1;
const SHELF_DEPTH_METRES: f32 = 0.1;

/// What a thing is put on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Top {
    pub block: Block,
    /// The thing goes in, or hangs, so that most of it is below that height.
    pub sinks: bool,
}

impl Top {
    pub fn at(point: Vec3, sinks: bool) -> Self {
        Self { block: Block { centre: point, half: Vec3::ZERO, rotation: Quat::IDENTITY }, sinks }
    }

    /// Where a prop rests on it: near a point, and clear of the things at `taken`.
    pub fn spot_for(&self, prop: &PlacedProp, near: Vec3, taken: &[Vec3]) -> Vec3 {
        const SUNKEN_SHARE: f32 = 0.85;
        let spot = self.block.free_spot(near, taken);
        let depth = SUNKEN_SHARE * prop.resting_height() * f32::from(self.sinks);
        spot.with_y(rounded((spot.y - depth).max(FLOOR)))
    }
}

/// A piece's own top, its seat, or a shelf in it.
pub fn top_of(piece: &Piece, furniture: &Furniture) -> Block {
    let block = furniture.block();
    let at_height = |metres: f32| block.centre.with_y(furniture.position[1] + metres);
    let flat = block.half.with_y(0.0);
    match piece.seats.first() {
        Some(seat) if !piece.surface => Block { centre: at_height(seat.at.1 * CENTIMETRE), half: flat, ..block },
        None if furniture.size[1] > HIGHEST_TOP_METRES => {
            let front = block.rotation * Vec3::Z * (block.half.z - SHELF_DEPTH_METRES / 2.0);
            Block { centre: at_height(SHELF_METRES) + front, half: flat.with_z(SHELF_DEPTH_METRES / 2.0), ..block }
        }
        _ => block,
    }
}

impl Floorplan {
    /// The index of the nearest piece of furniture that a placement names.
    pub(super) fn piece_named(&self, placement: &Placement, near: Vec2) -> Option<usize> {
        let noun = placement.noun().filter(|_| !self.is_a_row)?;
        let called = self.uses.iter().enumerate().filter(|(_, usage)| usage.words.iter().any(|word| word == noun));
        let distance = |top: &Block| top.on_top_near(Vec3::new(near.x, 0.0, near.y), 0.0).xz().distance(near);
        called.min_by(|a, b| distance(&a.1.top).total_cmp(&distance(&b.1.top))).map(|(index, _)| index)
    }

    pub fn top_named(&self, placement: &Placement, near: Vec3) -> Option<Top> {
        let usage = &self.uses[self.piece_named(placement, near.xz())?];
        let is_a_surface = self.surfaces.contains(&usage.top);
        // Nothing stays on top of a wall.
        let is_too_high = usage.top.top() - FLOOR > HIGHEST_REACHED_METRES;
        match usage.works_at.filter(|_| placement.nearness == Nearness::In || !is_a_surface) {
            Some(point) => Some(Top::at(point, true)),
            None if is_too_high => None,
            None => Some(Top {
                block: usage.top,
                sinks: placement.nearness == Nearness::In && !is_a_surface && !self.is_a_seat(usage),
            }),
        }
    }

    fn is_a_seat(&self, usage: &Usage) -> bool {
        self.berths.iter().any(|berth| usage.top.distance(berth.hips) < SHELF_DEPTH_METRES)
    }

    pub fn surface_near(&self, point: Vec3) -> Option<Block> {
        let distance = |top: &Block| top.on_top_near(point, 0.0).distance(point);
        self.surfaces.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
