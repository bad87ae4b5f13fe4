//! The playhead and the sound. The sound leads while a device takes it, and otherwise the clock does.

use super::buffering::{Buffering, LEAD};
use super::device_clock::{Device, DeviceClock};
use super::mix::Mix;
use super::state::OverlayState;
use crate::production::{Soundtrack, sample_at};
use crate::storage::warn;
use crate::take::Take;
use crate::vocabulary::Millis;
use crate::voice::SystemVoice;
use arc_swap::ArcSwapOption;
use bevy::audio::AddAudioSource;
use bevy::prelude::*;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

/// Speech is synthesised this far ahead of the playhead.
const AHEAD: Millis = Millis(60_000);
/// A shorter wait is only the cache being read, and is not shown.
const WAIT_SHOWN_SECONDS: f64 = 0.25;
/// With nothing to synthesise, the thread looks again after this long.
const IDLE_WAIT: Duration = Duration::from_millis(15);
/// A frame that took longer was a stall, and the playhead does not jump over it.
const LONGEST_FRAME_SECONDS: f64 = 0.25;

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
    app.add_audio_source::<Mix>().insert_resource(Transport { wanted: wanted.clone(), ..default() });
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

#[derive(Resource, Default)]
pub struct Transport {
    wanted: Arc<ArcSwapOption<WantedSpeech>>,
    sounding: Option<Sounding>,
    pub system: Option<SystemVoice>,
    waiting: Waiting,
}

#[derive(Default)]
struct Waiting {
    buffering: Buffering,
    /// The count of seeks when it began.
    seeks: u32,
    /// How long the present wait has lasted.
    seconds: f64,
}

struct Sounding {
    player: Entity,
    mix: Mix,
    device_clock: DeviceClock,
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
    let Transport { wanted, sounding, system, waiting } = &mut *transport;
    let snapshot = overlay.shown();
    let soundtrack = &snapshot.soundtrack;
    let before = overlay.now();
    let seeks = overlay.playback.seeks;
    let samples = sample_at(before)..sample_at(before + AHEAD);
    wanted.store(Some(Arc::new(WantedSpeech { soundtrack: soundtrack.clone(), samples })));

    // The picture waits for a voice that is not ready, so that no line is seen unheard.
    if waiting.seeks != seeks {
        *waiting = Waiting { seeks, ..default() };
    }
    let progress = if overlay.playback.playing { waiting.buffering.wait(soundtrack, before) } else { None };
    let is_waiting = progress.is_some();
    waiting.seconds = if is_waiting { waiting.seconds + clock.delta_secs_f64() } else { 0.0 };
    overlay.playback.waiting = progress.filter(|_| waiting.seconds > WAIT_SHOWN_SECONDS);
    let runs = overlay.playback.playing && !is_waiting;
    let is_stale = |sounding: &Sounding| {
        sounding.seeks != seeks
            || sounding.device_clock.device == Device::Returned
            || !Arc::ptr_eq(&sounding.mix.soundtrack, soundtrack)
    };
    if let Some(stopped) = sounding.take_if(|sounding| !runs || is_stale(sounding)) {
        commands.entity(stopped.player).despawn();
        if let Some(voice) = system.as_ref().filter(|_| !is_waiting) {
            voice.hush();
        }
    }
    if !runs {
        return;
    }

    let Sounding { mix, device_clock, .. } = sounding.get_or_insert_with(|| {
        let mix = Mix::new(soundtrack.clone(), sample_at(before));
        let player = commands.spawn(AudioPlayer(mixes.add(mix.clone()))).id();
        Sounding { player, device_clock: DeviceClock::new(mix.from), mix, seeks }
    });
    let frame_seconds = clock.delta_secs_f64().min(LONGEST_FRAME_SECONDS);
    overlay.playback.time = device_clock.advance(overlay.playback.time, frame_seconds, mix.position());
    overlay.playback.is_silent = device_clock.device == Device::Silent && system.is_none();
    if overlay.playback.is_silent {
        warn("no sound device answers, so the scene plays silently");
    }
    if let Some(voice) = system {
        say_what_begins(voice, &snapshot.take, snapshot.options.me.as_ref(), before..overlay.now());
    }
    loop_or_stop(&mut overlay, snapshot.take.duration.seconds());
}

fn say_what_begins(voice: &SystemVoice, take: &Take, me: Option<&String>, passed: Range<Millis>) {
    let lines = take.lines.iter().filter(|line| line.end > passed.start && line.start < passed.end + LEAD);
    let lines = lines.filter(|line| Some(&line.read.speaker) != me);
    let told = take.narration.iter().filter(|told| told.end > passed.start && told.start < passed.end + LEAD);
    let utterances = lines.flat_map(|line| &line.utterances).chain(told.flat_map(|told| &told.utterances));
    for utterance in utterances.filter(|utterance| passed.contains(&utterance.start)) {
        voice.say(&utterance.request);
    }
}

fn loop_or_stop(overlay: &mut OverlayState, end: f64) {
    if let Some((_, back)) = overlay.playback.stops_at.filter(|(stop, _)| overlay.playback.time >= stop.min(end)) {
        overlay.playback.playing = false;
        return overlay.seek(back);
    }
    match overlay.playback.looped {
        Some((from, to)) if overlay.playback.time >= to.min(end) => overlay.seek(from),
        _ if overlay.playback.time >= end => {
            overlay.seek(end);
            overlay.playback.playing = overlay.takes.is_partial;
        }
        _ => {}
    }
}
