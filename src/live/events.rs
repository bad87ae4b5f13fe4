//! What a live session tells its host, and how each tick's news is found in the record.

use crate::mind::Record;
use crate::take::{Beat, Line};
use crate::vocabulary::{Millis, Role};
use serde_json::Value;
use std::path::PathBuf;
use std::sync::Arc;

pub struct Event {
    pub time: Millis,
    pub news: News,
}

pub enum News {
    /// Its sound is mono, and begins now.
    LineBegan {
        id: Option<Value>,
        line: Box<Line>,
        sound: Option<Arc<[f32]>>,
    },
    LineEnded {
        id: Option<Value>,
        line: usize,
        speaker: String,
        was_interrupted: bool,
    },
    Beat(Box<Beat>),
    /// A sentence of action that nobody can play.
    Unplayed(String),
    Saved(PathBuf),
    Error {
        id: Option<Value>,
        message: String,
    },
}

/// A line that has been pushed, and has not yet ended.
pub struct OpenLine {
    pub number: usize,
    pub id: Option<Value>,
    pub speaker: String,
    pub has_begun: bool,
    pub was_interrupted: bool,
}

#[derive(Default)]
pub struct Reporter {
    pub lines: Vec<OpenLine>,
    /// The numbers of the beats that are planned and not yet reported, and of the next to be planned.
    beats: Vec<usize>,
    next_beat: usize,
}

impl Reporter {
    /// All that begins or ends before a time, in order.
    pub fn news_before(
        &mut self,
        time: Millis,
        record: &Record,
        sound_of: impl Fn(&Line) -> Option<Arc<[f32]>>,
    ) -> Vec<Event> {
        let mut events = Vec::new();
        self.beats.extend(self.next_beat..record.beats_added());
        self.next_beat = record.beats_added();
        self.beats.retain(|number| {
            let Some(beat) = record.beat(*number) else { return false };
            // A speaker's beat gets its time and its gestures when the line does.
            let is_unspoken =
                |line: usize| self.lines.iter().any(|open| open.number == line) && record.line(line).is_none();
            let is_due = beat.time < time && !(beat.role == Role::Speaker && beat.line.is_some_and(is_unspoken));
            events.extend(is_due.then(|| Event { time: beat.time, news: News::Beat(beat.clone().into()) }));
            !is_due
        });
        self.lines.retain_mut(|open| {
            let Some(line) = record.line(open.number).filter(|line| line.start < time) else { return true };
            if !std::mem::replace(&mut open.has_begun, true) {
                let news = News::LineBegan { id: open.id.clone(), line: line.clone().into(), sound: sound_of(line) };
                events.push(Event { time: line.start, news });
            }
            if line.end < time {
                let OpenLine { number, id, speaker, was_interrupted, .. } = open;
                let news = News::LineEnded {
                    id: id.take(),
                    line: *number,
                    speaker: speaker.clone(),
                    was_interrupted: *was_interrupted,
                };
                events.push(Event { time: line.end, news });
            }
            line.end >= time
        });
        events.sort_by_key(|event| event.time);
        events
    }
}
