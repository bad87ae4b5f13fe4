//! Records video through ffmpeg, or PNG frames into a folder.
//!
//! ffmpeg is given only our own words and our own working files, so no name or line can reach it as syntax.

use super::{Film, Studio};
use crate::export::{png, subtitles_srt, write_wav};
use crate::knowledge::Knowledge;
use crate::production::Soundtrack;
use crate::storage::{PendingFile, extension_of, write_atomically};
use crate::vocabulary::Millis;
use crate::voice::{SAMPLE_RATE, VoiceEngine};
use anyhow::{Context, Result, bail, ensure};
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

const NO_FFMPEG: &str =
    "ffmpeg is not installed: install it (sudo apt install ffmpeg), or record PNG frames into a folder";
const COLOUR_TAGS: &str = "-colorspace bt709 -color_range tv -color_primaries bt709 -color_trc iec61966-2-1";

pub fn ffmpeg_version() -> Result<String> {
    let output = Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output().context(NO_FFMPEG)?;
    Ok(String::from_utf8_lossy(&output.stdout).split_whitespace().nth(2).unwrap_or("of an unknown version").to_owned())
}

/// The arguments for the picture, and then for the finished file with its sound and subtitles.
fn codecs(extension: &str) -> Option<(&'static str, &'static str)> {
    Some(match extension {
        "mp4" => (
            "-c:v libx264 -preset ultrafast -x264-params cabac=1:deblock=0,0:8x8dct=1:subme=1 -crf 20 -f mp4",
            "-c:v copy -c:a aac -b:a 160k -ar 48000 -c:s mov_text -movflags +faststart -f mp4",
        ),
        "webm" => (
            "-c:v libvpx-vp9 -deadline realtime -cpu-used 7 -row-mt 1 -crf 28 -b:v 0 -f webm",
            "-c:v copy -c:a libopus -b:a 96k -ar 48000 -c:s webvtt -f webm",
        ),
        "gif" => (
            "-c:v ffv1 -f nut",
            "-i palette.png -an -sn -lavfi [0:v][2:v]paletteuse=dither=bayer:bayer_scale=3:diff_mode=rectangle -f gif",
        ),
        _ => return None,
    })
}

/// A running ffmpeg, which is stopped if it is dropped.
struct Ffmpeg<'a> {
    child: Child,
    staged: &'a PendingFile,
}

impl<'a> Ffmpeg<'a> {
    fn start(arguments: &str, staged: &'a PendingFile) -> Result<Self> {
        let mut command = Command::new("ffmpeg");
        command.current_dir(staged.beside("")).args(["-v", "error", "-y"]).args(arguments.split_whitespace());
        let child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(std::fs::File::create(staged.beside("log"))?)
            .spawn()
            .context(NO_FFMPEG)?;
        Ok(Self { child, staged })
    }

    fn finish(mut self) -> Result<()> {
        let status = self.child.wait()?;
        let log = std::fs::read_to_string(self.staged.beside("log")).unwrap_or_default();
        ensure!(status.success(), "ffmpeg failed ({status}): {}", log.lines().take(3).collect::<Vec<_>>().join("; "));
        Ok(())
    }
}

impl Drop for Ffmpeg<'_> {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// `progress` is told of each frame done and how many there are; an error from it cancels the recording.
pub fn record(
    soundtrack: &Soundtrack,
    knowledge: Arc<Knowledge>,
    film: &Film,
    output: &Path,
    mut progress: impl FnMut(u64, u64) -> Result<()> + Send,
) -> Result<()> {
    let take = &soundtrack.take;
    let extension = extension_of(output);
    ensure!(
        take.engines.voice != VoiceEngine::System,
        "the system's voices cannot be recorded, since they play straight to the speakers and give no samples: use --voice piper or espeak"
    );
    let frames = film.frames(take)?;
    let mut report = |frame: u64| progress(frame + 1 - frames.start, frames.end - frames.start);
    if extension.is_empty() || output.is_dir() {
        let mut studio = Studio::open(film.size, film.quality, knowledge)?;
        return film.shoot(&mut studio, take, |frame, image| {
            write_atomically(&output.join(format!("frame-{frame:06}.png")), png(&image)?).and_then(|()| report(frame))
        });
    }
    let Some((picture, finish)) = codecs(&extension) else {
        bail!("cannot record a .{extension} file: name a .mp4, .webm or .gif file, or a folder for PNG frames")
    };
    ensure!(
        !film.subtitle_track || extension != "gif",
        "a GIF cannot hold a subtitle track: use --subtitles to burn them in"
    );
    ffmpeg_version()?;
    let mut studio = Studio::open(film.size, film.quality, knowledge)?;
    let staged = PendingFile::new(output)?;
    let (width, height) = film.size;
    // Players expect colour at half resolution, which needs even sides.
    let is_halved = extension != "gif" && width % 2 + height % 2 == 0;
    let (fed, colour) = match extension.as_str() {
        "gif" => ("rgba", String::new()),
        _ if is_halved => ("yuv420p", COLOUR_TAGS.to_owned()),
        _ => ("rgba", format!("-vf scale=out_color_matrix=bt709 -pix_fmt yuv444p {COLOUR_TAGS}")),
    };
    let mut ffmpeg = Ffmpeg::start(
        &format!(
            "-f rawvideo -pix_fmt {fed} -s {width}x{height} -r {}/{} -i - {colour} {picture} picture",
            film.rate.frames, film.rate.seconds
        ),
        &staged,
    )?;
    let mut pipe = ffmpeg.child.stdin.take().context("ffmpeg takes no input")?;
    let sample = |frame: u64| (film.rate.time_of(frame) * f64::from(SAMPLE_RATE)).round() as i64;
    let stop = std::sync::atomic::AtomicBool::new(false);
    let (shot, voiced) = std::thread::scope(|scope| {
        let voicing = scope.spawn(|| {
            write_wav(soundtrack, sample(frames.start)..sample(frames.end), None, &staged.beside("sound.wav"), &stop)
        });
        let shot = film.shoot(&mut studio, take, move |frame, image| {
            let bytes = if is_halved { super::planes::yuv420(&image)? } else { image.into_raw() };
            pipe.write_all(&bytes)?;
            report(frame)
        });
        stop.store(shot.is_err(), std::sync::atomic::Ordering::Relaxed);
        (shot, voicing.join())
    });
    // A broken pipe says less than ffmpeg's own last words.
    ffmpeg.finish().and(shot)?;
    voiced.map_err(|_| anyhow::anyhow!("synthesis failed"))??;
    let span =
        Millis::from_seconds(film.rate.time_of(frames.start))..Millis::from_seconds(film.rate.time_of(frames.end));
    let track = Some(subtitles_srt(take, span)).filter(|track| film.subtitle_track && !track.is_empty());
    track.as_ref().map(|track| std::fs::write(staged.beside("words.srt"), track)).transpose()?;
    if extension == "gif" {
        // In one pass, ffmpeg would hold every frame until the palette was known.
        Ffmpeg::start("-nostdin -i picture -vf palettegen palette.png", &staged)?.finish()?;
    }
    Ffmpeg::start(
        &format!(
            "-nostdin -i picture -i sound.wav {} {finish} output",
            if track.is_some() { "-i words.srt" } else { "" }
        ),
        &staged,
    )?
    .finish()?;
    staged.finish()
}
