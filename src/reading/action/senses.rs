//! Chooses the sense of a verb, by the frame that best fits what follows it.

use super::aims::Aim;
use super::clauses::{Nouns, Part};
use super::deeds::Statement;
use super::nouns::Noun;
use super::verbs::Tense;
use super::words::Word;
use super::{SentenceReader, actions};
use crate::knowledge::{Filler, Frame, Meaning, Mover, Nuance, VerbEntry, VerbSense, WordClass, WordClasses};
use crate::vocabulary::plain_words;

/// After an entrance, a move with one of these is more of the same entrance.
const WAYS_IN: [&str; 9] = ["behind", "after", "in", "inside", "indoors", "into", "through", "up", "to"];
const NOT_MANUAL: WordClasses = {
    use WordClass::{Handless, Idle, Intending, Looking, Perceiving, Supposing, Walking};
    WordClasses::of(&[Handless, Idle, Intending, Looking, Perceiving, Supposing, Walking])
};
pub const HANDS: [&str; 7] = ["hand", "hands", "finger", "fingers", "forefinger", "nail", "fist"];

/// A frame that fits, and what filled it.
#[derive(Debug, Clone)]
pub struct Fit<'a> {
    pub sense: &'a VerbSense,
    pub filled: Vec<(&'a Filler, Nouns)>,
    /// The tokens of its links and of its nouns' heads.
    pub tokens: Vec<usize>,
    /// How many places it has, with the verb.
    pub length: usize,
    precision: u32,
}

/// Whether what is left of a clause changes nothing of its sense: "goes without a word", "runs after a moment".
fn is_by_the_way(rest: &[Part]) -> bool {
    match rest {
        [] => true,
        [Part::Link(link), _] if link.text == "without" => true,
        [Part::Link(link), Part::Manner(when)] => link.text == "after" && when.is(WordClass::Time),
        _ => false,
    }
}

impl Fit<'_> {
    pub fn nouns(&self, wanted: impl Fn(&Filler) -> bool) -> Nouns {
        self.filled.iter().find(|(filler, _)| wanted(filler)).map(|(_, nouns)| nouns.clone()).unwrap_or_default()
    }
}

