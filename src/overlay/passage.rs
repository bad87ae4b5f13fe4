//! A passage of lines that is marked, to loop or to export.

use super::state::OverlayState;
use super::widgets::length_in_words;
use crate::take::{Line, Take};
use crate::vocabulary::Millis;
use egui::Ui;

/// A passage has this many seconds on each side.
const MARGIN_SECONDS: f64 = 0.6;

/// The first and the last of the lines that begin between two times, in seconds.
pub fn ends(take: &Take, (from, to): (f64, f64)) -> Option<(&Line, &Line)> {
    let mut within =
        take.lines.iter().filter(|line| (from..to).contains(&line.start.seconds()) && line.end.seconds() <= to);
    within.clone().next().zip(within.next_back())
}

pub fn in_words(overlay: &OverlayState) -> Option<String> {
    let (from, to) = overlay.playback.looped?;
    let lines = ends(&overlay.takes.current.take, (from, to));
    let lines =
        lines.map_or("The loop".to_owned(), |(first, last)| format!("Lines {} to {}", first.read.line, last.read.line));
    Some(format!("{lines} ({})", length_in_words(Millis::from_seconds(to - from))))
}

/// They mark the line at hand as the passage's first or last. Returns whether either was pressed.
pub fn buttons(ui: &mut Ui, overlay: &mut OverlayState, first_label: &str) -> bool {
    let take = overlay.takes.current.take.clone();
    let Some(line) = overlay.line_at_hand(&take) else { return false };
    let from = (line.start.seconds() - MARGIN_SECONDS).max(0.0);
    let to = line.end.seconds() + MARGIN_SECONDS;
    let looped = &mut overlay.playback.looped;
    let begins =
        ui.button(first_label).on_hover_text("The passage begins with the line that is marked in the script").clicked();
    let ends = ui.button("to here").on_hover_text("It ends with that line").clicked();
    if begins {
        let end = looped.map(|(_, end)| end).filter(|end| *end > to);
        *looped = Some((from, end.unwrap_or(take.staged_at(line.start).end.seconds())));
    } else if ends {
        let start = looped.map(|(start, _)| start).filter(|start| *start < from);
        *looped = Some((start.unwrap_or(from), to));
    }
    begins || ends
}
