//! The performance as an animated GLB: weights, joints, places and the camera.

use crate::animation::{Animator, place_actor};
use crate::capture::Rate;
use crate::head::{Bone, GlbWriter, Head};
use crate::knowledge::Knowledge;
use crate::take::Performer;
use crate::vocabulary::*;
use anyhow::{Result, ensure};
use bevy::prelude::{Quat, Transform, Vec3};
use serde_json::{Value, json};

/// One actor's frames take about 0.7 kB each.
const ACTOR_FRAMES_LIMIT: usize = 1_500_000;
/// Core glTF cannot animate a field of view, so the one camera moves nearer or farther to frame each shot alike.
const FIELD: f32 = 0.3;

struct Baker {
    writer: GlbWriter,
    times: Vec<f64>,
    input: usize,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl Baker {
    fn channel<const N: usize>(
        &mut self,
        node: usize,
        path: &str,
        interpolation: &str,
        values: impl Iterator<Item = [f32; N]>,
    ) {
        let output = self.writer.floats(&values.collect::<Vec<_>>());
        self.channels.push(json!({ "sampler": self.samplers.len(), "target": { "node": node, "path": path } }));
        self.samplers.push(json!({ "input": self.input, "output": output, "interpolation": interpolation }));
    }

    /// Steps, so that a cut does not smear.
    fn moves(&mut self, node: usize, places: &[Transform]) {
        self.channel(node, "translation", "STEP", places.iter().map(|place| place.translation.to_array()));
        self.channel(node, "rotation", "STEP", places.iter().map(|place| place.rotation.normalize().to_array()));
    }

    fn actor(&mut self, performer: &Performer, animator: &Animator, head: &Head) -> Result<()> {
        let (written, take) = (self.writer.head(&performer.name, head)?, &animator.take);
        let poses: Vec<Pose> = self.times.iter().map(|time| animator.pose(&performer.name, *time)).collect();
        let bones: Vec<_> = poses.iter().map(|pose| head.bones(pose)).collect();
        for (bone, node) in Bone::VARIANTS.iter().zip(written.bones) {
            let local = |bones: &[(Quat, Vec3); 8]| {
                bone.parent().map_or(Quat::IDENTITY, |parent| bones[parent as usize].0.inverse())
                    * bones[*bone as usize].0
            };
            self.channel(node, "rotation", "LINEAR", bones.iter().map(|bones| local(bones).normalize().to_array()));
        }
        for (part, node) in head.parts.iter().zip(written.meshes).filter(|(part, _)| !part.targets.is_empty()) {
            self.channel(
                node,
                "weights",
                "LINEAR",
                poses.iter().flat_map(|pose| part.targets.iter().map(|target| [target.weight(pose)])),
            );
        }
        // Whoever is off the set waits far below it.
        let place = |time: &f64| {
            let scene = take.staged_at(Millis::from_seconds(*time));
            scene
                .mark(&performer.name)
                .and_then(|mark| place_actor(mark, scene, *time))
                .unwrap_or(Transform::from_xyz(0.0, -100.0, 0.0))
        };
        self.moves(written.root, &self.times.iter().map(place).collect::<Vec<_>>());
        Ok(())
    }
}

pub fn glb(animator: &Animator, actor: Option<&str>, rate: Rate, knowledge: &Knowledge) -> Result<Vec<u8>> {
    let take = &animator.take;
    let is_seen = |performer: &&Performer| {
        take.scenes.iter().filter_map(|scene| scene.mark(&performer.name)).any(|mark| !mark.seen.is_empty())
    };
    let cast: Vec<&Performer> = take
        .cast
        .iter()
        .filter(|performer| actor.map_or(is_seen(performer), |actor| performer.name == actor))
        .collect();
    let frames = rate.frame_at(take.duration.seconds()).max(1);
    ensure!(
        cast.len() * frames as usize <= ACTOR_FRAMES_LIMIT,
        "this GLB would be over 1 GB: export one --scene or one --actor, or lower --fps"
    );
    let (mut writer, times) = (GlbWriter::default(), (0..frames).map(|frame| rate.time_of(frame)).collect::<Vec<_>>());
    let input = writer.floats(&times.iter().map(|time| [*time as f32]).collect::<Vec<_>>());
    let mut baker = Baker { writer, times, input, samplers: Vec::new(), channels: Vec::new() };
    cast.into_iter().try_for_each(|performer| baker.actor(performer, animator, &Head::of(performer, knowledge)?))?;
    let camera = baker.writer.add("cameras", json!({ "type": "perspective", "perspective": { "yfov": FIELD, "aspectRatio": 16.0 / 9.0, "znear": 0.1, "zfar": 50.0 } }));
    let node = baker.writer.add("nodes", json!({ "name": "Camera", "camera": camera }));
    let place = |time: &f64| {
        let lens = animator.camera(*time, 16.0 / 9.0, None);
        lens.transform().with_translation(
            lens.target + (lens.position - lens.target) * (lens.field / 2.0).tan() / (FIELD / 2.0).tan(),
        )
    };
    baker.moves(node, &baker.times.iter().map(place).collect::<Vec<_>>());
    baker
        .writer
        .add("animations", json!({ "name": take.title, "samplers": baker.samplers, "channels": baker.channels }));
    baker.writer.finish()
}
