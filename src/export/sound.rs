//! The mix, or one actor's voice, as a WAV, MP3 or M4A file.

use super::ffmpeg::{Ffmpeg, ffmpeg_version};
use super::mastering::{Master, SoundFormat};
use crate::production::{Soundtrack, sample_at};
use crate::storage::{PendingFile, progress_bar};
use crate::take::Take;
use crate::voice::{SAMPLE_RATE, VoiceEngine};
use anyhow::{Context, Result, ensure};
use std::io::Write;
use std::ops::Range;
use std::path::Path;

const WAV_HERTZ: u32 = 22_050;
const COMPRESSED_HERTZ: u32 = 44_100;
const MP3_HERTZ: [u32; 9] = [8_000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000];
/// AAC has these besides.
const HIGH_AAC_HERTZ: [u32; 3] = [64_000, 88_200, 96_000];
/// A WAV file counts its bytes in 32 bits, its header's included.
const WAV_LIMIT_BYTES: u64 = u32::MAX as u64 - 1024;
/// An M4A counts a chapter's title in one byte.
const TITLE_LIMIT_BYTES: usize = 250;

/// The samples a second of a file of that kind.
pub fn sample_rate_for(extension: &str, asked: Option<u32>) -> Result<u32> {
    let allowed = match extension {
        "mp3" => MP3_HERTZ.to_vec(),
        "m4a" => [&MP3_HERTZ[..], &HIGH_AAC_HERTZ].concat(),
        _ => return Ok(asked.unwrap_or(WAV_HERTZ)),
    };
    let hertz = asked.unwrap_or(COMPRESSED_HERTZ);
    let listed: Vec<String> = allowed.iter().map(u32::to_string).collect();
    ensure!(
        allowed.contains(&hertz),
        "a .{extension} file cannot have {hertz} samples a second: use {}",
        listed.join(", ")
    );
    Ok(hertz)
}

/// The whole take: in stereo, or one actor in mono.
pub fn export_sound(
    soundtrack: &Soundtrack,
    actor: Option<&str>,
    format: SoundFormat,
    output: &Path,
    extension: &str,
) -> Result<()> {
    let take = &soundtrack.take;
    ensure!(
        take.engines.voice != VoiceEngine::System,
        "the system's voices give no samples to export: use --voice kokoro, piper or espeak"
    );
    let hertz = sample_rate_for(extension, format.hertz)?;
    let staged = PendingFile::new(output)?;
    let samples = 0..sample_at(take.duration);
    let seconds = |samples: i64| samples as u64 / u64::from(SAMPLE_RATE);
    let bar = progress_bar(seconds(samples.end), "Voicing".to_owned(), "{pos}/{len} s");
    let mut twentieths = 0;
    let progress = |done: i64| {
        bar.set_position(seconds(done));
        // A log, and the overlay, get a line for each twentieth of a long take.
        let now = done * 20 / samples.end.max(1);
        if bar.is_hidden() && done < samples.end && std::mem::replace(&mut twentieths, now) < now {
            eprintln!("Voicing {}/{} s", seconds(done), seconds(samples.end));
        }
        true
    };
    let master = Master { soundtrack, samples: samples.clone(), actor, hertz, loudness: format.loudness };
    let written = match extension {
        "wav" => write_wav(&master, &staged.path(), progress),
        _ => compress(&master, extension, &staged, progress),
    };
    bar.finish_and_clear();
    written.and_then(|()| staged.finish())
}

/// The sound of a film. It is made until `goes_on` says otherwise.
pub fn write_film_sound(
    soundtrack: &Soundtrack,
    samples: Range<i64>,
    path: &Path,
    goes_on: impl Fn() -> bool,
) -> Result<()> {
    let loudness = SoundFormat::default().loudness;
    write_wav(&Master { soundtrack, samples, actor: None, hertz: SAMPLE_RATE, loudness }, path, |_| goes_on())
}

pub(super) fn write_wav(master: &Master, path: &Path, progress: impl FnMut(i64) -> bool) -> Result<()> {
    ensure!(
        master.frames() * master.channels() as u64 * size_of::<i16>() as u64 <= WAV_LIMIT_BYTES,
        "a WAV file holds at most 4 GB: lower --sample-rate, or export .m4a or one --scene"
    );
    let format = hound::WavSpec {
        channels: master.channels() as u16,
        sample_rate: master.hertz,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(path, format).context("cannot write the sound")?;
    master.make(crate::storage::folder_of(path), progress, |samples| {
        samples.iter().try_for_each(|sample| writer.write_sample(*sample)).context("cannot write the sound")
    })?;
    writer.finalize().context("cannot write the sound")
}

fn compress(master: &Master, extension: &str, staged: &PendingFile, progress: impl FnMut(i64) -> bool) -> Result<()> {
    ffmpeg_version()?;
    std::fs::write(staged.beside("words"), chapters(&master.soundtrack.take)).context("cannot write the chapters")?;
    let codec = match extension {
        "mp3" => "-c:a libmp3lame -q:a 3 -id3v2_version 3 -f mp3",
        _ => "-c:a aac -b:a 128k -movflags +faststart -f ipod",
    };
    let inputs = format!("-f s16le -ar {} -ac {} -i - -f ffmetadata -i words", master.hertz, master.channels());
    let mut ffmpeg =
        Ffmpeg::start(&format!("{inputs} -map 0:a -map_metadata 1 -map_chapters 1 {codec} output"), staged)?;
    let mut pipe = ffmpeg.input()?;
    let made = master.make(&staged.beside(""), progress, move |samples| {
        let bytes: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
        Ok(pipe.write_all(&bytes)?)
    });
    match made {
        // A broken pipe says less than ffmpeg's own last words.
        Err(error) if error.is::<std::io::Error>() => ffmpeg.finish().and(Err(error)),
        made => made.and_then(|()| ffmpeg.finish()),
    }
}

/// The title, and a chapter for each scene, in ffmpeg's format for metadata.
fn chapters(take: &Take) -> String {
    let mut text = format!(";FFMETADATA1\ntitle={}\n", as_metadata(&take.title));
    for scene in &take.scenes {
        let title = if scene.heading.trim().is_empty() { &format!("Scene {}", scene.scene) } else { &scene.heading };
        text += &format!("[CHAPTER]\nTIMEBASE=1/1000\nSTART={}\nEND={}\n", scene.start.0, scene.end.0);
        text += &format!("title={}\n", as_metadata(title));
    }
    text
}

/// A text in which nothing is taken for syntax.
fn as_metadata(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text[..text.floor_char_boundary(TITLE_LIMIT_BYTES)].chars() {
        if matches!(letter, '=' | ';' | '#' | '\\') {
            escaped.push('\\');
        }
        escaped.push(if letter.is_control() { ' ' } else { letter });
    }
    // ffmpeg lets even an escaped backslash swallow the end of its line.
    if escaped.ends_with('\\') {
        escaped.push(' ');
    }
    escaped
}
