//! Storing a script's reading, and correcting it.

use super::annotating::Annotating;
use super::{Options, Production, engines, ensure_dialogue, ensure_scene, user_knowledge};
use crate::direction::Direction;
use crate::reading::{LineAnnotation, ReaderKind, SceneAnnotation, StoredReading};
use crate::vocabulary::Anchor;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

/// What `store_reading` did.
pub struct StoreReport {
    pub path: PathBuf,
    pub scenes_read: usize,
    pub scenes_kept: usize,
    pub was_written: bool,
}

/// Reads the scenes that have no stored reading that stands, or with `again` all of them, and stores the result.
pub fn store_reading(path: &Path, options: &Options, again: bool) -> Result<StoreReport> {
    let script = super::open_script(path, &options.route)?;
    ensure_dialogue(&script)?;
    ensure_scene(&script, options)?;
    let knowledge = user_knowledge(options)?;
    let reader = engines::reader(options, Some(path), &Direction::load(path)?)?;
    let mut annotating = Annotating::new(&script, Some(path), options, &knowledge, &reader);
    annotating.wanted = options.scene.map_or(0..script.scenes.len(), |scene| scene - 1..scene);
    annotating.again = again;
    let (_, provenance) = annotating.read()?;
    let stored = annotating.store(&provenance)?;
    let scenes_read = provenance.fresh.range(annotating.wanted.clone()).count();
    Ok(StoreReport {
        path: StoredReading::path(path),
        scenes_read,
        scenes_kept: annotating.wanted.len() - scenes_read,
        was_written: stored.was_written || scenes_read > 0,
    })
}

impl Production {
    /// The reader that a take is credited to: a language model if it read any scene, else the local one at work.
    pub fn reader_kind(&self) -> ReaderKind {
        let readers = &self.provenance.readers;
        let credited = [ReaderKind::Llm, self.reader.kind()].into_iter().find(|reader| readers.contains(reader));
        credited.or(readers.first().copied()).unwrap_or(self.reader.kind())
    }

    /// Corrects the reading of the scene that `at` is in, as one step to undo.
    pub fn correct_scene(&mut self, at: &Anchor, change: impl FnOnce(&mut SceneAnnotation)) -> Result<()> {
        let path = self.path.clone().context("this script has no file, beside which to keep its reading")?;
        self.reload_if_changed()?;
        let index = self.scene_of(at)?;
        let before = &self.reading.annotations[index].annotation;
        let mut after = before.clone();
        change(&mut after);
        let annotating = Annotating::new(&self.script, Some(&path), &self.options, &self.knowledge, &self.reader);
        let changed = annotating.correct(index, &self.provenance, before, &after)?;
        if changed.was_written {
            self.note_written(&StoredReading::path(&path), changed.bytes_before);
        }
        let (reading, provenance) = self.read_again(&self.saved.direction)?;
        // Scenes are kept by all that went into them but the cast, in which a correction can change only who is kin.
        if reading.cast.iter().zip(&self.reading.cast).any(|(now, was)| now.relations != was.relations) {
            self.played.clear();
        }
        self.reading = reading.into();
        self.provenance = provenance;
        Ok(())
    }

    pub fn correct_line(&mut self, at: &Anchor, change: impl FnOnce(&mut LineAnnotation)) -> Result<()> {
        self.reload_if_changed()?;
        let text = &self.reading.annotations[self.scene_of(at)?].text;
        let line = text.speeches().position(|speech| speech.anchor == *at).context("that line has been changed")?;
        self.correct_scene(at, |scene| {
            if let Some(line) = scene.lines.get_mut(line) {
                change(line);
            }
        })
    }

    fn scene_of(&self, at: &Anchor) -> Result<usize> {
        let mut scenes = self.reading.annotations.iter().map(|scene| &scene.text.anchor);
        scenes
            .position(|scene| scene.scene == at.scene && scene.visit == at.visit)
            .context("that scene has been changed")
    }
}
