//! Who is what to whom, from introductions and from the way people address each other.

use super::Reading;
use super::addressees::is_vocative;
use super::mentions::{Mention, pronoun_sex};
use super::passage::{Passage, ends_clause, is_among, is_determiner};
use crate::knowledge::{Knowledge, Token, tokens};
use crate::vocabulary::*;
use std::ops::Range;

/// A character, another, and what the other is to the first.
type Tie = (String, String, Kin);

/// A relation known one way is known the other way too. What is written outranks what is inferred.
pub fn infer_kinship(reading: &mut Reading, passages: &[Passage], knowledge: &Knowledge) {
    let written = reading.cast.iter().flat_map(|part| {
        part.relations.iter().map(|(other, relation)| (part.name.clone(), other.clone(), relation.kin))
    });
    let sex_of = |name: &str| reading.part(name).map(|part| part.sex);
    let mut inferred: Vec<Tie> = passages.iter().flat_map(|passage| introduced(passage, &sex_of, knowledge)).collect();
    inferred.extend(addressed(reading, knowledge));
    // A sister may call her brother "darling".
    inferred.sort_by_key(|(.., kin)| !kin.is_family());
    let ties: Vec<Tie> = written.chain(inferred).collect();
    for (name, other, kin) in ties {
        for (name, other, kin) in [(&name, &other, kin), (&other, &name, kin.inverse())] {
            if let Some(part) = reading.cast.iter_mut().find(|part| part.name == *name) {
                part.relations.entry(other.clone()).or_insert(Relation { kin, ..Relation::default() });
            }
        }
    }
}

fn kin_words(tokens: &[Token], knowledge: &Knowledge) -> Vec<(Range<usize>, Kin)> {
    let hits = knowledge.matchers.descriptions.find_among(tokens, |entry| knowledge.descriptions[entry].kin.is_some());
    hits.into_iter().filter_map(|hit| Some((hit.tokens, knowledge.descriptions[hit.entry].kin?))).collect()
}

/// "Ada and her elder brother BEN", or "BEN, 40, Ada's brother".
pub fn introduced(passage: &Passage, sex_of: &dyn Fn(&str) -> Option<Sex>, knowledge: &Knowledge) -> Vec<Tie> {
    let mut ties: Vec<Tie> = Vec::new();
    for (words, kin) in kin_words(&passage.tokens, knowledge) {
        let Some((possessive, relative)) = relative_named(passage, &words) else { continue };
        let pronoun = passage.tokens[possessive].text.as_str();
        let earlier = passage.mentions.iter().rev().filter(|mention| mention.tokens.end <= possessive + 1);
        let may_own = |mention: &&Mention| match pronoun {
            "their" => true,
            "his" | "her" => {
                let is_a_relative = ties.iter().any(|(_, other, _)| *other == mention.name);
                !is_a_relative && sex_of(&mention.name).is_none_or(|sex| Some(sex) == pronoun_sex(pronoun))
            }
            _ => mention.possessive && mention.tokens.end == possessive + 1,
        };
        let owners = earlier.filter(|mention| mention.name != relative.name).filter(may_own);
        let owners: Vec<_> = owners.take(if pronoun == "their" { 2 } else { 1 }).collect();
        ties.extend(owners.into_iter().map(|owner| (owner.name.clone(), relative.name.clone(), kin)));
    }
    ties
}

/// The possessive before a word of kinship, and the person whom that word names.
fn relative_named<'a>(passage: &'a Passage, words: &Range<usize>) -> Option<(usize, &'a Mention)> {
    let Passage { tokens, mentions, .. } = passage;
    let bounds = |at: &usize| is_determiner(&tokens[*at]) || is_among(&tokens[*at], &["ex", "former"]);
    let possessive = (0..words.start).rev().take(5).take_while(|at| !tokens[at + 1].opens_clause).find(bounds)?;
    let follows = mentions.iter().find(|mention| {
        let first = &tokens[mention.tokens.start];
        let is_apposed = !first.opens_clause || !first.opens_sentence && ends_clause(tokens, &mention.tokens);
        mention.tokens.start == words.end && !mention.possessive && is_apposed
    });
    let owner = mentions.iter().find(|mention| mention.tokens.contains(&possessive));
    let start = owner.map_or(possessive, |owner| owner.tokens.start);
    let is_apposed = tokens[start].opens_clause && !tokens[start].opens_sentence && ends_clause(tokens, words);
    let precedes = mentions.iter().rfind(|mention| is_apposed && mention.tokens.end <= start);
    Some((possessive, follows.or(precedes)?))
}

/// Whoever is called "Mum" is a parent.
fn addressed(reading: &Reading, knowledge: &Knowledge) -> Vec<Tie> {
    let mut ties = Vec::new();
    for (_, moment, line) in reading.lines() {
        let [addressee] = &moment.targets[..] else { continue };
        let tokens = tokens(&moment.text);
        let age = |name: &str| reading.part(name).map_or(0.0, |part| part.age);
        for (_, kin) in kin_words(&tokens, knowledge).into_iter().filter(|(words, _)| is_vocative(&tokens, words)) {
            let (speaker, other) = (age(&line.speech.speaker), age(addressee));
            // A grandmother's "darling" makes nobody her partner.
            if kin != Kin::Partner || (speaker.min(other) >= OF_AGE && (speaker - other).abs() < 20.0) {
                ties.push((line.speech.speaker.clone(), addressee.clone(), kin));
            }
        }
    }
    ties
}
