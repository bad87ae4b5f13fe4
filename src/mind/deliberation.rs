//! The filter: emotions × beliefs × desires × intentions give new intentions, by fuzzy rules.

use super::beliefs::{FORGOTTEN_BELOW, Span};
use super::experience::Focus;
use super::objective::Pursuit;
use super::*;
use crate::knowledge::{Clause, Subject, Thought};
use crate::take::{Pertinence, Why};
use crate::vocabulary::*;

/// The least that a clause counts for in a rule of intention.
const FLOOR: f32 = 0.25;
const RULES_JOINED: usize = 3;
/// A rule's search among beliefs stops after this many tries, with the best that it has found.
const SEARCH_LIMIT: usize = 20_000;

#[derive(Component, Debug, Default)]
pub struct Intentions {
    pub pertinence: Weights<Desire>,
    /// Set by the Thinker.
    pub committed: Option<Desire>,
}

/// The state that rules read, apart from beliefs.
pub struct Standpoint<'a> {
    pub felt: &'a Feelings,
    pub urges: &'a Weights<Desire>,
    pub traits: &'a Traits,
    pub intention: Option<Desire>,
}

struct Search<'a> {
    standpoint: &'a Standpoint<'a>,
    beliefs: &'a Beliefs,
    tries: usize,
}

fn reached(level: f32, clause: &Clause) -> f32 {
    let share = (level / clause.degree.max(0.01)).min(1.0);
    if clause.negated { 1.0 - share } else { share }
}

impl Search<'_> {
    /// Calls `found` with each way of matching the clauses: the variables' values, and each clause's match.
    fn each(
        &mut self,
        clauses: &[&Clause],
        bindings: &mut Bindings,
        matches: &mut Vec<f32>,
        found: &mut impl FnMut(&Bindings, &[f32]),
    ) {
        let Some((clause, rest)) = clauses.split_first() else { return found(bindings, matches) };
        let mut level = match &clause.subject {
            Subject::Emotion(emotion) => self.standpoint.felt.get(*emotion),
            Subject::Desire(desire) => self.standpoint.urges.get(*desire),
            Subject::Intention(desire) => f32::from(self.standpoint.intention == Some(*desire)),
            Subject::Trait(factor) => self.standpoint.traits.level(*factor),
            Subject::Belief(..) => 0.0,
        };
        if let Subject::Belief(kind, pattern) = &clause.subject {
            let (beliefs, bound) = (self.beliefs, bindings.len());
            for (fact, confidence) in beliefs.like(*kind, pattern).filter(|belief| belief.1 > 0.0) {
                self.tries += 1;
                if self.tries < SEARCH_LIMIT && pattern.unify(fact, bindings) {
                    if clause.negated {
                        level = level.max(confidence);
                    } else {
                        matches.push(reached(confidence, clause));
                        self.each(rest, bindings, matches, found);
                        matches.pop();
                    }
                }
                bindings.truncate(bound);
            }
        }
        matches.push(reached(level, clause));
        self.each(rest, bindings, matches, found);
        matches.pop();
    }
}

/// Negated clauses are matched last, when their variables have values; `found` is told how many come before them.
fn search(
    thought: &Thought,
    standpoint: &Standpoint,
    beliefs: &Beliefs,
    mut found: impl FnMut(&Bindings, &[f32], usize),
) {
    let mut clauses: Vec<&Clause> = thought.clauses.iter().collect();
    clauses.sort_by_key(|clause| clause.negated);
    let positive = clauses.iter().filter(|clause| !clause.negated).count();
    Search { standpoint, beliefs, tries: 0 }.each(
        &clauses,
        &mut Vec::new(),
        &mut Vec::new(),
        &mut |bindings, matches| found(bindings, matches, positive),
    );
}

/// Input revision: forms beliefs from beliefs and emotions.
pub fn revise<'a>(
    thoughts: impl Iterator<Item = &'a Thought>,
    standpoint: &Standpoint,
    beliefs: &mut Beliefs,
    why: &mut Why,
) {
    const DEEPEST: usize = 16;
    for thought in thoughts {
        let Subject::Belief(kind, conclusion) = &thought.conclusion.subject else { continue };
        let mut formed = Vec::new();
        search(thought, standpoint, beliefs, |bindings, matches, _| {
            let confidence = matches.iter().copied().fold(1.0, f32::min) * thought.conclusion.degree;
            if confidence > FORGOTTEN_BELOW && formed.len() < 50 {
                formed.extend(
                    conclusion.ground(bindings).filter(|term| term.depth() <= DEEPEST).map(|term| (term, confidence)),
                );
            }
        });
        for (term, confidence) in formed {
            if beliefs.hold(*kind, term.clone(), confidence, Span::Passing) > 0.15 {
                why.beliefs.push((term.to_string(), rounded(confidence)));
            }
        }
    }
}

