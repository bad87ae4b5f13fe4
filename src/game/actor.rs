//! A character, as a game sees it.

use crate::head::{build_glb, turn};
use crate::take::Performer;
use crate::vocabulary::{Control, Control::*, Pose};
use bevy::prelude::{Component, Quat};

/// A character of a [`Screenplay`](super::Screenplay), and a child of its entity.
///
/// Its `Transform` places the point between its eyes, in metres, facing +Z. It is hidden while off the set.
/// A character who appears at several ages is one actor for each, all of one name.
#[derive(Component, Debug, Clone)]
pub struct Actor {
    pub(super) performer: Performer,
    pub(super) pose: Pose,
}

impl Actor {
    pub(super) fn new(performer: &Performer) -> Self {
        Self { performer: performer.clone(), pose: Pose::default() }
    }

    /// In capitals, as the script has it.
    pub fn name(&self) -> &str {
        &self.performer.name
    }

    /// In years.
    pub fn age(&self) -> f32 {
        self.performer.look.age.unwrap_or_default()
    }

    /// The 52 ARKit shapes by name (`jawOpen`), each from 0 to 1.
    pub fn shapes(&self) -> impl Iterator<Item = (&'static str, f32)> {
        Control::shapes().iter().map(|shape| (shape.into(), self.pose[*shape]))
    }

    /// The head's turn from the actor's own facing.
    pub fn head(&self) -> Quat {
        turn(self.pose[TorsoYaw] + self.pose[HeadYaw], self.pose[HeadPitch], self.pose[HeadRoll])
    }

    /// The eyes' turn within the head.
    pub fn eyes(&self) -> Quat {
        turn(self.pose[EyeYaw], self.pose[EyePitch], 0.0)
    }

    /// The head file that the script names for the character, if it names one.
    pub fn head_file(&self) -> Option<&std::path::Path> {
        self.performer.head.as_deref()
    }

    /// Builds the bust that casting gave the character, as a GLB with those shapes. It takes about a second.
    pub fn bust(&self) -> Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>> {
        Ok(build_glb(&self.performer.look)?)
    }
}
