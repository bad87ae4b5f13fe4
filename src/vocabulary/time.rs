//! Time as a whole number of milliseconds, written to files as seconds.

use serde::{Deserialize, Serialize};
use std::ops::{Add, AddAssign, Sub};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "f64", into = "f64")]
pub struct Millis(pub i64);

impl Millis {
    pub const ZERO: Self = Self(0);

    pub fn from_seconds(seconds: impl Into<f64>) -> Self {
        // A year is beyond any film, and leaves sums far from overflowing.
        Self((seconds.into().clamp(-3.2e7, 3.2e7) * 1000.0).round() as i64)
    }

    pub fn seconds(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    /// For lengths and other small spans.
    pub fn secs(self) -> f32 {
        self.seconds() as f32
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self::from_seconds(self.seconds() * f64::from(factor))
    }
}

impl From<f64> for Millis {
    fn from(seconds: f64) -> Self {
        Self::from_seconds(seconds)
    }
}

impl From<Millis> for f64 {
    fn from(time: Millis) -> Self {
        time.seconds()
    }
}

impl Add for Millis {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Millis {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sub for Millis {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}
