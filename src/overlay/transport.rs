//! The playhead and the sound. The sound leads where there is any; with no audio device the clock does.

use super::state::OverlayState;
use crate::production::{Soundtrack, sample_at};
use crate::storage::warn;
use crate::vocabulary::Millis;
use crate::voice::{SAMPLE_RATE, SystemVoice};
use bevy::audio::{AddAudioSource, Decodable, Source};
use bevy::prelude::*;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Speech is synthesised this far ahead of the playhead.
const AHEAD: Millis = Millis(20_000);
const BLOCK: i64 = 256;
/// What is handed to the audio device is heard about this many seconds later.
const LATENCY: f64 = 0.03;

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
    let wanted: Wanted = Arc::default();
    app.add_audio_source::<Mix>().insert_resource(Transport { wanted: wanted.clone(), sounding: None, system: None });
    std::thread::spawn(move || {
        loop {
            let job = wanted.lock().ok().and_then(|wanted| wanted.clone());
            match job.map(|(soundtrack, now)| soundtrack.prepare_next(sample_at(now)..sample_at(now + AHEAD))) {
                Some(Ok(true)) => {}
                Some(Err(error)) => warn(format!("a phrase is silent: {error:#}")),
                _ => std::thread::sleep(Duration::from_millis(15)),
            }
        }
    });
}

type Wanted = Arc<Mutex<Option<(Arc<Soundtrack>, Millis)>>>;

#[derive(Resource)]
pub struct Transport {
    wanted: Wanted,
    /// The entity that is playing, what it plays, and after which seek it began.
    sounding: Option<(Entity, Mix, u32)>,
    pub system: Option<SystemVoice>,
}

/// The mix from a sample on. `position` counts what the device has taken.
#[derive(Asset, TypePath, Clone)]
pub struct Mix {
    soundtrack: Arc<Soundtrack>,
    from: i64,
    position: Arc<AtomicI64>,
}

pub struct MixSamples(Mix, std::vec::IntoIter<f32>);

impl Decodable for Mix {
    type DecoderItem = f32;
    type Decoder = MixSamples;

    fn decoder(&self) -> MixSamples {
        MixSamples(self.clone(), Vec::new().into_iter())
    }
}

impl Iterator for MixSamples {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.1.len() == 0 {
            let start = self.0.position.fetch_add(BLOCK, Ordering::Relaxed);
            self.1 = self.0.soundtrack.mix(start..start + BLOCK, None).into_flattened().into_iter();
        }
        self.1.next()
    }
}

impl Source for MixSamples {
    fn current_frame_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> u16 {
        2
    }

    fn sample_rate(&self) -> u32 {
        SAMPLE_RATE
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

pub fn advance(
    mut commands: Commands,
    clock: Res<Time<Real>>,
    mut overlay: ResMut<OverlayState>,
    mut transport: ResMut<Transport>,
    mut mixes: ResMut<Assets<Mix>>,
) {
    let (snapshot, before) = (overlay.shown(), overlay.now());
    let soundtrack = &snapshot.soundtrack;
    if let Ok(mut wanted) = transport.wanted.lock() {
        *wanted = Some((soundtrack.clone(), before));
    }
    // The picture waits for a voice that is not ready, so that no line is seen unheard.
    let runs = overlay.playback.playing && soundtrack.is_ready(sample_at(before)..sample_at(before + Millis(200)));
    if let Some((entity, ..)) = transport.sounding.take_if(|(_, mix, seeks)| {
        !runs || *seeks != overlay.playback.seeks || !Arc::ptr_eq(&mix.soundtrack, soundtrack)
    }) {
        commands.entity(entity).despawn();
        transport.system.as_ref().filter(|_| !overlay.playback.playing || runs).inspect(|voice| voice.hush());
    }
    if !runs {
        return;
    }
    let seeks = overlay.playback.seeks;
    let transport = transport.into_inner();
    let (_, mix, _) = transport.sounding.get_or_insert_with(|| {
        let mix = Mix {
            soundtrack: soundtrack.clone(),
            from: sample_at(before),
            position: Arc::new(sample_at(before).into()),
        };
        (commands.spawn(AudioPlayer(mixes.add(mix.clone()))).id(), mix, seeks)
    });
    let (position, by_clock) =
        (mix.position.load(Ordering::Relaxed), overlay.playback.time + clock.delta_secs_f64().min(0.25));
    let by_sound = position as f64 / f64::from(SAMPLE_RATE) - LATENCY;
    if position == mix.from && sample_at(before - Millis(2000)) > mix.from && transport.system.is_none() {
        warn("no sound device answers, so the scene plays silently");
    }
    // The device takes sound in bursts, so the clock is steered towards it and not set by it.
    let steering = if position == mix.from {
        0.0
    } else if (by_sound - by_clock).abs() > 0.15 {
        1.0
    } else {
        0.15
    };
    overlay.playback.time = (by_clock + (by_sound - by_clock) * steering).max(overlay.playback.time);
    if let Some(voice) = &transport.system {
        let lines =
            snapshot.take.lines.iter().filter(|line| line.end > before && line.start < overlay.now() + Millis(200));
        lines
            .flat_map(|line| &line.utterances)
            .filter(|utterance| (before..overlay.now()).contains(&utterance.start))
            .for_each(|utterance| voice.say(&utterance.request));
    }
    let end = snapshot.take.duration.seconds();
    match overlay.playback.looped {
        Some((from, to)) if overlay.playback.time >= to.min(end) => overlay.seek(from),
        _ if overlay.playback.time >= end => {
            overlay.seek(end);
            overlay.playback.playing = overlay.takes.is_partial;
        }
        _ => {}
    }
}
