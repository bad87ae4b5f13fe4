//! Who is what to whom, from introductions and from the way people address each other.

use super::Reading;
use super::addressees::is_vocative;
use super::mentions::Names;
use crate::knowledge::{Knowledge, Token, tokens};
use crate::script::{Content, Script};
use crate::vocabulary::*;
use std::ops::Range;

/// A character, another, and what the other is to the first.
type Tie = (String, String, Kin);

/// A relation known one way is known the other way too. What is written outranks what is inferred.
pub fn infer_kinship(reading: &mut Reading, script: &Script, names: &Names, knowledge: &Knowledge) {
    let written = reading.cast.iter().flat_map(|part| {
        part.relations.iter().map(|(other, relation)| (part.name.clone(), other.clone(), relation.kin))
    });
    let actions = script.scenes.iter().flat_map(|scene| &scene.units).filter_map(|unit| match &unit.content {
        Content::Action(text) => Some(introduced(text, names, knowledge)),
        _ => None,
    });
    let ties: Vec<Tie> = written.chain(actions.flatten()).chain(addressed(reading, knowledge)).collect();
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
fn introduced(text: &str, names: &Names, knowledge: &Knowledge) -> Vec<Tie> {
    let tokens = tokens(text);
    let mentions = names.find(text, &tokens);
    let tie = |(words, kin): (Range<usize>, Kin)| {
        let owning = |at: usize| mentions.iter().find(|mention| mention.possessive && mention.tokens.end == at + 1);
        let is_possessive = |at: &usize| matches!(tokens[*at].text.as_str(), "his" | "her") || owning(*at).is_some();
        let possessive = (0..words.start).rev().take(2).find(is_possessive)?;
        let start = owning(possessive).map_or(possessive, |owner| owner.tokens.start);
        let mut earlier = mentions.iter().rev().filter(|mention| mention.tokens.end <= start);
        let follows =
            mentions.iter().find(|mention| mention.tokens.start == words.end && !tokens[words.end].opens_sentence);
        let in_apposition = tokens[start].opens_clause && !tokens[start].opens_sentence;
        let relative = follows.or_else(|| earlier.clone().next().filter(|_| in_apposition))?;
        let owner = owning(possessive).or_else(|| earlier.find(|mention| mention.name != relative.name))?;
        (owner.name != relative.name).then(|| (owner.name.clone(), relative.name.clone(), kin))
    };
    kin_words(&tokens, knowledge).into_iter().filter_map(tie).collect()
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
