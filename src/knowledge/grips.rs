//! How props are shaped and held.
//!
//! A prop is modelled upright, as its holder sees it: in centimetres, x to the right, y up and z towards the holder.

use super::{Form, Knowledge, Openness, Solid, WordClass, is_default, kind_of};
use crate::vocabulary::{Colour, named, stable_hash};
use bevy::math::{BVec3, EulerRot, Quat, Vec3};
use serde::{Deserialize, Serialize};

pub const CENTIMETRE: f32 = 0.01;
/// A thing that declares no grip is taken in one hand if it is no wider than this, and pinched if it is no thicker.
const WIDEST_IN_A_HAND_METRES: f32 = 0.12;
const THICKEST_PINCHED_METRES: f32 = 0.015;

named! {
    /// `Wrap` closes round an upright handle or body, and `Pinch` on a lower edge. `Palm` lies behind a flat thing.
    /// `Hang` carries it at the side by a handle on top, and `Both` takes it between two hands.
    #[derive(Default)]
    Grasp { #[default] Wrap, Pinch, Palm, Hang, Both }
}

named! {
    /// What a prop lies on when it is put down.
    #[derive(Default)]
    Rests { #[default] Base, Back, Side }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grip {
    pub grasp: Grasp,
    /// The middle of the part that is held.
    pub at: (f32, f32, f32),
    /// How thick that part is.
    pub width: f32,
    /// The part that goes to the lips or the ear, or that is aimed. The middle of its top, if not given.
    #[serde(skip_serializing_if = "is_default")]
    pub tip: Option<(f32, f32, f32)>,
    /// Degrees by which its top leans away from whoever carries it.
    #[serde(skip_serializing_if = "is_default")]
    pub lean: f32,
    #[serde(skip_serializing_if = "is_default")]
    pub rests: Rests,
    /// Nobody would keep it in a pocket, however small it is.
    #[serde(skip_serializing_if = "is_default")]
    pub spills: bool,
}

/// The look of a thing that can be handled, and that needs none of a smart object's events.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PropModel {
    pub name: String,
    /// The other things that look like it, parted by spaces.
    pub also: String,
    /// It stands in for any thing of this class that has no model of its own.
    pub class: Option<WordClass>,
    pub grip: Option<Grip>,
    pub model: Vec<Solid>,
}

/// The box round a model, in metres.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Bulk {
    pub low: Vec3,
    pub high: Vec3,
}

impl Solid {
    pub fn is_there(&self, openness: Openness) -> bool {
        self.when.is_none_or(|when| when == openness)
    }

    /// Of the box round it.
    pub fn volume(&self) -> f32 {
        Vec3::from(self.size).element_product()
    }

    pub fn rotation(&self) -> Quat {
        let turn = Vec3::from(self.turn).map(f32::to_radians);
        Quat::from_euler(EulerRot::XYZ, turn.x, turn.y, turn.z)
    }
}

impl Bulk {
    /// Of the thing as it is when shut.
    pub fn of(model: &[Solid]) -> Self {
        let around = |solid: &Solid| {
            let half = Vec3::from(solid.size) * CENTIMETRE / 2.0;
            let reach = Self { low: -half, high: half }.turned(solid.rotation()).high;
            let centre = Vec3::from(solid.at) * CENTIMETRE;
            Self { low: centre - reach, high: centre + reach }
        };
        model.iter().filter(|solid| solid.is_there(Openness::Shut)).map(around).reduce(Self::joined).unwrap_or_default()
    }

    fn joined(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The box round this one, once it is turned about the origin.
    pub fn turned(self, rotation: Quat) -> Self {
        let corner = |bits: u8| Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), self.high, self.low);
        let corners = (0..8).map(|bits| rotation * corner(bits));
        corners.map(|at| Self { low: at, high: at }).reduce(Self::joined).unwrap_or_default()
    }

    pub fn middle(self) -> Vec3 {
        (self.low + self.high) / 2.0
    }

    pub fn size(self) -> Vec3 {
        self.high - self.low
    }
}

