//! Gives each noun of a clause its people or its thing, and keeps them in mind for the pronouns to come.

use super::clauses::{Clause, Part};
use super::deeds::governed;
use super::discourse::{Somebody, Thing};
use super::people::People;
use super::things::thing_meant_by;
use super::verbs::{Tense, Verb};
use super::{SentenceReader, actions};
use crate::knowledge::{WordClass, WordClasses};

const CROWDS: [&str; 6] = ["they", "all", "everyone", "everybody", "others", "rest"];

#[derive(Debug, Clone, Default)]
pub struct Referent {
    pub people: Vec<String>,
    /// "them" may be people and things alike, until a verb decides.
    pub thing: Option<Thing>,
    pub owners: Vec<String>,
}

impl Clause {
    /// The nouns after its verb.
    pub fn objects(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.parts.iter().flat_map(|part| if let Part::Nouns(nouns) = part { &nouns[..] } else { &[] }).copied()
    }

    /// The first noun after its verb, unless a preposition governs it.
    pub fn direct_object(&self) -> Option<usize> {
        let is_skipped = |part: &&Part| match part {
            Part::Link(link) => link.is(WordClass::Particle) && !link.is_among(&["in", "on"]),
            Part::Manner(_) => true,
            Part::Nouns(_) => false,
        };
        match self.parts.iter().find(|part| !is_skipped(part))? {
            Part::Nouns(nouns) => nouns.first().copied(),
            _ => None,
        }
    }
}

