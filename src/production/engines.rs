//! Chooses the reader and the voices: the flags, then the direction, then the best that is available.

use super::{Options, Production};
use crate::direction::Direction;
use crate::reading::{Age, CastMember, Reader, ReaderKind, StoredReading};
use crate::script::Form;
use crate::storage::{Hub, warn, within};
use crate::voice::{Audition, CastVoice, VoiceEngine, Voices, cast_ageing_voices};
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

/// What is tried when a better engine is not available, and what the user is then told.
const FALLBACKS: [(VoiceEngine, &str); 2] =
    [(VoiceEngine::Piper, "speaking with Piper"), (VoiceEngine::Espeak, "speaking with eSpeak NG")];

/// The engines, and each character's voice at each of its ages.
#[derive(Clone)]
pub struct VoiceCasting {
    pub voices: Arc<Voices>,
    pub casting: Arc<BTreeMap<String, Vec<CastVoice>>>,
    pub narrator: Option<CastVoice>,
}

const LINES_OF_A_LEAD: usize = 100;

/// No character can have this name, since a cue's is in capitals.
const NARRATOR: &str = "the narrator";

/// The reader that runs on this machine. Beside a language model or a stored reading, it reads the rest.
pub fn reader(options: &Options, script: Option<&Path>, direction: &Direction) -> Result<Reader> {
    let mut wishes = [options.reader, options.local_reader, direction.reader].into_iter().flatten();
    if wishes.find(|reader| *reader != ReaderKind::Llm) == Some(ReaderKind::Keywords) {
        return Ok(Reader::keywords());
    }
    let cache = &options.folders.cache;
    match Reader::neural(&Hub::new(cache, options.offline), cache) {
        Err(error) if options.reader != Some(ReaderKind::Neural) => {
            let has_other =
                options.reader.is_some() || script.is_some_and(|script| StoredReading::path(script).exists());
            let what =
                if has_other { "keywords read notes, and any scene that is left" } else { "reading with keywords" };
            warn(format!("{what}, since the neural reader is not available: {error:#}"));
            Ok(Reader::keywords())
        }
        opened => opened.context("the neural reader is not available (--reader keywords needs no download)"),
    }
}

/// A part at one of its ages, as if it met nobody and had been given no voice.
pub fn audition<'a>(part: &'a CastMember, age: &Age) -> Audition<'a> {
    Audition {
        name: &part.name,
        sex: part.sex,
        age: age.years,
        language: &part.language,
        named: None,
        scenes: BTreeSet::new(),
        lines: age.lines.len(),
        temperament: part.personality.clone(),
        accent: part.accent.as_deref(),
        is_narrator: false,
    }
}

pub fn voices(production: &Production) -> Result<VoiceCasting> {
    let Production { options, reading, knowledge, script, .. } = production;
    let in_folder = |name: &String| {
        anyhow::Ok(if name.contains(".onnx") {
            within(&script.folder, name)?.display().to_string()
        } else {
            name.clone()
        })
    };
    let mut roles = Vec::new();
    for part in &reading.cast {
        let mut ages = Vec::new();
        for age in &part.ages {
            ages.push(Audition {
                named: age.voice.as_ref().map(in_folder).transpose()?,
                scenes: reading.scenes_at(part, age).into_iter().collect(),
                ..audition(part, age)
            });
        }
        if script.form != Form::Story {
            // So that no line that is added, or choice that is made, changes anybody's voice.
            for role in &mut ages {
                role.scenes = [1].into();
                role.lines = LINES_OF_A_LEAD;
            }
        }
        roles.push(ages);
    }
    if options.narrator {
        let language = script.language.as_deref().unwrap_or("en");
        roles.push(vec![Audition::narrator(NARRATOR, language, reading.scenes.len())]);
    }
    let cast = |engine| {
        let voices = Voices::new(
            engine,
            knowledge.clone(),
            Hub::new(&options.folders.cache, options.offline),
            &options.folders.cache,
        );
        let mut casting = cast_ageing_voices(&roles, engine, knowledge);
        for (name, own) in &casting {
            for voice in own {
                voices.prepare(voice).with_context(|| format!("{name} has no voice"))?;
            }
        }
        let narrator = casting.remove(NARRATOR).and_then(|mut ages| ages.pop());
        anyhow::Ok(VoiceCasting { voices: Arc::new(voices), casting: Arc::new(casting), narrator })
    };
    if let Some(engine) = options.voice {
        return cast(engine).with_context(|| format!("--voice {engine} is not available"));
    }
    let wanted = production.direction().voice.unwrap_or(VoiceEngine::Kokoro);
    cast(wanted).or_else(|error| {
        let mut next_best = FALLBACKS.into_iter().filter(|(engine, _)| *engine > wanted);
        let (fallback, said) = match next_best.find_map(|(engine, said)| Some((cast(engine).ok()?, said))) {
            Some(found) => found,
            None => (cast(VoiceEngine::None)?, "playing without sound"),
        };
        warn(format!(
            "{said}, since {wanted} is not available: {}",
            error.chain().skip(1).map(ToString::to_string).collect::<Vec<_>>().join(": ")
        ));
        Ok(fallback)
    })
}
