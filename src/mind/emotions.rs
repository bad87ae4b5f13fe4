//! Emotions and mood: how they are stirred, and how they fade.

use super::experience::Experience;
use super::{Relations, SharedKnowledge, Situation};
use crate::knowledge::{Knowledge, Prospect};
use crate::reading::SceneReading;
use crate::vocabulary::{
    Display, Emotion, Feelings, Millis, Mood, Trait, Traits, VariantArray, Weights, describe_feelings, ease, mix,
};
use bevy::prelude::{Component, Query, Res};
use std::collections::BTreeMap;

const FADE_STEP: Millis = Millis(200);
const MOOD_HALF_LIFE_SECONDS: f32 = 50.0;
const FRESH_HALF_LIFE_SECONDS: f32 = 3.5;
const STARTLE_HALF_LIFE_SECONDS: f32 = 1.1;
const SHORTEST_HALF_LIFE_SECONDS: f32 = 0.1;
/// What is felt is this much older when the next scene opens.
const BETWEEN_SCENES_SECONDS: f32 = 12.0;
/// The share of a fading emotion that turns into what it cools to.
const COOLING_SHARE: f32 = 0.25;
/// Mood and emotion feed each other by this much (FAtiMA).
const FEEDBACK: f32 = 0.3;
const STRONGEST_STIR: f32 = 0.95;
/// How much of the other valence an emotion at full strength drives out.
const CROWDING_OUT: f32 = 0.7;
/// A feeling fainter than this is not stirred, and not reported.
pub const FAINTEST_FEELING: f32 = 0.03;
/// The share of the last beat's fresh feelings that is still fresh in the next, if it comes to more than the least.
const FRESH_CARRIED_OVER: f32 = 0.45;
const LEAST_CARRIED_OVER: f32 = 0.25;
/// How much a lingering and a fresh feeling each count in what is uppermost.
const LINGERING_WEIGHT: f32 = 0.5;
const FRESH_WEIGHT: f32 = 0.7;
/// What the part of a feeling that the situation keeps alive counts for on top.
const STANDING_WEIGHT: f32 = 0.25;
/// With a standing feeling as strong as this, mere interest no longer shows.
const PREOCCUPYING: f32 = 0.45;
/// How much the uppermost feelings and the mood each count in the temper of the moment.
const FEELINGS_IN_TEMPER: f32 = 1.25;
const MOOD_IN_TEMPER: f32 = 0.2;
/// As a scene opens, a full grudge stirs this much resentment, and liking beyond fondness this much love.
const RESENTMENT_ON_SIGHT: f32 = 0.45;
const LOVE_ON_SIGHT: f32 = 0.5;
const FOND_ABOVE: f32 = 0.45;
/// How many times more a theme is felt when it is stated, and when the character's own situation is known too.
const STATED_THEME: f32 = 1.5;
const THEME_BESIDE_SITUATION: f32 = 0.5;
/// The share of a standing feeling that comes back with each beat, after something has pushed it aside.
const STANDING_RETURN: f32 = 0.4;
/// The most of the actor's own fresh feelings that a feeling asked for pushes aside.
const MOST_DISPLACED: f32 = 0.8;
/// The share of that push which lingering feelings are spared.
const LINGERING_SPARED: f32 = 0.4;
/// What is left of a lingering feeling when its opposite is asked for.
const OPPOSITE_KEPT: f32 = 0.5;
/// Feelings fainter than this count as none.
pub const TRACE: f32 = 0.01;

/// A hope or fear that is still open.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Expectation {
    /// The character or object on whom it depends.
    pub source: String,
    pub prospect: Prospect,
    pub beats_left: u32,
}

#[derive(Component, Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Emotions {
    pub felt: Feelings,
    /// What the latest beat stirred, which shows more than what lingers.
    pub fresh: Feelings,
    /// Displays with no OCC emotion behind them, such as surprise.
    pub startle: Weights<Display>,
    pub mood: Mood,
    resting: Mood,
    /// What the scene's situation keeps alive.
    pub standing: Feelings,
    /// The feeling that the character keeps from the others in this scene.
    pub hidden: Option<Emotion>,
    pub expectations: Vec<Expectation>,
    /// What is held against each of the company from earlier scenes, until they are first heard again.
    pub old_scores: BTreeMap<String, f32>,
}

