//! Noun phrases: where one ends, and what it is about.

use super::words::{Pause, Word};
use crate::knowledge::{Inflection, WordClass, WordClasses};
use crate::reading::mentions::pronoun_sex;
use crate::vocabulary::Sex;
use std::ops::Range;

/// A list of adjectives reaches its noun within this many words.
const ADJECTIVES: usize = 4;
/// "His" within this many words of a role is taken to be its own.
const OWNER_WORDS: usize = 5;
const POSSESSIVES: [&str; 5] = ["his", "her", "their", "its", "my"];

#[derive(Debug, Clone, Default)]
pub struct Noun {
    pub tokens: Range<usize>,
    /// The word that says what it is: "collar" in "an old dog collar".
    pub head: Word,
    pub determiner: Option<String>,
    /// "her", or "Ada's".
    pub owner: Option<Word>,
    /// The whole of it, where it is a role: "her older brother's".
    pub owning_role: Option<Box<Noun>>,
    /// The words before the head, and any by which it is introduced: "her brother, the vet, Rafe".
    pub description: Vec<Word>,
    /// "A roll of bills" can be "it".
    pub is_one_lot: bool,
    /// What the words after it tell of a role: "the detective gets to her feet".
    pub later_sex: Option<Sex>,
}

impl Noun {
    pub fn has_determiner(&self, words: &[&str]) -> bool {
        self.determiner.as_deref().is_some_and(|determiner| words.contains(&determiner))
    }

    pub fn is(&self, class: WordClass) -> bool {
        self.head.is(class)
    }

    pub fn is_named(&self) -> bool {
        self.head.name.is_some()
    }

    pub fn is_pronoun(&self) -> bool {
        self.is(WordClass::Pronoun)
    }

    pub fn is_a_prop(&self) -> bool {
        self.head.classes.meets(WordClasses::PROPS)
    }

    pub fn is_oneself(&self) -> bool {
        self.head.is_among(&["himself", "herself", "themselves", "themself"])
    }

    /// "the waiter", "her brother".
    pub fn is_role(&self) -> bool {
        self.head.classes.meets(WordClasses::PEOPLE)
    }

    /// A pronoun for a person, a name or a role.
    pub fn is_somebody(&self) -> bool {
        let is_personal = self.head.is_among(&["he", "she", "they", "him", "her", "them", "both", "everyone", "all"]);
        self.is_named() || self.is_role() || is_personal
    }

    /// "a little way", or after another noun, "each" and "one at a time".
    pub fn is_a_measure(&self, before: Option<&Self>) -> bool {
        let is_spread = |before: &Self| {
            self.head.is_among(&["each", "both", "all"]) || self.head.is_among(&["one", "two"]) && !before.is_somebody()
        };
        self.has_determiner(&["a"]) && self.head.is_among(&["little", "longer", "bit", "way", "fraction", "tad"])
            || self.determiner.is_none() && before.is_some_and(is_spread)
    }

    /// One unknown word, such as "motionless".
    pub fn may_be_an_adjective(&self) -> bool {
        let stands_bare = self.determiner.is_none() && self.owner.is_none();
        let is_unknown = !self.head.is_noun() && !self.head.looks_plural();
        stands_bare && (is_unknown || self.is(WordClass::Manner)) && !self.is_named() && !self.is_pronoun()
    }

    /// Joins two phrases for one person, if one is a name and the other a role.
    pub fn introduce(&mut self, later: &Self) -> bool {
        if self.is_named() && later.is_role() && !later.head.is_plural {
            self.description.extend(later.description.iter().chain([&later.head]).cloned());
        } else if self.is_role() && !self.head.is_plural && later.is_named() {
            let role = std::mem::replace(&mut self.head, later.head.clone());
            self.description.push(role);
        } else {
            return false;
        }
        true
    }
}

/// What has gone before in the clause, which tells a verb from a noun of the same spelling.
#[derive(Debug, Clone, Copy, Default)]
pub struct Position {
    pub has_verb: bool,
    /// After "watches" or "hears", an object can have a verb of its own.
    pub is_perceived: bool,
    /// So can one after "lets".
    pub is_let: bool,
    /// After "and", a subject may be the last of several.
    pub is_joined: bool,
}

/// The word at `at`, unless punctuation stands before it.
pub fn adjoining(words: &[Word], at: usize) -> Option<&Word> {
    words.get(at).filter(|word| word.pause == Pause::None)
}

