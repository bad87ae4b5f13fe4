//! Accepting a take, leaving it for another, and returning to it.

use super::{Production, SavedDirection, engines};
use crate::direction::{Accepted, Direction};
use crate::storage::{FORMAT, back_up, stable_key};
use crate::take::{Performance, Take};
use anyhow::{Context, Result};
use std::path::PathBuf;

/// How much of a checksum's hexadecimal is kept.
const CHECKSUM_DIGITS: usize = 12;

/// How the take that was last rehearsed stands to the accepted one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Acceptance {
    NoneAccepted,
    Accepted,
    /// Its seed, engines, direction or learning differ, and can be put back.
    Another,
    /// All that the direction file keeps is the same, so the script, its reading or the knowledge has changed.
    Changed,
}

fn short_checksum(value: &impl serde::Serialize) -> Result<String> {
    let mut checksum = stable_key(&serde_json::to_string(value)?)?;
    checksum.truncate(CHECKSUM_DIGITS);
    Ok(checksum)
}

/// Of what is seen and heard. It leaves out the paths of files, which depend on where a command is run.
pub(super) fn checksum_of_scene(scene: &Performance) -> Result<String> {
    let lines: Vec<_> = scene.lines.iter().map(|line| (&line.read.text, line.start, line.end)).collect();
    short_checksum(&(lines, &scene.cues, &scene.keys, &scene.holds, &scene.scenes))
}

/// Whether a flag asks for something other than what was accepted.
fn overrides<T: PartialEq>(flag: Option<T>, accepted: Option<T>) -> bool {
    flag.is_some() && accepted.is_some() && flag != accepted
}

impl Production {
    /// Of the cast, and of the scenes that were last rehearsed.
    fn checksums(&self) -> Result<Vec<String>> {
        let cast: Vec<_> = self.reading.cast.iter().map(|part| (&part.name, &part.actor, &part.look)).collect();
        [short_checksum(&cast)].into_iter().chain(self.played.checksums()).collect()
    }

    /// `take` is the one that was last rehearsed.
    pub fn acceptance(&self, take: &Take) -> Result<Acceptance> {
        let direction = self.direction();
        let Some((accepted, then)) = direction.accepted.as_ref().zip(direction.as_accepted()) else {
            return Ok(Acceptance::NoneAccepted);
        };
        let is_another = accepted.set_aside
            || take.seed != then.seed.unwrap_or(0)
            || overrides(self.options.voice.or(direction.voice), then.voice)
            || overrides(self.options.reader.or(direction.reader), then.reader)
            || !direction.says_the_same_as(then);
        if is_another {
            return Ok(Acceptance::Another);
        }
        let has_fallen_back =
            overrides(Some(take.engines.voice), then.voice) || overrides(Some(take.engines.reader), then.reader);
        // A narrator moves every time in the take, so its checksums say nothing.
        let plays_the_same = accepted.checksums.is_empty()
            || self.options.narrator
            || self.options.me.is_some()
            || self.options.speed.is_some()
            || self.options.no_captions
            || accepted.checksums.len() == self.reading.scenes.len() + 1
                && accepted.checksums.starts_with(&self.checksums()?);
        Ok(if plays_the_same && !has_fallen_back { Acceptance::Accepted } else { Acceptance::Changed })
    }

    /// The direction as it would be with this take accepted. The whole of it was rehearsed last.
    pub(super) fn as_accepted(&self, take: &Take) -> Result<Direction> {
        let rehearsed = Direction {
            seed: Some(take.seed),
            voice: Some(take.engines.voice),
            reader: Some(take.engines.reader),
            body: self.options.body.or(self.direction().body),
            ..self.direction().clone()
        };
        let accepted = Accepted {
            format: FORMAT,
            verdicts: self.learning().verdicts,
            rules: Some(self.own_rule_sets.clone()),
            direction: Some(rehearsed.copy_to_keep()),
            checksums: self.checksums()?,
            set_aside: false,
        };
        Ok(Direction { accepted: Some(accepted), ..rehearsed })
    }

    /// Keeps the take's seed, engines, direction, learning and rules, so that it plays the same whatever is learned later.
    pub fn accept(&mut self, take: &Take) -> Result<()> {
        self.whole_take()?;
        let rehearsed = self.as_accepted(take)?;
        self.change(|SavedDirection { direction, .. }| {
            direction.seed = rehearsed.seed;
            direction.voice = rehearsed.voice;
            direction.reader = rehearsed.reader;
            direction.body = rehearsed.body;
            direction.accepted = rehearsed.accepted;
        })
    }

    /// Plays it all again with another seed. An accepted take is kept.
    pub fn try_another_take(&mut self, seed: u64) -> Result<()> {
        self.change(|saved| {
            saved.direction.seed = Some(seed);
            saved.direction.set_accepted_aside();
        })?;
        self.options.seed = None;
        Ok(())
    }

    /// Puts back all that the accepted take was made with. Direction that was given since is first copied to a file,
    /// whose path is returned.
    pub fn return_to_accepted(&mut self) -> Result<Option<PathBuf>> {
        let on_disk = self.path().map(Direction::load).transpose()?;
        let now = on_disk.as_ref().unwrap_or(self.direction());
        let then = now.as_accepted().context("no take of this script has been accepted")?.clone();
        let would_lose = self.path().filter(|_| !now.says_the_same_as(&then));
        let copy = would_lose.map(|script| back_up(&Direction::path(script), "before-return")).transpose()?;
        self.change(|SavedDirection { direction, .. }| {
            let accepted = direction.accepted.take().map(|accepted| Accepted { set_aside: false, ..accepted });
            *direction = Direction { accepted, ..then.clone() };
        })?;
        self.options.seed = None;
        self.options.voice.take_if(|voice| overrides(Some(*voice), then.voice));
        self.options.reader.take_if(|reader| overrides(Some(*reader), then.reader));
        let reader = engines::reader(&self.options, self.path(), self.direction())?;
        self.read_with(reader).map(|()| copy)
    }
}
