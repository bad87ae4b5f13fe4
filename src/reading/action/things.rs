//! What a noun phrase means, if it is a thing, and whether that can be a prop.

use super::discourse::{Discourse, Thing};
use super::nouns::Noun;
use super::words::Word;
use crate::knowledge::{Grasp, Hit, Knowledge, Object, WordClass, WordClasses, kind_of, tokens};

/// An unlisted noun that ends so is taken to be an abstraction.
const ABSTRACT_ENDINGS: [&str; 14] =
    ["tion", "sion", "ness", "ment", "ity", "ance", "ence", "ship", "hood", "ism", "ing", "tude", "acy", "self"];

/// What a compound is called for short.
const SHORT_NAMES: [&str; 17] = [
    "band", "cloth", "note", "case", "bag", "book", "box", "pot", "paper", "light", "bottle", "card", "pad", "pack",
    "gun", "coat", "cup",
];

/// These stand for a thing of the kind that was last mentioned.
const ONE_OF_THE_LAST: [&str; 8] = ["one", "another", "some", "hers", "his", "own", "handful", "half"];
const WITH_A_LID: WordClasses =
    WordClasses::of(&[WordClass::Container, WordClass::Drink, WordClass::Food, WordClass::Paper]);

/// So does "the biggest".
fn is_compared(noun: &Noun) -> bool {
    let word = &noun.head.text;
    let is_comparative = ["bigger", "smaller", "larger", "fuller", "heavier"].contains(&word.as_str());
    noun.has_determiner(&["the"]) && !noun.head.is_noun() && (is_comparative || word.ends_with("est"))
}

/// `named` are the phrases of the sentence by which the library knows its objects.
pub fn thing_meant_by(noun: &Noun, named: &[Hit], discourse: &Discourse, knowledge: &Knowledge) -> Option<Thing> {
    let recent = |fits: fn(&&Thing) -> bool| discourse.things.iter().find(fits).cloned();
    match noun.head.text.as_str() {
        "it" | "that" => return recent(|thing| thing.is_one).or_else(|| recent(|_| true)),
        "them" | "both" | "these" | "those" => return recent(|thing| thing.is_plural && thing.can_be_held),
        word if ONE_OF_THE_LAST.contains(&word) || is_compared(noun) => {
            return recent(|thing| thing.can_be_held).map(|thing| Thing { is_plural: false, is_one: true, ..thing });
        }
        // Whoever lifts "the lid" handles what it is on.
        "lid" | "seal" | "cork" | "flap" | "clasp" | "stopper" | "wrapper" | "catch" | "catches" | "latch"
        | "latches"
            if noun.has_determiner(&["the", "its"]) =>
        {
            let has_one = |thing: &Thing| thing.classes.meets(WITH_A_LID);
            return recent(|thing| thing.can_be_held).filter(has_one);
        }
        "something" => return Some(Thing { can_be_held: true, ..thing_named("something", knowledge) }),
        _ if noun.is_named() || noun.is_pronoun() => return None,
        _ => {}
    }
    let head = &noun.head;
    // A "ration bar" is no bar, a "ring box" no ordinary box, and a "cassette player" nobody.
    let compound = noun.description.last().map(|word| format!("{}_{}", word.text, one_of(&head.text, knowledge)));
    let compound = compound.filter(|name| knowledge.prop_models.iter().any(|model| model.is_of(name)));
    if noun.is_role() && compound.is_none() {
        return None;
    }
    // "the case" is the suitcase that has just been seen, but "the fuse box" is no toolbox.
    let is_of_a_kind = noun.description.last().is_some_and(Word::is_noun);
    let is_longer = |thing: &&Thing| thing.can_be_held && thing.name != head.text && thing.name.ends_with(&head.text);
    if noun.has_determiner(&["the", "his", "her"]) && SHORT_NAMES.contains(&head.text.as_str()) && !is_of_a_kind {
        let latest = discourse.things.iter().find(|thing| thing.name == head.text || is_longer(thing));
        if let Some(thing) = latest.filter(is_longer) {
            return Some(thing.clone());
        }
    }
    if noun.has_determiner(&["the"])
        && let Some(thing) = called_more_generally(&head.text, discourse, knowledge)
    {
        return Some(thing);
    }
    if let Some(name) = compound {
        let is_plural = head.looks_plural();
        return Some(Thing {
            name,
            classes: head.classes.as_a_prop(),
            is_plural,
            is_one: !is_plural || noun.is_one_lot,
            can_be_held: true,
            is_known_prop: true,
        });
    }
    let by_phrase = named.iter().find(|hit| hit.tokens.contains(&(head.tokens.end - 1)));
    let object = by_phrase.map(|hit| &knowledge.objects[hit.entry]).or_else(|| library_object(&head.text, knowledge));
    let is_known_prop = object.map_or(head.classes.meets(WordClasses::PROPS), |object| !object.model.is_empty());
    // "gives a wave" and "takes his turn" name deeds.
    let names_a_deed = head.form.is_some() && noun.determiner.as_deref() != Some("the");
    let is_counted = noun.has_determiner(&["a", "an"]) && head.text.ends_with("ing");
    let is_abstract =
        !is_counted && ABSTRACT_ENDINGS.iter().any(|ending| head.text.trim_end_matches('s').ends_with(ending));
    // "a chocolate bar", "a toy car", and a cat.
    let is_small = noun.is(WordClass::Animal)
        || head.classes.meets(WordClasses::SCENERY)
            && noun.description.iter().any(|word| word.is(WordClass::Miniature));
    let is_number = head.text.starts_with(|letter: char| letter.is_numeric());
    if noun.is(WordClass::Worn) && noun.owner.is_some() {
        return None;
    }
    Some(Thing {
        name: object.map_or_else(|| one_of(&head.text, knowledge).replace('-', "_"), |object| object.name.clone()),
        classes: head.classes,
        is_plural: head.looks_plural(),
        is_one: !head.looks_plural() || noun.is_one_lot,
        can_be_held: is_known_prop || is_small || !(head.is_noun() || names_a_deed || is_abstract || is_number),
        is_known_prop,
    })
}

