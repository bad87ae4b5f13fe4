//! Who is what to whom, from introductions and from the way people address each other.

use super::Reading;
use super::addressees::is_vocative;
use super::ages::Certainty;
use super::mentions::{Mention, pronoun_sex};
use super::passage::{Passage, ends_clause, is_among, is_determiner};
use super::people::People;
use crate::knowledge::{Description, Knowledge, Token, tokens};
use crate::script::{Script, Speech};
use crate::vocabulary::{Kin, OF_AGE, Relation, Sex};
use std::collections::BTreeSet;
use std::ops::Range;

const GENERATION_YEARS: f32 = 28.0;
/// A parent is at least this much older than the child.
const YOUNGEST_PARENT_YEARS: f32 = 14.0;
/// Between lovers who are further apart, "darling" is only fondness.
const WIDEST_MATCH_YEARS: f32 = 20.0;
/// The ages given to a parent of whom nothing is known, and the bounds of those that are worked out.
const USUAL_PARENT_YEARS: f32 = 50.0;
const OLDEST_GUESS_YEARS: f32 = 90.0;
const YOUNGEST_GUESS_YEARS: f32 = 6.0;
/// How many speeches before and after a call are searched for the one who is called.
const CALL_REACH: usize = 6;

/// What `other` is to `name`.
#[derive(Debug, Clone)]
pub struct Tie {
    pub name: String,
    pub other: String,
    pub kin: Kin,
    /// How many generations above `name` the other is.
    pub generations: i8,
    pub by_blood: bool,
    /// Where it is told, counted from 0.
    scene: usize,
}

impl Tie {
    fn new(name: &str, other: &str, kin: Kin, scene: usize) -> Self {
        let generations = i8::from(kin == Kin::Parent) - i8::from(kin == Kin::Child);
        Self { name: name.to_owned(), other: other.to_owned(), kin, generations, by_blood: kin.is_family(), scene }
    }

    fn worded(name: &str, other: &str, word: &Description, scene: usize) -> Self {
        let tie = Self::new(name, other, word.kin.unwrap_or_default(), scene);
        let generations = word.generations.unwrap_or(tie.generations);
        Self { generations, by_blood: tie.by_blood && !word.by_marriage, ..tie }
    }

    pub fn elder_and_younger(&self) -> [&str; 2] {
        if self.generations > 0 { [&self.other, &self.name] } else { [&self.name, &self.other] }
    }

    pub fn is_parenthood(&self) -> bool {
        matches!(self.kin, Kin::Parent | Kin::Child)
    }

    /// The least by which the elder is older. An uncle or a stepmother can be of any age.
    fn least_gap_years(&self) -> Option<f32> {
        let is_descent = self.is_parenthood() || self.generations.unsigned_abs() > 1;
        (is_descent && self.by_blood).then_some(YOUNGEST_PARENT_YEARS * f32::from(self.generations.unsigned_abs()))
    }
}

/// Gathers the ties that are written, those that introductions give, and the families that "Mum!" shows.
pub fn family_ties(people: &mut People, script: &Script, passages: &[Passage], knowledge: &Knowledge) {
    for (name, written) in &script.cast {
        let scene = people.portraits[name].scenes.first().copied().unwrap_or(0);
        for (other, relation) in &written.relations {
            let tie = script.own_name(other).map(|other| Tie::new(name, other, relation.kin, scene));
            people.ties.extend(tie);
        }
    }
    for passage in passages {
        introduce(people, passage, knowledge);
    }
    for (index, scene) in script.scenes.iter().enumerate() {
        let speeches: Vec<&Speech> = scene.speeches().map(|(_, speech)| speech).collect();
        for at in 0..speeches.len() {
            hear_calls(people, &speeches, at, index, knowledge);
        }
    }
    // Those whose ages are known give theirs to the others first.
    let mut ties = people.ties.clone();
    ties.sort_by_key(|tie| tie.elder_and_younger().iter().all(|name| people.is_guessed(name)));
    for tie in &ties {
        people.part_generations(tie);
    }
}

impl People {
    fn is_guessed(&self, name: &str) -> bool {
        self.timeline.certainty(name) == Certainty::Guessed
    }

    fn sex(&self, name: &str) -> Option<Sex> {
        self.portraits.get(name).filter(|portrait| !portrait.sex_is_guessed)?.look.sex
    }

    fn tie_between(&self, name: &str, other: &str) -> Option<&Tie> {
        self.ties.iter().find(|tie| tie.name == name && tie.other == other || tie.name == other && tie.other == name)
    }

