//! A batch's `manifest.json`, and the names of its files.

use crate::storage::{FORMAT, Source, is_stored, write_atomically};
use crate::vocabulary::{Display, Millis, stable_hash};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const NAME_LIMIT_BYTES: usize = 120;
/// Windows gives no file these names, nor `COM1` or `LPT1`.
const DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];

#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub fps: f64,
    pub sample_rate: u32,
    pub models: Vec<ListedModel>,
    pub lines: Vec<ListedLine>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListedModel {
    pub character: String,
    pub file: String,
    /// It changes when the file would.
    pub key: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ListedLine {
    pub id: String,
    pub speaker: String,
    pub text: String,
    pub duration: Millis,
    pub speech_start: Millis,
    pub speech_end: Millis,
    /// When each word begins.
    pub words: Vec<Millis>,
    pub display: Display,
    pub wav: String,
    pub csv: String,
    pub glb: String,
    pub model: String,
    pub key: String,
}

impl ListedLine {
    pub fn files(&self) -> impl Iterator<Item = &String> {
        [&self.wav, &self.csv, &self.glb].into_iter()
    }
}

/// The ID itself, if it is a plain name on every system and is not taken. Else a plain form of it, with a checksum.
pub fn file_name_for(id: &str, taken: &mut BTreeSet<String>) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_. ".contains(letter);
    let plain: String = id.chars().map(|letter| if is_plain(letter) { letter } else { '_' }).collect();
    let plain = plain[..plain.floor_char_boundary(NAME_LIMIT_BYTES)].trim_matches(['.', ' ']).replace("..", "__");
    let stem = plain.split('.').next().unwrap_or_default().to_lowercase();
    let is_a_device = DEVICES.contains(&&*stem)
        || stem.len() == 4 && matches!(stem.trim_end_matches(char::is_numeric), "com" | "lpt");
    if plain == id && !is_a_device && taken.insert(id.to_lowercase()) {
        return plain;
    }
    let mut names =
        (0..).map(|attempt| format!("{}-{:06x}", plain.replace('.', "_"), stable_hash(attempt, &[id]) >> 40));
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

impl Manifest {
    pub fn path_in(folder: &Path) -> PathBuf {
        folder.join("manifest.json")
    }

    /// Another program's file of that name is not written over.
    pub fn load(folder: &Path) -> Result<Self> {
        let path = Self::path_in(folder);
        if !is_stored(&path)? {
            return Ok(Self::default());
        }
        let foreign = || format!("{} is not a batch's manifest: remove it, or name another folder", path.display());
        let manifest: Self = serde_json::from_str(&Source::read(&path)?.text).with_context(foreign)?;
        ensure!(manifest.format <= FORMAT, "{} was made by a later release: update Greenroom", path.display());
        Ok(manifest)
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        let path = Self::path_in(folder);
        let text = serde_json::to_string_pretty(self)? + "\n";
        let is_as_it_was = std::fs::read_to_string(&path).is_ok_and(|old| old == text);
        if is_as_it_was { Ok(()) } else { write_atomically(&path, text) }
    }

    /// A run over one scene says nothing of the other scenes' lines.
    pub fn keep_the_rest_of(&mut self, earlier: &Self) {
        let ids: BTreeSet<String> = self.lines.iter().map(|line| line.id.clone()).collect();
        let models: BTreeSet<String> = self.models.iter().map(|model| model.file.clone()).collect();
        self.lines.extend(earlier.lines.iter().filter(|line| !ids.contains(&line.id)).cloned());
        self.models.extend(earlier.models.iter().filter(|model| !models.contains(&model.file)).cloned());
    }

    fn files(&self) -> BTreeSet<&String> {
        self.lines.iter().flat_map(ListedLine::files).chain(self.models.iter().map(|model| &model.file)).collect()
    }

    /// Removes the files that this lists and a later one does not. Returns how many lines are gone.
    pub fn remove_all_but(&self, later: &Self, folder: &Path) -> usize {
        let kept: BTreeSet<String> = later.files().iter().map(|file| file.to_lowercase()).collect();
        for file in self.files().into_iter().filter(|file| !kept.contains(&file.to_lowercase())) {
            // A manifest may have been edited, so it is trusted only with names that a batch could have given.
            let name = file.strip_prefix("models/").unwrap_or(file).rsplit_once('.');
            if name
                .is_some_and(|(stem, kind)| ["wav", "csv", "glb"].contains(&kind) && !stem.contains(['/', '\\', ':']))
            {
                std::fs::remove_file(folder.join(file)).ok();
            }
        }
        self.lines.iter().filter(|line| !kept.contains(&line.wav.to_lowercase())).count()
    }
}
