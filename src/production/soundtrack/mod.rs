//! The mix: every sound of a take, at its time and in its place.
//!
//! `placing` lists the sounds. Each is made only when its time is near, and let go once it has passed.

mod placing;

use crate::take::Take;
use crate::vocabulary::Millis;
use crate::voice::{CastVoice, SAMPLE_RATE, Voices};
use anyhow::Result;
use arc_swap::ArcSwapOption;
use placing::Placed;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Above this share of full scale the mix is squeezed, so that it never passes the ceiling.
const KNEE: f32 = 0.6;
const CEILING: f32 = 0.97;

pub struct Soundtrack {
    pub take: Arc<Take>,
    pub voices: Arc<Voices>,
    /// In order of their starts.
    sounds: Vec<Sound>,
    /// The most samples that any of them has.
    longest: i64,
}

struct Sound {
    placed: Placed,
    /// Empty until it is made. One thread fills it while another mixes.
    made: ArcSwapOption<Vec<f32>>,
}

impl Sound {
    fn overlaps(&self, samples: &Range<i64>) -> bool {
        self.placed.samples.start < samples.end && self.placed.samples.end > samples.start
    }

    fn is_ready(&self) -> bool {
        self.made.load().is_some()
    }
}

pub fn sample_at(Millis(time): Millis) -> i64 {
    time * i64::from(SAMPLE_RATE) / 1000
}

fn limited(sample: f32) -> f32 {
    let room = CEILING - KNEE;
    if sample.abs() <= KNEE { sample } else { sample.signum() * (KNEE + room * ((sample.abs() - KNEE) / room).tanh()) }
}

impl Soundtrack {
    pub fn new(take: Arc<Take>, voices: Arc<Voices>) -> Self {
        let placed = placing::sounds_of(&take, voices.knowledge());
        Self::of(placed, take, voices)
    }

    /// With a character's sounds left out, for the user to make.
    pub fn without(self, name: Option<&str>) -> Self {
        let Self { take, voices, sounds, .. } = self;
        let others =
            sounds.into_iter().map(|sound| sound.placed).filter(|it| name.is_none() || it.actor.as_deref() != name);
        Self::of(others.collect(), take, voices)
    }

    /// A soundtrack of nothing but one voice, saying a text plainly from its first sample on.
    pub fn sample(&self, voice: &CastVoice, text: &str) -> Result<Self> {
        self.voices.prepare(voice)?;
        let said = self.voices.read_aloud(voice, text, &Default::default())?;
        let sample = Self::of(placing::sample(&said.utterances), self.take.clone(), self.voices.clone());
        sample.render(0..sample.end(), None)?;
        Ok(sample)
    }

    fn of(mut placed: Vec<Placed>, take: Arc<Take>, voices: Arc<Voices>) -> Self {
        placed.sort_by_key(|placed| placed.samples.start);
        let longest = placed.iter().map(|placed| placed.samples.end - placed.samples.start).max().unwrap_or(0);
        let sounds = placed.into_iter().map(|placed| Sound { placed, made: ArcSwapOption::empty() }).collect();
        Self { take, voices, sounds, longest }
    }

    /// The sample after its last sound.
    pub fn end(&self) -> i64 {
        self.sounds.iter().map(|sound| sound.placed.samples.end).max().unwrap_or(0)
    }

    fn during(&self, samples: Range<i64>) -> impl Iterator<Item = &Sound> {
        let begun = &self.sounds[..self.sounds.partition_point(|sound| sound.placed.samples.start < samples.end)];
        let over = begun.partition_point(|sound| sound.placed.samples.start + self.longest <= samples.start);
        begun[over..].iter().filter(move |sound| sound.overlaps(&samples))
    }

    pub fn is_ready(&self, samples: Range<i64>) -> bool {
        self.during(samples).all(Sound::is_ready)
    }

