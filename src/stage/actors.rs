//! Actors on the stage: their heads and bodies, placed and posed at each frame.

use super::{Showing, Viewpoint};
use crate::animation::place_actor;
use crate::head::{Deformed, Head};
use crate::vocabulary::{BodyPose, Look, Millis, Pose, Skeleton};
use bevy::prelude::*;
use rayon::prelude::*;
use std::sync::Arc;

/// No part of a bust is farther to the side of its eyes, nor of a figure from some joint, than this many metres.
const BUST_REACH: f32 = 0.42;
const JOINT_REACH: f32 = 0.3;

/// A bust or a whole figure on the stage. Its `Transform` is at its eyes.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct PosedHead {
    pub head: Arc<Head>,
    pub pose: Pose,
    /// A whole figure's joints, within its `Transform`.
    pub body: Option<BodyPose>,
    pub(super) deformed: Deformed,
}

impl PosedHead {
    pub fn new(head: Arc<Head>) -> Self {
        Self { deformed: Deformed::new(&head), head, pose: Pose::default(), body: None }
    }

    pub fn skeleton(&self) -> Option<&Skeleton> {
        self.head.body.as_ref().map(|rig| &rig.skeleton)
    }

    fn deform(&mut self) {
        match &self.body {
            Some(body) => self.deformed.pose_figure(&self.head, &self.pose, body),
            None => self.deformed.pose(&self.head, &self.pose),
        }
    }
}

/// The character that an entity plays, for as long as it has that attire.
#[derive(Component, Clone, PartialEq)]
pub struct StageActor {
    pub name: String,
    pub attire: Option<Look>,
}

/// Those out of the picture are hidden, and so cost nothing.
pub(super) fn place_actors(
    showing: Res<Showing>,
    viewpoint: Res<Viewpoint>,
    mut actors: Query<(&StageActor, &mut PosedHead, &mut Transform, &mut Visibility)>,
) {
    let Some(animator) = &showing.animator else { return };
    let Some(scene) = animator.take.scenes.get(animator.take.scene_at(Millis::from_seconds(showing.time))) else {
        return;
    };
    let eye = viewpoint.lens.transform();
    let is_in_view = |at: Vec3, reach: f32| {
        let from = eye.rotation.inverse() * (at - eye.translation);
        from.x.abs() < -from.z * (viewpoint.lens.field / 2.0).tan() * viewpoint.aspect() + reach
    };
    for (StageActor { name, attire }, mut posed_head, mut transform, mut visibility) in &mut actors {
        if scene.attire_at(name, Millis::from_seconds(showing.time)) != attire.as_ref() {
            visibility.set_if_neq(Visibility::Hidden);
            continue;
        }
        let body = posed_head.skeleton().and_then(|skeleton| animator.body(name, skeleton, showing.time));
        let is_seen = |place: &Transform| match &body {
            Some(body) => body.joints.iter().any(|joint| is_in_view(joint.position, JOINT_REACH)),
            None => is_in_view(place.translation, BUST_REACH),
        };
        let place = scene.mark(name).and_then(|mark| place_actor(mark, scene, showing.time)).filter(is_seen);
        visibility.set_if_neq(if place.is_some() { Visibility::Inherited } else { Visibility::Hidden });
        if let Some(place) = place {
            *transform = place;
            posed_head.pose = animator.pose(name, showing.time);
            posed_head.body = body.map(|body| body.within(place.translation, place.rotation));
        }
    }
}

pub fn deform_heads(mut heads: Query<&mut PosedHead, Changed<PosedHead>>) {
    let moved: Vec<&mut PosedHead> = heads.iter_mut().map(Mut::into_inner).collect();
    moved.into_par_iter().for_each(PosedHead::deform);
}