/// Reads the noun phrase that begins at `start`, and returns it with the index of the word after it.
pub fn noun_at(words: &[Word], start: usize, position: Position) -> (Noun, usize) {
    let (mut noun, mut end) = simple_noun_at(words, start, position);
    // "a stack of letters" is about the letters.
    let is_superlative = noun.head.text.ends_with("est") && !noun.head.is_noun();
    if (noun.is(WordClass::Quantity) || is_superlative)
        && adjoining(words, end).is_some_and(|word| word.text == "of")
        && adjoining(words, end + 1).is_some_and(|counted| noun.head.text != "one" || counted.text != "them")
    {
        let (counted, after) = simple_noun_at(words, end + 1, position);
        // "one of the guards" is nobody in particular.
        let is_any_one = noun.head.text == "one" && counted.is_role();
        let determiner = counted.determiner.clone().filter(|_| !is_any_one).or(Some("some".to_owned()));
        noun = Noun { determiner, is_one_lot: noun.has_determiner(&["a", "an"]), ..counted };
        end = after;
    }
    // "a pot of coffee" is a coffee pot.
    if noun.is_a_prop() && adjoining(words, end).is_some_and(|word| word.text == "of") {
        noun.description.extend(adjoining(words, end + 1).filter(|held| held.is(WordClass::Drink)).cloned());
    }
    noun.tokens = words[start].tokens.start..words[end - 1].tokens.end;
    if noun.is_role() {
        noun.later_sex = own_sex(&words[end..]);
    }
    (noun, end)
}

/// The sex of the first "herself" or "her feet", if nobody else comes before it.
fn own_sex(later: &[Word]) -> Option<Sex> {
    let is_nobody = |pair: &&[Word]| pair[0].name.is_none() && !pair[0].is_among(&["he", "she", "him"]);
    let is_own = |pair: &&[Word]| {
        pair[0].is_among(&["himself", "herself"]) || pair[0].is_among(&["his", "her"]) && pair[1].is_noun()
    };
    pronoun_sex(&later.windows(2).take(OWNER_WORDS).take_while(is_nobody).find(is_own)?[0].text)
}

fn simple_noun_at(words: &[Word], start: usize, position: Position) -> (Noun, usize) {
    let mut noun = Noun { head: words[start].clone(), ..Noun::default() };
    let mut has_head = false;
    let mut at = start;
    while let Some(word) = words.get(at) {
        if at > start && word.pause != Pause::None && !(has_head && lists_adjectives(&noun, &words[at..])) {
            break;
        }
        let opens = !has_head && determines(words, at, position);
        if word.is_possessive && !(has_head && noun.head.is_noun() && !noun.is_role()) {
            if word.classes.meets(WordClasses::PEOPLE) {
                noun.description.extend(has_head.then(|| noun.head.clone()));
                noun.owning_role = Some(Box::new(Noun { head: word.clone(), owning_role: None, ..noun.clone() }));
            }
            noun.owner = Some(word.clone());
            noun.description.clear();
            has_head = false;
        } else if opens && word.is_among(&POSSESSIVES) {
            noun.owner = Some(word.clone());
        } else if opens {
            noun.determiner.get_or_insert(word.text.clone());
        } else if !has_head || continues(&noun, words, at, position) {
            let is_surname = noun.is_named() && has_head;
            if has_head && !is_surname {
                noun.description.push(noun.head.clone());
            }
            if !is_surname {
                noun.head = word.clone();
            }
            has_head = true;
        } else {
            break;
        }
        at += 1;
    }
    (noun, at)
}

/// Whether a comma stands within the phrase: "a small, grey box".
fn lists_adjectives(noun: &Noun, later: &[Word]) -> bool {
    let is_open = (noun.determiner.is_some() || noun.owner.is_some()) && !noun.head.is_noun() && noun.head.is_content();
    let describes = |word: &&Word| word.pause != Pause::Stop && word.is_content() && !word.is_possessive;
    let is_verb = |word: &Word| matches!(word.inflection(), Some(Inflection::Present | Inflection::Continuous));
    let reaches_noun = later.iter().take(ADJECTIVES).take_while(describes).skip(1).any(Word::is_noun);
    is_open && !is_verb(&later[0]) && !later[0].is_noun() && reaches_noun
}

