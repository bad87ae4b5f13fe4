//! The one home of big-brain. Each actor has three Thinkers: one commits to an intention, one chooses where to look,
//! and one whether to carry on with an action or break it off for a new one.
//!
//! Scorers are flat. Actions never finish by themselves, and always honour a cancellation.

use super::agenda::Resolve;
use super::attention::Interest;
use super::deliberation::Intentions;
use super::{Agenda, Attention, People, Rehearse, Situation, Tick};
use crate::vocabulary::{Desire, VariantArray};
use bevy::prelude::{App, Component, Entity, IntoSystemConfigs, IntoSystemSetConfigs, Query, Res, World};
use big_brain::prelude::{
    ActionBuilder, ActionState, BigBrainPlugin, BigBrainSet, Highest, Score, ScorerBuilder, Thinker,
};

/// One of the things that an actor can choose.
#[derive(Debug, Clone, Copy)]
struct Choice {
    actor: Entity,
    of: Alternative,
}

#[derive(Debug, Clone, Copy)]
enum Alternative {
    Intend(Desire),
    Attend(Interest),
    Resolve(Resolve),
}

#[derive(Component, Debug, Clone, ScorerBuilder)]
struct Weigh(Choice);

#[derive(Component, Debug, Clone, ActionBuilder)]
struct Commit(Choice);

pub fn plugin(app: &mut App) {
    let thinking = (BigBrainSet::Cleanup, BigBrainSet::Scorers, BigBrainSet::Thinkers, BigBrainSet::Actions);
    app.add_plugins(BigBrainPlugin::new(Rehearse).set_cleanup_schedule(Rehearse));
    app.configure_sets(Rehearse, thinking.chain().in_set(Tick::Think));
    app.add_systems(Rehearse, (weigh.in_set(BigBrainSet::Scorers), commit.in_set(BigBrainSet::Actions)));
}

/// An entity can have only one Thinker, so each is an entity of its own.
pub fn attach(actor: Entity, world: &mut World) {
    let intentions: Vec<_> = Desire::VARIANTS.iter().copied().map(Alternative::Intend).collect();
    let interests = Interest::VARIANTS.iter().copied().map(Alternative::Attend).collect();
    let resolves = Resolve::VARIANTS.iter().copied().map(Alternative::Resolve).collect();
    for alternatives in [intentions, interests, resolves] {
        let mut thinker = Thinker::build().picker(Highest);
        for of in alternatives {
            thinker = thinker.when(Weigh(Choice { actor, of }), Commit(Choice { actor, of }));
        }
        world.spawn(thinker);
    }
}

fn weigh(
    situation: Res<Situation>,
    people: People,
    actors: Query<(&Intentions, &Attention, &Agenda)>,
    mut scorers: Query<(&Weigh, &mut Score)>,
) {
    for (Weigh(choice), mut score) in &mut scorers {
        let Ok((intentions, attention, agenda)) = actors.get(choice.actor) else { continue };
        let weight = match choice.of {
            Alternative::Intend(desire) => intentions.pertinence.get(desire),
            Alternative::Attend(interest) => attention.pull(interest, choice.actor, &people, situation.now),
            Alternative::Resolve(Resolve::CarryOn) => agenda.commitment(situation.now),
            Alternative::Resolve(Resolve::BreakOff) => agenda.urgency(),
        };
        // A score outside 0 to 1, or one that is no number, would panic.
        score.set(if weight > 0.0 { weight.min(1.0) } else { 0.0 });
    }
}

fn commit(
    mut actions: Query<(&Commit, &mut ActionState)>,
    mut actors: Query<(&mut Intentions, &mut Attention, &mut Agenda)>,
) {
    for (Commit(choice), mut state) in &mut actions {
        match *state {
            ActionState::Cancelled => *state = ActionState::Failure,
            ActionState::Init | ActionState::Requested => {
                let Ok((mut intentions, mut attention, mut agenda)) = actors.get_mut(choice.actor) else { continue };
                match choice.of {
                    Alternative::Intend(desire) => intentions.committed = Some(desire),
                    Alternative::Attend(interest) => attention.chosen = Some(interest),
                    Alternative::Resolve(resolve) => agenda.resolve = resolve,
                }
                *state = ActionState::Executing;
            }
            ActionState::Executing | ActionState::Success | ActionState::Failure => {}
        }
    }
}
