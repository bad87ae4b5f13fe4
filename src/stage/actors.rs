//! Actors on the stage: their heads, placed and posed at each frame.

use super::{Showing, Viewpoint};
use crate::animation::place_actor;
use crate::head::{Deformed, Head};
use crate::vocabulary::{Millis, Pose};
use bevy::prelude::*;
use rayon::prelude::*;
use std::sync::Arc;

/// A head on the stage.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct PosedHead {
    pub head: Arc<Head>,
    pub pose: Pose,
    pub(super) deformed: Deformed,
}

impl PosedHead {
    pub fn new(head: Arc<Head>) -> Self {
        Self { deformed: Deformed::new(&head), head, pose: Pose::default() }
    }
}

/// The character that an entity plays.
#[derive(Component)]
pub struct StageActor(pub String);

/// Those out of the picture are hidden, and so cost nothing.
pub(super) fn place_actors(
    showing: Res<Showing>,
    viewpoint: Res<Viewpoint>,
    mut actors: Query<(&StageActor, &mut PosedHead, &mut Transform, &mut Visibility)>,
) {
    const REACH: f32 = 0.42;
    let Some(animator) = &showing.animator else { return };
    let Some(scene) = animator.take.scenes.get(animator.take.scene_at(Millis::from_seconds(showing.time))) else {
        return;
    };
    let eye = viewpoint.lens.transform();
    let is_in_view = |place: &Transform| {
        let from = eye.rotation.inverse() * (place.translation - eye.translation);
        from.x.abs() < -from.z * (viewpoint.lens.field / 2.0).tan() * viewpoint.aspect() + REACH
    };
    for (StageActor(name), mut posed_head, mut transform, mut visibility) in &mut actors {
        let place = scene.mark(name).and_then(|mark| place_actor(mark, scene, showing.time)).filter(is_in_view);
        visibility.set_if_neq(if place.is_some() { Visibility::Inherited } else { Visibility::Hidden });
        if let Some(place) = place {
            *transform = place;
            posed_head.pose = animator.pose(name, showing.time);
        }
    }
}

pub fn deform_heads(mut heads: Query<&mut PosedHead, Changed<PosedHead>>) {
    let moved: Vec<&mut PosedHead> = heads.iter_mut().map(Mut::into_inner).collect();
    moved.into_par_iter().for_each(|posed_head| posed_head.deformed.pose(&posed_head.head, &posed_head.pose));
}
