//! A character, as a game sees it.

use crate::animation::{Animator, place_actor};
use crate::head::{Head, body_bone_names, body_bones, build_glb, local_transforms, turn};
use crate::knowledge::Knowledge;
use crate::take::Performer;
use crate::vocabulary::{BodyForm, BodyPose, Control, Control::*, Millis, Pose, Skeleton};
use bevy::prelude::{Component, Quat, Transform};
use std::sync::{Arc, LazyLock};

static BONE_NAMES: LazyLock<Vec<String>> = LazyLock::new(|| body_bone_names().collect());

/// A character of a [`Screenplay`](super::Screenplay) or a [`LiveScene`](super::LiveScene), and a child of its entity.
///
/// Its `Transform` places the point between its eyes, in metres, facing +Z. It is hidden while off the set.
/// A character who appears at several ages is one actor for each, all of one name.
#[derive(Component, Clone)]
pub struct Actor {
    performer: Performer,
    pose: Pose,
    skeleton: Skeleton,
    /// Within its `Transform`.
    body: BodyPose,
    knowledge: Arc<Knowledge>,
}

impl std::fmt::Debug for Actor {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Actor")
            .field("performer", &self.performer)
            .field("pose", &self.pose)
            .finish_non_exhaustive()
    }
}

impl Actor {
    pub(super) fn new(performer: &Performer, knowledge: &Arc<Knowledge>) -> Self {
        let skeleton = Skeleton::of(&performer.look);
        Self {
            performer: performer.clone(),
            pose: Pose::default(),
            body: skeleton.t_pose(),
            skeleton,
            knowledge: knowledge.clone(),
        }
    }

    /// Takes up its pose at a time, and returns its place, unless it is off the set.
    pub(super) fn take_up(&mut self, animator: &Animator, time: f64) -> Option<Transform> {
        let scene = animator.take.staged_at(Millis::from_seconds(time));
        let place = place_actor(scene.mark(self.name()).filter(|_| self.performer.plays(scene.scene))?, scene, time)?;
        self.pose = animator.pose(self.name(), time);
        if let Some(body) = animator.body(self.name(), &self.skeleton, time) {
            self.body = body.within(place.translation, place.rotation);
        }
        Some(place)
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

    /// Each bone of [`figure`](Self::figure) by name (`LeftUpperArm`), with its transform within its parent's. Parents
    /// come first, and `Hips` is within the actor's own `Transform`.
    ///
    /// They are VRM's humanoid, and no bone is turned in a T-pose, so the rotations fit any normalised VRM. The last
    /// fourteen only spread the bends and twists of the limbs, and another rig can do without them.
    pub fn joints(&self) -> impl Iterator<Item = (&'static str, Transform)> {
        BONE_NAMES.iter().map(String::as_str).zip(Vec::from_iter(local_transforms(&body_bones(&self.body))))
    }

    /// Where one of the [`joints`](Self::joints) is within the actor's own `Transform`: `RightHand`, say, to hold a sword.
    pub fn joint(&self, name: &str) -> Option<Transform> {
        let bone = body_bones(&self.body)[BONE_NAMES.iter().position(|own| own.eq_ignore_ascii_case(name))?];
        Some(Transform::from_translation(bone.position).with_rotation(bone.rotation))
    }

    /// Builds the whole clothed figure that casting gave the character, as a GLB with those shapes and joints.
    pub fn figure(&self) -> Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>> {
        Ok(Head::built(&self.performer.look, BodyForm::Full, &self.knowledge)?.to_glb("Figure")?)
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
