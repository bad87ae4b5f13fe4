//! The plain state that every panel reads and changes.

use super::directing::NoteEditor;
use super::editors::Editors;
use super::output::OutputPanel;
use super::sampling::Sample;
use super::timeline::TimelineView;
use super::worker::{Order, Reply, Snapshot, WorkerMessage};
use crate::direction::{Entry, Instruction, Spot};
use crate::knowledge::Question;
use crate::production::Production;
use crate::stage::View;
use crate::take::{Beat, Cue, Line, Take};
use crate::vocabulary::{Anchor, Millis, named};
use anyhow::Result;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

pub const NO_LINE_HERE: &str = "This is kept with a line, and nobody speaks in this scene.";
/// A step back passes over what began less than this long ago. Playing, it allows for the time between two presses.
const JUST_BEGUN_PLAYING: Millis = Millis(700);
const JUST_BEGUN_PAUSED: Millis = Millis(50);
/// A step forward passes over what begins within this time.
const ABOUT_TO_BEGIN: Millis = Millis(20);
/// A moment is played again with this long on each side, and a wordless one for this long.
const REPLAY_LEAD: Millis = Millis(400);
const WORDLESS_REPLAY: Millis = Millis(2500);
/// A save is several events, and the file may be half written at the first.
const TIME_TO_FINISH_A_SAVE: Duration = Duration::from_millis(60);

#[derive(bevy::prelude::Resource)]
pub struct OverlayState {
    pub takes: Takes,
    pub playback: Playback,
    pub viewing: Viewing,
    pub selection: Selection,
    pub messages: Messages,
    pub orders: OrderQueue,
    pub panels: PanelStates,
    pub leaving: Leaving,
}

pub struct Takes {
    pub current: Arc<Snapshot>,
    /// Whether more scenes of the current take are still to come.
    pub is_partial: bool,
    /// The take before the last change.
    pub previous: Option<Arc<Snapshot>>,
    /// Whether it is the previous take that is on show.
    pub comparing: bool,
    /// The name of the previous take, if it is a kept one.
    pub previous_name: Option<String>,
    /// Beats of the current take that differ from the previous one's.
    pub changed_beats: Vec<usize>,
}

#[derive(Default)]
pub struct Playback {
    /// In seconds.
    pub time: f64,
    pub playing: bool,
    /// Counts the jumps of the playhead, so that the sound can follow.
    pub seeks: u32,
    /// Once, playing pauses at the first of these and goes back to the second.
    pub stops_at: Option<(f64, f64)>,
    pub looped: Option<(f64, f64)>,
    /// While playing waits for the voices, how much of the wait is done, from 0 to 1.
    pub waiting: Option<f32>,
    /// A voice that is to be heard once, until it is taken up.
    pub sample: Option<Sample>,
    /// The name of the voice whose sample is being made.
    pub making_sample: Option<String>,
    /// No sound device answers.
    pub is_silent: bool,
}

