//! The default reader: a small tuned encoder, and heads that see each line among the paragraphs around it.

mod deciding;
mod network;
mod sentences;
mod taught;
mod weights;

use super::annotation::{Annotator, Paragraph, ReadScene, SceneAnnotation, SceneText, SpeechText};
use super::embeddings::Embeddings;
use super::encoder::Encoder;
use crate::knowledge::Knowledge;
use crate::storage::Hub;
use anyhow::Result;
use network::{Encoded, Network, summary};
use std::path::Path;

/// A scene with fewer speeches than this says too little of itself, and is read after the end of the one before.
const SELF_SUFFICIENT_SPEECHES: usize = 6;
const PARAGRAPHS_CARRIED_OVER: usize = 8;

pub struct Neural {
    network: Network,
    tuned: Embeddings,
    untuned: Embeddings,
}

impl Neural {
    pub fn open(hub: &Hub, cache: &Path) -> Result<Self> {
        Encoder::fetch(hub)?;
        Ok(Self { network: Network::load()?, tuned: Embeddings::new(hub, cache), untuned: Embeddings::new(hub, cache) })
    }
}

fn with_aside(speech: &SpeechText) -> String {
    if speech.aside.is_empty() { speech.text.clone() } else { format!("({}) {}", speech.aside, speech.text) }
}

/// The heading and the paragraphs, each with its speaker if it has one.
fn texts_of(scene: &SceneText) -> Vec<(Option<&str>, String)> {
    let heading = (!scene.heading.is_empty()).then(|| (None, scene.heading.clone()));
    let paragraphs = scene.paragraphs.iter().map(|paragraph| match paragraph {
        Paragraph::Action(text) => (None, text.clone()),
        Paragraph::Speech(speech) => (Some(speech.speaker.as_str()), with_aside(speech)),
    });
    heading.into_iter().chain(paragraphs).collect()
}

/// The end of the scene before, where a short scene goes on with some of its people.
fn carried_over<'a>(scene: &SceneText, story: &'a [ReadScene]) -> Vec<(Option<&'a str>, String)> {
    let Some(before) = story.last().filter(|_| scene.speeches().count() < SELF_SUFFICIENT_SPEECHES) else {
        return Vec::new();
    };
    let goes_on = |earlier: &SpeechText| scene.speeches().any(|speech| speech.speaker == earlier.speaker);
    let mut texts = if before.text.speeches().any(goes_on) { texts_of(&before.text) } else { Vec::new() };
    texts.split_off(texts.len().saturating_sub(PARAGRAPHS_CARRIED_OVER))
}

impl Annotator for Neural {
    fn prepare(&self, scenes: &[SceneText], knowledge: &Knowledge) -> Result<()> {
        let texts: Vec<String> = scenes.iter().flat_map(texts_of).map(|(_, text)| text).collect();
        self.network.sentences(&texts, &self.tuned)?;
        taught::encode(scenes, knowledge.users_examples(), &self.untuned).map(drop)
    }

    fn annotate(&self, scene: &SceneText, story: &[ReadScene], knowledge: &Knowledge) -> Result<SceneAnnotation> {
        let network = &self.network;
        let (speakers, texts): (Vec<_>, Vec<_>) = carried_over(scene, story).into_iter().chain(texts_of(scene)).unzip();
        let sentences = network.sentences(&texts, &self.tuned)?;
        let encoded = speakers.iter().zip(&sentences);
        let paragraphs: Vec<Encoded> = encoded
            .clone()
            .map(|(speaker, sentence)| Encoded { speaker: *speaker, vector: sentence.vector() })
            .collect();

        let mut annotation = network.decide_scene(&summary(&network.scene, &paragraphs, |any| any.speaker.is_some()));
        let outputs = network.lines(&paragraphs, scene.stated_theme);
        let earlier_speeches = outputs.len() - scene.speeches().count();
        let spoken = encoded.filter(|(speaker, _)| speaker.is_some()).map(|(_, sentence)| sentence);
        for (speech, (sentence, outputs)) in scene.speeches().zip(spoken.zip(&outputs).skip(earlier_speeches)) {
            annotation.lines.push(network.decide_line(speech, sentence, outputs, knowledge));
            if !annotation.characters.contains_key(&speech.speaker) {
                let outputs = summary(&network.character, &paragraphs, |any| any.speaker == Some(&speech.speaker));
                let character = network.decide_character(&outputs, annotation.stakes);
                annotation.characters.insert(speech.speaker.clone(), character);
            }
        }
        taught::correct(&mut annotation.lines, scene, knowledge.users_examples(), &self.untuned)?;
        Ok(annotation)
    }
}
