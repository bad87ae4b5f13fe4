//! People whom the action introduces by name and age, and who never speak: "BRUNO (40) holds the door".

use super::aliases::KINDS_OF_PEOPLE;
use super::{Content, Script};
use regex::Regex;
use std::sync::LazyLock;

/// No more are cast than this.
const MOST_SILENT_PARTS: usize = 60;
const ARTICLES: [&str; 4] = ["A", "AN", "THE", "ENTER"];
const COUNTS: [&str; 9] = ["TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVERAL", "SOME", "TWIN", "TWINS"];

/// `cast` has everybody who is known already, by every cue.
pub fn find<'a>(script: &Script, cast: impl Iterator<Item = &'a String>) -> Vec<String> {
    static INTRODUCTION: LazyLock<Regex> = LazyLock::new(|| {
        let name = r"((?:\b\p{Lu}[\p{Lu}'.-]* ){0,3}\b\p{Lu}[\p{Lu}'-]+)";
        let age = r"(?:(?:early|mid|late)[ -])?[1-9][0-9]?(?:'?s)?";
        Regex::new(&format!(r"{name}(?: \({age}[,;)]|, {age},)")).expect("the pattern is valid")
    });
    let mut known: Vec<String> = cast.cloned().collect();
    let cued = known.len();
    for unit in script.scenes.iter().flat_map(|scene| &scene.units) {
        let Content::Action(text) = &unit.content else { continue };
        for found in INTRODUCTION.captures_iter(text) {
            let words = words_of_a_name(&found[1]);
            let is_new = !words.is_empty() && !known.iter().any(|name| is_the_same_person(name, &words));
            if is_new && !is_a_group(&words) && known.len() < cued + MOST_SILENT_PARTS {
                known.push(words.join(" "));
            }
        }
    }
    known.split_off(cued)
}

/// A full stop ends the sentence before, unless it shortens a title.
fn words_of_a_name(capitals: &str) -> Vec<&str> {
    const LONGEST_TITLE_LETTERS: usize = 4;
    let words: Vec<&str> = capitals.split(' ').collect();
    let is_before_it =
        |word: &&str| ARTICLES.contains(word) || word.ends_with('.') && word.len() > LONGEST_TITLE_LETTERS + 1;
    words[words.iter().rposition(is_before_it).map_or(0, |last| last + 1)..].to_vec()
}

/// "CAPTAIN EDMUND LYLE" speaks as LYLE, as EDMUND, or as CAPTAIN LYLE.
fn is_the_same_person(name: &str, words: &[&str]) -> bool {
    let own = || name.split(' ');
    own().next_back().is_some_and(|last| words.contains(&last)) || words.iter().all(|word| own().any(|it| it == *word))
}

fn is_a_group(words: &[&str]) -> bool {
    let is_plural = |word: &&str| {
        let word = word.to_lowercase();
        let is_a_kind = |one: &str| KINDS_OF_PEOPLE.split_whitespace().any(|kind| kind == one);
        word.strip_suffix('s').is_some_and(is_a_kind)
            || ["men", "women", "people", "couple", "children"].contains(&&*word)
    };
    words.iter().any(|word| COUNTS.contains(word)) || words.last().is_some_and(is_plural)
}