impl Grip {
    /// Whether anybody would keep a thing of this shape in a pocket, unless the script says so.
    pub fn fits_a_pocket(&self, model: &[Solid]) -> bool {
        const LONGEST_METRES: f32 = 0.26;
        !self.spills && Bulk::of(model).size().max_element() <= LONGEST_METRES
    }

    /// Whether it is luggage, or too long for a table.
    pub fn belongs_on_the_floor(&self, model: &[Solid]) -> bool {
        const LARGEST_BAG_METRES: f32 = 0.44;
        const LONGEST_METRES: f32 = 1.15;
        Bulk::of(model).size().max_element()
            > if self.grasp == Grasp::Hang { LARGEST_BAG_METRES } else { LONGEST_METRES }
    }

    /// The grip that a model's size suggests.
    pub fn guessed(model: &[Solid]) -> Self {
        let bulk = Bulk::of(model);
        let size = bulk.size();
        let (grasp, at, width) = if size.z <= THICKEST_PINCHED_METRES {
            (Grasp::Pinch, bulk.middle().with_y(bulk.low.y + THICKEST_PINCHED_METRES), size.z)
        } else if size.x <= WIDEST_IN_A_HAND_METRES {
            (Grasp::Wrap, bulk.middle(), size.x)
        } else {
            (Grasp::Both, bulk.middle(), size.x)
        };
        Self { grasp, at: (at / CENTIMETRE).into(), width: width / CENTIMETRE, ..Self::default() }
    }
}

impl PropModel {
    pub fn is_of(&self, thing: &str) -> bool {
        self.name == thing || super::lists(&self.also, thing)
    }

    /// For a thing that nothing describes: a block that fits a hand, in a muted colour of its own.
    fn plain(name: &str) -> Self {
        const SIZE_CENTIMETRES: (f32, f32, f32) = (5.5, 14.0, 7.0);
        const GRIP_HEIGHT_CENTIMETRES: f32 = 5.0;
        const DARKEST: u8 = 90;
        const SHADES: u8 = 90;
        let [red, green, blue, ..] = stable_hash(0, &[name]).to_le_bytes().map(|byte| DARKEST + byte % SHADES);
        let block = Solid {
            form: Form::Box,
            size: SIZE_CENTIMETRES,
            at: (0.0, SIZE_CENTIMETRES.1 / 2.0, 0.0),
            turn: Default::default(),
            colour: Colour([red, green, blue]),
            when: None,
        };
        let grip = Grip { at: (0.0, GRIP_HEIGHT_CENTIMETRES, 0.0), width: SIZE_CENTIMETRES.0, ..Grip::default() };
        Self { name: name.to_owned(), grip: Some(grip), model: vec![block], ..Self::default() }
    }
}

impl Knowledge {
    /// How a thing looks: as its smart object, its own model, or that of its class. A fixture's model is empty.
    pub fn prop_model(&self, name: &str) -> PropModel {
        let of_object = |name: &str| {
            let object = self.object(name)?;
            let model = object.model.clone();
            Some(PropModel { name: object.name.clone(), grip: object.grip, model, ..PropModel::default() })
        };
        let listed = |name: &str| {
            let models = || self.prop_models.iter().rev();
            let own = models().find(|model| model.name == name);
            let alike = || models().find(|model| model.is_of(name));
            let like_an_object = || self.objects.iter().find(|it| super::lists(&it.also, name));
            own.or_else(alike).cloned().or_else(|| of_object(&like_an_object()?.name))
        };
        let whole = kind_of(name).to_lowercase().replace(' ', "_");
        let noun = whole.rsplit('_').next().unwrap_or_default();
        let singular = self.lexicon.singular(noun).unwrap_or_default();
        let classes = self.lexicon.classes(noun);
        let of_class = || self.prop_models.iter().rfind(|model| model.class.is_some_and(|class| classes.has(class)));
        of_object(name)
            .or_else(|| [&whole, noun, &singular].into_iter().find_map(listed))
            .or_else(|| of_class().cloned())
            .unwrap_or_else(|| PropModel::plain(name))
    }
}
