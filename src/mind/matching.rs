//! Imperfect matching (thesis 5.1): how far a rule's condition lies from the situation.
//!
//! Each attribute misses by 0 to 1, and the distance is the Euclidean length of the misses, as the knowledge weighs them.

use super::experience::Experience;
use super::personality::Bond;
use super::{Persona, Situation};
use crate::knowledge::{Attribute, Condition, Knowledge};
use crate::vocabulary::{Desire, Emotion, Feelings, VariantArray};

/// A level that falls short by this much misses wholly.
const WHOLE_MISS: f32 = 0.35;
/// The level of a trait, or of tension, that is neither high nor low.
const MIDDLE_LEVEL: f32 = 0.5;
const LEAST_FEELING_ASKED: f32 = 0.01;
// Closeness: what each attribute that a rule gets right adds, and how favour and distance count in its exponent.
const DETAIL_BONUS: f32 = 0.3;
const FAVOUR_BONUS: f32 = 0.6;
const FULL_FAVOUR_BONUS: f32 = 2.0;
const DISTANCE_PENALTY: f32 = 3.0;

pub struct RuleContext<'a> {
    pub experience: &'a Experience,
    pub persona: &'a Persona,
    pub situation: &'a Situation,
    pub knowledge: &'a Knowledge,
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
        let bonus = FAVOUR_BONUS * favour + FULL_FAVOUR_BONUS * favour.powi(4);
        let penalty = DISTANCE_PENALTY * self.distance * (1.0 + favour);
        (1.0 + DETAIL_BONUS * self.detail) * (bonus - penalty).exp()
    }
}

/// How far `value` falls short of being at least `wanted` (if that is above `middle`) or at most it.
fn shortfall(value: f32, wanted: f32, middle: f32) -> f32 {
    let short = if wanted > middle { wanted - value } else { value - wanted };
    (short / WHOLE_MISS).clamp(0.0, 1.0)
}

fn miss_among<T: PartialEq>(wanted: &[T], value: &T) -> Option<f32> {
    (!wanted.is_empty()).then(|| f32::from(!wanted.contains(value)))
}

impl RuleContext<'_> {
    pub fn fit(&self, when: &Condition) -> Fit {
        let mut squares = 0.0;
        let mut detail = 0.0;
        for &attribute in Attribute::VARIANTS {
            if let Some(miss) = self.miss(when, attribute) {
                let weight = self.knowledge.matching(attribute).weight;
                squares += (weight * miss).powi(2);
                detail += weight.min(1.0) * (1.0 - miss);
            }
        }
        Fit { distance: f32::sqrt(squares), detail }
    }

    /// `None` where the condition says nothing of the attribute.
    fn miss(&self, when: &Condition, attribute: Attribute) -> Option<f32> {
        let Self { experience, persona, situation, felt, bond, intention, .. } = self;
        let feeling_miss =
            |(emotion, least): (Emotion, f32)| (1.0 - felt.get(emotion) / least.max(LEAST_FEELING_ASKED)).max(0.0);
        let trait_miss = |(factor, level)| shortfall(persona.traits.level(factor), level, MIDDLE_LEVEL);
        match attribute {
            Attribute::Role => miss_among(&when.role, &experience.role),
            Attribute::Acts => when.acts.iter().map(|act| 1.0 - experience.acts.get(*act)).reduce(f32::min),
            Attribute::Actors => miss_among(&when.actors, &persona.actor.name),
            Attribute::Stimulus => miss_among(&when.stimulus, &experience.stimulus),
            Attribute::Intentions => miss_among(&when.intentions, intention.as_ref()?),
            Attribute::Feels => when.feels.iter().map(feeling_miss).reduce(f32::max),
            Attribute::Traits => when.traits.iter().map(trait_miss).reduce(f32::max),
            Attribute::Liking => when.liking.map(|liking| shortfall(bond.liking, liking, 0.0)),
            Attribute::Status => when.status.map(|status| shortfall(bond.status, status, 0.0)),
            Attribute::Kin => miss_among(&when.kin, &bond.kin),
            Attribute::Theme => miss_among(&when.theme, &situation.circumstances.theme),
            Attribute::Place => miss_among(&when.place, &situation.circumstances.place),
            Attribute::Time => miss_among(&when.time, &situation.circumstances.time),
            Attribute::Age => miss_among(&when.age, &persona.age),
            Attribute::Sex => miss_among(&when.sex, &persona.sex),
            Attribute::Tension => when.tension.map(|tension| shortfall(situation.tension, tension, MIDDLE_LEVEL)),
            Attribute::Repeats => when.repeats.map(|least| f32::from(experience.repeats < least)),
            Attribute::Lie => when.lie.map(|lie| f32::from(lie != experience.lie)),
        }
    }
}

/// Keeps what lies within the threshold. With nothing there, the nearest serves: there is never a gap.
pub fn within<T>(options: &mut Vec<(T, Fit)>, threshold: f32) {
    let nearest = options.iter().map(|(_, fit)| fit.distance).fold(f32::INFINITY, f32::min);
    options.retain(|(_, fit)| fit.distance <= threshold.max(nearest));
}
