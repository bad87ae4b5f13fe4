//! Each live line's sound, as a WAV file for the program that is listening.

use crate::storage::{floats_to_bytes, hex, write_atomically};
use crate::voice::SAMPLE_RATE;
use anyhow::Result;
use sha2::{Digest, Sha256};
use std::io::Cursor;
use std::path::{Path, PathBuf};

/// In the cache, so many of the latest are kept, and the folder is looked over once in so many lines.
const FILES_KEPT: usize = 2000;
const TIDIED_EVERY_LINES: usize = 100;
const NAME_BYTES: usize = 10;

pub struct SoundFiles {
    folder: PathBuf,
    /// A folder that the user has named is never tidied.
    is_in_the_cache: bool,
    written: usize,
}

impl SoundFiles {
    pub fn new(named: Option<PathBuf>, cache: &Path) -> Self {
        Self { is_in_the_cache: named.is_none(), folder: named.unwrap_or(cache.join("live")), written: 0 }
    }

    /// A file is named by its sound, so that sessions can share the folder.
    pub fn keep(&mut self, samples: &[f32]) -> Result<PathBuf> {
        let format = hound::WavSpec {
            channels: 1,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut bytes = Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut bytes, format)?;
        samples.iter().try_for_each(|sample| writer.write_sample((sample * f32::from(i16::MAX)) as i16))?;
        writer.finalize()?;
        let name = hex(&Sha256::digest(floats_to_bytes(samples))[..NAME_BYTES]);
        let path = std::path::absolute(self.folder.join(name).with_extension("wav"))?;
        write_atomically(&path, bytes.into_inner())?;
        if self.is_in_the_cache && self.written.is_multiple_of(TIDIED_EVERY_LINES) {
            self.remove_the_oldest();
        }
        self.written += 1;
        Ok(path)
    }

    fn remove_the_oldest(&self) {
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        let mut files: Vec<_> =
            entries.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))).collect();
        files.sort();
        for (_, path) in files.iter().rev().skip(FILES_KEPT) {
            std::fs::remove_file(path).ok();
        }
    }
}
