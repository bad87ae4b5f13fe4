//! The thread that owns the production. It carries out orders and rehearses, while the old take plays on.

use crate::animation::Animator;
use crate::knowledge::{Knowledge, Question};
use crate::production::{Options, Production, SavedDirection, Soundtrack};
use crate::reading::Reading;
use crate::stage::{Subtitle, subtitle_spans};
use crate::storage::Source;
use crate::take::Take;
use anyhow::Result;
use notify::Watcher;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

/// A take, with all that the window shows of it.
pub struct Snapshot {
    pub take: Arc<Take>,
    pub animator: Arc<Animator>,
    pub soundtrack: Arc<Soundtrack>,
    pub subtitles: Vec<Subtitle>,
    pub knowledge: Arc<Knowledge>,
    pub reading: Arc<Reading>,
    pub saved: SavedDirection,
    /// The entries of the direction whose lines are gone.
    pub lost: Vec<usize>,
    pub can_step: (bool, bool),
    pub source: Source,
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
}

impl From<String> for Reply {
    fn from(said: String) -> Self {
        Self { said, question: None }
    }
}

pub type Order = Box<dyn FnOnce(&mut Production) -> Result<Reply> + Send + Sync>;

pub enum News {
    /// A take, which is whole once it comes with a reply.
    Take(Arc<Snapshot>, Option<Reply>),
    Mistake(String),
    /// The script or its direction has been saved.
    Saved,
}

/// Makes snapshots of the production as it now stands.
fn snapshots(production: &mut Production) -> Result<impl Fn(Take) -> Arc<Snapshot> + use<>> {
    let voices = production.voices()?;
    let Production { knowledge, reading, saved, script, options, .. } = &*production;
    let (knowledge, reading, saved, source) =
        (knowledge.clone(), reading.clone(), saved.clone(), script.source.clone());
    let (lost, can_step, threshold) = (production.lost_entries(), production.can_step(), production.threshold());
    let (path, own_rules, options) = (production.path().map(PathBuf::from), production.own_rules(), options.clone());
    Ok(move |take: Take| {
        let take = Arc::new(take);
        Arc::new(Snapshot {
            animator: Arc::new(Animator::new(take.clone())),
            soundtrack: Arc::new(Soundtrack::new(take.clone(), voices.clone())),
            subtitles: subtitle_spans(&take),
            knowledge: knowledge.clone(),
            reading: reading.clone(),
            saved: saved.clone(),
            lost: lost.clone(),
            source: source.clone(),
            path: path.clone(),
            options: options.clone(),
            own_rules: own_rules.clone(),
            take,
            can_step,
            threshold,
        })
    })
}

/// Carries out an order and rehearses. `early` is given the first scenes as they are ready.
pub fn carry_out(order: Order, production: &mut Production, mut early: impl FnMut(News)) -> News {
    let work = || {
        let (reply, snapshot) = (order(production)?, snapshots(production)?);
        let is_long = production.reading.scenes.len() > 1 && production.options.scene.is_none();
        let take = production.rehearse(|take| {
            // Each copy costs as much as the take is long, so they come ever more rarely.
            if is_long && take.scenes.len().is_power_of_two() {
                early(News::Take(snapshot(take.clone()), None));
            }
        })?;
        anyhow::Ok(News::Take(snapshot(take), Some(reply)))
    };
    work().unwrap_or_else(|error| News::Mistake(format!("{error:#}")))
}

#[derive(bevy::prelude::Resource)]
pub struct Backstage {
    pub orders: Sender<Order>,
    pub news: Mutex<Receiver<News>>,
}

impl Backstage {
    pub fn start(mut production: Production) -> Self {
        let ((orders, inbox), (report, news)) = (channel::<Order>(), channel());
        std::thread::spawn(move || {
            report
                .send(carry_out(Box::new(|_| Ok(Reply::default())), &mut production, |news| drop(report.send(news))))
                .ok();
            let mut watched = (Vec::new(), None);
            loop {
                if watched.0 != production.files() {
                    watched = (production.files(), watch(production.files(), report.clone()));
                }
                let Ok(order) = inbox.recv() else { return };
                report.send(carry_out(order, &mut production, drop)).ok();
            }
        });
        Self { orders, news: Mutex::new(news) }
    }
}

/// Reports when a file is saved. Editors save by replacing, so it is the folders that are watched.
fn watch(files: Vec<PathBuf>, report: Sender<News>) -> Option<notify::RecommendedWatcher> {
    let names: Vec<_> = files.iter().filter_map(|file| Some(file.file_name()?.to_owned())).collect();
    let on_event = move |event: notify::Result<notify::Event>| {
        let is_ours = |path: &PathBuf| path.file_name().is_some_and(|name| names.iter().any(|known| known == name));
        if event
            .is_ok_and(|event| (event.kind.is_modify() || event.kind.is_create()) && event.paths.iter().any(is_ours))
        {
            report.send(News::Saved).ok();
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).ok()?;
    for file in &files {
        watcher.watch(crate::storage::folder_of(file), notify::RecursiveMode::NonRecursive).ok()?;
    }
    Some(watcher)
}
