//! Piper voices, run in two passes: the first gives each token's duration, and the second takes them back, edited.

use super::Phone;
use super::espeak_library::with_espeak;
use super::phonemes::{place_in_words, without_language_marks};
use crate::knowledge::Knowledge;
use crate::storage::{Cache, Hub, bytes_to_floats, floats_to_bytes, read_bytes};
use crate::vocabulary::*;
use anyhow::{Context, Result, anyhow, ensure};
use rten::{Model, NodeId, ValueOrView};
use rten_tensor::prelude::*;
use rten_tensor::{NdTensor, Tensor};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex};

pub const REPOSITORY: &str = "rhasspy/piper-voices";
const FRAME_SAMPLES: f32 = 256.0;
const DURATIONS: &str = "/Ceil_output_0";
const DURATION_NOISE: &str = "/dp/RandomNormalLike_output_0";
const SOUND_NOISE: &str = "/RandomNormalLike_output_0";
/// Less than the voices' own settings, which trade clarity for variety; here, variety comes from the acting.
const NOISE_SCALE: f32 = 0.5;
const DURATION_NOISE_SCALE: f32 = 0.5;

#[derive(Deserialize)]
struct Config {
    audio: Audio,
    espeak: Language,
    phoneme_id_map: HashMap<char, Vec<i32>>,
    #[serde(default)]
    speaker_id_map: BTreeMap<String, i32>,
    #[serde(default)]
    num_speakers: i32,
}

#[derive(Deserialize)]
struct Audio {
    sample_rate: u32,
    #[serde(default)]
    quality: String,
}

#[derive(Deserialize)]
struct Language {
    voice: String,
}

/// The voices that have been opened.
pub struct Models {
    hub: Hub,
    checksums: BTreeMap<String, String>,
    open: Mutex<BTreeMap<String, Arc<(Model, Config)>>>,
}

pub struct Piper {
    voice: Arc<(Model, Config)>,
    speaker: i32,
    name: String,
}

/// A name is `MODEL` or `MODEL#SPEAKER`.
fn split(name: &str) -> (&str, Option<&str>) {
    name.rsplit_once('#').map_or((name, None), |(model, speaker)| (model, Some(speaker)))
}

/// `en_US-john-medium` lies at `en/en_US/john/medium/`.
fn hub_path(model: &str) -> Result<String> {
    let plain = model.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    match model.split('-').collect::<Vec<_>>()[..] {
        [locale, voice, quality] if plain => {
            Ok(format!("{}/{locale}/{voice}/{quality}/{model}.onnx", locale.split('_').next().unwrap_or(locale)))
        }
        _ => {
            Err(anyhow!("`{model}` is not a voice: name one like en_US-john-medium, an .onnx file, or espeak:VARIANT"))
        }
    }
}

/// A voice's name for the cache. A user's own file may be replaced, so its size and date are part of it.
pub fn edition(name: &str) -> String {
    let file =
        Some(split(name).0).filter(|model| model.ends_with(".onnx")).and_then(|path| std::fs::metadata(path).ok());
    file.map_or(name.to_owned(), |file| format!("{name} {} {:?}", file.len(), file.modified().ok()))
}

fn read_config(path: &Path) -> Result<Config> {
    let config: Config = serde_json::from_slice(&read_bytes(path, 8)?)
        .with_context(|| format!("{} is not a Piper voice's settings", path.display()))?;
    ensure!((8000..=96_000).contains(&config.audio.sample_rate), "{} has an impossible sample rate", path.display());
    Ok(config)
}

impl Models {
    pub fn new(hub: Hub, knowledge: &Knowledge) -> Self {
        let checksums = knowledge.voices.iter().filter_map(|voice| Some((voice.name.clone(), voice.checksum.clone()?)));
        Self { hub, checksums: checksums.collect(), open: Mutex::default() }
    }

    pub fn fetch(&self, name: &str) -> Result<()> {
        let model = split(name).0;
        if model.ends_with(".onnx") {
            return self.open(name).map(drop);
        }
        let path = hub_path(model)?;
        self.hub.fetch(REPOSITORY, &format!("{path}.json"), None)?;
        self.hub.fetch(REPOSITORY, &path, self.checksums.get(model).map(String::as_str)).map(drop)
    }

