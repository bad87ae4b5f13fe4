//! The automatic camera: covers a played scene with shots.

use crate::knowledge::Knowledge;
use crate::take::{Beat, Cue, CueKind, Performance, StagedScene};
use crate::vocabulary::*;

/// No shot is shorter.
pub const SHORTEST_SHOT: Millis = Millis(1600);
const ESTABLISHING: Millis = Millis(2600);
/// A cut comes just before the voice.
const CUT_AHEAD: Millis = Millis(160);
/// After this long among single shots, the camera shows where everybody is again.
const REORIENT: Millis = Millis(13_000);

#[derive(Clone, PartialEq)]
struct Shot {
    framing: Framing,
    subject: String,
    other: Option<String>,
}

fn intensity(beat: &Beat, knowledge: &Knowledge) -> f32 {
    let impact = &knowledge.act(beat.act).impact;
    let stakes = impact.for_target.abs().max(impact.for_agent.abs()).max(impact.surprise);
    // A strong face is worth a close look, however plain the words.
    (beat.emotions.peak() * 0.6 + stakes * 0.5).max(beat.why.face.peak() * 0.85)
}

/// The shots that each moment would like, with whether it insists.
fn wishes(performance: &Performance, scene: &StagedScene, knowledge: &Knowledge) -> Vec<(Millis, Shot, bool)> {
    let seen = |name: &String, time| scene.mark(name).is_some_and(|mark| mark.is_seen(time));
    let shot = |framing, subject: &String, other: Option<&String>| Shot {
        framing,
        subject: subject.clone(),
        other: other.cloned(),
    };
    let mut wishes = Vec::new();
    let mut last_wide = scene.start;
    for (index, line) in performance.lines.iter().enumerate() {
        let (time, speaker) = (line.start - CUT_AHEAD, &line.read.speaker);
        let beats = || performance.beats.iter().filter(|beat| beat.line == Some(line.read.line));
        let listener = line.read.addressees.iter().find(|name| seen(name, line.start));
        if !seen(speaker, line.start) || line.presence != crate::script::Presence::OnScreen {
            let other = listener.or(scene
                .marks
                .iter()
                .find(|mark| mark.actor != *speaker && mark.is_seen(line.start))
                .map(|mark| &mark.actor));
            wishes.extend(other.map(|other| (time, shot(Framing::Reaction, other, Some(speaker)), false)));
            continue;
        }
        let heat = beats().find(|beat| beat.role == Role::Speaker).map_or(0.0, |beat| intensity(beat, knowledge));
        // Lines too quick to cut between are played in one frame.
        let quick = performance.lines.get(index + 1).is_some_and(|next| next.start - line.start < SHORTEST_SHOT);
        let framing = match listener {
            _ if line.read.addressees.len() > 1 => Framing::Establishing,
            Some(_) if quick || time - last_wide > REORIENT && heat < 0.6 => Framing::TwoShot,
            Some(_) if heat < 0.6 => Framing::OverShoulder,
            _ => Framing::Close,
        };
        last_wide = if framing <= Framing::TwoShot { time } else { last_wide };
        wishes.push((time, shot(framing, speaker, listener), false));
        let reaction = beats()
            .filter(|beat| beat.role != Role::Speaker && seen(&beat.actor, beat.time))
            .max_by(|a, b| intensity(a, knowledge).total_cmp(&intensity(b, knowledge)));
        if let Some(beat) = reaction.filter(|beat| framing > Framing::TwoShot && intensity(beat, knowledge) > 0.5) {
            let cut = (beat.time - Millis(120)).max(time + SHORTEST_SHOT).max(line.end - Millis(1300));
            wishes.extend(
                (cut < line.end - Millis(300))
                    .then(|| (cut, shot(Framing::Reaction, &beat.actor, Some(speaker)), false)),
            );
        }
    }
    for group in performance
        .beats
        .iter()
        .filter(|beat| beat.line.is_none())
        .collect::<Vec<_>>()
        .chunk_by(|a, b| a.anchor == b.anchor)
    {
        let (first, doers) = (group[0], group.iter().filter(|beat| beat.role == Role::Speaker).count());
        let other = group
            .iter()
            .find(|beat| beat.role == Role::Addressee && beat.actor != first.actor && seen(&beat.actor, beat.time))
            .map(|beat| &beat.actor);
        let during_a_line = performance.lines.iter().any(|line| (line.start..line.end).contains(&first.time));
        if seen(&first.actor, first.time) && !during_a_line {
            let framing = match (doers, other) {
                (1, _) if first.role == Role::Speaker && first.why.face.peak() > 0.5 => Framing::Close,
                (1, Some(_)) => Framing::TwoShot,
                _ => Framing::Establishing,
            };
            wishes.push((first.time - CUT_AHEAD, shot(framing, &first.actor, other), false));
        }
    }
    // Nobody appears or vanishes inside a close shot.
    for mark in &scene.marks {
        let comings = mark
            .seen
            .iter()
            .flat_map(|(from, to)| [*from, *to - Millis(1300)])
            .filter(|time| *time > scene.start && *time + Millis(1300) < scene.end);
        wishes.extend(comings.map(|time| (time - CUT_AHEAD, shot(Framing::Establishing, &mark.actor, None), true)));
    }
    wishes.sort_by_key(|wish| wish.0);
    wishes
}

