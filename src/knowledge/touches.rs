//! How hands are laid on another person, on a thing where it lies, or on furniture.

use super::{Knowledge, Openness, is_default};
use crate::vocabulary::named;
use serde::{Deserialize, Serialize};

named! {
    /// What a hand's place is measured from. `Between` is midway between two people, at the height of the waist.
    #[derive(Default)]
    TouchedPart { #[default] Thing, Shoulder, Chest, Back, Belly, Knee, Foot, Head, Between }
}

/// Each triple is out to the hand's own side, up, and onwards in the way from the one who touches to what is touched.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TouchingHand {
    pub on: TouchedPart,
    /// The palm's place, in centimetres.
    pub at: (f32, f32, f32),
    /// The ways that the fingers point, and the palm faces.
    pub fingers: (f32, f32, f32),
    pub palm: (f32, f32, f32),
    /// From 0, a flat hand, to 1, a fist.
    pub curl: f32,
    /// The fingers but the first are closed.
    #[serde(skip_serializing_if = "is_default")]
    pub points: bool,
    /// Degrees by which the elbow is lifted.
    pub elbow: f32,
    /// Centimetres by which the hand swings out on its way, to go round a body.
    pub swings: f32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TouchPose {
    pub name: String,
    /// The leading hand, and any other.
    pub hands: Vec<TouchingHand>,
    /// The same for whoever is touched.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<TouchingHand>,
    /// Centimetres from eyes to eyes: onwards, and to the side so that heads can pass.
    pub apart: f32,
    #[serde(skip_serializing_if = "is_default")]
    pub aside: f32,
    /// It is done from a seat if the other is within this many centimetres.
    pub from_a_seat: f32,
    /// Otherwise the other gets up for it too.
    #[serde(skip_serializing_if = "is_default")]
    pub both_stand: bool,
    /// Centimetres by which the hands go to and fro meanwhile.
    #[serde(skip_serializing_if = "is_default")]
    pub pumps: (f32, f32, f32),
    /// Centimetres from its place at which the hand first waits, before it strikes.
    #[serde(skip_serializing_if = "is_default")]
    pub winds: (f32, f32, f32),
    /// Where the right foot goes, in centimetres from where it stands.
    #[serde(skip_serializing_if = "is_default")]
    pub foot: Option<(f32, f32, f32)>,
    /// It is done from the other's side, and not face to face.
    #[serde(skip_serializing_if = "is_default")]
    pub beside: bool,
    /// The action with which whoever is touched takes it, and whether they give ground.
    #[serde(skip_serializing_if = "is_default")]
    pub reaction: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub drives_back: bool,
    /// How bright it leaves the set, from 0 to 1.
    #[serde(skip_serializing_if = "is_default")]
    pub lights: Option<f32>,
    /// How it leaves the door, the drawer or the cupboard.
    #[serde(skip_serializing_if = "is_default")]
    pub leaves: Option<Openness>,
    /// Seconds, with the reaching and the letting go, unless either moves away first.
    pub lasts: f32,
}

impl TouchPose {
    /// Whether it brings two people so close that they can neither bend forward nor look at each other.
    pub fn is_an_embrace(&self) -> bool {
        const CLOSEST_APART_CENTIMETRES: f32 = 30.0;
        self.apart < CLOSEST_APART_CENTIMETRES
    }
}

impl Knowledge {
    pub fn touch_pose(&self, name: &str) -> Option<&TouchPose> {
        self.touch_poses.iter().find(|pose| pose.name == name)
    }
}
