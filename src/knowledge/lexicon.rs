//! The words that action is written in: their classes, the forms of verbs, and what verbs mean.

use super::frames::{Frame, class_named, is_class_name};
use super::{KnowledgeFile, Meaning};
use crate::vocabulary::{Act, named};
use serde::Deserialize;
use std::collections::HashMap;

/// Like particles, these can stand on either side of an object: "tears open the bag".
const OUTCOMES: [&str; 4] = ["open", "shut", "free", "loose"];

named! {
    /// `knowledge/grammar.ron`, `nouns.ron` and `verbs.ron` say what each is for.
    WordClass {
        Determiner, Pronoun, Preposition, Particle, Joint, Subordinator, Modal, Denial, Adverb, Manner, Offstage, Title,
        Human, Extra, Figure, Group, Body, Animal, Abstract, Time, Quantity,
        Seat, Surface, Fixture, Cabinet, Door, Room, Outdoors, Ground,
        Portable, Container, Clothes, Worn, Drink, Food, Paper, Weapon,
        Verb, Intending, Supposing, Beginning, Perceiving, Idle, Resting, Stage, Walking, Sliding, Placing, Looking,
        Unmoving, Quelling, Miniature, Vehicle, Posed, Handless,
    }
}

/// A set of classes: "glass" is a drink and portable.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct WordClasses(u64);

impl WordClasses {
    pub const ANY: Self = Self(u64::MAX);
    pub const PROPS: Self = {
        use WordClass::{Clothes, Container, Drink, Food, Paper, Portable, Weapon};
        Self::of(&[Portable, Container, Clothes, Drink, Food, Paper, Weapon])
    };
    pub const SCENERY: Self = {
        use WordClass::{Animal, Door, Fixture, Ground, Outdoors, Room, Seat, Surface};
        Self::of(&[Seat, Surface, Fixture, Door, Room, Outdoors, Ground, Animal])
    };
    pub const PEOPLE: Self = Self::of(&[WordClass::Human, WordClass::Figure, WordClass::Group, WordClass::Title]);
    pub const NOUNS: Self = {
        use WordClass::{Abstract, Body, Quantity, Time, Worn};
        Self(Self::PROPS.0 | Self::SCENERY.0 | Self::PEOPLE.0 | Self::of(&[Body, Worn, Abstract, Time, Quantity]).0)
    };
    /// Words that are never part of a noun phrase's description.
    pub const FUNCTION_WORDS: Self = {
        use WordClass::{Denial, Determiner, Joint, Modal, Particle, Preposition, Pronoun, Subordinator};
        Self::of(&[Determiner, Pronoun, Preposition, Particle, Joint, Subordinator, Modal, Denial])
    };
    pub const LINKS: Self = Self::of(&[WordClass::Preposition, WordClass::Particle]);

    pub const fn of(classes: &[WordClass]) -> Self {
        match classes {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u64 | Self::of(rest).0),
        }
    }

    pub fn as_a_noun(self) -> Self {
        Self(self.0 & Self::NOUNS.0)
    }

    pub fn as_a_prop(self) -> Self {
        Self(self.0 & Self::PROPS.0 | Self::of(&[WordClass::Portable]).0)
    }

    pub fn has(self, class: WordClass) -> bool {
        self.meets(Self::of(&[class]))
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// Words of one class, parted by spaces. Nouns are in the singular, and verbs in their plain form.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WordList {
    pub class: WordClass,
    pub words: String,
}

named! {
    /// Whose deed it is: "throws him out" is the object's exit, and "leads him out" is an exit of both.
    #[derive(Default)]
    Mover { #[default] Subject, Object, Both }
}

named! {
    /// How a sense depends on the scene so far.
    Nuance {
        /// It only describes how somebody is found: "is on the sofa".
        State,
        /// It is a state at first sight, and a deed later: "sits at the table".
        Posture,
        /// It holds only of somebody who is not there yet: "stands in the doorway".
        Sighting,
        /// It holds only of somebody who is there: "shuts the door behind her".
        Parting,
        /// It holds only of somebody who has left, or whom the sentence introduces: "A waiter hurries over".
        Arrival,
        /// It is to come or go as the last person did: "follows".
        Following,
        /// It is to do whatever the last person did: "So does Ben".
        Echo,
        /// It is to do what the last line asked: "obeys".
        Obeying,
        /// It holds only of a plain, single deed: "runs", but not "is running".
        Sudden,
        /// It holds only after a "not": "cannot take his eyes off her".
        Denied,
        /// It is a guess, which any other sense, and any deed of the phrasebook, outranks: "clicks her pen".
        Vague,
    }
}

/// One meaning of some verbs. With no meaning it is a figure of speech, and with no frames it colours their others.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct VerbSense {
    /// Parted by spaces. A name in capitals stands for a class, `*` for any verb that is not listed, and `**` for
    /// any of which no other sense fits.
    pub verbs: String,
    /// Nouns of which the subject must be one. The deed is then their owner's: "her eyes fall on the letter".
    pub subjects: String,
    pub frames: Vec<String>,
    pub means: Meaning,
    /// A particular way to do what it means: to toss a thing is to give it.
    pub played_as: Option<String>,
    /// The thing that it is done with, unless the clause names one after "with".
    pub implies: Option<String>,
    /// The furniture at which it is done, unless the clause names any.
    pub at: Option<String>,
    pub mover: Mover,
    pub nuance: Option<Nuance>,
}

