//! What speaks for and against each listener as the one to whom a line is said.

use super::vocatives::{forms_of_address, is_vocative};
use crate::knowledge::{AddressSign as Sign, Knowledge, Token, tokens};
use crate::reading::CastMember;
use crate::reading::mentions::Names;
use crate::script::{Content, Scene};
use crate::vocabulary::{Kin, Sex, Weights, plain_words};
use std::collections::BTreeSet;

/// How many lines before and after a line bear on it.
const REACH_LINES: usize = 12;
/// Words are alike if this many first letters are, and shorter ones are too common to be an echo.
const STEM_LETTERS: usize = 5;
const SHORTEST_ECHO_LETTERS: usize = 4;
const NICKNAME_LETTERS: usize = 3;
const YOU: [&str; 8] = ["you", "your", "yours", "yourself", "you're", "you've", "you'll", "you'd"];
const HE: [&str; 6] = ["he", "him", "his", "he's", "he'll", "he'd"];
const SHE: [&str; 6] = ["she", "her", "hers", "she's", "she'll", "she'd"];
const EMPTY_WORDS: [&str; 12] =
    ["that", "that's", "this", "what", "have", "with", "don't", "they", "there", "just", "it's", "we're"];

/// A line, with the action that leads up to it.
pub struct Turn {
    pub speaker: String,
    /// Known once the line is addressed.
    pub addressee: Option<String>,
    /// Those who have come in since the line before.
    pub entered: Vec<String>,
    tokens: Vec<Token>,
    stems: BTreeSet<String>,
    has_question: bool,
    ends_in_question: bool,
    named: Vec<String>,
    aside: Vec<String>,
    action: Vec<String>,
    in_action: Vec<String>,
}

fn has_any<'a>(words: impl IntoIterator<Item = &'a String>, wanted: &[&str]) -> bool {
    words.into_iter().any(|word| wanted.contains(&word.as_str()))
}

fn pronouns(sex: Sex) -> &'static [&'static str] {
    if sex == Sex::Male { &HE } else { &SHE }
}

impl Turn {
    /// One for each of the scene's speeches.
    pub fn all(scene: &Scene, names: &Names) -> Vec<Self> {
        let named_in = |text: &str| names.find(text, &tokens(text)).into_iter().map(|mention| mention.name).collect();
        let mut turns = Vec::new();
        let mut action = String::new();
        for unit in &scene.units {
            let speech = match &unit.content {
                Content::Speech(speech) => speech,
                Content::Action(text) => {
                    action = action + " " + text;
                    continue;
                }
                Content::Staging(_) => continue,
            };
            let text = speech.text();
            let tokens = tokens(&text);
            let words = tokens.iter().map(|token| token.text.as_str());
            let telling = words.filter(|word| {
                word.len() >= SHORTEST_ECHO_LETTERS && !EMPTY_WORDS.contains(word) && !YOU.contains(word)
            });
            turns.push(Self {
                speaker: speech.speaker.clone(),
                addressee: None,
                entered: Vec::new(),
                stems: telling.map(|word| word.chars().take(STEM_LETTERS).collect()).collect(),
                tokens,
                has_question: text.contains('?'),
                ends_in_question: text.ends_with('?'),
                named: named_in(&text),
                aside: speech.asides.iter().flat_map(|(_, aside)| plain_words(aside)).collect(),
                action: plain_words(&action),
                in_action: named_in(&action),
            });
            action.clear();
        }
        turns
    }

    fn says(&self, wanted: &[&str]) -> bool {
        has_any(self.tokens.iter().map(|token| &token.text), wanted)
    }

    fn is_to(&self, name: &str) -> bool {
        self.addressee.as_deref() == Some(name)
    }
}

/// A line among its neighbours.
pub struct Exchange<'a> {
    turn: &'a Turn,
    /// The nearest first, as is `after`.
    before: Vec<&'a Turn>,
    after: Vec<&'a Turn>,
    speaker: &'a CastMember,
    listeners: &'a [&'a CastMember],
    knowledge: &'a Knowledge,
}

