//! Emotions and mood: how they are stirred, and how they fade.

use super::experience::Experience;
use super::*;
use crate::knowledge::Prospect;
use crate::vocabulary::{Display, *};
use std::collections::BTreeMap;

/// A hope or fear that is still open.
#[derive(Debug, Clone)]
pub struct Expectation {
    /// The character or object on whom it depends.
    pub source: String,
    pub prospect: Prospect,
    pub beats_left: u32,
}

#[derive(Component, Debug, Clone, Default)]
pub struct Emotions {
    pub felt: Feelings,
    /// What the latest beat stirred, which shows more than what lingers.
    pub fresh: Feelings,
    /// Displays with no OCC emotion behind them, such as surprise.
    pub startle: Weights<Display>,
    pub mood: Mood,
    resting: Mood,
    pub expectations: Vec<Expectation>,
    /// What is held against each of the company from earlier scenes, until they are first heard again.
    pub old_scores: BTreeMap<String, f32>,
}

const FADE_STEP: Millis = Millis(200);
const MOOD_HALF_LIFE: f32 = 50.0;
const FRESH_HALF_LIFE: f32 = 3.5;
const STARTLE_HALF_LIFE: f32 = 1.1;
/// Mood and emotion feed each other by this much (FAtiMA).
const FEEDBACK: f32 = 0.3;
/// What is felt is this much older when the next scene opens.
const BETWEEN_SCENES_SECONDS: f32 = 12.0;

impl Emotions {
    /// The resting mood follows from the traits as in ALMA.
    pub fn new(traits: &Traits, felt: &Feelings) -> Self {
        let [o, c, e, a, n] = std::array::from_fn(|index| traits.lean(Trait::VARIANTS[index]));
        let resting = Mood(
            0.21 * e + 0.59 * a - 0.19 * n,
            0.15 * o + 0.3 * a + 0.57 * n,
            0.25 * o + 0.17 * c + 0.6 * e - 0.32 * a,
        );
        Self {
            felt: felt.iter().map(|(emotion, level)| (emotion, level.clamp(0.0, 1.0))).collect(),
            mood: resting,
            resting,
            ..Self::default()
        }
    }

    /// Grudges and affection come back at the sight of their objects.
    pub fn open_scene(&mut self, scene: &SceneReading, relations: &Relations, knowledge: &Knowledge) {
        self.expectations.clear();
        self.old_scores =
            scene.company.iter().map(|other| (other.clone(), relations.with(Some(other)).grudge)).collect();
        knowledge
            .theme(scene.circumstances.theme)
            .feels
            .iter()
            .for_each(|(emotion, level)| self.felt.stir(emotion, level));
        for bond in scene.company.iter().map(|other| relations.with(Some(other))) {
            self.felt.stir(Emotion::Resentment, bond.grudge * 0.45);
            self.felt.stir(Emotion::Love, (bond.liking - 0.45).max(0.0) * 0.5);
        }
    }

    pub fn close_scene(&mut self, knowledge: &Knowledge) {
        self.pass(BETWEEN_SCENES_SECONDS, knowledge);
    }

    fn pass(&mut self, seconds: f32, knowledge: &Knowledge) {
        let kept = |half_life: f32| (-seconds / half_life.max(0.1)).exp2();
        for (emotion, level) in self.felt.clone().iter() {
            let lore = knowledge.emotion(emotion);
            self.felt.set(emotion, level * kept(lore.half_life));
            lore.becomes.inspect(|next| self.felt.stir(*next, 0.25 * level * (1.0 - kept(lore.half_life))));
        }
        self.fresh.scale(|_| kept(FRESH_HALF_LIFE));
        self.startle.scale(|_| kept(STARTLE_HALF_LIFE));
        self.mood = self.resting.towards(self.mood, kept(MOOD_HALF_LIFE));
    }

    /// Stirs an emotion: more if the mood agrees with it. It crowds out those of the other valence.
    pub fn stir(&mut self, emotion: Emotion, level: f32, knowledge: &Knowledge) {
        let own = knowledge.emotion(emotion).mood;
        if level <= 0.0 {
            self.fresh.stir(emotion, level);
            return self.felt.stir(emotion, level);
        }
        let level = (level * (1.0 + FEEDBACK * self.mood.pleasure() * own.pleasure().signum())).min(0.95);
        let opposed =
            |other| knowledge.emotion(other).mood.pleasure() * own.pleasure() < 0.0 && self.fresh.get(other) == 0.0;
        self.felt.scale(|other| if opposed(other) { 1.0 - 0.7 * level } else { 1.0 });
        self.felt.stir(emotion, level);
        self.fresh.stir(emotion, level);
        self.mood = self.mood.plus(own, FEEDBACK * level);
    }

    /// Stirs several, and notes why.
    pub fn feel(
        &mut self,
        feelings: &Feelings,
        force: f32,
        cause: &str,
        experience: &mut Experience,
        knowledge: &Knowledge,
    ) {
        let stirred: Feelings = feelings
            .iter()
            .map(|(emotion, level)| (emotion, level * force))
            .filter(|(_, level)| level.abs() >= 0.03)
            .collect();
        stirred.iter().for_each(|(emotion, level)| self.stir(emotion, level, knowledge));
        if stirred.peak() > 0.0 {
            experience.why.feelings.push(format!("{cause}: {}", describe_feelings(&stirred)));
        }
    }

    /// What is uppermost: the lingering feelings, with the fresh ones on top.
    pub fn uppermost(&self) -> Feelings {
        self.felt
            .iter()
            .map(|(emotion, level)| (emotion, (0.5 * level + 0.7 * self.fresh.get(emotion)).min(1.0)))
            .collect()
    }

    /// Pleasure, arousal and dominance of the moment.
    pub fn temper(&self, knowledge: &Knowledge) -> Mood {
        let uppermost = self.uppermost();
        let share = 1.25 / uppermost.total().max(1.0);
        uppermost.iter().fold(Mood::default().plus(self.mood, 0.2), |sum, (emotion, level)| {
            sum.plus(knowledge.emotion(emotion).mood, level * share)
        })
    }
}

pub fn fade(situation: Res<Situation>, lore: Res<Lore>, mut actors: Query<&mut Emotions>) {
    if situation.now.0 % FADE_STEP.0 == 0 {
        actors.iter_mut().for_each(|mut emotions| emotions.pass(FADE_STEP.secs(), &lore));
    }
}
