//! The sentence encoder: a text in, a unit vector out.

use crate::storage::Hub;
use anyhow::{Result, anyhow};
use rten::Model;
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;
use rten_text::Tokenizer;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

pub const ENCODER: &str = "Xenova/all-MiniLM-L6-v2";
pub const ENCODER_FILE: &str = "onnx/model.onnx";
const MODEL_CHECKSUM: &str = "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e";
const TOKENIZER_CHECKSUM: &str = "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0";
pub const WIDTH: usize = 384;
/// The length that the model was trained on.
const TOKEN_LIMIT: usize = 128;

pub struct Encoder {
    model: Model,
    tokenizer: String,
}

impl Encoder {
    pub fn fetch(hub: &Hub) -> Result<()> {
        hub.fetch(ENCODER, "tokenizer.json", Some(TOKENIZER_CHECKSUM))?;
        hub.fetch(ENCODER, ENCODER_FILE, Some(MODEL_CHECKSUM)).map(drop)
    }

    pub fn open(hub: &Hub) -> Result<Self> {
        let tokenizer = hub.open(ENCODER, "tokenizer.json", Some(TOKENIZER_CHECKSUM), |path| {
            let mut settings: serde_json::Map<_, _> = serde_json::from_slice(&std::fs::read(path)?)?;
            // The tokenizer panics as it maps some offsets back through its normaliser, so `in_ascii` does that job.
            settings.remove("normalizer");
            Ok(serde_json::to_string(&settings)?)
        })?;
        Ok(Self {
            model: hub.open(ENCODER, ENCODER_FILE, Some(MODEL_CHECKSUM), |path| Ok(Model::load_file(path)?))?,
            tokenizer,
        })
    }

    /// Returns a function that encodes one text. Texts are never batched: padding would change their last bits,
    /// and with them a take.
    pub fn encoding(&self) -> Result<impl Fn(&str) -> Result<Vec<f32>>> {
        let tokenizer = Tokenizer::from_json(&self.tokenizer).map_err(|error| anyhow!("bad tokenizer: {error}"))?;
        Ok(move |text: &str| {
            let plain = in_ascii(text);
            let encoded =
                tokenizer.encode(plain.as_str(), None).map_err(|error| anyhow!("cannot encode `{text}`: {error}"))?;
            let ids: Vec<i32> = encoded.token_ids().iter().take(TOKEN_LIMIT).map(|id| *id as i32).collect();
            let shape = [1, ids.len()];
            let inputs = vec![
                (self.model.node_id("input_ids")?, NdTensor::from_data(shape, ids).into()),
                (self.model.node_id("attention_mask")?, NdTensor::full(shape, 1).into()),
                (self.model.node_id("token_type_ids")?, NdTensor::full(shape, 0).into()),
            ];
            let [states] = self.model.run_n(inputs, [self.model.node_id("last_hidden_state")?], None)?;
            let mut pooled = vec![0.0; WIDTH];
            for token in NdTensor::<f32, 3>::try_from(states)?.to_vec().chunks(WIDTH) {
                pooled.iter_mut().zip(token).for_each(|(sum, value)| *sum += value);
            }
            Ok(unit(pooled))
        })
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

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Eight running sums let the compiler use vector instructions.
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum()
}

pub fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = dot(&vector, &vector).sqrt().max(1e-9);
    vector.iter_mut().for_each(|value| *value /= length);
    vector
}
