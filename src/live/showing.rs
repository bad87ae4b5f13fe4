//! What is seen and heard of a session at the moment.

use super::Session;
use super::troupe::Troupe;
use crate::animation::{Animator, Lens};
use crate::knowledge::Knowledge;
use crate::mind::{Record, TICK};
use crate::production::{Soundtrack, add_what_it_names, sample_at};
use crate::take::{Cue, CueKind, Line, Take};
use crate::vocabulary::{Framing, Millis};
use std::sync::Arc;

/// A camera is placed for what is known of this long ahead.
const SHOT_LENGTH: Millis = Millis(4000);

/// `None` for a line that has no voice.
pub fn sound_of(line: &Line, record: &Record, troupe: &Troupe) -> Option<Arc<[f32]>> {
    let last = line.utterances.last().filter(|last| last.request.voice.engine.gives_samples())?;
    let mut take = troupe.blank.clone();
    take.performance.scenes = record.scenes.clone();
    take.performance.lines.push(line.clone());
    let end = line.end.max(last.start + last.request.length());
    let soundtrack = Soundtrack::new(Arc::new(take), troupe.company.voices.clone());
    let frames = soundtrack.render(sample_at(line.start)..sample_at(end), None).ok()?;
    Some(frames.iter().map(|[left, right]| (left + right) / 2.0).collect())
}

impl Session {
    fn take(&self) -> Option<Take> {
        let performance = self.scene.as_ref()?.rehearsal.as_it_stands();
        let mut take = Take { duration: performance.scenes[0].end, ..self.troupe.blank.clone() };
        add_what_it_names(&mut take, &performance, self.knowledge());
        Some(Take { performance, ..take })
    }

    /// It poses the actors through the last step, and guesses well at the next few.
    pub fn animator(&self) -> Option<Animator> {
        Some(Animator::from_time(Arc::new(self.take()?), self.now() - TICK))
    }

    pub fn knowledge(&self) -> &Arc<Knowledge> {
        &self.troupe.company.knowledge
    }

    /// A view of whoever last spoke, with the one whom they spoke to, or else of everybody.
    pub fn camera(&self, aspect: f32) -> Option<Lens> {
        let now = self.now();
        let mut take = self.take()?;
        let is_seen = |name: &&String| take.scenes[0].mark(name).is_some_and(|mark| mark.is_seen(now));
        let latest = take.lines.iter().rfind(|line| line.start <= now);
        let subjects: Vec<String> = match latest {
            Some(line) => {
                [&line.read.speaker].into_iter().chain(&line.read.addressees).filter(is_seen).cloned().collect()
            }
            None => take.scenes[0].marks.iter().map(|mark| &mark.actor).filter(is_seen).cloned().collect(),
        };
        let framing = match subjects.len() {
            1 => Framing::Medium,
            2 => Framing::TwoShot,
            _ => Framing::Establishing,
        };
        let shot =
            Cue::new(subjects.first().map_or("", String::as_str), CueKind::Shot(framing), now, now + SHOT_LENGTH);
        take.performance.cues.push(Cue { other: subjects.get(1).cloned(), ..shot });
        Some(Animator::from_time(Arc::new(take), now).camera(now.seconds(), aspect, None))
    }
}
