//! Reads scenes through a language model on any OpenAI-compatible server. It is the one reader that sends the script
//! away. The model only chooses among our own values.

mod chat;
mod improviser;
mod material;
mod reply;
mod schema;
mod server;

pub use improviser::Improviser;
pub use reply::{Asked, understand_reply};

use super::annotation::{Annotator, ReadScene, SceneAnnotation, SceneText};
use crate::knowledge::Knowledge;
use crate::storage::{Cache, stable_key};
use crate::vocabulary::Weights;
use anyhow::{Result, anyhow};
use chat::{Chat, Completion};
use material::Material;
use serde_json::{Value, json};
use server::Server;
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

/// With the prompt and the reply, this many lines fit a context of 8,000 tokens.
const MOST_LINES: usize = 24;
/// How often one request is made before its replies are given up as invalid.
const TRIES: usize = 3;
const CACHE_LIMIT_BYTES: u64 = 32 << 20;

/// A failure that lies with one scene. Others may still be read.
#[derive(Debug)]
pub enum Unreadable {
    Refused,
    TooLong,
    Invalid(String),
}

impl std::fmt::Display for Unreadable {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Refused => write!(f, "the model refused to read it"),
            Self::TooLong => write!(f, "the reply is cut off even for one line: give the model a longer context"),
            Self::Invalid(fault) => write!(f, "the model's reply was invalid {TRIES} times ({fault})"),
        }
    }
}

impl std::error::Error for Unreadable {}

pub struct LanguageModel {
    chat: Mutex<Chat>,
    /// Everybody who speaks in the script.
    company: Vec<String>,
    /// The answers for parts of long scenes, so that a failure in one part does not lose those before it.
    parts: Option<Cache>,
}

impl LanguageModel {
    /// With no `cache`, every part is asked about afresh.
    pub fn from_environment(company: Vec<String>, cache: Option<&Path>) -> Result<Self> {
        let parts = cache.map(|cache| Cache::new(cache.join("answers"), CACHE_LIMIT_BYTES));
        Ok(Self { chat: Mutex::new(Chat::new(Server::from_environment()?)), company, parts })
    }

    pub fn describe_settings() -> Option<Result<String>> {
        Server::describe_settings()
    }

    fn read_part(
        &self,
        material: &Material,
        part: &Range<usize>,
        context: bool,
        knowledge: &Knowledge,
    ) -> Result<SceneAnnotation> {
        let mut chat = self.chat.lock().map_err(|_| anyhow!("an earlier request failed"))?;
        let cast = material.cast(part);
        let messages = vec![
            json!({ "role": "system", "content": schema::prompt(knowledge) }),
            json!({ "role": "user", "content": material.message(part, &cast, context).to_string() }),
        ];
        let schema = schema::schema(&cast, part.clone(), knowledge);
        let asked = Asked { cast: &cast, speeches: &material.speeches[part.clone()], first_number: part.start + 1 };
        let key = stable_key(&(chat.server.host(), &chat.server.model, &messages))?;
        let mut ask = || ask_until_valid(&mut chat, &messages, &schema, &asked, knowledge);
        match self.parts.as_ref().filter(|_| part.len() < material.speeches.len()) {
            Some(cache) => {
                let bytes = cache.get_or_make(&key, || anyhow::Ok(serde_json::to_vec(&ask()?)?))?;
                Ok(serde_json::from_slice(&bytes)?)
            }
            None => ask(),
        }
    }
}

impl Annotator for LanguageModel {
    fn annotate(&self, scene: &SceneText, story: &[ReadScene], knowledge: &Knowledge) -> Result<SceneAnnotation> {
        let material = Material::new(scene, story, &self.company);
        let mut parts = Vec::new();
        let mut start = 0;
        let mut most_lines = MOST_LINES;
        let mut context = true;
        while start < material.speeches.len() {
            let part = material.part_from(start, most_lines);
            let is_too_long = |error: &anyhow::Error| matches!(error.downcast_ref(), Some(Unreadable::TooLong));
            match self.read_part(&material, &part, context, knowledge) {
                Ok(read) => {
                    parts.push(read);
                    start = part.end;
                    context = true;
                }
                Err(error) if is_too_long(&error) && part.len() > 1 => most_lines = part.len().div_ceil(2),
                Err(error) if is_too_long(&error) && context => context = false,
                Err(error) => return Err(error),
            }
        }
        Ok(joined(parts))
    }
}

/// An invalid reply is asked for again, with what was wrong in it.
fn ask_until_valid(
    chat: &mut Chat,
    messages: &[Value],
    schema: &Value,
    asked: &Asked,
    knowledge: &Knowledge,
) -> Result<SceneAnnotation> {
    let mut conversation = messages.to_vec();
    let mut fault = String::new();
    for _ in 0..TRIES {
        let said = match chat.complete(&conversation, schema)? {
            Completion::Said(said) => said,
            Completion::TooLong => return Err(Unreadable::TooLong.into()),
            Completion::Refused => return Err(Unreadable::Refused.into()),
        };
        match understand_reply(&said, asked, knowledge) {
            Ok(read) => return Ok(read),
            Err(error) => fault = format!("{error:#}"),
        }
        let again = json!({ "fault_in_your_reply": fault, "do": "Reply again, with the whole JSON object." });
        conversation.truncate(messages.len());
        // Some servers turn down an empty message.
        conversation.push(json!({ "role": "assistant", "content": if said.trim().is_empty() { "{}" } else { &said } }));
        conversation.push(json!({ "role": "user", "content": again.to_string() }));
    }
    Err(Unreadable::Invalid(fault).into())
}

/// A scene has the theme of most of its lines, its highest stakes, and each character as they first come.
fn joined(parts: Vec<SceneAnnotation>) -> SceneAnnotation {
    let mut themes = Weights::default();
    let mut scene = SceneAnnotation::default();
    scene.stakes = parts.iter().map(|part| part.stakes).max().unwrap_or(scene.stakes);
    for part in parts {
        if let Some(theme) = part.theme {
            themes.add(theme, part.lines.len() as f32);
        }
        for (name, character) in part.characters {
            scene.characters.entry(name).or_insert(character);
        }
        scene.lines.extend(part.lines);
    }
    scene.theme = themes.strongest().map(|(theme, _)| theme);
    scene
}
