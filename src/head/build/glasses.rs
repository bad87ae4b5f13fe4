//! Spectacle frames.

use super::kit::KIT;
use super::paint::{hex, linear};
use super::patch::{Patch, Vertex};
use super::person::Person;
use crate::head::{Bone, Finish, Surface};
use crate::vocabulary::Glasses;
use bevy::math::{Quat, Vec2, Vec3};
use std::f32::consts::TAU;

pub fn glasses(person: &Person) -> Option<Patch> {
    let (size, squareness, thickness, colour) = match person.glasses {
        Glasses::Without => return None,
        Glasses::Round => (Vec2::new(0.235, 0.205), 0.95, 0.011, 0x8a6a3c),
        Glasses::Square => (Vec2::new(0.255, 0.17), 0.5, 0.016, 0x2a211e),
    };
    let mut patch = Patch::new("glasses", Surface { finish: Finish::Wet, double_sided: true, ..Surface::default() });
    let ears: Vec<usize> = KIT
        .indices("skin.points")
        .into_iter()
        .zip(KIT.values("skin.ears"))
        .filter(|(_, ear)| **ear > 0.5)
        .map(|(point, _)| point)
        .collect();
    let evenly = |points: Vec<usize>, share: f32| {
        points.iter().map(|point| (*point, share / points.len() as f32)).collect::<Vec<_>>()
    };
    // The front keeps its shape and goes with the eyes, and the arms go with the ears.
    let bond = |at: Vec3| {
        let back = ((1.5 - at.z) / 0.7).clamp(0.0, 1.0);
        let left = (0.5 + at.x / 0.62).clamp(-0.4, 1.4);
        let ear = ears.iter().copied().filter(|point| KIT.points[*point].x * at.x > 0.0).step_by(20).collect();
        [
            evenly(KIT.indices("helper-l-eye"), (1.0 - back) * left),
            evenly(KIT.indices("helper-r-eye"), (1.0 - back) * (1.0 - left)),
            evenly(ear, back),
        ]
        .concat()
    };
    let mut tube = |path: &[Vec3]| {
        patch.grid(5, path.len(), |side, step| {
            let along = (path[(step + 1).min(path.len() - 1)] - path[step.saturating_sub(1)]).normalize();
            let normal = Quat::from_axis_angle(along, TAU * side as f32 / 4.0)
                * along.cross(if along.z.abs() < 0.8 { Vec3::Z } else { Vec3::X }).normalize();
            Vertex {
                colour: linear(hex(colour)),
                normal: Some(normal),
                bones: vec![(Bone::Head, 1.0)],
                ..Vertex::new(path[step] + normal * thickness, bond(path[step]))
            }
        })
    };
    let on_front = |x: f32, y: f32| Vec3::new(x, y, 1.6 - 0.3 * x * x + 0.08 * (y - 7.28));
    for side in [1.0, -1.0] {
        let rim = |step: usize| {
            let around = Vec2::from_angle(TAU * step as f32 / 24.0);
            let at = around.signum() * around.abs().powf(squareness) * size;
            on_front(side * (0.325 + at.x), 7.255 + at.y)
        };
        tube(&(0..=24).map(rim).collect::<Vec<_>>());
        tube(&[
            on_front(side * (0.32 + size.x), 7.32),
            Vec3::new(side * 0.68, 7.33, 1.42),
            Vec3::new(side * 0.76, 7.35, 0.95),
            Vec3::new(side * 0.77, 7.36, 0.52),
            Vec3::new(side * 0.74, 7.2, 0.34),
        ]);
    }
    tube(&[on_front(size.x - 0.33, 7.3), on_front(-0.04, 7.335), on_front(0.04, 7.335), on_front(0.33 - size.x, 7.3)]);
    Some(patch)
}
