//! What an action does with its object: how it is held meanwhile, where it ends up, and what is used up of it.

use super::agenda::Running;
use super::hands::{
    PutWhere, begin_use, catching_place, end_uses, in_hand, landing, move_within_reach, spot_to_leave, vessel_for,
};
use super::props::{OnSurface, Unplaced, free_hand_if_gone, move_prop, move_prop_at, put, record_place, set_aside};
use super::room::Room;
use super::tools::use_tool;
use super::{Agenda, Attention, Percept, Persona, Plan, Record, SharedKnowledge, Situation, SmartObject, set_off};
use crate::blocking::Goal;
use crate::knowledge::{Consumption, Fact, Need, PoseOrigin};
use crate::take::{FLOOR, PropPlace, StagedScene, Whereabouts};
use crate::vocabulary::{Millis, Side};
use bevy::prelude::{Commands, Entity, Query, Res, ResMut, With, World};

/// The slowness of a turn to somebody who is holding a thing out.
const QUICKLY: f32 = 0.8;

/// As an action with a held thing begins, the thing goes into that action's pose, and out of any other.
pub fn take_up_poses(
    mut commands: Commands,
    situation: Res<Situation>,
    knowledge: Res<SharedKnowledge>,
    room: Room,
    mut record: ResMut<Record>,
    mut actors: Query<(Entity, &Persona, &mut Agenda)>,
) {
    for (actor, persona, agenda) in &mut actors {
        let Agenda { current: Some(plan), running: Some(running), .. } = agenda.into_inner() else { continue };
        if std::mem::replace(&mut running.has_posed, true) {
            continue;
        }
        let Some(thing) = room.object_of(&plan.experience) else { continue };
        let contact = plan.experience.contact_for(&running.action);
        if let Some(usual) = &running.action.tool
            && let Some(pose) = knowledge.prop_pose_for(&usual.uses, contact, false)
        {
            let tool = contact.and_then(|contact| contact.tool.clone()).unwrap_or(usual.thing.clone());
            let (name, object) = (persona.name.clone(), thing.object.name.clone());
            commands.queue(move |world: &mut World| _ = use_tool(&name, &tool, &pose, object, world));
        }
        if thing.holder() != Some(actor) {
            continue;
        }
        let scene = &mut record.scenes[0];
        let only_other = || {
            let mut others =
                scene.marks.iter().filter(|mark| mark.actor != persona.name && mark.is_seen(situation.now));
            others.next().map(|mark| mark.actor.clone())
        };
        // A stroke is the tool's, if there is one.
        let contact = contact.filter(|_| running.action.tool.is_none());
        let is_on_another = running.action.needs.contains(&Need::Target);
        let pose = running.action.uses.as_ref().and_then(|name| knowledge.prop_pose_for(name, contact, is_on_another));
        let pose = pose.as_ref();
        let towards = match pose.map(|pose| pose.from) {
            Some(PoseOrigin::Vessel) => vessel_for(scene, &persona.name, situation.now),
            _ => plan.experience.other_name().cloned().or_else(only_other),
        };
        let Some(prop) = scene.prop_mut(&thing.object.name) else { continue };
        // What an actor thinks of by itself does not undo what the script has had it do.
        let is_asked = plan.experience.meaning.does.as_ref() == Some(&running.action.name);
        if !is_asked && prop.uses.last().is_some_and(|used| used.end > situation.now) {
            continue;
        }
        match pose {
            Some(pose) => {
                begin_use(prop, pose, towards, situation.now);
                let mut others = in_hand(scene, &persona.name).into_iter().map(|carry| carry.prop.object.clone());
                if let Some(other) = others.find(|it| is_asked && pose.help.is_some() && *it != thing.object.name) {
                    let now = situation.now;
                    commands.queue(move |world: &mut World| _ = set_aside(&other, now, world));
                }
                if pose.from == PoseOrigin::Surface {
                    let written = room.put_where(thing.transform.translation, &plan.experience);
                    find_surface(scene, &thing.object.name, written, situation.now);
                }
            }
            None if running.action.is_physical() => end_uses(prop, situation.now),
            None => {}
        }
    }
}

/// Settles where a prop's latest use works.
fn find_surface(scene: &mut StagedScene, object: &str, written: PutWhere, now: Millis) -> Option<()> {
    let spot = spot_to_leave(scene, &scene.prop(object)?.carry_at(now)?, written, now)?;
    scene.prop_mut(object)?.uses.last_mut()?.point = (spot.y > FLOOR).then_some(spot.into());
    Some(())
}

/// Whoever is asked for a gesture with full hands first puts something down.
pub fn free_a_hand(
    mut commands: Commands,
    record: Res<Record>,
    situation: Res<Situation>,
    actors: Query<(&Persona, &Agenda)>,
) {
    for (persona, agenda) in &actors {
        let Agenda { current: Some(plan), running: Some(running), .. } = agenda else { continue };
        if running.action.gesture.is_none() || plan.experience.meaning.does.as_ref() != Some(&running.action.name) {
            continue;
        }
        let held = in_hand(&record.scenes[0], &persona.name);
        if [Side::Left, Side::Right].into_iter().all(|side| held.iter().any(|carry| carry.occupies(side))) {
            let (name, now) = (held[0].prop.object.clone(), situation.now);
            commands.queue(move |world: &mut World| _ = set_aside(&name, now, world));
        }
    }
}

