//! Makes a deed of a clause whose verb has a sense: who does it, with what, and to whom.

use super::clauses::{Clause, Mood, Nouns, Part};
use super::discourse::{Discourse, Thing};
use super::drafts::Draft;
use super::nouns::Noun;
use super::senses::Fit;
use super::things::thing_named;
use super::verbs::{Tense, Verb};
use super::{SentenceReader, actions};
use crate::knowledge::{Filler, Meaning, Movement, Mover, Nuance, WordClass};
use crate::reading::progress::Progress;
use crate::vocabulary::Sight;

const MEANS_OF_AIMING: &str = "look glance stare glare peek gaze sight once-over attention direction finger thumb step \
    steps stride strides pace way distance gap";

const GIVEN_DEEDS: &str = "smack slap kick shove push tug yank pull shake pat rub wipe poke prod nudge thump whack \
    squeeze twist spin tap polish punch stir swirl sniff rattle";

/// A clause in the active voice.
pub struct Statement<'c> {
    pub clause: &'c Clause,
    pub verb: &'c str,
    pub subject: Vec<String>,
    pub parts: Vec<Part>,
    /// Whether a description of the subject follows: "Ada stands, arms folded".
    pub is_described: bool,
    /// Whether what follows is not done, or puts a stop to it: "reaches for it, but cannot lift it".
    pub is_thwarted: bool,
}

impl Statement<'_> {
    pub fn has_link(&self, word: &str) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Link(link) if link.text == word))
    }

    /// The token that its deed comes of.
    pub fn token(&self) -> usize {
        self.clause.verb.as_ref().map_or(self.clause.tokens.start, |verb| verb.token)
    }

    pub fn is_passive(&self) -> bool {
        self.clause.verb.as_ref().is_some_and(|verb| verb.is_passive)
    }
}

/// The nouns after a preposition.
pub fn governed(parts: &[Part], prepositions: &[&str]) -> Option<(usize, Nouns)> {
    parts.windows(2).enumerate().find_map(|(at, pair)| match pair {
        [Part::Link(link), Part::Nouns(nouns)] if link.is_among(prepositions) => Some((at, nouns.clone())),
        _ => None,
    })
}

