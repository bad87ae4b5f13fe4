//! The one model into which every script format is read.

use crate::storage::{Problem, Source};
use crate::vocabulary::{
    Act, Analysis, Anchor, Desire, Feelings, Look, Millis, Relation, Tone, Traits, Weights, named, spaced,
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

#[derive(Debug, Clone)]
pub struct Script {
    /// The text that the units' spans point into.
    pub source: Source,
    /// The RON scene, if one gave the cast and set.
    pub scene_file: Option<Source>,
    /// The folder in which the script's heads and recordings lie.
    pub folder: PathBuf,
    pub title: String,
    /// The title is written in the script, and is not just its file's name.
    pub is_titled: bool,
    pub language: Option<String>,
    pub pronounce: BTreeMap<String, String>,
    /// In order of first appearance.
    pub cast: Vec<(String, Character)>,
    /// The cues that are other names for one of the cast.
    pub aliases: BTreeMap<String, Alias>,
    pub set: Vec<Prop>,
    pub scenes: Vec<Scene>,
    /// Every movement, where the script leaves nothing to the actors.
    pub score: Option<super::Score>,
    pub form: super::Form,
    pub warnings: Vec<Problem>,
}

#[derive(Debug, Clone)]
pub struct Alias {
    /// The character's own name.
    pub of: String,
    pub billing: Option<Billing>,
    /// What the writer says of the character under this name.
    pub written: Character,
}

/// The time of life that a cue gives: `YOUNG PIP`, `PIP, AGE 10`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Billing {
    Years(u8),
    Child,
    Teenager,
    Young,
    Younger,
    Adult,
    Older,
    Old,
}

/// What the writer says of a character. Casting supplies the rest.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Character {
    /// The member of the company who plays it.
    pub actor: Option<String>,
    pub look: Look,
    /// A glTF or VRM file, in place of the look.
    pub head: Option<String>,
    /// A Piper voice, with `#speaker` if it has several, or `espeak:VARIANT`.
    pub voice: Option<String>,
    pub language: Option<String>,
    pub personality: Traits,
    pub desires: Weights<Desire>,
    /// What it feels as the script begins.
    pub feels: Feelings,
    pub objective: Option<String>,
    /// If this names a character, that is the opponent.
    pub obstacle: Option<String>,
    pub relations: BTreeMap<String, Relation>,
    /// Facts that it knows already, by the names that `[[tells: …]]` and `[[lie: …]]` give them.
    pub knows: Vec<String>,
    /// Beliefs in the rule language: `belief(episodic, propel(water, hurt, self)): 0.9`.
    pub beliefs: Vec<String>,
    /// Sense memory of its own: a word, and what it brings back.
    pub senses: BTreeMap<String, Feelings>,
}

impl Character {
    /// What this says, and what `other` says of everything else.
    pub fn or(&self, other: &Self) -> Self {
        let first_of = |own: &Option<String>, others: &Option<String>| own.clone().or(others.clone());
        Self {
            actor: first_of(&self.actor, &other.actor),
            look: self.look.or(&other.look),
            head: first_of(&self.head, &other.head),
            voice: first_of(&self.voice, &other.voice),
            language: first_of(&self.language, &other.language),
            personality: self.personality.or(&other.personality),
            desires: self.desires.or(&other.desires),
            feels: self.feels.or(&other.feels),
            objective: first_of(&self.objective, &other.objective),
            obstacle: first_of(&self.obstacle, &other.obstacle),
            relations: other
                .relations
                .iter()
                .chain(&self.relations)
                .map(|(name, relation)| (name.to_uppercase(), *relation))
                .collect(),
            knows: [&other.knows[..], &self.knows].concat(),
            beliefs: [&other.beliefs[..], &self.beliefs].concat(),
            senses: other.senses.clone().into_iter().chain(self.senses.clone()).collect(),
        }
    }
}

