//! Lays a speaker's gestures on the line, each with its stroke on or just before an accented syllable.

use super::gesturer::{Gesturer, Intent, Source};
use crate::knowledge::{Aim, Gesture, GestureKind, GestureOccasion, Token, tokens};
use crate::reading::pronoun_sex;
use crate::vocabulary::{Millis, mix};
use crate::voice::Delivery;
use std::collections::{BTreeMap, BTreeSet};

/// A stroke leads its syllable by up to this (Esteve-Gibert and Prieto 2013).
const LONGEST_LEAD: Millis = Millis(90);
/// A gesture that is asked for after the last word strikes this long after it.
const AFTER_THE_LINE: Millis = Millis(450);
/// The least time from one stroke to the next, beyond the first one's hold.
const BETWEEN_STROKES: Millis = Millis(650);
/// Gestures come in runs, and a phrase has one this often: more often if the phrase before had one.
const PHRASE_CHANCE: f32 = 0.36;
const RUN_CHANCE: f32 = 0.55;
const SUREST: f32 = 0.95;
/// How often an accent is marked in a phrase that has gestures, beyond the one that always is.
const ACCENT_CHANCE: f32 = 0.28;
/// How often a word that the writer stresses is marked, in any phrase.
const STRESS_CHANCE: f32 = 0.8;
/// Within a phrase, the hand keeps its shape for the next beat this often.
const SAME_AGAIN_CHANCE: f32 = 0.3;

/// A line, and when it begins.
pub struct Said {
    pub start: Millis,
    pub delivery: Delivery,
}

impl Said {
    /// A word's stressed syllable or, for one of the short words that have no accent of their own, its start.
    fn accent_of(&self, word: usize) -> Option<Millis> {
        let from = *self.delivery.words.get(word)?;
        let until = self.delivery.words.get(word + 1).copied().unwrap_or(self.delivery.length);
        let accent = self.delivery.accents.iter().map(|(time, _)| *time).find(|time| (from..until).contains(time));
        Some(self.start + accent.unwrap_or(from))
    }

    /// Each phrase's accented words, and whether the writer stressed them.
    fn phrases(&self) -> Vec<BTreeMap<usize, bool>> {
        let Delivery { accents, words, phrase_ends, .. } = &self.delivery;
        let mut phrases = vec![BTreeMap::new(); phrase_ends.len() + 1];
        for (time, is_stressed) in accents {
            let word = words.partition_point(|start| start <= time).saturating_sub(1);
            phrases[phrase_ends.partition_point(|(end, _)| end <= time)].insert(word, *is_stressed);
        }
        phrases
    }
}

/// How long after its stroke a gesture keeps the hand. One that is busy about the head or the body must come away too.
fn time_taken(gesture: &Gesture) -> Millis {
    Millis::from_seconds(gesture.hold + gesture.recover * f32::from(gesture.kind == GestureKind::SelfTouch))
}

/// The gestures of a line, by the times of their strokes.
#[derive(Default)]
struct Strokes<'a>(BTreeMap<Millis, Intent<'a>>);

impl<'a> Strokes<'a> {
    fn has_room(&self, intent: &Intent, time: Millis, free_at: Millis) -> bool {
        let needs = |intent: &Intent| BETWEEN_STROKES + time_taken(intent.gesture);
        let before = self.0.range(..=time).next_back();
        let after = self.0.range(time..).next();
        time >= free_at
            && before.is_none_or(|(earlier, other)| time - *earlier >= needs(other))
            && after.is_none_or(|(later, _)| *later - time >= needs(intent))
    }

    fn has_lately(&self, intent: &Intent, time: Millis) -> bool {
        const NEIGHBOURS: usize = 3;
        let near = self.0.range(..time).rev().take(NEIGHBOURS).chain(self.0.range(time..).take(NEIGHBOURS));
        near.into_iter().any(|(_, other)| other.gesture.name == intent.gesture.name)
    }
}

