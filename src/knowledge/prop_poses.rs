//! The poses in which props are used and worn.

use super::{Knowledge, Openness, is_default, kind_of};
use crate::vocabulary::named;
use serde::{Deserialize, Serialize};

named! {
    /// What a pose is measured from, and moves with.
    #[derive(Default)]
    PoseOrigin {
        #[default]
        Chest,
        Head,
        /// The holder's shoulder, turned towards the target.
        Aim,
        /// The brim of the nearest thing to pour into.
        Vessel,
        /// Where the thing would be put down.
        Surface,
        /// The floor under the holder.
        Floor,
        /// The top of what a tool works on.
        Thing,
        /// The target's eyes.
        Other,
    }
}

named! {
    #[derive(Default)]
    PropPart { #[default] Grip, Middle, Tip }
}

named! {
    /// `Front` turns a flat thing's face to the target, and `Tip` levels a long thing at it.
    Presents { Front, Tip }
}

named! {
    /// What the other hand does: it `Works` at the edge, `Steadies` a long handle, or `Taps` the front.
    Help { Works, Steadies, Taps }
}

/// Where a prop is held while it is used.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PropPose {
    pub name: String,
    pub from: PoseOrigin,
    /// The part of the prop that is put `at`.
    pub part: PropPart,
    /// Centimetres out towards the holding hand's side, up, and ahead.
    pub at: (f32, f32, f32),
    /// Degrees: its top leans away, its front turns inwards, and its top leans inwards.
    pub turn: (f32, f32, f32),
    /// Degrees by which its top then tips towards the holder, and back again.
    #[serde(skip_serializing_if = "is_default")]
    pub tips: f32,
    #[serde(skip_serializing_if = "is_default")]
    pub presents: Option<Presents>,
    /// Degrees below level at which its tip points, whichever end that is.
    #[serde(skip_serializing_if = "is_default")]
    pub slopes: Option<f32>,
    /// The hand lies on top of it, whatever its usual grasp.
    #[serde(skip_serializing_if = "is_default")]
    pub overhand: bool,
    /// Centimetres by which it goes to and fro, and by which it does so a quarter of a round later, to make a circle.
    #[serde(skip_serializing_if = "is_default")]
    pub strokes: (f32, f32, f32),
    #[serde(skip_serializing_if = "is_default")]
    pub circles: (f32, f32, f32),
    /// Degrees by which it turns to and fro meanwhile.
    #[serde(skip_serializing_if = "is_default")]
    pub rocks: (f32, f32, f32),
    /// Rounds a second.
    #[serde(skip_serializing_if = "is_default")]
    pub rate: f32,
    /// Degrees by which the elbow is lifted.
    #[serde(skip_serializing_if = "is_default")]
    pub elbow: f32,
    /// What the other hand does, if it is free.
    #[serde(skip_serializing_if = "is_default")]
    pub help: Option<Help>,
    #[serde(skip_serializing_if = "is_default")]
    pub leaves: Option<Openness>,
    /// Seconds for which it is kept, unless something else is done with the prop first.
    pub lasts: f32,
}

/// What an action works on its object with.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tool {
    pub thing: String,
    /// Its pose.
    pub uses: String,
}

/// Things that are put on and taken off.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wearable {
    /// Their nouns, parted by spaces.
    pub things: String,
    /// Where the hand takes one from, and leaves it.
    pub pose: String,
    /// What shows on a figure meanwhile: a hat unless it has one, glasses, or the first garment unless it has another.
    pub hat: Option<String>,
    pub glasses: bool,
    pub garments: Vec<String>,
}

impl Knowledge {
    pub fn prop_pose(&self, name: &str) -> Option<&PropPose> {
        self.prop_poses.iter().find(|pose| pose.name == name)
    }

    pub fn wearable(&self, thing: &str) -> Option<&Wearable> {
        let listing = |noun: &str| self.wearables.iter().rfind(|it| super::lists(&it.things, noun));
        let noun = kind_of(thing).rsplit('_').next()?;
        let listed = listing(kind_of(thing)).or_else(|| listing(noun));
        listed.or_else(|| listing(&self.lexicon.singular(noun)?)).or_else(|| listing(&self.prop_model(thing).name))
    }
}
