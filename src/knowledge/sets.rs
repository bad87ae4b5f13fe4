//! The library of furniture, and the rooms that arrange it. Its lengths are centimetres.

use super::{Form, Solid, is_default};
use crate::vocabulary::{Colour, Hour, Place, Theme, named, scatter};
use bevy::math::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

type Centimetres = (f32, f32, f32);

/// No part is repeated more often than this.
pub const MOST_COPIES: usize = 1000;
/// Between the alternatives for a paint or a piece, of which the seed chooses one.
pub const OR: char = '|';
/// The colour of a paint that nobody has defined.
const PRIMER: Colour = Colour::hex(0x808080);

/// A piece of furniture. It stands on the origin with its front towards +z.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Piece {
    pub name: String,
    /// The nouns by which a script names it, in the singular.
    pub words: Vec<String>,
    /// Nouns that mean it once it has been named, as "the button" does a machine.
    pub parts: Vec<String>,
    /// The width, height and depth that it takes up.
    pub size: Centimetres,
    pub goes: Goes,
    /// Things can be put on its top.
    pub surface: bool,
    /// The first year in which it is seen, and the piece that stands in for it until then.
    pub since: u32,
    pub earlier: Option<String>,
    /// It is not seen before 1920, whatever `since` says.
    pub is_modern: bool,
    /// Along an edge, it is stretched to meet its neighbours, as a fence is.
    pub joins: bool,
    /// The height of the room for knees under it.
    pub clear_below: f32,
    /// How far forward a sitter draws it.
    pub draws_in: f32,
    pub seats: Vec<SeatPlan>,
    /// The x and z at which somebody stands to serve from it.
    pub behind: Option<(f32, f32)>,
    /// Where a hand works it, and where a thing goes that is put in it or hung on it.
    pub works_at: Option<Centimetres>,
    /// Where the feet are of somebody who has climbed it, facing its back. Anything low is otherwise stood on.
    pub climbed_to: Option<Centimetres>,
    /// What comes with it, as chairs do with a table. Their seats are taken in this order.
    pub with: Vec<Arranged>,
    /// The piece that takes its place when it has too few seats.
    pub larger: Option<String>,
    /// Degrees that it is turned from the camera, where it stands free.
    pub facing: f32,
    pub lamp: Option<LampPlan>,
    pub model: Vec<Part>,
}

impl Piece {
    pub fn is_seen_in(&self, year: u32) -> bool {
        const FIRST_MODERN_YEAR: u32 = 1920;
        year >= self.since && (year >= FIRST_MODERN_YEAR || !self.is_modern)
    }
}

named! {
    /// Where a piece belongs. `Hung` is on a wall and `Clear` overhead or underfoot, so that neither is in the way.
    /// `HeadToWall` is the middle of the action, like `Free`, though it backs on a wall.
    #[derive(Default)]
    Goes { #[default] Free, HeadToWall, ByWall, Hung, Clear }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SeatPlan {
    /// On its top, under the hips.
    pub at: Centimetres,
    pub facing: f32,
    /// The x and z at which one stands before sitting, if that is not just in front.
    pub from: Option<(f32, f32)>,
    /// What tells it from the piece's other seats. The first is a noun that names it alone: "wheel", then "driver's".
    pub words: Vec<String>,
    /// Where the hips are when one lies down from it, and which way the feet point.
    pub lying: Option<(Centimetres, f32)>,
}

/// A piece at a place.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Arranged {
    pub piece: String,
    pub at: Centimetres,
    pub facing: f32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LampPlan {
    pub at: Centimetres,
    pub colour: Colour,
    pub reach: f32,
}

/// One or more like solids of a piece. A box with no extent along an axis is a sheet that is seen from that side.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    #[serde(default = "a_box")]
    pub form: Form,
    pub size: Centimetres,
    pub at: Centimetres,
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: Centimetres,
    /// A colour or the name of one of the room's paints, and then perhaps a brightness: "wood 80%".
    pub paint: String,
    /// Each repeats all that there is so far: how many times in all, and how far apart.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<(u16, Centimetres)>,
    /// It has a twin on the other side of x.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mirrored: bool,
    /// Each copy strays up to this far, and loses up to this share of its height.
    #[serde(default, skip_serializing_if = "is_default")]
    pub strays: Centimetres,
    #[serde(default, skip_serializing_if = "is_default")]
    pub shrinks: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub glows: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub grain: Grain,
    /// The paint that it shades into at its lower end.
    #[serde(default, skip_serializing_if = "is_default")]
    pub foot: Option<String>,
    /// The radius of a box's edges.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rounds: f32,
    /// A box or a cylinder is narrower by this share at its top or, if it is negative, at its foot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tapers: f32,
    /// A round solid swells and sinks by up to this share.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lumps: f32,
}

