//! Encodes each text once, and keeps the result in memory and in the cache.

use super::encoder::Encoder;
use crate::storage::{Cache, Hub, bytes_to_floats, floats_to_bytes, progress_bar};
use anyhow::Result;
use indicatif::{ProgressFinish, ProgressIterator};
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

const CACHE_BYTES: u64 = 100 << 20;

pub struct Embeddings {
    hub: Hub,
    cache: Cache,
    known: Mutex<HashMap<String, Arc<[f32]>>>,
}

impl Embeddings {
    pub fn new(hub: &Hub, cache: &Path) -> Self {
        Self { hub: hub.clone(), cache: Cache::new(cache.join("sentences"), CACHE_BYTES), known: Mutex::default() }
    }

    /// A vector for each text. `change` tunes the encoder and `encode` runs it, only if some text is new. `model` names
    /// the two in the cache.
    pub fn of(
        &self,
        texts: &[&str],
        model: &str,
        change: impl Fn(&mut [u8]) -> Result<()>,
        encode: impl Fn(&Encoder, &str) -> Result<Vec<f32>>,
    ) -> Result<Vec<Arc<[f32]>>> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let new: Vec<&str> = texts.iter().copied().filter(|text| !known.contains_key(*text)).collect();
        if !new.is_empty() {
            let bar = progress_bar(new.len() as u64, "Reading".to_owned(), "{percent}%");
            let mut encoder: Option<Encoder> = None;
            for text in new.into_iter().progress_with(bar.with_finish(ProgressFinish::AndClear)) {
                let bytes = self.cache.get_or_make(&format!("{model}\n{text}"), || {
                    let encoder = match &mut encoder {
                        Some(encoder) => encoder,
                        None => encoder.insert(Encoder::open(&self.hub, &change)?),
                    };
                    anyhow::Ok(floats_to_bytes(&encode(encoder, text)?))
                })?;
                known.insert(text.to_owned(), bytes_to_floats(&bytes).into());
            }
        }
        Ok(texts.iter().map(|text| known[*text].clone()).collect())
    }
}
