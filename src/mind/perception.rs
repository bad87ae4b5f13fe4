//! Takes in the next percept, and revises beliefs from its message and from the senses.

use super::beliefs::Span;
use super::experience::{Experience, Focus};
use super::*;
use crate::knowledge::{Meaning, MemoryKind};
use crate::reading::Happening;
use crate::take::Why;
use crate::vocabulary::{Display, *};
use MemoryKind::{Episodic, Semantic};

/// How many of the latest deeds count as "lately".
const RECENT_DEEDS: usize = 12;

pub fn perceive(
    situation: Res<Situation>,
    lore: Res<Lore>,
    objects: Query<&SmartObject>,
    mut actors: Query<(&Persona, &Relations, &mut Inbox, &mut Focus, &mut Beliefs, &mut Agenda)>,
) {
    for (persona, relations, mut inbox, mut focus, mut beliefs, mut agenda) in &mut actors {
        if focus.is_some() {
            continue;
        }
        let Some(percept) = inbox.pop_front() else { continue };
        let mut experience = take_in(percept, persona, relations, &situation, &lore);
        beliefs.fade();
        let mut reviser = Reviser { beliefs: &mut beliefs, name: &persona.name, formed: Vec::new() };
        if experience.force > 0.0 {
            reviser.hear(&mut experience);
            count_repeats(&mut experience, persona, &mut agenda.witnessed, &lore);
        }
        reviser.see_people(&situation, persona, relations);
        objects.iter().for_each(|object| reviser.see_object(object, &lore));
        experience.why.beliefs = reviser.formed;
        focus.0 = Some(experience);
    }
}

fn take_in(
    Percept { moment, act, guidance }: Percept,
    persona: &Persona,
    relations: &Relations,
    situation: &Situation,
    lore: &Lore,
) -> Experience {
    let name = &persona.name;
    let stimulus = match moment.kind {
        Happening::Line(_) => Stimulus::Speech,
        Happening::Event(_) => Stimulus::Event,
        _ => Stimulus::Deed,
    };
    let befalls_all = stimulus == Stimulus::Event && moment.targets.is_empty();
    let role = match moment.role_of(name) {
        Role::Bystander if befalls_all => Role::Addressee,
        role => role,
    };
    let mut meaning = if role == Role::Speaker { moment.meaning.clone() } else { Meaning::default() };
    let (directed, guidance) =
        (guidance.as_ref().is_some_and(|guidance| guidance.is_given), guidance.unwrap_or_default());
    meaning.absorb(&guidance.meaning);
    // The speaker lives what is meant, and the others what is said.
    let subtext = moment.line().and_then(|line| line.subtext.as_ref()).filter(|_| role == Role::Speaker);
    let (mut acts, act) =
        subtext.and_then(|(acts, _)| Some((acts.clone(), acts.strongest()?.0))).unwrap_or((moment.acts.clone(), act));
    // A line that could be taken in several ways lands lightly.
    let force = mix(0.6, 1.0, ease(0.25, 0.6, acts.get(act)));
    let top = acts.peak().max(f32::MIN_POSITIVE);
    acts.scale(|_| 0.6 / top);
    acts.set(act, 1.0);
    let others = if role == Role::Speaker { &moment.targets } else { &moment.agents };
    let percept = match (&moment.kind, &moment.agents[..]) {
        (Happening::Line(_), [speaker]) if moment.targets.is_empty() => {
            format!("{speaker} speaks to nobody in particular ({}): “{}”", spaced(act), moment.text)
        }
        (Happening::Line(_), [speaker]) => {
            format!("{speaker} {} {}: “{}”", lore.act(act).verb, moment.targets.join(" and "), moment.text)
        }
        _ => moment.text.clone(),
    };
    let other = guidance.target.as_ref().or(others.first()).filter(|other| *other != name).cloned();
    let is_barred = |who: &String| situation.minors.contains(who) || relations.with(Some(who)).kin.is_family();
    // With nobody in particular, an action may fall on anybody present.
    let barred = other.as_ref().map_or_else(|| situation.present.iter().any(is_barred), is_barred);
    let mut experience = Experience {
        time: situation.now,
        may_court: !barred && !situation.minors.contains(name),
        other,
        object: guidance.object.clone().or(moment.object.clone()),
        lie: role == Role::Speaker && moment.line().is_some_and(|line| line.speech.notes.lie),
        force,
        repeats: 0,
        chance: Chance::new(situation.seed ^ stable_hash(guidance.retake, &[]), &["beat", name, &moment.anchor.key()]),
        why: Why { percept, ..Why::default() },
        moment,
        role,
        stimulus,
        act,
        acts,
        meaning,
        guidance,
        directed,
    };
    let unheard = role != Role::Speaker && experience.moment.line().is_some_and(|line| !line.heard);
    let unnoticed = role != Role::Speaker
        && !experience.moment.targets.contains(name)
        && experience.event(lore).is_some_and(|event| !persona.notices(event.salience));
    if unheard || unnoticed {
        experience.why.percept += " (unnoticed)";
        (experience.force, experience.role, experience.other, experience.object) = (0.0, Role::Bystander, None, None);
        (experience.act, experience.acts) = (Act::Inform, [(Act::Inform, 1.0)].into_iter().collect());
    }
    experience
}

