//! The chosen actor's mind: emotions over the scene, and the chain behind the beat at the playhead.

use super::state::OverlayState;
use super::widgets::section;
use crate::knowledge::Knowledge;
use crate::production::{belief_in_words, cause_in_words, explain};
use crate::take::Beat;
use crate::vocabulary::{Emotion, Feelings, spaced};
use egui::Color32;
use egui::{RichText, Ui};
use egui_plot::{Line, Plot, VLine};

const MOST_LISTED: usize = 4;
/// A belief below the first is doubted, and a feeling below the second is slight.
const SURE: f32 = 0.5;
const FAINT: f32 = 0.3;
const PLOT_COLOURS: [Color32; 5] = [
    Color32::from_rgb(236, 112, 99),
    Color32::from_rgb(93, 173, 226),
    Color32::from_rgb(244, 208, 63),
    Color32::from_rgb(195, 155, 211),
    Color32::from_rgb(115, 198, 182),
];

pub fn show(ui: &mut Ui, overlay: &mut OverlayState, beat: &Beat) {
    let snapshot = overlay.shown();
    let scene = snapshot.take.staged_at(overlay.now());
    let states: Vec<_> = snapshot
        .take
        .minds
        .iter()
        .filter(|state| state.actor == overlay.selection.actor && (scene.start..scene.end).contains(&state.time))
        .collect();
    let mut peaks = Feelings::default();
    for (emotion, level) in states.iter().flat_map(|state| state.emotions.iter()) {
        peaks.set(emotion, peaks.get(emotion).max(level));
    }
    let plot = Plot::new("emotions")
        .height(105.0)
        .include_y(0.0)
        .include_y(1.0)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_zoom(false)
        .show_axes([true, false])
        .show_grid(false);
    let plotted = || peaks.ranked().into_iter().map(|(emotion, _)| emotion).zip(PLOT_COLOURS);
    ui.horizontal_wrapped(|ui| {
        for (emotion, colour) in plotted() {
            ui.colored_label(colour, spaced(emotion));
        }
    });
    let clicked = plot.show(ui, |plot| {
        for (emotion, colour) in plotted() {
            let points: Vec<[f64; 2]> =
                states.iter().map(|state| [state.time.seconds(), state.emotions.get(emotion).into()]).collect();
            plot.line(Line::new(points).name(spaced(emotion)).color(colour));
        }
        plot.vline(VLine::new(overlay.playback.time).color(Color32::WHITE));
        plot.pointer_coordinate().filter(|_| plot.response().clicked())
    });
    if let Some(point) = clicked.inner {
        overlay.seek(point.x);
    }
    section(ui, "Intentions");
    for ranked in &beat.why.intentions {
        let text = format!("to {}", snapshot.knowledge.desire(ranked.intention).aim);
        ui.add(egui::ProgressBar::new(ranked.pertinence).desired_height(16.0).corner_radius(2).text(text))
            .on_hover_text(ranked.rules.join(", "));
    }
    section(ui, "Why");
    for (step, said) in reasons(beat, &snapshot.knowledge).into_iter().filter(|(_, said)| !said.is_empty()) {
        step_of(ui, step, &said);
    }
    ui.collapsing("The rules and figures behind it", |ui| {
        explain(beat, &snapshot.knowledge).into_iter().for_each(|(step, said)| step_of(ui, step, &said));
    });
}

fn feeling((emotion, level): (Emotion, f32)) -> String {
    let noun = match emotion {
        Emotion::HappyFor => "gladness for another".to_owned(),
        Emotion::FearConfirmed => "dismay".to_owned(),
        _ => spaced(emotion),
    };
    format!("{}{noun}", if level < FAINT { "a little " } else { "" })
}

pub fn feelings_in_words(feelings: &Feelings) -> String {
    let strongest: Vec<String> = feelings.ranked().into_iter().take(MOST_LISTED - 1).map(feeling).collect();
    if strongest.is_empty() { "nothing much".to_owned() } else { strongest.join(", ") }
}

fn step_of(ui: &mut Ui, step: &str, said: &str) {
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(step).color(super::widgets::ACCENT));
        ui.label(said);
    });
}

fn reasons(beat: &Beat, knowledge: &Knowledge) -> [(&'static str, String); 8] {
    let why = &beat.why;
    let list = |items: Vec<String>| items.join("; ");
    let belief = |(belief, confidence): &(String, f32)| {
        format!("{}{}", belief_in_words(belief, &beat.actor), if *confidence < SURE { " (perhaps)" } else { "" })
    };
    let desires = why
        .desires
        .ranked()
        .into_iter()
        .take(MOST_LISTED)
        .map(|(desire, _)| format!("to {}", knowledge.desire(desire).aim));
    [
        ("Notices", why.percept.clone()),
        ("Believes", list(why.beliefs.iter().take(MOST_LISTED).map(belief).collect())),
        ("Is stirred by", list(why.feelings.iter().map(|cause| cause_in_words(cause)).collect())),
        ("Feels", list(beat.emotions.ranked().into_iter().take(MOST_LISTED).map(feeling).collect())),
        ("Wants", why.objective.clone()),
        ("Desires", list(desires.collect())),
        ("So", beat.summary()),
        (
            "Runners-up",
            list(why.candidates.iter().skip(1).take(MOST_LISTED).map(|it| spaced(it.does.join(", then "))).collect()),
        ),
    ]
}
