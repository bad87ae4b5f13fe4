//! Carries out an action that lays hands on somebody or something.

use super::room::{Room, place_named};
use super::{Attention, Body, Persona, Plan, Record, Roster, SharedKnowledge, Situation};
use crate::blocking::{Floorplan, Touchable};
use crate::take::Touch;
use crate::vocabulary::{Millis, Sight};
use bevy::prelude::{Entity, World};

/// The talk goes on once a touch has been seen for this long, and the hands may stay.
const SEEN: Millis = Millis(2100);

/// What a plan's touch is for: furniture or a thing that the script names, or else the other person.
pub fn touchable(plan: &Plan, is_personal: bool, room: &Room) -> Option<Touchable> {
    if is_personal {
        return plan.experience.other_name().cloned().map(Touchable::Person);
    }
    match room.object_of(&plan.experience).filter(|thing| thing.is_portable) {
        Some(thing) => thing.is_on_surface.then_some(Touchable::Thing(thing.transform.translation)),
        None => place_named(&plan.experience).map(Touchable::Furniture),
    }
}

/// Sends both parties to their places. Returns when the touch will have been seen.
pub fn set_about(actor: Entity, target: &Touchable, pose: &str, slowness: f32, world: &mut World) -> Option<Millis> {
    let now = world.resource::<Situation>().now;
    let knowledge = world.resource::<SharedKnowledge>().clone();
    let pose = knowledge.touch_pose(pose)?;
    let name = world.get::<Persona>(actor)?.name.clone();
    let moves_before: Vec<usize> = world.resource::<Record>().scenes[0].marks.iter().map(|it| it.moves.len()).collect();
    let touch = world.resource_scope::<Record, _>(|world, mut record| {
        let plan = world.resource::<Floorplan>();
        let touch = plan.meet(&mut record.scenes[0], (&name, target), pose, now, slowness)?;
        if let Touchable::Furniture(placement) = target {
            plan.work(&mut record.scenes[0], &touch, placement, &knowledge);
        }
        Some(touch)
    });
    for (mark, before) in world.resource::<Record>().scenes[0].marks.clone().into_iter().zip(moves_before) {
        let Some(party) = world.resource::<Roster>().actor(&mark.actor).map(|party| party.entity) else { continue };
        world.get_mut::<Body>(party)?.follow(&mark.moves[before..]);
        let is_theirs = |touch: &&Touch| touch.by == mark.actor || touch.whom() == Some(&mark.actor);
        let Some(touch) = touch.as_ref().filter(is_theirs) else { continue };
        world.get_mut::<Body>(party)?.keep_facing_until(touch.end);
        if touch.whom().is_some() && pose.is_an_embrace() {
            world.get_mut::<Attention>(party)?.glance(Sight::Down, touch.end - now, now);
        }
    }
    touch.map(|touch| touch.end.min(touch.start + SEEN))
}
