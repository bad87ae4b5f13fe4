//! Clothes: the torso cut at a neckline, with a collar and, on a jacket, lapels.

use super::garments::{PLAIN, UNDER, colour_at, opening, place_of};
use super::kit::KIT;
use super::paint::texture;
use super::patch::{Patch, Vertex};
use super::person::Person;
use crate::head::{Surface, smooth_normals, weld};
use crate::vocabulary::{Clothes, ease, mix};
use bevy::math::{Vec2, Vec3};
use std::f32::consts::{PI, TAU};

const NECK_AXIS_Z: f32 = 0.15;
/// The hem is drawn down to here, far below any shot.
const HEM: f32 = -3.5;

/// A ring of a collar: how far it stands off the cloth, its height over the neckline, its opening at the front in
/// radians, how far its ends hang, and its brightness.
type Ring = (f32, f32, f32, f32, f32);

const CREW: [Ring; 4] = [
    (-0.07, 0.0, 0.0, 0.0, 0.25),
    (0.005, 0.035, 0.0, 0.0, 0.9),
    (0.045, -0.02, 0.0, 0.0, 0.85),
    (0.012, -0.08, 0.0, 0.0, 0.55),
];
const ROLL: [Ring; 5] = [
    (-0.08, 0.2, 0.0, 0.0, 0.25),
    (0.0, 0.26, 0.0, 0.0, 0.8),
    (0.06, 0.2, 0.0, 0.0, 0.95),
    (0.07, -0.06, 0.0, 0.0, 0.85),
    (0.0, -0.13, 0.0, 0.0, 0.4),
];
const POINTED: [Ring; 5] = [
    (-0.16, 0.04, 0.3, 0.1, 0.5),
    (-0.005, 0.15, 0.16, 0.1, 0.8),
    (0.05, 0.16, 0.16, 0.1, 1.0),
    (0.105, -0.02, 0.42, 0.2, 1.0),
    (0.02, -0.03, 0.42, 0.2, 0.45),
];

/// The neckline's height at an angle from the front.
fn neckline(clothes: Clothes, angle: f32) -> f32 {
    let (back, dip) = match clothes {
        Clothes::Tee | Clothes::Jacket => (5.97, 0.52),
        Clothes::Turtleneck => (6.0, 0.27),
        _ => (5.98, 0.42),
    };
    back - dip * (0.5 + 0.5 * angle.cos()).powf(2.1)
}

/// Cuts away what lies where `outside` is above zero.
fn cut(patch: &mut Patch, outside: impl Fn(Vec3) -> f32) {
    for triangle in std::mem::take(&mut patch.triangles) {
        let mut kept = Vec::new();
        for (from, to) in (0..3).map(|corner| (triangle[corner] as usize, triangle[(corner + 1) % 3] as usize)) {
            kept.extend((outside(patch.vertices[from].at) <= 0.0).then_some(from as u32));
            let a = &patch.vertices[from.min(to)];
            let b = &patch.vertices[from.max(to)];
            if (outside(a.at) > 0.0) != (outside(b.at) > 0.0) {
                patch.vertices.push(a.between(b, outside(a.at) / (outside(a.at) - outside(b.at))));
                kept.push(patch.vertices.len() as u32 - 1);
            }
        }
        patch.triangles.extend(kept.array_windows().skip(1).map(|[b, c]| [kept[0], *b, *c]));
    }
    patch.keep(|_| true);
}

