//! Actors on the stage: their heads, loaded when a scene needs them, and posed at each frame.

use super::{Showing, Viewpoint};
use crate::animation::place_actor;
use crate::head::{Deformed, Head};
use crate::knowledge::Knowledge;
use crate::take::Performer;
use crate::vocabulary::*;
use anyhow::Result;
use bevy::prelude::*;
use rayon::prelude::*;
use std::sync::{Arc, Mutex, OnceLock};

/// How many heads are kept beyond their scenes.
const HEADS_KEPT: usize = 16;

type Hanger = Arc<OnceLock<Result<Arc<Head>, String>>>;

/// The heads that were worn last. Any thread may ask for one, and each is made once.
#[derive(Resource, Clone)]
pub struct Wardrobe {
    knowledge: Arc<Knowledge>,
    heads: Arc<Mutex<Vec<(String, Hanger)>>>,
}

impl Wardrobe {
    pub fn new(knowledge: Arc<Knowledge>) -> Self {
        Self { knowledge, heads: Arc::default() }
    }

    pub fn key(performer: &Performer) -> String {
        let changed = performer.head.as_ref().and_then(|path| path.metadata().and_then(|about| about.modified()).ok());
        format!("{:?} {changed:?} {:?}", performer.head, performer.look)
    }

    /// Makes them side by side. These are threads of their own: one of rayon's might wait for a head that it is making.
    pub fn heads(&self, cast: &[Performer]) -> Vec<Result<Arc<Head>>> {
        let some = |some: &[Performer]| {
            std::thread::scope(|scope| {
                let making: Vec<_> = some.iter().map(|performer| scope.spawn(|| self.head(performer))).collect();
                making
                    .into_iter()
                    .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                    .collect::<Vec<_>>()
            })
        };
        cast.chunks(rayon::current_num_threads()).flat_map(some).collect()
    }

    pub fn head(&self, performer: &Performer) -> Result<Arc<Head>> {
        let (key, mut heads) =
            (Self::key(performer), self.heads.lock().unwrap_or_else(|poisoned| poisoned.into_inner()));
        let hanger = heads.extract_if(.., |held| held.0 == key).next().map(|held| held.1).unwrap_or_default();
        heads.insert(0, (key, hanger.clone()));
        heads.truncate(HEADS_KEPT);
        drop(heads);
        hanger
            .get_or_init(|| Head::of(performer, &self.knowledge).map(Arc::new).map_err(|error| format!("{error:#}")))
            .clone()
            .map_err(anyhow::Error::msg)
    }
}

/// A head on the stage.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct Worn {
    pub head: Arc<Head>,
    pub pose: Pose,
    pub(super) deformed: Deformed,
}

impl Worn {
    pub fn new(head: Arc<Head>) -> Self {
        Self { deformed: Deformed::new(&head), head, pose: Pose::default() }
    }
}

/// The character that an entity plays.
#[derive(Component)]
pub struct Twin(pub String);

/// Those out of the picture are hidden, and so cost nothing.
pub(super) fn place_actors(
    showing: Res<Showing>,
    viewpoint: Res<Viewpoint>,
    mut twins: Query<(&Twin, &mut Worn, &mut Transform, &mut Visibility)>,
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
    for (Twin(name), mut worn, mut transform, mut visibility) in &mut twins {
        let place = scene.mark(name).and_then(|mark| place_actor(mark, scene, showing.time)).filter(is_in_view);
        visibility.set_if_neq(if place.is_some() { Visibility::Inherited } else { Visibility::Hidden });
        if let Some(place) = place {
            (*transform, worn.pose) = (place, animator.pose(name, showing.time));
        }
    }
}

pub fn deform_heads(mut heads: Query<&mut Worn, Changed<Worn>>) {
    let moved: Vec<&mut Worn> = heads.iter_mut().map(Mut::into_inner).collect();
    moved.into_par_iter().for_each(|worn| worn.deformed.pose(&worn.head, &worn.pose));
}
