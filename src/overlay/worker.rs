//! The thread that owns the production. It carries out orders and rehearses, while the old take plays on.

use crate::animation::Animator;
use crate::knowledge::{Knowledge, Question};
use crate::production::{Acceptance, Options, Production, SavedDirection, Soundtrack};
use crate::reading::Reading;
use crate::script::Script;
use crate::stage::{Subtitle, subtitle_spans};
use crate::storage::{describe_error, resolved, set_cancelled, warn};
use crate::take::Take;
use anyhow::Result;
use notify::Watcher;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// With no order for this long, the scene has begun to play, and there is time to spare.
const IDLE_AFTER: Duration = Duration::from_secs(4);

/// A take, with all that the window shows of it.
pub struct Snapshot {
    pub take: Arc<Take>,
    pub animator: Arc<Animator>,
    pub soundtrack: Arc<Soundtrack>,
    pub subtitles: Vec<Subtitle>,
    pub knowledge: Arc<Knowledge>,
    pub reading: Arc<Reading>,
    /// Those on the way that was taken, if the script branches.
    pub choices: Vec<crate::script::Choice>,
    pub script: Arc<Script>,
    pub kept_takes: Vec<String>,
    pub saved: SavedDirection,
    /// The entries of the direction whose lines are gone.
    pub lost: Vec<usize>,
    pub acceptance: Acceptance,
    pub can_undo: bool,
    pub can_redo: bool,
    pub path: Option<PathBuf>,
    pub options: Options,
    pub threshold: f32,
    /// The text of the user's own acting rules.
    pub own_rules: String,
}

/// What to tell the director once an order is carried out.
#[derive(Default, Clone)]
pub struct Reply {
    pub said: String,
    pub question: Option<Question>,
    /// A kept take to show beside this one, with its name.
    pub comparison: Option<(String, Arc<Snapshot>)>,
    /// A moment to play, so that what has changed in it is seen.
    pub replays: Option<crate::vocabulary::Anchor>,
}

impl From<String> for Reply {
    fn from(said: String) -> Self {
        Self { said, ..Self::default() }
    }
}

pub type Order = Box<dyn FnOnce(&mut Production) -> Result<Reply> + Send + Sync>;

pub enum WorkerMessage {
    /// A take, which is whole once it comes with a reply.
    Take(Arc<Snapshot>, Option<Reply>),
    Mistake(String),
    /// The script or its direction has been saved.
    Saved,
}

/// Makes snapshots of the production as it now stands.
fn snapshots(production: &mut Production) -> Result<impl Fn(Take, Acceptance) -> Arc<Snapshot> + use<>> {
    let voices = production.voices()?;
    let knowledge = production.knowledge.clone();
    let reading = production.reading.clone();
    let choices = production.script.form.choices().to_vec();
    let saved = production.saved.clone();
    let script = Arc::new(production.script.clone());
    let kept_takes = production.kept_takes().unwrap_or_else(|error| {
        warn(describe_error(&error));
        Vec::new()
    });
    let mut options = production.options.clone();
    options.me = options.me.map(|me| production.reading.name(&me).map(str::to_owned)).transpose()?;
    let lost = production.lost_entries();
    let (can_undo, can_redo) = production.can_step();
    let threshold = production.threshold();
    let path = production.path().map(PathBuf::from);
    let own_rules = production.own_rules();
    Ok(move |take: Take, acceptance| {
        let take = Arc::new(take);
        Arc::new(Snapshot {
            animator: Arc::new(Animator::new(take.clone())),
            soundtrack: Arc::new(Soundtrack::new(take.clone(), voices.clone()).without(options.me.as_deref())),
            subtitles: subtitle_spans(&take),
            knowledge: knowledge.clone(),
            reading: reading.clone(),
            choices: choices.clone(),
            saved: saved.clone(),
            lost: lost.clone(),
            script: script.clone(),
            kept_takes: kept_takes.clone(),
            path: path.clone(),
            options: options.clone(),
            own_rules: own_rules.clone(),
            take,
            acceptance,
            can_undo,
            can_redo,
            threshold,
        })
    })
}

pub fn snapshot_of(production: &mut Production) -> Result<Arc<Snapshot>> {
    Ok(snapshots(production)?(production.take()?, Acceptance::NoneAccepted))
}

/// Carries out an order and rehearses. `early` is given the first scenes as they are ready.
pub fn carry_out(order: Order, production: &mut Production, mut early: impl FnMut(WorkerMessage)) -> WorkerMessage {
    let work = || {
        let reply = order(production)?;
        let snapshot = snapshots(production)?;
        let is_long = production.reading.scenes.len() > 1 && production.options.scene.is_none();
        let take = production.rehearse(|take| {
            // Each copy costs as much as the take is long, so they come ever more rarely.
            if is_long && take.scenes.len().is_power_of_two() {
                early(WorkerMessage::Take(snapshot(take.clone(), Acceptance::NoneAccepted), None));
            }
        })?;
        let acceptance = production.acceptance(&take)?;
        anyhow::Ok(WorkerMessage::Take(snapshot(take, acceptance), Some(reply)))
    };
    work().unwrap_or_else(|error| WorkerMessage::Mistake(describe_error(&error)))
}

#[derive(bevy::prelude::Resource)]
pub struct RehearsalWorker {
    pub orders: Sender<Order>,
    pub messages: Mutex<Receiver<WorkerMessage>>,
}

impl RehearsalWorker {
    pub fn start(mut production: Production) -> Self {
        let (orders, inbox) = channel::<Order>();
        let (report, messages) = channel();
        std::thread::spawn(move || {
            let only_rehearse: Order = Box::new(|_| Ok(Reply::default()));
            let first = carry_out(only_rehearse, &mut production, |early| drop(report.send(early)));
            report.send(first).ok();
            let mut watched_files = Vec::new();
            // It watches for as long as it is kept.
            let mut _watcher = None;
            loop {
                if watched_files != production.files() {
                    production.path().inspect(|path| super::start::remember(path, &production.options.folders));
                    watched_files = production.files();
                    _watcher = watch(&watched_files, report.clone());
                }
                let next = inbox.recv_timeout(IDLE_AFTER).or_else(|_| {
                    production.reader().get_ready_for_notes();
                    inbox.recv()
                });
                let Ok(order) = next else { return };
                set_cancelled(false);
                report.send(carry_out(order, &mut production, drop)).ok();
            }
        });
        Self { orders, messages: Mutex::new(messages) }
    }
}

/// Reports when a file is saved. Editors save by replacing, so it is the folders that are watched.
fn watch(files: &[PathBuf], report: Sender<WorkerMessage>) -> Option<notify::RecommendedWatcher> {
    // A link's file is saved in its own folder.
    let linked = files.iter().filter(|file| file.is_symlink() && file.exists()).filter_map(|file| resolved(file).ok());
    let files: Vec<PathBuf> = files.iter().cloned().chain(linked).collect();
    let names: Vec<_> = files.iter().filter_map(|file| Some(file.file_name()?.to_owned())).collect();
    let on_event = move |event: notify::Result<notify::Event>| {
        let is_ours = |path: &PathBuf| path.file_name().is_some_and(|name| names.iter().any(|known| known == name));
        if event
            .is_ok_and(|event| (event.kind.is_modify() || event.kind.is_create()) && event.paths.iter().any(is_ours))
        {
            report.send(WorkerMessage::Saved).ok();
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).ok()?;
    for file in &files {
        watcher.watch(crate::storage::folder_of(file), notify::RecursiveMode::NonRecursive).ok()?;
    }
    Some(watcher)
}