impl<'a> Gesturer<'a> {
    /// `asked` are the gestures of the actions that the line begins with.
    pub fn speak(&mut self, said: &Said, mut asked: Vec<Intent<'a>>) {
        let experience = &self.plan.experience;
        let Some(line) = experience.moment.line() else { return };
        for (word, turn) in &line.turns {
            let action = turn.does.as_ref().and_then(|name| self.knowledge.repertoire.get(name));
            let intent = action.and_then(|action| self.of_action(action, turn));
            asked.extend(intent.map(|intent| Intent { word: Some(*word), ..intent }));
        }
        let keeps_pose = asked.iter().any(|intent| intent.gesture.kind == GestureKind::Rest);
        let mut strokes = Strokes::default();
        for intent in asked {
            self.place_asked(intent, said, &mut strokes);
        }
        let has_free_hands = !keeps_pose && line.heard && !self.inclination.is_still();
        match self.kept() {
            Some(kept) => {
                for intent in kept.into_iter().filter(|intent| intent.gesture.kind != GestureKind::Rest) {
                    strokes.0.extend(self.stroke_of(&intent, said).map(|time| (time, intent)));
                }
            }
            None if has_free_hands => {
                if let Some(intent) = self.of_feeling(said.start) {
                    self.place(Intent { word: Some(0), ..intent }, said, &mut strokes);
                }
                self.place_on_words(said, &mut strokes);
                return self.make_with_beats(said, strokes);
            }
            None => {}
        }
        strokes.0.iter().for_each(|(time, intent)| self.make(intent, *time));
    }

    fn stroke_of(&self, intent: &Intent, said: &Said) -> Option<Millis> {
        let word = intent.word?;
        Some(said.accent_of(word)? - LONGEST_LEAD.scaled(self.luck("lead", word)))
    }

    /// It takes the first word from its own on that leaves room, or else follows the line.
    fn place_asked(&self, intent: Intent<'a>, said: &Said, strokes: &mut Strokes<'a>) {
        for word in intent.word.unwrap_or(0)..said.delivery.words.len() {
            let intent = Intent { word: Some(word), ..intent.clone() };
            let time = self.stroke_of(&intent, said).filter(|time| strokes.has_room(&intent, *time, Millis::ZERO));
            // A word that the director has named is kept to.
            let named = self.stroke_of(&intent, said).filter(|_| word > 0 && matches!(intent.source, Source::Director));
            if let Some(time) = time.or(named).filter(|time| !strokes.0.contains_key(time)) {
                strokes.0.insert(time, intent);
                return;
            }
        }
        let after_the_others = strokes.0.keys().last().map_or(Millis::ZERO, |last| *last + BETWEEN_STROKES);
        let time = (said.start + said.delivery.length + AFTER_THE_LINE).max(after_the_others);
        strokes.0.insert(time, Intent { word: None, ..intent });
    }

    /// Returns its stroke, if there is room for it.
    fn place(&self, intent: Intent<'a>, said: &Said, strokes: &mut Strokes<'a>) -> Option<Millis> {
        let last = self.hands.last.and_then(|number| self.record.cue(number));
        let taken = last.and_then(|last| self.knowledge.gesture(&last.name())).map_or(Millis::ZERO, time_taken);
        let free_at = last.and_then(|last| last.stroke).unwrap_or_default() + taken + BETWEEN_STROKES;
        let time = self.stroke_of(&intent, said).filter(|time| strokes.has_room(&intent, *time, free_at))?;
        strokes.0.insert(time, intent);
        Some(time)
    }

