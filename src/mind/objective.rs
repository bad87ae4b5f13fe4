//! The objective of a scene: a tactic that fails gives way to another.

use super::emotions::Stirring;
use super::{Emotions, Focus, SharedKnowledge, Situation};
use crate::knowledge::Knowledge;
use crate::reading::Aim;
use crate::vocabulary::{Act, Desire, Emotion, Feelings, Role};
use bevy::prelude::{Component, Query, Res};

// How strongly an objective presses: one that the writer gave, one that was inferred, and the default.
const WRITTEN_WEIGHT: f32 = 0.75;
const INFERRED_WEIGHT: f32 = 0.4;
const DEFAULT_WEIGHT: f32 = 0.15;
const SETBACK_DISAPPOINTMENT: f32 = 0.35;
const ANGER_FOR_EACH_SETBACK: f32 = 0.1;
const MOST_SETBACKS_COUNTED: usize = 4;
const PROGRESS_SATISFACTION: f32 = 0.45;
/// Merely being told something is too little to smile about.
const SLIGHT_SATISFACTION: f32 = 0.1;

#[derive(Component, Debug, Clone)]
pub struct Pursuit {
    pub aim: Option<Aim>,
    failures: usize,
    /// Whether the present tactic has been tried on a line yet.
    tried: bool,
}

/// The intention that an objective asks for now, and how strongly.
#[derive(Clone, Copy)]
pub struct Tactic {
    pub intention: Desire,
    pub weight: f32,
}

impl Pursuit {
    pub fn new(aim: Option<Aim>) -> Self {
        Self { aim, failures: 0, tried: false }
    }

    pub fn tactic(&self, knowledge: &Knowledge) -> Option<Tactic> {
        let aim = self.aim.as_ref()?;
        let tactics = &knowledge.objectives[aim.objective].tactics;
        let weight = match (aim.written, aim.objective) {
            (true, _) => WRITTEN_WEIGHT,
            (false, 0) => DEFAULT_WEIGHT,
            (false, _) => INFERRED_WEIGHT,
        };
        Some(Tactic { intention: *tactics.get(self.failures % tactics.len().max(1))?, weight })
    }

    /// Feels what the opponent's answer means for the objective, and returns that in words.
    fn take_answer(&mut self, aim: &Aim, stirring: &mut Stirring) -> &'static str {
        let objective = &stirring.knowledge.objectives[aim.objective];
        let weight = self.tactic(stirring.knowledge).map_or(0.0, |tactic| tactic.weight);
        let act = stirring.experience.act;
        let news = stirring.experience.news(stirring.knowledge);
        if objective.blocked_by.contains(&act) {
            self.failures += 1;
            self.tried = false;
            let anger = ANGER_FOR_EACH_SETBACK * self.failures.min(MOST_SETBACKS_COUNTED) as f32;
            let setback = Feelings::from([(Emotion::Disappointment, SETBACK_DISAPPOINTMENT), (Emotion::Anger, anger)]);
            stirring.feel(&setback, weight, "a setback");
            "the last tactic has failed; "
        } else if objective.advanced_by.contains(&act) && news >= 0.0 {
            let level = if act == Act::Inform && news == 0.0 { SLIGHT_SATISFACTION } else { PROGRESS_SATISFACTION };
            stirring.come_to_feel(
                &Feelings::only(Emotion::Satisfaction, level),
                weight,
                "a step towards the objective",
            );
            "it is working; "
        } else {
            ""
        }
    }
}

pub fn pursue(
    situation: Res<Situation>,
    knowledge: Res<SharedKnowledge>,
    mut actors: Query<(&mut Pursuit, &mut Focus, &mut Emotions)>,
) {
    for (mut pursuit, mut focus, mut emotions) in &mut actors {
        let Some(experience) = focus.fresh(situation.now) else { continue };
        let Some(aim) = pursuit.aim.clone() else { continue };
        let is_from_opponent = experience.role != Role::Speaker
            && experience.other_name().is_some_and(|other| aim.opponent.as_ref() == Some(other));
        let mut progress = "";
        if experience.speaks() {
            pursuit.tried = true;
        } else if pursuit.tried && is_from_opponent {
            let mut stirring = Stirring { emotions: &mut emotions, experience, knowledge: &knowledge };
            progress = pursuit.take_answer(&aim, &mut stirring);
        }
        let objective = &knowledge.objectives[aim.objective].name;
        let tactic = pursuit.tactic(&knowledge).map_or("none", |tactic| &knowledge.desire(tactic.intention).aim);
        experience.why.objective =
            format!("to {objective} (obstacle: {}); {progress}the tactic is to {tactic}", aim.obstacle);
    }
}
