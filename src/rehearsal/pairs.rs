//! Posture, and the patterns that two actors fall into: mirroring, squaring up, yielding.

use crate::knowledge::{Knowledge, Occasion, Pattern, Side};
use crate::mind::{
    Agenda, Attention, Emotions, Expression, OPEN, People, Persona, Record, Relations, SharedKnowledge, ShownFace,
    Situation,
};
use crate::take::Cue;
use crate::vocabulary::{Millis, Mood, Prosody};
use bevy::ecs::query::QueryData;
use bevy::prelude::{Component, Entity, Query, Res, ResMut};
use std::collections::BTreeMap;

/// A posture is held at least this long.
const SETTLING: Millis = Millis(3000);
/// How much dominance in the moment counts in status, beside the status that is given.
const STATUS_WON: f32 = 0.4;
/// The strength of a calm actor's posture, and what a strong temper adds.
const CALM_POSTURE: f32 = 0.45;
const POSTURE_BY_TEMPER: f32 = 0.6;
/// The head takes a pattern's position at this share of the posture's strength.
const HEAD_SHARE: f32 = 0.5;

/// How an actor is carrying itself.
#[derive(Component, Default)]
pub struct Bearing {
    pub voice: Prosody,
    /// Seconds added to the gap before speaking.
    pub gap: f32,
    pub still_since: Millis,
    pub lulls: u32,
    posture: HeldPose,
    head: HeldPose,
    /// How many of its own beats it has taken account of.
    beats: usize,
}

/// The number of a pose's cue in the record.
#[derive(Default)]
struct HeldPose(Option<usize>);

impl HeldPose {
    /// Takes up another pose or none, once the last has settled.
    fn change_to(&mut self, wanted: Option<Cue>, record: &mut Record, now: Millis) {
        if let Some((index, held)) = self.0.and_then(|number| Some((number, record.cue(number)?))) {
            if wanted.as_ref().is_some_and(|wanted| wanted.kind == held.kind) || now - held.start < SETTLING {
                return;
            }
            record.cut(index, now);
        }
        self.0 = wanted.map(|cue| record.add(cue));
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Carrying {
    entity: Entity,
    persona: &'static Persona,
    emotions: &'static Emotions,
    relations: &'static Relations,
    agenda: &'static Agenda,
    attention: &'static mut Attention,
    expression: &'static mut Expression,
    bearing: &'static mut Bearing,
}

/// What an actor brings to a pair.
struct PairMember {
    name: String,
    relations: Relations,
    temper: Mood,
    posture: Option<String>,
}

/// The first pattern that fits the pair, if it moves `own`.
fn pattern_for<'a>(
    own: &PairMember,
    other: &PairMember,
    situation: &Situation,
    knowledge: &'a Knowledge,
) -> Option<&'a Pattern> {
    let own_bond = own.relations.with(Some(&other.name));
    let their_bond = other.relations.with(Some(&own.name));
    let liking = own_bond.liking.midpoint(their_bond.liking);
    let won = STATUS_WON * (other.temper.dominance() - own.temper.dominance());
    let other_stands_above = (own_bond.status.midpoint(-their_bond.status) + won).clamp(-1.0, 1.0);
    let inside = |(least, most): (f32, f32), value: f32| (least..=most).contains(&value);
    knowledge.patterns.iter().find(|pattern| {
        let moves = match pattern.moves {
            Side::Both => true,
            Side::Higher => other_stands_above < 0.0,
            Side::Lower => other_stands_above > 0.0,
        };
        moves
            && pattern.stance.is_none_or(|stance| stance == situation.circumstances.stance)
            && inside(pattern.liking, liking)
            && inside(pattern.status_gap, other_stands_above.abs())
            && inside(pattern.tension, situation.tension)
    })
}

fn posture_for(temper: Mood, knowledge: &Knowledge) -> Option<&String> {
    let postures = knowledge.mannerisms.iter().filter(|mannerism| mannerism.on == Occasion::Posture);
    let best = postures.max_by(|a, b| a.mood.agreement(temper).total_cmp(&b.mood.agreement(temper)));
    best.map(|mannerism| &mannerism.clip)
}

/// An actor reconsiders its bearing as the scene opens, and after each of its beats.
pub fn carry_themselves(
    situation: Res<Situation>,
    knowledge: Res<SharedKnowledge>,
    people: People,
    mut record: ResMut<Record>,
    mut actors: Query<Carrying>,
) {
    let now = situation.now;
    let is_due = |agenda: &Agenda, bearing: &Bearing| now == Millis::ZERO || agenda.recent.len() != bearing.beats;
    if !actors.iter().any(|actor| is_due(actor.agenda, actor.bearing)) {
        return;
    }
    let mut members = BTreeMap::new();
    for actor in &actors {
        let member = PairMember {
            name: actor.persona.name.clone(),
            relations: actor.relations.clone(),
            temper: actor.emotions.temper(&knowledge),
            posture: actor.bearing.posture.0.and_then(|number| Some(record.cue(number)?.name().into_owned())),
        };
        members.insert(actor.entity, member);
    }
    for mut actor in actors.iter_mut().filter(|actor| is_due(actor.agenda, &actor.bearing)) {
        let own = &members[&actor.entity];
        let partner = actor.attention.partner.and_then(|partner| people.get(partner)).filter(|other| other.is_present);
        let pattern =
            partner.as_ref().and_then(|other| pattern_for(own, &members[&other.entity], &situation, &knowledge));
        let listened_to = partner.filter(|other| other.speaking.at(now));
        actor.bearing.beats = actor.agenda.recent.len();
        actor.bearing.voice = pattern.map_or(Prosody::default(), |pattern| pattern.voice);
        actor.bearing.gap = pattern.map_or(0.0, |pattern| pattern.gap);
        actor.attention.eye_contact = pattern.map_or(0.0, |pattern| pattern.eye_contact);
        actor.expression.echo = pattern
            .zip(listened_to.as_ref())
            .map(|(pattern, other)| ShownFace { strength: other.face.strength * pattern.echo, ..*other.face });
        if let Some(beat) = record.beats.iter_mut().rfind(|beat| beat.actor == own.name) {
            beat.why.pattern = pattern.map(|pattern| pattern.name.clone());
        }

        let mirrored = listened_to.and_then(|other| members[&other.entity].posture.as_ref());
        let in_pattern = pattern.and_then(|pattern| pattern.posture.as_ref().or(mirrored));
        let by_temper = CALM_POSTURE + own.temper.agreement(own.temper).sqrt() * POSTURE_BY_TEMPER;
        let strength = by_temper.min(1.0) * actor.persona.showing(situation.circumstances.style).sqrt();
        let pose = |clip: Option<&String>, strength: f32| {
            let cue = knowledge.cue(&own.name, clip?, now, actor.agenda.effort())?;
            Some(Cue { end: if knowledge.is_pose(&cue) { OPEN } else { cue.end }, strength, ..cue })
        };
        let posture = pose(in_pattern.or(posture_for(own.temper, &knowledge)), strength);
        let head = pose(pattern.and_then(|pattern| pattern.head.as_ref()), strength * HEAD_SHARE);
        actor.bearing.posture.change_to(posture, &mut record, now);
        actor.bearing.head.change_to(head, &mut record, now);
    }
}