    /// Words that call for a gesture have their turn by weight, the weightiest first.
    fn place_on_words(&self, said: &Said, strokes: &mut Strokes<'a>) {
        let Some(line) = self.plan.experience.moment.line() else { return };
        let words: Vec<&str> = line.speech.words.iter().map(|word| word.text.as_str()).collect();
        let tokens = tokens(&words.join(" "));
        let fitting: BTreeSet<usize> = self.inclination.on(GestureOccasion::Word).map(|it| it.rule).collect();
        let mut wanted = Vec::new();
        for hit in self.knowledge.gesture_words.find(&tokens, |rule| fitting.contains(&rule)) {
            let token = &tokens[hit.token];
            let aim = match self.knowledge.gesture_rules[hit.rule].at {
                Aim::Target => Some(None),
                Aim::Object => self.object.clone().map(Some),
                Aim::Other => self.onlooker_meant(token).map(Some),
            };
            let suggestions = self.inclination.suggestions.iter().filter(|suggestion| suggestion.rule == hit.rule);
            let Some((aim, (drawn, chance))) = aim.zip(self.draw(suggestions, "word", hit.token)) else { continue };
            let is_stressed = line.speech.words.get(token.word).is_some_and(|word| word.emphasised);
            let chance = chance * self.inclination.liveliness * if is_stressed { 2.0 } else { 1.0 };
            if self.luck("marks word", hit.token) < chance.min(SUREST) {
                wanted.extend(self.intent(drawn, Some(token.word)).map(|intent| (chance, Intent { aim, ..intent })));
            }
        }
        wanted.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, intent) in wanted {
            if self.stroke_of(&intent, said).is_some_and(|time| !strokes.has_lately(&intent, time)) {
                self.place(intent, said, strokes);
            }
        }
    }

    /// The one onlooker whom a "he" or a "she" can mean.
    fn onlooker_meant(&self, word: &Token) -> Option<String> {
        let sex = pronoun_sex(word.text.trim_end_matches("'s")).or_else(|| match word.text.as_str() {
            "man" => pronoun_sex("he"),
            "woman" => pronoun_sex("she"),
            _ => None,
        })?;
        let mut fitting = self.onlookers.iter().filter(|onlooker| onlooker.sex == sex);
        fitting.next().filter(|_| fitting.next().is_none()).map(|onlooker| onlooker.name.clone())
    }

    /// Makes the gestures in their order, with beats on some of the accents between them.
    fn make_with_beats(&mut self, said: &Said, mut strokes: Strokes<'a>) {
        let liveliness = self.inclination.liveliness;
        let mut is_in_a_run = false;
        for (number, accents) in said.phrases().into_iter().enumerate() {
            let chance = if is_in_a_run { RUN_CHANCE } else { PHRASE_CHANCE };
            is_in_a_run = self.luck("phrase", number) < (chance * liveliness).min(SUREST);
            // The main accent tends to come late in a phrase.
            let main = (mix(0.3, 1.0, self.luck("main accent", number)) * accents.len() as f32) as usize;
            let mut last: Option<Intent> = None;
            for (index, (word, is_stressed)) in accents.into_iter().enumerate() {
                let chance = match (is_stressed, is_in_a_run) {
                    (true, _) => STRESS_CHANCE * liveliness,
                    (false, true) if index == main => 1.0,
                    (false, true) => ACCENT_CHANCE * liveliness.max(liveliness.sqrt()),
                    (false, false) => 0.0,
                };
                let again = last.clone().filter(|_| self.luck("again", word) < SAME_AGAIN_CHANCE);
                let Some(beat) = self.beat_on(word, chance, again.clone()) else { continue };
                let Some(time) = self.place(beat.clone(), said, &mut strokes) else { continue };
                last = again.is_none().then_some(beat);
                // Those made so far are no longer fresh for the next.
                while let Some(first) = strokes.0.first_entry().filter(|first| *first.key() <= time) {
                    let (time, intent) = first.remove_entry();
                    self.make(&intent, time);
                }
            }
        }
        strokes.0.iter().for_each(|(time, intent)| self.make(intent, *time));
    }

    /// A taste against gestures leaves accents unmarked, as well as changing which are drawn.
    fn beat_on(&self, word: usize, chance: f32, again: Option<Intent<'a>>) -> Option<Intent<'a>> {
        if chance <= 0.0 {
            return None;
        }
        let (drawn, _) = self.draw(self.inclination.on(GestureOccasion::Accent), "beat", word)?;
        let beat = again.or_else(|| self.intent(drawn, None))?;
        let taste = (2.0 * drawn.confidence).powi(2);
        (self.luck("marks accent", word) < chance * taste).then_some(Intent { word: Some(word), ..beat })
    }
}
