//! One face as Live Link Face's CSV.

use crate::animation::Animator;
use crate::capture::Rate;
use crate::vocabulary::{Control::*, *};
use anyhow::Result;

pub fn csv(animator: &Animator, actor: &str, rate: Rate) -> Result<Vec<u8>> {
    let shapes = Control::shapes().iter().map(|shape| format!("{shape:?}"));
    let turns = ["Head", "LeftEye", "RightEye"]
        .into_iter()
        .flat_map(|part| ["Yaw", "Pitch", "Roll"].map(|axis| format!("{part}{axis}")));
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(["Timecode".to_owned(), "BlendShapeCount".to_owned()].into_iter().chain(shapes).chain(turns))?;
    let frames_a_second = (rate.per_second().round() as u64).max(1);
    for frame in 0..rate.frame_at(animator.take.duration.seconds()) {
        let (pose, seconds) = (animator.pose(actor, rate.time_of(frame)), frame / frames_a_second);
        writer.write_field(format!(
            "{:02}:{:02}:{:02}:{:02}.000",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60,
            frame % frames_a_second
        ))?;
        writer.write_field("61")?;
        // The app's signs, which docs/formats.md gives.
        let head = [-pose[HeadYaw] - pose[TorsoYaw], pose[HeadPitch], -pose[HeadRoll]];
        let eye = [-pose[EyeYaw], -pose[EyePitch], 0.0];
        for value in Control::shapes()
            .iter()
            .map(|shape| pose[*shape])
            .chain([head, eye, eye].as_flattened().iter().map(|degrees| degrees.to_radians()))
        {
            writer.write_field(decimal(value))?;
        }
        writer.write_record(None::<&[u8]>)?;
    }
    Ok(writer.into_inner()?)
}

/// Four decimals of a value below 10. A film has millions, and the standard formatter would take most of the time.
fn decimal(value: f32) -> Vec<u8> {
    let whole = (value.abs() * 1e4).round() as u32;
    let digit = |place: u32| b'0' + (whole / place % 10) as u8;
    [b'-', digit(10_000), b'.', digit(1000), digit(100), digit(10), digit(1)][usize::from(value >= 0.0 || whole == 0)..]
        .to_vec()
}