/// What the window shows.
pub struct Viewing {
    /// Whether the director's panels are open.
    pub directing: bool,
    pub page: Page,
    pub tab: Tab,
    pub subtitles: bool,
    pub camera: View,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Page {
    Start,
    Review,
    Stage,
}

named! {
    #[derive(Default)]
    Tab { #[default] Direct, Read, Mind, Feel, Move, Pose, Set, Cast, Rules, Output }
}

pub struct Selection {
    pub actor: String,
    pub cue: Option<Cue>,
}

/// What the director is being told or asked.
#[derive(Default)]
pub struct Messages {
    pub status: String,
    pub mistake: Option<String>,
    pub question: Option<Question>,
}

/// Work for the rehearsal worker.
pub struct OrderQueue {
    pub unsent: Vec<Order>,
    /// How many have been sent and not yet answered.
    pub running: usize,
}

/// What single panels keep between frames.
#[derive(Default)]
pub struct PanelStates {
    pub choosing: super::choosing::Choosing,
    pub start: Option<super::start::StartScreen>,
    pub review: super::review::Review,
    pub table_read: super::table_read::TableRead,
    /// For a head, a set or a recording.
    pub dialog: super::files::Dialog,
    /// Changes to characters that have been ordered, by name.
    pub recasting: BTreeMap<String, crate::script::Character>,
    pub search: String,
    pub take_name: String,
    pub timeline: TimelineView,
    pub note: NoteEditor,
    pub editors: Editors,
    pub output: OutputPanel,
    pub streaming: super::streaming::StreamPanel,
    /// A seed that is being typed.
    pub seed: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Leaving {
    No,
    Asked,
    Confirmed,
}

impl OverlayState {
    pub fn new(current: Arc<Snapshot>, is_partial: bool, directing: bool) -> Self {
        let first_speaker = current.take.lines.first().map(|line| line.read.speaker.clone());
        Self {
            takes: Takes {
                current,
                is_partial,
                previous: None,
                comparing: false,
                previous_name: None,
                changed_beats: Vec::new(),
            },
            playback: Playback { playing: !directing, ..Playback::default() },
            viewing: Viewing {
                directing,
                page: Page::Stage,
                tab: Tab::default(),
                subtitles: true,
                camera: View::Automatic,
            },
            selection: Selection { actor: first_speaker.unwrap_or_default(), cue: None },
            messages: Messages::default(),
            orders: OrderQueue { unsent: Vec::new(), running: usize::from(is_partial) },
            panels: PanelStates::default(),
            leaving: Leaving::No,
        }
    }

    /// What closing the window now would lose.
    pub fn at_risk(&self) -> Option<&'static str> {
        let recording = self.panels.output.is_busy().then_some("A file is still being written.");
        recording.or(self.panels.editors.has_unsaved().then_some("An edit has not been saved."))
    }

    /// What was ordered is saved before the window closes. A script that is still being rehearsed need not be.
    pub fn may_close(&self) -> bool {
        let is_sure = self.leaving == Leaving::Confirmed || self.leaving == Leaving::Asked && self.at_risk().is_none();
        is_sure && self.orders.running <= usize::from(self.takes.is_partial) && self.orders.unsent.is_empty()
    }

    /// The snapshot on show: the previous one while comparing.
    pub fn shown(&self) -> Arc<Snapshot> {
        self.takes.previous.clone().filter(|_| self.takes.comparing).unwrap_or(self.takes.current.clone())
    }

    pub fn now(&self) -> Millis {
        Millis::from_seconds(self.playback.time)
    }

    pub fn seek(&mut self, time: f64) {
        self.playback.time = time.clamp(0.0, self.shown().take.duration.seconds());
        self.playback.seeks = self.playback.seeks.wrapping_add(1);
        self.playback.stops_at = None;
    }

    /// The scene's line that was last begun or, before any, its first.
    pub fn line_at_hand<'a>(&self, take: &'a Take) -> Option<&'a Line> {
        line_in_scene_at(take, self.now())
    }

    pub fn open_script(&mut self, path: std::path::PathBuf) {
        if self.panels.editors.has_unsaved() {
            self.messages.mistake =
                Some("An edit has not been saved: save or revert it, and then open the other script.".to_owned());
        } else if self.takes.current.path.as_ref().is_some_and(|open| crate::storage::is_same_file(open, &path)) {
            self.viewing.page = Page::Review;
        } else {
            self.order(format!("Opened {}.", path.display()), move |production| production.switch_to(&path));
        }
    }

    /// Plays a moment again, and goes back to it, so that the next note goes to the same one.
    fn replay(&mut self, moment: &Anchor) {
        let take = self.takes.current.take.clone();
        let Some(first) = take.beats.iter().filter(|beat| beat.anchor == *moment).map(|beat| beat.time).min() else {
            return;
        };
        let line = take.lines.iter().find(|line| line.anchor == *moment);
        self.seek((first - REPLAY_LEAD).max(take.staged_at(first).start).seconds());
        let back = line.map_or(first, |line| line.start);
        self.playback.stops_at =
            Some((line.map_or(first + WORDLESS_REPLAY, |line| line.end + REPLAY_LEAD).seconds(), back.seconds()));
        self.playback.playing = true;
    }

    pub fn play_or_pause(&mut self) {
        if self.playback.time >= self.shown().take.duration.seconds() {
            self.seek(0.0);
        }
        self.playback.playing = !self.playback.playing;
    }

