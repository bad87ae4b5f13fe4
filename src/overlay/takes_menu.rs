//! Takes that are kept by name: keeping one, comparing with one, and going back to one.

use super::state::OverlayState;
use super::worker::{Reply, snapshot_of};
use egui::Ui;

pub fn show(ui: &mut Ui, overlay: &mut OverlayState) {
    let snapshot = overlay.takes.current.clone();
    ui.menu_button("Takes ⏷", |ui| {
        ui.horizontal(|ui| {
            let name = &mut overlay.panels.take_name;
            let field = ui.add(egui::TextEdit::singleline(name).hint_text("a name for this take").desired_width(170.0));
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if ui.button("Keep this take").clicked() || is_entered {
                let mut numbered =
                    (1..).map(|number| format!("Take {number}")).filter(|it| !snapshot.kept_takes.contains(it));
                let typed = Some(std::mem::take(name)).filter(|name| !name.trim().is_empty());
                let name = typed.or_else(|| numbered.next()).unwrap_or_default();
                overlay.order(format!("Kept as “{name}”."), move |production| production.keep_take(&name));
                ui.close_menu();
            }
        });
        ui.horizontal(|ui| {
            ui.label("Seed");
            let mut seed = overlay.panels.seed.unwrap_or(snapshot.take.seed);
            if ui.add(egui::DragValue::new(&mut seed)).changed() {
                overlay.panels.seed = Some(seed);
            }
            if ui.add_enabled(seed != snapshot.take.seed, egui::Button::new("Play that take")).clicked() {
                overlay.panels.seed = None;
                overlay.order(format!("Seed {seed}."), move |production| production.try_another_take(seed));
                ui.close_menu();
            }
        });
        for name in snapshot.kept_takes.iter().cloned() {
            ui.horizontal(|ui| {
                let [compares, returns, forgets] =
                    ["Compare with", "Return to", "Forget"].map(|label| ui.button(label).clicked());
                ui.label(&name);
                if compares {
                    overlay.order_with_reply(move |production| {
                        let other = snapshot_of(&mut production.as_kept(&name)?)?;
                        Ok(Reply { comparison: Some((name, other)), ..Reply::default() })
                    });
                } else if returns {
                    overlay.order_with_reply(move |production| {
                        let left =
                            production.return_to_take(&name)?.map(|left| format!(" The last one is kept as “{left}”."));
                        Ok(format!("Returned to “{name}”.{}", left.unwrap_or_default()).into())
                    });
                } else if forgets {
                    overlay.order(format!("“{name}” is forgotten. Undo brings it back."), move |production| {
                        production.forget_take(&name)
                    });
                }
                if compares || returns || forgets {
                    ui.close_menu();
                }
            });
        }
    });
}
