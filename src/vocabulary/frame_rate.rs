//! Frames a second, as an exact fraction.

use std::ops::RangeInclusive;

const FRAMES_A_SECOND: RangeInclusive<f64> = 0.1..=240.0;
/// NTSC's rates are whole ones, from 24 up, slowed by this factor.
const NTSC_SLOWING: f64 = 1.001;
const LOWEST_NTSC_RATE: f64 = 24.0;
/// A decimal this near an NTSC rate stands for it.
const NTSC_TOLERANCE: f64 = 0.005;
/// A time that misses a frame by no more than this share of it is on that frame.
const ROUNDING_FRAMES: f64 = 1e-6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FrameRate {
    pub frames: u32,
    pub seconds: u32,
}

impl std::str::FromStr for FrameRate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let rate = match text.split_once('/') {
            Some((frames, seconds)) => {
                frames.parse().ok().zip(seconds.parse().ok()).map(|(frames, seconds)| Self { frames, seconds })
            }
            None => text.parse().ok().map(Self::from_decimal),
        };
        rate.filter(|rate| FRAMES_A_SECOND.contains(&rate.per_second()))
            .ok_or("give a rate from 0.1 to 240, such as 24, 29.97 or 24000/1001".to_owned())
    }
}

impl FrameRate {
    pub fn whole(frames: u32) -> Self {
        Self { frames, seconds: 1 }
    }

    /// 23.976, 29.97 and 59.94 stand for their exact fractions.
    fn from_decimal(rate: f64) -> Self {
        let unslowed = (rate * NTSC_SLOWING).round();
        if rate.fract() == 0.0 {
            Self::whole(rate as u32)
        } else if unslowed >= LOWEST_NTSC_RATE && (unslowed / NTSC_SLOWING - rate).abs() < NTSC_TOLERANCE {
            Self { frames: (unslowed * 1000.0) as u32, seconds: 1001 }
        } else {
            Self { frames: (rate * 1000.0).round() as u32, seconds: 1000 }
        }
    }

    pub fn per_second(self) -> f64 {
        f64::from(self.frames) / f64::from(self.seconds)
    }

    pub fn time_of(self, frame: u64) -> f64 {
        frame as f64 * f64::from(self.seconds) / f64::from(self.frames)
    }

    /// The first frame at or after a time.
    pub fn frame_at(self, seconds: f64) -> u64 {
        (seconds * self.per_second() - ROUNDING_FRAMES).ceil().max(0.0) as u64
    }
}
