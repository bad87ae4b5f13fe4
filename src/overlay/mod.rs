//! The window: live preview, and the director's overlay around it.

mod bars;
mod buffering;
mod cast_panel;
mod choosing;
mod device_clock;
mod directing;
mod dragging;
mod editors;
mod fonts;
mod gesturing;
mod keys;
mod layout;
mod live_window;
mod mind_panel;
mod mix;
mod output;
mod reading_panel;
mod rules_panel;
mod sampling;
mod screen;
mod script_panel;
mod shaping;
mod state;
mod stats;
mod timeline;
mod transport;
mod voice_menu;
mod widgets;
mod worker;

pub use buffering::Buffering;
pub use device_clock::{Device, DeviceClock};
pub use layout::show;
pub use live_window::{LiveView, show_live};
pub use mix::Mix;
pub use output::FOLLOWS_PARENT;
pub use state::OverlayState;
pub use worker::{Reply, WorkerMessage, carry_out};

use crate::export::Streamer;
use crate::production::Production;
use crate::stage::{self, HeadCache, Quality, Showing};
use crate::storage::quietly;
use crate::voice::{SystemVoice, VoiceEngine};
use anyhow::{Result, anyhow, bail, ensure};
use bevy::prelude::*;
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::EguiPlugin;
use std::sync::Arc;
use std::time::Duration;
use worker::RehearsalWorker;

const NO_DISPLAY: &str =
    "there is no display to open a window on: use `greenroom record` or `greenroom still`, or set DISPLAY";

/// An app with a window and a stage, which has yet to be run.
fn open_window(title: &str, quality: Option<Quality>) -> Result<App> {
    ensure!(stage::has_display(), NO_DISPLAY);
    let quality = stage::find_adapter().map(|(_, suited)| quality.unwrap_or(suited))?;
    let window = Window { title: format!("{title} - Greenroom"), resolution: (1280.0, 720.0).into(), ..default() };
    transport::hush_alsa();
    let mut app = App::new();
    // Bevy reports a display that will not open by panicking.
    quietly(|| _ = app.add_plugins(stage::bevy_plugins(Some(window))))
        .ok_or_else(|| anyhow!("{NO_DISPLAY}. If there is one, install libxkbcommon-x11-0, libxcursor1 and libxi6"))?;
    stage::add_to(&mut app, quality, UVec2::new(1280, 720));
    app.add_plugins((EguiPlugin, screen::plugin));
    Ok(app)
}

fn stream(overlay: Res<OverlayState>, streamer: Option<Res<Streamer>>) {
    let state::Playback { time, playing, waiting, .. } = overlay.playback;
    streamer.inspect(|streamer| streamer.follow(overlay.shown().animator.clone(), time, playing && waiting.is_none()));
}

/// Opens the window, and returns when it is closed.
pub fn open(
    production: Production,
    quality: Option<Quality>,
    directing: bool,
    streamer: Option<Streamer>,
) -> Result<()> {
    ensure!(stage::has_display(), NO_DISPLAY);
    let start_voice = || SystemVoice::start(production.knowledge.voices.clone());
    let system = (production.options.voice == Some(VoiceEngine::System)).then(start_voice).transpose()?;
    let head_cache = HeadCache::new(production.knowledge.clone());
    // The first heads are made while the scene is rehearsed and the window opens.
    let early = head_cache.clone();
    let opening = production.opening_heads();
    let making_heads =
        std::thread::spawn(move || early.heads(&opening).into_iter().try_for_each(|head| head.map(drop)));
    let worker = RehearsalWorker::start(production);
    let first = worker.messages.lock().map_err(|_| anyhow!("the rehearsal failed"))?.recv()?;
    let overlay = match first {
        WorkerMessage::Take(snapshot, reply) => OverlayState::new(snapshot, reply.is_none(), directing),
        WorkerMessage::Mistake(mistake) => bail!(mistake),
        WorkerMessage::Saved => bail!("the rehearsal gave no take"),
    };
    let take = &overlay.takes.current.take;
    let mut app = open_window(&take.title, quality)?;
    streamer.into_iter().for_each(|streamer| _ = app.insert_resource(streamer));
    app.add_plugins((transport::plugin, stats::plugin))
        .insert_resource(head_cache)
        .insert_resource(worker)
        .insert_resource(overlay)
        .add_systems(
            Update,
            (exchange, screen::draw, transport::advance, sampling::play, present, stream)
                .chain()
                .before(stage::StageUpdate),
        );

    app.world_mut().resource_mut::<transport::Transport>().system = system;
    stage::run_on_one_thread(&mut app);
    making_heads.join().map_err(|_| anyhow!("the heads could not be made"))??;
    ensure!(app.run().is_success(), "the window closed with an error");
    Ok(())
}

fn exchange(
    mut overlay: ResMut<OverlayState>,
    worker: Res<RehearsalWorker>,
    mut closings: EventReader<bevy::window::WindowCloseRequested>,
    mut exit: EventWriter<AppExit>,
) {
    if closings.read().count() > 0 {
        overlay.leaving = state::Leaving::Asked;
    }
    for order in std::mem::take(&mut overlay.orders.unsent) {
        overlay.orders.running += usize::from(worker.orders.send(order).is_ok());
    }
    if let Ok(messages) = worker.messages.lock() {
        for message in messages.try_iter() {
            overlay.receive(message);
        }
    }
    if overlay.may_close() {
        exit.send(AppExit::Success);
    }
}

/// While nothing moves, nothing is drawn again, and the cores are left to the voices and the rehearsal.
fn present(mut overlay: ResMut<OverlayState>, mut showing: ResMut<Showing>, mut pace: ResMut<WinitSettings>) {
    let animator = overlay.shown().animator.clone();
    let is_shown = showing.animator.as_ref().is_some_and(|shown| Arc::ptr_eq(shown, &animator));
    let is_still = is_shown && showing.time == overlay.playback.time && showing.view == overlay.viewing.camera;
    if !is_still {
        showing.animator = Some(animator);
        showing.time = overlay.playback.time;
        showing.view = overlay.viewing.camera.clone();
    }
    let mode = if is_still { UpdateMode::reactive(Duration::from_millis(50)) } else { UpdateMode::Continuous };
    *pace = WinitSettings { focused_mode: mode, unfocused_mode: mode };
    if let Some(failure) = showing.bypass_change_detection().failure.take() {
        overlay.messages.mistake = Some(format!("{failure:#}"));
    }
}
