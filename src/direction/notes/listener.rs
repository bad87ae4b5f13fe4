//! What every pass over a note shares: its occasion, what is understood so far, and what single words stand for.

use super::{Occasion, UnderstoodNote};
use crate::knowledge::{Context, Hit, Knowledge, Sign, Token, Understood, tokens};
use crate::reading::{CastMember, pronoun_sex};
use crate::script::Speech;
use crate::vocabulary::plain_words;
use std::ops::Range;

const OPENING_QUOTES: [char; 5] = ['"', '\'', '“', '‘', '*'];
const CLOSING_QUOTES: [char; 5] = ['"', '\'', '”', '’', '*'];

pub struct Listener<'a> {
    pub occasion: Occasion<'a>,
    pub knowledge: &'a Knowledge,
    pub answer: Option<usize>,
    pub note: UnderstoodNote,
    /// Plain notes that unknown wording came near to.
    pub near_misses: Vec<String>,
    /// The note speaks to the actor as "you", and so "he" or "she" is somebody else.
    pub says_you: bool,
    /// The note's space-separated words, as they were typed.
    typed: Vec<String>,
    /// Which of those lie within quotation marks.
    quoted: Vec<bool>,
}

pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

fn quoted_words(typed: &[String]) -> Vec<bool> {
    let mut quoted = vec![false; typed.len()];
    let mut opened = None;
    for (index, word) in typed.iter().enumerate() {
        if word.starts_with(OPENING_QUOTES) {
            opened = Some(index);
        }
        let closes = word.trim_end_matches(['.', ',', ';', ':', '!', '?', ')']).ends_with(CLOSING_QUOTES);
        if let Some(first) = opened.take_if(|_| closes) {
            quoted[first..=index].fill(true);
        }
    }
    quoted
}

impl<'a> Listener<'a> {
    pub fn new(text: &str, answer: Option<usize>, occasion: Occasion<'a>) -> (Self, Vec<Token>) {
        // However a dash is typed, it parts clauses.
        let text = ["—", "–", "--", " - "].iter().fold(text.to_owned(), |text, dash| text.replace(dash, "; "));
        let typed: Vec<String> = text.split_whitespace().map(str::to_owned).collect();
        let words = tokens(&text);
        let listener = Self {
            says_you: words.iter().any(super::others::is_own),
            occasion,
            knowledge: occasion.knowledge,
            answer,
            note: UnderstoodNote::default(),
            near_misses: Vec::new(),
            quoted: quoted_words(&typed),
            typed,
        };
        (listener, words)
    }

    pub fn is_quoted(&self, word: &Token) -> bool {
        self.quoted[word.word]
    }

    pub fn is_capitalised(&self, word: &Token) -> bool {
        self.typed[word.word].contains(char::is_uppercase)
    }

    /// Where any of the signs stands. Of two that overlap, the longer counts.
    pub fn signs(&self, words: &[Token], wanted: &[Sign]) -> Vec<(Sign, Range<usize>)> {
        let sign_of = |entry: usize| self.knowledge.signposts[entry].sign;
        let hits = self.knowledge.matchers.signposts.find_among(words, |entry| wanted.contains(&sign_of(entry)));
        hits.into_iter().map(|hit| (sign_of(hit.entry), hit.tokens)).collect()
    }

    /// The signs that are neither quoted nor part of a longer phrase, as "over the" is of "over the moon".
    pub fn free_signs(&self, words: &[Token], wanted: &[Sign]) -> Vec<(Sign, Range<usize>)> {
        let phrases = self.phrase_hits(words);
        let is_free = |sign: &Range<usize>| {
            let reaches_beyond = |phrase: &Range<usize>| phrase.start < sign.start || phrase.end > sign.end;
            let is_in_phrase = phrases.iter().any(|hit| overlap(&hit.tokens, sign) && reaches_beyond(&hit.tokens));
            !is_in_phrase && !self.is_quoted(&words[sign.start])
        };
        self.signs(words, wanted).into_iter().filter(|(_, range)| is_free(range)).collect()
    }

    pub fn has(&self, words: &[Token], sign: Sign) -> bool {
        !self.signs(words, &[sign]).is_empty()
    }

    /// The phrasebook's phrases, modifiers among them.
    pub fn phrase_hits(&self, words: &[Token]) -> Vec<Hit> {
        let mut hits = self.knowledge.phrase_hits(words, Context::Note);
        hits.retain(|hit| !self.lacks_a_thing(&self.knowledge.phrases[hit.entry].means, words));
        hits
    }