impl<'a> SentenceReader<'a> {
    /// "Ben is handed a glass by Ada" is "Ada hands Ben a glass", and "Ben close behind" has the verb "be".
    pub(super) fn statement<'c>(&self, clause: &'c Clause, subject: &[String], next: Option<&Clause>) -> Statement<'c> {
        let is_described =
            next.is_some_and(|next| next.verb.as_ref().is_none_or(|verb| verb.tense == Tense::Participle));
        let verb = clause.verb.as_ref().map_or("be", |verb| &verb.form.verb);
        let stops = |verb: &Verb| ["stop", "think", "hesitate", "change", "miss", "freeze"].contains(&&*verb.form.verb);
        let is_thwarted = next.is_some_and(|next| next.mood == Mood::Undone || next.verb.as_ref().is_some_and(stops));
        let parts = clause.parts.clone();
        let mut statement = Statement { clause, verb, subject: subject.to_vec(), parts, is_described, is_thwarted };
        // "gives the machine a smack" is "smacks the machine".
        if let ("give", [Part::Nouns(_), Part::Nouns(deed), ..]) = (verb, &clause.parts[..])
            && let Some(verb) = GIVEN_DEEDS.split_whitespace().find(|it| *it == self.nouns[deed[0]].head.text)
        {
            statement.verb = verb;
            statement.parts.remove(1);
        }
        // "Her eyes are fixed on it" is no different from "Her eyes fix on it".
        let is_of_the_body = clause.subject.iter().any(|noun| self.nouns[*noun].is(WordClass::Body));
        if statement.is_passive() && !is_of_the_body {
            statement.subject.clear();
            if let Some((at, agents)) = governed(&clause.parts, &["by"]) {
                statement.subject = self.people_of(&agents);
                statement.parts.drain(at..at + 2);
            }
            if !clause.subject.is_empty() {
                statement.parts.insert(0, Part::Nouns(clause.subject.clone()));
            }
        }
        statement
    }

    pub(super) fn add_deed(&mut self, statement: &Statement, fit: &Fit, is_familiar: bool) {
        let others = self.people_of(&fit.nouns(|filler| *filler == Filler::Person));
        let agents = match fit.sense.mover {
            Mover::Subject if !fit.sense.subjects.is_empty() || self.is_done_by_hand(statement, fit.sense) => {
                self.embodied_in(statement.clause)
            }
            Mover::Subject => statement.subject.clone(),
            Mover::Object => others.clone(),
            Mover::Both => [statement.subject.clone(), others.clone()].concat(),
        };
        let Some(meaning) = self.meaning_of(statement, fit, &agents) else { return };
        let played_as = fit.sense.played_as.clone();
        let contact = self.tool_named(statement, played_as.as_deref());
        let mut draft =
            Draft { agents, meaning, played_as, contact, token: statement.token(), is_familiar, ..Draft::default() };
        if let Some(furniture) = &fit.sense.at {
            self.go_to_implied(statement, furniture, &mut draft);
        }
        if let Some(implied) = &fit.sense.implies {
            return self.add_with_a_tool(statement, implied, others, draft);
        }
        match (draft.meaning.moves, draft.meaning.does.as_deref()) {
            (Some(movement), _) => self.add_move(statement, fit, movement, draft),
            (_, Some(actions::LOOK_AT | actions::APPROACH | actions::POINT)) => self.add_aimed(statement, fit, draft),
            (_, Some(actions::POUR)) => self.add_pouring(statement, draft),
            (_, Some(action)) if actions::WORKINGS.contains(&action) => self.add_work(statement, draft),
            (_, Some(action)) if actions::HANDLINGS.contains(&action) => {
                self.add_handling(statement, fit, others, draft)
            }
            _ => {
                let targets = if fit.sense.mover == Mover::Subject { others } else { Vec::new() };
                let object = self.scenery_seen(fit, &draft).or_else(|| self.object_of(statement.clause, &draft));
                let mut draft = Draft { targets, object, ..draft };
                self.aim_touch(statement.clause, &mut draft);
                self.add(draft);
            }
        }
    }

    /// What a look up, down or away is at: "stares at the floor".
    fn scenery_seen(&self, fit: &Fit, draft: &Draft) -> Option<Thing> {
        let is_a_look = matches!(draft.meaning.looks, Some(Sight::Up | Sight::Down | Sight::Away));
        let noun = *fit.nouns(|_| is_a_look && !draft.does(actions::TURN_AWAY)).first()?;
        let thing = self.thing_of(noun)?.clone();
        Some(Thing { can_be_held: false, is_known_prop: false, ..thing })
    }

    /// Whose eyes or tears a clause is about.
    pub(super) fn embodied_in(&self, clause: &Clause) -> Vec<String> {
        if let Some(source) = clause.subject.first().and_then(|noun| self.source_of(self.nouns[*noun].tokens.end)) {
            return source;
        }
        if clause.subject.iter().any(|noun| self.nouns[*noun].has_determiner(&["all", "every"])) {
            return Vec::new();
        }
        let bodies = clause.objects().filter(|noun| self.nouns[*noun].is(WordClass::Body));
        let mut owners = clause.subject.iter().copied().chain(bodies).map(|noun| self.owners_of(noun));
        let host = || Some(self.people_of(&clause.host)).filter(|host| !host.is_empty());
        owners
            .find(|owners| !owners.is_empty())
            .or_else(host)
            .unwrap_or_else(|| self.progress.discourse.subject.clone())
    }

    /// What the sense comes to here. Nothing, if it is not done now.
    fn meaning_of(&mut self, statement: &Statement, fit: &Fit, agents: &[String]) -> Option<Meaning> {
        let knowledge = self.context.knowledge;
        let verb = statement.clause.verb.as_ref();
        let mut meaning = fit.sense.means.clone();
        let has_begun = !self.progress.speakers.is_empty();
        let is_seated = |name: &String| self.progress.discourse.seated.contains(name);
        match fit.sense.nuance {
            Some(Nuance::Following) => {
                let movement = self.progress.discourse.last_move.as_ref().and_then(|last| last.moves);
                let movement = movement.or(self.follows_a_leaver(statement).then_some(Movement::Exit));
                // "comes in, towing Ben" takes him along only on a move of this sentence.
                let has_moved = self.drafts.iter().any(|draft| draft.meaning.moves.is_some());
                if let Some(movement) = movement.filter(|_| has_moved || fit.sense.mover != Mover::Object) {
                    meaning = Meaning { moves: Some(movement), ..Meaning::default() };
                }
            }
            Some(Nuance::Echo) => {
                let Discourse { last_deed, request, .. } = &self.progress.discourse;
                meaning = last_deed.as_ref().or(request.as_ref())?.clone();
            }
            Some(Nuance::Obeying) => meaning = self.progress.discourse.request.clone()?,
            // Whoever was sitting, and now stands anywhere, has stood up.
            Some(Nuance::State | Nuance::Posture) if statement.verb == "stand" && agents.iter().all(is_seated) => {}
            Some(nuance @ (Nuance::State | Nuance::Posture))
                if nuance == Nuance::State || self.is_a_state(statement, &meaning, agents, has_begun) =>
            {
                self.find_posed(statement, &meaning, agents);
                return None;
            }
            _ => {}
        }
        if statement.verb == "sit" && statement.has_link("up") && agents.iter().all(|name| self.is_lying(name)) {
            meaning.does = Some(actions::SIT.to_owned());
        }
        let is_bodily = meaning.moves.is_some() || meaning.does.as_deref().is_some_and(actions::is_bodily);
        let is_done = match statement.clause.mood {
            Mood::Done => true,
            Mood::Begun => !is_bodily,
            // "opens to reveal Ben" tells of what came of it.
            Mood::Purposed => meaning.moves.is_none() || fit.sense.nuance == Some(Nuance::Sighting),
            Mood::Undone => fit.sense.nuance == Some(Nuance::Denied),
        };
        // "has left" and "has put it down" are news in the middle of a scene, and history as it opens.
        let is_over = verb.is_some_and(|verb| verb.tense == Tense::Perfect) && !(has_begun && is_bodily);
        // "is putting stickers on the furniture" is what somebody is busy with.
        let is_a_chore = verb.is_some_and(|verb| verb.is_ongoing)
            && !has_begun
            && matches!(meaning.does.as_deref(), Some(actions::PICK_UP | actions::PUT_DOWN | actions::PUT_AWAY));
        let is_in_vain = statement.is_thwarted && statement.verb == "reach";
        if !is_done || is_in_vain || is_a_chore || is_over || meaning == Meaning::default() {
            return None;
        }
        let senses = knowledge.lexicon.entries(statement.verb).iter().map(|entry| &knowledge.verb_senses[entry.sense]);
        for colouring in senses.filter(|sense| sense.frames.is_empty()) {
            meaning.absorb(&colouring.means);
        }
        Some(meaning)
    }

    fn is_a_state(&self, statement: &Statement, meaning: &Meaning, agents: &[String], has_begun: bool) -> bool {
        let discourse = &self.progress.discourse;
        let is_new = |name: &String| !self.is_on_stage(name) && !discourse.glimpsed.contains(name);
        let is_placed = !statement.parts.is_empty()
            // "sit side by side", "stand together".
            || agents.len() > 1
            || statement.is_described
            || statement.clause.verb.as_ref().is_some_and(|verb| verb.tense == Tense::Participle);
        let sits = matches!(meaning.does.as_deref(), Some(actions::SIT | actions::LIE_DOWN));
        statement.clause.verb.as_ref().is_some_and(|verb: &Verb| verb.is_ongoing)
            || is_placed && !has_begun && agents.iter().any(is_new)
            || !statement.parts.is_empty() && sits && agents.iter().all(|name| discourse.seated.contains(name))
    }

    /// Whoever is first described on their feet, or off them, has been so since the scene opened.
    fn find_posed(&mut self, statement: &Statement, meaning: &Meaning, agents: &[String]) {
        if statement.clause.mood != Mood::Done {
            return;
        }
        let Progress { discourse, scene, .. } = &mut *self.progress;
        for name in agents {
            let is_first = discourse.posed.insert(name.clone());
            match meaning.does.as_deref() {
                Some(action @ (actions::SIT | actions::LIE_DOWN)) => {
                    discourse.seated.insert(name.clone());
                    let opening = &mut scene.opening;
                    let posed = if action == actions::SIT { &mut opening.seated } else { &mut opening.lying };
                    posed.extend(is_first.then(|| name.clone()));
                }
                Some(actions::STAND) if is_first => scene.opening.standing.extend([name.clone()]),
                _ => {}
            }
        }
    }

    /// A look, an approach or a pointing is aimed at a person, a prop or a part of the scenery.
    fn add_aimed(&mut self, statement: &Statement, fit: &Fit, mut draft: Draft) {
        // In "throws a glance at her" and "jabs a finger at it", the last noun is the aim.
        let is_an_aim = |noun: &Noun| MEANS_OF_AIMING.split_whitespace().all(|means| means != noun.head.text);
        let aim = fit.filled.iter().rfind(|(_, nouns)| is_an_aim(&self.nouns[nouns[0]]));
        let is_a_look = draft.meaning.does.as_deref() == Some(actions::LOOK_AT);
        if let Some((_, nouns)) = aim {
            let noun = &self.nouns[nouns[0]];
            draft.targets = match noun.is(WordClass::Body) {
                // Nobody meets their own eyes.
                true if noun.head.is_among(&["eye", "eyes", "face"]) => self.people().owners(noun, &draft.agents, true),
                true => self.owners_of(nouns[0]),
                false => self.people_of(nouns),
            };
            draft.targets.retain(|name| !draft.agents.contains(name));
            let is_a_thing = noun.head.text == "them" && !self.is_a(&Filler::Person, nouns[0], &[], &[]);
            if is_a_thing {
                draft.targets.clear();
            }
            if draft.targets.is_empty() && noun.is(WordClass::Body) && is_a_look {
                draft.object = Some(Thing::scenery(&noun.head));
            } else if draft.targets.is_empty() && !noun.is(WordClass::Body) && noun.head.text != "each_other" {
                let by_noun = || (!noun.is_pronoun()).then(|| thing_named(&noun.head.text, self.context.knowledge));
                draft.object = self.thing_of(nouns[0]).cloned().or_else(by_noun);
            }
        }
        if aim.is_none()
            && is_a_look
            && (statement.has_link("in") || statement.has_link("inside"))
            && fit.filled.is_empty()
        {
            // "opens the box and peers in".
            draft.object = self.progress.discourse.things.first().cloned();
        } else if aim.is_none() && !draft.does(actions::POINT) {
            draft.targets.extend(self.people().other_than(&draft.agents));
            draft.is_target_guessed = true;
        }
        if let Some(object) = draft.object.as_ref().filter(|_| is_a_look) {
            let is_in_sight = self.is_on_set(object);
            draft.meaning.looks = Some(if is_in_sight { Sight::Object } else { Sight::Away });
            draft.meaning.does = Some(if is_in_sight { actions::EYE_OBJECT } else { actions::LOOK_AT }.to_owned());
        }
        if draft.does(actions::APPROACH)
            && draft.object.as_ref().is_some_and(|thing| !self.is_on_set(thing) || !thing.can_be_held)
        {
            draft.meaning.does = Some(actions::CROSS.to_owned());
        }
        self.add(draft);
    }
}
