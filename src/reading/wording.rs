//! The untuned encoder's vector for a note's wording, as the note classifier was fitted to it.

use super::encoder::Encoder;
use crate::storage::{Cache, Hub, bytes_to_floats, floats_to_bytes};
use anyhow::Result;
use std::cell::RefCell;
use std::path::Path;

const CACHE_BYTES: u64 = 10 << 20;

thread_local! {
    /// Opened for the first text that is not in the cache, and then kept, so that the next note is quick. It cannot be
    /// sent to another thread, as a reader must.
    static ENCODER: RefCell<Option<Encoder>> = const { RefCell::new(None) };
}

pub struct Wording {
    hub: Hub,
    cache: Cache,
}

impl Wording {
    pub fn new(hub: &Hub, cache: &Path) -> Self {
        Self { hub: hub.clone(), cache: Cache::new(cache.join("notes"), CACHE_BYTES) }
    }

    pub fn vector(&self, text: &str) -> Result<Vec<f32>> {
        let encode = |kept: &mut Option<Encoder>| {
            let encoder = match kept {
                Some(encoder) => encoder,
                None => kept.insert(Encoder::open(&self.hub, |_| Ok(()))?),
            };
            anyhow::Ok(floats_to_bytes(&encoder.encode(text)?))
        };
        let bytes = self.cache.get_or_make(text, || ENCODER.with_borrow_mut(encode))?;
        Ok(bytes_to_floats(&bytes))
    }
}
