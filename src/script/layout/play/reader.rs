//! Goes through a play whose cues are known, and gathers its scenes, speeches and directions.

use super::cue::{Cue, Mark};
use super::passage::Passage;
use super::{LONGEST_DIRECTION_ROWS, Play, abbreviations};
use crate::script::draft::Draft;
use crate::script::layout::columns::{Columns, side_by_side};
use crate::script::layout::conventions::{
    Division, division, is_credit, is_entrance_or_exit, is_spoken, opens_cast_list,
};
use crate::script::layout::parts::{Kind, Parts};
use crate::script::pattern;
use crate::script::rows::{GAP, Row, without_marks};
use crate::vocabulary::plain_words;
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

struct Reader<'a> {
    play: &'a Play<'a>,
    full_names: BTreeMap<&'a str, String>,
    are_directions_in_round_brackets: bool,
    is_speech_resumed: bool,
    parts: Parts,
    /// That of the last cue, until something ends it.
    passage: Option<Passage>,
    last_heading: &'a str,
    last_act: &'a str,
}

pub fn read(play: &Play, draft: &mut Draft) {
    let mut at = play.front_matter().length();
    let end = play.end();
    let (front_matter, body) = play.rows.split_at(at);
    if let [title, rest @ ..] = front_matter
        && rest.iter().take(3).any(|row| is_credit(&row.plain))
    {
        draft.setting("title", &title.plain, title.span.clone());
    }
    let speakers: Vec<&str> = play.cues[at..].iter().flatten().map(|cue| cue.name.as_str()).collect();
    let mut full_names = abbreviations::full_names(front_matter, body, &speakers);
    full_names.extend(abbreviations::usual_names(front_matter, &speakers));
    let mut reader = Reader {
        play,
        full_names,
        are_directions_in_round_brackets: play.are_directions_in_round_brackets(),
        is_speech_resumed: play.is_speech_often_resumed(at, end),
        parts: Parts::default(),
        passage: None,
        last_heading: "",
        last_act: "",
    };
    while at < end {
        at = reader.read_element(at);
    }
    reader.end_passage();
    reader.parts.add_to(draft);
}

impl Reader<'_> {
    fn end_passage(&mut self) {
        if let Some(ended) = self.passage.take() {
            ended.add_to(&mut self.parts, self.are_directions_in_round_brackets);
        }
    }

    /// A transcriber may run the reply into a speech's paragraph: `and then--Ben (rising). Stop!`
    fn part_run_in_speeches(&mut self, next_speaker: &str) {
        let habits = &self.play.habits;
        if habits.form.mark != Mark::Stop || habits.are_alone {
            return;
        }
        while let Some(reply) = self.passage.as_mut().and_then(|open| open.split_off_reply(habits, next_speaker)) {
            self.end_passage();
            self.passage = Some(reply);
        }
    }

    /// Reads what starts at a row, and returns the row after it.
    fn read_element(&mut self, at: usize) -> usize {
        let play = self.play;
        let row = &play.rows[at];
        let is_repeated =
            [self.last_heading, self.last_act].iter().any(|heading| row.plain.eq_ignore_ascii_case(heading));
        let opens_scene = play.rows.get(at + 1).is_some_and(|next| division(next).is_some());
        if row.opens_page && is_repeated && !opens_scene && division(row).is_some() {
            // It is a running head.
            return at + 1;
        }
        if let Some(columns) = self.columns_at(at) {
            self.end_passage();
            return at + columns.add_to(&mut self.parts);
        }
        if let Some(cue) = &play.cues[at] {
            return self.start_passage(cue, at);
        }
        let awaits_words = self.passage.as_ref().is_some_and(|open| !open.has_words()) && !row.opens_paragraph();
        if let Some((kind, text)) = play.part_outside_speech(row).filter(|_| !awaits_words) {
            self.end_passage();
            if opens_cast_list(row) {
                return play.front_matter().end_of_cast_list(at);
            }
            if let Kind::Heading(division) = kind {
                self.last_heading = &row.plain;
                self.last_act = if division == Division::Act { &row.plain } else { self.last_act };
            }
            match kind {
                Kind::Action => self.parts.push(kind, &text.replace(['[', ']'], ""), row.span.clone()),
                _ => self.parts.push(kind, text, row.span.clone()),
            }
            return at + 1;
        }
        if let Some(open) = &mut self.passage {
            return match play.bare_direction_at(at, open.has_words(), self.is_speech_resumed) {
                Some(end) => play.add_direction(at, end, open),
                None => play.add_rows(at, &row.text, open),
            };
        }
        if let Some(name) = unnamed_speaker(self.last_heading)
            && is_spoken(&play.text_of(at, play.paragraph_end(at)))
        {
            return play.add_rows(at, &row.text, self.passage.insert(Passage::new(name, row)));
        }
        self.parts.action(&without_brackets(row), at.checked_sub(1).map(|above| &play.rows[above]));
        at + 1
    }

    fn columns_at(&self, at: usize) -> Option<Columns> {
        let Play { rows, cues, habits, .. } = self.play;
        let columns = side_by_side(&rows[at..], |_| false)?;
        let are_known = columns.names().all(|name| habits.recurs(&name));
        let is_over_two_speeches = cues[at + 1].is_none() && rows[at + 1].plain.contains(GAP);
        (are_known || is_over_two_speeches).then_some(columns)
    }

    fn start_passage(&mut self, cue: &Cue, at: usize) -> usize {
        self.part_run_in_speeches(&cue.name);
        self.end_passage();
        let row = &self.play.rows[at];
        let names = cue.name.split(" AND ").map(|name| self.full_names.get(name).map_or(name, String::as_str));
        let open = self.passage.insert(Passage::new(names.collect::<Vec<_>>().join(" AND "), row));
        match row.after(cue.length) {
            manner if cue.mark == Mark::Comma => self.play.add_rows(at, &format!("[{manner}]"), open),
            words => self.play.add_rows(at, &words, open),
        }
    }
}