/// ALMA's regression from the five traits to pleasure, arousal and dominance (Gebhard 2005).
fn resting_mood(traits: &Traits) -> Mood {
    let [open, conscientious, extravert, agreeable, neurotic] =
        std::array::from_fn(|index| traits.lean(Trait::VARIANTS[index]));
    Mood(
        0.21 * extravert + 0.59 * agreeable - 0.19 * neurotic,
        0.15 * open + 0.3 * agreeable + 0.57 * neurotic,
        0.25 * open + 0.17 * conscientious + 0.6 * extravert - 0.32 * agreeable,
    )
}

impl Emotions {
    pub fn new(traits: &Traits, felt: &Feelings) -> Self {
        let resting = resting_mood(traits);
        Self { felt: felt.clamped(), mood: resting, resting, ..Self::default() }
    }

    /// Grudges and affection come back at the sight of their objects.
    pub fn open_scene(&mut self, scene: &SceneReading, name: &str, relations: &Relations, knowledge: &Knowledge) {
        self.expectations.clear();
        self.old_scores.clear();
        let aim = scene.aims.get(name);
        let theme = scene.circumstances.theme;
        let own = aim.map(|aim| aim.standing.clone()).unwrap_or_default();
        let theme_weight = if scene.guessed_theme != Some(theme) {
            STATED_THEME
        } else if own.is_empty() {
            1.0
        } else {
            THEME_BESIDE_SITUATION
        };
        self.hidden = aim.and_then(|aim| aim.hides);
        // A situation that was read for another theme than the director's is misread.
        self.standing =
            if scene.guessed_theme.is_some_and(|guessed| guessed != theme) { Feelings::default() } else { own };
        for (emotion, level) in knowledge.theme(theme).feels.iter() {
            self.standing.stir(emotion, level * theme_weight * scene.stakes.scale());
        }
        for (emotion, level) in self.standing.iter() {
            self.felt.set(emotion, self.felt.get(emotion).max(level));
        }
        for other in &scene.company {
            let bond = relations.with(Some(other));
            self.old_scores.insert(other.clone(), bond.grudge);
            self.felt.stir(Emotion::Resentment, bond.grudge * RESENTMENT_ON_SIGHT);
            self.felt.stir(Emotion::Love, (bond.liking - FOND_ABOVE).max(0.0) * LOVE_ON_SIGHT);
        }
    }

    pub fn close_scene(&mut self, knowledge: &Knowledge) {
        self.standing = Feelings::default();
        self.pass(BETWEEN_SCENES_SECONDS, knowledge);
    }

    pub fn begin_beat(&mut self) {
        let carried = self.fresh.times(FRESH_CARRIED_OVER);
        self.fresh = carried.iter().filter(|(_, level)| *level > LEAST_CARRIED_OVER).collect();
        for (emotion, level) in self.standing.iter() {
            self.felt.add(emotion, (level - self.felt.get(emotion)).max(0.0) * STANDING_RETURN);
        }
    }

    /// Lets the actor's own feelings give way to some that are asked for.
    pub fn make_way_for(&mut self, asked: &Feelings, knowledge: &Knowledge) {
        if asked.peak() <= 0.0 {
            return;
        }
        let kept = 1.0 - asked.peak().min(MOST_DISPLACED);
        let is_asked = |emotion| asked.get(emotion) > 0.0;
        self.fresh.scale(|emotion| if is_asked(emotion) { 1.0 } else { kept });
        self.felt.scale(|emotion| if is_asked(emotion) { 1.0 } else { mix(kept, 1.0, LINGERING_SPARED) });
        self.startle.scale(|_| kept);
        // Even a mild feeling is not left under what remains of its opposite.
        let is_pleasant = |emotion| knowledge.emotion(emotion).mood.pleasure() > 0.0;
        let wanted = asked.above(TRACE);
        let is_opposed = |emotion| wanted.iter().all(|(wanted, _)| is_pleasant(wanted) != is_pleasant(emotion));
        self.fresh.scale(|emotion| if is_opposed(emotion) { 0.0 } else { 1.0 });
        self.felt.scale(|emotion| if is_opposed(emotion) { OPPOSITE_KEPT } else { 1.0 });
    }

    fn pass(&mut self, seconds: f32, knowledge: &Knowledge) {
        let kept = |half_life: f32| (-seconds / half_life.max(SHORTEST_HALF_LIFE_SECONDS)).exp2();
        for (emotion, level) in self.felt.clone().iter() {
            let known = knowledge.emotion(emotion);
            let sustained = level.min(self.standing.get(emotion));
            self.felt.set(emotion, (level * kept(known.half_life)).max(sustained));
            if let Some(cooler) = known.becomes {
                self.felt.stir(cooler, COOLING_SHARE * (level - sustained) * (1.0 - kept(known.half_life)));
            }
        }
        self.fresh.scale(|_| kept(FRESH_HALF_LIFE_SECONDS));
        self.startle.scale(|_| kept(STARTLE_HALF_LIFE_SECONDS));
        self.mood = self.resting.towards(self.mood, kept(MOOD_HALF_LIFE_SECONDS));
    }

