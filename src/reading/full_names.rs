//! The longer names by which the action introduces people: "DR. AMARA OYELARAN (50s)" speaks as AMARA.

use super::mentions::{Mention, Names};
use crate::knowledge::{Knowledge, Token, tokens};
use crate::script::{Content, Script};
use std::collections::{BTreeMap, BTreeSet};

/// At most this many words are added to a cue's name on either side.
const MORE_WORDS: usize = 2;

/// Each full name, without its title, by the name in the cast.
pub fn find(script: &Script, cued: &Names, knowledge: &Knowledge) -> BTreeMap<String, String> {
    let mut full_names = BTreeMap::new();
    let mut introduced = BTreeSet::new();
    for unit in script.scenes.iter().flat_map(|scene| &scene.units) {
        let Content::Action(text) = &unit.content else { continue };
        let tokens = tokens(text);
        let mentions = cued.find(text, &tokens);
        for mention in mentions.iter().filter(|mention| !mention.possessive) {
            if introduced.insert(mention.name.clone()) {
                let line = ActionLine {
                    written: text.split_whitespace().collect(),
                    tokens: &tokens,
                    mentions: &mentions,
                    knowledge,
                };
                full_names.extend(line.full_name(mention).map(|full| (mention.name.clone(), full)));
            }
        }
    }
    full_names
}

struct ActionLine<'a> {
    written: Vec<&'a str>,
    tokens: &'a [Token],
    mentions: &'a [Mention],
    knowledge: &'a Knowledge,
}

impl ActionLine<'_> {
    fn written(&self, at: usize) -> &str {
        self.written[self.tokens[at].word]
    }

    fn is_in_capitals(&self, at: usize) -> bool {
        !self.written(at).contains(char::is_lowercase)
    }

    /// Whether the word is a first name, or else whether it is one that describes people.
    fn is_listed(&self, at: usize, as_name: bool) -> bool {
        let wanted = |entry: usize| self.knowledge.descriptions[entry].name == as_name;
        !self.knowledge.matchers.descriptions.find_among(&self.tokens[at..=at], wanted).is_empty()
    }

    fn full_name(&self, mention: &Mention) -> Option<String> {
        let name = &mention.tokens;
        let could_be_a_name = |at: usize| {
            self.written(at).starts_with(char::is_uppercase)
                && self.is_in_capitals(at) == self.is_in_capitals(name.start)
                && self.tokens[at].text.chars().all(char::is_alphabetic)
                && self
                    .mentions
                    .iter()
                    .all(|other| !other.tokens.contains(&at) || other.name != self.tokens[at].text.to_uppercase())
        };
        let runs_on = |at: usize| !self.tokens[at].opens_clause;
        // A word before the name must be a first name, or follow a title: "ENTER TOM" adds nothing to Tom.
        let is_given_name = |at: &usize| {
            let follows_title = *at > 0 && runs_on(*at) && self.is_listed(at - 1, false) && !self.is_listed(*at, false);
            could_be_a_name(*at) && runs_on(at + 1) && (self.is_listed(*at, true) || follows_title)
        };
        let start = name.start - (0..name.start).rev().take(MORE_WORDS).take_while(is_given_name).count();
        let after = (name.end..self.tokens.len()).take_while(|at| runs_on(*at) && could_be_a_name(*at));
        let surnames: Vec<usize> = after.take(MORE_WORDS + 1).collect();
        // "TOM SCREAMS" and "TOM BURSTS IN" are deeds, unless a description follows in brackets or as an age.
        let is_described = self.tokens.get(name.end + surnames.len()).is_some_and(|next| {
            self.written[next.word].starts_with(|first: char| first == '(' || first.is_ascii_digit())
        });
        let is_a_verb = |at: &usize| ["s", "ed", "ing"].iter().any(|ending| self.tokens[*at].text.ends_with(ending));
        let is_surname = surnames.len() <= MORE_WORDS && (is_described || !surnames.first().is_some_and(is_a_verb));
        let end = name.end + if is_surname { surnames.len() } else { 0 };
        let words: Vec<&str> = self.tokens[start..end].iter().map(|token| token.text.as_str()).collect();
        (words.len() > name.len()).then(|| words.join(" "))
    }
}
