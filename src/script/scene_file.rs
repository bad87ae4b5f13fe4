//! The RON scene: cast, analysis and set, with units of its own or a screenplay's path.

use super::draft::Draft;
use super::speech::cue_name;
use super::{Character, Prop, Staging};
use crate::storage::{Problem, Source, parse_ron};
use crate::vocabulary::{Act, Analysis, Weights, bounded};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Scene")]
pub struct SceneFile {
    pub format: u32,
    pub title: String,
    /// An eSpeak NG language such as `fr`.
    pub language: Option<String>,
    /// Words, and how to spell them for the voice.
    pub pronounce: BTreeMap<String, String>,
    /// A Fountain or Final Draft file in this folder or below, in place of `units`.
    pub screenplay: Option<String>,
    /// Holds for every scene.
    pub analysis: Analysis,
    pub cast: BTreeMap<String, Character>,
    pub set: Vec<Prop>,
    pub units: Vec<Entry>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Entry {
    /// Starts a scene: "INT. KITCHEN - NIGHT".
    Heading(String),
    /// A line. Its text may hold parentheticals, emphasis and notes, as in Fountain.
    Say {
        who: String,
        text: String,
        #[serde(default)]
        to: Vec<String>,
        #[serde(default)]
        acts: Weights<Act>,
        /// Spoken together with the line before.
        #[serde(default)]
        dual: bool,
    },
    /// An action line in plain words.
    Action(String),
    /// An action of the repertoire, aimed at a character or an object.
    Do {
        who: String,
        action: String,
        #[serde(default)]
        to: Option<String>,
    },
    /// An object's event, with who causes it and whom it befalls.
    Event {
        object: String,
        event: String,
        #[serde(default)]
        by: Option<String>,
        #[serde(default)]
        on: Option<String>,
    },
    Enter(String),
    Exit(String),
}

impl SceneFile {
    pub fn parse(source: &Source) -> Result<Self, Problem> {
        parse_ron(source)
    }

    /// Adds the units to a script. RON keeps no positions, so each is found again by its text.
    pub fn add_units(&self, draft: &mut Draft) {
        let mut from = draft.source().text.find("units").unwrap_or(0);
        for entry in &self.units {
            let (Entry::Heading(mark)
            | Entry::Say { text: mark, .. }
            | Entry::Action(mark)
            | Entry::Do { action: mark, .. }
            | Entry::Event { event: mark, .. }
            | Entry::Enter(mark)
            | Entry::Exit(mark)) = entry;
            let span = draft.source().find(&format!("\"{mark}\""), from);
            from = span.end;
            let name = |name: &String| cue_name(name);
            let staging = match entry {
                Entry::Heading(heading) => {
                    draft.heading(heading, span);
                    continue;
                }
                Entry::Action(text) => {
                    draft.action(text, span);
                    continue;
                }
                Entry::Say { who, text, to, acts, dual } => {
                    if let Some(speech) = draft.speech(who, text, *dual, span) {
                        speech.notes.to.extend(to.iter().map(name));
                        let weights = acts.iter().map(|(act, weight)| (act, bounded(weight, 0.01, 100.0)));
                        speech.notes.acts = weights.collect::<Weights<Act>>().or(&speech.notes.acts);
                    }
                    continue;
                }
                Entry::Do { who, action, to } => Staging::Do { who: name(who), action: action.clone(), to: to.clone() },
                Entry::Event { object, event, by, on } => Staging::Event {
                    object: object.clone(),
                    event: event.clone(),
                    by: by.as_ref().map(name),
                    on: on.as_ref().map(name),
                },
                Entry::Enter(who) => Staging::Enter(name(who)),
                Entry::Exit(who) => Staging::Exit(name(who)),
            };
            draft.staging(staging, span);
        }
    }
}
