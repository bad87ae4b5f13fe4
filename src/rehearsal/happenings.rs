//! Things that fall due: percepts, entrances and exits, turns within a line, and objects' events.

use super::events::{self, DueEvent};
use super::floor::Floor;
use crate::mind::{Attention, DueTurn, Inbox, OPEN, Percept, Persona, Present, Record, Situation, Unseen, take_turn};
use crate::vocabulary::Millis;
use bevy::prelude::{Entity, World};

pub enum Due {
    Perceive {
        actor: Entity,
        percept: Box<Percept>,
    },
    Enter(Entity),
    Exit(Entity),
    /// Somebody calls from outside, and is within earshot from then on.
    Call(Entity),
    Event(DueEvent),
    Turn(Box<DueTurn>),
    /// A look that the director has added. It is played, so that the others see it.
    Look {
        actor: Entity,
        subject: Option<Entity>,
        length: Millis,
    },
}

impl Due {
    /// Whether it only follows by itself from something else, and so need not be waited for.
    pub fn is_a_consequence(&self) -> bool {
        matches!(self, Self::Event(event) if event.causes_before > 0)
    }
}

/// It has the whole world, so that each happening sees what the one before has changed.
pub fn happen(world: &mut World) {
    let now = world.resource::<Situation>().now;
    loop {
        let mut floor = world.resource_mut::<Floor>();
        let Some(index) = floor.due.iter().position(|(time, _)| *time <= now) else { return };
        match floor.due.remove(index).1 {
            Due::Perceive { actor, percept } => deliver(*percept, actor, world),
            Due::Enter(actor) => enter(actor, now, world),
            Due::Exit(actor) => exit(actor, now, world),
            Due::Call(actor) => {
                if world.get::<Present>(actor).is_none() {
                    world.entity_mut(actor).insert((Present, Unseen));
                }
            }
            Due::Look { actor, subject, length } => {
                if let Some(mut attention) = world.get_mut::<Attention>(actor) {
                    attention.glance_at(subject, length, now);
                }
            }
            Due::Turn(turn) => world.run_system_cached_with(take_turn, *turn).expect("its resources are there"),
            Due::Event(event) => world.run_system_cached_with(events::set_off, event).expect("its resources are there"),
        }
    }
}

fn name_of(actor: Entity, world: &World) -> String {
    world.get::<Persona>(actor).map(|persona| persona.name.clone()).unwrap_or_default()
}

fn deliver(percept: Percept, actor: Entity, world: &mut World) {
    // Somebody who has left can still call from outside, and has a beat for that.
    let is_reached = world.get::<Present>(actor).is_some() || percept.moment.agents.contains(&name_of(actor, world));
    if let Some(mut inbox) = world.get_mut::<Inbox>(actor).filter(|_| is_reached) {
        inbox.push_back(percept);
    }
}

fn enter(actor: Entity, now: Millis, world: &mut World) {
    let name = name_of(actor, world);
    let mut entity = world.entity_mut(actor);
    if entity.contains::<Present>() && !entity.contains::<Unseen>() {
        return;
    }
    entity.insert(Present).remove::<Unseen>();
    if let Some(mark) = world.resource_mut::<Record>().scenes[0].mark_mut(&name) {
        mark.seen.push((now, OPEN));
    }
}

fn exit(actor: Entity, now: Millis, world: &mut World) {
    let name = name_of(actor, world);
    world.entity_mut(actor).remove::<Present>();
    let mut record = world.resource_mut::<Record>();
    if let Some((_, until)) = record.scenes[0].mark_mut(&name).and_then(|mark| mark.seen.last_mut()) {
        *until = now.min(*until);
    }
}
