//! Cues that name one character in several ways: `YOUNG PIP`, `PIP, AGE 10` and `PIP'S VOICE` are all PIP.
//!
//! Anchors keep the cue as it is written, so direction that was given to `YOUNG PIP` finds its line.

use super::{Alias, Billing, Character, Content, Presence, Script, Staging};
use crate::vocabulary::plain_words;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

/// Words for a kind of person. An OLD MAN and a YOUNG MAN are two people.
pub const KINDS_OF_PEOPLE: &str = "man woman men women boy girl lady gentleman guy fellow lad lass child kid person people \
    couple male female friend stranger cop policeman officer detective soldier sailor guard nurse doctor priest nun \
    monk waiter waitress clerk farmer fisherman driver student teacher lawyer reporter customer patient passenger \
    prisoner servant maid worker villager neighbour neighbor brother sister son daughter timer voice one";

/// What a cue says besides the name.
struct Cue<'a> {
    name: &'a str,
    billing: Option<Billing>,
    is_a_voice: bool,
}

impl<'a> Cue<'a> {
    fn read(cue: &'a str) -> Self {
        static WITH_YEARS: LazyLock<Regex> = LazyLock::new(|| {
            let after = r"(.+?)(?:,? (?:AT AGE|AGED?|AT) |, )([0-9]{1,2})";
            let before = r"([0-9]{1,2})[- ]YEARS?[- ]OLD (.+)";
            Regex::new(&format!("^(?:{after}|{before})$")).expect("the pattern is valid")
        });
        let owner = cue.strip_suffix("'S VOICE").or(cue.strip_suffix("' VOICE")).or(cue.strip_prefix("VOICE OF "));
        let is_a_voice = owner.is_some();
        let name = owner.unwrap_or(cue);
        if let Some(found) = WITH_YEARS.captures(name)
            && let Some(name) = found.get(1).or(found.get(4))
            && let Some(years) = found.get(2).or(found.get(3))
        {
            return Self { name: name.as_str(), billing: years.as_str().parse().ok().map(Billing::Years), is_a_voice };
        }
        match name.split_once(' ').and_then(|(word, rest)| Some((Billing::of_word(word)?, rest))) {
            Some((billing, name)) => Self { name, billing: Some(billing), is_a_voice },
            None => Self { name, billing: None, is_a_voice },
        }
    }
}

impl Billing {
    /// The time of life that a word before a name gives.
    pub fn of_word(word: &str) -> Option<Self> {
        Some(match word.to_lowercase().as_str() {
            "little" | "child" | "kid" => Self::Child,
            "teen" | "teenage" | "teenaged" => Self::Teenager,
            "young" => Self::Young,
            "younger" => Self::Younger,
            "adult" | "grown" | "grown-up" => Self::Adult,
            "older" | "middle-aged" => Self::Older,
            "old" | "elderly" => Self::Old,
            _ => return None,
        })
    }

    /// The age in a cue's brackets: `PIP (AGE 10)`, `PIP (10 YEARS OLD)`, `PIP (YOUNG)`. A bare number counts extras.
    pub(super) fn in_extension(cue: &str) -> Option<Self> {
        cue.split('(').skip(1).find_map(|extension| {
            let words = plain_words(extension);
            match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                ["age" | "aged" | "at" | "now", years] | [years, "years", "old"] => {
                    years.parse().ok().filter(|years| (1..100).contains(years)).map(Self::Years)
                }
                [word] => Self::of_word(word),
                _ => None,
            }
        })
    }
}

/// Gives each character one name. `described` is what the writer says of them, under any of their names.
pub(super) fn merge(script: &mut Script, described: &mut Vec<(String, Character)>) {
    script.aliases = find(script);
    let aliases = &mut script.aliases;
    for (cue, character) in described.extract_if(.., |(cue, _)| aliases.contains_key(cue)).collect::<Vec<_>>() {
        aliases.entry(cue).and_modify(|alias| alias.written = character);
    }
    let rename = |name: &mut String| {
        if let Some(alias) = aliases.get(&name.trim().to_uppercase()) {
            name.clone_from(&alias.of);
        }
    };
    for holder in script.set.iter_mut().filter_map(|prop| prop.holder.as_mut()) {
        rename(holder);
    }
    for unit in script.scenes.iter_mut().flat_map(|scene| &mut scene.units) {
        match &mut unit.content {
            Content::Speech(speech) => {
                let cue = Cue::read(&speech.speaker);
                if cue.is_a_voice && speech.presence == Presence::OnScreen {
                    speech.presence = Presence::OffScreen;
                }
                if aliases.contains_key(&speech.speaker) {
                    speech.billing = speech.billing.or(cue.billing);
                }
                rename(&mut speech.speaker);
                for name in &mut speech.notes.to {
                    rename(name);
                }
            }
            Content::Staging(Staging::Enter(who) | Staging::Exit(who) | Staging::Do { who, .. }) => rename(who),
            Content::Staging(Staging::Event { .. }) | Content::Action(_) => {}
        }
    }
}

