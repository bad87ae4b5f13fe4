//! The mix, or one actor's voice, as a WAV file.

use crate::production::Soundtrack;
use crate::voice::SAMPLE_RATE;
use anyhow::{Context, Result};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

const BLOCK: i64 = 30 * SAMPLE_RATE as i64;

/// The mix is stereo, and one actor is mono. It is made a block at a time, until `stop` is set.
pub fn write_wav(
    soundtrack: &Soundtrack,
    samples: Range<i64>,
    actor: Option<&str>,
    path: &Path,
    stop: &AtomicBool,
) -> Result<()> {
    let channels = if actor.is_some() { 1 } else { 2 };
    let format = hound::WavSpec {
        channels,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(path, format).context("cannot write the sound")?;
    for start in samples.clone().step_by(BLOCK as usize).take_while(|_| !stop.load(Ordering::Relaxed)) {
        for [left, right] in soundtrack.render(start..samples.end.min(start + BLOCK), actor)? {
            let frame = if actor.is_some() { [(left + right) / 2.0; 2] } else { [left, right] };
            frame[..channels as usize]
                .iter()
                .try_for_each(|sample| writer.write_sample((sample * 32767.0) as i16))
                .context("cannot write the sound")?;
        }
    }
    writer.finalize().context("cannot write the sound")
}
