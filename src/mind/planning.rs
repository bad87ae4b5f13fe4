//! Turns the committed intention into a plan, and records the beat.

use super::choosing::{Choice, Chooser};
use super::deliberation::Intentions;
use super::emotions::FAINTEST_FEELING;
use super::experience::Experience;
use super::face::Face;
use super::gesturing::Inclination;
use super::matching::RuleContext;
use super::room::Room;
use super::{
    Agenda, Desires, Emotions, Focus, Persona, Plan, Record, Relations, SharedKnowledge, Situation, SmartObject,
};
use crate::knowledge::{Action, Condition, Fact, Facts, Knowledge, Need, Rule};
use crate::take::Beat;
use crate::vocabulary::{Display, mix, spaced};
use bevy::ecs::query::QueryData;
use bevy::prelude::{Entity, Query, Res, ResMut};

/// The favour of a rule that the moment itself offers.
const OFFERED_FAVOUR: f32 = 0.65;
/// How much a rule's manner colours the actor's own.
const RULE_MANNER: f32 = 0.7;
/// The size of movements with no fresh feeling, and with the strongest.
const CALM_SIZE: f32 = 0.75;
const MOVED_SIZE: f32 = 1.1;

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Planner {
    entity: Entity,
    persona: &'static Persona,
    relations: &'static Relations,
    intentions: &'static Intentions,
    emotions: &'static Emotions,
    desires: &'static mut Desires,
    focus: &'static mut Focus,
    agenda: &'static mut Agenda,
}

pub fn plan(
    situation: Res<Situation>,
    knowledge: Res<SharedKnowledge>,
    room: Room,
    mut record: ResMut<Record>,
    mut actors: Query<Planner>,
) {
    for actor in &mut actors {
        let PlannerItem { entity, persona, relations, intentions, emotions, mut desires, mut focus, mut agenda } =
            actor;
        if focus.is_none() {
            continue;
        }
        let Some(intention) = intentions.settled() else { continue };
        let Some(mut experience) = focus.take() else { continue };
        let people_present = room.people.present().count();
        let facts = room.facts(entity, &experience);
        let thing = room.object_of(&experience);
        let is_own_and_spare = thing.as_ref().is_some_and(|thing| thing.is_spare && thing.object.owner == Some(entity));
        let own_effort = persona.effort(&emotions.uppermost(), &knowledge, &mut experience.chance);
        let chooser = Chooser {
            context: RuleContext {
                experience: &experience,
                persona,
                situation: &situation,
                knowledge: &knowledge,
                felt: &emotions.felt,
                bond: relations.with(experience.other_name()),
                intention: Some(intention),
            },
            urges: desires.urges(),
            temper: emotions.temper(&knowledge),
            recent: &agenda.recent,
            applies: &|action| {
                applies(action, &experience, people_present) && may_do_unasked(action, &facts, is_own_and_spare)
            },
        };
        let mut offered = thing.map(|thing| affordances(thing.object, &knowledge)).unwrap_or_default();
        if experience.meaning.hides {
            offered.extend(straight_faces(&knowledge));
        }
        let Choice { rule, candidates, filtered } = chooser.choose(offered);
        let actions: Vec<Action> =
            rule.does.iter().filter_map(|name| knowledge.repertoire.get(name)).cloned().collect();

        let effort = own_effort.plus(rule.manner, RULE_MANNER).plus(experience.meaning.manner, 1.0);
        let usual_showing = persona.showing(situation.circumstances.style);
        let showing = usual_showing * experience.asked_scale();
        let size = usual_showing.sqrt() * experience.asked_scale();
        let face = Face::compose(&experience, &actions, emotions, showing, effort, &knowledge);
        let inclination = Inclination::new(&chooser.context, emotions.temper(&knowledge), face.masked.is_some());
        desires.satisfy(intention);

        experience.why.plan =
            actions.iter().map(|action| (action.name.clone(), in_words(action, &experience))).collect();
        experience.why.candidates = candidates;
        experience.why.filtered = filtered;
        experience.why.masked = face.masked;
        experience.why.face = face.displays.above(0.0);
        record.beats.push(Beat {
            line: experience.moment.line().map(|line| line.speech.number),
            actor: persona.name.clone(),
            role: experience.role,
            emotions: emotions.felt.above(FAINTEST_FEELING),
            display: face.display(),
            intention,
            action: rule.does.first().cloned().unwrap_or_default(),
            rule: rule.id.clone(),
            time: experience.time,
            act: experience.act,
            moment: None,
            anchor: experience.moment.anchor.clone(),
            directed: experience.is_directed(),
            turns: Vec::new(),
            gestures: Vec::new(),
            why: std::mem::take(&mut experience.why),
        });
        let plan = Plan {
            experience,
            voice: rule.voice,
            effort,
            beat: record.beats_added() - 1,
            face,
            size: size * mix(CALM_SIZE, MOVED_SIZE, emotions.fresh.peak().min(1.0)),
            actions: actions.into(),
            begins: None,
            tries: 0,
            inclination,
            has_gestures: false,
            said: None,
        };
        agenda.adopt(plan, situation.now);
    }
}

fn applies(action: &Action, experience: &Experience, people_present: usize) -> bool {
    action.needs.iter().all(|need| match need {
        Need::Target => experience.other.is_some() || people_present > 1,
        Need::Other => people_present > 2,
        Need::Object => experience.object.is_some(),
        Need::Silence => !experience.speaks(),
        Need::Speech => experience.speaks(),
        Need::Romance => experience.may_court,
    })
}

/// Unasked, an actor goes to no more trouble than to pick up a thing of its own that the script has no use for.
fn may_do_unasked(action: &Action, facts: &Facts, is_own_and_spare: bool) -> bool {
    let is_at_hand = is_own_and_spare && facts.contains(&Fact::ObjectOnTable) && facts.contains(&Fact::NearObject);
    action.is_prepared(facts) || is_at_hand && action.requires == [Fact::Holding]
}

/// "glares at BEN".
pub fn in_words(action: &Action, experience: &Experience) -> String {
    let object = format!("the {}", spaced(experience.object_name().map_or("thing", String::as_str)));
    let is_about_a_thing = experience.guidance.object.is_some() && experience.meaning.looks.is_some()
        || experience.other.is_none() && experience.object.is_some() && action.is_physical();
    let target = if is_about_a_thing { &object } else { experience.other_name().map_or("the others", String::as_str) };
    action.says.replace("{target}", target).replace("{object}", &object).replace("the the ", "the ")
}

/// What an object offers, as rules: so a new object needs no retraining.
fn affordances(object: &SmartObject, knowledge: &Knowledge) -> Vec<Rule> {
    let mut rules = Vec::new();
    for offer in knowledge.object(&object.name).into_iter().flat_map(|known| &known.affords) {
        if offer.requires.iter().all(|(attribute, value)| object.attributes.get(attribute) == Some(value)) {
            let id = format!("{}-affords-{}", object.name, offer.action).replace('_', "-");
            let when = Condition { intentions: offer.intentions.clone(), ..Condition::default() };
            rules.push(Rule { when, favour: OFFERED_FAVOUR, ..Rule::plain(&id, vec![offer.action.clone()]) });
        }
    }
    rules
}

/// Whoever is asked to hide a feeling has these to fall back on.
fn straight_faces(knowledge: &Knowledge) -> impl Iterator<Item = Rule> {
    let straight = knowledge.repertoire.values().filter(|action| action.mask == Some(Display::Neutral));
    straight.map(|action| Rule { favour: OFFERED_FAVOUR, ..Rule::plain("hides-a-feeling", vec![action.name.clone()]) })
}
