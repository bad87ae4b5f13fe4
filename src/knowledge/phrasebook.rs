//! Understands directions in plain words.

use super::{Context, Hit, Knowledge, Meaning, Phrase, Token, tokens};
use crate::vocabulary::{Display, Prosody};
use std::ops::Range;

/// A phrase that was understood, with any modifier before it applied.
#[derive(Debug, Clone)]
pub struct Understood<'a> {
    pub phrase: &'a Phrase,
    pub meaning: Meaning,
    pub degree: f32,
    pub tokens: Range<usize>,
}

/// A modifier reaches over this many words: "don't be so angry".
const MODIFIER_REACH: usize = 3;

impl Phrase {
    pub fn applies_in(&self, context: Context) -> bool {
        self.only.is_empty() || self.only.contains(&context)
    }

    /// False for one that is only there to keep a shorter phrase from being misread.
    pub fn says_something(&self) -> bool {
        self.degree.is_some() || self.means != Meaning::default()
    }
}

impl Meaning {
    /// Whether it stirs a feeling or asks for a display.
    pub fn has_face(&self) -> bool {
        self.shows.is_some() || self.feels.peak() > 0.0
    }

    pub fn has_voice(&self) -> bool {
        self.voice != Prosody::default()
    }

    pub fn only_hides(&self) -> bool {
        *self == Self { hides: true, ..Self::default() }
    }

    pub fn only_moves(&self) -> bool {
        self.moves.is_some() && *self == Self { moves: self.moves, ..Self::default() }
    }
}

impl Knowledge {
    /// The display that a meaning asks for, or else that of its strongest feeling.
    pub fn face_of(&self, meaning: &Meaning) -> Option<Display> {
        meaning.shows.or_else(|| self.display_of(meaning.feels.above(0.01).strongest()?.0))
    }

    /// Where the phrases lie, modifiers among them.
    pub fn phrase_hits(&self, tokens: &[Token], context: Context) -> Vec<Hit> {
        self.matchers.phrases.find_among(tokens, |entry| self.phrases[entry].applies_in(context))
    }

    /// The phrases that ask for something.
    pub fn understand(&self, tokens: &[Token], context: Context) -> Vec<Understood<'_>> {
        let mut understood = self.phrases_in(tokens, context);
        understood.retain(|found| found.meaning != Meaning::default());
        understood
    }

    /// Those, and any that a "not" has left with nothing to ask for.
    pub fn phrases_in(&self, tokens: &[Token], context: Context) -> Vec<Understood<'_>> {
        let mut understood: Vec<Understood> = Vec::new();
        let mut modifier: Option<(f32, usize)> = None;
        for hit in self.phrase_hits(tokens, context) {
            if understood.last().is_some_and(|last| last.tokens.end > hit.tokens.start) {
                continue;
            }
            let reaches = |(_, end): &(f32, usize)| {
                let between = tokens.get(*end..=hit.tokens.start).unwrap_or_default();
                between.len() <= MODIFIER_REACH + 1 && between.iter().all(|token| !token.opens_clause)
            };
            let degree = modifier.take().filter(reaches).map_or(1.0, |(degree, _)| degree);
            let phrase = &self.phrases[hit.entry];
            match phrase.degree {
                // "not too loud" is still a negation.
                Some(own) if degree < 0.0 && own < 0.0 => modifier = Some((degree, hit.tokens.end)),
                Some(own) => modifier = Some((degree * own, hit.tokens.end)),
                None => understood.push(Understood {
                    phrase,
                    meaning: phrase.means.scaled(degree),
                    degree,
                    tokens: hit.tokens,
                }),
            }
        }
        understood.retain(|found| found.phrase.says_something());
        understood
    }

    /// All that a text asks for.
    pub fn meaning_of(&self, text: &str, context: Context) -> Meaning {
        let mut meaning = Meaning::default();
        self.understand(&tokens(text), context).iter().for_each(|found| meaning.absorb(&found.meaning));
        meaning
    }
}
