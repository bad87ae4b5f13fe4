//! A beat: what one actor felt and decided at one moment, and why.

use crate::knowledge::is_default;
use crate::vocabulary::{Act, Anchor, Desire, Display, Feelings, Millis, Role, Weights};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Beat {
    /// `None` for a wordless moment.
    pub line: Option<usize>,
    pub actor: String,
    pub role: Role,
    pub emotions: Feelings,
    pub display: Display,
    pub intention: Desire,
    pub action: String,
    pub rule: String,
    pub time: Millis,
    /// The act as which the moment was taken.
    pub act: Act,
    /// A wordless moment's number, counted from 1 through the whole script.
    #[serde(default, skip_serializing_if = "is_default")]
    pub moment: Option<usize>,
    pub anchor: Anchor,
    pub directed: bool,
    /// Each change of display within the line.
    #[serde(default)]
    pub turns: Vec<Turn>,
    pub why: Why,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// Counted from 0.
    pub word: usize,
    pub time: Millis,
    pub display: Display,
}

impl Beat {
    pub(super) fn times(&mut self) -> Vec<&mut Millis> {
        self.turns.iter_mut().map(|turn| &mut turn.time).chain([&mut self.time]).collect()
    }

    /// "BEN glares at ADA, showing anger".
    pub fn summary(&self) -> String {
        let does: Vec<&str> = self.why.plan.iter().map(|(_, says)| says.as_str()).collect();
        let does = if does.is_empty() { "keeps still".to_owned() } else { does.join(", then ") };
        let face = match (self.why.masked, self.display) {
            (Some(hidden), Display::Neutral) => format!("hiding {hidden}"),
            (Some(hidden), worn) => format!("hiding {hidden} behind {worn}"),
            (None, Display::Neutral) => "showing nothing".to_owned(),
            (None, shown) => format!("showing {shown}"),
        };
        let turns: String = self.turns.iter().map(|turn| format!(", then {}", turn.display)).collect();
        format!("{} {does}, {face}{turns}", self.actor)
    }
}

/// The chain from percept to action.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Why {
    pub percept: String,
    /// Beliefs formed or revised, with their confidence.
    pub beliefs: Vec<(String, f32)>,
    /// Each step that stirred a feeling, in plain words.
    pub feelings: Vec<String>,
    /// The objective, its obstacle and the present tactic.
    pub objective: String,
    /// How hard each desire presses.
    pub desires: Weights<Desire>,
    /// The best first.
    pub intentions: Vec<Pertinence>,
    /// Actions that fitted the situation, and not the character.
    pub filtered: Vec<String>,
    /// The chosen rule, then the runners-up.
    pub candidates: Vec<Candidate>,
    /// The plan's actions, by name and in plain words.
    pub plan: Vec<(String, String)>,
    /// How strongly each display is shown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub face: Weights<Display>,
    /// The display that a mask hides.
    pub masked: Option<Display>,
    pub pattern: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Pertinence {
    pub intention: Desire,
    pub pertinence: f32,
    pub rules: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub rule: String,
    pub does: Vec<String>,
    pub distance: f32,
    pub confidence: f32,
}
