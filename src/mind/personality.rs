//! Who a character is: traits, desires and relationships.

use crate::knowledge::{
    Action, CompanyActor, GESTURING, Gesture, GestureKind, Knowledge, Learning, Matcher, Sense, Taste,
};
use crate::reading::CastMember;
use crate::vocabulary::{
    AgeGroup, Chance, Desire, Effort, Feelings, Kin, OF_AGE, Relation, Sex, Style, Trait, Traits, VariantArray,
    Weights, fuzzy_or, mix,
};
use bevy::prelude::Component;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How much more is shown at the height of extraversion, or of an actor's own expressiveness.
const OUTGOING_GAIN: f32 = 0.15;
const RESTRAINED_SHOWING: f32 = 0.68;
const EXAGGERATED_SHOWING: f32 = 1.4;
/// The faintest thing that an average character notices, and how far each trait lowers that.
const USUALLY_NOTICED: f32 = 0.22;
const OPEN_ALERTNESS: f32 = 0.1;
const NEUROTIC_ALERTNESS: f32 = 0.08;
/// How much an actor's own Effort counts beside that of its feelings.
const OWN_EFFORT: f32 = 0.7;
/// The standard deviation of Effort from beat to beat, and what full openness adds to it.
const EFFORT_SPREAD: f32 = 0.1;
const OPEN_SPREAD: f32 = 0.04;
const AVERAGE_DESIRE: f32 = 0.5;
/// How far acting on a desire satisfies it. The others return by as much.
const SATISFACTION: f32 = 0.12;
/// What full agreeableness adds to the usual liking for somebody.
const AGREEABLE_LIKING: f32 = 0.12;
// The share of the way that the greatest deed moves liking, and that it raises or mends a grudge.
const LIKING_STEP: f32 = 0.22;
const GRUDGE_STEP: f32 = 0.35;
const FORGIVING_STEP: f32 = 0.5;

/// An actor in a role. Nothing in it changes during a take.
#[derive(Component, Debug, Clone, bevy::prelude::Deref)]
pub struct Persona(Arc<Profile>);

#[derive(Debug)]
pub struct Profile {
    pub name: String,
    pub actor: CompanyActor,
    pub traits: Traits,
    pub age: AgeGroup,
    pub years: u32,
    pub is_minor: bool,
    pub sex: Sex,
    /// The mean of its Effort and Shape.
    pub effort: Effort,
    pub senses: Vec<Sense>,
    pub sense_words: Matcher,
    pub taste: Taste,
}

impl Persona {
    pub fn new(part: &CastMember, knowledge: &Knowledge, learning: &Learning) -> Self {
        let actor = knowledge.actor(&part.actor).cloned().unwrap_or_default();
        let traits = part.personality.clone();
        let effort = Trait::VARIANTS
            .iter()
            .fold(actor.effort, |sum, factor| sum.plus(knowledge.factor(*factor).effort, traits.lean(*factor)));
        let written =
            part.written.senses.iter().map(|(word, feels)| Sense { words: vec![word.clone()], feels: feels.clone() });
        let senses: Vec<Sense> = written.chain(actor.senses.iter().chain(&knowledge.senses).cloned()).collect();
        Self(Arc::new(Profile {
            name: part.name.clone(),
            age: AgeGroup::of(part.age),
            years: part.age as u32,
            is_minor: part.age < OF_AGE,
            sex: part.sex,
            sense_words: Matcher::new(senses.iter().map(|sense| &sense.words)),
            taste: Taste::new(learning, &actor.name, knowledge),
            actor,
            traits,
            effort,
            senses,
        }))
    }

    /// How much of what is felt is shown: about 1.
    pub fn showing(&self, style: Style) -> f32 {
        let own = 1.0
            + OUTGOING_GAIN * self.traits.lean(Trait::Extraversion)
            + OUTGOING_GAIN * self.actor.expressiveness.clamp(-1.0, 1.0);
        own * match style {
            Style::Restrained => RESTRAINED_SHOWING,
            Style::Natural => 1.0,
            Style::Exaggerated => EXAGGERATED_SHOWING,
        }
    }

    /// The faintest thing that is noticed: the open and the anxious miss little.
    pub fn notices(&self, salience: f32) -> bool {
        let by_openness = OPEN_ALERTNESS * self.traits.lean(Trait::Openness);
        let by_anxiety = NEUROTIC_ALERTNESS * self.traits.lean(Trait::Neuroticism);
        salience >= USUALLY_NOTICED - by_openness - by_anxiety
    }

    pub fn can(&self, action: &Action) -> bool {
        !self.actor.never.iter().any(|name| *name == action.name || action.families.contains(name))
    }