    fn is_possible(&self, tie: &Tie, word: &Description) -> bool {
        let [elder, younger] = tie.elder_and_younger();
        let birth = |name| self.timeline.birth(name, tie.scene).filter(|_| !self.is_guessed(name));
        let age = |name| self.timeline.age(name, tie.scene).filter(|_| !self.is_guessed(name));
        let is_old_enough = tie.least_gap_years().is_none_or(|least| match (birth(elder), birth(younger)) {
            (Some(elder), Some(younger)) => younger - elder >= least,
            _ => age(elder).is_none_or(|years| years > least + 1.0),
        });
        let fits_sex = word.look.sex.zip(self.sex(&tie.other)).is_none_or(|(wanted, sex)| wanted == sex);
        is_old_enough && fits_sex && tie.name != tie.other
    }

    /// Whether somebody already has a parent of that sex, so that a call of "Mum" is not to a second.
    fn has_parent(&self, name: &str, sex: Option<Sex>) -> bool {
        let descents = self.ties.iter().filter(|tie| tie.is_parenthood() && tie.by_blood);
        descents.map(Tie::elder_and_younger).any(|[parent, child]| child == name && self.sex(parent) == sex)
    }

    fn accept(&mut self, tie: Tie, word: &Description) {
        if !self.is_possible(&tie, word) || self.tie_between(&tie.name, &tie.other).is_some() {
            return;
        }
        if let Some(portrait) = self.portraits.get_mut(&tie.other) {
            portrait.titles.extend(word.title.clone());
            if word.look.sex.is_some() {
                portrait.look.sex = word.look.sex;
                portrait.sex_is_guessed = false;
            }
        }
        self.ties.push(tie);
    }

    /// A parent or child whose age is not given is a generation from the other.
    fn part_generations(&mut self, tie: &Tie) {
        let Some(least) = tie.least_gap_years() else { return };
        let usual = GENERATION_YEARS * f32::from(tie.generations.unsigned_abs());
        let [elder, younger] = tie.elder_and_younger();
        let age = |name| self.timeline.age(name, tie.scene);
        let by_younger = age(younger).map(|years| (years + usual).min(OLDEST_GUESS_YEARS));
        let is_too_near = age(elder).zip(age(younger)).is_some_and(|(elder, younger)| elder - younger < least);
        let elder_years = match age(elder) {
            Some(years) if !(is_too_near && self.is_guessed(elder)) => years,
            _ => by_younger.unwrap_or(USUAL_PARENT_YEARS + usual - GENERATION_YEARS),
        };
        let by_elder = (elder_years - usual).max(YOUNGEST_GUESS_YEARS.min(elder_years - least)).max(1.0);
        let younger_years = age(younger).filter(|years| elder_years - years >= least).unwrap_or(by_elder);
        for (name, years) in [(elder, elder_years), (younger, younger_years)] {
            if self.is_guessed(name) {
                self.timeline.assume(name, tie.scene, years, Certainty::Described);
            }
        }
    }
}

fn kin_words<'a>(tokens: &[Token], knowledge: &'a Knowledge) -> Vec<(Range<usize>, &'a Description)> {
    let hits = knowledge.matchers.descriptions.find_among(tokens, |entry| knowledge.descriptions[entry].kin.is_some());
    hits.into_iter().map(|hit| (hit.tokens, &knowledge.descriptions[hit.entry])).collect()
}

