//! Textures as the rasteriser reads them: sides of a power of two, at every halving.

use super::ROUNDER;
use crate::stage::halvings;
use bevy::math::Vec4;
use image::RgbaImage;
use image::imageops::{FilterType, resize};
use wide::{i32x8, u8x16, u16x8};

pub struct Mipmaps {
    levels: Vec<Level>,
}

pub struct Level {
    /// With the first column and row repeated at the end, so that every texel has neighbours.
    texels: Vec<u8>,
    stride: usize,
    /// The last column and row, which also mask a place that has wrapped round.
    last: [usize; 2],
    /// From 0 to 1 across it, to 256ths of a texel.
    scale: Vec4,
}

impl Mipmaps {
    pub fn new(image: &RgbaImage) -> Self {
        let width = image.width().next_power_of_two();
        let height = image.height().next_power_of_two();
        let whole = if image.dimensions() == (width, height) {
            image.clone()
        } else {
            resize(image, width, height, FilterType::Triangle)
        };
        Self { levels: halvings(whole).map(Level::new).collect() }
    }

    /// The level at which a pixel spans about one texel, given how far a step right and a step down move in the texture.
    #[inline(always)]
    pub fn level(&self, right: Vec4, down: Vec4) -> &Level {
        let scale = self.levels[0].scale * (1.0 / 256.0);
        let right = (right * scale).length_squared();
        let down = (down * scale).length_squared();
        // Seen at a slant, it is kept a little sharper than its longer step would have it.
        let stretch = right.max(down).min(4.0 * right.min(down).max(0.5));
        &self.levels[(((stretch * 1.5) as u32).max(1).ilog2() as usize / 2).min(self.levels.len() - 1)]
    }
}

impl Level {
    fn new(image: RgbaImage) -> Self {
        let width = image.width() as usize;
        let height = image.height() as usize;
        let rows = image.chunks(width * 4).cycle().take(height + 1);
        Self {
            texels: rows.flat_map(|row| [row, &row[..4]]).collect::<Vec<_>>().concat(),
            stride: (width + 1) * 4,
            last: [width - 1, height - 1],
            scale: Vec4::new(width as f32, height as f32, 0.0, 0.0) * 256.0,
        }
    }

    /// Bilinear.
    #[inline(always)]
    pub fn sample(&self, place: Vec4) -> Vec4 {
        let at = place * self.scale + (ROUNDER - 128.0);
        let x = at.x.to_bits() as usize;
        let y = at.y.to_bits() as usize;
        let first = (y >> 8 & self.last[1]) * self.stride + (x >> 8 & self.last[0]) * 4;
        let two =
            |first: usize| self.texels[first..].first_chunk().map_or(0, |bytes| u128::from(u64::from_le_bytes(*bytes)));
        let four = u8x16::new((two(first) | two(first + self.stride) << 64).to_le_bytes());
        let down = u16x8::splat(y as u16 & 255);
        let pair = u16x8::from_u8x16_low(four) * (u16x8::splat(256) - down) + u16x8::from_u8x16_high(four) * down;
        let pair = i32x8::from_u16x8(pair).round_float().to_array();
        let left = Vec4::from_slice(&pair[..4]);
        let right = Vec4::from_slice(&pair[4..]);
        (left + (right - left) * ((x & 255) as f32 * (1.0 / 256.0))) * (1.0 / 65_280.0)
    }
}
