//! Lays the window out, and answers its keys.

use super::desk::{Desk, Tab};
use super::{authoring, directing, mind_panel, output, script_panel, shaping, timeline};
use crate::animation::Lens;
use crate::stage::View;
use crate::take::Cue;
use crate::vocabulary::*;
use bevy::math::{Quat, Vec3};
use egui::{Color32, Context, Key, Modifiers, Rect, RichText, Ui};

pub const ACCENT: Color32 = Color32::from_rgb(96, 190, 140);
/// The colour of whatever the director has set.
pub const DIRECTED: Color32 = Color32::from_rgb(240, 176, 72);
const KEYS: &str = "Space play · Left Right seek · Up Down line · PgUp PgDn scene · S subtitles · C camera · drag orbit · D direct · Q quit";

type Command = fn(&mut Desk);

pub fn style(context: &Context) {
    context.style_mut(|style| {
        style.visuals = egui::Visuals::dark();
        (style.visuals.panel_fill, style.visuals.selection.bg_fill) =
            (Color32::from_rgb(27, 29, 33), Color32::from_rgb(44, 96, 74));
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        (style.visuals.slider_trailing_fill, style.interaction.selectable_labels) = (true, false);
        style.text_styles.insert(egui::TextStyle::Small, egui::FontId::proportional(10.5));
        style.visuals.widgets.noninteractive.weak_bg_fill = Color32::from_gray(95);
        style.spacing.button_padding = egui::vec2(6.0, 2.0);
    });
}

