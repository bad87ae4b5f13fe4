//! Turns an action line into the scene's moments, and notes what of it is not played.

use super::clauses::{Clause, Mood};
use super::drafts::Draft;
use super::sentences::{Sentence, sentences};
use super::verbs::{Tense, Verb};
use super::{SentenceReader, actions};
use crate::knowledge::{Context, Movement, WordClass, tokens};
use crate::reading::progress::Progress;
use crate::reading::scene::SceneContext;
use crate::reading::{FilmNote, FilmRequest, Happening, Moment};
use crate::vocabulary::{Act, Anchor, normalised};

impl SceneContext<'_> {
    pub(in crate::reading) fn read_action(&self, text: &str, anchor: &Anchor, progress: &mut Progress) {
        for sentence in &sentences(text, &self.knowledge.lexicon) {
            progress.tell(sentence.text.clone());
            let first_moment = progress.scene.moments.len();
            let unplayed_before = progress.scene.unplayed.len();
            let tokens = tokens(&sentence.text);
            let (reader, clauses) = SentenceReader::new(&sentence.text, &tokens, self, progress);
            reader.play(sentence, &clauses, anchor);
            let is_played = progress.scene.unplayed.len() == unplayed_before;
            let notes_before = progress.scene.film_notes.len();
            self.note_for_film(&sentence.text, first_moment, is_played, progress);
            // A shot that is obeyed has been played.
            if matches!(progress.scene.film_notes[notes_before..], [FilmNote { asks: FilmRequest::Shot(_), .. }]) {
                progress.scene.unplayed.truncate(unplayed_before);
            }
            progress.discourse.is_question_open = false;
        }
        progress.discourse.is_door_open = false;
        progress.discourse.action_lines += 1;
        for name in std::mem::take(&mut progress.discourse.glimpsed) {
            progress.notice(&name);
            progress.confirm(&name);
        }
    }

    pub(super) fn moment_of(&self, draft: Draft, anchor: Anchor, text: &str, progress: &mut Progress) -> Moment {
        // "They laugh at him" may take in somebody who turns out to enter later.
        let is_of_a_group = draft.agents.len() > 1 && draft.meaning.moves.is_none();
        for name in draft.agents.iter().filter(|_| is_of_a_group).chain(&draft.targets) {
            progress.presume(name);
        }
        let kind = match draft.meaning.moves {
            Some(Movement::Enter) => Happening::Enter,
            Some(Movement::Exit) => Happening::Exit,
            None => Happening::Deed,
        };
        let object = self.name_on_set(&draft, progress);
        let blank = Moment::wordless(anchor, text.to_owned(), kind, draft.meaning.act.unwrap_or(Act::Inform));
        Moment {
            agents: draft.agents.clone(),
            targets: draft.targets.clone(),
            object,
            place: draft.place.clone(),
            contact: draft.contact.clone(),
            meaning: draft.into_meaning(),
            ..blank
        }
    }

    /// A prop is put on the set. Scenery, such as the window that somebody crosses to, is only named.
    pub(super) fn name_on_set(&self, draft: &Draft, progress: &mut Progress) -> Option<String> {
        let thing = draft.object.as_ref()?;
        Some(if thing.is_known_prop { progress.place(&thing.name, self.knowledge) } else { thing.name.clone() })
    }
}

