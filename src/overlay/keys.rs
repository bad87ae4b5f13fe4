//! What the keys, and the mouse over the picture, do.

use super::desk::{Desk, Leaving, Tab};
use super::{directing, shaping};
use crate::animation::Lens;
use crate::stage::View;
use bevy::math::{Quat, Vec3};
use egui::{Context, Key, Modifiers, Rect, Ui};

pub const KEYS: &str = "Space play · Left Right seek · Up Down line · PgUp PgDn scene · S subtitles · C camera · drag orbit · D direct · Q quit";

pub type Command = fn(&mut Desk);

pub fn answer_keys(context: &Context, desk: &mut Desk) {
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
        (Key::Q, |desk| desk.leaving = Leaving::Asked),
        (Key::N, |desk| (desk.directing, desk.tab, desk.pad.wants_focus) = (true, Tab::Direct, true)),
        (Key::K, |desk| directing::judge(desk, true)),
        (Key::X, |desk| directing::judge(desk, false)),
        (Key::Delete, shaping::cut_selected),
    ];
    actions.into_iter().filter(|(key, _)| pressed(Modifiers::NONE, *key)).for_each(|(_, action)| action(desk));
}

pub fn loop_line(desk: &mut Desk) {
    let line = desk.shown().take.line_at(desk.now()).map(|line| (line.start.seconds() - 0.6, line.end.seconds() + 0.8));
    desk.looped = line.filter(|_| desk.looped.is_none());
}

fn lock_shot(desk: &mut Desk) {
    let shot = desk.shown().animator.shot(desk.time).cloned();
    desk.view = shot.filter(|_| desk.view == View::Automatic).map_or(View::Automatic, View::Locked);
}

/// Dragging the picture orbits the camera, and scrolling over it moves in and out.
pub fn orbit(ui: &mut Ui, desk: &mut Desk, picture: Rect) {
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
