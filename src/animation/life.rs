//! Breath and sway: a living body is never still.

use crate::vocabulary::{Control, Control::*, Pose, drift, mix, scatter};

const BREATHS_A_MINUTE: f64 = 14.0;
/// Each control's sway at rest and while speaking, and its swings a second.
const SWAY: [(Control, f32, f32, f64); 8] = [
    (HeadYaw, 1.1, 2.4, 0.55),
    (HeadPitch, 0.8, 1.6, 0.7),
    (HeadRoll, 1.2, 2.2, 0.45),
    (TorsoRoll, 0.7, 1.0, 0.22),
    (TorsoLean, 0.5, 0.9, 0.27),
    (TorsoYaw, 1.0, 1.5, 0.2),
    (BrowInnerUp, 0.04, 0.09, 0.8),
    (MouthDimpleLeft, 0.06, 0.0, 0.3),
];

pub fn add(pose: &mut Pose, time: f64, stream: u64, speaking: f32) {
    let breaths = time * BREATHS_A_MINUTE / 60.0 + f64::from(scatter(stream, 1) + 0.25 * drift(stream, time * 0.1));
    pose[Chest] += mix(0.3, 0.12, speaking) * (breaths * std::f64::consts::TAU).sin() as f32;
    for (control, resting, talking, pace) in SWAY {
        pose[control] += mix(resting, talking, speaking) * drift(stream ^ (control as u64 * 7919), time * pace);
    }
}
