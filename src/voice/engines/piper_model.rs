//! A Piper model, run in two passes: the first gives each token's duration, and the second takes them back, edited.

use super::PlainSpeech;
use super::piper_config::PiperConfig;
use crate::storage::{Cache, bytes_to_floats, floats_to_bytes, stable_key};
use crate::vocabulary::{Chance, Millis, suggestion};
use crate::voice::Phone;
use crate::voice::espeak_library::with_espeak;
use crate::voice::phonemes::{place_in_words, without_language_marks};
use anyhow::{Context, Result, ensure};
use rten::{Model, NodeId, ValueOrView};
use rten_tensor::prelude::*;
use rten_tensor::{NdTensor, Tensor};
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// How many channels of noise a model takes for each frame. Those of `x_low` quality take half as many.
const NOISE_CHANNELS: usize = 192;
/// As a share of full scale. No model that works stays below it for a whole phrase.
const SILENCE: f32 = 1e-4;
const DURATIONS: &str = "/Ceil_output_0";
const DURATION_NOISE: &str = "/dp/RandomNormalLike_output_0";
const SOUND_NOISE: &str = "/RandomNormalLike_output_0";
/// Less than the voices' own settings, which trade clarity for variety; here, variety comes from the acting.
const NOISE_SCALE: f32 = 0.5;
const DURATION_NOISE_SCALE: f32 = 0.5;

pub struct PiperModel {
    pub network: Model,
    pub config: PiperConfig,
}

impl PiperModel {
    /// A speaker's number, from its name or number.
    pub fn speaker(&self, model_name: &str, speaker: &str) -> Result<i32> {
        let PiperConfig { speaker_id_map, num_speakers, .. } = &self.config;
        let by_number = speaker.parse().ok().filter(|number| (0..(*num_speakers).max(1)).contains(number));
        speaker_id_map.get(speaker).copied().or(by_number).with_context(|| {
            format!("{model_name} has no speaker `{speaker}`: {}", suggestion(speaker, speaker_id_map.keys()))
        })
    }
}

/// One of a model's speakers.
pub struct PiperSpeaker<'a> {
    pub model: Arc<PiperModel>,
    pub number: i32,
    /// The voice's name and revision, by which the cache knows it.
    pub name: &'a str,
    pub revision: Option<String>,
    pub cache: &'a Cache,
}

/// A text as it is said without feeling.
struct Durations {
    tokens: PiperTokens,
    token_frames: Vec<f32>,
    phone_frames: Vec<f32>,
}

/// The model's input for a text: its token ids, and the phone that each belongs to.
struct PiperTokens {
    ids: Vec<i32>,
    owners: Vec<usize>,
    phones: Vec<Phone>,
}

fn noise(text: &str, shape: [usize; 3]) -> NdTensor<f32, 3> {
    let mut chance = Chance::new(0, &["piper", text]);
    NdTensor::from_simple_fn(shape, || chance.normal(0.0, 1.0))
}

impl PiperTokens {
    /// Ids run `^ _ (symbol _)* $`. Pads hold nearly half the time: they, spaces and stress marks go to the next phone.
    /// A phone's word is counted by the spaces before it.
    fn new(config: &PiperConfig, clauses: &str) -> Result<Self> {
        let mut tokens = Self { ids: Vec::new(), owners: Vec::new(), phones: Vec::new() };
        let pad = config.phoneme_id_map.get("_").cloned().unwrap_or_default();
        let mut word = 0;
        for symbol in config.symbols(&format!("^{clauses}$")) {
            word += usize::from(symbol == " ");
            let Some(ids) = config.phoneme_id_map.get(&symbol) else { continue };
            let silent = "^$.,?!;:".contains(&symbol);
            let modifies = "ːˑʰʲ".contains(&symbol) || symbol.starts_with(is_combining_mark);
            let waits = " ˈˌ".contains(&symbol);
            match tokens.phones.last_mut() {
                Some(last) if modifies => last.ipa += &symbol,
                Some(last) if waits || silent && last.is_silent() => {}
                _ => {
                    // A phone before a silence keeps its pad, in which it dies away.
                    if silent {
                        tokens.owners.resize(tokens.ids.len(), tokens.phones.len().saturating_sub(1));
                    }
                    let ipa = if silent { String::new() } else { symbol.clone() };
                    tokens.phones.push(Phone { ipa, stressed: false, word, length: Millis::ZERO });
                }
            }
            tokens.ids.extend(ids);
            if !waits {
                tokens.owners.resize(tokens.ids.len(), tokens.phones.len() - 1);
            }
            if symbol != "$" {
                tokens.ids.extend(&pad);
            }
        }
        ensure!(!tokens.phones.is_empty(), "this voice's settings have no phonemes");
        tokens.owners.resize(tokens.ids.len(), tokens.phones.len() - 1);
        for phone in &mut tokens.phones {
            // The lips know "ç", and not "c" with a cedilla.
            phone.ipa = phone.ipa.nfc().collect();
        }
        Ok(tokens)
    }
}

