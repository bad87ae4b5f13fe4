//! A cue: one timed thing that an actor or the camera does.

use crate::knowledge::{Gesture, is_default};
use crate::vocabulary::{CameraPlace, Channel, Display, Effort, Framing, Influence, Millis, Side, SyncPoint};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// How files name a gaze that is on nothing.
pub const AWAY: &str = "away";
/// A pose or a gaze is reached at the first of these that it has, and let go from the first of those.
pub const ARRIVING: [SyncPoint; 4] =
    [SyncPoint::AttackPeak, SyncPoint::Ready, SyncPoint::StrokeStart, SyncPoint::Stroke];
pub const LETTING_GO: [SyncPoint; 2] = [SyncPoint::Relax, SyncPoint::StrokeEnd];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    pub actor: String,
    #[serde(flatten)]
    pub kind: CueKind,
    pub start: Millis,
    pub end: Millis,
    /// The time of a gesture's apex.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stroke: Option<Millis>,
    pub strength: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub effort: Effort,
    /// A display that is worn and not felt.
    #[serde(default, skip_serializing_if = "is_default")]
    pub put_on: bool,
    /// It comes from the director, and not from the actor alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub directed: bool,
    /// The person from whom a gaze turns away, the other person in a shot, or who or what a gesture is aimed at.
    #[serde(default, skip_serializing_if = "is_default")]
    pub other: Option<String>,
    /// How far a gaze turns away: degrees to the left and up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aside: (f32, f32),
    /// The inner sync points that BML gave it, each with how long after its start it comes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub points: BTreeMap<SyncPoint, Millis>,
    /// The one side of the face that moves, or the hand that leads a gesture: the right, unless given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub side: Option<Side>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub influence: Option<Influence>,
    /// Where a shot is taken from, if the director has said.
    #[serde(default, skip_serializing_if = "is_default")]
    pub camera: Option<CameraPlace>,
}

/// What a cue does. Files write it as a `channel` and a `name`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "WrittenKind", into = "WrittenKind")]
pub enum CueKind {
    /// The line of that number is said.
    Speech {
        line: usize,
    },
    /// The face shows a feeling, by the clip of the display's name.
    Display(Display),
    /// Any other clip of the knowledge.
    Clip {
        channel: Channel,
        name: String,
    },
    Gaze(GazeTarget),
    /// A shot of the cue's actor.
    Shot(Framing),
    /// The gesture of that name in the knowledge.
    Gesture(String),
    /// Sitting, standing, turning or walking. It only names what the actor's mark does.
    Body(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum GazeTarget {
    Away,
    /// A character or a prop, by name.
    At(String),
}

#[derive(Serialize, Deserialize)]
struct WrittenKind {
    channel: Channel,
    name: String,
}

impl CueKind {
    /// The kind that a file's channel and name stand for. A speech must be named `line N`.
    pub fn named(channel: Channel, name: &str) -> Option<Self> {
        Some(match channel {
            Channel::Speech => Self::Speech { line: name.strip_prefix("line ")?.parse().ok()? },
            Channel::Gaze if name == AWAY => Self::Gaze(GazeTarget::Away),
            Channel::Gaze => Self::Gaze(GazeTarget::At(name.to_owned())),
            Channel::Camera => Self::Shot(name.parse().unwrap_or(Framing::Establishing)),
            Channel::Gesture => Self::Gesture(name.to_owned()),
            Channel::Body => Self::Body(name.to_owned()),
            Channel::Face | Channel::Head | Channel::Torso | Channel::Blink => Self::playing(channel, name),
        })
    }

    /// The kind that plays a clip.
    pub fn playing(channel: Channel, clip: &str) -> Self {
        match clip.parse::<Display>() {
            Ok(display) if channel == Channel::Face && <&str>::from(display) == clip => Self::Display(display),
            _ => Self::Clip { channel, name: clip.to_owned() },
        }
    }

    pub fn channel(&self) -> Channel {
        match self {
            Self::Speech { .. } => Channel::Speech,
            Self::Display(_) => Channel::Face,
            Self::Clip { channel, .. } => *channel,
            Self::Gaze(_) => Channel::Gaze,
            Self::Shot(_) => Channel::Camera,
            Self::Gesture(_) => Channel::Gesture,
            Self::Body(_) => Channel::Body,
        }
    }

    /// Its name in files and on the timeline.
    pub fn name(&self) -> Cow<'_, str> {
        match self {
            Self::Speech { line } => format!("line {line}").into(),
            Self::Display(display) => <&str>::from(display).into(),
            Self::Clip { name, .. } | Self::Gaze(GazeTarget::At(name)) => name.into(),
            Self::Gesture(name) | Self::Body(name) => name.into(),
            Self::Gaze(GazeTarget::Away) => AWAY.into(),
            Self::Shot(framing) => <&str>::from(framing).into(),
        }
    }

    /// The clip that it plays, if it plays one.
    pub fn clip(&self) -> Option<&str> {
        match self {
            Self::Display(display) => Some(display.into()),
            Self::Clip { name, .. } => Some(name),
            Self::Speech { .. } | Self::Gaze(_) | Self::Shot(_) | Self::Gesture(_) | Self::Body(_) => None,
        }
    }

    /// The gesture that it makes, if it makes one.
    pub fn gesture(&self) -> Option<&str> {
        match self {
            Self::Gesture(name) => Some(name),
            _ => None,
        }
    }
}

impl TryFrom<WrittenKind> for CueKind {
    type Error = String;

