//! Each character's sex: from the words that describe them, else from pronouns across the script, else by first name.

use super::mentions::{Names, pronoun_sex};
use super::passage::{Passage, Pronoun, ends_clause, is_among};
use super::people::Portrait;
use crate::knowledge::{Token, tokens};
use crate::script::Script;
use crate::vocabulary::{Sex, VariantArray, Weights, plain_words};
use std::collections::{BTreeMap, BTreeSet};

// What each kind of evidence counts for.
const FIRST_NAME: f32 = 1.5;
/// A pronoun that can be nobody else's.
const SURE_PRONOUN: f32 = 2.0;
/// One that somebody else in the scene would fit too.
const DOUBTFUL_PRONOUN: f32 = 0.4;
/// One that opens an action line, with no name before it.
const LOOSE_PRONOUN: f32 = 0.3;
/// Each that nobody in its scene fits, and all such together, which never outweigh a first name.
const UNCLAIMED_PRONOUN: f32 = 0.35;
const UNCLAIMED_PRONOUNS: f32 = 1.3;
/// "Both men", for each speaker in the scene.
const GROUP_NOUN: f32 = 0.5;
/// "Mrs. Quill", in anybody's line.
const COURTESY_TITLE: f32 = 2.0;

/// "The boy", in a scene with just one person of whom nothing else is known.
const NOUN_IN_THE_SCENE: f32 = 0.2;
/// How a first name ends, which counts only where nothing else does.
const NAME_ENDING: f32 = 0.1;

struct Tally<'a> {
    portraits: &'a BTreeMap<String, Portrait>,
    /// Those who speak or are named in each scene.
    people: &'a [Vec<&'a str>],
    /// For each scene, the sexes of the people whom its action calls only by a noun: "a waitress".
    extras: Vec<Weights<Sex>>,
    votes: BTreeMap<String, Weights<Sex>>,
    /// Those who have been named, or have spoken, so far.
    met: BTreeSet<String>,
    /// The scene and the sex of each person so far who is called only by a noun.
    met_extras: Vec<(usize, Sex)>,
}

pub fn decide(
    portraits: &mut BTreeMap<String, Portrait>,
    script: &Script,
    passages: &[Passage],
    people: &[Vec<&str>],
    names: &Names,
) {
    let mut extras = vec![Weights::default(); people.len()];
    for passage in passages {
        for sex in &passage.extras {
            extras[passage.scene].add(*sex, 1.0);
        }
    }
    let mut tally =
        Tally { portraits, people, extras, votes: BTreeMap::new(), met: BTreeSet::new(), met_extras: Vec::new() };
    for passage in passages {
        tally.read_action(passage);
    }
    for (index, scene) in script.scenes.iter().enumerate() {
        for (_, speech) in scene.speeches() {
            for (_, aside) in &speech.asides {
                tally.read_aside(aside, &speech.speaker, index);
            }
            tally.read_titles(&speech.text(), names);
        }
    }
    for (name, portrait) in tally.portraits {
        let signs = [(portrait.sex_by_name, FIRST_NAME), (sex_by_ending(names.in_full(name)), NAME_ENDING)];
        signs.into_iter().for_each(|(sex, weight)| sex.into_iter().for_each(|sex| tally.vote(name, sex, weight)));
    }
    for (people, extras) in people.iter().zip(tally.extras.clone()) {
        let mut unknown = people.iter().filter(|name| Sex::VARIANTS.iter().all(|sex| tally.lean_to(name, *sex) == 0.0));
        if let (Some(name), None, Some((sex, _))) = (unknown.next(), unknown.next(), extras.strongest()) {
            tally.vote(name, sex, NOUN_IN_THE_SCENE);
        }
    }
    for passages in passages.chunk_by(|a, b| a.scene == b.scene) {
        Sex::VARIANTS.iter().for_each(|sex| _ = tally.find_somebody_for(*sex, passages));
    }
    let mut votes = tally.votes;
    for (name, portrait) in portraits {
        let votes = votes.remove(name).unwrap_or_default();
        portrait.sex_is_guessed = portrait.look.sex.is_none() && votes.peak() < FIRST_NAME;
        portrait.look.sex = portrait.look.sex.or(votes.strongest().map(|(sex, _)| sex));
    }
}

