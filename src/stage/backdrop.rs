//! Backdrops, painted out of focus from assets/sets.ron, and the light that goes with each.

use crate::head::MeshPart;
use crate::vocabulary::{Chance, Colour, Hour, Place, ease};
use bevy::math::{Vec2, Vec3, Vec4};
use image::RgbaImage;
use rayon::prelude::*;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The wall is a cylinder around the stage. Places on it are metres along it from the middle, and up from eye level.
const RADIUS: f32 = 5.0;
const HALF_LENGTH: f32 = 11.0;
const HALF_HEIGHT: f32 = 2.75;
const TEXELS_A_METRE: f32 = 70.0;

#[derive(Deserialize)]
struct Sets {
    hours: BTreeMap<Hour, Daylight>,
    places: BTreeMap<Place, Location>,
}

#[derive(Deserialize)]
struct Daylight {
    /// At the horizon and above it.
    sky: (Colour, Colour),
    /// How strongly lamps show.
    lamps: f32,
    outside: LightColours,
    inside: LightColours,
}

#[derive(Deserialize)]
struct LightColours {
    key: [f32; 3],
    ambient: [f32; 3],
    /// What the backdrop's colours are multiplied by.
    walls: [f32; 3],
}

#[derive(Deserialize)]
struct Location {
    #[serde(default)]
    outside: bool,
    table: Colour,
    shapes: Vec<Shape>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Paint {
    #[default]
    Plain,
    Sky,
    Lamp,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Shape {
    at: (f32, f32),
    size: (f32, f32),
    round: bool,
    /// One is drawn for each copy.
    colours: Vec<Colour>,
    paint: Paint,
    /// The width of its blurred edge, beyond the usual.
    soft: f32,
    /// It repeats along the wall at this distance.
    every: f32,
    /// This many copies are strewn within these distances, at varying sizes.
    strewn: (u32, f32, f32),
}

struct ShapeCopy<'a> {
    centre: Vec2,
    /// Half its size.
    half: Vec2,
    colour: Vec3,
    shape: &'a Shape,
}

static SETS: LazyLock<Sets> =
    LazyLock::new(|| ron::from_str(include_str!("../../assets/sets.ron")).expect("the embedded sets are valid"));

pub struct Decor {
    pub key: Vec3,
    pub ambient: Vec3,
    pub table: Colour,
    location: &'static Location,
    daylight: &'static Daylight,
    walls: Vec3,
}

fn rgb(Colour(channels): Colour) -> Vec3 {
    Vec3::from(channels.map(f32::from)) / 255.0
}

impl Decor {
    pub fn of(place: Place, hour: Hour) -> Self {
        let location = &SETS.places[&place];
        let daylight = &SETS.hours[&hour];
        let light = if location.outside { &daylight.outside } else { &daylight.inside };
        Self {
            key: light.key.into(),
            ambient: light.ambient.into(),
            walls: light.walls.into(),
            table: location.table,
            location,
            daylight,
        }
    }

    fn copies(&self) -> Vec<ShapeCopy<'_>> {
        let mut copies = Vec::new();
        for (number, shape) in self.location.shapes.iter().enumerate() {
            let mut chance = Chance::new(number as u64, &["backdrop"]);
            let (count, across, up) = shape.strewn;
            let repeats = if shape.every > 0.0 { (HALF_LENGTH / shape.every) as i32 + 1 } else { 0 };
            for repeat in (-repeats..=repeats).flat_map(|repeat| std::iter::repeat_n(repeat, count.max(1) as usize)) {
                let strewn = Vec2::new(chance.between(-1.0, 1.0) * across, chance.between(-1.0, 1.0) * up);
                let half = Vec2::from(shape.size) * if count > 0 { chance.between(0.3, 0.6) } else { 0.5 };
                let colour = if shape.colours.is_empty() { Vec3::ONE } else { rgb(*chance.pick(&shape.colours)) };
                let centre = Vec2::from(shape.at) + Vec2::X * shape.every * repeat as f32 + strewn;
                copies.push(ShapeCopy { centre, half, colour, shape });
            }
        }
        copies
    }

