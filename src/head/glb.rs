//! Writes standard binary glTF.

use super::{Alpha, BONE_COUNT, Bone, Finish, Head, MeshPart, Surface};
use crate::vocabulary::VariantArray;
use anyhow::Result;
use bevy::math::{Mat4, Vec3};
use image::buffer::ConvertBuffer;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ColorType, ImageEncoder, RgbImage};
use serde_json::{Value, json};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const UNSIGNED_BYTE: u32 = 5121;
const VERTEX_DATA: u32 = 34962;
const INDEX_DATA: u32 = 34963;

pub struct GlbWriter {
    document: Value,
    binary: Vec<u8>,
}

/// The nodes of a head that has been added.
pub struct WrittenHead {
    /// The parent of the skeleton: move this to place the head.
    pub root: usize,
    pub bones: [usize; BONE_COUNT],
    /// One for each part.
    pub meshes: Vec<usize>,
}

impl Default for GlbWriter {
    fn default() -> Self {
        Self { document: json!({ "asset": { "version": "2.0", "generator": "Greenroom" } }), binary: Vec::new() }
    }
}

impl GlbWriter {
    /// Appends to one of the document's lists, and returns the index.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let mut items = if let Value::Array(items) = self.document[list].take() { items } else { Vec::new() };
        items.push(item);
        let index = items.len() - 1;
        self.document[list] = Value::Array(items);
        index
    }

    pub fn node(&mut self, index: usize) -> &mut Value {
        &mut self.document["nodes"][index]
    }

    fn view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> usize {
        let start = self.binary.len();
        self.binary.extend(bytes);
        let mut view = json!({ "buffer": 0, "byteOffset": start, "byteLength": self.binary.len() - start });
        target.inspect(|target| view["target"] = json!(target));
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    fn describe<const N: usize>(items: &[[f32; N]], count: usize) -> Value {
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let implied_zero = (count > items.len()).then_some(0.0);
        let bound = |pick: fn(f32, f32) -> f32| {
            (0..N).map(|axis| items.iter().map(|item| item[axis]).chain(implied_zero).reduce(pick)).collect::<Vec<_>>()
        };
        json!({ "componentType": FLOAT, "count": count, "type": kind, "min": bound(f32::min), "max": bound(f32::max) })
    }

    fn floats_for<const N: usize>(&mut self, items: &[[f32; N]], target: Option<u32>) -> usize {
        let mut accessor = Self::describe(items, items.len());
        accessor["bufferView"] = json!(self.view(items.iter().flatten().flat_map(|value| value.to_le_bytes()), target));
        self.add("accessors", accessor)
    }

    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        self.floats_for(items, None)
    }

    fn attribute<const N: usize>(&mut self, items: impl Iterator<Item = [f32; N]>) -> usize {
        self.floats_for(&items.collect::<Vec<_>>(), Some(VERTEX_DATA))
    }

    fn sparse(&mut self, deltas: &[(u32, Vec3)], count: usize) -> usize {
        // Some readers refuse an accessor with no data at all.
        let deltas = if deltas.is_empty() { &[(0, Vec3::ZERO)] } else { deltas };
        let values: Vec<[f32; 3]> = deltas.iter().map(|(_, delta)| delta.to_array()).collect();
        let mut accessor = Self::describe(&values, count);
        let indices = self.view(deltas.iter().flat_map(|(index, _)| index.to_le_bytes()), None);
        let values = self.view(values.iter().flatten().flat_map(|value| value.to_le_bytes()), None);
        accessor["sparse"] = json!({ "count": deltas.len(), "indices": { "bufferView": indices, "componentType": UNSIGNED_INT }, "values": { "bufferView": values } });
        self.add("accessors", accessor)
    }

    fn texture(&mut self, texels: &[u8], (width, height): (u32, u32), kind: ColorType) -> Result<usize> {
        let mut png = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up);
        encoder.write_image(texels, width, height, kind.into())?;
        let view = self.view(png, None);
        let source = self.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        Ok(self.add("textures", json!({ "source": source })))
    }

    fn material(&mut self, name: &str, surface: &Surface) -> Result<usize> {
        let roughness = match surface.finish {
            Finish::Eye | Finish::Wet => 0.2,
            Finish::Skin | Finish::LinedSkin | Finish::Hair => 0.6,
            Finish::Matte => 0.9,
        };
        let mut material = json!({
            "name": name,
            "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": roughness },
            "doubleSided": surface.double_sided,
            "extras": { "greenroomFinish": surface.finish },
        });
        match surface.alpha {
            Alpha::Opaque => {}
            Alpha::Mask(cutoff) => (material["alphaMode"], material["alphaCutoff"]) = (json!("MASK"), json!(cutoff)),
            Alpha::Blend => material["alphaMode"] = json!("BLEND"),
        }
        if let Some(image) = &surface.texture {
            // Expression lines go apart: other programs would take them for opacity.
            let colour = if surface.finish == Finish::LinedSkin {
                let (colours, lines): (RgbImage, Vec<u8>) =
                    (image.convert(), image.pixels().map(|texel| texel[3]).collect());
                let colour = self.texture(&colours, image.dimensions(), ColorType::Rgb8)?;
                material["extras"]["greenroomLines"] =
                    json!(self.texture(&lines, image.dimensions(), ColorType::L8)?);
                colour
            } else {
                self.texture(image, image.dimensions(), ColorType::Rgba8)?
            };
            material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": colour });
        }
        Ok(self.add("materials", material))
    }

    fn mesh(&mut self, part: &MeshPart) -> Result<usize> {
        let joints = self.view(
            part.skin.iter().flatten().map(|(bone, weight)| if *weight > 0.0 { *bone } else { 0 }),
            Some(VERTEX_DATA),
        );
        let indices =
            self.view(part.triangles.iter().flatten().flat_map(|index| index.to_le_bytes()), Some(INDEX_DATA));
        let mut primitive = json!({
            "attributes": {
                "POSITION": self.attribute(part.positions.iter().map(Vec3::to_array)),
                "NORMAL": self.attribute(part.normals.iter().map(|normal| normal.normalize_or(Vec3::Z).to_array())),
                "COLOR_0": self.attribute(part.colours.iter().map(|colour| colour.to_array().map(|channel| channel.clamp(0.0, 1.0)))),
                "JOINTS_0": self.add("accessors", json!({ "bufferView": joints, "componentType": UNSIGNED_BYTE, "count": part.skin.len(), "type": "VEC4" })),
                "WEIGHTS_0": self.attribute(part.skin.iter().map(|skin| skin.map(|(_, weight)| weight))),
            },
            "indices": self.add("accessors", json!({ "bufferView": indices, "componentType": UNSIGNED_INT, "count": part.triangles.len() * 3, "type": "SCALAR" })),
            "material": self.material(&part.name, &part.surface)?,
        });
        if part.surface.texture.is_some() {
            primitive["attributes"]["TEXCOORD_0"] = json!(self.attribute(part.uvs.iter().map(|uv| uv.to_array())));
        }
        let mut mesh = json!({ "name": part.name });
        if !part.targets.is_empty() {
            primitive["targets"] = part
                .targets
                .iter()
                .map(|target| json!({ "POSITION": self.sparse(&target.deltas, part.positions.len()) }))
                .collect();
            mesh["extras"] =
                json!({ "targetNames": part.targets.iter().map(|target| &target.name).collect::<Vec<_>>() });
        }
        mesh["primitives"] = json!([primitive]);
        Ok(self.add("meshes", mesh))
    }

    pub fn head(&mut self, name: &str, head: &Head) -> Result<WrittenHead> {
        const NAMES: [&str; BONE_COUNT] =
            ["Spine", "Chest", "Neck", "Head", "LeftEye", "RightEye", "LeftShoulder", "RightShoulder"];
        let bones: [usize; BONE_COUNT] = std::array::from_fn(|index| {
            let parent = Bone::VARIANTS[index].parent().map_or(Vec3::ZERO, |parent| head.pivots[parent as usize]);
            self.add("nodes", json!({ "name": NAMES[index], "translation": (head.pivots[index] - parent).to_array() }))
        });
        for parent in Bone::VARIANTS {
            let children: Vec<usize> = Bone::VARIANTS
                .iter()
                .filter(|bone| bone.parent() == Some(*parent))
                .map(|bone| bones[*bone as usize])
                .collect();
            if !children.is_empty() {
                self.node(bones[*parent as usize])["children"] = json!(children);
            }
        }
        let binds = self.floats(&head.pivots.map(|pivot| Mat4::from_translation(-pivot).to_cols_array()));
        let skin = self.add("skins", json!({ "joints": bones, "inverseBindMatrices": binds }));
        let mut meshes = Vec::new();
        for part in &head.parts {
            let mesh = self.mesh(part)?;
            meshes.push(
                self.add("nodes", json!({ "name": format!("{name} {}", part.name), "mesh": mesh, "skin": skin })),
            );
        }
        Ok(WrittenHead { root: self.add("nodes", json!({ "name": name, "children": [bones[0]] })), bones, meshes })
    }

    /// The file, with every node that has no parent in its one scene.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        let nodes = self.document["nodes"].as_array().cloned().unwrap_or_default();
        let children: Vec<&Value> = nodes.iter().filter_map(|node| node["children"].as_array()).flatten().collect();
        let roots: Vec<usize> = (0..nodes.len()).filter(|index| !children.contains(&&json!(index))).collect();
        self.document["scene"] = json!(self.add("scenes", json!({ "nodes": roots })));
        self.add("buffers", json!({ "byteLength": self.binary.len() }));
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        Ok(gltf::Glb { header, json: serde_json::to_vec(&self.document)?.into(), bin: Some(self.binary.into()) }
            .to_vec()?)
    }
}
