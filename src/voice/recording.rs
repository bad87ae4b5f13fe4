//! Lips for a real actor's recording: the synthesised line is warped onto it, and its phonemes go with it.

use super::engines::{espeak, estimate};
use super::phonemes::align;
use super::{CastVoice, Phone, SAMPLE_RATE, VoiceEngine, Voices, signal};
use crate::storage::{bytes_to_floats, read_bytes};
use crate::vocabulary::Millis;
use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::process::Stdio;

const LONGEST_SECONDS: u32 = 90;
const SHORTEST_SAMPLES: usize = 2000;
const FILE_LIMIT_MB: u64 = 200;
const FRAME_MILLIS: i64 = 10;
const FRAMES_A_SECOND: usize = (1000 / FRAME_MILLIS) as usize;
/// For a frame that is held or skipped, in the units of the distance between two frames' features.
const WARP_COST: f32 = 0.6;
/// The mel scale is linear below this, and logarithmic above.
const MEL_CORNER_HZ: f32 = 700.0;
const BANDS: usize = 14;

/// Mono samples at [`SAMPLE_RATE`], from any common audio file.
pub fn decode_audio(path: &Path) -> Result<Vec<f32>> {
    read_bytes(path, FILE_LIMIT_MB)?;
    let output = crate::storage::ffmpeg()
        // Only plain audio containers are read: a playlist could name other files or addresses.
        .args([
            "-v",
            "error",
            "-protocol_whitelist",
            "file",
            "-format_whitelist",
            "wav,flac,mp3,ogg,aiff,mov,aac,matroska",
            "-i",
        ])
        .arg(std::path::absolute(path)?)
        .args([
            "-t",
            &(LONGEST_SECONDS + 1).to_string(),
            "-ac",
            "1",
            "-ar",
            &SAMPLE_RATE.to_string(),
            "-f",
            "f32le",
            "-",
        ])
        .stdin(Stdio::null())
        .output()
        .with_context(|| {
            format!("recorded lines need ffmpeg: install it ({})", crate::storage::Program::Ffmpeg.how_to_install())
        })?;
    let samples: Vec<f32> =
        bytes_to_floats(&output.stdout).into_iter().map(|s| if s.is_finite() { s } else { 0.0 }).collect();
    ensure!(
        output.status.success() && samples.len() > SHORTEST_SAMPLES,
        "{} holds no sound that ffmpeg can read",
        path.display()
    );
    ensure!(
        samples.len() <= (LONGEST_SECONDS * SAMPLE_RATE) as usize,
        "{} is over {LONGEST_SECONDS} s long: split the line",
        path.display()
    );
    Ok(samples)
}

/// Each frame's loudness in bands spaced as the ear hears them, less the recording's average, so that voices compare.
fn features(samples: &[f32], rate: u32) -> Vec<[f32; BANDS]> {
    let mut frames = vec![[0.0; BANDS]; samples.len() * FRAMES_A_SECOND / rate as usize + 1];
    for band in 0..BANDS {
        let centre = MEL_CORNER_HZ * ((1.25 * 1.16f32.powi(band as i32)) - 1.0);
        let angle = std::f32::consts::TAU * centre / rate as f32;
        let radius = 1.0 - 0.5 * (centre + MEL_CORNER_HZ) / rate as f32;
        let feedback = 2.0 * radius * angle.cos();
        let mut past = [0.0f32; 2];
        for (index, pair) in samples.windows(3).enumerate() {
            past = [pair[2] - pair[0] + feedback * past[0] - radius * radius * past[1], past[0]];
            frames[index * FRAMES_A_SECOND / rate as usize][band] += past[0] * past[0];
        }
        let peak = frames.iter().map(|frame| frame[band]).fold(1e-9, f32::max);
        for frame in &mut frames {
            frame[band] = (frame[band] / peak + 3e-4).log10();
        }
    }
    frames
}

pub fn timing(path: &Path, text: &str, voice: &CastVoice, voices: &Voices) -> Result<Vec<Phone>> {
    let recorded = signal::levelled(decode_audio(path)?);
    let length = Millis((recorded.len() as u64 * 1000 / u64::from(SAMPLE_RATE)) as i64);
    let guide = CastVoice { engine: VoiceEngine::Espeak, name: espeak::PLAIN_MALE.to_owned(), ..voice.clone() };
    let Ok((guide, mut phones)) = espeak::speak(&guide, text) else {
        // Without eSpeak NG there is nothing to warp, and the estimate is spread over the recording.
        let phones = estimate::timing(text, &voices.knowledge);
        let share = length.secs() / phones.iter().map(|phone| phone.length.secs()).sum::<f32>().max(0.01);
        return Ok(phones.into_iter().map(|phone| Phone { length: phone.length.scaled(share), ..phone }).collect());
    };
    // Silence at both ends gives the recording's own silences somewhere to go.
    const MARGIN: Millis = Millis(100);
    let rate = guide.samples_per_second;
    let silence = vec![0.0; rate as usize / 10];
    let guide = features(&[&silence[..], &guide.samples, &silence].concat(), rate);
    let pause = Phone { ipa: String::new(), stressed: false, word: 0, length: MARGIN };
    phones.insert(0, pause.clone());
    phones.push(pause);
    let heard = features(&recorded, SAMPLE_RATE);
    let distance = |row: usize, column: usize| {
        guide[row].iter().zip(heard[column]).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
    };
    let path = align(guide.len(), heard.len(), distance, WARP_COST);
    let mut guide_end = Millis::ZERO;
    let mut end = Millis::ZERO;
    let last = phones.len() - 1;
    for (index, phone) in phones.iter_mut().enumerate() {
        guide_end += phone.length;
        let frame = path.get((guide_end.0 / FRAME_MILLIS) as usize).filter(|_| index < last);
        let now = frame.map_or(length, |frame| Millis(*frame as i64 * FRAME_MILLIS)).clamp(end, length);
        phone.length = now - end;
        end = now;
    }
    Ok(phones)
}
