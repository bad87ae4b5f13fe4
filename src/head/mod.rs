//! Heads: glTF in, a deformable bust or whole figure out; and either built from a look.
//!
//! Whatever its file's units and facing, a [`Head`] is in metres, faces +Z, and has its origin between the eyes.

mod binding;
mod body_rig;
mod build;
mod credit;
mod deform;
mod folds;
mod glb;
mod import;
mod morphing;
mod rig;
mod writing;

pub use body_rig::{BodyBones, BodyRig, body_bone_names, body_bone_parents, body_bones, local_transforms};
pub use build::{aged, as_built, build_glb, colour_worn, taking_after, wear};
pub use credit::Credit;
pub use deform::{Deformed, PosedPart};
pub use glb::GlbWriter;
pub use import::{Report, files_beside, has_arm_joints, open_scenery};
pub use rig::{BONE_COUNT, Bone, turn};
pub use writing::WrittenHead;

use crate::knowledge::Knowledge;
use crate::vocabulary::{BodyForm, Control, Look, Pose, named};
use anyhow::Result;
use bevy::math::{Vec2, Vec3, Vec3Swizzles, Vec4};
use image::RgbaImage;
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Head {
    pub parts: Vec<MeshPart>,
    pub pivots: [Vec3; BONE_COUNT],
    /// A bust or a head alone has none.
    pub body: Option<BodyRig>,
    /// The share of a gaze's angle by which the eyes turn.
    pub eye_turn: f32,
    pub report: Report,
    pub credit: Option<Credit>,
}

#[derive(Debug, Clone, Default)]
pub struct MeshPart {
    pub name: String,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// Linear.
    pub colours: Vec<Vec4>,
    pub triangles: Vec<[u32; 3]>,
    /// Each vertex's bones, the strongest first.
    pub skin: Vec<[BonePull; 4]>,
    pub targets: Vec<MorphTarget>,
    pub surface: Surface,
}

impl MeshPart {
    pub fn is_teeth(&self) -> bool {
        let name = self.name.to_lowercase();
        name.contains("teeth") || name.contains("tooth")
    }
}

/// How far a bone carries a vertex.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BonePull {
    /// A bust's [`Bone`] or one of a figure's [`BodyBones`], as a number.
    pub bone: u8,
    pub weight: f32,
}

/// A morph target: the vertices that it moves.
#[derive(Debug, Clone)]
pub struct MorphTarget {
    pub name: String,
    /// Its weight is the sum of these controls, each times its factor.
    pub follows: Vec<(Control, f32)>,
    pub deltas: Vec<(u32, Vec3)>,
}

impl MorphTarget {
    pub fn is_driven_by(&self, control: Control) -> bool {
        self.follows.iter().any(|(followed, factor)| *followed == control && *factor > 0.0)
    }

    pub fn weight(&self, pose: &Pose) -> f32 {
        let least = self.follows.first().map_or(0.0, |(control, _)| {
            let (lowest, _) = control.range();
            lowest.max(-1.0)
        });
        self.follows.iter().map(|(control, factor)| pose[*control] * factor).sum::<f32>().clamp(least, 1.0)
    }
}

named! {
    /// How a surface takes the light. Lined skin has its expression lines in its texture's alpha.
    #[derive(Default)]
    Finish { #[default] Matte, Skin, LinedSkin, Eye, Hair, Wet }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Alpha {
    #[default]
    Opaque,
    Mask(f32),
    Blend,
}

#[derive(Debug, Clone, Default)]
pub struct Surface {
    pub finish: Finish,
    /// In sRGB.
    pub texture: Option<Arc<RgbaImage>>,
    /// As glTF has them: in tangent space, and with the roughness in green. Only `full` draws with them.
    pub normal_map: Option<Arc<RgbaImage>>,
    pub roughness_map: Option<Arc<RgbaImage>>,
    pub alpha: Alpha,
    pub double_sided: bool,
}

impl Head {
    /// Something made of each part's texture, and made once for a texture that several share.
    pub fn textures<T: Clone>(&self, mut make: impl FnMut(&RgbaImage) -> T) -> Vec<Option<T>> {
        let mut made = std::collections::BTreeMap::new();
        let mut once = |image: &Arc<RgbaImage>| made.entry(Arc::as_ptr(image)).or_insert_with(|| make(image)).clone();
        self.parts.iter().map(|part| part.surface.texture.as_ref().map(&mut once)).collect()
    }

    pub fn built(look: &Look, body: BodyForm, knowledge: &Knowledge) -> Result<Self> {
        match body {
            BodyForm::Bust => Self::from_look(look, knowledge),
            BodyForm::Full => build::figure(look, knowledge),
        }
    }

    /// The same skeleton, parts and shapes, with one triangle for each part: all that an animation needs.
    pub fn stand_in(mut self) -> Self {
        const CORNERS: [Vec3; 3] = [Vec3::ZERO, Vec3::new(0.001, 0.0, 0.0), Vec3::new(0.0, 0.001, 0.0)];
        for part in &mut self.parts {
            let targets = part.targets.iter().map(|target| MorphTarget {
                name: target.name.clone(),
                follows: target.follows.clone(),
                // Some programs drop a shape that moves nothing.
                deltas: vec![(0, CORNERS[1].zxy())],
            });
            *part = MeshPart {
                name: part.name.clone(),
                positions: CORNERS.into(),
                normals: vec![Vec3::Z; 3],
                colours: vec![Vec4::ONE; 3],
                triangles: vec![[0, 1, 2]],
                skin: part.skin.first().map(|pulls| vec![*pulls; 3]).unwrap_or_default(),
                targets: targets.collect(),
                ..MeshPart::default()
            };
        }
        self
    }

    /// A file of this alone, under a node of that name.
    pub fn to_glb(&self, name: &str) -> Result<Vec<u8>> {
        let mut writer = GlbWriter::default();
        writer.head(name, "", self)?;
        writer.finish()
    }

    /// The bust alone.
    pub fn from_look(look: &Look, knowledge: &Knowledge) -> Result<Self> {
        Self::from_bytes(&build_glb(look)?, None, knowledge)
    }
}

/// Area-weighted vertex normals. Vertices with the same `welded` index share theirs.
pub fn smooth_normals(positions: &[Vec3], triangles: &[[u32; 3]], welded: &[u32]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| positions[index as usize]);
        let normal = (b - a).cross(c - a);
        for index in triangle {
            sums[welded[*index as usize] as usize] += normal;
        }
    }
    welded.iter().map(|index| sums[*index as usize].normalize_or(Vec3::Z)).collect()
}

/// For each vertex, the first that lies at the same place: texture seams split vertices that must shade as one.
pub fn weld(positions: &[Vec3]) -> Vec<u32> {
    let mut first = std::collections::HashMap::new();
    positions
        .iter()
        .enumerate()
        .map(|(index, at)| *first.entry(at.to_array().map(f32::to_bits)).or_insert(index as u32))
        .collect()
}

/// How far along a ray it meets a triangle, from either side.
pub fn ray_hit(origin: Vec3, direction: Vec3, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let across = direction.cross(c - a);
    let from = origin - a;
    let scale = 1.0 / (b - a).dot(across);
    let up = from.cross(b - a);
    let u = from.dot(across) * scale;
    let v = direction.dot(up) * scale;
    let distance = (c - a).dot(up) * scale;
    (u >= -1e-4 && v >= -1e-4 && u + v <= 1.0001 && distance > 0.0).then_some(distance)
}