/// A smart object on the set.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Prop {
    pub object: String,
    /// The character before whom it stands.
    pub holder: Option<String>,
    pub attributes: BTreeMap<String, String>,
    /// The scene that it is in; unless given, all.
    pub scene: Option<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct Scene {
    pub heading: String,
    pub span: Range<usize>,
    /// Names the scene as a whole, for direction.
    pub anchor: Anchor,
    pub analysis: Analysis,
    /// The transitions and centred titles that open it. They are not played, but may say when it is.
    pub captions: Vec<String>,
    /// Every transition and centred title, with the place in the source of the unit that it comes before.
    pub notices: Vec<(usize, String)>,
    pub units: Vec<Unit>,
}

#[derive(Debug, Clone)]
pub struct Unit {
    pub anchor: Anchor,
    pub span: Range<usize>,
    pub content: Content,
}

#[derive(Debug, Clone)]
pub enum Content {
    Speech(Box<Speech>),
    /// An action line, still to be understood.
    Action(String),
    Staging(Staging),
}

/// A wordless moment that the writer has spelt out.
#[derive(Debug, Clone, PartialEq)]
pub enum Staging {
    Do { who: String, action: String, to: Option<String> },
    Event { object: String, event: String, by: Option<String>, on: Option<String> },
    Enter(String),
    Exit(String),
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Speech {
    /// Counted from 1 through the whole script.
    pub number: usize,
    pub speaker: String,
    pub billing: Option<Billing>,
    pub presence: Presence,
    /// The device over which it is heard, and that into which its speaker talks.
    pub medium: Option<super::Medium>,
    pub speaks_into: Option<super::Medium>,
    /// Spoken together with the speech before.
    pub dual: bool,
    pub words: Vec<Word>,
    /// Parentheticals, each with the index of the word that follows it.
    pub asides: Vec<(usize, String)>,
    pub notes: Annotations,
}

impl Speech {
    pub fn text(&self) -> String {
        self.words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

named! {
    /// Those on the set hear an off-screen voice, and not a voice-over.
    #[derive(Default)]
    Presence { #[default] OnScreen, OffScreen, VoiceOver }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Word {
    pub text: String,
    pub emphasised: bool,
}

/// What the writer's notes say of a speech. Each overrides the reading.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Annotations {
    /// What a game knows the line by.
    pub id: Option<String>,
    /// A name for a line with no ID, by its place. Nothing may hang on it, since an edit changes it.
    pub made_id: Option<String>,
    /// A director's note to its speaker.
    pub direction: Option<String>,
    pub acts: Weights<Act>,
    pub tone: Option<Tone>,
    pub to: Vec<String>,
    /// The subtext.
    pub means: Option<String>,
    pub lie: bool,
    /// Facts that the line tells or, if it is a lie, denies.
    pub facts: Vec<String>,
    pub wants: Option<String>,
    pub obstacle: Option<String>,
    /// Silences, each with the index of the word that follows it.
    pub pauses: Vec<(usize, Millis)>,
    pub language: Option<String>,
    pub voice: Option<String>,
    /// A recording to play in place of synthesis.
    pub audio: Option<String>,
}

impl Script {
    pub fn speeches(&self) -> impl Iterator<Item = (&Unit, &Speech)> {
        self.scenes.iter().flat_map(Scene::speeches)
    }
}

impl Scene {
    pub fn speeches(&self) -> impl Iterator<Item = (&Unit, &Speech)> {
        self.units.iter().filter_map(|unit| match &unit.content {
            Content::Speech(speech) => Some((unit, &**speech)),
            _ => None,
        })
    }
}

pub const NO_DIALOGUE: &str = "this script has no dialogue";

impl std::fmt::Display for Staging {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Do { who, action, .. } => write!(f, "{who}: {}", spaced(action)),
            Self::Event { object, event, .. } => write!(f, "{}: {}", spaced(object), spaced(event)),
            Self::Enter(who) => write!(f, "{who} enters"),
            Self::Exit(who) => write!(f, "{who} leaves"),
        }
    }
}
