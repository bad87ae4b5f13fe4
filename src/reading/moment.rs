//! A moment: what the rehearsal is given to play.

use super::Placement;
use super::annotation::TurnAnnotation;
use crate::knowledge::{Contact, Knowledge, Meaning};
use crate::script::Speech;
use crate::vocabulary::{Act, Anchor, Display, Feelings, Role, Tone, Weights, normalised};
use serde::Serialize;

/// A chain of consequences ends after this many, even if it runs in a circle.
pub const LONGEST_CHAIN: u32 = 6;

/// A line, or something that happens without words. Every actor present has a beat for it.
#[derive(Debug, Clone, Serialize)]
pub struct Moment {
    pub anchor: Anchor,
    pub text: String,
    pub kind: Happening,
    /// Who speaks, or does it.
    pub agents: Vec<String>,
    pub targets: Vec<String>,
    pub acts: Weights<Act>,
    pub object: Option<String>,
    /// Where the agents go, sit or lie, if the script says.
    pub place: Option<Placement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contact: Option<Contact>,
    /// What the script asks of the agents.
    pub meaning: Meaning,
}

#[derive(Debug, Clone, Serialize)]
pub enum Happening {
    Line(Box<LineReading>),
    /// With no agent, a silence.
    Deed,
    /// The named event of the moment's object.
    Event(String),
    Enter,
    Exit,
}

#[derive(Debug, Clone, Serialize)]
pub struct LineReading {
    pub speech: Speech,
    /// What the words alone convey.
    pub tone: Tone,
    /// The tone as it is said: a parenthetical can change it.
    pub sounds: Tone,
    /// The word at which listeners understand what the line does.
    pub trigger: usize,
    /// Parentheticals after the first word, each with the index of the word that follows it.
    pub turns: Vec<(usize, Meaning)>,
    /// What the speaker means, where the writer says that it differs.
    pub subtext: Option<Subtext>,
    pub playing: Option<ReadPlaying>,
    /// False for narration, which nobody on the set hears.
    pub heard: bool,
}

/// How a line is to be played, by the reader's account or by the tone that the writer has stated.
#[derive(Debug, Clone, Serialize)]
pub struct ReadPlaying {
    pub shows: Display,
    pub feels: Feelings,
    /// From 0 to 1.
    pub sure: f32,
    /// It holds only while the line can be taken as this act.
    pub act: Act,
    pub is_stated: bool,
    pub ironic: bool,
    pub turns: Vec<TurnAnnotation>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Subtext {
    pub acts: Weights<Act>,
    pub tone: Tone,
}

impl Moment {
    pub fn wordless(anchor: Anchor, text: String, kind: Happening, act: Act) -> Self {
        let acts = [(act, 1.0)].into_iter().collect();
        Self {
            anchor,
            text,
            kind,
            agents: Vec::new(),
            targets: Vec::new(),
            acts,
            object: None,
            place: None,
            contact: None,
            meaning: Meaning::default(),
        }
    }

    /// The event that follows from this one by itself, and after how many seconds.
    pub fn consequence(&self, knowledge: &Knowledge) -> Option<(Self, f32)> {
        let Happening::Event(name) = &self.kind else { return None };
        let object = knowledge.object(self.object.as_ref()?)?;
        let (next, delay) = object.event(name)?.causes.as_ref()?;
        let next = object.event(next)?;
        let anchor =
            Anchor { text: normalised(&format!("{} after {}", next.says, self.anchor.text)), ..self.anchor.clone() };
        let event = Self::wordless(
            anchor,
            next.says.clone(),
            Happening::Event(next.name.clone()),
            next.like.unwrap_or(Act::Exclaim),
        );
        Some((Self { object: self.object.clone(), targets: self.targets.clone(), ..event }, *delay))
    }

    pub fn line(&self) -> Option<&LineReading> {
        match &self.kind {
            Happening::Line(line) => Some(line),
            _ => None,
        }
    }

    pub fn id(&self) -> Option<&str> {
        self.line()?.speech.notes.id.as_deref()
    }

    pub fn role_of(&self, name: &str) -> Role {
        match (self.agents.iter().any(|agent| agent == name), self.targets.iter().any(|target| target == name)) {
            (true, _) => Role::Speaker,
            (_, true) => Role::Addressee,
            _ => Role::Bystander,
        }
    }
}