/// Every intention that some rule speaks for, the most pertinent first.
pub fn weigh_intentions<'a>(
    thoughts: impl Iterator<Item = &'a Thought>,
    standpoint: &Standpoint,
    beliefs: &Beliefs,
) -> Vec<Pertinence> {
    let mut support: Vec<(Desire, f32, &str)> = Vec::new();
    for thought in thoughts {
        let Subject::Intention(intention) = thought.conclusion.subject else { continue };
        let mut best = 0.0f32;
        search(thought, standpoint, beliefs, |_, matches, positive| {
            if positive == 0 || matches[..positive].iter().any(|share| *share > 0.0) {
                best = best.max(matches.iter().map(|share| share.max(FLOOR)).product());
            }
        });
        support.extend((best > 0.0).then_some((intention, best * thought.conclusion.degree, thought.name.as_str())));
    }
    support.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    let join = |rules: &[(Desire, f32, &str)]| {
        let best = &rules[..rules.len().min(RULES_JOINED)];
        Pertinence {
            intention: best[0].0,
            pertinence: best.iter().map(|rule| rule.1).fold(0.0, fuzzy_or),
            rules: best.iter().map(|rule| rule.2.to_owned()).collect(),
        }
    };
    let mut ranked: Vec<Pertinence> = support.chunk_by(|a, b| a.0 == b.0).map(join).collect();
    ranked.sort_by(|a, b| b.pertinence.total_cmp(&a.pertinence));
    ranked
}

type Deliberator<'a> =
    (&'a Persona, &'a Beliefs, &'a Emotions, &'a Desires, &'a Pursuit, &'a mut Focus, &'a mut Intentions);

pub fn deliberate(situation: Res<Situation>, lore: Res<Lore>, mut actors: Query<Deliberator>) {
    for (persona, beliefs, emotions, desires, pursuit, mut focus, mut intentions) in &mut actors {
        let Some(experience) = focus.fresh(situation.now) else { continue };
        let urges = desires.urges();
        let standpoint = Standpoint {
            felt: &emotions.felt,
            urges: &urges,
            traits: &persona.traits,
            intention: intentions.committed,
        };
        let mut ranked = weigh_intentions(lore.thoughts_of(&persona.actor.name), &standpoint, beliefs);
        let asked = experience.guidance.pin.as_ref().map(|pin| pin.intention).or(experience.meaning.intends);
        let tactic = pursuit
            .tactic(&lore)
            .map(|(desire, weight)| (desire, weight * if experience.speaks() { 1.0 } else { 0.5 }, "the objective"));
        let idle = urges.strongest().map(|(desire, _)| (desire, 0.02, "the strongest desire"));
        ranked.iter_mut().for_each(|ranked| ranked.pertinence *= 0.99);
        let unfitting = ranked.iter().position(|ranked| experience.fitting(ranked.intention) != ranked.intention);
        let fondness =
            unfitting.map(|at| ranked.remove(at)).map(|ranked| (ranked.intention, ranked.pertinence, "fondness"));
        for (intention, weight, source) in
            [idle, fondness, tactic, asked.map(|desire| (desire, 1.0, "the direction"))].into_iter().flatten()
        {
            let intention = experience.fitting(intention);
            let index = ranked.iter().position(|ranked| ranked.intention == intention).unwrap_or(ranked.len());
            ranked.extend((index == ranked.len()).then_some(Pertinence {
                intention,
                pertinence: 0.0,
                rules: Vec::new(),
            }));
            ranked[index].pertinence = fuzzy_or(ranked[index].pertinence, weight);
            ranked[index].rules.extend((weight > 0.1).then(|| source.to_owned()));
        }
        ranked.sort_by(|a, b| b.pertinence.total_cmp(&a.pertinence));
        intentions.pertinence = ranked.iter().map(|ranked| (ranked.intention, ranked.pertinence)).collect();
        ranked.truncate(4);
        ranked.iter_mut().for_each(|ranked| ranked.pertinence = rounded(ranked.pertinence));
        experience.why.intentions = ranked;
        experience.why.desires = urges.ranked().into_iter().take(4).collect::<Weights<_>>().above(0.0);
    }
}