/// "The book" is the paperback that has been seen, unless a book has been too.
fn called_more_generally(noun: &str, discourse: &Discourse, knowledge: &Knowledge) -> Option<Thing> {
    let own = thing_named(noun, knowledge).name;
    let is_one = |thing: &&Thing| {
        let look = knowledge.prop_model(&thing.name);
        let is_luggage = thing.classes.has(WordClass::Container) && look.grip.is_some_and(|it| it.grasp == Grasp::Hang);
        thing.can_be_held && (look.name == noun || noun == "bag" && is_luggage)
    };
    let is_new = discourse.things.iter().all(|thing| kind_of(&thing.name) != own);
    discourse.things.iter().find(is_one).filter(|_| is_new).cloned()
}

/// "The plates" and "a plate" are one prop, though "glasses" are no glass.
fn one_of(noun: &str, knowledge: &Knowledge) -> String {
    let looks_alike = |singular: &String| knowledge.prop_model(singular).name == knowledge.prop_model(noun).name;
    knowledge.lexicon.singular(noun).filter(looks_alike).unwrap_or(noun.to_owned())
}

/// A thing that is known by its name alone.
pub fn thing_named(name: &str, knowledge: &Knowledge) -> Thing {
    let object = library_object(name, knowledge);
    let classes = knowledge.lexicon.classes(name);
    let is_plural = knowledge.lexicon.singular(name).is_some();
    let is_prop = object.map_or(classes.meets(WordClasses::PROPS), |object| !object.model.is_empty());
    Thing {
        name: object.map_or(name, |object| &object.name).to_owned(),
        classes,
        is_plural,
        is_one: !is_plural,
        can_be_held: is_prop,
        is_known_prop: is_prop,
    }
}

/// The library lists most nouns with an article, so that a passing remark puts nothing on the set.
fn library_object<'a>(noun: &str, knowledge: &'a Knowledge) -> Option<&'a Object> {
    let singular = knowledge.lexicon.singular(noun).unwrap_or(noun.to_owned());
    let phrases = tokens(&format!("The {noun}. A {singular}. An {singular}. Her {singular}. The {singular}s."));
    let hit = knowledge.matchers.objects.find(&phrases).into_iter().next();
    hit.map(|hit| &knowledge.objects[hit.entry]).or_else(|| knowledge.object(noun))
}

impl Thing {
    /// Something that is only named, and is not put on the set.
    pub fn scenery(word: &Word) -> Self {
        let is_plural = word.looks_plural();
        Self {
            name: word.text.clone(),
            classes: word.classes,
            is_plural,
            is_one: !is_plural,
            can_be_held: false,
            is_known_prop: false,
        }
    }

    /// Whether a later "it" can mean it: "holds out his hand, and she takes it".
    pub fn is_memorable(&self) -> bool {
        self.can_be_held && self.name != "something"
            || self.classes.meets(WordClasses::SCENERY)
            || ["hand", "palm", "arm", "shoulder", "wrist", "chin", "ankle"].contains(&self.name.as_str())
    }

    /// Whether it is of this class, or might be for all that the lexicon knows.
    pub fn may_be(&self, class: WordClass) -> bool {
        self.classes.has(class) || self.can_be_held && !self.classes.meets(WordClasses::NOUNS)
    }
}
