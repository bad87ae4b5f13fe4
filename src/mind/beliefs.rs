//! Semantic, episodic and procedural memory.

use super::Persona;
use super::objective::Pursuit;
use crate::knowledge::{Knowledge, MemoryKind};
use crate::reading::CastMember;
use crate::take::Why;
use crate::vocabulary::{Act, Circumstances, Stance, Term, normalised, rounded};
use bevy::prelude::Component;
use std::collections::{BTreeMap, VecDeque};

/// The share of a passing belief's confidence that outlasts a beat.
const KEPT_EACH_BEAT: f32 = 0.45;
pub const FORGOTTEN_BELOW: f32 = 0.1;
/// A belief whose confidence rises by more than this is among a beat's reasons.
const NOTABLE_RISE: f32 = 0.15;
/// How many of the latest deeds count as "lately".
const RECENT_DEEDS: usize = 12;

/// How long a belief is kept.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Span {
    /// It fades with each beat.
    Passing,
    Scene,
    Lasting,
}

#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
struct Held {
    confidence: f32,
    span: Span,
}

#[derive(Component, Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Beliefs {
    held: BTreeMap<(MemoryKind, Term), Held>,
    /// Who has lately done what in this scene, the latest first.
    witnessed: VecDeque<(String, Act)>,
}

fn own_age(persona: &Persona) -> Term {
    Term::of("agent", &[&"self", &"age", &persona.age])
}

impl Beliefs {
    pub fn of(part: &CastMember, persona: &Persona, knowledge: &Knowledge) -> Self {
        let mut beliefs: Self = part.beliefs.iter().cloned().collect();
        let mut know = |kind, term| beliefs.hold(kind, term, 1.0, Span::Lasting);
        know(MemoryKind::Semantic, own_age(persona));
        for fact in &part.written.knows {
            know(MemoryKind::Semantic, Term::of("fact", &[&normalised(fact)]));
        }
        for action in knowledge.repertoire.values().filter(|action| persona.can(action)) {
            if let Some(clip) = action.steps.iter().find_map(|step| step.play.as_ref()) {
                know(MemoryKind::Procedural, Term::of("proc", &[&"self", &action.name, &"agent", clip]));
            }
        }
        beliefs
    }

    pub fn grown(&self, then: &Persona, now: &Persona) -> Self {
        let mut beliefs = self.clone();
        beliefs.held.remove(&(MemoryKind::Semantic, own_age(then)));
        beliefs.hold(MemoryKind::Semantic, own_age(now), 1.0, Span::Lasting);
        beliefs
    }

    /// Story revision: what the analysis record and the objective say.
    pub fn open_scene(&mut self, circumstances: Circumstances, pursuit: &Pursuit, knowledge: &Knowledge) {
        self.held.retain(|_, held| held.span == Span::Lasting);
        self.witnessed.clear();
        let Circumstances { theme, place, time, stance, .. } = circumstances;
        let record: [(&str, &dyn std::fmt::Display); 4] =
            [("theme", &theme), ("place", &place), ("time", &time), ("stance", &stance)];
        let mut story: Vec<Term> =
            record.iter().map(|(name, value)| Term::of("mbuild", &[name, &"type", value])).collect();
        if let Some(aim) = &pursuit.aim {
            story.push(Term::of("mbuild", &[&"self", &"want", &knowledge.objectives[aim.objective].name]));
            story.extend(aim.fears.map(|dread| Term::of("mbuild", &[&"self", &"fear", &dread])));
            if let Some(opponent) = aim.opponent.as_ref().filter(|_| aim.written || stance == Stance::Competition) {
                story.push(Term::of("mbuild", &[opponent, &"obstruct", &"self"]));
            }
        }
        for term in story {
            self.hold(MemoryKind::Episodic, term, 1.0, Span::Scene);
        }
    }

    /// Sets a belief's confidence, and returns how far that has risen. What was known for good stays so.
    pub fn hold(&mut self, kind: MemoryKind, term: Term, confidence: f32, span: Span) -> f32 {
        let held = self.held.entry((kind, term)).or_insert(Held { confidence: 0.0, span });
        let before = held.confidence;
        if span == Span::Lasting {
            held.span = span;
        }
        let is_replaced = held.span == Span::Scene && span == Span::Scene;
        held.confidence = if is_replaced { confidence } else { confidence.max(before) };
        held.confidence - before
    }

    /// Holds a belief and, if it is new, gives it among the beat's reasons.
    pub fn form(&mut self, kind: MemoryKind, term: Term, confidence: f32, span: Span, why: &mut Why) {
        if self.hold(kind, term.clone(), confidence, span) > NOTABLE_RISE {
            why.beliefs.push((term.to_string(), rounded(confidence)));
        }
    }

    /// Remembers a deed, and returns how often the same doer has lately done the same.
    pub fn witness(&mut self, doer: String, act: Act) -> u32 {
        let deed = (doer, act);
        let repeats = self.witnessed.iter().filter(|earlier| **earlier == deed).count();
        self.witnessed.push_front(deed);
        self.witnessed.truncate(RECENT_DEEDS);
        repeats as u32
    }

    pub fn confidence(&self, kind: MemoryKind, term: Term) -> f32 {
        self.held.get(&(kind, term)).map_or(0.0, |held| held.confidence)
    }

    pub fn is_lasting(&self, kind: MemoryKind, term: Term) -> bool {
        self.held.get(&(kind, term)).is_some_and(|held| held.span == Span::Lasting)
    }

    /// What has happened and what is so, apart from how things are done.
    pub fn knowledge(&self) -> impl Iterator<Item = (&Term, f32)> {
        let is_known = |((kind, _), _): &(&(MemoryKind, Term), &Held)| *kind != MemoryKind::Procedural;
        self.held.iter().filter(is_known).map(|((_, term), held)| (term, held.confidence))
    }

    pub fn fade(&mut self) {
        self.held.retain(|_, held| {
            if held.span == Span::Passing {
                held.confidence *= KEPT_EACH_BEAT;
            }
            held.confidence >= FORGOTTEN_BELOW || held.span == Span::Lasting
        });
    }

    /// The beliefs of a kind that a pattern could match.
    pub fn like<'a>(&'a self, kind: MemoryKind, pattern: &'a Term) -> impl Iterator<Item = (&'a Term, f32)> {
        let first = match pattern {
            Term::Compound(name, _) => Term::Compound(name.clone(), [].into()),
            _ => Term::atom(""),
        };
        let alike = move |term: &Term| !matches!(pattern, Term::Compound(..)) || term.name() == pattern.name();
        self.held
            .range((kind, first)..)
            .take_while(move |((own, term), _)| *own == kind && alike(term))
            .map(|((_, term), held)| (term, held.confidence))
    }
}

impl FromIterator<(MemoryKind, Term, f32)> for Beliefs {
    fn from_iter<I: IntoIterator<Item = (MemoryKind, Term, f32)>>(beliefs: I) -> Self {
        let lasting = |(kind, term, confidence)| ((kind, term), Held { confidence, span: Span::Lasting });
        Self { held: beliefs.into_iter().map(lasting).collect(), witnessed: VecDeque::new() }
    }
}
