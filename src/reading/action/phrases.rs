//! Gives the phrasebook's feelings, faces and pauses to the people of the clause in which they stand.

use super::clauses::{Clause, Mood, Nouns, Part};
use super::composing::Composed;
use super::deeds::governed;
use super::discourse::Discourse;
use super::drafts::Draft;
use super::nouns::Noun;
use super::senses::Fit;
use super::verbs::{Tense, Verb};
use super::{SentenceReader, actions};
use crate::knowledge::{
    Action, Context, Filler, Meaning, Need, Nuance, Understood, WordClass, WordClasses, present_tense,
};

/// With no verb and no owner, these may come from anywhere.
const SOUNDS: [&str; 6] = ["cry", "sob", "breath", "gasp", "laughter", "snort"];
/// "A nod of thanks from Ben".
const SOURCE_REACH_WORDS: usize = 2;

/// Whether a phrase has somebody do something, as against feel it.
pub fn is_a_deed(found: &Understood) -> bool {
    found.meaning.does.is_some() || found.meaning.moves.is_some()
}

/// The longer of a phrase and a frame says more: "looks at the floor" is no look at a thing. Only the grammar can tell
/// a coming or going, or a handling.
pub fn outranks(found: &Understood, fit: &Fit, verb_token: Option<usize>) -> bool {
    if fit.sense.nuance == Some(Nuance::Vague) {
        return is_a_deed(found) || found.meaning.looks.is_some();
    }
    // "ruffles his hair" is a gesture only if the hair is the subject's own.
    if fit.filled.iter().any(|(filler, _)| matches!(filler, Filler::Word(word) if word.starts_with("others_"))) {
        return false;
    }
    let length = found.tokens.end - verb_token.unwrap_or(found.tokens.start);
    let is_bodily = found.meaning.moves.is_some() || found.meaning.does.as_deref().is_some_and(actions::is_bodily);
    let is_handled = fit.sense.means.does.as_deref().is_some_and(|does| actions::HANDLINGS.contains(&does));
    let holds = is_handled && fit.tokens.contains(&(found.tokens.end - 1)) || fit.sense.nuance == Some(Nuance::Denied);
    is_a_deed(found) && !is_bodily && !holds && length > fit.length && found.meaning.does != fit.sense.means.does
}

