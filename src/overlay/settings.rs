//! The engines and switches that flags set on the command line.

use super::state::OverlayState;
use super::widgets::{pick, section};
use crate::production::Options;
use crate::reading::ReaderKind;
use crate::script::Route;
use crate::vocabulary::BodyForm;
use crate::voice::VoiceEngine;
use egui::Ui;

const VOICES: [(VoiceEngine, &str); 4] = [
    (VoiceEngine::Kokoro, "natural (Kokoro)"),
    (VoiceEngine::Piper, "quick (Piper)"),
    (VoiceEngine::Espeak, "robotic, no download (eSpeak NG)"),
    (VoiceEngine::None, "silent"),
];
const READERS: [(ReaderKind, &str); 3] = [
    (ReaderKind::Neural, "for meaning"),
    (ReaderKind::Keywords, "by keywords, no download"),
    (ReaderKind::Llm, "by your language model, which is sent the script"),
];

fn choose<T: Copy + PartialEq + ToString>(ui: &mut Ui, label: &str, now: T, options: &[(T, &str)]) -> Option<T> {
    let current =
        options.iter().find(|(option, _)| *option == now).map_or(now.to_string(), |(_, name)| (*name).to_owned());
    let picked = pick(ui, &format!("{label}: {current}"), options.iter().map(|(_, name)| *name))?;
    options.iter().find(|(_, name)| *name == picked).map(|(option, _)| *option)
}

pub fn show(ui: &mut Ui, overlay: &mut OverlayState) {
    let snapshot = overlay.takes.current.clone();
    let mut options = snapshot.options.clone();
    let engines = snapshot.take.engines;
    let mut is_changed = false;
    section(ui, "How it is played");
    ui.horizontal_wrapped(|ui| {
        let voice = choose(ui, "Voices", engines.voice, &VOICES);
        let reader = choose(ui, "Read", engines.reader, &READERS);
        is_changed |= voice.is_some() || reader.is_some();
        options.voice = voice.or(options.voice);
        options.reader = reader.or(options.reader);
        let nodes = snapshot.script.form.nodes();
        let label = format!("Begin at: {}", options.route.node.as_deref().unwrap_or("the start"));
        if let Some(node) = (nodes.len() > 1).then(|| pick(ui, &label, nodes)).flatten() {
            options.route = Route { node: Some(node.clone()), ..Route::default() };
            is_changed = true;
        }
    });
    ui.horizontal_wrapped(|ui| {
        let mut switch = |label: &str, mut is_on: bool| {
            is_changed |= ui.checkbox(&mut is_on, label).changed();
            is_on
        };
        let has_bodies = options.body.or(snapshot.saved.direction.body).unwrap_or_default() == BodyForm::Full;
        if switch("Whole bodies", has_bodies) != has_bodies {
            options.body = Some(if has_bodies { BodyForm::Bust } else { BodyForm::Full });
        }
        options.narrator = switch("A narrator reads the action", options.narrator);
        options.no_captions = !switch("Captions", !options.no_captions);
        options.no_set_sounds = !switch("Sounds of the set", !options.no_set_sounds);
        options.offline = switch("Never download", options.offline);
    });
    let dialog = &mut overlay.panels.review.knowledge_dialog;
    if ui
        .horizontal(|ui| ui.small_button("Add my own acting rules…").on_hover_text("A folder of knowledge files"))
        .inner
        .clicked()
    {
        dialog.folder();
    }
    let folder = dialog.chosen(ui);
    is_changed |= folder.is_some();
    options.knowledge.extend(folder);
    if is_changed {
        change(overlay, options);
    }
}

fn change(overlay: &mut OverlayState, options: Options) {
    overlay.order("Changed.", move |production| production.change_options(options));
}
