//! What a period, a vessel or a state of repair does to any kind of room.

use crate::vocabulary::Colour;
use serde::Deserialize;
use std::collections::BTreeMap;

/// Of several that apply to a location, the first listed has the last word.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Decor {
    pub name: String,
    /// Only the first of a group applies.
    pub group: Option<String>,
    /// It is for sets out of doors, and not for those within.
    pub outside: bool,
    /// Any one of these calls for it.
    pub when: Vec<DecorSign>,
    /// The kinds of room, and then the pieces, that it puts in the place of others. An empty name leaves a piece out.
    pub rooms: BTreeMap<String, String>,
    pub pieces: BTreeMap<String, String>,
    /// Colours that take the place of the room's, and colours by which its paints are multiplied.
    pub paints: BTreeMap<String, Vec<Colour>>,
    pub stains: BTreeMap<String, Colour>,
    pub gels: Vec<String>,
}

/// It holds if each field that is given does. One entry of a list is enough.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DecorSign {
    /// The first and the last.
    pub years: Option<(u32, u32)>,
    pub kinds: Vec<String>,
    /// Phrases of the location's heading, of that or its action, and of any heading or action of the script.
    pub heading: Vec<String>,
    pub action: Vec<String>,
    pub story: Vec<String>,
}
