//! A head as glTF's nodes, skin, meshes and materials.

use super::morphing::Morphed;
use super::{
    Alpha, BodyRig, Bone, Finish, GlbWriter, Head, MeshPart, Surface, body_bone_names, body_bone_parents, body_bones,
    local_transforms,
};
use crate::vocabulary::{VariantArray, pascal_case};
use anyhow::Result;
use bevy::math::{Mat4, Vec3};
use gltf_json::material::{AlphaCutoff, AlphaMode, NormalTexture, PbrMetallicRoughness, StrengthFactor};
use gltf_json::mesh::{Mode, MorphTarget, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Material, Mesh, Node, Skin, Texture, texture};
use image::buffer::ConvertBuffer;
use image::{ColorType, RgbImage};
use serde::Serialize;
use serde_json::value::to_raw_value;

/// The nodes of a head that has been added.
pub struct WrittenHead {
    /// The parent of the skeleton: move this to place the head.
    pub root: Index<Node>,
    pub bones: Vec<Index<Node>>,
    /// One for each part.
    pub meshes: Vec<Index<Node>>,
}

/// A bone at rest, where it is not turned.
struct WrittenBone {
    name: String,
    parent: Option<usize>,
    /// From its parent.
    offset: Vec3,
    inverse_bind: Mat4,
}

fn bones_of_a_bust(head: &Head) -> Vec<WrittenBone> {
    let written = |(bone, pivot): (&Bone, Vec3)| WrittenBone {
        name: pascal_case(bone.into()),
        parent: bone.parent().map(|parent| parent as usize),
        offset: pivot - bone.parent().map_or(Vec3::ZERO, |parent| head.pivots[parent as usize]),
        inverse_bind: Mat4::from_translation(-pivot),
    };
    Bone::VARIANTS.iter().zip(head.pivots).map(written).collect()
}

/// They rest in a T-pose, however the meshes were modelled.
fn bones_of_a_figure(rig: &BodyRig) -> Vec<WrittenBone> {
    let at_rest = body_bones(&rig.skeleton.t_pose());
    let bones = body_bone_names().zip(body_bone_parents()).zip(local_transforms(&at_rest).zip(rig.inverse_binds()));
    bones
        .map(|((name, parent), (local, inverse_bind))| WrittenBone {
            name,
            parent: parent.map(|parent| parent as usize),
            offset: local.translation,
            inverse_bind: inverse_bind.into(),
        })
        .collect()
}

/// What glTF has no field for, and our own import reads back.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MaterialExtras {
    greenroom_finish: Finish,
    #[serde(skip_serializing_if = "Option::is_none")]
    greenroom_lines: Option<Index<Texture>>,
}

/// Where programs have agreed to look for the names of morph targets.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MeshExtras<'a> {
    target_names: Vec<&'a str>,
}

fn roughness(finish: Finish) -> f32 {
    match finish {
        Finish::Eye | Finish::Wet => 0.2,
        Finish::Skin | Finish::LinedSkin | Finish::Hair => 0.6,
        Finish::Matte => 0.9,
    }
}

/// The way that a normal map's red runs at each vertex, and the sign that makes its green run up the picture.
fn tangents(part: &MeshPart) -> impl Iterator<Item = [f32; 4]> {
    let mut ways = vec![[Vec3::ZERO; 2]; part.positions.len()];
    for triangle in &part.triangles {
        let [a, b, c] = triangle.map(|corner| corner as usize);
        let [first, second] = [b, c].map(|corner| part.positions[corner] - part.positions[a]);
        let [first_uv, second_uv] = [b, c].map(|corner| part.uvs[corner] - part.uvs[a]);
        let winding = first_uv.perp_dot(second_uv).signum();
        for corner in [a, b, c] {
            ways[corner][0] += (first * second_uv.y - second * first_uv.y) * winding;
            ways[corner][1] += (first * second_uv.x - second * first_uv.x) * winding;
        }
    }
    ways.into_iter().zip(&part.normals).map(|([across, up], normal)| {
        let normal = normal.normalize_or(Vec3::Z);
        let tangent = across.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
        tangent.extend(normal.cross(tangent).dot(up).signum()).to_array()
    })
}

impl GlbWriter {
    /// Each bone's name begins with `bone_prefix`.
    pub fn head(&mut self, name: &str, bone_prefix: &str, head: &Head) -> Result<WrittenHead> {
        self.credit(head.credit.as_ref());
        let at_rest = head.body.as_ref().map_or_else(|| bones_of_a_bust(head), bones_of_a_figure);
        let bones = self.skeleton(&at_rest, bone_prefix);
        let binds = self.floats(at_rest.iter().map(|bone| bone.inverse_bind.to_cols_array()));
        let skin = self.document.push(Skin {
            joints: bones.clone(),
            inverse_bind_matrices: Some(binds),
            skeleton: None,
            name: None,
            extensions: None,
            extras: None,
        });
        let mut meshes = Vec::new();
        for (index, part) in head.parts.iter().enumerate() {
            // Some programs find what a track animates by its name.
            let namesakes = head.parts[..index].iter().filter(|earlier| earlier.name == part.name).count();
            let number = if namesakes == 0 { String::new() } else { format!(" {}", namesakes + 1) };
            let node = Node {
                name: Some(format!("{name} {}{number}", part.name)),
                mesh: Some(self.mesh(part)?),
                skin: Some(skin),
                ..Node::default()
            };
            meshes.push(self.document.push(node));
        }
        let children = Some(vec![bones[0]]);
        let root = self.document.push(Node { name: Some(name.to_owned()), children, ..Node::default() });
        Ok(WrittenHead { root, bones, meshes })
    }

