//! One face as Live Link Face's CSV.

use crate::animation::Animator;
use crate::vocabulary::Control::{self, EyePitch, EyeYaw, HeadPitch, HeadRoll, HeadYaw, TorsoYaw};
use crate::vocabulary::{FrameRate, Millis, Pose, pascal_case};
use anyhow::Result;
use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use std::io::Write;
use std::ops::Range;

pub const VALUE_COUNT: usize = 61;

/// Rows are made on every core, this many at a time.
const BATCH_FRAMES: u64 = 4096;

pub fn write_csv(
    file: &mut impl Write,
    animator: &Animator,
    actor: &str,
    rate: FrameRate,
    span: Range<Millis>,
) -> Result<()> {
    let mut header = vec!["Timecode".to_owned(), "BlendShapeCount".to_owned()];
    header.extend(Control::shapes().iter().map(|shape| pascal_case(shape.into())));
    for joint in ["Head", "LeftEye", "RightEye"] {
        header.extend(["Yaw", "Pitch", "Roll"].map(|axis| format!("{joint}{axis}")));
    }
    let mut heading = csv::Writer::from_writer(Vec::new());
    heading.write_record(header)?;
    file.write_all(&heading.into_inner()?)?;
    let frames = rate.frame_at((span.end - span.start).seconds());
    for first in (0..frames).step_by(BATCH_FRAMES as usize) {
        let batch = first..frames.min(first + BATCH_FRAMES);
        let rows: Vec<Vec<u8>> = batch
            .into_par_iter()
            .map(|frame| row(&animator.pose(actor, span.start.seconds() + rate.time_of(frame)), rate, frame))
            .collect();
        rows.iter().try_for_each(|row| file.write_all(row))?;
    }
    Ok(())
}

/// The shapes, and then the turns of the head and each eye, with the app's signs, which docs/formats.md gives.
pub fn values(pose: &Pose) -> impl Iterator<Item = f32> {
    let head = [-pose[HeadYaw] - pose[TorsoYaw], pose[HeadPitch], -pose[HeadRoll]];
    let eye = [-pose[EyeYaw], -pose[EyePitch], 0.0];
    let turns = [head, eye, eye].into_iter().flatten().map(f32::to_radians);
    Control::shapes().iter().map(|shape| pose[*shape]).chain(turns)
}

/// A row holds only numbers, so nothing in it needs quoting.
fn row(pose: &Pose, rate: FrameRate, frame: u64) -> Vec<u8> {
    let frames_a_second = (rate.per_second().round() as u64).max(1);
    let seconds = frame / frames_a_second;
    let frames = frame % frames_a_second;
    let mut row =
        format!("{:02}:{:02}:{:02}:{frames:02}.000,{VALUE_COUNT}", seconds / 3600, seconds / 60 % 60, seconds % 60)
            .into_bytes();
    for value in values(pose) {
        row.push(b',');
        push_decimal(&mut row, value);
    }
    row.push(b'\n');
    row
}

/// Four decimals of a value below 10. A film has millions, and the standard formatter would take most of the time.
fn push_decimal(row: &mut Vec<u8>, value: f32) {
    let whole = (value.abs() * 1e4).round() as u32;
    let digit = |place: u32| b'0' + (whole / place % 10) as u8;
    let text = [b'-', digit(10_000), b'.', digit(1000), digit(100), digit(10), digit(1)];
    row.extend_from_slice(&text[usize::from(value >= 0.0 || whole == 0)..]);
}
