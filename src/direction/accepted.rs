//! An accepted take, as all that is needed to play it again.

use super::{Direction, Entry, Surroundings};
use crate::knowledge::{RuleSet, Verdict, is_default};
use crate::storage::FORMAT;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Accepted {
    pub format: u32,
    /// What the actors had learned.
    pub verdicts: Vec<Verdict>,
    /// The user's own and taught rules. A file may lack them.
    #[serde(skip_serializing_if = "is_default")]
    pub rules: Option<Vec<RuleSet>>,
    /// The direction as it was. A file that lacks it means its own.
    #[serde(skip_serializing_if = "is_default")]
    pub direction: Option<Box<Direction>>,
    /// Of the cast, and of each scene as it was played.
    #[serde(skip_serializing_if = "is_default")]
    pub checksums: Vec<String>,
    /// Another take is being tried, with what the actors know today.
    #[serde(skip_serializing_if = "is_default")]
    pub set_aside: bool,
}

impl Direction {
    /// The accepted take, while its learning and rules are the ones in use.
    pub fn held(&self) -> Option<&Accepted> {
        self.accepted.as_ref().filter(|accepted| !accepted.set_aside)
    }

    /// The direction that the accepted take was made with.
    pub fn as_accepted(&self) -> Option<&Self> {
        self.accepted.as_ref()?.direction.as_deref()
    }

    /// A copy for an accepted take to keep.
    pub fn copy_to_keep(&self) -> Box<Self> {
        Box::new(Self { format: FORMAT, accepted: None, ..self.clone() })
    }

    /// Whether both give the same notes and cast, whatever their seeds and engines.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        let bare = |entry: &Entry| Entry { around: Surroundings::default(), verdicts: Vec::new(), ..entry.clone() };
        self.threshold == other.threshold
            && self.cast == other.cast
            && self.sets == other.sets
            && self.entries.iter().map(bare).eq(other.entries.iter().map(bare))
    }

    pub fn set_accepted_aside(&mut self) {
        if let Some(accepted) = &mut self.accepted {
            accepted.set_aside = true;
        }
    }
}
