//! Puts the props where a scene begins: with whoever carries them, or on a surface within their owner's reach.

use super::Floorplan;
use crate::knowledge::Knowledge;
use crate::reading::{Carried, SceneReading};
use crate::script::Prop;
use crate::take::{FLOOR, Location, PlacedProp, PropPlace, StagedScene, Whereabouts, heading};
use crate::vocabulary::{Millis, Side, rounded};
use bevy::math::{Vec2, Vec3, Vec3Swizzles};

/// Where a thing with no model is, such as thunder.
const UNSEEN_POSITION: [f32; 3] = [-2.4, 0.3, 1.4];
/// A prop lies at about this height above the floor.
const TABLE_METRES: f32 = 0.75;

pub fn place_props(scene: &SceneReading, knowledge: &Knowledge, plan: &Floorplan, staged: &mut StagedScene) {
    for prop in &scene.props {
        plan.bring_prop(prop, scene, staged, knowledge);
    }
}

impl Floorplan {
    /// Adds a prop to a scene that has begun.
    pub fn bring_prop(&self, prop: &Prop, scene: &SceneReading, staged: &mut StagedScene, knowledge: &Knowledge) {
        let placed = place(prop, scene, self, staged, knowledge);
        staged.props.push(placed);
    }
}

fn place(
    prop: &Prop,
    scene: &SceneReading,
    plan: &Floorplan,
    staged: &StagedScene,
    knowledge: &Knowledge,
) -> PlacedProp {
    let object = PlacedProp::new(&prop.object, prop.attributes.get("state"), knowledge);
    if object.model.is_empty() {
        let position = staged.set.landmark(&prop.object, staged.middle()).map_or(UNSEEN_POSITION, Into::into);
        return PlacedProp { position, ..object };
    }
    let dragged = scene.opening.dragged.get(&prop.object);
    let is_bodied = |name: &String| staged.mark(name).is_some() && !scene.unseen.contains(name);
    let carried = scene.opening.carried.get(&prop.object).filter(|it| is_bodied(it.by()) && dragged.is_none());
    let whereabouts = carried.map(|carried| match carried.clone() {
        Carried::InHand(by) => Whereabouts::Held { by },
        Carried::InPocket(by) => Whereabouts::Pocketed { by },
        Carried::Worn(by) => Whereabouts::Worn { by },
    });
    let on_set = |name: &String| staged.mark(name).filter(|mark| !mark.seen.is_empty()).map(|mark| mark.opening);
    let handlers = scene.moments.iter().filter(|it| it.line().is_none() && it.object.as_ref() == Some(&prop.object));
    let first_handler = handlers.take(1).filter(|moment| moment.agents.len() == 1).flat_map(|moment| &moment.agents);
    let owner = prop.holder.iter().chain(first_handler).find_map(on_set);
    let before = |owner: Location| owner.at_hand(Side::Right.sign()).xz();
    let wanted = dragged.map(|at| Vec2::from(*at)).or(owner.map(before)).unwrap_or(staged.middle().xz());
    let wanted = Vec3::new(wanted.x, FLOOR + TABLE_METRES, wanted.y);
    let resting = staged.props.iter().filter(|other| other.places.is_empty());
    let taken: Vec<Vec3> = resting.map(|other| other.position.into()).collect();
    let written = scene.opening.laid.get(&prop.object).filter(|_| dragged.is_none());
    let position = match written.and_then(|place| plan.top_named(place, wanted)) {
        Some(top) => Some(top.spot_for(&object, wanted, &taken)),
        None if written.is_some_and(|place| place.is_on_the_ground) => None,
        None if object.grip().belongs_on_the_floor(&object.model) => None,
        None => staged.set.free_spot_on_surface(wanted, &taken),
    };
    let position = position.unwrap_or(wanted.with_y(FLOOR).map(rounded));
    PlacedProp {
        position: position.into(),
        facing: owner.map_or(0.0, |owner| heading(owner.ground() - position.xz()).round()),
        places: whereabouts.map(|whereabouts| PropPlace::new(Millis::ZERO, whereabouts)).into_iter().collect(),
        kept_in: scene.opening.kept_in.get(&prop.object).cloned(),
        ..object
    }
}
