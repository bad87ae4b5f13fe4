//! Draws the stage into memory. We own the loop, so frame N shows time N.

use super::smoothing::smooth_edges;
use crate::animation::Animator;
use crate::knowledge::Knowledge;
use crate::stage::{self, Quality, Showing, Wardrobe};
use anyhow::{Context, Result, ensure};
use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::camera::CameraOutputMode;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue, render_system};
use bevy::render::view::ViewTarget;
use bevy::render::{Render, RenderApp, RenderSet};
use image::RgbaImage;
use std::sync::Arc;

pub const SIZE_LIMIT: u32 = 8192;

pub struct Studio {
    pub app: App,
    quality: Quality,
}

/// In the render world: the frame that was last sent to be drawn.
#[derive(Resource, Default)]
struct Sent(Option<(Buffer, wgpu::SubmissionIndex, Extent3d)>);

/// Bevy takes a view's target away as it draws, so its texture is noted first.
#[derive(Resource, Default)]
struct Canvas(Option<Texture>);

/// A frame that is being drawn. Any thread may wait for it.
pub struct Exposure {
    device: RenderDevice,
    sent: (Buffer, wgpu::SubmissionIndex, Extent3d),
    quality: Quality,
}

/// Rows are read back padded to 256 bytes.
fn padded_row(width: u32) -> usize {
    RenderDevice::align_copy_bytes_per_row(width as usize * 4)
}

impl Studio {
    /// `quality` is by default what suits the adapter.
    pub fn open(size: (u32, u32), quality: Option<Quality>, knowledge: Arc<Knowledge>) -> Result<Self> {
        ensure!(
            [size.0, size.1].iter().all(|side| (16..=SIZE_LIMIT).contains(side)),
            "a picture's sides must be from 16 to {SIZE_LIMIT} pixels"
        );
        let quality = stage::find_adapter().map(|(_, suited)| quality.unwrap_or(suited))?;
        let plugins = stage::bevy_plugins(None)
            .disable::<bevy::winit::WinitPlugin>()
            .disable::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>()
            .disable::<bevy::audio::AudioPlugin>()
            .disable::<bevy::log::LogPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, stage::plugin)).insert_resource(quality).insert_resource(Wardrobe::new(knowledge));
        app.sub_app_mut(RenderApp).init_resource::<Sent>().init_resource::<Canvas>().add_systems(
            Render,
            (note_canvas.before(render_system), read_back.after(render_system)).in_set(RenderSet::Render),
        );
        while app.plugins_state() == bevy::app::PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        stage::run_on_one_thread(&mut app);
        let extent = Extent3d { width: size.0, height: size.1, depth_or_array_layers: 1 };
        let mut target = Image::new_fill(
            extent,
            TextureDimension::D2,
            &[0; 4],
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::default(),
        );
        target.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
        // The picture is read from where it was drawn, which saves copying it to the target first.
        let camera = Camera {
            target: app.world_mut().add_asset(target).into(),
            output_mode: CameraOutputMode::Skip,
            ..default()
        };
        app.world_mut().spawn((stage::camera(quality), camera));
        app.update();
        Ok(Self { app, quality })
    }

    pub fn show(&mut self, animator: Arc<Animator>) {
        self.app.world_mut().resource_mut::<Showing>().animator = Some(animator);
    }

    /// Starts drawing a time.
    pub fn expose(&mut self, time: f64) -> Result<Exposure> {
        self.app.world_mut().resource_mut::<Showing>().time = time;
        // New entities and shaders take an update or two to arrive, and a frame without them must not be used.
        let mut settled = 0;
        for _ in 0..30 {
            let entities =
                |app: &App| app.world().iter_entities().map(|entity| entity.id().to_bits()).fold(0, u64::wrapping_add);
            let before = entities(&self.app);
            self.app.update();
            self.app.world_mut().resource_mut::<Showing>().failure.take().map_or(Ok(()), Err)?;
            let cache = self.app.sub_app(RenderApp).world().resource::<PipelineCache>();
            if let Some(CachedPipelineState::Err(error)) =
                cache.pipelines().map(|pipeline| &pipeline.state).find(|state| {
                    matches!(
                        state,
                        CachedPipelineState::Err(
                            PipelineCacheError::ProcessShaderError(_) | PipelineCacheError::CreateShaderModule(_)
                        )
                    )
                })
            {
                anyhow::bail!("the graphics driver cannot compile the stage's shader: {error:?}");
            }
            settled = if before != entities(&self.app) || cache.waiting_pipelines().next().is_some() {
                -1
            } else {
                settled + 1
            };
            if settled > 0 {
                break;
            }
        }
        let world = self.app.sub_app_mut(RenderApp).world_mut();
        let sent = world.resource_mut::<Sent>().0.take().context("the graphics driver drew no frame")?;
        Ok(Exposure { device: world.resource::<RenderDevice>().clone(), sent, quality: self.quality })
    }
}

impl Exposure {
    pub fn develop(self) -> Result<RgbaImage> {
        let ((buffer, submission, size), (report, mapped)) = (self.sent, std::sync::mpsc::channel());
        buffer.slice(..).map_async(MapMode::Read, move |result| drop(report.send(result)));
        self.device.poll(Maintain::WaitForSubmissionIndex(submission));
        mapped.recv()?.context("the graphics driver lost a frame")?;
        let rows = buffer.slice(..).get_mapped_range();
        let pixels =
            rows.chunks(padded_row(size.width)).map(|row| &row[..size.width as usize * 4]).collect::<Vec<_>>().concat();
        let mut image = RgbaImage::from_raw(size.width, size.height, pixels).context("a frame has the wrong size")?;
        if self.quality == Quality::Draft {
            smooth_edges(&mut image);
        }
        Ok(image)
    }
}

fn note_canvas(views: Query<&ViewTarget>, mut canvas: ResMut<Canvas>) {
    canvas.0 = views.iter().next().map(|view| view.main_texture().clone());
}

fn read_back(canvas: Res<Canvas>, device: Res<RenderDevice>, queue: Res<RenderQueue>, mut sent: ResMut<Sent>) {
    let Some(texture) = &canvas.0 else { return };
    let (size, row) = (texture.size(), padded_row(texture.width()));
    let buffer = device.create_buffer(&BufferDescriptor {
        label: None,
        size: (row * size.height as usize) as u64,
        usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        ImageCopyBuffer {
            buffer: &buffer,
            layout: ImageDataLayout { offset: 0, bytes_per_row: Some(row as u32), rows_per_image: None },
        },
        size,
    );
    sent.0 = Some((buffer, queue.submit([encoder.finish()]), size));
}
