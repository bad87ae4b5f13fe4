//! How each finish takes the light. shaded/surface.wgsl does the same for `full`, and a test holds the two together.

use crate::head::Finish;
use crate::stage::StageLight;
use crate::vocabulary::{ease, mix};
use bevy::math::{Vec3A, Vec4};

/// The lamps as they stand for one subject.
#[derive(Clone, Copy)]
pub struct Lamps {
    eye: Vec3A,
    to_key: Vec3A,
    halfway: Vec3A,
    behind: Vec3A,
    catchlight: Vec3A,
    key: Vec3A,
    ambient: Vec3A,
}

/// A highlight without a power function: the larger `tightness`, the smaller it is.
fn highlight(cosine: f32, tightness: f32) -> f32 {
    (1.0 - (1.0 - cosine) * tightness).max(0.0).powi(4)
}

impl Lamps {
    /// `eye` is the way from the subject to the camera.
    pub fn new(lighting: StageLight, eye: Vec3A) -> Self {
        let to_key = Vec3A::from(lighting.to_key);
        // The rim light stands behind the cast, opposite the key.
        let behind = Vec3A::Y * 0.55 - to_key.reject_from_normalized(eye) * Vec3A::new(1.6, 0.0, 1.6) - eye * 0.55;
        let [halfway, behind, catchlight] = [to_key + eye, behind, eye * 2.2 + to_key].map(Vec3A::normalize_or_zero);
        Self { eye, to_key, halfway, behind, catchlight, key: lighting.key.into(), ambient: lighting.ambient.into() }
    }

    /// The diffuse light and the gloss.
    #[inline(always)]
    pub fn shade(&self, normal: Vec3A, finish: Finish) -> (Vec3A, Vec3A) {
        let Self { key, ambient, .. } = *self;
        let facing = normal.dot(self.eye);
        let towards = normal.dot(self.to_key);
        let mirrored = normal.dot(self.halfway);
        let rim = normal.dot(self.behind).max(0.0) * (1.0 - facing.abs()).powi(2) * (ambient * 1.5 + 0.45);
        let is_skin = matches!(finish, Finish::Skin | Finish::LinedSkin);
        // Red light travels furthest under the skin.
        let wrap = if is_skin { Vec3A::new(0.4, 0.24, 0.19) } else { Vec3A::splat(0.2) };
        let direct = ((towards + wrap) / (1.0 + wrap)).clamp(Vec3A::ZERO, Vec3A::ONE);
        let diffuse = key * direct * Vec3A::from_vec4(root(direct.extend(0.0))).lerp(direct, 0.25)
            + ambient * (0.62 + 0.28 * normal.y + 0.3 * facing)
            + rim * 1.3;
        match finish {
            Finish::Matte => (diffuse, rim * 0.04),
            Finish::Skin | Finish::LinedSkin => {
                (diffuse, rim * 0.09 + key * (0.03 * highlight(mirrored, 3.0) + 0.035 * highlight(mirrored, 14.0)))
            }
            Finish::Wet => (diffuse, key * 0.25 * highlight(mirrored, 20.0)),
            Finish::Hair => {
                // Strands run down the head, so their highlight is a ring around it.
                let ring = (1.0 - (normal.y - self.halfway.y - 0.14).abs() * 3.6).max(0.0).powi(2) * towards.max(0.0);
                (
                    (diffuse + key * ring * 0.7) * mix(0.35, 1.0, ease(-0.5, 0.0, facing)),
                    rim * 0.04 + key * ring * 0.035,
                )
            }
            // The upper lid shades the eye, and the catchlight is a lamp by the camera, so that it is never lost.
            Finish::Eye => (
                (key * 0.5 + ambient * 0.75)
                    * mix(1.0, 0.3, ease(0.0, 0.62, normal.y))
                    * mix(0.5, 1.0, ease(0.1, 0.9, facing)),
                ambient * 0.02 + 1.1 * ease(0.989, 0.995, normal.dot(self.catchlight)),
            ),
        }
    }
}

#[inline(always)]
fn root(values: Vec4) -> Vec4 {
    wide::f32x4::new(values.to_array()).sqrt().to_array().into()
}

/// A curve that stands in for sRGB's.
#[inline(always)]
pub fn linear(texel: Vec4) -> Vec4 {
    texel * texel * (texel * 0.26 + 0.74)
}

/// Back to sRGB. Highlights roll off, and do not clip.
#[inline(always)]
pub fn encoded(light: Vec4) -> Vec4 {
    let over = (light - 0.6).max(Vec4::ZERO);
    let root = root((light - over + over / (over * 2.0 + 1.0)).max(Vec4::ZERO));
    root * (1.185 - root * 0.17) - 0.015
}
