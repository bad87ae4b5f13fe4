//! Scripts: one validated model, and a reader for each format.

mod aliases;
mod alphabet;
mod bml;
mod draft;
mod final_draft;
mod fountain;
mod model;
mod scene_file;
mod score;
mod speech;
mod thesis_xml;
mod transcript;

pub use model::{
    Alias, Annotations, Billing, Character, Content, NO_DIALOGUE, Presence, Prop, Scene, Script, Speech, Staging, Unit,
    Word,
};
pub use score::{Behaviour, Conduct, Instant, Point, Score, Tie, VIEWER};

use crate::storage::{Problem, Source, extension_of, folder_of, within};
use anyhow::Result;
use draft::Draft;
use regex::Regex;
use scene_file::SceneFile;
use std::path::Path;
use std::sync::LazyLock;

impl Script {
    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(Source::read(path)?)
    }

    /// Reads a text in the format that its path's extension names.
    pub fn parse(source: Source) -> Result<Self> {
        if extension_of(&source.path) != "ron" {
            return Ok(read_screenplay(source)?.finish()?);
        }
        let file = SceneFile::parse(&source)?;
        let mut draft = match &file.screenplay {
            Some(name) => {
                let at_fault = |message: String, advice| source.problem(source.find(name, 0), message, advice);
                if !file.units.is_empty() {
                    Err(at_fault("this scene has both units and a screenplay".into(), "keep one of the two"))?;
                }
                let screenplay = within(folder_of(&source.path), name).and_then(|path| Source::read(&path));
                let advice = "give the screenplay's path from this file's folder";
                read_screenplay(screenplay.map_err(|error| at_fault(format!("{error:#}"), advice))?)?
            }
            None => Draft::new(source.clone()),
        };
        file.add_units(&mut draft);
        draft.adopt(file, source);
        Ok(draft.finish()?)
    }

    /// The recordings and voices that the script names, as written.
    pub fn named_files(&self) -> impl Iterator<Item = &String> {
        let notes = || self.speeches().map(|(_, speech)| &speech.notes);
        let voices =
            notes().flat_map(|notes| &notes.voice).chain(self.cast.iter().flat_map(|(_, character)| &character.voice));
        notes().flat_map(|notes| &notes.audio).chain(voices.filter(|voice| voice.ends_with(".onnx")))
    }

    pub fn missing_files(&self) -> impl Iterator<Item = Problem> {
        let is_missing = |name: &&String| !within(&self.folder, name).is_ok_and(|path| path.is_file());
        let advice = "put it in the script's folder or below, and give its path from there";
        self.named_files().filter(is_missing).take(draft::WARNING_LIMIT).map(|name| {
            self.problem_with(name, format!("there is no file {name} beside the script"), advice.to_owned())
        })
    }

    /// A mistake in the cast or set, shown where `needle` first stands.
    pub fn problem_with(&self, needle: &str, message: String, advice: String) -> Problem {
        let source = self.scene_file.as_ref().filter(|file| file.text.contains(needle)).unwrap_or(&self.source);
        let quoted = source.find(&format!("\"{needle}\""), 0);
        source.problem(if quoted.is_empty() { source.find(needle, 0) } else { quoted }, message, advice)
    }
}

fn read_screenplay(source: Source) -> Result<Draft, Problem> {
    let mut draft = Draft::new(source.clone());
    if matches!(extension_of(&source.path).as_str(), "fdx" | "xml" | "bml") || source.text.starts_with("<?xml") {
        check_nesting(&source)?;
        let document = roxmltree::Document::parse(source.text.trim_end()).map_err(|error| {
            let span = source.at(error.pos().row as usize, error.pos().col as usize);
            source.problem(span, format!("this is not well-formed XML: {error}"), "export the file again")
        })?;
        match document.root_element().tag_name().name() {
            "FinalDraft" => final_draft::read(document.root_element(), &mut draft),
            "script" => thesis_xml::read(document.root_element(), &mut draft),
            "bml" => bml::read(document.root_element(), &mut draft),
            other => {
                let message = format!("an XML script begins with <FinalDraft>, <script> or <bml>, not <{other}>");
                return Err(source.problem(document.root_element().range(), message, "export it as Final Draft"));
            }
        }
        return Ok(draft);
    }
    fountain::read(&source.text, &mut draft);
    if transcript::speeches_in(&source.text) > 2 * draft.speech_count() {
        draft = Draft::new(source.clone());
        transcript::read(&source.text, &mut draft);
    }
    Ok(draft)
}

/// The XML parser recurses, so elements nested without end would overflow the stack.
fn check_nesting(source: &Source) -> Result<(), Problem> {
    const DEEPEST: usize = 100;
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s)<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<(?:"[^"]*"|'[^']*'|[^>"'])*>"#)
            .expect("the pattern is valid")
    });
    let mut depth = 0usize;
    for tag in MARKUP.find_iter(&source.text) {
        match tag.as_str().as_bytes() {
            [_, b'/', ..] => depth = depth.saturating_sub(1),
            [_, b'!' | b'?', ..] | [.., b'/', _] => {}
            _ if depth < DEEPEST => depth += 1,
            _ => {
                return Err(source.problem(
                    tag.range(),
                    format!("elements nest over {DEEPEST} deep here"),
                    "export the file again",
                ));
            }
        }
    }
    Ok(())
}
