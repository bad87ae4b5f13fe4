//! A moment's identity, which survives edits elsewhere in the script.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Anchor {
    /// The scene's heading, normalised.
    pub scene: String,
    /// How many earlier scenes have the same heading.
    pub visit: u32,
    /// Empty for a wordless moment.
    pub speaker: String,
    pub text: String,
    /// How many earlier moments of the scene have the same speaker and text.
    pub occurrence: u32,
}

impl Anchor {
    /// The key of this moment's random streams. It leaves the scene out, so that renaming one reshuffles nothing.
    pub fn key(&self) -> String {
        format!("{}\n{}\n{}", self.speaker, self.text, self.occurrence)
    }
}