    fn skeleton(&mut self, bones: &[WrittenBone], prefix: &str) -> Vec<Index<Node>> {
        let mut nodes: Vec<Index<Node>> = Vec::new();
        for bone in bones {
            let node = self.document.push(Node {
                name: Some(format!("{prefix}{}", bone.name)),
                translation: Some(bone.offset.to_array()),
                ..Node::default()
            });
            if let Some(parent) = bone.parent {
                self.document.nodes[nodes[parent].value()].children.get_or_insert_default().push(node);
            }
            nodes.push(node);
        }
        nodes
    }

    /// A part without skin is rigid.
    pub fn mesh(&mut self, part: &MeshPart) -> Result<Index<Mesh>> {
        let normals = part.normals.iter().map(|normal| normal.normalize_or(Vec3::Z).to_array());
        let colours = part.colours.iter().map(|colour| colour.to_array().map(|channel| channel.clamp(0.0, 1.0)));
        let joints = part.skin.iter().map(|pulls| pulls.map(|pull| if pull.weight > 0.0 { pull.bone } else { 0 }));
        let weights = part.skin.iter().map(|pulls| pulls.map(|pull| pull.weight));
        let mut attributes = vec![
            (Semantic::Positions, self.attribute(part.positions.iter().map(Vec3::to_array))),
            (Semantic::Normals, self.attribute(normals)),
            (Semantic::Colors(0), self.attribute(colours)),
        ];
        if !part.skin.is_empty() {
            attributes.push((Semantic::Joints(0), self.joints(joints)));
            attributes.push((Semantic::Weights(0), self.attribute(weights)));
        }
        let Surface { texture, normal_map, roughness_map, .. } = &part.surface;
        if texture.is_some() || normal_map.is_some() || roughness_map.is_some() {
            attributes.push((Semantic::TexCoords(0), self.attribute(part.uvs.iter().map(|uv| uv.to_array()))));
        }
        if normal_map.is_some() {
            attributes.push((Semantic::Tangents, self.attribute(tangents(part))));
        }
        let mut targets = Vec::new();
        let mut morphed = None;
        for target in &part.targets {
            let turns = morphed.get_or_insert_with(|| Morphed::new(part)).turns_of(part, target);
            let normals = Some(self.sparse(&turns, part.positions.len()));
            let positions = Some(self.sparse(&target.deltas, part.positions.len()));
            targets.push(MorphTarget { positions, normals, tangents: None });
        }
        let has_targets = !targets.is_empty();
        let primitive = Primitive {
            attributes: attributes.into_iter().map(|(semantic, accessor)| (Valid(semantic), accessor)).collect(),
            indices: Some(self.triangles(&part.triangles)),
            material: Some(self.material(&part.name, &part.surface)?),
            mode: Valid(Mode::Triangles),
            targets: has_targets.then_some(targets),
            extensions: None,
            extras: None,
        };
        let extras = MeshExtras { target_names: part.targets.iter().map(|target| target.name.as_str()).collect() };
        Ok(self.document.push(Mesh {
            name: Some(part.name.clone()),
            primitives: vec![primitive],
            weights: None,
            extensions: None,
            extras: has_targets.then(|| to_raw_value(&extras)).transpose()?,
        }))
    }

    fn material(&mut self, name: &str, surface: &Surface) -> Result<Index<Material>> {
        let mut extras = MaterialExtras { greenroom_finish: surface.finish, greenroom_lines: None };
        let colour = match &surface.texture {
            // Expression lines go apart: other programs would take them for opacity.
            Some(image) if surface.finish == Finish::LinedSkin => {
                let colours: RgbImage = image.convert();
                let colour = self.texture(&colours, image.dimensions(), ColorType::Rgb8)?;
                let lines: Vec<u8> = image.pixels().map(|texel| texel[3]).collect();
                extras.greenroom_lines = Some(self.texture(&lines, image.dimensions(), ColorType::L8)?);
                Some(colour)
            }
            Some(image) => Some(self.shared_texture(image)?),
            None => None,
        };
        let normal_map = surface.normal_map.as_ref().map(|map| self.shared_texture(map)).transpose()?;
        let roughness_map = surface.roughness_map.as_ref().map(|map| self.shared_texture(map)).transpose()?;
        let reference = |index| texture::Info { index, tex_coord: 0, extensions: None, extras: None };
        let (alpha_mode, alpha_cutoff) = match surface.alpha {
            Alpha::Opaque => (AlphaMode::Opaque, None),
            Alpha::Mask(cutoff) => (AlphaMode::Mask, Some(AlphaCutoff(cutoff))),
            Alpha::Blend => (AlphaMode::Blend, None),
        };
        Ok(self.document.push(Material {
            name: Some(name.to_owned()),
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_texture: colour.map(reference),
                metallic_roughness_texture: roughness_map.map(reference),
                metallic_factor: StrengthFactor(0.0),
                roughness_factor: StrengthFactor(if roughness_map.is_some() { 1.0 } else { roughness(surface.finish) }),
                ..PbrMetallicRoughness::default()
            },
            normal_texture: normal_map.map(|index| NormalTexture {
                index,
                scale: 1.0,
                tex_coord: 0,
                extensions: None,
                extras: None,
            }),
            double_sided: surface.double_sided,
            alpha_mode: Valid(alpha_mode),
            alpha_cutoff,
            extras: Some(to_raw_value(&extras)?),
            ..Material::default()
        }))
    }
}
