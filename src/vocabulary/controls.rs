//! Everything that can be posed on a bust.

use super::VariantArray;
use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};

/// The 52 ARKit shapes in Live Link Face's order, each from 0 to 1, then the other controls.
/// Angles are degrees: yaw turns to the actor's left, pitch lifts, roll tips towards the right shoulder.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::EnumCount,
)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase", ascii_case_insensitive)]
pub enum Control {
    EyeBlinkLeft,
    EyeLookDownLeft,
    EyeLookInLeft,
    EyeLookOutLeft,
    EyeLookUpLeft,
    EyeSquintLeft,
    EyeWideLeft,
    EyeBlinkRight,
    EyeLookDownRight,
    EyeLookInRight,
    EyeLookOutRight,
    EyeLookUpRight,
    EyeSquintRight,
    EyeWideRight,
    JawForward,
    JawRight,
    JawLeft,
    JawOpen,
    MouthClose,
    MouthFunnel,
    MouthPucker,
    MouthRight,
    MouthLeft,
    MouthSmileLeft,
    MouthSmileRight,
    MouthFrownLeft,
    MouthFrownRight,
    MouthDimpleLeft,
    MouthDimpleRight,
    MouthStretchLeft,
    MouthStretchRight,
    MouthRollLower,
    MouthRollUpper,
    MouthShrugLower,
    MouthShrugUpper,
    MouthPressLeft,
    MouthPressRight,
    MouthLowerDownLeft,
    MouthLowerDownRight,
    MouthUpperUpLeft,
    MouthUpperUpRight,
    BrowDownLeft,
    BrowDownRight,
    BrowInnerUp,
    BrowOuterUpLeft,
    BrowOuterUpRight,
    CheekPuff,
    CheekSquintLeft,
    CheekSquintRight,
    NoseSneerLeft,
    NoseSneerRight,
    TongueOut,
    /// From −1 (contracted) to 1 (dilated).
    Pupil,
    /// From −1 (pale) to 1 (flushed).
    Flush,
    HeadYaw,
    HeadPitch,
    HeadRoll,
    /// Carries the head forward without tipping it.
    NeckForward,
    EyeYaw,
    EyePitch,
    TorsoYaw,
    /// Forward.
    TorsoLean,
    TorsoRoll,
    ShouldersUp,
    /// Forward, closing the chest.
    ShouldersIn,
    /// From −1 (breathed out) to 1.
    Chest,
}

pub const SHAPE_COUNT: usize = 52;
const CONTROL_COUNT: usize = <Control as strum::EnumCount>::COUNT;

impl Control {
    pub fn shapes() -> &'static [Self] {
        &Self::VARIANTS[..SHAPE_COUNT]
    }

    /// The control of that name, or both sides of a pair: `browDown` is `browDownLeft` and `browDownRight`.
    pub fn named(name: &str) -> Vec<Self> {
        match name.parse() {
            Ok(control) => vec![control],
            Err(_) => ["Left", "Right"].iter().filter_map(|side| format!("{name}{side}").parse().ok()).collect(),
        }
    }

    pub fn range(self) -> (f32, f32) {
        match self {
            _ if (self as usize) < SHAPE_COUNT => (0.0, 1.0),
            Self::Pupil | Self::Flush | Self::Chest => (-1.0, 1.0),
            Self::HeadYaw => (-60.0, 60.0),
            Self::HeadPitch | Self::EyeYaw | Self::TorsoYaw => (-32.0, 32.0),
            Self::HeadRoll | Self::EyePitch => (-25.0, 25.0),
            _ => (-18.0, 18.0),
        }
    }
}

/// A value for every control.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose([f32; CONTROL_COUNT]);

impl Default for Pose {
    fn default() -> Self {
        Self([0.0; CONTROL_COUNT])
    }
}

impl Pose {
    pub fn clamped(mut self) -> Self {
        for &control in Control::VARIANTS {
            let (low, high) = control.range();
            self[control] = if self[control].is_finite() { self[control].clamp(low, high) } else { 0.0 };
        }
        self
    }
}

impl Index<Control> for Pose {
    type Output = f32;

    fn index(&self, control: Control) -> &f32 {
        &self.0[control as usize]
    }
}

impl IndexMut<Control> for Pose {
    fn index_mut(&mut self, control: Control) -> &mut f32 {
        &mut self.0[control as usize]
    }
}
