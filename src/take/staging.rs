//! Where everybody and everything is in a scene.
//!
//! Lengths are metres: x to the camera's right, y up from an adult's eye level, z towards the camera.

use crate::knowledge::Solid;
use crate::vocabulary::*;
use serde::{Deserialize, Serialize};

/// The height of the table behind which the cast sits.
pub const TABLE_TOP: f32 = -0.42;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StagedScene {
    pub scene: usize,
    pub heading: String,
    pub start: Millis,
    pub end: Millis,
    #[serde(flatten)]
    pub circumstances: Circumstances,
    pub marks: Vec<Mark>,
    pub props: Vec<PlacedProp>,
}

/// An actor's place.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mark {
    pub actor: String,
    /// Between the eyes.
    pub position: [f32; 3],
    /// Degrees from facing the camera, to the actor's left.
    pub facing: f32,
    /// When the actor is there to be seen. A voice alone has a place to be looked towards, and no such time.
    pub seen: Vec<(Millis, Millis)>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PlacedProp {
    pub object: String,
    pub position: [f32; 3],
    pub model: Vec<Solid>,
    /// Its `state` attribute, from each time on.
    pub states: Vec<(Millis, String)>,
}

impl StagedScene {
    pub(super) fn times(&mut self) -> Vec<&mut Millis> {
        let seen = self.marks.iter_mut().flat_map(|mark| &mut mark.seen).flat_map(|(from, to)| [from, to]);
        let states = self.props.iter_mut().flat_map(|prop| &mut prop.states).map(|state| &mut state.0);
        [&mut self.start, &mut self.end].into_iter().chain(seen).chain(states).collect()
    }

    pub fn mark(&self, actor: &str) -> Option<&Mark> {
        self.marks.iter().find(|mark| mark.actor == actor)
    }

    pub fn mark_mut(&mut self, actor: &str) -> Option<&mut Mark> {
        self.marks.iter_mut().find(|mark| mark.actor == actor)
    }

    pub fn prop_mut(&mut self, object: &str) -> Option<&mut PlacedProp> {
        self.props.iter_mut().find(|prop| prop.object == object)
    }

    /// Where a character or an object is.
    pub fn position_of(&self, name: &str) -> Option<[f32; 3]> {
        let prop = || self.props.iter().find(|prop| prop.object == name).map(|prop| prop.position);
        self.mark(name).map(|mark| mark.position).or_else(prop)
    }
}

impl Mark {
    pub fn is_seen(&self, time: Millis) -> bool {
        self.seen.iter().any(|(from, to)| (*from..=*to).contains(&time))
    }
}
