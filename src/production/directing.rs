//! Directing is editing data. Every change is saved at once, and can be undone.

use super::Production;
use crate::direction::{Direction, Entry, Extent, Instruction, Note, Pin, understand};
use crate::knowledge::{Learning, Verdict};
use crate::storage::Folders;
use crate::take::{Beat, Candidate, Take};
use crate::vocabulary::*;
use anyhow::{Context, Result, bail};
use std::path::Path;

/// What the director has stored.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Shelf {
    pub direction: Direction,
    pub learning: Learning,
}

impl Shelf {
    pub fn load(script: Option<&Path>, folders: &Folders) -> Result<Self> {
        Ok(Self { direction: script.map(Direction::load).transpose()?.unwrap_or_default(), learning: Learning::load(folders)? })
    }
}

/// Changes, as the shelf before and after each.
#[derive(Default)]
pub struct History {
    done: Vec<(Shelf, Shelf)>,
    undone: Vec<(Shelf, Shelf)>,
}

/// A line or a wordless moment, by its number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    Line(usize),
    Moment(usize),
}

impl Place {
    pub fn of(beat: &Beat) -> Self {
        beat.line.map_or(Self::Moment(beat.moment.unwrap_or(0)), Self::Line)
    }

    /// Its beats, for one actor or for all, the speaker's first.
    pub fn beats<'a>(self, take: &'a Take, actor: Option<&str>) -> Result<Vec<&'a Beat>> {
        let mut all: Vec<&Beat> = take.beats.iter().filter(|beat| Self::of(beat) == self).collect();
        all.sort_by_key(|beat| beat.role);
        let own: Vec<&Beat> = all.iter().copied().filter(|beat| actor.is_none_or(|actor| same_name(actor, &beat.actor))).collect();
        if all.is_empty() {
            let numbers = take.beats.iter().filter_map(|beat| if matches!(self, Self::Line(_)) { beat.line } else { beat.moment });
            match numbers.clone().min().zip(numbers.max()) {
                Some((first, last)) => bail!("there is no {self}: they run from {first} to {last}"),
                None => bail!("there is no {self}, nor any other"),
            }
        } else if own.is_empty() {
            let there: Vec<&str> = all.iter().map(|beat| beat.actor.as_str()).collect();
            bail!("{} is not present at {self}: choose from {}", actor.unwrap_or_default(), there.join(", "));
        }
        Ok(own)
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Line(number) => write!(f, "line {number}"),
            Self::Moment(number) => write!(f, "moment {number}"),
        }
    }
}

/// Makes the same change to `items` that turned `from` into `to`, and leaves alone what another process has added.
fn replay<T: Clone + PartialEq>(items: &mut Vec<T>, from: &[T], to: &[T]) {
    if items == from {
        return to.clone_into(items);
    }
    let count = |list: &[T], item: &T| list.iter().filter(|other| *other == item).count();
    for (index, item) in from.iter().enumerate() {
        if let Some(found) = items.iter().rposition(|held| held == item).filter(|_| count(&from[..=index], item) > count(to, item)) {
            items.remove(found);
        }
    }
    items.extend(to.iter().enumerate().filter(|(index, item)| count(&to[..=*index], item) > count(from, item)).map(|(_, item)| item.clone()));
}

impl Entry {
    pub fn for_beat(beat: &Beat, what: Instruction) -> Self {
        Self { at: beat.anchor.clone(), extent: Extent::Moment, actor: Some(beat.actor.clone()), what }
    }
}

impl Pin {
    pub fn of(beat: &Beat) -> Self {
        let does = beat.why.candidates.first().map(|chosen| chosen.does.clone()).unwrap_or_default();
        Self { emotions: beat.emotions.clone(), display: beat.display, intention: beat.intention, rule: beat.rule.clone(), does }
    }
}

