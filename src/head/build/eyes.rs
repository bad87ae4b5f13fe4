//! Eyeballs, with pupils that dilate, and lashes that follow the lids.

use super::kit::{KIT, middle};
use super::paint::{hex, noise, texture};
use super::patch::{Patch, Vertex};
use super::person::Person;
use crate::head::{Alpha, Bone, Finish, Surface};
use crate::vocabulary::{ease, mix};
use bevy::math::{Vec2, Vec3};
use std::f32::consts::TAU;

const RADIUS: f32 = 0.152;
/// As shares of the radius.
const PUPIL: f32 = 0.165;
const IRIS: f32 = 0.42;
/// The rings of an eyeball, as distances from its axis; the last two lie behind its widest.
const RINGS: [f32; 9] = [0.0, PUPIL, 0.3, IRIS, 0.56, 0.72, 0.87, 0.98, 1.2];

pub fn eyeballs(person: &Person) -> Patch {
    let texture = texture(256, |_, place| {
        let at = place * 2.0 - 1.0;
        let radius = at.length();
        let fibres = noise(person.seed, at.normalize_or_zero() * 11.0 + at * 3.0);
        // Light passes through the cornea and pools in the lower iris.
        let glow = 1.0 + 0.25 * fibres + 0.5 * ease(0.0, 0.35, at.y);
        let iris = person.eyes.lerp(person.eyes * Vec3::new(1.15, 0.95, 0.6), ease(0.28, PUPIL, radius))
            * glow
            * mix(1.0, 0.35, ease(IRIS - 0.09, IRIS, radius));
        let white = hex(0xf1ece6).lerp(hex(0xe0b4ac), ease(0.62, 1.0, radius) * 0.7);
        hex(0x070608)
            .lerp(iris, ease(PUPIL - 0.012, PUPIL + 0.012, radius))
            .lerp(white, ease(IRIS - 0.015, IRIS + 0.025, radius))
            .extend(1.0)
    });
    let mut patch = Patch::new("eyes", Surface { finish: Finish::Eye, texture, ..Surface::default() });
    for (helper, bone) in [("helper-l-eye", Bone::LeftEye), ("helper-r-eye", Bone::RightEye)] {
        let members = KIT.indices(helper);
        let centre = middle(&KIT.points, helper);
        let mut dilation = Vec::new();
        patch.grid(17, RINGS.len(), |column, ring| {
            let around = Vec2::from_angle(TAU * (column % 16) as f32 / 16.0);
            let reach = RINGS[ring].min(1.0);
            let depth = if RINGS[ring] > 1.0 { -0.35 } else { (1.0 - reach * reach).sqrt() };
            let outward = (around * reach).extend(depth).normalize();
            dilation.push(around.extend(-0.2) * RADIUS * [0.0, 0.07, 0.03].get(ring).unwrap_or(&0.0).to_owned());
            Vertex {
                uv: around * Vec2::new(0.5, -0.5) * reach + 0.5,
                // The cornea bulges, and so holds its catchlight on the iris.
                normal: Some(
                    (outward + around.extend(0.0) * [0.0, 0.16, 0.28, 0.3].get(ring).unwrap_or(&0.1).to_owned())
                        .normalize(),
                ),
                bones: vec![(bone, 1.0)],
                ..Vertex::new(
                    centre + outward * RADIUS,
                    members.iter().map(|point| (*point, 1.0 / members.len() as f32)).collect(),
                )
            }
        });
        patch.dilation.extend(dilation);
    }
    patch
}

pub fn lashes(person: &Person) -> Patch {
    let texture = texture(64, |_, place| {
        let lashes = 0.5 + 0.5 * ((place.x - 0.04 * place.y) * TAU * 13.0).sin();
        hex(0x17100e).extend(ease(1.0, 0.45, place.y + 0.55 * (1.0 - lashes) * ease(0.1, 0.4, place.y)))
    });
    let mut patch = Patch {
        expressive: true,
        ..Patch::new("lashes", Surface { texture, alpha: Alpha::Blend, double_sided: true, ..Surface::default() })
    };
    let length = mix(0.062, 0.04, person.manliness()) + 0.022 * person.makeup;
    for (lid, side) in [("left-lids.upper", 1.0), ("right-lids.upper", -1.0)] {
        let mut roots = KIT.indices(lid);
        roots.sort_by(|a, b| (KIT.points[*a].x * side).total_cmp(&(KIT.points[*b].x * side)));
        patch.grid(roots.len(), 3, |column, row| {
            let root = Vertex::on(roots[column]);
            let outward = ((root.at.x.abs() - 0.18) / 0.26).clamp(0.0, 1.0);
            let out = row as f32 / 2.0;
            let reach = length * ease(0.0, 0.55, outward);
            let curl = Vec3::new(side * (outward - 0.35) * 0.9 * out, 0.5 * out * out - 0.08 * out, 0.9 * out);
            Vertex {
                at: root.at + curl * reach + Vec3::Z * 0.002,
                uv: Vec2::new(outward, out),
                normal: Some(Vec3::Z),
                ..root
            }
        });
    }
    patch
}