impl<'a> SentenceReader<'a> {
    /// The phrasebook mostly says "laughs", and the script may say "laughed" or "they crack up".
    pub(super) fn phrases(&self, clauses: &[Clause], context: Context) -> Vec<Understood<'a>> {
        let knowledge = self.context.knowledge;
        let verbs = || clauses.iter().filter_map(|clause| clause.verb.as_ref()).filter(|verb| !verb.is_passive);
        let mut in_present = self.tokens.to_vec();
        // "bursts out laughing" is a phrase as it stands.
        let is_main = |verb: &&Verb| verb.tense != Tense::Participle || self.tokens[verb.token].opens_clause;
        for verb in verbs().filter(is_main).filter(|verb| verb.form.verb != "be") {
            in_present[verb.token].text = present_tense(&verb.form.verb);
        }
        let mut phrases = knowledge.understand(self.tokens, context);
        for found in knowledge.understand(&in_present, context) {
            let overlaps =
                |other: &Understood| other.tokens.start < found.tokens.end && found.tokens.start < other.tokens.end;
            let is_longest =
                phrases.iter().filter(|other| overlaps(other)).all(|other| other.tokens.len() < found.tokens.len());
            if is_longest && verbs().any(|verb| found.tokens.contains(&verb.token)) {
                phrases.retain(|other| !overlaps(other));
                phrases.push(found);
            }
        }
        phrases.sort_by_key(|found| found.tokens.start);
        phrases
    }

    /// `next` is the clause that follows.
    pub(super) fn add_phrase(
        &mut self,
        found: &Understood,
        clause: &Clause,
        next: Option<&Clause>,
        subject: &[String],
    ) {
        let mut meaning = found.meaning.clone();
        let agents = self.agents_of(found, clause, subject);
        let is_done = self.is_done(found, clause, next);
        if !is_done {
            meaning = Meaning { does: None, act: None, moves: None, looks: None, ..meaning };
        }
        let is_misread = !is_done && clause.mood != Mood::Undone && !self.describes_person(found);
        if agents.is_empty() || is_misread && is_a_deed(found) {
            meaning = Meaning { wait: meaning.wait, ..Meaning::default() };
        }
        if meaning == Meaning::default() {
            return;
        }
        let is_familiar = !found.phrase.is_gesture;
        let mut draft = Draft { agents, meaning, token: found.tokens.start, is_familiar, ..Draft::default() };
        if self.is_on_another(found, &draft) {
            return;
        }
        let is_another = |names: &Vec<String>| !names.is_empty() && *names != draft.agents;
        let named = clause.objects().map(|noun| self.people_of(&[noun])).find(is_another);
        let bodies = clause.objects().filter(|noun| self.nouns[*noun].is(WordClass::Body));
        draft.targets = named.or_else(|| bodies.map(|noun| self.owners_of(noun)).find(is_another)).unwrap_or_default();
        self.aim_touch(clause, &mut draft);
        if draft.meaning.does.is_some() || draft.meaning.looks.is_some() {
            draft.object = self.object_of(clause, &draft);
        }
        // "picks up the thread" has nothing to look at.
        let lacks_object =
            draft.object.is_none() && draft.meaning.does.as_deref().is_some_and(|it| self.needs_object(it));
        // Nor is "turns to a page" a look at anybody.
        let is_at_a_thing = draft.does(actions::LOOK_AT)
            && draft.targets.is_empty()
            && draft.object.is_none()
            && clause.objects().any(|noun| self.thing_of(noun).is_some() && !self.nouns[noun].is(WordClass::Body));
        if is_at_a_thing || lacks_object && clause.direct_object().is_some_and(|noun| self.nouns[noun].head.is_noun()) {
            return;
        }
        self.add(draft);
    }

    /// A phrase knows better what somebody does with their own body, and wherever it has more than a face to show.
    pub(super) fn betters(&self, found: &Understood, has_the_verb: bool, composed: &Composed) -> bool {
        let action = self.context.knowledge.repertoire.get(found.meaning.action());
        let has_a_thing = composed.drafts.iter().any(|draft| draft.object.is_some());
        let is_a_gesture = action.is_some_and(|action| action.gesture.is_some()) && !composed.is_on_another;
        let is_a_touch = action.is_some_and(|action| action.touch.is_some());
        if !has_the_verb {
            return !has_a_thing && (is_a_touch || is_a_gesture && composed.is_on_own_body);
        }
        // "pats the table" pats nobody.
        let is_for_a_person = is_a_touch && action.is_some_and(|action| action.needs.contains(&Need::Target));
        let is_on_a_thing = composed.drafts.iter().all(|draft| draft.targets.is_empty() && draft.place.is_some());
        found.meaning.moves.is_some()
            || action.is_some_and(Action::is_physical) && !(is_for_a_person && is_on_a_thing)
            || !has_a_thing && (is_a_gesture || composed.is_on_own_body)
    }

    /// "He rubs her neck" is no gesture of his own.
    fn is_on_another(&self, found: &Understood, draft: &Draft) -> bool {
        let action = draft.meaning.does.as_ref().and_then(|name| self.context.knowledge.repertoire.get(name));
        let is_anothers = |index: usize| {
            let noun = &self.nouns[index];
            let is_named = noun.is(WordClass::Body) && found.tokens.contains(&noun.head.tokens.start);
            let owners = if is_named && noun.owner.is_some() { self.owners_of(index) } else { Vec::new() };
            !owners.is_empty() && owners.iter().all(|owner| !draft.agents.contains(owner))
        };
        action.is_some_and(|action| action.gesture.is_some()) && (0..self.nouns.len()).any(is_anothers)
    }

    /// A face can show things for its owner, but cannot leave or attack.
    fn agents_of(&self, found: &Understood, clause: &Clause, subject: &[String]) -> Vec<String> {
        let is_expression = found.meaning.act.is_none() && found.meaning.moves.is_none();
        let is_a_noun = clause.verb.as_ref().is_none_or(|verb| !found.tokens.contains(&verb.token));
        if let Some(source) = self.source_of(found.tokens.end).filter(|_| is_a_noun && is_expression) {
            return source;
        }
        // "Ada's smile makes Ben blush."
        let Some(index) = clause.subject.first().copied() else {
            let is_mere_pause = found.meaning.wait > 0.0 && found.meaning.does.is_none() && clause.verb.is_none();
            return if is_mere_pause { Vec::new() } else { subject.to_vec() };
        };
        let noun = &self.nouns[index];
        let is_of_a_person = noun.is(WordClass::Body) || noun.is(WordClass::Abstract) || !noun.head.is_noun();
        if !subject.is_empty() || noun.is_somebody() {
            return subject.to_vec();
        }
        if !is_expression || !is_of_a_person && clause.verb.is_some() {
            return Vec::new();
        }
        if noun.owner.is_some() {
            return if is_of_a_person && noun.head.is_noun() { self.owners_of(index) } else { Vec::new() };
        }
        // "Tears stream down her face", "A nod from Ben", "Ada sits, arms folded".
        let is_in_subject = clause.verb.as_ref().map_or(noun.tokens.end, |verb| verb.token) > found.tokens.start;
        let of_noun = |other: usize| match self.nouns[other].is(WordClass::Body) {
            true => self.owners_of(other),
            false => self.people_of(&[other]),
        };
        let named = clause
            .objects()
            .filter(|other| self.nouns[*other].head.text != "other")
            .map(of_noun)
            .find(|people| !people.is_empty())
            .filter(|_| is_in_subject);
        let is_finite = clause.verb.as_ref().is_some_and(|verb| verb.tense == Tense::Finite);
        let host = if is_finite { Vec::new() } else { self.people_of(&clause.host) };
        // A laugh may come from anywhere, but a smile is somebody's who is seen.
        let is_a_smile = noun.head.is_among(&["smile", "grin", "smirk"]) && clause.mood == Mood::Done;
        let is_fragment = (clause.verb.is_none() || is_a_smile) && !noun.head.is_among(&SOUNDS) && host.is_empty();
        let carried =
            (is_fragment && found.meaning.does.is_some() && noun.determiner.is_some()).then(|| self.in_view());
        named.or(carried).unwrap_or(host)
    }

    /// Whose "A nod." is: the last subject's, or after a question, that of whoever was asked.
    pub(super) fn in_view(&self) -> Vec<String> {
        let Discourse { subject, is_question_open, .. } = &self.progress.discourse;
        if *is_question_open { self.people().other_than(subject).into_iter().collect() } else { subject.clone() }
    }

    /// Who makes the gesture whose noun ends at this token: "a nod from Ben", "From Ben, a nod".
    pub(super) fn source_of(&self, end: usize) -> Option<Vec<String>> {
        let is_from = |at: usize| self.tokens[at].text == "from" || at > 0 && self.tokens[at - 1].text == "out";
        let follows_from = |noun: &&Noun| {
            let from = noun.tokens.start.checked_sub(1).filter(|from| is_from(*from));
            from.is_some_and(|from| from == 0 || (end..=end + SOURCE_REACH_WORDS).contains(&from))
        };
        let mut sources = self.nouns.iter().filter(follows_from).map(|noun| self.people().meant_by(noun, &[]));
        sources.find(|people| !people.is_empty())
    }

    /// "VANE, a sinister man," threatens nobody yet.
    fn describes_person(&self, found: &Understood) -> bool {
        self.nouns.iter().any(|noun| {
            let is_introduced = noun.description.iter().any(|word| word.classes.meets(WordClasses::PEOPLE));
            let is_among = noun.description.iter().any(|word| word.tokens.contains(&found.tokens.start));
            is_among && (noun.is_role() || is_introduced)
        })
    }

    fn is_done(&self, found: &Understood, clause: &Clause, next: Option<&Clause>) -> bool {
        let Meaning { does, moves, act, .. } = &found.meaning;
        let is_bodily = moves.is_some() || does.as_deref().is_some_and(actions::is_bodily);
        // "turns to" in "turns to pour" faces nobody.
        let ends_in_infinitive = next
            .and_then(|next| next.verb.as_ref())
            .is_some_and(|verb| verb.tense == Tense::Infinitive && verb.first_token + 1 == found.tokens.end);
        let Some(verb) = clause.verb.as_ref().filter(|verb| found.tokens.contains(&verb.token)) else {
            // "the drinks", "her reading glasses" and "Ben's smile" are nobody's doing.
            let is_about_another = |index: &usize| {
                let noun = &self.nouns[*index];
                let is_concrete =
                    noun.head.classes.meets(WordClasses::PROPS) || noun.head.classes.meets(WordClasses::SCENERY);
                let is_anothers =
                    !clause.subject.contains(index) && noun.owner.as_ref().is_some_and(|owner| owner.is_possessive);
                let is_within = noun.tokens.contains(&found.tokens.start) && found.tokens.end <= noun.tokens.end;
                is_within && (noun.has_determiner(&["no"]) || is_concrete || noun.is_role() || is_anothers)
            };
            let is_undone =
                clause.mood == Mood::Undone && clause.verb.as_ref().is_none_or(|verb| verb.token < found.tokens.start);
            let quells = |verb: &Verb| verb.form.classes.has(WordClass::Quelling) && !verb.is_denied;
            let is_within = |noun: usize| self.nouns[noun].tokens.contains(&found.tokens.start);
            // "The smile slides off his face."
            let is_a_face = |(_, nouns): (usize, Nouns)| self.nouns[nouns[0]].head.is_among(&["face", "lips"]);
            let is_lost = governed(&clause.parts, &["off", "from"]).is_some_and(is_a_face);
            let is_quelled = clause.verb.as_ref().is_some_and(|verb| quells(verb) || is_lost)
                && clause.subject.iter().copied().chain(clause.direct_object()).any(is_within);
            return !is_bodily
                && !is_undone
                && !is_quelled
                && !self.describes_person(found)
                && !(0..self.nouns.len()).any(|index| is_about_another(&index));
        };
        let knowledge = self.context.knowledge;
        let senses =
            knowledge.lexicon.entries(&verb.form.verb).iter().map(|entry| &knowledge.verb_senses[entry.sense].means);
        // Where the grammar knows a verb to be a coming, a going or a handling, it has the last word.
        let is_overruled = is_bodily
            && senses
                .into_iter()
                .any(|means| means.moves.is_some() || means.does.as_deref().is_some_and(actions::is_bodily));
        let starts_at_verb = found.tokens.start == verb.token;
        let is_undone = match clause.mood {
            Mood::Undone => starts_at_verb,
            Mood::Begun | Mood::Purposed => is_bodily,
            Mood::Done => verb.tense == Tense::Perfect,
        };
        // "is slapped" is not the doing of whoever is named before it.
        let is_suffered = verb.is_passive && starts_at_verb && act.is_some();
        // "straightens his tie" and "slaps the folder" are done to things.
        let is_concrete = |noun: usize| {
            self.thing_of(noun).is_some_and(|thing| thing.is_known_prop || thing.classes.meets(WordClasses::SCENERY))
        };
        let is_intransitive =
            found.tokens.len() == 1 && does.as_deref().is_some_and(|action| !self.needs_object(action));
        let is_a_thing = |nouns: &[usize]| is_concrete(nouns[0]) && self.people_of(nouns).is_empty();
        let is_misfitted =
            is_intransitive && matches!(clause.parts.first(), Some(Part::Nouns(nouns)) if is_a_thing(nouns));
        !(is_overruled || is_misfitted || is_undone || is_suffered || ends_in_infinitive)
    }
}