named! {
    /// The pattern in a part's paint.
    #[derive(Default)]
    Grain { #[default] Plain, Plaster, Cloth, Wood, Stone, Brick, Masonry, Paving, Cobbles, Earth, Grass, Leaves, Water }
}

fn a_box() -> Form {
    Form::Box
}

/// A kind of set.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Room {
    pub name: String,
    /// The phrases by which a heading names it.
    pub words: Vec<String>,
    /// Those that name it only if the heading names no other, such as "house".
    pub vaguely: Vec<String>,
    /// Words of the action that point to it, when the heading does not.
    pub clues: Vec<String>,
    pub place: Place,
    /// It serves for its place when nothing says more.
    pub is_usual: bool,
    pub outside: bool,
    /// It is chosen whether the heading says INT or EXT, as a car is.
    pub either_side: bool,
    /// The room that serves when a heading names this one from the other side: the street, for a shop's outside.
    pub other_side: Option<String>,
    /// The room that takes its place in a story of the distant past.
    pub of_old: Option<String>,
    /// Gels that it always has.
    pub gels: Vec<String>,
    /// Its width, its height, and how far its back is behind the middle.
    pub size: Centimetres,
    /// Pieces that are tiled to make its shell, and the leaf of its door. Outside, there may be only a floor.
    pub floor: String,
    pub wall: Option<String>,
    pub ceiling: Option<String>,
    pub door: Option<String>,
    /// Colours for the paints that its pieces name, of which the seed chooses one.
    pub paints: BTreeMap<String, Vec<Colour>>,
    /// What the action gathers round.
    pub centre: Option<String>,
    /// People sit here unless the script has them stand.
    pub seated: bool,
    /// What props are put on, if nothing else will do.
    pub stand: Option<String>,
    /// Pieces for its edges: each of `along` once, and then the `fillers` over and over.
    pub along: Vec<String>,
    pub fillers: Vec<String>,
    pub fixed: Vec<Arranged>,
    pub strewn: Vec<Strewn>,
}

/// Pieces scattered behind and beside the action.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Strewn {
    pub piece: String,
    pub count: u8,
    /// The least and the greatest distance from the middle.
    pub between: (f32, f32),
}

/// The colours of a paint, in rooms that give it none.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Paint {
    pub name: String,
    pub colours: Vec<Colour>,
}

/// The light at a time of day.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Daylight {
    pub hour: Hour,
    /// At the horizon and above it.
    pub sky: (Colour, Colour),
    /// How strongly lamps show.
    pub lamps: f32,
    pub outside: LightColours,
    pub inside: LightColours,
    /// Paints that change with the hour.
    #[serde(default)]
    pub paints: BTreeMap<String, Colour>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LightColours {
    pub key: (f32, f32, f32),
    pub ambient: (f32, f32, f32),
}

/// What weather, a kind of light or a mood does to the light of the hour.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gel {
    pub name: String,
    /// The phrases of a heading or of the action that call for it.
    #[serde(default)]
    pub words: Vec<String>,
    #[serde(default)]
    pub themes: Vec<Theme>,
    /// A scene has one weather at most, and less of it indoors.
    #[serde(default)]
    pub is_weather: bool,
    /// What each light is multiplied by.
    pub key: (f32, f32, f32),
    pub ambient: (f32, f32, f32),
    /// Added to the strength of the lamps.
    #[serde(default)]
    pub lamps: f32,
    /// How far the sky and the distance turn grey, from 0 to 1.
    #[serde(default)]
    pub veil: f32,
    /// Paints that it changes out of doors.
    #[serde(default)]
    pub paints: BTreeMap<String, Colour>,
}

impl Part {
    pub fn copies(&self) -> usize {
        self.rows.iter().fold(1, |copies: usize, (count, _)| copies.saturating_mul(usize::from(*count)))
    }

    /// Its copies, painted. They differ a little with the seed.
    pub fn solids(&self, paints: &BTreeMap<String, Colour>, seed: u64) -> Vec<Solid> {
        let alternatives: Vec<&str> = self.paint.split(OR).collect();
        let mut solids = Vec::new();
        for copy in 0..self.copies().min(MOST_COPIES) {
            let mut at = Vec3::from(self.at);
            let mut rest = copy;
            for (count, step) in &self.rows {
                at += Vec3::from(*step) * (rest % usize::from(*count)) as f32;
                rest /= usize::from(*count);
            }
            let [x, y, z, shrinking, choice] = [0, 1, 2, 3, 4].map(|draw| scatter(seed, 5 * copy as i64 + draw));
            let lost = self.size.1 * self.shrinks * shrinking.abs();
            at += Vec3::from(self.strays) * Vec3::new(x, y, z) - Vec3::Y * lost / 2.0;
            let paint = alternatives[(choice.abs() * alternatives.len() as f32) as usize % alternatives.len()];
            let solid = Solid {
                form: self.form,
                size: (self.size.0, self.size.1 - lost, self.size.2),
                at: at.into(),
                turn: self.turn,
                colour: colour_of(paint, paints).unwrap_or(PRIMER),
                when: None,
            };
            if self.mirrored {
                let turn = (self.turn.0, -self.turn.1, -self.turn.2);
                solids.push(Solid { at: (-at.x, at.y, at.z), turn, ..solid.clone() });
            }
            solids.push(solid);
        }
        solids
    }
}

/// `None` if it is neither a colour nor one of the paints, or if its brightness is no percentage.
pub fn colour_of(paint: &str, paints: &BTreeMap<String, Colour>) -> Option<Colour> {
    let (name, brightness) = paint.trim().split_once(' ').unwrap_or((paint.trim(), "100%"));
    let share = brightness.strip_suffix('%')?.parse::<f32>().ok()? / 100.0;
    let Colour(channels) = paints.get(name).copied().or_else(|| Colour::try_from(name.to_owned()).ok())?;
    Some(Colour(channels.map(|channel| (f32::from(channel) * share) as u8)))
}
