//! Sends an actor to another program as the window plays, as `--vmc` and `--live-link` do.

use super::state::OverlayState;
use super::widgets::{ACCENT, pick};
use crate::export::{StreamSettings, Streamer};
use crate::storage::describe_error;
use egui::Ui;

/// A receiver on this computer, at each protocol's usual port.
const USUAL_VMC: &str = "127.0.0.1:39539";
const USUAL_LIVE_LINK: &str = "127.0.0.1:11111";
const ADDRESS_POINTS: f32 = 130.0;

#[derive(Default)]
pub struct StreamPanel {
    pub settings: StreamSettings,
    pub streamer: Option<Streamer>,
}

pub fn show(ui: &mut Ui, overlay: &mut OverlayState) {
    let take = overlay.takes.current.take.clone();
    let StreamPanel { settings, streamer } = &mut overlay.panels.streaming;
    settings.actor.take_if(|name| take.performer(name).is_none());
    ui.add_space(10.0);
    ui.collapsing("Send an actor to another program", |ui| {
        if streamer.is_some() {
            ui.colored_label(ACCENT, "Whatever the window plays is being sent.");
            streamer.take_if(|_| ui.button("Stop sending").clicked());
            return;
        }
        address(ui, "By VMC", &mut settings.vmc, USUAL_VMC);
        address(ui, "By Live Link", &mut settings.live_link, USUAL_LIVE_LINK);
        let label = format!("Whom: {}", settings.actor.as_deref().unwrap_or("the first who is seen"));
        settings.actor = pick(ui, &label, take.players()).map(str::to_owned).or(settings.actor.take());
        if ui.add_enabled(settings.is_wanted(), egui::Button::new("Start sending")).clicked() {
            match Streamer::start(settings) {
                Ok(started) => *streamer = started,
                Err(error) => overlay.messages.mistake = Some(describe_error(&error)),
            }
        }
    });
}

fn address(ui: &mut Ui, label: &str, address: &mut Option<String>, usual: &str) {
    ui.horizontal(|ui| {
        let mut is_wanted = address.is_some();
        if ui.checkbox(&mut is_wanted, label).changed() {
            *address = is_wanted.then(|| usual.to_owned());
        }
        if let Some(address) = address {
            ui.add(egui::TextEdit::singleline(address).desired_width(ADDRESS_POINTS));
        }
    });
}
