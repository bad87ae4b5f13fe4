//! The director's notes, pins and edits, and the file beside the script that keeps them.

mod accepted;
mod attachment;
mod coherence;
mod exits;
mod following;
mod guidance;
mod moments;
mod neighbours;
mod notes;
mod repeats;

pub use accepted::Accepted;
pub use attachment::{Attachments, Surroundings};
pub use guidance::{DirectedScene, Guidance, apply};
pub use moments::DirectedMoment;
pub use notes::{NOT_UNDERSTOOD, Occasion, UnderstoodNote, understand};

use crate::knowledge::is_default;
use crate::reading::ReaderKind;
use crate::storage::{FORMAT, load, to_ron};
use crate::vocabulary::{
    Act, Analysis, Anchor, CameraPlace, Channel, Control, Desire, Display, Feelings, Millis, Weights,
    describe_feelings, spaced,
};
use crate::voice::VoiceEngine;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Direction {
    pub format: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub seed: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub voice: Option<VoiceEngine>,
    #[serde(skip_serializing_if = "is_default")]
    pub reader: Option<ReaderKind>,
    #[serde(skip_serializing_if = "is_default")]
    pub body: Option<crate::vocabulary::BodyForm>,
    /// How far a rule may lie from a situation and still be ranked. 0 prefers only exact matches.
    #[serde(skip_serializing_if = "is_default")]
    pub threshold: Option<f32>,
    #[serde(skip_serializing_if = "is_default")]
    pub accepted: Option<Accepted>,
    /// Changes to characters, laid over what the script says of them.
    #[serde(skip_serializing_if = "is_default")]
    pub cast: std::collections::BTreeMap<String, crate::script::Character>,
    /// A picture or a model in the script's folder, for the place of each heading.
    #[serde(skip_serializing_if = "is_default")]
    pub sets: std::collections::BTreeMap<String, String>,
    /// In the order given: a later entry overrides an earlier one.
    pub entries: Vec<Entry>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub at: Anchor,
    #[serde(default, skip_serializing_if = "is_default")]
    pub extent: Extent,
    /// With none, it is for everybody.
    #[serde(default)]
    pub actor: Option<String>,
    pub what: Instruction,
    #[serde(default, skip_serializing_if = "is_default")]
    pub around: Surroundings,
    /// The ids of the verdicts that came with it, or with the entries that it replaced.
    #[serde(default, skip_serializing_if = "is_default")]
    pub verdicts: Vec<u64>,
    /// Gestures that were disliked with it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub without: Vec<String>,
}

impl Entry {
    pub fn new(at: Anchor, actor: Option<&str>, what: Instruction) -> Self {
        Self {
            at,
            extent: Extent::Moment,
            actor: actor.map(str::to_owned),
            what,
            around: Surroundings::default(),
            verdicts: Vec::new(),
            without: Vec::new(),
        }
    }
}

/// How far an entry reaches from its anchor.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Extent {
    #[default]
    Moment,
    Until(Anchor),
    Scene,
}

/// As the length of an added cue: until the next moment begins.
pub const UNTIL_NEXT_MOMENT: Millis = Millis(-1);

/// A time that stays on its word when the voice changes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spot {
    pub word: usize,
    pub offset: Millis,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Instruction {
    // The director's level.
    /// Plain words, and the number of the answer given if they raised a question.
    Note {
        text: String,
        #[serde(default)]
        answer: Option<usize>,
    },
    Pin(Pin),
    /// A disliked action or gesture.
    Avoid(String),
    Circumstances(Analysis),
    /// Put an object on the set.
    Place(String),
    /// The x and z at which the actor, or else an object, begins the scene.
    Begin {
        #[serde(default)]
        object: Option<String>,
        at: (f32, f32),
    },
    /// The actor walks to an x and z as the moment begins.
    Cross {
        to: (f32, f32),
    },
    Trigger {
        object: String,
        event: String,
        spot: Spot,
    },

    // The level of expression.
    /// What is felt at a plot point. Between two, the actor finds its own way.
    Feel(Feelings),
    Express(Display),
    Act(Act),
    Address(String),
    /// A file in the script's folder, to play in place of the line's synthesis.
    Recording(String),

    // The level of movement.
    Add {
        channel: Channel,
        name: String,
        spot: Spot,
        length: Millis,
    },
    /// A shot from a camera that was placed by hand.
    Shot {
        from: CameraPlace,
        spot: Spot,
        length: Millis,
    },
    /// Removes the actor's own cue of that name that starts nearest.
    Cut {
        channel: Channel,
        name: String,
        spot: Spot,
    },
    /// Moves a line's start, and scales its length.
    Timing {
        shift: Millis,
        stretch: f32,
    },
    /// Another take of this moment alone.
    Retake(u64),

    // The level of the body.
    Key {
        control: Control,
        value: f32,
        spot: Spot,
    },
}

