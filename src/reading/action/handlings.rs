//! Which thing a deed is done with, and who gets it.

use super::clauses::Clause;
use super::deeds::{Statement, governed};
use super::discourse::Thing;
use super::drafts::Draft;
use super::senses::Fit;
use super::things::thing_named;
use super::{SentenceReader, actions};
use crate::knowledge::{Filler, Object, WordClass};

/// What somebody drinks from, where the script does not say.
const USUAL_VESSEL: &str = "cup";

impl SentenceReader<'_> {
    pub(super) fn add_handling(
        &mut self,
        statement: &Statement,
        fit: &Fit,
        mut targets: Vec<String>,
        mut draft: Draft,
    ) {
        let can_be_held = |noun: &usize| self.thing_of(*noun).is_some_and(|thing| thing.can_be_held);
        let named = fit.filled.iter().find(|(filler, nouns)| **filler != Filler::Person && can_be_held(&nouns[0]));
        let mut things: Vec<Thing> = match named {
            Some((_, nouns)) => {
                nouns.iter().filter(|noun| can_be_held(noun)).filter_map(|noun| self.thing_of(*noun).cloned()).collect()
            }
            None => self.lifted(fit).or_else(|| self.object_of(statement.clause, &draft)).into_iter().collect(),
        };
        things.dedup_by(|a, b| a.name == b.name);
        if draft.meaning.does.as_deref() == Some(actions::GIVE) {
            if draft.agents.is_empty() && statement.is_passive() {
                // "Ben is handed a glass", by nobody whom we see.
                draft.agents = std::mem::take(&mut targets);
                draft.meaning.does = Some(actions::PICK_UP.to_owned());
            } else if fit.nouns(|filler| *filler == Filler::Person).is_empty() {
                // "into her hand", "his way".
                let owned = statement.clause.objects().map(|noun| &self.nouns[noun]);
                let mut owned =
                    owned.filter(|noun| noun.is(WordClass::Body) || noun.head.is_among(&["way", "direction"]));
                targets =
                    owned.next_back().map(|noun| self.people().owners(noun, &draft.agents, true)).unwrap_or_default();
                targets.retain(|name| !draft.agents.contains(name));
                draft.is_target_guessed = targets.is_empty();
                targets.extend(self.people().other_than(&draft.agents).filter(|_| draft.is_target_guessed));
            }
        }
        for thing in things {
            let mut draft = Draft { targets: targets.clone(), ..draft.clone() };
            if draft.does(actions::GIVE) && self.is_given_back(statement, &thing, &draft) {
                let event = self.context.knowledge.object(&thing.name).and_then(Object::giving_back);
                draft.meaning.act = event.and_then(|event| event.like).or(draft.meaning.act);
            }
            self.add(Draft { object: Some(thing), ..draft });
        }
    }

    /// Scenery can be a prop after all, where the verb leaves no doubt: "picks up a chair".
    fn lifted(&self, fit: &Fit) -> Option<Thing> {
        let noun =
            *fit.nouns(|filler| matches!(filler, Filler::Class(WordClass::Seat | WordClass::Fixture))).first()?;
        Some(Thing { can_be_held: true, ..self.thing_of(noun)?.clone() })
    }

    fn is_given_back(&mut self, statement: &Statement, thing: &Thing, draft: &Draft) -> bool {
        let discourse = &mut self.progress.discourse;
        let last_giver =
            draft.agents.first().and_then(|giver| discourse.givers.insert(thing.name.clone(), giver.clone()));

        discourse.spurned.remove(&thing.name)
            || statement.has_link("back")
            || statement.verb == "return"
            || last_giver.is_some_and(|giver| draft.targets.contains(&giver))
    }

    /// The thing of a deed whose frame names none: one that the clause mentions, or that the deed implies.
    pub(super) fn object_of(&self, clause: &Clause, draft: &Draft) -> Option<Thing> {
        let discourse = &self.progress.discourse;
        let mentioned = || clause.objects().filter_map(|noun| self.thing_of(noun));
        let held = draft.agents.first().and_then(|name| discourse.held.get(name));
        let implied = |class: WordClass| {
            let at_hand = held.into_iter().chain(discourse.things.first());
            let remembered = discourse.things.iter().find(|thing| thing.classes.has(class));
            let named = clause.direct_object().and_then(|noun| self.thing_of(noun)).filter(|thing| thing.can_be_held);
            // In "clicks a pen. He skims it", it is the paper before that.
            let is_a_pronoun = clause.direct_object().is_some_and(|noun| self.nouns[noun].is_pronoun());
            let named = named.filter(|thing| !is_a_pronoun || thing.may_be(class) || remembered.is_none());
            let named = named.or_else(|| mentioned().find(|thing| thing.may_be(class)));
            named.or(at_hand.into_iter().find(|thing| thing.may_be(class))).or(remembered).cloned()
        };
        match draft.meaning.does.as_deref() {
            Some(actions::DRINK) => {
                let source =
                    governed(&clause.parts, &["from", "out_of"]).and_then(|(_, nouns)| self.thing_of(nouns[0]));
                let source = source.filter(|thing| thing.is_known_prop).cloned();
                let vessel = source.or_else(|| implied(WordClass::Drink)).filter(|thing| thing.name != "drink");
                vessel.or_else(|| Some(thing_named(USUAL_VESSEL, self.context.knowledge)))
            }
            Some(actions::EAT) => implied(WordClass::Food),
            Some(actions::READ) => {
                let in_hand = held.filter(|_| clause.direct_object().is_some());
                implied(WordClass::Paper).or_else(|| mentioned().find(|thing| thing.is_known_prop).or(in_hand).cloned())
            }
            Some(actions::PICK_UP | actions::GIVE | actions::PUT_DOWN | actions::DROP) => {
                let subject =
                    clause.subject.first().and_then(|noun| self.thing_of(*noun)).filter(|it| it.is_known_prop);
                subject.or(held).or(discourse.things.first()).filter(|thing| thing.can_be_held).cloned()
            }
            Some(actions::CALL) => Some(thing_named(actions::TELEPHONE, self.context.knowledge)),
            Some(actions::LOWER) => {
                let phone = discourse.things.iter().find(|thing| thing.name == actions::TELEPHONE);
                mentioned().find(|thing| thing.can_be_held).or(phone).or(held).cloned()
            }
            Some(action) if actions::is_bodily(action) => None,
            Some(action) if self.needs_object(action) => {
                let things = || mentioned().filter(|thing| thing.can_be_held || self.is_on_set(thing));
                // "shows him the name" and "has a sniff" are of what is in hand.
                let in_hand = held.filter(|_| action == actions::BRANDISH || draft.played_as.is_some());
                things().find(|thing| thing.is_known_prop).or(in_hand).or(things().next()).cloned()
            }
            _ => mentioned()
                .find(|thing| self.context.knowledge.object(&thing.name).is_some() && self.is_on_set(thing))
                .cloned(),
        }
    }
}
