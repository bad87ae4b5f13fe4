//! Scripts: one validated model, and a reader for each format.

mod aliases;
mod alphabet;
mod bml;
mod document;
mod doubts;
mod draft;
mod filming;
mod final_draft;
mod form;
mod fountain;
mod joint;
mod layout;
mod medium;
mod model;
mod rows;
mod scene_file;
mod score;
mod sheet;
mod silent_parts;
mod speech;
mod thesis_xml;
mod told;
mod transcript;
mod xml;
mod yarn;

pub use draft::WARNING_LIMIT;
pub use filming::{NamedShot, named_shot, named_transition};
pub use form::{Branching, Choice, Form, Route};
pub use medium::Medium;
pub use model::{
    Alias, Annotations, Billing, Character, Content, NO_DIALOGUE, Presence, Prop, Scene, Script, Speech, Staging, Unit,
    Word,
};
pub use score::{Behaviour, Conduct, Gaze, Gesticulation, Instant, Movement, Point, Score, Tie, VIEWER};
pub use told::{Entrant, as_cue, as_plain_text};

use crate::storage::{Problem, Source, extension_of, folder_of, within};
use anyhow::{Result, bail, ensure};
use document::Document;
use draft::Draft;
use regex::Regex;
use scene_file::SceneFile;
use std::path::Path;

impl Script {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_along(path, &Route::default())
    }

    pub fn open_along(path: &Path, route: &Route) -> Result<Self> {
        Self::assemble(Document::open(path)?, route)
    }

    /// Reads the bytes of a file that would have this path.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self> {
        Self::decode_along(path, bytes, &Route::default())
    }

    pub fn decode_along(path: &Path, bytes: &[u8], route: &Route) -> Result<Self> {
        Self::assemble(Document::decode(path, bytes)?, route)
    }

    /// The text of a script's file, or what is typed out from a PDF or a Word file.
    pub fn text_at(path: &Path) -> Result<Source> {
        Ok(Document::open(path)?.source)
    }

    /// Reads a text in the format that its path's extension names.
    pub fn parse(source: Source) -> Result<Self> {
        Self::assemble(Document::of(source), &Route::default())
    }

    fn assemble(document: Document, route: &Route) -> Result<Self> {
        if extension_of(&document.source.path) == "yarn" {
            return Ok(yarn::read(&document.source, route)?.finish()?);
        }
        ensure!(
            route.node.is_none() && route.choices.is_empty(),
            "only a Yarn script has nodes and choices: leave out --node and --path"
        );
        if extension_of(&document.source.path) != "ron" || document.source.is_extracted() {
            return Ok(read_screenplay(document)?.finish()?);
        }
        let source = document.source;
        let file = SceneFile::parse(&source)?;
        let mut draft = match &file.screenplay {
            Some(name) => {
                let at_fault = |message: String, advice| source.problem(source.find(name, 0), message, advice);
                if !file.units.is_empty() {
                    Err(at_fault("this scene has both units and a screenplay".into(), "keep one of the two"))?;
                }
                let screenplay = within(folder_of(&source.path), name).and_then(|path| Document::open(&path));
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

    /// The first line that has an earlier one's ID. Letter case does not tell files apart, and so not IDs either.
    pub fn repeated_id(&self) -> Option<Problem> {
        let mut first_uses = std::collections::BTreeMap::new();
        self.speeches().find_map(|(unit, speech)| {
            let id = speech.notes.id.as_ref()?;
            let first = first_uses.entry(id.to_lowercase()).or_insert(unit.span.clone());
            let earlier = (*first != unit.span).then(|| self.source.problem(first.clone(), "", "").line())?;
            let message = format!("the ID `{id}` is a duplicate of that on line {earlier}");
            Some(self.source.problem(unit.span.clone(), message, "give each line an ID of its own"))
        })
    }

    /// A mistake in the cast or set, shown where `needle` first stands.
    pub fn problem_with(&self, needle: &str, message: String, advice: String) -> Problem {
        let source = self.scene_file.as_ref().filter(|file| file.text.contains(needle)).unwrap_or(&self.source);
        let quoted = source.find(&format!("\"{needle}\""), 0);
        source.problem(if quoted.is_empty() { source.find(needle, 0) } else { quoted }, message, advice)
    }
}

fn read_screenplay(document: Document) -> Result<Draft> {
    let Document { source, roles, warnings } = document;
    let extension = extension_of(&source.path);
    let is_xml = matches!(extension.as_str(), "fdx" | "xml" | "bml") || source.text.starts_with("<?xml");
    let mut draft = match extension.as_str() {
        "csv" | "tsv" | "xlsx" | "xlsm" => sheet::read(&source),
        _ if !roles.is_empty() => layout::read_styled(&source, &roles),
        _ if source.is_extracted() => layout::read(&source),
        _ if is_xml => return Ok(read_xml(&source)?),
        "fountain" | "spmd" => read_fountain(&source),
        _ => layout::read(&source),
    };
    if let Some(message) = document::unknown_format(&source.path).filter(|_| draft.speech_count() == 0) {
        bail!(message);
    }
    for warning in warnings {
        draft.add_warning(warning);
    }
    Ok(draft)
}

fn read_xml(source: &Source) -> Result<Draft, Problem> {
    let mut draft = Draft::new(source.clone());
    let document = xml::parse(source)?;
    match document.root_element().tag_name().name() {
        "FinalDraft" => final_draft::read(document.root_element(), &mut draft),
        "script" => thesis_xml::read(document.root_element(), &mut draft),
        "bml" => bml::read(document.root_element(), &mut draft),
        other => {
            let message = format!("an XML script begins with <FinalDraft>, <script> or <bml>, not <{other}>");
            return Err(source.problem(document.root_element().range(), message, "export it as Final Draft"));
        }
    }
    Ok(draft)
}

/// By Fountain's rules, unless it is plainly a transcript.
fn read_fountain(source: &Source) -> Draft {
    let mut draft = Draft::new(source.clone());
    fountain::read(&source.text, &mut draft);
    let mut as_transcript = Draft::new(source.clone());
    let lines = fountain::logical_lines(&source.text, &mut as_transcript);
    let rows = rows::Row::all(&lines[fountain::title_page(&lines, &mut as_transcript)..]);
    if transcript::speeches_in(&rows) <= 2 * draft.speech_count() {
        return draft;
    }
    transcript::read(&rows, &mut as_transcript);
    as_transcript
}

pub fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}
