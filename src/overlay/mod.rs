//! The window: live preview, and the director's overlay around it.

mod authoring;
mod backstage;
mod desk;
mod directing;
mod fonts;
mod layout;
mod mind_panel;
mod output;
mod script_panel;
mod shaping;
mod stats;
mod timeline;
mod transport;

pub use backstage::{News, Reply, carry_out};
pub use desk::Desk;
pub use layout::show;
pub use output::FOLLOWS_PARENT;

use crate::production::Production;
use crate::stage::{self, Quality, Showing, StageCamera, Subtitler, Wardrobe};
use crate::voice::{SystemVoice, VoiceEngine};
use anyhow::{Result, anyhow, bail, ensure};
use backstage::Backstage;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::{EguiContexts, EguiPlugin};

const NO_DISPLAY: &str =
    "there is no display to open a window on: use `greenroom record` or `greenroom still`, or set DISPLAY";

/// Opens the window, and returns when it is closed.
pub fn open(production: Production, quality: Option<Quality>, directing: bool) -> Result<()> {
    ensure!(stage::has_display(), NO_DISPLAY);
    let quality = stage::find_adapter().map(|(_, suited)| quality.unwrap_or(suited))?;
    let system = (production.options.voice == Some(VoiceEngine::System)).then(SystemVoice::start).transpose()?;
    let (wardrobe, flags) = (Wardrobe::new(production.knowledge.clone()), production.options.as_flags());
    let backstage = Backstage::start(production);
    let first = backstage.news.lock().map_err(|_| anyhow!("the rehearsal failed"))?.recv()?;
    let mut desk = match first {
        News::Take(snapshot, reply) => Desk::new(snapshot, reply.is_none(), directing),
        News::Mistake(mistake) => bail!(mistake),
    };
    desk.output.flags = flags;
    let take = &desk.snapshot.take;
    take.scenes[0]
        .marks
        .iter()
        .filter(|mark| !mark.seen.is_empty())
        .filter_map(|mark| take.performer(&mark.actor))
        .try_for_each(|performer| wardrobe.head(performer).map(drop))?;
    let window =
        Window { title: format!("{} - Greenroom", take.title), resolution: (1280.0, 720.0).into(), ..default() };
    transport::hush_alsa();
    let mut app = App::new();
    // Bevy reports a display that will not open by panicking.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let opened = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        _ = app.add_plugins(stage::bevy_plugins(Some(window)))
    }));
    std::panic::set_hook(hook);
    opened.map_err(|_| anyhow!("{NO_DISPLAY}. If there is one, install libxkbcommon-x11-0, libxcursor1 and libxi6"))?;
    app.add_plugins((stage::plugin, EguiPlugin, transport::plugin, stats::plugin))
        .insert_resource(quality)
        .insert_resource(wardrobe)
        .insert_resource(backstage)
        .insert_resource(desk)
        .add_systems(Update, (exchange, draw, transport::advance, present).chain().before(stage::Staging));
    app.world_mut().spawn(stage::camera(quality));
    app.world_mut().resource_mut::<transport::Transport>().system = system;
    stage::run_on_one_thread(&mut app);
    ensure!(app.run().is_success(), "the window closed with an error");
    Ok(())
}

fn exchange(mut desk: ResMut<Desk>, backstage: Res<Backstage>, mut exit: EventWriter<AppExit>) {
    for order in std::mem::take(&mut desk.orders) {
        desk.pending += usize::from(backstage.orders.send(order).is_ok());
    }
    backstage.news.lock().iter().flat_map(|news| news.try_iter()).for_each(|news| desk.receive(news));
    // What was ordered is saved before the window closes.
    if desk.quit && desk.pending == 0 {
        exit.send(AppExit::Success);
    }
}

#[derive(Default)]
struct Captions {
    subtitler: Option<Subtitler>,
    shown: Option<((String, u32), egui::TextureHandle)>,
    /// The source for which fonts were last found.
    lettered: Option<std::sync::Arc<str>>,
}

fn draw(
    mut contexts: EguiContexts,
    mut desk: ResMut<Desk>,
    mut captions: Local<Captions>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut camera: Single<&mut Camera, With<StageCamera>>,
) {
    let Some(context) = contexts.try_ctx_mut() else { return };
    let Captions { subtitler, shown, lettered } = &mut *captions;
    let subtitler = subtitler.get_or_insert_with(Subtitler::default);
    if lettered
        .replace(desk.snapshot.source.text.clone())
        .is_none_or(|last| !std::sync::Arc::ptr_eq(&last, &desk.snapshot.source.text))
    {
        layout::style(context);
        fonts::cover(context, &desk.snapshot.source.text, subtitler.fonts());
    }
    let (free, scale) = (layout::show(context, &mut desk), context.pixels_per_point());
    // The director sees the frame that will be recorded.
    let fitted = egui::vec2(free.width().min(free.height() * 16.0 / 9.0), free.height().min(free.width() * 9.0 / 16.0));
    let picture = if desk.directing { egui::Rect::from_center_size(free.center(), fitted) } else { free };
    let pixels = |at: egui::Pos2| Vec2::new(at.x * scale, at.y * scale).as_uvec2().min(window.physical_size());
    let (corner, size) = (pixels(picture.min), pixels(picture.max).saturating_sub(pixels(picture.min)));
    camera.viewport = (size.min_element() > 0).then(|| bevy::render::camera::Viewport {
        physical_position: corner,
        physical_size: size,
        ..default()
    });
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
        let place = egui::Align2::CENTER_BOTTOM.anchor_size(
            (picture.center_bottom() - egui::vec2(0.0, picture.height() * 0.04)).round(),
            texture.size_vec2() / scale,
        );
        context.layer_painter(egui::LayerId::background()).image(
            texture.id(),
            place,
            egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)),
            egui::Color32::WHITE,
        );
    }
}

fn present(mut desk: ResMut<Desk>, mut showing: ResMut<Showing>) {
    (showing.animator, showing.time, showing.view) =
        (Some(desk.shown().animator.clone()), desk.time, desk.view.clone());
    if let Some(failure) = showing.failure.take() {
        desk.mistake = Some(format!("{failure:#}"));
    }
}
