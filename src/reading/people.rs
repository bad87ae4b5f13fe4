//! What a script says of its people, in their names, their introductions and the way they address each other.

use super::Reading;
use super::addressees::is_vocative;
use super::mentions::{Names, pronoun_sex};
use crate::knowledge::{Knowledge, Token, tokens};
use crate::script::{Content, Script};
use crate::vocabulary::*;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone, Default)]
pub struct Portrait {
    pub look: Look,
    pub personality: Traits,
    introduced: bool,
    pronouns: Weights<Sex>,
}

/// An introduction runs for at most this many words after the name.
const INTRODUCTION_WORDS: usize = 18;

pub fn portraits(script: &Script, knowledge: &Knowledge) -> BTreeMap<String, Portrait> {
    let names = Names::new(script.cast.iter().map(|(name, _)| name.as_str()));
    let mut portraits: BTreeMap<_, _> =
        script.cast.iter().map(|(name, _)| (name.clone(), Portrait::default())).collect();
    portraits.iter_mut().for_each(|(name, portrait)| portrait.describe(&tokens(name), knowledge, false));
    for unit in script.scenes.iter().flat_map(|scene| &scene.units) {
        let Content::Action(text) = &unit.content else { continue };
        let tokens = tokens(text);
        let mentions = names.find(text, &tokens);
        for (index, mention) in mentions.iter().enumerate().filter(|(_, mention)| !mention.possessive) {
            let Some(portrait) = portraits.get_mut(&mention.name) else { continue };
            let next = mentions.get(index + 1).map_or(tokens.len(), |next| next.tokens.start.max(mention.tokens.end));
            let after = &tokens[mention.tokens.end..next];
            let alone = mentions.iter().all(|other| other.name == mention.name);
            // "his" and "her" are too often somebody else's, where there is somebody else.
            let own = |token: &&Token| alone && token.text != "him" || matches!(token.text.as_str(), "he" | "she");
            after
                .iter()
                .filter(own)
                .filter_map(|token| pronoun_sex(&token.text))
                .take(1)
                .for_each(|sex| portrait.pronouns.add(sex, 1.0));
            if !std::mem::replace(&mut portrait.introduced, true) {
                let length = after.iter().take(INTRODUCTION_WORDS).take_while(|token| !token.opens_sentence).count();
                let before =
                    &tokens[index.checked_sub(1).map_or(0, |last| mentions[last].tokens.end).min(mention.tokens.start)
                        ..mention.tokens.start];
                let adjectives = before
                    .iter()
                    .rev()
                    .take(2)
                    .take_while(|token| !matches!(token.text.as_str(), "and" | "with"))
                    .count();
                portrait.look.age = stated_age(&after[..length]).or(portrait.look.age);
                portrait.describe(&after[..length], knowledge, false);
                if !tokens[mention.tokens.start].opens_sentence {
                    portrait.describe(&before[before.len() - adjectives..], knowledge, false);
                }
            }
        }
    }
    for scene in &script.scenes {
        let actions = scene
            .units
            .iter()
            .filter_map(|unit| if let Content::Action(text) = &unit.content { Some(plain_words(text)) } else { None });
        let Some(sex) = actions.filter_map(|words| words.array_windows().find_map(sex_of_all)).next() else { continue };
        let speakers: BTreeSet<&String> = scene.speeches().map(|(_, speech)| &speech.speaker).collect();
        portraits
            .iter_mut()
            .filter(|(name, _)| speakers.contains(name))
            .for_each(|(_, portrait)| portrait.pronouns.add(sex, 0.5));
    }
    for (name, portrait) in &mut portraits {
        let mut by_name = Portrait::default();
        by_name.describe(&tokens(name), knowledge, true);
        // One stray pronoun does not outweigh a first name.
        by_name.look.sex.inspect(|sex| portrait.pronouns.add(*sex, 1.5));
        portrait.look.sex = portrait.look.sex.or(portrait.pronouns.strongest().map(|(sex, _)| sex));
    }
    portraits
}

/// "The men" and "both women" speak of everybody there.
fn sex_of_all([first, second]: &[String; 2]) -> Option<Sex> {
    match (first.as_str(), second.as_str()) {
        ("the" | "both" | "two", "men" | "boys" | "brothers") => Some(Sex::Male),
        ("the" | "both" | "two", "women" | "girls" | "sisters") => Some(Sex::Female),
        _ => None,
    }
}

