//! Where each prop is, and who holds it.

use super::StagedScene;
use crate::knowledge::{Bulk, Drawn, Grasp, Grip, Knowledge, Openness, PropPose, Rests, Solid, is_default};
use crate::vocabulary::{Millis, Side};
use bevy::math::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PlacedProp {
    pub object: String,
    /// Where it rests, unless `places` says otherwise.
    pub position: [f32; 3],
    /// Degrees that its front is turned from the camera there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing: f32,
    pub model: Vec<Solid>,
    /// With none, its size decides.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grip: Option<Grip>,
    /// Its `state` attribute, from each time on.
    pub states: Vec<(Millis, String)>,
    /// The states in which it does not simply stand.
    #[serde(default = "drawn_in_format_1")]
    pub drawn: BTreeMap<String, Drawn>,
    /// Where it is from each time on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<PropPlace>,
    /// What its holders do with it, in order of time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uses: Vec<PropUse>,
    /// Where a hand takes it from, and leaves it, if it is worn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub worn_at: Option<PropPose>,
    /// The prop that serves it for a pocket, whenever that is at hand.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kept_in: Option<String>,
}

/// From when a prop begins to go into a pose, until it has come out again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PropUse {
    pub start: Millis,
    pub end: Millis,
    pub pose: PropPose,
    /// Whom it is aimed at or shown to, or what it works on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub towards: Option<String>,
    /// The point of a surface at which it works.
    #[serde(default, skip_serializing_if = "is_default")]
    pub point: Option<[f32; 3]>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PropPlace {
    /// When a hand closes on it, or lets it go.
    pub time: Millis,
    /// The hand that holds it. A thing for two hands has both.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hand: Option<Side>,
    /// How long it takes to get there from the hand, if it is dropped or thrown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flight: Millis,
    #[serde(flatten)]
    pub whereabouts: Whereabouts,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Whereabouts {
    Resting {
        position: [f32; 3],
    },
    Held {
        by: String,
    },
    /// Not on the set: out of sight, with the one who can bring it on.
    Pocketed {
        by: String,
    },
    /// It is not drawn. The wearer's figure may show it.
    Worn {
        by: String,
    },
}

impl Whereabouts {
    /// Who has it: in hand, in a pocket or on them.
    pub fn carrier(&self) -> Option<&String> {
        match self {
            Self::Resting { .. } => None,
            Self::Held { by } | Self::Pocketed { by } | Self::Worn { by } => Some(by),
        }
    }

    pub fn holder(&self) -> Option<&String> {
        self.carrier().filter(|_| matches!(self, Self::Held { .. }))
    }

    pub fn resting_place(&self) -> Option<Vec3> {
        if let Self::Resting { position } = self { Some((*position).into()) } else { None }
    }
}

/// A time for which somebody holds something.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hold {
    pub object: String,
    pub actor: String,
    pub start: Millis,
    pub end: Millis,
}

/// Takes that do not say how their props are drawn were made with these.
fn drawn_in_format_1() -> BTreeMap<String, Drawn> {
    let states =
        [("broken", Drawn::Tipped), ("fallen", Drawn::Tipped), ("gone", Drawn::Hidden), ("ringing", Drawn::Shaking)];
    states.map(|(state, drawn)| (state.to_owned(), drawn)).into()
}

/// A hand sets out for a thing this long before it closes on it, and is free this long after it lets go.
pub const REACHING: Millis = Millis(850);
pub const WITHDRAWING: Millis = Millis(750);

/// In metres a second, each second.
pub const GRAVITY: f32 = 9.8;

/// One stay of a prop in somebody's hand.
#[derive(Debug, Clone, Copy)]
pub struct Carry<'a> {
    pub prop: &'a PlacedProp,
    pub by: &'a str,
    pub hand: Side,
    pub taken: Millis,
    /// `None` if it is in hand as the scene opens.
    pub from: Option<&'a Whereabouts>,
    /// `None` if it is still in hand as the scene ends.
    pub to: Option<&'a PropPlace>,
}

impl Carry<'_> {
    pub fn occupies(&self, side: Side) -> bool {
        self.hand == side || self.prop.grip().grasp == Grasp::Both
    }

    /// Whether the hand is on its way, on the prop or withdrawing, at any time between two.
    pub fn touches(&self, from: Millis, to: Millis) -> bool {
        self.taken - REACHING <= to && self.to.is_none_or(|next| from <= next.time + WITHDRAWING)
    }
}

impl StagedScene {
    pub fn prop(&self, object: &str) -> Option<&PlacedProp> {
        self.props.iter().find(|prop| prop.object == object)
    }

