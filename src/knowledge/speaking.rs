//! Voices to cast, and how written words are said.

use crate::vocabulary::{Look, Sex};
use serde::Deserialize;

/// A voice that casting can choose.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StockVoice {
    /// A Piper voice's hub name, or `espeak:` and a variant.
    pub name: String,
    pub sex: Sex,
    /// The age that it sounds.
    pub age: f32,
    /// The SHA-256 of a Piper voice's model.
    #[serde(default)]
    pub checksum: Option<String>,
}

/// A finished face of the company, worn by the actor of the same name when it fits the role.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StockLook {
    pub name: String,
    pub look: Look,
}

/// A written form and what a reader says for it.
#[derive(Debug, Clone, Deserialize)]
pub struct Saying(pub String, pub String);
