//! The operating system's own voices. They speak live, and give neither samples nor timings.

use super::Request;
use anyhow::Result;
use std::sync::mpsc::{Sender, channel};

/// A thread that owns the speech service, which is not thread-safe.
pub struct SystemVoice {
    /// `None` hushes it.
    orders: Sender<Option<Request>>,
}

impl SystemVoice {
    pub fn start() -> Result<Self> {
        let (sender, orders) = channel();
        let (report, started) = channel();
        std::thread::spawn(move || match service::Service::open() {
            Ok(mut service) => {
                report.send(Ok(())).ok();
                for order in orders {
                    if let Err(error) = service.obey(order) {
                        crate::storage::warn(format!("the system voice failed: {error}"));
                    }
                }
            }
            Err(error) => drop(report.send(Err(error))),
        });
        started.recv()?.map(|()| Self { orders: sender })
    }

    pub fn say(&self, request: &Request) {
        self.orders.send(Some(request.clone())).ok();
    }

    pub fn hush(&self) {
        self.orders.send(None).ok();
    }
}

#[cfg(feature = "system-voice")]
mod service {
    use super::Request;
    use crate::vocabulary::{mix, stable_hash};
    use anyhow::{Result, anyhow};

    // What we take the service's ranges to reach, each way from its normal.
    const PITCH_REACH_SEMITONES: f32 = 8.0;
    const VOLUME_REACH_DECIBELS: f32 = 24.0;
    const ORDINARY_SOUNDS_A_SECOND: f32 = 12.0;
    /// Its fastest and slowest cannot be understood, so only this share of its range of rates is used.
    const RATE_RANGE_SHARE: f32 = 0.3;

    pub struct Service {
        tts: tts::Tts,
        voices: Vec<tts::Voice>,
    }

    impl Service {
        pub fn open() -> Result<Self> {
            let remedy = "on Linux, install speech-dispatcher and speech-dispatcher-espeak-ng; or use --voice espeak";
            let tts = tts::Tts::default()
                .map_err(|error| anyhow!("the system's speech service does not answer ({error}): {remedy}"))?;
            // The crate panics on a voice whose language tag it cannot parse.
            let listed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| tts.voices().unwrap_or_default()));
            Ok(Self { voices: listed.unwrap_or_default(), tts })
        }

        /// Speaks a request, or with none falls silent.
        pub fn obey(&mut self, order: Option<Request>) -> Result<(), tts::Error> {
            let Some(request) = order else { return self.tts.stop().map(drop) };
            let speaks = |voice: &&tts::Voice| voice.language().as_str().starts_with(&request.voice.language);
            let fitting: Vec<_> = self.voices.iter().filter(speaks).collect();
            let named = self.voices.iter().find(|voice| voice.name().eq_ignore_ascii_case(&request.voice.name));
            let drawn = fitting.get(stable_hash(0, &[&request.voice.name]) as usize % fitting.len().max(1));
            named.or(drawn.copied()).map(|voice| self.tts.set_voice(voice)).transpose()?;
            let tts = &mut self.tts;
            let note = request.notes.get(request.notes.len() / 2).copied();
            let towards = |normal: f32, low: f32, high: f32, share: f32| {
                mix(normal, if share < 0.0 { low } else { high }, share.abs().min(1.0))
            };
            if let Some(note) = note.filter(|_| tts.supported_features().pitch && tts.supported_features().volume) {
                tts.set_pitch(towards(
                    tts.normal_pitch(),
                    tts.min_pitch(),
                    tts.max_pitch(),
                    note.semitones / PITCH_REACH_SEMITONES,
                ))?;
                tts.set_volume(towards(
                    tts.normal_volume(),
                    tts.min_volume(),
                    tts.max_volume(),
                    note.decibels / VOLUME_REACH_DECIBELS,
                ))?;
            }
            if tts.supported_features().rate {
                let pace =
                    request.notes.len() as f32 / request.length().secs().max(0.1) / ORDINARY_SOUNDS_A_SECOND - 1.0;
                tts.set_rate(towards(
                    tts.normal_rate(),
                    tts.min_rate(),
                    tts.max_rate(),
                    (pace * 0.5).clamp(-RATE_RANGE_SHARE, RATE_RANGE_SHARE),
                ))?;
            }
            tts.speak(request.text.replace(char::is_control, " "), false).map(drop)
        }
    }
}

#[cfg(not(feature = "system-voice"))]
mod service {
    use super::Request;
    use anyhow::Result;

    pub enum Service {}

    impl Service {
        pub fn open() -> Result<Self> {
            anyhow::bail!("this build has no system voices: build it with the system-voice feature")
        }

        pub fn obey(&mut self, _: Option<Request>) -> Result<()> {
            match *self {}
        }
    }
}
