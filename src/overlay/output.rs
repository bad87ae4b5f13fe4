//! Recording and exporting from the overlay. Each is a run of this program's own command, so that the window stays live.

use super::state::OverlayState;
use super::widgets::{pick, section};
use super::worker::Snapshot;
use crate::export::{EXTENSIONS, names_a_folder};
use crate::production::Options;
use crate::reading::{ReaderKind, StoredReading};
use egui::Ui;
use std::ffi::OsString;
use std::io::BufRead;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

pub struct OutputPanel {
    path: String,
    size: &'static str,
    subtitles: bool,
    job: Option<RunningCommand>,
}

struct RunningCommand {
    child: Child,
    /// The last line of its standard error.
    last_said: Arc<Mutex<String>>,
}

impl RunningCommand {
    fn last_said(&self) -> String {
        self.last_said.lock().map(|said| said.clone()).unwrap_or_default()
    }
}

impl Default for OutputPanel {
    fn default() -> Self {
        Self { path: String::new(), size: "1280x720", subtitles: false, job: None }
    }
}

impl OutputPanel {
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
    let switches = [
        options.offline.then_some("--offline"),
        options.narrator.then_some("--narrator"),
        options.no_captions.then_some("--no-captions"),
        options.no_set_sounds.then_some("--no-set-sounds"),
    ];
    let sets = options.sets.iter().map(move |(words, set)| with(format!("--set={words}="), set));
    let body = options.body.map(|body| format!("--body={body}").into());
    let node = options.route.node.as_ref().map(|node| format!("--node={node}").into());
    let path = options.route.choices.iter().map(|option| format!("--path={}", option + 1).into());
    heads
        .chain(sets)
        .chain(folders)
        .chain(scene)
        .chain(body)
        .chain(node)
        .chain(path)
        .chain(switches.into_iter().flatten().map(OsString::from))
}

/// Set for a run that is to stop, and tidy up, when its standard input closes.
pub const FOLLOWS_PARENT: &str = "GREENROOM_STOP_WITH_INPUT";

/// A reader that is named replaces stored readings, and a language model sends the script, so neither is named unasked.
fn reader_to_name(snapshot: &Snapshot) -> Option<ReaderKind> {
    let is_stored = snapshot.path.as_ref().is_some_and(|script| StoredReading::path(script).exists());
    let used = Some(snapshot.take.engines.reader).filter(|reader| !is_stored && *reader != ReaderKind::Llm);
    snapshot.options.reader.or(used)
}

fn start(overlay: &OverlayState) -> std::io::Result<RunningCommand> {
    let take = &overlay.takes.current.take;
    let output = &overlay.panels.output;
    let is_export = !names_a_folder(output.path.as_ref())
        && EXTENSIONS.contains(&crate::storage::extension_of(output.path.as_ref()).as_str());
    let mut command = Command::new(std::env::current_exe()?);
    command
        .arg(if is_export { "export" } else { "record" })
        .arg(format!("--output={}", output.path))
        .args(flags(&overlay.takes.current.options));
    command.args([format!("--seed={}", take.seed), format!("--voice={}", take.engines.voice)]);
    command.args(reader_to_name(&overlay.takes.current).map(|reader| format!("--reader={reader}")));
    command.args(
        (is_export && output.path.to_lowercase().ends_with(".csv"))
            .then(|| format!("--actor={}", overlay.selection.actor)),
    );
    command
        .args((!is_export).then(|| format!("--size={}", output.size)))
        .args((!is_export && output.subtitles).then_some("--subtitles"));
    let mut child = command
        .arg("--")
        .args(&overlay.takes.current.path)
        .env(FOLLOWS_PARENT, "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;
    let last_said = Arc::new(Mutex::new(String::new()));
    if let Some(errors) = child.stderr.take() {
        let last_said = last_said.clone();
        std::thread::spawn(move || {
            for line in std::io::BufReader::new(errors).lines().map_while(Result::ok) {
                if let Ok(mut last_said) = last_said.lock() {
                    *last_said = line;
                }
            }
        });
    }
    Ok(RunningCommand { child, last_said })
}

pub fn show(ui: &mut Ui, overlay: &mut OverlayState) {
    let Some(script) = overlay.takes.current.path.clone() else {
        return drop(ui.label("Open a script of your own to record it."));
    };
    if overlay.panels.output.path.is_empty() {
        overlay.panels.output.path = script.with_extension("mp4").display().to_string();
    }
    section(ui, "Write to");
    ui.add(egui::TextEdit::singleline(&mut overlay.panels.output.path).desired_width(f32::INFINITY));
    ui.horizontal(|ui| {
        if let Some(extension) = pick(ui, "Format", ["mp4", "webm", "gif"].into_iter().chain(EXTENSIONS)) {
            overlay.panels.output.path =
                std::path::Path::new(&overlay.panels.output.path).with_extension(extension).display().to_string();
        }
        overlay.panels.output.size =
            pick(ui, overlay.panels.output.size, ["640x360", "1280x720", "1920x1080", "1080x1920"])
                .unwrap_or(overlay.panels.output.size);
        ui.checkbox(&mut overlay.panels.output.subtitles, "Subtitles");
    });
    ui.add_space(6.0);
    let Some(job) = &mut overlay.panels.output.job else {
        if ui
            .button(if std::path::Path::new(&overlay.panels.output.path).exists() { "Write over it" } else { "Write" })
            .clicked()
        {
            overlay.playback.playing = false;
            overlay.panels.output.job = start(overlay)
                .map_err(|error| overlay.messages.mistake = Some(format!("cannot start the recording: {error}")))
                .ok();
        }
        return;
    };
    let said = job.last_said();
    let counts = said
        .split(' ')
        .nth(1)
        .and_then(|counts| counts.split_once('/'))
        .and_then(|(done, total)| Some(done.parse::<f32>().ok()? / total.parse::<f32>().ok()?));
    ui.add(egui::ProgressBar::new(counts.unwrap_or(0.0)).show_percentage());
    if ui.button("Cancel").clicked() {
        job.child.stdin.take();
    }
}

/// Reports a run that has ended, whichever panel is open.
pub fn collect(overlay: &mut OverlayState) {
    let Some(job) = &mut overlay.panels.output.job else { return };
    let said = job.last_said();
    if let Ok(Some(status)) = job.child.try_wait() {
        match (status.success(), job.child.stdin.is_some()) {
            (true, _) => overlay.messages.status = format!("Wrote {}.", overlay.panels.output.path),
            (false, true) => overlay.messages.mistake = Some(said),
            (false, false) => overlay.messages.status = "Cancelled. Nothing was written.".to_owned(),
        }
        overlay.panels.output.job = None;
    }
}
