//! The folders in which a user's things are kept.

use std::path::{Path, PathBuf};

/// Where a user's things are kept.
#[derive(Debug, Clone)]
pub struct Folders {
    /// What the actors have learned, and the user's own actors.
    pub home: PathBuf,
    /// Models and synthesised speech.
    pub cache: PathBuf,
}

impl Folders {
    /// Where new scripts and the samples go: among the user's documents, unless the home folder is one that was chosen.
    pub fn scripts(&self) -> PathBuf {
        let is_usual =
            directories::ProjectDirs::from("", "", "greenroom").is_some_and(|usual| usual.data_dir() == self.home);
        let user = directories::UserDirs::new().filter(|_| is_usual);
        user.map_or(self.home.join("scripts"), |user| user.document_dir().unwrap_or(user.home_dir()).join("Greenroom"))
    }
}

impl Default for Folders {
    fn default() -> Self {
        let usual = directories::ProjectDirs::from("", "", "greenroom");
        let folder = |variable: &str, usual: Option<&Path>| {
            let chosen = std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from);
            chosen.or(usual.map(Path::to_owned)).unwrap_or(PathBuf::from(".greenroom"))
        };
        Self {
            home: folder("GREENROOM_HOME", usual.as_ref().map(|usual| usual.data_dir())),
            cache: folder("GREENROOM_CACHE", usual.as_ref().map(|usual| usual.cache_dir())),
        }
    }
}
