//! Finds a bust's bones among a file's nodes, and lowers its arms.

use super::file::{File, index, list, numbers};
use super::shapes::key;
use crate::head::{BONE_COUNT, Bone};
use anyhow::{Result, ensure};
use bevy::math::{Mat4, Quat, Vec3};
use serde_json::Value;

const NODE_LIMIT: usize = 20_000;

pub struct Skeleton {
    parents: Vec<Option<usize>>,
    /// Each node's transform at rest, with the arms lowered.
    pub globals: Vec<Mat4>,
    pub bones: [Option<usize>; BONE_COUNT],
    /// Nodes in the scene, parents first.
    pub order: Vec<usize>,
}

/// Each bone's names in VRM, then the endings of its usual names elsewhere, the best first.
const NAMES: [(&[&str], &[&str]); BONE_COUNT + 4] = [
    (&["spine"], &["spine", "spine01", "waist"]),
    (&["upperChest", "chest"], &["upperchest", "chest", "spine2", "spine03", "spine02", "spine1"]),
    (&["neck"], &["neck", "neck01", "necktwist01"]),
    (&["head"], &["head"]),
    (&["leftEye"], &["lefteye", "eyel", "leye", "eyeleft", "lfaceeye"]),
    (&["rightEye"], &["righteye", "eyer", "reye", "eyeright", "rfaceeye"]),
    (&["leftShoulder"], &["leftshoulder", "shoulderl", "lshoulder", "claviclel", "lclavicle"]),
    (&["rightShoulder"], &["rightshoulder", "shoulderr", "rshoulder", "clavicler", "rclavicle"]),
    (&["leftUpperArm"], &["leftarm", "leftupperarm", "upperarml", "lupperarm"]),
    (&["leftLowerArm"], &["leftforearm", "leftlowerarm", "lowerarml", "forearml", "lforearm", "llowerarm"]),
    (&["rightUpperArm"], &["rightarm", "rightupperarm", "upperarmr", "rupperarm"]),
    (&["rightLowerArm"], &["rightforearm", "rightlowerarm", "lowerarmr", "forearmr", "rforearm", "rlowerarm"]),
];

fn local(node: &Value) -> Mat4 {
    numbers(&node["matrix"]).map(|matrix| Mat4::from_cols_array(&matrix)).unwrap_or_else(|| {
        let turn = numbers(&node["rotation"])
            .map(Quat::from_array)
            .filter(|turn| turn.length() > 1e-6)
            .map_or(Quat::IDENTITY, Quat::normalize);
        let vector = |name: &str, usual| numbers(&node[name]).map_or(usual, Vec3::from_array);
        Mat4::from_scale_rotation_translation(vector("scale", Vec3::ONE), turn, vector("translation", Vec3::ZERO))
    })
}

impl Skeleton {
    pub fn read(file: &File) -> Result<Self> {
        let nodes = list(&file.json["nodes"]);
        ensure!(nodes.len() <= NODE_LIMIT, "it has over {NODE_LIMIT} nodes");
        let children =
            |node: usize| list(&nodes[node]["children"]).iter().filter_map(index).filter(|child| *child < nodes.len());
        let mut parents = vec![None; nodes.len()];
        for (parent, child) in (0..nodes.len()).flat_map(|parent| children(parent).map(move |child| (parent, child))) {
            ensure!(parents[child].replace(parent).is_none(), "its node {child} has two parents");
        }
        let mut order: Vec<usize> = (0..nodes.len()).filter(|node| parents[*node].is_none()).collect();
        let (mut globals, mut next) = (vec![Mat4::IDENTITY; nodes.len()], 0);
        while let Some(&node) = order.get(next) {
            globals[node] = parents[node].map_or(Mat4::IDENTITY, |parent| globals[parent]) * local(&nodes[node]);
            order.extend(children(node));
            next += 1;
        }
        ensure!(order.len() == nodes.len(), "its nodes are each other's parents");
        let roots = list(&file.json["scenes"][index(&file.json["scene"]).unwrap_or(0)]["nodes"]);
        let mut is_shown = vec![roots.is_empty(); nodes.len()];
        roots.iter().filter_map(index).filter(|root| *root < nodes.len()).for_each(|root| is_shown[root] = true);
        order.retain(|node| {
            is_shown[*node] |= parents[*node].is_some_and(|parent| is_shown[parent]);
            is_shown[*node]
        });
        let extensions = &file.json["extensions"];
        let in_vrm = |name: &&str| {
            let older = list(&extensions["VRM"]["humanoid"]["humanBones"]).iter().find(|bone| bone["bone"] == *name);
            index(&older.unwrap_or(&extensions["VRMC_vrm"]["humanoid"]["humanBones"][name])["node"])
                .filter(|node| *node < nodes.len())
        };
        let keys: Vec<String> = nodes
            .iter()
            .map(|node| if node["mesh"].is_null() { key(node["name"].as_str().unwrap_or("")) } else { String::new() })
            .collect();
        let by_ending = |ending: &&str| {
            (0..nodes.len())
                .filter(|node| keys[*node].ends_with(ending) && !keys[*node].ends_with("forehead"))
                .min_by_key(|node| keys[*node].len())
        };
        let found =
            NAMES.map(|(vrm, endings)| vrm.iter().find_map(in_vrm).or_else(|| endings.iter().find_map(by_ending)));
        let mut skeleton = Self { parents, globals, bones: std::array::from_fn(|bone| found[bone]), order };
        found[BONE_COUNT..]
            .chunks(2)
            .filter_map(|arm| arm[0].zip(arm[1]))
            .for_each(|(upper, lower)| skeleton.lower_arm(upper, lower));
        Ok(skeleton)
    }

    fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |node| self.parents[*node]).take(200)
    }

    pub fn position(&self, bone: Bone) -> Option<Vec3> {
        self.bones[bone as usize].map(|node| self.globals[node].w_axis.truncate())
    }

    /// The way up the body, if its bones show it.
    pub fn up(&self) -> Option<Vec3> {
        let along =
            (self.position(Bone::Head)? - self.position(Bone::Spine).or(self.position(Bone::Neck))?).try_normalize()?;
        [Vec3::Y, Vec3::Z, -Vec3::Z, -Vec3::Y, Vec3::X, -Vec3::X].into_iter().find(|axis| axis.dot(along) > 0.7)
    }

    fn lower_arm(&mut self, upper: usize, lower: usize) {
        let (shoulder, up) = (self.globals[upper].w_axis.truncate(), self.up().unwrap_or(Vec3::Y));
        let Some(arm) =
            (self.globals[lower].w_axis.truncate() - shoulder).try_normalize().filter(|arm| arm.dot(up) > -0.93)
        else {
            return;
        };
        let hanging = (arm.reject_from(up).normalize_or_zero() * 0.24 - up).normalize();
        let turn = Mat4::from_translation(shoulder)
            * Mat4::from_quat(Quat::from_rotation_arc(arm, hanging))
            * Mat4::from_translation(-shoulder);
        for node in (0..self.globals.len())
            .filter(|node| self.lineage(*node).any(|ancestor| ancestor == upper))
            .collect::<Vec<_>>()
        {
            self.globals[node] = turn * self.globals[node];
        }
    }

    /// The bust's bone that carries a node.
    pub fn bone_of(&self, node: usize) -> Option<u8> {
        self.lineage(node)
            .find_map(|ancestor| self.bones.iter().position(|bone| *bone == Some(ancestor)))
            .map(|bone| bone as u8)
    }
}