    pub fn open(&self, name: &str) -> Result<Piper> {
        let (model, speaker) = split(name);
        let mut open = self.open.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if !open.contains_key(model) {
            let load = |path: &Path| {
                Model::load_file(path).with_context(|| format!("cannot load the voice {}", path.display()))
            };
            let voice = if model.ends_with(".onnx") {
                let config = read_config(Path::new(&format!("{model}.json")))?;
                (load(Path::new(model))?, config)
            } else {
                let path = hub_path(model)?;
                let config = self.hub.open(REPOSITORY, &format!("{path}.json"), None, read_config)?;
                (self.hub.open(REPOSITORY, &path, self.checksums.get(model).map(String::as_str), load)?, config)
            };
            open.insert(model.to_owned(), Arc::new(voice));
        }
        let voice = open[model].clone();
        let Config { speaker_id_map, num_speakers, .. } = &voice.1;
        let find = |speaker: &str| {
            let by_number = speaker.parse().ok().filter(|number| (0..(*num_speakers).max(1)).contains(number));
            let unknown =
                || anyhow!("{model} has no speaker `{speaker}`: {}", suggestion(speaker, speaker_id_map.keys()));
            speaker_id_map.get(speaker).copied().or(by_number).ok_or_else(unknown)
        };
        Ok(Piper { speaker: speaker.map_or(Ok(0), find)?, voice, name: edition(name) })
    }
}

/// The model's input for a text: its token ids, and the phone that each belongs to.
struct Tokens {
    ids: Vec<i32>,
    owners: Vec<usize>,
    phones: Vec<Phone>,
}

fn noise(text: &str, shape: [usize; 3]) -> NdTensor<f32, 3> {
    let mut chance = Chance::new(0, &["piper", text]);
    NdTensor::from_simple_fn(shape, || chance.normal(0.0, 1.0))
}

impl Piper {
    /// Ids run `^ _ (symbol _)* $`. Pads hold nearly half the time: they, spaces and stress marks go to the next phone.
    fn tokens(&self, text: &str) -> Result<Tokens> {
        let config = &self.voice.1;
        with_espeak(&config.espeak.voice, false, |espeak| {
            let clauses: Vec<String> =
                espeak.phonemes(text)?.iter().filter(|c| !c.is_empty()).map(|c| without_language_marks(c)).collect();
            let ending = text
                .trim_end_matches(['"', '”', '\'', '’', ')'])
                .chars()
                .last()
                .filter(|mark| "?!,".contains(*mark))
                .unwrap_or('.');
            let mut tokens = Tokens { ids: Vec::new(), owners: Vec::new(), phones: Vec::new() };
            for symbol in format!("^{}{ending}$", clauses.join(", ")).chars() {
                let Some(id) = config.phoneme_id_map.get(&symbol).and_then(|ids| ids.first()) else { continue };
                let silent = "^$.,?!".contains(symbol);
                let modifies = "ːˑʰʲ".contains(symbol) || unicode_normalization::char::is_combining_mark(symbol);
                let waits = " ˈˌ".contains(symbol);
                match tokens.phones.last_mut() {
                    Some(last) if modifies => last.ipa.push(symbol),
                    Some(last) if waits || silent && last.ipa.is_empty() => {}
                    _ => {
                        // A phone before a silence keeps its pad, in which it dies away.
                        tokens.owners.resize(
                            if silent { tokens.ids.len() } else { tokens.owners.len() },
                            tokens.phones.len().saturating_sub(1),
                        );
                        let ipa = if silent { String::new() } else { symbol.to_string() };
                        tokens.phones.push(Phone { ipa, stressed: false, word: 0, length: Millis::ZERO });
                    }
                }
                tokens.ids.push(*id);
                if !waits {
                    tokens.owners.resize(tokens.ids.len(), tokens.phones.len() - 1);
                }
                tokens
                    .ids
                    .extend(config.phoneme_id_map.get(&'_').and_then(|pad| pad.first()).filter(|_| symbol != '$'));
            }
            ensure!(!tokens.phones.is_empty(), "this voice's settings have no phonemes");
            tokens.owners.resize(tokens.ids.len(), tokens.phones.len() - 1);
            place_in_words(&mut tokens.phones, text, espeak)?;
            Ok(tokens)
        })
    }

