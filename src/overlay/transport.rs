//! The playhead and the sound. The sound leads where there is any; with no audio device the clock does.

use super::mix::Mix;
use super::state::OverlayState;
use crate::production::{Soundtrack, sample_at};
use crate::storage::warn;
use crate::take::Take;
use crate::vocabulary::Millis;
use crate::voice::{SAMPLE_RATE, SystemVoice};
use arc_swap::ArcSwapOption;
use bevy::audio::AddAudioSource;
use bevy::prelude::*;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

/// Speech is synthesised this far ahead of the playhead.
const AHEAD: Millis = Millis(20_000);
/// The playhead runs only while this much of it is ready. No phrase begins further before its line.
const LEAD: Millis = Millis(200);
/// With nothing to synthesise, the thread looks again after this long.
const IDLE_WAIT: Duration = Duration::from_millis(15);
/// What is handed to the audio device is heard about this much later.
const LATENCY_SECONDS: f64 = 0.03;
/// A device that has taken nothing after this long is not there.
const DEVICE_PATIENCE: Millis = Millis(2000);
/// A frame that took longer was a stall, and the playhead does not jump over it.
const LONGEST_FRAME_SECONDS: f64 = 0.25;
/// The device takes sound in bursts, so each frame closes only this share of the clock's gap to it, unless that is wide.
const STEERING_SHARE: f64 = 0.15;
const WIDE_GAP_SECONDS: f64 = 0.15;

/// Without a sound card ALSA prints a page of its own errors. We say it in one line, when it matters.
pub fn hush_alsa() {
    #[cfg(target_os = "linux")]
    {
        extern "C" fn ignore() {}
        unsafe extern "C" {
            fn snd_lib_error_set_handler(handler: extern "C" fn()) -> std::ffi::c_int;
        }
        // SAFETY: Bevy's audio links ALSA, and in C's convention a function may ignore its arguments.
        unsafe { snd_lib_error_set_handler(ignore) };
    }
}

pub fn plugin(app: &mut App) {
    let wanted: Arc<ArcSwapOption<WantedSpeech>> = Arc::default();
    app.add_audio_source::<Mix>().insert_resource(Transport { wanted: wanted.clone(), sounding: None, system: None });
    std::thread::spawn(move || {
        loop {
            match wanted.load_full().map(|wanted| wanted.soundtrack.prepare_next(wanted.samples.clone())) {
                Some(Ok(true)) => {}
                Some(Err(error)) => warn(format!("a phrase is silent: {error:#}")),
                _ => std::thread::sleep(IDLE_WAIT),
            }
        }
    });
}

/// What the synthesising thread is to keep ready.
struct WantedSpeech {
    soundtrack: Arc<Soundtrack>,
    samples: Range<i64>,
}

#[derive(Resource)]
pub struct Transport {
    wanted: Arc<ArcSwapOption<WantedSpeech>>,
    sounding: Option<Sounding>,
    pub system: Option<SystemVoice>,
}

struct Sounding {
    player: Entity,
    mix: Mix,
    /// The count of seeks when it began.
    seeks: u32,
}

pub fn advance(
    mut commands: Commands,
    clock: Res<Time<Real>>,
    mut overlay: ResMut<OverlayState>,
    mut transport: ResMut<Transport>,
    mut mixes: ResMut<Assets<Mix>>,
) {
    let Transport { wanted, sounding, system } = &mut *transport;
    let snapshot = overlay.shown();
    let soundtrack = &snapshot.soundtrack;
    let before = overlay.now();
    let seeks = overlay.playback.seeks;
    let samples = sample_at(before)..sample_at(before + AHEAD);
    wanted.store(Some(Arc::new(WantedSpeech { soundtrack: soundtrack.clone(), samples })));

    // The picture waits for a voice that is not ready, so that no line is seen unheard.
    let is_waiting = overlay.playback.playing && !soundtrack.is_ready(sample_at(before)..sample_at(before + LEAD));
    let runs = overlay.playback.playing && !is_waiting;
    let is_stale = |sounding: &Sounding| sounding.seeks != seeks || !Arc::ptr_eq(&sounding.mix.soundtrack, soundtrack);
    if let Some(stopped) = sounding.take_if(|sounding| !runs || is_stale(sounding)) {
        commands.entity(stopped.player).despawn();
        if let Some(voice) = system.as_ref().filter(|_| !is_waiting) {
            voice.hush();
        }
    }
    if !runs {
        return;
    }

    let Sounding { mix, .. } = sounding.get_or_insert_with(|| {
        let mix = Mix::new(soundtrack.clone(), sample_at(before));
        let player = commands.spawn(AudioPlayer(mixes.add(mix.clone()))).id();
        Sounding { player, mix, seeks }
    });
    let position = Some(mix.position()).filter(|position| *position != mix.from);
    if position.is_none() && sample_at(before - DEVICE_PATIENCE) > mix.from && system.is_none() {
        warn("no sound device answers, so the scene plays silently");
    }
    let by_clock = overlay.playback.time + clock.delta_secs_f64().min(LONGEST_FRAME_SECONDS);
    let time = position.map_or(by_clock, |position| steered(by_clock, position));
    overlay.playback.time = time.max(overlay.playback.time);
    if let Some(voice) = system {
        say_what_begins(voice, &snapshot.take, before..overlay.now());
    }
    loop_or_stop(&mut overlay, snapshot.take.duration.seconds());
}

/// The clock's time, moved towards that of the sample which the device has reached.
fn steered(by_clock: f64, position: i64) -> f64 {
    let gap = position as f64 / f64::from(SAMPLE_RATE) - LATENCY_SECONDS - by_clock;
    by_clock + if gap.abs() > WIDE_GAP_SECONDS { gap } else { gap * STEERING_SHARE }
}

fn say_what_begins(voice: &SystemVoice, take: &Take, passed: Range<Millis>) {
    for line in take.lines.iter().filter(|line| line.end > passed.start && line.start < passed.end + LEAD) {
        for utterance in line.utterances.iter().filter(|utterance| passed.contains(&utterance.start)) {
            voice.say(&utterance.request);
        }
    }
}

fn loop_or_stop(overlay: &mut OverlayState, end: f64) {
    match overlay.playback.looped {
        Some((from, to)) if overlay.playback.time >= to.min(end) => overlay.seek(from),
        _ if overlay.playback.time >= end => {
            overlay.seek(end);
            overlay.playback.playing = overlay.takes.is_partial;
        }
        _ => {}
    }
}
