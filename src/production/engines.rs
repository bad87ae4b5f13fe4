//! Chooses the reader and the voices: the flags, then the direction, then the best that is available.

use super::{Options, Production};
use crate::direction::Direction;
use crate::reading::{CastMember, Reader, ReaderKind};
use crate::storage::{Hub, warn, within};
use crate::voice::{Audition, CastVoice, VoiceEngine, Voices, cast_voices};
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The engines, and each character's voice.
pub type VoiceCasting = (Arc<Voices>, Arc<BTreeMap<String, CastVoice>>);

pub fn reader(options: &Options, direction: &Direction) -> Result<Reader> {
    if options.reader.or(direction.reader) == Some(ReaderKind::Keywords) {
        return Ok(Reader::keywords());
    }
    let cache = &options.folders.cache;
    match Reader::neural(&Hub::new(cache, options.offline), cache) {
        Err(error) if options.reader.is_none() => {
            warn(format!("reading with keywords, since the neural reader is not available: {error:#}"));
            Ok(Reader::keywords())
        }
        opened => opened.context("the neural reader is not available (--reader keywords needs no download)"),
    }
}

pub fn voices(production: &Production) -> Result<VoiceCasting> {
    let Production { options, reading, knowledge, script, .. } = production;
    let audition = |part: &'_ CastMember| -> Result<_> {
        let scenes = reading
            .scenes
            .iter()
            .filter(|scene| scene.company.contains(&part.name))
            .map(|scene| scene.number)
            .collect();
        let in_folder = |name: &String| {
            anyhow::Ok(if name.contains(".onnx") {
                within(&script.folder, name)?.display().to_string()
            } else {
                name.clone()
            })
        };
        Ok((part.written.voice.as_ref().map(in_folder).transpose()?, scenes))
    };
    let mut roles = Vec::new();
    for part in &reading.cast {
        let (named, scenes) = audition(part)?;
        roles.push(Audition {
            name: &part.name,
            sex: part.sex,
            age: part.age,
            language: &part.language,
            named,
            scenes,
        });
    }
    let cast = |engine| {
        let voices = Voices::new(
            engine,
            knowledge.clone(),
            Hub::new(&options.folders.cache, options.offline),
            &options.folders.cache,
        );
        let casting = cast_voices(&roles, engine, knowledge);
        casting
            .iter()
            .try_for_each(|(name, voice)| voices.prepare(voice).with_context(|| format!("{name} has no voice")))?;
        anyhow::Ok((Arc::new(voices), Arc::new(casting)))
    };
    if let Some(engine) = options.voice {
        return cast(engine).with_context(|| format!("--voice {engine} is not available"));
    }
    let wanted = production.direction().voice.unwrap_or(VoiceEngine::Piper);
    cast(wanted).or_else(|error| {
        let (fallback, said) = match cast(VoiceEngine::Espeak) {
            Ok(voices) => (voices, "speaking with eSpeak NG"),
            Err(_) => (cast(VoiceEngine::None)?, "playing without sound"),
        };
        warn(format!(
            "{said}, since {wanted} is not available: {}",
            error.chain().skip(1).map(ToString::to_string).collect::<Vec<_>>().join(": ")
        ));
        Ok(fallback)
    })
}
