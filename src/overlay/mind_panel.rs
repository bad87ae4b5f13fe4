//! The chosen actor's mind: emotions over the scene, and the chain behind the beat at the playhead.

use super::desk::Desk;
use super::widgets::section;
use crate::production::explain;
use crate::take::Beat;
use crate::vocabulary::*;
use egui::{RichText, Ui};
use egui_plot::{Corner, Legend, Line, Plot, VLine};

pub fn show(ui: &mut Ui, desk: &mut Desk, beat: &Beat) {
    let snapshot = desk.shown();
    let scene = snapshot.take.staged_at(desk.now());
    let states: Vec<_> = snapshot
        .take
        .minds
        .iter()
        .filter(|state| state.actor == desk.actor && (scene.start..scene.end).contains(&state.time))
        .collect();
    let mut peaks = Feelings::default();
    states
        .iter()
        .flat_map(|state| state.emotions.iter())
        .for_each(|(emotion, level)| peaks.set(emotion, peaks.get(emotion).max(level)));
    let plot = Plot::new("emotions")
        .height(125.0)
        .include_y(0.0)
        .include_y(1.0)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_zoom(false)
        .show_axes([true, false])
        .show_grid(false);
    let clicked = plot
        .legend(Legend::default().position(Corner::LeftTop).text_style(egui::TextStyle::Small).background_alpha(0.4))
        .show(ui, |plot| {
            for (emotion, _) in peaks.ranked().into_iter().take(5) {
                let points: Vec<[f64; 2]> =
                    states.iter().map(|state| [state.time.seconds(), state.emotions.get(emotion).into()]).collect();
                plot.line(Line::new(points).name(spaced(emotion)));
            }
            plot.vline(VLine::new(desk.time).color(egui::Color32::WHITE));
            plot.pointer_coordinate().filter(|_| plot.response().clicked())
        });
    clicked.inner.inspect(|point| desk.seek(point.x));
    section(ui, "Intentions");
    for ranked in &beat.why.intentions {
        let text = format!("{} {:.2}", snapshot.knowledge.desire(ranked.intention).aim, ranked.pertinence);
        ui.add(egui::ProgressBar::new(ranked.pertinence).desired_height(16.0).corner_radius(2).text(text))
            .on_hover_text(ranked.rules.join(", "));
    }
    section(ui, "Why");
    for (step, said) in explain(beat, &snapshot.knowledge).into_iter().filter(|(step, _)| *step != "Not") {
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new(step).color(super::widgets::ACCENT));
            ui.label(said);
        });
    }
}
