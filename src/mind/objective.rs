//! The objective of a scene: a tactic that fails gives way to another.

use super::experience::Focus;
use super::*;
use crate::reading::Aim;
use crate::vocabulary::*;

#[derive(Component, Debug, Clone)]
pub struct Pursuit {
    pub aim: Option<Aim>,
    failures: usize,
    /// Whether the present tactic has been tried on a line yet.
    tried: bool,
}

impl Pursuit {
    pub fn new(aim: Option<Aim>) -> Self {
        Self { aim, failures: 0, tried: false }
    }

    /// The intention that the objective asks for now, and how strongly.
    pub fn tactic(&self, knowledge: &Knowledge) -> Option<(Desire, f32)> {
        let aim = self.aim.as_ref()?;
        let tactics = &knowledge.objectives[aim.objective].tactics;
        let weight = match (aim.written, aim.objective) {
            (true, _) => 0.75,
            (false, 0) => 0.15,
            (false, _) => 0.4,
        };
        Some((*tactics.get(self.failures % tactics.len().max(1))?, weight))
    }
}

pub fn pursue(
    situation: Res<Situation>,
    lore: Res<Lore>,
    mut actors: Query<(&mut Pursuit, &mut Focus, &mut Emotions)>,
) {
    for (mut pursuit, mut focus, mut emotions) in &mut actors {
        let Some((experience, aim)) = focus.fresh(situation.now).zip(pursuit.aim.clone()) else { continue };
        let objective = &lore.objectives[aim.objective];
        let answered = pursuit.tried
            && experience.role != Role::Speaker
            && experience.other.is_some()
            && experience.other == aim.opponent;
        let weight = pursuit.tactic(&lore).map_or(0.0, |(_, weight)| weight);
        let mut news = "";
        if experience.speaks() {
            pursuit.tried = true;
        } else if answered && objective.blocked_by.contains(&experience.act) {
            (pursuit.failures, pursuit.tried, news) = (pursuit.failures + 1, false, "the last tactic has failed; ");
            let setback = [(Emotion::Disappointment, 0.35), (Emotion::Anger, 0.1 * pursuit.failures.min(4) as f32)];
            emotions.feel(&setback.into_iter().collect(), weight, "a setback", experience, &lore);
        } else if answered && objective.advanced_by.contains(&experience.act) && experience.news(&lore) >= 0.0 {
            news = "it is working; ";
            // Merely being told something is too little to smile about.
            let is_slight = experience.act == Act::Inform && experience.news(&lore) == 0.0;
            emotions.feel(
                &[(Emotion::Satisfaction, if is_slight { 0.1 } else { 0.45 })].into_iter().collect(),
                weight,
                "a step towards the objective",
                experience,
                &lore,
            );
        }
        let tactic = pursuit.tactic(&lore).map_or("none", |(desire, _)| &lore.desire(desire).aim);
        experience.why.objective =
            format!("to {} (obstacle: {}); {news}the tactic is to {tactic}", objective.name, aim.obstacle);
    }
}