/// "Ada and her elder brother BEN", or "BEN, 40, Ada's brother".
fn introduce(people: &mut People, passage: &Passage, knowledge: &Knowledge) {
    let mut relatives = BTreeSet::new();
    for (words, word) in kin_words(&passage.tokens, knowledge) {
        let Some((possessive, relative)) = relative_named(passage, &words) else { continue };
        let pronoun = passage.tokens[possessive].text.as_str();
        let earlier = passage.mentions.iter().rev().filter(|mention| mention.tokens.end <= possessive + 1);
        let may_own = |name: &&String| match pronoun {
            "his" | "her" => {
                !relatives.contains(name) && people.sex(name).is_none_or(|sex| Some(sex) == pronoun_sex(pronoun))
            }
            _ => true,
        };
        let is_pronoun = matches!(pronoun, "his" | "her" | "their");
        let owns = |mention: &&Mention| is_pronoun || mention.possessive && mention.tokens.end == possessive + 1;
        // "His brother, RAFE" opens an action line after a speech of his.
        let speaker = passage.last_speaker.iter().filter(|_| is_pronoun && pronoun != "their");
        let owners = earlier.filter(owns).map(|mention| &mention.name).chain(speaker).filter(may_own);
        let ties = owners.map(|owner| Tie::worded(owner, &relative.name, word, passage.scene));
        let possible = ties.filter(|tie| people.is_possible(tie, word));
        for tie in possible.take(if pronoun == "their" { 2 } else { 1 }).collect::<Vec<_>>() {
            people.accept(tie, word);
        }
        relatives.insert(&relative.name);
    }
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

/// Whoever is called "Mum" is a parent: the nearest speaker who can be.
fn hear_calls(people: &mut People, speeches: &[&Speech], at: usize, scene: usize, knowledge: &Knowledge) {
    let caller = &speeches[at].speaker;
    let tokens = tokens(&speeches[at].text());
    for (words, word) in kin_words(&tokens, knowledge) {
        if !word.kin.is_some_and(Kin::is_family) || !is_vocative(&tokens, &words) {
            continue;
        }
        let around = (1..=CALL_REACH).flat_map(|step| [at.checked_sub(step), Some(at + step)]).flatten();
        let speakers = around.filter_map(|near| speeches.get(near)).map(|speech| &speech.speaker);
        let written = &speeches[at].notes.to;
        let near = written.iter().chain(speakers.filter(|_| written.is_empty()));
        let ties = near.map(|other| Tie::worded(caller, other, word, scene));
        let mut ties: Vec<Tie> = ties.filter(|tie| people.is_possible(tie, word)).collect();
        let titles = |tie: &Tie| people.portraits.get(&tie.other).map(|portrait| &portrait.titles);
        let has_title = |tie: &Tie, title: &str| titles(tie).is_some_and(|titles| titles.contains(title));
        // "Father" is also what a priest is called.
        ties.retain(|tie| titles(tie).is_some() && !has_title(tie, "priest"));
        let is_known = |tie: &Tie| word.title.as_ref().is_some_and(|title| has_title(tie, title));
        let is_free = |tie: &Tie| people.tie_between(caller, &tie.other).is_none();
        let is_second_parent = word.kin == Some(Kin::Parent) && people.has_parent(caller, word.look.sex);
        let called = ties.iter().find(|tie| is_known(tie)).or(ties.iter().find(|tie| is_free(tie)));
        if let Some(tie) = called.filter(|_| !is_second_parent).cloned() {
            // Any old man may say "son", and any friend "brother": that makes them neither kin nor alike.
            let [elder, _] = tie.elder_and_younger();
            let is_loose = tie.generations <= 0;
            let is_a_parent = ["father", "mother"].iter().any(|title| people.portraits[elder].titles.contains(*title));
            if !is_loose || tie.generations == 0 || is_a_parent {
                people.accept(Tie { by_blood: tie.by_blood && (!is_loose || is_a_parent), ..tie }, word);
            }
        }
    }
}

/// Gives the cast its relations, each known both ways. One that is known already stays: a sister may say "darling".
pub fn relate(reading: &mut Reading, ties: &[Tie]) {
    for tie in ties {
        for (name, other, kin) in [(&tie.name, &tie.other, tie.kin), (&tie.other, &tie.name, tie.kin.inverse())] {
            if let Some(part) = reading.cast.iter_mut().find(|part| part.name == *name) {
                part.relations.entry(other.clone()).or_insert(Relation { kin, ..Relation::default() });
            }
        }
    }
}

/// Ties outside the family, which "sir" and "darling" show once it is known to whom they are said.
pub fn addressed(reading: &Reading, knowledge: &Knowledge) -> Vec<Tie> {
    let mut ties = Vec::new();
    for (scene, moment, line) in reading.lines() {
        let [addressee] = &moment.targets[..] else { continue };
        let tokens = tokens(&moment.text);
        let age = |name: &str| reading.part(name).map_or(0.0, |part| part.age_in(scene.number).years);
        for (_, word) in kin_words(&tokens, knowledge).into_iter().filter(|(words, _)| is_vocative(&tokens, words)) {
            let own_years = age(&line.speech.speaker);
            let other_years = age(addressee);
            let is_possible = match word.kin.unwrap_or_default() {
                Kin::Partner => {
                    own_years.min(other_years) >= OF_AGE && (own_years - other_years).abs() < WIDEST_MATCH_YEARS
                }
                Kin::Boss => other_years >= OF_AGE.min(own_years),
                kin => !kin.is_family(),
            };
            if is_possible {
                ties.push(Tie::worded(&line.speech.speaker, addressee, word, scene.number - 1));
            }
        }
    }
    ties
}