    /// Of its own accord. An actor that never does the family `gesturing` keeps its hands still.
    pub fn can_make(&self, gesture: &Gesture) -> bool {
        let is_barred = |name: &String| *name == gesture.name || name == GESTURING && gesture.kind != GestureKind::Rest;
        !self.actor.never.iter().any(is_barred)
    }

    /// How the actor moves now: its own mean, shifted by its feelings, and drawn with a spread that openness widens.
    pub fn effort(&self, felt: &Feelings, knowledge: &Knowledge, chance: &mut Chance) -> Effort {
        let share = 1.0 / felt.total().max(1.0);
        let mean = felt.iter().fold(Effort::default().plus(self.effort, OWN_EFFORT), |sum, (emotion, level)| {
            sum.plus(knowledge.emotion(emotion).effort, level * share)
        });
        let mut draw = || chance.normal(0.0, EFFORT_SPREAD + OPEN_SPREAD * self.traits.lean(Trait::Openness));
        mean.plus(
            Effort {
                space: draw(),
                weight: draw(),
                time: draw(),
                flow: draw(),
                spread: draw(),
                rise: draw(),
                advance: draw(),
            },
            1.0,
        )
    }
}

#[derive(Component, Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Desires {
    strength: Weights<Desire>,
    satiation: Weights<Desire>,
}

impl Desires {
    pub fn new(part: &CastMember, knowledge: &Knowledge) -> Self {
        let by_traits = |desire| {
            AVERAGE_DESIRE
                + knowledge
                    .desire(desire)
                    .traits
                    .iter()
                    .map(|(factor, weight)| weight * part.personality.lean(factor))
                    .sum::<f32>()
        };
        // A personality written for the role replaces the actor's own bent.
        let actors = knowledge
            .actor(&part.actor)
            .filter(|_| part.written.personality.is_empty())
            .map(|actor| actor.desires.clone());
        let given = part.written.desires.or(&actors.unwrap_or_default());
        let strength = Desire::VARIANTS
            .iter()
            .map(|&desire| (desire, given.find(desire).unwrap_or(by_traits(desire)).clamp(0.0, 1.0)));
        let mut strength: Weights<Desire> = strength.collect();
        strength.scale(|desire| f32::from(desire != Desire::Sex || part.age >= OF_AGE));
        Self { strength, satiation: Weights::default() }
    }

    pub fn strength(&self, desire: Desire) -> f32 {
        self.strength.get(desire)
    }

    /// How hard each desire presses: its strength, less what has lately satisfied it.
    pub fn urges(&self) -> Weights<Desire> {
        self.strength.iter().map(|(desire, strength)| (desire, strength * (1.0 - self.satiation.get(desire)))).collect()
    }

    /// Acting on a desire satisfies it a little, while the others return.
    pub fn satisfy(&mut self, desire: Desire) {
        self.satiation.scale(|_| 1.0 - SATISFACTION);
        self.satiation.stir(desire, SATISFACTION);
    }
}

/// How an actor stands to another now.
#[derive(Debug, Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct Bond {
    pub kin: Kin,
    pub liking: f32,
    pub status: f32,
    pub grudge: f32,
}

#[derive(Component, Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Relations {
    bonds: BTreeMap<String, Bond>,
    /// Towards anybody new.
    usual: Bond,
}

impl Relations {
    pub fn new(part: &CastMember, knowledge: &Knowledge) -> Self {
        let bond = |relation: &Relation| {
            let lore = knowledge.kin(relation.kin);
            let liking =
                relation.liking.unwrap_or(lore.liking + AGREEABLE_LIKING * part.personality.lean(Trait::Agreeableness));
            Bond {
                kin: relation.kin,
                liking: liking.clamp(-1.0, 1.0),
                status: relation.status.unwrap_or(lore.status).clamp(-1.0, 1.0),
                grudge: 0.0,
            }
        };
        Self {
            bonds: part.relations.iter().map(|(name, relation)| (name.clone(), bond(relation))).collect(),
            usual: bond(&Relation::default()),
        }
    }

    pub fn with(&self, other: Option<&String>) -> Bond {
        other.and_then(|name| self.bonds.get(name)).copied().unwrap_or(self.usual)
    }

    /// Moves liking and grudge by what the other has done: above 0 a kindness, below a wrong.
    pub fn remember(&mut self, other: &str, deed: f32) {
        let bond = self.bonds.entry(other.to_owned()).or_insert(self.usual);
        bond.liking = mix(bond.liking, deed.signum(), deed.abs().min(1.0) * LIKING_STEP);
        bond.grudge = if deed < 0.0 {
            fuzzy_or(bond.grudge, (-deed).min(1.0) * GRUDGE_STEP)
        } else {
            bond.grudge * (1.0 - deed.min(1.0) * FORGIVING_STEP)
        };
    }
}
