//! What a performance tells the game.

use super::screenplay::Rehearsed;
use crate::take::{Beat, Performer};
use crate::vocabulary::Millis;
use bevy::prelude::{Entity, Event};
use std::ops::Range;
use std::sync::Arc;

#[derive(Event, Debug, Clone)]
#[non_exhaustive]
pub struct StageEvent {
    /// The entity of the [`Screenplay`](super::Screenplay) or the [`LiveScene`](super::LiveScene).
    pub screenplay: Entity,
    pub happened: Happened,
}

/// Each `actor` is an entity with an [`Actor`](super::Actor).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Happened {
    /// The actors have been spawned, and the performance begins.
    #[non_exhaustive]
    Ready {
        seconds: f64,
    },
    /// The script cannot be performed. The message names the cause.
    #[non_exhaustive]
    Failed {
        message: String,
    },
    #[non_exhaustive]
    SceneBegan {
        scene: usize,
        heading: String,
    },
    /// Play `voice` now, and the lips will match it.
    #[non_exhaustive]
    LineBegan {
        actor: Entity,
        line: usize,
        text: String,
        voice: Voice,
    },
    #[non_exhaustive]
    LineEnded {
        actor: Entity,
        line: usize,
    },
    /// An actor has felt and decided something. The names are those of the take's JSON, and the strongest emotion is first.
    #[non_exhaustive]
    Beat {
        actor: Entity,
        emotions: Vec<(&'static str, f32)>,
        display: &'static str,
        action: String,
    },
    Finished,
    /// A [`LiveScene`](super::LiveScene) could not do what it was asked, and goes on. The message names the cause.
    #[non_exhaustive]
    Refused {
        message: String,
    },
    /// A live scene's minds are in their file.
    #[non_exhaustive]
    Saved {
        path: std::path::PathBuf,
    },
}

pub fn beat_of(actor: Entity, beat: &Beat) -> Happened {
    let emotions = beat.emotions.ranked().into_iter().map(|(emotion, level)| (emotion.into(), level)).collect();
    Happened::Beat { actor, emotions, display: beat.display.into(), action: beat.action.clone() }
}

/// A line's sound, in mono.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Voice {
    pub samples: Arc<[f32]>,
    pub sample_rate: u32,
}

/// What happens within a span, in order.
pub fn during(
    span: Range<Millis>,
    rehearsed: &Rehearsed,
    cast: &[(Performer, Entity)],
) -> impl Iterator<Item = Happened> {
    let take = &rehearsed.animator.take;
    let entity = |name: &str, time: Millis| {
        let scene = take.staged_at(time).scene;
        cast.iter().find(|(performer, _)| performer.name == name && performer.plays(scene)).map(|(_, entity)| *entity)
    };
    let mut events = Vec::new();
    for scene in take.scenes.iter().filter(|scene| span.contains(&scene.start)) {
        events.push((scene.start, Happened::SceneBegan { scene: scene.scene, heading: scene.heading.clone() }));
    }
    for beat in take.beats.iter().filter(|beat| span.contains(&beat.time)) {
        let Some(actor) = entity(&beat.actor, beat.time) else { continue };
        events.push((beat.time, beat_of(actor, beat)));
    }
    for (said, voice) in take.lines.iter().zip(&rehearsed.voices) {
        let is_due = span.contains(&said.start) || span.contains(&said.end);
        let Some(actor) = is_due.then(|| entity(&said.read.speaker, said.start)).flatten() else { continue };
        let line = said.read.line;
        let text = said.read.text.clone();
        events.push((said.start, Happened::LineBegan { actor, line, text, voice: voice.clone() }));
        events.push((said.end, Happened::LineEnded { actor, line }));
    }
    events.push((take.duration, Happened::Finished));
    events.retain(|(time, _)| span.contains(time));
    events.sort_by_key(|(time, _)| *time);
    events.into_iter().map(|(_, happened)| happened)
}
