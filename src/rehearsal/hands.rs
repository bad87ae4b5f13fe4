//! Fits the gestures to what the actors turned out to do: the props that they handled, and their moves and exits.

use crate::knowledge::{Gesture, GestureKind, Knowledge, Meaning};
use crate::take::{Cue, CueKind, Gestured, Mark, Performance, way_of};
use crate::vocabulary::{Millis, Side};
use bevy::math::{Vec3, Vec3Swizzles};
use std::collections::BTreeSet;

/// A gesture needs this long after its stroke to be seen, and a rest pose longer to be worth taking up.
const SEEN: Millis = Millis(400);
const RESTED: Millis = Millis(1500);
/// A gesture that is written holds the floor no longer than this.
const LONGEST_DEED_SECONDS: f32 = 2.6;

/// How long the next line should wait for a gesture that an action line asks for.
pub fn time_to_see_gesture(meaning: &Meaning, knowledge: &Knowledge) -> Millis {
    let action = meaning.does.as_ref().and_then(|name| knowledge.repertoire.get(name));
    let gesture = action.and_then(|action| knowledge.gesture(action.gesture.as_ref()?));
    let hold =
        |gesture: &Gesture| if gesture.kind == GestureKind::Rest { RESTED.secs() } else { gesture.hold + SEEN.secs() };
    let seconds = gesture.map_or(0.0, |gesture| gesture.prepare + hold(gesture));
    Millis::from_seconds(seconds.min(LONGEST_DEED_SECONDS))
}

/// Changes hands, ends a gesture early or drops it, and keeps the beats' accounts of them true.
pub fn settle(performance: &mut Performance, knowledge: &Knowledge) {
    let mut asked = BTreeSet::new();
    for beat in &performance.beats {
        asked.extend(
            beat.gestures.iter().filter(|made| made.rule.is_none()).map(|made| (beat.actor.clone(), made.time)),
        );
    }
    for cue in std::mem::take(&mut performance.cues) {
        let settled = match cue.kind.gesture().and_then(|name| knowledge.gesture(name)) {
            Some(gesture) => {
                let is_asked = cue.stroke.is_some_and(|stroke| asked.contains(&(cue.actor.clone(), stroke)));
                settled(cue, gesture, is_asked, performance)
            }
            None => Some(cue),
        };
        performance.cues.extend(settled);
    }
    forget_unmade(performance);
}

/// Whoever leaves by a door that is shut pushes it open, with a hand that is free.
pub fn push_doors(performance: &mut Performance, knowledge: &Knowledge) {
    const PUSH: &str = "push_door";
    const WITHIN_METRES: f32 = 1.0;
    let Some(gesture) = knowledge.gesture(PUSH) else { return };
    let scene = &performance.scenes[0];
    for (door, (opens, _)) in scene.set.doors.iter().flat_map(|door| door.open.iter().map(move |spell| (door, spell))) {
        let is_at_it = |mark: &&Mark| {
            let offset = mark.location_at(opens.seconds()).ground() - Vec3::from(door.position).xz();
            let is_leaving = mark.is_seen(*opens)
                && !mark.is_seen(*opens + Millis(4000))
                && mark.seen.iter().any(|it| it.1 < scene.end);
            is_leaving && offset.length() < WITHIN_METRES && offset.dot(way_of(door.facing)) > 0.0
        };
        let Some(mark) = scene.marks.iter().find(is_at_it) else { continue };
        let [start, end] = [-gesture.prepare, gesture.hold].map(|seconds| *opens + Millis::from_seconds(seconds));
        let free =
            [Side::Right, Side::Left].into_iter().find(|side| !scene.hand_is_busy(&mark.actor, *side, start, end));
        let cue = Cue::new(&mark.actor, CueKind::Gesture(PUSH.to_owned()), start, end);
        let side = free.filter(|side| *side == Side::Left);
        performance.cues.extend(free.map(|_| Cue { stroke: Some(*opens), side, ..cue }));
    }
}

/// Whoever goes up or down a ladder holds on.
pub fn hold_ladders(performance: &mut Performance, knowledge: &Knowledge) {
    const CLIMB: &str = "climb";
    /// Anything lower is only stepped on.
    const LOWEST_METRES: f32 = 0.55;
    let Some(gesture) = knowledge.gesture(CLIMB) else { return };
    for mark in &performance.scenes[0].marks {
        let origins = [&mark.opening].into_iter().chain(mark.moves.iter().map(|moved| &moved.to));
        for (_, moved) in
            origins.zip(&mark.moves).filter(|(from, it)| (from.raised - it.to.raised).abs() > LOWEST_METRES)
        {
            let cue = Cue::new(&mark.actor, CueKind::Gesture(CLIMB.to_owned()), moved.start - SEEN, moved.end + SEEN);
            performance.cues.push(Cue { stroke: Some(cue.start + Millis::from_seconds(gesture.prepare)), ..cue });
        }
    }
}