pub fn cover(performance: &mut Performance, knowledge: &Knowledge) {
    let scene = &performance.scenes[0];
    let on_set = scene.marks.iter().filter(|mark| !mark.seen.is_empty()).count();
    let first =
        scene.marks.iter().find(|mark| !mark.seen.is_empty()).map(|mark| mark.actor.clone()).unwrap_or_default();
    let mut shots = vec![(scene.start, Shot { framing: Framing::Establishing, subject: first, other: None })];
    // With two on the set, a cut between the wide shot and the two-shot would only be a jump.
    let is_same = |a: &Shot, b: &Shot| match (a.framing, b.framing) {
        (Framing::Establishing, Framing::Establishing) => true,
        (Framing::Establishing | Framing::TwoShot, Framing::Establishing | Framing::TwoShot) if on_set <= 2 => true,
        (Framing::TwoShot, Framing::TwoShot) => {
            a == b || (Some(&a.subject) == b.other.as_ref() && a.other.as_ref() == Some(&b.subject))
        }
        (own, other) => own > Framing::TwoShot && other > Framing::TwoShot && a.subject == b.subject,
    };
    let wishes = wishes(performance, scene, knowledge);
    for (index, (time, shot, insists)) in wishes.iter().enumerate() {
        // A shot that would still be young as somebody comes or goes is given up for the wide one.
        let is_displaced =
            |(since, _): &mut (Millis, Shot)| *insists && *since > scene.start && *since + SHORTEST_SHOT > *time;
        let time = &shots.pop_if(is_displaced).map_or(*time, |(since, _)| since.min(*time));
        let Some((since, current)) = shots.last().cloned() else { break };
        let time = (*time).max(since + if shots.len() == 1 { ESTABLISHING } else { SHORTEST_SHOT });
        let overtaken = wishes.get(index + 1).is_some_and(|next| next.0 < time + Millis(500));
        if is_same(&current, shot) || time > scene.end - SHORTEST_SHOT || (overtaken && !insists) {
            continue;
        }
        shots.push((time, shot.clone()));
    }
    let ends: Vec<Millis> = shots.iter().skip(1).map(|shot| shot.0).chain([scene.end]).collect();
    for ((start, shot), end) in shots.into_iter().zip(ends) {
        performance
            .cues
            .push(Cue { other: shot.other, ..Cue::new(&shot.subject, CueKind::Shot(shot.framing), start, end) });
    }
}
