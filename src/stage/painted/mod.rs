//! `draft`: the stage painted on the CPU, by a rasteriser that knows this one job.
//!
//! A software Vulkan driver is too slow for real time on two cores, even with a lean shader. Here surfaces are lit at their vertices,
//! hair is laid from the outside in until nothing more shows through, and only true edges are smoothed.

mod background;
mod light;
mod projected_mesh;
mod smoothing;
mod spans;
mod texture;

use super::set::{Backdrop, SetPiece};
use super::{PosedHead, Showing, StageLight, StageUpdate, Viewpoint};
use crate::head::Alpha;
use bevy::prelude::*;
use image::RgbaImage;
use light::{encoded, linear};
use projected_mesh::{PlacedMesh, ProjectedMesh, Projector};
use rayon::prelude::*;
use std::cell::RefCell;
use std::sync::Arc;
use texture::Mipmaps;
use wide::{f32x4, i16x8, i32x8, u8x16};

/// Rows are shared among threads in bands of this many.
const BAND: usize = 16;
/// A layer that lets less than this through hides all behind it.
const HIDDEN: f32 = 0.05;

pub fn plugin(app: &mut App) {
    app.init_resource::<PaintedFrame>()
        .configure_sets(Update, Painting.after(StageUpdate).run_if(resource_changed::<Showing>));
    app.add_systems(Update, (make_mipmaps, paint).chain().in_set(Painting));
}

#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Painting;

/// The picture of the latest update, for whoever wants it to take.
#[derive(Resource, Default)]
pub struct PaintedFrame {
    pub picture: Option<RgbaImage>,
    /// One over each pixel's distance, and 0 where only the backdrop is.
    nearness: Vec<f32>,
}

/// For each of a head's parts.
#[derive(Component)]
struct Textures(Vec<Option<Arc<Mipmaps>>>);

/// A pixel before it is finished, in linear light.
#[derive(Clone, Copy, Default)]
struct Fragment {
    solid: Vec4,
    /// What is see-through before it, and how much of the pixel that covers.
    see_through: Vec4,
}

/// Some rows of the picture.
struct Band<'a> {
    index: usize,
    width: usize,
    fragments: &'a mut [Fragment],
    /// One over the distance beyond which nothing shows.
    nearest: &'a mut [f32],
}

thread_local! {
    static FRAGMENTS: RefCell<Vec<Fragment>> = RefCell::default();
}

fn make_mipmaps(mut commands: Commands, heads: Query<(Entity, &PosedHead), Added<PosedHead>>) {
    for (entity, posed_head) in &heads {
        commands.entity(entity).insert(Textures(posed_head.head.textures(|image| Arc::new(Mipmaps::new(image)))));
    }
}

fn paint(
    viewpoint: Res<Viewpoint>,
    lighting: Res<StageLight>,
    mut frame: ResMut<PaintedFrame>,
    backdrop: Query<&Backdrop>,
    pieces: Query<(&SetPiece, &Transform, &Visibility)>,
    heads: Query<(&PosedHead, &Textures, &Transform, &Visibility)>,
) {
    let projector = Projector::new(&viewpoint, *lighting);
    let mut heads: Vec<_> = heads.iter().filter(|(.., visibility)| *visibility != Visibility::Hidden).collect();
    let distance = |place: &Transform| place.translation.distance(projector.eye);
    heads.sort_by(|(_, _, place, _), (_, _, other, _)| distance(place).total_cmp(&distance(other)));
    // The nearest come first, so that what they hide is never shaded.
    let shown = pieces.iter().filter(|(.., visibility)| *visibility != Visibility::Hidden);
    let mut placed: Vec<PlacedMesh> =
        shown.map(|(SetPiece(part), place, _)| PlacedMesh { part, posed: None, texture: None, place }).collect();
    for (posed_head, Textures(textures), place, _) in heads {
        let parts = posed_head.head.parts.iter().zip(&posed_head.deformed.parts).zip(textures);
        // A head's later parts lie over its earlier ones.
        placed.extend(parts.rev().map(|((part, posed), texture)| PlacedMesh {
            part,
            posed: Some(posed),
            texture: texture.as_deref(),
            place,
        }));
    }

    let projected: Vec<ProjectedMesh> =
        placed.par_iter().with_max_len(1).map(|mesh| ProjectedMesh::new(mesh, &projector)).collect();

    let (see_through, solids): (Vec<&ProjectedMesh>, Vec<&ProjectedMesh>) =
        projected.iter().partition(|mesh| mesh.alpha == Alpha::Blend);
    let mut picture = RgbaImage::new(viewpoint.size.x, viewpoint.size.y);
    let width = viewpoint.size.x as usize;
    let pixels = picture.as_chunks_mut::<4>().0;
    let backdrop = backdrop.get_single().ok();
    frame.nearness.resize(pixels.len(), 0.0);
    let bands = pixels.par_chunks_mut(BAND * width).zip(frame.nearness.par_chunks_mut(BAND * width));
    bands.enumerate().with_max_len(1).for_each(|(index, (pixels, nearness))| {
        FRAGMENTS.with_borrow_mut(|fragments| {
            fragments.resize(pixels.len(), Fragment::default());
            let mut band = Band { index, width, fragments, nearest: &mut vec![0.0; pixels.len()] };
            for mesh in &solids {
                mesh.paint(&mut band);
            }
            nearness.copy_from_slice(band.nearest);
            for mesh in &see_through {
                mesh.paint(&mut band);
            }
            super::with_wide_vectors(
                #[inline(always)]
                || {
                    if let Some(backdrop) = backdrop {
                        background::paint(backdrop, &projector, &band, pixels);
                    }
                    resolve(band, pixels);
                },
            );
        });
    });
    smoothing::smooth_edges(pixels, &frame.nearness, width);
    frame.picture = Some(picture);
}

/// Lays the band over the backdrop in `pixels`, and clears what is see-through for the next.
#[inline(always)]
fn resolve(band: Band, pixels: &mut [[u8; 4]]) {
    for ((pixel, Fragment { solid, see_through }), nearness) in pixels.iter_mut().zip(band.fragments).zip(band.nearest)
    {
        if *nearness > 0.0 || see_through.w > 0.0 {
            let behind = if *nearness > 0.0 { *solid } else { linear(unpack(*pixel)) };
            *pixel = pack(encoded(
                *see_through + if see_through.w > 1.0 - HIDDEN { *see_through } else { behind } * (1.0 - see_through.w),
            ));
            *see_through = Vec4::ZERO;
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
