//! The automatic camera: covers a played scene with shots. Deeds must be seen, and the talk has what time is left.

mod deeds;
mod talk;
pub mod viewer;
mod written;

use super::filming::TimedShot;
use crate::knowledge::Knowledge;
use crate::take::{Cue, CueKind, Performance, StagedScene};
use crate::vocabulary::{Effort, Framing, Millis};

/// No shot is shorter.
pub const SHORTEST_SHOT: Millis = Millis(1600);
const ESTABLISHING: Millis = Millis(2600);
/// A cut comes just before the voice or the deed.
const CUT_AHEAD: Millis = Millis(160);
/// A shot is not cut to if the next is wanted within this.
const OVERTAKEN: Millis = Millis(500);

#[derive(Clone, PartialEq)]
struct Shot {
    framing: Framing,
    subject: String,
    /// Another person or, in an insert, the prop.
    other: Option<String>,
    pushes_in: bool,
}

#[derive(Clone)]
struct Wish {
    time: Millis,
    shot: Shot,
    /// A shot that must be had, and until when.
    insists_until: Option<Millis>,
}

impl Shot {
    fn new(framing: Framing, subject: &str, other: Option<&String>) -> Self {
        Self { framing, subject: subject.to_owned(), other: other.cloned(), pushes_in: false }
    }

    fn at(self, time: Millis) -> Wish {
        Wish { time, shot: self, insists_until: None }
    }

    /// Whether a cut between the two would only be a jump.
    fn is_like(&self, next: &Self) -> bool {
        let is_same_pair = self.subject == next.subject && self.other == next.other
            || Some(&self.subject) == next.other.as_ref() && self.other.as_ref() == Some(&next.subject);
        let is_same_person = self.subject == next.subject && !next.pushes_in;
        match (self.framing, next.framing) {
            (Framing::Establishing, Framing::Establishing) => true,
            (Framing::TwoShot, Framing::TwoShot) => is_same_pair,
            (Framing::Full, Framing::Full) => is_same_pair || is_same_person && next.other.is_none(),
            (Framing::Medium | Framing::OverShoulder, Framing::Medium | Framing::OverShoulder) => is_same_person,
            (Framing::Close | Framing::Reaction, Framing::OverShoulder | Framing::Close | Framing::Reaction) => {
                self.subject == next.subject
            }
            _ => self == next,
        }
    }
}

/// `starts` are the times at which the scene's moments began.
pub fn cover(performance: &mut Performance, written: &[TimedShot], starts: &[Millis], knowledge: &Knowledge) {
    let scene = &performance.scenes[0];
    let mut wishes = talk::wishes(performance, knowledge);
    wishes.extend(deeds::wishes(performance, knowledge));
    wishes.sort_by_key(|wish| wish.time);
    written::make_way(&mut wishes, written::wishes(written, starts, performance));
    wishes.sort_by_key(|wish| wish.time);
    let shots = cut(&wishes, scene);
    let ends: Vec<Millis> = shots.iter().skip(1).map(|wish| wish.time).chain([scene.end]).collect();
    for (Wish { time, shot, .. }, end) in shots.into_iter().zip(ends) {
        let effort = Effort { advance: f32::from(shot.pushes_in), ..Effort::default() };
        let cue = Cue::new(&shot.subject, CueKind::Shot(shot.framing), time, end);
        performance.cues.push(Cue { other: shot.other, effort, ..cue });
    }
}

/// The wishes that are granted, each at the time of its cut.
fn cut(wishes: &[Wish], scene: &StagedScene) -> Vec<Wish> {
    let seen = || scene.marks.iter().filter(|mark| !mark.seen.is_empty());
    let first = seen().find(|mark| mark.is_seen(scene.start)).or(seen().next()).map_or("", |mark| &mark.actor);
    let mut shots = vec![Shot::new(Framing::Establishing, first, None).at(scene.start)];
    for (index, wish) in wishes.iter().enumerate() {
        let insists = wish.insists_until.is_some();
        // A shot that would still be young as a deed begins is given up for it.
        let is_displaced = |last: &mut Wish| {
            insists && last.insists_until.is_none() && last.time > scene.start && last.time + SHORTEST_SHOT > wish.time
        };
        let wanted = shots.pop_if(is_displaced).map_or(wish.time, |last| last.time.min(wish.time));
        // The opening shot shows what is done on the spot well enough.
        let can_wait = !insists || wish.shot.framing == Framing::Medium;
        let shortest = if shots.len() == 1 && can_wait { ESTABLISHING } else { SHORTEST_SHOT };
        let Some(current) = shots.last_mut() else { break };
        let held_until = current.insists_until.filter(|_| !insists).unwrap_or_default();
        let time = wanted.max(current.time + shortest).max(held_until);
        let is_overtaken = !insists && wishes.get(index + 1).is_some_and(|next| next.time < time + OVERTAKEN);
        // A shot that has waited for its turn may find its subject leaving.
        let stays = scene.mark(&wish.shot.subject).is_some_and(|mark| mark.is_seen(time + SHORTEST_SHOT));
        let would_be_empty = wish.shot.framing > Framing::Full && !stays && !insists;
        if current.shot.is_like(&wish.shot) {
            current.insists_until = current.insists_until.max(wish.insists_until);
            if wish.shot.framing == Framing::Medium || wish.shot.pushes_in {
                current.shot.framing = wish.shot.framing;
                current.shot.pushes_in |= wish.shot.pushes_in;
            }
        } else if !is_overtaken && !would_be_empty && (insists || time <= scene.end - SHORTEST_SHOT) {
            let time = time.min(scene.end - SHORTEST_SHOT);
            let is_in_time = time >= current.time + SHORTEST_SHOT;
            shots.extend(is_in_time.then(|| Wish { time, ..wish.clone() }));
        }
    }
    shots
}
