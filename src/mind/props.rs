//! The things on the set. A prop is [`OnSurface`], [`HeldBy`] somebody, or [`PocketedBy`] them and so not on the set.

use super::hands::{begin_use, end_uses, hand_for, in_the_way, put_aside};
use super::{Record, Roster, SharedKnowledge, Situation};
use crate::knowledge::Drawn;
use crate::take::{PlacedProp, PropPlace, REACHING, Whereabouts};
use crate::vocabulary::{Millis, Side};
use bevy::prelude::{Component, Entity, Name, Transform, World};
use std::collections::BTreeMap;

/// How long ago a state can have begun, and still decide how a prop is taken up.
const STATE_REMEMBERED: Millis = Millis(30_000);

#[derive(Component, Debug, Clone)]
pub struct SmartObject {
    pub name: String,
    /// Whose it is. They know its hidden attributes.
    pub owner: Option<Entity>,
    pub attributes: BTreeMap<String, String>,
    /// When its last event was.
    pub changed: Option<Millis>,
    /// The share of it that has not been drunk or eaten.
    pub left: f32,
}

/// It can be picked up, as a door cannot.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct Portable {
    /// In metres, as it lies.
    pub height: f32,
    /// It takes both hands, or hangs from one.
    pub is_large: bool,
}

/// The script has no use for it, so its owner may pick it up unasked.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct Spare;

/// Neither the script nor the director has said where it lies.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct Unplaced;

#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct OnSurface;

#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct HeldBy(pub Entity);

#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct PocketedBy(pub Entity);

/// Whoever has it [`PocketedBy`] them has it on.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct Worn;

/// It is put on the floor, unless the script says where.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct Bulky;

impl SmartObject {
    /// Changes attributes, and records any new `state`.
    pub fn change(&mut self, attributes: BTreeMap<String, String>, record: &mut Record, now: Millis) {
        if let Some((placed, state)) = record.scenes[0].prop_mut(&self.name).zip(attributes.get("state")) {
            placed.states.push((now, state.clone()));
        }
        self.attributes.extend(attributes);
        self.changed = Some(now);
    }
}

/// Gives a prop the components of its whereabouts.
pub fn put(prop: Entity, whereabouts: &Whereabouts, world: &mut World) {
    let carrier = whereabouts.carrier().and_then(|by| world.resource::<Roster>().actor(by)).map(|it| it.entity);
    let mut entity = world.entity_mut(prop);
    entity.remove::<(OnSurface, HeldBy, PocketedBy, Worn)>();
    match (whereabouts, carrier) {
        (Whereabouts::Resting { position }, _) => {
            entity.insert((OnSurface, Transform::from_translation((*position).into())))
        }
        (Whereabouts::Held { .. }, Some(carrier)) => entity.insert(HeldBy(carrier)),
        (Whereabouts::Pocketed { .. }, Some(carrier)) => entity.insert(PocketedBy(carrier)),
        (Whereabouts::Worn { .. }, Some(carrier)) => entity.insert((PocketedBy(carrier), Worn)),
        (_, None) => entity.insert(OnSurface),
    };
}

/// Moves a prop, in the world and in the record. Whoever is to hold it has first put aside what is in the way.
pub fn move_prop(prop: Entity, whereabouts: Whereabouts, world: &mut World) {
    move_prop_at(prop, whereabouts, world.resource::<Situation>().now, world);
}

pub fn move_prop_at(prop: Entity, whereabouts: Whereabouts, now: Millis, world: &mut World) {
    let name = world.get::<Name>(prop).map(Name::to_string).unwrap_or_default();
    let Some(placed) = world.resource::<Record>().scenes[0].prop(&name).cloned() else { return };
    if placed.whereabouts_at(now) == whereabouts {
        return;
    }
    let mut place = PropPlace::new(now, whereabouts);
    if let Whereabouts::Held { by } = &place.whereabouts {
        make_room(by, &placed, now, world);
        place.hand = Some(hand_for(&world.resource::<Record>().scenes[0], by, &placed, now));
    }
    let is_taken_up = place.hand.is_some();
    record_place(prop, &name, place, world);

    // It counts if the state was that at any time since it was last moved: a phone is answered between its rings.
    let knowledge = world.resource::<SharedKnowledge>().clone();
    let moved = placed.places.last().map_or(Millis::ZERO, |place| place.time);
    let states = placed.states.iter().filter(|(since, _)| *since >= moved.max(now - STATE_REMEMBERED));
    let mut poses = states.filter_map(|(_, state)| knowledge.prop_pose(knowledge.object(&name)?.taken_up.get(state)?));
    if let Some(pose) = poses.next_back().filter(|_| is_taken_up)
        && let Some(placed) = world.resource_mut::<Record>().scenes[0].prop_mut(&name)
    {
        begin_use(placed, pose, None, now);
    }
}

/// Has an actor put aside, by a time, whatever keeps it from holding a prop.
pub fn make_room(actor: &str, wanted: &PlacedProp, by: Millis, world: &mut World) {
    // One at a time, so that each finds a place of its own.
    for _ in [Side::Left, Side::Right] {
        let scene = &world.resource::<Record>().scenes[0];
        let Some(name) = in_the_way(scene, actor, wanted).first().map(|it| it.prop.object.clone()) else { return };
        set_aside(&name, by, world);
    }
}

/// Frees the hand that holds a prop, by a time.
pub fn set_aside(name: &str, by: Millis, world: &mut World) -> Option<()> {
    let scene = &world.resource::<Record>().scenes[0];
    let carry = scene.prop(name)?.carries().last()?;
    let time = (by - REACHING).max(carry.taken + Millis(1));
    let place = PropPlace::new(time, put_aside(scene, &carry, time));
    record_place(world.resource::<Roster>().prop(name)?.entity, name, place, world);
    Some(())
}

/// A hand that held a thing which is now eaten, torn up or otherwise out of sight is free again.
pub fn free_hand_if_gone(prop: Entity, world: &mut World) -> Option<()> {
    let now = world.resource::<Situation>().now;
    let name = world.get::<SmartObject>(prop)?.name.clone();
    let placed = world.resource::<Record>().scenes[0].prop(&name)?;
    let by = placed.carry_at(now)?.by.to_owned();
    if placed.drawn.get(&placed.states.last()?.1) == Some(&Drawn::Hidden) {
        record_place(prop, &name, PropPlace::new(now, Whereabouts::Pocketed { by }), world);
    }
    Some(())
}

pub fn record_place(prop: Entity, name: &str, place: PropPlace, world: &mut World) {
    put(prop, &place.whereabouts, world);
    let mut record = world.resource_mut::<Record>();
    let Some(placed) = record.scenes[0].prop_mut(name) else { return };
    if placed.places.is_empty() {
        placed.places.push(PropPlace::new(Millis::ZERO, placed.whereabouts_at(place.time)));
    }
    end_uses(placed, place.time - REACHING);
    placed.places.push(place);
}