pub fn clothes(person: &Person) -> Patch {
    let surface = Surface {
        texture: texture(512, |_, place| colour_at(person, place).extend(1.0)),
        double_sided: true,
        ..Surface::default()
    };
    let mut figure = Patch::from_kit("cloth", surface.clone());
    let places: Vec<Vec3> = figure.vertices.iter().map(|vertex| vertex.at).collect();
    let bulk = if matches!(person.clothes, Clothes::Tee | Clothes::Shirt) { 0.05 } else { 0.09 };
    for (vertex, normal) in figure.vertices.iter_mut().zip(smooth_normals(&places, &figure.triangles, &weld(&places))) {
        vertex.at += normal * mix(0.02, bulk, ease(0.6, 1.2, vertex.at.distance(Vec3::new(0.0, 6.0, NECK_AXIS_Z))));
    }
    let mut patch = Patch {
        vertices: figure.vertices.clone(),
        triangles: figure.triangles.clone(),
        ..Patch::new("clothes", surface)
    };
    cut(&mut patch, |at| {
        at.y - neckline(person.clothes, at.x.atan2(at.z - NECK_AXIS_Z)) - 2.0 * (at.x.abs() - 0.66).max(0.0) - 0.02
    });
    for vertex in &mut patch.vertices {
        let at = vertex.at;
        let under_the_arm =
            0.55 * ease(0.3, 0.0, (at.x.abs() - 1.45).abs()) * ease(4.9, 4.2, at.y) * ease(1.0, 0.4, at.z.abs());
        let under_the_chin = 0.3 * ease(1.3, 0.6, at.distance(Vec3::new(0.0, 5.9, 0.5)));
        vertex.uv = place_of(at);
        vertex.colour =
            Vec3::splat((1.0 - under_the_arm) * (1.0 - under_the_chin) * mix(0.6, 1.0, ease(2.0, 4.8, at.y)))
                .extend(1.0);
        vertex.at.y = if at.y < 1.75 { HEM } else { at.y };
    }
    let points = KIT.indices("cloth.points");
    let (rings, uv): (&[Ring], Vec2) = match person.clothes {
        Clothes::Tee | Clothes::Sweater => (&CREW, PLAIN),
        Clothes::Turtleneck => (&ROLL, PLAIN),
        Clothes::Shirt => (&POINTED, PLAIN),
        Clothes::Jacket => (&CREW, UNDER),
        Clothes::Suit => (&POINTED, UNDER),
    };
    let on_figure = |angle: f32, y: f32, off: f32| {
        let axis = Vec3::new(0.0, y.min(6.04), NECK_AXIS_Z);
        let out = Vec3::new(angle.sin(), 0.0, angle.cos());
        let hit = figure.hit(axis, out).unwrap_or(axis + out * 0.55);
        // The shoulders run almost level, and a ray along them would run to their ends.
        let reach = hit.distance(axis).min(mix(1.15, 0.76, angle.sin().abs().powi(3)));
        let rested = figure
            .hit((axis + out * reach).with_y(6.3), -Vec3::Y)
            .filter(|_| reach < hit.distance(axis))
            .map_or(y, |hit| hit.y);
        (axis + out * reach).with_y(rested) + (out + Vec3::Y * 0.5 * f32::from(off > 0.0)) * off
    };
    let angle = |gap: f32, column: usize| mix(gap, TAU - gap, column as f32 / 36.0);
    let lay = |&(off, height, gap, hang, _): &Ring| {
        let place = |angle: f32| {
            on_figure(
                angle,
                neckline(person.clothes, angle) + height - hang * ease(1.3, gap, PI - (angle - PI).abs()),
                off,
            )
        };
        // The figure's facets would show in the collar's edge.
        (0..3).fold((0..37).map(|column| place(angle(gap, column))).collect(), |ring: Vec<Vec3>, _| {
            let middle = ring.array_windows().map(|[before, own, after]| (*before + *own * 2.0 + *after) / 4.0);
            [ring[0]].into_iter().chain(middle).chain([ring[36]]).collect()
        })
    };
    let laid: Vec<Vec<Vec3>> = rings.iter().map(lay).collect();
    patch.grid(37, rings.len(), |column, row| {
        let (_, _, gap, _, light) = rings[row];
        // A jacket hides what is under it, except at the front.
        let uv = if person.clothes == Clothes::Jacket && angle(gap, column).cos() < 0.55 { PLAIN } else { uv };
        Vertex { uv, colour: Vec3::splat(light).extend(1.0), ..Vertex::near(laid[row][column], &points) }
    });
    if matches!(person.clothes, Clothes::Jacket | Clothes::Suit) {
        // Each row's height, and the lapel's width there: the notch is where it suddenly narrows.
        const LAPEL: [(f32, f32); 9] = [
            (5.95, 0.14),
            (5.62, 0.28),
            (5.3, 0.46),
            (5.22, 0.3),
            (5.14, 0.56),
            (4.7, 0.47),
            (4.2, 0.35),
            (3.7, 0.21),
            (3.1, 0.02),
        ];
        for side in [1.0, -1.0] {
            patch.grid(4, LAPEL.len(), |column, row| {
                let (across, off, light) = [(0.0, 0.0, 0.5), (0.06, 0.085, 1.0), (1.0, 0.065, 0.9), (1.06, -0.01, 0.2)]
                    [if side > 0.0 { column } else { 3 - column }];
                let (height, width) = LAPEL[row];
                // Near the neck a suit's lapel lies flat, under the shirt's collar.
                let off =
                    if person.clothes == Clothes::Suit { off * mix(0.3, 1.0, ease(5.3, 4.7, height)) } else { off };
                let ray = Vec3::new(side * (opening(height) + width * across), height, 4.0);
                let on_chest = figure
                    .hit(ray, -Vec3::Z)
                    .or(figure.hit(ray.with_z(0.1).with_y(7.0), -Vec3::Y))
                    .unwrap_or(ray.with_z(0.1));
                Vertex {
                    uv: PLAIN,
                    colour: Vec3::splat(light).extend(1.0),
                    ..Vertex::near(on_chest + Vec3::new(0.0, 0.6, 1.0) * off, &points)
                }
            });
        }
    }
    patch
}
