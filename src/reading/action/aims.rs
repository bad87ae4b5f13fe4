//! Sorts out what a clause's nouns are to its doer: a part of somebody, a prop, furniture or the ground.

use super::SentenceReader;
use super::clauses::Part;
use super::deeds::Statement;
use super::discourse::Thing;
use crate::knowledge::{BodyPart, Filler, WordClass};
use crate::reading::{Nearness, Placement};

pub const LINKS_OF_SOURCE: [&str; 3] = ["from", "off", "out_of"];
/// These lead nowhere.
const LINKS_OF_MANNER: [&str; 10] =
    ["like", "as", "without", "for", "of", "about", "after", "before", "until", "despite"];
/// "The back of his neck" is his neck.
const SIDES: [&str; 22] = [
    "back", "top", "side", "edge", "front", "end", "corner", "bottom", "middle", "foot", "head", "base", "inside",
    "rim", "tip", "heel", "small", "flat", "leg", "arm", "hold", "surface",
];

#[derive(Clone)]
pub enum Aim<'a> {
    Own(&'a BodyPart),
    Theirs(String, Option<&'a BodyPart>),
    Prop(Thing),
    Furniture(Placement),
    Ground,
    /// Something that is there to be handled, but that neither a set nor a prop shows: "the cinch".
    Unseen,
}

/// The nouns of a clause, by what leads to each.
#[derive(Default)]
pub struct Roles {
    pub patient: Option<usize>,
    /// Each with its link.
    pub goals: Vec<(String, usize)>,
    pub source: Option<usize>,
    pub means: Option<usize>,
}

impl<'a> SentenceReader<'a> {
    pub(super) fn roles_in(&self, parts: &[Part]) -> Roles {
        let mut roles = Roles::default();
        let mut link: Option<&str> = None;
        let mut is_first = true;
        for (at, part) in parts.iter().enumerate() {
            let noun = match part {
                Part::Link(word) if word.text == "of" && link.is_some() => continue,
                // "from under the counter".
                Part::Link(_) if link == Some("from") => continue,
                // In "picks up the cup", the particle leads nowhere.
                Part::Link(word) if is_first && word.is(WordClass::Particle) && !word.is_among(&["in", "on"]) => {
                    continue;
                }
                Part::Link(word) => {
                    link = Some(&word.text);
                    continue;
                }
                Part::Manner(_) => continue,
                Part::Nouns(nouns) => nouns[0],
            };
            let is_of_the_next = matches!(parts.get(at + 1), Some(Part::Link(next)) if next.text == "of");
            if is_of_the_next && self.nouns[noun].head.is_among(&SIDES) {
                link = link.or(Some(""));
                continue;
            }
            match link.take().unwrap_or_default() {
                "" if is_first => roles.patient = Some(noun),
                "" => {}
                "with" => roles.means = roles.means.or(Some(noun)),
                word if LINKS_OF_SOURCE.contains(&word) => roles.source = roles.source.or(Some(noun)),
                word if LINKS_OF_MANNER.contains(&word) => break,
                word => roles.goals.push((word.to_owned(), noun)),
            }
            is_first = false;
        }
        roles
    }

    /// `is_for_others` settles whose "his arm" is, where it could be the subject's own.
    pub(super) fn aim_of(&self, noun: usize, statement: &Statement, is_for_others: bool) -> Option<Aim<'a>> {
        let subject = &statement.subject;
        let is_things = self.nouns[noun].head.text == "them" && self.thing_of(noun).is_some();
        if !is_things && self.is_a(&Filler::Person, noun, &[], subject) {
            let other = self.people_of(&[noun]).into_iter().find(|name| !subject.contains(name))?;
            return Some(Aim::Theirs(other, None));
        }
        let prop = self.thing_of(noun).filter(|thing| thing.can_be_held);
        let is_in_play = prop.is_some_and(|thing| self.is_in_play(thing));
        let on_a_body = || self.part_named(noun, subject, is_for_others).filter(|_| !is_in_play);
        let on_the_set = || {
            let place = self.landmark(noun, Nearness::At, subject).filter(|_| !is_in_play)?;
            Some(if place.is_on_the_ground { Aim::Ground } else { Aim::Furniture(place) })
        };
        // "A sextant" and "his sextant" are brought along, though nobody has heard of them.
        let is_brought = self.nouns[noun].has_determiner(&["a", "an"]) || self.nouns[noun].owner.is_some();
        let as_a_prop = |thing: &Thing| match thing.is_known_prop || is_in_play || is_brought {
            true => Aim::Prop(thing.clone()),
            false => Aim::Unseen,
        };
        on_a_body().or_else(on_the_set).or_else(|| prop.map(as_a_prop))
    }

    /// Whether somebody has handled a thing already, so that it is no longer worn, or part of the furniture.
    pub(super) fn is_in_play(&self, thing: &Thing) -> bool {
        let is_it = |name: &String| *name == thing.name;
        self.progress.scene.moments.iter().any(|it| it.line().is_none() && it.object.as_ref().is_some_and(is_it))
            || self.drafts.iter().any(|draft| draft.object.as_ref().is_some_and(|it| is_it(&it.name)))
    }

    fn part_named(&self, index: usize, subject: &[String], is_for_others: bool) -> Option<Aim<'a>> {
        let noun = &self.nouns[index];
        let part = self.context.knowledge.body_part_called(&noun.head.text)?;
        let people = self.people();
        let owner = match &noun.owner {
            Some(_) => people.owners(noun, subject, is_for_others).pop().or_else(|| self.owners_of(index).pop()),
            // "fastens the collar".
            None if noun.is(WordClass::Worn) && noun.has_determiner(&["the"]) => Some(people.other_than(subject)?),
            None if !noun.is(WordClass::Body) || noun.head.is_among(&["back", "side", "front"]) => return None,
            // "wraps a cuff round the thin arm".
            None if noun.has_determiner(&["the"]) => Some(people.other_than(subject)?),
            None => None,
        };
        Some(match owner.filter(|name| !subject.contains(name)) {
            Some(other) => Aim::Theirs(other, Some(part)),
            None => Aim::Own(part),
        })
    }
}
