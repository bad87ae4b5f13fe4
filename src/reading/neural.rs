//! Compares a line with the labelled examples in the encoder's space.

use super::classes::{Classes, mean};
use super::encoder::{Encoder, WIDTH, dot, unit};
use crate::knowledge::Knowledge;
use crate::storage::{Cache, Hub, bytes_to_floats, floats_to_bytes, progress_bar};
use crate::vocabulary::*;
use anyhow::Result;
use indicatif::ProgressIterator;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Mutex;

/// Examples are cached in runs, so that adding a few does not encode them all again.
const RUN: usize = 64;

pub struct Neural {
    hub: Hub,
    cache: Cache,
    /// What all lines have in common, which says nothing of any.
    centre: Vec<f32>,
    examples: Vec<Vec<f32>>,
    acts: Classes<Act>,
    tones: Classes<Tone>,
    known: Mutex<HashMap<String, Vec<f32>>>,
}

fn centred(vector: &[f32], centre: &[f32]) -> Vec<f32> {
    unit(vector.iter().zip(centre).map(|(value, centre)| value - centre).collect())
}

/// Encodes each run of texts that is not in the cache. The model is opened only if there is one.
fn encode_runs(runs: &[&[String]], hub: &Hub, cache: &Cache, what: &str) -> Result<Vec<Vec<f32>>> {
    let (encoder, encoding) = (OnceCell::new(), OnceCell::new());
    let mut vectors = Vec::new();
    for run in runs.iter().progress_with(
        progress_bar(runs.len() as u64, format!("Reading {what}"), "{percent}%")
            .with_finish(indicatif::ProgressFinish::AndClear),
    ) {
        let bytes = cache.get_or_make(&run.join("\n"), || {
            let encoder = match encoder.get() {
                Some(encoder) => encoder,
                None => Encoder::open(hub).map(|opened| encoder.get_or_init(|| opened))?,
            };
            let encode = match encoding.get() {
                Some(encode) => encode,
                None => encoder.encoding().map(|made| encoding.get_or_init(|| made))?,
            };
            anyhow::Ok(floats_to_bytes(&run.iter().map(|text| encode(text)).collect::<Result<Vec<_>>>()?.concat()))
        })?;
        vectors.extend(bytes_to_floats(&bytes).chunks(WIDTH).map(<[f32]>::to_vec));
    }
    Ok(vectors)
}

impl Neural {
    pub fn open(knowledge: &Knowledge, hub: &Hub, cache: &Path) -> Result<Self> {
        Encoder::fetch(hub)?;
        let cache = Cache::new(cache.join("sentences"), 100 << 20);
        let texts: Vec<String> = knowledge.examples.iter().map(|example| example.text.clone()).collect();
        let raw = encode_runs(&texts.chunks(RUN).collect::<Vec<_>>(), hub, &cache, "the examples")?;
        let centre = mean(raw.iter());
        let examples: Vec<_> = raw.iter().map(|vector| centred(vector, &centre)).collect();
        let (acts, tones): (Vec<_>, Vec<_>) =
            knowledge.examples.iter().map(|example| (example.act, example.tone)).unzip();
        let key = texts.join("\n");
        let (acts, tones) =
            (Classes::new(&acts, &examples, &cache, &key), Classes::new(&tones, &examples, &cache, &key));
        Ok(Self { hub: hub.clone(), cache, centre, examples, acts, tones, known: Mutex::default() })
    }

    pub fn prepare(&self, mut texts: Vec<String>) -> Result<()> {
        let mut known = self.known.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        texts.retain(|text| !known.contains_key(text));
        if !texts.is_empty() {
            let vectors = encode_runs(&texts.chunks(1).collect::<Vec<_>>(), &self.hub, &self.cache, "the script")?;
            known.extend(texts.into_iter().zip(vectors.iter().map(|vector| centred(vector, &self.centre))));
        }
        Ok(())
    }

    pub fn compare(&self, text: &str) -> Result<(Weights<Act>, Weights<Tone>)> {
        self.prepare(vec![text.to_owned()])?;
        let line = &self.known.lock().unwrap_or_else(|poisoned| poisoned.into_inner())[text];
        let similarities: Vec<f32> = self.examples.iter().map(|example| dot(line, example)).collect();
        Ok((self.acts.likeness(line, &similarities), self.tones.likeness(line, &similarities)))
    }
}
