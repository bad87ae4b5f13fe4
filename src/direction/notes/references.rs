//! Finds where a clause points at words of the line: `on "sign"`, `the word good`, `the last word`.

use super::clauses::Clause;
use super::listener::Listener;
use super::places::LinePlace;
use crate::knowledge::{Sign, Token, joined};
use anyhow::{Result, bail};
use std::ops::Range;

/// Unquoted, these are the director's own words even where the line has them too.
const NO_REFERENCE: [&str; 13] =
    ["it", "this", "that", "him", "her", "them", "the", "a", "line", "your", "his", "more", "end"];
/// Too common to point at a word that is not quoted.
const WEAK_POINTERS: [&str; 4] = ["for", "by", "around", "upon"];
const POINTERS: [Sign; 4] = [Sign::At, Sign::After, Sign::Stressing, Sign::Pressing];

pub struct Reference {
    pub place: LinePlace,
    /// The clause's words that make it.
    pub words: Range<usize>,
}

fn place_of(words: &[Token]) -> LinePlace {
    LinePlace::Words(words.iter().map(|word| word.text.clone()).collect())
}

impl Listener<'_> {
    fn is_in_line(&self, place: &LinePlace) -> bool {
        self.speeches().any(|speech| place.find(speech).is_some())
    }

    /// How many of the first words follow one another in the line.
    fn run_in_line(&self, words: &[Token]) -> usize {
        (1..=words.len()).take_while(|count| self.is_in_line(&place_of(&words[..*count]))).count()
    }

    /// Whether the words begin by pointing at the line, rightly or not.
    pub fn leads_with_line_words(&self, words: &[Token]) -> bool {
        let Some(first) = words.first() else { return false };
        let naming = self.signs(words, &[Sign::Naming, Sign::LastWord, Sign::LastSentence, Sign::SecondSentence]);
        let is_named = naming.iter().any(|(_, range)| range.start <= 1);
        let is_own_word = NO_REFERENCE.contains(&first.text.as_str()) && !self.is_quoted(first);
        is_named || self.run_in_line(words) > usize::from(is_own_word)
    }

    /// It is an error to point plainly at words that the line does not have.
    pub fn reference(&self, clause: &Clause) -> Result<Option<Reference>> {
        let words = &clause.words;
        let pointers = self.signs(words, &POINTERS);
        if let Some((whole, meant)) = self.marked_words(words) {
            let place = place_of(&words[meant.clone()]);
            if self.is_in_line(&place) {
                return Ok(Some(Reference { place, words: whole }));
            }
            let is_pointed_at = pointers.iter().any(|(_, pointer)| pointer.end == whole.start);
            if (is_pointed_at || clause.opener == Some(Sign::Until)) && !clause.is_image {
                bail!("the line does not have “{}” in it, so nothing has changed", joined(&words[meant]));
            }
        }
        if let Some(counted) = self.counted_words(words) {
            return Ok(Some(counted));
        }
        if clause.is_image {
            return Ok(None);
        }
        let free = self.free_signs(words, &POINTERS).into_iter().map(|(_, pointer)| pointer);
        let strong = free.filter(|pointer| !WEAK_POINTERS.contains(&words[pointer.end - 1].text.as_str()));
        let mut starts = strong.map(|pointer| pointer.end).chain((clause.opener == Some(Sign::Until)).then_some(0));
        Ok(starts.find_map(|start| self.bare_words(words, start)).or_else(|| self.lone_word(words)))
    }

    /// The one word of the line in a clause that is otherwise about stress: "give fine more weight".
    fn lone_word(&self, words: &[Token]) -> Option<Reference> {
        let verbs = self.signs(words, &[Sign::Stressing, Sign::Pressing]);
        let unknown = self.unknown_words(words);
        let is_candidate = |at: &usize| {
            unknown.iter().any(|word| std::ptr::eq(*word, &words[*at]))
                && !verbs.iter().any(|(_, verb)| verb.contains(at))
        };
        let [at] = (0..words.len()).filter(is_candidate).collect::<Vec<_>>()[..] else { return None };
        let place = place_of(&words[at..=at]);
        (!verbs.is_empty() && self.is_in_line(&place)).then_some(Reference { place, words: at..at + 1 })
    }

    /// Words that are quoted, or follow "the word": all that marks them, and the words themselves.
    fn marked_words(&self, words: &[Token]) -> Option<(Range<usize>, Range<usize>)> {
        let naming = self
            .signs(words, &[Sign::Naming])
            .into_iter()
            .map(|(_, range)| range)
            .find(|range| range.end < words.len());
        match words.iter().position(|word| self.is_quoted(word)) {
            Some(first) => {
                let end = first + words[first..].iter().take_while(|word| self.is_quoted(word)).count();
                let start = naming.filter(|naming| naming.end == first).map_or(first, |naming| naming.start);
                Some((start..end, first..end))
            }
            None => {
                let naming = naming?;
                let end = naming.end + self.run_in_line(&words[naming.end..]).max(1);
                Some((naming.start..end, naming.end..end))
            }
        }
    }

    /// "The last word", "the second sentence" or "her name".
    fn counted_words(&self, words: &[Token]) -> Option<Reference> {
        let wanted = [Sign::FirstWord, Sign::LastWord, Sign::SecondSentence, Sign::LastSentence, Sign::Name];
        let (sign, range) = self.signs(words, &wanted).into_iter().next()?;
        let place = match sign {
            Sign::FirstWord => LinePlace::FirstWord,
            Sign::LastWord => LinePlace::LastWord,
            Sign::SecondSentence => LinePlace::SecondSentence,
            Sign::LastSentence => LinePlace::LastSentence,
            _ => {
                let names =
                    self.occasion.reading.cast.iter().flat_map(|part| crate::vocabulary::plain_words(&part.name));
                names
                    .filter(|name| name != "the")
                    .map(|name| LinePlace::Words(vec![name]))
                    .find(|name| self.is_in_line(name))?
            }
        };
        // "Have the last word" is an idiom.
        let is_idiom = words[..range.start].iter().any(|word| ["have", "get"].contains(&word.text.as_str()));
        let has_article = range.start > 0 && words[range.start - 1].text == "the";
        let whole = range.start - usize::from(has_article)..range.end;
        let is_pointed_at = self.signs(words, &POINTERS).iter().any(|(_, pointer)| pointer.end == whole.start);
        let is_meant = is_pointed_at || !is_idiom && sign != Sign::Name;
        (is_meant && self.is_in_line(&place)).then_some(Reference { place, words: whole })
    }

    /// Words of the line that follow a pointer with nothing to mark them, and are followed by nothing unknown.
    fn bare_words(&self, words: &[Token], start: usize) -> Option<Reference> {
        let has_article = words.get(start).is_some_and(|word| word.text == "the");
        let first = start + usize::from(has_article && self.run_in_line(&words[start..]) < 2);
        let end = first + self.run_in_line(&words[first..]);
        let meant = &words[first..end];
        let is_telling = meant.iter().any(|word| !NO_REFERENCE.contains(&word.text.as_str()));
        let ends_clause = end == words.len() || !self.has(&meant[meant.len().saturating_sub(1)..], Sign::Filler);
        let is_whole = ends_clause && self.unknown_words(&words[end..]).is_empty();
        (is_telling && is_whole).then(|| Reference { place: place_of(meant), words: start..end })
    }
}
