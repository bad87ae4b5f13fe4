//! Formats that are not read, by name.

use crate::storage::extension_of;
use anyhow::{Result, bail};
use std::path::Path;

const ADVICE: &str = "save or export it as PDF, Word (.docx), Fountain, Final Draft (.fdx) or plain text";
const KNOWN_EXTENSIONS: [&str; 17] = [
    "", "fountain", "spmd", "txt", "text", "md", "fdx", "xml", "bml", "ron", "pdf", "docx", "csv", "tsv", "xlsx",
    "xlsm", "yarn",
];
/// The container of Word's old format, and of any Word file with a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

fn name_of(extension: &str, bytes: &[u8]) -> Option<&'static str> {
    let opening = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
    let opens_with = |start: &[u8]| opening.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
    let is_zip = bytes.starts_with(b"PK\x03\x04");
    Some(match extension {
        _ if opens_with(b"{\\rtf") => "a Rich Text (RTF) file",
        _ if opens_with(b"<!doctype html") || opens_with(b"<html") => "a web page (HTML)",
        _ if bytes.starts_with(b"\x89PNG") || bytes.starts_with(b"\xff\xd8\xff") => "a picture",
        "doc" if bytes.starts_with(COMPOUND_FILE) => "an old Word file (.doc)",
        "html" | "htm" => "a web page (HTML)",
        "json" => "a JSON file",
        "odt" => "an OpenDocument file",
        "pages" => "a Pages file",
        "epub" => "an EPUB book",
        "celtx" => "a Celtx project",
        "fadein" => "a Fade In file",
        "highland" => "a Highland file",
        "fdr" => "an old Final Draft file (.fdr)",
        _ if is_zip => "a zip archive with no Word document in it",
        _ if bytes.starts_with(COMPOUND_FILE) => "an old Microsoft Office file",
        _ => return None,
    })
}

/// Fails if the file is plainly in a format that is not read.
pub fn refuse(path: &Path, bytes: &[u8]) -> Result<()> {
    let name = path.display();
    let extension = extension_of(path);
    if extension == "docx" && bytes.starts_with(COMPOUND_FILE) {
        bail!(
            "{name} is locked with a password, or is an old .doc by another name: save a copy as .docx, with no password"
        );
    }
    match extension.as_str() {
        "ink" => bail!("{name} is an Ink story, which Greenroom does not read: give its lines as Yarn, or as a CSV"),
        "xls" | "ods" | "numbers" => bail!("{name} is a kind of spreadsheet that is not read: save it as .xlsx or CSV"),
        _ => {}
    }
    if let Some(format) = name_of(&extension, bytes) {
        bail!("{name} is {format}, a format that Greenroom does not read: {ADVICE}");
    }
    let has_byte_order_mark = encoding_rs::Encoding::for_bom(bytes).is_some();
    match unknown_format(path) {
        Some(message) if bytes.contains(&0) && !has_byte_order_mark => bail!(message),
        _ => Ok(()),
    }
}

/// What to say of a file that gave no script, if its extension is none of ours.
pub fn unknown_format(path: &Path) -> Option<String> {
    let extension = extension_of(path);
    let is_known = KNOWN_EXTENSIONS.contains(&extension.as_str());
    (!is_known).then(|| format!("{} is in an unknown format, .{extension}: {ADVICE}", path.display()))
}