    /// Goes to the next of some times, or with a `step` below zero to the one before.
    fn step_through(&mut self, mut times: impl DoubleEndedIterator<Item = Millis>, step: i32) {
        let now = self.now();
        let just_begun = if self.playback.playing { JUST_BEGUN_PLAYING } else { JUST_BEGUN_PAUSED };
        let found = if step < 0 {
            times.rfind(|time| *time < now - just_begun).or(Some(Millis::ZERO))
        } else {
            times.find(|time| *time > now + ABOUT_TO_BEGIN)
        };
        if let Some(time) = found {
            self.seek(time.seconds());
        }
    }

    pub fn step_line(&mut self, step: i32) {
        self.step_through(self.shown().take.lines.iter().map(|line| line.start), step);
    }

    pub fn step_scene(&mut self, step: i32) {
        self.step_through(self.shown().take.scenes.iter().map(|scene| scene.start), step);
    }

    /// Keeps the playhead at the same point of its line in another take.
    fn follow(&mut self, from: &Take, to: &Take) {
        let moved_by = |line: &Line| {
            to.lines.iter().find(|other| other.anchor == line.anchor).map(|other| other.start - line.start)
        };
        let line = from.line_at(self.now()).filter(|line| line.start <= self.now());
        let shift = line.and_then(moved_by).unwrap_or_default().seconds();
        let moved = |(start, end): (f64, f64)| {
            let ends = super::passage::ends(from, (start, end));
            let shifts = ends.and_then(|(first, last)| Some((moved_by(first)?.seconds(), moved_by(last)?.seconds())));
            let (at_start, at_end) = shifts.unwrap_or((shift, shift));
            (start + at_start, end + at_end)
        };
        self.playback.looped = self.playback.looped.map(moved);
        self.seek(self.playback.time + shift);
    }

    pub fn compare(&mut self, comparing: bool) {
        let before = self.shown();
        self.takes.comparing = comparing;
        self.follow(&before.take, &self.shown().take);
    }

    pub fn receive(&mut self, message: WorkerMessage) {
        match message {
            WorkerMessage::Take(snapshot, reply) => self.receive_take(snapshot, reply),
            WorkerMessage::Mistake(mistake) => {
                self.messages.mistake = Some(mistake);
                self.orders.running = self.orders.running.saturating_sub(1);
            }
            WorkerMessage::Saved => self.order_with_reply(|production| {
                std::thread::sleep(TIME_TO_FINISH_A_SAVE);
                Ok(if production.reload_if_changed()? { "Reloaded.".to_owned().into() } else { Reply::default() })
            }),
        }
    }

    fn receive_take(&mut self, snapshot: Arc<Snapshot>, reply: Option<Reply>) {
        let was_shown = self.shown();
        snapshot.soundtrack.inherit(&was_shown.soundtrack);
        let was_partial = std::mem::replace(&mut self.takes.is_partial, reply.is_none());
        let old = std::mem::replace(&mut self.takes.current, snapshot.clone());
        self.panels.editors.forget_saved(&snapshot);
        self.orders.running = self.orders.running.saturating_sub(usize::from(reply.is_some()));
        let Reply { said, question, comparison, replays } = reply.unwrap_or_default();
        if !said.is_empty() {
            self.messages = Messages { status: said, question, mistake: None };
        }
        if snapshot.take.performer(&self.selection.actor).is_none() {
            self.selection.actor = snapshot.take.cast.first().map(|first| first.name.clone()).unwrap_or_default();
        }
        if old.path != snapshot.path {
            self.forget_last_script();
        } else if old.options.me != snapshot.options.me {
            self.takes.previous = None;
            self.takes.comparing = false;
            self.takes.changed_beats.clear();
            let scene = snapshot.take.scenes.get(was_shown.take.scene_at(self.now()));
            self.follow(&was_shown.take, &snapshot.take);
            scene.filter(|_| snapshot.options.me.is_some()).inspect(|scene| self.seek(scene.start.seconds()));
        } else if !was_partial && (old.take.cues != snapshot.take.cues || old.take.keys != snapshot.take.keys) {
            self.takes.changed_beats = changed_beats(&old.take, &snapshot.take);
            self.takes.previous = Some(old);
            self.takes.comparing = false;
            self.takes.previous_name = None;
            self.follow(&was_shown.take, &snapshot.take);
        }
        if let Some((name, other)) = comparison {
            self.takes.changed_beats = changed_beats(&other.take, &snapshot.take);
            self.takes.previous = Some(other);
            self.takes.previous_name = Some(name);
            self.compare(true);
        }
        replays.inspect(|moment| self.replay(moment));
    }

