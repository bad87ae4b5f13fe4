//! A head, a set or a recording that the user brings. It is copied beside the script, so that the folder holds all.

use super::Production;
use crate::direction::{Entry, Instruction};
use crate::head::Head;
use crate::storage::{extension_of, read_bytes, write_atomically};
use crate::vocabulary::Anchor;
use anyhow::{Context, Result, ensure};
use std::path::Path;

pub const HEAD_EXTENSIONS: [&str; 3] = ["glb", "vrm", "gltf"];
pub const PICTURE_EXTENSIONS: [&str; 4] = ["png", "jpg", "jpeg", "webp"];
pub const SOUND_EXTENSIONS: [&str; 6] = ["wav", "mp3", "m4a", "ogg", "flac", "opus"];
const IMPORT_LIMIT_MB: u64 = 512;

impl Production {
    /// Returns its path from the script's folder. Another file of its name is left as it is.
    fn import(&self, file: &Path) -> Result<String> {
        self.path().context("open a script of your own first: the file is kept beside it")?;
        let folder = self.script.folder.join(".").canonicalize()?;
        if let Ok(within) =
            file.canonicalize().with_context(|| format!("cannot read {}", file.display()))?.strip_prefix(&folder)
        {
            return Ok(within.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
        }
        let extension = extension_of(file);
        ensure!(extension != "gltf", "a .gltf needs the files beside it: copy them all into the script's folder first");
        let bytes = read_bytes(file, IMPORT_LIMIT_MB)?;
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let mut names =
            (1..).map(
                |number| {
                    if number == 1 { format!("{stem}.{extension}") } else { format!("{stem}-{number}.{extension}") }
                },
            );
        let is_free = |name: &String| {
            !folder.join(name).exists() || std::fs::read(folder.join(name)).is_ok_and(|there| there == bytes)
        };
        let name = names.find(is_free).unwrap_or_default();
        if !folder.join(&name).exists() {
            write_atomically(&folder.join(&name), bytes)?;
        }
        Ok(name)
    }

    pub fn import_head(&mut self, character: &str, file: &Path) -> Result<()> {
        let name = self.reading.name(character)?.to_owned();
        Head::open(file, None, &self.knowledge)?;
        let head = Some(self.import(file)?);
        self.options.heads.retain(|(called, _)| !called.eq_ignore_ascii_case(&name));
        self.change(|saved| saved.direction.cast.entry(name).or_default().head = head)
    }

    /// For every scene of that heading's place.
    pub fn import_set(&mut self, heading: &str, file: &Path) -> Result<()> {
        if PICTURE_EXTENSIONS.contains(&extension_of(file).as_str()) {
            image::image_dimensions(file)
                .with_context(|| format!("{} is not a picture that can be read", file.display()))?;
        }
        let set = self.import(file)?;
        self.change(|saved| drop(saved.direction.sets.insert(heading.to_owned(), set)))
    }

    pub fn import_recording(&mut self, line: Anchor, file: &Path) -> Result<()> {
        crate::voice::decode_audio(file)?;
        let speaker = line.speaker.clone();
        let recording = Instruction::Recording(self.import(file)?);
        self.instruct([Entry::new(line, Some(&speaker), recording)])
    }
}
