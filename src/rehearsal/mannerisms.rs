//! What keeps a bust alive between decisions: accents on stressed words, a listener's nods, and small idle movements.

use super::pairs::Bearing;
use crate::knowledge::Occasion;
use crate::mind::{Agenda, Emotions, Lore, Persona, Record, Situation};
use crate::take::Cue;
use crate::vocabulary::*;
use crate::voice::Delivery;
use bevy::prelude::{Query, Res, ResMut};

/// A movement peaks on its syllable, so it starts this long before.
const WIND_UP: Millis = Millis(200);
const BETWEEN_ACCENTS: Millis = Millis(650);

pub struct Habits<'a> {
    pub name: &'a str,
    pub lore: &'a Lore,
    pub record: &'a mut Record,
    pub temper: Mood,
    pub effort: Effort,
    pub showing: f32,
    pub chance: &'a mut Chance,
}

impl Habits<'_> {
    fn play(&mut self, occasion: Occasion, start: Millis, strength: f32) {
        let clip = self.lore.mannerism(occasion, self.temper, self.chance);
        if let Some(cue) = clip.and_then(|clip| self.lore.cue(self.name, clip, start.max(Millis::ZERO), self.effort)) {
            let strength = (strength * self.showing * self.chance.between(0.75, 1.15)).min(1.3);
            self.record.add(Cue { strength, ..cue });
        }
    }

    pub fn speak(&mut self, delivery: &Delivery, start: Millis) {
        self.play(Occasion::Breath, start - Millis(420), 0.7);
        let (energy, mut last) = (0.75 + 0.5 * self.temper.arousal(), Millis(-10_000));
        for &(time, marked) in &delivery.accents {
            if marked || (time - last > BETWEEN_ACCENTS && self.chance.happens(0.75)) {
                last = time;
                self.play(Occasion::Stress, start + time - WIND_UP, if marked { 1.3 } else { energy });
                if marked || self.chance.happens(0.4) {
                    self.play(Occasion::Emphasis, start + time - WIND_UP, if marked { 1.1 } else { 0.6 * energy });
                }
            }
        }
        for (end, _) in delivery.phrase_ends.iter().filter(|(_, asks)| *asks) {
            self.play(Occasion::Question, start + *end - Millis(450), 0.9);
        }
    }

    /// Listeners answer at phrase ends, except where their real reaction falls.
    pub fn listen(&mut self, delivery: &Delivery, start: Millis, reacts_at: Millis, role: Role) {
        let phrase_ends = delivery.phrase_ends.iter().rev().skip(1).map(|(end, _)| start + *end);
        for time in phrase_ends.chain([start + Millis(500)]) {
            let is_clear = time < reacts_at - Millis(900) || time > reacts_at + Millis(1600);
            if is_clear && self.chance.happens(if role == Role::Addressee { 0.7 } else { 0.3 }) {
                self.play(Occasion::Listening, time - Millis(100), 0.55);
            }
        }
    }
}

pub fn fill_lulls(
    situation: Res<Situation>,
    lore: Res<Lore>,
    mut record: ResMut<Record>,
    mut actors: Query<(&Persona, &Emotions, &Agenda, &mut Bearing)>,
) {
    let now = situation.now;
    for (persona, emotions, agenda, mut bearing) in &mut actors {
        if !agenda.is_idle() || situation.is_speaking(&persona.name) {
            bearing.still_since = now;
        } else if now - bearing.still_since > Millis(2200) {
            let mut chance = Chance::new(
                situation.seed,
                &["lull", &persona.name, &agenda.recent.join(" "), &bearing.lulls.to_string()],
            );
            (bearing.still_since, bearing.lulls) =
                (now + Millis::from_seconds(chance.between(0.5, 2.5)), bearing.lulls + 1);
            let (temper, effort) = (emotions.temper(&lore), agenda.effort());
            Habits {
                name: &persona.name,
                lore: &lore,
                record: &mut record,
                temper,
                effort,
                showing: 1.0,
                chance: &mut chance,
            }
            .play(Occasion::Idle, now, 0.55);
        }
    }
}
