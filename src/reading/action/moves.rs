//! Entrances and exits, and who is seen to be there without either.

use super::clauses::{Clause, Mood, Part};
use super::deeds::{Statement, governed};
use super::drafts::Draft;
use super::senses::Fit;
use super::{SentenceReader, actions};
use crate::knowledge::{Filler, Meaning, Movement, Mover, WordClass};
use crate::reading::{Happening, pronoun_sex};

/// Somebody who is named after one of these need not be there: "waits for Ben".
const PREPOSITIONS_OF_ABSENCE: [&str; 5] = ["for", "of", "about", "like", "without"];

impl SentenceReader<'_> {
    pub(super) fn add_move(&mut self, statement: &Statement, fit: &Fit, movement: Movement, mut draft: Draft) {
        let with = governed(&statement.parts, &["with"]).map(|(_, nouns)| nouns).unwrap_or_default();
        let enters = movement == Movement::Enter;
        // "She comes back" is whoever has gone.
        if let ([noun], [name], true) = (&statement.clause.subject[..], &draft.agents[..], enters)
            && self.nouns[*noun].is_pronoun()
            && self.is_on_stage(name)
        {
            let sex = self.people().sex_of(name);
            let gone = self.progress.away.iter().find(|other| self.people().sex_of(other) == sex).cloned();
            if let Some(gone) = gone {
                self.referents[*noun].get_or_insert_default().people = vec![gone.clone()];
                draft.agents = vec![gone];
            }
        }
        // Whoever "comes back", and has never left, has only been across the room.
        let is_only_back = statement.has_link("back") || statement.verb == "return";
        if enters && is_only_back && draft.agents.iter().all(|name| self.is_on_stage(name)) && self.has_begun() {
            draft.meaning = Meaning { does: Some(actions::APPROACH.to_owned()), ..Meaning::default() };
            draft.targets.extend(self.people().other_than(&draft.agents));
            return self.add(Draft { is_target_guessed: true, ..draft });
        }
        let companions = self.people_of(&with).into_iter().filter(|name| !enters || !self.is_on_stage(name));
        draft.agents.extend(companions.filter(|name| !draft.agents.contains(name)).collect::<Vec<_>>());
        let excepted = governed(&statement.parts, &["except", "all_but"]).map(|(_, nouns)| self.people_of(&nouns));
        let is_everybody = statement.verb == "exeunt" && (statement.clause.subject.is_empty() || excepted.is_some());
        if is_everybody {
            draft.agents = self.progress.present();
            if draft.agents.iter().any(|name| self.is_on_stage(name)) {
                draft.agents.retain(|name| self.is_on_stage(name));
            }
        }
        draft.agents.retain(|name| excepted.as_ref().is_none_or(|excepted| !excepted.contains(name)));
        // "Ada shows Ben in" brings in only those who were not there.
        if enters && (fit.sense.mover == Mover::Both || fit.sense.nuance.is_some()) {
            draft.agents.retain(|name| !self.is_on_stage(name));
        }
        // "A figure appears. It's Cleo."
        let is_unknown =
            |noun: &usize| self.nouns[*noun].is(WordClass::Figure) || self.nouns[*noun].head.text == "someone";
        if enters && draft.agents.is_empty() && statement.clause.subject.iter().any(is_unknown) {
            self.progress.discourse.is_door_open |= self.has_begun();
        }
        let bearer: Vec<String> = draft.agents.iter().take(1).cloned().collect();
        let token = draft.token;
        self.add(draft);
        let mut carried = fit.nouns(|filler| *filler == Filler::Thing);
        carried.extend(with.into_iter().filter(|noun| self.thing_of(*noun).is_some_and(|thing| thing.is_known_prop)));
        carried.retain(|noun| enters && !self.nouns[*noun].is(WordClass::Clothes));
        for noun in carried {
            let meaning = Meaning { does: Some(actions::HOLD.to_owned()), ..Meaning::default() };
            let object = self.thing_of(noun).cloned();
            self.add(Draft { agents: bearer.clone(), object, meaning, token, ..Draft::default() });
        }
    }

    /// Somebody who has left, or whom this very sentence introduces.
    pub(super) fn is_newcomer(&self, statement: &Statement, agents: &[String]) -> bool {
        let is_introduced = |index: &usize| {
            let noun = &self.nouns[*index];
            noun.head.is_introduced || noun.determiner.as_deref().is_some_and(|word| word == "a" || word == "an")
        };
        let is_absent = |name: &String| !self.is_on_stage(name) && !self.progress.discourse.glimpsed.contains(name);
        let has_left =
            |name: &String| self.progress.away.contains(name) && !self.progress.discourse.subject.contains(name);
        let subject = &statement.clause.subject;
        let is_back = agents.iter().any(has_left) && subject.iter().any(|noun| !self.nouns[*noun].is_pronoun());
        agents.iter().all(is_absent)
            && (self.progress.discourse.is_door_open || subject.iter().any(is_introduced) || is_back)
    }

    /// "Ada opens the door. It's Ben." is an entrance, as is whatever else he is found doing there.
    pub(super) fn watch_the_door(&mut self, clause: &Clause) {
        let verb = clause.verb.as_ref().map_or("be", |verb| &verb.form.verb);
        let is_announced =
            verb == "find" || verb == "be" && clause.subject.iter().any(|noun| self.nouns[*noun].head.text == "it");
        let named: Vec<usize> = if is_announced { clause.objects().take(1).collect() } else { clause.subject.clone() };
        let is_named = named.iter().all(|noun| !self.nouns[*noun].is_pronoun());
        let mut agents = self.people_of(&named);
        agents.retain(|name| !self.is_on_stage(name) && !self.progress.discourse.glimpsed.contains(name));
        let has_moved = self.drafts.iter().any(|draft| draft.meaning.moves.is_some());
        if self.progress.discourse.is_door_open && is_named && !has_moved && clause.mood != Mood::Undone {
            let meaning = Meaning { moves: Some(Movement::Enter), ..Meaning::default() };
            self.add(Draft { agents, meaning, token: clause.tokens.start, ..Draft::default() });
        }

        let names_door = clause.subject.iter().copied().chain(clause.direct_object()).any(|noun| {
            self.nouns[noun].is(WordClass::Door) || self.thing_of(noun).is_some_and(|thing| thing.name == "door")
        });
        let is_open = clause.parts.iter().any(|part| matches!(part, Part::Manner(word) if word.text == "open"));
        let opens = ["open", "answer"].contains(&verb) || is_open && !["be", "leave", "stand"].contains(&verb);
        self.progress.discourse.is_door_open |= names_door && opens && clause.mood == Mood::Done && self.has_begun();
    }

    /// "She follows him" goes out after whoever has just left, though a line has been called after them.
    pub(super) fn follows_a_leaver(&self, statement: &Statement) -> bool {
        const LATEST_MOMENTS: usize = 4;
        let latest = self.progress.scene.moments.iter().rev().take(LATEST_MOMENTS);
        let leavers = latest.filter(|it| matches!(it.kind, Happening::Exit)).flat_map(|it| &it.agents);
        let followed = statement.clause.objects().next();
        leavers.into_iter().filter(|name| self.progress.away.contains(*name)).any(|name| {
            followed.is_none_or(|noun| {
                let sex = pronoun_sex(&self.nouns[noun].head.text);
                self.people_of(&[noun]).contains(name) || sex.is_some() && sex == self.people().sex_of(name)
            })
        })
    }

    pub(super) fn is_lying(&self, name: &String) -> bool {
        let scene = &self.progress.scene;
        let own = scene.moments.iter().rev().filter(|moment| moment.agents.contains(name));
        let mut deeds = own.filter_map(|moment| moment.meaning.does.as_deref());
        let latest = deeds.find(|does| [actions::LIE_DOWN, actions::SIT, actions::STAND].contains(does));
        latest.map_or(scene.opening.lying.contains(name), |does| does == actions::LIE_DOWN)
    }

    /// Whether the scene is past the description of how it opens.
    pub(super) fn has_begun(&self) -> bool {
        !self.progress.speakers.is_empty() || self.progress.discourse.action_lines > 0
    }

    /// Whoever a clause names is there, unless the sentence puts them elsewhere.
    pub(super) fn glimpse(&mut self, clause: &Clause) {
        let lexicon = &self.context.knowledge.lexicon;
        if self.tokens.iter().any(|token| lexicon.classes(&token.text).has(WordClass::Offstage)) {
            return;
        }
        let mut nouns = clause.subject.clone();
        let is_in_mind = |class| clause.verb.as_ref().is_some_and(|verb| verb.form.classes.has(class));
        if !is_in_mind(WordClass::Supposing) && !is_in_mind(WordClass::Offstage) {
            nouns.extend(clause.direct_object());
            for pair in clause.parts.array_windows() {
                if let [Part::Link(link), Part::Nouns(beside)] = pair
                    && !link.is_among(&PREPOSITIONS_OF_ABSENCE)
                {
                    nouns.extend(beside);
                }
            }
        }
        // Who "they" are is only guessed, and so is "him".
        let is_sure = |noun: &usize| clause.subject.contains(noun) || !self.nouns[*noun].is_pronoun();
        nouns.retain(|noun| is_sure(noun) && self.people_of(&[*noun]).len() == 1);
        for name in self.people_of(&nouns) {
            if !self.progress.discourse.glimpsed.contains(&name) {
                self.progress.discourse.glimpsed.push(name);
            }
        }
    }
}
