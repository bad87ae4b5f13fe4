//! A text, as the tuned encoder and the word head see it.

use super::network::{Network, weighted_mean};
use crate::reading::embeddings::Embeddings;
use crate::reading::encoder::{Encoder, WIDTH};
use anyhow::Result;
use std::sync::Arc;

pub struct Sentence(Arc<[f32]>);

impl Sentence {
    pub fn vector(&self) -> &[f32] {
        &self.0[..WIDTH]
    }

    /// The word head's outputs: first for the text as a whole, then for each word that the encoder has read.
    pub fn words(&self, network: &Network) -> Vec<&[f32]> {
        self.0[WIDTH..].chunks(network.word.outputs()).collect()
    }
}

impl Network {
    pub fn sentences(&self, texts: &[String], kept: &Embeddings) -> Result<Vec<Sentence>> {
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let tune = |model: &mut [u8]| self.learned.tune(model);
        let encoded = kept.of(&texts, &self.learned.checksum, tune, |encoder, text| self.encode(text, encoder))?;
        Ok(encoded.into_iter().map(Sentence).collect())
    }

    fn encode(&self, text: &str, encoder: &Encoder) -> Result<Vec<f32>> {
        let (states, word_starts) = encoder.states_by_word(text)?;
        let tokens: Vec<&[f32]> = states.chunks(WIDTH).collect();
        let mut encoded = weighted_mean(WIDTH, tokens.iter().map(|state| (1.0, *state)));
        for token in std::iter::once(0).chain(word_starts) {
            encoded.extend(self.word.apply(tokens[token]));
        }
        Ok(encoded)
    }
}
