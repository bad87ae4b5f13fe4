//! One actor: an entity whose beliefs, emotions, desires and intentions are components.
//!
//! A beat runs through the steps of [`Tick`] in order: a percept revises beliefs, stirs emotions at once and then by
//! appraisal, the filter weighs intentions, a Thinker commits to one, and a plan is made and acted.

mod acting;
mod appraisal;
mod attention;
mod beliefs;
mod blinking;
mod brain;
mod deliberation;
mod emotions;
mod experience;
mod expression;
mod matching;
mod objective;
mod perception;
mod personality;
mod planning;
mod reactions;
mod scene_state;

pub use acting::{Agenda, Plan};
pub use attention::Attention;
pub use beliefs::Beliefs;
pub use blinking::{Lids, blink_interval};
pub use deliberation::{Standpoint, weigh_intentions};
pub use emotions::Emotions;
pub use experience::{Focus, Inbox, Percept};
pub use expression::Expression;
pub use personality::{Desires, Persona, Relations};
pub use scene_state::*;

use crate::knowledge::{Knowledge, Learning};
use crate::reading::{CastMember, SceneReading};
use bevy::ecs::schedule::{ExecutorKind, ScheduleLabel};
use bevy::prelude::*;

/// The rehearsal's own schedule, run once for each tick.
#[derive(ScheduleLabel, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Rehearse;

/// The order of a tick.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub enum Tick {
    Prompt,
    Perceive,
    Feel,
    Deliberate,
    Think,
    Act,
    Record,
}

pub fn plugin(app: &mut App) {
    app.edit_schedule(Rehearse, |schedule| {
        schedule.set_executor_kind(ExecutorKind::SingleThreaded);
        schedule.configure_sets(
            (Tick::Prompt, Tick::Perceive, Tick::Feel, Tick::Deliberate, Tick::Think, Tick::Act, Tick::Record).chain(),
        );
    });
    app.add_systems(
        Rehearse,
        (
            perception::perceive.in_set(Tick::Perceive),
            (emotions::fade, reactions::react, appraisal::appraise, objective::pursue, reactions::take_direction)
                .chain()
                .in_set(Tick::Feel),
            (deliberation::deliberate, attention::weigh).chain().in_set(Tick::Deliberate),
            (planning::plan, acting::act, expression::show, attention::look, blinking::blink).chain().in_set(Tick::Act),
        ),
    );
    brain::plugin(app);
}

/// All that an actor carries from scene to scene. A clone is a snapshot to rehearse again from.
#[derive(Bundle, Debug, Clone)]
pub struct Mind {
    pub persona: Persona,
    pub beliefs: Beliefs,
    pub emotions: Emotions,
    pub desires: Desires,
    pub relations: Relations,
}

impl Mind {
    pub fn new(part: &CastMember, knowledge: &Knowledge, learning: &Learning) -> Self {
        let persona = Persona::new(part, knowledge, learning);
        Self {
            beliefs: Beliefs::of(part, &persona, knowledge),
            emotions: Emotions::new(&persona.traits, &part.written.feels),
            desires: Desires::new(part, knowledge),
            relations: Relations::new(part, knowledge),
            persona,
        }
    }

    /// Spawns the actor for a scene, with fresh Thinkers.
    pub fn enter(mut self, scene: &SceneReading, knowledge: &Knowledge, world: &mut World) -> Entity {
        let pursuit = objective::Pursuit::new(scene.aims.get(&self.persona.name).cloned());
        self.beliefs.open_scene(scene.circumstances, &pursuit, knowledge);
        self.emotions.open_scene(scene, &self.relations, knowledge);
        let passing =
            (Inbox::default(), experience::Focus::default(), deliberation::Intentions::default(), Agenda::default());
        let actor = world
            .spawn((self, pursuit, passing, Attention::default(), Expression::default(), blinking::Lids::default()))
            .id();
        brain::attach(actor, world);
        actor
    }

    /// Takes the mind back out of an actor at a scene's end.
    pub fn leave(actor: Entity, world: &mut World) -> Option<Self> {
        world.entity_mut(actor).take()
    }
}
