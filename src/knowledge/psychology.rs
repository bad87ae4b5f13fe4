//! What actors know of people: what acts mean, what emotions do, what characters want.

use crate::vocabulary::{
    Act, Desire, Display, Effort, Emotion, Feelings, Kin, Mood, Prosody, Role, Stance, Theme, Tone, Trait, Weights,
    named,
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How an act or an event is appraised (OCC). All degrees run from −1 to 1.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Impact {
    /// How desirable it is for whoever it is aimed at.
    pub for_target: f32,
    /// How desirable it is, or the news in it, for whoever does it.
    pub for_agent: f32,
    /// How praiseworthy the doer is, for doing it or for what it admits.
    pub conduct: f32,
    /// How praiseworthy it makes the target out to be.
    pub verdict: f32,
    /// How appealing it makes the doer. This moves the target's liking.
    pub appeal: f32,
    /// The desire at stake: the stronger it is in somebody, the harder this lands.
    pub touches: Option<Desire>,
    /// From 0 to 1.
    pub surprise: f32,
    /// What it adds to the scene's tension.
    pub tension: f32,
    /// Something that may now come to pass.
    pub prospect: Option<Prospect>,
}

/// Grounds for hope or fear, and the later acts of the other party that settle them.
#[derive(Debug, Clone, serde::Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prospect {
    /// Whose it is: `speaker` or `addressee`.
    pub of: Role,
    pub desirability: f32,
    pub confirmed_by: Vec<Act>,
    pub ended_by: Vec<Act>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActLore {
    pub act: Act,
    /// From 0 to 1: how much rarer it is in scripts than among the example lines.
    #[serde(default)]
    pub rarity: f32,
    /// To stand between two names: "mocks", "pleads with".
    pub verb: String,
    /// The tone in which it is usually said.
    pub tone: Tone,
    pub impact: Impact,
    /// Acts that often answer it.
    #[serde(default)]
    pub answers: Vec<Act>,
    /// Seconds of hesitation before it: bad news comes late, a retort early.
    #[serde(default)]
    pub delay: f32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EmotionLore {
    pub emotion: Emotion,
    pub mood: Mood,
    /// Seconds in which it halves.
    pub half_life: f32,
    pub displays: Weights<Display>,
    /// How it shifts movement.
    pub effort: Effort,
    /// What it cools into.
    #[serde(default)]
    pub becomes: Option<Emotion>,
}

/// The feelings and delivery that a line's tone brings to its speaker.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToneLore {
    pub tone: Tone,
    pub feels: Feelings,
    pub shows: Display,
    /// What shows instead, with an act that the writer states.
    #[serde(default)]
    pub shows_with: BTreeMap<Act, Display>,
    /// How good or bad it is to be told something in this tone, from −1 to 1.
    #[serde(default)]
    pub news: f32,
    pub voice: Prosody,
}

/// How many times likelier a tone is in a line with such marks. What is left out does not matter.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TonePrior {
    pub tone: Tone,
    pub exclaims: Option<bool>,
    pub asks: Option<bool>,
    pub trails_off: Option<bool>,
    pub short: Option<bool>,
    pub times: f32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DesireLore {
    pub desire: Desire,
    /// To follow "wants to": "get even".
    pub aim: String,
    /// What each trait, from −1 to 1, adds to the desire's strength of 0.5.
    pub traits: Weights<Trait>,
}

/// How a trait at its height shifts the mean of an actor's Effort and Shape.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TraitLore {
    pub factor: Trait,
    pub effort: Effort,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KinLore {
    pub kin: Kin,
    pub liking: f32,
    pub status: f32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ThemeLore {
    pub theme: Theme,
    /// The acts that mark it.
    pub acts: Vec<Act>,
    /// The share of a scene's lines that must have such acts.
    pub share: f32,
    /// The tension at which it rests, from 0 to 1.
    pub tension: f32,
    pub stance: Stance,
    /// What everybody in it feels, all through it.
    #[serde(default)]
    pub feels: Feelings,
}

/// Something that a character can want from a scene.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Objective {
    /// To follow "wants to": "win the argument".
    pub name: String,
    /// Recognises an objective in a writer's own words.
    pub words: Vec<String>,
    /// A character whose lines have these acts is taken to want it.
    pub acts: Vec<Act>,
    /// The usual obstacle. `{other}` stands for the opponent.
    pub obstacle: String,
    /// Intentions to try in turn: each gives way to the next when it fails.
    pub tactics: Vec<Desire>,
    /// The opponent's acts that mean success, and failure.
    pub advanced_by: Vec<Act>,
    pub blocked_by: Vec<Act>,
}

/// Sense memory: sights, sounds and smells that bring feelings with them, whether met or only mentioned.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sense {
    pub words: Vec<String>,
    pub feels: Feelings,
}

named! {
    /// Which of a pair a pattern moves.
    Side { Both, Higher, Lower }
}

/// A way in which two actors fall in with each other.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pattern {
    pub name: String,
    #[serde(default)]
    pub stance: Option<Stance>,
    /// The ranges, as (least, most), of their mean liking, the gap in their status and the scene's tension.
    pub liking: (f32, f32),
    pub status_gap: (f32, f32),
    pub tension: (f32, f32),
    pub moves: Side,
    /// A posture to take. With none, the listener takes the speaker's.
    #[serde(default)]
    pub posture: Option<String>,
    #[serde(default)]
    pub head: Option<String>,
    /// The share of the partner's display that is caught.
    #[serde(default)]
    pub echo: f32,
    /// Added to the share of time spent looking at the partner.
    #[serde(default)]
    pub eye_contact: f32,
    #[serde(default)]
    pub voice: Prosody,
    /// Seconds added to the gap before speaking.
    #[serde(default)]
    pub gap: f32,
}
