//! The bar of the take above the picture, and that of the transport below it.

use super::keys::{Shortcut, loop_line};
use super::state::{OverlayState, Page, Tab};
use super::widgets::{ACCENT, DIRECTED};
use super::{table_read, takes_menu};
use crate::direction::Instruction;
use crate::production::Acceptance;
use crate::stage::View;
use crate::take::Cue;
use crate::vocabulary::{CameraPlace, Framing, Millis, VariantArray, spaced};
use egui::{RichText, Ui};

fn clock(seconds: f64) -> String {
    format!("{}:{:04.1}", (seconds / 60.0) as u32, seconds % 60.0)
}

pub fn transport_bar(ui: &mut Ui, overlay: &mut OverlayState) {
    let take = overlay.shown().take.clone();
    ui.horizontal(|ui| {
        let buttons: [(&str, &str, Shortcut); 5] = [
            ("⏮", "Previous scene (PgUp)", |overlay| overlay.step_scene(-1)),
            ("⏪", "Previous line (Up)", |overlay| overlay.step_line(-1)),
            (if overlay.playback.playing { "Pause" } else { " Play " }, "Space", OverlayState::play_or_pause),
            ("⏩", "Next line (Down)", |overlay| overlay.step_line(1)),
            ("⏭", "Next scene (PgDn)", |overlay| overlay.step_scene(1)),
        ];
        for (.., action) in
            buttons.into_iter().filter(|(label, hint, _)| ui.button(*label).on_hover_text(*hint).clicked())
        {
            action(overlay);
        }
        if ui
            .selectable_label(overlay.playback.looped.is_some(), "Loop")
            .on_hover_text("Loop this line (L), or Shift-drag on the ruler")
            .clicked()
        {
            loop_line(overlay);
        }
        let camera = match &overlay.viewing.camera {
            View::Automatic => "Automatic camera".to_owned(),
            View::Locked(shot) => format!("Locked: {}", spaced(shot.name())),
            View::Free(_) => "Free camera".to_owned(),
        };
        egui::ComboBox::from_id_salt("camera").width(130.0).selected_text(camera).show_ui(ui, |ui| {
            ui.selectable_value(&mut overlay.viewing.camera, View::Automatic, "Automatic camera");
            let other = take
                .staged_at(overlay.now())
                .marks
                .iter()
                .map(|mark| &mark.actor)
                .find(|name| **name != overlay.selection.actor)
                .cloned();
            for framing in Framing::VARIANTS {
                let shot = Cue {
                    other: other.clone(),
                    ..Cue::new(
                        &overlay.selection.actor,
                        crate::take::CueKind::Shot(*framing),
                        Millis::ZERO,
                        Millis::ZERO,
                    )
                };
                ui.selectable_value(
                    &mut overlay.viewing.camera,
                    View::Locked(shot),
                    format!("Lock: {} on {}", spaced(framing), overlay.selection.actor),
                );
            }
        });
        keep_shot(ui, overlay);
        if !overlay.viewing.directing {
            table_read::part_menu(ui, overlay);
            overlay.viewing.directing = ui.button("Direct it").clicked();
            open_button(ui, overlay);
        }
        let line = overlay.line_at_hand(&take).map_or(0, |line| line.read.line);
        ui.monospace(format!(
            "{} / {}  scene {}  line {line}",
            clock(overlay.playback.time),
            clock(take.duration.seconds()),
            take.staged_at(overlay.now()).scene
        ));
        if overlay.playback.is_silent {
            ui.colored_label(DIRECTED, "No sound device").on_hover_text("Exports will still have their sound");
        }
        ui.spacing_mut().slider_width = (ui.available_width() - 8.0).max(20.0);
        let mut time = overlay.playback.time;
        if ui
            .add(egui::Slider::new(&mut time, 0.0..=take.duration.seconds()).show_value(false).smart_aim(false))
            .dragged()
        {
            overlay.seek(time);
        }
    });
}

fn open_button(ui: &mut Ui, overlay: &mut OverlayState) {
    if ui.button("Open…").on_hover_text("Your own script, a recent one, a new one or a sample").clicked() {
        overlay.viewing.page = Page::Start;
        overlay.panels.start = None;
        overlay.playback.playing = false;
    }
}

