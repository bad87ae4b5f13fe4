//! Fits the picture and its captions into the window, between the panels.

use super::state::OverlayState;
use super::worker::Snapshot;
use super::{fonts, layout};
use crate::stage::{Lettering, PaintedFrame, Painting, Showing, Subtitler};
use crate::take::Take;
use crate::vocabulary::Millis;
use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::camera::Viewport;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::window::PrimaryWindow;
use bevy_egui::EguiContexts;
use std::sync::Arc;

const WHOLE: egui::Rect = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
const NARROWEST_CAPTIONED_PIXELS: u32 = 50;
/// Where the painted picture is handed to egui.
pub const PAINTED: Handle<Image> = Handle::weak_from_u128(0x6772_6565_6e72_6f6f_6d5f_6561_7365_6c00);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, upload_picture.after(Painting).run_if(resource_exists::<PaintedFrame>));
}

#[derive(Default)]
pub struct Captions {
    subtitler: Option<Subtitler>,
    lettering: Lettering,
    /// One for each of its plates.
    textures: Vec<egui::TextureHandle>,
    /// The source for which fonts were last found.
    fonts_found_for: Option<Arc<str>>,
}

fn upload_picture(mut frame: ResMut<PaintedFrame>, mut images: ResMut<Assets<Image>>) {
    let Some(picture) = frame.picture.take() else { return };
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
    mut overlay: ResMut<OverlayState>,
    mut showing: ResMut<Showing>,
    mut captions: Local<Captions>,
    window: Single<&Window, With<PrimaryWindow>>,
    camera: Option<Single<&mut Camera>>,
) {
    let painted = contexts.add_image(PAINTED);
    let Some(context) = contexts.try_ctx_mut() else { return };
    let source = overlay.takes.current.script.source.text.clone();
    if captions.fonts_found_for.replace(source.clone()).is_none_or(|last| !Arc::ptr_eq(&last, &source)) {
        super::widgets::style(context);
        fonts::cover(context, &source, captions.subtitler.get_or_insert_with(Subtitler::default).fonts());
    }
    let free = layout::show(context, &mut overlay);
    if overlay.viewing.page != super::state::Page::Stage {
        return;
    }
    let area = if overlay.viewing.directing { super::keys::fitted(free) } else { free };
    let picture = place_picture(context, area, painted, &window, camera, &mut showing);

    let Snapshot { take, subtitles, .. } = &*overlay.shown();
    let now = overlay.now();
    // The window keeps no second picture to dissolve from, and so comes up out of the dark.
    let dissolved = take.dissolve_at(now.seconds()).map_or(1.0, |(_, left)| 1.0 - left);
    let darkness = 1.0 - take.brightness_at(now.seconds()) * dissolved;
    // A director who has stopped on a scene's first frame needs to see it.
    if overlay.playback.playing || !overlay.viewing.directing {
        let painter = context.layer_painter(egui::LayerId::background());
        painter.rect_filled(area.expand(1.0), 0.0, egui::Color32::from_black_alpha((255.0 * darkness) as u8));
    }
    let has_subtitle = overlay.viewing.subtitles && !super::table_read::is_my_line(&overlay);
    let subtitle = if has_subtitle { Subtitler::text_at(subtitles, now) } else { String::new() };
    if !super::table_read::is_prompting(&overlay) {
        captions.draw(context, take, now, subtitle, picture);
    }
}

/// Has the stage fill an area, and returns that area in pixels.
pub fn place_picture(
    context: &egui::Context,
    area: egui::Rect,
    painted: egui::TextureId,
    window: &Window,
    camera: Option<Single<&mut Camera>>,
    showing: &mut ResMut<Showing>,
) -> URect {
    let scale = context.pixels_per_point();
    let pixels = |at: egui::Pos2| Vec2::new(at.x * scale, at.y * scale).as_uvec2().min(window.physical_size());
    let corner = pixels(area.min);
    let size = pixels(area.max).saturating_sub(pixels(area.min));
    showing.reborrow().map_unchanged(|showing| &mut showing.size).set_if_neq(size.max(UVec2::splat(16)));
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
            context.layer_painter(egui::LayerId::background()).image(
                painted,
                exact / scale,
                WHOLE,
                egui::Color32::WHITE,
            );
        }
    }
    URect::from_corners(corner, corner + size)
}

impl Captions {
    pub fn draw(&mut self, context: &egui::Context, take: &Take, now: Millis, subtitle: String, picture: URect) {
        if picture.width() < NARROWEST_CAPTIONED_PIXELS {
            return;
        }
        if self.lettering.set(
            take,
            now,
            subtitle,
            picture.size(),
            self.subtitler.get_or_insert_with(Subtitler::default),
        ) {
            let upload = |image: &image::RgbaImage| {
                let size = [image.width() as usize, image.height() as usize];
                context.load_texture("caption", egui::ColorImage::from_rgba_unmultiplied(size, image), default())
            };
            self.textures = self.lettering.plates.iter().map(|plate| upload(&plate.image)).collect();
        }
        let painter = context.layer_painter(egui::LayerId::background());
        for (plate, texture) in self.lettering.plates.iter().zip(&self.textures) {
            let corner = (picture.min.as_ivec2() + plate.corner).as_vec2();
            let place = egui::Rect::from_min_size(corner.to_array().into(), texture.size_vec2());
            painter.image(texture.id(), place / context.pixels_per_point(), WHOLE, egui::Color32::WHITE);
        }
    }
}
