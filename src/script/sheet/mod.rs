//! A sheet of barks: a row for each line, under a header that names the columns.

mod columns;
mod markup;

use super::Form;
use super::draft::{Draft, tidy};
use super::speech::{escaped, with_brackets_as_parentheticals};
use crate::storage::Source;
use crate::vocabulary::Tone;
use columns::Columns;
use std::collections::BTreeSet;
use std::ops::Range;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// Stands with its name before each sheet of a workbook, which has a header of its own or holds no lines.
pub const NEW_SHEET: &str = "# sheet";

const LANGUAGE_CODES: [(&str, &str); 10] = [
    ("english", "en"),
    ("spanish", "es"),
    ("french", "fr"),
    ("italian", "it"),
    ("portuguese", "pt"),
    ("german", "de"),
    ("russian", "ru"),
    ("hindi", "hi"),
    ("japanese", "ja"),
    ("korean", "ko"),
];

struct Row {
    cells: Vec<String>,
    span: Range<usize>,
}

/// The rows under one header.
struct Table {
    columns: Columns,
    /// The name of its sheet, where that is the speaker's.
    owner: String,
    rows: Vec<Row>,
}

impl Row {
    fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).map_or("", |cell| cell.trim())
    }
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    std::iter::from_fn(move || {
        let mut record = csv::StringRecord::new();
        let start = reader.position().byte() as usize;
        reader.read_record(&mut record).ok().filter(|is_read| *is_read)?;
        let end = reader.position().byte() as usize;
        let start = end - text[start..end].trim_start_matches('\n').len();
        Some(Row { cells: record.iter().map(str::to_owned).collect(), span: start..end })
    })
}

fn tables(text: &str, separator: u8) -> Vec<Table> {
    let mut tables: Vec<Table> = Vec::new();
    let mut header = None;
    let mut sheet = String::new();
    for row in rows(text, separator).filter(|row| row.cells.iter().any(|cell| !cell.trim().is_empty())) {
        if row.cell(0) == NEW_SHEET {
            header = None;
            sheet = row.cell(1).to_owned();
        } else if let Some((header, table)) = header.as_ref().zip(tables.last_mut()) {
            table.rows.extend((row.cells != *header).then_some(row));
        } else if let Some(columns) = Columns::named_by(&row.cells) {
            // A sheet that still has the name that it was given, such as "Sheet1", is nobody's.
            let is_owned = !sheet.is_empty() && !sheet.ends_with(|letter: char| letter.is_ascii_digit());
            if columns.speaker.is_some() || is_owned {
                tables.push(Table { columns, owner: sheet.clone(), rows: Vec::new() });
                header = Some(row.cells);
            }
        }
    }
    tables
}

pub fn read(source: &Source) -> Draft {
    let mut draft = Draft::new(source.clone());
    draft.set_form(Form::Barks);
    let mut readings = SEPARATORS.into_iter().map(|separator| (separator as char, tables(&source.text, separator)));
    let Some((separator, tables)) = readings.find(|(_, tables)| !tables.is_empty()) else {
        let advice = "begin it with a row that names the columns: ID, Speaker, Text";
        draft.fail(0..0, "this sheet has no header with a column for the speaker and one for the text", advice);
        return draft;
    };
    for Table { mut columns, owner, rows } in tables {
        let holds_ids = |column: &usize| {
            let mut seen = BTreeSet::new();
            let mut cells = rows.iter().filter(|row| !row.cell(columns.text).is_empty()).map(|row| row.cell(*column));
            cells.all(|cell| !cell.is_empty() && !cell.contains(' ') && seen.insert(cell))
        };
        columns.id = columns.id.or(columns.unnamed_first.filter(holds_ids));
        for mut row in rows {
            if !source.is_extracted() && row.cells.iter().skip(columns.count).any(|cell| !cell.trim().is_empty()) {
                if columns.text + 1 < columns.count {
                    let advice = format!("put a cell that holds a `{separator}` in double quotes");
                    draft.fail(row.span, "this row has more cells than the header", advice);
                    return draft;
                }
                let rest = row.cells.split_off(columns.text).join(&separator.to_string());
                row.cells.push(rest);
            }
            add_row(&row, &columns, &owner, &mut draft);
        }
    }
    draft
}

fn add_row(row: &Row, columns: &Columns, owner: &str, draft: &mut Draft) {
    let span = row.span.clone();
    let speaker = columns.speaker.map_or(owner, |column| row.cell(column)).trim_end_matches(['.', ':']);
    let text = row.cell(columns.text);
    let is_a_title = row.cells.iter().filter(|cell| !cell.trim().is_empty()).count() == 1;
    if is_a_title && text.is_empty() {
        return;
    }
    if row.cells.iter().any(|cell| cell.contains('\n'))
        && draft.source().text[span.clone()].matches('"').count() % 2 == 1
    {
        return draft.fail(span, "a quote in this row is never closed", "close it, or write a quote as \"\"");
    }
    if speaker.is_empty() && columns.id.is_some() && row.cell(columns.id).is_empty() {
        return draft.warn(span, "this row has no speaker or ID, so it is left out", "give it both, if it is a line");
    }
    if speaker.is_empty() {
        return draft.fail(span, "this row has no speaker", "name one in every row");
    }
    if text.is_empty() {
        return draft.warn(span, "this row has no text, so it is left out", "add the line");
    }
    let tone = row.cell(columns.tone);
    let is_plain_tone = tone.is_empty() || tone.parse::<Tone>().is_ok();
    // Any other tone is played as a parenthetical would be.
    let aside = if is_plain_tone { String::new() } else { format!("({})\n", tidy(&tone.replace(['(', ')'], " "))) };
    let (words, placeholder) = markup::words_in(text);
    if let Some(placeholder) = placeholder {
        let message = format!("{placeholder} is for the game to fill in, and is said here by its name");
        draft.warn(span.clone(), message, "write a row for each thing that it may be");
    }
    let words = with_brackets_as_parentheticals(&escaped(&words));
    let language = row.cell(columns.language).to_lowercase().replace('_', "-");
    let code = LANGUAGE_CODES.iter().find(|(name, _)| *name == language).map_or(&*language, |(_, code)| code);
    draft.begin_scene(span.clone());
    if draft.speech(speaker, &(aside + &words), false, span.clone()).is_none() {
        return;
    }
    let notes = [
        ("id", row.cell(columns.id)),
        ("tone", if is_plain_tone { tone } else { "" }),
        ("act", row.cell(columns.act)),
        ("to", row.cell(columns.addressee)),
        ("direction", row.cell(columns.note)),
        ("language", code),
    ];
    for (key, value) in notes {
        draft.annotate(key, value);
    }
}
