//! The set of a scene: its furniture and doors. Their shapes are the take's `models`, which scenes share by name.

use crate::knowledge::{Part, Solid, is_default};
use crate::vocabulary::{Colour, Millis, ease, rounded, stable_hash};
use bevy::math::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

pub const FLOOR: f32 = -1.17;
/// A prop stands at least this far from a surface's edge, and from another prop.
const FROM_EDGE_METRES: f32 = 0.09;
const BETWEEN_PROPS_METRES: f32 = 0.17;
const DOOR_SWING_SECONDS: f32 = 0.6;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Set {
    /// The kind of room.
    pub kind: String,
    /// The user's picture or model, which takes the place of the floor, the walls and the dressing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    /// The floor and the walls are among it.
    pub furniture: Vec<Furniture>,
    pub doors: Vec<Door>,
    /// The floor that can be walked on. The side towards +z is open.
    pub bounds: Bounds,
    /// The colours that its models name.
    pub paints: BTreeMap<String, Colour>,
    pub light: SetLight,
}

/// Light is linear, with 1 for white.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SetLight {
    pub key: [f32; 3],
    pub ambient: [f32; 3],
    /// At the horizon and above it.
    pub sky: [Colour; 2],
    pub lamps: Vec<Lamp>,
    /// How strongly the lamps show, from 0 to 1.
    pub lamp_strength: f32,
}

/// A plain studio's.
impl Default for SetLight {
    fn default() -> Self {
        let sky = [Colour::hex(0x6a7078), Colour::hex(0x4a4f58)];
        Self { key: [0.98, 0.92, 0.84], ambient: [0.36, 0.37, 0.41], sky, lamps: Vec::new(), lamp_strength: 0.0 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Lamp {
    pub position: [f32; 3],
    pub colour: Colour,
    /// In metres.
    pub reach: f32,
}

/// The x and z of two corners.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub low: [f32; 2],
    pub high: [f32; 2],
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Furniture {
    /// Its name in the library, and in the take's `models`.
    pub name: String,
    /// The middle of its base.
    pub position: [f32; 3],
    /// Degrees that its front is turned from the camera.
    #[serde(skip_serializing_if = "is_default")]
    pub facing: f32,
    /// The width, height and depth that it takes up. A table's height is that of its top.
    pub size: [f32; 3],
    /// What its model is scaled by, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stretch: Option<[f32; 3]>,
    /// How many copies of its model, across and deep, make up its size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tiles: Option<[u8; 2]>,
    /// Nobody can walk through it, as they can over a rug.
    #[serde(skip_serializing_if = "is_default")]
    pub blocks: bool,
    /// Things can be put on its top.
    #[serde(skip_serializing_if = "is_default")]
    pub surface: bool,
    /// The height of the room for knees under it.
    #[serde(skip_serializing_if = "is_default")]
    pub clear_below: f32,
    /// How far forward whoever sits on it draws it, as a chair is drawn up to a table.
    #[serde(skip_serializing_if = "is_default")]
    pub draws_in: f32,
}

/// A way on and off the set.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Door {
    /// The middle of its threshold.
    pub position: [f32; 3],
    /// The facing of somebody who comes in.
    pub facing: f32,
    /// The index of the furniture that swings. An archway or a path has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub leaf: Option<usize>,
    /// From when it begins to open until it is shut again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub open: Vec<(Millis, Millis)>,
}

/// An upright box.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Block {
    pub centre: Vec3,
    /// Half its size, along its own axes.
    pub half: Vec3,
    pub rotation: Quat,
}

impl Block {
    /// A point in the block's own axes, from its centre.
    pub fn local(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.centre)
    }

    /// Negative inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        let beyond = self.local(point).abs() - self.half;
        beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0)
    }

    pub fn top(&self) -> f32 {
        self.centre.y + self.half.y
    }

    /// The nearest point of its top that is `margin` from the edges.
    pub fn on_top_near(&self, point: Vec3, margin: f32) -> Vec3 {
        let within = (self.half - margin).max(Vec3::ZERO);
        self.centre + self.rotation * self.local(point).clamp(-within, within).with_y(self.half.y)
    }

    /// The nearest place on its top that is clear of the things at `taken`, or with none clear, the nearest.
    pub fn free_spot(&self, near: Vec3, taken: &[Vec3]) -> Vec3 {
        const STEP_METRES: f32 = 0.06;
        const MOST_STEPS: i8 = 8;
        let nearest = self.on_top_near(near, FROM_EDGE_METRES);
        let is_free = |spot: &Vec3| taken.iter().all(|other| other.distance(*spot) > BETWEEN_PROPS_METRES);
        if is_free(&nearest) {
            return nearest.map(rounded);
        }
        let steps = || (-MOST_STEPS..=MOST_STEPS).map(|step| STEP_METRES * f32::from(step));
        let around = steps().flat_map(|x| steps().map(move |z| nearest + Vec3::new(x, 0.0, z)));
        let free = around.map(|spot| self.on_top_near(spot, FROM_EDGE_METRES)).filter(is_free);
        let best = free.min_by(|a, b| a.distance_squared(near).total_cmp(&b.distance_squared(near)));
        best.unwrap_or(nearest).map(rounded)
    }
}

