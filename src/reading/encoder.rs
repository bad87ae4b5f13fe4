//! The sentence encoder: a text in, and vectors for its meaning out.

use super::vectors::{add, unit};
use crate::storage::Hub;
use anyhow::{Result, anyhow};
use rten::Model;
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;
use rten_text::Tokenizer;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

const ENCODER: &str = "Xenova/all-MiniLM-L6-v2";
const ENCODER_FILE: &str = "onnx/model.onnx";
const MODEL_CHECKSUM: &str = "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e";
const TOKENIZER_CHECKSUM: &str = "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0";
pub const WIDTH: usize = 384;
/// The length that the model was trained on.
const TOKEN_LIMIT: usize = 128;

pub const FILES: [ModelFile; 2] = [
    ModelFile { repository: ENCODER, name: "tokenizer.json", checksum: TOKENIZER_CHECKSUM },
    ModelFile { repository: ENCODER, name: ENCODER_FILE, checksum: MODEL_CHECKSUM },
];

pub struct ModelFile {
    pub repository: &'static str,
    pub name: &'static str,
    pub checksum: &'static str,
}

pub struct Encoder {
    model: Model,
    tokenizer: Tokenizer,
}

impl Encoder {
    pub fn open(hub: &Hub) -> Result<Self> {
        let tokenizer = hub.open(ENCODER, "tokenizer.json", Some(TOKENIZER_CHECKSUM), |path| {
            let mut settings: serde_json::Map<_, _> = serde_json::from_slice(&std::fs::read(path)?)?;
            // The tokenizer panics as it maps some offsets back through its normaliser, so `in_ascii` does that job.
            settings.remove("normalizer");
            Tokenizer::from_json(&serde_json::to_string(&settings)?).map_err(|error| anyhow!("bad tokenizer: {error}"))
        })?;
        let model =
            hub.open(ENCODER, ENCODER_FILE, Some(MODEL_CHECKSUM), |path| Ok(Model::load(std::fs::read(path)?)?))?;
        Ok(Self { model, tokenizer })
    }

    /// With the marks for a text's start and end.
    fn tokens(&self, text: &str) -> Result<Vec<i32>> {
        let plain = in_ascii(text);
        let encoded = self.tokenizer.encode(plain.as_str(), None);
        let encoded = encoded.map_err(|error| anyhow!("cannot encode `{text}`: {error}"))?;
        Ok(encoded.token_ids().iter().map(|id| *id as i32).collect())
    }

    /// Texts are never batched: padding would change their last bits, and with them a take.
    fn states(&self, tokens: Vec<i32>) -> Result<Vec<f32>> {
        let shape = [1, tokens.len()];
        let inputs = vec![
            (self.model.node_id("input_ids")?, NdTensor::from_data(shape, tokens).into()),
            (self.model.node_id("attention_mask")?, NdTensor::full(shape, 1).into()),
            (self.model.node_id("token_type_ids")?, NdTensor::full(shape, 0).into()),
        ];
        let [states] = self.model.run_n(inputs, [self.model.node_id("last_hidden_state")?], None)?;
        Ok(NdTensor::<f32, 3>::try_from(states)?.to_vec())
    }

    /// A unit vector for a text's meaning.
    pub fn encode(&self, text: &str) -> Result<Vec<f32>> {
        let mut tokens = self.tokens(text)?;
        tokens.truncate(TOKEN_LIMIT);
        let mut pooled = vec![0.0; WIDTH];
        for state in self.states(tokens)?.chunks(WIDTH) {
            add(&mut pooled, state, 1.0);
        }
        Ok(unit(pooled))
    }
}

/// The model knows only English in lower case.
fn in_ascii(text: &str) -> String {
    let letters = text.nfkd().filter(|letter| !is_combining_mark(*letter)).map(|letter| match letter {
        '’' | '‘' => '\'',
        '—' | '–' => '-',
        _ if letter.is_ascii_graphic() => letter.to_ascii_lowercase(),
        _ => ' ',
    });
    letters.collect()
}
