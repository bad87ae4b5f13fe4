//! Those whom a line calls: by name, by title, as kin, or all together.

use crate::knowledge::{Description, Knowledge, Token, tokens};
use crate::reading::CastMember;
use crate::reading::mentions::Names;
use crate::reading::passage::{ends_clause, is_among};
use crate::script::Speech;
use crate::vocabulary::Kin;
use std::ops::Range;

const GREETINGS: [&str; 16] = [
    "hi",
    "hey",
    "hello",
    "oh",
    "dear",
    "thanks",
    "sorry",
    "bye",
    "please",
    "morning",
    "evening",
    "goodbye",
    "goodnight",
    "yes",
    "okay",
    "well",
];
/// Titles that go before a name: "Mr. Quill", "Aunt Ada".
const HONORIFICS: [&str; 34] = [
    "mr",
    "mrs",
    "ms",
    "miss",
    "mister",
    "madam",
    "madame",
    "monsieur",
    "dr",
    "doctor",
    "nurse",
    "professor",
    "sir",
    "lord",
    "lady",
    "master",
    "aunt",
    "auntie",
    "uncle",
    "cousin",
    "father",
    "brother",
    "sister",
    "captain",
    "sergeant",
    "lieutenant",
    "corporal",
    "private",
    "major",
    "colonel",
    "officer",
    "detective",
    "inspector",
    "agent",
];
const EVERYBODY: [&str; 12] = [
    "everyone",
    "everybody",
    "all",
    "both",
    "guys",
    "folks",
    "ladies",
    "gentlemen",
    "boys",
    "girls",
    "children",
    "lads",
];

/// A name set off by punctuation, or after a greeting, calls somebody. Any other only speaks of them.
pub fn is_vocative(tokens: &[Token], name: &Range<usize>) -> bool {
    let follows = |at: usize, words: &[&str]| !tokens[at].opens_clause && is_among(&tokens[at - 1], words);
    let start = name.start - usize::from(follows(name.start, &HONORIFICS));
    (tokens[start].opens_clause || follows(start, &GREETINGS)) && ends_clause(tokens, name)
}

/// A line without the names that it calls, unless it is nothing else.
pub fn gist(text: &str, names: &Names) -> String {
    let words = tokens(text);
    let called = names.find(text, &words).into_iter().filter(|mention| is_vocative(&words, &mention.tokens));
    let dropped: Vec<usize> = called.flat_map(|mention| &words[mention.tokens]).map(|token| token.word).collect();
    let kept = text.split_whitespace().enumerate().filter(|(word, _)| !dropped.contains(word));
    let gist = kept.map(|(_, word)| word).collect::<Vec<_>>().join(" ");
    if gist.is_empty() { text.to_owned() } else { gist }
}

/// What a line or its parenthetical says of its addressees.
pub enum Called {
    These(Vec<String>),
    Everybody,
    Unsaid,
}

pub struct Caller<'a> {
    pub speaker: &'a CastMember,
    pub listeners: &'a [&'a CastMember],
    pub names: &'a Names,
    pub knowledge: &'a Knowledge,
}

/// The words for people among the tokens, with where each stands.
fn words_for_people<'a>(tokens: &[Token], knowledge: &'a Knowledge) -> Vec<(Range<usize>, &'a Description)> {
    let hits = knowledge.matchers.descriptions.find_among(tokens, |entry| !knowledge.descriptions[entry].name);
    hits.into_iter().map(|hit| (hit.tokens, &knowledge.descriptions[hit.entry])).collect()
}

/// "Doctor", "Mum", "sir" and the like, where the line calls somebody so. "Mr. Quill" gives its "Mr."
pub fn forms_of_address<'a>(tokens: &[Token], knowledge: &'a Knowledge) -> Vec<&'a Description> {
    let is_called = |words: &Range<usize>| {
        let with_surname = words.start..words.end + 1;
        let has_surname = is_among(&tokens[words.start], &HONORIFICS) && !ends_clause(tokens, words);
        let start = words.start
            - usize::from(!tokens[words.start].opens_clause && is_among(&tokens[words.start - 1], &["my", "young"]));
        is_vocative(tokens, &(start..words.end)) || has_surname && is_vocative(tokens, &with_surname)
    };
    words_for_people(tokens, knowledge)
        .into_iter()
        .filter(|(words, _)| is_called(words))
        .map(|(_, word)| word)
        .collect()
}

