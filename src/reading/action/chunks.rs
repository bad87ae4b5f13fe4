//! Groups words into noun phrases, verbs and the links between them, in runs that punctuation and conjunctions part.

use super::nouns::{Noun, Position, adjoining, noun_at};
use super::verbs::{Tense, Verb};
use super::words::{Pause, Word};
use crate::knowledge::{Inflection, WordClass};
use std::ops::Range;

/// "after" opens a clause if a verb comes within this many words.
const SUBJECT_WORDS: usize = 4;

/// What stands before a run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Opener {
    /// The start of the sentence, a dash or a semicolon.
    Stop,
    Comma,
    /// "and", "or".
    And,
    /// "then", "but".
    Then,
    /// "as", "while".
    Subordinate,
    /// "as if", "unless".
    Supposed,
    /// "who".
    Relative,
}

#[derive(Debug, Clone)]
pub enum Chunk {
    Noun(Box<Noun>),
    Verb(Verb),
    /// A preposition or a particle.
    Link(Word),
}

#[derive(Debug)]
pub struct Run {
    pub opener: Opener,
    pub follows_comma: bool,
    pub tokens: Range<usize>,
    pub chunks: Vec<Chunk>,
}

pub struct Chunker<'a> {
    pub words: &'a [Word],
    pub at: usize,
    pub run: Run,
    pub position: Position,
    /// How the sentence's last finite verb was inflected: one that is joined to it agrees with it.
    pub agreement: Option<Inflection>,
    pub has_subject: bool,
    /// Whether it has had a verb in the present tense, after which one in the past is history.
    pub is_in_present: bool,
}

pub fn runs(words: &[Word]) -> Vec<Run> {
    let empty = |opener| Run { opener, follows_comma: false, tokens: 0..0, chunks: Vec::new() };
    let mut chunker = Chunker {
        words,
        at: 0,
        run: empty(Opener::Stop),
        position: Position::default(),
        agreement: None,
        has_subject: false,
        is_in_present: false,
    };
    let mut runs = Vec::new();
    while let Some(word) = words.get(chunker.at) {
        let conjunction = chunker.conjunction();
        let is_parted = word.pause != Pause::None
            || conjunction.is_some()
            || chunker.meets_new_subject()
            || chunker.meets_description();
        if is_parted && !chunker.run.chunks.is_empty() {
            let opener = match word.pause {
                Pause::Stop => Opener::Stop,
                Pause::None if chunker.meets_description() => Opener::Supposed,
                _ => Opener::Comma,
            };
            let next =
                Run { follows_comma: word.pause != Pause::None, tokens: chunker.run.tokens.end..0, ..empty(opener) };
            runs.push(std::mem::replace(&mut chunker.run, next));
            chunker.position = Position::default();
        }
        match conjunction {
            Some(opener) => {
                chunker.run.opener = opener;
                chunker.position.is_joined = opener == Opener::And;
                chunker.at += 1;
            }
            None => chunker.take_chunk(),
        }
        chunker.run.tokens.end = words[chunker.at - 1].tokens.end;
    }
    runs.extend(Some(chunker.run).filter(|run| !run.chunks.is_empty()));
    runs
}

fn is_surely_finite(word: &Word) -> bool {
    word.is_auxiliary() || word.inflection() == Some(Inflection::Present) && !word.is_noun()
}

