//! Which words of an action line are about the character that it names.

use super::mentions::{Mention, Names, pronoun_sex};
use crate::knowledge::{Knowledge, Token, tokens};
use crate::script::{Content, Script};
use crate::vocabulary::Sex;
use std::ops::Range;

/// Longer runs of words are read in parts, so that the cost stays in proportion to the text.
pub const PASSAGE_WORDS: usize = 300;
/// An introduction runs for at most this many words after the name.
const INTRODUCTION_WORDS: usize = 18;
const COUNTS: [&str; 5] = ["two", "three", "four", "five", "six"];

/// An action line. Its methods take the index of a mention.
pub struct Passage {
    pub tokens: Vec<Token>,
    pub mentions: Vec<Mention>,
    /// For each token, whether it is one that describes people.
    describes: Vec<bool>,
}

pub fn is_among(token: &Token, words: &[&str]) -> bool {
    words.contains(&token.text.as_str())
}

pub fn is_possessive(token: &Token) -> bool {
    is_among(token, &["his", "her", "their"]) || token.text.ends_with("'s")
}

pub fn is_determiner(token: &Token) -> bool {
    is_among(token, &["a", "an", "the", "another"]) || is_possessive(token)
}

pub fn ends_clause(tokens: &[Token], words: &Range<usize>) -> bool {
    tokens.get(words.end).is_none_or(|next| next.opens_clause)
}

/// Whether the person that `noun` names is somebody else: "sits with her father", "watches the old woman".
pub fn is_of_another(tokens: &[Token], noun: &Range<usize>) -> bool {
    let before = &tokens[..noun.start];
    let joins = |token: &Token| is_among(token, &["with", "at", "to", "beside", "from", "opposite"]);
    let is_apart = |at: usize| {
        let is_an_object = at > 0 && !before[at].opens_clause && !is_among(&before[at - 1], &["is", "was", "in", "of"]);
        // "her mother" is who she is, and "her mother watching" is not.
        is_an_object || is_possessive(&before[at]) && !ends_clause(tokens, noun)
    };
    before.iter().any(joins) || before.iter().rposition(is_determiner).is_some_and(is_apart)
}

impl Passage {
    pub fn all(script: &Script, names: &Names, knowledge: &Knowledge) -> Vec<Self> {
        let mut passages = Vec::new();
        for unit in script.scenes.iter().flat_map(|scene| &scene.units) {
            let Content::Action(text) = &unit.content else { continue };
            let words: Vec<&str> = text.split_whitespace().collect();
            passages.extend(words.chunks(PASSAGE_WORDS).map(|words| Self::new(&words.join(" "), names, knowledge)));
        }
        passages
    }

    fn new(text: &str, names: &Names, knowledge: &Knowledge) -> Self {
        let tokens = tokens(text);
        let counts_years = |at: usize| tokens.get(at + 1).is_some_and(|next| is_among(next, &["year", "years"]));
        let mut describes: Vec<bool> = (0..tokens.len()).map(counts_years).collect();
        for hit in knowledge.matchers.descriptions.find_among(&tokens, |entry| !knowledge.descriptions[entry].name) {
            describes[hit.tokens].fill(true);
        }
        let mentions = names.find(text, &tokens);
        mentions.iter().for_each(|mention| describes[mention.tokens.clone()].fill(false));
        Self { tokens, mentions, describes }
    }

    fn sentence(&self, index: usize) -> Range<usize> {
        let Range { start, end } = self.mentions[index].tokens;
        let opening = self.tokens[..=start].iter().rposition(|token| token.opens_sentence).unwrap_or(0);
        opening..end + self.tokens[end..].iter().take_while(|token| !token.opens_sentence).count()
    }

    /// The mentions in the same sentence, this one among them.
    fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> {
        let sentence = self.sentence(index);
        (0..self.mentions.len()).filter(move |other| sentence.contains(&self.mentions[*other].tokens.start))
    }

    /// The describing words just before the name: "old ALF", "her ten-year-old son, BEN".
    fn lead(&self, index: usize) -> Range<usize> {
        let (name, opening) = (&self.mentions[index].tokens, self.sentence(index).start);
        let start = (opening..name.start).rev().take_while(|at| self.describes[*at]).last().unwrap_or(name.start);
        let determiner =
            self.tokens[opening..start].iter().rposition(is_determiner).map(|at| &self.tokens[opening + at]);
        // Across a comma they may be the last person's ("ADA, a nurse, BEN"), or end a clause of their own.
        let is_first = self.neighbours(index).next() == Some(index);
        let is_apposed = ends_clause(&self.tokens, name) || self.tokens[name.end].text == "and";
        let carries = is_apposed && (is_first || determiner.is_some_and(is_possessive));
        if carries || !self.tokens[name.start].opens_clause { start..name.start } else { name.start..name.start }
    }

    /// From the name up to the next person's description or name.
    fn after(&self, index: usize) -> Range<usize> {
        let end = self.mentions[index].tokens.end;
        let next = (index + 1..self.mentions.len()).find(|next| !self.mentions[*next].possessive);
        end..next.map_or(self.tokens.len(), |next| self.lead(next).start.max(end))
    }

    /// The sex of the first pronoun that is surely this character's.
    pub fn pronoun(&self, index: usize) -> Option<Sex> {
        let sentence = self.sentence(index);
        let alone = self.neighbours(index).all(|other| self.mentions[other].name == self.mentions[index].name);
        // "his" and "her" are too often somebody else's, where there is somebody else.
        let is_own = |at: &usize| match self.tokens[*at].text.as_str() {
            "he" | "she" | "himself" | "herself" => true,
            "him" => false,
            _ => alone && sentence.contains(at),
        };
        self.after(index).filter(is_own).find_map(|at| pronoun_sex(&self.tokens[at].text))
    }

    /// What follows the name, what leads up to it, and what is said of its group: "Two teenagers, Zoe and Amir".
    pub fn descriptions(&self, index: usize) -> [&[Token]; 3] {
        let after = self.after(index);
        let end = after.end.min(self.sentence(index).end).min(after.start + INTRODUCTION_WORDS);
        let first = self.neighbours(index).next().unwrap_or(index);
        let group = self.lead(first);
        let count =
            self.tokens[..group.start].last().and_then(|word| COUNTS.iter().position(|count| *count == word.text));
        let group = if count.is_some_and(|count| index - first < count + 2) { group } else { 0..0 };
        [after.start..end, self.lead(index), group].map(|words| &self.tokens[words])
    }
}