    pub fn carries(&self) -> impl Iterator<Item = Carry<'_>> {
        self.props.iter().flat_map(PlacedProp::carries)
    }

    /// Whether a prop or a touch needs a hand at any time between two.
    pub fn hand_is_busy(&self, actor: &str, side: Side, from: Millis, to: Millis) -> bool {
        let mut touches = self.touches.iter().filter(|touch| touch.start <= to && from <= touch.end);
        touches.any(|touch| touch.part_of(actor, side).is_some())
            || self.carries().any(|carry| carry.by == actor && carry.touches(from, to) && carry.occupies(side))
    }

    /// A name of some kind that no prop has yet: `pen_2`.
    pub fn spare_name(&self, kind: &str) -> String {
        let mut names = (2..).map(|number| format!("{kind}_{number}"));
        names.find(|name| self.prop(name).is_none()).unwrap_or_default()
    }

    /// Each time that somebody on the set holds something.
    pub fn holds(&self) -> Vec<Hold> {
        let mut holds = Vec::new();
        for prop in &self.props {
            let ends = prop.places.iter().skip(1).map(|next| next.time).chain([self.end]);
            for (place, end) in prop.places.iter().zip(ends) {
                let Whereabouts::Held { by } = &place.whereabouts else { continue };
                for (from, to) in self.mark(by).into_iter().flat_map(|mark| &mark.seen) {
                    let start = place.time.max(*from);
                    holds.push(Hold { object: prop.object.clone(), actor: by.clone(), start, end: end.min(*to) });
                }
            }
        }
        holds.retain(|hold| hold.start < hold.end);
        holds.sort_by_key(|hold| hold.start);
        holds
    }
}

impl PropPlace {
    pub fn new(time: Millis, whereabouts: Whereabouts) -> Self {
        Self { time, hand: None, flight: Millis::ZERO, whereabouts }
    }
}

impl PlacedProp {
    /// A thing as the knowledge describes it, at rest at the origin. `state` replaces its usual one.
    pub fn new(object: &str, state: Option<&String>, knowledge: &Knowledge) -> Self {
        let known = knowledge.object(object).cloned().unwrap_or_default();
        let look = knowledge.prop_model(object);
        Self {
            object: object.to_owned(),
            position: [0.0; 3],
            facing: 0.0,
            model: look.model,
            grip: look.grip,
            states: vec![(Millis::ZERO, state.or(known.attributes.get("state")).cloned().unwrap_or_default())],
            drawn: knowledge.drawn_states(&known),
            places: Vec::new(),
            uses: Vec::new(),
            worn_at: knowledge.wearable(object).and_then(|wearable| knowledge.prop_pose(&wearable.pose)).cloned(),
            kept_in: None,
        }
    }

    /// Its model in each way that it is ever drawn.
    pub fn looks(&self) -> Vec<(Openness, Vec<Solid>)> {
        let solids = |openness| self.model.iter().filter(|solid| solid.is_there(openness)).cloned().collect();
        let ever = [Openness::Shut].into_iter().chain(self.is_ever_open().then_some(Openness::Open));
        ever.filter(|_| !self.model.is_empty()).map(|openness| (openness, solids(openness))).collect()
    }

    fn is_ever_open(&self) -> bool {
        let is_opened = self.uses.iter().any(|used| used.pose.leaves == Some(Openness::Open));
        is_opened && self.model.iter().any(|solid| solid.when.is_some())
    }

    /// It is as it was last left, but shut as it goes into a pocket.
    pub fn openness_at(&self, time: Millis) -> Openness {
        const OPENING: Millis = Millis(900);
        let left = |used: &PropUse| Some((used.start + OPENING, used.pose.leaves?));
        let pocketings = self.places.iter().filter(|place| matches!(place.whereabouts, Whereabouts::Pocketed { .. }));
        let changes =
            self.uses.iter().filter_map(left).chain(pocketings.map(|it| (it.time - REACHING, Openness::Shut)));
        let latest = changes.filter(|(since, _)| *since <= time && self.is_ever_open()).max_by_key(|(since, _)| *since);
        latest.map_or(Openness::Shut, |(_, openness)| openness)
    }

    /// In metres, as it lies.
    pub fn resting_height(&self) -> f32 {
        let size = Bulk::of(&self.model).size();
        match self.grip().rests {
            Rests::Base => size.y,
            Rests::Back => size.z,
            Rests::Side => size.x,
        }
    }

    pub fn grip(&self) -> Grip {
        self.grip.unwrap_or_else(|| Grip::guessed(&self.model))
    }

    pub fn carries(&self) -> impl Iterator<Item = Carry<'_>> {
        self.places.iter().enumerate().filter_map(|(index, place)| {
            let Whereabouts::Held { by } = &place.whereabouts else { return None };
            Some(Carry {
                prop: self,
                by,
                hand: place.hand.unwrap_or(Side::Right),
                taken: place.time,
                from: index.checked_sub(1).map(|before| &self.places[before].whereabouts),
                to: self.places.get(index + 1),
            })
        })
    }

    pub fn carry_at(&self, time: Millis) -> Option<Carry<'_>> {
        self.carries().find(|carry| carry.taken <= time && carry.to.is_none_or(|next| time < next.time))
    }

    pub fn whereabouts_at(&self, time: Millis) -> Whereabouts {
        let latest = self.places.iter().rfind(|place| place.time <= time);
        latest.map_or(Whereabouts::Resting { position: self.position }, |place| place.whereabouts.clone())
    }
}
