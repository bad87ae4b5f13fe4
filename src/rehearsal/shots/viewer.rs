//! A scene in which the user has a part is seen through the user's eyes.

use crate::take::{Cue, CueKind, Performance};
use crate::vocabulary::{Framing, Millis};

/// The eyes go to a speaker this long before the voice comes.
const LOOK_AHEAD: Millis = Millis(300);

/// They are on whoever speaks, and during the user's lines on whoever is spoken to.
pub fn cover(performance: &mut Performance, viewer: &str) {
    let scene = &performance.scenes[0];
    let mut looks: Vec<(Millis, &String)> = Vec::new();
    for line in &performance.lines {
        let is_seen = |name: &&String| scene.mark(name).is_some_and(|mark| mark.is_seen(line.start));
        let others = scene.marks.iter().map(|mark| &mark.actor);
        let subject = [&line.read.speaker].into_iter().chain(&line.read.addressees).chain(others).find(is_seen);
        let subject = subject.filter(|subject| looks.last().is_none_or(|(_, last)| last != subject));
        looks.extend(
            subject.map(|subject| (if looks.is_empty() { scene.start } else { line.start - LOOK_AHEAD }, subject)),
        );
    }
    let ends = looks.iter().skip(1).map(|(time, _)| *time).chain([scene.end]);
    let shot = |((start, subject), end): (&(Millis, &String), Millis)| Cue {
        other: Some((*subject).clone()),
        ..Cue::new(viewer, CueKind::Shot(Framing::PointOfView), *start, end)
    };
    let shots: Vec<Cue> = looks.iter().zip(ends).map(shot).collect();
    performance.cues.extend(shots);
}
