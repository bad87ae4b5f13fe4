//! What a character looks like.

use super::Weights;
use serde::{Deserialize, Serialize};

named! {
    Sex { #[serde(alias = "woman")] Female, #[serde(alias = "man")] Male }
}

named! {
    AgeGroup { Child, Teenager, Adult, Elder }
}

/// The age at which a character stops being a minor.
pub const OF_AGE: f32 = 18.0;

impl AgeGroup {
    pub fn of(years: f32) -> Self {
        match years {
            ..13.0 => Self::Child,
            ..20.0 => Self::Teenager,
            ..62.0 => Self::Adult,
            _ => Self::Elder,
        }
    }
}

named! {
    /// The three reference faces of the MakeHuman data, which mix in any proportion.
    Ancestry { African, Asian, European }
}

named! {
    Hair { Bald, Buzz, Crop, Parted, Swept, Receding, Curls, Pixie, Bob, Long, Wavy, Bun, Ponytail }
}

named! {
    Beard { Shaved, Stubble, Moustache, Goatee, Full }
}

named! {
    Glasses { Without, Round, Square }
}

named! {
    Clothes { Tee, Sweater, Turtleneck, Shirt, Jacket, Suit }
}

named! {
    /// How much of an actor is drawn and exported.
    #[derive(Default)]
    BodyForm { Bust, #[default] Full }
}

/// An sRGB colour, written `"#rrggbb"`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Colour(pub [u8; 3]);

impl Colour {
    pub const fn hex(value: u32) -> Self {
        Self([(value >> 16) as u8, (value >> 8) as u8, value as u8])
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
        let value = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        value.map(Self::hex).ok_or(format!("`{text}` is not a colour: write it as \"#rrggbb\""))
    }
}

impl From<Colour> for String {
    fn from(Colour([red, green, blue]): Colour) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

macro_rules! look {
    ($($(#[$doc:meta])* $field:ident: $kind:ty,)*) => {
        /// A description of a person. Whatever is left out is drawn from `seed`.
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Look {
            $($(#[$doc])* #[serde(skip_serializing_if = "Option::is_none")] pub $field: Option<$kind>,)*
        }

        impl Look {
            /// This look, with its gaps filled from `other`.
            pub fn or(&self, other: &Self) -> Self {
                Self { $($field: self.$field.as_ref().or(other.$field.as_ref()).cloned(),)* }
            }
        }
    };
}

look! {
    seed: u64,
    /// In years.
    age: f32,
    sex: Sex,
    ancestry: Weights<Ancestry>,
    /// From −1 (thin) to 1 (heavy).
    build: f32,
    /// Sliders such as `nose_width`, from −1 to 1.
    features: std::collections::BTreeMap<String, f32>,
    /// From 0 (fairest) to 1 (darkest).
    skin: f32,
    /// From 0 to 1.
    freckles: f32,
    /// From 0 to 1.
    makeup: f32,
    eyes: Colour,
    hair: Hair,
    hair_colour: Colour,
    beard: Beard,
    glasses: Glasses,
    clothes: Clothes,
    clothes_colour: Colour,
    /// One of the knowledge's outfits, which a whole figure wears in place of `clothes`.
    outfit: String,
    /// Of the outfit's main garment, whatever colours that usually has.
    outfit_colour: Colour,
    /// One of the knowledge's hats, or `none`. Unless given, a whole figure wears its outfit's.
    hat: String,
    /// A garment that a whole figure wears over its outfit, and those of the outfit that it goes without.
    over: String,
    without: Vec<String>,
}

/// The part of a look that can change from scene to scene.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Costume {
    pub outfit: Option<String>,
    pub colour: Option<Colour>,
    pub hat: Option<String>,
}

impl Look {
    pub fn wearing(&self, costume: &Costume) -> Self {
        let Costume { outfit, colour, hat } = costume.clone();
        Self { outfit, outfit_colour: colour, hat, ..self.clone() }
    }
}
