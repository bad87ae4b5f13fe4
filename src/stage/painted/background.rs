//! Fills in the backdrop. It is out of focus, so it is looked up on a coarse grid and blended between.

use super::projected_mesh::Projector;
use super::{BAND, Band, pack, unpack};
use crate::stage::backdrop::seen_along;
use crate::stage::lighting::VIGNETTE;
use crate::stage::set::Backdrop;
use bevy::math::{Vec2, Vec3A, Vec4};
use image::RgbaImage;

#[inline(always)]
pub fn paint(Backdrop(painting): &Backdrop, projector: &Projector, band: &Band, pixels: &mut [[u8; 4]]) {
    // Its sharpest edges are about three steps wide.
    let step = ((projector.focal_length / 250.0) as usize).clamp(1, 8);
    let to_world = projector.to_view.matrix3.transpose();
    let colour = |column: usize, row: usize| {
        let from_centre = Vec2::new(column as f32, row as f32) + 0.5 - projector.size / 2.0;
        let way = to_world * Vec3A::new(from_centre.x, -from_centre.y, -projector.focal_length);

        sample(painting, seen_along(projector.eye, way.into()))
            * (1.0 - VIGNETTE * (from_centre / projector.size).length_squared())
    };
    let top = band.index * BAND;
    let width = band.width;
    let grid_row = |row: usize| {
        (0..width.div_ceil(step) + 1).map(|column| colour(column * step, top + row)).collect::<Vec<Vec4>>()
    };
    let mut above = Vec::new();
    let mut below = grid_row(0);
    for (row, (pixels, nearness)) in pixels.chunks_mut(width).zip(band.nearest.chunks(width)).enumerate() {
        if row % step == 0 {
            above = std::mem::replace(&mut below, grid_row(row + step));
        }
        let down = (row % step) as f32 / step as f32;
        let across = 1.0 / step as f32;
        for cell in 0..width.div_ceil(step) {
            let span = cell * step..width.min((cell + 1) * step);
            if nearness[span.clone()].contains(&0.0) {
                let mut colour = above[cell].lerp(below[cell], down);
                let change = (above[cell + 1].lerp(below[cell + 1], down) - colour) * across;
                for pixel in &mut pixels[span] {
                    *pixel = pack(colour);
                    colour += change;
                }
            }
        }
    }
}

/// Bilinear. Beyond the painting, its edge carries on.
fn sample(painting: &RgbaImage, place: Vec2) -> Vec4 {
    let size = Vec2::new(painting.width() as f32, painting.height() as f32);
    let at = (place * size - 0.5).clamp(Vec2::ZERO, size - 1.01);
    let corner = at.as_uvec2();
    let texels = painting.as_chunks::<4>().0;
    let share = at - corner.as_vec2();
    let first = (corner.y * painting.width() + corner.x) as usize;
    let along = |at: usize| unpack(texels[at]).lerp(unpack(texels[at + 1]), share.x);
    along(first).lerp(along(first + painting.width() as usize), share.y)
}