impl SentenceReader<'_> {
    fn play(mut self, sentence: &Sentence, clauses: &[Clause], anchor: &Anchor) {
        let knowledge = self.context.knowledge;
        let named = self.named_objects.iter().map(|hit| &knowledge.objects[hit.entry].name);
        let mut objects: Vec<String> = named.map(|name| self.progress.place(name, knowledge)).collect();
        self.note_furniture();
        let mut are_played = self.read(clauses, Context::Action);
        let mut drafts = self.finish_drafts();
        let handled = drafts.iter().filter_map(|draft| draft.object.as_ref()).filter(|thing| thing.is_known_prop);
        objects.extend(handled.map(|thing| self.progress.place(&thing.name, knowledge)));
        let told = self.event(&objects, clauses, &mut drafts);
        let first_subject =
            clauses.iter().map(|clause| self.people_of(&clause.subject)).find(|people| people.len() == 1);
        for object in &objects {
            self.progress.hand(object, first_subject.as_ref().map(|people| &people[0]));
        }

        let moments_before = self.progress.scene.moments.len();
        let anchor_at = |token: usize| Anchor { text: sentence.anchor_text(self.tokens[token].word), ..anchor.clone() };
        let has_familiar = told.is_some() || drafts.iter().any(|draft| draft.is_familiar);
        // The event comes once its object has been dealt with, and before whatever the sentence goes on to.
        let is_before = |draft: &Draft| {
            let is_with = |object: &String| draft.object.as_ref().is_some_and(|thing| thing.name == *object);
            told.as_ref().is_none_or(|told| draft.token <= told.token || is_with(&told.object))
        };
        let last_before = drafts.iter().rposition(is_before);
        let mut event_at = None;
        for (index, draft) in drafts.into_iter().enumerate() {
            if last_before.is_some_and(|last| index == last + 1) {
                event_at = Some(self.progress.scene.moments.len());
            }
            let mut anchor = anchor_at(draft.token);
            // Direction counts the moments of a sentence, so those that only the grammar finds are counted apart.
            if has_familiar && !draft.is_familiar {
                anchor.text =
                    format!("{} {}", anchor.text, normalised(draft.meaning.does.as_deref().unwrap_or("moves")));
            }
            self.add_moment(draft, anchor, &sentence.text);
        }
        if let Some(told) = told {
            if let Some(index) = clauses.iter().rposition(|clause| clause.tokens.start <= told.token) {
                are_played[index] = true;
            }
            if told.event.gives_back {
                self.progress.discourse.spurned.insert(told.object.clone());
            }
            let kind = Happening::Event(told.event.name.clone());
            let act = told.event.like.unwrap_or(Act::Exclaim);
            let blank = Moment::wordless(anchor_at(told.token), sentence.text.clone(), kind, act);
            self.progress.add(Moment {
                agents: told.agents,
                targets: told.targets,
                object: Some(told.object),
                ..blank
            });
            if let Some(at) = event_at {
                self.progress.scene.moments[at..].rotate_right(1);
            }
        }
        let is_played = self.progress.scene.moments.len() > moments_before;
        self.note_unplayed(sentence, clauses, &are_played, is_played);
    }

    fn add_moment(&mut self, draft: Draft, anchor: Anchor, text: &str) {
        let was_open = std::mem::replace(&mut self.progress.discourse.is_offer_open, draft.is_target_guessed);
        let is_taking = was_open && draft.does(actions::PICK_UP);
        let moment = self.context.moment_of(draft, anchor, text, self.progress);
        // Whoever takes a thing that is held out is whom it was offered to.
        let is_taken =
            |offer: &&mut Moment| is_taking && offer.object == moment.object && offer.agents != moment.agents;
        if let Some(offer) = self.progress.scene.moments.last_mut().filter(is_taken) {
            offer.targets.clone_from(&moment.agents);
        }
        self.progress.add(moment);
    }

    /// A sentence that gives no moment is unplayed, unless it only says where people are. Of one that gives some, a
    /// character's other deeds are.
    fn note_unplayed(&mut self, sentence: &Sentence, clauses: &[Clause], are_played: &[bool], is_played: bool) {
        let is_of_character =
            |clause: &Clause| clause.subject.is_empty() || !self.people_of(&clause.subject).is_empty();
        let is_a_deed = |clause: &Clause| {
            let is_active = |verb: &Verb| verb.tense == Tense::Finite && !verb.form.classes.has(WordClass::Idle);
            clause.mood == Mood::Done && clause.verb.as_ref().is_some_and(is_active)
        };
        let mut unplayed = Vec::new();
        if is_played {
            let words: Vec<&str> = sentence.text.split_whitespace().collect();
            let left_out =
                clauses.iter().zip(are_played).filter(|(clause, is_played)| !**is_played && is_a_deed(clause));
            for (clause, _) in left_out.filter(|(clause, _)| !clause.tokens.is_empty()) {
                let written = &words[self.tokens[clause.tokens.start].word..=self.tokens[clause.tokens.end - 1].word];
                unplayed.push(written.join(" ").trim_end_matches([',', ';']).to_owned());
            }
        } else {
            let is_finite = |clause: &&Clause| clause.verb.as_ref().is_some_and(|verb| verb.tense == Tense::Finite);
            let names_character = clauses.iter().any(|clause| !self.people_of(&clause.subject).is_empty());
            let only_places = names_character
                && clauses.iter().filter(is_finite).all(|clause| is_of_character(clause) && !is_a_deed(clause));
            if !only_places && !self.tokens.is_empty() {
                unplayed.push(sentence.text.clone());
            }
        }
        self.progress.scene.unplayed.extend(unplayed);
    }
}
