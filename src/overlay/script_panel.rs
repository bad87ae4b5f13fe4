//! The script, following the playhead. A click jumps to a line.

use super::editors;
use super::state::OverlayState;
use super::widgets::{ACCENT, DIRECTED};
use crate::vocabulary::Role;
use egui::{Color32, RichText, Ui};

pub fn show(ui: &mut Ui, overlay: &mut OverlayState) {
    let take = overlay.shown().take.clone();
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.add_enabled_ui(overlay.takes.current.path.is_some(), |ui| {
            ui.toggle_value(&mut overlay.panels.editors.is_editing, "Edit")
        });
        ui.add(egui::Label::new(RichText::new(&take.title).strong()).truncate());
    });
    ui.separator();
    if overlay.panels.editors.is_editing {
        return editors::script(ui, overlay);
    }
    let scene = take.scene_at(overlay.now());
    let beat = overlay.beat();
    let current = beat.map(|beat| beat.anchor);
    let has_moved =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(ui.id()), current.clone()) != current);
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (index, staged) in take.scenes.iter().enumerate() {
            if ui
                .selectable_label(
                    false,
                    RichText::new(format!("{}  {}", staged.scene, staged.heading)).small().strong(),
                )
                .clicked()
            {
                overlay.seek(staged.start.seconds());
            }
            // Only the scene at hand is laid out, so that a feature costs no more than a sketch.
            if index != scene {
                continue;
            }
            let beats: Vec<_> =
                take.beats.iter().filter(|beat| (staged.start..staged.end).contains(&beat.time)).collect();
            let opens = |index: &usize| {
                if beats[*index].line.is_some() {
                    beats[*index].role == Role::Speaker
                } else {
                    beats[..*index].iter().all(|earlier| earlier.anchor != beats[*index].anchor)
                }
            };
            for beat in (0..beats.len()).filter(opens).map(|index| beats[index]) {
                let line = beat.line.and_then(|line| take.line(line));
                let mut text = egui::text::LayoutJob::default();
                let mut add = |part: RichText| {
                    part.append_to(&mut text, ui.style(), egui::FontSelection::Default, egui::Align::Center)
                };
                let is_current = current.as_ref() == Some(&beat.anchor);
                match line {
                    Some(line) => {
                        let is_directed = beats.iter().any(|other| other.directed && other.anchor == beat.anchor);
                        add(RichText::new(format!("{}  {}\n", line.read.line, line.read.speaker)).small().color(
                            if is_directed {
                                DIRECTED
                            } else if is_current {
                                Color32::WHITE
                            } else {
                                ACCENT
                            },
                        ));
                        add(RichText::new(&line.read.text).color(Color32::from_gray(220)));
                    }
                    None => add(RichText::new(beat.why.percept.trim_end_matches(" (unnoticed)")).italics().weak()),
                }

                let response = ui
                    .with_layout(egui::Layout::top_down_justified(egui::Align::LEFT), |ui| {
                        ui.selectable_label(is_current, text)
                    })
                    .inner;
                if response.clicked() {
                    overlay.seek(line.map_or(beat.time, |line| line.start).seconds());
                } else if is_current && has_moved {
                    response.scroll_to_me(Some(egui::Align::Center));
                }
            }
        }
    });
}