impl SentenceReader<'_> {
    pub(super) fn people(&self) -> People<'_> {
        People { context: self.context, progress: self.progress }
    }

    pub(super) fn people_of(&self, nouns: &[usize]) -> Vec<String> {
        let mut people: Vec<String> = Vec::new();
        for name in nouns.iter().filter_map(|noun| self.referents[*noun].as_ref()).flat_map(|it| &it.people) {
            if !people.contains(name) {
                people.push(name.clone());
            }
        }
        people
    }

    pub(super) fn thing_of(&self, noun: usize) -> Option<&Thing> {
        self.referents[noun].as_ref()?.thing.as_ref()
    }

    pub(super) fn owners_of(&self, noun: usize) -> Vec<String> {
        self.referents[noun].as_ref().map(|referent| referent.owners.clone()).unwrap_or_default()
    }

    /// Resolves a clause's nouns, and returns the people who are its subject.
    pub(super) fn resolve(&mut self, clause: &Clause) -> Vec<String> {
        for noun in &clause.host {
            self.resolve_noun(*noun, &[]);
        }
        let host = self.people_of(&clause.host);
        let is_described = clause.verb.as_ref().is_none_or(|verb| verb.tense != Tense::Finite);
        for noun in &clause.subject {
            self.resolve_noun(*noun, if is_described { &host } else { &[] });
        }
        let subject = match &clause.subject[..] {
            [] => self.progress.discourse.subject.clone(),
            nouns => self.people_of(nouns),
        };
        let crowd =
            clause.subject.first().filter(|noun| self.nouns[**noun].head.is_among(&CROWDS) && subject.len() > 2);
        for noun in clause.objects() {
            let is_one = self.nouns[noun].head.is_among(&["him", "her"]);
            self.resolve_noun(noun, if crowd.is_some() && is_one { &[] } else { &subject });
        }
        self.find_handed(clause);
        self.find_opened(clause);
        let Some(crowd) = crowd else { return subject };
        // In "Everyone looks at Ben", he does not.
        let singled_out: Vec<usize> = clause.objects().filter(|noun| self.people_of(&[*noun]).len() == 1).collect();
        let singled_out = self.people_of(&singled_out);
        self.referents[*crowd].get_or_insert_default().people.retain(|name| !singled_out.contains(name));
        self.people_of(&clause.subject)
    }

    /// The "it" that is handed over can be held, whatever has been mentioned since.
    fn find_handed(&mut self, clause: &Clause) {
        let hands = |verb: &Verb| ["hand", "pass", "offer", "toss", "pick", "set", "place"].contains(&&*verb.form.verb);
        let Some(noun) = clause.direct_object().filter(|_| clause.verb.as_ref().is_some_and(hands)) else { return };
        if self.nouns[noun].head.text == "it" && self.thing_of(noun).is_some_and(|thing| !thing.can_be_held) {
            let held = self.progress.discourse.things.iter().find(|thing| thing.can_be_held).cloned();
            self.referents[noun].get_or_insert_default().thing = held;
        }
    }

    fn resolve_noun(&mut self, index: usize, subject: &[String]) {
        if self.referents[index].is_some() {
            return;
        }
        let noun = &self.nouns[index];
        let name = noun.head.name.clone();
        let people = self.people();
        // "Ada gives Ben his coat and they leave."
        let named = self.people_of(&Vec::from_iter(0..index));
        let is_all = self.tokens.get(noun.tokens.end).is_some_and(|next| next.text == "all");
        let is_the_pair = noun.head.text == "they" && named.len() == 2 && !is_all;
        // "The ovens tick as they heat up."
        let is_of_things = noun.head.text == "they"
            && named.is_empty()
            && self.nouns[..index].iter().any(|earlier| {
                earlier.head.looks_plural() && earlier.tokens.start == 0 && !earlier.is(WordClass::Body)
            });
        let mut referent = Referent {
            people: if is_the_pair || is_of_things { named } else { people.meant_by(noun, subject) },
            thing: thing_meant_by(noun, &self.named_objects, &self.progress.discourse, self.context.knowledge),
            owners: people.owners(noun, subject, false),
        };
        if let ([owner], true) = (&referent.owners[..], noun.owner.is_some())
            && let Some(thing) = referent.thing.take_if(|thing| thing.is_personal())
        {
            referent.thing = Some(self.progress.discourse.own(thing, owner));
        }
        if !noun.head.is_plural && (noun.is_named() || noun.is_role()) {
            for role in
                noun.description.iter().chain([&noun.head]).filter(|word| word.classes.meets(WordClasses::PEOPLE))
            {
                self.progress.discourse.roles.insert(role.text.clone(), referent.people.first().cloned());
            }
        }
        // "Ada and her brother": the second is found by way of the first.
        self.referents[index] = Some(referent);
        if let Some(name) = name {
            self.recall(&name);
        }
    }

    pub(super) fn recall(&mut self, name: &str) {
        let sex = self.people().sex_of(name);
        self.progress.discourse.recall_person(Somebody { name: Some(name.to_owned()), sex });
    }

    /// A clause's subject is the likeliest "she", and its direct object the likeliest "it".
    pub(super) fn remember(&mut self, clause: &Clause, subject: &[String]) {
        // "She waves him to a chair, and he takes it."
        let shows = |verb: &Verb| ["wave", "point", "gesture", "motion", "nod", "offer"].contains(&&*verb.form.verb);
        let is_shown = |noun: usize| self.nouns[noun].is(WordClass::Seat) && clause.verb.as_ref().is_some_and(shows);
        // "comes in with freesias".
        let with = governed(&clause.parts, &["with"]).map(|(_, nouns)| nouns).unwrap_or_default();
        let is_walking = clause
            .verb
            .as_ref()
            .is_some_and(|verb| verb.form.classes.has(WordClass::Walking) || verb.form.classes.has(WordClass::Stage));
        let is_brought = |noun: &usize| is_walking && with.contains(noun);
        let is_prop = |noun: &usize| {
            is_shown(*noun) || is_brought(noun) || self.thing_of(*noun).is_some_and(|thing| thing.is_known_prop)
        };
        // "PRUITT, good raincoat, no sleep" is nothing that a later "it" means, but "Except for a shoe." is.
        let is_of_nobody = clause.verb.is_none() && !self.nouns.iter().any(|noun| noun.is_somebody());
        let is_worn = |noun: &usize| {
            self.nouns[*noun].is(WordClass::Clothes)
                && !(is_of_nobody && self.nouns[*noun].has_determiner(&["a", "an"]))
        };
        let indirect: Vec<usize> = clause.objects().rev().filter(|noun| is_prop(noun) && !is_worn(noun)).collect();
        let given = clause.direct_object().filter(|noun| self.nouns[*noun].is_somebody()).and(clause.objects().nth(1));
        let given = given.filter(|noun| self.thing_of(*noun).is_some_and(|thing| thing.can_be_held));
        let inanimate =
            clause.subject.iter().copied().filter(|noun| is_prop(noun) || self.nouns[*noun].is(WordClass::Animal));
        let is_described = |noun: &usize| clause.verb.is_none() && is_worn(noun);
        let inanimate: Vec<usize> = inanimate.filter(|noun| !is_described(noun)).collect();
        let by_pronoun: Vec<usize> = clause.objects().filter(|noun| self.nouns[*noun].head.text == "it").collect();
        // "points to a lever. He pulls it."
        let pointed_out =
            self.drafts.last().filter(|last| last.does(actions::POINT) && clause.tokens.contains(&last.token));
        let pointed_out = pointed_out.and_then(|last| last.object.clone());
        for noun in indirect.into_iter().chain(inanimate).chain(given).chain(clause.direct_object()).chain(by_pronoun) {
            if let Some(thing) = self.thing_of(noun).filter(|thing| thing.is_memorable()).cloned() {
                self.progress.discourse.recall_thing(thing);
            }
        }
        pointed_out.into_iter().for_each(|thing| self.progress.discourse.recall_thing(thing));
        let is_scenery = |noun: &usize| self.nouns[*noun].is(WordClass::Seat) || self.nouns[*noun].is(WordClass::Door);
        if let Some(noun) = clause.subject.iter().copied().chain(clause.objects()).rfind(is_scenery) {
            self.progress.discourse.scenery = self.nouns[noun].head.classes;
        }
        for noun in clause.objects().rev() {
            match &self.people_of(&[noun])[..] {
                [] => {}
                [_] if self.nouns[noun].head.text == "them" => {}
                [name] => self.recall(name),
                several => self.progress.discourse.group = several.to_vec(),
            }
        }
        let first = clause.subject.first().map(|noun| (*noun, &self.nouns[*noun]));
        // "Ada's pager beeps" and "Nothing from Ada" are about her.
        let of_a_thing = first.filter(|(_, noun)| !noun.is_somebody() && subject.is_empty());
        let owners = of_a_thing.map(|(index, noun)| self.source_of(noun.tokens.end).unwrap_or(self.owners_of(index)));
        let about = owners.unwrap_or(subject.to_vec());
        if let Some((_, stranger)) = first.filter(|(_, noun)| about.is_empty() && noun.is_role()) {
            let sex = self.people().described(stranger).look.sex;
            self.progress.discourse.recall_person(Somebody { name: None, sex });
            self.progress.discourse.subject.clear();
        }
        // "They" makes none of them a likelier "he".
        if about.len() <= clause.subject.len().max(1) {
            for name in about.iter().rev() {
                self.recall(name);
            }
        }
        let discourse = &mut self.progress.discourse;
        if clause.subject.len() > 1 && about.len() > 1 {
            discourse.group.clone_from(&about);
        }
        if !about.is_empty() {
            discourse.subject = about;
        }
    }
}