    /// Stirs an emotion: more if the mood agrees with it. It crowds out those of the other valence.
    pub fn stir(&mut self, emotion: Emotion, mut level: f32, knowledge: &Knowledge) {
        if level > 0.0 {
            let own = knowledge.emotion(emotion).mood;
            level = (level * (1.0 + FEEDBACK * self.mood.pleasure() * own.pleasure().signum())).min(STRONGEST_STIR);
            let is_opposed =
                |other| knowledge.emotion(other).mood.pleasure() * own.pleasure() < 0.0 && self.fresh.get(other) == 0.0;
            self.felt.scale(|other| if is_opposed(other) { 1.0 - CROWDING_OUT * level } else { 1.0 });
            self.mood = self.mood.plus(own, FEEDBACK * level);
        }
        self.felt.stir(emotion, level);
        self.fresh.stir(emotion, level);
    }

    /// How far the situation has taken the actor over, from 0 to 1.
    pub fn preoccupation(&self) -> f32 {
        ease(0.0, PREOCCUPYING, self.standing.peak())
    }

    /// What is uppermost: the lingering feelings, with the fresh ones on top.
    pub fn uppermost(&self) -> Feelings {
        let weighed = |(emotion, level): (Emotion, f32)| {
            let lingering = LINGERING_WEIGHT * level + STANDING_WEIGHT * level.min(self.standing.get(emotion));
            (emotion, (lingering + FRESH_WEIGHT * self.fresh.get(emotion)).min(1.0))
        };
        self.felt.iter().map(weighed).collect()
    }

    /// Pleasure, arousal and dominance of the moment.
    pub fn temper(&self, knowledge: &Knowledge) -> Mood {
        let uppermost = self.uppermost();
        let share = FEELINGS_IN_TEMPER / uppermost.total().max(1.0);
        let mut temper = Mood::default().plus(self.mood, MOOD_IN_TEMPER);
        for (emotion, level) in uppermost.iter() {
            temper = temper.plus(knowledge.emotion(emotion).mood, level * share);
        }
        temper
    }
}

/// An actor's emotions, with the beat that stirs them.
pub struct Stirring<'a> {
    pub emotions: &'a mut Emotions,
    pub experience: &'a mut Experience,
    pub knowledge: &'a Knowledge,
}

impl Stirring<'_> {
    /// Stirs emotions that the actor comes to by itself. Small pleasures hardly reach somebody in trouble.
    pub fn come_to_feel(&mut self, feelings: &Feelings, force: f32, cause: &str) {
        let is_pleasant = |emotion| self.knowledge.emotion(emotion).mood.pleasure() > 0.0;
        let is_in_trouble = self.emotions.standing.strongest().is_some_and(|(emotion, _)| !is_pleasant(emotion));
        let muffling = if is_in_trouble { self.emotions.preoccupation() } else { 0.0 };
        let mut reaching = feelings.clone();
        reaching
            .scale(|emotion| if is_pleasant(emotion) { mix(1.0, feelings.get(emotion).abs(), muffling) } else { 1.0 });
        self.feel(&reaching, force, cause);
    }

    /// Stirs several emotions, and notes why.
    pub fn feel(&mut self, feelings: &Feelings, force: f32, cause: &str) {
        let is_felt = |(_, level): &(Emotion, f32)| level.abs() >= FAINTEST_FEELING;
        let stirred: Feelings = feelings.times(force).iter().filter(is_felt).collect();
        for (emotion, level) in stirred.iter() {
            self.emotions.stir(emotion, level, self.knowledge);
        }
        if stirred.peak() > 0.0 {
            self.experience.why.feelings.push(format!("{cause}: {}", describe_feelings(&stirred)));
        }
    }
}

pub fn fade(situation: Res<Situation>, knowledge: Res<SharedKnowledge>, mut actors: Query<&mut Emotions>) {
    if situation.now.0 % FADE_STEP.0 == 0 {
        for mut emotions in &mut actors {
            emotions.pass(FADE_STEP.secs(), &knowledge);
        }
    }
}
