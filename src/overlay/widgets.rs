//! The overlay's colours, and the widgets that its panels share.

use crate::vocabulary::{rounded, spaced};
use egui::{Color32, Context, RichText, Ui};

pub const ACCENT: Color32 = Color32::from_rgb(96, 190, 140);

/// The colour of whatever the director has set.
pub const DIRECTED: Color32 = Color32::from_rgb(240, 176, 72);

pub fn style(context: &Context) {
    context.style_mut(|style| {
        style.visuals = egui::Visuals::dark();
        style.visuals.panel_fill = Color32::from_rgb(27, 29, 33);
        style.visuals.selection.bg_fill = Color32::from_rgb(44, 96, 74);
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        style.visuals.slider_trailing_fill = true;
        style.interaction.selectable_labels = false;
        style.text_styles.insert(egui::TextStyle::Small, egui::FontId::proportional(10.5));
        style.visuals.widgets.noninteractive.weak_bg_fill = Color32::from_gray(95);
        style.spacing.button_padding = egui::vec2(6.0, 2.0);
    });
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(7.0);
    ui.label(RichText::new(title).strong());
}

/// A menu of options. Returns the one that is picked.
pub fn pick<T: Clone + ToString>(ui: &mut Ui, label: &str, options: impl IntoIterator<Item = T>) -> Option<T> {
    let menu = |ui: &mut Ui| {
        let picked = egui::ScrollArea::vertical()
            .max_height(300.0)
            .show(ui, |ui| options.into_iter().filter(|option| ui.button(spaced(option.clone())).clicked()).last())
            .inner;
        if picked.is_some() {
            ui.close_menu();
        }
        picked
    };
    ui.menu_button(format!("{label} ⏷"), menu).inner.flatten()
}

/// A slider that reports its value once, when it is let go.
pub fn slide(ui: &mut Ui, label: &str, value: f32, (low, high): (f32, f32)) -> Option<f32> {
    let id = ui.id().with(label);
    let mut shown = ui.data(|data| data.get_temp(id)).unwrap_or(value);
    let response = ui.add(
        egui::Slider::new(&mut shown, low..=high).text(label).max_decimals(2).clamping(egui::SliderClamping::Edits),
    );
    ui.data_mut(|data| if response.dragged() { data.insert_temp(id, shown) } else { data.remove::<f32>(id) });
    (response.drag_stopped() || response.changed() && !response.dragged()).then_some(rounded(shown))
}

pub fn length_in_words(length: crate::vocabulary::Millis) -> String {
    match length.seconds().round() as u32 {
        seconds @ ..100 => format!("{seconds} s"),
        seconds => format!("{} min", (seconds + 30) / 60),
    }
}
