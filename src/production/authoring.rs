//! Changes that the overlay's editors make to the script and to the user's own knowledge.

use super::{Options, Production, actor_path, actor_text, user_knowledge};
use crate::knowledge::{CompanyActor, KnowledgeFile};
use crate::reading::{ReaderKind, StoredReading};
use crate::script::Script;
use crate::storage::{FileLock, Source, put_back, rewrite_text, save};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

const CHANGED_ELSEWHERE: &str = "has been changed elsewhere since this edit began: copy your text, and revert";
const NO_RULES_YET: &str = "\
// Your own rules, for every script. docs/knowledge.md describes them.
(
    format: 1,
    rules: [
        // (id: \"shrug-it-off\", when: (role: [addressee], acts: [insult]), does: [\"shrug\"], favour: 1.0),
    ],
    memories: [],
)
";

impl Production {
    /// The files that the performance is made from.
    pub fn files(&self) -> Vec<PathBuf> {
        self.path()
            .into_iter()
            .flat_map(|path| {
                [
                    path.to_owned(),
                    self.script.source.path.clone(),
                    crate::direction::Direction::path(path),
                    StoredReading::path(path),
                    super::cast_file::path_in(&self.script.folder),
                ]
            })
            .collect()
    }

    /// Reloads if the script, its direction or its stored reading is not as it was read, and says whether it did.
    pub fn reload_if_changed(&mut self) -> Result<bool> {
        let is_as_read = |source: &Source| Script::text_at(&source.path).is_ok_and(|now| now.text == source.text);
        let is_same = [&self.script.source].into_iter().chain(&self.script.scene_file).all(is_as_read);
        let direction = super::SavedDirection::load(self.path(), &self.options.folders)?.direction;
        let reading = super::annotating::file_at(self.path().map(StoredReading::path).as_deref())?;
        let is_cast_alike =
            |path| super::open_script(path, &self.options.route).is_ok_and(|now| now.cast == self.script.cast);
        let is_changed = !is_same
            || !self.path().is_none_or(is_cast_alike)
            || reading.map(|source| source.text) != self.provenance.file
            || direction != crate::direction::Direction { format: direction.format, ..self.saved.direction.clone() };
        is_changed.then(|| self.reload()).transpose().map(|_| is_changed)
    }

    /// Opens another script.
    pub fn switch_to(&mut self, path: &Path) -> Result<()> {
        // Leave to send one script away is no leave to send another.
        let reader = self.options.reader.filter(|reader| *reader != ReaderKind::Llm);
        let mut other = Self::open(
            path,
            Options {
                scene: None,
                reader,
                heads: Vec::new(),
                sets: Vec::new(),
                me: None,
                speed: None,
                route: Default::default(),
                ..self.options.clone()
            },
        )?;
        // If this fails or is cancelled, the window goes on showing the old script, and so must direct that one.
        other.take()?;
        *self = other;
        Ok(())
    }

    /// Plays it with other engines or switches. After a failure, all stays as it was.
    pub fn change_options(&mut self, options: Options) -> Result<()> {
        let mut other = match self.path() {
            Some(path) => Self::open(path, options)?,
            None => Self::of_script(self.script.clone(), options)?,
        };
        other.company()?;
        other.history = std::mem::take(&mut self.history);
        *self = other;
        Ok(())
    }

    /// Saves an edit that began from `base`, even one with a mistake in it, and reads it.
    pub fn save_script(&mut self, base: &str, text: &str) -> Result<()> {
        let path = &self.path.as_ref().map(|_| self.script.source.path.clone()).context("this script has no file")?;
        ensure!(
            !self.script.source.is_extracted(),
            "{} is not a text file: edit it where it was written",
            path.display()
        );
        let lock = FileLock::new(path)?;
        ensure!(*Source::read(path)?.text == *base, "{} {CHANGED_ELSEWHERE}", path.display());
        let before = std::fs::read(path).ok();
        rewrite_text(path, text)?;
        self.note_written(&path.canonicalize()?, before);
        drop(lock);
        self.reload()
    }

    fn own_rules_path(&self) -> PathBuf {
        self.options.folders.knowledge().join("rules.ron")
    }

    pub fn own_rules(&self) -> String {
        Source::read(&self.own_rules_path()).map_or(NO_RULES_YET.to_owned(), |source| source.text.to_string())
    }

    /// Saves an edit that began from `base`.
    pub fn save_rules(&mut self, base: &str, text: &str) -> Result<()> {
        let path = self.own_rules_path();
        let _lock = FileLock::new(&path)?;
        ensure!(self.own_rules() == base, "{} {CHANGED_ELSEWHERE}", path.display());
        KnowledgeFile::parse(&Source::new(&path, text))?;
        self.change_knowledge(&path, text)
    }

    pub fn save_actor(&mut self, actor: &CompanyActor) -> Result<()> {
        self.change_knowledge(&actor_path(&self.options.folders, &actor.name)?, &actor_text(actor)?)
    }

    /// Knowledge with a mistake would stop every script, so such a change is taken back.
    fn change_knowledge(&mut self, path: &Path, text: &str) -> Result<()> {
        let before = std::fs::read(path).ok();
        save(path, text)?;
        if let Err(mistake) = user_knowledge(&self.options) {
            put_back(path, before.as_deref())?;
            return Err(mistake);
        }
        self.note_written(path, before);
        self.reload()
    }
}
