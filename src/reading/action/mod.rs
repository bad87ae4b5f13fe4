//! Reads action by its grammar: who does what to whom, with which thing, and what befalls the objects.
//!
//! A sentence goes from `words` to `chunks` to `clauses`. Each clause's nouns get their `referents`, and its verb one
//! of its `senses`, which makes it one of the `deeds`. Where none fits, `composing` puts one together. The phrasebook's
//! `phrases` add feelings and faces.

mod actions;
mod aims;
mod asides;
mod business;
mod chunks;
mod clauses;
mod composing;
mod deeds;
mod discourse;
mod drafts;
mod events;
mod handlings;
mod listing;
mod moments;
mod moves;
mod nouns;
mod people;
mod phrases;
mod places;
mod referents;
mod requests;
mod roles;
mod senses;
mod sentences;
mod subjects;
mod things;
mod verbs;
mod whereabouts;
mod words;

pub(super) use discourse::Discourse;
pub use listing::Deed;

pub use actions::{CALL, POUR, TELEPHONE};

use super::progress::Progress;
use super::scene::SceneContext;
use crate::knowledge::{Context, Hit, Meaning, Token, Understood, VerbSense};
use clauses::{Clause, Parse};
use composing::Composed;
use drafts::Draft;
use nouns::Noun;
use referents::Referent;
use senses::Fit;

/// One sentence, as far as it has been read.
struct SentenceReader<'a> {
    context: &'a SceneContext<'a>,
    progress: &'a mut Progress,
    tokens: &'a [Token],
    nouns: Vec<Noun>,
    /// For each noun, once its clause has been reached.
    referents: Vec<Option<Referent>>,
    /// The phrases by which the library knows its objects.
    named_objects: Vec<Hit>,
    drafts: Vec<Draft>,
    /// Whether the clause being read says which cup or phone it means.
    is_particular: bool,
}

impl<'a> SentenceReader<'a> {
    fn new(
        text: &str,
        tokens: &'a [Token],
        context: &'a SceneContext,
        progress: &'a mut Progress,
    ) -> (Self, Vec<Clause>) {
        let mentions = context.names.find(text, tokens);
        let words = words::words_of(text, tokens, &mentions, &context.knowledge.lexicon);
        let Parse { nouns, mut clauses } = clauses::parse(&chunks::runs(&words));
        if text.ends_with('?') {
            // "Ben shrugs: who knows?" asks only what follows the colon.
            let stop = words.iter().rfind(|word| word.pause == words::Pause::Stop).map_or(0, |word| word.tokens.start);
            for clause in clauses.iter_mut().filter(|clause| clause.tokens.end > stop) {
                clause.mood = clauses::Mood::Undone;
            }
        }
        let reader = Self {
            context,
            progress,
            tokens,
            referents: vec![None; nouns.len()],
            nouns,
            named_objects: context.knowledge.matchers.objects.find(tokens),
            drafts: Vec::new(),
            is_particular: false,
        };
        (reader, clauses)
    }

    /// Drafts the deeds of each clause. Returns, for each, whether anything came of it.
    fn read(&mut self, clauses: &[Clause], context: Context) -> Vec<bool> {
        let phrases = self.phrases(clauses, context);
        let mut are_played = Vec::new();
        for (index, clause) in clauses.iter().enumerate() {
            are_played.push(self.read_clause(clause, clauses.get(index + 1), &phrases));
        }
        for clause in clauses {
            self.glimpse(clause);
        }
        // "Ada hands it to Cleo. She reads it."
        let given = self.drafts.last().filter(|last| last.does(actions::GIVE));
        if let Some(receiver) = given.and_then(|given| given.targets.first()).cloned() {
            self.recall(&receiver);
        }
        are_played
    }

    fn read_clause(&mut self, clause: &Clause, next: Option<&Clause>, phrases: &[Understood]) -> bool {
        let verb_token = clause.verb.as_ref().map(|verb| verb.token);
        let covers_verb = |found: &Understood| verb_token.is_some_and(|token| found.tokens.contains(&token));
        let subject = self.resolve(clause);
        self.is_particular = self.singles_out_a_thing(clause);
        let statement = self.statement(clause, &subject, next);
        let is_outranked =
            |fit: &Fit| phrases.iter().any(|found| covers_verb(found) && phrases::outranks(found, fit, verb_token));
        let fit = self.sense_of(&statement).filter(|fit| !is_outranked(fit));
        let composed = fit.as_ref().is_none_or(|fit| self.is_loose(fit, &statement)).then(|| self.compose(&statement));
        // "throws her arms round his neck" has its phrase after the verb.
        let says_what_is_done = |found: &Understood| {
            covers_verb(found) || verb_token.is_some_and(|verb| (verb..clause.tokens.end).contains(&found.tokens.start))
        };
        let is_bettered = |composed: &Composed| {
            phrases.iter().any(|found| says_what_is_done(found) && self.betters(found, covers_verb(found), composed))
        };
        let composed = composed.flatten().filter(|composed| !is_bettered(composed));
        let fit = fit.filter(|_| composed.is_none());

        let is_own = |found: &&Understood| {
            found.tokens.start >= clause.tokens.start && next.is_none_or(|next| found.tokens.start < next.tokens.start)
        };
        let is_replaced = |found: &&Understood| {
            let overlaps = |fit: &Fit| covers_verb(found) || fit.tokens.iter().any(|at| found.tokens.contains(at));
            phrases::is_a_deed(found)
                && (fit.as_ref().is_some_and(overlaps) || composed.is_some() && covers_verb(found))
        };
        let (replaced, kept): (Vec<&Understood>, Vec<_>) = phrases.iter().filter(is_own).partition(is_replaced);
        let (before, after) = kept.split_at(kept.partition_point(|found| Some(found.tokens.end) <= verb_token));
        for found in before {
            self.add_phrase(found, clause, next, &subject);
        }
        // In "Carefully, he sits on the bed", the deed joins a draft that only says how.
        let says_only_how = |last: &Draft| last.meaning.does.is_none() && last.meaning.moves.is_none();
        let first_draft = self.drafts.len() - usize::from(self.drafts.last().is_some_and(says_only_how));
        let is_familiar = replaced.iter().any(|found| !found.phrase.is_gesture);
        if let Some(fit) = &fit {
            self.add_deed(&statement, fit, is_familiar);
        }
        let composed = composed.map(|composed| self.add_composed(&statement, composed, is_familiar));
        self.note_places(&statement, fit.as_ref(), first_draft);
        for found in after {
            self.add_phrase(found, clause, next, &subject);
        }
        self.watch_the_door(clause);

        // A pronoun may have been found to mean somebody else.
        let subject = if clause.subject.is_empty() { subject } else { self.people_of(&clause.subject) };
        self.remember(clause, &subject);
        let is_shown = |sense: &VerbSense| {
            let played_as =
                self.drafts[first_draft.min(self.drafts.len())..].iter().find_map(|it| it.played_as.as_ref());
            let name = played_as.or(sense.played_as.as_ref()).or(sense.means.does.as_ref());
            let action = name.and_then(|name| self.context.knowledge.repertoire.get(name));
            sense.means != Meaning::default() && action.is_none_or(|action| !action.captioned)
        };
        if let Some(is_shown) = composed {
            return is_shown;
        }
        let has_meaning = fit.is_some_and(|fit| is_shown(fit.sense));
        has_meaning || !kept.is_empty() || phrases.iter().any(covers_verb)
    }
}
