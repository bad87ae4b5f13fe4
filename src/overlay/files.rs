//! Files that the user points to: in the system's own dialog, by a typed path, or by dropping one on the window.

use super::state::{NO_LINE_HERE, OverlayState};
use crate::production::{HEAD_EXTENSIONS, PICTURE_EXTENSIONS, SOUND_EXTENSIONS};
use crate::storage::extension_of;
use egui::{RichText, Ui};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Nobody closes a dialog this soon, so it never opened.
const TOO_SOON: Duration = Duration::from_millis(600);

/// The system's dialog, on a thread of its own so that the window lives on.
#[derive(Default)]
pub struct Dialog {
    open: Option<(JoinHandle<Option<PathBuf>>, Instant)>,
    is_unavailable: bool,
}

impl Dialog {
    fn run(&mut self, ask: impl FnOnce() -> Option<PathBuf> + Send + 'static) {
        self.open.get_or_insert_with(|| (std::thread::spawn(ask), Instant::now()));
    }

    pub fn open(&mut self, kind: &'static str, extensions: &[&'static str]) {
        let extensions = extensions.to_vec();
        self.run(move || {
            dialog_in_documents(kind).add_filter(kind, &extensions).add_filter("All files", &["*"]).pick_file()
        });
    }

    pub fn folder(&mut self) {
        self.run(|| rfd::FileDialog::new().pick_folder());
    }

    pub fn save(&mut self, suggested: &Path) {
        let folder = crate::storage::folder_of(suggested).to_owned();
        let name = suggested.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.run(move || rfd::FileDialog::new().set_directory(folder).set_file_name(name).save_file());
    }

    pub fn chosen(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        if self.is_unavailable {
            let advice =
                "This desktop has no file dialog (install zenity). Type the path, or drop the file on the window.";
            ui.add(egui::Label::new(RichText::new(advice).color(super::widgets::DIRECTED)).wrap());
        }
        let (thread, since) = self.open.take_if(|(thread, _)| thread.is_finished())?;
        let path = thread.join().ok().flatten();
        self.is_unavailable = path.is_none() && since.elapsed() < TOO_SOON;
        path
    }
}

fn dialog_in_documents(title: &str) -> rfd::FileDialog {
    let dialog = rfd::FileDialog::new().set_title(title);
    let Some(user) = directories::UserDirs::new() else { return dialog };
    dialog.set_directory(user.document_dir().unwrap_or(user.home_dir()))
}

/// As a shell or a file manager would give it: with `~`, or in quotes.
pub fn typed_path(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches(['"', '\'']));
    path.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(path.to_owned(), |(rest, home)| home.join(rest))
}

/// Whether a file can only be a head, a set or a recording.
pub fn needs_a_script(file: &Path) -> bool {
    let mut kinds = HEAD_EXTENSIONS.iter().chain(&PICTURE_EXTENSIONS).chain(&SOUND_EXTENSIONS);
    kinds.any(|extension| *extension == extension_of(file))
}

/// A head goes to the chosen character, a picture to the scene, and a recording to the line. All else is a script.
pub fn take_file(overlay: &mut OverlayState, file: PathBuf) {
    let extension = extension_of(&file);
    let take = overlay.takes.current.take.clone();
    if HEAD_EXTENSIONS.contains(&extension.as_str()) {
        let name = overlay.selection.actor.clone();
        overlay.order(format!("{name} has the new head."), move |production| production.import_head(&name, &file));
    } else if PICTURE_EXTENSIONS.contains(&extension.as_str()) {
        give_set(overlay, file);
    } else if SOUND_EXTENSIONS.contains(&extension.as_str()) {
        let Some(line) = overlay.line_at_hand(&take) else {
            return overlay.messages.mistake = Some(NO_LINE_HERE.to_owned());
        };
        let anchor = line.anchor.clone();
        overlay.order(format!("Line {} is played from the recording.", line.read.line), move |production| {
            production.import_recording(anchor, &file)
        });
    } else {
        overlay.open_script(file);
    }
}

pub fn give_set(overlay: &mut OverlayState, file: PathBuf) {
    let heading = overlay.takes.current.take.staged_at(overlay.now()).heading.clone();
    overlay.order("This place has the new set.", move |production| production.import_set(&heading, &file));
}