    /// How much of a span's sound is ready, from 0 to 1.
    pub fn share_ready(&self, samples: Range<i64>) -> f32 {
        let length = |sound: &Sound| sound.placed.samples.end - sound.placed.samples.start;
        let all: i64 = self.during(samples.clone()).map(length).sum();
        let missing: i64 = self.during(samples).filter(|sound| !sound.is_ready()).map(length).sum();
        1.0 - missing as f32 / all.max(1) as f32
    }

    /// Takes over the sounds that another has ready, so that a new take plays on without a break.
    pub fn inherit(&self, earlier: &Self) {
        if !Arc::ptr_eq(&self.voices, &earlier.voices) {
            return;
        }
        for old in earlier.sounds.iter().filter(|old| old.is_ready()) {
            for new in self.sounds.iter().filter(|new| new.placed.sounds_like(&old.placed)) {
                new.made.store(old.made.load_full());
            }
        }
    }

    /// The sounds of a span that are not ready. Those outside it are let go, so that memory stays flat.
    fn missing(&self, samples: Range<i64>) -> Vec<&Sound> {
        for sound in self.sounds.iter().filter(|sound| !sound.overlaps(&samples) && sound.is_ready()) {
            sound.made.store(None);
        }
        self.during(samples).filter(|sound| !sound.is_ready()).collect()
    }

    fn prepare(&self, sound: &Sound) -> Result<()> {
        let made = sound.placed.make(&self.voices);
        // A sound that fails is silent from then on, and not tried again and again.
        sound.made.store(Some(Arc::new(made.as_deref().unwrap_or_default().to_vec())));
        made.map(drop)
    }

    /// Makes the first sound of a span that is not ready, and says whether there was one.
    pub fn prepare_next(&self, samples: Range<i64>) -> Result<bool> {
        self.missing(samples).first().map_or(Ok(false), |sound| self.prepare(sound).map(|()| true))
    }

    /// Fills `frames` with left and right from the sample `start` on, of the sounds that are ready: of one actor
    /// alone, if one is named.
    pub fn mix_into(&self, frames: &mut [[f32; 2]], start: i64, actor: Option<&str>) {
        frames.fill([0.0; 2]);
        for Sound { placed, made } in self.during(start..start + frames.len() as i64) {
            let made = made.load();
            let Some(made) = made.as_deref().filter(|_| actor.is_none() || actor == placed.actor.as_deref()) else {
                continue;
            };
            let left_gain = (1.0 - placed.pan).sqrt();
            let right_gain = (1.0 + placed.pan).sqrt();
            let frames_before = (placed.samples.start - start).max(0) as usize;
            let samples_past = (start - placed.samples.start).max(0) as usize;
            for ([left, right], sample) in frames.iter_mut().skip(frames_before).zip(made.iter().skip(samples_past)) {
                *left += sample * left_gain;
                *right += sample * right_gain;
            }
        }
        for sample in frames.as_flattened_mut() {
            *sample = limited(*sample);
        }
    }

    pub fn mix(&self, samples: Range<i64>, actor: Option<&str>) -> Vec<[f32; 2]> {
        let mut frames = vec![[0.0; 2]; (samples.end - samples.start).max(0) as usize];
        self.mix_into(&mut frames, samples.start, actor);
        frames
    }

    /// The mix of a span, making the sounds that it needs.
    pub fn render(&self, samples: Range<i64>, actor: Option<&str>) -> Result<Vec<[f32; 2]>> {
        let missing = self.missing(samples.clone());
        let next = AtomicUsize::new(0);
        let work = || {
            while let Some(sound) = missing.get(next.fetch_add(1, Ordering::Relaxed)) {
                self.prepare(sound)?;
            }
            anyhow::Ok(())
        };
        // One phrase alone does not keep two cores busy.
        std::thread::scope(|scope| {
            let helper = scope.spawn(work);
            work().and(helper.join().unwrap_or_else(|_| Err(anyhow::anyhow!("synthesis failed"))))
        })?;
        Ok(self.mix(samples, actor))
    }
}
