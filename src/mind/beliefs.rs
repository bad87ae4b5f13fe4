//! Semantic, episodic and procedural memory.

use super::Persona;
use super::objective::Pursuit;
use crate::knowledge::{Knowledge, MemoryKind};
use crate::reading::CastMember;
use crate::vocabulary::*;
use bevy::prelude::Component;
use std::collections::BTreeMap;

/// How long a belief is kept.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Span {
    /// It fades with each beat.
    Passing,
    Scene,
    Lasting,
}

#[derive(Component, Debug, Clone, Default)]
pub struct Beliefs(BTreeMap<(MemoryKind, Term), (f32, Span)>);

const KEPT_EACH_BEAT: f32 = 0.45;
pub const FORGOTTEN_BELOW: f32 = 0.1;

impl Beliefs {
    pub fn of(part: &CastMember, persona: &Persona, knowledge: &Knowledge) -> Self {
        let mut beliefs: Self = part.beliefs.iter().cloned().collect();
        let mut know = |kind, term| beliefs.hold(kind, term, 1.0, Span::Lasting);
        know(MemoryKind::Semantic, Term::of("agent", &[&"self", &"age", &persona.age]));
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

    /// Story revision: what the analysis record and the objective say.
    pub fn open_scene(&mut self, circumstances: Circumstances, pursuit: &Pursuit, knowledge: &Knowledge) {
        self.0.retain(|_, (_, span)| *span == Span::Lasting);
        let Circumstances { theme, place, time, stance, .. } = circumstances;
        let record: [(&str, &dyn std::fmt::Display); 4] =
            [("theme", &theme), ("place", &place), ("time", &time), ("stance", &stance)];
        let mut story: Vec<Term> =
            record.iter().map(|(name, value)| Term::of("mbuild", &[name, &"type", value])).collect();
        if let Some(aim) = &pursuit.aim {
            story.push(Term::of("mbuild", &[&"self", &"want", &knowledge.objectives[aim.objective].name]));
            let is_opposed = aim.written || stance == Stance::Competition;
            story.extend(
                aim.opponent
                    .iter()
                    .filter(|_| is_opposed)
                    .map(|name| Term::of("mbuild", &[name, &"obstruct", &"self"])),
            );
        }
        for term in story {
            self.hold(MemoryKind::Episodic, term, 1.0, Span::Scene);
        }
    }

    /// Sets a belief's confidence, and returns how far that has risen. What was known for good stays so.
    pub fn hold(&mut self, kind: MemoryKind, term: Term, confidence: f32, span: Span) -> f32 {
        let held = self.0.entry((kind, term)).or_insert((0.0, span));
        let before = held.0;
        held.1 = if span == Span::Lasting { span } else { held.1 };
        held.0 = if held.1 == Span::Scene && span == Span::Scene { confidence } else { confidence.max(before) };
        held.0 - before
    }

    pub fn confidence(&self, kind: MemoryKind, term: Term) -> f32 {
        self.0.get(&(kind, term)).map_or(0.0, |held| held.0)
    }

    pub fn is_lasting(&self, kind: MemoryKind, term: Term) -> bool {
        self.0.get(&(kind, term)).is_some_and(|held| held.1 == Span::Lasting)
    }

    pub fn fade(&mut self) {
        self.0.retain(|_, (confidence, span)| {
            *confidence *= if *span == Span::Passing { KEPT_EACH_BEAT } else { 1.0 };
            *confidence >= FORGOTTEN_BELOW || *span == Span::Lasting
        });
    }

    /// The beliefs of a kind that a pattern could match.
    pub fn like<'a>(&'a self, kind: MemoryKind, pattern: &'a Term) -> impl Iterator<Item = (&'a Term, f32)> {
        let first = match pattern {
            Term::Compound(name, _) => Term::Compound(name.clone(), [].into()),
            _ => Term::atom(""),
        };
        let alike = move |term: &Term| !matches!(pattern, Term::Compound(..)) || term.name() == pattern.name();
        self.0
            .range((kind, first)..)
            .take_while(move |((own, term), _)| *own == kind && alike(term))
            .map(|((_, term), held)| (term, held.0))
    }
}

impl FromIterator<(MemoryKind, Term, f32)> for Beliefs {
    fn from_iter<I: IntoIterator<Item = (MemoryKind, Term, f32)>>(beliefs: I) -> Self {
        Self(beliefs.into_iter().map(|(kind, term, confidence)| ((kind, term), (confidence, Span::Lasting))).collect())
    }
}
