//! Verb groups: whether a word is a verb where it stands, and what its auxiliaries make of it.

use super::chunks::{Chunk, Chunker, Opener};
use super::nouns::{Position, adjoining};
use super::words::Word;
use crate::knowledge::{Inflection, VerbForm, WordClass, WordClasses, inflection_by_ending};

/// How a verb stands in its clause.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tense {
    Finite,
    /// "has left".
    Perfect,
    /// "leaving", "followed".
    Participle,
    /// "to leave".
    Infinitive,
}

#[derive(Debug, Clone)]
pub struct Verb {
    pub form: VerbForm,
    /// The main verb's token, and the first of the group: "does" in "does not leave".
    pub token: usize,
    pub first_token: usize,
    pub tense: Tense,
    pub is_passive: bool,
    /// "is sitting".
    pub is_ongoing: bool,
    /// After "not", "almost", "without" or "might".
    pub is_denied: bool,
}

impl Chunker<'_> {
    /// A verb with its auxiliaries, and the index of the word after it.
    pub(super) fn verb_group(&self) -> Option<(Verb, usize)> {
        let words = self.words;
        let first = &words[self.at];
        let word_at = |at: usize| if at == self.at { Some(first) } else { adjoining(words, at) };
        let is_infinitive = first.text == "to" || first.text == "not" && word_at(self.at + 1)?.text == "to";
        let mut is_denied = matches!(self.run.chunks.last(), Some(Chunk::Link(link)) if link.text == "without");
        let mut auxiliary: Option<&Word> = None;
        let mut at = self.at;
        while let Some(word) = word_at(at) {
            let next = word_at(at + 1);
            let is_get = word.form.as_ref().is_some_and(|form| form.verb == "get")
                && next.is_some_and(|next| next.inflection() == Some(Inflection::Past));
            if word.is(WordClass::Denial) || word.is(WordClass::Modal) {
                is_denied = true;
            } else if word.is_auxiliary() || is_get {
                auxiliary = Some(word);
            } else if !(word.text == "to" && is_infinitive && at <= self.at + 1 || word.text == "still" && at > self.at)
            {
                break;
            }
            at += 1;
        }
        let helper = auxiliary.and_then(|word| word.form.as_ref()).map(|form| form.verb.as_str());
        let main = word_at(at).and_then(|word| Some((word, self.form_of(word, at)?)));
        let main = main.filter(|(word, form)| match helper {
            Some("do") => form.inflection == Inflection::Plain && !word.is_noun() || is_denied,
            Some("have") => {
                form.inflection == Inflection::Past
                    || word.is_among(&["come", "put", "set", "run", "read", "let", "shut", "cut", "hit"])
            }
            Some(_) => {
                let is_participle = matches!(form.inflection, Inflection::Continuous | Inflection::Past);
                is_participle && word.text != "gone" || word.is_among(&["put", "set", "let", "hit"])
            }
            None if is_infinitive => self.is_infinitive(word, at),
            None => at > self.at && word.is_content() || self.is_verb(word, form, at),
        });
        let (word, form, end) = match main {
            Some((word, form)) => (word, form, at + 1),
            None => (auxiliary?, auxiliary?.form.clone()?, at),
        };
        let has_helper = end > at && helper.is_some();
        let is_passive =
            has_helper && matches!(helper, Some("be" | "get")) && form.inflection != Inflection::Continuous;
        let tense = match form.inflection {
            _ if is_infinitive => Tense::Infinitive,
            _ if has_helper && helper == Some("have") => Tense::Perfect,
            _ if has_helper => Tense::Finite,
            Inflection::Continuous => Tense::Participle,
            Inflection::Past if !self.is_past_tense(end) => Tense::Participle,
            _ => Tense::Finite,
        };
        // "leaves the way he came".
        let is_past = form.inflection == Inflection::Past && form.verb != "be";
        is_denied |= self.is_in_present && !has_helper && tense == Tense::Finite && is_past;
        let verb = Verb {
            token: word.tokens.end - 1,
            first_token: first.tokens.start,
            is_passive: is_passive || tense == Tense::Participle && form.inflection == Inflection::Past,
            is_ongoing: has_helper && form.inflection == Inflection::Continuous,
            form,
            tense,
            is_denied,
        };
        Some((verb, end))
    }

    /// An unknown word is a verb if it ends like one, and stands where only a verb can.
    fn form_of(&self, word: &Word, at: usize) -> Option<VerbForm> {
        let follows_person = matches!(self.run.chunks.last(), Some(Chunk::Noun(noun)) if noun.is_somebody());
        let next = adjoining(self.words, at + 1);
        let is_joined = matches!(self.run.opener, Opener::And | Opener::Then)
            && next.is_some_and(|next| {
                next.is(WordClass::Particle) || self.agreement.is_some() && next.is_link() && next.text != "of"
            });
        let has_object = next.is_some_and(|next| next.opens_noun() && !next.is_among(&["he", "she", "they", "that"]));
        let opens_run = self.run.chunks.is_empty()
            && (!word.is_noun() && is_joined || has_object && (!word.is_noun() || self.agreement.is_some()));
        let is_placed = !self.position.has_verb && (follows_person || opens_run);
        let ends_like_one = ["s", "ing", "ed"].iter().any(|ending| word.text.ends_with(ending));
        let guessed = || VerbForm {
            verb: word.text.clone(),
            inflection: if ends_like_one { inflection_by_ending(&word.text) } else { Inflection::Plain },
            classes: WordClasses::default(),
        };
        // "stands up to toast the bride".
        let is_infinitive = at > self.at && self.words[at - 1].text == "to" && has_object && !word.is_noun();
        let is_guessed = (is_placed && ends_like_one || is_infinitive) && word.is_content() && !word.is_possessive;
        word.form.clone().filter(|_| !word.is_possessive).or_else(|| is_guessed.then(guessed))
    }

    /// "to face her", but not "to bed".
    fn is_infinitive(&self, word: &Word, at: usize) -> bool {
        let is_concrete = word.is_noun() && !word.is(WordClass::Abstract);
        let follows_beginning =
            matches!(self.run.chunks.last(), Some(Chunk::Verb(verb)) if !verb.form.classes.has(WordClass::Walking));
        let has_object = adjoining(self.words, at + 1).is_some_and(Word::opens_noun);
        word.inflection() == Some(Inflection::Plain) && (!is_concrete || has_object || follows_beginning)
    }

    /// "Ada walked in", as against "Ada, followed by Ben" and "arms folded".
    fn is_past_tense(&self, end: usize) -> bool {
        let has_agent = adjoining(self.words, end).is_some_and(|next| next.text == "by");
        let has_subject = match self.run.chunks.last() {
            // "Tam, a boy made of elbows, sweeps".
            Some(Chunk::Noun(noun)) if self.run.opener == Opener::Comma && noun.has_determiner(&["a", "an"]) => false,
            Some(Chunk::Noun(noun)) => noun.is_somebody() && !self.position.has_verb,
            _ => self.agreement == Some(Inflection::Past),
        };
        has_subject && !has_agent
    }

    /// Whether a word with no auxiliary is a verb here.
    fn is_verb(&self, word: &Word, form: &VerbForm, at: usize) -> bool {
        let next = adjoining(self.words, at + 1);
        let has_object = next.is_some_and(Word::opens_noun);
        let describes_next = next.is_some_and(Word::is_content);
        let Position { has_verb, is_perceived, is_let, .. } = self.position;
        match (self.run.chunks.last(), form.inflection) {
            (Some(Chunk::Noun(_)), Inflection::Present) => !has_verb || !word.is_noun(),
            (Some(Chunk::Noun(noun)), Inflection::Plain) => {
                let is_compound = self.run.opener == Opener::And
                    || noun.head.text == "we"
                    || noun.is_somebody()
                    || noun.head.is_plural
                    || noun.is(WordClass::Body);
                // "Ben close behind".
                let is_manner = word.is(WordClass::Manner) && noun.is_named() && self.run.opener != Opener::And;
                let may_follow = word.is_content() && !is_manner || word.text == "back" && !has_verb;
                // "lets herself cry".
                let is_allowed = noun.is_oneself() && (is_let || is_perceived);
                may_follow && (!has_verb && is_compound || is_perceived && noun.is_somebody() || is_allowed)
            }
            (Some(Chunk::Noun(_)), Inflection::Past) => !describes_next || !has_verb,
            (Some(Chunk::Link(link)), Inflection::Continuous) => {
                let takes_gerund = link.is(WordClass::Particle) || link.is_among(&["without", "before", "after", "in"]);
                (!word.is_noun() || has_object) && (!describes_next || takes_gerund)
            }
            (_, Inflection::Continuous) => {
                !word.is_noun() || has_object || self.run.chunks.is_empty() && !describes_next
            }
            // "In walks Ben."
            (Some(Chunk::Link(_)), Inflection::Present | Inflection::Plain) => {
                !has_verb && has_object && word.is_content()
            }
            (Some(_), _) => false,
            (None, Inflection::Present) => {
                // "Hands on hips", "Tears roll down", "Steps of stone".
                let is_subject = next.is_some_and(|next| next.is_auxiliary() || next.text == "of")
                    || describes_next && next.is_some_and(|next| !next.is_noun() && !next.is(WordClass::Manner));
                let has_own_verb = next
                    .is_some_and(|next| next.is_content() && next.inflection() == Some(Inflection::Plain))
                    && adjoining(self.words, at + 2).is_none_or(Word::is_link);
                let goes_on = matches!(self.run.opener, Opener::And | Opener::Then)
                    || next.is_some_and(|next| {
                        next.is_noun()
                            || next.is_among(&["over", "out", "off", "for", "to", "toward", "towards", "upstairs"])
                    });
                let is_posed = word.is(WordClass::Body) && !goes_on;
                // "bobs and exits left".
                let agrees = matches!(self.run.opener, Opener::And | Opener::Then)
                    && self.agreement == Some(Inflection::Present)
                    && !word.classes.meets(WordClasses::PROPS)
                    && next.is_none_or(|next| next.text != "of" && (next.form.is_none() || next.is(WordClass::Manner)));
                !word.is_noun() || has_object || agrees || !(is_subject || has_own_verb || is_posed)
            }
            (None, Inflection::Plain) => {
                let agrees = self.agreement.map_or(
                    self.has_subject
                        && (!word.is_noun() || word.is(WordClass::Abstract) && next.is_some())
                        && !word.is(WordClass::Manner)
                        && !describes_next,
                    |last| last == Inflection::Plain,
                );
                form.classes.has(WordClass::Stage) && next.is_none_or(|next| next.text != "sign")
                    || agrees && (word.is_content() || word.text == "back")
            }
            (None, Inflection::Past) => !describes_next || self.agreement == Some(Inflection::Past),
        }
    }
}