/// One copy of a part of a piece, unstretched.
pub struct PlacedSolid<'a> {
    pub part: &'a Part,
    pub solid: Solid,
    /// In metres, from the piece's middle to that of the solid's tile.
    pub offset: Vec3,
}

impl Furniture {
    pub fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.facing.to_radians())
    }

    pub fn solids<'a>(&self, parts: &'a [Part], set: &Set) -> Vec<PlacedSolid<'a>> {
        /// Whatever a take's file asks for, no piece is made of more solids than this.
        const MOST_SOLIDS: usize = 20_000;
        let [across, deep] = self.tiles.unwrap_or([1, 1]).map(usize::from);
        let from_middle = |index: usize, count: usize| (index as f32 + 0.5) / count as f32 - 0.5;
        let mut solids = Vec::new();
        for (number, part) in parts.iter().enumerate() {
            for tile in 0..(across * deep).min(MOST_SOLIDS - solids.len()) {
                let share = Vec3::new(from_middle(tile % across, across), 0.0, from_middle(tile / across, deep));
                let place = (self.position[0] * 1000.0) as i64 + (tile * 1000 + number) as i64;
                let made = part.solids(&set.paints, stable_hash(place as u64, &[&self.name])).into_iter();
                let offset = share * Vec3::from(self.size);
                solids.extend(made.take(MOST_SOLIDS - solids.len()).map(|solid| PlacedSolid { part, solid, offset }));
            }
        }
        solids
    }

    /// All of it but the room for knees.
    pub fn block(&self) -> Block {
        let [width, height, depth] = self.size;
        let centre = Vec3::from(self.position) + Vec3::Y * (height + self.clear_below) / 2.0;
        Block { centre, half: Vec3::new(width, height - self.clear_below, depth) / 2.0, rotation: self.rotation() }
    }
}

impl Door {
    pub fn open_during(&mut self, from: Millis, to: Millis) {
        match self.open.last_mut().filter(|last| from <= last.1 && last.0 <= to) {
            Some(last) => *last = (from.min(last.0), to.max(last.1)),
            None => self.open.push((from, to)),
        }
    }

    /// From 0, shut, to 1.
    pub fn openness(&self, seconds: f64) -> f32 {
        let swung = |(from, to): &(Millis, Millis)| {
            let nearest_end = (seconds - from.seconds()).min(to.seconds() - seconds);
            ease(0.0, DOOR_SWING_SECONDS, nearest_end as f32)
        };
        self.open.iter().map(swung).fold(0.0, f32::max)
    }
}

impl Set {
    pub fn surfaces(&self) -> impl Iterator<Item = Block> {
        self.furniture.iter().filter(|furniture| furniture.surface).map(Furniture::block)
    }

    /// The table, desk or counter whose top is nearest, however far that is.
    pub fn surface_near(&self, point: Vec3) -> Option<Block> {
        let distance = |block: &Block| block.on_top_near(point, 0.0).distance(point);
        self.surfaces().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The nearest place on any surface that is clear of the things at `taken`.
    pub fn free_spot_on_surface(&self, near: Vec3, taken: &[Vec3]) -> Option<Vec3> {
        let spots = self.surfaces().map(|block| block.free_spot(near, taken));
        spots.min_by(|a, b| a.distance_squared(near).total_cmp(&b.distance_squared(near)))
    }

    /// What is looked or pointed at for "door", or for a piece of furniture's name or its last word.
    pub fn landmark(&self, name: &str, near: Vec3) -> Option<Vec3> {
        const HIGHEST_LOOK_METRES: f32 = 1.4;
        if name == "door" {
            return self.doors.first().map(|door| Vec3::from(door.position) + Vec3::Y * HIGHEST_LOOK_METRES);
        }
        let is_it = |word: &str| word == name || word.strip_suffix('s') == Some(name);
        let is_called = |it: &&Furniture| is_it(&it.name) || it.name.rsplit('_').next().is_some_and(is_it);
        let sight = |it: &Furniture| Vec3::from(it.position) + Vec3::Y * it.size[1].min(HIGHEST_LOOK_METRES);
        self.furniture.iter().filter(is_called).map(sight).min_by(|a, b| a.distance(near).total_cmp(&b.distance(near)))
    }
}
