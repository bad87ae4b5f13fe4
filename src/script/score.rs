//! A performance that is written out movement by movement, as BML is, and not left to the actors.

use std::ops::Range;

#[derive(Debug, Clone, Default)]
pub struct Score {
    pub behaviours: Vec<Behaviour>,
    pub ties: Vec<Tie>,
}

#[derive(Debug, Clone)]
pub struct Behaviour {
    pub actor: String,
    pub conduct: Conduct,
    /// It stays after its end, until something replaces it.
    pub lasts: bool,
    pub span: Range<usize>,
}

#[derive(Debug, Clone)]
pub enum Conduct {
    /// The line of this number.
    Say(usize),
    /// Clips with their strengths, played together this many times.
    Play(Vec<(String, f32)>, u32),
    /// A character, an object or the camera, and degrees to the left of and above it.
    Look(String, (f32, f32)),
    /// It only takes this many seconds, and others may be timed by it.
    Wait(f32),
}

/// A point within a behaviour.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Point {
    /// From 0 at its start to 1 at its end.
    Share(f32),
    /// Just before a word of a line.
    Word(usize),
}

/// Seconds after a point of a behaviour or, with none, after the start of the whole.
#[derive(Debug, Clone, Copy)]
pub struct Instant {
    pub of: Option<(usize, Point)>,
    pub offset: f64,
}

/// `later` comes no sooner than `earlier` or, if they are `together`, at the same time.
#[derive(Debug, Clone)]
pub struct Tie {
    pub earlier: Instant,
    pub later: Instant,
    pub together: bool,
    pub span: Range<usize>,
}

/// The gaze targets that mean the viewer.
pub const VIEWER: [&str; 5] = ["camera", "user", "viewer", "audience", "front"];
