//! Finds each verb's subject, and whether what it says is done.

use super::chunks::{Chunk, Opener, Run};
use super::clauses::{Clause, Mood, Nouns, Parser, Part};
use super::nouns::Noun;
use super::verbs::{Tense, Verb};
use super::words::Word;
use crate::knowledge::{Inflection, WordClass, WordClasses};

/// Verbs that can stand between a place and their subject: "In walks Ben".
const INVERTING: WordClasses = WordClasses::of(&[WordClass::Walking, WordClass::Stage, WordClass::Posed]);
/// "fights the urge to laugh".
const WISHES: [&str; 10] =
    ["urge", "temptation", "impulse", "need", "desire", "wish", "chance", "mind", "instinct", "excuse"];
const LINKS_OF_PROSPECT: [&str; 6] = ["past", "of", "about", "from", "like", "against"];

impl Parser {
    /// The subject among the chunks before a verb. The others are kept, in case the subject follows.
    fn subject_in(&mut self, lead: &[Chunk], verb: &Verb) -> Option<usize> {
        let is_free = |at: usize| at == 0 || matches!(lead[at - 1], Chunk::Noun(_));
        let nouns = || {
            lead.iter().enumerate().filter_map(|(at, chunk)| match chunk {
                Chunk::Noun(noun) => Some((at, noun)),
                _ => None,
            })
        };
        // "Next morning Ada wakes", "Outside Ben waits".
        let free = nouns().find(|(at, noun)| is_free(*at) && !noun.is(WordClass::Time) && !noun.may_be_an_adjective());
        // "This she hands to him."
        let free = nouns().next_back().filter(|(_, noun)| noun.head.is_among(&["he", "she", "they"])).or(free);
        let may_invert = verb.form.classes.meets(INVERTING) && !verb.is_ongoing;
        let is_subject = |noun: &Noun| {
            let is_an_object = noun.head.is_among(&["him", "her", "them"]);
            verb.tense == Tense::Finite && !is_an_object && (noun.is_somebody() || !may_invert)
        };
        let last =
            nouns().next_back().filter(|(at, noun)| noun.head.text != "here" && (is_free(*at) || is_subject(noun)));
        let Some((at, subject)) = free.or(last) else {
            if !lead.is_empty() {
                self.fronted = self.parts_of(lead);
            }
            return None;
        };
        let index = self.add_noun(subject);
        // Whoever else is named here is not the subject, but is known from now on.
        self.parts_of(&lead[at + 1..]);
        Some(index)
    }

    /// The subject of a run's first verb.
    fn first_subject(&mut self, run: &Run, own: Option<usize>, verb: &Verb) -> Nouns {
        let is_finite = matches!(verb.tense, Tense::Finite | Tense::Perfect);
        let awaits_verb = self.is_somebody(&self.waiting);
        // "The tray, still wet, slides off", but "A beat, then sits".
        let is_a_thing =
            |noun: &Noun| !noun.is(WordClass::Abstract) && !noun.is(WordClass::Time) && !noun.is(WordClass::Body);
        let thing_awaits_verb =
            self.main.is_empty() && self.waiting.iter().any(|noun| is_a_thing(&self.parse.nouns[*noun]));
        let subject = match (own, run.opener) {
            (Some(own), Opener::And) if awaits_verb && self.is_somebody(&[own]) => {
                self.waiting.push(own);
                self.waiting.clone()
            }
            (Some(own), _) => {
                // "Her brother, Rafe enters."
                let noun = self.parse.nouns[own].clone();
                let role = self.waiting.last().copied().filter(|_| noun.is_named() && run.opener == Opener::Comma);
                vec![role.filter(|role| self.parse.nouns[*role].introduce(&noun)).unwrap_or(own)]
            }
            (None, Opener::Relative) if awaits_verb => return self.host(),
            (None, Opener::Relative) => self.parse.nouns.len().checked_sub(1).into_iter().collect(),
            (None, _) if !is_finite => return self.host(),
            (None, _) if awaits_verb || thing_awaits_verb => self.waiting.clone(),
            (None, Opener::And) if !run.follows_comma => self.latest.clone(),
            (None, _) => self.main.clone(),
        };
        // "Ben, eyes wet, nods."
        let is_of_the_body = awaits_verb && own.is_some_and(|own| self.parse.nouns[own].is(WordClass::Body));
        let is_aside = is_of_the_body || matches!(run.opener, Opener::Subordinate | Opener::Supposed);
        if is_finite {
            self.latest.clone_from(&subject);
        }
        if is_finite && !is_aside && (run.opener != Opener::Relative || self.is_somebody(&subject)) {
            self.main.clone_from(&subject);
            self.waiting.clear();
        } else if !is_finite && !awaits_verb && self.main.is_empty() && self.is_somebody(&subject) {
            // "A man carrying a box, soaked, enters."
            self.waiting.clone_from(&subject);
        }
        subject
    }

