//! An Excel workbook, typed out as CSV, one sheet after another.

use super::{Document, check_length, extracted};
use crate::storage::{Origin, TEXT_LIMIT_MB};
use anyhow::{Context, Result, ensure};
use calamine::{Data, Dimensions, Reader, SheetVisible, Xlsx};
use std::io::{Cursor, Read};
use std::path::Path;

/// Cells further to the right are left out.
const COLUMN_LIMIT: usize = 256;
/// Its XML is several times as long as its text.
const UNPACKED_LIMIT_BYTES: u64 = (8 * TEXT_LIMIT_MB) << 20;

pub fn read(path: &Path, bytes: &[u8]) -> Result<Document> {
    let damaged = || format!("{} is not a whole Excel workbook: save it again, as .xlsx or CSV", path.display());
    let unpacked = unpacked_bytes(bytes).with_context(damaged)?;
    ensure!(
        unpacked <= UNPACKED_LIMIT_BYTES,
        "{} holds more text than the limit of {TEXT_LIMIT_MB} MB",
        path.display()
    );
    let text = crate::storage::quietly(|| as_csv(bytes)).with_context(damaged)?.with_context(damaged)?;
    check_length(&text, path)?;
    Ok(Document::of(extracted(path, &text.replace("\r\n", "\n"), Origin::Paragraphs)))
}

/// It stops counting at the limit.
fn unpacked_bytes(bytes: &[u8]) -> Result<u64> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut total = 0;
    for index in 0..archive.len() {
        let room = (UNPACKED_LIMIT_BYTES + 1).saturating_sub(total);
        total += std::io::copy(&mut archive.by_index(index)?.take(room), &mut std::io::sink())?;
    }
    Ok(total)
}

/// The cells that are merged down a column, as a speaker's name often is beside all their lines.
struct Merges {
    to_come: std::collections::VecDeque<Dimensions>,
    open: Vec<(Dimensions, String)>,
}

impl Merges {
    fn filled(&mut self, number: u32, mut row: Vec<String>) -> Vec<String> {
        while let Some(area) = self.to_come.pop_front_if(|area| area.start.0 <= number) {
            let text = row.get(area.start.1 as usize).filter(|_| area.start.0 == number);
            self.open.extend(text.map(|text| (area, text.clone())));
        }
        self.open.retain(|(area, _)| area.end.0 >= number);
        for (area, text) in &self.open {
            row.resize(row.len().max(area.start.1 as usize + 1), String::new());
            row[area.start.1 as usize].clone_from(text);
        }
        row
    }
}

/// Cell by cell, so that one stray cell far from the rest costs nothing.
fn as_csv(bytes: &[u8]) -> Result<String> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    let sheets = workbook.sheets_metadata().to_vec();
    let is_shown = |sheet: &&calamine::Sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == calamine::SheetType::WorkSheet
    };
    for sheet in sheets.iter().filter(is_shown) {
        writer.write_record([crate::script::sheet::NEW_SHEET, &sheet.name])?;
        let mut merged = workbook.merge_cells_by_sheet_name(&sheet.name)?;
        merged.sort_by_key(|area| area.start);
        let mut merges = Merges { to_come: merged.into(), open: Vec::new() };
        let mut cells = workbook.worksheet_cells_reader(&sheet.name)?;
        let mut row: Vec<String> = Vec::new();
        let mut row_number = 0;
        while let Some(cell) = cells.next_cell()? {
            let (number, column) = cell.get_position();
            if number != row_number && !row.is_empty() {
                writer.write_record(merges.filled(row_number, std::mem::take(&mut row)))?;
            }
            row_number = number;
            let text = Data::from(cell.get_value().clone()).to_string();
            if (column as usize) < COLUMN_LIMIT && !text.is_empty() {
                row.resize(column as usize, String::new());
                row.push(text);
            }
            ensure!(writer.get_ref().len() as u64 <= UNPACKED_LIMIT_BYTES, "it is too large");
        }
        if !row.is_empty() {
            writer.write_record(merges.filled(row_number, row))?;
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}
