//! Piper's neural voices: finding, fetching and opening their models.

use super::piper_config::PiperConfig;
use super::piper_model::{PiperModel, PiperSpeaker};
use super::{Engine, PlainSpeech, Supplies};
use crate::knowledge::Knowledge;
use crate::storage::{Cache, Hub, ModelState, stable_key};
use crate::voice::{CastVoice, Phone, Request, espeak_available};
use anyhow::{Context, Result, anyhow};
use rten::Model;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

const REPOSITORY: &str = "rhasspy/piper-voices";
/// Its models lie under a language, a locale, a voice and a quality.
const FOLDERS_DEEP: usize = 4;
/// Raised when a voice's settings come to be read differently, so that what it said before is not used.
const READING_REVISION: u32 = 2;

pub struct Piper {
    hub: Hub,
    cache: Arc<Cache>,
    /// Of the stock voices' models.
    checksums: BTreeMap<String, String>,
    opened: Mutex<BTreeMap<String, Arc<PiperModel>>>,
}

impl Engine for Piper {
    fn prepare(&self, voice: &CastVoice) -> Result<()> {
        espeak_available()?;
        let (model, _) = model_and_speaker(voice);
        if is_own_file(model) {
            return self.speaker(voice).map(drop);
        }
        let path = hub_path(model)?;
        self.hub.open(REPOSITORY, &format!("{path}.json"), None, PiperConfig::read)?;
        self.hub.fetch(REPOSITORY, &path, self.checksum(model)).map(drop)
    }

    fn plan(&self, voice: &CastVoice, text: &str) -> Result<Vec<Phone>> {
        self.speaker(voice)?.plan(text)
    }

    fn render(&self, request: &Request, phone_seconds: &[f32]) -> Result<PlainSpeech> {
        self.speaker(&request.voice)?.render(&request.text, phone_seconds)
    }

    /// A downloaded model goes by its checksums. A user's own may be replaced, so its files' sizes and dates count.
    fn revision(&self, voice: &CastVoice) -> Option<String> {
        let (model, _) = model_and_speaker(voice);
        if !is_own_file(model) {
            let path = hub_path(model).ok()?;
            let checksums = [format!("{path}.json"), path].map(|file| self.hub.checksum(REPOSITORY, &file));
            return stable_key(&(READING_REVISION, checksums)).ok();
        }
        let stamp = |path: String| {
            let file = std::fs::metadata(path).ok()?;
            Some((file.len(), file.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()))
        };
        stable_key(&(READING_REVISION, stamp(model.to_owned()), stamp(format!("{model}.json")))).ok()
    }
}

impl Piper {
    pub fn new(supplies: &Supplies) -> Self {
        let stock = supplies.knowledge.voices.iter();
        Self {
            hub: supplies.hub.clone(),
            cache: supplies.cache.clone(),
            checksums: stock.filter_map(|voice| Some((voice.name.clone(), voice.checksum.clone()?))).collect(),
            opened: Mutex::default(),
        }
    }

    fn checksum(&self, model: &str) -> Option<&str> {
        self.checksums.get(model).map(String::as_str)
    }

    fn speaker<'a>(&'a self, voice: &'a CastVoice) -> Result<PiperSpeaker<'a>> {
        let (model_name, speaker) = model_and_speaker(voice);
        let mut opened = self.opened.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if !opened.contains_key(model_name) {
            opened.insert(model_name.to_owned(), Arc::new(self.load(model_name)?));
        }
        let model = opened[model_name].clone();
        let number =
            speaker.map_or(Ok(model.config.default_speaker_id), |speaker| model.speaker(model_name, speaker))?;
        Ok(PiperSpeaker { model, number, name: &voice.name, revision: self.revision(voice), cache: &self.cache })
    }

    fn load(&self, model: &str) -> Result<PiperModel> {
        let load =
            |path: &Path| Model::load_file(path).with_context(|| format!("cannot load the voice {}", path.display()));
        if is_own_file(model) {
            let config = PiperConfig::read(Path::new(&format!("{model}.json")))?;
            return Ok(PiperModel { network: load(Path::new(model))?, config });
        }
        let path = hub_path(model)?;
        let config = self.hub.open(REPOSITORY, &format!("{path}.json"), None, PiperConfig::read)?;
        Ok(PiperModel { network: self.hub.open(REPOSITORY, &path, self.checksum(model), load)?, config })
    }
}

/// Each file of every voice that has been downloaded, with its state on disk.
pub fn inspect_voices(hub: &Hub, knowledge: &Knowledge) -> Vec<(PathBuf, ModelState)> {
    let contents = |folder: PathBuf| folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files = vec![hub.path(REPOSITORY, "")];
    for _ in 0..=FOLDERS_DEEP {
        files = files.into_iter().flat_map(contents).collect();
    }
    files.sort();
    let mut found = Vec::new();
    for model in files.iter().filter_map(|file| file.file_name()?.to_str()?.strip_suffix(".onnx")) {
        let Ok(network) = hub_path(model) else { continue };
        let stock = knowledge.voices.iter().find(|voice| voice.name == model);
        let checksum = stock.and_then(|voice| voice.checksum.as_deref());
        let network_path = hub.path(REPOSITORY, &network);
        let is_known = checksum.is_some() || hub.checksum(REPOSITORY, &network).is_some();
        let state = match hub.inspect(REPOSITORY, &network, checksum) {
            ModelState::Sound if !is_known && Model::load_file(&network_path).is_err() => ModelState::Damaged,
            state => state,
        };
        found.push((network_path, state));

        let settings = format!("{network}.json");
        let settings_path = hub.path(REPOSITORY, &settings);
        let state = match hub.inspect(REPOSITORY, &settings, None) {
            ModelState::Sound if PiperConfig::read(&settings_path).is_err() => ModelState::Damaged,
            state => state,
        };
        found.push((settings_path, state));
    }
    found
}

/// A name is `MODEL` or `MODEL#SPEAKER`.
fn model_and_speaker(voice: &CastVoice) -> (&str, Option<&str>) {
    voice
        .name
        .rsplit_once('#')
        .filter(|_| !is_own_file(&voice.name))
        .map_or((&voice.name, None), |(model, speaker)| (model, Some(speaker)))
}

fn is_own_file(model: &str) -> bool {
    model.ends_with(".onnx")
}

/// `en_US-john-medium` lies at `en/en_US/john/medium/`.
fn hub_path(model: &str) -> Result<String> {
    let plain = model.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    match model.split('-').collect::<Vec<_>>()[..] {
        [locale, voice, quality] if plain => {
            Ok(format!("{}/{locale}/{voice}/{quality}/{model}.onnx", locale.split('_').next().unwrap_or(locale)))
        }
        _ => {
            Err(anyhow!("`{model}` is not a voice: name one like en_US-john-medium, an .onnx file, or espeak:VARIANT"))
        }
    }
}
