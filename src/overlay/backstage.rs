//! The thread that owns the production. It carries out orders and rehearses, while the old take plays on.

use crate::animation::Animator;
use crate::knowledge::{Knowledge, Question};
use crate::production::{Production, Shelf, Soundtrack};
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
    pub shelf: Shelf,
    /// The entries of the direction whose lines are gone.
    pub lost: Vec<usize>,
    pub can_step: (bool, bool),
    pub source: Source,
    pub path: Option<PathBuf>,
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
}

impl Snapshot {
    fn new(take: Take, voices: Arc<crate::voice::Voices>, knowledge: Arc<Knowledge>, reading: Arc<Reading>) -> Self {
        let take = Arc::new(take);
        Self {
            animator: Arc::new(Animator::new(take.clone())),
            soundtrack: Arc::new(Soundtrack::new(take.clone(), voices)),
            subtitles: subtitle_spans(&take),
            shelf: Shelf::default(),
            lost: Vec::new(),
            can_step: (false, false),
            source: Source::default(),
            path: None,
            threshold: 0.0,
            own_rules: String::new(),
            take,
            knowledge,
            reading,
        }
    }
}

/// Carries out an order and rehearses. `early` is given the first scenes as they are ready.
pub fn carry_out(order: Order, production: &mut Production, mut early: impl FnMut(News)) -> News {
    let work = || {
        let reply = order(production)?;
        let (voices, knowledge, reading) =
            (production.voices()?, production.knowledge.clone(), production.reading.clone());
        let snapshot = |take| Snapshot::new(take, voices.clone(), knowledge.clone(), reading.clone());
        let is_long = reading.scenes.len() > 1 && production.options.scene.is_none();
        let take = production.rehearse(|take| {
            // Each copy costs as much as the take is long, so they come ever more rarely.
            if is_long && take.scenes.len().is_power_of_two() {
                early(News::Take(Arc::new(snapshot(take.clone())), None));
            }
        })?;
        let whole = Snapshot {
            shelf: production.shelf.clone(),
            lost: production.lost_entries(),
            can_step: production.can_step(),
            source: production.script.source.clone(),
            path: production.path().map(Into::into),
            threshold: production.threshold(),
            own_rules: production.own_rules(),
            ..snapshot(take)
        };
        anyhow::Ok(News::Take(Arc::new(whole), Some(reply)))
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
        let own_orders = orders.clone();
        std::thread::spawn(move || {
            report
                .send(carry_out(Box::new(|_| Ok(Reply::default())), &mut production, |news| drop(report.send(news))))
                .ok();
            let mut watched = (Vec::new(), None);
            loop {
                if watched.0 != production.files() {
                    watched = (production.files(), watch(production.files(), own_orders.clone()));
                }
                let Ok(order) = inbox.recv() else { return };
                report.send(carry_out(order, &mut production, drop)).ok();
            }
        });
        Self { orders, news: Mutex::new(news) }
    }
}

/// Reloads when a file is saved. Editors save by replacing, so it is the folders that are watched.
fn watch(files: Vec<PathBuf>, orders: Sender<Order>) -> Option<notify::RecommendedWatcher> {
    let names: Vec<_> = files.iter().filter_map(|file| Some(file.file_name()?.to_owned())).collect();
    let on_event = move |event: notify::Result<notify::Event>| {
        let is_ours = |path: &PathBuf| path.file_name().is_some_and(|name| names.iter().any(|known| known == name));
        if event
            .is_ok_and(|event| (event.kind.is_modify() || event.kind.is_create()) && event.paths.iter().any(is_ours))
        {
            let reload: Order = Box::new(|production| {
                // A save is several events, and the file may be half written at the first.
                std::thread::sleep(std::time::Duration::from_millis(60));
                Ok(if production.reload_if_changed()? { "Reloaded.".to_owned().into() } else { Reply::default() })
            });
            orders.send(reload).ok();
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).ok()?;
    for file in &files {
        watcher.watch(crate::storage::folder_of(file), notify::RecursiveMode::NonRecursive).ok()?;
    }
    Some(watcher)
}
