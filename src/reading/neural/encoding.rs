//! Encodes each passage once, and keeps the result in the cache.

use super::base_model::{BaseModel, WIDTH, open_tokenizer};
use super::network::{Network, weighted_mean};
use super::passages::{Words, passages};
use super::tokens::Tokens;
use super::transformer;
use crate::storage::{Cache, Hub, bytes_to_floats, floats_to_bytes, progress_bar, stable_key};
use anyhow::{Context, Result};
use rten_text::Tokenizer;
use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

const CACHE_BYTES: u64 = 200 << 20;
/// About this many tokens go through the encoder together. More would save little time, and take more memory.
const BATCH_TOKENS: usize = 4000;

/// A paragraph as the encoder has read it.
pub struct Encoded<'a> {
    pub speaker: Option<&'a str>,
    /// The mean of its tokens' states.
    pub vector: Vec<f32>,
    /// The word head's outputs: first for the paragraph as a whole, then for each word that was read.
    pub by_word: Vec<f32>,
}

pub struct Encodings {
    hub: Hub,
    cache: Cache,
    /// By its key, each paragraph's vector and word outputs in turn.
    known: Mutex<HashMap<String, Arc<[f32]>>>,
    /// Once there is one, nothing is looked for in the cache or kept there.
    open_model: Mutex<Option<OpenModel>>,
}

struct OpenModel {
    base: BaseModel,
    matrices: transformer::KeptMatrices,
}

fn key_of(passage: &[Words], network: &Network) -> Result<String> {
    stable_key(&(&network.learned.checksum, passage))
}

impl Encodings {
    pub fn new(hub: &Hub, cache: &Path) -> Self {
        Self {
            hub: hub.clone(),
            cache: Cache::new(cache.join("passages"), CACHE_BYTES),
            known: Mutex::default(),
            open_model: Mutex::default(),
        }
    }

    /// A tokenizer cannot pass between threads, so each keeps its own.
    fn with_kept_tokenizer<T>(&self, work: impl FnOnce(&Tokenizer) -> Result<T>) -> Result<T> {
        thread_local!(static KEPT: Cell<Option<Tokenizer>> = const { Cell::new(None) });
        let tokenizer = KEPT.take().map_or_else(|| open_tokenizer(&self.hub), Ok)?;
        let done = work(&tokenizer);
        KEPT.set(Some(tokenizer));
        done
    }

    /// Loads the whole model, about 300 MB, and keeps it.
    pub fn stay_ready(&self, network: &Network) -> Result<()> {
        let mut base = BaseModel::open(&self.hub)?;
        let mut matrices = transformer::KeptMatrices::default();
        transformer::states(&[&[0]], &mut base, &network.learned, Some(&mut matrices))?;
        let model = OpenModel { base, matrices };
        self.with_kept_tokenizer(|_| Ok(()))?;
        *self.open_model.lock().unwrap_or_else(PoisonError::into_inner) = Some(model);
        Ok(())
    }

    /// Encodes all that is new in some scenes. The model is opened only if something is.
    pub fn prepare(&self, scenes: &[Vec<Words>], network: &Network) -> Result<()> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(model) = &mut *self.open_model.lock().unwrap_or_else(PoisonError::into_inner) {
            known.clear();
            for scene in scenes {
                for passage in passages(scene).into_iter().map(|passage| &scene[passage.paragraphs]) {
                    let tokens = self.with_kept_tokenizer(|tokenizer| Tokens::of(passage, tokenizer))?;
                    let states = transformer::states(
                        &[&tokens.all],
                        &mut model.base,
                        &network.learned,
                        Some(&mut model.matrices),
                    )?;
                    let states: Vec<&[f32]> = states.chunks(WIDTH).collect();
                    known.insert(key_of(passage, network)?, outputs_of(&tokens, &states, network).into());
                }
            }
            return Ok(());
        }
        let mut new = BTreeMap::new();
        for scene in scenes {
            for passage in passages(scene).into_iter().map(|passage| &scene[passage.paragraphs]) {
                let key = key_of(passage, network)?;
                if known.contains_key(&key) {
                    continue;
                }
                match self.cache.get_or_make(&key, || Err(())) {
                    Ok(bytes) => drop(known.insert(key, bytes_to_floats(&bytes).into())),
                    Err(()) => drop(new.insert(key, passage)),
                }
            }
        }
        if new.is_empty() {
            return Ok(());
        }
        let bar = progress_bar(new.len() as u64, "Reading".to_owned(), "{percent}%");
        let tokenizer = open_tokenizer(&self.hub)?;
        let mut base = BaseModel::open(&self.hub)?;
        while !new.is_empty() {
            crate::storage::ensure_not_cancelled()?;
            let mut batch: Vec<(String, Tokens)> = Vec::new();
            let mut size = 0;
            while size < BATCH_TOKENS
                && let Some((key, passage)) = new.pop_first()
            {
                size += batch.push_mut((key, Tokens::of(passage, &tokenizer)?)).1.all.len();
            }
            let all_tokens: Vec<&[usize]> = batch.iter().map(|(_, tokens)| &tokens.all[..]).collect();
            let states = transformer::states(&all_tokens, &mut base, &network.learned, None)?;
            let mut states = states.chunks(WIDTH);
            for (key, tokens) in batch {
                let own: Vec<&[f32]> = states.by_ref().take(tokens.all.len()).collect();
                let outputs = outputs_of(&tokens, &own, network);
                self.cache.get_or_make(&key, || anyhow::Ok(floats_to_bytes(&outputs)))?;
                known.insert(key, outputs.into());
                bar.inc(1);
            }
        }
        bar.finish_and_clear();
        Ok(())
    }

    pub fn of<'a>(&self, scene: &Vec<Words<'a>>, network: &Network) -> Result<Vec<Encoded<'a>>> {
        self.prepare(std::slice::from_ref(scene), network)?;
        let known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let mut encoded = Vec::new();
        for passage in passages(scene) {
            let paragraphs = &scene[passage.paragraphs];
            let mut outputs = &known[&key_of(paragraphs, network)?][..];
            for (place, paragraph) in paragraphs.iter().enumerate() {
                let size = WIDTH + (1 + paragraph.words.len()) * network.word.outputs();
                let own = outputs.split_off(..size).context("a passage's encoding is too short")?;
                let (vector, by_word) = own.split_at(WIDTH);
                if place >= passage.lead_in {
                    encoded.push(Encoded {
                        speaker: paragraph.speaker,
                        vector: vector.into(),
                        by_word: by_word.into(),
                    });
                }
            }
        }
        Ok(encoded)
    }
}

fn outputs_of(tokens: &Tokens, states: &[&[f32]], network: &Network) -> Vec<f32> {
    let mut outputs = Vec::new();
    for paragraph in &tokens.paragraphs {
        outputs.extend(weighted_mean(WIDTH, states[paragraph.span.clone()].iter().map(|state| (1.0, *state))));
        for token in std::iter::once(&(paragraph.span.end - 1)).chain(&paragraph.word_starts) {
            outputs.extend(network.word.apply(states[*token]));
        }
    }
    outputs
}
