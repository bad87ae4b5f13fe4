//! Takes that are kept by name, in a file beside the script.

use super::{Production, engines};
use crate::direction::Direction;
use crate::storage::{FORMAT, FileLock, load, save, to_ron};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct KeptTakes {
    format: u32,
    takes: Vec<KeptTake>,
}

/// Its direction has it as accepted, and so holds what the actors had learned.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct KeptTake {
    name: String,
    direction: Direction,
}

impl Production {
    fn takes_path(&self) -> Result<PathBuf> {
        Ok(self.path().context("only a script in a file can keep takes")?.with_extension("takes.ron"))
    }

    pub fn kept_takes(&self) -> Result<Vec<String>> {
        let Ok(path) = self.takes_path() else { return Ok(Vec::new()) };
        Ok(load::<KeptTakes>(&path)?.takes.into_iter().map(|take| take.name).collect())
    }

    fn kept_take(&self, name: &str) -> Result<Direction> {
        let kept = load::<KeptTakes>(&self.takes_path()?)?.takes.into_iter().find(|take| take.name == name);
        Ok(kept.with_context(|| format!("no take is kept as “{name}”"))?.direction)
    }

    fn change_takes(&mut self, change: impl FnOnce(&mut Vec<KeptTake>) -> Result<()>) -> Result<()> {
        let path = self.takes_path()?;
        let _lock = FileLock::new(&path)?;
        let before = std::fs::read(&path).ok();
        let mut takes = load::<KeptTakes>(&path)?.takes;
        change(&mut takes)?;
        save(&path, to_ron(&KeptTakes { format: FORMAT, takes }, 5)?)?;
        self.note_written(&path, before);
        Ok(())
    }

    pub fn keep_take(&mut self, name: &str) -> Result<()> {
        let name = name.trim().to_owned();
        ensure!(!name.is_empty(), "give the take a name");
        let take = self.whole_take()?;
        let direction = self.as_accepted(&take)?;
        self.change_takes(|takes| {
            ensure!(
                takes.iter().all(|take| take.name != name),
                "a take is kept as “{name}” already: choose another name"
            );
            takes.push(KeptTake { name, direction });
            Ok(())
        })
    }

    pub fn forget_take(&mut self, name: &str) -> Result<()> {
        self.change_takes(|takes| {
            takes.retain(|take| take.name != name);
            Ok(())
        })
    }

    /// The same script as a kept take has it. Nothing is saved.
    pub fn as_kept(&self, name: &str) -> Result<Self> {
        let mut other = Self::open(self.path().context("the script is in no file")?, self.options.clone())?;
        other.options.seed = None;
        other.saved.direction = self.kept_take(name)?;
        let (knowledge, rule_sets) = super::knowledge_for(&other.options, other.path(), other.direction())?;
        other.knowledge = knowledge.into();
        other.own_rule_sets = rule_sets;
        other.read_with(engines::reader(&other.options, other.path(), other.direction())?)?;
        Ok(other)
    }

    /// Makes a kept take the accepted one. Direction that no kept take has is first kept, under the name that is returned.
    pub fn return_to_take(&mut self, name: &str) -> Result<Option<String>> {
        let wanted = self.kept_take(name)?;
        let kept = load::<KeptTakes>(&self.takes_path()?)?.takes;
        let now = self.direction();
        let is_kept = |it: &Direction| {
            kept.iter().any(|take| {
                take.direction.says_the_same_as(it) && take.direction.seed.unwrap_or(0) == it.seed.unwrap_or(0)
            })
        };
        let unused = |stem: &str| {
            let mut names = (1..).map(|number| format!("{stem} {number}"));
            names.find(|name| kept.iter().all(|take| take.name != *name)).unwrap_or_default()
        };
        let left = (!is_kept(now)).then(|| unused("Unnamed"));
        if let Some(accepted) = now.as_accepted().filter(|it| !is_kept(it) && !it.says_the_same_as(now)) {
            let direction = Direction { accepted: now.accepted.clone(), ..accepted.clone() };
            let name = unused("Accepted");
            self.change_takes(|takes| {
                takes.push(KeptTake { name, direction });
                Ok(())
            })?;
        }
        left.iter().try_for_each(|name| self.keep_take(name))?;
        self.change(|saved| saved.direction = wanted)?;
        self.return_to_accepted().map(|_| left)
    }
}
