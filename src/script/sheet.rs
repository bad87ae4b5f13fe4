//! A sheet of barks: a row for each line, under a header that names the columns.

use super::draft::{Draft, tidy};
use super::speech::{escaped, with_brackets_as_parentheticals};
use super::{Form, pattern};
use crate::storage::Source;
use crate::vocabulary::{Tone, normalised};
use regex::Regex;
use std::ops::Range;
use std::sync::LazyLock;

const SEPARATORS: [u8; 4] = *b",;\t|";

/// Stands before each sheet of a workbook, which has a header of its own or holds no lines.
pub const NEW_SHEET: &str = "# sheet";

// What people call each column, without spaces. The likeliest comes first.
const ID: &str = "id lineid barkid stringid dialogueid void locid key stringkey lockey assetid assetname asset \
                  filename file cueid ref identifier";
const SPEAKER: &str = "speaker speakername character charactername char who npc npcname actor role name voice";
const TEXT: &str = "text linetext dialogue dialog dialoguetext barktext bark voline spokentext line lines english \
                    englishtext en script sourcetext";
const TONE: &str = "tone emotion mood feeling delivery";
const ACT: &str = "act dialogueact speechact intent";
const ADDRESSEE: &str = "addressee to listener target saidto";
const NOTE: &str = "note notes direction directions directornote directorsnote directorsnotes vodirection";
const LANGUAGE: &str = "language lang locale";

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

/// Where each column is, counted from 0.
struct Columns {
    count: usize,
    speaker: usize,
    text: usize,
    id: Option<usize>,
    tone: Option<usize>,
    act: Option<usize>,
    addressee: Option<usize>,
    note: Option<usize>,
    language: Option<usize>,
}

struct Row {
    cells: Vec<String>,
    span: Range<usize>,
}

impl Columns {
    fn named_in(row: &Row) -> Option<Self> {
        // "Text (English)" is the text.
        let plain =
            |cell: &String| normalised(cell.split('(').next().unwrap_or_default()).replace([' ', '_', '\''], "");
        let names: Vec<String> = row.cells.iter().map(plain).collect();
        let find = |known: &str| known.split_whitespace().find_map(|known| names.iter().position(|own| own == known));
        Some(Self {
            count: names.len(),
            speaker: find(SPEAKER)?,
            text: find(TEXT)?,
            id: find(ID),
            tone: find(TONE),
            act: find(ACT),
            addressee: find(ADDRESSEE),
            note: find(NOTE),
            language: find(LANGUAGE),
        })
    }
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

pub fn read(source: &Source) -> Draft {
    let mut draft = Draft::new(source.clone());
    draft.set_form(Form::Barks);
    let filled =
        |separator| rows(&source.text, separator).filter(|row| row.cells.iter().any(|it| !it.trim().is_empty()));
    let has_header = |separator: &u8| filled(*separator).any(|row| Columns::named_in(&row).is_some());
    let Some(separator) = SEPARATORS.into_iter().find(has_header) else {
        let advice = "begin it with a row that names the columns: ID, Speaker, Text";
        draft.fail(0..0, "this sheet has no header with a column for the speaker and one for the text", advice);
        return draft;
    };
    let mut columns = None;
    for mut row in filled(separator) {
        let header = Columns::named_in(&row);
        if header.is_some() || row.cells == [NEW_SHEET] {
            columns = header;
            continue;
        }
        let Some(columns) = &columns else { continue };
        if !source.is_extracted() && row.cells.iter().skip(columns.count).any(|cell| !cell.trim().is_empty()) {
            if columns.text + 1 < columns.count {
                let advice = format!("put a cell that holds a `{}` in double quotes", separator as char);
                draft.fail(row.span.clone(), "this row has more cells than the header", advice);
                break;
            }
            let rest = row.cells.split_off(columns.text).join(&(separator as char).to_string());
            row.cells.push(rest);
        }
        add_row(&row, columns, &source.text[row.span.clone()], &mut draft);
    }
    draft
}

fn add_row(row: &Row, columns: &Columns, as_written: &str, draft: &mut Draft) {
    let span = row.span.clone();
    let speaker = row.cell(columns.speaker);
    let text = row.cell(columns.text);
    let is_a_title = row.cells.iter().filter(|cell| !cell.trim().is_empty()).count() == 1;
    if is_a_title && text.is_empty() {
        return;
    }
    if row.cells.iter().any(|cell| cell.contains('\n')) && as_written.matches('"').count() % 2 == 1 {
        return draft.fail(span, "a quote in this row is never closed", "close it, or write a quote as \"\"");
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
    let words = with_brackets_as_parentheticals(&escaped(&without_markup(text, &span, draft)));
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

/// Without an engine's rich text, which is not said. A placeholder is said by its name.
fn without_markup(text: &str, span: &Range<usize>, draft: &mut Draft) -> String {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)</?(?:[biu]|em|strong|color|size|sprite|link|style)(?:[= ][^<>]*)?>|\[/?(?:[biu]|color)(?:=[^\]]*)?\]",
        )
    });
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{+\$?([^{}]*)\}+"));
    let text = TAG.replace_all(text, "").replace("\\n", " ").replace("<br>", " ");
    if let Some(found) = PLACEHOLDER.find(&text) {
        let message = format!("{} is for the game to fill in, and is said here by its name", found.as_str());
        draft.warn(span.clone(), message, "write a row for each thing that it may be");
    }
    PLACEHOLDER.replace_all(&text, |found: &regex::Captures| found[1].replace('_', " ")).into_owned()
}