impl Portrait {
    /// Fills what is still unknown from the descriptions among these words.
    fn describe(&mut self, tokens: &[Token], knowledge: &Knowledge, first_names: bool) {
        let wanted = |entry: usize| knowledge.descriptions[entry].name == first_names;
        for hit in knowledge.matchers.descriptions.find_among(tokens, wanted) {
            let description = &knowledge.descriptions[hit.entry];
            // "sits with her father" describes somebody else.
            let joins_another =
                |token: &Token| ["with", "at", "to", "beside", "from", "opposite"].contains(&token.text.as_str());
            let is_a_person =
                (description.look.sex.is_some() || description.look.age.is_some()) && description.look.beard.is_none();
            if !(is_a_person && tokens[..hit.tokens.start].iter().any(joins_another)) {
                self.look = self.look.or(&description.look);
                self.personality = self.personality.or(&description.personality);
            }
        }
    }
}

/// "(34)", ", 60s," or "in her late forties".
fn stated_age(tokens: &[Token]) -> Option<f32> {
    const DECADES: [&str; 8] =
        ["twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties"];
    const YEARS: [&str; 16] = [
        "four",
        "five",
        "six",
        "seven",
        "eight",
        "nine",
        "ten",
        "eleven",
        "twelve",
        "thirteen",
        "fourteen",
        "fifteen",
        "sixteen",
        "seventeen",
        "eighteen",
        "nineteen",
    ];
    const BEFORE_AN_AGE: [&str; 15] = [
        "age", "aged", "of", "is", "about", "around", "maybe", "barely", "nearly", "early", "mid", "late", "his",
        "her", "their",
    ];
    tokens.iter().enumerate().find_map(|(at, token)| {
        let written = DECADES.iter().position(|decade| *decade == token.text).map(|decade| decade as f32 * 10.0 + 20.0);
        let digits = token.text.trim_end_matches("ish").trim_end_matches(['s', '\'']);
        let is_announced = token.opens_clause
            || at.checked_sub(1).is_none_or(|before| BEFORE_AN_AGE.contains(&tokens[before].text.as_str()));
        let stands_alone = tokens.get(at + 1).map_or(is_announced, |next| {
            is_announced && next.opens_clause || next.text.starts_with("year") || next.text == "yo"
        });
        let in_words = YEARS.iter().position(|years| *years == token.text).map(|index| index as u8 + 4);
        let number = digits
            .parse::<u8>()
            .ok()
            .or(in_words)
            .map(f32::from)
            .filter(|age| (2.0..110.0).contains(age) && (stands_alone || at < 2 && is_announced));
        let into_decade = match at.checked_sub(1).map(|before| tokens[before].text.as_str()) {
            Some("early") => 2.0,
            Some("late") => 8.0,
            _ => 5.0,
        };
        Some(written.or(number)? + if token.text.ends_with('s') { into_decade } else { 0.0 })
    })
}

/// Whoever is called "Mum" is a parent. A relation known one way is known the other way too.
pub fn infer_kinship(reading: &mut Reading, knowledge: &Knowledge) {
    let mut found = Vec::new();
    for part in &reading.cast {
        found.extend(
            part.relations.iter().map(|(other, relation)| (other.clone(), part.name.clone(), relation.kin.inverse())),
        );
    }
    for (_, moment, line) in reading.lines() {
        let [addressee] = &moment.targets[..] else { continue };
        let tokens = tokens(&moment.text);
        let hits =
            knowledge.matchers.descriptions.find_among(&tokens, |entry| knowledge.descriptions[entry].kin.is_some());
        for kin in hits
            .iter()
            .filter(|hit| is_vocative(&tokens, &hit.tokens))
            .filter_map(|hit| knowledge.descriptions[hit.entry].kin)
        {
            let age = |name: &str| reading.part(name).map_or(0.0, |part| part.age);
            let (speaker, other) = (age(&line.speech.speaker), age(addressee));
            // A grandmother's "darling" makes nobody her partner.
            if kin != Kin::Partner || (speaker.min(other) >= OF_AGE && (speaker - other).abs() < 20.0) {
                found.push((line.speech.speaker.clone(), addressee.clone(), kin));
                found.push((addressee.clone(), line.speech.speaker.clone(), kin.inverse()));
            }
        }
    }
    for (name, other, kin) in found {
        if let Some(part) = reading.cast.iter_mut().find(|part| part.name == name) {
            part.relations.entry(other).or_insert(Relation { kin, ..Relation::default() });
        }
    }
}
