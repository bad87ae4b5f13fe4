//! The sets and props of an animated GLB. Each scene's are under one node, which is in place only while it plays.

use super::baker::{Baker, OFF_THE_SET};
use crate::animation::Animator;
use crate::head::MeshPart;
use crate::knowledge::Openness;
use crate::stage::{SetMesh, prop_mesh, set_meshes};
use crate::take::StagedScene;
use crate::vocabulary::{Millis, Skeleton};
use anyhow::Result;
use bevy::prelude::Transform;
use gltf_json::{Index, Mesh, Node};
use std::collections::BTreeMap;

pub struct Scenery<'a> {
    baker: &'a mut Baker,
    animator: &'a Animator,
    /// What has been written, by name: most furniture comes more than once.
    meshes: BTreeMap<String, Vec<(MeshPart, Index<Mesh>)>>,
}

impl<'a> Scenery<'a> {
    pub fn new(baker: &'a mut Baker, animator: &'a Animator) -> Self {
        Self { baker, animator, meshes: BTreeMap::new() }
    }

    fn mesh(&mut self, part: MeshPart) -> Result<Index<Mesh>> {
        let namesakes = self.meshes.entry(part.name.clone()).or_default();
        let is_the_same = |other: &MeshPart| other.positions == part.positions && other.colours == part.colours;
        if let Some((_, written)) = namesakes.iter().find(|(other, _)| is_the_same(other)) {
            return Ok(*written);
        }
        let written = self.baker.writer.mesh(&part)?;
        namesakes.push((part, written));
        Ok(written)
    }

    fn piece(
        &mut self,
        name: String,
        part: MeshPart,
        times: &[f64],
        place_at: impl Fn(f64) -> Option<Transform>,
    ) -> Result<Index<Node>> {
        let mesh = Some(self.mesh(part)?);
        let node = self.baker.writer.document.push(Node { name: Some(name), mesh, ..Node::default() });
        self.baker.rests_and_moves(node, times.iter().map(|time| (*time, place_at(*time).unwrap_or(OFF_THE_SET))));
        Ok(node)
    }

    /// `figure_of` gives the skeleton with which an actor is written in this scene.
    pub fn add<'b>(&mut self, scene: &StagedScene, figure_of: impl Fn(&str) -> Option<&'b Skeleton>) -> Result<()> {
        let animator = self.animator;
        let all_times = &self.baker.times;
        let frame_from = |time: Millis| all_times.partition_point(|frame| Millis::from_seconds(*frame) < time);
        let (first, end) = (frame_from(scene.start), frame_from(scene.end));
        if first >= end {
            return Ok(());
        }
        let times = all_times[first..end].to_vec();
        let before = (first > 0).then_some((0.0, OFF_THE_SET));
        let after = all_times.get(end).map(|time| (*time, OFF_THE_SET));

        let label = format!("Scene {}", scene.scene);
        let mut children = Vec::new();
        for (number, SetMesh { name, furniture, mesh, .. }) in (1..).zip(set_meshes(&animator.take, scene)) {
            let place_at = |time| scene.place_furniture(furniture, time);
            children.push(self.piece(
                format!("{label} {name} {number}"),
                MeshPart { name, ..mesh },
                &times,
                place_at,
            )?);
        }
        for prop in &scene.props {
            for (openness, solids) in prop.looks() {
                let name =
                    if openness == Openness::Open { format!("{} open", prop.object) } else { prop.object.clone() };
                let is_so = |time: &f64| prop.openness_at(Millis::from_seconds(*time)) == openness;
                let place_at = |time| animator.prop(prop, Some(time).filter(is_so)?, &figure_of);
                let part = MeshPart { name: name.clone(), ..prop_mesh(&solids) };
                children.push(self.piece(format!("{label} {name}"), part, &times, place_at)?);
            }
        }
        let children = Some(children).filter(|children| !children.is_empty());
        let node = self.baker.writer.document.push(Node { name: Some(label), children, ..Node::default() });
        self.baker.rests_and_moves(node, before.into_iter().chain([(times[0], Transform::IDENTITY)]).chain(after));
        Ok(())
    }
}
