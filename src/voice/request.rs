//! What a take keeps of a phrase, so that its sound can be made later.

use super::VoiceEngine;
use crate::vocabulary::{Millis, Prosody};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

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

impl Phone {
    pub fn is_silent(&self) -> bool {
        self.ipa.is_empty()
    }
}

/// How one phone is to be said. A take holds very many, and writes each as a list of three numbers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "(Millis, f32, f32)", into = "(Millis, f32, f32)")]
pub struct PhoneDelivery {
    pub length: Millis,
    pub semitones: f32,
    pub decibels: f32,
}

impl From<(Millis, f32, f32)> for PhoneDelivery {
    fn from((length, semitones, decibels): (Millis, f32, f32)) -> Self {
        Self { length, semitones, decibels }
    }
}

impl From<PhoneDelivery> for (Millis, f32, f32) {
    fn from(phone: PhoneDelivery) -> Self {
        (phone.length, phone.semitones, phone.decibels)
    }
}

pub fn total_length(phones: &[PhoneDelivery]) -> Millis {
    phones.iter().fold(Millis::ZERO, |total, phone| total + phone.length)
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
        total_length(&self.notes)
    }
}
