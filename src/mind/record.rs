//! The performance, as the actors write it.

use crate::take::{Beat, Cue, Performance};
use crate::vocabulary::{Millis, rounded};
use bevy::prelude::{Deref, DerefMut, Resource};

/// The end of whatever is held until something replaces it.
pub const OPEN: Millis = Millis(i64::MAX / 4);
/// A gesture needs this long to get to its stroke.
const QUICKEST_STROKE: Millis = Millis(280);

/// Cues and beats are known by their numbers, which stay the same when earlier ones are forgotten.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Record {
    #[deref]
    pub performance: Performance,
    /// One for each cue, rising.
    cue_numbers: Vec<usize>,
    cues_added: usize,
    beats_forgotten: usize,
    /// What comes before this has been seen already, and can no longer be changed.
    pub shown_until: Option<Millis>,
}

impl Record {
    pub fn of(performance: Performance) -> Self {
        Self { performance, ..Self::default() }
    }

    /// Returns the cue's number.
    pub fn add(&mut self, mut cue: Cue) -> usize {
        if let Some(shown) = self.shown_until.filter(|shown| cue.start < *shown) {
            let delay = cue.stroke.map_or(shown - cue.start, |stroke| shown + QUICKEST_STROKE - stroke);
            cue.times().into_iter().for_each(|time| *time += delay.max(Millis::ZERO));
            cue.start = shown;
        }
        self.cues.push(Cue { strength: rounded(cue.strength), ..cue });
        self.cue_numbers.push(self.cues_added);
        self.cues_added += 1;
        self.cues_added - 1
    }

    pub fn cue(&self, number: usize) -> Option<&Cue> {
        self.cues.get(self.cue_numbers.binary_search(&number).ok()?)
    }

    pub fn cue_mut(&mut self, number: usize) -> Option<&mut Cue> {
        self.performance.cues.get_mut(self.cue_numbers.binary_search(&number).ok()?)
    }

    /// Ends a cue now, if it has not ended.
    pub fn cut(&mut self, number: usize, now: Millis) {
        if let Some(cue) = self.cue_mut(number) {
            cue.end = cue.end.min(now.max(cue.start));
        }
    }

    pub fn keep_cues(&mut self, is_kept: impl Fn(&Cue) -> bool) {
        let mut cues = self.performance.cues.iter();
        self.cue_numbers.retain(|_| cues.next().is_some_and(&is_kept));
        self.cues.retain(is_kept);
    }

    /// The number that the next beat will have.
    pub fn beats_added(&self) -> usize {
        self.beats_forgotten + self.beats.len()
    }

    pub fn beat(&self, number: usize) -> Option<&Beat> {
        self.beats.get(number.checked_sub(self.beats_forgotten)?)
    }

    pub fn beat_mut(&mut self, number: usize) -> Option<&mut Beat> {
        self.performance.beats.get_mut(number.checked_sub(self.beats_forgotten)?)
    }

    pub fn forget_beats_before(&mut self, time: Millis) {
        let count = self.beats.iter().take_while(|beat| beat.time < time).count();
        self.beats.drain(..count);
        self.beats_forgotten += count;
    }
}
