//! Saves the minds of a session, and brings them back in another.

use super::Session;
use crate::mind::Memory;
use crate::script::{Entrant, as_cue};
use crate::storage::{FORMAT, Source, is_stored, parse_ron, save, to_ron};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedMinds {
    format: u32,
    minds: Vec<SavedMind>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedMind {
    who: Entrant,
    is_user: bool,
    is_there: bool,
    memory: Memory,
}

fn load(path: &Path) -> Result<SavedMinds> {
    let parsed = parse_ron(&Source::read(path)?).map_err(|problem| anyhow::anyhow!(problem.brief()));
    parsed.with_context(|| format!("{} does not hold saved minds", path.display()))
}

impl Session {
    /// It replaces minds that were saved before, and no other file.
    pub(super) fn save_minds(&mut self, path: &Path) -> Result<()> {
        let is_another_file = is_stored(path)? && path.metadata()?.len() > 0 && load(path).is_err();
        ensure!(!is_another_file, "{} holds something else, so it is left as it is", path.display());
        let scene = self.scene.as_ref().context("nobody has entered")?;
        let saved = |entrant: &Entrant| {
            Some(SavedMind {
                who: Entrant { written: self.troupe.as_cast(&entrant.name).or(&entrant.written), ..entrant.clone() },
                is_user: self.troupe.user.as_ref() == Some(&entrant.name),
                is_there: scene.reading.is_there(&entrant.name),
                memory: scene.rehearsal.memory_of(&entrant.name)?,
            })
        };
        let minds = self.troupe.entrants.iter().filter_map(saved).collect();
        save(path, to_ron(&SavedMinds { format: FORMAT, minds }, 4)?)
    }

    /// Whoever is not in the session yet is cast as they were.
    pub(super) fn restore_minds(&mut self, path: &Path) -> Result<()> {
        let mut minds = load(path)?.minds;
        for mind in &mut minds {
            mind.who.name = as_cue(&mind.who.name)?;
        }
        let new = || minds.iter().filter(|mind| !self.troupe.has(&mind.who.name));
        let user = new().find(|mind| mind.is_user).map(|mind| mind.who.name.clone());
        let away: Vec<String> = new().filter(|mind| !mind.is_there).map(|mind| mind.who.name.clone()).collect();
        let newcomers = new().map(|mind| mind.who.clone()).collect();
        self.bring_on(newcomers, user, &away)?;
        let scene = self.begin(&away)?;
        for SavedMind { who, memory, .. } in minds {
            scene.rehearsal.restore(&who.name, memory);
        }
        Ok(())
    }
}
