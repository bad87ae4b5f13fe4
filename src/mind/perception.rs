//! Takes in the next percept, and so begins a beat.

use super::experience::Experience;
use super::outward::PersonItem;
use super::room::Room;
use super::{Beliefs, Focus, Inbox, People, Percept, Persona, Relations, SharedKnowledge, Situation};
use crate::knowledge::{Knowledge, Meaning};
use crate::reading::{Happening, Moment};
use crate::take::Why;
use crate::vocabulary::{Act, Chance, Role, Stimulus, Weights, ease, mix, spaced};
use bevy::ecs::query::QueryData;
use bevy::prelude::{Entity, Query, Res};

/// A line that could be taken in several ways lands with this share of its force.
const AMBIGUOUS_FORCE: f32 = 0.6;
/// The weights of an act at which it is wholly in doubt, and wholly clear.
const DOUBTFUL_ACT: f32 = 0.25;
const CLEAR_ACT: f32 = 0.6;
/// The most that an act counts for when another is the one played.
const RUNNER_UP_ACT: f32 = 0.6;

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Perceiver {
    entity: Entity,
    persona: &'static Persona,
    relations: &'static Relations,
    inbox: &'static mut Inbox,
    focus: &'static mut Focus,
    beliefs: &'static mut Beliefs,
}

pub fn take_in(situation: Res<Situation>, knowledge: Res<SharedKnowledge>, room: Room, mut actors: Query<Perceiver>) {
    for mut actor in &mut actors {
        if actor.focus.is_some() {
            continue;
        }
        let Some(percept) = actor.inbox.pop_front() else { continue };
        let mut experience = experience_of(percept, &actor.persona.name, &situation, &knowledge);
        experience.may_court = may_court(&experience, actor.persona, actor.relations, &room.people);
        // What is only spoken of, and is not there to be seen, cannot be looked at.
        let is_hidden = room.object_of(&experience).is_some_and(|thing| !thing.is_known_to(actor.entity, &room.people));
        if is_hidden && experience.stimulus == Stimulus::Speech && experience.meaning.does.is_none() {
            experience.object = None;
        }
        if !notices(&experience, actor.persona, &knowledge) {
            overlook(&mut experience);
        }
        actor.beliefs.fade();
        actor.focus.0 = Some(experience);
    }
}

fn experience_of(percept: Percept, name: &str, situation: &Situation, knowledge: &Knowledge) -> Experience {
    let Percept { moment, act, guidance, other, object } = percept;
    let stimulus = match moment.kind {
        Happening::Line(_) => Stimulus::Speech,
        Happening::Event(_) => Stimulus::Event,
        Happening::Deed | Happening::Enter | Happening::Exit => Stimulus::Deed,
    };
    let befalls_all = stimulus == Stimulus::Event && moment.targets.is_empty();
    let role = match moment.role_of(name) {
        Role::Bystander if befalls_all => Role::Addressee,
        role => role,
    };
    let own_line = moment.line().filter(|_| role == Role::Speaker);
    let mut meaning = if role == Role::Speaker { moment.meaning.clone() } else { Meaning::default() };
    meaning.absorb(&guidance.meaning);

    // The speaker lives what is meant, and the others what is said.
    let meant = own_line.and_then(|line| line.subtext.as_ref()).map(|subtext| &subtext.acts);
    let act = meant.and_then(Weights::strongest).map_or(act, |(act, _)| act);
    let mut acts = meant.unwrap_or(&moment.acts).clone();
    let force = mix(AMBIGUOUS_FORCE, 1.0, ease(DOUBTFUL_ACT, CLEAR_ACT, acts.get(act)));
    let heaviest = acts.peak().max(f32::MIN_POSITIVE);
    acts.scale(|_| RUNNER_UP_ACT / heaviest);
    acts.set(act, 1.0);

    Experience {
        time: situation.now,
        may_court: false,
        lie: own_line.is_some_and(|line| line.speech.notes.lie),
        repeats: 0,
        chance: Chance::new(guidance.seed(situation.seed), &["beat", name, &moment.anchor.key()]),
        why: Why { percept: describe(&moment, act, knowledge), ..Why::default() },
        moment,
        other,
        object,
        force,
        role,
        stimulus,
        act,
        acts,
        meaning,
        guidance,
    }
}

fn describe(moment: &Moment, act: Act, knowledge: &Knowledge) -> String {
    let Some(line) = moment.line() else { return moment.text.clone() };
    let speaker = &line.speech.speaker;
    if moment.targets.is_empty() {
        format!("{speaker} speaks to nobody in particular ({}): “{}”", spaced(act), moment.text)
    } else {
        format!("{speaker} {} {}: “{}”", knowledge.act(act).verb, moment.targets.join(" and "), moment.text)
    }
}

fn may_court(experience: &Experience, persona: &Persona, relations: &Relations, people: &People) -> bool {
    let is_barred =
        |other: PersonItem| other.persona.is_minor || relations.with(Some(&other.persona.name)).kin.is_family();
    // With nobody in particular, an action may fall on anybody present.
    let barred = match &experience.other {
        Some(other) => people.get(other.entity).is_some_and(is_barred),
        None => people.present().any(is_barred),
    };
    !barred && !persona.is_minor
}

fn notices(experience: &Experience, persona: &Persona, knowledge: &Knowledge) -> bool {
    let is_narration = experience.moment.line().is_some_and(|line| !line.heard);
    let is_too_faint = !experience.moment.targets.contains(&persona.name)
        && experience.event(knowledge).is_some_and(|event| !persona.notices(event.salience));
    experience.role == Role::Speaker || !(is_narration || is_too_faint)
}

fn overlook(experience: &mut Experience) {
    experience.why.percept += " (unnoticed)";
    experience.force = 0.0;
    experience.role = Role::Bystander;
    experience.other = None;
    experience.object = None;
    experience.act = Act::Inform;
    experience.acts = Weights::only(Act::Inform, 1.0);
}