/// Whether "her", "that" or "one" has a noun after it.
fn determines(words: &[Word], at: usize, position: Position) -> bool {
    let Some(next) = adjoining(words, at + 1).filter(|_| words[at].is(WordClass::Determiner)) else { return false };
    if !words[at].is(WordClass::Pronoun) {
        return next.text != "of";
    }
    let after = adjoining(words, at + 2);
    let is_verb = match next.inflection() {
        Some(Inflection::Plain) => {
            let is_a_deed =
                next.is(WordClass::Abstract) && !words[at].is_among(&POSSESSIVES) && words[at].text != "one";
            // "Both drink."
            let ends_clause = words[at].is_among(&["both", "all"]) && after.is_none_or(Word::is_link);
            (position.is_perceived || !position.has_verb)
                && (!next.is_noun() || (is_a_deed || ends_clause) && !position.has_verb)
        }
        Some(_) => !next.is_noun() && !after.is_some_and(|after| after.is_content() && !after.is(WordClass::Manner)),
        None => false,
    };
    // "turns her back", but "hands her back the key".
    let is_her_back = next.is(WordClass::Body) && (words[at].text != "her" || !after.is_some_and(Word::opens_noun));
    let is_manner = next.is(WordClass::Manner) && !after.is_some_and(Word::is_content);
    let has_own_determiner = words[at].is_among(&["all", "both"]) && next.is(WordClass::Determiner);
    next.is_content() && !is_verb && !is_manner || is_her_back || has_own_determiner
}

/// Whether the word at `at` belongs to the phrase before it.
fn continues(noun: &Noun, words: &[Word], at: usize, position: Position) -> bool {
    let word = &words[at];
    let last = &noun.head;
    if noun.is_pronoun() {
        return false;
    }
    if noun.is_named() {
        let is_surname = word.is_capitalised && word.is_content() && word.form.is_none() && !word.is_noun();
        return word.name == last.name || is_surname;
    }
    if word.name.is_some() {
        // "his model CELESTE".
        return noun.is_role() || !last.is_noun() || word.is_introduced && !position.has_verb && noun.owner.is_some();
    }
    if !word.is_content() {
        // "a red one", "the last two pages".
        return word.text == "one" && !last.is_noun() && noun.determiner.is_some()
            || last.is_among(&["last", "next", "top", "remaining"])
                && word.is_among(&["few", "two", "three", "four", "five"]);
    }
    let next = adjoining(words, at + 1);
    let describes_next = next.is_some_and(Word::is_content);
    let has_particle = next.is_some_and(|next| next.is(WordClass::Particle));
    let is_verb = match word.inflection() {
        _ if word.is(WordClass::Manner) && position.has_verb => last.is_noun() && !describes_next,
        Some(Inflection::Present) if word.is_noun() => {
            let has_verb_next = next.is_some_and(|next| {
                next.is_auxiliary() || next.inflection() == Some(Inflection::Present) && !next.is_noun()
            });
            // "His minion approaches", but "Nervous smiles all round".
            let has_object = next.is_some_and(|next| next.opens_noun() && next.text != "all");
            let has_subject = last.is_noun()
                || has_object
                || word.is(WordClass::Abstract) && (noun.owner.is_some() || noun.determiner.as_deref() == Some("the"));
            !position.has_verb && has_subject && !has_verb_next
        }
        Some(Inflection::Present) => last.is_noun() || !position.has_verb,
        Some(Inflection::Plain) => {
            last.is_plural && !position.has_verb
                || position.is_let && (last.is_noun() || noun.has_determiner(&["the"])) && !describes_next
                // "The corners of her mouth turn up."
                || last.is(WordClass::Body) && !position.has_verb && has_particle
                || position.is_joined && noun.is_role() && !describes_next
                || (position.is_perceived || !position.has_verb) && noun.is_role() && !word.is_noun()
        }
        Some(Inflection::Continuous) => !word.is_noun() && (last.is_noun() || !describes_next),
        Some(Inflection::Past) => last.is_noun() && !describes_next && !word.is_noun(),
        // "Her watch beeps."
        None if !position.has_verb && last.is_noun() && !word.is_noun() && word.looks_plural() => {
            next.is_none_or(Word::is_link)
        }
        // "the chair nearest the door".
        None if last.is_noun() && !word.is_noun() && next.is_some_and(Word::opens_noun) => true,
        // "into the kitchen barefoot".
        None if last.is(WordClass::Room) || last.is(WordClass::Door) => !word.is_noun() && !describes_next,
        // "a map nailed to the mast".
        None if word.text.ends_with("ed") || word.text.ends_with("ing") => {
            last.is_noun() && !word.is_noun() && !describes_next
        }
        None => {
            last.is_noun()
                && !word.is_noun()
                && !describes_next
                && (last.is_plural || last.is(WordClass::Body) || word.is(WordClass::Manner))
        }
    };
    !is_verb
}
