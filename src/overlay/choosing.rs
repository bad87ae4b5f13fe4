//! Offers the choices of a dialogue that branches, as the playhead comes to each.

use super::state::OverlayState;
use crate::take::Take;
use crate::vocabulary::Millis;
use egui::{Align2, Context, Key, Rect};

/// A choice is offered this long after the line before it, unless the next one begins sooner.
const AFTER_THE_LINE: Millis = Millis(250);
const BEFORE_THE_NEXT: Millis = Millis(40);
const NUMBER_KEYS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

#[derive(Default)]
pub struct Choosing {
    /// The index of the choice that waits for an answer.
    open: Option<usize>,
    /// How many have been answered since the playhead last jumped, and the count of jumps then.
    answered: usize,
    seeks: u32,
    /// An answer is being rehearsed, and playing goes on when it is.
    is_rehearsing: bool,
}

fn time_of(after_line: usize, take: &Take) -> Millis {
    let end = take.line(after_line).map_or(Millis::ZERO, |line| line.end + AFTER_THE_LINE);
    end.min(take.line(after_line + 1).map_or(take.duration, |next| next.start) - BEFORE_THE_NEXT).max(Millis::ZERO)
}

pub fn show(context: &Context, overlay: &mut OverlayState, picture: Rect) {
    let snapshot = overlay.takes.current.clone();
    let times: Vec<Millis> = snapshot.choices.iter().map(|choice| time_of(choice.after_line, &snapshot.take)).collect();
    let now = overlay.now();
    let is_idle = overlay.orders.running == 0 && overlay.orders.unsent.is_empty();
    let state = &mut overlay.panels.choosing;
    if state.is_rehearsing {
        *state = Choosing { is_rehearsing: !is_idle, seeks: overlay.playback.seeks, ..*state };
        overlay.playback.playing = is_idle;
        return;
    }
    if std::mem::replace(&mut state.seeks, overlay.playback.seeks) != overlay.playback.seeks {
        state.open = None;
        state.answered = times.iter().take_while(|time| **time < now).count();
    }
    if let Some(time) = times.get(state.answered).filter(|time| overlay.playback.playing && **time <= now) {
        state.open = Some(state.answered);
        overlay.playback.time = time.seconds();
        overlay.playback.playing = false;
    }
    let Some((index, choice)) = state.open.and_then(|index| Some((index, snapshot.choices.get(index)?))) else {
        return;
    };
    let is_typing = context.wants_keyboard_input();
    let mut picked = NUMBER_KEYS
        .iter()
        .take(choice.options.len())
        .position(|key| !is_typing && context.input(|input| input.key_pressed(*key)));
    let panel = egui::Window::new("Choose").title_bar(false).resizable(false).pivot(Align2::CENTER_BOTTOM);
    panel.fixed_pos(picture.center_bottom() - egui::vec2(0.0, 0.2 * picture.height())).show(context, |ui| {
        for (option, text) in choice.options.iter().enumerate() {
            if ui.button(egui::RichText::new(format!("{}  {text}", option + 1)).size(16.0)).clicked() {
                picked = Some(option);
            }
        }
    });
    let Some(option) = picked else { return };
    *state = Choosing { open: None, answered: index + 1, is_rehearsing: true, ..*state };
    if choice.taken != Some(option) {
        let way = snapshot.choices[..index].iter().filter_map(|choice| choice.taken).chain([option]).collect();
        overlay.order("", move |production| production.take_the_way(way));
    }
}