    pub(super) fn add_verbs(&mut self, run: &Run, first_verb: usize) {
        let antecedent = self.parse.nouns.len().checked_sub(1);
        let mut own_subject = None;
        let mut start = run.tokens.start;
        for group in run.chunks[first_verb..].chunk_by(|_, next| !matches!(next, Chunk::Verb(_))) {
            let Chunk::Verb(verb) = &group[0] else { continue };
            let host = self.host();
            let is_first = start == run.tokens.start && own_subject.is_none();
            let (subject, mut mood) = if is_first {
                own_subject = Some(self.subject_in(&run.chunks[..first_verb], verb));
                (
                    self.first_subject(run, own_subject.flatten(), verb),
                    self.first_mood(run, verb, own_subject.flatten()),
                )
            } else {
                start = verb.first_token;
                self.dependent(verb, own_subject.flatten())
            };
            if verb.is_denied || run.opener == Opener::Supposed {
                mood = Mood::Undone;
            }
            // "makes no move".
            if matches!(group.get(1), Some(Chunk::Noun(noun)) if noun.determiner.as_deref() == Some("no")) {
                mood = Mood::Undone;
            }
            // "goes to speak" is not "goes".
            if let Some(last) = self.parse.clauses.last_mut().filter(|_| !is_first && verb.tense == Tense::Infinitive) {
                last.parts.push(Part::Manner(Word { text: "to".to_owned(), ..Word::default() }));
            }
            let mut parts = self.parts_of(&group[1..]);
            // "Up he gets."
            if let ([Chunk::Link(link), Chunk::Noun(_)], true) = (&run.chunks[..first_verb], is_first)
                && link.is(WordClass::Particle)
                && parts.is_empty()
            {
                parts.push(Part::Link(link.clone()));
            }
            // "a goblet, which Ash takes".
            if is_first
                && run.opener == Opener::Relative
                && own_subject.flatten().is_some()
                && !matches!(parts.first(), Some(Part::Nouns(_)))
            {
                parts.splice(..0, antecedent.map(|noun| Part::Nouns(vec![noun])));
            }
            let mut clause =
                Clause { tokens: start..run.tokens.end, subject, host, verb: Some(verb.clone()), parts, mood };
            if is_first && own_subject.flatten().is_none() {
                self.invert(&mut clause, verb, first_verb > 0);
            } else {
                self.inverted = None;
            }
            self.push(clause);
        }
        self.fronted.clear();
    }

    /// In "wants to stand and leave", the second verb is no more done than the first.
    fn first_mood(&self, run: &Run, verb: &Verb, own_subject: Option<usize>) -> Mood {
        let Some(last) = self.parse.clauses.last() else { return Mood::Done };
        let is_joined = run.opener == Opener::And && own_subject.is_none() && !run.follows_comma;
        let shares = |before: &Verb| {
            verb.form.inflection == before.form.inflection && verb.form.inflection != Inflection::Present
        };
        match verb.tense {
            Tense::Infinitive => Mood::Purposed,
            _ if is_joined && last.verb.as_ref().is_some_and(shares) => last.mood,
            _ => Mood::Done,
        }
    }

