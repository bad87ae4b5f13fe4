//! A session as a Fountain screenplay. All but its latest paragraphs wait on disk, so that memory stays flat.

use crate::script::as_plain_text;
use crate::storage::PendingFile;
use anyhow::{Context, Result, ensure};
use std::collections::VecDeque;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;

/// So many can still be changed, and are what an improviser is told.
const PARAGRAPHS_IN_MEMORY: usize = 16;
const TITLE_PAGE: &str = "Title: Live session\nSource: greenroom live\n\n";

struct Paragraph {
    /// A speech's number, speaker and notes.
    speech: Option<(usize, String, String)>,
    text: String,
}

#[derive(Default)]
pub struct Transcript {
    older: Option<File>,
    latest: VecDeque<Paragraph>,
}

impl Paragraph {
    fn as_fountain(&self) -> String {
        let text = as_plain_text(&self.text);
        match &self.speech {
            Some((_, speaker, notes)) => format!("@{speaker}\n{text}{notes}\n\n"),
            None => format!("!{text}\n\n"),
        }
    }
}

impl Transcript {
    fn add(&mut self, paragraph: Paragraph) -> Result<()> {
        self.latest.push_back(paragraph);
        if self.latest.len() > PARAGRAPHS_IN_MEMORY
            && let Some(oldest) = self.latest.pop_front()
        {
            let file =
                self.older.take().map_or_else(tempfile::tempfile, Ok).context("cannot keep the session's script")?;
            self.older
                .insert(file)
                .write_all(oldest.as_fountain().as_bytes())
                .context("cannot keep the session's script")?;
        }
        Ok(())
    }

    pub fn action(&mut self, text: String) -> Result<()> {
        self.add(Paragraph { speech: None, text })
    }

    pub fn speech(&mut self, number: usize, speaker: &str, text: &str, notes: &[(&str, String)]) -> Result<()> {
        let notes = notes.iter().map(|(key, value)| format!(" [[{key}: {} ]]", as_plain_text(value))).collect();
        self.add(Paragraph { speech: Some((number, speaker.to_owned(), notes)), text: text.to_owned() })
    }

    /// Leaves of a speech what was said of it.
    pub fn break_off(&mut self, number: usize, said: &str) {
        let is_it = |paragraph: &&mut Paragraph| paragraph.speech.as_ref().is_some_and(|(own, ..)| *own == number);
        if let Some(paragraph) = self.latest.iter_mut().find(is_it) {
            paragraph.text = format!("{}--", said.trim_end_matches([',', '.', ';']));
        }
    }

    /// Who said what, or with nobody what was done.
    pub fn latest(&self) -> impl Iterator<Item = (Option<&str>, &str)> {
        self.latest.iter().map(|it| (it.speech.as_ref().map(|(_, speaker, _)| speaker.as_str()), it.text.as_str()))
    }

    /// It replaces an earlier session's script, and no other file.
    pub fn save(&mut self, heading: &str, path: &Path) -> Result<()> {
        ensure!(crate::storage::extension_of(path) == "fountain", "end the script's name in .fountain");
        if let Ok(old) = File::open(path) {
            let mut opening = Vec::new();
            old.take(TITLE_PAGE.len() as u64).read_to_end(&mut opening)?;
            ensure!(
                TITLE_PAGE.as_bytes().starts_with(&opening),
                "{} is another script, so it is left as it is",
                path.display()
            );
        }
        let staged = PendingFile::new(path)?;
        let mut write = || {
            let mut file = File::create(staged.path())?;
            write!(file, "{TITLE_PAGE}.{}\n\n", as_plain_text(heading))?;
            if let Some(older) = &mut self.older {
                older.rewind()?;
                let copied = std::io::copy(older, &mut file);
                older.seek(std::io::SeekFrom::End(0)).and(copied)?;
            }
            self.latest.iter().try_for_each(|paragraph| file.write_all(paragraph.as_fountain().as_bytes()))
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        staged.finish()
    }
}