impl<'a> SentenceReader<'a> {
    pub(super) fn sense_of(&self, statement: &Statement) -> Option<Fit<'a>> {
        let lexicon = &self.context.knowledge.lexicon;
        let own = self.best_fit(lexicon.entries(statement.verb), statement);
        let is_sure = |fit: &Fit| fit.sense.nuance != Some(Nuance::Vague);
        if own.as_ref().is_some_and(is_sure) {
            return own;
        }
        let borrowed = self.best_fit(lexicon.borrowed_entries(statement.verb), statement);
        borrowed.clone().filter(is_sure).or(own).or(borrowed)
    }

    /// Of equal fits the later wins, so that a user's knowledge has the last word.
    fn best_fit(&self, entries: &'a [VerbEntry], statement: &Statement) -> Option<Fit<'a>> {
        let Statement { parts, subject, .. } = statement;
        let knowledge = self.context.knowledge;
        let frames = entries
            .iter()
            .flat_map(|entry| entry.frames.iter().map(move |frame| (&knowledge.verb_senses[entry.sense], frame)));
        let fits = frames.filter_map(|(sense, frame)| self.fit(sense, frame, parts, subject));
        let has_subject = |wanted: &str| {
            let is_a_prop = |noun: usize| self.thing_of(noun).is_some_and(|thing| thing.is_known_prop);
            let is_wanted =
                |noun: &usize| self.nouns[*noun].head.text == wanted || wanted == "THING" && is_a_prop(*noun);
            statement.clause.subject.iter().any(is_wanted)
        };
        let fits = fits.filter(|fit| match fit.sense.subjects.as_str() {
            "" if self.is_done_by_hand(statement, fit.sense) => true,
            "" => !subject.is_empty() || fit.sense.mover != Mover::Subject || statement.is_passive(),
            subjects => subjects.split_whitespace().any(has_subject),
        });
        // With no verb, "just off nights" is no exit.
        let fits = fits.filter(|fit| {
            statement.clause.verb.is_some() || fit.sense.nuance.is_some() || !fit.sense.subjects.is_empty()
        });
        fits.filter(|fit| self.suits_whereabouts(fit, statement))
            .max_by_key(|fit| (fit.sense.nuance != Some(Nuance::Vague), fit.precision))
    }

    /// Whether a verb may well tell of something that is done by hand.
    pub(super) fn is_manual(&self, statement: &Statement) -> bool {
        let is_handless = self.context.knowledge.lexicon.is_a_form_in(statement.verb, NOT_MANUAL);
        !is_handless && statement.clause.verb.is_some() && !statement.is_passive()
    }

    /// Whether a fit is only a guess, or has overlooked that a thing goes to somebody's body: "lays it on her head".
    pub(super) fn is_loose(&self, fit: &Fit, statement: &Statement) -> bool {
        let does = fit.sense.means.action();
        // "bangs it against a pipe" does not leave it there.
        let stroke = self.context.knowledge.stroke_of(statement.verb);
        let is_a_blow =
            does == actions::PUT_DOWN && statement.has_link("against") && stroke.is_some_and(|it| !it.leaves_things);
        let is_named = |noun: usize| fit.filled.iter().any(|(it, nouns)| **it != Filler::Any && nouns.contains(&noun));
        let is_overlooked = |(link, noun): &(String, usize)| {
            let is_on_a_body = match self.aim_of(*noun, statement, false) {
                Some(Aim::Own(part)) if does == actions::PUT_AWAY => link == "behind" && !part.hides_things,
                Some(Aim::Own(part) | Aim::Theirs(_, Some(part))) => !part.takes_things && does != actions::PUT_AWAY,
                _ => false,
            };
            is_on_a_body && !is_named(*noun) && !["at", "by", "beside"].contains(&link.as_str())
        };
        let may_overlook = [actions::PUT_DOWN, actions::PUT_AWAY, actions::HOLD, actions::DROP].contains(&does);
        // "steers her to a chair" follows nobody out.
        let is_a_mere_following = fit.sense.nuance == Some(Nuance::Following)
            && fit.sense.means == Meaning::default()
            && self.progress.discourse.last_move.is_none();
        fit.sense.nuance == Some(Nuance::Vague)
            || is_a_mere_following
            || is_a_blow
            || may_overlook && self.roles_in(&statement.parts).goals.iter().any(is_overlooked)
    }

    /// A hand can take or point for its owner, but cannot leave.
    pub(super) fn is_done_by_hand(&self, statement: &Statement, sense: &VerbSense) -> bool {
        let is_a_hand =
            |noun: &usize| self.nouns[*noun].head.is_among(&HANDS) && !self.nouns[*noun].has_determiner(&["a"]);
        let is_manual = |does: &str| does == actions::POINT || actions::HANDLINGS.contains(&does);
        statement.clause.subject.iter().any(is_a_hand)
            && !statement.is_passive()
            && sense.means.does.as_deref().is_some_and(is_manual)
    }

    /// "Steps through the door" is an entrance or an exit, according to where its subject was.
    fn suits_whereabouts(&self, fit: &Fit, statement: &Statement) -> bool {
        let Statement { verb, subject, .. } = statement;
        let object = self.people_of(&fit.nouns(|filler| *filler == Filler::Person));
        let movers = match fit.sense.mover {
            Mover::Object => &object,
            _ if !fit.sense.subjects.is_empty() => &self.embodied_in(statement.clause),
            _ => subject,
        };
        let is_there = movers.iter().any(|name| self.is_on_stage(name));
        // "leaves and goes down the stairs".
        let is_back = ["return", "come"].contains(verb) || statement.has_link("back");
        let is_still_going = self.is_leaving(movers) && !is_back;
        // As a scene opens, whoever stands in the doorway is simply found there.
        let is_at_rest = self.context.knowledge.lexicon.classes(verb).has(WordClass::Resting);

        match fit.sense.nuance {
            Some(Nuance::Sighting) if is_still_going => false,
            Some(Nuance::Sighting) => !is_there && (self.has_begun() || !is_at_rest),
            Some(Nuance::Arrival) => {
                self.is_newcomer(statement, movers) && (!self.progress.speakers.is_empty() || !is_at_rest)
            }
            Some(Nuance::Sudden) => {
                is_there
                    && statement
                        .clause
                        .verb
                        .as_ref()
                        .is_some_and(|verb| verb.tense == Tense::Finite && !verb.is_ongoing)
            }
            Some(Nuance::Vague) => self.is_manual(statement),
            Some(Nuance::Denied) => statement.clause.verb.as_ref().is_some_and(|verb| verb.is_denied),
            // Whoever comes in and shuts the door behind them stays.
            Some(Nuance::Parting) => {
                let is_new = movers.iter().any(|name| self.progress.discourse.arrived.contains(name));
                let may_lead_in = fit.tokens.iter().any(|at| WAYS_IN.contains(&self.tokens[*at].text.as_str()));
                is_there && !(is_new && may_lead_in && fit.sense.means.moves.is_some())
            }
            _ => true,
        }
    }

    fn fit(&self, sense: &'a VerbSense, frame: &'a Frame, parts: &[Part], subject: &[String]) -> Option<Fit<'a>> {
        let length = 1 + frame.places.iter().filter(|choices| **choices != [Filler::End]).count();
        let mut fit = Fit { sense, filled: Vec::new(), tokens: Vec::new(), length, precision: 0 };
        self.fill(&frame.places, parts, 0, subject, &mut fit).then_some(fit)
    }

    /// Fills `places` from `parts[next..]`. Phrases that a frame does not ask for may come between, but no object.
    fn fill(
        &self,
        places: &'a [Vec<Filler>],
        parts: &[Part],
        next: usize,
        subject: &[String],
        fit: &mut Fit<'a>,
    ) -> bool {
        let Some((choices, later)) = places.split_first() else {
            // "a stone the size of a plum" is one object.
            let is_object =
                |nouns: &Nouns| !self.nouns[nouns[0]].head.is_among(&["that", "size", "way", "colour", "color"]);
            // Nor can an object follow the noun of a preposition.
            let is_past_objects =
                matches!(&parts[..next], [.., Part::Link(link), Part::Nouns(_)] if !link.is(WordClass::Particle));
            return is_past_objects || !matches!(parts.get(next), Some(Part::Nouns(nouns)) if is_object(nouns));
        };
        if choices.contains(&Filler::End) && is_by_the_way(&parts[next..]) {
            fit.precision += Filler::End.precision();
            return true;
        }
        let mut has_passed_link = false;
        for (at, part) in parts.iter().enumerate().skip(next) {
            let takes = |filler: &&Filler| match part {
                Part::Link(word) | Part::Manner(word) => match filler {
                    Filler::Word(text) => *text == word.text,
                    Filler::Any => matches!(part, Part::Manner(_)) && at > 0 && matches!(parts[at - 1], Part::Link(_)),
                    _ => false,
                },
                Part::Nouns(nouns) => !has_passed_link && self.is_a(filler, nouns[0], &parts[..at], subject),
            };
            if let Some(filler) = choices.iter().filter(takes).max_by_key(|filler| filler.precision())
                && self.fill(later, parts, at + 1, subject, fit)
            {
                fit.precision += filler.precision();
                match part {
                    Part::Link(word) | Part::Manner(word) => fit.tokens.push(word.tokens.start),
                    Part::Nouns(nouns) => {
                        fit.tokens.push(self.nouns[nouns[0]].head.tokens.start);
                        fit.filled.insert(0, (filler, nouns.clone()));
                    }
                }
                return true;
            }
            match part {
                Part::Nouns(_) if !has_passed_link => return false,
                // In "stands with his hands up", the particle is not the verb's.
                Part::Link(link) if link.text == "with" && later.is_empty() => return false,
                Part::Link(_) => has_passed_link = true,
                _ => {}
            }
        }
        false
    }

    pub(super) fn is_a(&self, filler: &Filler, index: usize, before: &[Part], subject: &[String]) -> bool {
        let noun = &self.nouns[index];
        let thing = self.thing_of(index);
        let is_oneself = noun.is_oneself();
        match filler {
            Filler::Word(text) => {
                let singular = || self.context.knowledge.lexicon.singular(&noun.head.text);
                let is_indefinite =
                    noun.determiner.as_deref().is_some_and(|word| ["a", "an", "another"].contains(&word));
                let text = text.strip_prefix("a_").filter(|_| is_indefinite).unwrap_or(text);
                let is_own = || {
                    let owners = self.people().owners(noun, subject, false);
                    subject.is_empty() || owners.is_empty() || owners.iter().any(|owner| subject.contains(owner))
                };
                let text = text.strip_prefix("ones_").filter(|_| noun.owner.is_some() && is_own()).unwrap_or(text);
                let is_anothers = || noun.owner.is_some() && !is_own();
                let text = text.strip_prefix("others_").filter(|_| is_anothers()).unwrap_or(text);
                let is_meant = noun.head.text == "it" && thing.is_some_and(|thing| thing.name == text);
                is_meant || noun.head.text == *text || singular().is_some_and(|singular| singular == *text)
            }
            Filler::Class(WordClass::Abstract) if !noun.head.is_noun() => {
                thing.is_some_and(|it| !it.can_be_held && !noun.is_pronoun())
            }
            Filler::Class(class) => {
                // "points to a chair, and he sinks into it".
                let is_scenery = noun.head.text == "it"
                    && matches!(before.last(), Some(Part::Link(link)) if link.is_among(&["into", "onto", "through"]))
                    && self.progress.discourse.scenery.has(*class);
                noun.is(*class) || is_scenery || noun.is_pronoun() && thing.is_some_and(|it| it.classes.has(*class))
            }
            Filler::Person => {
                let is_latest =
                    |name: &String| self.progress.discourse.things.first().is_some_and(|it| it.name == *name);
                let means_things = before.is_empty() && thing.is_some_and(|thing| is_latest(&thing.name));
                !means_things
                    && (noun.is_somebody() || noun.head.text == "each_other" || !self.people_of(&[index]).is_empty())
            }
            Filler::Oneself => is_oneself,
            Filler::Thing => thing.is_some_and(|thing| thing.can_be_held),
            Filler::Here => self.is_here(noun, before.last(), subject),
            Filler::Any => !is_oneself,
            Filler::End => false,
        }
    }

    /// Somebody who is here can only go into another place, and somebody who is not can only come out of one.
    fn is_here(&self, place: &Noun, link: Option<&Part>, subject: &[String]) -> bool {
        let heading = plain_words(&self.progress.scene.heading);
        let is_in_heading = |word: &Word| heading.contains(&word.text);
        if place.head.text == "room" {
            let is_another = |word: &Word| {
                word.is_noun() || word.is_among(&["next", "other", "back", "living", "dining", "waiting", "spare"])
            };
            if place.owner.is_none() && place.description.iter().all(|word| is_in_heading(word) || !is_another(word)) {
                return true;
            }
        } else if !place.head.classes.meets(WordClasses::of(&[WordClass::Room, WordClass::Outdoors])) {
            return place.is(WordClass::Vehicle)
                && is_in_heading(&place.head)
                && heading.iter().any(|word| word == "int");
        } else if is_in_heading(&place.head) {
            return true;
        }
        let is_absent = !subject.iter().any(|name| self.is_on_stage(name)) && !self.is_leaving(subject);
        match link {
            Some(Part::Link(link)) if !link.is_among(&["out_of", "from", "out"]) => is_absent,
            None => is_absent,
            _ => !is_absent,
        }
    }
}
