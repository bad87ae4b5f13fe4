//! Builds a room's shell and its door, and lines its edges with furniture.

use super::furnishing::{Builder, WALL, metres};
use super::space::{footprint_distance, furniture_clearance};
use crate::knowledge::{Goes, Piece};
use crate::take::{Door, FLOOR, Set, way_of};
use crate::vocabulary::rounded;
use bevy::math::{Vec2, Vec3, Vec3Swizzles};
use std::collections::VecDeque;
use std::ops::Range;

/// The side walls run this far beyond the floor that is walked on, for cameras that look along the room.
const OVERRUN_METRES: f32 = 3.0;
/// Furniture along a side wall starts this far from the corner. Its rear stretch is seen most, so is filled first.
const CORNER_METRES: f32 = 0.75;
const REAR_STRETCH_METRES: f32 = 2.8;
const FRONT_STRETCH_METRES: f32 = 3.4;
const GAP_METRES: f32 = 0.15;
/// A door is this far from the side wall, and nothing stands nearer to its middle than this.
const DOOR_FROM_CORNER_METRES: f32 = 1.45;
const DOORWAY_METRES: f32 = 0.7;
/// Where there is no door, people come and go this far out to either side, along a way this wide.
const WAY_OFF_METRES: f32 = 4.0;
const WAY_WIDTH_METRES: f32 = 1.4;
const WAY_IN_FRONT_METRES: f32 = 0.5;
const MOST_TILES: f32 = 60.0;

/// A stretch of an edge, along which furniture stands with its back to it.
struct Stretch {
    from: Vec2,
    to: Vec2,
    facing: f32,
}

/// `named` are the pieces that the script names.
pub fn build<'a>(builder: &mut Builder<'a>, named: &[&'a Piece]) {
    let room = builder.room;
    let side = if builder.chance.happens(0.5) { 1.0 } else { -1.0 };
    let leaf = room.door.as_ref().and_then(|name| builder.choose(name)).filter(|_| !builder.plan.is_a_row);
    let door_x = leaf.map(|_| side * (builder.half_width - DOOR_FROM_CORNER_METRES));
    let door_x = door_x.map(|x| builder.clear_of_furniture(x));
    builder.build_shell(leaf.zip(door_x));
    if leaf.is_none() {
        builder.open_ways(side);
    }

    let is_for_an_edge = |piece: &&Piece| matches!(piece.goes, Goes::ByWall | Goes::Hung);
    let mut queue: VecDeque<&Piece> = named.iter().copied().filter(is_for_an_edge).collect();
    let mut usual: Vec<(f32, &Piece)> = Vec::new();
    for (rank, name) in room.along.iter().enumerate() {
        // The seed moves each a few places, so that those listed first are still the most seen.
        const PLACES_MOVED: f32 = 3.0;
        let order = rank as f32 + builder.chance.between(0.0, PLACES_MOVED);
        let piece = builder.choose(name).filter(|piece| queue.iter().all(|other| other.name != piece.name));
        usual.extend(piece.map(|piece| (order, piece)));
    }
    usual.sort_by(|a, b| a.0.total_cmp(&b.0));
    queue.extend(usual.into_iter().map(|(_, piece)| piece));
    let mut fillers_used = 0;
    for stretch in builder.stretches(door_x) {
        builder.line(&stretch, &mut queue, &mut fillers_used);
    }
}

/// Whether something of a radius would stand in a way on or off an open set, or where people gather.
pub fn is_on_a_way(set: &Set, at: Vec2, radius: f32) -> bool {
    set.doors.iter().filter(|door| door.leaf.is_none()).any(|door| {
        let [x, _, z] = door.position;
        (at.y - z).abs() < radius + WAY_WIDTH_METRES / 2.0 && at.x.abs() < x.abs() + radius + WAY_WIDTH_METRES
    })
}

impl<'a> Builder<'a> {
    /// Widens the room if a door at `x` would open onto furniture. Returns where the door then is.
    fn clear_of_furniture(&mut self, x: f32) -> f32 {
        const STEP_METRES: f32 = 0.25;
        const MOST_STEPS: u8 = 12;
        let is_clear = |x: &f32| {
            let inside = Vec2::new(*x, self.back + DOORWAY_METRES / 2.0);
            self.set.furniture.iter().all(|it| !it.blocks || footprint_distance(it, inside) > DOORWAY_METRES)
        };
        let places = (0..MOST_STEPS).map(|step| x + x.signum() * STEP_METRES * f32::from(step));
        let place = places.into_iter().find(is_clear).unwrap_or(x);
        self.half_width += (place - x).abs();
        self.set.bounds.low[0] = rounded(-self.half_width);
        self.set.bounds.high[0] = rounded(self.half_width);
        place
    }

