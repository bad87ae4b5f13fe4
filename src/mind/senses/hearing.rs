//! Message revision: what a line, a deed or an event tells whoever notices it.

use super::{Observer, Sensing};
use crate::knowledge::Knowledge;
use crate::knowledge::MemoryKind::{Episodic, Semantic};
use crate::mind::beliefs::Span;
use crate::mind::{SharedKnowledge, Situation};
use crate::reading::Happening;
use crate::script::Annotations;
use crate::vocabulary::{Role, Term, Trait};
use bevy::prelude::{Query, Res};

/// Above this confidence a fact is known already.
const KNOWN_ABOVE: f32 = 0.5;
const HEARSAY_CONFIDENCE: f32 = 0.9;
/// How many times harder a fact lands when it is news, and when it is not.
const NEWS_FORCE: f32 = 1.6;
const OLD_NEWS_FORCE: f32 = 0.5;
/// An act hurts if it is worse than this for its target.
const HURTS_BELOW: f32 = -0.15;
/// A character is touchy whose neuroticism, less their agreeableness, is above this.
const TOUCHY_ABOVE: f32 = -0.5;
/// What each repetition multiplies the force by.
const RANKLING: f32 = 1.12;
const WEARING_OFF: f32 = 0.8;
const MOST_REPEATS_COUNTED: u32 = 8;

pub fn hear(situation: Res<Situation>, knowledge: Res<SharedKnowledge>, mut actors: Query<Sensing>) {
    let observers = actors.iter_mut().filter_map(|actor| Observer::of(actor, situation.now));
    for mut observer in observers.filter(|observer| observer.experience.is_noticed()) {
        observer.hear();
        observer.count_repeats(&knowledge);
    }
}

impl Observer<'_> {
    /// The observer, if among these; otherwise the first of them.
    fn most_concerned<'n>(&self, names: &'n [String]) -> &'n str {
        let name = names.iter().find(|name| **name == self.persona.name).or(names.first());
        name.map_or("nobody", |name| self.own_word_for(name))
    }

    fn hear(&mut self) {
        let moment = self.experience.moment.clone();
        let agent = self.most_concerned(&moment.agents);
        let target = self.most_concerned(&moment.targets);
        let told = match &moment.kind {
            Happening::Event(event) => {
                let object = moment.object.as_deref().unwrap_or("nothing");
                vec![(Term::of("propel", &[&agent, event, &object]), 1.0)]
            }
            Happening::Enter => vec![(Term::of("ptrans", &[&agent, &agent, &"here"]), 1.0)],
            Happening::Exit => vec![(Term::of("ptrans", &[&agent, &agent, &"away"]), 1.0)],
            Happening::Line(_) | Happening::Deed => {
                let acts = self.experience.acts.iter();
                acts.map(|(act, weight)| (Term::of("speak", &[&agent, &act, &target]), weight)).collect()
            }
        };
        for (term, confidence) in told {
            self.believe(Episodic, term, confidence, Span::Passing);
        }
        if let Some(line) = moment.line() {
            self.learn_facts(&line.speech.notes, agent);
        }
        if self.experience.lie {
            self.believe(Episodic, Term::of("mbuild", &[&agent, &"lie", &target]), 1.0, Span::Passing);
        }
    }

    fn learn_facts(&mut self, notes: &Annotations, teller: &str) {
        for name in &notes.facts {
            let fact = Term::of("fact", &[name]);
            let is_known = self.beliefs.confidence(Semantic, fact.clone()) > KNOWN_ABOVE;
            if self.experience.role == Role::Speaker {
                self.believe(Semantic, fact, 1.0, Span::Lasting);
            } else if notes.lie {
                self.experience.lie |= is_known;
            } else if is_known {
                self.experience.force *= OLD_NEWS_FORCE;
            } else {
                self.experience.force *= NEWS_FORCE;
                self.believe(Semantic, fact, HEARSAY_CONFIDENCE, Span::Lasting);
                self.believe(Episodic, Term::of("mtrans", &[&teller, name, &"self"]), 1.0, Span::Lasting);
            }
        }
    }

    /// What hurts a touchy character hurts more each time. Everything else wears off.
    fn count_repeats(&mut self, knowledge: &Knowledge) {
        let experience = &mut *self.experience;
        let doer = experience.moment.agents.first().or(experience.moment.object.as_ref());
        experience.repeats = self.beliefs.witness(doer.cloned().unwrap_or_default(), experience.act);
        let hurts = experience.impact(knowledge).for_target < HURTS_BELOW && experience.role != Role::Bystander;
        let traits = &self.persona.traits;
        let is_touchy = traits.lean(Trait::Neuroticism) - traits.lean(Trait::Agreeableness) > TOUCHY_ABOVE;
        let each_time = if hurts && is_touchy { RANKLING } else { WEARING_OFF };
        experience.force *= each_time.powi(experience.repeats.min(MOST_REPEATS_COUNTED) as i32);
    }
}
