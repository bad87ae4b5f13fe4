//! The director's desk: the plain state that every panel reads and changes.

use super::backstage::{News, Order, Reply, Snapshot};
use super::{directing::Pad, editors::Drafts, output::Output, timeline::Zoom};
use crate::direction::{Entry, Instruction, Spot};
use crate::knowledge::Question;
use crate::production::Production;
use crate::stage::View;
use crate::take::{Beat, Cue, Take};
use crate::vocabulary::*;
use anyhow::Result;
use std::sync::Arc;

named! {
    #[derive(Default)]
    Tab { #[default] Direct, Mind, Feel, Move, Pose, Set, Cast, Rules, Output }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Leaving {
    No,
    Asked,
    Confirmed,
}

#[derive(bevy::prelude::Resource)]
pub struct Desk {
    pub snapshot: Arc<Snapshot>,
    /// The take before the last change, to compare with.
    pub previous: Option<Arc<Snapshot>>,
    pub comparing: bool,
    /// Beats of the present take that differ from the previous one's.
    pub changed: Vec<usize>,
    /// Whether more scenes are still to come.
    pub is_partial: bool,
    pub time: f64,
    pub playing: bool,
    /// Counts the jumps of the playhead, so that the sound can follow.
    pub seeks: u32,
    pub looped: Option<(f64, f64)>,
    pub directing: bool,
    pub subtitles: bool,
    pub view: View,
    pub actor: String,
    pub tab: Tab,
    pub said: String,
    pub mistake: Option<String>,
    pub question: Option<Question>,
    /// Orders not yet sent, and how many are being carried out.
    pub orders: Vec<Order>,
    pub pending: usize,
    pub selected: Option<Cue>,
    pub zoom: Zoom,
    pub pad: Pad,
    pub drafts: Drafts,
    pub output: Output,
    pub leaving: Leaving,
}

impl Desk {
    pub fn new(snapshot: Arc<Snapshot>, is_partial: bool, directing: bool) -> Self {
        Self {
            actor: snapshot.take.lines.first().map(|line| line.read.speaker.clone()).unwrap_or_default(),
            snapshot,
            previous: None,
            comparing: false,
            changed: Vec::new(),
            is_partial,
            time: 0.0,
            playing: !directing,
            seeks: 0,
            looped: None,
            directing,
            subtitles: true,
            view: View::Automatic,
            tab: Tab::default(),
            said: String::new(),
            mistake: None,
            question: None,
            orders: Vec::new(),
            pending: usize::from(is_partial),
            selected: None,
            zoom: Zoom::default(),
            pad: Pad::default(),
            drafts: Drafts::default(),
            output: Output::default(),
            leaving: Leaving::No,
        }
    }

    /// What closing the window now would lose.
    pub fn at_risk(&self) -> Option<&'static str> {
        let recording = self.output.is_busy().then_some("A file is still being written.");
        recording.or(self.drafts.has_unsaved().then_some("An edit has not been saved."))
    }

    /// What was ordered is saved before the window closes. A script that is still being rehearsed need not be.
    pub fn may_close(&self) -> bool {
        let is_sure = self.leaving == Leaving::Confirmed || self.leaving == Leaving::Asked && self.at_risk().is_none();
        is_sure && self.pending <= usize::from(self.is_partial) && self.orders.is_empty()
    }

    /// The snapshot on show: the previous one while comparing.
    pub fn shown(&self) -> Arc<Snapshot> {
        self.previous.clone().filter(|_| self.comparing).unwrap_or(self.snapshot.clone())
    }

    pub fn now(&self) -> Millis {
        Millis::from_seconds(self.time)
    }

    pub fn seek(&mut self, time: f64) {
        (self.time, self.seeks) = (time.clamp(0.0, self.shown().take.duration.seconds()), self.seeks + 1);
    }

    pub fn play_or_pause(&mut self) {
        if self.time >= self.shown().take.duration.seconds() {
            self.seek(0.0);
        }
        self.playing = !self.playing;
    }

    /// Goes to the next of some times, or with a `step` below zero to the one before.
    fn step_through(&mut self, mut times: impl DoubleEndedIterator<Item = Millis>, step: i32) {
        let (now, slack) = (self.now(), Millis(if self.playing { 700 } else { 50 }));
        let found = if step < 0 {
            times.rfind(|time| *time < now - slack).or(Some(Millis::ZERO))
        } else {
            times.find(|time| *time > now + Millis(20))
        };
        found.inspect(|time| self.seek(time.seconds()));
    }

    pub fn step_line(&mut self, step: i32) {
        self.step_through(self.shown().take.lines.iter().map(|line| line.start), step);
    }

    pub fn step_scene(&mut self, step: i32) {
        self.step_through(self.shown().take.scenes.iter().map(|scene| scene.start), step);
    }

    /// Keeps the playhead at the same point of its line in another take.
    fn follow(&mut self, from: &Take, to: &Take) {
        let same = |line: &crate::take::Line| {
            to.lines.iter().find(|other| other.anchor == line.anchor).map(|other| other.start - line.start)
        };
        let shift = from
            .line_at(self.now())
            .filter(|line| line.start <= self.now())
            .and_then(same)
            .unwrap_or_default()
            .seconds();
        self.looped = self.looped.map(|(start, end)| (start + shift, end + shift));
        self.seek(self.time + shift);
    }

    pub fn compare(&mut self, comparing: bool) {
        let before = self.shown();
        self.comparing = comparing;
        self.follow(&before.take, &self.shown().take);
    }

    pub fn receive(&mut self, news: News) {
        let (snapshot, reply) = match news {
            News::Mistake(mistake) => {
                return (self.mistake, self.pending) = (Some(mistake), self.pending.saturating_sub(1));
            }
            News::Saved => {
                return self.order(|production| {
                    // A save is several events, and the file may be half written at the first.
                    std::thread::sleep(std::time::Duration::from_millis(60));
                    Ok(if production.reload_if_changed()? { "Reloaded.".to_owned().into() } else { Reply::default() })
                });
            }
            News::Take(snapshot, reply) => (snapshot, reply),
        };
        let (before, was_partial) = (self.shown(), std::mem::replace(&mut self.is_partial, reply.is_none()));
        let old = std::mem::replace(&mut self.snapshot, snapshot.clone());
        self.drafts.settle(&snapshot);
        if let Some(Reply { said, question }) = reply {
            self.pending = self.pending.saturating_sub(1);
            if !said.is_empty() {
                (self.said, self.question, self.mistake) = (said, question, None);
            }
        }
        if snapshot.take.performer(&self.actor).is_none() {
            self.actor = snapshot.take.cast.first().map(|performer| performer.name.clone()).unwrap_or_default();
        }
        if old.path != snapshot.path {
            (self.previous, self.comparing, self.looped, self.selected) = (None, false, None, None);
            (self.changed, self.pad, self.view) = Default::default();
            self.output.forget_path();
        } else if !was_partial && (old.take.cues != snapshot.take.cues || old.take.keys != snapshot.take.keys) {
            let earlier: std::collections::BTreeMap<_, _> =
                old.take.beats.iter().map(|beat| ((&beat.anchor, &beat.actor), (beat.display, &beat.action))).collect();
            let differs = |beat: &Beat| {
                earlier.get(&(&beat.anchor, &beat.actor)).is_some_and(|was| *was != (beat.display, &beat.action))
            };
            self.changed =
                (0..snapshot.take.beats.len()).filter(|index| differs(&snapshot.take.beats[*index])).collect();
            (self.previous, self.comparing) = (Some(old.clone()), false);
            self.follow(&before.take, &snapshot.take);
        }
    }

    pub fn order(&mut self, order: impl FnOnce(&mut Production) -> Result<Reply> + Send + Sync + 'static) {
        self.orders.push(Box::new(order));
    }

    /// An order that has nothing to report but that it was done.
    pub fn bid(
        &mut self,
        said: impl Into<String>,
        order: impl FnOnce(&mut Production) -> Result<()> + Send + Sync + 'static,
    ) {
        let said: String = said.into();
        self.order(move |production| order(production).map(|()| said.into()));
    }

    /// Adds entries to the direction, as one step to undo.
    pub fn instruct(&mut self, entries: Vec<Entry>) {
        let said = entries
            .last()
            .map(|entry| format!("{}: {}.", entry.actor.as_deref().unwrap_or("All"), entry.what))
            .unwrap_or_default();
        self.bid(said, move |production| production.instruct(entries));
    }

    /// The chosen actor's beat for the moment at the playhead.
    pub fn beat(&self) -> Option<Beat> {
        let (take, now) = (&self.shown().take, self.now());
        let begins = |beat: &Beat| {
            beat.line.and_then(|line| take.line(line)).map_or(beat.time, |line| line.start.min(beat.time))
        };
        let scene = take.scenes.get(take.scene_at(now))?;
        let own = || {
            take.beats.iter().filter(|beat| beat.actor == self.actor && (scene.start..scene.end).contains(&beat.time))
        };
        own().filter(|beat| begins(beat) <= now + Millis(10)).max_by_key(|beat| begins(beat)).or(own().next()).cloned()
    }

    /// An entry that hangs on the word being said at a time, in that time's scene.
    pub fn entry_at(&self, time: Millis, actor: Option<&str>, what: impl FnOnce(Spot) -> Instruction) -> Vec<Entry> {
        let take = &self.snapshot.take;
        let scene = take.staged_at(time).scene;
        let mut lines = take.lines.iter().filter(|line| line.read.scene == scene);
        let Some(line) = lines.clone().rfind(|line| line.start <= time).or(lines.next()) else { return Vec::new() };
        let (word, offset) = line.word_at(time);
        vec![Entry::new(line.anchor.clone(), actor, what(Spot { word, offset }))]
    }
}
