//! What is felt and what is shown.

use super::Weights;
use serde::{Deserialize, Serialize};

named! {
    /// The 22 emotions of Ortony, Clore and Collins.
    Emotion {
        HappyFor, Gloating, Hope, Satisfaction, Fear, Joy, Pride, Admiration, Gratification, Gratitude, Love,
        Resentment, Pity, Relief, FearConfirmed, Disappointment, Distress, Shame, Reproach, Remorse, Anger, Hate,
    }
}

named! {
    /// A facial display.
    #[derive(Default)]
    Display {
        #[default] Neutral, Happiness, Sadness, Surprise, Fear, Anger, Disgust, Contempt, Confusion, Interest, Pain,
    }
}

pub type Feelings = Weights<Emotion>;

/// Pleasure, arousal and dominance, each from −1 to 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Mood(pub f32, pub f32, pub f32);

impl Mood {
    pub fn pleasure(self) -> f32 {
        self.0
    }

    pub fn arousal(self) -> f32 {
        self.1
    }

    pub fn dominance(self) -> f32 {
        self.2
    }

    pub fn is_hostile(self) -> bool {
        self.pleasure() < 0.0 && self.dominance() > 0.0
    }

    pub fn plus(self, other: Self, share: f32) -> Self {
        let add = |a: f32, b: f32| (a + b * share).clamp(-1.0, 1.0);
        Self(add(self.0, other.0), add(self.1, other.1), add(self.2, other.2))
    }

    pub fn towards(self, other: Self, share: f32) -> Self {
        Self(super::mix(self.0, other.0, share), super::mix(self.1, other.1, share), super::mix(self.2, other.2, share))
    }

    pub fn agreement(self, other: Self) -> f32 {
        self.0 * other.0 + self.1 * other.1 + self.2 * other.2
    }
}

/// The strongest few, as "anger 0.60, shame 0.20".
pub fn describe_feelings(feelings: &Feelings) -> String {
    let felt = feelings.ranked().into_iter().filter(|(_, level)| *level >= 0.03).take(4);
    let felt: Vec<String> = felt.map(|(emotion, level)| format!("{} {level:.2}", super::spaced(emotion))).collect();
    if felt.is_empty() { "nothing much".to_owned() } else { felt.join(", ") }
}