    fn try_from(WrittenKind { channel, name }: WrittenKind) -> Result<Self, String> {
        Self::named(channel, &name).ok_or_else(|| format!("`{name}` is no cue of the {channel} channel"))
    }
}

impl From<CueKind> for WrittenKind {
    fn from(kind: CueKind) -> Self {
        Self { channel: kind.channel(), name: kind.name().into_owned() }
    }
}

impl Cue {
    pub fn new(actor: &str, kind: CueKind, start: Millis, end: Millis) -> Self {
        Self {
            actor: actor.to_owned(),
            kind,
            start,
            end,
            stroke: None,
            strength: 1.0,
            effort: Effort::default(),
            put_on: false,
            directed: false,
            other: None,
            aside: (0.0, 0.0),
            points: BTreeMap::new(),
            side: None,
            influence: None,
            camera: None,
        }
    }

    /// A gesture that strikes at a time, with its phases as long as they usually are under an Effort.
    pub fn gesture(actor: &str, gesture: &Gesture, stroke: Millis, effort: Effort) -> Self {
        let start = stroke - Millis::from_seconds(gesture.prepare * effort.slowness());
        let end = stroke + Millis::from_seconds(gesture.hold + gesture.recover * effort.slowness());
        let kind = CueKind::Gesture(gesture.name.clone());
        Self { stroke: Some(stroke), effort, ..Self::new(actor, kind, start, end) }
    }

    /// The same cue at other times. A stroke stays as long after the start, if the cue is long enough.
    pub fn retimed(self, start: Millis, end: Millis) -> Self {
        let stroke = self.stroke.map(|stroke| (start + (stroke - self.start)).min(end));
        Self { start, end, stroke, ..self }
    }

    pub fn times(&mut self) -> Vec<&mut Millis> {
        [&mut self.start, &mut self.end].into_iter().chain(&mut self.stroke).collect()
    }

    /// How long after its start comes the first of some points that it has.
    pub fn first_of(&self, points: &[SyncPoint]) -> Option<Millis> {
        points.iter().find_map(|point| self.points.get(point)).map(|time| (*time).min(self.end - self.start))
    }

    /// Whether a shot closes in on its subject as it goes.
    pub fn pushes_in(&self) -> bool {
        self.effort.advance > 0.0
    }

    pub fn channel(&self) -> Channel {
        self.kind.channel()
    }

    pub fn name(&self) -> Cow<'_, str> {
        self.kind.name()
    }
}