    /// Covers a width and a depth with as many of a piece as fit best. Its height is stretched.
    pub fn tile(&mut self, piece: &Piece, position: Vec3, facing: f32, size: Vec3) {
        let own = metres(piece.size);
        let tiles = (size.xz() / own.xz()).round().clamp(Vec2::ONE, Vec2::splat(MOST_TILES));
        let index = self.add(piece, position, facing);
        let furniture = &mut self.set.furniture[index];
        let height = if own.y > 0.0 { size.y / own.y } else { 1.0 };
        furniture.size = size.to_array().map(rounded);
        furniture.tiles = Some([tiles.x as u8, tiles.y as u8]);
        furniture.stretch = Some([size.x / tiles.x / own.x, height, size.z / tiles.y / own.z]);
    }

    fn build_wall(&mut self, piece: &Piece, position: Vec3, facing: f32, size: Vec3) {
        self.tile(piece, position, facing, size);
        if let Some((usage, wall)) = self.plan.uses.last_mut().zip(self.set.furniture.last()) {
            usage.words.push(WALL.to_owned());
            usage.top = wall.block();
        }
    }

    fn build_shell(&mut self, door: Option<(&Piece, f32)>) {
        let Self { room, half_width, back, height, .. } = *self;
        let front = self.set.bounds.high[1].max(2.0) + OVERRUN_METRES;
        let middle = Vec3::new(0.0, FLOOR, (front + back) / 2.0);
        let area = Vec3::new(2.0 * half_width, 0.0, front - back);
        if let Some(floor) = self.choose(&room.floor) {
            let is_ground = metres(floor.size).x > area.x;
            if is_ground { _ = self.add(floor, Vec3::Y * FLOOR, 0.0) } else { self.tile(floor, middle, 0.0, area) }
        }
        if let Some(ceiling) = room.ceiling.as_ref().and_then(|name| self.choose(name)) {
            self.tile(ceiling, middle + Vec3::Y * height, 0.0, area);
        }
        let Some(wall) = room.wall.as_ref().and_then(|name| self.choose(name)) else { return };
        let size = |length: f32| Vec3::new(length, height, metres(wall.size).z);
        self.build_wall(wall, middle.with_x(-half_width), 90.0, size(area.z));
        self.build_wall(wall, middle.with_x(half_width), -90.0, size(area.z));
        // The fourth wall is a bare sheet, which a camera behind it sees through.
        let sheet = self.knowledge.piece("lintel");
        if let Some(sheet) = sheet {
            self.tile(sheet, middle.with_z(front), 180.0, size(area.x));
        }
        let mut back_wall = |span: Range<f32>| {
            self.build_wall(
                wall,
                Vec3::new((span.start + span.end) / 2.0, FLOOR, back),
                0.0,
                size(span.end - span.start),
            );
        };
        let Some((leaf, x)) = door else { return back_wall(-half_width..half_width) };
        let opening = metres(leaf.size);
        back_wall(-half_width..x - opening.x / 2.0);
        back_wall(x + opening.x / 2.0..half_width);
        let position = Vec3::new(x, FLOOR, back);
        if let Some(sheet) = sheet {
            self.tile(sheet, position + Vec3::Y * opening.y, 0.0, size(opening.x).with_y(height - opening.y));
        }
        let leaf = Some(self.add_group(leaf, position, 0.0));
        self.set.doors.push(Door { position: position.to_array().map(rounded), leaf, ..Door::default() });
    }

