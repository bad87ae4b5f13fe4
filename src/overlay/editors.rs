//! Opening a script, and editing text that is not yet saved.

use super::backstage::Snapshot;
use super::desk::Desk;
use egui::Ui;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Default)]
pub struct Drafts {
    pub is_editing: bool,
    script: Draft,
    path: String,
    /// Each actor's rules of deliberation.
    pub thinks: BTreeMap<String, Draft>,
    /// The user's own acting rules.
    pub rules: Draft,
    pub objective: Option<(String, String)>,
}

/// While a text differs from what is saved: what the edit began from, and what it has made of that.
#[derive(Default)]
pub struct Draft(Option<(String, String)>);

impl Drafts {
    pub fn has_unsaved(&self) -> bool {
        self.thinks.values().chain([&self.script, &self.rules]).any(|draft| draft.0.is_some())
    }

    /// Lets go of the drafts that have been saved.
    pub fn settle(&mut self, snapshot: &Snapshot) {
        let thinks =
            self.thinks.iter_mut().filter_map(|(name, draft)| Some((draft, &*snapshot.knowledge.actor(name)?.thinks)));
        for (draft, saved) in
            thinks.chain([(&mut self.script, &*snapshot.source.text), (&mut self.rules, &*snapshot.own_rules)])
        {
            draft.0.take_if(|(_, text)| text == saved);
        }
    }
}

impl Draft {
    /// Shows an editor with its buttons. Returns the base and the text when they are to be saved.
    pub fn edit(&mut self, ui: &mut Ui, saved: &str, label: &str) -> Option<(String, String)> {
        let buttons = |ui: &mut Ui| (ui.button(label).on_hover_text("Ctrl-S").clicked(), ui.button("Revert").clicked());
        let (is_saved, is_reverted) = ui.add_enabled_ui(self.0.is_some(), |ui| ui.horizontal(buttons).inner).inner;
        self.0.take_if(|_| is_reverted);
        let (base, mut text) = self.0.clone().unwrap_or((saved.to_owned(), saved.to_owned()));
        let editor = egui::TextEdit::multiline(&mut text).code_editor().desired_width(f32::INFINITY);
        let editor = egui::ScrollArea::vertical().id_salt(label).show(ui, |ui| ui.add(editor)).inner;
        if editor.changed() {
            self.0 = Some((base, text));
        }
        let by_key =
            editor.has_focus() && ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::S));
        self.0.clone().filter(|_| is_saved || by_key)
    }
}

pub fn file_menu(ui: &mut Ui, desk: &mut Desk) {
    ui.menu_button("Script ⏷", |ui| {
        ui.add(egui::TextEdit::singleline(&mut desk.drafts.path).hint_text("path/to/script.fountain"));
        ui.horizontal(|ui| {
            for (label, is_new) in [("Open", false), ("Start a new one", true)] {
                if ui
                    .add_enabled(
                        !desk.drafts.path.trim().is_empty() && desk.drafts.script.0.is_none(),
                        egui::Button::new(label),
                    )
                    .on_disabled_hover_text("Give a path, and save or revert any edit")
                    .clicked()
                {
                    let path = PathBuf::from(desk.drafts.path.trim());
                    desk.drafts.is_editing = is_new;
                    desk.bid(format!("Opened {}.", path.display()), move |production| {
                        production.switch_to(&path, is_new)
                    });
                    desk.seek(0.0);
                    ui.close_menu();
                }
            }
        });
    });
}

pub fn script(ui: &mut Ui, desk: &mut Desk) {
    let (source, draft) = (desk.snapshot.source.clone(), &mut desk.drafts.script);
    let (was_clean, saved) = (draft.0.is_none(), draft.edit(ui, &source.text, "Save and play"));
    // A script with a mistake is saved too, so the file may hold other text than the last good take.
    if let Some((base, text)) = &mut draft.0 {
        if saved.is_some() {
            base.clone_from(text);
        } else if was_clean && let Ok(on_disk) = crate::storage::Source::read(&source.path) {
            *base = on_disk.text.to_string();
        }
    }
    if let Some((base, text)) = saved {
        desk.bid("Saved.", move |production| production.save_script(&base, &text));
    }
}
