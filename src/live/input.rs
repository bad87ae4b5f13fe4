//! What a live session can be asked, and how that is written as JSON.

use crate::vocabulary::{Millis, suggestion};
use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};
use std::path::PathBuf;

/// A line of JSON may be this long.
pub const INPUT_LIMIT_BYTES: usize = 64 << 10;
const LONGEST_WAIT_SECONDS: f64 = 86_400.0;

/// Each kind of input, and the other fields that it may have.
const KINDS: [(&str, &[&str]); 11] = [
    ("enter", &["as", "wants", "user"]),
    ("exit", &[]),
    ("say", &["who", "to", "tone", "act"]),
    ("action", &[]),
    ("note", &["who"]),
    ("interrupt", &[]),
    ("wait", &[]),
    ("improvise", &["to"]),
    ("save_script", &[]),
    ("save_minds", &[]),
    ("restore_minds", &[]),
];

#[derive(Debug, Clone)]
pub enum Input {
    Enter(Entrance),
    Exit(String),
    Say(Saying),
    Action(String),
    Note {
        who: String,
        text: String,
    },
    Interrupt(String),
    Wait(Millis),
    /// Its text is for a language model to give.
    Improvise(Saying),
    SaveScript(PathBuf),
    SaveMinds(PathBuf),
    RestoreMinds(PathBuf),
}

#[derive(Debug, Clone, Default)]
pub struct Entrance {
    pub name: String,
    pub about: Option<String>,
    pub wants: Option<String>,
    /// The user is not seen or voiced, and stands where the camera does.
    pub is_user: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Saying {
    pub who: String,
    pub text: String,
    pub to: Vec<String>,
    pub tone: Option<String>,
    pub act: Option<String>,
}

/// An input, with what its sender knows it by.
#[derive(Debug, Clone)]
pub struct Request {
    pub input: Input,
    pub id: Option<Value>,
}

impl From<Input> for Request {
    fn from(input: Input) -> Self {
        Self { input, id: None }
    }
}

struct Fields(Map<String, Value>);

impl Fields {
    fn optional(&self, key: &str) -> Result<Option<String>> {
        let text = |value: &Value| value.as_str().map(str::to_owned).with_context(|| format!("`{key}` must be text"));
        self.0.get(key).map(text).transpose()
    }

    fn text(&self, key: &str) -> Result<String> {
        self.optional(key)?.with_context(|| format!("this needs `{key}`"))
    }

    /// One name, or a list of them.
    fn names(&self, key: &str) -> Result<Vec<String>> {
        let Some(Value::Array(names)) = self.0.get(key) else { return Ok(self.optional(key)?.into_iter().collect()) };
        let names = names.iter().map(|name| name.as_str().map(str::to_owned));
        names.collect::<Option<_>>().with_context(|| format!("`{key}` must be a list of names"))
    }

    fn saying(&self, who: String, text: String) -> Result<Saying> {
        Ok(Saying { who, text, to: self.names("to")?, tone: self.optional("tone")?, act: self.optional("act")? })
    }
}

impl Request {
    pub fn parse(line: &[u8]) -> Result<Self> {
        ensure!(line.len() <= INPUT_LIMIT_BYTES, "an input may be at most {INPUT_LIMIT_BYTES} bytes long");
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let Value::Object(mut fields) = serde_json::from_slice(line).context("this is not JSON")? else {
            bail!(r#"an input is a JSON object, such as {{"enter": "ADA"}}"#)
        };
        fields.retain(|_, value| !value.is_null());
        let id = fields.remove("id");
        ensure!(id.iter().all(|id| id.is_string() || id.is_number()), "`id` must be text or a number");
        let Some((kind, allowed)) = KINDS.iter().find(|(kind, _)| fields.contains_key(*kind)) else {
            let first = fields.keys().next().map_or("", String::as_str);
            bail!("`{first}` is no input: {}", suggestion(first, KINDS.map(|(kind, _)| kind)))
        };
        if let Some(extra) = fields.keys().find(|key| key != kind && !allowed.contains(&key.as_str())) {
            bail!("`{extra}` does not go with `{kind}`, which takes {}", [allowed, &["id"][..]].concat().join(", "));
        }
        let fields = Fields(fields);
        let own = || fields.text(kind);
        let input = match *kind {
            "enter" => Input::Enter(Entrance {
                name: own()?,
                about: fields.optional("as")?,
                wants: fields.optional("wants")?,
                is_user: fields
                    .0
                    .get("user")
                    .map_or(Some(false), Value::as_bool)
                    .context("`user` must be true or false")?,
            }),
            "exit" => Input::Exit(own()?),
            "say" => Input::Say(fields.saying(fields.text("who")?, own()?)?),
            "action" => Input::Action(own()?),
            "note" => Input::Note { who: fields.text("who")?, text: own()? },
            "interrupt" => Input::Interrupt(own()?),
            "improvise" => Input::Improvise(fields.saying(own()?, String::new())?),
            "save_script" => Input::SaveScript(own()?.into()),
            "save_minds" => Input::SaveMinds(own()?.into()),
            "restore_minds" => Input::RestoreMinds(own()?.into()),
            _ => {
                let seconds =
                    fields.0["wait"].as_f64().filter(|seconds| (0.0..=LONGEST_WAIT_SECONDS).contains(seconds));
                let mistake = || format!("`wait` must be seconds, from 0 to {LONGEST_WAIT_SECONDS}");
                Input::Wait(Millis::from_seconds(seconds.with_context(mistake)?))
            }
        };
        Ok(Self { input, id })
    }
}
