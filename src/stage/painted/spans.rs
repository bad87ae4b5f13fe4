//! The pixels that a triangle covers, row by row, and its values across them.

use super::ROUNDER;
use bevy::math::{Vec2, Vec4};
use std::ops::Range;

/// A vertex in the picture.
#[derive(Clone, Copy)]
pub struct Corner {
    pub at: Vec2,
    pub values: Values,
}

/// What is interpolated. Triangles are small beside their distance, so no correction for perspective is made.
#[derive(Clone, Copy)]
pub struct Values {
    /// Its lit colour, and its opacity.
    pub colour: Vec4,
    /// Its gloss or, where each pixel is lit, its normal. The last is one over its distance.
    pub gloss: Vec4,
    /// Its place in the texture, and the depths of the two kinds of expression line.
    pub place: Vec4,
}

impl Values {
    #[inline(always)]
    pub fn plus(&self, other: &Self, times: f32) -> Self {
        Self {
            colour: self.colour + other.colour * times,
            gloss: self.gloss + other.gloss * times,
            place: self.place + other.place * times,
        }
    }
}

/// The first pixel whose centre lies at or past a place, within a picture's side.
#[inline(always)]
pub fn first_pixel(at: f32, side: usize) -> usize {
    let at = if at > 0.0 { at } else { 0.0 };
    ((if at < side as f32 { at } else { side as f32 } + ROUNDER).to_bits() & 0xffff) as usize
}

pub struct Triangle<'a> {
    /// From the top down.
    corners: [&'a Corner; 3],
    /// How the values change with a step right, and a step down.
    pub right: Values,
    pub down: Values,
}

impl<'a> Triangle<'a> {
    #[inline(always)]
    pub fn new([a, b, c]: [&'a Corner; 3]) -> Self {
        let ordered = |a: &'a Corner, b: &'a Corner| if a.at.y <= b.at.y { (a, b) } else { (b, a) };
        let (a, b) = ordered(a, b);
        let (b, c) = ordered(b, c);
        let (a, b) = ordered(a, b);
        let to_b = b.at - a.at;
        let to_c = c.at - a.at;
        let by_b = b.values.plus(&a.values, -1.0);
        let by_c = c.values.plus(&a.values, -1.0);
        let scale = 1.0 / to_b.perp_dot(to_c);
        let none = Values { colour: Vec4::ZERO, gloss: Vec4::ZERO, place: Vec4::ZERO };
        let right = none.plus(&by_b, to_c.y * scale).plus(&by_c, -to_b.y * scale);
        Self { corners: [a, b, c], right, down: none.plus(&by_b, -to_c.x * scale).plus(&by_c, to_b.x * scale) }
    }

    /// Gives `paint` each span as indices into a band that begins at row `top`, with the values at its first pixel.
    /// Neighbours work out their shared edge alike, so no pixel is missed or painted twice.
    #[inline(always)]
    pub fn spans(&self, top: usize, rows: usize, width: usize, mut paint: impl FnMut(Range<usize>, &Values)) {
        let a = self.corners[0].at;
        let b = self.corners[1].at;
        let c = self.corners[2].at;
        let row_of = |at: Vec2| first_pixel(at.y, top + rows).max(top);
        let first = row_of(a);
        let middle = row_of(b);
        let last = row_of(c);
        let slope = |from: Vec2, to: Vec2| (to.x - from.x) / (to.y - from.y);
        let long = slope(a, c);
        let upper = slope(a, b);
        let lower = slope(b, c);
        for row in first..last {
            let y = row as f32 + 0.5;
            let (from, short) = if row < middle { (a, upper) } else { (b, lower) };
            let one = first_pixel(a.x + (y - a.y) * long, width);
            let other = first_pixel(from.x + (y - from.y) * short, width);
            let start = one.min(other);
            let end = one.max(other);
            let offset = (row - top) * width;
            if start < end {
                let values =
                    self.corners[0].values.plus(&self.down, y - a.y).plus(&self.right, start as f32 + 0.5 - a.x);
                paint(offset + start..offset + end, &values);
            }
        }
    }
}
