//! Finds characters' names in a text.

use crate::knowledge::{Matcher, Token};
use crate::vocabulary::*;
use std::collections::BTreeMap;
use std::ops::Range;

pub struct Names {
    names: Vec<String>,
    matcher: Matcher,
}

#[derive(Debug, Clone)]
pub struct Mention {
    pub name: String,
    pub tokens: Range<usize>,
    /// "Ada's coat" does not put Ada in the room.
    pub possessive: bool,
}

/// Words of a name that do not stand for it alone.
const NOT_A_NAME: [&str; 16] = [
    "the", "a", "of", "mr", "mrs", "ms", "dr", "old", "young", "little", "big", "first", "second", "man", "woman",
    "voice",
];

impl Names {
    /// A character answers to its whole name, and to any word of it that no other name has.
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let names: Vec<String> = names.map(str::to_owned).collect();
        let mut uses = BTreeMap::<String, usize>::new();
        names.iter().flat_map(|name| plain_words(name)).for_each(|word| *uses.entry(word).or_default() += 1);
        let forms = |name: &String| {
            let own = |word: &String| uses[word] == 1 && word.len() > 2 && !NOT_A_NAME.contains(&word.as_str());
            let forms = plain_words(name).into_iter().filter(own).chain([normalised(name)]);
            forms.flat_map(|form| [format!("{form}'s"), form]).collect()
        };
        Self { matcher: Matcher::new(&names.iter().map(forms).collect::<Vec<Vec<String>>>()), names }
    }

    /// `tokens` are those of `text`. A name in lower case is an ordinary word, unless it follows "the".
    pub fn find(&self, text: &str, tokens: &[Token]) -> Vec<Mention> {
        let written: Vec<&str> = text.split_whitespace().collect();
        let is_name = |at: usize| {
            let first_letter = written[tokens[at].word].chars().find(|c| c.is_alphabetic());
            !first_letter.is_some_and(char::is_lowercase) || (at > 0 && tokens[at - 1].text == "the")
        };
        let hits = self.matcher.find(tokens).into_iter().filter(|hit| is_name(hit.tokens.start));
        let possessive = |last: usize, name: &str| tokens[last].text.ends_with("'s") && !name.ends_with("'S");
        hits.map(|hit| {
            let name = self.names[hit.entry].clone();
            Mention { possessive: possessive(hit.tokens.end - 1, &name), name, tokens: hit.tokens }
        })
        .collect()
    }
}

pub fn pronoun_sex(word: &str) -> Option<Sex> {
    match word {
        "she" | "her" | "hers" | "herself" | "she's" => Some(Sex::Female),
        "he" | "him" | "his" | "himself" | "he's" => Some(Sex::Male),
        _ => None,
    }
}
