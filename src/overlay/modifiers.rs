//! Gives each key the modifiers that were down when it was pressed.
//!
//! `bevy_egui` gives it those at the frame's end, by when a quick Ctrl-Z has let go of Ctrl.

use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::{EventReader, Local, Query};
use bevy_egui::EguiInput;
use egui::{Event, Modifiers};

pub fn correct(
    mut held: Local<Modifiers>,
    mut keys: EventReader<KeyboardInput>,
    mut focus_losses: EventReader<KeyboardFocusLost>,
    mut inputs: Query<&mut EguiInput>,
) {
    if focus_losses.read().count() > 0 {
        *held = Modifiers::NONE;
    }
    let mut presses = Vec::new();
    for KeyboardInput { logical_key, state, .. } in keys.read() {
        let is_down = state.is_pressed();
        match logical_key {
            Key::Shift => held.shift = is_down,
            Key::Alt => held.alt = is_down,
            Key::Control => held.ctrl = is_down,
            Key::Super | Key::Meta => held.mac_cmd = is_down && cfg!(target_os = "macos"),
            Key::Character(text) if is_down => {
                presses.extend(egui::Key::from_name(text).map(|key| (key, text.to_string(), *held)))
            }
            _ => {}
        }
        held.command = if cfg!(target_os = "macos") { held.mac_cmd } else { held.ctrl };
    }
    for mut input in &mut inputs {
        let mut from = 0;
        for (pressed, typed, then) in &presses {
            let is_it = |event: &Event| matches!(event, Event::Key { key, pressed: true, .. } if key == pressed);
            let Some(at) = input.events.iter().skip(from).position(is_it).map(|found| from + found) else { continue };
            if let Event::Key { modifiers, .. } = &mut input.events[at] {
                *modifiers = *then;
            }
            from = at + 1;
            // A shortcut types nothing. AltGr, which does, comes as Ctrl with Alt.
            let is_typed = |at: &usize| matches!(input.events.get(*at), Some(Event::Text(text)) if text == typed);
            if let Some(text) =
                [at.saturating_sub(1), at + 1].into_iter().find(is_typed).filter(|_| then.command && !then.alt)
            {
                input.events.remove(text);
                from -= usize::from(text < at);
            }
        }
    }
}
