//! The stage's one material. Bevy's own is about fifteen times slower on a software renderer.

use super::Quality;
use crate::head::{Alpha, Finish, Surface};
use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::mesh::{MeshVertexAttribute, MeshVertexBufferLayoutRef};
use bevy::render::render_resource::*;
use image::RgbaImage;

const SHADER: Handle<Shader> = Handle::weak_from_u128(0x6772_6565_6e72_6f6f_6d5f_7375_7266_6163);
pub const EXPRESSION: MeshVertexAttribute =
    MeshVertexAttribute::new("Expression", 0x6772_6e72, VertexFormat::Float32x3);

pub fn plugin(app: &mut App) {
    app.world_mut()
        .resource_mut::<Assets<Shader>>()
        .insert(&SHADER, Shader::from_wgsl(include_str!("surface.wgsl"), "surface.wgsl"));
    app.add_plugins(MaterialPlugin::<StageMaterial> { prepass_enabled: false, ..default() });
}

/// The light on the stage. Each material holds a copy, since Bevy's own lights cannot be read at vertices.
#[derive(Resource, Default, Clone, Copy)]
pub struct Lighting {
    pub to_key: Vec3,
    pub key: Vec3,
    pub ambient: Vec3,
}

pub fn relight(lighting: Res<Lighting>, mut materials: ResMut<Assets<StageMaterial>>) {
    let Lighting { to_key, key, ambient } = *lighting;
    let is_stale = |material: &StageMaterial| {
        !material.to_key.abs_diff_eq(to_key, 1e-3) || (material.key, material.ambient) != (key, ambient)
    };
    for id in materials.iter().filter(|(_, material)| is_stale(material)).map(|(id, _)| id).collect::<Vec<_>>() {
        materials
            .get_mut(id)
            .into_iter()
            .for_each(|material| (material.to_key, material.key, material.ambient) = (to_key, key, ambient));
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Variant)]
pub struct StageMaterial {
    #[uniform(0)]
    to_key: Vec3,
    #[uniform(0)]
    key: Vec3,
    #[uniform(0)]
    ambient: Vec3,
    #[uniform(0)]
    cutoff: f32,
    #[texture(1)]
    #[sampler(2)]
    pub picture: Option<Handle<Image>>,
    variant: Variant,
    alpha: Alpha,
    /// Among the see-through parts of one head, the higher is drawn later.
    layer: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    /// With none, the surface is unlit.
    finish: Option<Finish>,
    textured: bool,
    see_through: bool,
    double_sided: bool,
    quality: Quality,
}

impl From<&StageMaterial> for Variant {
    fn from(material: &StageMaterial) -> Self {
        material.variant
    }
}

impl StageMaterial {
    pub fn new(surface: &Surface, picture: Option<Handle<Image>>, layer: usize, quality: Quality) -> Self {
        let cutoff = if let Alpha::Mask(cutoff) = surface.alpha { cutoff } else { 0.06 };
        let variant = Variant {
            finish: Some(surface.finish),
            textured: picture.is_some(),
            see_through: surface.alpha != Alpha::Opaque,
            double_sided: surface.double_sided,
            quality,
        };
        Self {
            to_key: Vec3::Z,
            key: Vec3::ZERO,
            ambient: Vec3::ZERO,
            cutoff,
            picture,
            variant,
            alpha: surface.alpha,
            layer,
        }
    }

    /// Drawn with the masked surfaces, after the opaque ones, so that only its visible pixels are shaded.
    pub fn backdrop(picture: Handle<Image>) -> Self {
        let lit = Self::new(&Surface { double_sided: true, ..default() }, Some(picture), 0, Quality::Draft);
        Self { variant: Variant { finish: None, ..lit.variant }, alpha: Alpha::Mask(0.0), ..lit }
    }
}

