//! Runs the fuzzy rules of deliberation: beliefs from beliefs, and support for intentions.

use super::Beliefs;
use super::beliefs::{FORGOTTEN_BELOW, Span};
use crate::knowledge::{Clause, Subject, Thought};
use crate::take::{Pertinence, Why};
use crate::vocabulary::{Bindings, Desire, Feelings, Traits, Weights, fuzzy_or};

/// The least that a clause counts for in a rule of intention.
const LEAST_MATCH: f32 = 0.25;
const LEAST_DEGREE: f32 = 0.01;
/// How many of its best rules speak for an intention.
const RULES_JOINED: usize = 3;
/// A rule's search among beliefs stops after this many tries, with the best that it has found.
const SEARCH_LIMIT: usize = 20_000;
/// Limits on what one rule concludes in a beat, so that a rule that feeds itself comes to an end.
const MOST_CONCLUSIONS: usize = 50;
const DEEPEST_TERM: usize = 16;

/// The state that rules read, apart from beliefs.
pub struct Standpoint<'a> {
    pub felt: &'a Feelings,
    pub urges: &'a Weights<Desire>,
    pub traits: &'a Traits,
    pub intention: Option<Desire>,
}

/// One way of matching a rule's clauses.
#[derive(Default)]
struct Match {
    bindings: Bindings,
    /// How well each clause is met, from 0 to 1. Negated clauses come last.
    degrees: Vec<f32>,
}

struct Search<'a> {
    standpoint: &'a Standpoint<'a>,
    beliefs: &'a Beliefs,
    tries: usize,
    partial: Match,
}

fn degree_met(level: f32, clause: &Clause) -> f32 {
    let share = (level / clause.degree.max(LEAST_DEGREE)).min(1.0);
    if clause.negated { 1.0 - share } else { share }
}

impl Search<'_> {
    fn match_clauses(&mut self, clauses: &[&Clause], found: &mut impl FnMut(&Match)) {
        let Some((clause, rest)) = clauses.split_first() else { return found(&self.partial) };
        let level = match &clause.subject {
            Subject::Emotion(emotion) => self.standpoint.felt.get(*emotion),
            Subject::Desire(desire) => self.standpoint.urges.get(*desire),
            Subject::Intention(desire) => f32::from(self.standpoint.intention == Some(*desire)),
            Subject::Trait(factor) => self.standpoint.traits.level(*factor),
            Subject::Belief(kind, pattern) => {
                let beliefs = self.beliefs;
                let bound = self.partial.bindings.len();
                let mut strongest_objection = 0.0f32;
                for (fact, confidence) in beliefs.like(*kind, pattern).filter(|(_, confidence)| *confidence > 0.0) {
                    self.tries += 1;
                    if self.tries < SEARCH_LIMIT && pattern.unify(fact, &mut self.partial.bindings) {
                        if clause.negated {
                            strongest_objection = strongest_objection.max(confidence);
                        } else {
                            self.go_on(degree_met(confidence, clause), rest, found);
                        }
                    }
                    self.partial.bindings.truncate(bound);
                }
                strongest_objection
            }
        };
        self.go_on(degree_met(level, clause), rest, found);
    }

    fn go_on(&mut self, degree: f32, rest: &[&Clause], found: &mut impl FnMut(&Match)) {
        self.partial.degrees.push(degree);
        self.match_clauses(rest, found);
        self.partial.degrees.pop();
    }
}

/// Calls `found` with each way of matching a rule. Negated clauses are matched last, when their variables have values.
fn search(thought: &Thought, standpoint: &Standpoint, beliefs: &Beliefs, mut found: impl FnMut(&Match)) {
    let mut clauses: Vec<&Clause> = thought.clauses.iter().collect();
    clauses.sort_by_key(|clause| clause.negated);
    Search { standpoint, beliefs, tries: 0, partial: Match::default() }.match_clauses(&clauses, &mut found);
}

/// Input revision: forms beliefs from beliefs and emotions.
pub fn revise<'a>(
    thoughts: impl Iterator<Item = &'a Thought>,
    standpoint: &Standpoint,
    beliefs: &mut Beliefs,
    why: &mut Why,
) {
    for thought in thoughts {
        let Subject::Belief(kind, conclusion) = &thought.conclusion.subject else { continue };
        let mut formed = Vec::new();
        search(thought, standpoint, beliefs, |found| {
            let confidence = found.degrees.iter().copied().fold(1.0, f32::min) * thought.conclusion.degree;
            if confidence > FORGOTTEN_BELOW
                && formed.len() < MOST_CONCLUSIONS
                && let Some(term) = conclusion.ground(&found.bindings).filter(|term| term.depth() <= DEEPEST_TERM)
            {
                formed.push((term, confidence));
            }
        });
        for (term, confidence) in formed {
            beliefs.form(*kind, term, confidence, Span::Passing, why);
        }
    }
}

/// What one rule says for one intention.
struct Support<'a> {
    intention: Desire,
    strength: f32,
    rule: &'a str,
}

/// Every intention that some rule speaks for, the most pertinent first.
pub fn weigh_intentions<'a>(
    thoughts: impl Iterator<Item = &'a Thought>,
    standpoint: &Standpoint,
    beliefs: &Beliefs,
) -> Vec<Pertinence> {
    let mut support: Vec<Support> = Vec::new();
    for thought in thoughts {
        let Subject::Intention(intention) = thought.conclusion.subject else { continue };
        let positive = thought.clauses.iter().filter(|clause| !clause.negated).count();
        let mut best = 0.0f32;
        search(thought, standpoint, beliefs, |found| {
            if positive == 0 || found.degrees[..positive].iter().any(|degree| *degree > 0.0) {
                best = best.max(found.degrees.iter().map(|degree| degree.max(LEAST_MATCH)).product());
            }
        });
        if best > 0.0 {
            support.push(Support { intention, strength: best * thought.conclusion.degree, rule: &thought.name });
        }
    }
    support.sort_by(|a, b| a.intention.cmp(&b.intention).then(b.strength.total_cmp(&a.strength)));
    let join = |rules: &[Support]| {
        let best = &rules[..rules.len().min(RULES_JOINED)];
        Pertinence {
            intention: best[0].intention,
            pertinence: best.iter().map(|support| support.strength).fold(0.0, fuzzy_or),
            rules: best.iter().map(|support| support.rule.to_owned()).collect(),
        }
    };
    let mut ranked: Vec<Pertinence> = support.chunk_by(|a, b| a.intention == b.intention).map(join).collect();
    ranked.sort_by(|a, b| b.pertinence.total_cmp(&a.pertinence));
    ranked
}
