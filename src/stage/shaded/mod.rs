//! `full`: the stage drawn by Bevy's renderer, with shadows, multisampling and light at every pixel.

mod material;

pub use material::StageMaterial;

use super::set::{Backdrop, SetPiece};
use super::{NEAREST, PosedHead, StageLight, StageUpdate, Viewpoint, backdrop};
use crate::head::{Alpha, Finish, MeshPart};
use bevy::asset::RenderAssetUsages;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::pbr::{CascadeShadowConfigBuilder, ClusterConfig, NotShadowCaster};
use bevy::prelude::*;
use bevy::render::mesh::{Indices, PrimitiveTopology};
use bevy::render::view::NoFrustumCulling;
use material::{EXPRESSION, picture};

/// Spawns the stage's camera, which draws to the window unless it is given another target.
pub fn plugin(app: &mut App) {
    app.add_plugins(material::plugin)
        .add_systems(Update, (make_meshes, follow, material::relight, move_vertices).chain().after(StageUpdate));
    let key = DirectionalLight {
        illuminance: 1.0,
        shadows_enabled: true,
        shadow_depth_bias: 0.008,
        shadow_normal_bias: 2.5,
        ..default()
    };
    let cascades =
        CascadeShadowConfigBuilder { num_cascades: 1, minimum_distance: 0.8, maximum_distance: 5.5, ..default() };
    app.world_mut().spawn((key, cascades.build()));
    let camera = Camera3d { screen_space_specular_transmission_steps: 0, ..default() };
    app.world_mut().spawn((camera, Msaa::Sample4, Tonemapping::None, DebandDither::Disabled, ClusterConfig::None));
}

fn mesh_of(part: &MeshPart) -> Mesh {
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

fn make_meshes(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<StageMaterial>>,
    backdrops: Query<(Entity, &Backdrop), Added<Backdrop>>,
    pieces: Query<(Entity, &SetPiece), Added<SetPiece>>,
    heads: Query<(Entity, &PosedHead), Added<PosedHead>>,
) {
    let mut drawn = |part: &MeshPart, material| {
        (Mesh3d(meshes.add(mesh_of(part))), MeshMaterial3d::<StageMaterial>(materials.add(material)))
    };
    for (entity, Backdrop(painting)) in &backdrops {
        let material = StageMaterial::backdrop(images.add(picture(painting, false)));
        commands.entity(entity).insert((drawn(&backdrop::wall(), material), NotShadowCaster));
    }
    for (entity, SetPiece(part)) in &pieces {
        commands.entity(entity).insert(drawn(part, StageMaterial::new(&part.surface, None, 0)));
    }
    for (entity, posed_head) in &heads {
        let pictures = posed_head.head.textures(|image| images.add(picture(image, true)));
        for (layer, (part, picture)) in posed_head.head.parts.iter().zip(pictures).enumerate() {
            let casts_none = part.surface.alpha != Alpha::Opaque && part.surface.finish != Finish::Hair;
            // Bevy culls by the box of the pose at rest.
            let mut child =
                commands.spawn((drawn(part, StageMaterial::new(&part.surface, picture, layer)), NoFrustumCulling));
            child.insert_if(NotShadowCaster, || casts_none).set_parent(entity);
        }
    }
}

fn follow(
    viewpoint: Res<Viewpoint>,
    lighting: Res<StageLight>,
    camera: Single<(&mut Transform, &mut Projection)>,
    mut key: Single<&mut Transform, (With<DirectionalLight>, Without<Projection>)>,
) {
    let (mut transform, mut projection) = camera.into_inner();
    *transform = viewpoint.lens.transform();
    *projection = PerspectiveProjection {
        fov: viewpoint.lens.field,
        aspect_ratio: viewpoint.aspect(),
        near: NEAREST,
        ..default()
    }
    .into();
    **key = Transform::default().looking_to(-lighting.to_key, Vec3::Y);
}

fn move_vertices(
    mut meshes: ResMut<Assets<Mesh>>,
    heads: Query<(&PosedHead, &Children), Changed<PosedHead>>,
    parts: Query<&Mesh3d>,
) {
    for (posed, part) in
        heads.iter().flat_map(|(posed_head, children)| posed_head.deformed.parts.iter().zip(parts.iter_many(children)))
    {
        let Some(mesh) = meshes.get_mut(part) else { continue };
        mesh.insert_attribute(Mesh::ATTRIBUTE_POSITION, posed.positions.clone());
        mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, posed.normals.clone());
        if !posed.expression.is_empty() {
            mesh.insert_attribute(EXPRESSION, posed.expression.clone());
        }
    }
}
