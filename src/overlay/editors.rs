//! Editing text that is not yet saved.

use super::state::OverlayState;
use super::worker::Snapshot;
use crate::script::Script;
use crate::storage::{Problem, Source};
use egui::Ui;
use egui::text::{CCursor, CCursorRange, LayoutJob};
use std::collections::BTreeMap;
use std::ops::Range;

/// No more of a script's problems are listed above it. All are underlined.
const PROBLEMS_LISTED: usize = 20;
const PROBLEMS_POINTS: f32 = 34.0;

#[derive(Default)]
pub struct Editors {
    pub is_editing: bool,
    script: TextEditor,
    /// The script's text as it was last checked, and what was wrong in it.
    checked: (String, Vec<Problem>),
    /// Each actor's rules of deliberation.
    pub thinks: BTreeMap<String, TextEditor>,
    /// The user's own acting rules.
    pub rules: TextEditor,
    /// A character, and the objective being typed for them.
    pub objective: Option<(String, String)>,
}

/// An editor of some text that is saved elsewhere.
#[derive(Default)]
pub struct TextEditor {
    unsaved: Option<UnsavedText>,
    /// What was last given to be saved, which may or may not have been.
    last_sent: Option<String>,
    /// The byte at which the cursor is to be put.
    goes_to: Option<usize>,
    /// The bytes that are underlined.
    marked: Vec<Range<usize>>,
}

#[derive(Clone)]
pub struct UnsavedText {
    /// What the edit began from, so that a change made elsewhere is not written over.
    pub base: String,
    pub text: String,
}

impl Editors {
    pub fn open_at(&mut self, byte: Option<usize>) {
        self.script.goes_to = byte;
    }

    pub fn has_unsaved(&self) -> bool {
        self.thinks.values().chain([&self.script, &self.rules]).any(|editor| editor.unsaved.is_some())
    }

    /// Lets go of the edits that have been saved.
    pub fn forget_saved(&mut self, snapshot: &Snapshot) {
        self.script.forget_if_saved(&snapshot.script.source.text);
        self.rules.forget_if_saved(&snapshot.own_rules);
        for (name, editor) in &mut self.thinks {
            if let Some(actor) = snapshot.knowledge.actor(name) {
                editor.forget_if_saved(&actor.thinks);
            }
        }
    }
}

impl TextEditor {
    fn forget_if_saved(&mut self, saved: &str) {
        self.unsaved.take_if(|unsaved| unsaved.text == saved);
    }

    /// Shows the editor with its buttons. Returns the edit when it is to be saved.
    pub fn edit(&mut self, ui: &mut Ui, saved: &str, label: &str) -> Option<UnsavedText> {
        let mut wants_saving = false;
        ui.add_enabled_ui(self.unsaved.is_some(), |ui| {
            ui.horizontal(|ui| {
                wants_saving = ui
                    .button(label)
                    .on_hover_text(if cfg!(target_os = "macos") { "Cmd-S" } else { "Ctrl-S" })
                    .clicked();
                if ui.button("Revert").clicked() {
                    self.unsaved = None;
                }
            })
        });
        let mut shown =
            self.unsaved.clone().unwrap_or_else(|| UnsavedText { base: saved.to_owned(), text: saved.to_owned() });
        let letter = self.goes_to.take().map(|byte| shown.text[..shown.text.floor_char_boundary(byte)].chars().count());
        let mut layouter = |ui: &Ui, text: &str, width: f32| {
            ui.fonts(|fonts| fonts.layout_job(underlined(ui, text, &self.marked, width)))
        };
        let field = egui::TextEdit::multiline(&mut shown.text)
            .code_editor()
            .desired_width(f32::INFINITY)
            .layouter(&mut layouter);
        let show = |ui: &mut Ui| {
            let mut output = field.show(ui);
            if let Some(cursor) = letter.map(CCursor::new) {
                output.state.cursor.set_char_range(Some(CCursorRange::one(cursor)));
                output.state.store(ui.ctx(), output.response.id);
                output.response.request_focus();
                let place = output.galley.pos_from_ccursor(cursor).translate(output.galley_pos.to_vec2());
                ui.scroll_to_rect_animation(place, Some(egui::Align::Center), egui::style::ScrollAnimation::none());
            }
            output.response
        };
        let field = egui::ScrollArea::vertical().id_salt(label).show(ui, show).inner;
        if field.changed() {
            self.unsaved = Some(shown);
        }
        wants_saving |=
            field.has_focus() && ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::S));
        self.unsaved.clone().filter(|_| wants_saving)
    }
}

