//! Lays the window out.

use super::bars::{top_bar, transport_bar};
use super::keys::{KEYS, answer_keys, orbit};
use super::state::{Leaving, OverlayState, Tab};
use super::{cast_panel, directing, mind_panel, output, reading_panel, rules_panel, script_panel, shaping, timeline};
use crate::vocabulary::{VariantArray, pascal_case};
use egui::{Color32, Context, Rect, RichText, Ui};

/// Returns the part of the window that is left for the picture.
pub fn show(context: &Context, overlay: &mut OverlayState) -> Rect {
    answer_keys(context, overlay);
    output::collect(overlay);
    confirm_leaving(context, overlay);
    if overlay.viewing.directing {
        egui::TopBottomPanel::top("bar").show(context, |ui| top_bar(ui, overlay));
        egui::TopBottomPanel::bottom("timeline").exact_height(235.0).show(context, |ui| {
            ui.add_space(3.0);
            transport_bar(ui, overlay);
            timeline::show(ui, overlay);
        });
        egui::SidePanel::left("script")
            .default_width(250.0)
            .width_range(180.0..=620.0)
            .show(context, |ui| script_panel::show(ui, overlay));
        egui::SidePanel::right("inspector")
            .exact_width(366.0)
            .resizable(false)
            .show(context, |ui| inspector(ui, overlay));
    } else {
        egui::TopBottomPanel::bottom("transport").show(context, |ui| {
            ui.add_space(3.0);
            transport_bar(ui, overlay);
            ui.label(RichText::new(KEYS).small().weak());
        });
    }
    let picture = context.available_rect();
    egui::CentralPanel::default().frame(egui::Frame::NONE).show(context, |ui| {
        orbit(ui, overlay, picture);
        if let Some(done) = overlay.playback.waiting {
            let bar = egui::ProgressBar::new(done).text(format!("Preparing the voices: {:.0}%", 100.0 * done));
            ui.put(Rect::from_center_size(picture.center(), egui::vec2(260.0, 22.0)), bar);
        }
        if let Some(mistake) = overlay.messages.mistake.clone() {
            let frame = egui::Frame::popup(ui.style()).fill(Color32::from_rgb(70, 26, 28));
            let notice = egui::Window::new("Mistake").title_bar(false).resizable(false).frame(frame);
            notice.fixed_pos(picture.min + egui::vec2(8.0, 8.0)).default_width(picture.width() - 32.0).show(
                context,
                |ui| {
                    ui.label(RichText::new(mistake).monospace().color(Color32::WHITE));
                    ui.horizontal(|ui| {
                        overlay.messages.mistake.take_if(|_| ui.button("Dismiss").clicked());
                        ui.label("The last good take is still playing.");
                    });
                },
            );
        }
    });
    super::choosing::show(context, overlay, picture);
    picture
}

fn inspector(ui: &mut Ui, overlay: &mut OverlayState) {
    let take = overlay.shown().take.clone();
    let here: Vec<&String> = take.staged_at(overlay.now()).marks.iter().map(|mark| &mark.actor).collect();
    if let Some(first) = here.first().filter(|_| !here.contains(&&overlay.selection.actor)) {
        overlay.selection.actor.clone_from(first);
    }
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        for name in here {
            ui.selectable_value(&mut overlay.selection.actor, name.clone(), RichText::new(name).heading());
        }
    });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = 4.0;
        for tab in Tab::VARIANTS {
            ui.selectable_value(&mut overlay.viewing.tab, *tab, pascal_case(tab.into()));
        }
    });
    ui.separator();
    egui::ScrollArea::vertical().auto_shrink(false).id_salt(overlay.viewing.tab).show(ui, |ui| {
        match (overlay.viewing.tab, overlay.beat()) {
            (Tab::Cast, _) => cast_panel::show(ui, overlay),
            (Tab::Read, _) => reading_panel::show(ui, overlay),
            (Tab::Rules, _) => rules_panel::show(ui, overlay),
            (Tab::Set, _) => shaping::set(ui, overlay),
            (Tab::Output, _) => output::show(ui, overlay),
            (Tab::Move, _) => shaping::movement(ui, overlay),
            (Tab::Pose, _) => shaping::body(ui, overlay),
            (_, None) => drop(ui.label("This actor has no beat in this scene.")),
            (Tab::Direct, Some(beat)) => directing::show(ui, overlay, &beat),
            (Tab::Mind, Some(beat)) => mind_panel::show(ui, overlay, &beat),
            (Tab::Feel, Some(beat)) => shaping::expression(ui, overlay, &beat),
        }
    });
}

fn confirm_leaving(context: &Context, overlay: &mut OverlayState) {
    let Some(risk) = overlay.at_risk().filter(|_| overlay.leaving == Leaving::Asked) else { return };
    egui::Modal::new("leaving".into()).show(context, |ui| {
        ui.label(risk);
        ui.horizontal(|ui| {
            for (label, answer) in [("Stay", Leaving::No), ("Quit anyway", Leaving::Confirmed)] {
                if ui.button(label).clicked() {
                    overlay.leaving = answer;
                }
            }
        });
    });
}
