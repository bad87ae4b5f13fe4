//! The user's own knowledge: actors that they have made, and rules that they have taught.

use super::Options;
use crate::knowledge::{CompanyActor, Knowledge};
use crate::storage::{FORMAT, Folders, store};
use crate::vocabulary::{normalised, stable_hash};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

impl Folders {
    pub fn knowledge(&self) -> PathBuf {
        self.home.join("knowledge")
    }

    pub fn taught(&self) -> PathBuf {
        self.knowledge().join("taught")
    }
}

/// The built-in knowledge, then the user's own, then the folders that the options name.
pub fn user_knowledge(options: &Options) -> Result<Knowledge> {
    let own = Some(options.folders.knowledge()).filter(|folder| folder.is_dir());
    Knowledge::load(&own.into_iter().chain(options.knowledge.iter().cloned()).collect::<Vec<_>>())
}

/// Scripts of one name in different folders teach into different files.
pub(super) fn taught_path(folders: &Folders, stem: &str, script: Option<&Path>) -> PathBuf {
    let mark = stable_hash(0, &[&script.unwrap_or(Path::new("")).to_string_lossy()]) >> 48;
    folders.taught().join(format!("{}-{mark:04x}.ron", normalised(stem).replace([' ', '\''], "-")))
}

pub fn actor_path(folders: &Folders, name: &str) -> Result<PathBuf> {
    let plain =
        !name.is_empty() && name.len() <= 60 && name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
    ensure!(plain, "`{name}` cannot name an actor: use letters, digits, - and _");
    Ok(folders.knowledge().join("actors").join(format!("{}.ron", name.to_lowercase())))
}

pub fn save_actor(folders: &Folders, actor: &CompanyActor) -> Result<PathBuf> {
    #[derive(serde::Serialize)]
    struct File<'a> {
        format: u32,
        actors: Vec<&'a CompanyActor>,
    }
    let path = actor_path(folders, &actor.name)?;
    store(&path, &File { format: FORMAT, actors: vec![actor] }, 4)?;
    Ok(path)
}
