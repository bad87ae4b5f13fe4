//! Finds characters' names in a text.

use super::full_names;
use crate::knowledge::{Knowledge, Matcher, Token};
use crate::script::Script;
use crate::vocabulary::{Sex, normalised, plain_words};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub struct Names {
    names: Vec<String>,
    full_names: BTreeMap<String, String>,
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
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        Self::with_full_names(names.map(str::to_owned).collect(), BTreeMap::new())
    }

    /// The cast's names, and the longer ones by which the action introduces them.
    pub fn of(script: &Script, knowledge: &Knowledge) -> Self {
        let cued = Self::new(script.cast.iter().map(|(name, _)| name.as_str()));
        let full_names = full_names::find(script, &cued, knowledge);
        Self::with_full_names(cued.names, full_names)
    }

    /// A character answers to its whole name, and to any word of it that no other name has.
    fn with_full_names(names: Vec<String>, full_names: BTreeMap<String, String>) -> Self {
        let count = |names: &mut dyn Iterator<Item = &String>| {
            let mut uses = BTreeMap::<String, usize>::new();
            for word in names.flat_map(|name| plain_words(name)) {
                *uses.entry(word).or_default() += 1;
            }
            uses
        };
        let in_cues = count(&mut names.iter());
        let in_full = count(&mut names.iter().map(|name| full_names.get(name).unwrap_or(name)));
        let forms = |name: &String| {
            let mut forms = BTreeSet::new();
            for (form, uses) in [(name, &in_cues), (full_names.get(name).unwrap_or(name), &in_full)] {
                let own = |word: &String| uses[word] == 1 && word.len() > 2 && !NOT_A_NAME.contains(&word.as_str());
                forms.extend(plain_words(form).into_iter().filter(own));
                forms.insert(normalised(form));
            }
            forms.into_iter().flat_map(|form| [format!("{form}'s"), form]).collect()
        };
        Self { matcher: Matcher::new(&names.iter().map(forms).collect::<Vec<Vec<String>>>()), names, full_names }
    }

    pub fn in_full<'a>(&'a self, name: &'a str) -> &'a str {
        self.full_names.get(name).map_or(name, String::as_str)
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
