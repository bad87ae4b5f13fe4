//! The director's changes to single movements and poses, laid over what the actors played.

use super::hands::{added_gesture, forget_unmade, make_room_for_gesture};
use crate::direction::{DirectedScene, Instruction, Spot, UNTIL_NEXT_MOMENT};
use crate::knowledge::Knowledge;
use crate::take::{AWAY, Cue, CueKind, Key, Performance};
use crate::vocabulary::{Channel, Framing, Millis};

/// A cut finds its cue if that starts within this of where it did.
const CUT_REACH: Millis = Millis(600);
const SHORTEST_CUE: Millis = Millis(80);
/// To the left, and up.
const LOOK_AWAY_DEGREES: (f32, f32) = (24.0, -6.0);

/// `starts` are the times at which the scene's moments began.
pub fn apply(performance: &mut Performance, scene: &DirectedScene, starts: &[Millis], knowledge: &Knowledge) {
    let end = performance.scenes[0].end;
    let mut cut_cues: Vec<Cue> = Vec::new();
    for (index, actor, edit) in &scene.edits {
        let line = scene.reading.moments[*index].line().and_then(|line| performance.line(line.speech.number));
        let time = |spot: &Spot| {
            (line.map_or(starts[*index], |line| line.word_start(spot.word)) + spot.offset).clamp(Millis::ZERO, end)
        };
        match edit {
            Instruction::Key { control, value, spot } => {
                let key = Key { actor: actor.clone(), control: *control, time: time(spot), value: *value };
                performance.keys.push(key);
            }
            Instruction::Shot { from, spot, length } => {
                let start = time(spot);
                let shot = Cue::new(
                    actor,
                    CueKind::Shot(Framing::Medium),
                    start,
                    (start + (*length).clamp(SHORTEST_CUE, end)).min(end),
                );
                let cue = Cue { directed: true, camera: Some(*from), ..shot };
                make_room(&mut performance.cues, &cue);
                performance.cues.push(cue);
            }
            Instruction::Cut { channel, name, spot } => {
                let Some(kind) = CueKind::named(*channel, name) else { continue };
                let time = time(spot);
                let cues = &mut performance.cues;
                let distance = |index: &usize| (cues[*index].start - time).0.abs();
                let is_it = |index: &usize| cues[*index].actor == *actor && cues[*index].kind == kind;
                let Some(found) =
                    (0..cues.len()).filter(is_it).min_by_key(distance).filter(|index| distance(index) <= CUT_REACH.0)
                else {
                    continue;
                };
                let cut = cues.remove(found);
                if let Some(before) = cues.iter_mut().find(|cue| shares_track(cue, &cut) && cue.end == cut.start) {
                    before.end = cut.end;
                } else if let Some(after) = cues.iter_mut().find(|cue| shares_track(cue, &cut) && cue.start == cut.end)
                {
                    after.start = cut.start;
                }
                cut_cues.push(cut);
            }
            Instruction::Add { channel, name, spot, length } => {
                let Some(kind) = CueKind::named(*channel, name) else { continue };
                let start = time(spot);
                let next_moment = starts[*index..].iter().find(|next| **next > starts[*index]);
                let until = match *length {
                    UNTIL_NEXT_MOMENT => next_moment.map_or(end, |next| *next + spot.offset),
                    length => start + length,
                };
                let mut cue =
                    Cue { directed: true, ..Cue::new(actor, kind, start, until.max(start + SHORTEST_CUE).min(end)) };
                let staged = &performance.scenes[0];
                let partner = staged
                    .marks
                    .iter()
                    .find(|mark| mark.actor != *actor && mark.is_seen(start))
                    .map(|mark| mark.actor.clone());
                match channel {
                    Channel::Camera => cue.other = partner,
                    Channel::Gaze if name == AWAY => {
                        cue.other = partner;
                        cue.aside = LOOK_AWAY_DEGREES;
                    }
                    Channel::Gaze => {}
                    Channel::Gesture => {
                        let Some(gesture) = knowledge.gesture(name) else { continue };
                        cue = added_gesture(Cue { other: partner, ..cue }, gesture, performance);
                    }
                    _ if knowledge.clip(name).is_none() => continue,
                    _ => {}
                }
                // A cue that is cut and added again has been moved, and keeps its manner.
                if let Some(moved) = cut_cues.iter().rposition(|cut| cut.actor == *actor && cut.kind == cue.kind) {
                    cue = Cue { directed: true, ..cut_cues.remove(moved).retimed(cue.start, cue.end) };
                }
                make_room(&mut performance.cues, &cue);
                make_room_for_gesture(performance, &cue, knowledge);
                performance.cues.push(cue);
            }
            _ => {}
        }
    }
    forget_unmade(performance);
    performance.keys.sort_by_key(|key| key.time);
    performance.cues.sort_by_key(|cue| cue.start);
}

/// There is one shot at a time, and one gaze for each actor.
fn shares_track(a: &Cue, b: &Cue) -> bool {
    a.channel() == b.channel() && (a.channel() == Channel::Camera || a.channel() == Channel::Gaze && a.actor == b.actor)
}

fn make_room(cues: &mut Vec<Cue>, new: &Cue) {
    for old in cues
        .extract_if(.., |old| shares_track(old, new) && old.start < new.end && old.end > new.start)
        .collect::<Vec<_>>()
    {
        cues.extend((old.start < new.start).then(|| Cue { end: new.start, ..old.clone() }));
        cues.extend((old.end > new.end).then_some(Cue { start: new.end, ..old }));
    }
}
