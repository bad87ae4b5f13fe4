//! Value types that every stage shares.

/// Declares an enum whose variants are written in snake case in files, on the command line and in messages.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($variants:tt)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case", ascii_case_insensitive)]
        pub enum $name { $($variants)* }
    };
}
pub(crate) use named;

mod acts;
mod anchor;
mod behaviour;
mod chance;
mod character;
mod circumstances;
mod controls;
mod emotions;
mod frame_rate;
mod hand_shape;
mod joints;
mod look;
mod manner;
mod physique;
mod skeleton;
mod term;
mod text;
mod time;
mod weights;

pub use acts::{Act, CameraPlace, Channel, Framing, Role, Sight, Stimulus, Tone, Transition};
pub use anchor::Anchor;
pub use behaviour::{Influence, Posture, Side, SyncPoint, interpolate};
pub use chance::{Chance, drift, scatter, stable_hash};
pub use character::{Desire, Kin, Relation, Trait, Traits};
pub use circumstances::{Analysis, Circumstances, Dread, Hour, Place, Stakes, Stance, Style, Theme};
pub use controls::{Control, Pose, SHAPE_COUNT};
pub use emotions::{Display, Emotion, Feelings, Mood, describe_feelings};
pub use frame_rate::FrameRate;
pub use hand_shape::HandShape;
pub use joints::{Finger, JOINT_COUNT, Joint};
pub use look::{AgeGroup, Ancestry, Beard, BodyForm, Clothes, Colour, Costume, Glasses, Hair, Look, OF_AGE, Sex};
pub use manner::{Effort, Prosody};
pub use physique::Physique;
pub use skeleton::{BodyPose, Girth, PosedJoint, Skeleton};
pub use strum::VariantArray;
pub use term::{Bindings, Term};
pub use text::{
    LEAST_LIKENESS, counted, likeness, normalised, pascal_case, plain_words, same_name, spaced, suggestion,
};
pub use time::Millis;
pub use weights::Weights;

/// 0 at `from`, 1 at `to`, with no sudden change of speed between.
#[inline]
pub fn ease(from: f32, to: f32, at: f32) -> f32 {
    if from == to {
        return f32::from(at >= to);
    }
    let x = ((at - from) / (to - from)).clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

#[inline]
pub fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// The fuzzy "or" of two degrees.
pub fn fuzzy_or(a: f32, b: f32) -> f32 {
    a + b - a * b
}

/// Three decimals: what files and messages show.
pub fn rounded(value: f32) -> f32 {
    (value * 1000.0).round() / 1000.0
}

/// Clamps a value from a file, which may be no number at all.
pub fn bounded(value: f32, low: f32, high: f32) -> f32 {
    if value.is_nan() { low } else { value.clamp(low, high) }
}
