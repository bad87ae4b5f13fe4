//! Posture, and the patterns that two actors fall into: mirroring, squaring up, yielding.

use crate::knowledge::{Occasion, Pattern, Side};
use crate::mind::*;
use crate::take::Cue;
use crate::vocabulary::*;
use bevy::prelude::{Component, Query, Res, ResMut};
use std::collections::BTreeMap;

/// A posture is held at least this long.
const SETTLING: Millis = Millis(3000);

/// How an actor is carrying itself.
#[derive(Component, Default)]
pub struct Bearing {
    pub voice: Prosody,
    /// Seconds added to the gap before speaking.
    pub gap: f32,
    pub still_since: Millis,
    pub lulls: u32,
    /// The cues of the held posture and head position.
    held: [Option<usize>; 2],
    /// How many of its own beats it has taken account of.
    beats: usize,
}

type Partner<'a> =
    (&'a Persona, &'a Emotions, &'a Relations, &'a Agenda, &'a mut Attention, &'a mut Expression, &'a mut Bearing);

/// The first pattern that fits the pair, if it moves this one of them. `status` is how far the other stands above.
fn pattern_for<'a>(liking: f32, status: f32, situation: &Situation, lore: &'a Lore) -> Option<&'a Pattern> {
    let inside = |(least, most): (f32, f32), value: f32| (least..=most).contains(&value);
    lore.patterns.iter().find(|pattern| {
        let moves = match pattern.moves {
            Side::Both => true,
            Side::Higher => status < 0.0,
            Side::Lower => status > 0.0,
        };
        moves
            && pattern.stance.is_none_or(|stance| stance == situation.circumstances.stance)
            && inside(pattern.liking, liking)
            && inside(pattern.status_gap, status.abs())
            && inside(pattern.tension, situation.tension)
    })
}

pub fn carry_themselves(
    situation: Res<Situation>,
    lore: Res<Lore>,
    mut record: ResMut<Record>,
    mut actors: Query<Partner>,
) {
    let now = situation.now;
    if now > Millis::ZERO && actors.iter().all(|actor| actor.3.recent.len() == actor.6.beats) {
        return;
    }
    let about = |(persona, emotions, relations, .., bearing): (
        &Persona,
        &Emotions,
        &Relations,
        &Agenda,
        &Attention,
        &Expression,
        &Bearing,
    )| {
        let posture = bearing.held[0].map(|index| record.cues[index].name().into_owned());
        (persona.name.clone(), (relations.clone(), emotions.temper(&lore), posture))
    };
    let everybody: BTreeMap<String, (Relations, Mood, Option<String>)> = actors.iter().map(about).collect();
    for (persona, _, relations, agenda, mut attention, mut expression, mut bearing) in &mut actors {
        if std::mem::replace(&mut bearing.beats, agenda.recent.len()) == agenda.recent.len() && now > Millis::ZERO {
            continue;
        }
        let (name, temper) = (&persona.name, everybody[&persona.name].1);
        let partner = attention
            .partner
            .as_ref()
            .filter(|partner| situation.present.contains(*partner))
            .and_then(|partner| everybody.get_key_value(partner));
        let pattern = partner.and_then(|(other, (theirs, their_temper, _))| {
            let (own, theirs) = (relations.with(Some(other)), theirs.with(Some(name)));
            // Standing is partly given, and partly won in the moment.
            let status = ((own.status - theirs.status) / 2.0 + 0.4 * (their_temper.dominance() - temper.dominance()))
                .clamp(-1.0, 1.0);
            pattern_for((own.liking + theirs.liking) / 2.0, status, &situation, &lore)
        });
        let showing = persona.showing(situation.circumstances.style);
        let listens = partner.filter(|(other, _)| situation.is_speaking(other));
        bearing.voice = pattern.map_or(Prosody::default(), |pattern| pattern.voice);
        bearing.gap = pattern.map_or(0.0, |pattern| pattern.gap);
        attention.eye_contact = pattern.map_or(0.0, |pattern| pattern.eye_contact);
        expression.echo = pattern.zip(listens).and_then(|(pattern, (other, _))| {
            situation.faces.get(other).map(|(display, strength)| (*display, strength * pattern.echo))
        });
        if let Some(beat) = record.beats.iter_mut().rfind(|beat| beat.actor == *name) {
            beat.why.pattern = pattern.map(|pattern| pattern.name.clone());
        }
        let postures = lore.mannerisms.iter().filter(|mannerism| mannerism.on == Occasion::Posture);
        let own = postures
            .max_by(|a, b| a.mood.agreement(temper).total_cmp(&b.mood.agreement(temper)))
            .map(|mannerism| &mannerism.clip);
        let mirrored = listens.and_then(|(_, (.., posture))| posture.as_ref());
        let posture = pattern.and_then(|pattern| pattern.posture.as_ref().or(mirrored)).or(own);
        let strength = (0.45 + temper.agreement(temper).sqrt() * 0.6).min(1.0) * showing.sqrt();
        for (slot, (clip, strength)) in
            [(posture, strength), (pattern.and_then(|pattern| pattern.head.as_ref()), strength * 0.5)]
                .into_iter()
                .enumerate()
        {
            let held = bearing.held[slot].map(|index| &record.cues[index]);
            if held.and_then(|cue| cue.kind.clip()) == clip.map(String::as_str)
                || held.is_some_and(|cue| now - cue.start < SETTLING)
            {
                continue;
            }
            bearing.held[slot].inspect(|index| record.cut(*index, now));
            let cue = clip.and_then(|clip| lore.cue(name, clip, now, agenda.effort()));
            let is_pose = |cue: &Cue| lore.clip(&cue.name()).is_some_and(|clip| clip.keys.0.is_empty());
            bearing.held[slot] =
                cue.map(|cue| record.add(Cue { end: if is_pose(&cue) { OPEN } else { cue.end }, strength, ..cue }));
        }
    }
}
