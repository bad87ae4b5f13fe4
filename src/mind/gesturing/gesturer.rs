//! An actor in one beat, picking among the gestures that suggest themselves and writing them into the take.

use super::Hands;
use super::inclination::{Inclination, Suggestion, is_barred};
use crate::direction::KeptGesture;
use crate::knowledge::{Action, Bearing, Gesture, GestureKind, GestureOccasion, Knowledge, Meaning};
use crate::mind::{Persona, Plan, Record};
use crate::take::{Cue, Gestured};
use crate::vocabulary::{Chance, Effort, Millis, Side, rounded, scatter, stable_hash};

/// What a gesture loses for being the last one made. The loss shrinks by this much with each gesture since.
const STALENESS: f32 = 0.92;
const STALENESS_DECAY: f32 = 0.22;
const GESTURES_REMEMBERED: usize = 10;
/// A gesture keeps this share of its appeal for each time that it has lately followed the last one.
const SAME_SEQUEL: f32 = 0.2;
const SEQUELS_REMEMBERED: usize = 40;
/// No two gestures are quite alike in size or in Effort.
const SIZE_SPREAD: f32 = 0.18;
const EFFORT_SPREAD: f32 = 0.15;
const SMALLEST: f32 = 0.3;
const LARGEST: f32 = 1.4;
/// The size that is asked for doubles a gesture this often at most, and spreads or encloses it by as much.
const DOUBLINGS_WHEN_ASKED: f32 = 0.8;
/// So many beats are led by the other hand.
const OTHER_HAND_SHARE: f32 = 0.28;
/// A gesture that is asked for is held at least this long, to be seen.
const ASKED_HOLD: Millis = Millis(800);
/// The hands stay up for a next gesture that would begin within this of their coming down.
const CHAINED_WITHIN: Millis = Millis(700);
/// A feeling shows in the hands at most once in this time.
const BETWEEN_SELF_TOUCHES: Millis = Millis(14_000);

pub struct Gesturer<'a> {
    pub persona: &'a Persona,
    pub plan: &'a Plan,
    pub inclination: &'a Inclination,
    pub knowledge: &'a Knowledge,
    pub hands: &'a mut Hands,
    pub record: &'a mut Record,
    pub bearing: Bearing,
    pub holds_something: bool,
    /// Those who are seen, apart from the actor and whom it is dealing with.
    pub onlookers: Vec<&'a Persona>,
    /// The moment's prop, if it is in sight and not in the actor's own hand.
    pub object: Option<String>,
    pub seed: u64,
}

/// A gesture that has been decided on.
#[derive(Clone)]
pub struct Intent<'a> {
    pub gesture: &'a Gesture,
    /// The word that it strikes on.
    pub word: Option<usize>,
    pub aim: Option<String>,
    pub source: Source,
}

#[derive(Clone)]
pub enum Source {
    Rule {
        index: usize,
        confidence: f32,
    },
    /// It is part of the action that the actor chose.
    Action,
    Script,
    Director,
}

impl Source {
    pub fn is_asked(&self) -> bool {
        matches!(self, Self::Script | Self::Director)
    }
}

impl<'a> Gesturer<'a> {
    fn stream(&self, purpose: &str, index: usize) -> u64 {
        let experience = &self.plan.experience;
        let key = ["gesture", &self.persona.name, &experience.moment.anchor.key(), purpose, &index.to_string()];
        stable_hash(experience.guidance.seed(self.seed), &key)
    }

    /// From 0 to 1. It hangs on the moment and the question alone, so that one decision reshuffles no other.
    pub fn luck(&self, purpose: &str, index: usize) -> f32 {
        scatter(self.stream(purpose, index), 0).midpoint(1.0)
    }

    pub fn is_possible(&self, gesture: &Gesture) -> bool {
        gesture.suits(self.bearing) && !(self.holds_something && gesture.is_two_handed())
    }

    /// How much a suggestion appeals, apart from its rule: about 1, and less for what has lately been done.
    pub fn appeal(&self, suggestion: &Suggestion) -> f32 {
        let Some(name) = &suggestion.gesture else { return 1.0 };
        if !self.knowledge.gesture(name).is_some_and(|gesture| self.is_possible(gesture)) {
            return 0.0;
        }
        let latest = self.hands.recent.iter().rev().take(GESTURES_REMEMBERED).enumerate();
        let repeats = latest.filter(|(_, made)| *made == name);
        let freshness: f32 =
            repeats.map(|(since, _)| 1.0 - STALENESS / (1.0 + since as f32 * STALENESS_DECAY)).product();
        let last = self.hands.recent.last();
        let pairs = self.hands.recent.array_windows().rev().take(SEQUELS_REMEMBERED);
        let sequels = pairs.filter(|[first, then]| Some(first) == last && then == name).count();
        suggestion.favour * freshness * SAME_SEQUEL.powi(sequels as i32)
    }

