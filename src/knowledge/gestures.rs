//! Gestures: where the hands go, counted from landmarks of the body so that they fit any figure.

use super::{Controls, is_default};
use crate::vocabulary::{HandShape, VariantArray, named, suggestion};
use bevy::math::Vec3;
use serde::{Deserialize, Serialize};

named! {
    /// What a gesture is for. A rest pose lies under the others for as long as its cue lasts.
    #[derive(Default)]
    GestureKind { #[default] Beat, Pointing, Shape, Emblem, SelfTouch, Rest }
}

named! {
    /// How a body is held. `Sitting` is with no table in reach.
    Bearing { Standing, Sitting, AtTable, Lying }
}

named! {
    /// What a hand's place is counted from. `Aim` is the shoulder, turned so that ahead is what is pointed at.
    Landmark { Chest, Belly, Back, Shoulder, Hip, Thigh, Knee, Ankle, Table, Aim, Eyes, Mouth, Ear, Nape }
}

named! {
    /// The part of a hand that is put in a place.
    #[derive(Default)]
    HandPart { #[default] Palm, Fingertips }
}

named! {
    /// `Out` is away from the body's middle, on the hand's own side.
    Way { Out, In, Up, Down, Ahead, Back }
}

/// A direction in words, such as "up up ahead": the sum of its ways.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Heading(Vec<Way>);

impl Heading {
    /// Out, up and ahead.
    pub fn vector(&self) -> Vec3 {
        let axis = |way: &Way| match way {
            Way::Out => Vec3::X,
            Way::In => Vec3::NEG_X,
            Way::Up => Vec3::Y,
            Way::Down => Vec3::NEG_Y,
            Way::Ahead => Vec3::Z,
            Way::Back => Vec3::NEG_Z,
        };
        self.0.iter().map(axis).sum::<Vec3>().normalize_or_zero()
    }
}

impl TryFrom<String> for Heading {
    type Error = String;

    fn try_from(words: String) -> Result<Self, String> {
        let way = |word: &str| {
            word.parse().map_err(|_| format!("`{word}` is not a direction: {}", suggestion(word, Way::VARIANTS)))
        };
        let heading = Self(words.split_whitespace().map(way).collect::<Result<_, _>>()?);
        if heading.vector() == Vec3::ZERO {
            return Err(format!("\"{words}\" leads nowhere: write a direction such as \"up ahead\""));
        }
        Ok(heading)
    }
}

impl From<Heading> for String {
    fn from(heading: Heading) -> Self {
        heading.0.iter().map(Way::to_string).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NamedHandShape {
    pub name: String,
    pub shape: HandShape,
}

/// A hand at one instant of a gesture.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HandKey {
    /// Seconds after the stroke.
    pub at: f32,
    pub on: Landmark,
    /// Out, up and ahead, in an adult's centimetres.
    pub by: [f32; 3],
    pub with: HandPart,
    pub palm: Heading,
    pub fingers: Heading,
    pub shape: HandShape,
    /// Degrees by which the elbow is lifted.
    pub elbow: f32,
}

/// A key as a file has it. What it leaves out is as in the key before.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WrittenKey {
    pub at: f32,
    pub on: Option<Landmark>,
    pub by: Option<[f32; 3]>,
    pub with: Option<HandPart>,
    pub palm: Option<Heading>,
    pub fingers: Option<Heading>,
    pub shape: Option<String>,
    pub elbow: Option<f32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, bound(deserialize = "Key: Deserialize<'de>"))]
pub struct Gesture<Key = HandKey> {
    pub name: String,
    pub kind: GestureKind,
    pub says: String,
    /// Its usual seconds from its start to its stroke, from there until it is let go, and from there to its end.
    pub prepare: f32,
    pub hold: f32,
    pub recover: f32,
    /// The keys from the stroke on come round again after this many seconds, for as long as it is held.
    #[serde(skip_serializing_if = "is_default")]
    pub cycle: Option<f32>,
    /// With none, it can be made in any bearing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub only: Vec<Bearing>,
    /// The hands meet the body, the table or each other, so nothing may move them off their places.
    #[serde(skip_serializing_if = "is_default")]
    pub touches: bool,
    /// The other hand mirrors the leading one.
    #[serde(skip_serializing_if = "is_default")]
    pub both: bool,
    pub hand: Vec<Key>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_hand: Vec<Key>,
    /// What the shoulders, head and face add, when the right hand leads.
    pub body: Controls<f32>,
}

pub type WrittenGesture = Gesture<WrittenKey>;

impl<Key> Default for Gesture<Key> {
    fn default() -> Self {
        Self {
            name: String::new(),
            kind: GestureKind::default(),
            says: String::new(),
            prepare: 0.6,
            hold: 0.6,
            recover: 0.7,
            cycle: None,
            only: Vec::new(),
            touches: false,
            both: false,
            hand: Vec::new(),
            other_hand: Vec::new(),
            body: Controls::default(),
        }
    }
}

impl Gesture {
    pub fn is_two_handed(&self) -> bool {
        !self.following_keys().is_empty()
    }

    pub fn suits(&self, bearing: Bearing) -> bool {
        self.only.is_empty() || self.only.contains(&bearing)
    }

    /// The keys of the hand that does not lead.
    pub fn following_keys(&self) -> &[HandKey] {
        if self.both { &self.hand } else { &self.other_hand }
    }
}
