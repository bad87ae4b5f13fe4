//! A PDF's text, where it stands on each page.

mod content;
mod fonts;
mod lines;
mod objects;
mod struck_out;
mod watermarks;

use super::{Document, check_length, extracted};
use crate::script::rows::PAGE_BREAK;
use crate::storage::Origin;
use anyhow::{Context, Result, anyhow, bail, ensure};
use content::{Interpreter, Page};
use std::path::Path;

const PAGE_LIMIT: usize = 2000;
/// A picture with fewer letters than this on it is a scan, with at most a stamp or a page number added.
const STAMP_LETTERS: usize = 60;
const DAMAGED: &str = "is a damaged PDF: download or export it again";

pub fn read(path: &Path, bytes: &[u8]) -> Result<Document> {
    let name = path.display();
    let pages = crate::storage::quietly(|| pages_of(bytes)).context(DAMAGED).and_then(|pages| pages);
    let mut pages = pages.map_err(|error| anyhow!("{name} {error}"))?;
    watermarks::remove(&mut pages);

    let is_scanned = |page: &Page| page.has_picture && page.glyphs.len() < STAMP_LETTERS;
    let letters = || pages.iter().flat_map(|page| &page.glyphs);
    if letters().next().is_none() && pages.iter().any(|page| page.is_damaged) {
        bail!("{name} {DAMAGED}");
    }
    let has_text = pages.iter().filter(|page| page.glyphs.len() >= STAMP_LETTERS).count();
    ensure!(
        letters().next().is_some() && pages.iter().filter(|page| is_scanned(page)).count() <= 3 * has_text,
        "{name} is a scanned PDF, with pictures of pages and no text: run text recognition (OCR) on it, or get the script in another format"
    );
    ensure!(
        letters().filter(|glyph| glyph.is_unreadable()).count() * 4 < letters().count(),
        "{name} is a PDF whose fonts do not say which letters they draw: run text recognition (OCR) on it, or export it again"
    );

    let grid = lines::Grid::of(&pages);
    let mut text = String::new();
    let mut starts = Vec::new();
    for (index, page) in pages.iter().enumerate() {
        text.extend((index > 0).then_some(PAGE_BREAK));
        starts.push(text.len());
        text += &grid.type_out(page);
        check_length(&text, path)?;
    }
    let mut document = Document::of(extracted(path, &text, Origin::Pages));
    let mut warn = |is_at_fault: &dyn Fn(usize, &Page) -> bool, what: &str, advice: &str| {
        let faulty: Vec<usize> = (0..pages.len()).filter(|index| is_at_fault(*index, &pages[*index])).collect();
        if let Some(first) = faulty.first() {
            let message = format!("{} of the {} pages, from page {}, {what}", faulty.len(), pages.len(), first + 1);
            document.warnings.push(document.source.problem(starts[*first]..starts[*first], message, advice));
        }
    };
    // A cover is often a picture.
    warn(
        &|index, page| index > 0 && is_scanned(page),
        "are pictures and are not read",
        "run text recognition (OCR) on them",
    );
    warn(&|_, page| page.is_damaged, "are damaged and may not be read in full", "export the PDF again");
    warn(
        &|_, page| page.glyphs.iter().any(|glyph| glyph.is_unreadable()),
        "have letters that cannot be read",
        "export the PDF again",
    );
    Ok(document)
}

/// An error here is worded to follow the file's name.
fn pages_of(bytes: &[u8]) -> Result<Vec<Page>> {
    let file = objects::load(bytes)?;
    let ids: Vec<_> = file.page_iter().take(PAGE_LIMIT + 1).collect();
    ensure!(ids.len() <= PAGE_LIMIT, "has more pages than the limit of {PAGE_LIMIT}");
    ensure!(!ids.is_empty(), DAMAGED);
    let mut interpreter = Interpreter::new(&file);
    ids.into_iter().map(|id| interpreter.page(id)).collect()
}