impl Production {
    /// Changes the files as they are now, under a lock, so that two directors at once lose nothing.
    fn store(&mut self, change: impl FnOnce(&mut Shelf)) -> Result<(Shelf, Shelf)> {
        let folders = &self.options.folders;
        let _lock = self.path().map(|_| folders.lock()).transpose()?;
        let before = if self.path.is_some() { Shelf::load(self.path(), folders)? } else { self.shelf.clone() };
        let mut after = before.clone();
        change(&mut after);
        if after.direction.cast != self.shelf.direction.cast {
            self.recast(super::read(&self.script, &after.direction, &self.options, &self.knowledge, &self.reader)?);
        }
        let folders = &self.options.folders;
        if let Some(path) = self.path() {
            (after.direction != before.direction).then(|| after.direction.save(path)).transpose()?;
            (after.learning != before.learning).then(|| after.learning.save(folders)).transpose()?;
        }
        self.shelf = after.clone();
        Ok((before, after))
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Shelf)) -> Result<()> {
        let step = self.store(change)?;
        if step.0 != step.1 {
            self.history.done.push(step);
            self.history.undone.clear();
        }
        Ok(())
    }

    fn restore(&mut self, from: &Shelf, to: &Shelf) -> Result<()> {
        self.store(|shelf| {
            replay(&mut shelf.learning.verdicts, &from.learning.verdicts, &to.learning.verdicts);
            let mut entries = std::mem::take(&mut shelf.direction.entries);
            replay(&mut entries, &from.direction.entries, &to.direction.entries);
            shelf.direction = Direction { entries, ..to.direction.clone() };
        })
        .map(drop)
    }

    pub fn undo(&mut self) -> Result<()> {
        let (before, after) = self.history.done.last().cloned().context("there is nothing to undo")?;
        self.restore(&after, &before)?;
        self.history.undone.extend(self.history.done.pop());
        Ok(())
    }

    pub fn redo(&mut self) -> Result<()> {
        let (before, after) = self.history.undone.last().cloned().context("there is nothing to redo")?;
        self.restore(&before, &after)?;
        self.history.done.extend(self.history.undone.pop());
        Ok(())
    }

    /// Whether there is anything to undo, and to redo.
    pub fn can_step(&self) -> (bool, bool) {
        (!self.history.done.is_empty(), !self.history.undone.is_empty())
    }

    /// A like pins the beat, and a dislike changes it at once. Its actor learns from either, or with `all` the whole company.
    pub fn judge(&mut self, beat: &Beat, liked: bool, all: bool) -> Result<()> {
        let what = if liked { Instruction::Pin(Pin::of(beat)) } else { Instruction::Avoid(beat.action.clone()) };
        self.give_verdict(beat, what, (&beat.rule, &beat.action), liked, all)
    }

    /// Plays a runner-up in the beat's place, and counts that as a like.
    pub fn pick(&mut self, beat: &Beat, candidate: &Candidate) -> Result<()> {
        let pin = Pin { rule: candidate.rule.clone(), does: candidate.does.clone(), ..Pin::of(beat) };
        self.give_verdict(beat, Instruction::Pin(pin), (&candidate.rule, candidate.does.first().unwrap_or(&beat.action)), true, false)
    }

    fn give_verdict(&mut self, beat: &Beat, what: Instruction, (rule, action): (&String, &String), liked: bool, all: bool) -> Result<()> {
        let actor = self.reading.part(&beat.actor).filter(|_| !all).map(|part| part.actor.clone());
        let verdict = Verdict { actor, rule: rule.clone(), action: action.clone(), role: beat.role, act: beat.act, liked };
        self.change(|shelf| {
            shelf.direction.add(Entry::for_beat(beat, what));
            shelf.learning.verdicts.push(verdict);
        })
    }

    /// Gives a note in plain words, and returns how it was understood. One that is not understood changes nothing.
    pub fn note(&mut self, at: Anchor, extent: Extent, actor: Option<&str>, text: &str, answer: Option<usize>) -> Result<Note> {
        let actor = actor.map(|name| self.reading.name(name).map(str::to_owned)).transpose()?;
        let note = understand(text, answer, actor.as_deref(), &self.reading, &self.knowledge)?;
        let entry = Entry { at, extent, actor, what: Instruction::Note { text: text.to_owned(), answer } };
        self.change(|shelf| {
            // An answer replaces the note that raised the question.
            let unanswered = Entry { what: Instruction::Note { text: text.to_owned(), answer: None }, ..entry.clone() };
            shelf.direction.entries.retain(|old| answer.is_none() || *old != unanswered);
            shelf.direction.add(entry);
        })?;
        Ok(note)
    }

    /// Keeps the take's seed, engines and learning, so that it plays the same whatever is learned later.
    pub fn accept(&mut self, take: &Take) -> Result<()> {
        self.change(|Shelf { direction, learning }| {
            (direction.seed, direction.voice, direction.reader) = (Some(take.seed), Some(take.engines.voice), Some(take.engines.reader));
            direction.accepted.get_or_insert_with(|| learning.clone());
        })
    }
}
