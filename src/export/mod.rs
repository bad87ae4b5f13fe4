//! A take as files for other tools.

mod animated;
mod live_link;
mod markup;
mod sound;
mod text_tracks;
mod xml;

pub use sound::write_wav;
pub use text_tracks::subtitles_srt;

use crate::animation::Animator;

use crate::knowledge::Knowledge;
use crate::production::{Soundtrack, sample_at};
use crate::storage::{PendingFile, extension_of, write_atomically};
use crate::vocabulary::{FrameRate, Millis, suggestion};
use anyhow::{Result, anyhow, bail, ensure};
use image::ImageEncoder;
use std::path::Path;

pub const EXTENSIONS: [&str; 8] = ["json", "csv", "glb", "bml", "xml", "srt", "vtt", "wav"];

pub fn check_extension(output: &Path) -> Result<String> {
    let extension = extension_of(output);
    ensure!(
        EXTENSIONS.contains(&extension.as_str()),
        "cannot tell what to export as {}: end its name in .{}",
        output.display(),
        EXTENSIONS.join(", .")
    );
    Ok(extension)
}

/// Writes the format that the output's extension names. `actor` narrows it to one character.
pub fn export(
    soundtrack: &Soundtrack,
    knowledge: &Knowledge,
    output: &Path,
    actor: Option<&str>,
    rate: FrameRate,
) -> Result<()> {
    let take = &soundtrack.take;
    let names = || take.cast.iter().map(|performer| &performer.name);
    let find = |name: &str| {
        take.performer(name)
            .map(|performer| performer.name.as_str())
            .ok_or_else(|| anyhow!("the script has no character {name}: {}", suggestion(name, names())))
    };
    let actor = actor.map(find).transpose()?;
    let bytes = match check_extension(output)?.as_str() {
        "json" => (serde_json::to_string(&**take)? + "\n").into_bytes(),
        "csv" => match (actor, &take.cast[..]) {
            (Some(name), _) => live_link::csv(&Animator::new(take.clone()), name, rate)?,
            (None, [only]) => live_link::csv(&Animator::new(take.clone()), &only.name, rate)?,
            _ => bail!(
                "a CSV holds one face: choose it with --actor, from {}",
                names().cloned().collect::<Vec<_>>().join(", ")
            ),
        },
        "glb" => animated::glb(&Animator::new(take.clone()), actor, rate, knowledge)?,
        "bml" => markup::bml(take, actor)?,
        "xml" => markup::timeline(take, actor)?,
        "srt" => subtitles_srt(take, Millis::ZERO..take.duration).into_bytes(),
        "vtt" => text_tracks::web_vtt(take).into_bytes(),
        _ => {
            ensure!(
                take.engines.voice != crate::voice::VoiceEngine::System,
                "the system's voices give no samples to export: use --voice piper or espeak"
            );
            let staged = PendingFile::new(output)?;
            write_wav(soundtrack, 0..sample_at(take.duration), actor, &staged.path(), &false.into())?;
            return staged.finish();
        }
    };
    write_atomically(output, bytes)
}

pub fn png(image: &image::RgbaImage) -> Result<Vec<u8>> {
    let opaque: Vec<u8> = image.pixels().flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
    let mut bytes = Vec::new();
    image::codecs::png::PngEncoder::new(&mut bytes).write_image(
        &opaque,
        image.width(),
        image.height(),
        image::ExtendedColorType::Rgb8,
    )?;
    Ok(bytes)
}
