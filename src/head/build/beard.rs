//! Beards: where they grow, and a coat of hair that moves with the skin under it.

use super::paint::{blot, noise, texture};
use super::patch::Patch;
use super::person::Person;
use crate::head::{Alpha, Surface, smooth_normals, weld};
use crate::vocabulary::{Beard, ease, mix};
use bevy::math::{Vec2, Vec3};

pub fn beard_density(at: Vec3, beard: Beard) -> f32 {
    if beard == Beard::Shaved || !(5.8..7.3).contains(&at.y) {
        return 0.0;
    }
    let face = Vec2::new(at.x.abs(), at.y);
    let in_front = ease(1.15, 1.3, at.z);
    let clear_of_lips = 1.0 - ease(0.1, 0.45, blot(face, [0.0, 6.6], [0.3, 0.125])) * in_front;
    let moustache =
        ease(0.0, 0.45, blot(face + Vec2::Y * 1.1 * face.x * face.x, [0.0, 6.755], [0.42, 0.105])) * in_front;
    let chin = ease(0.0, 0.4, blot(face, [0.0, 6.38], [0.36, 0.42])) * ease(0.9, 1.1, at.z);
    let cheek_line = 6.76 + 0.5 * ease(0.3, 0.85, face.x) * ease(1.3, 0.75, at.z);
    let jaw = ease(cheek_line + 0.09, cheek_line - 0.09, at.y)
        * ease(0.55, 0.72, at.z - 0.35 * (6.75 - at.y).max(0.0))
        * ease(5.98, 6.18, at.y);
    clear_of_lips
        * match beard {
            Beard::Moustache => moustache,
            Beard::Goatee => moustache.max(chin),
            _ => moustache.max(jaw),
        }
}

pub fn beard(person: &Person) -> Option<Patch> {
    if matches!(person.beard, Beard::Shaved | Beard::Stubble) {
        return None;
    }
    let texture = texture(256, |_, place| {
        let hairs = 0.6 * noise(1, place * Vec2::new(120.0, 26.0)) + 0.4 * noise(2, place * Vec2::new(50.0, 18.0));
        (person.hair_colour * (0.95 + 0.35 * hairs) + 0.02 * hairs).extend(0.8 + 0.45 * hairs)
    });
    let mut patch = Patch {
        name: "beard",
        expressive: true,
        ..Patch::from_kit("skin", Surface { texture, alpha: Alpha::Blend, double_sided: true, ..Surface::default() })
    };
    let places: Vec<Vec3> = patch.vertices.iter().map(|vertex| vertex.at).collect();
    for (vertex, normal) in patch.vertices.iter_mut().zip(smooth_normals(&places, &patch.triangles, &weld(&places))) {
        let light = vertex.baked_light();
        let density = beard_density(vertex.at, person.beard) * ease(0.15, 0.4, light);
        vertex.uv = Vec2::new(0.5 + 0.36 * vertex.at.x.atan2(vertex.at.z - 0.5), (7.3 - vertex.at.y) / 1.4);
        vertex.at += normal * (0.004 + density * density * mix(0.025, 0.075, ease(6.6, 6.25, vertex.at.y)));
        vertex.colour = Vec3::splat(light).extend(ease(0.25, 0.9, density));
    }
    patch.keep(|corners| corners.iter().any(|corner| corner.colour.w > 0.05));
    Some(patch)
}
