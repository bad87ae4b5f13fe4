//! What a script says of its people, in their names and their introductions.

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
            let next = mentions[index + 1..]
                .iter()
                .find(|next| !next.possessive)
                .map_or(tokens.len(), |next| next.tokens.start.max(mention.tokens.end));
            let after = &tokens[mention.tokens.end..next];
            let sentence_end =
                |from: usize| from + tokens[from..].iter().take_while(|token| !token.opens_sentence).count();
            let sentence = tokens[..=mention.tokens.start].iter().rposition(|token| token.opens_sentence).unwrap_or(0)
                ..sentence_end(mention.tokens.end);
            let alone =
                mentions.iter().all(|other| other.name == mention.name || !sentence.contains(&other.tokens.start));
            // "his" and "her" are too often somebody else's, where there is somebody else.
            let own = |(at, token): &(usize, &Token)| match token.text.as_str() {
                "he" | "she" | "himself" | "herself" => true,
                "him" => false,
                _ => alone && sentence.contains(&(mention.tokens.end + at)),
            };
            let sex = after.iter().enumerate().filter(own).find_map(|(_, token)| pronoun_sex(&token.text));
            sex.inspect(|sex| portrait.pronouns.add(*sex, 1.0));
            if !std::mem::replace(&mut portrait.introduced, true) {
                let length = after.iter().take(INTRODUCTION_WORDS).take_while(|token| !token.opens_sentence).count();
                let is_run_on = length == after.len() && tokens.get(next).is_some_and(|token| !token.opens_sentence);
                let length = if is_run_on { before_another(after) } else { length };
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
            let is_a_person =
                (description.look.sex.is_some() || description.look.age.is_some()) && description.look.beard.is_none();
            if !(is_a_person && is_of_another(&tokens[..hit.tokens.start])) {
                self.look = self.look.or(&description.look);
                self.personality = self.personality.or(&description.personality);
            }
        }
    }
}

fn is_possessive(token: &Token) -> bool {
    ["his", "her", "their"].contains(&token.text.as_str()) || token.text.ends_with("'s")
}

fn is_determiner(token: &Token) -> bool {
    ["a", "an", "the", "another"].contains(&token.text.as_str()) || is_possessive(token)
}

/// How many of the words that run up to another name are not about its owner, as those of "and old Alf" are.
fn before_another(words: &[Token]) -> usize {
    let starts_theirs = |at: &usize| is_possessive(&words[*at]) || words[*at].text == "and";
    (0..words.len()).rev().take(3).find(starts_theirs).unwrap_or(words.len())
}

/// Whether a person named after these words is somebody else: "sits with her father", "watches the old woman".
fn is_of_another(before: &[Token]) -> bool {
    let joins = |token: &Token| ["with", "at", "to", "beside", "from", "opposite"].contains(&token.text.as_str());
    let links = |token: &Token| ["is", "was", "in", "of"].contains(&token.text.as_str());
    let is_an_object = |at: usize| at > 0 && !before[at].opens_clause && !links(&before[at - 1]);
    before.iter().any(joins) || before.iter().rposition(is_determiner).is_some_and(is_an_object)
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
