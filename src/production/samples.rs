//! The scripts that come with Greenroom, and the first page of a new one.

use crate::storage::{extension_of, write_atomically};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

const NEW_SCRIPT: &str = "Title: A New Scene\n\nINT. KITCHEN - DAY\n\nADA\nYou came back.\n\nBEN\nI said I would.\n";

pub struct Sample {
    pub name: &'static str,
    pub about: &'static str,
    text: &'static str,
}

pub const SAMPLES: [Sample; 4] = [
    Sample { name: "Dishes", about: "the demo", text: super::DEMO },
    Sample { name: "Quarrel", about: "tempers rise", text: include_str!("../../scenes/quarrel.fountain") },
    Sample { name: "Tender", about: "a quiet scene", text: include_str!("../../scenes/tender.fountain") },
    Sample {
        name: "Interrogation",
        about: "somebody is lying",
        text: include_str!("../../scenes/interrogation.fountain"),
    },
];

impl Sample {
    /// So that it can be directed, changed and recorded. A copy that is there already is the user's by now.
    pub fn copy_to(&self, folder: &Path) -> Result<PathBuf> {
        let path = folder.join(self.name).with_extension("fountain");
        if !path.exists() {
            write_atomically(&path, self.text)?;
        }
        Ok(path)
    }
}

/// Writes a script to start from, and returns its path, which ends in `.fountain` unless it ended in `.txt`.
pub fn begin_script(path: &Path) -> Result<PathBuf> {
    let is_named = matches!(extension_of(path).as_str(), "fountain" | "txt");
    let path = if is_named { path.to_owned() } else { path.with_added_extension("fountain") };
    ensure!(!path.exists(), "{} is there already: open it, or choose another name", path.display());
    write_atomically(&path, NEW_SCRIPT).map(|()| path)
}