/// Whoever is about to be handed a thing, or to have one taken, turns to the other.
pub fn face_the_giver(mut commands: Commands, situation: Res<Situation>, room: Room, actors: Query<(Entity, &Agenda)>) {
    const WATCHING: Millis = Millis(1500);
    let now = situation.now;
    for (actor, agenda) in &actors {
        let Agenda { current: Some(plan), running: Some(running), .. } = agenda else { continue };
        let does = |fact| !running.has_posed && running.action.effects.contains(&fact);
        let receiver = plan.experience.other.as_ref().map(|other| other.entity).filter(|_| does(Fact::TargetHolds));
        let holder = running.carrier.filter(|carrier| *carrier != actor && does(Fact::Holding));
        let Some((other, doer)) = receiver.or(holder).zip(room.people.get(actor)) else { continue };
        let point = doer.transform.translation;
        commands.queue(move |world: &mut World| {
            set_off(other, &Goal::Face(point), QUICKLY, world);
            world.get_mut::<Attention>(other).into_iter().for_each(|mut it| it.glance_at(Some(actor), WATCHING, now));
        });
    }
}

/// The script seldom says where a thing lies. Until it is first wanted, it may as well have been where it is wanted.
pub fn lay_to_hand(actor: Entity, percept: &Percept, world: &mut World) -> Option<()> {
    let knowledge = world.resource::<SharedKnowledge>().clone();
    let name = world.get::<Persona>(actor)?.name.clone();
    let action = knowledge.repertoire.get(percept.moment.meaning.does.as_ref()?).filter(|it| it.is_physical())?;
    let wanted = percept.object.as_ref().filter(|_| percept.moment.agents == [name.as_str()])?.entity;
    let pours =
        action.uses.as_ref().and_then(|it| knowledge.prop_pose(it)).is_some_and(|it| it.from == PoseOrigin::Vessel);
    let mut unplaced = world.query_filtered::<(Entity, &SmartObject), (With<Unplaced>, With<OnSurface>)>();
    let is_wanted = |(prop, object): &(Entity, &SmartObject)| {
        let is_a_vessel = || {
            pours && object.owner == Some(actor) && knowledge.prop_model(&object.name).grip.is_some_and(|it| it.spills)
        };
        object.owner.is_none_or(|owner| owner == actor) && (*prop == wanted || is_a_vessel())
    };
    let mut props: Vec<_> = unplaced.iter(world).filter(is_wanted).map(|(prop, it)| (it.name.clone(), prop)).collect();
    props.sort();
    for (object, prop) in props {
        world.entity_mut(prop).remove::<Unplaced>();
        if let Some(position) = move_within_reach(&mut world.resource_mut::<Record>().scenes[0], &name, &object) {
            put(prop, &Whereabouts::Resting { position }, world);
        }
    }
    Some(())
}

pub fn change_object(doer: &str, running: &Running, plan: &Plan, written: PutWhere, commands: &mut Commands) {
    let Some(object) = plan.experience.object.as_ref().map(|object| object.entity) else { return };
    let throws = running.action.throws;
    for effect in &running.action.effects {
        let whereabouts = match (effect, plan.experience.other_name()) {
            (Fact::Holding, _) => Whereabouts::Held { by: doer.to_owned() },
            (Fact::TargetHolds, Some(target)) if throws.is_some() => {
                let target = target.clone();
                commands.queue(move |world: &mut World| _ = toss(object, target, world));
                continue;
            }
            (Fact::ObjectWorn, _) => Whereabouts::Worn { by: doer.to_owned() },
            (Fact::TargetWears, Some(target)) => Whereabouts::Worn { by: target.clone() },
            (Fact::TargetHolds, Some(target)) => Whereabouts::Held { by: target.clone() },
            (Fact::ObjectInPocket, _) => Whereabouts::Pocketed { by: doer.to_owned() },
            (Fact::ObjectOnTable, _) => {
                commands.queue(move |world: &mut World| _ = let_go(object, written, throws, world));
                continue;
            }
            _ => continue,
        };
        commands.queue(move |world: &mut World| move_prop(object, whereabouts, world));
    }
    if let Some(consumption) = running.action.consumes.clone() {
        commands.queue(move |world: &mut World| consume(object, consumption, world));
    }
}

/// Sets a held thing down, or `throws` it some metres.
fn let_go(prop: Entity, written: PutWhere, throws: Option<f32>, world: &mut World) -> Option<()> {
    let now = world.resource::<Situation>().now;
    let scene = &world.resource::<Record>().scenes[0];
    let name = world.get::<SmartObject>(prop)?.name.clone();
    let carry = scene.prop(&name)?.carry_at(now)?;
    let place = match throws {
        Some(metres) => landing(scene, &carry, written, metres, now)?,
        None => {
            PropPlace::new(now, Whereabouts::Resting { position: spot_to_leave(scene, &carry, written, now)?.into() })
        }
    };
    record_place(prop, &name, place, world);
    Some(())
}

/// A thing that is thrown to somebody flies to a point before them, and is taken from there.
fn toss(prop: Entity, catcher: String, world: &mut World) -> Option<()> {
    let now = world.resource::<Situation>().now;
    let name = world.get::<SmartObject>(prop)?.name.clone();
    let scene = &world.resource::<Record>().scenes[0];
    let place = catching_place(scene, &scene.prop(&name)?.carry_at(now)?, &catcher, now)?;
    let caught = now + place.flight;
    record_place(prop, &name, place, world);
    move_prop_at(prop, Whereabouts::Held { by: catcher }, caught, world);
    Some(())
}

fn consume(prop: Entity, consumption: Consumption, world: &mut World) {
    let now = world.resource::<Situation>().now;
    world.resource_scope::<Record, ()>(|world, mut record| {
        let Some(mut object) = world.get_mut::<SmartObject>(prop).filter(|object| object.left > 0.0) else { return };
        object.left -= consumption.share;
        if object.left <= 0.0 {
            object.change([("state".to_owned(), consumption.leaves)].into(), &mut record, now);
        }
    });
    free_hand_if_gone(prop, world);
}
