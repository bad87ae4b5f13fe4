//! The mix as the audio device takes it. That thread must never wait, so nothing here locks or allocates.

use crate::production::Soundtrack;
use crate::voice::SAMPLE_RATE;
use bevy::audio::{Decodable, Source};
use bevy::prelude::{Asset, TypePath};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

/// About 12 ms are mixed at a time.
const BLOCK_FRAMES: usize = 256;
const CHANNELS: usize = 2;

/// The mix from a sample on.
#[derive(Asset, TypePath, Clone)]
pub struct Mix {
    pub soundtrack: Arc<Soundtrack>,
    pub from: i64,
    position: Arc<AtomicI64>,
}

impl Mix {
    pub fn new(soundtrack: Arc<Soundtrack>, from: i64) -> Self {
        Self { soundtrack, from, position: Arc::new(from.into()) }
    }

    /// The first sample that the device has not taken.
    pub fn position(&self) -> i64 {
        self.position.load(Ordering::Relaxed)
    }
}

/// Left and right in turn.
pub struct MixSamples {
    mix: Mix,
    block: [[f32; CHANNELS]; BLOCK_FRAMES],
    /// How many of the block's samples have been taken.
    taken: usize,
}

impl Decodable for Mix {
    type DecoderItem = f32;
    type Decoder = MixSamples;

    fn decoder(&self) -> MixSamples {
        MixSamples { mix: self.clone(), block: [[0.0; CHANNELS]; BLOCK_FRAMES], taken: CHANNELS * BLOCK_FRAMES }
    }
}

impl Iterator for MixSamples {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.taken == CHANNELS * BLOCK_FRAMES {
            let start = self.mix.position.fetch_add(BLOCK_FRAMES as i64, Ordering::Relaxed);
            self.mix.soundtrack.mix_into(&mut self.block, start, None);
            self.taken = 0;
        }
        let sample = self.block.as_flattened()[self.taken];
        self.taken += 1;
        Some(sample)
    }
}

impl Source for MixSamples {
    fn current_frame_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> u16 {
        CHANNELS as u16
    }

    fn sample_rate(&self) -> u32 {
        SAMPLE_RATE
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