    pub fn paint(&self) -> RgbaImage {
        const BLUR: f32 = 0.05;
        let width = (2.0 * HALF_LENGTH * TEXELS_A_METRE) as usize;
        let height = (2.0 * HALF_HEIGHT * TEXELS_A_METRE) as usize;
        let copies = self.copies();
        let mut image = RgbaImage::new(width as u32, height as u32);
        image.par_chunks_mut(width * 4).enumerate().for_each(|(row, texels)| {
            let y = HALF_HEIGHT - row as f32 / TEXELS_A_METRE;
            let (horizon, overhead) = self.daylight.sky;
            let sky = rgb(horizon).lerp(rgb(overhead), ease(-0.5, 1.5, y));
            let mut colours = vec![sky; width];
            for ShapeCopy { centre, half, colour, shape } in
                copies.iter().filter(|copy| (y - copy.centre.y).abs() < copy.half.y + BLUR + copy.shape.soft)
            {
                let edge = BLUR + shape.soft;
                let column = |x: f32| (((x + HALF_LENGTH) * TEXELS_A_METRE) as usize).min(width);
                let first = column(centre.x - half.x - edge);
                for (index, under) in (first..).zip(&mut colours[first..column(centre.x + half.x + edge)]) {
                    let from = (Vec2::new(index as f32 / TEXELS_A_METRE - HALF_LENGTH, y) - *centre).abs();
                    let cover = if shape.round {
                        ease(edge, -edge, ((from / *half).length() - 1.0) * half.min_element())
                    } else {
                        ease(edge, -edge, from.x - half.x) * ease(edge, -edge, from.y - half.y)
                    };
                    *under = match shape.paint {
                        Paint::Plain => under.lerp(*colour * self.walls, cover),
                        Paint::Sky => under.lerp(sky, cover),
                        Paint::Lamp => *under + (1.0 - *under) * *colour * cover * self.daylight.lamps,
                    };
                }
            }
            for (texel, colour) in texels.as_chunks_mut::<4>().0.iter_mut().zip(colours) {
                *texel = colour.extend(1.0).to_array().map(|channel| (channel * 255.0 + 0.5) as u8);
            }
        });
        image
    }
}

/// The wall runs the whole way round and far up and down; beyond the painting, its edge carries on.
pub fn wall() -> MeshPart {
    let mut part = MeshPart::default();
    for step in 0..=24 {
        let angle = (step as f32 / 12.0 - 1.0) * std::f32::consts::PI;
        for y in [12.0, -12.0] {
            part.positions.push(Vec3::new(RADIUS * angle.sin(), y, -RADIUS * angle.cos()));
            part.uvs.push(painted_at(angle, y));
        }
        part.triangles.extend(
            (step > 0)
                .then(|| [[2 * step - 2, 2 * step - 1, 2 * step], [2 * step, 2 * step - 1, 2 * step + 1]])
                .into_iter()
                .flatten(),
        );
    }
    MeshPart { normals: vec![Vec3::Z; part.positions.len()], colours: vec![Vec4::ONE; part.positions.len()], ..part }
}

/// The place in the painting that is seen from within the wall, looking one way.
pub fn seen_along(eye: Vec3, way: Vec3) -> Vec2 {
    let from = Vec2::new(eye.x, eye.z);
    let level = Vec2::new(way.x, way.z);
    let along = from.dot(level);
    let length = level.length_squared();
    let met = eye
        + way * ((along * along + length * (RADIUS * RADIUS - from.length_squared())).max(0.0).sqrt() - along) / length;
    painted_at(met.x.atan2(-met.z), met.y)
}

fn painted_at(angle: f32, height: f32) -> Vec2 {
    Vec2::new(0.5 + angle * RADIUS / HALF_LENGTH / 2.0, 0.5 - height / HALF_HEIGHT / 2.0)
}
