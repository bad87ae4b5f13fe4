//! A picture as video codecs take it. ffmpeg's own conversion costs several times as much.

use anyhow::Result;
use image::RgbaImage;
use yuv::{BufferStoreMut, YuvConversionMode, YuvPlanarImageMut, YuvRange, YuvStandardMatrix};

/// Luma, then both kinds of chroma at half the resolution. The picture's sides must be even.
pub fn yuv420(image: &RgbaImage) -> Result<Vec<u8>> {
    let (width, height) = image.dimensions();
    let pixels = width as usize * height as usize;
    let mut bytes = vec![0; pixels * 3 / 2];
    let (luma, chroma) = bytes.split_at_mut(pixels);
    let (blueness, redness) = chroma.split_at_mut(pixels / 4);
    let mut planes = YuvPlanarImageMut {
        y_plane: BufferStoreMut::Borrowed(luma),
        y_stride: width,
        u_plane: BufferStoreMut::Borrowed(blueness),
        u_stride: width / 2,
        v_plane: BufferStoreMut::Borrowed(redness),
        v_stride: width / 2,
        width,
        height,
    };
    let mode = YuvConversionMode::Balanced;
    yuv::rgba_to_yuv420(&mut planes, image, width * 4, YuvRange::Limited, YuvStandardMatrix::Bt709, mode)?;
    Ok(bytes)
}
