//! Kokoro: one neural model for many voices, which can be told each sound's length and pitch.

mod alphabet;
mod ending;
mod graph;
mod melody;
mod network;
mod residual;
mod retiming;
mod source;
mod styles;
mod tokens;
mod vocoder;
mod winograd;

pub use alphabet::kokoro_speaks;
pub use styles::kokoro_styles;

use super::{Engine, PlainSpeech, Supplies};
use crate::storage::{Hub, ModelState};
use crate::vocabulary::Millis;
use crate::voice::{CastVoice, Phone, PhoneDelivery, Request, espeak_available};
use alphabet::Dialect;
use anyhow::{Context, Result, ensure};
use network::{Network, SAMPLES_A_SECOND, made_once};
use retiming::retime;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use styles::{Blend, STYLE_WIDTH};
use tokens::{FRAMES_A_SECOND, Passage, passages};

const REPOSITORY: &str = "onnx-community/Kokoro-82M-v1.0-ONNX";
const MODEL_FILE: &str = "onnx/model.onnx";
const CHECKSUM: &str = "8fbea51ea711f2af382e88c833d9e288c6dc82ce5e98421ea61c058ce21a34cb";
/// Raised when the styles change, or the way in which a phrase is timed or said.
const REVISION: &str = "3";
/// From this share of whisper on, the model is given no pitch at all, and whispers by itself.
const UNVOICED_FROM: f32 = 0.5;
/// How much is synthesised on either side of what is heard.
const MARGIN_FRAMES: f32 = 2.0;
/// The tokens at the two ends of a passage.
const PADS: usize = 2;

pub struct Kokoro {
    hub: Hub,
    /// Loaded for the first phrase that is not in the cache.
    network: Mutex<Option<Arc<Network>>>,
}

/// The model's file, with its state on disk.
pub fn inspect_kokoro(hub: &Hub) -> (PathBuf, ModelState) {
    (hub.path(REPOSITORY, MODEL_FILE), hub.inspect(REPOSITORY, MODEL_FILE, Some(CHECKSUM)))
}

fn blend_and_dialect(voice: &CastVoice) -> Result<(Blend, Dialect)> {
    let blend = Blend::parse(&voice.name)?;
    let dialect = Dialect::of(&voice.language, blend.is_british()).with_context(|| {
        format!("Kokoro does not speak `{}`, but only en, es, fr, hi, it and pt: name another voice", voice.language)
    })?;
    Ok((blend, dialect))
}

/// The tokens and the style with which the model's makers would say each passage of a text.
pub fn kokoro_inputs(voice: &CastVoice, text: &str) -> Result<Vec<(Vec<i32>, Vec<f32>)>> {
    let (blend, dialect) = blend_and_dialect(voice)?;
    let inputs = |passage: Passage| (passage.ids.clone(), blend.style_for(passage.ids.len() - PADS));
    Ok(passages(text, dialect)?.into_iter().map(inputs).collect())
}

fn style_of(passage: &Passage, blend: &Blend) -> Vec<f32> {
    /// A style's first half is its timbre. That for short inputs counts on their silences, which are left out.
    const TIMBRE_EXTRA_TOKENS: usize = 25;
    let tokens = passage.ids.len() - PADS;
    let timbre = blend.style_for(tokens + TIMBRE_EXTRA_TOKENS);
    [&timbre[..STYLE_WIDTH / 2], &blend.style_for(tokens)[STYLE_WIDTH / 2..]].concat()
}

impl Kokoro {
    pub fn new(supplies: &Supplies) -> Self {
        Self { hub: supplies.hub.clone(), network: Mutex::default() }
    }

    fn network(&self) -> Result<Arc<Network>> {
        made_once(&self.network, || self.hub.open(REPOSITORY, MODEL_FILE, Some(CHECKSUM), Network::load))
    }

