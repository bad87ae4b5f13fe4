//! With `GREENROOM_STATS` set, the window reports its speed on standard error.

use super::desk::Desk;
use bevy::prelude::*;

/// Seconds of playing over which a frame rate is taken.
const STRETCH: f64 = 5.0;

pub fn plugin(app: &mut App) {
    if std::env::var_os("GREENROOM_STATS").is_some() {
        app.add_systems(Last, report);
    }
}

#[derive(Default)]
struct Tally {
    has_spoken: bool,
    frames: u32,
    seconds: f64,
}

fn report(desk: Res<Desk>, clock: Res<Time<Real>>, mut tally: Local<Tally>) {
    if !tally.has_spoken && desk.shown().take.lines.first().is_some_and(|line| line.start <= desk.now()) {
        tally.has_spoken = true;
        eprintln!("first line");
    } else if tally.has_spoken && desk.playing {
        (tally.frames, tally.seconds) = (tally.frames + 1, tally.seconds + clock.delta_secs_f64());
    }
    if tally.seconds >= STRETCH {
        eprintln!("{:.1} fps at {:.1} s", f64::from(tally.frames) / tally.seconds, desk.time);
        (tally.frames, tally.seconds) = (0, 0.0);
    }
}
