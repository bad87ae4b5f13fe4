//! Notes and other entries. Directing is editing data.

use super::Production;
use crate::direction::{
    self, Attachments, DirectedScene, Direction, Entry, Extent, Instruction, KeptGesture, Occasion, Pin, UnderstoodNote,
};
use crate::storage::warn;
use crate::take::{Beat, Gestured, Take};
use crate::vocabulary::{Anchor, same_name};
use anyhow::{Result, bail, ensure};

/// A line or a wordless moment, by its number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum BeatNumber {
    Line(usize),
    Moment(usize),
}

impl BeatNumber {
    pub fn of(beat: &Beat) -> Self {
        beat.line.map_or(Self::Moment(beat.moment.unwrap_or(0)), Self::Line)
    }

    /// Its beats, for one actor or for all, the speaker's first.
    pub fn beats<'a>(self, take: &'a Take, actor: Option<&str>) -> Result<Vec<&'a Beat>> {
        let mut all: Vec<&Beat> = take.beats.iter().filter(|beat| Self::of(beat) == self).collect();
        all.sort_by_key(|beat| beat.role);
        let own: Vec<&Beat> =
            all.iter().copied().filter(|beat| actor.is_none_or(|actor| same_name(actor, &beat.actor))).collect();
        if all.is_empty() {
            let numbers = take
                .beats
                .iter()
                .filter_map(|beat| if matches!(self, Self::Line(_)) { beat.line } else { beat.moment });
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

impl std::fmt::Display for BeatNumber {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Line(number) => write!(f, "line {number}"),
            Self::Moment(number) => write!(f, "moment {number}"),
        }
    }
}

impl Entry {
    pub fn for_beat(beat: &Beat, what: Instruction) -> Self {
        Self::new(beat.anchor.clone(), Some(&beat.actor), what)
    }
}

impl Pin {
    pub fn of(beat: &Beat) -> Self {
        let does = beat.why.candidates.first().map(|chosen| chosen.does.clone()).unwrap_or_default();
        let kept = |made: &Gestured| {
            Some(KeptGesture {
                name: made.name.clone(),
                rule: made.rule.clone()?,
                word: made.word,
                at: made.at.clone(),
            })
        };
        Self {
            emotions: beat.emotions.clone(),
            display: beat.display,
            face: beat.why.face.clone(),
            intention: beat.intention,
            rule: beat.rule.clone(),
            does,
            gestures: Some(beat.gestures.iter().filter_map(kept).collect()),
        }
    }
}

impl Production {
    pub(super) fn ensure_acted(&self) -> Result<()> {
        ensure!(
            self.script.score.is_none(),
            "BML is played as it is written, and takes no notes or verdicts: edit the file"
        );
        Ok(())
    }

    /// Gives a note in plain words, and returns how it was understood. One that is not understood changes nothing.
    pub fn note(
        &mut self,
        at: Anchor,
        extent: Extent,
        actor: Option<&str>,
        text: &str,
        answer: Option<usize>,
    ) -> Result<UnderstoodNote> {
        self.ensure_acted()?;
        let actor = actor.map(|name| self.reading.name(name).map(str::to_owned)).transpose()?;
        let what = Instruction::Note { text: text.to_owned(), answer };
        let entry = Entry { extent, ..Entry::new(at, actor.as_deref(), what) };
        let (scene, moments) = Attachments::new(&self.reading).reach(&entry);
        let occasion = Occasion {
            actor: actor.as_deref(),
            scene,
            moments,
            reading: &self.reading,
            knowledge: &self.knowledge,
            reader: &self.reader,
        };
        let note = direction::understand(text, answer, occasion)?;
        let has_answer = |answer: usize| note.question.as_ref().is_some_and(|question| answer < question.answers.len());
        ensure!(
            answer.is_none_or(has_answer),
            "this note has no such answer: give it without --answer to see its question"
        );
        self.instruct([entry])?;
        Ok(note)
    }

    /// The directed scenes, and the indices of the direction's entries that apply to nothing now.
    pub(super) fn directed(&self) -> (Vec<DirectedScene>, Vec<usize>) {
        let written = self.written_notes();
        let count = written.len();
        let entries = written.into_iter().chain(self.direction().entries.iter().cloned()).collect();
        let all = Direction { entries, ..Direction::default() };
        let (scenes, lost) = direction::apply(&all, &self.reading, &self.knowledge, &self.reader);
        for Entry { at, what, .. } in lost.iter().filter(|index| **index < count).map(|index| &all.entries[*index]) {
            warn(format!("the note {what} for “{}” is not understood, so it is passed over", at.text));
        }
        (scenes, lost.into_iter().filter_map(|index| index.checked_sub(count)).collect())
    }

    /// The notes that the script itself gives its speakers. The director's come after them, and so win.
    fn written_notes(&self) -> Vec<Entry> {
        let noted = self.script.speeches().filter_map(|(unit, speech)| {
            let note = Instruction::Note { text: speech.notes.direction.clone()?, answer: None };
            Some(Entry::new(unit.anchor.clone(), Some(&speech.speaker), note))
        });
        noted.collect()
    }

    /// Adds entries to the direction, as one step to undo.
    pub fn instruct(&mut self, entries: impl IntoIterator<Item = Entry>) -> Result<()> {
        self.replace(|_, _| false, entries)
    }

    /// Removes some entries and adds others, as one step to undo.
    pub fn replace(
        &mut self,
        is_replaced: impl Fn(&Entry, &Attachments) -> bool,
        entries: impl IntoIterator<Item = Entry>,
    ) -> Result<()> {
        let reading = self.reading.clone();
        let attachments = Attachments::new(&reading);
        self.change(|saved| {
            saved.direction.entries.retain(|entry| !is_replaced(entry, &attachments));
            for entry in entries {
                saved.direction.add(entry, &attachments);
            }
        })
    }
}
