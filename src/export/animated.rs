//! The performance as an animated GLB: weights, joints, places, sets, props and the camera.

use super::baker::{Baker, OFF_THE_SET, the_short_way};
use super::scenery::Scenery;
use crate::animation::{Animator, place_actor};
use crate::head::{Bone, GlbWriter, Head, WrittenHead, local_transforms};
use crate::knowledge::Knowledge;
use crate::take::{Performer, Take};
use crate::vocabulary::{BodyPose, FrameRate, Millis, Pose, VariantArray};
use anyhow::{Result, ensure};
use bevy::prelude::{Quat, Transform, Vec3};
use gltf_json::animation::{Interpolation, Property};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Camera, Index, Node, camera};
use rayon::prelude::*;

/// About how many bytes one actor's frame takes.
const BUST_FRAME_BYTES: usize = 700;
const FIGURE_FRAME_BYTES: usize = 1700;
const BYTES_LIMIT: usize = 1_050_000_000;
/// A bone that slides by less in its parent is given no track for it.
const STILL_METRES: f32 = 0.0002;
/// Core glTF cannot animate a field of view, so the one camera moves nearer or farther to frame each shot alike.
const FIELD_RADIANS: f32 = 0.3;
const ASPECT: f32 = 16.0 / 9.0;
const NEAREST_METRES: f32 = 0.1;
const FARTHEST_METRES: f32 = 50.0;

impl Baker {
    fn actor(
        &mut self,
        animator: &Animator,
        label: &str,
        bone_prefix: &str,
        performer: &Performer,
        head: &Head,
    ) -> Result<()> {
        let written = self.writer.head(label, bone_prefix, head)?;
        let place_at = |time: f64| {
            let scene = animator.take.staged_at(Millis::from_seconds(time));
            place_actor(scene.mark(&performer.name).filter(|_| performer.plays(scene.scene))?, scene, time)
        };
        self.joints_and_shapes(animator, &performer.name, head, &written, place_at);
        let place_at = |time| place_at(time).unwrap_or(OFF_THE_SET);
        if head.body.is_some() {
            // Its joints glide between frames, so its feet would slip if it went in steps.
            let places: Vec<_> = self.times.iter().map(|time| (*time, place_at(*time))).collect();
            self.rests_and_moves(written.root, places);
        } else {
            self.moves(written.root, place_at);
        }
        Ok(())
    }

    fn joints_and_shapes(
        &mut self,
        animator: &Animator,
        name: &str,
        head: &Head,
        written: &WrittenHead,
        place_at: impl Fn(f64) -> Option<Transform> + Sync,
    ) {
        let poses: Vec<Pose> = self.times.iter().map(|time| animator.pose(name, *time)).collect();
        match &head.body {
            Some(rig) => self.figure(&written.bones, head, |time| {
                let posed = place_at(time).zip(animator.body(name, &rig.skeleton, time));
                posed.map_or(rig.skeleton.t_pose(), |(place, body)| body.within(place.translation, place.rotation))
            }),
            None => self.bust(&written.bones, head, &poses),
        }
        for (part, node) in
            head.parts.iter().zip(written.meshes.iter().copied()).filter(|(part, _)| !part.targets.is_empty())
        {
            let weights = poses.iter().flat_map(|pose| part.targets.iter().map(|target| [target.weight(pose)]));
            self.channel(node, Property::MorphTargetWeights, Interpolation::Linear, weights);
        }
    }

    fn bust(&mut self, nodes: &[Index<Node>], head: &Head, poses: &[Pose]) {
        let skeletons: Vec<_> = poses.iter().map(|pose| head.bones(pose)).collect();
        for (bone, node) in Bone::VARIANTS.iter().zip(nodes) {
            let rotations = skeletons.iter().map(|bones| {
                let to_parent =
                    bone.parent().map_or(Quat::IDENTITY, |parent| bones[parent as usize].rotation.inverse());
                (to_parent * bones[*bone as usize].rotation).normalize().to_array()
            });
            self.channel(*node, Property::Rotation, Interpolation::Linear, rotations);
        }
    }

    fn figure(&mut self, nodes: &[Index<Node>], head: &Head, body_at: impl Fn(f64) -> BodyPose + Sync) {
        let locals = |time: &f64| Vec::from_iter(local_transforms(&head.body_bones(&body_at(*time))));
        let frames: Vec<Vec<Transform>> = self.times.par_iter().map(locals).collect();
        for (bone, node) in nodes.iter().enumerate() {
            let track = || frames.iter().map(|frame| frame[bone]);
            let rotations = the_short_way(track().map(|local| local.rotation));
            self.channel(*node, Property::Rotation, Interpolation::Linear, rotations);
            let at_rest = Vec3::from(self.writer.document.nodes[node.value()].translation.unwrap_or_default());
            if track().any(|local| local.translation.distance(at_rest) > STILL_METRES) {
                let translations = track().map(|local| local.translation.to_array());
                self.channel(*node, Property::Translation, Interpolation::Linear, translations);
            }
        }
    }