fn find(script: &Script) -> BTreeMap<String, Alias> {
    // The scenes in which each cue is seen.
    let mut seen: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
    for (index, scene) in script.scenes.iter().enumerate() {
        for (_, speech) in scene.speeches() {
            let is_seen = speech.presence == Presence::OnScreen && !Cue::read(&speech.speaker).is_a_voice;
            seen.entry(&speech.speaker).or_default().extend(is_seen.then_some(index));
        }
    }
    let mut namesakes: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for cue in seen.keys() {
        namesakes.entry(Cue::read(cue).name).or_default().push(cue);
    }
    let common_nouns = common_nouns(script);
    let mut aliases = BTreeMap::new();
    for (name, cues) in namesakes.into_iter().filter(|(_, cues)| cues.len() > 1) {
        let is_a_kind = plain_words(name).last().is_none_or(|noun| {
            KINDS_OF_PEOPLE.split_whitespace().any(|kind| kind == noun) || common_nouns.contains(&noun.to_uppercase())
        });
        let mut visits: BTreeMap<usize, usize> = BTreeMap::new();
        for scene in cues.iter().flat_map(|cue| &seen[cue]) {
            *visits.entry(*scene).or_default() += 1;
        }
        for cue in cues.into_iter().filter(|cue| *cue != name) {
            let billing = Cue::read(cue).billing;
            // OLD TOM and YOUNG TOM, seen together, need a head each.
            let meets_a_namesake = seen[cue].iter().any(|scene| visits[scene] > 1);
            let is_same =
                if billing.is_some() { !is_a_kind && !meets_a_namesake } else { !is_a_kind || seen.contains_key(name) };
            if is_same {
                aliases.insert(cue.to_owned(), Alias { of: name.to_owned(), billing, written: Character::default() });
            }
        }
    }
    aliases
}

/// Words that the action gives an article, as no name has: "an OLD SHEPHERD", "the young shepherd".
fn common_nouns(script: &Script) -> BTreeSet<String> {
    let mut with_article = BTreeSet::new();
    let mut bare = BTreeSet::new();
    for unit in script.scenes.iter().flat_map(|scene| &scene.units) {
        let Content::Action(text) = &unit.content else { continue };
        let words = plain_words(text);
        for (at, word) in words.iter().enumerate() {
            let before = words[..at].iter().rev().take(2).find(|word| Billing::of_word(word).is_none());
            match before.map(String::as_str) {
                Some("a" | "an" | "the" | "another") => with_article.insert(word.to_uppercase()),
                _ => bare.insert(word.to_uppercase()),
            };
        }
    }
    // "A young Pip" and "the will" leave Pip and Will names, since they also go without.
    &with_article - &bare
}

impl Script {
    /// Lays changes over what is written of a character, under any of its names. False if there is none.
    pub fn change_character(&mut self, name: &str, changes: &Character) -> bool {
        let name = name.trim().to_uppercase();
        let own = self.cast.iter_mut().find(|(own, _)| *own == name).map(|(_, character)| character);
        let Some(character) = own.or(self.aliases.get_mut(&name).map(|alias| &mut alias.written)) else { return false };
        *character = changes.or(character);
        true
    }

    pub fn aliases_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (&'a String, &'a Alias)> {
        self.aliases.iter().filter(move |(_, alias)| alias.of == name)
    }

    /// The name in the cast of whoever is called so.
    pub fn own_name(&self, name: &str) -> Option<&String> {
        let name = name.trim().to_uppercase();
        let in_cast = self.cast.iter().map(|(own, _)| own).find(|own| **own == name);
        in_cast.or(self.aliases.get(&name).map(|alias| &alias.of))
    }
}
