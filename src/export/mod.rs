//! A take as files for other tools.

mod animated;
mod baker;
mod batch;
mod bml_body;
mod destination;
mod ffmpeg;
mod limiter;
mod live_link;
mod manifest;
mod markup;
mod mastering;
mod otio;
mod scenery;
mod sound;
mod streaming;
mod text_tracks;
mod xml;

pub use batch::{BatchSettings, batch};
pub use destination::{file_extension, names_a_folder};
pub use ffmpeg::{Ffmpeg, ffmpeg_version};
pub use mastering::SoundFormat;
pub use sound::{sample_rate_for, write_film_sound};
pub use streaming::{StreamSettings, Streamer};
pub use text_tracks::{subtitles_within, timed_text, web_vtt};

use crate::animation::Animator;
use crate::knowledge::Knowledge;
use crate::production::Soundtrack;
use crate::storage::{PendingFile, warn};
use crate::take::Take;
use crate::vocabulary::{FrameRate, Millis, named, suggestion};
use anyhow::{Context, Result, anyhow, bail, ensure};
use image::buffer::ConvertBuffer;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

pub const EXTENSIONS: [&str; 12] =
    ["json", "csv", "glb", "bml", "xml", "srt", "vtt", "wav", "mp3", "m4a", "otio", "pdf"];

named! {
    /// What a head's turn is counted from: the way that the body faces, or the person who is being talked to.
    #[derive(Default, clap::ValueEnum)]
    HeadTurn { #[default] Body, Partner }
}

impl HeadTurn {
    pub fn animator(self, take: std::sync::Arc<Take>) -> Animator {
        let animator = Animator::new(take);
        if self == Self::Partner { animator.facing_partners() } else { animator }
    }
}

pub fn check_extension(output: &Path) -> Result<String> {
    let extension = file_extension(output)?;
    ensure!(
        EXTENSIONS.contains(&extension.as_str()),
        "cannot tell what to export as {}: end its name in .{}",
        output.display(),
        EXTENSIONS.join(", .")
    );
    Ok(extension)
}

/// Writes the format that the output's extension names, unless it is a storyboard, which `capture` draws.
/// `actor` narrows it to one character.
pub fn export(
    soundtrack: &Soundtrack,
    knowledge: &Knowledge,
    output: &Path,
    actor: Option<&str>,
    rate: FrameRate,
    sound: SoundFormat,
    head_turn: HeadTurn,
) -> Result<()> {
    let take = &soundtrack.take;
    let actor = actor.map(|name| find_actor(take, name)).transpose()?;
    let animator = || head_turn.animator(take.clone());
    let subtitles = || subtitles_within(take, Millis::ZERO..take.duration);
    match check_extension(output)?.as_str() {
        "json" => stream(output, |file| {
            serde_json::to_writer(&mut *file, &**take).map_err(std::io::Error::from)?;
            Ok(writeln!(file)?)
        }),
        "csv" => {
            let face = actor.map_or_else(|| only_face(take), Ok)?;
            stream(output, |file| live_link::write_csv(file, &animator(), face, rate, Millis::ZERO..take.duration))
        }
        "glb" => {
            let glb = animated::bake(&animator(), actor, rate, knowledge)?;
            stream(output, |file| glb.write_to(file))
        }
        "otio" => {
            let film = output.with_extension("mp4");
            let timeline = otio::timeline(take, rate, &film.file_name().unwrap_or_default().to_string_lossy());
            stream(output, |file| Ok(serde_json::to_writer_pretty(file, &timeline).map_err(std::io::Error::from)?))
        }
        "bml" => stream(output, |file| Ok(markup::write_bml(file, take, actor)?)),
        "xml" => stream(output, |file| Ok(markup::write_timeline(file, take, actor)?)),
        "srt" => stream(output, |file| Ok(file.write_all(text_tracks::srt(&subtitles()).as_bytes())?)),
        "vtt" => stream(output, |file| Ok(file.write_all(web_vtt(&subtitles()).as_bytes())?)),
        extension => sound::export_sound(soundtrack, actor, sound, output, extension),
    }
}

/// Writes an output as it is made, so that it is never held whole.
fn stream(output: &Path, write: impl FnOnce(&mut BufWriter<File>) -> Result<()>) -> Result<()> {
    let staged = PendingFile::new(output)?;
    let fill = || {
        let mut file = BufWriter::new(File::create(staged.path())?);
        write(&mut file)?;
        anyhow::Ok(file.flush()?)
    };
    fill().with_context(|| format!("cannot write {}", output.display()))?;
    staged.finish()
}

pub fn find_actor<'a>(take: &'a Take, name: &str) -> Result<&'a str> {
    let names = take.cast.iter().map(|performer| &performer.name);
    let unknown = || anyhow!("the script has no character {name}: {}", suggestion(name, names));
    let name = take.performer(name).ok_or_else(unknown)?.name.as_str();
    if !take.players().contains(&name) {
        warn(format!("{name} has no part in what is exported, and so does nothing"));
    }
    Ok(name)
}

/// The one character who is seen or, if nobody is, heard.
fn only_face(take: &Take) -> Result<&str> {
    let players = take.players();
    let is_seen =
        |name: &&str| take.scenes.iter().filter_map(|scene| scene.mark(name)).any(|mark| !mark.seen.is_empty());
    let seen: Vec<&str> = players.iter().copied().filter(is_seen).collect();
    match (&seen[..], &players[..]) {
        ([only], _) | (_, [only]) => Ok(only),
        (_, []) => match &take.cast[..] {
            [only] => Ok(&only.name),
            _ => bail!("a CSV holds one face, and nobody is in this scene: choose another --scene"),
        },
        _ => bail!("a CSV holds one face: choose it with --actor, from {}", players.join(", ")),
    }
}

/// It has an alpha channel only if some of it is see-through.
pub fn png(image: &image::RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let encoder = image::codecs::png::PngEncoder::new(&mut bytes);
    if image.pixels().all(|pixel| pixel[3] == u8::MAX) {
        let opaque: image::RgbImage = image.convert();
        opaque.write_with_encoder(encoder)?;
    } else {
        image.write_with_encoder(encoder)?;
    }
    Ok(bytes)
}
