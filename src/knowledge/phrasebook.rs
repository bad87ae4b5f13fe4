//! Understands directions in plain words.

use super::*;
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

impl Knowledge {
    pub fn understand(&self, tokens: &[Token], context: Context) -> Vec<Understood<'_>> {
        let applies = |entry: usize| self.phrases[entry].only.is_empty() || self.phrases[entry].only.contains(&context);
        let mut understood: Vec<Understood> = Vec::new();
        let mut modifier: Option<(f32, usize)> = None;
        for hit in self.matchers.phrases.find_among(tokens, applies) {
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
        understood.retain(|found| found.meaning != Meaning::default());
        understood
    }

    /// All that a text asks for.
    pub fn meaning_of(&self, text: &str, context: Context) -> Meaning {
        let mut meaning = Meaning::default();
        self.understand(&tokens(text), context).iter().for_each(|found| meaning.absorb(&found.meaning));
        meaning
    }
}