impl Tally<'_> {
    fn vote(&mut self, name: &str, sex: Sex, weight: f32) {
        self.votes.entry(name.to_owned()).or_default().add(sex, weight);
    }

    fn seems(&self, name: &str) -> Option<Sex> {
        self.portraits.get(name).and_then(|portrait| portrait.look.sex.or(portrait.sex_by_name))
    }

    /// By how much the signs so far are for a sex, or against it.
    fn lean_to(&self, name: &str, sex: Sex) -> f32 {
        match (self.portraits.get(name).and_then(|portrait| portrait.look.sex), self.votes.get(name)) {
            (Some(described), _) if described == sex => f32::INFINITY,
            (Some(_), _) => f32::NEG_INFINITY,
            (None, votes) => votes.map_or(0.0, |votes| 2.0 * votes.get(sex) - votes.total()),
        }
    }

    /// A scene that keeps saying "she" has a woman in it: whoever is least surely a man.
    fn find_somebody_for(&mut self, sex: Sex, passages: &[Passage]) -> Option<()> {
        let scene = passages.first()?.scene;
        let words = passages.iter().flat_map(|passage| &passage.tokens);
        let pronouns = words.filter(|token| pronoun_sex(&token.text) == Some(sex)).count();
        let leanings = self.people[scene].iter().map(|name| (*name, self.lean_to(name, sex)));
        let (name, lean) = leanings.max_by(|a, b| a.1.total_cmp(&b.1))?;
        if pronouns > 1 && lean <= 0.0 && self.extras[scene].get(sex) == 0.0 {
            self.vote(name, sex, (pronouns as f32 * UNCLAIMED_PRONOUN).min(UNCLAIMED_PRONOUNS));
        }
        Some(())
    }

    /// Whether the scene has somebody besides `name` who is of that sex, or may be.
    fn has_another(&self, scene: usize, name: &str, sex: Sex) -> bool {
        let fits = |other: &&str| *other != name && self.seems(other).is_none_or(|seems| seems == sex);
        self.extras[scene].get(sex) > 0.0 || self.people[scene].iter().any(fits)
    }

    fn read_action(&mut self, passage: &Passage) {
        let scene = passage.scene;
        self.met_extras.extend(passage.extras.iter().map(|sex| (scene, *sex)));
        for (index, mention) in passage.mentions.iter().enumerate().filter(|(_, mention)| !mention.possessive) {
            let Some(Pronoun { sex, is_reflexive, is_possessive, is_later }) = passage.pronoun(index) else { continue };
            // Where somebody is introduced, the words that follow are about them.
            let mut earlier = passage.mentions[..index].iter().map(|earlier| &earlier.name);
            let is_known_to_fit = |other: &&str| {
                *other != mention.name
                    && self.met.contains(*other)
                    && (self.seems(other) == Some(sex) || self.lean_to(other, sex) > 0.0)
            };
            let has_rival = earlier.any(|other| self.seems(other) == Some(sex))
                || passage.extras.contains(&sex)
                || is_possessive && passage.last_speaker.is_some()
                || is_later && self.people[scene].iter().any(is_known_to_fit);
            let is_sure =
                is_reflexive || passage.introduces(index) && !has_rival || !self.has_another(scene, &mention.name, sex);
            self.vote(&mention.name, sex, if is_sure { SURE_PRONOUN } else { DOUBTFUL_PRONOUN });
        }
        let unnamed =
            &passage.tokens[..passage.mentions.first().map_or(passage.tokens.len(), |first| first.tokens.start)];
        if let Some(sex) = unnamed.iter().find(|token| is_subject(token)).and_then(|token| pronoun_sex(&token.text)) {
            // It is nobody whom the scene has yet to introduce.
            let is_met = |name: &&&str| {
                self.met.contains(**name) || self.portraits.get(**name).is_none_or(|it| it.introduced_in != Some(scene))
            };
            let fits = |name: &&&str| self.seems(name).is_none_or(|seems| seems == sex);
            let fitting: Vec<&&str> = self.people[scene].iter().filter(is_met).filter(fits).collect();
            if let ([name], true) = (&fitting[..], !self.met_extras.contains(&(scene, sex))) {
                self.vote(name, sex, LOOSE_PRONOUN);
            }
        }
        self.met
            .extend(passage.mentions.iter().map(|mention| mention.name.clone()).chain(passage.last_speaker.clone()));
        if let Some(sex) = passage.tokens.array_windows().find_map(sex_of_all) {
            for name in &self.people[scene] {
                self.vote(name, sex, GROUP_NOUN);
            }
        }
    }

    /// "(to herself)", "(rubbing his eyes)".
    fn read_aside(&mut self, aside: &str, speaker: &str, scene: usize) {
        let words = plain_words(aside);
        for (at, word) in words.iter().enumerate() {
            let Some(sex) = pronoun_sex(word) else { continue };
            if word.ends_with("self") {
                self.vote(speaker, sex, SURE_PRONOUN);
            } else if word == "his" || word == "her" && at + 1 < words.len() {
                let is_sure = !self.has_another(scene, speaker, sex);
                self.vote(speaker, sex, if is_sure { SURE_PRONOUN } else { DOUBTFUL_PRONOUN / 2.0 });
            }
        }
    }

    fn read_titles(&mut self, text: &str, names: &Names) {
        let words = tokens(text);
        for mention in names.find(text, &words) {
            let sex = match words[..mention.tokens.start].last().map(|title| title.text.as_str()) {
                Some("mr" | "mister" | "uncle") => Sex::Male,
                Some("mrs" | "ms" | "aunt" | "auntie") => Sex::Female,
                _ => continue,
            };
            // Mrs. Quill may be the wife of QUILL, so she counts only where she is called.
            if !words[mention.tokens.start].opens_clause && ends_clause(&words, &mention.tokens) {
                let is_called = words[mention.tokens.start - 1].opens_clause;
                self.vote(&mention.name, sex, if is_called { COURTESY_TITLE } else { DOUBTFUL_PRONOUN });
            }
        }
    }
}

fn sex_by_ending(name: &str) -> Option<Sex> {
    // The word before the surname, which passes over any title.
    let words = plain_words(name);
    let first = words.get(words.len().saturating_sub(2))?;
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| first.ends_with(ending));
    let is_male = ends_in(&["o", "us", "iah", "ald", "bert", "ard", "mund", "ick"]);
    let is_female = ends_in(&["a", "ette", "elle", "ine", "beth", "lyn"]);
    is_male.then_some(Sex::Male).or(is_female.then_some(Sex::Female))
}

fn is_subject(token: &Token) -> bool {
    is_among(token, &["he", "she", "he's", "she's"])
}

/// "The men" and "both women" speak of everybody there.
fn sex_of_all([first, second]: &[Token; 2]) -> Option<Sex> {
    match (first.text.as_str(), second.text.as_str()) {
        ("the" | "both" | "two", "men" | "boys" | "brothers") => Some(Sex::Male),
        ("the" | "both" | "two", "women" | "girls" | "sisters") => Some(Sex::Female),
        _ => None,
    }
}