/// What `check` calls some actions, where they are done as `act` if one is given.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DeedName {
    pub name: String,
    pub actions: Vec<String>,
    #[serde(default)]
    pub act: Option<Act>,
    /// Only where they are aimed at something that is not on the set.
    #[serde(default)]
    pub at_scenery: bool,
}

/// "take", "takes", "taking", and "took" or "taken".
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Inflection {
    Plain,
    Present,
    Continuous,
    Past,
}

#[derive(Debug, Clone)]
pub struct VerbForm {
    pub verb: String,
    pub inflection: Inflection,
    /// The classes of its plain form.
    pub classes: WordClasses,
}

/// A sense of a verb, by its index among the knowledge's senses, with its frames parsed.
#[derive(Debug, Clone)]
pub struct Entry {
    pub sense: usize,
    pub frames: std::sync::Arc<[Frame]>,
}

#[derive(Debug, Default)]
pub struct Lexicon {
    classes: HashMap<String, WordClasses>,
    forms: HashMap<String, VerbForm>,
    entries: HashMap<String, Vec<Entry>>,
}

const UNLISTED_VERB: &str = "*";
const ANY_VERB: &str = "**";

/// A text of the knowledge that is wrong, a message and advice.
type Mistake<'a> = (&'a str, (String, String));

impl Lexicon {
    pub(super) fn new(file: &KnowledgeFile) -> Result<Self, Mistake<'_>> {
        use WordClass::{
            Beginning, Idle, Intending, Looking, Perceiving, Placing, Quelling, Sliding, Stage, Supposing, Unmoving,
            Verb, Walking,
        };
        let mut lexicon = Self::default();
        for list in &file.word_lists {
            for word in list.words.split_whitespace() {
                lexicon.classes.entry(word.to_lowercase()).or_default().0 |= WordClasses::of(&[list.class]).0;
            }
        }
        let members = |class: WordClass| {
            file.word_lists
                .iter()
                .filter(move |list| list.class == class)
                .flat_map(|list| list.words.split_whitespace())
        };
        let classes = [
            Verb, Intending, Supposing, Beginning, Perceiving, Idle, Stage, Walking, Sliding, Placing, Looking,
            Unmoving, Quelling,
        ];
        let mut verbs: Vec<&str> = classes.into_iter().flat_map(members).collect();
        for (index, sense) in file.verb_senses.iter().enumerate() {
            let entry = Entry { sense: index, frames: lexicon.frames_of(sense)?.into() };
            let first = verbs.len();
            for written in sense.verbs.split_whitespace() {
                if is_class_name(written) {
                    verbs.extend(members(class_named(written).map_err(|wrong| (sense.verbs.as_str(), wrong))?));
                } else {
                    verbs.push(written);
                }
            }
            for verb in &verbs[first..] {
                lexicon.entries.entry((*verb).to_owned()).or_default().push(entry.clone());
            }
        }
        verbs.extend(file.strokes.iter().flat_map(|stroke| stroke.verbs.split_whitespace()));
        verbs.sort_unstable();
        verbs.dedup();
        lexicon.inflect(&verbs, &file.irregular_verbs);
        Ok(lexicon)
    }

    fn frames_of<'a>(&self, sense: &'a VerbSense) -> Result<Vec<Frame>, Mistake<'a>> {
        let mut frames = Vec::new();
        for written in &sense.frames {
            let frame = Frame::parse(written).map_err(|wrong| (written.as_str(), wrong))?;
            let is_a_particle = |word: &str| self.listed(word).has(WordClass::Particle) || OUTCOMES.contains(&word);
            frames.extend(frame.with_particle_first(is_a_particle));
            frames.push(frame);
        }
        Ok(frames)
    }

    /// Where two verbs share a form, as "lay" and "lie" do, the plain form wins.
    fn inflect(&mut self, verbs: &[&str], irregular: &[String]) {
        let mut add = |form: String, verb: &str, inflection| {
            let classes = self.classes.get(verb).copied().unwrap_or_default();
            self.forms.entry(form).or_insert_with(|| VerbForm { verb: verb.to_owned(), inflection, classes });
        };
        for verb in verbs {
            add((*verb).to_owned(), verb, Inflection::Plain);
        }
        for forms in irregular {
            let mut forms = forms.split_whitespace();
            let verb = forms.next().unwrap_or_default();
            for form in forms {
                add(form.to_owned(), verb, inflection_by_ending(form));
            }
        }
        for verb in verbs {
            // "bed" is no form of "be".
            for form in regular_forms(verb).into_iter().filter(|_| *verb != "be") {
                let inflection = inflection_by_ending(&form);
                add(form, verb, inflection);
            }
        }
    }

    fn listed(&self, word: &str) -> WordClasses {
        self.classes.get(word).copied().unwrap_or_default()
    }

    /// The singular of a listed noun's plural.
    pub fn singular(&self, word: &str) -> Option<String> {
        const ENDINGS: [(&str, &str); 6] =
            [("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man")];
        let without = |(plural, singular): &(&str, &str)| Some(format!("{}{singular}", word.strip_suffix(plural)?));
        ENDINGS.iter().filter_map(without).find(|noun| self.listed(noun).meets(WordClasses::NOUNS))
    }

    /// A plural has its singular's classes, unless it is listed itself, as "glasses" is.
    pub fn classes(&self, word: &str) -> WordClasses {
        let as_plural = || Some(self.listed(&self.singular(word)?).as_a_noun());
        self.classes.get(word).copied().or_else(as_plural).unwrap_or_default()
    }

    /// Whether a word is a regular form of a verb of these classes, even of one that has no sense of its own.
    pub fn is_a_form_in(&self, word: &str, classes: WordClasses) -> bool {
        const ENDINGS: [(&str, &str); 9] = [
            ("", ""),
            ("s", ""),
            ("es", ""),
            ("ies", "y"),
            ("d", ""),
            ("ed", ""),
            ("ied", "y"),
            ("ing", ""),
            ("ing", "e"),
        ];
        let plain = ENDINGS.iter().filter_map(|(ending, own)| Some(format!("{}{own}", word.strip_suffix(ending)?)));
        plain.into_iter().any(|verb| self.listed(&verb).meets(classes))
    }

    pub fn verb(&self, form: &str) -> Option<&VerbForm> {
        self.forms.get(form)
    }

    pub fn entries(&self, verb: &str) -> &[Entry] {
        let verb = if self.forms.contains_key(verb) { verb } else { UNLISTED_VERB };
        self.entries.get(verb).map_or(&[], Vec::as_slice)
    }

    /// The senses that a verb takes from what follows it, where none of its own fits.
    pub fn borrowed_entries(&self, verb: &str) -> &[Entry] {
        use WordClass::{Idle, Looking, Perceiving, Supposing, Unmoving};
        let can_move = !self.listed(verb).meets(WordClasses::of(&[Idle, Looking, Perceiving, Supposing, Unmoving]));
        self.entries.get(ANY_VERB).filter(|_| can_move).map_or(&[], Vec::as_slice)
    }
}

