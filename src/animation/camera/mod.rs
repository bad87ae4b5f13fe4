//! Frames each shot: finds a place from which all that it must show is clear, on the house's side of the line.
//!
//! The camera stands still through a shot, unless it pans with somebody who walks or pushes in at a scene's turn.

mod brief;
mod faults;
mod lens;
mod setups;
mod sightlines;

pub use lens::Lens;

use super::Animator;
use crate::take::{Cue, CueKind, StagedScene, way_of};
use crate::vocabulary::CameraPlace;
use crate::vocabulary::{Framing, Millis, ease, mix};
use bevy::prelude::Vec3;
use brief::Brief;
use setups::Setup;
use std::sync::Mutex;

/// A push begins this much wider than it ends, and lasts no longer than this.
const PUSH_WIDTH: f32 = 1.3;
const LONGEST_PUSH_SECONDS: f32 = 5.0;
/// A point of view is from this far before the eyes, and takes in this much at what it sees, or at this distance.
const BEFORE_THE_EYES_METRES: f32 = 0.12;
const SEEN_PERSON_METRES: f32 = 0.85;
const SEEN_THING_METRES: f32 = 0.45;
const SEEN_AHEAD_METRES: f32 = 2.0;
const WIDEST_VIEW_DEGREES: f32 = 55.0;

/// The last setup that was worked out, with the shot and the aspect that it is for.
#[derive(Default)]
pub struct LatestSetup(Mutex<Option<(Cue, f32, Setup)>>);

impl Animator {
    pub fn shot(&self, time: f64) -> Option<&Cue> {
        self.shots.get(self.shots.partition_point(|shot| shot.start.seconds() <= time).saturating_sub(1))
    }

    /// The camera at a time, for a picture `aspect` times as wide as high. `locked` replaces the take's own shot.
    pub fn camera(&self, time: f64, aspect: f32, locked: Option<&Cue>) -> Lens {
        let scene = self.take.scenes.get(self.take.scene_at(Millis::from_seconds(time)));
        let Some(scene) = scene.filter(|_| aspect.is_normal()) else { return Lens::on(Vec3::ZERO, 0.0, 0.0, 3.0, 1.0) };
        let whole_scene = || Cue::new("", CueKind::Shot(Framing::Establishing), scene.start, scene.end);
        let own = self.shot(time).filter(|shot| shot.end > scene.start).cloned().unwrap_or_else(whole_scene);
        let shot = locked.map_or(own.clone(), |locked| Cue { start: own.start, end: own.end, ..locked.clone() });
        if let Some(CameraPlace { position, target, field }) = shot.camera {
            return Lens { position: position.into(), target: target.into(), field };
        }
        if let Some(lens) = point_of_view(&shot, scene, time, aspect) {
            return lens;
        }
        let lens = self.setup(&shot, scene, aspect).lens_at(scene, time);
        let seconds = (shot.end - shot.start).secs().min(LONGEST_PUSH_SECONDS);
        let to_go = ease(seconds, 0.0, (time - shot.start.seconds()) as f32);
        if shot.pushes_in() { lens.widened(mix(1.0, PUSH_WIDTH, to_go)) } else { lens }
    }

    fn setup(&self, shot: &Cue, scene: &StagedScene, aspect: f32) -> Setup {
        let mut latest = self.latest_setup.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some((_, _, setup)) = latest.as_ref().filter(|(cue, shape, _)| cue == shot && *shape == aspect) {
            return *setup;
        }
        let setup = Setup::best(self, &Brief::of(self, scene, shot, aspect), aspect);
        *latest = Some((shot.clone(), aspect, setup));
        setup
    }
}

/// What the shot's actor sees, if it is such a shot and the actor is there.
fn point_of_view(shot: &Cue, scene: &StagedScene, time: f64, aspect: f32) -> Option<Lens> {
    let is_one = shot.kind == CueKind::Shot(Framing::PointOfView);
    let own = scene
        .mark(&shot.actor)
        .filter(|mark| is_one && (mark.seen.is_empty() || mark.is_seen(shot.start)))?
        .location_at(time);
    let eyes = Vec3::from(own.position);
    // Somebody who has yet to come in is awaited at the door.
    let is_in_the_shot = |(from, to): &(Millis, Millis)| *from <= shot.end && *to >= shot.start;
    let person =
        shot.other.as_ref().and_then(|name| scene.mark(name)).filter(|mark| mark.seen.iter().any(is_in_the_shot));
    let thing = || Some((scene.destination_of(shot.other.as_ref()?, shot.start)?.into(), SEEN_THING_METRES));
    let ahead = way_of(own.facing) * SEEN_AHEAD_METRES;
    let face = person.map(|mark| Vec3::from(mark.location_at(time).position) - Vec3::Y * 0.15 * SEEN_PERSON_METRES);
    let (target, height) = face
        .map(|face| (face, SEEN_PERSON_METRES))
        .or_else(thing)
        .filter(|(target, _)| target.distance(eyes) > 2.0 * BEFORE_THE_EYES_METRES)
        .unwrap_or((eyes + Vec3::new(ahead.x, 0.0, ahead.y), SEEN_AHEAD_METRES));
    let position = eyes.move_towards(target, BEFORE_THE_EYES_METRES);
    let field = 2.0 * (height / 2.0 / aspect.min(1.0).sqrt() / position.distance(target)).atan();
    Some(Lens { position, target, field: field.min(WIDEST_VIEW_DEGREES.to_radians()) })
}