    /// A suggestion's part of its rule's weight, which the rule's possible gestures share.
    pub fn weight(&self, suggestion: &Suggestion) -> f32 {
        let rivals = self.inclination.suggestions.iter().filter(|other| other.rule == suggestion.rule);
        let possible = rivals.filter(|other| self.appeal(other) > 0.0).count();
        suggestion.fit * self.appeal(suggestion) / possible.max(1) as f32
    }

    /// Draws one by weight, and gives the weight of all.
    pub fn draw<'s>(
        &self,
        suggestions: impl Iterator<Item = &'s Suggestion>,
        purpose: &str,
        index: usize,
    ) -> Option<(&'s Suggestion, f32)> {
        let weighed = suggestions.map(|suggestion| (suggestion, self.weight(suggestion)));
        let weighed: Vec<_> = weighed.filter(|(_, weight)| *weight > 0.0).collect();
        let drawn = Chance::new(self.stream(purpose, index), &[]).weighted(&weighed)?;
        Some((drawn, weighed.iter().map(|(_, weight)| weight).sum()))
    }

    pub fn intent(&self, suggestion: &Suggestion, word: Option<usize>) -> Option<Intent<'a>> {
        let gesture = self.knowledge.gesture(suggestion.gesture.as_ref()?)?;
        let source = Source::Rule { index: suggestion.rule, confidence: suggestion.confidence };
        Some(Intent { gesture, word, aim: None, source })
    }

    /// The gestures of a kept beat, if it was kept with them.
    pub fn kept(&self) -> Option<Vec<Intent<'a>>> {
        let guidance = &self.plan.experience.guidance;
        let intent = |kept: &KeptGesture| {
            let gesture = self.knowledge.gesture(&kept.name)?;
            let index = self.knowledge.gesture_rules.iter().position(|rule| rule.id == kept.rule)?;
            let source = Source::Rule { index, confidence: self.persona.taste.confidence_in_gesture(gesture) };
            let intent = Intent { gesture, word: kept.word, aim: kept.at.clone(), source };
            (!is_barred(gesture, &guidance.avoid, self.knowledge)).then_some(intent)
        };
        Some(guidance.pin.as_ref()?.gestures.as_ref()?.iter().filter_map(intent).collect())
    }

    /// The gesture of an action, which `meaning` may have asked for.
    pub fn of_action(&self, action: &Action, meaning: &Meaning) -> Option<Intent<'a>> {
        let experience = &self.plan.experience;
        let guidance = &experience.guidance;
        let mut ways =
            action.gesture.iter().chain(&action.gestures_instead).filter_map(|it| self.knowledge.gesture(it));
        let gesture = ways.clone().find(|gesture| gesture.suits(self.bearing)).or_else(|| ways.next())?;
        let asks = |meaning: &Meaning| meaning.does.as_ref() == Some(&action.name);
        let source = if asks(&guidance.meaning) || guidance.earlier_deeds.contains(&action.name) {
            Source::Director
        } else if asks(meaning) {
            if guidance.turns.contains(meaning) { Source::Director } else { Source::Script }
        } else if self.inclination.is_still() || !self.is_possible(gesture) || !self.persona.can_make(gesture) {
            return None;
        } else {
            Source::Action
        };
        let thing = match source {
            Source::Director if guidance.target.is_some() => None,
            Source::Director => guidance.object.as_ref(),
            _ => experience.moment.object.as_ref(),
        };
        let aim = meaning.points_at.as_ref().or(thing).filter(|_| gesture.kind == GestureKind::Pointing).cloned();
        (!is_barred(gesture, &guidance.avoid, self.knowledge)).then_some(Intent { gesture, word: None, aim, source })
    }

    /// Self-touch and the like, which come of what is felt and not of what is said.
    pub fn of_feeling(&self, now: Millis) -> Option<Intent<'a>> {
        let is_too_soon = self.hands.felt_at.is_some_and(|last| now - last < BETWEEN_SELF_TOUCHES);
        if is_too_soon || self.inclination.is_still() || !self.plan.experience.is_noticed() {
            return None;
        }
        let (drawn, chance) = self.draw(self.inclination.on(GestureOccasion::Feeling), "feeling", 0)?;
        let is_shown = self.luck("shows feeling", 0) < chance.min(0.5) * self.inclination.liveliness.sqrt().min(1.0);
        self.intent(drawn, None).filter(|_| is_shown)
    }

    pub fn cue(&self, intent: &Intent, stroke: Millis) -> Cue {
        let experience = &self.plan.experience;
        let place = intent.word.unwrap_or(0);
        let mut chance = Chance::new(self.stream(&intent.gesture.name, place), &[]);
        let mut vary = || chance.normal(0.0, EFFORT_SPREAD);
        let asked_size = experience.meaning.gesture_size;
        let own = Effort { space: vary(), weight: vary(), time: vary(), flow: vary(), ..Effort::default() };
        let effort = self.plan.effort.plus(Effort { spread: vary() + asked_size, rise: vary(), ..own }, 1.0);
        let size = if intent.source.is_asked() { self.plan.size.max(1.0) } else { self.plan.size };
        let size = size * chance.between(1.0 - SIZE_SPREAD, 1.0 + SIZE_SPREAD);
        let is_other_hand = !intent.source.is_asked() && self.luck("hand", 0) < OTHER_HAND_SHARE;
        let mut cue = Cue {
            strength: (size * (DOUBLINGS_WHEN_ASKED * asked_size).exp2()).clamp(SMALLEST, LARGEST),
            side: is_other_hand.then_some(Side::Left),
            other: intent.aim.clone().or_else(|| experience.other_name().cloned()),
            directed: matches!(intent.source, Source::Director),
            ..Cue::gesture(&self.persona.name, intent.gesture, stroke, effort)
        };
        cue.start = cue.start.max(Millis::ZERO).min(stroke);
        if intent.source.is_asked() {
            cue.end += (ASKED_HOLD - Millis::from_seconds(intent.gesture.hold)).max(Millis::ZERO);
        }
        cue
    }

    /// Makes a gesture, or takes up a rest pose.
    pub fn make(&mut self, intent: &Intent, stroke: Millis) {
        let cue = self.cue(intent, stroke);
        self.note(intent, stroke);
        if intent.gesture.kind == GestureKind::Rest {
            return self.rest_in(Some(cue), intent.source.is_asked(), stroke);
        }
        if let Some(last) = self.hands.last.and_then(|number| self.record.cue_mut(number))
            && cue.start - last.end < CHAINED_WITHIN
        {
            last.end = last.end.max(cue.start);
        }
        self.hands.last = Some(self.record.add(cue));
    }

    /// Makes a gesture that no word times, and returns when its hold is over.
    pub fn make_from(&mut self, intent: &Intent, begins: Millis) -> Millis {
        let stroke = begins + Millis::from_seconds(intent.gesture.prepare * self.plan.effort.slowness());
        self.make(intent, stroke);
        stroke + Millis::from_seconds(intent.gesture.hold).max(ASKED_HOLD)
    }

    /// Remembers it, and tells the beat why.
    fn note(&mut self, intent: &Intent, time: Millis) {
        let (rule, confidence) = match intent.source {
            Source::Rule { index, confidence } => (Some(&self.knowledge.gesture_rules[index]), confidence),
            _ => (None, self.persona.taste.confidence_in_gesture(intent.gesture)),
        };
        if rule.is_some_and(|rule| rule.on == GestureOccasion::Feeling) {
            self.hands.felt_at = Some(time);
        }
        let because = match (&intent.source, rule) {
            (_, Some(rule)) => &rule.because,
            (Source::Director, _) => "as directed",
            (Source::Script, _) => "as written",
            _ => "as part of the action",
        };
        let speech = self.plan.experience.moment.line().map(|line| &line.speech);
        let said = intent.word.and_then(|word| speech?.words.get(word));
        self.hands.recent.push(intent.gesture.name.clone());
        let Some(beat) = self.record.beat_mut(self.plan.beat) else { return };
        beat.gestures.push(Gestured {
            name: intent.gesture.name.clone(),
            time,
            word: intent.word,
            on: said.map(|word| word.text.trim_matches(|letter: char| !letter.is_alphanumeric()).to_owned()),
            at: intent.aim.clone(),
            rule: rule.map(|rule| rule.id.clone()),
            because: because.to_owned(),
            confidence: rounded(confidence),
        });
    }
}
