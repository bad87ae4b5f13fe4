//! A lock that lies with the file it guards, so that everybody who can reach the file waits for the same one.

use super::files::make_place_for;
use super::paths::{hidden_beside, is_hard_linked};
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// Holds other runs back from changing a file, until it is dropped.
pub struct FileLock {
    _locked: File,
    /// The hidden file that is locked. A file that is replaced by a rename cannot hold its own lock.
    stand_in: Option<PathBuf>,
}

impl FileLock {
    /// Waits for its turn, and then takes back any half-made change that a killed run left.
    pub fn new(path: &Path) -> Result<Self> {
        let lock = || {
            let target = make_place_for(path)?;
            let lock = Self::wait_for(&target)?;
            super::together::settle(&target)?;
            anyhow::Ok(lock)
        };
        lock().with_context(|| format!("cannot write {}", path.display()))
    }

    fn wait_for(target: &Path) -> io::Result<Self> {
        // Its names may lie in several folders, and it is never renamed over.
        if is_hard_linked(target) {
            let file = File::options().read(true).write(true).open(target)?;
            return file.lock().map(|()| Self { _locked: file, stand_in: None });
        }
        let stand_in = hidden_beside(target, "lock");
        loop {
            let file = open_to_lock(&stand_in)?;
            file.lock()?;
            // The last holder removed the file as it let go, and a newcomer may hold a new one.
            if is_still_at(&file, &stand_in)? {
                return Ok(Self { _locked: file, stand_in: Some(stand_in) });
            }
        }
    }
}

/// Windows locks a file only if it is open to read or write, and not if it is open to append.
fn open_to_lock(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    // There it stays, and a leading dot does not hide it.
    #[cfg(windows)]
    {
        const HIDDEN: u32 = 2;
        std::os::windows::fs::OpenOptionsExt::attributes(&mut options, HIDDEN);
    }
    match options.read(true).write(true).create(true).truncate(false).open(path) {
        // In a shared folder it may be another user's.
        Err(error) if error.kind() == ErrorKind::PermissionDenied => File::open(path).map_err(|_| error),
        opened => opened,
    }
}

#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let held = file.metadata()?;
    Ok(path.metadata().is_ok_and(|named| named.dev() == held.dev() && named.ino() == held.ino()))
}

#[cfg(not(unix))]
fn is_still_at(_: &File, _: &Path) -> io::Result<bool> {
    Ok(true)
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // Elsewhere a waiter could not tell that the file had gone, so it stays.
        if let Some(stand_in) = self.stand_in.as_ref().filter(|_| cfg!(unix)) {
            std::fs::remove_file(stand_in).ok();
        }
    }
}
