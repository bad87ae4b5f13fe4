//! Fits the picture and its subtitle into the window, between the panels.

use super::desk::Desk;
use super::{fonts, layout};
use crate::stage::{Easel, Painting, Showing, Subtitler};
use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::camera::Viewport;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::window::PrimaryWindow;
use bevy_egui::EguiContexts;
use std::sync::Arc;

const WHOLE: egui::Rect = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
/// Where the painted picture is handed to egui.
const PAINTED: Handle<Image> = Handle::weak_from_u128(0x6772_6565_6e72_6f6f_6d5f_6561_7365_6c00);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, hand_over.after(Painting).run_if(resource_exists::<Easel>));
}

#[derive(Default)]
pub struct Captions {
    subtitler: Option<Subtitler>,
    shown: Option<((String, u32), egui::TextureHandle)>,
    /// The source for which fonts were last found.
    lettered: Option<Arc<str>>,
}

fn hand_over(mut easel: ResMut<Easel>, mut images: ResMut<Assets<Image>>) {
    let Some(picture) = easel.picture.take() else { return };
    let size = Extent3d { width: picture.width(), height: picture.height(), depth_or_array_layers: 1 };
    let image = Image::new(
        size,
        TextureDimension::D2,
        picture.into_raw(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::all(),
    );
    images.insert(&PAINTED, Image { sampler: ImageSampler::nearest(), ..image });
}

pub fn draw(
    mut contexts: EguiContexts,
    (mut desk, mut showing): (ResMut<Desk>, ResMut<Showing>),
    mut captions: Local<Captions>,
    window: Single<&Window, With<PrimaryWindow>>,
    camera: Option<Single<&mut Camera>>,
) {
    let painted = contexts.add_image(PAINTED);
    let Some(context) = contexts.try_ctx_mut() else { return };
    let Captions { subtitler, shown, lettered } = &mut *captions;
    let (subtitler, source) = (subtitler.get_or_insert_with(Subtitler::default), desk.snapshot.source.text.clone());
    if lettered.replace(source.clone()).is_none_or(|last| !Arc::ptr_eq(&last, &source)) {
        super::widgets::style(context);
        fonts::cover(context, &source, subtitler.fonts());
    }
    let (free, scale) = (layout::show(context, &mut desk), context.pixels_per_point());
    // The director sees the frame that will be recorded.
    let fitted = egui::vec2(free.width().min(free.height() * 16.0 / 9.0), free.height().min(free.width() * 9.0 / 16.0));
    let area = if desk.directing { egui::Rect::from_center_size(free.center(), fitted) } else { free };
    let pixels = |at: egui::Pos2| Vec2::new(at.x * scale, at.y * scale).as_uvec2().min(window.physical_size());
    let (corner, size) = (pixels(area.min), pixels(area.max).saturating_sub(pixels(area.min)));
    showing.reborrow().map_unchanged(|showing| &mut showing.size).set_if_neq(size.max(UVec2::splat(16)));
    let painter = context.layer_painter(egui::LayerId::background());
    match camera {
        Some(mut camera) => {
            camera.viewport = (size.min_element() > 0).then(|| Viewport {
                physical_position: corner,
                physical_size: size,
                ..default()
            })
        }
        None => {
            let exact = egui::Rect::from_min_size(corner.as_vec2().to_array().into(), size.as_vec2().to_array().into());
            painter.image(painted, exact / scale, WHOLE, egui::Color32::WHITE);
        }
    }

    let wanted = (Subtitler::text_at(&desk.shown().subtitles, desk.now()), size.x);
    if !desk.subtitles || wanted.0.is_empty() || size.x < 50 {
        return;
    }
    if shown.as_ref().is_none_or(|(drawn, _)| *drawn != wanted) {
        let image = subtitler.draw(&wanted.0, (size.x * 9 / 10).min(2000), (size.y as f32 * 0.04).max(15.0 * scale));
        let image = egui::ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], &image);
        *shown = Some((wanted, context.load_texture("subtitle", image, default())));
    }
    if let Some((_, texture)) = shown {
        let foot = (area.center_bottom() - egui::vec2(0.0, area.height() * 0.04)).round();
        painter.image(
            texture.id(),
            egui::Align2::CENTER_BOTTOM.anchor_size(foot, texture.size_vec2() / scale),
            WHOLE,
            egui::Color32::WHITE,
        );
    }
}
