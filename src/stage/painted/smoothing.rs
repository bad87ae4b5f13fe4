//! Anti-aliasing in the manner of FXAA, only where the distance shows an edge.

use super::{pack, unpack};
use bevy::math::Vec4;
use rayon::prelude::*;

/// A fold this many metres deep is an edge.
const LEAST_FOLD: f32 = 0.001;
const LEAST_CONTRAST: i32 = 10;
/// How far along an edge its ends are looked for.
const REACH: isize = 12;

pub fn smooth_edges(pixels: &mut [[u8; 4]], nearness: &[f32], width: usize) {
    let in_row = |row: usize| {
        let mut changes = Vec::new();
        let four = |first: usize| Vec4::from_slice(&nearness[first..]);
        for first in (row * width + 1..(row + 1) * width - 4).step_by(4) {
            let here = four(first);
            let fold = (four(first - width) + four(first + width) - here * 2.0).abs()
                + (four(first - 1) + four(first + 1) - here * 2.0).abs();
            let mut edges = fold.cmpgt(here * here * LEAST_FOLD).bitmask();
            while edges != 0 {
                let at = first + edges.trailing_zeros() as usize;
                changes.extend(smoothed(pixels, at, width).map(|pixel| (at, pixel)));
                edges &= edges - 1;
            }
        }
        changes
    };
    let changes: Vec<_> = (1..pixels.len() / width - 1).into_par_iter().map(in_row).collect();
    for (at, pixel) in changes.into_iter().flatten() {
        pixels[at] = pixel;
    }
}

/// Beyond the picture it is black.
#[inline(always)]
fn luma(pixels: &[[u8; 4]], at: usize) -> i32 {
    pixels.get(at).map_or(0, |[red, green, blue, _]| (i32::from(*red) + 2 * i32::from(*green) + i32::from(*blue)) >> 2)
}

fn smoothed(pixels: &[[u8; 4]], at: usize, width: usize) -> Option<[u8; 4]> {
    let own = luma(pixels, at);
    let width = width as isize;
    let near = |offset: isize| luma(pixels, at.wrapping_add_signed(offset));
    let [up, down, left, right] = [near(-width), near(width), near(-1), near(1)];
    if up.max(down).max(left).max(right) - up.min(down).min(left).min(right) < LEAST_CONTRAST {
        return None;
    }
    // How sharply the picture bends down and across, here and to either side.
    let [up_left, up_right, down_left, down_right] =
        [near(-width - 1), near(1 - width), near(width - 1), near(width + 1)];
    let bend = |before: i32, here: i32, after: i32| (before + after - 2 * here).abs();
    let downwards = 2 * bend(up, own, down) + bend(up_left, left, down_left) + bend(up_right, right, down_right);
    let sideways = 2 * bend(left, own, right) + bend(up_left, up, up_right) + bend(down_left, down, down_right);
    let (across, along) = if downwards >= sideways { (width, 1) } else { (1, width) };
    let across = if (near(-across) - own).abs() > (near(across) - own).abs() { -across } else { across };
    let other = near(across);
    // Where the edge ends, and whether it steps there towards this pixel's side.
    let end = |along: isize| {
        for distance in 1..REACH {
            let change = near(distance * along) + near(distance * along + across) - other - own;
            if change.abs() * 2 > (other - own).abs() {
                return (distance, (change > 0) == (other > own));
            }
        }
        (REACH, false)
    };
    let one = end(-along);
    let another = end(along);
    let (nearer, steps_this_way) = one.min(another);
    let (farther, _) = one.max(another);
    let share = if steps_this_way { 0.5 - (nearer as f32 - 0.5) / (nearer + farther) as f32 } else { 0.0 };
    Some(pack(unpack(pixels[at]).lerp(unpack(pixels[at.wrapping_add_signed(across)]), share.max(0.12))))
}
