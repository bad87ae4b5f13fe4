//! The Output tab: what is recorded or exported, and where to.

use super::command::{RunningCommand, command_for};
use super::files::{Dialog, typed_path};
use super::passage;
use super::state::OverlayState;
use super::widgets::{ACCENT, DIRECTED, length_in_words, pick, section};
use crate::stage::Quality;
use crate::storage::{extension_of, folder_of};
use crate::vocabulary::{Colour, VariantArray};
use egui::{RichText, Ui};
use std::path::{Path, PathBuf};

/// Each kind by its extension, what it is called, and the command that makes it. The last two are folders.
const KINDS: [(&str, &str, &str); 18] = [
    ("mp4", "Video (MP4)", "record"),
    ("webm", "Video (WebM)", "record"),
    ("mov", "Video (MOV)", "record"),
    ("gif", "Animated GIF", "record"),
    ("png", "This frame (PNG)", "still"),
    ("mp3", "Sound (MP3)", "export"),
    ("m4a", "Sound (M4A)", "export"),
    ("wav", "Sound (WAV)", "export"),
    ("pdf", "Storyboard (PDF)", "export"),
    ("srt", "Subtitles (SRT)", "export"),
    ("vtt", "Subtitles (WebVTT)", "export"),
    ("otio", "Editor's timeline (OTIO)", "export"),
    ("glb", "3D animation (GLB)", "export"),
    ("csv", "Face curves (CSV)", "export"),
    ("json", "The take (JSON)", "export"),
    ("bml", "Behaviour markup (BML)", "export"),
    ("", "A folder of PNG frames", "record"),
    ("lines", "A folder of lines for a game", "batch"),
];
const SIZES: [&str; 6] = ["640x360", "1280x720", "1920x1080", "3840x2160", "1080x1920", "1080x1080"];
const FRAME_RATES: [&str; 7] = ["12", "23.976", "24", "25", "29.97", "30", "60"];
const SAMPLE_RATES: [u32; 3] = [22_050, 44_100, 48_000];
const LOUDNESSES: [i32; 4] = [-14, -16, -18, -23];
const EVERYBODY: &str = "everybody";
const GREEN_SCREEN: [u8; 3] = [0x00, 0xb1, 0x40];

#[derive(Default, Clone, Copy, PartialEq)]
enum Span {
    #[default]
    Whole,
    Scene,
    Loop,
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Backdrop {
    #[default]
    Set,
    Transparent,
    Plain([u8; 3]),
}

#[derive(Default)]
pub struct OutputPanel {
    path: String,
    /// The name that was given to the file for its scene.
    suggested_stem: Option<String>,
    dialog: Dialog,
    span: Span,
    size: Option<&'static str>,
    frame_rate: Option<&'static str>,
    quality: Option<Quality>,
    backdrop: Backdrop,
    burns_subtitles: bool,
    has_subtitle_track: bool,
    actor: Option<String>,
    faces_partner: bool,
    sample_rate: Option<u32>,
    loudness: Option<i32>,
    job: Option<(RunningCommand, PathBuf)>,
    written: Option<PathBuf>,
}

impl OutputPanel {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn forget_script(&mut self) {
        self.path.clear();
        self.actor = None;
        self.written = None;
    }

    fn kind(&self) -> (&'static str, &'static str, &'static str) {
        let extension = extension_of(Path::new(self.path.trim()));
        KINDS.into_iter().find(|(own, ..)| *own == extension).unwrap_or(("", "Another kind of file", "export"))
    }

    fn can_be_transparent(&self) -> bool {
        ["webm", "mov", "png", ""].contains(&self.kind().0)
    }

    fn can_hold_a_track(&self) -> bool {
        ["mp4", "webm", "mov"].contains(&self.kind().0)
    }

