//! Where actors and props are at a time: on their marks, walking on or off, or knocked over.

use crate::take::{Mark, PlacedProp, StagedScene};
use crate::vocabulary::*;
use bevy::prelude::{Quat, Transform, Vec3};
use std::f32::consts::{FRAC_PI_2, PI};

const WALK_SECONDS: f32 = 1.1;
/// How far beyond the outermost mark the wings are.
const WALK_METRES: f32 = 1.5;

/// `None` while the actor is off the set.
pub fn place_actor(mark: &Mark, scene: &StagedScene, time: f64) -> Option<Transform> {
    let (from, to) =
        mark.seen.iter().find(|(from, to)| from.seconds() <= time && (time <= to.seconds() || *to >= scene.end))?;
    let walking = |edge: &Millis, is_cut: bool| {
        if is_cut { 0.0 } else { (1.0 - (time - edge.seconds()).abs() as f32 / WALK_SECONDS).max(0.0) }
    };
    let (coming, going) = (walking(from, *from <= scene.start), walking(to, *to >= scene.end));
    let (away, side) = (coming.max(going), if mark.position[0] < 0.0 { -1.0 } else { 1.0 });
    let outermost = scene
        .marks
        .iter()
        .filter(|other| !other.seen.is_empty())
        .map(|other| other.position[0].abs())
        .fold(0.0, f32::max);
    let distance = WALK_METRES + 1.3 * outermost - mark.position[0].abs();
    // They pass behind the others.
    let offset = Vec3::new(
        side * distance * away * away,
        0.1 * ease(0.0, 0.5, away) + 0.012 * (away * 3.0 * PI).sin().abs(),
        -0.45 * ease(0.0, 0.6, away),
    );
    let facing = mix(mark.facing, side * if going > coming { 80.0 } else { -70.0 }, ease(0.0, 0.45, away));
    Some(
        Transform::from_translation(Vec3::from(mark.position) + offset)
            .with_rotation(Quat::from_rotation_y(facing.to_radians())),
    )
}

/// `None` once the prop is gone.
pub fn place_prop(prop: &PlacedProp, time: f64) -> Option<Transform> {
    let (since, state) = prop.states.iter().rfind(|(since, _)| since.seconds() <= time).or(prop.states.first())?;
    let (elapsed, mut place) = ((time - since.seconds()) as f32, Transform::from_translation(prop.position.into()));
    match state.as_str() {
        "gone" => return None,
        "broken" | "fallen" => {
            let fallen = (elapsed / 0.3).clamp(0.0, 1.0).powi(2);
            place.rotate_z(FRAC_PI_2 * fallen * if prop.position[0] > 0.0 { 1.0 } else { -1.0 });
            place.translation.y += fallen * prop.model.iter().map(|solid| solid.size.0 / 200.0).fold(0.0, f32::max);
        }
        "ringing" => place.rotate_z(0.06 * (elapsed * 55.0).sin() * f32::from(elapsed % 1.2 < 0.7)),
        _ => {}
    }
    Some(place)
}