/// Takes out of the beats any gesture that has no cue.
pub fn forget_unmade(performance: &mut Performance) {
    let strokes =
        performance.cues.iter().filter_map(|cue| Some((cue.actor.as_str(), cue.kind.gesture()?, cue.stroke?)));
    let strokes: BTreeSet<_> = strokes.collect();
    for beat in &mut performance.beats {
        beat.gestures.retain(|made| strokes.contains(&(beat.actor.as_str(), made.name.as_str(), made.time)));
        beat.gestures.sort_by_key(|made| made.time);
    }
}

fn settled(mut cue: Cue, gesture: &Gesture, is_asked: bool, performance: &Performance) -> Option<Cue> {
    let stroke = cue.stroke?;
    let mark = performance.scenes[0].mark(&cue.actor)?;
    let (appears, disappears) = *mark.seen.iter().find(|(from, to)| (*from..*to).contains(&stroke))?;
    let is_rest = gesture.kind == GestureKind::Rest;
    let least_end = (stroke + if is_rest { RESTED } else { SEEN }).min(cue.end);
    cue.start = cue.start.max(appears);
    cue.end = cue.end.min(disappears);
    // What is asked for can be done on the move, though not on the way out.
    let leaves = (disappears < performance.scenes[0].end).then(|| setting_off(mark, disappears));
    let moves = mark.moves.iter().filter(|moved| !is_asked && moved.end > stroke).map(|moved| moved.start);
    cue.end = moves.chain(leaves).fold(cue.end, Millis::min);

    let own = cue.side.unwrap_or(Side::Right);
    let free_until = |side: Side| free_until(performance, &cue, side);
    let (own_free, other_free) = (free_until(own), free_until(own.opposite()));
    // Nobody strokes their chin with one hand while reaching for something with the other.
    if (gesture.is_two_handed() || gesture.kind == GestureKind::SelfTouch) && !is_asked {
        cue.end = own_free.min(other_free);
    } else if own_free < cue.end && other_free > own_free {
        cue.side = Some(own.opposite()).filter(|side| *side != Side::Right);
        cue.end = other_free;
    } else {
        cue.end = own_free;
    }
    (cue.end >= least_end && cue.end > cue.start).then_some(cue)
}

/// When the walk begins that takes an actor off at a time.
fn setting_off(mark: &Mark, gone: Millis) -> Millis {
    let last = mark.moves.iter().rfind(|moved| moved.start < gone && moved.end + SEEN >= gone);
    last.map_or(gone, |moved| moved.start)
}

/// How far through a cue a hand has no prop to do with.
fn free_until(performance: &Performance, cue: &Cue, side: Side) -> Millis {
    const STEP: Millis = Millis(100);
    let is_busy_by = |time: Millis| performance.scenes[0].hand_is_busy(&cue.actor, side, cue.start, time);
    if !is_busy_by(cue.end) {
        return cue.end;
    }
    let mut free = cue.start;
    while !is_busy_by(free + STEP) {
        free += STEP;
    }
    free
}

/// Gives a gesture that the director has added its stroke, and a hand that is free.
pub fn added_gesture(cue: Cue, gesture: &Gesture, performance: &Performance) -> Cue {
    let stroke = cue.start + Millis::from_seconds(gesture.prepare).min((cue.end - cue.start).scaled(0.5));
    let prefers_left = free_until(performance, &cue, Side::Left) > free_until(performance, &cue, Side::Right);
    Cue { stroke: Some(stroke), side: prefers_left.then_some(Side::Left), ..cue }
}

/// A director's gesture takes the place of the actor's own, and a rest pose that of another. Its beat tells of it.
pub fn make_room_for_gesture(performance: &mut Performance, added: &Cue, knowledge: &Knowledge) {
    let is_rest = |cue: &Cue| Some(knowledge.gesture(cue.kind.gesture()?)?.kind == GestureKind::Rest);
    let Some((rests, time)) = is_rest(added).zip(added.stroke) else { return };
    let is_in_the_way = |own: &mut Cue| {
        let strikes_within = own.stroke.is_some_and(|stroke| (added.start..added.end).contains(&stroke));
        own.actor == added.actor && !own.directed && is_rest(own) == Some(rests) && strikes_within
    };
    let covered: Vec<Cue> = performance.cues.extract_if(.., is_in_the_way).collect();
    let resumed = covered.into_iter().filter(|own| rests && own.end > added.end + RESTED);
    performance.cues.extend(resumed.map(|own| own.clone().retimed(added.end, own.end)));

    let mut own = performance.beats.iter_mut().filter(|beat| beat.actor == added.actor);
    let first = own.next();
    if let Some(beat) = own.rfind(|beat| beat.time <= time).or(first) {
        let because = "as directed".to_owned();
        let name = added.name().into_owned();
        beat.gestures.push(Gestured {
            name,
            time,
            word: None,
            on: None,
            at: None,
            rule: None,
            because,
            confidence: 0.5,
        });
    }
}