pub fn inflection_by_ending(form: &str) -> Inflection {
    if ["am", "are"].contains(&form) {
        Inflection::Plain
    } else if form.ends_with("ing") {
        Inflection::Continuous
    } else if form.ends_with('s') {
        Inflection::Present
    } else {
        Inflection::Past
    }
}

pub fn present_tense(verb: &str) -> String {
    regular_forms(verb).swap_remove(0)
}

pub(super) fn continuous_tense(verb: &str) -> String {
    regular_forms(verb).into_iter().find(|form| form.ends_with("ing")).unwrap_or_default()
}

/// The present comes first.
fn regular_forms(verb: &str) -> Vec<String> {
    let is_vowel = |letter: &char| "aeiou".contains(*letter);
    let letters: Vec<char> = verb.chars().collect();
    let but_last: String = letters[..letters.len() - 1].iter().collect();
    let on = |stem: &str, endings: &[&str]| endings.iter().map(|ending| format!("{stem}{ending}")).collect::<Vec<_>>();
    match &letters[..] {
        [.., 'e', 'e'] => on(verb, &["s", "d", "ing"]),
        [.., 'e'] => on(&but_last, &["es", "ed", "ing", "eing"]),
        [.., before, 'y'] if !is_vowel(before) => on(&but_last, &["ies", "ied", "ying"]),
        [.., 's' | 'x' | 'z' | 'o'] | [.., 'c' | 's', 'h'] => on(verb, &["es", "ed", "ing"]),
        [opening @ .., vowel, last]
            if is_vowel(vowel) && !"wy".contains(*last) && !is_vowel(last) && !opening.last().is_some_and(is_vowel) =>
        {
            // "drops" doubles its p. A longer verb may or may not: "opening", "travelling".
            let undoubled: &[&str] = if opening.iter().any(is_vowel) { &["s", "ed", "ing"] } else { &["s"] };
            [on(verb, undoubled), on(&format!("{verb}{last}"), &["ed", "ing"])].concat()
        }
        _ => on(verb, &["s", "ed", "ing"]),
    }
}