    fn node(&self, name: &str) -> Result<NodeId> {
        self.voice
            .0
            .find_node(name)
            .with_context(|| format!("this voice is not a standard Piper export: it lacks {name}"))
    }

    fn run(&self, ids: &[i32], fed: Vec<(&str, ValueOrView)>, wanted: &str) -> Result<Vec<f32>> {
        let mut inputs = vec![
            (self.node("input")?, NdTensor::from_data([1, ids.len()], ids.to_vec()).into()),
            (self.node("input_lengths")?, NdTensor::from([ids.len() as i32]).into()),
            (self.node("scales")?, NdTensor::from([NOISE_SCALE, 1.0, DURATION_NOISE_SCALE]).into()),
        ];
        inputs.extend(self.voice.0.find_node("sid").map(|node| (node, NdTensor::from([self.speaker]).into())));
        for (name, value) in fed {
            inputs.push((self.node(name)?, value));
        }
        let [output] = self.voice.0.run_n(inputs, [self.node(wanted)?], None)?;
        Ok(Tensor::<f32>::try_from(output)?.to_vec())
    }

    /// The tokens, their durations in frames, and each phone's.
    fn measure(&self, text: &str, cache: &Cache) -> Result<(Tokens, Vec<f32>, Vec<f32>)> {
        let tokens = self.tokens(text)?;
        let predict =
            || self.run(&tokens.ids, vec![(DURATION_NOISE, noise(text, [1, 2, tokens.ids.len()]).into())], DURATIONS);
        let key = format!("frames\n{}\n{:?}\n{text}", self.name, tokens.ids);
        let frames = bytes_to_floats(&cache.get_or_make(&key, || predict().map(|frames| floats_to_bytes(&frames)))?);
        let mut totals = vec![0.0; tokens.phones.len()];
        tokens.owners.iter().zip(&frames).for_each(|(owner, frames)| totals[*owner] += frames);
        Ok((tokens, frames, totals))
    }

    fn frames_a_second(&self) -> f32 {
        self.voice.1.audio.sample_rate as f32 / FRAME_SAMPLES
    }

    pub fn timing(&self, text: &str, cache: &Cache) -> Result<Vec<Phone>> {
        let (tokens, _, totals) = self.measure(text, cache)?;
        let timed = |(phone, frames): (Phone, f32)| Phone {
            length: Millis::from_seconds(frames / self.frames_a_second()),
            ..phone
        };
        Ok(tokens.phones.into_iter().zip(totals).map(timed).collect())
    }

    /// Speaks with each phone lasting the given seconds. Returns the samples and their rate.
    pub fn speak(&self, text: &str, lengths: &[f32], cache: &Cache) -> Result<(Vec<f32>, u32)> {
        let (tokens, neutral, totals) = self.measure(text, cache)?;
        ensure!(
            lengths.len() == totals.len(),
            "this voice has changed since the take was made: clear the speech cache"
        );
        let (mut due, mut given) = (0.0, 0.0);
        let fit = |(owner, frames): (&usize, &f32)| {
            due += frames / totals[*owner].max(1.0) * lengths[*owner] * self.frames_a_second();
            // A token with no frame at all would drop its sound.
            let whole = (due - given).round().max(1.0);
            given += whole;
            whole
        };
        let frames: Vec<f32> = tokens.owners.iter().zip(&neutral).map(fit).collect();
        let channels = if self.voice.1.audio.quality == "x_low" { 96 } else { 192 };
        let fed = vec![
            (DURATIONS, NdTensor::from_data([1, 1, frames.len()], frames).into()),
            (SOUND_NOISE, noise(text, [1, channels, given as usize]).into()),
        ];
        Ok((self.run(&tokens.ids, fed, "output")?, self.voice.1.audio.sample_rate))
    }
}