/// An approved beat: what was felt and done, and no times.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    pub emotions: Feelings,
    pub display: Display,
    /// How strongly each display was shown.
    #[serde(default)]
    pub face: Weights<Display>,
    pub intention: Desire,
    pub rule: String,
    pub does: Vec<String>,
    /// The gestures that the actor chose. With none on record, it chooses them afresh.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gestures: Option<Vec<KeptGesture>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeptGesture {
    pub name: String,
    pub rule: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub word: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<String>,
}

impl Direction {
    pub fn path(script: &Path) -> PathBuf {
        script.with_extension("direction.ron")
    }

    pub fn load(script: &Path) -> Result<Self> {
        let mut direction: Self = load(&Self::path(script))?;
        if let Some(mut accepted) = direction.accepted.take() {
            accepted.direction.get_or_insert_with(|| direction.copy_to_keep());
            direction.accepted = Some(accepted);
        }
        Ok(direction)
    }

    pub fn to_text(&self) -> Result<String> {
        to_ron(&Self { format: FORMAT, ..self.clone() }, 3)
    }

    /// Adds an entry in place of those that it supersedes.
    pub fn add(&mut self, entry: Entry, attachments: &Attachments) {
        use Instruction::*;
        let supersedes = |old: &Instruction| match (&entry.what, old) {
            (Key { control, spot, .. }, Key { control: old, spot: old_spot, .. }) => control == old && spot == old_spot,
            // A pin would hold the beat against what is now asked of it.
            (Avoid(_) | Feel(_) | Express(_) | Retake(_), Pin(_)) => true,
            // An answer replaces the note that raised the question.
            (Note { text, answer: Some(_) }, Note { text: asked, answer: None }) => text == asked,
            (Pin(pin), Avoid(action)) => pin.does.contains(action),
            (Begin { object, .. }, Begin { object: old, .. }) => object == old,
            (Shot { spot, .. }, Shot { spot: old, .. }) => spot == old,
            (Note { .. } | Circumstances(_), _) => false,
            (Avoid(_) | Place(_) | Trigger { .. } | Add { .. } | Cut { .. }, _) => entry.what == *old,
            _ => std::mem::discriminant(&entry.what) == std::mem::discriminant(old),
        };
        let is_replaced =
            |old: &mut Entry| old.actor == entry.actor && supersedes(&old.what) && attachments.is_at(old, &entry.at);
        let inherited = self.entries.extract_if(.., is_replaced).flat_map(|old| old.verdicts);
        let verdicts = inherited.chain(entry.verdicts.iter().copied()).collect();
        self.entries.push(Entry { around: attachments.surroundings(&entry), verdicts, ..entry });
    }
}

impl std::fmt::Display for Instruction {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Note { text, .. } => write!(f, "“{text}”"),
            Self::Pin(pin) => write!(f, "keep {}, {}", pin.display, spaced(pin.does.join(", "))),
            Self::Avoid(action) => write!(f, "not {}", spaced(action)),
            Self::Circumstances(Analysis { theme, place, time, style, stance }) => {
                let names = [
                    theme.map(<&str>::from),
                    place.map(Into::into),
                    time.map(Into::into),
                    style.map(Into::into),
                    stance.map(Into::into),
                ];
                f.write_str(&names.into_iter().flatten().collect::<Vec<_>>().join(", "))
            }
            Self::Place(object) => write!(f, "{} on the set", spaced(object)),
            Self::Begin { object, at: (x, z) } => {
                let what = object.as_ref().map_or(String::new(), |object| format!("{} to ", spaced(object)));
                write!(f, "{what}begin at x {x:.2}, z {z:.2}")
            }
            Self::Cross { to: (x, z) } => write!(f, "cross to x {x:.2}, z {z:.2}"),
            Self::Trigger { object, event, .. } => write!(f, "{}: {}", spaced(object), spaced(event)),
            Self::Feel(feelings) if feelings.peak() == 0.0 => write!(f, "feel calm"),
            Self::Feel(feelings) => write!(f, "feel {}", describe_feelings(feelings)),
            Self::Express(display) => write!(f, "show {display}"),
            Self::Act(act) => write!(f, "play it as {}", spaced(act)),
            Self::Address(name) => write!(f, "say it to {name}"),
            Self::Recording(file) => write!(f, "play the recording {file}"),
            Self::Shot { .. } => f.write_str("a shot of your own"),
            Self::Add { channel, name, .. } => write!(f, "add {channel} {}", spaced(name)),
            Self::Cut { channel, name, .. } => write!(f, "cut {channel} {}", spaced(name)),
            Self::Timing { shift, stretch } => write!(f, "start {:+.2} s, length ×{stretch:.2}", shift.secs()),
            Self::Retake(number) => write!(f, "retake {number}"),
            Self::Key { control, value, .. } => write!(f, "{control} at {value:.2}"),
        }
    }
}
