//! Shows long work, such as a download, with a way to cancel it.

use crate::storage::{set_cancelled, work_under_way};
use egui::{Align2, Context};

/// Shorter work is over before it could be read of.
const SHOWN_AFTER_SECONDS: f64 = 1.0;

pub fn show(context: &Context, is_working: bool) {
    let id = egui::Id::new("working since");
    let now = context.input(|input| input.time);
    let since = context.data_mut(|data| {
        let since = data.get_temp_mut_or(id, now);
        *since = if is_working { *since } else { now };
        *since
    });
    if now - since < SHOWN_AFTER_SECONDS {
        return;
    }
    egui::Window::new("Working")
        .title_bar(false)
        .resizable(false)
        .anchor(Align2::RIGHT_BOTTOM, [-12.0, -12.0])
        .order(egui::Order::Foreground)
        .show(context, |ui| {
            let bars = work_under_way();
            for (what, done) in &bars {
                ui.label(what);
                ui.add(egui::ProgressBar::new(*done).desired_width(320.0).show_percentage());
            }
            ui.horizontal(|ui| {
                if bars.is_empty() {
                    ui.spinner();
                    ui.label("Working out the performance…");
                }
                if ui.button("Cancel").clicked() {
                    set_cancelled(true);
                }
            });
        });
}
