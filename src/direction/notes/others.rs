//! Phrases that are about somebody else: what they feel, and what the actor is to make them feel.

use super::listener::Listener;
use super::masks::Part;
use crate::knowledge::{Context, Question, Sign, Token, Understood, joined};
use crate::reading::pronoun_sex;
use crate::vocabulary::{Display, Emotion};

/// So many words may stand between "make him" and what he is to be made.
const CAUSING_REACH: usize = 3;

/// How a phrase that is another's bears on the actor.
#[derive(Clone, Copy)]
pub enum Bearing {
    /// "She is furious with you".
    Met,
    /// "Make her furious".
    Caused,
}

pub fn is_own(word: &Token) -> bool {
    matches!(word.text.split('\'').next(), Some("you" | "your" | "youre" | "yours" | "yourself" | "yourselves"))
}

impl Listener<'_> {
    /// `None` if the phrase is the actor's own.
    pub fn bearing(&self, words: &[Token], found: &Understood) -> Option<Bearing> {
        if self.is_caused(words, found) {
            Some(Bearing::Caused)
        } else {
            self.is_anothers(words, found).then_some(Bearing::Met)
        }
    }

    fn is_caused(&self, words: &[Token], found: &Understood) -> bool {
        let before = &words[..found.tokens.start];
        let causes = |verb_end: usize| {
            let Some((object, between)) = before[verb_end..].split_first() else { return false };
            // "Make her angrier" is how a director may speak of the actor herself.
            let may_be_actor = self.speaks_of_the_actor(object) && between.iter().all(|word| word.text != "feel");
            let is_other = object.text == "them" || self.person(object).is_some_and(|part| !self.is_actor(&part.name));
            let is_linked = between.len() <= CAUSING_REACH && self.unknown_words(between).is_empty();
            let is_manner = between.iter().any(|word| is_own(word) || word.text == "with")
                || words[found.tokens.end - 1].text.ends_with("ly");
            is_other && !may_be_actor && is_linked && !is_manner
        };
        let is_state = found.meaning.has_face() || found.meaning.does.is_some() && found.meaning.looks.is_none();
        is_state
            && self
                .free_signs(words, &[Sign::Causing])
                .iter()
                .any(|(_, verb)| verb.end < before.len() && causes(verb.end))
    }

    /// Whether the words before a phrase make it somebody else's.
    fn is_anothers(&self, words: &[Token], found: &Understood) -> bool {
        let phrase = &found.tokens;
        // Idioms and events are known only to notes, and are the actor's business whoever is their subject.
        let is_idiom = found.phrase.only == [Context::Note] && phrase.len() > 1;
        let Some(subject) = words[..phrase.start]
            .iter()
            .find(|word| !["the", "as", "if", "though", "like"].contains(&word.text.as_str()))
        else {
            return false;
        };
        // A director may speak of the actor as "he", but not in the same breath as "you".
        let is_other = match pronoun_sex(&subject.text) {
            Some(sex) => words.iter().any(is_own) || self.actor().is_some_and(|actor| actor.sex != sex),
            None => self.named(subject).is_some_and(|part| self.occasion.actor.is_some() && !self.is_actor(&part.name)),
        };
        is_other && !is_idiom && !words[..phrase.end].iter().any(is_own)
    }

    /// How the actor meets or brings about what another feels, and the question whether that was meant.
    pub fn response_to(&self, found: &Understood, bearing: Bearing, words: &[Token]) -> Option<Part> {
        let feels = &found.meaning.feels;
        let is_shame = feels.get(Emotion::Shame).max(feels.get(Emotion::Remorse)) > 0.0;
        let plain = match (bearing, self.knowledge.face_of(&found.meaning)?) {
            (Bearing::Met, Display::Anger) => "nervous",
            (Bearing::Met, Display::Contempt | Display::Disgust) => "wounded",
            (Bearing::Met, Display::Sadness | Display::Pain) => "pity",
            (Bearing::Met, Display::Fear) => "reassure",
            (Bearing::Met, Display::Happiness) => "warmly",
            (Bearing::Caused, _) if is_shame => "reproach",
            (Bearing::Caused, Display::Anger) => "needle",
            (Bearing::Caused, Display::Sadness | Display::Pain) => "attack",
            (Bearing::Caused, Display::Fear) => "threaten",
            (Bearing::Caused, Display::Happiness) => "charm",
            _ => return None,
        };
        let response = self.paraphrase(plain);
        let answers =
            vec![(response.says.clone(), response.meaning.clone()), (found.phrase.says.clone(), found.meaning.clone())];
        let question = Question { text: format!("What does “{}” ask of {{actor}}?", joined(words)), answers };
        Some(Part { asks: Some((question, 1.0)), ..response })
    }
}