/// What hurts a touchy character hurts more each time. Everything else wears off.
fn count_repeats(experience: &mut Experience, persona: &Persona, witnessed: &mut Vec<(String, Act)>, lore: &Lore) {
    let doer = experience.moment.agents.first().or(experience.moment.object.as_ref()).cloned().unwrap_or_default();
    let deed = (doer, experience.act);
    experience.repeats = witnessed.iter().rev().take(RECENT_DEEDS).filter(|earlier| **earlier == deed).count() as u32;
    witnessed.push(deed);
    let hurts = experience.impact(lore).for_target < -0.15 && experience.role != Role::Bystander;
    let touchy = persona.traits.lean(Trait::Neuroticism) - persona.traits.lean(Trait::Agreeableness) > -0.5;
    experience.force *= if hurts && touchy { 1.12f32 } else { 0.8 }.powi(experience.repeats.min(8) as i32);
}

struct Reviser<'a> {
    beliefs: &'a mut Beliefs,
    name: &'a str,
    formed: Vec<(String, f32)>,
}

impl Reviser<'_> {
    fn hold(&mut self, kind: MemoryKind, term: Term, confidence: f32, span: Span) {
        if self.beliefs.hold(kind, term.clone(), confidence, span) > 0.15 {
            self.formed.push((term.to_string(), rounded(confidence)));
        }
    }

    fn who<'a>(&self, name: Option<&'a String>) -> &'a str {
        name.map_or("nobody", |name| if name == self.name { "self" } else { name })
    }

    /// Message revision.
    fn hear(&mut self, experience: &mut Experience) {
        let moment = experience.moment.clone();
        let involved = |names: &'_ [String]| names.iter().find(|name| *name == self.name).or(names.first()).cloned();
        let (agent, target) = (involved(&moment.agents), involved(&moment.targets));
        let (agent, target) = (self.who(agent.as_ref()), self.who(target.as_ref()));
        match &moment.kind {
            Happening::Event(event) => self.hold(
                Episodic,
                Term::of("propel", &[&agent, event, &moment.object.as_deref().unwrap_or("nothing")]),
                1.0,
                Span::Passing,
            ),
            Happening::Enter => self.hold(Episodic, Term::of("ptrans", &[&agent, &agent, &"here"]), 1.0, Span::Passing),
            Happening::Exit => self.hold(Episodic, Term::of("ptrans", &[&agent, &agent, &"away"]), 1.0, Span::Passing),
            _ => experience.acts.iter().for_each(|(act, weight)| {
                self.hold(Episodic, Term::of("speak", &[&agent, &act, &target]), weight, Span::Passing)
            }),
        }
        let Some(notes) = moment.line().map(|line| &line.speech.notes) else { return };
        for name in &notes.facts {
            let fact = Term::of("fact", &[name]);
            let known = self.beliefs.confidence(Semantic, fact.clone()) > 0.5;
            match (experience.role, notes.lie, known) {
                (Role::Speaker, ..) => self.hold(Semantic, fact, 1.0, Span::Lasting),
                (_, true, _) => experience.lie |= known,
                (_, false, true) => experience.force *= 0.5,
                (_, false, false) => {
                    experience.force *= 1.6;
                    self.hold(Semantic, fact, 0.9, Span::Lasting);
                    self.hold(Episodic, Term::of("mtrans", &[&agent, name, &"self"]), 1.0, Span::Lasting);
                }
            }
        }
        if experience.lie {
            self.hold(Episodic, Term::of("mbuild", &[&agent, &"lie", &target]), 1.0, Span::Passing);
        }
    }

    fn see_people(&mut self, situation: &Situation, persona: &Persona, relations: &Relations) {
        for other in situation.faces.keys().chain(&situation.unseen).filter(|other| **other != persona.name) {
            let (bond, here) = (relations.with(Some(other)), situation.present.contains(other));
            let standing: [(&str, &dyn std::fmt::Display, f32); 7] = [
                ("present", &"here", 1.0),
                ("kin", &bond.kin, 1.0),
                ("liked", &"yes", bond.liking),
                ("liked", &"no", -bond.liking),
                ("status", &"higher", bond.status),
                ("status", &"lower", -bond.status),
                ("grudge", &"yes", bond.grudge),
            ];
            for (attribute, value, confidence) in standing {
                self.beliefs.hold(
                    Semantic,
                    Term::of("agent", &[other, &attribute, value]),
                    confidence.max(0.0) * f32::from(here),
                    Span::Scene,
                );
            }
            let visible = here && !situation.unseen.contains(other);
            if let Some((sight, since)) = situation.gazes.get(other).filter(|gaze| visible && gaze.0 != persona.name) {
                // A glance means nothing, and a gaze that is held elsewhere means more and more.
                let confidence = ease(0.9, 2.0, (situation.now - *since).secs());
                self.hold(Episodic, Term::of("attend", &[other, &"gaze", sight]), confidence, Span::Passing);
            }
            if let Some((display, strength)) = situation
                .faces
                .get(other)
                .filter(|face| visible && face.0 != Display::Neutral && persona.notices(face.1 * 0.7))
            {
                self.hold(
                    Episodic,
                    Term::of("attend", &[other, &"display", display]),
                    strength.min(1.0),
                    Span::Passing,
                );
            }
        }
    }

    fn see_object(&mut self, object: &SmartObject, lore: &Lore) {
        let pattern = Term::of("object", &[]);
        let is_stale = |term: &Term| match term.arguments() {
            [name, attribute, value] => {
                name.name() == object.name
                    && object.attributes.get(attribute.name()).is_some_and(|now| Term::atom(now) != *value)
            }
            _ => false,
        };
        let stale: Vec<Term> = self
            .beliefs
            .like(Semantic, &pattern)
            .map(|(term, _)| term)
            .filter(|term| is_stale(term))
            .cloned()
            .collect();
        stale.into_iter().for_each(|term| self.hold(Semantic, term, 0.0, Span::Scene));
        let sees_through = object.changed.is_some() || object.holder.as_deref() == Some(self.name);
        let is_hidden = |attribute: &String| {
            !sees_through && lore.object(&object.name).is_some_and(|known| known.hidden.contains(attribute))
        };
        for (attribute, value) in object.attributes.iter().filter(|(attribute, _)| !is_hidden(attribute)) {
            self.hold(Semantic, Term::of("object", &[&object.name, attribute, value]), 1.0, Span::Scene);
        }
        if object.holder.is_some() {
            let holder = self.who(object.holder.as_ref());
            self.hold(Episodic, Term::of("grasp", &[&holder, &"hold", &object.name]), 1.0, Span::Scene);
        }
    }
}
