//! One actor: an entity whose beliefs, emotions, desires and intentions are components.
//!
//! A beat runs through the steps of [`Tick`] in order: a percept revises beliefs, stirs emotions at once and then by
//! appraisal, the filter weighs intentions, a Thinker commits to one, and a plan is made and acted.

mod acting;
mod agenda;
mod appraisal;
mod attention;
mod beliefs;
mod blinking;
mod body;
mod brain;
mod choosing;
mod deliberation;
mod effects;
mod emotions;
mod experience;
mod expression;
mod face;
mod gaze;
mod gesturing;
mod handling;
mod hands;
mod inference;
mod matching;
mod memory;
mod objective;
mod occ;
mod outward;
mod perception;
mod personality;
mod planning;
mod preparing;
mod props;
mod reactions;
mod record;
mod room;
mod senses;
mod situation;
mod tools;
mod touching;
mod turning;

pub use agenda::{Agenda, Plan};
pub use attention::Attention;
pub use beliefs::Beliefs;
pub use blinking::{Lids, blink_interval};
pub use body::{Body, set_off};
pub use emotions::Emotions;
pub use experience::{Focus, Inbox, Percept};
pub use expression::Expression;
pub use gesturing::{Hands, Said};
pub use handling::lay_to_hand;
pub use hands::{begin_use, share_out};
pub use inference::{Standpoint, weigh_intentions};
pub use memory::Memory;
pub use outward::{Narrating, People, Present, ShownFace, Speaking, Unseen};
pub use personality::{Desires, Persona, Relations};
pub use props::{Bulky, PocketedBy, Portable, SmartObject, Spare, Unplaced, free_hand_if_gone, move_prop, put};
pub use record::{OPEN, Record};
pub use situation::{Roster, SharedKnowledge, Situation, TICK};
pub use turning::{DueTurn, take_turn};

use crate::knowledge::{Knowledge, Learning};
use crate::reading::{CastMember, SceneReading};
use bevy::ecs::schedule::{ExecutorKind, ScheduleLabel};
use bevy::prelude::{App, Bundle, Entity, IntoSystemConfigs, IntoSystemSetConfigs, Name, SystemSet, World};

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
    let perceive = (perception::take_in, senses::hear, senses::see_people, senses::see_props, senses::see_deeds);
    let feel = (
        emotions::fade,
        reactions::react,
        appraisal::appraise,
        objective::pursue,
        reactions::feel_as_read,
        reactions::take_direction,
    );
    let deliberate = (deliberation::deliberate, attention::keep_track);
    let act = (body::travel, planning::plan, gesturing::choose, acting::carry_on, preparing::prepare, acting::act);
    let change = (
        handling::free_a_hand,
        gesturing::act,
        handling::face_the_giver,
        handling::take_up_poses,
        effects::take_effect,
    );
    let show = (body::face_the_talk, expression::show, gaze::look, blinking::blink);
    app.add_systems(Rehearse, perceive.chain().in_set(Tick::Perceive));
    app.add_systems(Rehearse, feel.chain().in_set(Tick::Feel));
    app.add_systems(Rehearse, deliberate.chain().in_set(Tick::Deliberate));
    app.add_systems(Rehearse, (act.chain(), change.chain(), show.chain()).chain().in_set(Tick::Act));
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

/// What an actor has for one scene only.
#[derive(Bundle, Default)]
struct SceneState {
    inbox: Inbox,
    focus: Focus,
    intentions: deliberation::Intentions,
    agenda: Agenda,
    attention: Attention,
    expression: Expression,
    lids: Lids,
    hands: gesturing::Hands,
    noticed: senses::Noticed,
    speaking: Speaking,
    shown_face: ShownFace,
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

    /// With what the character knew, and thought of others, when it was younger.
    pub fn remembering(self, younger: &Self) -> Self {
        let beliefs = younger.beliefs.grown(&younger.persona, &self.persona);
        Self { beliefs, relations: younger.relations.clone(), ..self }
    }

    /// Spawns the actor for a scene, with fresh Thinkers and whatever else the rehearsal gives it.
    pub fn enter(mut self, scene: &SceneReading, more: impl Bundle, world: &mut World) -> Entity {
        let knowledge = world.resource::<SharedKnowledge>().clone();
        let name = self.persona.name.clone();
        let pursuit = objective::Pursuit::new(scene.aims.get(&name).cloned());
        self.beliefs.open_scene(scene.circumstances, &pursuit, &knowledge);
        self.emotions.open_scene(scene, &name, &self.relations, &knowledge);
        let actor = world.spawn((Name::new(name.clone()), self, pursuit, SceneState::default(), more)).id();
        world.resource_mut::<Roster>().add_actor(name, actor);
        brain::attach(actor, world);
        actor
    }

    /// Takes the mind back out of an actor at a scene's end.
    pub fn leave(actor: Entity, world: &mut World) -> Option<Self> {
        let mut mind: Self = world.entity_mut(actor).take()?;
        mind.emotions.close_scene(world.resource::<SharedKnowledge>());
        Some(mind)
    }
}
