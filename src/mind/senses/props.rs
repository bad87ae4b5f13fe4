//! Seeing the props: what state each is in, and who holds it.

use super::{Observer, Sensing};
use crate::knowledge::Knowledge;
use crate::knowledge::MemoryKind::{Episodic, Semantic};
use crate::mind::beliefs::Span;
use crate::mind::room::Room;
use crate::mind::{SharedKnowledge, Situation, SmartObject};
use crate::vocabulary::Term;
use bevy::prelude::{Query, Res};

pub fn see_props(situation: Res<Situation>, knowledge: Res<SharedKnowledge>, room: Room, mut actors: Query<Sensing>) {
    for mut observer in actors.iter_mut().filter_map(|actor| Observer::of(actor, situation.now)) {
        let own = observer.entity;
        let mut grasps = Vec::new();
        for thing in room.things.iter().filter(|thing| thing.is_known_to(own, &room.people)) {
            let object = thing.object;
            observer.forget_former_attributes(object);
            observer.see_attributes(object, object.owner == Some(own), &knowledge);
            if let Some(holder) = thing.holder().and_then(|holder| room.people.get(holder)) {
                grasps.push(Term::of("grasp", &[&observer.own_word_for(&holder.persona.name), &"hold", &object.name]));
            }
        }
        observer.see_grasps(grasps);
    }
}

impl Observer<'_> {
    fn see_grasps(&mut self, grasps: Vec<Term>) {
        let pattern = Term::of("grasp", &[]);
        let believed = self.beliefs.like(Episodic, &pattern).map(|(term, _)| term);
        let let_go: Vec<Term> = believed.filter(|term| !grasps.contains(term)).cloned().collect();
        for term in let_go {
            self.believe(Episodic, term, 0.0, Span::Scene);
        }
        for term in grasps {
            self.believe(Episodic, term, 1.0, Span::Scene);
        }
    }

    fn forget_former_attributes(&mut self, object: &SmartObject) {
        let is_stale = |term: &&Term| {
            let [name, attribute, value] = term.arguments() else { return false };
            let has_changed = |now| Term::atom(now) != *value;
            name.name() == object.name && object.attributes.get(attribute.name()).is_some_and(has_changed)
        };
        let pattern = Term::of("object", &[]);
        let believed = self.beliefs.like(Semantic, &pattern).map(|(term, _)| term);
        let stale: Vec<Term> = believed.filter(is_stale).cloned().collect();
        for term in stale {
            self.believe(Semantic, term, 0.0, Span::Scene);
        }
    }

    /// Only its owner knows an object's hidden attributes, until an event gives them away.
    fn see_attributes(&mut self, object: &SmartObject, is_own: bool, knowledge: &Knowledge) {
        let hidden = knowledge.object(&object.name).map_or(&[][..], |known| &known.hidden);
        let sees_through = is_own || object.changed.is_some();
        for (attribute, value) in &object.attributes {
            if sees_through || !hidden.contains(attribute) {
                self.believe(Semantic, Term::of("object", &[&object.name, attribute, value]), 1.0, Span::Scene);
            }
        }
    }
}
