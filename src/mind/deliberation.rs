//! The filter: emotions × beliefs × desires × intentions give new intentions.

use super::experience::Experience;
use super::objective::Pursuit;
use super::{Beliefs, Desires, Emotions, Focus, Persona, SharedKnowledge, Situation, Standpoint, weigh_intentions};
use crate::take::Pertinence;
use crate::vocabulary::{Desire, Weights, fuzzy_or, rounded};
use bevy::ecs::query::QueryData;
use bevy::prelude::{Component, Query, Res};

/// The rules alone never reach 1, so that a direction outweighs them.
const MOST_FROM_RULES: f32 = 0.99;
/// What the strongest desire counts for when nothing else speaks.
const IDLE_WEIGHT: f32 = 0.02;
/// The share of its weight that the objective has while the actor is not speaking.
const LISTENING_SHARE: f32 = 0.5;
/// A source of support is named among the reasons if it weighs more than this.
const NAMED_ABOVE: f32 = 0.1;
/// How many intentions and desires a beat reports.
const REPORTED: usize = 4;

#[derive(Component, Debug, Default)]
pub struct Intentions {
    pub pertinence: Weights<Desire>,
    /// Set by the Thinker.
    pub committed: Option<Desire>,
}

impl Intentions {
    /// The committed intention, once the Thinker has caught up with the latest weighing.
    pub fn settled(&self) -> Option<Desire> {
        self.committed.filter(|desire| self.pertinence.get(*desire) >= self.pertinence.peak())
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Deliberator {
    persona: &'static Persona,
    beliefs: &'static Beliefs,
    emotions: &'static Emotions,
    desires: &'static Desires,
    pursuit: &'static Pursuit,
    focus: &'static mut Focus,
    intentions: &'static mut Intentions,
}

pub fn deliberate(situation: Res<Situation>, knowledge: Res<SharedKnowledge>, mut actors: Query<Deliberator>) {
    for mut actor in &mut actors {
        let Some(experience) = actor.focus.fresh(situation.now) else { continue };
        let urges = actor.desires.urges();
        let standpoint = Standpoint {
            felt: &actor.emotions.felt,
            urges: &urges,
            traits: &actor.persona.traits,
            intention: actor.intentions.committed,
        };
        let mut ranked = weigh_intentions(knowledge.thoughts_of(&actor.persona.actor.name), &standpoint, actor.beliefs);
        for entry in &mut ranked {
            entry.pertinence *= MOST_FROM_RULES;
        }
        let unfitting = ranked.iter().position(|entry| experience.fitting(entry.intention) != entry.intention);
        let unfitting = unfitting.map(|index| ranked.remove(index));
        if let Some((desire, _)) = urges.strongest() {
            support(&mut ranked, experience, desire, IDLE_WEIGHT, "the strongest desire");
        }
        if let Some(romance) = unfitting {
            support(&mut ranked, experience, romance.intention, romance.pertinence, "fondness");
        }
        if let Some(tactic) = actor.pursuit.tactic(&knowledge) {
            let share = if experience.speaks() { 1.0 } else { LISTENING_SHARE };
            support(&mut ranked, experience, tactic.intention, tactic.weight * share, "the objective");
        }
        if let Some(asked) = experience.guidance.pin.as_ref().map(|pin| pin.intention).or(experience.meaning.intends) {
            support(&mut ranked, experience, asked, 1.0, "the direction");
        }
        ranked.sort_by(|a, b| b.pertinence.total_cmp(&a.pertinence));
        actor.intentions.pertinence = ranked.iter().map(|entry| (entry.intention, entry.pertinence)).collect();

        ranked.truncate(REPORTED);
        for entry in &mut ranked {
            entry.pertinence = rounded(entry.pertinence);
        }
        experience.why.intentions = ranked;
        experience.why.desires = urges.ranked().into_iter().take(REPORTED).collect::<Weights<_>>().above(0.0);
    }
}

/// Adds support for an intention from outside the rules.
fn support(ranked: &mut Vec<Pertinence>, experience: &Experience, desire: Desire, weight: f32, source: &str) {
    let intention = experience.fitting(desire);
    let entry = match ranked.iter().position(|entry| entry.intention == intention) {
        Some(index) => &mut ranked[index],
        None => ranked.push_mut(Pertinence { intention, pertinence: 0.0, rules: Vec::new() }),
    };
    entry.pertinence = fuzzy_or(entry.pertinence, weight);
    if weight > NAMED_ABOVE {
        entry.rules.push(source.to_owned());
    }
}
