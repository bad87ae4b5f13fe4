//! Carries out an action that lays hands on somebody or something.

use super::room::{Room, place_named};
use super::{Attention, Body, Persona, Plan, Record, Roster, SharedKnowledge, Situation};
use crate::blocking::{Floorplan, Touchable};
use crate::knowledge::{PropPose, TouchPose};
use crate::take::{Cue, PlacedProp, PropUse, Touch};
use crate::vocabulary::{Effort, Millis, Sight};
use bevy::prelude::{Entity, World};

/// The talk goes on once a touch has been seen for this long after it lands, and the hands may stay.
const SEEN: Millis = Millis(1500);

/// What a plan's touch is for: furniture or a thing that the script names, or else the other person.
pub fn touchable(plan: &Plan, is_personal: bool, room: &Room) -> Option<Touchable> {
    if is_personal {
        return plan.experience.other_name().cloned().map(Touchable::Person);
    }
    match room.object_of(&plan.experience).filter(|thing| thing.is_portable()) {
        Some(thing) => Some(Touchable::Thing(thing.object.name.clone(), thing.top()?)),
        None => Some(place_named(&plan.experience).map_or(Touchable::Nothing, Touchable::Furniture)),
    }
}

/// Sends both parties to their places. Returns when the touch will have been seen.
pub fn set_about(
    actor: Entity,
    target: &Touchable,
    pose: &TouchPose,
    slowness: f32,
    world: &mut World,
) -> Option<Millis> {
    let now = world.resource::<Situation>().now;
    let knowledge = world.resource::<SharedKnowledge>().clone();
    let name = world.get::<Persona>(actor)?.name.clone();
    let moves_before: Vec<usize> = world.resource::<Record>().scenes[0].marks.iter().map(|it| it.moves.len()).collect();
    let touch = world.resource_scope::<Record, _>(|world, mut record| {
        let plan = world.resource::<Floorplan>();
        let touch = plan.meet(&mut record.scenes[0], (&name, target), pose, now, slowness)?;
        match target {
            Touchable::Furniture(placement) => plan.work(&mut record.scenes[0], &touch, placement, &knowledge),
            Touchable::Thing(name, _) => open_or_shut(record.scenes[0].prop_mut(name)?, &touch),
            Touchable::Person(other) => react(other, &touch, &knowledge, &mut record),
            Touchable::Nothing => None,
        };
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
    touch.map(|touch| touch.end.min(touch.contact() + SEEN))
}

fn open_or_shut(prop: &mut PlacedProp, touch: &Touch) -> Option<()> {
    let pose = PropPose { leaves: Some(touch.pose.leaves?), ..PropPose::default() };
    prop.uses.push(PropUse { start: touch.start, end: touch.start, pose, towards: None, point: None });
    Some(())
}

/// A body takes a blow before its owner has had time to think.
fn react(actor: &str, touch: &Touch, knowledge: &SharedKnowledge, record: &mut Record) -> Option<()> {
    let action = knowledge.repertoire.get(touch.pose.reaction.as_ref()?)?;
    for step in &action.steps {
        let start = touch.contact() + Millis::from_seconds(step.at);
        let Some(cue) = step.play.as_ref().and_then(|clip| knowledge.cue(actor, clip, start, Effort::default())) else {
            continue;
        };
        record.add(Cue { strength: step.size.unwrap_or(1.0), ..cue });
    }
    let gesture = knowledge.gesture(action.gesture.as_ref()?)?;
    let stroke = touch.contact() + Millis::from_seconds(action.takes + gesture.prepare);
    record.add(Cue::gesture(actor, gesture, stroke, Effort::default()));
    Some(())
}
