//! A picture as video codecs take it. ffmpeg's own conversion costs several times as much.

use bevy::math::IVec3;
use image::RgbaImage;

/// BT.709 in its limited range, times 65,536.
const LUMA: IVec3 = IVec3::new(11_966, 40_254, 4064);
const BLUENESS: IVec3 = IVec3::new(-6596, -22_188, 28_784);
const REDNESS: IVec3 = IVec3::new(28_784, -26_145, -2639);

#[inline(always)]
fn channels(pixel: &[u8; 4]) -> IVec3 {
    let packed = i32::from_le_bytes(*pixel);
    IVec3::new(packed & 0xff, packed >> 8 & 0xff, packed >> 16 & 0xff)
}

/// Luma, then both kinds of chroma at half the resolution. The picture's sides must be even.
pub fn yuv420(image: &RgbaImage) -> Vec<u8> {
    let (pixels, width) = (image.as_chunks::<4>().0, image.width() as usize);
    let mut planes = vec![0; pixels.len() * 3 / 2];
    let (luma, chroma) = planes.split_at_mut(pixels.len());
    let (blueness, redness) = chroma.split_at_mut(pixels.len() / 4);

    crate::stage::with_wide_vectors(
        #[inline(always)]
        || {
            for (luma, pixel) in luma.iter_mut().zip(pixels) {
                *luma = ((channels(pixel).dot(LUMA) + (33 << 15)) >> 16) as u8;
            }
            let rows = blueness.chunks_exact_mut(width / 2).zip(redness.chunks_exact_mut(width / 2));
            for ((blueness, redness), both) in rows.zip(pixels.chunks_exact(2 * width)) {
                let squares = both[..width].as_chunks().0.iter().zip(both[width..].as_chunks().0);
                for ((blueness, redness), ([a, b], [c, d])) in blueness.iter_mut().zip(redness).zip(squares) {
                    let sum = channels(a) + channels(b) + channels(c) + channels(d);
                    *blueness = ((sum.dot(BLUENESS) + (257 << 17)) >> 18) as u8;
                    *redness = ((sum.dot(REDNESS) + (257 << 17)) >> 18) as u8;
                }
            }
        },
    );
    planes
}
