//! What a reader makes of a whole scene. It is input to the actors, as the script is, and can be stored and corrected.

use super::addressees::gist;
use super::mentions::Names;
use crate::knowledge::{Knowledge, is_default};
use crate::script::{Content, Form, Scene, Script};
use crate::vocabulary::{Act, Anchor, Display, Dread, Emotion, Feelings, Stakes, Theme, Tone, Weights};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A way of reading scenes.
pub trait Annotator: Send + Sync {
    /// It gives one line's annotation for each of the scene's speeches. `story` is the scenes before, as read.
    fn annotate(&self, scene: &SceneText, story: &[ReadScene], knowledge: &Knowledge) -> Result<SceneAnnotation>;

    /// From now on it is asked about a line at a time and must answer at once, so it may hold its model in memory.
    fn stay_ready(&self) -> Result<()> {
        Ok(())
    }

    /// A chance to work on all the scenes at once, before they are read in turn.
    fn prepare(&self, _scenes: &[SceneText], _knowledge: &Knowledge) -> Result<()> {
        Ok(())
    }
}

/// A scene as a reader is given it.
#[derive(Debug, Clone, Default, Serialize)]
pub struct SceneText {
    pub heading: String,
    pub anchor: Anchor,
    pub stated_theme: Option<Theme>,
    pub paragraphs: Vec<Paragraph>,
    /// It does not follow from the scene before.
    #[serde(skip)]
    pub stands_alone: bool,
}

#[derive(Debug, Clone, Serialize)]
pub enum Paragraph {
    Action(String),
    Speech(SpeechText),
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct SpeechText {
    pub anchor: Anchor,
    pub speaker: String,
    /// Its words, parted by single spaces.
    pub text: String,
    /// The same without the names that it calls.
    pub gist: String,
    /// The parenthetical before its first word, or nothing.
    pub aside: String,
}

#[derive(Debug, Clone)]
pub struct ReadScene {
    pub text: SceneText,
    pub annotation: SceneAnnotation,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SceneAnnotation {
    /// With none, it is inferred from the lines' acts.
    #[serde(skip_serializing_if = "is_default")]
    pub theme: Option<Theme>,
    pub stakes: Stakes,
    pub characters: BTreeMap<String, CharacterAnnotation>,
    pub lines: Vec<LineAnnotation>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CharacterAnnotation {
    /// The name of one of the knowledge's objectives.
    #[serde(skip_serializing_if = "is_default")]
    pub wants: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub fears: Option<Dread>,
    #[serde(skip_serializing_if = "is_default")]
    pub hides: Option<Emotion>,
    /// The standing feeling that the situation gives them, which colours their plain lines.
    #[serde(skip_serializing_if = "is_default")]
    pub feels: Feelings,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LineAnnotation {
    pub acts: Weights<Act>,
    /// What the words alone convey.
    pub tone: Tone,
    /// With none, it is inferred from names and turns. An empty list is nobody.
    #[serde(skip_serializing_if = "is_default")]
    pub to: Option<Vec<String>>,
    /// A guess at the addressee, to be weighed with the other signs: each name's probability.
    #[serde(skip_serializing_if = "is_default")]
    pub probably_to: BTreeMap<String, f32>,
    #[serde(skip_serializing_if = "is_default")]
    pub feels: Feelings,
    /// With none, the face is left to what the actor comes to feel.
    #[serde(skip_serializing_if = "is_default")]
    pub shows: Option<Display>,
    /// From 0 to 1. A guess is played faintly.
    pub sure: f32,
    #[serde(skip_serializing_if = "is_default")]
    pub ironic: bool,
    /// The stressed word. Words count from 0.
    #[serde(skip_serializing_if = "is_default")]
    pub stress: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub turns: Vec<TurnAnnotation>,
}

/// From this word on, the line is played with another display.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TurnAnnotation {
    pub word: usize,
    pub shows: Display,
}

impl Default for LineAnnotation {
    fn default() -> Self {
        Self {
            acts: Weights::only(Act::Inform, 1.0),
            tone: Tone::Neutral,
            to: None,
            probably_to: BTreeMap::new(),
            feels: Feelings::default(),
            shows: None,
            sure: 1.0,
            ironic: false,
            stress: None,
            turns: Vec::new(),
        }
    }
}

impl SceneText {
    pub fn all(script: &Script, knowledge: &Knowledge) -> Vec<Self> {
        let names = Names::of(script, knowledge);
        let stands_alone = script.form != Form::Story;
        script.scenes.iter().map(|scene| Self { stands_alone, ..Self::of(scene, &names) }).collect()
    }

    pub(super) fn of(scene: &Scene, names: &Names) -> Self {
        let mut paragraphs = Vec::new();
        for unit in &scene.units {
            paragraphs.push(match &unit.content {
                Content::Action(text) => Paragraph::Action(text.clone()),
                Content::Staging(staging) => Paragraph::Action(staging.to_string()),
                Content::Speech(speech) => {
                    let text = speech.text();
                    let asides = speech.asides.iter().filter(|(word, _)| *word == 0).map(|(_, aside)| aside.as_str());
                    Paragraph::Speech(SpeechText {
                        anchor: unit.anchor.clone(),
                        speaker: speech.speaker.clone(),
                        gist: gist(&text, names),
                        aside: asides.collect::<Vec<_>>().join(", "),
                        text,
                    })
                }
            });
        }
        Self {
            heading: scene.heading.clone(),
            anchor: scene.anchor.clone(),
            stated_theme: scene.analysis.theme,
            paragraphs,
            stands_alone: false,
        }
    }

    pub fn speeches(&self) -> impl Iterator<Item = &SpeechText> {
        self.paragraphs.iter().filter_map(|paragraph| match paragraph {
            Paragraph::Speech(speech) => Some(speech),
            Paragraph::Action(_) => None,
        })
    }
}
