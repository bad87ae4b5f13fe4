//! Lays the window out.

use super::bars::{top_bar, transport_bar};
use super::keys::{KEYS, answer_keys, orbit};
use super::start::StartScreen;
use super::state::{Leaving, OverlayState, Page, Tab};
use super::{cast_panel, directing, mind_panel, output, reading_panel, rules_panel, script_panel, shaping, timeline};
use super::{choosing, review, table_read, working};
use crate::vocabulary::{VariantArray, pascal_case};
use egui::{Color32, Context, Rect, RichText, Ui};

/// Returns the part of the window that is left for the picture.
pub fn show(context: &Context, overlay: &mut OverlayState) -> Rect {
    answer_keys(context, overlay);
    output::collect(overlay);
    confirm_leaving(context, overlay);
    working::show(context, overlay.orders.running > 0 && !overlay.takes.is_partial);
    if overlay.viewing.page != Page::Start && overlay.viewing.directing {
        egui::TopBottomPanel::top("bar").show(context, |ui| top_bar(ui, overlay));
    }
    if overlay.viewing.page == Page::Stage {
        panels(context, overlay);
    }
    let picture = context.available_rect();
    match overlay.viewing.page {
        Page::Start => _ = egui::CentralPanel::default().show(context, |ui| start_page(ui, overlay)),
        Page::Review => _ = egui::CentralPanel::default().show(context, |ui| review::show(ui, overlay)),
        Page::Stage => over_the_picture(context, overlay, picture),
    }
    mistake(context, overlay, picture);
    picture
}

fn start_page(ui: &mut Ui, overlay: &mut OverlayState) {
    if ui.button(format!("Back to {}", overlay.takes.current.take.title)).clicked() {
        overlay.viewing.page = Page::Stage;
    }
    let folders = &overlay.takes.current.options.folders;
    if let Some(path) = overlay.panels.start.get_or_insert_with(|| StartScreen::new(folders)).show(ui) {
        overlay.open_script(path);
    }
}

fn panels(context: &Context, overlay: &mut OverlayState) {
    // Somebody who reads a part needs the picture more than the director's tools.
    let is_reading = overlay.takes.current.options.me.is_some();
    let has_tools = !is_reading || overlay.panels.table_read.shows_tools;
    if overlay.viewing.directing {
        egui::TopBottomPanel::bottom("timeline").exact_height(if has_tools { 235.0 } else { 28.0 }).show(
            context,
            |ui| {
                ui.add_space(3.0);
                transport_bar(ui, overlay);
                if has_tools {
                    timeline::show(ui, overlay);
                }
            },
        );
        // Each has its own width, and the editor takes the inspector's room.
        let is_editing = overlay.panels.editors.is_editing;
        let (name, width) = if is_editing { ("editor", 620.0) } else { ("script", 290.0) };
        let script = egui::SidePanel::left(name).default_width(width).width_range(200.0..=900.0);
        script.show(context, |ui| script_panel::show(ui, overlay));
        if has_tools && !is_editing || overlay.viewing.tab == Tab::Output {
            egui::SidePanel::right("inspector")
                .exact_width(372.0)
                .resizable(false)
                .show(context, |ui| inspector(ui, overlay));
        }
    } else {
        egui::TopBottomPanel::bottom("transport").show(context, |ui| {
            ui.add_space(3.0);
            transport_bar(ui, overlay);
            ui.label(RichText::new(KEYS).small().weak());
        });
    }
    if is_reading {
        egui::TopBottomPanel::bottom("table read").show(context, |ui| table_read::bar(ui, overlay));
    }
}

fn over_the_picture(context: &Context, overlay: &mut OverlayState, picture: Rect) {
    egui::CentralPanel::default().frame(egui::Frame::NONE).show(context, |ui| {
        orbit(ui, overlay, picture);
        if let Some(done) = overlay.playback.waiting {
            let bar = egui::ProgressBar::new(done).text(format!("Preparing the voices: {:.0}%", 100.0 * done));
            ui.put(Rect::from_center_size(picture.center(), egui::vec2(260.0, 22.0)), bar);
        }
    });
    choosing::show(context, overlay, picture);
    table_read::follow(context, overlay, picture);
}

fn mistake(context: &Context, overlay: &mut OverlayState, picture: Rect) {
    let Some(mistake) = overlay.messages.mistake.clone() else { return };
    let frame = egui::Frame::popup(&context.style()).fill(Color32::from_rgb(70, 26, 28));
    let notice = egui::Window::new("Mistake").title_bar(false).resizable(false).frame(frame);
    notice.fixed_pos(picture.min + egui::vec2(8.0, 8.0)).default_width(picture.width() - 32.0).show(context, |ui| {
        ui.label(RichText::new(mistake).monospace().color(Color32::WHITE));
        ui.horizontal(|ui| {
            overlay.messages.mistake.take_if(|_| ui.button("Dismiss").clicked());
            ui.label("The last good take is still here.");
        });
    });
}

fn inspector(ui: &mut Ui, overlay: &mut OverlayState) {
    let take = overlay.shown().take.clone();
    let here: Vec<&String> = take.staged_at(overlay.now()).marks.iter().map(|mark| &mark.actor).collect();
    if let Some(first) = here.first().filter(|_| !here.contains(&&overlay.selection.actor)) {
        overlay.selection.actor.clone_from(first);
    }
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        if overlay.viewing.tab == Tab::Output {
            return drop(ui.heading("Export"));
        }
        for name in here {
            ui.selectable_value(&mut overlay.selection.actor, name.clone(), RichText::new(name).heading());
        }
    });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = 3.0;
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
            (Tab::Output, _) => {
                output::show(ui, overlay);
                super::streaming::show(ui, overlay);
            }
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
