//! Actors on the stage: their heads, loaded when a scene needs them, and posed at each frame.

use super::material::{EXPRESSION, StageMaterial, picture};
use super::{Quality, Showing, StageCamera};
use crate::animation::place_actor;
use crate::head::{Alpha, Deformed, Finish, Head, Part};
use crate::knowledge::Knowledge;
use crate::take::Performer;
use crate::vocabulary::*;
use anyhow::Result;
use bevy::asset::RenderAssetUsages;
use bevy::pbr::NotShadowCaster;
use bevy::prelude::*;
use bevy::render::mesh::{Indices, PrimitiveTopology};
use bevy::render::view::NoFrustumCulling;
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
pub struct Worn {
    pub head: Arc<Head>,
    pub pose: Pose,
    deformed: Deformed,
    meshes: Vec<Handle<Mesh>>,
    drawn: Option<Pose>,
}

/// The character that an entity plays.
#[derive(Component)]
pub struct Twin(pub String);

pub fn mesh_of(part: &Part) -> Mesh {
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, part.positions.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, part.normals.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, part.uvs.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, part.colours.clone())
        .with_inserted_indices(Indices::U32(part.triangles.as_flattened().to_vec()));
    if part.surface.finish == Finish::LinedSkin {
        mesh.with_inserted_attribute(EXPRESSION, vec![[0.0f32; 3]; part.positions.len()])
    } else {
        mesh
    }
}

/// Spawns an entity that wears a head.
pub fn dress(world: &mut World, head: Arc<Head>) -> Entity {
    let quality = *world.resource::<Quality>();
    let (mut meshes, mut parts, mut pictures) = (Vec::new(), Vec::new(), std::collections::BTreeMap::new());
    for (layer, part) in head.parts.iter().enumerate() {
        let picture = part.surface.texture.as_ref().map(|image| {
            pictures.entry(Arc::as_ptr(image)).or_insert_with(|| world.add_asset(picture(image, true, quality))).clone()
        });
        let (mesh, material) = (
            world.add_asset(mesh_of(part)),
            world.add_asset(StageMaterial::new(&part.surface, picture, layer, quality)),
        );
        // Bevy culls by the box of the pose at rest.
        let mut entity =
            world.spawn((Mesh3d(mesh.clone()), MeshMaterial3d::<StageMaterial>(material), NoFrustumCulling));
        if part.surface.alpha != Alpha::Opaque && part.surface.finish != Finish::Hair {
            entity.insert(NotShadowCaster);
        }
        parts.push(entity.id());
        meshes.push(mesh);
    }
    let worn = Worn { deformed: Deformed::new(&head), head, pose: Pose::default(), meshes, drawn: None };
    world.spawn((worn, Transform::default(), Visibility::default())).add_children(&parts).id()
}

type Placed<'a> = (&'a Twin, &'a mut Worn, &'a mut Transform, &'a mut Visibility);
type Filming<'a> = (&'a Transform, &'a Projection);

/// Those out of the picture are hidden, and so cost nothing.
pub fn place_actors(
    showing: Res<Showing>,
    camera: Single<Filming, (With<StageCamera>, Without<Twin>)>,
    mut twins: Query<Placed>,
) {
    const REACH: f32 = 0.42;
    let Some(animator) = &showing.animator else { return };
    let Some(scene) = animator.take.scenes.get(animator.take.scene_at(Millis::from_seconds(showing.time))) else {
        return;
    };
    let (eye, Projection::Perspective(lens)) = *camera else { return };
    let is_in_view = |place: &Transform| {
        let from = eye.rotation.inverse() * (place.translation - eye.translation);
        from.x.abs() < -from.z * (lens.fov / 2.0).tan() * lens.aspect_ratio + REACH
    };
    for (Twin(name), mut worn, mut transform, mut visibility) in &mut twins {
        let place = scene.mark(name).and_then(|mark| place_actor(mark, scene, showing.time)).filter(is_in_view);
        visibility.set_if_neq(if place.is_some() { Visibility::Inherited } else { Visibility::Hidden });
        if let Some(place) = place {
            (*transform, worn.pose) = (place, animator.pose(name, showing.time));
        }
    }
}

pub fn deform_heads(mut meshes: ResMut<Assets<Mesh>>, mut heads: Query<&mut Worn>) {
    for worn in heads.iter_mut().map(Mut::into_inner).filter(|worn| worn.drawn != Some(worn.pose)) {
        worn.drawn = Some(worn.pose);
        worn.deformed.pose(&worn.head, &worn.pose);
        for (posed, mesh) in worn.deformed.parts.iter().zip(&worn.meshes) {
            let Some(mesh) = meshes.get_mut(mesh) else { continue };
            mesh.insert_attribute(Mesh::ATTRIBUTE_POSITION, posed.positions.clone());
            mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, posed.normals.clone());
            if !posed.expression.is_empty() {
                mesh.insert_attribute(EXPRESSION, posed.expression.clone());
            }
        }
    }
}
