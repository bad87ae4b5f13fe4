//! An author's mistake, with where it is and what to do about it.

use annotate_snippets::{Level, Renderer, Snippet};
use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// A text and the file that it came from.
#[derive(Debug, Clone, Default)]
pub struct Source {
    pub path: PathBuf,
    pub text: Arc<str>,
    pub origin: Origin,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Origin {
    /// The file holds this text.
    #[default]
    Text,
    /// It is typed out from a PDF, with a form feed between pages.
    Pages,
    /// It is typed out from a Word file.
    Paragraphs,
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        Self { path: path.into(), text: text.into(), origin: Origin::Text }
    }

    /// Whether the text is only a view of the file, which must never be saved over it.
    pub fn is_extracted(&self) -> bool {
        self.origin != Origin::Text
    }

    /// Where `needle` next stands, or else the place where the search began.
    pub fn find(&self, needle: &str, from: usize) -> Range<usize> {
        let found = self.text.get(from..).and_then(|rest| rest.find(needle));
        found.map_or(from..from, |at| from + at..from + at + needle.len())
    }

    /// The character at a line and column, both counted from 1.
    pub fn at(&self, line: usize, column: usize) -> Range<usize> {
        let start: usize = self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let found = self.text[start..].char_indices().nth(column.saturating_sub(1));
        found.map_or(self.text.len()..self.text.len(), |(at, c)| start + at..start + at + c.len_utf8())
    }

    pub fn problem(&self, span: Range<usize>, message: impl Into<String>, advice: impl Into<String>) -> Problem {
        let start = self.text.floor_char_boundary(span.start);
        let span = start..self.text.floor_char_boundary(span.end).max(start);
        Problem { source: self.clone(), span, message: message.into(), advice: advice.into() }
    }
}

#[derive(Debug, Clone)]
pub struct Problem {
    pub source: Source,
    pub span: Range<usize>,
    pub message: String,
    pub advice: String,
}

/// An excerpt keeps this many bytes on each side of the mistake.
const EXCERPT_REACH_BYTES: usize = 200;

impl Problem {
    /// In a PDF, it is counted from the top of the page.
    pub fn line(&self) -> usize {
        let before = &self.source.text[..self.span.start];
        let page_start = before.rfind('\u{c}').filter(|_| self.source.origin == Origin::Pages);
        before[page_start.unwrap_or(0)..].matches('\n').count() + 1
    }

    /// The file and, in a PDF, the page.
    fn place(&self) -> String {
        let path = self.source.path.display();
        match self.source.origin {
            Origin::Pages => {
                format!("{path}, page {}", self.source.text[..self.span.start].matches('\u{c}').count() + 1)
            }
            Origin::Text | Origin::Paragraphs => path.to_string(),
        }
    }

    /// `file:line: message (advice)`
    pub fn brief(&self) -> String {
        format!("{}:{}: {} ({})", self.place(), self.line(), self.message, self.advice)
    }

    pub fn as_warning(&self) -> String {
        self.excerpt(Level::Warning)
    }

    fn excerpt(&self, level: Level) -> String {
        let text = &*self.source.text;
        let at = self.span.start;
        let line_start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[at..].find('\n').map_or(text.len(), |newline| at + newline);
        let start = text.ceil_char_boundary(line_start.max(at.saturating_sub(EXCERPT_REACH_BYTES)));
        let end = text.floor_char_boundary(line_end.min(at + EXCERPT_REACH_BYTES));
        // Control characters would reach the user's terminal.
        let shown = text[start..end].replace(|c: char| c.is_ascii_control(), " ") + " ";
        let origin = self.place();
        let mark = level.span(at - start..self.span.end.min(end) - start);
        let snippet = Snippet::source(&shown).line_start(self.line()).origin(&origin).annotation(mark);
        let message = level.title(&self.message).snippet(snippet).footer(Level::Help.title(&self.advice));
        Renderer::plain().render(message).to_string()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let excerpt = self.excerpt(Level::Error);
        f.write_str(excerpt.strip_prefix("error: ").unwrap_or(&excerpt))
    }
}

impl std::error::Error for Problem {}

static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// All that has been warned of, for a window to show.
pub fn warnings_given() -> Vec<String> {
    SAID.lock()
        .map(|said| said.iter().filter(|it| !it.contains(super::CANCELLED)).cloned().collect())
        .unwrap_or_default()
}

/// Warns on standard error, once for each message.
pub fn warn(message: impl Into<String>) {
    let message = message.into();
    if SAID.lock().is_ok_and(|mut said| said.insert(message.clone())) {
        eprintln!("warning: {message}");
    }
}
