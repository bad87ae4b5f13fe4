//! The stage: each actor's twin entity wears its head, and is posed for the time on show.

mod actors;
mod adapter;
mod backdrop;
mod material;
mod set;
mod subtitles;

pub use actors::{Twin, Wardrobe, Worn, dress, mesh_of};
pub use adapter::{Quality, find_adapter, has_display};
pub use material::StageMaterial;
pub use set::light_the_set;
pub use subtitles::{Subtitle, Subtitler, subtitle_spans};

use crate::animation::{Animator, Lens};
use crate::take::Cue;
use crate::vocabulary::*;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::pbr::{CascadeShadowConfigBuilder, ClusterConfig, PbrPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::{Backends, WgpuSettings};
use std::sync::Arc;

/// What the stage shows.
#[derive(Resource, Default)]
pub struct Showing {
    pub animator: Option<Arc<Animator>>,
    /// In seconds.
    pub time: f64,
    pub view: View,
    /// Why the stage could not be set, if it could not.
    pub failure: Option<anyhow::Error>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum View {
    /// The take's own shots.
    #[default]
    Automatic,
    Locked(Cue),
    Free(Lens),
}

impl View {
    pub fn lens(&self, animator: &Animator, time: f64, aspect: f32) -> Lens {
        match self {
            Self::Automatic => animator.camera(time, aspect, None),
            Self::Locked(shot) => animator.camera(time, aspect, Some(shot)),
            Self::Free(lens) => *lens,
        }
    }
}

/// The camera that films the stage.
#[derive(Component)]
pub struct StageCamera;

/// The systems that set the stage, which run after whatever changes [`Showing`].
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Staging;

/// Bevy's plugins, as the stage needs them.
pub fn bevy_plugins(window: Option<Window>) -> bevy::app::PluginGroupBuilder {
    let settings = WgpuSettings { backends: Some(Backends::PRIMARY), ..default() };
    DefaultPlugins
        .set(WindowPlugin {
            exit_condition: if window.is_some() {
                bevy::window::ExitCondition::OnAllClosed
            } else {
                bevy::window::ExitCondition::DontExit
            },
            primary_window: window,
            ..default()
        })
        .set(RenderPlugin { render_creation: settings.into(), synchronous_pipeline_compilation: true })
        .set(PbrPlugin {
            prepass_enabled: false,
            add_default_deferred_lighting_plugin: false,
            use_gpu_instance_buffer_builder: false,
        })
        .set(bevy::log::LogPlugin { level: bevy::log::Level::ERROR, ..default() })
        .disable::<bevy::app::TerminalCtrlCHandlerPlugin>()
}

pub fn plugin(app: &mut App) {
    app.add_plugins(material::plugin)
        .init_resource::<Showing>()
        .init_resource::<material::Lighting>()
        .init_resource::<set::Standing>()
        .insert_resource(ClearColor(Color::srgb(0.06, 0.06, 0.07)))
        .add_systems(Startup, rig_light)
        .add_systems(
            Update,
            (
                set::change_scene,
                aim_camera,
                material::relight,
                set::move_props,
                actors::place_actors,
                actors::deform_heads,
            )
                .chain()
                .in_set(Staging),
        );
}

/// With so few systems at work, handing them between threads costs more than it saves.
pub fn run_on_one_thread(app: &mut App) {
    let simplify = |world: &mut World| {
        for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor_kind(bevy::ecs::schedule::ExecutorKind::SingleThreaded);
        }
    };
    simplify(app.world_mut());
    app.get_sub_app_mut(bevy::render::RenderApp).map(SubApp::world_mut).into_iter().for_each(simplify);
}

pub fn camera(quality: Quality) -> impl Bundle {
    let msaa = if quality == Quality::Full { Msaa::Sample4 } else { Msaa::Off };
    let projection = Projection::from(PerspectiveProjection { near: 0.2, ..default() });
    (
        StageCamera,
        Camera3d { screen_space_specular_transmission_steps: 0, ..default() },
        projection,
        msaa,
        Tonemapping::None,
        DebandDither::Disabled,
        ClusterConfig::None,
    )
}

fn rig_light(mut commands: Commands, quality: Res<Quality>) {
    let key = DirectionalLight {
        illuminance: 1.0,
        shadows_enabled: *quality == Quality::Full,
        shadow_depth_bias: 0.008,
        shadow_normal_bias: 2.5,
        ..default()
    };
    commands.spawn((
        key,
        CascadeShadowConfigBuilder { num_cascades: 1, minimum_distance: 0.8, maximum_distance: 5.5, ..default() }
            .build(),
    ));
}

type KeyLight = (With<DirectionalLight>, Without<StageCamera>);

/// The key light is reset for each shot, as on a film set: high, and on the side that the subject looks to.
fn aim_camera(
    showing: Res<Showing>,
    camera: Single<(&Camera, &mut Transform, &mut Projection), With<StageCamera>>,
    mut key: Single<&mut Transform, KeyLight>,
    mut lighting: ResMut<material::Lighting>,
) {
    let (camera, mut transform, mut projection) = camera.into_inner();
    let aspect = camera.physical_viewport_size().map_or(16.0 / 9.0, |size| size.x as f32 / size.y.max(1) as f32);
    let lens = match (&showing.view, &showing.animator) {
        (View::Free(lens), _) => *lens,
        (view, Some(animator)) => view.lens(animator, showing.time, aspect),
        (_, None) => return,
    };
    *transform = lens.transform();
    if let Projection::Perspective(perspective) = &mut *projection {
        perspective.fov = lens.field;
    }
    let side = mix(-0.5, 0.7, ease(0.15, 0.45, transform.back().x)) - 0.2 * ease(-0.15, -0.45, transform.back().x);
    **key = Transform::default().looking_to(-(transform.rotation * Vec3::new(side, 0.52, 0.8)), Vec3::Y);
    // Rounded, it is the same whichever frame was drawn before.
    lighting.to_key = (*key.back() * 200.0).round() / 200.0;
}
