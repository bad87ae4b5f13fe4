//! Silences what the model adds after a phrase's last sound: a stray t or s after a vowel, or an "uh" after a consonant.

use super::alphabet::is_vowel;
use super::network::SAMPLES_A_SECOND;
use crate::vocabulary::mix;
use crate::voice::filter::root_mean_square;
use std::f32::consts::TAU;

const SONORANTS: &str = "mnŋɲlɹɾwj";
/// A consonant is over this long after it was to end.
const RELEASE_SECONDS: f32 = 0.06;
const FADING_SECONDS: f32 = 0.03;
/// The voice is heard below this pitch, and has stopped once it has fallen to this share of its last peak.
const VOICE_BELOW_HZ: f32 = 700.0;
const STOPPED_SHARE: f32 = 0.12;
/// It may stop this early, and its last peak is looked for this far back.
const EARLIEST_SECONDS: f32 = 0.15;
const PEAK_WITHIN_SECONDS: f32 = 0.25;
const WINDOW_SECONDS: f32 = 0.01;

fn count(seconds: f32) -> usize {
    (seconds * SAMPLES_A_SECOND as f32) as usize
}

/// `due` is the sample at which the last phone was to end.
pub fn silence_the_rest(samples: &mut [f32], last_ipa: &str, due: usize) {
    let is_sonorant = last_ipa.starts_with(|sound| is_vowel(sound) || SONORANTS.contains(sound));
    let end = if is_sonorant { voice_stops(samples, due) } else { Some(due + count(RELEASE_SECONDS - FADING_SECONDS)) };
    for (since, sample) in samples.iter_mut().skip(end.unwrap_or(usize::MAX)).enumerate() {
        *sample *= (1.0 - since as f32 / count(FADING_SECONDS) as f32).max(0.0);
    }
}

fn voice_stops(samples: &[f32], due: usize) -> Option<usize> {
    let first = due.saturating_sub(count(PEAK_WITHIN_SECONDS));
    let following = 1.0 - (-TAU * VOICE_BELOW_HZ / SAMPLES_A_SECOND as f32).exp();
    let (mut once, mut twice) = (0.0, 0.0);
    let low_pass = |sample: &f32| {
        once = mix(once, *sample, following);
        twice = mix(twice, once, following);
        twice
    };
    let lows: Vec<f32> = samples.get(first..)?.iter().map(low_pass).collect();
    let window = count(WINDOW_SECONDS);
    let levels: Vec<f32> = lows.chunks(window).map(root_mean_square).collect();
    let windows_to = |sample: usize| sample.saturating_sub(first) / window;
    // The last vowel, and not an earlier syllable, whose fall might be only a consonant's closure.
    let earliest = windows_to(due.saturating_sub(count(EARLIEST_SECONDS)));
    let peak = levels.iter().take(windows_to(due)).copied().fold(0.0, f32::max);
    let is_loud = |index: &usize| levels[*index] > peak / 3.0;
    let last_loud = (0..windows_to(due).min(levels.len())).rfind(is_loud)?;
    let stopped = (last_loud.max(earliest)..levels.len()).find(|index| levels[*index] < peak * STOPPED_SHARE)?;
    Some(first + stopped * window)
}
