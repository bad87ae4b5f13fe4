//! The stage: each actor is an entity with a head, which is posed for the time on show.

mod actors;
mod adapter;
mod backdrop;
mod captions;
mod given_set;
mod grains;
mod head_cache;
mod lighting;
mod painted;
mod scenery;
mod set;
mod shaded;
mod shapes;
mod solids;
mod subtitles;
mod vectors;

pub use actors::PosedHead;
pub use adapter::{Quality, find_adapter, has_display};
pub use captions::Lettering;
pub use head_cache::HeadCache;
pub use lighting::{Scenery, StageLight};
pub use painted::{PaintedFrame, Painting};
pub use scenery::{SetMesh, set_meshes};
pub use set::{SetPiece, light_the_set};
pub use shaded::StageMaterial;
pub use solids::prop_mesh;
pub use subtitles::{Subtitle, Subtitler, subtitle_spans};

use crate::animation::{Animator, Lens};
use crate::take::Cue;
use crate::vocabulary::{Colour, ease, mix};
use bevy::pbr::PbrPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use image::RgbaImage;
use std::sync::Arc;
use vectors::with_wide_vectors;

/// What the stage shows.
#[derive(Resource, Default)]
pub struct Showing {
    pub animator: Option<Arc<Animator>>,
    /// In seconds.
    pub time: f64,
    pub view: View,
    pub background: Background,
    /// In pixels.
    pub size: UVec2,
    /// Why the stage could not be set, if it could not.
    pub failure: Option<anyhow::Error>,
}

/// What is seen behind the people and their props.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Background {
    #[default]
    Set,
    Transparent,
    Plain(Colour),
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

/// Nothing nearer to the camera than this many metres is drawn.
const NEAREST: f32 = 0.2;

/// Less than any frame lasts.
const MOMENT_SECONDS: f64 = 0.004;

/// The camera as it stands for [`Showing`].
#[derive(Resource, Clone, Copy, PartialEq)]
struct Viewpoint {
    size: UVec2,
    lens: Lens,
    /// It is in the middle of a pan or a push.
    is_moving: bool,
}

impl Viewpoint {
    fn aspect(&self) -> f32 {
        self.size.x as f32 / self.size.y as f32
    }
}

/// The systems that set the stage, which run after whatever changes [`Showing`].
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct StageUpdate;

/// Bevy's plugins, as the stage needs them.
pub fn bevy_plugins(window: Option<Window>) -> bevy::app::PluginGroupBuilder {
    let settings = WgpuSettings { backends: Some(adapter::backends()), ..default() };
    DefaultPlugins
        .set(WindowPlugin {
            exit_condition: if window.is_some() {
                bevy::window::ExitCondition::OnAllClosed
            } else {
                bevy::window::ExitCondition::DontExit
            },
            primary_window: window,
            close_when_requested: false,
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

/// `full` needs [`bevy_plugins`], and `draft` none.
pub fn add_to(app: &mut App, quality: Quality, size: UVec2) {
    app.insert_resource(Showing { size, ..default() })
        .configure_sets(Update, StageUpdate.run_if(resource_changed::<Showing>))
        .init_resource::<StageLight>()
        .init_resource::<set::CurrentSet>()
        .insert_resource(Viewpoint { size, lens: Lens::on(Vec3::ZERO, 0.0, 0.0, 3.0, 1.0), is_moving: false })
        .insert_resource(ClearColor(Color::srgb(0.06, 0.06, 0.07)))
        .add_systems(
            Update,
            (
                set::change_scene,
                set::switch_lights,
                aim,
                set::move_furniture,
                set::move_props,
                actors::place_actors,
                actors::deform_heads,
            )
                .chain()
                .in_set(StageUpdate),
        );
    app.add_plugins(if quality == Quality::Draft { painted::plugin } else { shaded::plugin } as fn(&mut App));
}

/// With so few systems at work, handing them between threads costs more than it saves.
pub fn run_on_one_thread(app: &mut App) {
    let simplify = |world: &mut World| {
        for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor_kind(bevy::ecs::schedule::ExecutorKind::SingleThreaded);
        }
    };
    simplify(app.world_mut());
    if let Some(renderer) = app.get_sub_app_mut(bevy::render::RenderApp) {
        simplify(renderer.world_mut());
    }
}

/// The key light is reset for each shot, as on a film set: high, and on the side that the subject looks to.
fn aim(showing: Res<Showing>, mut viewpoint: ResMut<Viewpoint>, mut lighting: ResMut<StageLight>) {
    viewpoint.size = showing.size;
    viewpoint.lens = match (&showing.view, &showing.animator) {
        (View::Free(lens), _) => *lens,
        (view, Some(animator)) => view.lens(animator, showing.time, viewpoint.aspect()),
        (_, None) => return,
    };
    // It differs on one side only at a cut.
    viewpoint.is_moving = showing.animator.as_ref().is_some_and(|animator| {
        let lens_at = |offset: f64| showing.view.lens(animator, (showing.time + offset).max(0.0), viewpoint.aspect());
        [-MOMENT_SECONDS, MOMENT_SECONDS].into_iter().all(|offset| lens_at(offset) != viewpoint.lens)
    });
    let camera = viewpoint.lens.transform();
    let side = mix(-0.5, 0.7, ease(0.15, 0.45, camera.back().x)) - 0.2 * ease(-0.15, -0.45, camera.back().x);
    // Rounded, it is the same whichever frame was drawn before.
    lighting.to_key = ((camera.rotation * Vec3::new(side, 0.52, 0.8)).normalize() * 200.0).round() / 200.0;
}

/// A texture, and then its smaller copies.
fn halvings(image: RgbaImage) -> impl Iterator<Item = RgbaImage> {
    std::iter::successors(Some(image), |larger| {
        let mean = |x: u32, y: u32| {
            let four = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| larger[(2 * x + right, 2 * y + down)]);
            image::Rgba(std::array::from_fn(|channel| {
                (four.iter().map(|texel| u32::from(texel[channel])).sum::<u32>() / 4) as u8
            }))
        };
        (larger.width().min(larger.height()) >= 16)
            .then(|| RgbaImage::from_fn(larger.width() / 2, larger.height() / 2, mean))
    })
}
