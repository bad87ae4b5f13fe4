//! Every change is saved at once, and can be undone: direction, learning, the script and the user's knowledge.

use super::Production;
use super::user_knowledge::knowledge_for;
use crate::direction::{Attachments, Direction};
use crate::knowledge::Learning;
use crate::storage::{FileLock, Folders, put_back, save, save_together};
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

/// Undoes or redoes a change to one setting. If the change left it alone, so does this.
fn replay_setting<T: Clone + PartialEq>(setting: &mut T, from: &T, to: &T) {
    if from != to {
        setting.clone_from(to);
    }
}

impl Production {
    /// Changes the files as they are now, under their locks, so that two directors at once lose nothing.
    fn store(&mut self, change: impl FnOnce(&mut SavedDirection)) -> Result<(SavedDirection, SavedDirection)> {
        let direction_path = self.path().map(Direction::path);
        let learning_path = Learning::path(&self.options.folders);
        // Always in this order, so that two runs never wait for each other.
        let guarded = direction_path.iter().flat_map(|direction_path| [direction_path, &learning_path]);
        let _locks = guarded.map(|path| FileLock::new(path)).collect::<Result<Vec<_>>>()?;
        let on_disk = self.path().map(|path| SavedDirection::load(Some(path), &self.options.folders)).transpose()?;
        let mut before = on_disk.unwrap_or_else(|| self.saved.clone());
        let mut after = before.clone();
        change(&mut after);
        let is_redirected = after.direction != before.direction;
        if is_redirected {
            self.complete(&mut before.direction);
            self.complete(&mut after.direction);
        }
        let is_recast = after.direction.cast != self.direction().cast || after.direction.sets != self.direction().sets;
        let recast = is_recast.then(|| self.read_again(&after.direction)).transpose()?;
        let held_rules = |direction: &Direction| direction.held().map(|accepted| accepted.rules.clone());
        let has_other_rules = held_rules(&after.direction) != held_rules(self.direction());
        let knowledge =
            has_other_rules.then(|| knowledge_for(&self.options, self.path(), &after.direction)).transpose()?;
        if let Some(direction_path) = &direction_path {
            let direction = is_redirected.then(|| after.direction.to_text()).transpose()?;
            let learning = (after.learning != before.learning).then(|| after.learning.to_text()).transpose()?;
            match (direction, learning) {
                (Some(direction), Some(learning)) => {
                    save_together(&learning_path, &learning, direction_path, &direction)?
                }
                (Some(direction), None) => save(direction_path, direction)?,
                (None, Some(learning)) => save(&learning_path, learning)?,
                (None, None) => {}
            }
        }
        if let Some((reading, provenance)) = recast {
            self.recast(reading, provenance);
        }
        if let Some((knowledge, rule_sets)) = knowledge.filter(|(_, rule_sets)| *rule_sets != self.own_rule_sets) {
            self.knowledge = knowledge.into();
            self.own_rule_sets = rule_sets;
            self.played.clear();
        }
        let speaking = self.cast_voices.as_ref().map(|cast| cast.voices.engine);
        if after.direction.voice != self.direction().voice && after.direction.voice != speaking {
            self.cast_voices = None;
            self.played.clear();
        }
        self.saved = after.clone();
        Ok((before, after))
    }

    /// Writes down what a direction file has left unsaid, as it stands now, so that no later change can alter it.
    fn complete(&self, direction: &mut Direction) {
        let attachments = Attachments::new(&self.reading);
        direction.entries.iter_mut().for_each(|entry| attachments.complete(entry));
        if let Some(accepted) = &mut direction.accepted {
            accepted.rules.get_or_insert_with(|| self.own_rule_sets.clone());
        }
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
                    let Direction { format: _, seed, voice, reader, body, threshold, accepted, cast, sets, entries } =
                        &mut saved.direction;
                    let [from, to] = [from, to].map(|side| &sides[side].direction);
                    replay(entries, &from.entries, &to.entries);
                    replay_setting(seed, &from.seed, &to.seed);
                    replay_setting(voice, &from.voice, &to.voice);
                    replay_setting(reader, &from.reader, &to.reader);
                    replay_setting(body, &from.body, &to.body);
                    replay_setting(threshold, &from.threshold, &to.threshold);
                    replay_setting(accepted, &from.accepted, &to.accepted);
                    replay_setting(sets, &from.sets, &to.sets);
                    replay_setting(cast, &from.cast, &to.cast);
                })
                .map(drop),
            HistoryStep::File(path, sides) => {
                let lock = FileLock::new(&path)?;
                let is_as_left = std::fs::read(&path).ok() == sides[from];
                ensure!(is_as_left, "{} has been changed elsewhere since, so it is left as it is", path.display());
                put_back(&path, sides[to].as_deref())?;
                drop(lock);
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