fn underlined(ui: &Ui, text: &str, marked: &[Range<usize>], width: f32) -> LayoutJob {
    let plain = egui::TextFormat::simple(egui::TextStyle::Monospace.resolve(ui.style()), egui::Color32::from_gray(215));
    let wrong = egui::TextFormat { underline: egui::Stroke::new(1.5, egui::Color32::LIGHT_RED), ..plain.clone() };
    let mut job = LayoutJob::default();
    job.wrap.max_width = width;
    let mut done = 0;
    for span in marked {
        let [start, end] = [span.start, span.end].map(|byte| text.floor_char_boundary(byte).max(done));
        job.append(&text[done..start], 0.0, plain.clone());
        job.append(&text[start..end], 0.0, wrong.clone());
        done = end;
    }
    job.append(&text[done..], 0.0, plain);
    job
}

/// Checks the text as it is typed, and lists what is wrong. A click goes there.
fn problems(ui: &mut Ui, editors: &mut Editors, saved: &Source) {
    let text = editors.script.unsaved.as_ref().map_or(&*saved.text, |unsaved| &unsaved.text);
    if editors.checked.0 != text {
        let parsed = Script::parse(Source::new(&saved.path, text));
        let mut found = parsed.map_or_else(|error| error.downcast().into_iter().collect(), |script| script.warnings);
        found.sort_by_key(|problem| problem.span.start);
        editors.checked = (text.to_owned(), found);
        editors.script.marked = editors.checked.1.iter().map(|problem| problem.span.clone()).collect();
    }
    // Its height is fixed, so that the text does not jump as problems come and go.
    egui::ScrollArea::vertical()
        .id_salt("problems")
        .max_height(PROBLEMS_POINTS)
        .min_scrolled_height(PROBLEMS_POINTS)
        .auto_shrink(false)
        .show(ui, |ui| {
            for problem in editors.checked.1.iter().take(PROBLEMS_LISTED) {
                let said =
                    egui::RichText::new(format!("Line {}: {}: {}", problem.line(), problem.message, problem.advice));
                if ui.add(egui::Label::new(said.color(egui::Color32::LIGHT_RED)).sense(egui::Sense::click())).clicked()
                {
                    editors.script.goes_to = Some(problem.span.start);
                }
            }
            if editors.checked.1.is_empty() {
                ui.weak("No problems.");
            }
        });
}

pub fn script(ui: &mut Ui, overlay: &mut OverlayState) {
    let source = overlay.takes.current.script.source.clone();
    if source.is_extracted() {
        ui.label("This script is not a text file. Edit it where it was written, and it is played again when saved.");
        let text = source.text.replace('\u{c}', "\n");
        let mut read_only = text.as_str();
        let field = egui::TextEdit::multiline(&mut read_only).code_editor().desired_width(f32::INFINITY);
        egui::ScrollArea::vertical().show(ui, |ui| ui.add(field));
        return;
    }
    problems(ui, &mut overlay.panels.editors, &source);
    let editor = &mut overlay.panels.editors.script;
    let was_clean = editor.unsaved.is_none();
    let is_to_be_saved = editor.edit(ui, &source.text, "Save and play").is_some();
    let Some(unsaved) = editor.unsaved.as_mut().filter(|_| is_to_be_saved || was_clean) else { return };
    // A script with a mistake is saved too, so the file may hold other text than the last good take.
    if let Ok(on_disk) = Source::read(&source.path).map(|source| source.text.to_string()) {
        if editor.last_sent.as_ref() == Some(&on_disk) {
            unsaved.base = on_disk;
        } else if was_clean && on_disk != unsaved.base {
            *unsaved = UnsavedText { base: on_disk.clone(), text: on_disk };
        }
    }
    if is_to_be_saved {
        let UnsavedText { base, text } = unsaved.clone();
        editor.last_sent = Some(text.clone());
        overlay.order("Saved.", move |production| production.save_script(&base, &text));
    }
}
