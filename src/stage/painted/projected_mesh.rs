//! One part of a head or of the set: projected, lit, sorted into bands, and painted.

use super::light::{Lamps, Light, linear};
use super::spans::{Corner, Triangle, Values, first_pixel};
use super::texture::{Level, Mipmaps};
use super::{BAND, Band, Fragment, HIDDEN};
use crate::head::{Alpha, Finish, MeshPart, PosedPart};
use crate::stage::lighting::{FLUSH_TINT, LINE_SHADE};
use crate::stage::{NEAREST, StageLight, Viewpoint};
use bevy::math::{Affine3A, BVec4A, Vec2, Vec3, Vec3A, Vec4};
use bevy::prelude::Transform;
use rayon::prelude::*;

const ALPHA: BVec4A = BVec4A::new(false, false, false, true);

pub struct Projector {
    pub eye: Vec3,
    pub to_view: Affine3A,
    pub size: Vec2,
    /// Pixels to a metre, a metre away.
    pub focal_length: f32,
    lighting: StageLight,
}

impl Projector {
    pub(in crate::stage) fn new(Viewpoint { lens, size }: &Viewpoint, lighting: StageLight) -> Self {
        let size = size.as_vec2();
        let to_view = lens.transform().compute_affine().inverse();
        Self { eye: lens.position, to_view, size, focal_length: size.y / 2.0 / (lens.field / 2.0).tan(), lighting }
    }
}

pub struct PlacedMesh<'a> {
    pub part: &'a MeshPart,
    pub posed: Option<&'a PosedPart>,
    pub texture: Option<&'a Mipmaps>,
    pub place: &'a Transform,
}

pub struct ProjectedMesh<'a> {
    corners: Vec<Corner>,
    /// The triangles that reach into each band.
    bands: Vec<Vec<[u32; 3]>>,
    texture: Option<&'a Mipmaps>,
    lamps: Lamps,
    finish: Finish,
    pub alpha: Alpha,
}

impl<'a> ProjectedMesh<'a> {
    pub fn new(&PlacedMesh { part, posed, texture, place }: &PlacedMesh<'a>, projector: &Projector) -> Self {
        let placing = place.compute_affine();
        let finish = part.surface.finish;
        let alpha = part.surface.alpha;
        let eye = Vec3A::from(projector.eye - place.translation).normalize_or_zero();
        let to_view = projector.to_view * placing;
        let lamps = Lamps::new(projector.lighting, eye);
        let normal = |index: usize| {
            placing.transform_vector3a(posed.map_or(part.normals[index].into(), |posed| posed.normals[index].into()))
        };
        let corner = |index: usize| {
            let at = to_view
                .transform_point3a(posed.map_or(part.positions[index].into(), |posed| posed.positions[index].into()));
            let [raised, knitted, flush] =
                posed.and_then(|posed| posed.expression.get(index)).copied().unwrap_or_default();
            let normal = normal(index).normalize_or_zero();
            let colour = part.colours[index] * (FLUSH_TINT.extend(0.0) * flush + 1.0);
            let Light { diffuse, gloss } = if finish == Finish::Eye {
                Light { diffuse: Vec3A::ONE, gloss: normal }
            } else {
                lamps.shade(normal, finish)
            };
            let gloss = if finish == Finish::Eye { gloss } else { gloss * colour.y };
            let nearness = if -at.z > NEAREST { -1.0 / at.z } else { 0.0 };
            let values = Values {
                colour: colour * diffuse.extend(1.0),
                gloss: gloss.extend(nearness),
                place: part.uvs[index].extend(raised).extend(knitted),
            };
            Corner { at: projector.size / 2.0 + Vec2::new(at.x, -at.y) * projector.focal_length * nearness, values }
        };
        let corners: Vec<Corner> = (0..part.positions.len()).into_par_iter().with_min_len(2048).map(corner).collect();

        let width = projector.size.x as usize;
        let height = projector.size.y as usize;
        let mut bands = vec![Vec::new(); height.div_ceil(BAND)];
        let mut sort = |triangle: &[u32; 3]| {
            let a = &corners[triangle[0] as usize];
            let b = &corners[triangle[1] as usize];
            let c = &corners[triangle[2] as usize];
            let area = (c.at - a.at).perp_dot(b.at - a.at);
            let low = a.at.min(b.at).min(c.at);
            let high = a.at.max(b.at).max(c.at);
            let top = first_pixel(low.y, height);
            let bottom = first_pixel(high.y, height);
            let is_seen = if part.surface.double_sided { area.abs() } else { area } > 1e-4
                && a.values.gloss.w * b.values.gloss.w * c.values.gloss.w > 0.0;
            if is_seen && top < bottom && first_pixel(low.x, width) < first_pixel(high.x, width) {
                for band in &mut bands[top / BAND..=(bottom - 1) / BAND] {
                    band.push(*triangle);
                }
            }
        };
        if alpha == Alpha::Blend {
            // A file lists its layers from the inside out. The near side's outermost is wanted first.
            let is_near = |triangle: &[u32; 3]| normal(triangle[0] as usize).dot(eye) > -0.1;
            let (near, far): (Vec<_>, Vec<_>) = part.triangles.iter().copied().partition(is_near);
            for triangle in near.iter().rev().chain(&far) {
                sort(triangle);
            }
        } else {
            for triangle in &part.triangles {
                sort(triangle);
            }
        }
        Self { corners, bands, texture, lamps, finish, alpha }
    }

