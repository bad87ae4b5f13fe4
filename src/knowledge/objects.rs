//! The library of smart objects. An object carries all that an actor needs in order to deal with it.

use super::{Grip, Impact};
use crate::vocabulary::{Act, Colour, Desire, Display, Weights, named};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Object {
    pub name: String,
    /// The words by which a script names it.
    pub words: Vec<String>,
    /// Believed as `object(name, attribute, value)` by whoever sees it.
    pub attributes: BTreeMap<String, String>,
    /// Attributes that only its holder knows, until one of its events gives them away.
    pub hidden: Vec<String>,
    /// From −1 (repellent) to 1.
    pub appeal: f32,
    /// Words for sense memory.
    pub senses: Vec<String>,
    /// Actions that it offers to actors who notice it.
    pub affords: Vec<Affordance>,
    pub events: Vec<Event>,
    /// Its shape, standing on the origin. An object with none, such as a door, is out of the picture.
    pub model: Vec<Solid>,
    /// Where and how it is held. With none, its size decides.
    pub grip: Option<Grip>,
    /// Other things that are drawn with its model, parted by spaces.
    pub also: String,
    /// The pose in which it is held on being taken in a `state`: a ringing phone goes to the ear.
    pub taken_up: BTreeMap<String, String>,
    /// How it is drawn in each `state`, where that differs from other props.
    pub drawn: BTreeMap<String, Drawn>,
}

named! {
    /// What a state does to a prop's model. It slides along its z as a drawer does, and swings about its y as a door.
    Drawn { Upright, Tipped, Shaking, Hidden, SlidOut, SlidIn, SwungOpen, SwungShut }
}

named! {
    /// A thing that is lit counts as open.
    Openness { Shut, Open }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PropState {
    pub state: String,
    pub drawn: Drawn,
}

/// What a prop is one of: the second cup on a set is `cup_2`.
pub fn kind_of(name: &str) -> &str {
    name.rsplit_once('_').filter(|(_, number)| number.parse::<u8>().is_ok()).map_or(name, |(kind, _)| kind)
}

impl Object {
    /// The event that an action amounts to, when it is done with this object, and as this act.
    pub fn event_of_deed(&self, action: &str, act: Option<Act>) -> Option<&Event> {
        let usual = self.events.iter().find(|event| event.deed.as_deref() == Some(action))?;
        Some(self.giving_back().filter(|event| act.is_some() && event.like == act).unwrap_or(usual))
    }

    pub fn giving_back(&self) -> Option<&Event> {
        self.events.iter().find(|event| event.gives_back)
    }

    pub fn event(&self, name: &str) -> Option<&Event> {
        self.events.iter().find(|event| event.name == name)
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Affordance {
    pub action: String,
    /// The intentions under which it is taken up.
    pub intentions: Vec<Desire>,
    /// Attributes that the object must have now.
    #[serde(default)]
    pub requires: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Event {
    pub name: String,
    /// In an action line that names the object, these set the event off.
    pub words: Vec<String>,
    /// "the phone rings"
    pub says: String,
    /// From 0 to 1. A quiet event can go unnoticed.
    pub salience: f32,
    /// The act whose emotion memory and acting rules answer it.
    pub like: Option<Act>,
    /// The target is whom it befalls (everybody, if nobody is named), and the agent whoever caused it.
    pub impact: Impact,
    /// Displays that it startles out of whom it befalls.
    pub shows: Weights<Display>,
    pub senses: Vec<String>,
    /// The action that amounts to it: giving the gift is its `give`.
    pub deed: Option<String>,
    /// Handing the object back amounts to it, and so not to the event of `give`.
    pub gives_back: bool,
    /// The pose in which its holder then has it.
    pub uses: Option<String>,
    /// The sound of the set that it makes.
    pub sound: Option<String>,
    /// Attributes afterwards. The `state` decides how the object is drawn.
    pub becomes: BTreeMap<String, String>,
    /// Another event of the object that follows, and the seconds until it does.
    pub causes: Option<(String, f32)>,
}

named! {
    /// A cylinder and a cone stand upright, the cone on its base. A ring is a torus that lies flat.
    Form { Box, Cylinder, Cone, Ball, Ring }
}

/// A piece of a prop. Lengths are centimetres: x to the right, y up, z towards the camera.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Solid {
    pub form: Form,
    /// Its whole extent along each axis, before it is turned.
    pub size: (f32, f32, f32),
    /// Its centre.
    pub at: (f32, f32, f32),
    /// Degrees about x, y and z.
    #[serde(default)]
    pub turn: (f32, f32, f32),
    pub colour: Colour,
    /// It is there only while the prop is so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when: Option<Openness>,
}
