//! A turn: a change of feeling, look or action in the middle of a line.

use super::attention::{ASKED_LOOK, Lead};
use super::face::displays_of;
use super::{Agenda, Attention, Emotions, Expression, Record, SharedKnowledge, Situation};
use crate::knowledge::{Meaning, Need};
use crate::take::Turn;
use crate::vocabulary::{Display, Millis, Sight};
use bevy::prelude::{Entity, In, Query, Res, ResMut};

/// A bare pause longer than this is seen as a moment's thought.
const THOUGHTFUL_PAUSE_SECONDS: f32 = 0.3;
const SHORTEST_LOOK_SECONDS: f32 = 0.8;

pub struct DueTurn {
    pub actor: Entity,
    /// The number in the record of the speaker's beat for the line.
    pub beat: usize,
    pub word: usize,
    pub meaning: Meaning,
}

pub fn take_turn(
    In(DueTurn { actor, beat, word, meaning }): In<DueTurn>,
    situation: Res<Situation>,
    knowledge: Res<SharedKnowledge>,
    mut record: ResMut<Record>,
    mut actors: Query<(&mut Emotions, &mut Expression, &mut Agenda, &mut Attention)>,
) {
    let now = situation.now;
    let Ok((mut emotions, mut expression, mut agenda, mut attention)) = actors.get_mut(actor) else { return };
    emotions.make_way_for(&meaning.feels, &knowledge);
    for (emotion, level) in meaning.feels.iter() {
        emotions.stir(emotion, level, &knowledge);
    }
    if !meaning.feels.is_empty() || meaning.shows.is_some() || meaning.hides || meaning.reveals {
        let felt = displays_of(&emotions, expression.showing(), &knowledge);
        let asked = if meaning.hides { Some(Display::Neutral) } else { meaning.shows };
        let display = expression.turn_to(felt, asked, now);
        if let Some(beat) = record.beat_mut(beat) {
            beat.turns.push(Turn { word, time: now, display });
        }
    }
    if let Some(sight) = meaning.looks.filter(|_| record.beat(beat).is_some_and(|beat| beat.directed)) {
        attention.lead(Lead { sight, until: now + ASKED_LOOK, directed: true }, now);
    } else if let Some(sight) = meaning.looks.or((meaning.wait > THOUGHTFUL_PAUSE_SECONDS).then_some(Sight::Down)) {
        attention.glance(sight, Millis::from_seconds(meaning.wait.max(SHORTEST_LOOK_SECONDS)), now);
    }
    if let Some(action) = meaning.does.as_ref().and_then(|name| knowledge.repertoire.get(name)) {
        let mut action = action.clone();
        // The line goes on over it.
        action.needs.retain(|need| *need != Need::Silence);
        // Its gesture was timed with the line.
        action.gesture = None;
        agenda.interject(action, &mut record, now);
    }
}
