//! A prop that nobody holds: standing, laid down, knocked over, ringing or in the air.

use crate::knowledge::{Bulk, Drawn, Rests};
use crate::take::{GRAVITY, PlacedProp, PropPlace, StagedScene, Whereabouts};
use crate::vocabulary::{Millis, ease};
use bevy::prelude::{Quat, Transform, Vec3};
use std::f32::consts::FRAC_PI_2;

const FALL_SECONDS: f32 = 0.3;
const OPENING_SECONDS: f32 = 0.55;
const SLID_METRES: f32 = 0.27;
const SWUNG_RADIANS: f32 = 1.9;
const SHAKE_RADIANS: f32 = 0.06;
const SHAKE_RADIANS_A_SECOND: f32 = 55.0;
/// A shaking prop shakes for this long in each period, as a telephone rings.
const RING_SECONDS: f32 = 0.7;
const RING_PERIOD_SECONDS: f32 = 1.2;

/// How a prop is drawn at a time, and for how many seconds it has been.
pub fn drawn_at(prop: &PlacedProp, time: f64) -> (Drawn, f32) {
    let latest = prop.states.iter().rfind(|(since, _)| since.seconds() <= time).or(prop.states.first());
    let drawn = |(since, state): &(Millis, String)| Some((*prop.drawn.get(state)?, (time - since.seconds()) as f32));
    latest.and_then(drawn).unwrap_or((Drawn::Upright, 0.0))
}

/// The prop at `time`, in the place where it rests at `when`. Whoever put it there has left its front towards them.
pub fn at_rest(prop: &PlacedProp, scene: &StagedScene, when: Millis, time: f64) -> Transform {
    let so_far = &prop.places[..prop.places.partition_point(|place| place.time <= when)];
    let position = prop.whereabouts_at(when).resting_place().unwrap_or(prop.position.into());
    let left_facing = || {
        let [.., before, put] = so_far else { return None };
        let Whereabouts::Held { by } = &before.whereabouts else { return None };
        Some(scene.mark(by)?.location_at(put.time.seconds()).facing + 180.0)
    };
    let rests = prop.grip().rests;
    let laid = match rests {
        Rests::Base => Quat::IDENTITY,
        Rests::Back => Quat::from_rotation_x(-FRAC_PI_2),
        Rests::Side => Quat::from_rotation_z(FRAC_PI_2),
    };
    let (drawn, elapsed) = drawn_at(prop, time);
    let opened = |opening: Drawn, shutting: Drawn| {
        let share = ease(0.0, OPENING_SECONDS, elapsed);
        f32::from(drawn == opening) * share + f32::from(drawn == shutting) * (1.0 - share)
    };
    let slid = Vec3::Z * SLID_METRES * opened(Drawn::SlidOut, Drawn::SlidIn);
    let upset = match (drawn, elapsed) {
        (Drawn::SwungOpen | Drawn::SwungShut, _) => {
            Quat::from_rotation_y(SWUNG_RADIANS * opened(Drawn::SwungOpen, Drawn::SwungShut))
        }
        (Drawn::Tipped, elapsed) if rests == Rests::Base => {
            Quat::from_rotation_z(FRAC_PI_2 * (elapsed / FALL_SECONDS).clamp(0.0, 1.0).powi(2))
        }
        (Drawn::Shaking, elapsed) if elapsed % RING_PERIOD_SECONDS < RING_SECONDS => {
            Quat::from_rotation_z(SHAKE_RADIANS * (elapsed * SHAKE_RADIANS_A_SECOND).sin())
        }
        _ => Quat::IDENTITY,
    };
    let facing = Quat::from_rotation_y(left_facing().unwrap_or(prop.facing).to_radians());
    let bulk = Bulk::of(&prop.model);
    let off_centre = if rests == Rests::Base { Vec3::ZERO } else { laid * bulk.middle() };
    let foot = off_centre.with_y(bulk.turned(upset * laid).low.y);
    Transform::from_translation(position + facing * (slid - foot)).with_rotation(facing * upset * laid)
}

/// A prop on its way from the hand that has let it go.
pub fn in_flight(released: Transform, landed: Transform, thrown: &PropPlace, time: f64) -> Transform {
    let flight = thrown.flight.secs();
    let flown = ((time - thrown.time.seconds()) as f32).clamp(0.0, flight);
    let arc = Vec3::Y * GRAVITY / 2.0 * flown * (flight - flown);
    Transform::from_translation(released.translation.lerp(landed.translation, flown / flight) + arc)
        .with_rotation(released.rotation.slerp(landed.rotation, flown / flight))
}
