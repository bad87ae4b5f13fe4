//! Frames each shot. The camera stays on the house's side of the cast, and so never crosses the line.

use super::Animator;
use crate::take::{Cue, CueKind, Mark, StagedScene, TABLE_TOP};
use crate::vocabulary::{Framing, Millis, ease, mix};
use bevy::prelude::{Quat, Transform, Vec3};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lens {
    pub position: Vec3,
    pub target: Vec3,
    /// Vertical, in radians.
    pub field: f32,
}

impl Lens {
    /// Looks at a place from `yaw` degrees to the right and `pitch` above, and takes in `height` metres there.
    pub fn on(target: Vec3, yaw: f32, pitch: f32, distance: f32, height: f32) -> Self {
        let back = Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-pitch.to_radians()) * Vec3::Z;
        Self { position: target + back * distance, target, field: 2.0 * (height / 2.0 / distance).atan() }
    }

    pub fn transform(&self) -> Transform {
        Transform::from_translation(self.position).looking_at(self.target, Vec3::Y)
    }
}

impl Animator {
    pub fn shot(&self, time: f64) -> Option<&Cue> {
        self.shots.get(self.shots.partition_point(|shot| shot.start.seconds() <= time).saturating_sub(1))
    }

    /// The camera at a time, for a picture `aspect` times as wide as high. `locked` replaces the take's own shot.
    pub fn camera(&self, time: f64, aspect: f32, locked: Option<&Cue>) -> Lens {
        let scene = self.take.scenes.get(self.take.scene_at(Millis::from_seconds(time)));
        let Some((shot, scene)) = locked.or(self.shot(time)).zip(scene) else {
            return Lens::on(Vec3::ZERO, 0.0, 0.0, 3.0, 1.0);
        };
        let on_set = |name: &String| scene.mark(name).filter(|mark| !mark.seen.is_empty());
        let subject = on_set(&shot.actor);
        let other = shot.other.as_ref().and_then(|name| scene.mark(name));
        let mut lens = match (
            if let CueKind::Shot(framing) = shot.kind { framing } else { Framing::Establishing },
            subject,
            other.filter(|other| !other.seen.is_empty()),
        ) {
            (Framing::Establishing, ..) | (_, None, _) => {
                group(&scene.marks.iter().filter(|mark| !mark.seen.is_empty()).collect::<Vec<_>>(), time, aspect, 1.06)
            }
            (Framing::TwoShot, Some(subject), other) => {
                group(&[subject].into_iter().chain(other).collect::<Vec<_>>(), time, aspect, 1.0)
            }
            (framing, Some(subject), _) => {
                // The angle is chosen as the shot begins, and the camera then follows its subject.
                let mut lens = single(framing, subject, other, scene, shot.start, aspect);
                let lag = Vec3::from(subject.location_at(time).position)
                    - Vec3::from(subject.destination_at(shot.start).position);
                lens.position += lag;
                lens.target += lag;
                lens
            }
        };
        // A slow push in keeps even a held shot alive.
        lens.field *=
            1.0 - 0.045 * (((time - shot.start.seconds()).max(0.0) as f32) / 9.0).tanh() * f32::from(locked.is_none());
        lens
    }
}

fn group(marks: &[&Mark], time: f64, aspect: f32, looseness: f32) -> Lens {
    let (low, high) = marks
        .iter()
        .map(|mark| Vec3::from(mark.location_at(time).position))
        .fold(None, |bounds: Option<(Vec3, Vec3)>, at| {
            Some(bounds.map_or((at, at), |(low, high)| (low.min(at), high.max(at))))
        })
        .unwrap_or_default();
    let height =
        ((high.x - low.x + mix(0.5, 0.62, ease(0.8, 1.6, aspect))) / aspect).max(0.76 + high.y - low.y) * looseness;
    // The eyes lie on the upper third, until a wide shot would show mostly table.
    let target = Vec3::new(
        (low.x + high.x) / 2.0,
        ((low.y + high.y) / 2.0 - 0.17 * height).max(TABLE_TOP + 0.27 * height),
        high.z,
    );
    Lens::on(target, 0.0, 4.0, (height * aspect.max(1.0) * 1.9).clamp(2.6, 4.6), height)
}

fn single(
    framing: Framing,
    subject: &Mark,
    other: Option<&Mark>,
    scene: &StagedScene,
    start: Millis,
    aspect: f32,
) -> Lens {
    let eyes_of = |mark: &Mark| Vec3::from(mark.destination_at(start).position);
    let eyes = eyes_of(subject);
    let towards = other.map(|other| eyes_of(other) - eyes);
    let bearing =
        towards.map_or(subject.destination_at(start).facing * 0.5, |way| way.x.atan2(way.z.max(0.0)).to_degrees());
    let is_next_to = towards.is_some_and(|way| way.length() < 0.95 && way.z > -0.05) && aspect > 1.2;
    let (yaw, distance, height, room) = match framing {
        Framing::OverShoulder if is_next_to => (bearing - 30.0 * bearing.signum(), 2.2, 0.5, 0.15),
        Framing::OverShoulder => (bearing * 0.5, 1.8, 0.56, 0.08),
        Framing::Reaction => (bearing * 0.48, 1.5, 0.45, 0.065),
        _ => (bearing * 0.5, 1.4, 0.4, 0.06),
    };
    let height = height * (0.85 / aspect).max(1.0);
    let hides = |yaw: f32, mark: &&Mark| {
        let view = Quat::from_rotation_y(yaw.to_radians()) * Vec3::Z;
        let from = (eyes_of(mark) - eyes).with_y(0.0);
        mark.actor != subject.actor
            && !mark.seen.is_empty()
            && from.dot(view) > 0.1
            && from.reject_from(view).length() < 0.2
    };
    let yaw = [yaw, yaw * 0.7, yaw * 0.4, 0.0]
        .into_iter()
        .find(|yaw| !scene.marks.iter().any(|mark| hides(*yaw, &mark)))
        .unwrap_or(0.0);
    // Room is left on the side that the actor looks to.
    let aside = Quat::from_rotation_y(yaw.to_radians())
        * Vec3::X
        * room
        * (bearing / 40.0).clamp(-1.0, 1.0)
        * ease(0.8, 1.7, aspect);
    Lens::on(eyes + aside - Vec3::Y * 0.1 * height, yaw, 2.0, distance, height)
}
