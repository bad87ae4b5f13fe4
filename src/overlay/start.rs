//! The start screen: open a script, go back to a recent one, begin a new one, or try a sample.

use super::files::{Dialog, typed_path};
use crate::production::{SAMPLES, begin_script};
use crate::storage::{Folders, Program, describe_error, write_atomically};
use anyhow::Result;
use egui::{Color32, RichText, Ui};
use std::path::{Path, PathBuf};

const RECENT_KEPT: usize = 8;
const SCRIPT_EXTENSIONS: [&str; 12] =
    ["fountain", "pdf", "docx", "fdx", "txt", "csv", "tsv", "xlsx", "yarn", "ron", "bml", "xml"];
const WIDTH: f32 = 560.0;

pub struct StartScreen {
    folders: Folders,
    recent: Vec<PathBuf>,
    typed: String,
    opening: Dialog,
    beginning: Dialog,
    /// What is not installed, and how to get it.
    missing: Vec<String>,
    pub mistake: Option<String>,
}

fn recent_path(folders: &Folders) -> PathBuf {
    folders.home.join("recent.json")
}

/// The list is only a convenience, so one that cannot be read is empty.
fn recent(folders: &Folders) -> Vec<PathBuf> {
    let listed: Option<Vec<PathBuf>> =
        std::fs::read(recent_path(folders)).ok().and_then(|it| serde_json::from_slice(&it).ok());
    listed.into_iter().flatten().filter(|path| path.is_file()).collect()
}

pub fn remember(script: &Path, folders: &Folders) {
    let Ok(script) = std::path::absolute(script) else { return };
    let others = recent(folders).into_iter().filter(|other| *other != script);
    let list: Vec<PathBuf> = [script.clone()].into_iter().chain(others).take(RECENT_KEPT).collect();
    serde_json::to_vec(&list).ok().and_then(|bytes| write_atomically(&recent_path(folders), bytes).ok());
}

pub fn missing_programs() -> Vec<String> {
    let ffmpeg =
        crate::export::ffmpeg_version().is_err().then_some(("ffmpeg", "No video can be made", Program::Ffmpeg));
    let espeak = crate::voice::espeak_available().is_err().then_some((
        "eSpeak NG",
        "The actors have no voices",
        Program::Espeak,
    ));
    let said = |(name, cost, program): (&str, &str, Program)| {
        format!("{cost} until {name} is installed ({}).", program.how_to_install())
    };
    ffmpeg.into_iter().chain(espeak).map(said).collect()
}

impl StartScreen {
    pub fn new(folders: &Folders) -> Self {
        Self {
            folders: folders.clone(),
            recent: recent(folders),
            typed: String::new(),
            opening: Dialog::default(),
            beginning: Dialog::default(),
            missing: missing_programs(),
            mistake: None,
        }
    }

    /// Returns the script that is to be opened.
    pub fn show(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let margin = ((ui.available_width() - WIDTH) / 2.0).max(0.0);
        let contents = |ui: &mut Ui| {
            ui.add_space(margin);
            ui.vertical(|ui| {
                ui.set_max_width(WIDTH);
                self.contents(ui)
            })
        };
        let chosen =
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| ui.horizontal(contents)).inner.inner.inner?;
        self.mistake = chosen.as_ref().err().map(describe_error);
        chosen.ok()
    }

    fn contents(&mut self, ui: &mut Ui) -> Option<Result<PathBuf>> {
        let mut chosen = None;
        ui.add_space(40.0);
        ui.label(RichText::new("Greenroom").size(34.0).color(super::widgets::ACCENT));
        ui.label("Open a script, and the actors perform it. You can also drop one on this window.");
        ui.add_space(14.0);
        ui.horizontal(|ui| {
            let large = |label| egui::Button::new(RichText::new(label).size(17.0)).min_size(egui::vec2(180.0, 38.0));
            if ui
                .add(large("Open a script…"))
                .on_hover_text("PDF, Word, Final Draft, Fountain, text, a sheet or Yarn")
                .clicked()
            {
                self.opening.open("Scripts", &SCRIPT_EXTENSIONS);
            }
            if ui.add(large("New script…")).clicked() {
                self.beginning.save(&self.folders.scripts().join("Untitled.fountain"));
            }
        });
        chosen = self.opening.chosen(ui).map(Ok).or(chosen);
        chosen = self.beginning.chosen(ui).map(|path| begin_script(&path)).or(chosen);
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            let field = ui.add(
                egui::TextEdit::singleline(&mut self.typed)
                    .hint_text("or type a path: ~/pilot.pdf")
                    .desired_width(330.0),
            );
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            ui.add_enabled_ui(!self.typed.trim().is_empty(), |ui| {
                if ui.button("Open").clicked() || is_entered && ui.is_enabled() {
                    chosen = Some(Ok(typed_path(&self.typed)));
                }
                if ui.button("Start a new one").clicked() {
                    chosen = Some(begin_script(&self.folders.scripts().join(typed_path(&self.typed))));
                }
            });
        });
        if let Some(mistake) = &self.mistake {
            ui.label(RichText::new(mistake).monospace().color(Color32::LIGHT_RED));
        }
        for advice in &self.missing {
            ui.add(egui::Label::new(RichText::new(advice).color(super::widgets::DIRECTED)).selectable(true));
        }
        if !self.recent.is_empty() {
            heading(ui, "Recent");
        }
        for path in &self.recent {
            ui.horizontal(|ui| {
                chosen = ui
                    .link(path.file_name().unwrap_or_default().to_string_lossy())
                    .clicked()
                    .then(|| Ok(path.clone()))
                    .or(chosen.take());
                ui.add(
                    egui::Label::new(RichText::new(crate::storage::folder_of(path).display().to_string()).weak())
                        .truncate(),
                );
            });
        }
        heading(ui, "Samples");
        for sample in &SAMPLES {
            ui.horizontal(|ui| {
                chosen =
                    ui.link(sample.name).clicked().then(|| sample.copy_to(&self.folders.scripts())).or(chosen.take());
                ui.weak(sample.about);
            });
        }
        chosen
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(16.0);
    ui.label(RichText::new(text).size(16.0).strong());
}
