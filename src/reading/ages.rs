//! Ages as a script words them: "(34)", "now twenty-eight", "in her late forties", "a ten-year-old".

use super::passage::is_among;
use crate::knowledge::Token;

const UNITS: [&str; 19] = [
    "one",
    "two",
    "three",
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
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const DECADES: [&str; 8] =
    ["twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties"];
const BEFORE_AN_AGE: [&str; 22] = [
    "age", "aged", "of", "is", "about", "around", "maybe", "barely", "nearly", "early", "mid", "late", "his", "her",
    "their", "now", "then", "only", "just", "almost", "turned", "pushing",
];
/// What else may stand between a name and its new age: "is now in his forties".
const LINKS: [&str; 7] = ["in", "a", "an", "at", "has", "here", "and"];
pub const OLDEST_YEARS: f32 = 110.0;

/// How sure an age is, from the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Usual for somebody's mother or uncle, or for anybody at all.
    Guessed,
    /// From a word such as "boy" or "elderly".
    Described,
    Decade,
    Exact,
}

#[derive(Debug, Clone, Copy)]
pub struct StatedAge {
    pub years: f32,
    pub certainty: Certainty,
    /// The index of its first token.
    at: usize,
    /// Whether nothing but an age could be worded so.
    is_plain: bool,
}

/// A whole number in digits or words, and the index of the token after it.
pub fn number_at(tokens: &[Token], at: usize) -> Option<(f32, usize)> {
    let place =
        |words: &[&str], at: usize| words.iter().position(|word| Some(*word) == tokens.get(at).map(|t| &*t.text));
    if let Some(tens) = place(&TENS, at) {
        let units = place(&UNITS[..9], at + 1).filter(|_| !tokens[at + 1].opens_clause).map(|index| index + 1);
        return Some(((20 + 10 * tens + units.unwrap_or(0)) as f32, at + 1 + usize::from(units.is_some())));
    }
    let in_digits = || tokens.get(at)?.text.parse::<u16>().ok().map(f32::from);
    Some((place(&UNITS, at).map(|index| index as f32 + 1.0).or_else(in_digits)?, at + 1))
}

fn age_at(tokens: &[Token], at: usize) -> Option<StatedAge> {
    let token = &tokens[at];
    let before = at.checked_sub(1).map(|before| &tokens[before]);
    let is_announced = token.opens_clause || before.is_none_or(|before| is_among(before, &BEFORE_AN_AGE));
    let ends_at = |end: usize| tokens.get(end).is_none_or(|next| next.opens_clause || is_among(next, &["now", "and"]));
    let in_words = DECADES.iter().position(|decade| *decade == token.text).map(|index| 20 + 10 * index as u8);
    let in_digits = || token.text.strip_suffix('s')?.trim_end_matches('\'').parse::<u8>().ok().filter(|_| is_announced);
    if let Some(decade) = in_words.or_else(in_digits) {
        let into_decade = match before.map(|before| before.text.as_str()) {
            Some("early") => 2.0,
            Some("late") => 8.0,
            _ => 5.0,
        };
        let years = f32::from(decade) + into_decade;
        return Some(StatedAge { years, certainty: Certainty::Decade, at, is_plain: is_announced });
    }
    if let Some(years) = token.text.strip_suffix("ish").and_then(|digits| digits.parse::<u8>().ok()) {
        return Some(StatedAge { years: years.into(), certainty: Certainty::Decade, at, is_plain: is_announced });
    }
    let (years, end) = number_at(tokens, at)?;
    let word = |at: usize| tokens.get(at).map_or("", |token| token.text.as_str());
    let counts_years = matches!(word(end), "year" | "years" | "yrs");
    let is_years_old = word(end) == "yo" || counts_years && (word(end + 1) == "old" || word(end + 2) == "age");
    // "The two" and "is one" count something else.
    let is_small_word = years < 3.0 && token.text.starts_with(char::is_alphabetic);
    let is_plain = is_years_old || is_announced && !is_small_word && ends_at(end + usize::from(counts_years));
    let follows_the_name = at == 0 && !counts_years && token.text.starts_with(|first: char| first.is_ascii_digit());
    (is_plain || follows_the_name).then_some(StatedAge { years, certainty: Certainty::Exact, at, is_plain })
}

/// The age among the words that introduce somebody.
pub fn stated_age(tokens: &[Token]) -> Option<StatedAge> {
    (0..tokens.len()).filter_map(|at| age_at(tokens, at)).find(|age| (1.0..OLDEST_YEARS).contains(&age.years))
}

/// The age of somebody who is known already. Numbers are everywhere, so it must lie right by the name.
pub fn restated_age(tokens: &[Token]) -> Option<StatedAge> {
    let is_link = |token: &Token| is_among(token, &BEFORE_AN_AGE) || is_among(token, &LINKS);
    let says_now = tokens.iter().any(|token| is_among(token, &["now", "age", "aged"]));
    stated_age(tokens).filter(|age| age.is_plain && (says_now || tokens[..age.at].iter().all(is_link)))
}
