//! What an action does to the world, and what the others see of that.

use super::agenda::Running;
use super::body::set_off;
use super::handling::change_object;
use super::room::{Room, place_named};
use super::senses::{Noticed, SeenDeed};
use super::touching::{set_about, touchable};
use super::{Agenda, Plan, SharedKnowledge, Situation};
use crate::blocking::Goal;
use crate::knowledge::{Fact, Need};
use crate::vocabulary::Millis;
use bevy::prelude::{Commands, Entity, Query, Res, World};

/// How near one walks to a thing, to somebody who is to be handed one, and to somebody for their own sake.
const TO_A_THING_METRES: f32 = 0.45;
const TO_HAND_OVER_METRES: f32 = 0.85;
const UP_TO_SOMEBODY_METRES: f32 = 0.62;

pub fn take_effect(
    mut commands: Commands,
    situation: Res<Situation>,
    knowledge: Res<SharedKnowledge>,
    room: Room,
    mut actors: Query<(Entity, &mut Agenda)>,
    mut witnesses: Query<(Entity, &mut Noticed)>,
) {
    let now = situation.now;
    // The world changes only after this system, so each tick lets one actor change it.
    for (actor, agenda) in &mut actors {
        let Agenda { current: Some(plan), running: Some(running), .. } = agenda.into_inner() else { continue };
        if running.effect_at.is_none_or(|time| now < time) {
            continue;
        }
        let Some(doer) = room.people.get(actor) else { continue };
        let name = doer.persona.name.clone();
        let here = doer.transform.translation;
        let slowness = plan.effort.slowness();
        let contact = plan.experience.contact_for(&running.action);
        let touch = running.action.touch.as_ref().filter(|_| !running.has_set_off);
        if let Some(pose) = touch.and_then(|name| knowledge.touch_pose_for(name, contact)) {
            running.has_set_off = true;
            let Some(target) = touchable(plan, running.action.needs.contains(&Need::Target), &room) else {
                continue;
            };
            commands.queue(move |world: &mut World| {
                let seen = set_about(actor, &target, &pose, slowness, world);
                await_effect(actor, seen.unwrap_or(now), world);
            });
            return;
        }
        if !running.has_set_off
            && let Some(goal) = goal(actor, running, plan, &room)
        {
            running.has_set_off = true;
            running.effect_at = None;
            let other = plan.experience.other.as_ref().filter(|_| running.action.given.contains(&Fact::TargetCanCome));
            let mover = other.map_or(actor, |other| other.entity);
            commands.queue(move |world: &mut World| await_effect(actor, set_off(mover, &goal, slowness, world), world));
            return;
        }
        running.effect_at = None;
        if !running.has_set_off && !running.action.is_prepared(&room.facts(actor, &plan.experience)) {
            running.has_missed = true;
            continue;
        }
        change_object(&name, running, plan, room.put_where(here, &plan.experience), &mut commands);
        for (witness, mut noticed) in &mut witnesses {
            let is_party = witness == actor
                || plan
                    .experience
                    .other
                    .as_ref()
                    .is_some_and(|it| it.entity == witness && running.action.needs.contains(&Need::Target));
            if is_party || room.people.get(witness).is_some_and(|witness| witness.can_see(&doer)) {
                noticed.0.extend(
                    running.action.seen_as.iter().filter_map(|seen| SeenDeed::new(seen, &name, &plan.experience)),
                );
            }
        }
        if running.action.is_physical() {
            return;
        }
    }
}

/// Where the action takes the actor, if anywhere.
fn goal(actor: Entity, running: &Running, plan: &Plan, room: &Room) -> Option<Goal> {
    let effect = running.action.effects.iter().find(|effect| effect.is_reached_by_moving())?;
    let here = room.people.get(actor)?.transform.translation;
    let target = room.target_position(&plan.experience);
    let place = || place_named(&plan.experience);
    let to_a_thing = TO_A_THING_METRES * room.reach_share(actor);
    let is_to_tend = plan.actions.front().is_some_and(|next| next.requires.contains(&Fact::BesideTarget));
    Some(match effect {
        Fact::Standing => Goal::Stand,
        Fact::Seated => Goal::Sit(place()),
        Fact::Lying => Goal::Lie(place()),
        Fact::Kneeling => Goal::Kneel(place()),
        Fact::Aloft => Goal::Climb(place()?),
        Fact::Paced => Goal::Pace,
        Fact::AtSeat => Goal::BySeat(place()),
        Fact::AtPlace => Goal::Visit(place()),
        Fact::SteppedBack => Goal::BackFrom(target.unwrap_or(here + room.people.get(actor)?.transform.back() * 1.0)),
        Fact::NearSurface => Goal::Approach { point: room.surface_for(here, &plan.experience)?, metres: to_a_thing },
        Fact::NearObject => {
            let point = room.object_of(&plan.experience)?.transform.translation;
            Goal::Approach { point, metres: to_a_thing }
        }
        _ if running.action.given.contains(&Fact::TargetCanCome) => {
            Goal::Approach { point: here, metres: TO_HAND_OVER_METRES }
        }
        _ if plan.experience.other.is_none() => Goal::Approach { point: target?, metres: TO_A_THING_METRES },
        _ if running.action.is_preparation && !is_to_tend => {
            Goal::Approach { point: target?, metres: TO_HAND_OVER_METRES }
        }
        _ => Goal::Approach { point: target?, metres: UP_TO_SOMEBODY_METRES },
    })
}

/// An action that has set off takes its effect on arrival.
fn await_effect(actor: Entity, arrival: Millis, world: &mut World) {
    if let Some(running) = world.get_mut::<Agenda>(actor).and_then(|agenda| agenda.into_inner().running.as_mut()) {
        running.effect_at = Some(arrival);
        running.ends = running.ends.max(arrival);
    }
}
