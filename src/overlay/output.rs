//! Recording and exporting from the overlay. Each is a run of this program's own command, so that the window stays live.

use super::desk::Desk;
use super::widgets::{pick, section};
use crate::export::EXTENSIONS;
use crate::production::Options;
use egui::Ui;
use std::ffi::OsString;
use std::io::BufRead;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

pub struct Output {
    path: String,
    size: &'static str,
    subtitles: bool,
    /// The running command, and the last thing that it said.
    job: Option<(Child, Arc<Mutex<String>>)>,
}

impl Default for Output {
    fn default() -> Self {
        Self { path: String::new(), size: "1280x720", subtitles: false, job: None }
    }
}

impl Output {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn forget_path(&mut self) {
        self.path.clear();
    }
}

/// The flags that give these options, apart from the seed and the engines.
fn flags(options: &Options) -> impl Iterator<Item = OsString> {
    let with = |flag: String, path: &PathBuf| [OsString::from(flag), path.into()].into_iter().collect();
    let heads = options.heads.iter().map(move |(name, file)| with(format!("--head={name}="), file));
    let folders = options.knowledge.iter().map(move |folder| with("--knowledge=".to_owned(), folder));
    let scene = options.scene.map(|scene| format!("--scene={scene}").into());
    heads.chain(folders).chain(scene).chain(options.offline.then(|| "--offline".into()))
}

/// Set for a run that is to stop, and tidy up, when its standard input closes.
pub const FOLLOWS_PARENT: &str = "GREENROOM_STOP_WITH_INPUT";

fn start(desk: &Desk) -> std::io::Result<(Child, Arc<Mutex<String>>)> {
    let (take, output) = (&desk.snapshot.take, &desk.output);
    let is_export = EXTENSIONS.contains(&crate::storage::extension_of(output.path.as_ref()).as_str());
    let mut command = Command::new(std::env::current_exe()?);
    command
        .arg(if is_export { "export" } else { "record" })
        .arg(format!("--output={}", output.path))
        .args(flags(&desk.snapshot.options));
    command.args([
        format!("--seed={}", take.seed),
        format!("--voice={}", take.engines.voice),
        format!("--reader={}", take.engines.reader),
    ]);
    command.args(output.path.ends_with(".csv").then(|| format!("--actor={}", desk.actor)));
    command
        .args((!is_export).then(|| format!("--size={}", output.size)))
        .args((!is_export && output.subtitles).then_some("--subtitles"));
    let mut child = command
        .arg("--")
        .args(&desk.snapshot.path)
        .env(FOLLOWS_PARENT, "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;
    let (said, errors) = (Arc::new(Mutex::new(String::new())), child.stderr.take());
    let heard = said.clone();
    std::thread::spawn(move || {
        errors
            .into_iter()
            .flat_map(|errors| std::io::BufReader::new(errors).lines().map_while(Result::ok))
            .for_each(|line| drop(heard.lock().map(|mut heard| *heard = line)))
    });
    Ok((child, said))
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let Some(script) = desk.snapshot.path.clone() else {
        return drop(ui.label("Open a script of your own to record it."));
    };
    if desk.output.path.is_empty() {
        desk.output.path = script.with_extension("mp4").display().to_string();
    }
    section(ui, "Write to");
    ui.add(egui::TextEdit::singleline(&mut desk.output.path).desired_width(f32::INFINITY));
    ui.horizontal(|ui| {
        if let Some(extension) = pick(ui, "Format", ["mp4", "webm", "gif"].into_iter().chain(EXTENSIONS)) {
            desk.output.path = std::path::Path::new(&desk.output.path).with_extension(extension).display().to_string();
        }
        desk.output.size =
            pick(ui, desk.output.size, ["640x360", "1280x720", "1920x1080", "1080x1920"]).unwrap_or(desk.output.size);
        ui.checkbox(&mut desk.output.subtitles, "Subtitles");
    });
    ui.add_space(6.0);
    let Some((child, said)) = &mut desk.output.job else {
        if ui.button(if std::path::Path::new(&desk.output.path).exists() { "Write over it" } else { "Write" }).clicked()
        {
            desk.playing = false;
            desk.output.job =
                start(desk).map_err(|error| desk.mistake = Some(format!("cannot start the recording: {error}"))).ok();
        }
        return;
    };
    let said = said.lock().map(|said| said.clone()).unwrap_or_default();
    let counts = said
        .split(' ')
        .nth(1)
        .and_then(|counts| counts.split_once('/'))
        .and_then(|(done, total)| Some(done.parse::<f32>().ok()? / total.parse::<f32>().ok()?));
    ui.add(egui::ProgressBar::new(counts.unwrap_or(0.0)).show_percentage());
    if ui.button("Cancel").clicked() {
        child.stdin.take();
    }
}

/// Reports a run that has ended, whichever panel is open.
pub fn collect(desk: &mut Desk) {
    let Some((child, said)) = &mut desk.output.job else { return };
    let said = said.lock().map(|said| said.clone()).unwrap_or_default();
    if let Ok(Some(status)) = child.try_wait() {
        match (status.success(), child.stdin.is_some()) {
            (true, _) => desk.said = format!("Wrote {}.", desk.output.path),
            (false, true) => desk.mistake = Some(said),
            (false, false) => desk.said = "Cancelled. Nothing was written.".to_owned(),
        }
        desk.output.job = None;
    }
}