    /// Gives `paint` each pixel that lies before all that hides it, with its values and texel.
    #[inline(always)]
    fn each_pixel(&self, band: &mut Band, paint: impl Fn(&mut Fragment, &mut f32, Values, Vec4)) {
        let top = band.index * BAND;
        let rows = band.nearest.len() / band.width;
        let width = band.width;
        let corner = |index: u32| &self.corners[index as usize];
        for &[a, b, c] in &self.bands[band.index] {
            let triangle = Triangle::new([corner(a), corner(b), corner(c)]);
            let level: Option<&Level> =
                self.texture.map(|texture| texture.level(triangle.right.place, triangle.down.place));
            triangle.spans(
                top,
                rows,
                width,
                #[inline(always)]
                |span, first| {
                    let fragments = &mut band.fragments[span.clone()];
                    let nearest = &mut band.nearest[span];
                    for index in 0..fragments.len().min(nearest.len()) {
                        let steps = index as i32 as f32;
                        if first.gloss.w + triangle.right.gloss.w * steps > nearest[index] {
                            let values = first.plus(&triangle.right, steps);
                            let texel = if let Some(level) = level { level.sample(values.place) } else { Vec4::ONE };
                            paint(&mut fragments[index], &mut nearest[index], values, texel);
                        }
                    }
                },
            );
        }
    }

    /// What is see-through must come after all that is solid, and from front to back.
    pub fn paint(&self, band: &mut Band) {
        crate::stage::with_wide_vectors(
            #[inline(always)]
            || self.paint_by_finish(band),
        );
    }

    #[inline(always)]
    fn paint_by_finish(&self, band: &mut Band) {
        match (self.alpha, self.finish) {
            (Alpha::Blend, _) => self.each_pixel(
                band,
                #[inline(always)]
                |Fragment { see_through, .. }, nearest, values, texel| {
                    let cover = texel.w * values.colour.w * (1.0 - see_through.w);
                    *see_through +=
                        Vec4::select(ALPHA, Vec4::ONE, linear(texel) * values.colour + values.gloss) * cover;
                    *nearest = if see_through.w > 1.0 - HIDDEN { f32::INFINITY } else { *nearest };
                },
            ),
            (_, Finish::LinedSkin) => self.paint_solid(
                band,
                #[inline(always)]
                |values, texel| {
                    let line = texel.w * 2.0 - 1.0;
                    let depth = line.max(0.0) * values.place.z - line.min(0.0) * values.place.w;
                    linear(texel) * (1.0 - LINE_SHADE.extend(0.0) * depth) * values.colour + values.gloss
                },
            ),
            (_, Finish::Eye) => self.paint_solid(
                band,
                #[inline(always)]
                |values, texel| {
                    let Light { diffuse, gloss } =
                        self.lamps.shade(Vec3A::from_vec4(values.gloss).normalize_or_zero(), Finish::Eye);
                    linear(texel) * values.colour * diffuse.extend(1.0) + gloss.extend(0.0) * values.colour.y
                },
            ),
            _ => self.paint_solid(
                band,
                #[inline(always)]
                |values, texel| linear(texel) * values.colour + values.gloss,
            ),
        }
    }

    #[inline(always)]
    fn paint_solid(&self, band: &mut Band, light: impl Fn(&Values, Vec4) -> Vec4) {
        let cutoff = if let Alpha::Mask(cutoff) = self.alpha { Some(cutoff) } else { None };
        self.each_pixel(
            band,
            #[inline(always)]
            |pixel, nearness, values, texel| {
                if cutoff.is_none_or(|cutoff| texel.w * values.colour.w >= cutoff) {
                    pixel.solid = light(&values, texel);
                    *nearness = values.gloss.w;
                }
            },
        );
    }
}