    /// `notes` and `phone_seconds` are the passage's own part of the request.
    fn say(
        &self,
        passage: &Passage,
        style: &[f32],
        request: &Request,
        notes: &[PhoneDelivery],
        phone_seconds: &[f32],
    ) -> Result<Vec<f32>> {
        let sample_at = |frame: f32| (frame / FRAMES_A_SECOND * SAMPLES_A_SECOND as f32).round() as isize;
        if passage.is_silent() {
            return Ok(vec![0.0; sample_at(phone_seconds.iter().sum::<f32>() * FRAMES_A_SECOND) as usize]);
        }
        let network = self.network()?;
        let timed = network.time(&passage.ids, style)?;
        let retimed = retime(&timed.token_frames, &passage.phone_bounds(&timed.token_frames), phone_seconds);
        let mut frames = network.intone(&passage.ids, style, timed, &retimed.token_frames)?;
        if request.whisper >= UNVOICED_FROM {
            frames.pitches.fill(0.0);
        }
        melody::bend(&mut frames.pitches, &retimed.phone_bounds, notes, request);
        // A third of the frames are silence that would be cropped from the sound.
        let first = (retimed.heard.start - MARGIN_FRAMES).max(0.0) as usize;
        frames.keep(first..frames.count().min((retimed.heard.end + MARGIN_FRAMES).ceil() as usize));
        let mut samples = network.sound(style, frames)?;
        // A whisper has no voice to follow, and a phrase that is cut off has no end.
        if let Some(last) = passage.phones.iter().rposition(|phone| !phone.is_silent())
            && request.whisper < UNVOICED_FROM
            && phone_seconds[last] > 0.0
        {
            let due = sample_at(retimed.phone_bounds[last + 1] - first as f32).max(0) as usize;
            ending::silence_the_rest(&mut samples, &passage.phones[last].ipa, due);
        }
        // An error keeps it out of the cache.
        ensure!(samples.iter().all(|sample| sample.is_finite()), "Kokoro gives no sound for “{}”", request.text);
        let sample = |at: isize| usize::try_from(at).ok().and_then(|at| samples.get(at)).copied().unwrap_or(0.0);
        let [start, end] = [retimed.heard.start, retimed.heard.end].map(|frame| sample_at(frame - first as f32));
        Ok((start..end).map(sample).collect())
    }
}

impl Engine for Kokoro {
    fn prepare(&self, voice: &CastVoice) -> Result<()> {
        blend_and_dialect(voice)?;
        espeak_available()?;
        self.hub.fetch(REPOSITORY, MODEL_FILE, Some(CHECKSUM)).map(drop)
    }

    fn plan(&self, voice: &CastVoice, text: &str) -> Result<Vec<Phone>> {
        let (blend, dialect) = blend_and_dialect(voice)?;
        let mut phones = Vec::new();
        for passage in passages(text, dialect)? {
            let timed = self.network()?.time(&passage.ids, &style_of(&passage, &blend))?;
            let bounds = passage.phone_bounds(&timed.token_frames);
            let time_of = |frame: f32| Millis::from_seconds(frame / FRAMES_A_SECOND);
            let with_length =
                |(phone, span): (Phone, &[f32])| Phone { length: time_of(span[1]) - time_of(span[0]), ..phone };
            phones.extend(passage.phones.into_iter().zip(bounds.windows(2)).map(with_length));
        }
        Ok(phones)
    }

    fn render(&self, request: &Request, phone_seconds: &[f32]) -> Result<PlainSpeech> {
        let (blend, dialect) = blend_and_dialect(&request.voice)?;
        let passages = passages(&request.text, dialect)?;
        ensure!(
            passages.iter().map(|passage| passage.phones.len()).sum::<usize>() == phone_seconds.len(),
            "eSpeak NG has changed since the take was made: clear the speech cache"
        );
        let mut samples = Vec::new();
        let mut said = 0;
        for passage in &passages {
            let own = said..said + passage.phones.len();
            said = own.end;
            let style = style_of(passage, &blend);
            samples.extend(self.say(passage, &style, request, &request.notes[own.clone()], &phone_seconds[own])?);
        }
        Ok(PlainSpeech { samples, samples_per_second: SAMPLES_A_SECOND })
    }

    fn whispers(&self, share: f32) -> bool {
        share >= UNVOICED_FROM
    }

    fn revision(&self, _: &CastVoice) -> Option<String> {
        Some(REVISION.to_owned())
    }
}