impl Material for StageMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        match self.alpha {
            Alpha::Opaque => AlphaMode::Opaque,
            Alpha::Mask(cutoff) => AlphaMode::Mask(cutoff),
            Alpha::Blend => AlphaMode::Blend,
        }
    }

    fn depth_bias(&self) -> f32 {
        self.layer as f32 * 1e-4
    }

    fn specialize(
        _: &MaterialPipeline<Self>,
        pipeline: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let Variant { finish, textured, see_through, double_sided, quality } = key.bind_group_data;
        pipeline.primitive.cull_mode = (!double_sided).then_some(Face::Back);
        // Shadows are drawn by Bevy's own depth-only shader.
        let Some(fragment) = pipeline.fragment.as_mut().filter(|fragment| fragment.shader == SHADER) else {
            return Ok(());
        };
        let is = |wanted| finish == Some(wanted);
        let switches = [
            ("UNLIT", finish.is_none()),
            ("SKIN", is(Finish::Skin) || is(Finish::LinedSkin)),
            ("LINED", is(Finish::LinedSkin)),
            ("EYE", is(Finish::Eye)),
            ("HAIR", is(Finish::Hair)),
            ("WET", is(Finish::Wet)),
            ("TEXTURED", textured),
            ("SEE_THROUGH", see_through),
            ("FULL", quality == Quality::Full),
            ("PER_PIXEL", quality == Quality::Full || is(Finish::Eye)),
        ];
        for (name, _) in switches.into_iter().filter(|(_, on)| *on) {
            fragment.shader_defs.push(name.into());
            pipeline.vertex.shader_defs.push(name.into());
        }
        let attributes =
            [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL, Mesh::ATTRIBUTE_UV_0, Mesh::ATTRIBUTE_COLOR, EXPRESSION];
        let located: Vec<_> = attributes
            .iter()
            .take(if is(Finish::LinedSkin) { 5 } else { 4 })
            .zip(0..)
            .map(|(attribute, place)| attribute.at_shader_location(place))
            .collect();
        pipeline.vertex.buffers = vec![layout.0.get_layout(&located)?];
        // Locks of hair must hide those behind them, whatever order they are drawn in.
        pipeline.depth_stencil.iter_mut().for_each(|depth| depth.depth_write_enabled = true);
        Ok(())
    }
}

/// A texture, with its smaller copies if it is seen from afar.
pub fn picture(image: &RgbaImage, mipmapped: bool, quality: Quality) -> Image {
    let size = Extent3d { width: image.width(), height: image.height(), depth_or_array_layers: 1 };
    let mut picture = Image::new(
        size,
        TextureDimension::D2,
        image.as_raw().clone(),
        TextureFormat::Rgba8Unorm,
        RenderAssetUsages::RENDER_WORLD,
    );
    let mut level = std::borrow::Cow::Borrowed(image);
    while mipmapped && level.width().min(level.height()) >= 16 {
        let mean = |x: u32, y: u32| {
            std::array::from_fn(|channel| {
                ([(0, 0), (1, 0), (0, 1), (1, 1)]
                    .iter()
                    .map(|(dx, dy)| u32::from(level[(2 * x + dx, 2 * y + dy)][channel]))
                    .sum::<u32>()
                    / 4) as u8
            })
        };
        level = std::borrow::Cow::Owned(RgbaImage::from_fn(level.width() / 2, level.height() / 2, |x, y| {
            image::Rgba(mean(x, y))
        }));
        picture.data.extend(level.as_raw());
        picture.texture_descriptor.mip_level_count += 1;
    }
    let between_levels = if quality == Quality::Full { ImageFilterMode::Linear } else { ImageFilterMode::Nearest };
    let wrap = if mipmapped { ImageAddressMode::Repeat } else { ImageAddressMode::ClampToEdge };
    picture.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: wrap,
        address_mode_v: wrap,
        mipmap_filter: between_levels,
        ..ImageSamplerDescriptor::linear()
    });
    picture
}