    pub fn open_ways(&mut self, first_side: f32) {
        const STEP_METRES: f32 = 0.2;
        let bounds = self.set.bounds;
        let growth = self.half_width - metres(self.room.size).x / 2.0;
        let x = (WAY_OFF_METRES + growth).min(bounds.high[0] - CORNER_METRES);
        for side in [first_side, -first_side] {
            let lanes =
                std::iter::successors(Some(self.plan.gathering.y + WAY_IN_FRONT_METRES), |z| Some(z + STEP_METRES));
            let is_clear = |z: &f32| furniture_clearance(&self.set, Vec2::new(side * x, *z)) > WAY_WIDTH_METRES / 3.0;
            let clear = lanes.take_while(|z| *z < bounds.high[1]).find(is_clear).filter(|_| !self.plan.is_a_row);
            let z = clear.unwrap_or(bounds.low[1] + WAY_IN_FRONT_METRES / 2.0);
            let position = [side * x, FLOOR, z].map(rounded);
            self.set.doors.push(Door { position, facing: -side * 90.0, ..Door::default() });
        }
    }

    /// In the order in which they are filled.
    fn stretches(&self, door_x: Option<f32>) -> Vec<Stretch> {
        let Self { half_width, back, .. } = *self;
        let by_back_wall = self.set.furniture.iter().filter(|it| {
            it.blocks
                && footprint_distance(it, Vec2::new(it.position[0], back)) < CORNER_METRES
                && it.position[2] > back
        });
        let mut taken: Vec<Range<f32>> = door_x.map(|x| x - DOORWAY_METRES..x + DOORWAY_METRES).into_iter().collect();
        taken.extend(by_back_wall.map(|it| it.position[0] - it.size[0] / 2.0..it.position[0] + it.size[0] / 2.0));
        taken.push(half_width..half_width);
        taken.sort_by(|a, b| a.start.total_cmp(&b.start));
        let mut stretches = Vec::new();
        let mut from = -half_width;
        for span in taken {
            if span.start > from {
                stretches.push(Stretch { from: Vec2::new(from, back), to: Vec2::new(span.start, back), facing: 0.0 });
            }
            from = from.max(span.end);
        }
        stretches.sort_by(|a, b| (b.to.x - b.from.x).total_cmp(&(a.to.x - a.from.x)));
        let rear = back + CORNER_METRES;
        let middle = rear + REAR_STRETCH_METRES;
        for span in [rear..middle, middle..FRONT_STRETCH_METRES.max(middle + FRONT_STRETCH_METRES)] {
            for side in [-1.0, 1.0] {
                let at = |z: f32| Vec2::new(side * half_width, z);
                stretches.push(Stretch { from: at(span.start), to: at(span.end), facing: -side * 90.0 });
            }
        }
        stretches
    }

    /// Takes from the queue what fits, then fillers, and spreads them evenly.
    fn line(&mut self, stretch: &Stretch, queue: &mut VecDeque<&'a Piece>, fillers_used: &mut usize) {
        let width = |piece: &Piece| metres(piece.size).x + GAP_METRES;
        let mut left = stretch.from.distance(stretch.to) + GAP_METRES;
        let mut row = Vec::new();
        while let Some(piece) = queue.iter().position(|piece| width(piece) <= left).and_then(|at| queue.remove(at)) {
            left -= width(piece);
            row.push(piece);
        }
        let fillers = &self.room.fillers;
        let mut misfits = 0;
        while misfits < fillers.len() {
            let piece = self.choose(&fillers[*fillers_used % fillers.len()]).filter(|piece| width(piece) <= left);
            *fillers_used += 1;
            misfits = if piece.is_some() { 0 } else { misfits + 1 };
            left -= piece.map_or(0.0, width);
            row.extend(piece);
        }
        let spare = left / row.len() as f32;
        let along = (stretch.to - stretch.from).normalize_or_zero();
        let mut gone = -GAP_METRES / 2.0;
        for piece in row {
            let size = metres(piece.size);
            let standing_out = if piece.goes == Goes::Hung { 0.0 } else { size.z / 2.0 };
            let middle = stretch.from + along * (gone + (width(piece) + spare) / 2.0);
            let at = middle + way_of(stretch.facing) * standing_out;
            gone += width(piece) + spare;
            if piece.goes == Goes::Hung || !is_on_a_way(&self.set, at, size.xz().min_element() / 2.0) {
                let index = self.add_group(piece, Vec3::new(at.x, FLOOR, at.y), stretch.facing);
                if piece.joins {
                    let share = rounded((width(piece) + spare) / width(piece));
                    let furniture = &mut self.set.furniture[index];
                    furniture.stretch = Some([share, 1.0, 1.0]);
                    furniture.size[0] = rounded(size.x * share);
                }
            }
        }
    }
}
