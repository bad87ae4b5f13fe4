//! Text and prosody in; timed phonemes and samples out.
//!
//! Timing comes before sound. A phrase's neutral phoneme lengths are cached, prosody rescales them by arithmetic, and
//! the audio is then made to fit. So a take never waits for a voice.

mod casting;
mod delivery;
mod espeak;
mod espeak_library;
mod estimate;
mod phonemes;
mod piper;
mod recording;
mod signal;
mod spoken;
mod system;

pub use casting::{Audition, cast_voices, in_language};
pub use delivery::{Delivery, Phoneme, Speaking, Utterance};
pub use espeak_library::espeak_available;
pub use piper::REPOSITORY as PIPER_VOICES;
pub use recording::decode_audio;
pub use system::SystemVoice;

use crate::knowledge::Knowledge;
use crate::storage::{Cache, Hub, bytes_to_floats, floats_to_bytes, warn};
use crate::vocabulary::*;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub const SAMPLE_RATE: u32 = 22_050;
const SPEECH_CACHE_BYTES: u64 = 1 << 30;

named! {
    /// What speaks the lines.
    #[derive(Default, clap::ValueEnum)]
    VoiceEngine { Piper, Espeak, System, #[default] None }
}

/// One character's voice.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CastVoice {
    pub engine: VoiceEngine,
    pub name: String,
    pub language: String,
    /// What sets it apart from others cast with the same model.
    pub manner: Prosody,
}

/// A sound of a phrase as it is said without feeling. One with no `ipa` is a silence.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Phone {
    pub ipa: String,
    pub stressed: bool,
    /// Which of the phrase's words it is in.
    pub word: usize,
    pub length: Millis,
}

/// How one phone is to be said.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct PhoneDelivery(pub Millis, pub f32, pub f32);

impl PhoneDelivery {
    pub fn length(self) -> Millis {
        self.0
    }

    pub fn semitones(self) -> f32 {
        self.1
    }

    pub fn decibels(self) -> f32 {
        self.2
    }
}

/// All that is needed to make a phrase's sound.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub voice: CastVoice,
    pub text: String,
    pub notes: Vec<PhoneDelivery>,
    pub whisper: f32,
    /// An actor's recording, played in place of synthesis.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recording: Option<PathBuf>,
}

impl Request {
    pub fn length(&self) -> Millis {
        Millis(self.notes.iter().map(|note| note.length().0).sum())
    }
}

/// The engines, and the cache of what they have said.
pub struct Voices {
    pub engine: VoiceEngine,
    knowledge: Arc<Knowledge>,
    piper: piper::Models,
    cache: Cache,
    syntheses: AtomicUsize,
}

impl Voices {
    pub fn new(engine: VoiceEngine, knowledge: Arc<Knowledge>, hub: Hub, cache: &Path) -> Self {
        let piper = piper::Models::new(hub, &knowledge);
        Self {
            engine,
            knowledge,
            piper,
            cache: Cache::new(cache.join("speech"), SPEECH_CACHE_BYTES),
            syntheses: AtomicUsize::new(0),
        }
    }

    /// Downloads what a voice needs, or says why it cannot speak.
    pub fn prepare(&self, voice: &CastVoice) -> Result<()> {
        match voice.engine {
            VoiceEngine::Piper => espeak_available().and_then(|()| self.piper.fetch(&voice.name)),
            VoiceEngine::Espeak => espeak::check(voice),
            VoiceEngine::System | VoiceEngine::None => Ok(()),
        }
    }

    /// How many phrases were not in the cache, and had to be synthesised.
    pub fn syntheses(&self) -> usize {
        self.syntheses.load(Ordering::Relaxed)
    }

    fn timing(&self, voice: &CastVoice, text: &str) -> Result<Vec<Phone>> {
        let measure = || match voice.engine {
            VoiceEngine::Piper => self.piper.open(&voice.name)?.timing(text, &self.cache),
            _ => Ok(espeak::speak(voice, text)?.2),
        };
        if matches!(voice.engine, VoiceEngine::System | VoiceEngine::None) {
            return Ok(estimate::timing(text, &self.knowledge));
        }
        let key = format!("timing\n{}\n{}\n{}\n{text}", voice.engine, piper::edition(&voice.name), voice.language);
        let phones: Vec<Phone> =
            serde_json::from_slice(&self.cache.get_or_make(&key, || anyhow::Ok(serde_json::to_vec(&measure()?)?))?)?;
        if phones.iter().all(|phone| phone.ipa.is_empty()) && text.chars().any(char::is_alphanumeric) {
            warn(format!("the voice makes no sound for “{text}”: set the script's language"));
        }
        Ok(phones)
    }

    /// The samples of a phrase, at [`SAMPLE_RATE`], as long as its notes.
    pub fn sound(&self, request: &Request) -> Result<Vec<f32>> {
        if let Some(path) = &request.recording {
            return Ok(signal::levelled(decode_audio(path)?));
        }
        if matches!(request.voice.engine, VoiceEngine::System | VoiceEngine::None) {
            return Ok(Vec::new());
        }
        let key = format!("sound\n{}\n{}", piper::edition(&request.voice.name), serde_json::to_string(request)?);
        let bytes = self.cache.get_or_make(&key, || {
            self.syntheses.fetch_add(1, Ordering::Relaxed);
            // To raise a phone's pitch, it is made longer and then played faster.
            let lengths: Vec<f32> =
                request.notes.iter().map(|note| note.length().secs() * signal::ratio(note.semitones())).collect();
            let (samples, rate) = match request.voice.engine {
                VoiceEngine::Piper => {
                    self.piper.open(&request.voice.name)?.speak(&request.text, &lengths, &self.cache)?
                }
                _ => espeak::speak_to_fit(&request.voice, &request.text, &lengths)?,
            };
            anyhow::Ok(floats_to_bytes(&signal::perform(&samples, rate, &request.notes, request.whisper)))
        })?;
        Ok(bytes_to_floats(&bytes))
    }
}