/// The signs of one listener, as they are gathered.
#[derive(Default)]
struct Signs(Weights<Sign>);

impl Signs {
    fn note(&mut self, sign: Sign, holds: bool) {
        if holds {
            self.0.set(sign, 1.0);
        }
    }

    /// The share of some lines that something is true of, drawn towards 0 where they are few.
    fn share<'a>(
        &mut self,
        sign: Sign,
        turns: impl Iterator<Item = &'a &'a Turn> + Clone,
        holds: impl Fn(&Turn) -> bool,
    ) {
        self.0.set(sign, turns.clone().filter(|turn| holds(turn)).count() as f32 / (turns.count() + 1) as f32);
    }
}

impl<'a> Exchange<'a> {
    pub fn new(
        turns: &'a [Turn],
        index: usize,
        speaker: &'a CastMember,
        listeners: &'a [&'a CastMember],
        knowledge: &'a Knowledge,
    ) -> Self {
        let before = turns[..index].iter().rev().take(REACH_LINES).collect();
        let after = turns[index + 1..].iter().take(REACH_LINES).collect();
        Self { turn: &turns[index], before, after, speaker, listeners, knowledge }
    }

    pub fn signs_of(&self, listener: &CastMember) -> Weights<Sign> {
        let mut signs = Signs::default();
        self.by_turns(&listener.name, &mut signs);
        self.by_earlier_addressees(&listener.name, &mut signs);
        self.by_words(listener, &mut signs);
        self.by_action(listener, &mut signs);
        signs.0
    }

    /// The line of another speaker that is nearest, or next nearest, if it is this listener's.
    fn nearest(&self, turns: &[&'a Turn], place: usize, name: &str) -> Option<&'a Turn> {
        let mut others = turns.iter().filter(|turn| turn.speaker != self.speaker.name);
        others.nth(place).filter(|turn| turn.speaker == name).copied()
    }

    fn by_turns(&self, name: &str, signs: &mut Signs) {
        let last = self.nearest(&self.before, 0, name);
        let next = self.nearest(&self.after, 0, name);
        let nearness =
            |turns: &[&Turn]| turns.iter().position(|turn| turn.speaker == name).map(|gap| 1.0 / (gap + 1) as f32);
        let cuts_in = self.before.iter().take(2).all(|turn| turn.speaker != self.speaker.name);
        let echoes = |turns: &[&Turn]| {
            turns.iter().take(2).any(|turn| turn.speaker == name && !turn.stems.is_disjoint(&self.turn.stems))
        };
        signs.note(Sign::SpokeLast, last.is_some());
        signs.note(Sign::SpokeLastButOne, self.nearest(&self.before, 1, name).is_some());
        signs.0.set(Sign::SpokeLately, nearness(&self.before).unwrap_or(0.0));
        signs.note(Sign::SpeaksNext, next.is_some());
        signs.note(Sign::SpeaksNextButOne, self.nearest(&self.after, 1, name).is_some());
        signs.0.set(Sign::SpeaksSoon, nearness(&self.after).unwrap_or(0.0));
        signs.note(Sign::SpeaksBeforeAndAfter, last.is_some() && next.is_some());
        signs.share(Sign::SpeaksMuch, self.before.iter().chain(&self.after), |turn| turn.speaker == name);
        signs.note(Sign::HasNotSpoken, nearness(&self.before).is_none());
        signs.note(Sign::IsCutInOn, last.is_some() && cuts_in);
        signs.note(Sign::AnswersCutIn, next.is_some() && cuts_in);
        signs.note(Sign::AskedQuestion, last.is_some_and(|turn| turn.has_question));
        signs.note(Sign::AnswersQuestion, next.is_some() && self.turn.ends_in_question);
        signs.note(Sign::SaidYou, last.is_some_and(|turn| turn.says(&YOU)));
        signs.note(Sign::AnswersYou, next.is_some() && self.turn.says(&YOU));
        signs.note(Sign::SpokeBeforeAction, last.is_some() && !self.turn.action.is_empty());
        signs.note(Sign::SpeaksAfterAction, next.is_some_and(|turn| !turn.action.is_empty()));
        signs.note(Sign::IsEchoed, echoes(&self.before));
        signs.note(Sign::Echoes, echoes(&self.after));
    }

    fn by_earlier_addressees(&self, name: &str, signs: &mut Signs) {
        let speaker = &self.speaker.name;
        let last = self.before.first();
        let own = self.before.iter().filter(|turn| turn.speaker == *speaker);
        let theirs = self.before.iter().filter(|turn| turn.speaker == name);
        signs.note(Sign::AddressedSpeaker, last.is_some_and(|turn| turn.speaker == name && turn.is_to(speaker)));
        signs.share(Sign::OftenAddressesSpeaker, theirs, |turn| turn.is_to(speaker));
        signs.note(Sign::WasJustAddressed, last.is_some_and(|turn| turn.is_to(name)));
        signs.note(Sign::WasLastAddressed, own.clone().next().is_some_and(|turn| turn.is_to(name)));
        signs.share(Sign::IsOftenAddressed, own, |turn| turn.is_to(name));
    }

    fn by_words(&self, listener: &CastMember, signs: &mut Signs) {
        let turn = self.turn;
        let is_third = turn.says(pronouns(listener.sex));
        let is_only_one = self.listeners.iter().filter(|other| other.sex == listener.sex).count() == 1;
        signs.note(Sign::IsNamed, turn.named.contains(&listener.name));
        signs.note(Sign::FitsThirdPerson, is_third);
        signs.note(Sign::AloneFitsThirdPerson, is_third && is_only_one);
        signs.note(
            Sign::SpokeLastAndFitsThirdPerson,
            is_third && self.nearest(&self.before, 0, &listener.name).is_some(),
        );
        signs.note(
            Sign::FitsParenthetical,
            has_any(&turn.aside, &pronouns(listener.sex)[1..2]) && listener.sex != self.speaker.sex,
        );
        let kin = self.speaker.relations.get(&listener.name).map(|relation| relation.kin);
        for word in forms_of_address(&turn.tokens, self.knowledge) {
            if word.look.sex.is_some_and(|sex| sex != listener.sex) {
                signs.0.set(Sign::FitsFormOfAddress, -1.0);
            } else if word.look.sex.is_some()
                || word.kin == Some(Kin::Partner) && matches!(kin, Some(Kin::Partner | Kin::Child))
            {
                signs.0.set(Sign::FitsFormOfAddress, 1.0);
            }
        }
        let opening: String = listener.name.to_lowercase().chars().take(NICKNAME_LETTERS).collect();
        let is_nickname =
            |at: usize| turn.tokens[at].text.starts_with(&opening) && is_vocative(&turn.tokens, &(at..at + 1));
        signs.note(Sign::FitsNickname, opening.len() >= NICKNAME_LETTERS && (0..turn.tokens.len()).any(is_nickname));
    }

    fn by_action(&self, listener: &CastMember, signs: &mut Signs) {
        let Turn { action, in_action, entered, .. } = self.turn;
        let name = &listener.name;
        let is_in_action = in_action.contains(name);
        let is_known = |turn: &&Turn| turn.speaker == *name || turn.in_action.contains(name);
        signs.note(Sign::IsInAction, is_in_action);
        signs.note(Sign::OpensAction, in_action.first() == Some(name));
        signs.note(Sign::IsInActionWithSpeaker, is_in_action && in_action.contains(&self.speaker.name));
        signs.note(
            Sign::FitsPronounInAction,
            has_any(action, pronouns(listener.sex)) && listener.sex != self.speaker.sex,
        );
        signs.note(Sign::OpensActionAfter, self.after.first().is_some_and(|turn| turn.in_action.first() == Some(name)));
        signs.note(Sign::HasJustEntered, entered.contains(name));
        signs.note(Sign::IsUnintroduced, !is_in_action && !self.before.iter().any(is_known));
    }
}
