//! The performance, as the actors write it.

use crate::take::{Cue, Performance};
use crate::vocabulary::{Millis, rounded};
use bevy::prelude::{Deref, DerefMut, Resource};

/// The end of whatever is held until something replaces it.
pub const OPEN: Millis = Millis(i64::MAX / 4);

#[derive(Resource, Default, Deref, DerefMut)]
pub struct Record(pub Performance);

impl Record {
    /// Returns the cue's index, by which it can be cut.
    pub fn add(&mut self, cue: Cue) -> usize {
        self.cues.push(Cue { strength: rounded(cue.strength), ..cue });
        self.cues.len() - 1
    }

    /// Ends a cue now, if it has not ended.
    pub fn cut(&mut self, index: usize, now: Millis) {
        let cue = &mut self.cues[index];
        cue.end = cue.end.min(now.max(cue.start));
    }
}
