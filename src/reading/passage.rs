//! Which words of an action line are about the character that it names.

use super::mentions::{Mention, pronoun_sex};
use crate::knowledge::Token;
use crate::vocabulary::Sex;
use std::ops::Range;

/// An introduction runs for at most this many words after the name.
const INTRODUCTION_WORDS: usize = 18;

/// The surroundings of one mention. Ranges are of tokens.
pub struct Passage<'a> {
    tokens: &'a [Token],
    mentions: &'a [Mention],
    own: &'a Mention,
    sentence: Range<usize>,
    /// From the name before, and up to the next that is not a possessive.
    before: Range<usize>,
    after: Range<usize>,
}

fn is_among(token: &Token, words: &[&str]) -> bool {
    words.contains(&token.text.as_str())
}

fn is_possessive(token: &Token) -> bool {
    is_among(token, &["his", "her", "their"]) || token.text.ends_with("'s")
}

impl<'a> Passage<'a> {
    pub fn about(index: usize, mentions: &'a [Mention], tokens: &'a [Token]) -> Self {
        let own = &mentions[index];
        let Range { start, end } = own.tokens;
        let next = mentions[index + 1..].iter().find(|next| !next.possessive);
        let opening = tokens[..=start].iter().rposition(|token| token.opens_sentence).unwrap_or(0);
        Self {
            tokens,
            mentions,
            own,
            sentence: opening..end + tokens[end..].iter().take_while(|token| !token.opens_sentence).count(),
            before: mentions[..index].last().map_or(0, |last| last.tokens.end).clamp(opening, start)..start,
            after: end..next.map_or(tokens.len(), |next| next.tokens.start.max(end)),
        }
    }

    fn in_sentence(&self) -> impl Iterator<Item = &Mention> {
        self.mentions.iter().filter(|mention| self.sentence.contains(&mention.tokens.start))
    }

    /// The sex of the first pronoun that is surely this character's.
    pub fn pronoun(&self) -> Option<Sex> {
        let alone = self.in_sentence().all(|other| other.name == self.own.name);
        // "his" and "her" are too often somebody else's, where there is somebody else.
        let is_own = |at: &usize| match self.tokens[*at].text.as_str() {
            "he" | "she" | "himself" | "herself" => true,
            "him" => false,
            _ => alone && self.sentence.contains(at),
        };
        self.after.clone().filter(is_own).find_map(|at| pronoun_sex(&self.tokens[at].text))
    }

    /// The words after the name, less those that lead up to another: "and old Alf", "his daughter Lily".
    pub fn introduction(&self) -> &'a [Token] {
        let mut end = self.after.end.min(self.sentence.end);
        if end < self.sentence.end {
            let leads = |at: &usize| is_possessive(&self.tokens[*at]) || self.tokens[*at].text == "and";
            end = (self.after.start..end).rev().take(3).find(leads).unwrap_or(end);
        }
        &self.tokens[self.after.start..end.min(self.after.start + INTRODUCTION_WORDS)]
    }

    /// The word or two before the name.
    pub fn adjectives(&self) -> &'a [Token] {
        let before = &self.tokens[self.before.clone()];
        let count = before.iter().rev().take(2).take_while(|token| !is_among(token, &["and", "with"])).count();
        &before[before.len() - count..]
    }

    /// What is said of everybody in a list: "Two teenagers, Zoe and Amir".
    pub fn group(&self) -> &'a [Token] {
        let counts = is_among(&self.tokens[self.sentence.start], &["two", "three", "four", "five", "six"]);
        let list = self.in_sentence().next().map(|first| first.tokens.start);
        list.filter(|list| counts && self.tokens[*list].opens_clause)
            .map_or(&[], |list| &self.tokens[self.sentence.start..list])
    }
}

/// Whether a person named after these words is somebody else: "sits with her father", "watches the old woman".
pub fn is_of_another(before: &[Token]) -> bool {
    let joins = |token: &Token| is_among(token, &["with", "at", "to", "beside", "from", "opposite"]);
    let is_determiner = |token: &Token| is_among(token, &["a", "an", "the", "another"]) || is_possessive(token);
    let is_an_object =
        |at: usize| at > 0 && !before[at].opens_clause && !is_among(&before[at - 1], &["is", "was", "in", "of"]);
    before.iter().any(joins) || before.iter().rposition(is_determiner).is_some_and(is_an_object)
}
