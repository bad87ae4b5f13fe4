//! A script that is told a piece at a time, as a live session's is.

use super::draft::{Draft, tidy};
use super::speech::{cue_name, escaped};
use super::{Character, Script, Staging, Unit};
use crate::storage::{Problem, Source};
use anyhow::{Result, anyhow, ensure};
use std::path::Path;

const NAME_LIMIT_LETTERS: usize = 60;

/// Somebody who is to be cast.
#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Entrant {
    pub name: String,
    /// As an action line would introduce them: "a tired nurse of sixty".
    pub about: Option<String>,
    pub written: Character,
}

/// On one line, with nothing in it that a script would take for a mark or a note.
pub fn as_plain_text(text: &str) -> String {
    let mut text = escaped(&tidy(text));
    while text.contains("[[") || text.contains("]]") {
        text = text.replace("[[", "[").replace("]]", "]");
    }
    text
}

/// A name as a script has it.
pub fn as_cue(name: &str) -> Result<String> {
    ensure!(name.chars().count() <= NAME_LIMIT_LETTERS, "a name may have at most {NAME_LIMIT_LETTERS} letters");
    let cue = cue_name(&as_plain_text(name));
    ensure!(cue.contains(char::is_alphanumeric), "`{name}` is no name");
    Ok(cue)
}

fn in_words(problem: &Problem) -> anyhow::Error {
    anyhow!("{}: {}", problem.message, problem.advice)
}

/// It fails at any warning too, since nobody is there to read one.
fn only_unit(write: impl FnOnce(&mut Draft)) -> Result<Unit> {
    let mut draft = Draft::new(Source::default());
    write(&mut draft);
    let (unit, problem) = draft.into_last_unit();
    problem.map_or(Ok(()), |problem| Err(in_words(&problem)))?;
    unit.ok_or_else(|| anyhow!("there are no words in it"))
}

impl Unit {
    /// `notes` are as `[[key: value]]` would give them.
    pub fn speech(speaker: &str, text: &str, notes: &[(&str, String)]) -> Result<Self> {
        only_unit(|draft| {
            draft.speech(speaker, &as_plain_text(text), false, 0..0);
            notes.iter().for_each(|(key, value)| draft.annotate(key, value));
        })
    }

    pub fn action(text: &str) -> Result<Self> {
        only_unit(|draft| draft.action(&as_plain_text(text), 0..0))
    }

    pub fn staging(staging: Staging) -> Result<Self> {
        only_unit(|draft| draft.staging(staging, 0..0))
    }
}

impl Script {
    /// One scene, in which they do nothing but enter.
    pub fn of_entrants(heading: &str, entrants: &[Entrant], folder: &Path) -> Result<Self> {
        let mut draft = Draft::new(Source::new(folder.join("live"), ""));
        draft.heading(&as_plain_text(heading), 0..0);
        for Entrant { name, about, written } in entrants {
            draft.describe(name, written.clone());
            draft.staging(Staging::Enter(name.clone()), 0..0);
            if let Some(about) = about {
                draft.action(&format!("{name}, {}.", as_plain_text(about).trim_end_matches('.')), 0..0);
            }
        }
        draft.set_form(super::Form::Live);
        draft.finish().map_err(|problem| in_words(&problem))
    }
}