    fn forget_last_script(&mut self) {
        self.takes.previous = None;
        self.takes.comparing = false;
        self.takes.changed_beats.clear();
        self.playback.looped = None;
        self.viewing.camera = View::default();
        self.selection.cue = None;
        self.panels.note = NoteEditor::default();
        self.panels.output.forget_script();
        self.panels.search.clear();
        self.panels.editors.is_editing = false;
        self.viewing.page = Page::Review;
        self.viewing.directing = true;
        self.playback.playing = false;
        self.seek(0.0);
    }

    pub fn order_with_reply(&mut self, order: impl FnOnce(&mut Production) -> Result<Reply> + Send + Sync + 'static) {
        self.orders.unsent.push(Box::new(order));
    }

    /// Queues work for the worker, and shows `status` once it is done.
    pub fn order(
        &mut self,
        status: impl Into<String>,
        order: impl FnOnce(&mut Production) -> Result<()> + Send + Sync + 'static,
    ) {
        let status: String = status.into();
        self.order_with_reply(move |production| order(production).map(|()| status.into()));
    }

    /// Adds entries to the direction, as one step to undo.
    pub fn instruct(&mut self, entries: Vec<Entry>) {
        if entries.is_empty() {
            self.messages.mistake = Some(NO_LINE_HERE.to_owned());
            return;
        }
        let describe = |entry: &Entry| format!("{}: {}.", entry.actor.as_deref().unwrap_or("All"), entry.what);
        let status = entries.last().map(describe).unwrap_or_default();
        self.order(status, move |production| production.instruct(entries));
    }

    /// The chosen actor's beat for the moment at the playhead.
    pub fn beat(&self) -> Option<Beat> {
        let take = &self.shown().take;
        let now = self.now();
        let begins = |beat: &Beat| {
            beat.line.and_then(|line| take.line(line)).map_or(beat.time, |line| line.start.min(beat.time))
        };
        let scene = take.scenes.get(take.scene_at(now))?;
        let is_own = |beat: &&Beat| beat.actor == self.selection.actor && (scene.start..scene.end).contains(&beat.time);
        let own = || take.beats.iter().filter(is_own);
        own().filter(|beat| begins(beat) <= now + Millis(10)).max_by_key(|beat| begins(beat)).or(own().next()).cloned()
    }

    /// An entry that hangs on the word being said at a time, in that time's scene.
    pub fn entry_at(&self, time: Millis, actor: Option<&str>, what: impl FnOnce(Spot) -> Instruction) -> Vec<Entry> {
        let take = &self.takes.current.take;
        let Some(line) = line_in_scene_at(take, time) else { return Vec::new() };
        let (word, offset) = line.word_at(time);
        vec![Entry::new(line.anchor.clone(), actor, what(Spot { word, offset }))]
    }
}

fn line_in_scene_at(take: &Take, time: Millis) -> Option<&Line> {
    let scene = take.staged_at(time).scene;
    let mut lines = take.lines.iter().filter(|line| line.read.scene == scene);
    lines.clone().rfind(|line| line.start <= time).or(lines.next())
}

/// The indices of the beats that are played otherwise than they were.
fn changed_beats(old: &Take, new: &Take) -> Vec<usize> {
    let earlier: BTreeMap<_, _> = old.beats.iter().map(|beat| ((&beat.anchor, &beat.actor), beat)).collect();
    let differs = |beat: &Beat| {
        let was = earlier.get(&(&beat.anchor, &beat.actor));
        was.is_some_and(|was| was.display != beat.display || was.action != beat.action)
    };
    (0..new.beats.len()).filter(|index| differs(&new.beats[*index])).collect()
}
