//! Lays the window out.

use super::bars::{top_bar, transport_bar};
use super::desk::{Desk, Leaving, Tab};
use super::keys::{KEYS, answer_keys, orbit};
use super::{cast_panel, directing, mind_panel, output, rules_panel, script_panel, shaping, timeline};
use crate::vocabulary::*;
use egui::{Color32, Context, Rect, RichText, Ui};

/// Returns the part of the window that is left for the picture.
pub fn show(context: &Context, desk: &mut Desk) -> Rect {
    answer_keys(context, desk);
    output::collect(desk);
    confirm_leaving(context, desk);
    if desk.directing {
        egui::TopBottomPanel::top("bar").show(context, |ui| top_bar(ui, desk));
        egui::TopBottomPanel::bottom("timeline").exact_height(214.0).show(context, |ui| {
            ui.add_space(3.0);
            transport_bar(ui, desk);
            timeline::show(ui, desk);
        });
        egui::SidePanel::left("script")
            .default_width(250.0)
            .width_range(180.0..=620.0)
            .show(context, |ui| script_panel::show(ui, desk));
        egui::SidePanel::right("inspector").exact_width(366.0).resizable(false).show(context, |ui| inspector(ui, desk));
    } else {
        egui::TopBottomPanel::bottom("transport").show(context, |ui| {
            ui.add_space(3.0);
            transport_bar(ui, desk);
            ui.label(RichText::new(KEYS).small().weak());
        });
    }
    let picture = context.available_rect();
    egui::CentralPanel::default().frame(egui::Frame::NONE).show(context, |ui| {
        orbit(ui, desk, picture);
        if let Some(mistake) = desk.mistake.clone() {
            let frame = egui::Frame::popup(ui.style()).fill(Color32::from_rgb(70, 26, 28));
            let notice = egui::Window::new("Mistake").title_bar(false).resizable(false).frame(frame);
            notice.fixed_pos(picture.min + egui::vec2(8.0, 8.0)).default_width(picture.width() - 32.0).show(
                context,
                |ui| {
                    ui.label(RichText::new(mistake).monospace().color(Color32::WHITE));
                    ui.horizontal(|ui| {
                        desk.mistake.take_if(|_| ui.button("Dismiss").clicked());
                        ui.label("The last good take is still playing.");
                    });
                },
            );
        }
    });
    picture
}

fn inspector(ui: &mut Ui, desk: &mut Desk) {
    let take = desk.shown().take.clone();
    let here: Vec<&String> = take.staged_at(desk.now()).marks.iter().map(|mark| &mark.actor).collect();
    if let Some(first) = here.first().filter(|_| !here.contains(&&desk.actor)) {
        desk.actor.clone_from(first);
    }
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        here.iter().for_each(|name| {
            drop(ui.selectable_value(&mut desk.actor, (*name).clone(), RichText::new(*name).heading()))
        })
    });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = 4.0;
        Tab::VARIANTS.iter().for_each(|tab| drop(ui.selectable_value(&mut desk.tab, *tab, format!("{tab:?}"))));
    });
    ui.separator();
    egui::ScrollArea::vertical().auto_shrink(false).id_salt(desk.tab).show(ui, |ui| match (desk.tab, desk.beat()) {
        (Tab::Cast, _) => cast_panel::show(ui, desk),
        (Tab::Rules, _) => rules_panel::show(ui, desk),
        (Tab::Set, _) => shaping::set(ui, desk),
        (Tab::Output, _) => output::show(ui, desk),
        (Tab::Move, _) => shaping::movement(ui, desk),
        (Tab::Pose, _) => shaping::body(ui, desk),
        (_, None) => drop(ui.label("This actor has no beat in this scene.")),
        (Tab::Direct, Some(beat)) => directing::show(ui, desk, &beat),
        (Tab::Mind, Some(beat)) => mind_panel::show(ui, desk, &beat),
        (Tab::Feel, Some(beat)) => shaping::expression(ui, desk, &beat),
    });
}

fn confirm_leaving(context: &Context, desk: &mut Desk) {
    let Some(risk) = desk.at_risk().filter(|_| desk.leaving == Leaving::Asked) else { return };
    egui::Modal::new("leaving".into()).show(context, |ui| {
        ui.label(risk);
        ui.horizontal(|ui| {
            for (label, answer) in [("Stay", Leaving::No), ("Quit anyway", Leaving::Confirmed)] {
                if ui.button(label).clicked() {
                    desk.leaving = answer;
                }
            }
        });
    });
}
