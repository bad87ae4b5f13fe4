//! Bevy's renderer with no window, and its frames read back in order.

use crate::stage::{self, Quality};
use anyhow::{Context, Result, bail};
use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::camera::CameraOutputMode;
use bevy::render::render_resource::{
    Buffer, BufferDescriptor, BufferUsages, CachedPipelineState, Extent3d, ImageCopyBuffer, ImageDataLayout, Maintain,
    MapMode, PipelineCache, PipelineCacheError, Texture, TextureDimension, TextureFormat, TextureUsages,
};
use bevy::render::renderer::{RenderDevice, RenderQueue, render_system};
use bevy::render::view::ViewTarget;
use bevy::render::{Render, RenderApp, RenderSet};
use image::RgbaImage;

pub struct Readback {
    device: RenderDevice,
    buffer: Buffer,
    submission: wgpu::SubmissionIndex,
    size: Extent3d,
}

/// In the render world: the frame that was last sent to be drawn.
#[derive(Resource, Default)]
struct Sent {
    frame: Option<Readback>,
}

/// Bevy takes a view's target away as it draws, so its texture is noted first.
#[derive(Resource, Default)]
struct Canvas {
    texture: Option<Texture>,
}

/// Rows are read back padded to 256 bytes.
fn padded_row(width: u32) -> usize {
    RenderDevice::align_copy_bytes_per_row(width as usize * 4)
}

pub fn set_up(app: &mut App, size: UVec2) {
    let plugins = stage::bevy_plugins(None)
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>()
        .disable::<bevy::audio::AudioPlugin>()
        .disable::<bevy::log::LogPlugin>();
    stage::add_to(app.add_plugins(plugins), Quality::Full, size);
    let reading = (note_canvas.before(render_system), read_back.after(render_system)).in_set(RenderSet::Render);
    app.sub_app_mut(RenderApp).init_resource::<Sent>().init_resource::<Canvas>().add_systems(Render, reading);
    while app.plugins_state() == bevy::app::PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();

    let extent = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    let mut target = Image::new_fill(
        extent,
        TextureDimension::D2,
        &[0; 4],
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    );
    target.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
    let world = app.world_mut();
    // The picture is read from where it was drawn, which saves copying it to the target first.
    let camera = Camera { target: world.add_asset(target).into(), output_mode: CameraOutputMode::Skip, ..default() };
    *world.query::<&mut Camera>().single_mut(world) = camera;
}

/// New entities and shaders take an update or two to arrive, and a frame without them must not be used.
pub fn draw(app: &mut App) -> Result<Readback> {
    let entities =
        |app: &App| app.world().iter_entities().map(|entity| entity.id().to_bits()).fold(0, u64::wrapping_add);
    let mut settled = 0;
    for _ in 0..30 {
        let before = entities(app);
        app.update();
        let cache = app.sub_app(RenderApp).world().resource::<PipelineCache>();
        for pipeline in cache.pipelines() {
            use PipelineCacheError::{CreateShaderModule, ProcessShaderError};
            if let CachedPipelineState::Err(error @ (ProcessShaderError(_) | CreateShaderModule(_))) = &pipeline.state {
                bail!("the graphics driver cannot compile the stage's shader ({error}): use --quality draft");
            }
        }
        settled = if before != entities(app) || cache.waiting_pipelines().next().is_some() { -1 } else { settled + 1 };
        if settled > 0 {
            break;
        }
    }
    app.sub_app_mut(RenderApp)
        .world_mut()
        .resource_mut::<Sent>()
        .frame
        .take()
        .context("the graphics driver drew no frame")
}

impl Readback {
    pub fn wait(self) -> Result<RgbaImage> {
        let Self { device, buffer, submission, size } = self;
        let (report, mapped) = std::sync::mpsc::channel();
        buffer.slice(..).map_async(MapMode::Read, move |result| drop(report.send(result)));
        device.poll(Maintain::WaitForSubmissionIndex(submission));
        mapped.recv()?.context("the graphics driver lost a frame")?;
        let rows = buffer.slice(..).get_mapped_range();
        let pixels =
            rows.chunks(padded_row(size.width)).map(|row| &row[..size.width as usize * 4]).collect::<Vec<_>>().concat();
        RgbaImage::from_raw(size.width, size.height, pixels).context("a frame has the wrong size")
    }
}

fn note_canvas(views: Query<&ViewTarget>, mut canvas: ResMut<Canvas>) {
    canvas.texture = views.iter().next().map(|view| view.main_texture().clone());
}

fn read_back(canvas: Res<Canvas>, device: Res<RenderDevice>, queue: Res<RenderQueue>, mut sent: ResMut<Sent>) {
    let Some(texture) = &canvas.texture else { return };
    let size = texture.size();
    let row = padded_row(texture.width());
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
    sent.frame = Some(Readback { device: device.clone(), buffer, submission: queue.submit([encoder.finish()]), size });
}
