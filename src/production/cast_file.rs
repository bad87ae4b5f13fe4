//! The cast file of a folder, which makes each character the same person in every script there.

use super::Production;
use crate::reading::CastMember;
use crate::script::{Character, Script};
use crate::storage::{FORMAT, FileLock, load, save, to_ron};
use crate::voice::{CastVoice, VoiceEngine};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CastFile {
    format: u32,
    cast: BTreeMap<String, Character>,
}

pub fn path_in(folder: &Path) -> PathBuf {
    folder.join("greenroom.cast.ron")
}

/// Lays the file in the script's folder over what the script says of its characters.
pub fn apply(script: &mut Script) -> Result<()> {
    let file: CastFile = load(&path_in(&script.folder))?;
    for (name, character) in &file.cast {
        let mut character = character.clone();
        character.relations.retain(|other, _| script.own_name(other).is_some());
        script.change_character(name, &character);
    }
    Ok(())
}

/// The name by which a script asks for a voice.
fn voice_name(voice: &CastVoice) -> Option<String> {
    match voice.engine {
        VoiceEngine::None | VoiceEngine::System => None,
        VoiceEngine::Piper => Some(voice.name.clone()),
        engine => Some(format!("{engine}:{}", voice.name)),
    }
}

/// A character's look, voice, actor and personality as they were cast.
pub fn as_character(part: &CastMember, voice: Option<&CastVoice>) -> Character {
    Character {
        actor: Some(part.actor.clone()),
        look: part.look.clone(),
        head: part.written.head.clone(),
        voice: part.written.voice.clone().or(voice.and_then(voice_name)),
        personality: part.personality.clone(),
        ..Character::default()
    }
}

impl Production {
    /// Fixes characters for every script in the folder, and returns the file's path.
    pub fn save_to_cast_file(&mut self, names: &[String]) -> Result<PathBuf> {
        self.path().context("a cast file lies beside a script, and this one is in no folder")?;
        let path = path_in(&self.script.folder);
        let casting = self.company()?.casting;
        let lock = FileLock::new(&path)?;
        let before = std::fs::read(&path).ok();
        let file: CastFile = load(&path)?;
        let mut cast: BTreeMap<_, _> =
            file.cast.into_iter().map(|(name, it)| (name.trim().to_uppercase(), it)).collect();
        let mut saved = Vec::new();
        for name in names {
            let name = self.reading.name(name)?.to_owned();
            let part = self.reading.part(&name).context("the script has no such character")?;
            let now = as_character(part, casting[&name].first());
            let entry = cast.entry(name.clone()).or_default();
            *entry = now.or(entry);
            saved.push(name);
        }
        save(&path, to_ron(&CastFile { format: FORMAT, cast }, 3)?)?;
        drop(lock);
        self.note_written(&path, before);
        self.reload()?;
        // This script's own changes would hide what is later saved from another.
        self.change(|stored| {
            for (_, own) in stored.direction.cast.iter_mut().filter(|(name, _)| saved.contains(name)) {
                let Character { actor, look, voice, personality, .. } = Character::default();
                *own = Character { actor, look, voice, personality, ..own.clone() };
            }
            stored.direction.cast.retain(|_, own| *own != Character::default());
        })?;
        Ok(path)
    }
}