    fn is_sound(&self) -> bool {
        ["mp3", "m4a", "wav"].contains(&self.kind().0)
    }
}

/// The command's name and flags, apart from those that say what is performed.
pub fn arguments(overlay: &OverlayState) -> Vec<String> {
    let panel = &overlay.panels.output;
    let snapshot = &overlay.takes.current;
    let (extension, _, command) = panel.kind();
    let mut flags = vec![command.to_owned(), format!("--output={}", typed_path(&panel.path).display())];
    let scene = (panel.span == Span::Scene && command != "still").then(|| snapshot.take.staged_at(overlay.now()).scene);
    flags.extend(scene.or(snapshot.options.scene).map(|scene| format!("--scene={scene}")));
    flags.extend(panel.frame_rate.filter(|_| command != "still").map(|rate| format!("--fps={rate}")));
    if matches!(command, "record" | "still") {
        flags.extend(panel.size.map(|size| format!("--size={size}")));
        flags.extend(panel.burns_subtitles.then(|| "--subtitles".to_owned()));
        flags.push(match panel.backdrop {
            Backdrop::Transparent if panel.can_be_transparent() => "--background=transparent".to_owned(),
            Backdrop::Set | Backdrop::Transparent => "--background=set".to_owned(),
            Backdrop::Plain(colour) => format!("--background={}", String::from(Colour(colour))),
        });
    }
    flags.extend(panel.quality.map(|quality| format!("--quality={quality}")));
    if panel.is_sound() || command == "batch" {
        flags.extend(panel.sample_rate.map(|hertz| format!("--sample-rate={hertz}")));
        flags.extend(panel.loudness.map(|lufs| format!("--loudness={lufs}")));
    }
    match command {
        "record" => {
            let looped = overlay.playback.looped.filter(|_| panel.span == Span::Loop);
            flags.extend(
                looped
                    .into_iter()
                    .flat_map(|(from, to)| [format!("--from={:.3}", from.max(0.0)), format!("--to={to:.3}")]),
            );
            flags.extend((panel.has_subtitle_track && panel.can_hold_a_track()).then(|| "--subtitle-track".to_owned()));
        }
        "still" => flags.push(format!("--at={:.3}", overlay.playback.time)),
        "export" => {
            let only_face = (extension == "csv").then_some(&overlay.selection.actor);
            flags.extend(panel.actor.as_ref().or(only_face).map(|name| format!("--actor={name}")));
            flags.extend(panel.faces_partner.then(|| "--head-turn=partner".to_owned()));
            flags.extend(
                snapshot
                    .options
                    .me
                    .as_ref()
                    .filter(|_| panel.is_sound() && panel.actor.is_none())
                    .map(|name| format!("--me={name}")),
            );
        }
        _ => {}
    }
    flags
}

pub fn show(ui: &mut Ui, overlay: &mut OverlayState) {
    let snapshot = overlay.takes.current.clone();
    let Some(script) = &snapshot.path else { return drop(ui.label("Open a script or a sample to record it.")) };
    let marked = passage::in_words(overlay);
    let scene = snapshot.take.staged_at(overlay.now());
    let panel = &mut overlay.panels.output;
    if panel.path.is_empty() {
        panel.path = script.with_extension("mp4").display().to_string();
    }
    let (extension, name, command) = panel.kind();
    ui.horizontal(|ui| {
        let picked = pick(ui, name, KINDS.map(|(_, name, _)| name));
        if let Some((extension, ..)) = KINDS.into_iter().find(|(_, name, _)| Some(*name) == picked) {
            let named = Path::new(&panel.path).with_extension(extension);
            // A storyboard must not take the name of a script that is a PDF.
            let named = if named == *script { named.with_extension(format!("export.{extension}")) } else { named };
            panel.path = named.display().to_string();
        }
        if ui.button("Save as…").clicked() {
            panel.dialog.save(&typed_path(&panel.path));
        }
    });
    if let Some(path) = panel.dialog.chosen(ui) {
        let is_named = path.extension().is_some();
        panel.path = if is_named { path } else { path.with_extension(extension) }.display().to_string();
    }
    ui.add(egui::TextEdit::singleline(&mut panel.path).desired_width(f32::INFINITY));
    section(ui, "How much");
    let before = panel.span;
    ui.horizontal_wrapped(|ui| {
        ui.radio_value(&mut panel.span, Span::Whole, format!("All ({})", length_in_words(snapshot.take.duration)));
        let label = format!("Scene {} ({})", scene.scene, length_in_words(scene.end - scene.start));
        ui.radio_value(&mut panel.span, Span::Scene, label);
        match marked.filter(|_| command == "record") {
            Some(marked) => _ = ui.radio_value(&mut panel.span, Span::Loop, format!("{marked}, which now loop")),
            None if panel.span == Span::Loop => panel.span = Span::Whole,
            None => {}
        }
    });
    let choose_lines = |ui: &mut Ui| {
        ui.weak("Or click a line, and mark:");
        passage::buttons(ui, overlay, "from here")
    };
    if command == "record" && ui.horizontal(choose_lines).inner {
        overlay.panels.output.span = Span::Loop;
    }
    let panel = &mut overlay.panels.output;
    let stem = script.file_stem().unwrap_or_default().to_string_lossy();
    let scene_stem = format!("{stem}-scene-{}", scene.scene);
    // A name that the user has not chosen follows the scene.
    let own_stem = Path::new(&panel.path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let is_suggested = own_stem == stem && before != panel.span || panel.suggested_stem.as_ref() == Some(&own_stem);
    let wanted = if panel.span == Span::Scene { &*scene_stem } else { &*stem };
    if is_suggested && own_stem != wanted && extension != "pdf" {
        panel.path =
            Path::new(&panel.path).with_file_name(wanted).with_added_extension(extension).display().to_string();
        panel.suggested_stem = (panel.span == Span::Scene).then_some(scene_stem);
    }
    ui.horizontal_wrapped(|ui| {
        if matches!(command, "record" | "batch") || ["csv", "glb", "otio"].contains(&extension) {
            let label =
                panel.frame_rate.map_or("Usual frame rate".to_owned(), |rate| format!("{rate} frames a second"));
            panel.frame_rate = pick(ui, &label, FRAME_RATES).or(panel.frame_rate);
        }
        if matches!(command, "record" | "still") {
            picture(ui, panel);
        }
        if panel.is_sound() || command == "batch" {
            let label = panel.sample_rate.map_or("Usual sample rate".to_owned(), |hertz| format!("{hertz} Hz"));
            panel.sample_rate = pick(ui, &label, SAMPLE_RATES).or(panel.sample_rate);
            panel.loudness =
                pick(ui, &format!("{} LUFS", panel.loudness.unwrap_or(LOUDNESSES[2])), LOUDNESSES).or(panel.loudness);
        }
        if panel.is_sound() || ["csv", "glb", "bml"].contains(&extension) {
            let usual = if extension == "csv" { &overlay.selection.actor } else { EVERYBODY };
            let names = [EVERYBODY].into_iter().filter(|_| extension != "csv").chain(snapshot.take.players());
            if let Some(name) = pick(ui, &format!("Of: {}", panel.actor.as_deref().unwrap_or(usual)), names) {
                panel.actor = (name != EVERYBODY).then(|| name.to_owned());
            }
        }
        if ["csv", "glb"].contains(&extension) {
            ui.checkbox(&mut panel.faces_partner, "Count the head's turn from the partner");
        }
    });
    match snapshot.options.me.as_ref() {
        // The table read has other shots and times than the film.
        Some(me) if !panel.is_sound() && !panel.is_busy() => {
            ui.colored_label(
                DIRECTED,
                format!("In this, an actor plays {me}. To rehearse against a recording, choose Sound (MP3) above."),
            );
            if ui.button("Stop reading, to see it and export it").clicked() {
                super::table_read::take_part(overlay, None);
                overlay.viewing.tab = super::state::Tab::Output;
            }
        }
        me => {
            me.inspect(|me| _ = ui.colored_label(DIRECTED, format!("{me} is left silent, for you to say.")));
            write(ui, overlay);
        }
    }
}

fn picture(ui: &mut Ui, panel: &mut OutputPanel) {
    panel.size = pick(ui, panel.size.unwrap_or(SIZES[1]), SIZES).or(panel.size);
    let label = panel.quality.map_or("Usual quality".to_owned(), |quality| format!("Quality: {quality}"));
    panel.quality = pick(ui, &label, Quality::VARIANTS).copied().or(panel.quality);
    ui.end_row();
    ui.checkbox(&mut panel.burns_subtitles, "Subtitles in the picture");
    if panel.can_hold_a_track() {
        ui.checkbox(&mut panel.has_subtitle_track, "as a track");
    }
    ui.end_row();
    ui.label("Behind them:");
    ui.radio_value(&mut panel.backdrop, Backdrop::Set, "the set");
    let clear = egui::RadioButton::new(panel.backdrop == Backdrop::Transparent, "nothing");
    if ui.add_enabled(panel.can_be_transparent(), clear).on_disabled_hover_text("Only in WebM, MOV or PNG").clicked() {
        panel.backdrop = Backdrop::Transparent;
    }
    if ui.radio(matches!(panel.backdrop, Backdrop::Plain(_)), "a colour").clicked() {
        panel.backdrop = Backdrop::Plain(GREEN_SCREEN);
    }
    if let Backdrop::Plain(colour) = &mut panel.backdrop {
        ui.color_edit_button_srgb(colour);
    }
}

fn write(ui: &mut Ui, overlay: &mut OverlayState) {
    let path = typed_path(&overlay.panels.output.path);
    ui.add_space(4.0);
    if let Some((job, _)) = &mut overlay.panels.output.job {
        let (doing, done) = job.progress();
        ui.add(egui::ProgressBar::new(done).text(doing));
        if ui.button("Cancel").clicked() {
            job.cancel();
        }
        return;
    }
    let label =
        RichText::new(if path.is_file() { "Export over it" } else { "Export" }).size(15.0).color(egui::Color32::WHITE);
    if ui.add(egui::Button::new(label).fill(ACCENT.gamma_multiply(0.45))).clicked() {
        overlay.playback.playing = false;
        match RunningCommand::start(command_for(arguments(overlay), &overlay.takes.current)) {
            Ok(job) => overlay.panels.output.job = Some((job, path)),
            Err(error) => overlay.messages.mistake = Some(format!("cannot start the export: {error}")),
        }
    }
    let Some(written) = overlay.panels.output.written.clone() else { return };
    let folder = folder_of(&written);
    ui.colored_label(
        ACCENT,
        format!("Done: {} is in {}.", written.file_name().unwrap_or_default().display(), folder.display()),
    );
    ui.horizontal(|ui| {
        for (label, path) in [("Open it", &*written), ("Show its folder", folder)] {
            if ui.button(label).clicked()
                && let Err(error) = crate::storage::open_on_the_desktop(path)
            {
                overlay.messages.mistake = Some(format!("cannot open {}: {error}", path.display()));
            }
        }
    });
}

/// Reports a run that has ended, whichever panel is open.
pub fn collect(overlay: &mut OverlayState) {
    let panel = &mut overlay.panels.output;
    let Some((outcome, path)) = panel.job.as_mut().and_then(|(job, path)| Some((job.outcome()?, path.clone()))) else {
        return;
    };
    panel.job = None;
    panel.written = None;
    match outcome {
        Ok(()) => overlay.messages.status = format!("Wrote {}.", panel.written.insert(path).display()),
        Err(Some(mistake)) => overlay.messages.mistake = Some(mistake),
        Err(None) => overlay.messages.status = "Cancelled.".to_owned(),
    }
}
