//! The default reader: a tuned encoder that reads a passage at a time, and heads that see each line in its scene.

mod base_model;
mod deciding;
mod encoding;
mod network;
mod passages;
mod taught;
mod tokens;
mod transformer;
mod weights;

use super::annotation::{Annotator, ReadScene, SceneAnnotation, SceneText, SpeechText};
use super::encoder::{self, ModelFile};
use super::sentence_vectors::SentenceVectors;
use crate::knowledge::Knowledge;
use crate::storage::{Hub, ModelState};
use anyhow::Result;
use encoding::{Encoded, Encodings};
use network::{Network, summary};
use passages::words_of;
use std::path::{Path, PathBuf};

/// A scene with fewer speeches than this says too little of itself, and is read after the end of the one before.
const SELF_SUFFICIENT_SPEECHES: usize = 6;
const PARAGRAPHS_CARRIED_OVER: usize = 8;

pub struct Neural {
    network: Network,
    encodings: Encodings,
    /// For users' example lines.
    vectors: SentenceVectors,
}

fn model_files() -> impl Iterator<Item = ModelFile> {
    encoder::FILES.into_iter().chain(base_model::FILES)
}

/// Each file that the reader needs, with its state on disk.
pub fn inspect_models(hub: &Hub) -> Vec<(PathBuf, ModelState)> {
    let inspect = |file: ModelFile| {
        (hub.path(file.repository, file.name), hub.inspect(file.repository, file.name, Some(file.checksum)))
    };
    model_files().map(inspect).collect()
}

impl Neural {
    pub fn open(hub: &Hub, cache: &Path) -> Result<Self> {
        for file in model_files() {
            hub.fetch(file.repository, file.name, Some(file.checksum))?;
        }
        Ok(Self {
            network: Network::load()?,
            encodings: Encodings::new(hub, cache),
            vectors: SentenceVectors::new(hub, cache),
        })
    }

    /// The end of the scene before, where a short scene goes on with some of its people.
    fn carried_over<'a>(&self, scene: &SceneText, story: &'a [ReadScene]) -> Result<Vec<Encoded<'a>>> {
        let goes_on = |earlier: &SpeechText| scene.speeches().any(|speech| speech.speaker == earlier.speaker);
        let is_short = !scene.stands_alone && scene.speeches().count() < SELF_SUFFICIENT_SPEECHES;
        let Some(before) = story.last().filter(|before| is_short && before.text.speeches().any(goes_on)) else {
            return Ok(Vec::new());
        };
        let mut paragraphs = self.encodings.of(&words_of(&before.text), &self.network)?;
        Ok(paragraphs.split_off(paragraphs.len().saturating_sub(PARAGRAPHS_CARRIED_OVER)))
    }
}

impl Annotator for Neural {
    fn stay_ready(&self) -> Result<()> {
        self.encodings.stay_ready(&self.network)
    }

    fn prepare(&self, scenes: &[SceneText], _: &Knowledge) -> Result<()> {
        self.encodings.prepare(&scenes.iter().map(words_of).collect::<Vec<_>>(), &self.network)
    }

    fn annotate(&self, scene: &SceneText, story: &[ReadScene], knowledge: &Knowledge) -> Result<SceneAnnotation> {
        let network = &self.network;
        let mut paragraphs = self.carried_over(scene, story)?;
        let carried = paragraphs.len();
        paragraphs.extend(self.encodings.of(&words_of(scene), network)?);
        let spoken: Vec<&Encoded> = paragraphs[carried..].iter().filter(|any| any.speaker.is_some()).collect();

        let mut annotation = network.decide_scene(&summary(&network.scene, &paragraphs, |any| any.speaker.is_some()));
        let outputs = network.lines(&paragraphs, scene.stated_theme);
        let outputs = &outputs[outputs.len() - spoken.len()..];
        let addressees = network.addressees(&spoken);
        for (index, speech) in scene.speeches().enumerate() {
            let line = network.decide_line(speech, spoken[index], &outputs[index], &addressees[index], knowledge);
            annotation.lines.push(line);
            if !annotation.characters.contains_key(&speech.speaker) {
                let outputs = summary(&network.character, &paragraphs, |any| any.speaker == Some(&speech.speaker));
                let character = network.decide_character(&outputs, annotation.stakes);
                annotation.characters.insert(speech.speaker.clone(), character);
            }
        }
        taught::correct(&mut annotation.lines, scene, knowledge.users_examples(), &self.vectors)?;
        Ok(annotation)
    }
}
