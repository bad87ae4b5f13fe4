//! Personality, desires and relationships.

use super::Weights;
use serde::{Deserialize, Serialize};

named! {
    /// Reiss's 16 basic desires, which also name the intentions. His own words are accepted too.
    Desire {
        #[serde(alias = "acceptance")] #[strum(to_string = "avoid_criticism", serialize = "acceptance")] AvoidCriticism,
        #[serde(alias = "eating")] #[strum(to_string = "sustenance", serialize = "eating")] Sustenance,
        #[serde(alias = "honor")] #[strum(to_string = "moral_behavior", serialize = "honor")] MoralBehavior,
        #[serde(alias = "independence")] #[strum(to_string = "self_reliance", serialize = "independence")] SelfReliance,
        #[serde(alias = "physical_activity")]
        #[strum(to_string = "muscle_movement", serialize = "physical_activity")] MuscleMovement,
        #[serde(alias = "romance")] #[strum(to_string = "sex", serialize = "romance")] Sex,
        #[serde(alias = "social_contact")]
        #[strum(to_string = "peer_companionship", serialize = "social_contact")] PeerCompanionship,
        #[serde(alias = "tranquility")] #[strum(to_string = "safety", serialize = "tranquility")] Safety,
        #[serde(alias = "curiosity")] #[strum(to_string = "thinking", serialize = "curiosity")] Thinking,
        #[serde(alias = "family")] #[strum(to_string = "raise_children", serialize = "family")] RaiseChildren,
        #[serde(alias = "idealism")] #[strum(to_string = "better_world", serialize = "idealism")] BetterWorld,
        #[serde(alias = "order")] #[strum(to_string = "structure", serialize = "order")] Structure,
        #[serde(alias = "power")] #[strum(to_string = "influence", serialize = "power")] Influence,
        #[serde(alias = "saving")] #[strum(to_string = "collection", serialize = "saving")] Collection,
        #[serde(alias = "status")] #[strum(to_string = "social_standing", serialize = "status")] SocialStanding,
        #[serde(alias = "vengeance")] #[strum(to_string = "get_even", serialize = "vengeance")] GetEven,
    }
}

named! {
    /// The five factors of personality (OCEAN).
    Trait { Openness, Conscientiousness, Extraversion, Agreeableness, Neuroticism }
}

/// Each trait from 0 to 1. One that is left out is average.
pub type Traits = Weights<Trait>;

impl Traits {
    pub fn level(&self, factor: Trait) -> f32 {
        self.find(factor).unwrap_or(0.5)
    }

    /// The trait from −1 to 1.
    pub fn lean(&self, factor: Trait) -> f32 {
        self.level(factor) * 2.0 - 1.0
    }
}

named! {
    /// What the other person is to this one.
    #[derive(Default)]
    Kin { #[default] Acquaintance, Stranger, Friend, Rival, Parent, Child, Sibling, Relative, Partner, Boss, Employee }
}

impl Kin {
    pub fn is_family(self) -> bool {
        matches!(self, Self::Parent | Self::Child | Self::Sibling | Self::Relative)
    }

    /// What this person is to the other.
    pub fn inverse(self) -> Self {
        match self {
            Self::Parent => Self::Child,
            Self::Child => Self::Parent,
            Self::Boss => Self::Employee,
            Self::Employee => Self::Boss,
            mutual => mutual,
        }
    }
}

/// How a character stands to another. What is left out follows from the kinship.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Relation {
    pub kin: Kin,
    /// From −1 (loathes the other) to 1.
    pub liking: Option<f32>,
    /// From −1 (the other stands below) to 1 (above).
    pub status: Option<f32>,
}
