//! What a model may answer: our vocabularies, as the prompt lists them and as a JSON schema enforces them.

use crate::knowledge::Knowledge;
use crate::vocabulary::{Act, Display, Dread, Emotion, Stakes, Theme, Tone, VariantArray, named};
use serde_json::{Map, Value, json};
use std::ops::Range;

/// Stands for an empty choice, since servers differ in how a schema may allow null.
pub const NONE: &str = "none";
pub const MOST_TURNS: usize = 2;
/// The model thinks aloud in two fields that are thrown away. A small one would ramble without a limit.
const SITUATION_LETTERS: usize = 400;
const SUBTEXT_LETTERS: usize = 120;
const QUOTE_LETTERS: usize = 60;

named! {
    /// Models choose among words more steadily than among numbers.
    Strength { Slight, Clear, Strong }
}

named! {
    Certainty { Guess, Likely, Certain }
}

impl Strength {
    pub fn degree(self) -> f32 {
        match self {
            Self::Slight => 0.3,
            Self::Clear => 0.55,
            Self::Strong => 0.8,
        }
    }
}

impl Certainty {
    pub fn degree(self) -> f32 {
        match self {
            Self::Guess => 0.5,
            Self::Likely => 0.85,
            Self::Certain => 1.0,
        }
    }
}

pub fn names<T: VariantArray + ToString>() -> Vec<String> {
    T::VARIANTS.iter().map(T::to_string).collect()
}

pub fn objectives(knowledge: &Knowledge) -> Vec<String> {
    knowledge.objectives.iter().map(|objective| objective.name.clone()).collect()
}

/// The system message. No word of the script is in it.
pub fn prompt(knowledge: &Knowledge) -> String {
    let lists = [
        ("{themes}", names::<Theme>()),
        ("{stakes}", names::<Stakes>()),
        ("{dreads}", names::<Dread>()),
        ("{acts}", names::<Act>()),
        ("{tones}", names::<Tone>()),
        ("{displays}", names::<Display>()),
        ("{emotions}", names::<Emotion>()),
        ("{strengths}", names::<Strength>()),
        ("{certainties}", names::<Certainty>()),
        ("{objectives}", objectives(knowledge)),
    ];
    let mut prompt = include_str!("prompt.txt").to_owned();
    for (blank, values) in lists {
        prompt = prompt.replace(blank, &values.join(", "));
    }
    prompt
}

/// `lines` are the indices of the speeches to read. Each is a required key, so none can be skipped or shifted.
pub fn schema(cast: &[String], lines: Range<usize>, knowledge: &Knowledge) -> Value {
    let character = object([
        ("wants", one_or_none(objectives(knowledge))),
        ("fears", one_or_none(names::<Dread>())),
        ("feels", one_or_none(names::<Emotion>())),
        ("strength", one_of(names::<Strength>())),
        ("hides", one_or_none(names::<Emotion>())),
    ]);
    let turn = object([("at", text(QUOTE_LETTERS)), ("shows", one_of(names::<Display>()))]);
    let line = object([
        ("subtext", text(SUBTEXT_LETTERS)),
        ("to", json!({ "type": "array", "items": one_of(cast.to_vec()), "maxItems": cast.len() })),
        ("act", one_of(names::<Act>())),
        ("tone", one_of(names::<Tone>())),
        ("ironic", json!({ "type": "boolean" })),
        ("feels", one_or_none(names::<Emotion>())),
        ("strength", one_of(names::<Strength>())),
        ("shows", one_of(names::<Display>())),
        ("stress", text(QUOTE_LETTERS)),
        ("turns", json!({ "type": "array", "items": turn, "maxItems": MOST_TURNS })),
        ("sure", one_of(names::<Certainty>())),
    ]);
    let mut schema = object([
        ("situation", text(SITUATION_LETTERS)),
        ("theme", one_of(names::<Theme>())),
        ("stakes", one_of(names::<Stakes>())),
        ("characters", object(cast.iter().map(|name| (name, json!({ "$ref": "#/$defs/character" }))))),
        ("lines", object(lines.map(|index| (index + 1, json!({ "$ref": "#/$defs/line" }))))),
    ]);
    schema["$defs"] = json!({ "character": character, "line": line });
    schema
}

/// Strict servers want every field to be required, and no other to be allowed.
fn object<K: ToString>(fields: impl IntoIterator<Item = (K, Value)>) -> Value {
    let properties: Map<String, Value> = fields.into_iter().map(|(name, kind)| (name.to_string(), kind)).collect();
    let required: Vec<&String> = properties.keys().collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn one_of(values: Vec<String>) -> Value {
    json!({ "type": "string", "enum": values })
}

fn one_or_none(mut values: Vec<String>) -> Value {
    values.push(NONE.to_owned());
    one_of(values)
}

fn text(most_letters: usize) -> Value {
    json!({ "type": "string", "maxLength": most_letters })
}
