//! Spawns the actors and props where the blocking has put them.

use super::pairs::Bearing;
use crate::knowledge::Grasp;
use crate::mind::{
    Body, Bulky, Mind, Portable, Present, Record, Roster, SharedKnowledge, SmartObject, Spare, Unplaced, Unseen, put,
};
use crate::reading::SceneReading;
use crate::script::Prop;
use crate::vocabulary::Millis;
use bevy::prelude::{Name, Transform, World};

pub fn spawn_actor(mind: Mind, scene: &SceneReading, world: &mut World) {
    let name = mind.persona.name.clone();
    let Some(mark) = world.resource::<Record>().scenes[0].mark(&name) else { return };
    let body = Body::at(mark.opening);
    let actor = mind.enter(scene, (Bearing::default(), body.transform(Millis::ZERO), body), world);
    let mut actor = world.entity_mut(actor);
    if !scene.latecomers.contains(&name) {
        actor.insert(Present);
    }
    if scene.unseen.contains(&name) {
        actor.insert(Unseen);
    }
}

pub fn spawn_prop(prop: &Prop, scene: &SceneReading, world: &mut World) {
    let name = &prop.object;
    let Some(placed) = world.resource_mut::<Record>().scenes[0].prop_mut(name).cloned() else { return };
    let known = world.resource::<SharedKnowledge>().object(name);
    let mut attributes = known.map(|known| known.attributes.clone()).unwrap_or_default();
    attributes.extend(prop.attributes.clone());
    let owner = prop.holder.as_ref().and_then(|name| world.resource::<Roster>().actor(name)).map(|owner| owner.entity);
    let object = SmartObject { name: name.clone(), owner, attributes, changed: None, left: 1.0 };
    let mut entity =
        world.spawn((Name::new(name.clone()), object, Transform::from_translation(placed.position.into())));
    if !placed.model.is_empty() {
        let is_large = matches!(placed.grip().grasp, Grasp::Both | Grasp::Hang);
        entity.insert(Portable { height: placed.resting_height(), is_large });
    }
    if placed.grip().belongs_on_the_floor(&placed.model) {
        entity.insert(Bulky);
    }
    if !scene.opening.handled.contains(name) {
        entity.insert(Spare);
    }
    if scene.opening.unplaced.contains(name) && !scene.opening.dragged.contains_key(name) {
        entity.insert(Unplaced);
    }
    let entity = entity.id();
    world.resource_mut::<Roster>().add_prop(name.clone(), entity);
    put(entity, &placed.whereabouts_at(Millis::ZERO), world);
}
