//! Seeded random streams that are the same on every machine.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub struct Chance(ChaCha8Rng);

/// FNV-1a with a final mix. The standard hasher may change between Rust releases, and takes must not.
pub fn stable_hash(seed: u64, parts: &[&str]) -> u64 {
    let bytes = parts.iter().flat_map(|part| part.bytes().chain([0xff]));
    scramble(bytes.fold(0xcbf2_9ce4_8422_2325 ^ scramble(seed), |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    }))
}

fn scramble(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// A value in −1 to 1 for each whole `step` of a stream, in any order.
pub fn scatter(stream: u64, step: i64) -> f32 {
    let bits = scramble(stream.wrapping_add((step as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    (bits >> 40) as f32 / (1 << 23) as f32 - 1.0
}

/// Smooth noise in −1 to 1, with one swing for each unit of `at`.
pub fn drift(stream: u64, at: f64) -> f32 {
    let step = at.floor() as i64;
    super::mix(scatter(stream, step), scatter(stream, step + 1), super::ease(0.0, 1.0, (at - at.floor()) as f32))
}

impl Chance {
    pub fn new(seed: u64, parts: &[&str]) -> Self {
        Self(ChaCha8Rng::seed_from_u64(stable_hash(seed, parts)))
    }

    /// The seed of a further stream.
    pub fn seed(&mut self) -> u64 {
        const SEEDS: f32 = 1e7;
        self.between(0.0, SEEDS) as u64
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        super::mix(low, high, self.0.r#gen())
    }

    pub fn happens(&mut self, probability: f32) -> bool {
        self.between(0.0, 1.0) < probability
    }

    pub fn normal(&mut self, mean: f32, deviation: f32) -> f32 {
        mean + deviation * self.0.sample::<f32, _>(rand_distr::StandardNormal)
    }

    /// One of a list that is not empty.
    pub fn pick<'a, T>(&mut self, options: &'a [T]) -> &'a T {
        &options[self.0.gen_range(0..options.len() as u32) as usize]
    }

    pub fn weighted<T: Copy>(&mut self, options: &[(T, f32)]) -> Option<T> {
        let mut left = self.between(0.0, options.iter().map(|option| option.1).sum());
        let chosen = options.iter().find(|option| {
            left -= option.1;
            left < 0.0
        });
        chosen.or(options.last()).map(|option| option.0)
    }
}
