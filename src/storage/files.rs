//! Replacing files so that a crash never leaves half of one.

use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

/// Unfinished outputs, for an interrupt to remove.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn extension_of(path: &Path) -> String {
    path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).unwrap_or_default()
}

/// An output being written in a hidden folder beside its place. Dropped unfinished, it leaves no trace.
pub struct PendingFile {
    scratch: tempfile::TempDir,
    target: PathBuf,
}

impl PendingFile {
    pub fn new(target: &Path) -> Result<Self> {
        let folder = folder_of(target);
        let scratch = std::fs::create_dir_all(folder)
            .and_then(|()| tempfile::Builder::new().prefix(".greenroom-").tempdir_in(std::path::absolute(folder)?))
            .with_context(|| format!("cannot write {}", target.display()))?;
        if let Ok(mut unfinished) = UNFINISHED.lock() {
            unfinished.push(scratch.path().to_owned());
        }
        Ok(Self { scratch, target: target.to_owned() })
    }

    /// Where to write the output. The path is absolute and its name ours, so no program takes it for an option.
    pub fn path(&self) -> PathBuf {
        self.beside("output")
    }

    /// A place for a working file.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn finish(self) -> Result<()> {
        let synced = File::options().write(true).open(self.path()).and_then(|file| file.sync_all());
        // A private file stays private.
        std::fs::metadata(&self.target).and_then(|old| std::fs::set_permissions(self.path(), old.permissions())).ok();
        let moved = synced.and_then(|()| std::fs::rename(self.path(), &self.target));
        moved.with_context(|| format!("cannot write {}", self.target.display()))
    }
}

impl Drop for PendingFile {
    fn drop(&mut self) {
        if let Ok(mut unfinished) = UNFINISHED.lock() {
            unfinished.retain(|path| path != self.scratch.path());
        }
    }
}

pub fn remove_unfinished_outputs() {
    for path in UNFINISHED.lock().iter().flat_map(|paths| paths.iter()) {
        std::fs::remove_dir_all(path).ok();
    }
}

pub fn write_atomically(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let pending = PendingFile::new(path)?;
    std::fs::write(pending.path(), bytes).with_context(|| format!("cannot write {}", path.display()))?;
    pending.finish()
}

/// A file that a script names. It must lie in the script's folder or below, so a stranger's script reads nothing else.
pub fn within(folder: &Path, name: &str) -> Result<PathBuf> {
    let plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    ensure!(plain, "`{name}` lies outside the folder of the file that names it: move it there or below");
    Ok(folder.join(name))
}
