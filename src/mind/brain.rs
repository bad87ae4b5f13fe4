//! The one home of big-brain. Each actor has two Thinkers: one commits to an intention, and one chooses where to look.
//!
//! Scorers are flat and read our own weights. Actions never finish by themselves, and always honour a cancellation.

use super::attention::Interest;
use super::deliberation::Intentions;
use super::{Attention, Rehearse, Situation, Speaking, Tick};
use crate::vocabulary::{Desire, VariantArray};
use bevy::prelude::*;
use big_brain::prelude::{
    ActionBuilder, ActionState, Actor, BigBrainPlugin, BigBrainSet, Highest, Score, ScorerBuilder, Thinker,
};

#[derive(Debug, Clone, Copy)]
enum Choice {
    Intend(Desire),
    Attend(Interest),
}

#[derive(Component, Debug, Clone, ScorerBuilder)]
struct Weigh(Choice);

#[derive(Component, Debug, Clone, ActionBuilder)]
struct Commit(Choice);

/// On a Thinker's own entity: the actor that it thinks for.
#[derive(Component)]
struct ThinksFor(Entity);

pub fn plugin(app: &mut App) {
    app.add_plugins(BigBrainPlugin::new(Rehearse).set_cleanup_schedule(Rehearse))
        .configure_sets(
            Rehearse,
            (BigBrainSet::Cleanup, BigBrainSet::Scorers, BigBrainSet::Thinkers, BigBrainSet::Actions)
                .chain()
                .in_set(Tick::Think),
        )
        .add_systems(Rehearse, (weigh.in_set(BigBrainSet::Scorers), commit.in_set(BigBrainSet::Actions)));
}

pub fn attach(actor: Entity, world: &mut World) {
    let intentions = Desire::VARIANTS.iter().map(|desire| Choice::Intend(*desire)).collect::<Vec<_>>();
    let interests = Interest::VARIANTS.iter().map(|interest| Choice::Attend(*interest)).collect();
    for choices in [intentions, interests] {
        let thinker = choices
            .into_iter()
            .fold(Thinker::build().picker(Highest), |thinker, choice| thinker.when(Weigh(choice), Commit(choice)));
        world.spawn((ThinksFor(actor), thinker));
    }
}

fn weigh(
    situation: Res<Situation>,
    mut scorers: Query<(&Actor, &Weigh, &mut Score)>,
    thinkers: Query<&ThinksFor>,
    actors: Query<(&Intentions, &Attention, &Speaking)>,
) {
    for (Actor(thinker), Weigh(choice), mut score) in &mut scorers {
        let Some((intentions, attention, speaking)) =
            thinkers.get(*thinker).ok().and_then(|thinker| actors.get(thinker.0).ok())
        else {
            continue;
        };
        let weight = match choice {
            Choice::Intend(desire) => intentions.pertinence.get(*desire),
            Choice::Attend(interest) => attention.pull(*interest, speaking, situation.now),
        };
        // A score outside 0 to 1, or one that is no number, would panic.
        score.set(if weight > 0.0 { weight.min(1.0) } else { 0.0 });
    }
}

fn commit(
    mut actions: Query<(&Actor, &Commit, &mut ActionState)>,
    thinkers: Query<&ThinksFor>,
    mut actors: Query<(&mut Intentions, &mut Attention)>,
) {
    for (Actor(thinker), Commit(choice), mut state) in &mut actions {
        let Some((mut intentions, mut attention)) =
            thinkers.get(*thinker).ok().and_then(|thinker| actors.get_mut(thinker.0).ok())
        else {
            continue;
        };
        match (&*state, choice) {
            (ActionState::Cancelled, _) => *state = ActionState::Failure,
            (ActionState::Init | ActionState::Requested, Choice::Intend(desire)) => {
                (intentions.committed, *state) = (Some(*desire), ActionState::Executing)
            }
            (ActionState::Init | ActionState::Requested, Choice::Attend(interest)) => {
                (attention.chosen, *state) = (Some(*interest), ActionState::Executing)
            }
            _ => {}
        }
    }
}
