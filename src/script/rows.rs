//! A text as it looks on the page: its rows, with their indents and the space above them.

use super::fountain::SourceLine;
use super::speech::without_notes;
use std::collections::BTreeMap;
use std::ops::Range;

const TAB_COLUMNS: usize = 8;
/// Wider than the two spaces that a typist puts after a full stop.
pub const GAP: &str = "   ";
pub const PAGE_BREAK: char = '\u{c}';

/// A line that is not empty.
#[derive(Debug, Clone, Default)]
pub struct Row {
    /// In columns.
    pub indent: usize,
    /// With its notes and marks of emphasis.
    pub text: String,
    /// Without them.
    pub plain: String,
    pub span: Range<usize>,
    pub blanks_above: usize,
    pub opens_page: bool,
    /// A scene number stood beside it.
    pub is_numbered: bool,
}

fn is_mark(symbol: char) -> bool {
    matches!(symbol, '*' | '_' | '\\')
}

pub fn without_marks(text: &str) -> String {
    text.replace(is_mark, "").trim().to_owned()
}

fn expand_tabs(line: &str) -> String {
    let mut expanded = String::new();
    let mut column = 0;
    for symbol in line.chars().filter(|symbol| !matches!(*symbol, PAGE_BREAK | '\u{feff}')) {
        let width = if symbol == '\t' { (TAB_COLUMNS - column % TAB_COLUMNS).max(GAP.len()) } else { 1 };
        expanded.extend(std::iter::repeat_n(if symbol.is_whitespace() { ' ' } else { symbol }, width));
        column += width;
    }
    expanded
}

impl Row {
    pub fn all(lines: &[SourceLine]) -> Vec<Self> {
        let mut rows = Vec::new();
        let mut next = Self { blanks_above: 1, ..Self::default() };
        for line in lines {
            next.opens_page |= line.text.contains(PAGE_BREAK);
            if line.text.trim().is_empty() {
                next.blanks_above += 1;
                continue;
            }
            next.set_text(&expand_tabs(&line.text));
            next.span = line.span.end.saturating_sub(line.text.trim_start().len()).max(line.span.start)..line.span.end;
            rows.push(std::mem::take(&mut next));
        }
        rows
    }

    /// Spaces before `text` add to the indent.
    pub fn set_text(&mut self, text: &str) {
        self.indent += text.len() - text.trim_start().len();
        self.text = text.trim().to_owned();
        self.plain = without_marks(&without_notes(&self.text));
    }

    pub fn width(&self) -> usize {
        self.plain.chars().count()
    }

    pub fn opens_paragraph(&self) -> bool {
        self.blanks_above > 0
    }

    /// The text after the first `length` bytes of `plain`.
    pub fn after(&self, length: usize) -> String {
        let mut left = self.plain[..length].chars().count();
        // A note within that length goes with what follows.
        let mut text = self.text.to_string();
        let mut notes = String::new();
        while let Some((start, end)) =
            text.find("[[").and_then(|start| Some((start, start + text[start..].find("]]")? + 2)))
            && text[..start].trim().chars().filter(|symbol| !is_mark(*symbol)).count() < left
        {
            notes.extend(text.drain(start..end));
        }
        let rest = text.trim_start_matches(|symbol| is_mark(symbol) || symbol == ' ');
        let rest = rest.trim_start_matches(|symbol| {
            let is_passed = left > 0;
            left -= usize::from(is_passed && !is_mark(symbol));
            is_passed
        });
        let unmarked = rest.trim_start_matches(is_mark);
        notes + if unmarked.is_empty() || unmarked.starts_with(' ') { unmarked } else { rest }.trim_start()
    }

    pub fn is_italic(&self) -> bool {
        let inside = |mark| self.text.strip_prefix(mark)?.trim_end_matches(['.', ',']).strip_suffix(mark);
        inside('_').or(inside('*')).is_some_and(|inside| !inside.contains(['_', '*']))
    }

    pub fn is_parenthetical(&self) -> bool {
        self.plain.starts_with(['(', '（'])
    }

    pub fn is_bold(&self) -> bool {
        self.text.starts_with("**") && self.text.ends_with("**")
    }

    pub fn ends_sentence(&self) -> bool {
        let text = self.plain.trim_end_matches(['"', '\'', '”', '’', '»']);
        text.ends_with(['.', '!', '?', '…', '—', '–', ']', ')', '。', '！', '？', '）']) || text.ends_with("--")
    }
}

/// Adds a wrapped row to those before it.
pub fn append_wrapped(text: &mut String, row: &str) {
    let last = text.chars().next_back();
    let is_hyphenated = text.strip_suffix('-').is_some_and(|before| before.ends_with(char::is_alphabetic));
    let is_unspaced = |symbol: char| matches!(symbol, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    let is_one_word = is_hyphenated && row.starts_with(char::is_alphabetic)
        || last.is_some_and(is_unspaced) && row.starts_with(is_unspaced);
    if last == Some('\u{ad}') {
        text.pop();
    } else if !is_one_word && last.is_some_and(|last| !last.is_whitespace()) {
        text.push(' ');
    }
    text.push_str(row);
}

/// The commonest value, or the least of the commonest.
pub fn commonest<T: Ord>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::new();
    for value in values {
        *counts.entry(value).or_insert(0usize) += 1;
    }
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(value, _)| value)
}
