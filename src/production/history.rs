//! Every change is saved at once, and can be undone: direction, learning, the script and the user's knowledge.

use super::Production;
use crate::direction::Direction;
use crate::knowledge::Learning;
use crate::storage::{Folders, write_atomically};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

/// What the director has stored.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SavedDirection {
    pub direction: Direction,
    pub learning: Learning,
}

impl SavedDirection {
    pub fn load(script: Option<&Path>, folders: &Folders) -> Result<Self> {
        Ok(Self {
            direction: script.map(Direction::load).transpose()?.unwrap_or_default(),
            learning: Learning::load(folders)?,
        })
    }
}

/// A change, as what there was before it and after it.
#[derive(Clone)]
enum HistoryStep {
    SavedDirection(Box<[SavedDirection; 2]>),
    File(PathBuf, [Option<Vec<u8>>; 2]),
}

#[derive(Default)]
pub struct History {
    done: Vec<HistoryStep>,
    undone: Vec<HistoryStep>,
}

impl History {
    fn add(&mut self, step: HistoryStep) {
        self.done.push(step);
        self.undone.clear();
    }
}

/// Makes the same change to `items` that turned `from` into `to`, and leaves alone what another process has added.
fn replay<T: Clone + PartialEq>(items: &mut Vec<T>, from: &[T], to: &[T]) {
    if items == from {
        return to.clone_into(items);
    }
    let count = |list: &[T], item: &T| list.iter().filter(|other| *other == item).count();
    for (index, item) in from.iter().enumerate() {
        if let Some(found) =
            items.iter().rposition(|held| held == item).filter(|_| count(&from[..=index], item) > count(to, item))
        {
            items.remove(found);
        }
    }
    items.extend(
        to.iter()
            .enumerate()
            .filter(|(index, item)| count(&to[..=*index], item) > count(from, item))
            .map(|(_, item)| item.clone()),
    );
}

pub(super) fn put_back(path: &Path, bytes: Option<&Vec<u8>>) -> Result<()> {
    bytes.map_or_else(|| Ok(std::fs::remove_file(path)?), |bytes| write_atomically(path, bytes))
}

impl Production {
    /// Changes the files as they are now, under a lock, so that two directors at once lose nothing.
    fn store(&mut self, change: impl FnOnce(&mut SavedDirection)) -> Result<(SavedDirection, SavedDirection)> {
        let folders = &self.options.folders;
        let _lock = self.path().map(|_| folders.lock()).transpose()?;
        let before = if self.path.is_some() { SavedDirection::load(self.path(), folders)? } else { self.saved.clone() };
        let mut after = before.clone();
        change(&mut after);
        if after.direction.cast != self.saved.direction.cast {
            let (reading, provenance) = self.read_again(&after.direction)?;
            self.recast(reading, provenance);
        }
        let folders = &self.options.folders;
        if let Some(path) = self.path() {
            (after.direction != before.direction).then(|| after.direction.save(path)).transpose()?;
            (after.learning != before.learning).then(|| after.learning.save(folders)).transpose()?;
        }
        self.saved = after.clone();
        Ok((before, after))
    }

    pub fn change(&mut self, change: impl FnOnce(&mut SavedDirection)) -> Result<()> {
        let (before, after) = self.store(change)?;
        if before != after {
            self.history.add(HistoryStep::SavedDirection([before, after].into()));
        }
        Ok(())
    }

    /// Notes that a file, which held `before`, has been written.
    pub(super) fn note_written(&mut self, path: &Path, before: Option<Vec<u8>>) {
        self.history.add(HistoryStep::File(path.to_owned(), [before, std::fs::read(path).ok()]));
    }

    /// Goes from one side of a step to the other.
    fn cross(&mut self, step: Option<HistoryStep>, from: usize, to: usize) -> Result<()> {
        match step.context("there is nothing to undo or redo")? {
            HistoryStep::SavedDirection(sides) => self
                .store(|saved| {
                    replay(&mut saved.learning.verdicts, &sides[from].learning.verdicts, &sides[to].learning.verdicts);
                    let mut entries = std::mem::take(&mut saved.direction.entries);
                    replay(&mut entries, &sides[from].direction.entries, &sides[to].direction.entries);
                    saved.direction = Direction { entries, ..sides[to].direction.clone() };
                })
                .map(drop),
            HistoryStep::File(path, sides) => {
                let is_as_left = std::fs::read(&path).ok() == sides[from];
                ensure!(is_as_left, "{} has been changed elsewhere since, so it is left as it is", path.display());
                put_back(&path, sides[to].as_ref())?;
                self.reload()
            }
        }
    }

    /// A step that cannot be taken is passed over, so that it does not bar those before it.
    pub fn undo(&mut self) -> Result<()> {
        let step = self.history.done.pop();
        self.history.undone.extend(step.clone());
        self.cross(step, 1, 0)
    }

    pub fn redo(&mut self) -> Result<()> {
        let step = self.history.undone.pop();
        self.history.done.extend(step.clone());
        self.cross(step, 0, 1)
    }

    /// Whether there is anything to undo, and to redo.
    pub fn can_step(&self) -> (bool, bool) {
        (!self.history.done.is_empty(), !self.history.undone.is_empty())
    }
}
