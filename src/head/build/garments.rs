//! The colour of each garment, seen from the front. The texture holds one half, mirrored.

use super::paint::{along, blot, hex, noise};
use super::person::Person;
use crate::vocabulary::{Clothes, ease, mix};
use bevy::math::{Vec2, Vec3};

const WIDTH: f32 = 3.2;
const TOP: f32 = 6.6;
const HEIGHT: f32 = 5.2;
/// Places in the texture that are plain garment and plain shirt, for collars.
pub const PLAIN: Vec2 = Vec2::new(0.62, 0.03);
pub const UNDER: Vec2 = Vec2::new(0.03, 0.03);

/// The back is spread out beyond the sides, so that it shows nothing of the front.
pub fn place_of(at: Vec3) -> Vec2 {
    Vec2::new(
        ((at.x.abs() + (0.1 - at.z).max(0.0) * 1.6) / WIDTH).clamp(0.004, 0.99),
        ((TOP - at.y) / HEIGHT).min(0.99),
    )
}

/// Half the width of a jacket's opening at a height.
pub fn opening(y: f32) -> f32 {
    0.6 * ((y - 3.1) / 2.7).clamp(0.0, 1.0).powf(0.85)
}

pub fn colour_at(person: &Person, place: Vec2) -> Vec3 {
    let at = Vec2::new(place.x * WIDTH, TOP - place.y * HEIGHT);
    let own = person.clothes_colour;
    let line = |points: &[[f32; 2]], width: f32| {
        let (distance, _) = along(at, points);
        ease(width, 0.0, distance)
    };
    let seams = line(&[[1.72, 5.7], [1.6, 5.0], [1.58, 4.4]], 0.03);
    let drape = Vec2::from_angle(0.25 * ease(0.3, 1.5, at.x)).rotate(at) * Vec2::new(4.5, 0.7);
    let folds = 1.0 + 0.075 * noise(person.seed, drape) * ease(5.6, 4.4, at.y) + 0.025 * noise(1, at * 60.0);
    let button = |y: f32| ease(0.0, 0.4, blot(at, [0.0, y], [0.06, 0.06]));
    let colour = match person.clothes {
        Clothes::Tee => own,
        Clothes::Sweater | Clothes::Turtleneck => {
            own * (1.0 + 0.045 * (at.x * 55.0).sin() + 0.035 * noise(2, at * Vec2::new(30.0, 45.0)))
        }
        Clothes::Shirt => (own * (1.0 - 0.22 * line(&[[0.14, 5.5], [0.14, 1.0]], 0.022)))
            .lerp(hex(0xe6e0d2), [4.95, 4.15, 3.35, 2.55].map(button).into_iter().fold(0.0, f32::max)),
        Clothes::Jacket | Clothes::Suit => {
            let inside = opening(at.y) - at.x;
            let inside = if at.y > 6.3 { 1.1 - at.x } else { inside };
            let shirt = hex(if person.clothes == Clothes::Suit || own.length() < 1.0 { 0xe4e2dc } else { 0x30343c });
            let tie_width =
                if at.y > 5.2 { mix(0.07, 0.15, ease(5.2, 5.45, at.y)) } else { mix(0.07, 0.2, ease(5.2, 3.9, at.y)) };
            let tie = f32::from(person.clothes == Clothes::Suit)
                * ease(0.01, -0.01, at.x - tie_width)
                * ease(5.62, 5.58, at.y);
            let under = shirt.lerp(hex(0x7c2c34) * (1.0 - 0.4 * line(&[[0.0, 5.2], [0.1, 5.2]], 0.04)), tie)
                * mix(0.7, 1.0, ease(0.0, 0.14, inside));
            own.lerp(under, ease(-0.01, 0.01, inside))
        }
    };
    colour * folds * (1.0 - 0.2 * seams)
}
