//! What keeps a bust alive between decisions: accents on stressed words, a listener's nods, and small idle movements.

use super::pairs::Bearing;
use crate::knowledge::Occasion;
use crate::mind::{Agenda, Emotions, Persona, Record, SharedKnowledge, Situation, Speaking};
use crate::take::Cue;
use crate::vocabulary::{Chance, Effort, Millis, Mood, Role};
use crate::voice::Delivery;
use bevy::prelude::{Query, Res, ResMut};

// Each movement starts this long before the moment that it marks.
const BREATH_AHEAD: Millis = Millis(420);
const ACCENT_AHEAD: Millis = Millis(200);
const QUESTION_AHEAD: Millis = Millis(450);
const NOD_AHEAD: Millis = Millis(100);

// The strength of each. Any one is between the weakest and the strongest share of that.
const BREATH_STRENGTH: f32 = 0.7;
const CALM_ACCENT_STRENGTH: f32 = 0.75;
const ACCENT_BY_AROUSAL: f32 = 0.5;
const MARKED_EMPHASIS_STRENGTH: f32 = 1.1;
const EMPHASIS_SHARE_OF_ACCENT: f32 = 0.6;
const QUESTION_STRENGTH: f32 = 0.9;
const QUIET_STRENGTH: f32 = 0.55;
const GREATEST_STRENGTH: f32 = 1.3;
const WEAKEST_SHARE: f32 = 0.75;
const STRONGEST_SHARE: f32 = 1.15;

const BETWEEN_ACCENTS: Millis = Millis(650);
const ACCENT_CHANCE: f32 = 0.75;
const EMPHASIS_CHANCE: f32 = 0.4;
const ADDRESSEE_NOD_CHANCE: f32 = 0.7;
const BYSTANDER_NOD_CHANCE: f32 = 0.3;
/// A listener may first acknowledge a line this far into it, and keeps clear of its real reaction.
const FIRST_NOD: Millis = Millis(500);
const CLEAR_BEFORE_REACTION: Millis = Millis(900);
const CLEAR_AFTER_REACTION: Millis = Millis(1600);

/// An actor stirs after this much stillness, and then rests for a while more.
const STILLNESS: Millis = Millis(2200);
const SHORTEST_REST_SECONDS: f32 = 0.5;
const LONGEST_REST_SECONDS: f32 = 2.5;

pub struct Habits<'a> {
    pub name: &'a str,
    pub knowledge: &'a SharedKnowledge,
    pub record: &'a mut Record,
    pub temper: Mood,
    pub effort: Effort,
    pub showing: f32,
    pub chance: Chance,
}

impl Habits<'_> {
    fn play(&mut self, occasion: Occasion, start: Millis, strength: f32) {
        let Some(clip) = self.knowledge.mannerism(occasion, self.temper, &mut self.chance) else { return };
        let Some(cue) = self.knowledge.cue(self.name, clip, start.max(Millis::ZERO), self.effort) else { return };
        let strength = strength * self.showing * self.chance.between(WEAKEST_SHARE, STRONGEST_SHARE);
        self.record.add(Cue { strength: strength.min(GREATEST_STRENGTH), ..cue });
    }

    pub fn speak(&mut self, delivery: &Delivery, start: Millis) {
        self.play(Occasion::Breath, start - BREATH_AHEAD, BREATH_STRENGTH);
        let energy = CALM_ACCENT_STRENGTH + ACCENT_BY_AROUSAL * self.temper.arousal();
        let mut last: Option<Millis> = None;
        for &(time, is_marked) in &delivery.accents {
            let begins = start + time - ACCENT_AHEAD;
            if is_marked {
                self.play(Occasion::Stress, begins, GREATEST_STRENGTH);
                self.play(Occasion::Emphasis, begins, MARKED_EMPHASIS_STRENGTH);
                last = Some(time);
            } else if last.is_none_or(|last| time - last > BETWEEN_ACCENTS) && self.chance.happens(ACCENT_CHANCE) {
                self.play(Occasion::Stress, begins, energy);
                if self.chance.happens(EMPHASIS_CHANCE) {
                    self.play(Occasion::Emphasis, begins, EMPHASIS_SHARE_OF_ACCENT * energy);
                }
                last = Some(time);
            }
        }
        for (end, _) in delivery.phrase_ends.iter().filter(|(_, asks)| *asks) {
            self.play(Occasion::Question, start + *end - QUESTION_AHEAD, QUESTION_STRENGTH);
        }
    }

    /// Listeners answer at phrase ends, except where their real reaction falls.
    pub fn listen(&mut self, delivery: &Delivery, start: Millis, reacts_at: Millis, role: Role) {
        let phrase_ends = delivery.phrase_ends.iter().rev().skip(1).map(|(end, _)| start + *end);
        let chance = if role == Role::Addressee { ADDRESSEE_NOD_CHANCE } else { BYSTANDER_NOD_CHANCE };
        for time in phrase_ends.chain([start + FIRST_NOD]) {
            let is_clear = time < reacts_at - CLEAR_BEFORE_REACTION || time > reacts_at + CLEAR_AFTER_REACTION;
            if is_clear && self.chance.happens(chance) {
                self.play(Occasion::Listening, time - NOD_AHEAD, QUIET_STRENGTH);
            }
        }
    }
}

pub fn fill_lulls(
    situation: Res<Situation>,
    knowledge: Res<SharedKnowledge>,
    mut record: ResMut<Record>,
    mut actors: Query<(&Persona, &Emotions, &Agenda, &Speaking, &mut Bearing)>,
) {
    let now = situation.now;
    for (persona, emotions, agenda, speaking, mut bearing) in &mut actors {
        if !agenda.is_idle() || speaking.at(now) {
            bearing.still_since = now;
        } else if now - bearing.still_since > STILLNESS {
            let key = ["lull", &persona.name, &agenda.recent.join(" "), &bearing.lulls.to_string()];
            let mut chance = Chance::new(situation.seed, &key);
            bearing.still_since =
                now + Millis::from_seconds(chance.between(SHORTEST_REST_SECONDS, LONGEST_REST_SECONDS));
            bearing.lulls += 1;
            let mut habits = Habits {
                name: &persona.name,
                knowledge: &knowledge,
                record: &mut record,
                temper: emotions.temper(&knowledge),
                effort: agenda.effort(),
                showing: 1.0,
                chance,
            };
            habits.play(Occasion::Idle, now, QUIET_STRENGTH);
        }
    }
}
