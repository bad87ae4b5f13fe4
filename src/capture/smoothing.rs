//! Anti-aliasing for `draft`, in the manner of FXAA. On a software renderer multisampling halves the frame rate,
//! while this touches only the pixels that lie on an edge.

use image::RgbaImage;

const LEAST_CONTRAST: i16 = 14;
/// How far along an edge its ends are looked for.
const REACH: usize = 10;

pub fn smooth_edges(image: &mut RgbaImage) {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let pixels = image.as_chunks_mut::<4>().0;
    let lumas: Vec<i16> =
        pixels.iter().map(|pixel| (i16::from(pixel[0]) + 2 * i16::from(pixel[1]) + i16::from(pixel[2])) >> 2).collect();
    let (mut changes, mut contrasts) = (Vec::new(), vec![0i16; width - 2]);
    for row in 1..height - 1 {
        let line = |offset: usize| &lumas[offset..offset + width - 2];
        let start = row * width + 1;
        let around =
            line(start - width).iter().zip(line(start + width)).zip(line(start - 1).iter().zip(line(start + 1)));
        for (contrast, ((up, down), (left, right))) in contrasts.iter_mut().zip(around) {
            *contrast = *up.max(down).max(left.max(right)) - *up.min(down).min(left.min(right));
        }
        for at in contrasts
            .iter()
            .enumerate()
            .filter(|(_, contrast)| **contrast >= LEAST_CONTRAST)
            .map(|(column, _)| start + column)
        {
            let bend = |step: usize| (lumas[at - step] + lumas[at + step] - 2 * lumas[at]).abs();
            let (across, along) = if bend(width) >= bend(1) { (width, 1) } else { (1, width) };
            let other = if (lumas[at - across] - lumas[at]).abs() > (lumas[at + across] - lumas[at]).abs() {
                at - across
            } else {
                at + across
            };
            let (step, level) = ((lumas[other] - lumas[at]).abs(), lumas[other] + lumas[at]);
            // Where the edge ends, and whether it steps there towards this pixel's side.
            let end = |way: isize| {
                let pair = |distance: usize| {
                    Some(
                        *lumas.get(at.checked_add_signed(way * (distance * along) as isize)?)?
                            + *lumas.get(other.checked_add_signed(way * (distance * along) as isize)?)?,
                    )
                };
                (1..=REACH)
                    .find_map(|distance| {
                        pair(distance)
                            .filter(|sum| (sum - level).abs() * 2 > step)
                            .map(|sum| (distance, (sum > level) == (lumas[other] > lumas[at])))
                    })
                    .unwrap_or((REACH, false))
            };
            let (near, far) = (end(-1).min(end(1)), end(-1).max(end(1)));
            let share = if near.1 { 0.5 - (near.0 as f32 - 0.5) / (near.0 + far.0 - 1) as f32 } else { 0.0 }.max(0.12);
            changes.push((
                at,
                std::array::from_fn(|channel| {
                    (f32::from(pixels[at][channel]) * (1.0 - share) + f32::from(pixels[other][channel]) * share + 0.5)
                        as u8
                }),
            ));
        }
    }
    changes.into_iter().for_each(|(at, pixel)| pixels[at] = pixel);
}
