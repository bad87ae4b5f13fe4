//! Which words of an action line are about the character that it names.

use super::ages::number_at;
use super::mentions::{Mention, Names, pronoun_sex};
use crate::knowledge::{Hit, Knowledge, Token, tokens};
use crate::script::{Content, Script};
use crate::vocabulary::Sex;
use std::collections::BTreeSet;
use std::ops::Range;

/// Longer runs of words are read in parts, so that the cost stays in proportion to the text.
pub const PASSAGE_WORDS: usize = 300;
/// An introduction runs for at most this many words after the name.
const INTRODUCTION_WORDS: usize = 18;
const COUNTS: [&str; 5] = ["two", "three", "four", "five", "six"];

const AFTER_AN_OBJECT: [&str; 22] = [
    "a", "an", "the", "and", "to", "in", "on", "up", "down", "out", "off", "away", "with", "for", "from", "into", "as",
    "at", "by", "go", "his", "over",
];

pub struct Pronoun {
    pub sex: Sex,
    pub is_reflexive: bool,
    pub is_possessive: bool,
    /// Whether it comes only after the sentence that has the name.
    pub is_later: bool,
}

/// An action line. Its methods take the index of a mention.
pub struct Passage {
    pub tokens: Vec<Token>,
    pub mentions: Vec<Mention>,
    /// For each token, whether it is one that describes people.
    describes: Vec<bool>,
    /// Counted from 0.
    pub scene: usize,
    pub last_speaker: Option<String>,
    /// Whether the scene's last line has been said.
    pub is_after_dialogue: bool,
    /// The mentions that are a character's first.
    introductions: Vec<usize>,
    /// The sex of each person whom it calls by a noun alone: "a waitress".
    pub extras: Vec<Sex>,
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
        let mut introduced = BTreeSet::new();
        for (index, scene) in script.scenes.iter().enumerate() {
            let mut last_speaker = None;
            let mut lines_left = scene.speeches().count();
            for unit in &scene.units {
                if let Content::Speech(speech) = &unit.content {
                    last_speaker = Some(speech.speaker.clone());
                    lines_left -= 1;
                }
                let Content::Action(text) = &unit.content else { continue };
                for words in text.split_whitespace().collect::<Vec<_>>().chunks(PASSAGE_WORDS) {
                    let mut passage = Self::new(&words.join(" "), index, names, knowledge);
                    passage.last_speaker = last_speaker.clone();
                    passage.is_after_dialogue = last_speaker.is_some() && lines_left == 0;
                    for (at, mention) in passage.mentions.iter().enumerate() {
                        if !mention.possessive && introduced.insert(mention.name.clone()) {
                            passage.introductions.push(at);
                        }
                    }
                    passages.push(passage);
                }
            }
        }
        passages
    }

    fn new(text: &str, scene: usize, names: &Names, knowledge: &Knowledge) -> Self {
        let tokens = tokens(text);
        let counts_years = |at: usize| {
            let unit = number_at(&tokens, at).and_then(|(_, end)| tokens.get(end));
            unit.is_some_and(|unit| is_among(unit, &["year", "years"]))
        };
        let mut describes: Vec<bool> = (0..tokens.len()).map(counts_years).collect();
        let hits = knowledge.matchers.descriptions.find_among(&tokens, |entry| !knowledge.descriptions[entry].name);
        for hit in &hits {
            describes[hit.tokens.clone()].fill(true);
        }
        let mentions = names.find(text, &tokens);
        for mention in &mentions {
            describes[mention.tokens.clone()].fill(false);
        }
        let is_extra = |hit: &&Hit| {
            mentions
                .iter()
                .all(|mention| !mention.tokens.contains(&hit.tokens.end) && !mention.tokens.contains(&hit.tokens.start))
        };
        let extras =
            hits.iter().filter(is_extra).filter_map(|hit| knowledge.descriptions[hit.entry].look.sex).collect();
        let introductions = Vec::new();
        Self { tokens, mentions, describes, scene, last_speaker: None, is_after_dialogue: false, introductions, extras }
    }

    pub fn introduces(&self, index: usize) -> bool {
        self.introductions.contains(&index)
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
        let name = &self.mentions[index].tokens;
        let opening = self.sentence(index).start;
        let start = (opening..name.start).rev().take_while(|at| self.describes[*at]).last().unwrap_or(name.start);
        let determiner =
            self.tokens[opening..start].iter().rposition(is_determiner).map(|at| &self.tokens[opening + at]);
        // Across a comma they may be the last person's ("ADA, a nurse, BEN"), or end a clause of their own.
        let is_first = self.neighbours(index).next() == Some(index);
        let is_apposed = ends_clause(&self.tokens, name) || self.tokens[name.end].text == "and";
        let carries = is_apposed && (is_first || determiner.is_some_and(is_possessive));
        if carries || !self.tokens[name.start].opens_clause { start..name.start } else { name.start..name.start }
    }

    /// A short phrase that opens the sentence and stands for the name after it: "The dishwasher, OMAR".
    pub fn apposition(&self, index: usize) -> &[Token] {
        const MOST_WORDS: usize = 4;
        let name = self.mentions[index].tokens.start;
        let words = &self.tokens[self.sentence(index).start..name];
        let is_one = words.first().is_some_and(is_determiner)
            && words.len() <= MOST_WORDS
            && self.tokens[name].opens_clause
            && self.neighbours(index).next() == Some(index);
        if is_one { words } else { &[] }
    }

    /// From the name up to the next person's description or name.
    fn after(&self, index: usize) -> Range<usize> {
        let end = self.mentions[index].tokens.end;
        let next = (index + 1..self.mentions.len()).find(|next| !self.mentions[*next].possessive);
        end..next.map_or(self.tokens.len(), |next| self.lead(next).start.max(end))
    }

    /// The first pronoun that seems to be this character's.
    pub fn pronoun(&self, index: usize) -> Option<Pronoun> {
        let sentence = self.sentence(index);
        let mut earlier = self.neighbours(index).take_while(|other| *other < index);
        let is_first = earlier.all(|other| self.mentions[other].name == self.mentions[index].name);
        // "his" and "her" may be somebody's who was named before. "Hugs her" is always somebody else.
        let is_own = |at: &usize| match self.tokens[*at].text.as_str() {
            "he" | "she" | "he's" | "she's" | "himself" | "herself" => true,
            "his" | "her" => {
                let owned = self.tokens.get(at + 1).filter(|next| !next.opens_clause);
                is_first && sentence.contains(at) && owned.is_some_and(|next| !is_among(next, &AFTER_AN_OBJECT))
            }
            _ => false,
        };
        let at = self.after(index).find(is_own)?;
        let word = self.tokens[at].text.as_str();
        Some(Pronoun {
            sex: pronoun_sex(word)?,
            is_reflexive: word.ends_with("self") && sentence.contains(&at),
            is_possessive: matches!(word, "his" | "her"),
            is_later: !sentence.contains(&at),
        })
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