/// A row of a direction that stands outside any speech. Its notes are kept.
fn without_brackets(row: &Row) -> Row {
    static SQUARE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\[\[|\]\])|[\[\]]"));
    let text = SQUARE.replace_all(&row.text, "$1");
    let is_in_round_ones = row.plain.starts_with('(') || row.plain.ends_with(')') && !row.plain.contains('(');
    Row { text: if is_in_round_ones { text.replace(['(', ')'], "") } else { text.into_owned() }, ..row.clone() }
}

/// Words under the heading of a prologue or an epilogue are said by somebody of that name.
fn unnamed_speaker(heading: &str) -> Option<String> {
    plain_words(heading).pop().filter(|word| word == "prologue" || word == "epilogue")
}

impl Play<'_> {
    fn add_direction(&self, at: usize, end: usize, open: &mut Passage) -> usize {
        for index in at..end {
            let text = without_marks(&self.rows[index].plain.replace(['[', ']'], ""));
            let opening = if index == at { "[" } else { "" };
            let closing = if index + 1 == end { "]" } else { "" };
            // It stands apart from the speech, whether or not an empty line says so.
            let row = Row { blanks_above: usize::from(index == at), ..self.rows[index].clone() };
            open.add(&format!("{opening}{text}{closing}"), &row);
        }
        end
    }

    /// Adds a row's words and, if they open a bracket, the rows up to its close. Returns the row after.
    fn add_rows(&self, at: usize, words: &str, open: &mut Passage) -> usize {
        static EXIT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?: {3}|[.!?] +)(_?(?:Exit|Exeunt)\b[^\[\]()]*)$"));
        let row = &self.rows[at];
        let unclosed = |text: &str| text.matches('[').count().saturating_sub(text.matches(']').count());
        if unclosed(words) == 0 {
            let exit = EXIT.captures(words).and_then(|found| found.get(1));
            match exit.filter(|exit| is_entrance_or_exit(&without_marks(exit.as_str()))) {
                Some(exit) => open.add(&format!("{}[{}]", &words[..exit.start()], exit.as_str()), row),
                None => open.add(words, row),
            }
            return at + 1;
        }
        let is_within = |below: &usize| {
            let row = &self.rows[*below];
            !(self.cues[*below].is_some() && row.opens_paragraph() || division(row).is_some())
        };
        let mut depth = unclosed(words);
        for last in (at + 1..self.rows.len()).take(LONGEST_DIRECTION_ROWS).take_while(is_within) {
            let text = &self.rows[last].text;
            if text.starts_with('[') {
                break;
            }
            depth = (depth + text.matches('[').count()).saturating_sub(text.matches(']').count());
            if depth == 0 {
                open.add(words, row);
                for row in &self.rows[at + 1..=last] {
                    open.add(&row.text, row);
                }
                return last + 1;
            }
        }
        // Older printers leave a direction unclosed, at the end of a row or in a paragraph of its own.
        let end = if words.starts_with('[') && row.opens_paragraph() && self.cues[at].is_none() {
            self.paragraph_end(at)
        } else {
            at + 1
        };
        if is_spoken(words.rsplit('[').next().unwrap_or(words)) {
            open.add(words, row);
            return at + 1;
        }
        open.add(&format!("{words} {}{}", self.text_of(at + 1, end), "]".repeat(unclosed(words))), row);
        end
    }
}
