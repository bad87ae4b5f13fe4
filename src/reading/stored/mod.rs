//! `NAME.reading.ron`: a script's reading as a file, which people may correct and which outlasts edits to the script.

mod attachment;
mod line;
mod mistakes;
mod scene;

pub use attachment::AttachedReading;
pub use mistakes::Known;
pub use scene::{FreshReading, StoredScene};

use super::annotation::SceneText;
use crate::storage::{FORMAT, Problem, Source, parse_ron, to_ron};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const PREFACE: &str = "\
// How the script beside this file is read. docs/reading.md lists the fields and their values.
// Change what is wrong: it is played at once, and kept when the scene is read again. To have a line read afresh,
// delete its entry. A line with a low `sure` is played faintly, so delete `sure` when you correct one.
// Leave `text_checksum` and `checksums` alone: they tell what has changed. Comments are not kept.
";
/// Each field of a line has a row of its own.
const INDENTED_DEPTH: usize = 5;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredReading {
    #[serde(default)]
    format: u32,
    scenes: Vec<StoredScene>,
}

impl StoredReading {
    pub fn path(script: &Path) -> PathBuf {
        script.with_extension("reading.ron")
    }

    /// `texts` are the script's scenes as they now stand.
    pub fn parse(source: &Source, texts: &[SceneText], known: &Known) -> Result<Self, Problem> {
        let reading: Self = parse_ron(source)?;
        mistakes::check(&reading, source, texts, known)?;
        Ok(reading)
    }

    fn of(scenes: Vec<StoredScene>) -> Self {
        Self { format: FORMAT, scenes }
    }

    pub fn to_text(&self) -> Result<String> {
        // RON escapes apostrophes, though it need not, and dialogue is full of them.
        let written = to_ron(self, INDENTED_DEPTH)?;
        let plain: Vec<String> = written.split(r"\\").map(|part| part.replace(r"\'", "'")).collect();
        Ok(PREFACE.to_owned() + &plain.join(r"\\"))
    }
}