/// Returns the part of the window that is left for the picture.
pub fn show(context: &Context, desk: &mut Desk) -> Rect {
    answer_keys(context, desk);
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

fn answer_keys(context: &Context, desk: &mut Desk) {
    if context.wants_keyboard_input() {
        return;
    }
    let pressed = |modifiers, key| context.input_mut(|input| input.consume_key(modifiers, key));
    if pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || pressed(Modifiers::COMMAND, Key::Y) {
        desk.bid("Redone.", |production| production.redo());
    } else if pressed(Modifiers::COMMAND, Key::Z) {
        desk.bid("Undone.", |production| production.undo());
    }
    let actions: [(Key, Command); 19] = [
        (Key::Space, Desk::play_or_pause),
        (Key::ArrowLeft, |desk| desk.seek(desk.time - 5.0)),
        (Key::ArrowRight, |desk| desk.seek(desk.time + 5.0)),
        (Key::Comma, |desk| desk.seek(desk.time - 1.0 / 24.0)),
        (Key::Period, |desk| desk.seek(desk.time + 1.0 / 24.0)),
        (Key::ArrowUp, |desk| desk.step_line(-1)),
        (Key::ArrowDown, |desk| desk.step_line(1)),
        (Key::PageUp, |desk| desk.step_scene(-1)),
        (Key::PageDown, |desk| desk.step_scene(1)),
        (Key::Home, |desk| desk.seek(0.0)),
        (Key::S, |desk| desk.subtitles = !desk.subtitles),
        (Key::D, |desk| desk.directing = !desk.directing),
        (Key::L, loop_line),
        (Key::C, lock_shot),
        (Key::Q, |desk| desk.quit = true),
        (Key::N, |desk| (desk.directing, desk.tab, desk.pad.wants_focus) = (true, Tab::Direct, true)),
        (Key::K, |desk| directing::judge(desk, true)),
        (Key::X, |desk| directing::judge(desk, false)),
        (Key::Delete, shaping::cut_selected),
    ];
    actions.into_iter().filter(|(key, _)| pressed(Modifiers::NONE, *key)).for_each(|(_, action)| action(desk));
}

fn loop_line(desk: &mut Desk) {
    let line = desk.shown().take.line_at(desk.now()).map(|line| (line.start.seconds() - 0.6, line.end.seconds() + 0.8));
    desk.looped = line.filter(|_| desk.looped.is_none());
}

fn lock_shot(desk: &mut Desk) {
    let shot = desk.shown().animator.shot(desk.time).cloned();
    desk.view = shot.filter(|_| desk.view == View::Automatic).map_or(View::Automatic, View::Locked);
}

/// Dragging the picture orbits the camera, and scrolling over it moves in and out.
fn orbit(ui: &mut Ui, desk: &mut Desk, picture: Rect) {
    let response = ui.interact(picture, ui.id().with("orbit"), egui::Sense::drag());
    let (drag, scroll) =
        (response.drag_delta(), if response.hovered() { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 });
    if drag == egui::Vec2::ZERO && scroll == 0.0 {
        return;
    }
    let lens = desk.view.lens(&desk.shown().animator, desk.time, picture.aspect_ratio());
    let back = lens.position - lens.target;
    let turned = Quat::from_rotation_y(-0.006 * drag.x) * back;
    let turned = (turned.normalize_or(Vec3::Z) + Vec3::Y * 0.005 * drag.y)
        .clamp(Vec3::new(-1.0, -0.1, -1.0), Vec3::new(1.0, 0.6, 1.0))
        .normalize();
    desk.view = View::Free(Lens {
        position: lens.target + turned * back.length(),
        field: (lens.field * (-0.002 * scroll).exp()).clamp(0.06, 0.9),
        ..lens
    });
}

fn clock(seconds: f64) -> String {
    format!("{}:{:04.1}", (seconds / 60.0) as u32, seconds % 60.0)
}

fn transport_bar(ui: &mut Ui, desk: &mut Desk) {
    let take = desk.shown().take.clone();
    ui.horizontal(|ui| {
        let buttons: [(&str, &str, Command); 5] = [
            ("⏮", "Previous scene (PgUp)", |desk| desk.step_scene(-1)),
            ("⏪", "Previous line (Up)", |desk| desk.step_line(-1)),
            (if desk.playing { "Pause" } else { " Play " }, "Space", Desk::play_or_pause),
            ("⏩", "Next line (Down)", |desk| desk.step_line(1)),
            ("⏭", "Next scene (PgDn)", |desk| desk.step_scene(1)),
        ];
        buttons
            .into_iter()
            .filter(|(label, hint, _)| ui.button(*label).on_hover_text(*hint).clicked())
            .for_each(|(.., action)| action(desk));
        if ui
            .selectable_label(desk.looped.is_some(), "Loop")
            .on_hover_text("Loop this line (L), or Shift-drag on the ruler")
            .clicked()
        {
            loop_line(desk);
        }
        let camera = match &desk.view {
            View::Automatic => "Automatic camera".to_owned(),
            View::Locked(shot) => format!("Locked: {}", spaced(&shot.name)),
            View::Free(_) => "Free camera".to_owned(),
        };
        egui::ComboBox::from_id_salt("camera").width(130.0).selected_text(camera).show_ui(ui, |ui| {
            ui.selectable_value(&mut desk.view, View::Automatic, "Automatic camera");
            let other = take.scenes[take.scene_at(desk.now())]
                .marks
                .iter()
                .map(|mark| &mark.actor)
                .find(|name| **name != desk.actor)
                .cloned();
            for framing in Framing::VARIANTS {
                let shot = Cue {
                    other: other.clone(),
                    ..Cue::new(&desk.actor, Channel::Camera, framing, Millis::ZERO, Millis::ZERO)
                };
                ui.selectable_value(
                    &mut desk.view,
                    View::Locked(shot),
                    format!("Lock: {} on {}", spaced(framing), desk.actor),
                );
            }
        });
        let line = take.line_at(desk.now()).map_or(0, |line| line.read.line);
        ui.monospace(format!(
            "{} / {}  scene {}  line {line}",
            clock(desk.time),
            clock(take.duration.seconds()),
            take.scenes[take.scene_at(desk.now())].scene
        ));
        ui.spacing_mut().slider_width = (ui.available_width() - 8.0).max(20.0);
        let mut time = desk.time;
        if ui
            .add(egui::Slider::new(&mut time, 0.0..=take.duration.seconds()).show_value(false).smart_aim(false))
            .dragged()
        {
            desk.seek(time);
        }
    });
}

fn top_bar(ui: &mut Ui, desk: &mut Desk) {
    let snapshot = desk.snapshot.clone();
    ui.horizontal(|ui| {
        ui.set_min_height(26.0);
        authoring::file_menu(ui, desk);
        if ui.add_enabled(snapshot.can_step.0, egui::Button::new("Undo")).on_hover_text("Ctrl-Z").clicked() {
            desk.bid("Undone.", |production| production.undo());
        }
        if ui.add_enabled(snapshot.can_step.1, egui::Button::new("Redo")).on_hover_text("Ctrl-Y").clicked() {
            desk.bid("Redone.", |production| production.redo());
        }
        ui.separator();
        let seed = snapshot.take.seed.wrapping_add(1);
        if ui.button("Another take").on_hover_text("Play it all again with the next seed").clicked() {
            desk.bid(format!("Seed {seed}."), move |production| {
                production.options.seed = None;
                production.change(|shelf| shelf.direction.seed = Some(seed))
            });
        }
        let comparing = desk.comparing;
        if ui
            .add_enabled(desk.previous.is_some(), egui::SelectableLabel::new(comparing, "Compare"))
            .on_hover_text("Show the take before the last change")
            .clicked()
        {
            desk.compare(!comparing);
        }
        let accepted = snapshot.shelf.direction.accepted.is_some();
        if ui
            .selectable_label(accepted, if accepted { "Accepted" } else { "Accept take" })
            .on_hover_text("An accepted take stays as it is, whatever verdicts are given later")
            .clicked()
        {
            let take = snapshot.take.clone();
            let said = if accepted { "The take is open to learning again." } else { "This take is accepted." };
            desk.bid(said, move |production| {
                if accepted {
                    production.change(|shelf| shelf.direction.accepted = None)
                } else {
                    production.accept(&take)
                }
            });
        }
        ui.separator();
        if desk.pending > 0 {
            ui.spinner();
        }
        let status = if desk.comparing {
            RichText::new("Showing the previous take").color(DIRECTED)
        } else {
            RichText::new(&desk.said).color(ACCENT)
        };
        ui.add(egui::Label::new(status).truncate());
    });
}

fn inspector(ui: &mut Ui, desk: &mut Desk) {
    let take = desk.shown().take.clone();
    let here: Vec<&String> = take.scenes[take.scene_at(desk.now())].marks.iter().map(|mark| &mark.actor).collect();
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
        (Tab::Cast, _) => authoring::cast(ui, desk),
        (Tab::Rules, _) => authoring::rules(ui, desk),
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
        picked.inspect(|_| ui.close_menu())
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
