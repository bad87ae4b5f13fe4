//! With `GREENROOM_STATS` set, the window reports its speed on standard error.

use super::state::OverlayState;
use bevy::prelude::*;

/// Seconds of playing over which a frame rate is taken.
const STRETCH: f64 = 5.0;

pub fn plugin(app: &mut App) {
    if std::env::var_os("GREENROOM_STATS").is_some() {
        app.add_systems(Last, report);
    }
}

#[derive(Default)]
struct FrameCount {
    has_spoken: bool,
    frames: u32,
    seconds: f64,
}

fn report(overlay: Res<OverlayState>, clock: Res<Time<Real>>, mut count: Local<FrameCount>) {
    if !count.has_spoken && overlay.shown().take.lines.first().is_some_and(|line| line.start <= overlay.now()) {
        count.has_spoken = true;
        eprintln!("first line");
    } else if count.has_spoken && overlay.playback.playing {
        count.frames += 1;
        count.seconds += clock.delta_secs_f64();
    }
    if count.seconds >= STRETCH {
        eprintln!("{:.1} fps at {:.1} s", f64::from(count.frames) / count.seconds, overlay.playback.time);
        count.frames = 0;
        count.seconds = 0.0;
    }
}