    /// The subject and mood of a verb that follows another in its run.
    fn dependent(&mut self, verb: &Verb, run_subject: Option<usize>) -> (Nouns, Mood) {
        let Some((last, before)) = self.parse.clauses.last().and_then(|last| Some((last, last.verb.as_ref()?))) else {
            return (Nouns::new(), Mood::Done);
        };
        let object = match last.parts.last() {
            Some(Part::Nouns(nouns)) => Some(nouns.clone()),
            _ => None,
        };
        let governs = |class| before.form.classes.has(class);
        let is_own_object = self.is_somebody(object.as_deref().unwrap_or_default());
        let is_direct =
            last.parts.is_empty() || verb.tense == Tense::Infinitive && last.parts.len() == 1 && object.is_none();
        let is_finite = matches!(verb.tense, Tense::Finite | Tense::Perfect);
        let is_a_move = governs(WordClass::Walking) || before.form.verb == "reach";
        let is_wished = object.iter().flatten().any(|noun| self.parse.nouns[*noun].head.is_among(&WISHES));
        let is_oneself = object.iter().flatten().any(|noun| self.parse.nouns[*noun].is_oneself());
        // "on the point of taking it", "keeps from crying".
        let is_in_prospect = match (&last.parts[..], before.form.verb.as_str()) {
            (_, "fall" | "roll") => false,
            ([.., Part::Manner(near), Part::Link(_)], _) if near.text == "close" => true,
            ([.., Part::Link(link)], _) => link.is_among(&LINKS_OF_PROSPECT),
            _ => false,
        };
        let mood = match verb.tense {
            // "can't help smiling".
            _ if before.is_denied && is_direct && ["help", "stop", "resist"].contains(&&*before.form.verb) => {
                Mood::Done
            }
            // "doesn't hear him come in".
            _ if before.is_denied && is_own_object && ["hear", "see", "notice"].contains(&&*before.form.verb) => {
                Mood::Done
            }
            _ if last.mood == Mood::Undone && (is_direct || verb.tense != Tense::Participle) => Mood::Undone,
            _ if is_in_prospect => Mood::Undone,
            _ if governs(WordClass::Beginning) && is_direct => Mood::Begun,
            Tense::Infinitive if before.is_passive && ["force", "oblige", "make"].contains(&&*before.form.verb) => {
                last.mood
            }
            Tense::Infinitive if is_wished => Mood::Undone,
            // "is too tired to stand", "used to sit".
            Tense::Infinitive if before.is_passive || before.form.verb == "use" => Mood::Undone,
            // "goes over to pick it up".
            Tense::Infinitive if !last.parts.is_empty() && !is_own_object && is_a_move => Mood::Purposed,
            Tense::Infinitive if governs(WordClass::Intending) && (is_direct || before.form.verb == "be") => {
                Mood::Undone
            }
            // "gestures for him to sit".
            Tense::Infinitive if is_own_object && !governs(WordClass::Walking) => Mood::Undone,
            Tense::Infinitive if before.form.verb != "manage" => Mood::Purposed,
            _ if governs(WordClass::Supposing) && (object.is_some() || last.parts.len() < 2) => Mood::Undone,
            _ => Mood::Done,
        };
        let subject = match object.filter(|_| !is_oneself) {
            _ if is_finite && before.tense != Tense::Finite && self.main.is_empty() => {
                self.main = run_subject.into_iter().collect();
                self.latest = self.main.clone();
                self.waiting.clear();
                self.main.clone()
            }
            Some(object) if is_finite || verb.is_passive && verb.form.verb != "follow" => object,
            Some(object) if governs(WordClass::Perceiving) && verb.tense == Tense::Participle => object,
            _ => last.subject.clone(),
        };
        (subject, mood)
    }

    /// "Enter Ada", "In walks Ben".
    fn invert(&mut self, clause: &mut Clause, verb: &Verb, has_lead: bool) {
        let is_stage_form = verb.form.classes.has(WordClass::Stage) && verb.form.inflection == Inflection::Plain;
        let is_fronted =
            (has_lead || clause.subject.is_empty()) && !self.fronted.is_empty() && verb.tense == Tense::Finite;
        let follows_subject = verb.tense == Tense::Participle && self.inverted.is_some();
        if !follows_subject {
            self.inverted = None;
        }
        let Some(Part::Nouns(nouns)) = clause.parts.first() else {
            // "Enter, from the garden, Ada."
            if is_stage_form && clause.subject.is_empty() {
                self.inverted = Some(self.parse.clauses.len());
            }
            return;
        };
        if !self.is_somebody(nouns) || !(is_stage_form || is_fronted && verb.form.classes.meets(INVERTING)) {
            return;
        }
        clause.subject.clone_from(nouns);
        clause.parts.splice(..1, std::mem::take(&mut self.fronted));
        self.main.clone_from(&clause.subject);
        self.latest.clone_from(&clause.subject);
        self.inverted = Some(self.parse.clauses.len());
    }
}
