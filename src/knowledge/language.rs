//! What actors know of words: keywords, the phrasebook of directions, and words for people and places.
//!
//! Every `words` list holds phrases of whole words in any letter case. `*` at either end of a word stands for any
//! letters (`apolog*`), a lone `*` for any one word, and a leading `^` ties the phrase to the start of a sentence.

use crate::vocabulary::{
    Act, Desire, Display, Effort, Feelings, Hour, Kin, Look, Place, Prosody, Sight, Theme, Tone, Traits, named,
};
use serde::{Deserialize, Serialize};

/// Phrases that suggest an act, a tone or both.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Keywords {
    #[serde(default)]
    pub act: Option<Act>,
    #[serde(default)]
    pub tone: Option<Tone>,
    /// From 0 to 1: how often a line with one of the phrases is meant so.
    pub confidence: f32,
    pub words: Vec<String>,
}

/// A labelled line, for the readers to learn from. Written `act | tone | text` in a `.lines` file.
#[derive(Debug, Clone)]
pub struct Example {
    pub act: Act,
    pub tone: Tone,
    pub text: String,
}

named! {
    Movement { Enter, Exit }
}

/// What a direction asks of an actor, be it a parenthetical, an action line or the director's note.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Meaning {
    /// Feelings to stir (up to 1) or to quieten (down to −1).
    pub feels: Feelings,
    /// A display to wear, whatever is felt.
    pub shows: Option<Display>,
    /// Mask what is felt.
    pub hides: bool,
    /// Show what is felt, even where the actor would mask it.
    pub reveals: bool,
    pub intends: Option<Desire>,
    /// The act as which the line is played, or as which others take the deed.
    pub act: Option<Act>,
    /// An action of the repertoire.
    pub does: Option<String>,
    pub looks: Option<Sight>,
    pub manner: Effort,
    pub voice: Prosody,
    /// Seconds to wait before speaking or reacting. Below zero, the actor comes in early.
    pub wait: f32,
    /// From −1 (far smaller playing) to 1 (far larger).
    pub size: f32,
    /// From −1 (the hands keep still) to 1 (they are used far more).
    pub gesturing: f32,
    /// From −1 (far smaller gestures) to 1 (far larger).
    pub gesture_size: f32,
    /// Give up the pose that the arms are in.
    pub unfolds: bool,
    /// Who or what is pointed at, if it is neither the target nor the object.
    #[serde(skip_deserializing)]
    pub points_at: Option<String>,
    /// What the scene is about.
    pub theme: Option<Theme>,
    pub moves: Option<Movement>,
}

impl Meaning {
    /// The name of what it does, which is empty if that is nothing.
    pub fn action(&self) -> &str {
        self.does.as_deref().unwrap_or_default()
    }

    /// Lays a later direction over this one.
    pub fn absorb(&mut self, later: &Self) {
        later.feels.iter().for_each(|(emotion, change)| self.feels.add(emotion, change));
        self.shows = later.shows.or(self.shows);
        self.hides = later.hides || (self.hides && !later.reveals);
        self.reveals = later.reveals || (self.reveals && !later.hides);
        self.intends = later.intends.or(self.intends);
        self.act = later.act.or(self.act);
        self.does = later.does.clone().or(self.does.take());
        self.looks = later.looks.or(self.looks);
        self.manner = self.manner.plus(later.manner, 1.0);
        self.voice = self.voice.plus(later.voice, 1.0);
        self.wait += later.wait;
        self.size = (self.size + later.size).clamp(-1.0, 1.0);
        self.gesturing = if later.gesturing == 0.0 { self.gesturing } else { later.gesturing };
        self.gesture_size = (self.gesture_size + later.gesture_size).clamp(-1.0, 1.0);
        self.unfolds |= later.unfolds;
        self.points_at = later.points_at.clone().or(self.points_at.take());
        self.theme = later.theme.or(self.theme);
        self.moves = later.moves.or(self.moves);
    }

    /// The same direction, more or less so. A negative factor asks for the opposite, and drops what has none.
    pub fn scaled(&self, factor: f32) -> Self {
        let kept = if factor < 0.0 { Self::default() } else { self.clone() };
        Self {
            feels: self.feels.iter().map(|(emotion, change)| (emotion, (change * factor).clamp(-1.0, 1.0))).collect(),
            manner: Effort::default().plus(self.manner, factor),
            voice: Prosody::default().plus(self.voice, factor),
            wait: self.wait * factor,
            size: self.size * factor,
            gesturing: (self.gesturing * factor).clamp(-1.0, 1.0),
            gesture_size: self.gesture_size * factor,
            ..kept
        }
    }
}

named! {
    /// Where a phrase is understood: in a parenthetical, in an action line, or in the director's note.
    Context { Aside, Action, Note }
}

/// An entry of the phrasebook. Where phrases overlap in a text, the longest counts.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Phrase {
    pub words: Vec<String>,
    /// How it was understood, to follow "will": "play it angrier".
    pub says: String,
    #[serde(default)]
    pub means: Meaning,
    /// Makes this a modifier of the phrase after it: 1.5 for "very", −1 for "less".
    #[serde(default)]
    pub degree: Option<f32>,
    /// Understood everywhere if empty.
    #[serde(default)]
    pub only: Vec<Context>,
    /// Asked when the phrase is the director's and could mean several things.
    #[serde(default)]
    pub asks: Option<Question>,
    /// What is felt by somebody who wants to do it, and does not.
    #[serde(default)]
    pub urge: Feelings,
    /// It comes of an entry in `gesture_deeds`.
    #[serde(skip)]
    pub is_gesture: bool,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// `{actor}` stands for the character's name.
    pub text: String,
    /// Each answer, and what it means in place of the phrase's own meaning.
    pub answers: Vec<(String, Meaning)>,
}

/// Words that describe a person, in a character's name or introduction.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Description {
    pub words: Vec<String>,
    pub look: Look,
    pub personality: Traits,
    /// What somebody is to whoever calls them this ("Mum", "sir"), or has them as this ("her uncle").
    pub kin: Option<Kin>,
    /// How many generations older that somebody is, if `kin` does not say: 2 for a grandmother, −1 for a niece.
    pub generations: Option<i8>,
    /// A step-relation or an in-law, who bears no likeness.
    pub by_marriage: bool,
    /// Whoever is described by words with a title answers to any of them: a surgeon to "Doc".
    pub title: Option<String>,
    /// A first name: it counts in the character's own name only, and yields to any other evidence.
    pub name: bool,
}

/// Words of a scene heading.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setting {
    pub words: Vec<String>,
    pub place: Option<Place>,
    pub time: Option<Hour>,
}
