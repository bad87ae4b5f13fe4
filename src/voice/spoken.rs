//! Written English as a reader says it: numbers, abbreviations, Roman numerals and capitals.

use super::numbers::{cardinal, ordinal, say_numbers, scale_word};
use crate::knowledge::{Knowledge, Saying};
use crate::vocabulary::same_name;
use std::collections::BTreeMap;

fn roman(word: &str) -> Option<u64> {
    const ONES: [&str; 10] = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"];
    let ones = word.trim_start_matches('X');
    let value = (word.len() - ones.len()) * 10 + ONES.iter().position(|known| *known == ones)?;
    (1..40).contains(&value).then_some(value as u64)
}

fn is_plural(word: &str) -> bool {
    let word = word.trim_end_matches(|c: char| !c.is_alphabetic());
    let is_regular =
        word.len() > 3 && word.ends_with('s') && !word.ends_with("ss") && !["this", "does", "always"].contains(&word);
    word.starts_with(char::is_lowercase)
        && (is_regular || ["people", "men", "women", "children", "feet"].contains(&word))
}

fn is_in_capitals(word: &str) -> bool {
    word.chars().filter(|c| c.is_uppercase()).count() > 1 && !word.chars().any(char::is_lowercase)
}

/// A written word as it is said: perhaps several words, perhaps none.
pub struct Said {
    pub text: String,
    /// An ordinary word written in capitals.
    pub shouted: bool,
}

pub fn say(words: &[&str], english: bool, pronounce: &BTreeMap<String, String>, knowledge: &Knowledge) -> Vec<Said> {
    let is_money = |word: &str| word.contains(['$', '£', '€', '¥']) && word.ends_with(|c: char| c.is_ascii_digit());
    let say_one = |(at, written): (usize, &&str)| {
        let written = written.replace('’', "'");
        let opening =
            written.len() - written.trim_start_matches(|c: char| !c.is_alphanumeric() && !"$£€¥#&".contains(c)).len();
        let core = written[opening..].trim_end_matches(|c: char| !c.is_alphanumeric() && !"%&".contains(c));
        let (core, possessive) = core
            .strip_suffix("'s")
            .filter(|stem| !stem.ends_with(|c: char| c.is_ascii_digit()))
            .map_or((core, ""), |stem| (stem, "'s"));
        let mut closing = &written[opening + core.len() + possessive.len()..];
        let before = at.checked_sub(1).map_or("", |at| words[at]);
        let after = words.get(at + 1).copied().unwrap_or("");
        let after_name =
            before.starts_with(char::is_uppercase) && before.ends_with(char::is_alphabetic) && !is_in_capitals(before);
        let listed = |key: &str| {
            knowledge.abbreviations.iter().find(|Saying(short, _)| short == key).map(|Saying(_, long)| long.clone())
        };
        let before_number = after.starts_with(|c: char| c.is_ascii_digit());
        let mut shouted = false;
        let text = if core.is_empty() {
            // A dash or dots that stand alone are a pause.
            written.clone()
        } else if let Some((_, sound)) = pronounce.iter().find(|(word, _)| same_name(word, core)) {
            sound.clone()
        } else if !english {
            core.to_owned()
        } else if is_money(before) && scale_word(core).is_some() {
            String::new()
        } else if core.contains(|c: char| c.is_ascii_digit()) {
            let minus = if written[..opening].ends_with('-') && opening == 1 { "minus " } else { "" };
            let scale = scale_word(after).filter(|_| is_money(&written));
            let counts = closing.is_empty() && is_plural(after);
            format!("{minus}{}", say_numbers(core, scale, counts))
        } else if let Some(long) = [
            before_number.then(|| format!("{core}. #")),
            after_name.then(|| format!("Name {core}")),
            before.eq_ignore_ascii_case("the").then(|| format!("the {core}")),
            Some(core.to_owned()),
        ]
        .into_iter()
        .flatten()
        .find_map(|key| listed(&key))
        {
            // The full stop of "Dr." ends no sentence.
            let goes_on = !after.is_empty() && (!after_name || !after.starts_with(char::is_uppercase));
            closing = closing.strip_prefix('.').filter(|_| goes_on).unwrap_or(closing);
            long
        } else if let Some(value) =
            roman(core).filter(|_| after_name && (core.len() > 1 || listed(&format!("{before} I")).is_some()))
        {
            if listed(&format!("{before} I")).is_some_and(|form| form == "one") {
                cardinal(value)
            } else {
                format!("the {}", ordinal(value))
            }
        } else if is_in_capitals(core) && !core.contains('.') && core.contains(['A', 'E', 'I', 'O', 'U', 'Y']) {
            shouted = true;
            core.to_lowercase()
        } else {
            core.to_owned()
        };
        Said {
            text: format!("{}{possessive}{closing}", text.split_whitespace().collect::<Vec<_>>().join(" ")),
            shouted,
        }
    };
    words.iter().enumerate().map(say_one).collect()
}