impl PiperSpeaker<'_> {
    fn tokens(&self, text: &str) -> Result<PiperTokens> {
        let config = &self.model.config;
        if config.reads_letters() {
            // Such voices are mostly trained on lower case, and have no ids for capitals.
            let known = |letter: String| {
                if config.phoneme_id_map.contains_key(&letter) { letter } else { letter.to_lowercase() }
            };
            let letters: String = config.symbols(&text.replace(['^', '$', '_'], "")).into_iter().map(known).collect();
            return PiperTokens::new(config, &letters);
        }
        with_espeak(&config.espeak.voice, false, |espeak| {
            let clauses: Vec<String> =
                espeak.phonemes(text)?.iter().filter(|c| !c.is_empty()).map(|c| without_language_marks(c)).collect();
            let ending = crate::voice::phrasing::closing_mark(text);
            let mut tokens = PiperTokens::new(config, &format!("{}{ending}", clauses.join(", ")))?;
            // Running speech joins words, so its spaces do not count them.
            tokens.phones.iter_mut().for_each(|phone| phone.word = 0);
            place_in_words(&mut tokens.phones, text, espeak)?;
            Ok(tokens)
        })
    }

    fn node(&self, name: &str) -> Result<NodeId> {
        self.model
            .network
            .find_node(name)
            .with_context(|| format!("this voice is not a standard Piper export: it lacks {name}"))
    }

    fn run(&self, ids: &[i32], fed: Vec<(&str, ValueOrView)>, wanted: &str) -> Result<Vec<f32>> {
        let length_scale = self.model.config.inference.length_scale;
        let mut inputs = vec![
            (self.node("input")?, NdTensor::from_data([1, ids.len()], ids.to_vec()).into()),
            (self.node("input_lengths")?, NdTensor::from([ids.len() as i32]).into()),
            (self.node("scales")?, NdTensor::from([NOISE_SCALE, length_scale, DURATION_NOISE_SCALE]).into()),
        ];
        inputs.extend(self.model.network.find_node("sid").map(|node| (node, NdTensor::from([self.number]).into())));
        for (name, value) in fed {
            inputs.push((self.node(name)?, value));
        }
        let [output] = self.model.network.run_n(inputs, [self.node(wanted)?], None)?;
        Ok(Tensor::<f32>::try_from(output)?.to_vec())
    }

    fn measure(&self, text: &str) -> Result<Durations> {
        let tokens = self.tokens(text)?;
        let predict = || {
            let fed = vec![(DURATION_NOISE, noise(text, [1, 2, tokens.ids.len()]).into())];
            self.run(&tokens.ids, fed, DURATIONS).map(|frames| floats_to_bytes(&frames))
        };
        let key = stable_key(&("frames", self.name, &self.revision, &tokens.ids, text))?;
        let token_frames = bytes_to_floats(&self.cache.get_or_make(&key, predict)?);
        let mut phone_frames = vec![0.0; tokens.phones.len()];
        for (owner, frames) in tokens.owners.iter().zip(&token_frames) {
            phone_frames[*owner] += frames;
        }
        Ok(Durations { tokens, token_frames, phone_frames })
    }

    fn frames_a_second(&self) -> f32 {
        self.model.config.audio.sample_rate as f32 / self.model.config.hop_length as f32
    }

    pub fn plan(&self, text: &str) -> Result<Vec<Phone>> {
        let Durations { tokens, phone_frames, .. } = self.measure(text)?;
        let timed = |(phone, frames): (Phone, f32)| Phone {
            length: Millis::from_seconds(frames / self.frames_a_second()),
            ..phone
        };
        Ok(tokens.phones.into_iter().zip(phone_frames).map(timed).collect())
    }

    pub fn render(&self, text: &str, phone_seconds: &[f32]) -> Result<PlainSpeech> {
        let Durations { tokens, token_frames, phone_frames } = self.measure(text)?;
        ensure!(
            phone_seconds.len() == phone_frames.len(),
            "this voice has changed since the take was made: clear the speech cache"
        );
        let mut due = 0.0;
        let mut given = 0.0;
        let fit = |(owner, frames): (&usize, &f32)| {
            due += frames / phone_frames[*owner].max(1.0) * phone_seconds[*owner] * self.frames_a_second();
            // A token with no frame at all would drop its sound.
            let whole = (due - given).round().max(1.0);
            given += whole;
            whole
        };
        let frames: Vec<f32> = tokens.owners.iter().zip(&token_frames).map(fit).collect();
        let is_small = self.model.config.audio.quality.as_deref() == Some("x_low");
        let channels = if is_small { NOISE_CHANNELS / 2 } else { NOISE_CHANNELS };
        let fed = vec![
            (DURATIONS, NdTensor::from_data([1, 1, frames.len()], frames).into()),
            (SOUND_NOISE, noise(text, [1, channels, given as usize]).into()),
        ];
        let samples = self.run(&tokens.ids, fed, "output")?;
        // An error keeps it out of the cache.
        let is_sound = samples.iter().all(|sample| sample.is_finite())
            && (tokens.phones.iter().all(Phone::is_silent) || samples.iter().any(|sample| sample.abs() > SILENCE));
        ensure!(is_sound, "the voice {} gives no sound, so its model is damaged: replace it", self.name);
        Ok(PlainSpeech { samples, samples_per_second: self.model.config.audio.sample_rate })
    }
}
