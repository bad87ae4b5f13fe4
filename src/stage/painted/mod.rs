//! `draft`: the stage painted on the CPU, by a rasteriser that knows this one job.
//!
//! A software Vulkan driver is too slow for real time on two cores, even with a lean shader. Here surfaces are lit at their vertices,
//! hair is laid from the outside in until nothing more shows through, and only true edges are smoothed.

mod distance;
mod light;
mod sheet;
mod smoothing;
mod spans;
mod texture;

use super::set::{Backdrop, Piece};
use super::{Lighting, Showing, Staging, Viewpoint, Worn};
use crate::head::Alpha;
use bevy::prelude::*;
use image::RgbaImage;
use light::{encoded, linear};
use rayon::prelude::*;
use sheet::{Figure, Projector, Sheet};
use std::cell::RefCell;
use std::sync::Arc;
use texture::Mipmaps;
use wide::{f32x4, i16x8, i32x8, u8x16};

/// Rows are shared among threads in bands of this many.
const BAND: usize = 16;
/// A veil that lets less than this through hides all behind it.
const HIDDEN: f32 = 0.05;

pub fn plugin(app: &mut App) {
    app.init_resource::<Easel>().configure_sets(Update, Painting.after(Staging).run_if(resource_changed::<Showing>));
    app.add_systems(Update, (mix_textures, paint).chain().in_set(Painting));
}

#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Painting;

/// The picture of the latest update, for whoever wants it to take.
#[derive(Resource, Default)]
pub struct Easel {
    pub picture: Option<RgbaImage>,
    /// One over each pixel's distance, and 0 where only the backdrop is.
    nearness: Vec<f32>,
}

/// For each of a head's parts.
#[derive(Component)]
struct Textures(Vec<Option<Arc<Mipmaps>>>);

/// A pixel before it is finished, in linear light.
#[derive(Clone, Copy, Default)]
struct Wet {
    solid: Vec4,
    /// What is see-through before it, and how much of the pixel that covers.
    veil: Vec4,
}

/// Some rows of the picture.
struct Band<'a> {
    index: usize,
    width: usize,
    wet: &'a mut [Wet],
    /// One over the distance beyond which nothing shows.
    nearest: &'a mut [f32],
}

thread_local! {
    static WET: RefCell<Vec<Wet>> = RefCell::default();
}

fn mix_textures(mut commands: Commands, heads: Query<(Entity, &Worn), Added<Worn>>) {
    for (entity, worn) in &heads {
        commands.entity(entity).insert(Textures(worn.head.textures(|image| Arc::new(Mipmaps::new(image)))));
    }
}

fn paint(
    (viewpoint, lighting): (Res<Viewpoint>, Res<Lighting>),
    mut easel: ResMut<Easel>,
    backdrop: Query<&Backdrop>,
    pieces: Query<(&Piece, &Transform, &Visibility)>,
    heads: Query<(&Worn, &Textures, &Transform, &Visibility)>,
) {
    let projector = Projector::new(&viewpoint, *lighting);
    let mut heads: Vec<_> = heads.iter().filter(|head| head.3 != Visibility::Hidden).collect();
    heads.sort_by(|a, b| a.2.translation.distance(projector.eye).total_cmp(&b.2.translation.distance(projector.eye)));
    // The nearest come first, so that what they hide is never shaded.
    let shown = pieces.iter().filter(|piece| piece.2 != Visibility::Hidden);
    let mut figures: Vec<Figure> =
        shown.map(|(Piece(part), place, _)| Figure { part, posed: None, texture: None, place }).collect();
    for (worn, Textures(textures), place, _) in heads {
        let parts = worn.head.parts.iter().zip(&worn.deformed.parts).zip(textures);
        // A head's later parts lie over its earlier ones.
        figures.extend(parts.rev().map(|((part, posed), texture)| Figure {
            part,
            posed: Some(posed),
            texture: texture.as_deref(),
            place,
        }));
    }

    let sheets: Vec<Sheet> = figures.par_iter().with_max_len(1).map(|figure| Sheet::new(figure, &projector)).collect();

    let (veils, solids): (Vec<&Sheet>, Vec<&Sheet>) = sheets.iter().partition(|sheet| sheet.alpha == Alpha::Blend);
    let (mut picture, width) = (RgbaImage::new(viewpoint.size.x, viewpoint.size.y), viewpoint.size.x as usize);
    let (pixels, backdrop) = (picture.as_chunks_mut::<4>().0, backdrop.get_single().ok());
    easel.nearness.resize(pixels.len(), 0.0);
    let bands = pixels.par_chunks_mut(BAND * width).zip(easel.nearness.par_chunks_mut(BAND * width));
    bands.enumerate().with_max_len(1).for_each(|(index, (pixels, nearness))| {
        WET.with_borrow_mut(|wet| {
            wet.resize(pixels.len(), Wet::default());
            let mut band = Band { index, width, wet, nearest: &mut vec![0.0; pixels.len()] };
            solids.iter().for_each(|sheet| sheet.paint(&mut band));
            nearness.copy_from_slice(band.nearest);
            veils.iter().for_each(|sheet| sheet.paint(&mut band));
            super::with_wide_vectors(
                #[inline(always)]
                || {
                    if let Some(backdrop) = backdrop {
                        distance::paint(backdrop, &projector, &band, pixels);
                    }
                    dry(band, pixels);
                },
            );
        });
    });
    smoothing::smooth_edges(pixels, &easel.nearness, width);
    easel.picture = Some(picture);
}

/// Lays the band over the backdrop in `pixels`, and leaves it without veils for the next.
#[inline(always)]
fn dry(band: Band, pixels: &mut [[u8; 4]]) {
    for ((pixel, Wet { solid, veil }), nearness) in pixels.iter_mut().zip(band.wet).zip(band.nearest) {
        if *nearness > 0.0 || veil.w > 0.0 {
            let behind = if *nearness > 0.0 { *solid } else { linear(unpack(*pixel)) };
            *pixel = pack(encoded(*veil + if veil.w > 1.0 - HIDDEN { *veil } else { behind } * (1.0 - veil.w)));
            *veil = Vec4::ZERO;
        }
    }
}

/// Adding this leaves a float's whole part in its low bits, which is much quicker than a cast.
const ROUNDER: f32 = 12_582_912.0;

/// An opaque pixel, from channels of 0 to 1. Narrowing clamps them.
#[inline(always)]
fn pack(colour: Vec4) -> [u8; 4] {
    let [red, green, blue, _] = f32x4::new((colour * 255.0).to_array()).fast_round_int().to_array();
    let shorts = i16x8::from_i32x8_saturate(i32x8::new([red, green, blue, 255, 0, 0, 0, 0]));
    let [red, green, blue, alpha, ..] = u8x16::narrow_i16x8(shorts, shorts).to_array();
    [red, green, blue, alpha]
}

#[inline(always)]
fn unpack([red, green, blue, _]: [u8; 4]) -> Vec4 {
    Vec4::new(red.into(), green.into(), blue.into(), 255.0) * (1.0 / 255.0)
}
