//! The window: live preview, and the director's overlay around it.

mod bars;
mod buffering;
mod cast_panel;
mod choosing;
mod command;
mod device_clock;
mod directing;
mod dragging;
mod editors;
mod files;
mod fonts;
mod gesturing;
mod keys;
mod launching;
mod layout;
mod live_window;
mod mind_panel;
mod mix;
mod modifiers;
mod output;
mod passage;
mod portraits;
mod reading_panel;
mod review;
mod rules_panel;
mod sampling;
mod screen;
mod script_panel;
mod settings;
mod shaping;
mod start;
mod state;
mod stats;
mod streaming;
mod table_read;
mod takes_menu;
mod timeline;
mod transport;
mod voice_menu;
mod widgets;
mod worker;
mod working;

pub use buffering::Buffering;
pub use command::FOLLOWS_PARENT;
pub use device_clock::{Device, DeviceClock};
pub use files::take_file;
pub use layout::show;
pub use live_window::{LiveView, show_live};
pub use mix::Mix;
pub use output::arguments as output_arguments;
pub use state::OverlayState;
pub use worker::{Reply, WorkerMessage, carry_out};

use crate::export::Streamer;
use crate::production::{Options, Production};
use crate::stage::{self, Quality, Showing};
use crate::storage::quietly;
use crate::voice::{SystemVoice, VoiceEngine};
use anyhow::{Result, anyhow, ensure};
use bevy::prelude::*;
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::EguiPlugin;
use launching::{Launch, Opened};
use std::sync::Arc;
use std::time::Duration;
use worker::RehearsalWorker;

const NO_DISPLAY: &str =
    "there is no display to open a window on: use `greenroom record` or `greenroom still`, or set DISPLAY";

/// An app with a window and a stage, which has yet to be run.
fn open_window(title: &str, quality: Option<Quality>) -> Result<App> {
    ensure!(stage::has_display(), NO_DISPLAY);
    let quality = stage::find_adapter().map(|(_, suited)| quality.unwrap_or(suited))?;
    let window = Window { title: title.to_owned(), resolution: (1280.0, 720.0).into(), ..default() };
    transport::hush_alsa();
    let mut app = App::new();
    // Bevy reports a display that will not open by panicking.
    quietly(|| _ = app.add_plugins(stage::bevy_plugins(Some(window))))
        .ok_or_else(|| anyhow!("{NO_DISPLAY}. If there is one, install libxkbcommon-x11-0, libxcursor1 and libxi6"))?;
    stage::add_to(&mut app, quality, UVec2::new(1280, 720));
    app.add_plugins((EguiPlugin, screen::plugin));
    Ok(app)
}

fn stream(overlay: Res<OverlayState>, by_flags: Option<Res<Streamer>>) {
    let state::Playback { time, playing, waiting, .. } = overlay.playback;
    for streamer in by_flags.as_deref().into_iter().chain(&overlay.panels.streaming.streamer) {
        streamer.follow(overlay.shown().animator.clone(), time, playing && waiting.is_none());
    }
}

/// What the window opens on.
pub enum Opening {
    Script { production: Box<Production>, directing: bool },
    StartScreen(Box<Options>),
}

/// Opens the window, and returns when it is closed.
pub fn open(opening: Opening, quality: Option<Quality>, streamer: Option<Streamer>) -> Result<()> {
    let mut app = open_window("Greenroom", quality)?;
    let playing = (exchange, screen::draw, transport::advance, sampling::play, present, stream, name_the_window);
    app.add_plugins((transport::plugin, stats::plugin))
        .add_systems(
            PreUpdate,
            modifiers::correct
                .after(bevy_egui::EguiInputSet::WriteEguiEvents)
                .in_set(bevy_egui::EguiPreUpdateSet::ProcessInput),
        )
        .add_systems(Update, launching::show.run_if(resource_exists::<Launch>).after(present))
        .add_systems(Update, playing.chain().before(stage::StageUpdate).run_if(resource_exists::<OverlayState>));
    streamer.into_iter().for_each(|streamer| _ = app.insert_resource(streamer));
    match opening {
        Opening::StartScreen(options) => {
            ensure!(options.voice != Some(VoiceEngine::System), "--voice system needs a script: name one");
            app.insert_resource(Launch::new(*options));
        }
        Opening::Script { production, directing } => {
            let start_voice = || SystemVoice::start(production.knowledge.voices.clone());
            let system = (production.options.voice == Some(VoiceEngine::System)).then(start_voice).transpose()?;
            app.world_mut().resource_mut::<transport::Transport>().system = system;
            Opened::new(*production, directing)?.move_into(app.world_mut());
        }
    }
    stage::run_on_one_thread(&mut app);
    ensure!(app.run().is_success(), "the window closed with an error");
    Ok(())
}

fn name_the_window(overlay: Res<OverlayState>, window: Single<&mut Window>) {
    let title = format!("{} - Greenroom", overlay.takes.current.take.title);
    window.into_inner().map_unchanged(|window| &mut window.title).set_if_neq(title);
}

fn dropped(events: &mut EventReader<FileDragAndDrop>) -> Vec<std::path::PathBuf> {
    let path_of = |event: &FileDragAndDrop| match event {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    };
    events.read().filter_map(path_of).collect()
}

fn exchange(
    mut overlay: ResMut<OverlayState>,
    worker: Res<RehearsalWorker>,
    mut closings: EventReader<bevy::window::WindowCloseRequested>,
    mut drops: EventReader<FileDragAndDrop>,
    mut exit: EventWriter<AppExit>,
) {
    dropped(&mut drops).into_iter().for_each(|file| take_file(&mut overlay, file));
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
    let is_hidden = overlay.viewing.page != state::Page::Stage;
    let is_still =
        is_hidden || is_shown && showing.time == overlay.playback.time && showing.view == overlay.viewing.camera;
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