    fn camera(&mut self, animator: &Animator) {
        let perspective = camera::Perspective {
            yfov: FIELD_RADIANS,
            aspect_ratio: Some(ASPECT),
            znear: NEAREST_METRES,
            zfar: Some(FARTHEST_METRES),
            extensions: None,
            extras: None,
        };
        let camera = self.writer.document.push(Camera {
            type_: Valid(camera::Type::Perspective),
            perspective: Some(perspective),
            orthographic: None,
            name: None,
            extensions: None,
            extras: None,
        });
        let node = Node { name: Some("Camera".to_owned()), camera: Some(camera), ..Node::default() };
        let node = self.writer.document.push(node);
        self.moves(node, |time| {
            let lens = animator.camera(time, ASPECT, None);
            let back = (lens.position - lens.target) * (lens.field / 2.0).tan() / (FIELD_RADIANS / 2.0).tan();
            lens.transform().with_translation(lens.target + back)
        });
    }
}

/// Each head with its node's name. A character has one for each age in the take: `PIP`, then `PIP (4)`.
fn heads_worn(take: &Take, actor: Option<&str>) -> Vec<(String, Performer)> {
    let mut heads = Vec::new();
    for performer in take.cast.iter().filter(|performer| actor.is_none_or(|actor| performer.name == actor)) {
        let is_worn = |age: &Performer| {
            let scenes = take.scenes.iter().filter(|scene| age.plays(scene.scene));
            scenes.filter_map(|scene| scene.mark(&age.name)).any(|mark| !mark.seen.is_empty())
        };
        let mut ages = performer.at_each_age().into_iter().filter(is_worn);
        let first = ages.next().or(actor.map(|_| performer.clone()));
        heads.extend(first.map(|first| (performer.name.clone(), first)));
        heads.extend(ages.map(|age| (format!("{} ({})", age.name, age.look.age.unwrap_or_default()), age)));
    }
    heads
}

pub fn bake(animator: &Animator, actor: Option<&str>, rate: FrameRate, knowledge: &Knowledge) -> Result<GlbWriter> {
    let take = &animator.take;
    let cast = heads_worn(take, actor);
    let frames = rate.frame_at(take.duration.seconds()).max(1);
    let frame_bytes =
        cast.iter().map(|(_, performer)| if performer.has_body() { FIGURE_FRAME_BYTES } else { BUST_FRAME_BYTES });
    ensure!(
        frame_bytes.sum::<usize>() * frames as usize <= BYTES_LIMIT,
        "this GLB would be over 1 GB: export one --scene or one --actor, or lower --fps"
    );
    let mut baker = Baker::new(&take.title, (0..frames).map(|frame| rate.time_of(frame)).collect());
    let has_bodies = cast.iter().any(|(_, performer)| performer.has_body());
    let mut figures = Vec::new();
    for (index, (label, performer)) in cast.iter().enumerate() {
        // The first keeps the plain names, by which programs know a humanoid.
        let bone_prefix = if has_bodies && index > 0 { format!("{label}_") } else { String::new() };
        let head = performer.load_head(knowledge)?;
        baker.actor(animator, label, &bone_prefix, performer, &head)?;
        figures.extend(head.body.map(|rig| (performer, rig.skeleton)));
    }
    if has_bodies && actor.is_none() {
        let mut scenery = Scenery::new(&mut baker, animator);
        for scene in &take.scenes {
            let cast = || figures.iter().filter(|(performer, _)| performer.plays(scene.scene));
            scenery.add(scene, |name| {
                cast().find(|(performer, _)| performer.name == name).map(|(_, skeleton)| skeleton)
            })?;
        }
    }
    baker.camera(animator);
    baker.mark(take.lines.iter().filter(|line| actor.is_none_or(|actor| actor == line.read.speaker)))?;
    Ok(baker.finish())
}

/// A span of one actor's joints and shapes, on the spot, under the names that its model has.
pub fn bake_in_place(
    animator: &Animator,
    performer: &Performer,
    head: &Head,
    title: &str,
    rate: FrameRate,
    span: std::ops::Range<Millis>,
) -> Result<GlbWriter> {
    let frames = rate.frame_at((span.end - span.start).seconds()).max(1);
    let mut baker = Baker::new(title, (0..=frames).map(|frame| span.start.seconds() + rate.time_of(frame)).collect());
    let written = baker.writer.head(&performer.name, "", head)?;
    let scene = animator.take.staged_at(span.start);
    let place_at = |time| place_actor(scene.mark(&performer.name)?, scene, time);
    baker.joints_and_shapes(animator, &performer.name, head, &written, place_at);
    baker.mark(animator.take.lines.iter())?;
    Ok(baker.finish())
}
