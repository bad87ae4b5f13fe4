//! What the keys, and the mouse over the picture, do.

use super::state::{Leaving, OverlayState, Page, Tab};
use super::{directing, dragging, shaping};
use crate::animation::Lens;
use crate::stage::View;
use bevy::math::{Quat, Vec3};
use egui::{Context, Key, Modifiers, Rect, Ui};

pub const KEYS: &str = "Space play · Left Right seek · Up Down line · PgUp PgDn scene · S subtitles · C camera · drag orbit · D direct · Q quit";

/// What a key or a button does.
pub type Shortcut = fn(&mut OverlayState);

pub fn answer_keys(context: &Context, overlay: &mut OverlayState) {
    if context.wants_keyboard_input() || overlay.viewing.page == Page::Start {
        return;
    }
    let pressed = |modifiers, key| context.input_mut(|input| input.consume_key(modifiers, key));
    if pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || pressed(Modifiers::COMMAND, Key::Y) {
        overlay.order("Redone.", |production| production.redo());
    } else if pressed(Modifiers::COMMAND, Key::Z) {
        overlay.order("Undone.", |production| production.undo());
    }
    let actions: [(Key, Shortcut); 20] = [
        (Key::Space, OverlayState::play_or_pause),
        (Key::ArrowLeft, |overlay| overlay.seek(overlay.playback.time - 5.0)),
        (Key::ArrowRight, |overlay| overlay.seek(overlay.playback.time + 5.0)),
        (Key::Comma, |overlay| overlay.seek(overlay.playback.time - 1.0 / 24.0)),
        (Key::Period, |overlay| overlay.seek(overlay.playback.time + 1.0 / 24.0)),
        (Key::ArrowUp, |overlay| overlay.step_line(-1)),
        (Key::ArrowDown, |overlay| overlay.step_line(1)),
        (Key::PageUp, |overlay| overlay.step_scene(-1)),
        (Key::PageDown, |overlay| overlay.step_scene(1)),
        (Key::Home, |overlay| overlay.seek(0.0)),
        (Key::S, |overlay| overlay.viewing.subtitles = !overlay.viewing.subtitles),
        (Key::D, |overlay| overlay.viewing.directing = !overlay.viewing.directing),
        (Key::L, loop_line),
        (Key::C, lock_shot),
        (Key::Q, |overlay| overlay.leaving = Leaving::Asked),
        (Key::N, begin_note),
        (Key::K, |overlay| directing::judge(overlay, true)),
        (Key::X, |overlay| directing::judge(overlay, false)),
        (Key::Delete, shaping::cut_selected),
        (Key::Backspace, shaping::cut_selected),
    ];
    let applies = |key: &Key| overlay.viewing.page == Page::Stage || *key == Key::Q;
    let actions: Vec<_> =
        actions.into_iter().filter(|(key, _)| applies(key) && pressed(Modifiers::NONE, *key)).collect();
    for (_, action) in actions {
        action(overlay);
    }
}

fn begin_note(overlay: &mut OverlayState) {
    overlay.viewing.directing = true;
    overlay.viewing.tab = Tab::Direct;
    overlay.panels.note.wants_focus = true;
}

pub fn loop_line(overlay: &mut OverlayState) {
    let line =
        overlay.line_at_hand(&overlay.shown().take).map(|line| (line.start.seconds() - 0.6, line.end.seconds() + 0.8));
    overlay.playback.looped = line.filter(|_| overlay.playback.looped.is_none());
}

fn lock_shot(overlay: &mut OverlayState) {
    let shot = overlay.shown().animator.shot(overlay.playback.time).cloned();
    overlay.viewing.camera =
        shot.filter(|_| overlay.viewing.camera == View::Automatic).map_or(View::Automatic, View::Locked);
}

/// The director sees the frame that will be recorded, in the middle of the room that there is.
pub fn fitted(free: Rect) -> Rect {
    let size = egui::vec2(free.width().min(free.height() * 16.0 / 9.0), free.height().min(free.width() * 9.0 / 16.0));
    Rect::from_center_size(free.center(), size)
}

/// Dragging the picture orbits the camera, unless the director has hold of somebody, and scrolling over it moves in and out.
pub fn orbit(ui: &mut Ui, overlay: &mut OverlayState, picture: Rect) {
    let response = ui.interact(picture, ui.id().with("orbit"), egui::Sense::drag());
    if overlay.viewing.directing && dragging::drag(ui, &response, overlay, fitted(picture)) {
        return;
    }
    let drag = response.drag_delta();
    let scroll = if response.hovered() { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
    if drag == egui::Vec2::ZERO && scroll == 0.0 {
        return;
    }
    let lens = overlay.viewing.camera.lens(&overlay.shown().animator, overlay.playback.time, picture.aspect_ratio());
    let back = lens.position - lens.target;
    let turned = Quat::from_rotation_y(-0.006 * drag.x) * back;
    let turned = (turned.normalize_or(Vec3::Z) + Vec3::Y * 0.005 * drag.y)
        .clamp(Vec3::new(-1.0, -0.1, -1.0), Vec3::new(1.0, 0.6, 1.0))
        .normalize();
    overlay.viewing.camera = View::Free(Lens {
        position: lens.target + turned * back.length(),
        field: (lens.field * (-0.002 * scroll).exp()).clamp(0.06, 0.9),
        ..lens
    });
}
