//! Works out what must be done before a physical action: to drink, hold the cup; to hold it, reach it; and so on.
//!
//! It plans afresh before every step, from the set as it then is, and so recovers from a step that has failed.

use super::planning::in_words;
use super::room::Room;
use super::{Agenda, Plan, Record, SharedKnowledge};
use crate::knowledge::{Action, Knowledge, Need};
use bevy::prelude::{Entity, Query, Res, ResMut};

/// An actor gives up after this many steps towards one plan's ends.
const MOST_TRIES: u32 = 10;

pub fn prepare(
    knowledge: Res<SharedKnowledge>,
    room: Room,
    mut record: ResMut<Record>,
    mut actors: Query<(Entity, &mut Agenda)>,
) {
    for (actor, mut agenda) in &mut actors {
        let Some(plan) = agenda.plan_between_actions().filter(|plan| room.is_still(actor, &plan.experience)) else {
            continue;
        };
        while let Some(action) = plan.actions.pop_front_if(|action| action.is_physical()) {
            let mut forgotten = Vec::new();
            let steps = record.beat_mut(plan.beat).map_or(&mut forgotten, |beat| &mut beat.why.plan);
            if ready_to_go_on(action, actor, plan, &room, &knowledge, steps) {
                break;
            }
        }
    }
}

/// Puts what is to be done about `action` at the front of the plan. Returns whether that can begin.
fn ready_to_go_on(
    action: Action,
    actor: Entity,
    plan: &mut Plan,
    room: &Room,
    knowledge: &Knowledge,
    reported: &mut Vec<(String, String)>,
) -> bool {
    let thing = room.object_of(&plan.experience).filter(|thing| thing.is_portable());
    if action.needs.contains(&Need::Object) && thing.is_none() {
        plan.actions.push_front(action.mimed());
        return true;
    }
    let other_way = thing.and_then(|thing| match thing.is_on_surface {
        true => action.where_it_lies.as_ref().filter(|_| thing.portable.is_some_and(|it| it.is_large)),
        // What is in a hand or a pocket cannot be touched where it lies.
        false => action.otherwise.as_ref().filter(|_| action.touch.is_some() && !action.needs.contains(&Need::Target)),
    });
    if let Some(other_way) = other_way.filter(|_| plan.tries < MOST_TRIES) {
        plan.tries += 1;
        plan.actions.push_front(knowledge.repertoire[other_way].clone());
        return false;
    }
    let facts = room.facts(actor, &plan.experience);
    plan.tries += 1;
    if action.is_needless(&facts) || plan.tries > MOST_TRIES {
        return false;
    }
    let means: Vec<&Action> = knowledge.repertoire.values().filter(|means| means.prepares).collect();
    let Some(preparation) = action.preparation(&facts, &means) else {
        let fallback = action.otherwise.as_ref().and_then(|name| knowledge.repertoire.get(name));
        let says = fallback.map_or("gives that up".to_owned(), |fallback| in_words(fallback, &plan.experience));
        reported.push((fallback.unwrap_or(&action).name.clone(), format!("since that cannot be done, {says}")));
        if let Some(fallback) = fallback {
            plan.actions.push_front(fallback.clone());
        }
        return false;
    };
    let place = reported.iter().rposition(|(name, _)| *name == action.name).unwrap_or(reported.len());
    plan.actions.push_front(action);
    if let Some(first) = preparation.first() {
        reported.insert(place, (first.name.clone(), in_words(first, &plan.experience)));
        plan.actions.push_front(Action { is_preparation: true, ..(*first).clone() });
    }
    true
}
