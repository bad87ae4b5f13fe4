//! What kind of script it is: a story, a list of barks, or one way through a dialogue that branches.

use std::collections::BTreeSet;

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Form {
    #[default]
    Story,
    /// Each scene is one line, which owes nothing to the others.
    Barks,
    Branching(Branching),
    /// It only brings on the cast of a live session.
    Live,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Branching {
    /// Those on the way that was taken.
    pub choices: Vec<Choice>,
    /// The IDs of all its lines, on this way or not.
    pub ids: BTreeSet<String>,
    /// The titles of the nodes at which a way can begin.
    pub nodes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Choice {
    /// The number of the last line before it, or 0.
    pub after_line: usize,
    pub options: Vec<String>,
    /// An index into the options. The way ends at a choice that has all been taken before.
    pub taken: Option<usize>,
}

/// Which way to take through a script that branches.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Route {
    pub node: Option<String>,
    /// An index into the open options at each choice in turn.
    pub choices: Vec<usize>,
    /// In place of one way, a scene for each of as many as it takes to reach every line.
    pub covers_every_line: bool,
}

impl Form {
    pub fn choices(&self) -> &[Choice] {
        match self {
            Self::Branching(branching) => &branching.choices,
            Self::Story | Self::Barks | Self::Live => &[],
        }
    }

    pub fn nodes(&self) -> &[String] {
        match self {
            Self::Branching(branching) => &branching.nodes,
            Self::Story | Self::Barks | Self::Live => &[],
        }
    }

    /// Whether a line of that ID lies on some way through it.
    pub fn has_branch_with(&self, id: &str) -> bool {
        matches!(self, Self::Branching(branching) if branching.ids.contains(id))
    }
}
