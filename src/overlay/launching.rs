//! The window before any script is open.

use super::start::StartScreen;
use super::state::{OverlayState, Page};
use super::worker::{RehearsalWorker, WorkerMessage};
use super::{widgets, working};
use crate::production::{Options, Production};
use crate::stage::HeadCache;
use crate::storage::{describe_error, set_cancelled};
use anyhow::{Result, anyhow, bail};
use bevy::prelude::*;
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::EguiContexts;
use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::Duration;

/// All that the window needs of a script whose first scene has been rehearsed.
pub struct Opened {
    pub overlay: OverlayState,
    worker: RehearsalWorker,
    heads: HeadCache,
}

impl Opened {
    pub fn new(production: Production, directing: bool) -> Result<Self> {
        let heads = HeadCache::new(production.knowledge.clone());
        // The first heads are made while the scene is rehearsed.
        let early = heads.clone();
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
        making_heads.join().map_err(|_| anyhow!("the heads could not be made"))??;
        Ok(Self { overlay, worker, heads })
    }

    pub fn move_into(self, world: &mut World) {
        world.insert_resource(self.heads);
        world.insert_resource(self.worker);
        world.insert_resource(self.overlay);
    }
}

#[derive(Resource)]
pub struct Launch {
    options: Options,
    screen: StartScreen,
    opening: Option<JoinHandle<Result<Opened>>>,
}

impl Launch {
    pub fn new(options: Options) -> Self {
        Self { screen: StartScreen::new(&options.folders), options, opening: None }
    }

    fn open(&mut self, path: PathBuf) {
        if super::files::needs_a_script(&path) {
            let name = path.file_name().unwrap_or_default().display();
            self.screen.mistake = Some(format!("{name} is not a script. Open a script first, and then drop it again."));
            return;
        }
        let options = self.options.clone();
        set_cancelled(false);
        self.opening
            .get_or_insert_with(|| std::thread::spawn(move || Opened::new(Production::open(&path, options)?, true)));
    }
}

pub fn show(
    mut commands: Commands,
    mut contexts: EguiContexts,
    mut launch: ResMut<Launch>,
    mut pace: ResMut<WinitSettings>,
    mut drops: EventReader<FileDragAndDrop>,
    closings: EventReader<bevy::window::WindowCloseRequested>,
    mut exit: EventWriter<AppExit>,
) {
    if !closings.is_empty() {
        exit.send(AppExit::Success);
    }
    let mode = UpdateMode::reactive(Duration::from_millis(100));
    *pace = WinitSettings { focused_mode: mode, unfocused_mode: mode };
    let Some(context) = contexts.try_ctx_mut() else { return };
    widgets::style(context);
    let is_working = launch.opening.is_some();
    let page = egui::CentralPanel::default()
        .show(context, |ui| ui.add_enabled_ui(!is_working, |ui| launch.screen.show(ui)).inner);
    working::show(context, is_working);
    if let Some(path) = page.inner.or(super::dropped(&mut drops).pop()) {
        launch.open(path);
    }
    let Some(thread) = launch.opening.take_if(|thread| thread.is_finished()) else { return };
    match thread.join().unwrap_or_else(|_| Err(anyhow!("the script could not be opened"))) {
        Ok(mut opened) => {
            opened.overlay.viewing.page = Page::Review;
            commands.remove_resource::<Launch>();
            commands.queue(|world: &mut World| opened.move_into(world));
        }
        Err(error) => launch.screen.mistake = Some(describe_error(&error)),
    }
}
