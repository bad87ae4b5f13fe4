//! How each finish takes the light. shaded/surface.wgsl does the same for `full`, by the same figures.

use crate::head::Finish;
use crate::stage::lighting::{self as figures, StageLight};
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

pub struct Light {
    /// Multiplies the surface's colour.
    pub diffuse: Vec3A,
    /// Is added to it.
    pub gloss: Vec3A,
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
        let behind = Vec3A::Y * figures::RIM_HEIGHT
            - to_key.reject_from_normalized(eye) * figures::RIM_SIDE
            - eye * figures::RIM_DEPTH;
        let [halfway, behind, catchlight] =
            [to_key + eye, behind, eye * figures::CATCHLIGHT_TOWARDS_CAMERA + to_key].map(Vec3A::normalize_or_zero);
        Self { eye, to_key, halfway, behind, catchlight, key: lighting.key.into(), ambient: lighting.ambient.into() }
    }

    #[inline(always)]
    pub fn shade(&self, normal: Vec3A, finish: Finish) -> Light {
        let Self { key, ambient, .. } = *self;
        let facing = normal.dot(self.eye);
        let towards = normal.dot(self.to_key);
        let mirrored = normal.dot(self.halfway);
        let rim = normal.dot(self.behind).max(0.0)
            * (1.0 - facing.abs()).powi(2)
            * (ambient * figures::RIM_TINT + figures::RIM_WHITE);
        let is_skin = matches!(finish, Finish::Skin | Finish::LinedSkin);
        let wrap = if is_skin { figures::SKIN_WRAP } else { figures::WRAP };
        let direct = ((towards + wrap) / (1.0 + wrap)).clamp(Vec3A::ZERO, Vec3A::ONE);
        let falloff = Vec3A::from_vec4(root(direct.extend(0.0))).lerp(direct, figures::KEY_FALLOFF);
        let openness =
            figures::AMBIENT_ALL_ROUND + figures::AMBIENT_FROM_ABOVE * normal.y + figures::AMBIENT_FROM_CAMERA * facing;
        let diffuse = key * direct * falloff + ambient * openness + rim * figures::RIM_DIFFUSE;
        match finish {
            Finish::Matte => Light { diffuse, gloss: rim * figures::RIM_GLOSS },
            Finish::Skin | Finish::LinedSkin => {
                let sheen = figures::SKIN_SHEEN * highlight(mirrored, figures::SKIN_SHEEN_TIGHTNESS);
                let shine = figures::SKIN_SHINE * highlight(mirrored, figures::SKIN_SHINE_TIGHTNESS);
                Light { diffuse, gloss: rim * figures::SKIN_RIM_GLOSS + key * (sheen + shine) }
            }
            Finish::Wet => {
                Light { diffuse, gloss: key * figures::WET_SHINE * highlight(mirrored, figures::WET_SHINE_TIGHTNESS) }
            }
            Finish::Hair => {
                let from_ring = (normal.y - self.halfway.y - figures::HAIR_RING_LIFT).abs();
                let ring = (1.0 - from_ring * figures::HAIR_RING_NARROWNESS).max(0.0).powi(2) * towards.max(0.0);
                let outside = mix(figures::HAIR_INSIDE_SHARE, 1.0, ease(figures::HAIR_INSIDE_COSINE, 0.0, facing));
                Light {
                    diffuse: (diffuse + key * ring * figures::HAIR_RING_DIFFUSE) * outside,
                    gloss: rim * figures::RIM_GLOSS + key * ring * figures::HAIR_RING_GLOSS,
                }
            }
            Finish::Eye => {
                let under_lid = mix(1.0, figures::EYE_LID_SHARE, ease(0.0, figures::EYE_LID_SINE, normal.y));
                let middle = ease(figures::EYE_CORNER_COSINE, figures::EYE_MIDDLE_COSINE, facing);
                let caught =
                    ease(figures::CATCHLIGHT_EDGE_COSINE, figures::CATCHLIGHT_CORE_COSINE, normal.dot(self.catchlight));
                let lamps = key * figures::EYE_KEY_SHARE + ambient * figures::EYE_AMBIENT_SHARE;
                Light {
                    diffuse: lamps * under_lid * mix(figures::EYE_CORNER_SHARE, 1.0, middle),
                    gloss: ambient * figures::EYE_AMBIENT_GLOSS + figures::CATCHLIGHT * caught,
                }
            }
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
    texel * texel * (texel * figures::TEXEL_CUBE_SHARE + figures::TEXEL_SQUARE_SHARE)
}

/// Back to sRGB. Highlights roll off, and do not clip.
#[inline(always)]
pub fn encoded(light: Vec4) -> Vec4 {
    let over = (light - figures::ROLL_OFF_FROM).max(Vec4::ZERO);
    let root = root((light - over + over / (over * figures::ROLL_OFF_STRENGTH + 1.0)).max(Vec4::ZERO));
    root * (1.185 - root * 0.17) - 0.015
}