impl Chunker<'_> {
    fn conjunction(&self) -> Option<Opener> {
        let word = &self.words[self.at];
        let ahead = || (1..=SUBJECT_WORDS).map_while(|step| adjoining(self.words, self.at + step));
        let has_subject = |(before, word): (&Word, &Word)| before.name.is_some() && word.form.is_some();
        let opens_clause = || {
            let same_run = || ahead().take_while(|word| !word.is(WordClass::Joint));
            same_run().any(|word| is_surely_finite(word) || word.is_among(&["he", "she", "they"]))
                || same_run().zip(same_run().skip(1)).any(has_subject)
        };
        match word.text.as_str() {
            "and" | "or" => Some(Opener::And),
            "who" | "which" => Some(Opener::Relative),
            "that" if self.at > 0 && ahead().next().is_some_and(is_surely_finite) => Some(Opener::Relative),
            "nor" | "as_if" | "if" | "unless" | "whether" => Some(Opener::Supposed),
            "like" if opens_clause() => Some(Opener::Supposed),
            // "as Ben, 59, walks in".
            "as" if ahead().count() == 1
                && self.words[self.at + 1].name.is_some()
                && self.at + 2 < self.words.len() =>
            {
                Some(Opener::Subordinate)
            }
            _ if word.is(WordClass::Joint) => Some(Opener::Then),
            _ if word.is(WordClass::Subordinator) && (!word.is_link() || opens_clause()) => Some(Opener::Subordinate),
            _ => None,
        }
    }

    /// A clause may begin with no comma: "Without looking up she nods".
    fn meets_new_subject(&self) -> bool {
        let word = &self.words[self.at];
        let verbs =
            || self.run.chunks.iter().filter_map(|chunk| if let Chunk::Verb(verb) = chunk { Some(verb) } else { None });
        let has_own_verb =
            adjoining(self.words, self.at + 1).is_some_and(|next| next.inflection() == Some(Inflection::Present));
        let follows_participle = || verbs().all(|verb| verb.tense == Tense::Participle);
        let is_subject = word.is_among(&["he", "she", "they"])
            || word.name.is_some() && !word.is_possessive && has_own_verb && follows_participle();
        // "smiles so hard it must hurt".
        if word.text == "it"
            && self.position.has_verb
            && adjoining(self.words, self.at + 1).is_some_and(Word::is_auxiliary)
        {
            return true;
        }
        let is_supposed = verbs().next_back().is_some_and(|verb| verb.form.classes.has(WordClass::Supposing));
        is_subject && self.position.has_verb && !is_supposed && !matches!(self.run.chunks.last(), Some(Chunk::Verb(_)))
    }

    /// A clause that only says which thing is meant is no deed: "the book Ben left".
    fn meets_description(&self) -> bool {
        let word = &self.words[self.at];
        let is_subject = word.is_among(&["he", "she", "they"]) || word.name.is_some() && !word.is_possessive;
        let is_finite = |chunk: &Chunk| matches!(chunk, Chunk::Verb(verb) if verb.tense == Tense::Finite);
        let adjoins = |noun: &Noun| noun.tokens.end == word.tokens.start;
        let is_a_thing =
            |noun: &Noun| !noun.is_somebody() && noun.has_determiner(&["the", "a", "an"]) && !noun.is(WordClass::Time);
        is_subject
            && adjoining(self.words, self.at + 1).is_some_and(|next| next.form.is_some() || next.is_auxiliary())
            && matches!(self.run.chunks.last(), Some(Chunk::Noun(noun)) if is_a_thing(noun) && adjoins(noun))
            && self.run.opener != Opener::Subordinate
            && self.run.chunks.iter().any(is_finite)
    }

    /// "Only now does she weep."
    fn is_inverted_helper(&self) -> bool {
        let mut ahead = (1..=SUBJECT_WORDS).map_while(|step| adjoining(self.words, self.at + step));
        self.words[self.at].is_among(&["do", "does"])
            && (!self.has_subject
                || adjoining(self.words, self.at + 1).is_some_and(|next| next.is_among(&["he", "she", "they"])))
            && self.run.opener != Opener::Supposed
            && self.at.checked_sub(1).is_none_or(|before| !self.words[before].is(WordClass::Denial))
            && ahead.next().is_some_and(Word::opens_noun)
            && ahead.any(|word| word.inflection() == Some(Inflection::Plain))
    }

    fn take_chunk(&mut self) {
        let word = &self.words[self.at];
        let follows_subject = matches!(self.run.chunks.last(), Some(Chunk::Noun(_))) && !self.position.has_verb;
        let next = adjoining(self.words, self.at + 1);
        // "They both laugh", "Ben still waits", "still laughing".
        let floats = word.is_among(&["both", "all", "each"]) && follows_subject
            // "Roxy, all in black, tiptoes in".
            || word.text == "all" && self.run.follows_comma && self.run.chunks.is_empty() && next.is_some_and(|next| next.text == "in")
            || word.is(WordClass::Manner)
                && !word.is_among(&["here", "there"])
                && !self.position.has_verb
                && next.is_some_and(|next| next.form.is_some());
        // "lets it roll to the floor" is read as "lets it fall" is.
        let is_let_go = self.position.is_let
            && word.is_noun()
            && word.inflection() == Some(Inflection::Plain)
            && matches!(self.run.chunks.last(), Some(Chunk::Noun(noun)) if !noun.is_somebody())
            && !word.is(WordClass::Manner);
        if self.is_inverted_helper() {
            self.at += 1;
        } else if let Some((verb, end)) = self.verb_group() {
            if verb.tense == Tense::Finite {
                // "He put it down" is in the past.
                let is_singular = |noun: &Noun| noun.is_named() || noun.head.is_among(&["he", "she"]);
                let is_past = verb.form.inflection == Inflection::Plain
                    && verb.token == verb.first_token
                    && self.run.opener != Opener::And
                    && matches!(&self.run.chunks[..], [Chunk::Noun(noun)] if is_singular(noun));
                self.agreement = Some(if is_past { Inflection::Past } else { verb.form.inflection });
                self.is_in_present |= verb.form.inflection == Inflection::Present && word.text != "was";
            }
            let is_perceived = verb.form.classes.has(WordClass::Perceiving);
            self.position =
                Position { has_verb: true, is_perceived, is_let: verb.form.verb == "let", is_joined: false };
            self.run.chunks.push(Chunk::Verb(verb));
            self.at = end;
        } else if word.is_link() {
            self.run.chunks.push(Chunk::Link(word.clone()));
            self.at += 1;
        } else if floats
            || is_let_go
            || word.is(WordClass::Denial) && !word.is(WordClass::Determiner)
            || word.is(WordClass::Modal)
        {
            self.at += 1;
        } else {
            let (noun, end) = noun_at(self.words, self.at, self.position);
            self.has_subject |= noun.is_somebody();
            self.run.chunks.push(Chunk::Noun(Box::new(noun)));
            self.at = end;
        }
    }
}
