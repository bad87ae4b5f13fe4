//! Imperfect matching (thesis 5.1): how far a rule's condition lies from the situation.
//!
//! Each group of attributes misses by 0 to 1, and the distance is the weighted Euclidean length of the misses.

use super::experience::Experience;
use super::personality::Bond;
use super::{Persona, Situation};
use crate::knowledge::Condition;
use crate::vocabulary::*;

pub struct RuleContext<'a> {
    pub experience: &'a Experience,
    pub persona: &'a Persona,
    pub situation: &'a Situation,
    pub felt: &'a Feelings,
    pub bond: Bond,
    pub intention: Option<Desire>,
}

#[derive(Debug, Clone, Copy)]
pub struct Fit {
    pub distance: f32,
    /// How much of the situation the rule speaks of and gets right: a rule for this very case beats a general one.
    pub detail: f32,
}

impl Fit {
    /// Full favour, which a taught rule has, outweighs everything but a poor fit.
    pub fn closeness(self, favour: f32) -> f32 {
        let favour = favour.clamp(0.0, 1.0);
        (1.0 + 0.3 * self.detail) * (0.6 * favour + 2.0 * favour.powi(4) - 3.0 * self.distance * (1.0 + favour)).exp()
    }
}

/// How far `value` falls short of being at least `wanted` (if that is above `middle`) or at most it.
fn shortfall(value: f32, wanted: f32, middle: f32) -> f32 {
    (if wanted > middle { wanted - value } else { value - wanted } / 0.35).clamp(0.0, 1.0)
}

fn among<T: PartialEq>(wanted: &[T], value: T) -> Option<f32> {
    (!wanted.is_empty()).then(|| f32::from(!wanted.contains(&value)))
}

impl RuleContext<'_> {
    pub fn fit(&self, when: &Condition) -> Fit {
        let Self { experience, persona, situation, felt, bond, intention } = self;
        let groups = [
            (2.0, among(&when.role, experience.role)),
            (1.0, when.acts.iter().map(|act| 1.0 - experience.acts.get(*act)).reduce(f32::min)),
            (9.0, (!when.actors.is_empty()).then(|| f32::from(!when.actors.contains(&persona.actor.name)))),
            (1.0, among(&when.stimulus, experience.stimulus)),
            (0.6, intention.and_then(|intention| among(&when.intentions, intention))),
            (
                0.7,
                when.feels
                    .iter()
                    .map(|(emotion, least)| (1.0 - felt.get(emotion) / least.max(0.01)).max(0.0))
                    .reduce(f32::max),
            ),
            (
                0.6,
                when.traits
                    .iter()
                    .map(|(factor, level)| shortfall(persona.traits.level(factor), level, 0.5))
                    .reduce(f32::max),
            ),
            (0.6, when.liking.map(|liking| shortfall(bond.liking, liking, 0.0))),
            (0.6, when.status.map(|status| shortfall(bond.status, status, 0.0))),
            (0.7, among(&when.kin, bond.kin)),
            (0.5, among(&when.theme, situation.circumstances.theme)),
            (0.4, among(&when.place, situation.circumstances.place)),
            (0.4, among(&when.time, situation.circumstances.time)),
            (0.6, among(&when.age, persona.age)),
            (0.6, among(&when.sex, persona.sex)),
            (0.5, when.tension.map(|tension| shortfall(situation.tension, tension, 0.5))),
            (0.7, when.repeats.map(|least| f32::from(experience.repeats < least))),
            (1.0, when.lie.map(|lie| f32::from(lie != experience.lie))),
        ];
        let misses = || groups.iter().filter_map(|(weight, miss)| Some((*weight, (*miss)?)));
        Fit {
            distance: misses().map(|(weight, miss): (f32, f32)| (weight * miss).powi(2)).sum::<f32>().sqrt(),
            detail: misses().map(|(weight, miss)| weight.min(1.0) * (1.0 - miss)).sum(),
        }
    }
}

/// Keeps what lies within the threshold. With nothing there, the nearest serves: there is never a gap.
pub fn within<T>(options: &mut Vec<(T, Fit)>, threshold: f32) {
    let nearest = options.iter().map(|(_, fit)| fit.distance).fold(f32::INFINITY, f32::min);
    options.retain(|(_, fit)| fit.distance <= threshold.max(nearest));
}