impl Caller<'_> {
    pub fn called(&self, speech: &Speech) -> Called {
        if let Some(called) = speech.asides.iter().find_map(|(_, aside)| self.in_aside(aside)) {
            return called;
        }
        let text = speech.text();
        let words = tokens(&text);
        let mut called: Vec<String> = Vec::new();
        let by_name = self.names.find(&text, &words).into_iter().filter(|mention| is_vocative(&words, &mention.tokens));
        let by_title = forms_of_address(&words, self.knowledge).into_iter().filter_map(|word| self.only_one(word));
        for name in by_name.map(|mention| mention.name).filter(|name| self.hears(name)) {
            if !called.contains(&name) {
                called.push(name);
            }
        }
        if called.is_empty() {
            called.extend(by_title.take(1));
        }
        if !called.is_empty() {
            Called::These(called)
        } else if (0..words.len()).any(|at| calls_everybody(&words, at)) {
            Called::Everybody
        } else {
            Called::Unsaid
        }
    }

    fn hears(&self, name: &str) -> bool {
        self.listeners.iter().any(|listener| listener.name == name)
    }

    /// "(to Ben)", "(to the doctor)", "(to herself)", "(to the room)".
    fn in_aside(&self, aside: &str) -> Option<Called> {
        let shouted = aside.to_uppercase();
        let words = tokens(&shouted);
        let to = words.iter().position(|token| is_among(token, &["to", "at"]))?;
        let named = self
            .names
            .find(&shouted, &words)
            .into_iter()
            .filter(|mention| mention.tokens.start > to && !mention.possessive);
        let mut named: Vec<String> = named.map(|mention| mention.name).filter(|name| self.hears(name)).collect();
        let whom = &words[to + 1..];
        if named.is_empty() {
            named.extend(words_for_people(whom, self.knowledge).into_iter().find_map(|(_, word)| self.only_one(word)));
        }
        if !named.is_empty() || whom.first().is_some_and(|word| word.text.ends_with("self")) {
            return Some(Called::These(named));
        }
        whom.iter().any(|word| is_among(word, &EVERYBODY) || word.text == "room").then_some(Called::Everybody)
    }

    /// The listener who is that to the speaker, or else the one who has that title, if there is only one.
    fn only_one(&self, word: &Description) -> Option<String> {
        let has_title =
            |listener: &CastMember| word.title.as_ref().is_some_and(|title| listener.titles.contains(title));
        let is_kin = |listener: &CastMember| {
            let kin = self.speaker.relations.get(&listener.name).map(|relation| relation.kin);
            let is_close = word.kin.is_some_and(|kin| kin.is_family() && kin != Kin::Relative);
            kin.is_some()
                && kin == word.kin
                && (is_close || has_title(listener))
                && word.look.sex.is_none_or(|sex| sex == listener.sex)
        };
        let sole = |fits: &dyn Fn(&CastMember) -> bool| {
            let mut fitting = self.listeners.iter().filter(|listener| fits(listener));
            fitting.next().filter(|_| fitting.next().is_none()).map(|listener| listener.name.clone())
        };
        sole(&is_kin).or_else(|| sole(&has_title))
    }
}

fn calls_everybody(words: &[Token], at: usize) -> bool {
    let word = |at: usize| words.get(at).map_or("", |token| token.text.as_str());
    matches!(
        [word(at), word(at + 1), word(at + 2)],
        ["you", "both" | "all" | "two" | "guys", _] | ["both" | "all", "of", "you"]
    ) || is_among(&words[at], &EVERYBODY) && is_vocative(words, &(at..at + 1))
}
