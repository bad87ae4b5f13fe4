//! When and why an actor gestures.
//!
//! A beat's `inclination` weighs the rules of knowledge/gesturing.ron. The `gesturer` then picks among them: on the
//! words and accents of a line (`speaking`), for a feeling, and for where the hands lie meanwhile (`resting`).

mod gesturer;
mod inclination;
mod resting;
mod speaking;

pub use inclination::Inclination;
pub use speaking::Said;

use super::props::HeldBy;
use super::room::Room;
use super::{Agenda, Persona, Plan, Record, SharedKnowledge, Situation};
use crate::knowledge::{Action, GestureKind};
use crate::vocabulary::Millis;
use bevy::ecs::system::SystemParam;
use bevy::prelude::{Component, Entity, Query, Res, ResMut};
use gesturer::Gesturer;
use resting::Rest;

/// A listener's hands stir this long after its face.
const AFTER_THE_FACE: Millis = Millis(350);

/// What an actor's hands are doing, and have lately done.
#[derive(Component, Default)]
pub struct Hands {
    /// The gestures so far, the latest last.
    pub recent: Vec<String>,
    /// The number of the latest one's cue.
    last: Option<usize>,
    /// When a feeling last showed in them.
    felt_at: Option<Millis>,
    rest: Rest,
    has_rested: bool,
}

#[derive(SystemParam)]
pub struct Surroundings<'w, 's> {
    situation: Res<'w, Situation>,
    knowledge: Res<'w, SharedKnowledge>,
    room: Room<'w, 's>,
    held: Query<'w, 's, &'static HeldBy>,
    personas: Query<'w, 's, &'static Persona>,
}

impl Surroundings<'_, '_> {
    /// Nobody gestures unseen.
    fn gesturer<'a>(
        &'a self,
        actor: Entity,
        plan: &'a Plan,
        hands: &'a mut Hands,
        record: &'a mut Record,
    ) -> Option<Gesturer<'a>> {
        let people = &self.room.people;
        let own = people.get(actor).filter(|own| own.is_visible())?;
        let target = plan.experience.other.as_ref().map(|other| other.entity);
        let onlookers = people.all().filter(|it| it.is_visible() && it.entity != actor && Some(it.entity) != target);
        let thing = self.room.object_of(&plan.experience).filter(|thing| thing.is_on_surface);
        Some(Gesturer {
            persona: self.personas.get(actor).ok()?,
            plan,
            inclination: &plan.inclination,
            knowledge: &self.knowledge,
            bearing: record.scenes[0].bearing_of(own.body.destination()),
            hands,
            record,
            holds_something: self.held.iter().any(|held| held.0 == actor),
            onlookers: onlookers.filter_map(|onlooker| self.personas.get(onlooker.entity).ok()).collect(),
            object: thing.map(|thing| thing.object.name.clone()),
            seed: self.situation.seed,
        })
    }
}

/// Gives each plan its gestures, once it is known when it begins.
pub fn choose(around: Surroundings, mut record: ResMut<Record>, mut actors: Query<(Entity, &mut Agenda, &mut Hands)>) {
    let now = around.situation.now;
    for (actor, mut agenda, mut hands) in &mut actors {
        // Whoever sets off, or sets about a prop, gives up the pose and finds another afterwards.
        let is_walking = around.room.people.get(actor).is_some_and(|own| own.body.moving.is_some());
        let is_moving = is_walking || agenda.running.as_ref().is_some_and(|running| running.action.is_physical());
        if is_moving {
            std::mem::take(&mut hands.rest).cue.into_iter().for_each(|pose| record.cut(pose, now));
            hands.has_rested = true;
        }
        for plan in agenda.waiting.iter_mut().filter(|plan| !plan.has_gestures) {
            let Some(begins) = plan.begins else { continue };
            plan.has_gestures = true;
            let said = plan.said.take();
            let spoken_with = if said.is_some() { take_opening_gestures(plan) } else { Vec::new() };
            let is_busy = plan.actions.iter().any(|action| action.gesture.is_some() || action.is_physical());
            let Some(mut gesturer) = around.gesturer(actor, plan, &mut hands, &mut record) else { continue };
            let meaning = &plan.experience.meaning;
            let asked: Vec<_> = spoken_with.iter().filter_map(|action| gesturer.of_action(action, meaning)).collect();
            if !is_moving && !is_busy && asked.iter().all(|intent| intent.gesture.kind != GestureKind::Rest) {
                gesturer.reconsider_rest(begins);
            }
            match said {
                Some(said) => gesturer.speak(&said, asked),
                None if is_busy || is_moving => {}
                None => react(&mut gesturer, begins + AFTER_THE_FACE),
            }
        }
    }
}

/// Those of a line's actions that wait for no errand are timed by its words, and not by their turn.
fn take_opening_gestures(plan: &mut Plan) -> Vec<Action> {
    let opening = plan.actions.iter_mut().take_while(|action| !action.is_physical());
    let gesturing = opening.filter(|action| action.gesture.is_some());
    gesturing.map(|action| Action { gesture: action.gesture.take(), ..action.clone() }).collect()
}

/// A listener mostly rests.
fn react(gesturer: &mut Gesturer, begins: Millis) {
    let intents = gesturer.kept().unwrap_or_else(|| gesturer.of_feeling(begins).into_iter().collect());
    for intent in intents.iter().filter(|intent| intent.gesture.kind != GestureKind::Rest) {
        gesturer.make_from(intent, begins);
    }
}

/// Makes the gesture of an action that has just begun.
pub fn act(around: Surroundings, mut record: ResMut<Record>, mut actors: Query<(Entity, &mut Agenda, &mut Hands)>) {
    for (actor, agenda, mut hands) in &mut actors {
        let Agenda { current: Some(plan), running: Some(running), .. } = agenda.into_inner() else { continue };
        let Some(gesture) = running.action.gesture.take() else { continue };
        let action = Action { gesture: Some(gesture), ..running.action.clone() };
        let Some(mut gesturer) = around.gesturer(actor, plan, &mut hands, &mut record) else { continue };
        if let Some(intent) = gesturer.of_action(&action, &plan.experience.meaning) {
            running.ends = running.ends.max(gesturer.make_from(&intent, running.started));
        }
    }
}
