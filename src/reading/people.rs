//! What a script says of its people, in their names and their introductions.

use super::kinship::introduced;
use super::passage::{Passage, is_of_another};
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

const GENERATION_YEARS: f32 = 28.0;

pub fn portraits(script: &Script, passages: &[Passage], knowledge: &Knowledge) -> BTreeMap<String, Portrait> {
    let mut portraits: BTreeMap<_, _> =
        script.cast.iter().map(|(name, _)| (name.clone(), Portrait::default())).collect();
    portraits.iter_mut().for_each(|(name, portrait)| portrait.describe(&tokens(name), knowledge, false));
    for passage in passages {
        for (index, mention) in passage.mentions.iter().enumerate().filter(|(_, mention)| !mention.possessive) {
            let Some(portrait) = portraits.get_mut(&mention.name) else { continue };
            passage.pronoun(index).inspect(|sex| portrait.pronouns.add(*sex, 1.0));
            if !std::mem::replace(&mut portrait.introduced, true) {
                let descriptions = passage.descriptions(index);
                portrait.look.age = descriptions.into_iter().find_map(stated_age).or(portrait.look.age);
                descriptions.into_iter().for_each(|words| portrait.describe(words, knowledge, false));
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
    part_generations(&mut portraits, passages, knowledge);
    portraits
}

/// A parent or child whose age is not given is a generation from the other.
fn part_generations(portraits: &mut BTreeMap<String, Portrait>, passages: &[Passage], knowledge: &Knowledge) {
    let sex_of = |name: &str| portraits[name].look.sex;
    let ties: Vec<_> = passages.iter().flat_map(|passage| introduced(passage, &sex_of, knowledge)).collect();
    for (name, other, kin) in ties {
        let (parent, child) = match kin {
            Kin::Child => (name, other),
            Kin::Parent => (other, name),
            _ => continue,
        };
        let by_child = portraits[&child].look.age.map(|age| (age + GENERATION_YEARS).min(90.0));
        let elder = portraits[&parent].look.age.or(by_child).unwrap_or(50.0);
        for (name, age) in [(parent, elder), (child, (elder - GENERATION_YEARS).max(6.0))] {
            portraits.entry(name).or_default().look.age.get_or_insert(age);
        }
    }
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
            let is_a_person =
                (description.look.sex.is_some() || description.look.age.is_some()) && description.look.beard.is_none();
            if !(is_a_person && is_of_another(tokens, &hit.tokens)) {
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