    /// The phrases, with their modifiers applied.
    pub fn phrases(&self, words: &[Token]) -> Vec<Understood<'a>> {
        let mut phrases = self.knowledge.phrases_in(words, Context::Note);
        phrases.retain(|found| !self.lacks_a_thing(&found.phrase.means, words));
        phrases
    }

    /// The words that say something which the phrasebook, a name or the note's structure does not explain.
    pub fn unknown_words<'w>(&self, words: &'w [Token]) -> Vec<&'w Token> {
        const WORDLESS: [Sign; 9] = [
            Sign::Filler,
            Sign::Negation,
            Sign::Image,
            Sign::Urge,
            Sign::Beneath,
            Sign::Surface,
            Sign::Joint,
            Sign::Contrast,
            Sign::Than,
        ];
        let phrases =
            self.phrase_hits(words).into_iter().filter(|hit| self.knowledge.phrases[hit.entry].says_something());
        let signs = self.signs(words, &WORDLESS).into_iter().map(|(_, range)| range);
        let known: Vec<Range<usize>> = phrases.map(|hit| hit.tokens).chain(signs).collect();
        let is_known = |at: usize| known.iter().any(|range| range.contains(&at)) || self.named(&words[at]).is_some();
        (0..words.len()).filter(|at| !is_known(*at)).map(|at| &words[at]).collect()
    }

    pub fn actor(&self) -> Option<&'a CastMember> {
        self.occasion.reading.part(self.occasion.actor?)
    }

    pub fn is_actor(&self, name: &str) -> bool {
        self.occasion.actor == Some(name)
    }

    /// The speeches that the note reaches, whoever says them.
    pub fn speeches(&self) -> impl Iterator<Item = &'a Speech> + use<'a> {
        self.occasion.moments.iter().filter_map(|moment| Some(&moment.line()?.speech))
    }

    /// Whether the note is given where its actor only listens.
    pub fn only_listens(&self) -> bool {
        self.occasion.actor.is_some_and(|actor| self.speeches().all(|speech| speech.speaker != actor))
    }

    /// The cast, nearest first: those in the note's moments, those in its scene, and the rest.
    fn by_nearness(&self) -> impl Iterator<Item = &'a CastMember> + use<'a> {
        let Occasion { moments, scene, reading, .. } = self.occasion;
        let involved = moments.iter().take(1).flat_map(|moment| moment.agents.iter().chain(&moment.targets));
        let near = involved.chain(scene.into_iter().flat_map(|scene| &scene.company));
        near.filter_map(|name| reading.part(name)).chain(&reading.cast)
    }

    /// The character whose name has the word. A name such as Will or Hope needs its capital.
    pub fn named(&self, word: &Token) -> Option<&'a CastMember> {
        let bare = word.text.trim_end_matches("'s");
        let part =
            self.by_nearness().find(|part| bare != "the" && plain_words(&part.name).iter().any(|own| own == bare))?;
        let alone = std::slice::from_ref(word);
        let is_ordinary = self.has(alone, Sign::Filler) || !self.phrase_hits(alone).is_empty();
        (!is_ordinary || self.is_capitalised(word)).then_some(part)
    }

    /// The character that a word stands for. "He" and "her" are the nearest other character who fits.
    pub fn person(&self, word: &Token) -> Option<&'a CastMember> {
        match pronoun_sex(word.text.trim_end_matches("'d")) {
            Some(sex) => self.by_nearness().find(|part| part.sex == sex && !self.is_actor(&part.name)),
            None if word.text == "you" => self.actor(),
            None => self.named(word),
        }
    }

    /// The same, or the one other character in the scene who is called so: "the doctor".
    pub fn person_or_role(&self, word: &Token) -> Option<&'a CastMember> {
        let company = self.occasion.scene.into_iter().flat_map(|scene| &scene.company);
        let others = company.filter(|name| !self.is_actor(name)).filter_map(|name| self.occasion.reading.part(name));
        let titled: Vec<&CastMember> = others.filter(|part| part.titles.contains(&word.text)).collect();
        self.person(word).or(if let [only] = titled[..] { Some(only) } else { None })
    }

    pub fn is_in_scene(&self, name: &str) -> bool {
        self.occasion.scene.is_some_and(|scene| scene.company.iter().any(|present| present == name))
    }
}