/// An orbited camera takes the place of the shot at the playhead, from there to its end.
fn keep_shot(ui: &mut Ui, overlay: &mut OverlayState) {
    const SHORTEST_SHOT: Millis = Millis(2000);
    let View::Free(lens) = overlay.viewing.camera else { return };
    if ui.button("Keep as a shot").clicked() {
        let now = overlay.now();
        let length = overlay
            .shown()
            .animator
            .shot(now.seconds())
            .map_or(SHORTEST_SHOT, |shot| (shot.end - now).max(SHORTEST_SHOT));
        let from = CameraPlace { position: lens.position.into(), target: lens.target.into(), field: lens.field };
        overlay.instruct(overlay.entry_at(now, Some(&overlay.selection.actor), |spot| Instruction::Shot {
            from,
            spot,
            length,
        }));
        overlay.viewing.camera = View::Automatic;
    }
}

/// The badge of the take on show, and the way back to the accepted one.
fn acceptance(ui: &mut Ui, overlay: &mut OverlayState) {
    let acceptance = overlay.takes.current.acceptance;
    let is_accepted = acceptance == Acceptance::Accepted && !overlay.takes.comparing;
    let badge = egui::SelectableLabel::new(is_accepted, if is_accepted { "Accepted" } else { "Accept take" });
    let hint = "An accepted take stays as it is, whatever is learned or taught later";
    if ui.add_enabled(!overlay.takes.comparing, badge).on_hover_text(hint).clicked() {
        if is_accepted {
            overlay.order("The take is open to learning again.", |production| {
                production.change(|saved| saved.direction.set_accepted_aside())
            });
        } else {
            let take = overlay.takes.current.take.clone();
            overlay.order("This take is accepted.", move |production| production.accept(&take));
        }
    }
    if acceptance == Acceptance::Changed {
        ui.label(RichText::new("Changed since accepted").color(DIRECTED))
            .on_hover_text("The script, its reading, the knowledge or an engine is not as it was");
    }
    if acceptance == Acceptance::Another && ui.button("Return to accepted").clicked() {
        overlay.order_with_reply(|production| {
            let copy = production.return_to_accepted()?;
            let kept = copy.map(|copy| format!(" The later direction is kept in {}.", copy.display()));
            Ok(format!("Returned to the accepted take.{}", kept.unwrap_or_default()).into())
        });
    }
}

pub fn top_bar(ui: &mut Ui, overlay: &mut OverlayState) {
    let snapshot = overlay.takes.current.clone();
    ui.horizontal(|ui| {
        ui.set_min_height(26.0);
        open_button(ui, overlay);
        let is_reviewing = overlay.viewing.page == Page::Review;
        if ui.selectable_label(is_reviewing, "Cast and settings").clicked() {
            overlay.viewing.page = if is_reviewing { Page::Stage } else { Page::Review };
            overlay.playback.playing = false;
        }
        table_read::part_menu(ui, overlay);
        if ui.button("Export…").on_hover_text("A video, sound, a storyboard and more").clicked() {
            overlay.viewing.page = Page::Stage;
            overlay.viewing.tab = Tab::Output;
        }
        ui.separator();
        let command = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };
        if ui.add_enabled(snapshot.can_undo, egui::Button::new("Undo")).on_hover_text(format!("{command}-Z")).clicked()
        {
            overlay.order("Undone.", |production| production.undo());
        }
        if ui
            .add_enabled(snapshot.can_redo, egui::Button::new("Redo"))
            .on_hover_text(format!("{command}-Shift-Z"))
            .clicked()
        {
            overlay.order("Redone.", |production| production.redo());
        }
        ui.separator();
        let seed = snapshot.take.seed.wrapping_add(1);
        if ui.button("Another take").on_hover_text("Play it all again with the next seed").clicked() {
            overlay.order(format!("Seed {seed}."), move |production| production.try_another_take(seed));
        }
        let comparing = overlay.takes.comparing;
        if ui
            .add_enabled(overlay.takes.previous.is_some(), egui::SelectableLabel::new(comparing, "Compare"))
            .on_hover_text("Show the take before the last change")
            .clicked()
        {
            overlay.compare(!comparing);
        }
        takes_menu::show(ui, overlay);
        acceptance(ui, overlay);
        ui.separator();
        if overlay.orders.running > 0 {
            ui.spinner();
        }
        let status = if overlay.takes.comparing {
            let name =
                overlay.takes.previous_name.as_ref().map_or("the previous take".to_owned(), |name| format!("“{name}”"));
            RichText::new(format!("Showing {name}")).color(DIRECTED)
        } else if overlay.panels.editors.has_unsaved() {
            RichText::new("An edit is not saved yet.").color(DIRECTED)
        } else {
            RichText::new(&overlay.messages.status).color(ACCENT)
        };
        ui.add(egui::Label::new(status).truncate());
    });
}
