//! Where the script puts somebody, in its own terms. Blocking finds the place on the set.

use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Placement {
    pub nearness: Nearness,
    pub landmark: Landmark,
    pub is_a_door: bool,
    pub is_on_the_ground: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub enum Nearness {
    At,
    On,
    In,
    Behind,
    Beside,
    Opposite,
    /// With the back to it.
    Against,
    /// On one's feet, on top of it.
    Atop,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum Landmark {
    Person(String),
    /// By its name on the set.
    Prop(String),
    /// The words that describe it, and last its noun, in the singular.
    Thing(Vec<String>),
}

impl Placement {
    pub fn at(noun: &str) -> Self {
        let landmark = Landmark::Thing(vec![noun.to_owned()]);
        Self { nearness: Nearness::At, landmark, is_a_door: noun == "door", is_on_the_ground: false }
    }

    pub fn on_the_floor() -> Self {
        Self { is_on_the_ground: true, ..Self::at("floor") }
    }

    pub fn name(&self) -> &str {
        match &self.landmark {
            Landmark::Person(name) | Landmark::Prop(name) => name,
            Landmark::Thing(words) => words.last().map_or("", String::as_str),
        }
    }

    pub fn noun(&self) -> Option<&str> {
        match &self.landmark {
            Landmark::Thing(words) => words.last().map(String::as_str),
            Landmark::Person(_) | Landmark::Prop(_) => None,
        }
    }
}
