//! `export` and `batch`.

use super::arguments::{BatchArgs, ExportArgs};
use super::{piping, sparing, wrote};
use crate::capture::{FRAME_PIXELS, Film, storyboard};
use crate::export::{self, BatchSettings, check_extension, sample_rate_for};
use crate::production::Production;
use crate::storage::write_atomically;
use crate::vocabulary::{FrameRate, counted};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// As Live Link Face records.
const CURVES_RATE: FrameRate = FrameRate { frames: 60, seconds: 1 };

pub fn export(arguments: &ExportArgs) -> Result<String> {
    let ExportArgs { output, format, .. } = arguments;
    if piping::is_a_pipe(output) {
        return piping::write_out(format.as_deref().unwrap_or("json"), |file| export_to(file, arguments))
            .map(|()| String::new());
    }
    ensure!(format.is_none(), "--format is for `-o -`: a file's name says its format");
    export_to(output, arguments).map(|()| wrote(output))
}

fn export_to(output: &Path, arguments: &ExportArgs) -> Result<()> {
    let ExportArgs { script, actor, me, fps, sound, head_turn, .. } = arguments;
    let extension = check_extension(output)?;
    sample_rate_for(&extension, sound.sample_rate)?;
    let is_sound = ["wav", "mp3", "m4a"].contains(&extension.as_str());
    ensure!(me.is_none() || is_sound, "--me leaves a part silent, so it is for .wav, .mp3 and .m4a");
    let mut production = script.open_for(output)?;
    let take = Arc::new(production.take()?);
    if extension == "pdf" {
        let film = Film { size: FRAME_PIXELS, quality: script.performing.quality, ..Film::default() };
        return write_atomically(output, storyboard(take, production.knowledge.clone(), &film)?);
    }
    let fps = fps.unwrap_or(if extension == "otio" { Film::default().rate } else { CURVES_RATE });
    let me = me.as_ref().map(|me| production.reading.name(me).map(str::to_owned)).transpose()?;
    let soundtrack = production.soundtrack(take)?.without(me.as_deref());
    export::export(&soundtrack, &production.knowledge, output, actor.as_deref(), fps, sound.format(), *head_turn)
}

pub fn batch(arguments: &BatchArgs) -> Result<String> {
    let BatchArgs { script, output, fps, sound } = arguments;
    let mut options = script.options();
    ensure!(options.route.choices.is_empty(), "batch covers every line, so it takes no --path");
    options.route.covers_every_line = true;
    let mut production = script.open_with(options)?;
    let spares = |production: &Production, files: &[PathBuf]| {
        let inputs = sparing::production_files(production);
        files.iter().try_for_each(|file| sparing::ensure_spared(file, || inputs.clone()))
    };
    let settings = BatchSettings { rate: fps.unwrap_or(CURVES_RATE), sound: sound.format() };
    let report = export::batch(&mut production, output, &settings, spares)?;
    Ok(format!(
        "{} made, {} unchanged, {} removed\n{}",
        counted(report.made, "line"),
        report.kept,
        report.removed,
        wrote(output)
    ))
}
