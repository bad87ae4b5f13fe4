//! Hats and helmets: rings stacked on a band round the skull.

use super::hairstyle::{SKULL, SKULL_CENTRE, on_skull};
use super::paint::{linear, mirrored_light, rgb};
use super::patch::{Patch, Vertex};
use super::person::Person;
use crate::head::{Bone, Finish, Surface, smooth_normals, weld};
use crate::knowledge::{Hat, HatRing};
use crate::vocabulary::{Chance, ease, mix};
use bevy::math::{Vec2, Vec3};
use std::f32::consts::TAU;

const SIDES: usize = 40;
/// Rings that are farther apart than this many decimetres have another put between them, on a curve.
const LONGEST_STEP: f32 = 0.25;
/// The least room that is left over the skull.
const HEADROOM: f32 = 0.06;
/// The band is an ellipse round the skull and the hair that is pressed to it, in decimetres.
const BAND_RADII: Vec2 = Vec2::new(0.83, 1.02);
const BAND_Z: f32 = 0.53;
const PRESSED_HAIR: f32 = 0.03;
/// Hair has its own shape again this far below the band.
const SPRINGS_OUT: f32 = 0.4;
/// Rings that are nearer than this are one crease, and are moved this far apart so that they do not shade as one.
const CREASE: f32 = 1e-4;

fn band_height(hat: &Hat, z: f32) -> f32 {
    let (front, back) = hat.band;
    mix(back, front, 0.5 + 0.5 * (z - BAND_Z) / BAND_RADII.y)
}

/// Where hair that would stand at `at`, over `base`, is with a hat on.
pub fn pressed_under(hat: &Hat, base: Vec3, at: Vec3) -> Vec3 {
    let drop = hat.rings.iter().map(|ring| ring.drop).fold(0.0, f32::max);
    let band = band_height(hat, base.z)
        - drop * ease(hat.hangs_from + 0.1, hat.hangs_from - 0.3, (base.z - BAND_Z) / BAND_RADII.y);
    let pressed = base + (at - base).clamp_length_max(PRESSED_HAIR);
    at.lerp(pressed, ease(band - SPRINGS_OUT, band - 0.05, base.y))
}

/// Whether a place is so far up inside a hat that it cannot be seen.
pub fn is_inside(hat: &Hat, at: Vec3) -> bool {
    const OUT_OF_SIGHT: f32 = 0.12;
    at.y > band_height(hat, at.z) + OUT_OF_SIGHT
}

fn place(hat: &Hat, ring: &HatRing, round: Vec2) -> Vec3 {
    let ahead = round.y.max(0.0);
    // What hangs leaves the face clear.
    let hangs = ease(hat.hangs_from, hat.hangs_from - 0.45, round.y);
    let size = if ring.drop > 0.0 { mix(mix(1.0, ring.size, 0.15), ring.size, hangs) } else { ring.size };
    let from_middle = round * BAND_RADII * size;
    let z = BAND_Z + from_middle.y + ring.peak * ahead.powf(1.5);
    let hanging = ring.drop * hangs - ring.curl * round.x * round.x + 0.3 * ring.peak * ahead;
    let at = Vec3::new(from_middle.x, band_height(hat, BAND_Z + from_middle.y) + ring.height - hanging, z);
    if !hat.presses_hair || ring.height <= 0.0 {
        return at;
    }
    let least = on_skull(at).distance(SKULL_CENTRE) + HEADROOM;
    SKULL_CENTRE + (at - SKULL_CENTRE).clamp_length_min(least)
}

/// The rings, with more wherever the outline would show its corners.
fn rounded(rings: &[HatRing]) -> Vec<HatRing> {
    let outline = |index: usize| Vec2::new(rings[index].size, rings[index].height);
    let mut all = Vec::new();
    for (index, [ring, next]) in rings.array_windows().enumerate() {
        all.push(ring.clone());
        let (from, to) = (outline(index), outline(index + 1));
        if from.distance(to) < LONGEST_STEP {
            continue;
        }
        // A crease leaves a step of nothing, and so bends nothing.
        let along = (to - from).normalize();
        let before = if index == 0 { Vec2::X } else { (from - outline(index - 1)).normalize_or(along) };
        let after = rings.get(index + 2).map_or(along, |_| (outline(index + 2) - to).normalize_or(along));
        let bend = (before - after).reject_from_normalized(along).clamp_length_max(1.0);
        let middle = from.midpoint(to) + bend * from.distance(to) / 16.0;
        let mean = |of: fn(&HatRing) -> f32| of(ring).midpoint(of(next));
        all.push(HatRing {
            size: middle.x,
            height: middle.y,
            peak: mean(|ring| ring.peak),
            drop: mean(|ring| ring.drop),
            curl: mean(|ring| ring.curl),
            ..next.clone()
        });
    }
    all.extend(rings.last().cloned());
    all
}

pub fn hat(hat: &Hat, person: &Person) -> Patch {
    let own = hat_colour(hat, person);
    let finish = if hat.shines || hat.metal { Finish::Wet } else { Finish::Matte };
    let mut patch = Patch::new("hat", Surface { finish, double_sided: true, ..Surface::default() });
    let rings = rounded(&hat.rings);
    patch.grid(SIDES + 1, rings.len(), |column, row| {
        let ring = &rings[row];
        let (across, ahead) = (TAU * (column % SIDES) as f32 / SIDES as f32).sin_cos();
        let is_a_point = column.is_multiple_of(4);
        let at = place(hat, ring, Vec2::new(across, ahead))
            + Vec3::Y * (ring.points * f32::from(is_a_point) - CREASE * row as f32);
        let on_the_head = on_skull(at.with_y(at.y.max(SKULL_CENTRE.y)));
        Vertex {
            at,
            colour: linear(ring.colour.map_or(own, rgb)),
            bones: vec![(Bone::Head, 1.0)],
            ..Vertex::near(on_the_head, &SKULL)
        }
    });
    if hat.metal {
        let places: Vec<Vec3> = patch.vertices.iter().map(|vertex| vertex.at).collect();
        for (vertex, normal) in patch.vertices.iter_mut().zip(smooth_normals(&places, &patch.triangles, &weld(&places)))
        {
            vertex.colour *= linear(Vec3::splat(mirrored_light(normal)));
        }
    }
    patch
}

pub fn hat_colour(hat: &Hat, person: &Person) -> Vec3 {
    match hat.colours[..] {
        [] => person.clothes_colour,
        _ => rgb(*Chance::new(person.seed, &["wardrobe", &hat.name]).pick(&hat.colours)),
    }
}
