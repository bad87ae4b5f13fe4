//! PDF, Word and Excel files, typed out as plain text with their layout, and the names of formats that are not read.

mod pdf;
mod typist;
mod unknown;
mod word;
mod workbook;

pub use unknown::unknown_format;
pub use word::Role;

use crate::storage::{Origin, Problem, Source, TEXT_LIMIT_MB, extension_of, read_bytes};
use anyhow::{Result, bail, ensure};
use std::path::Path;

/// A feature-length screenplay is about 1 MB, and far more only with pictures.
const DOCUMENT_LIMIT_MB: u64 = 128;
/// A PDF may have other bytes before its header, up to this many.
const PDF_HEADER_REACH_BYTES: usize = 1024;

/// A script's file, as text.
pub struct Document {
    pub source: Source,
    /// Where each paragraph starts in the text, and what its style says that it is. Empty unless the styles are a script's.
    pub roles: Vec<(usize, Role)>,
    pub warnings: Vec<Problem>,
}

impl Document {
    pub fn of(source: Source) -> Self {
        Self { source, roles: Vec::new(), warnings: Vec::new() }
    }

    pub fn open(path: &Path) -> Result<Self> {
        let is_a_document = matches!(extension_of(path).as_str(), "pdf" | "docx" | "docm" | "dotx" | "xlsx" | "xlsm");
        Self::decode(path, &read_bytes(path, if is_a_document { DOCUMENT_LIMIT_MB } else { TEXT_LIMIT_MB })?)
    }

    /// A file is known by its first bytes, whatever it is called.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self> {
        let name = path.display();
        let extension = extension_of(path);
        let reach = if extension == "pdf" { PDF_HEADER_REACH_BYTES } else { 0 };
        if let Some(start) = bytes.windows(5).take(reach + 1).position(|window| window == b"%PDF-") {
            return pdf::read(path, &bytes[start..]);
        }
        if matches!(extension.as_str(), "xlsx" | "xlsm") {
            return workbook::read(path, bytes);
        }
        if bytes.starts_with(b"PK\x03\x04")
            && let Some(document) = word::read(path, bytes)?
        {
            return Ok(document);
        }
        unknown::refuse(path, bytes)?;
        match extension.as_str() {
            "pdf" => bail!("{name} is not a PDF, though it is named as one: download or export it again"),
            "docx" => bail!("{name} is not a Word file, though it is named as one: download or save it again"),
            _ => Ok(Self::of(Source::decode(path, bytes)?)),
        }
    }
}

fn check_length(text: &str, path: &Path) -> Result<()> {
    let name = path.display();
    ensure!(text.len() as u64 <= TEXT_LIMIT_MB << 20, "{name} holds more text than the limit of {TEXT_LIMIT_MB} MB");
    Ok(())
}

fn extracted(path: &Path, text: &str, origin: Origin) -> Source {
    Source { origin, ..Source::new(path, text) }
}
