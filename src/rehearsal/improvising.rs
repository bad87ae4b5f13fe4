//! While nothing is asked of them, actors pursue their desires with the set's objects and with each other.

use super::Rehearsal;
use super::floor::Floor;
use super::happenings::Due;
use crate::direction::Guidance;
use crate::knowledge::{Knowledge, Meaning, Pastime};
use crate::mind::{Agenda, Body, Desires, People, Percept, Persona, Record, Relations, Roster};
use crate::mind::{SharedKnowledge, Situation, SmartObject};
use crate::reading::{Happening, Moment};
use crate::take::Whereabouts;
use crate::vocabulary::{Act, Anchor, Chance, Desire, Millis, Weights};
use bevy::prelude::{Entity, Local, Query, Res, ResMut};
use std::sync::Arc;

/// The first pastime comes this long after the floor fell free, and the others at such intervals.
const LULL: Millis = Millis(2500);
const INTERVAL_SECONDS: [f32; 2] = [3.0, 8.0];
/// Whoever it is aimed at takes it in this long after.
const NOTICED_AFTER: Millis = Millis(440);
/// The higher, the more the strongest urge decides.
const URGE_SHARPNESS: i32 = 3;
/// What an object offers weighs this much beside a pastime of weight 1.
const OBJECT_WEIGHT: f32 = 2.5;
/// One of the last few actions is this much less likely.
const RECENT_ACTIONS: usize = 4;
const REPEAT_SHARE: f32 = 0.1;
/// A thing is put down again this readily.
const PUTTING_DOWN_WEIGHT: f32 = 0.25;
const PUT_DOWN: &str = "put_down";

struct Idea<'a> {
    action: &'a str,
    target: Option<&'a String>,
    object: Option<&'a String>,
    weight: f32,
}

fn urge_for(desires: &[Desire], urges: &Weights<Desire>) -> f32 {
    desires.iter().map(|desire| urges.get(*desire)).fold(0.0, f32::max).powi(URGE_SHARPNESS)
}

/// What somebody's own things, and those that are nobody's, offer them.
fn ideas_from<'a>(
    object: &'a SmartObject,
    whereabouts: &Whereabouts,
    (own, name): (Entity, &str),
    urges: &Weights<Desire>,
    knowledge: &'a Knowledge,
) -> Vec<Idea<'a>> {
    let idea = |action, weight| Idea { action, target: None, object: Some(&object.name), weight };
    let is_in_hand = matches!(whereabouts, Whereabouts::Held { by } if by == name);
    let is_free = whereabouts.resting_place().is_some() && object.owner.is_none_or(|owner| owner == own);
    let known = knowledge.object(&object.name).filter(|_| is_in_hand || is_free);
    let offers = known.into_iter().flat_map(|known| &known.affords);
    let offers =
        offers.filter(|offer| offer.requires.iter().all(|(key, value)| object.attributes.get(key) == Some(value)));
    let offers = offers.map(|offer| idea(&offer.action, OBJECT_WEIGHT * urge_for(&offer.intentions, urges)));
    offers.chain(is_in_hand.then(|| idea(PUT_DOWN, PUTTING_DOWN_WEIGHT))).collect()
}

#[expect(clippy::too_many_arguments, reason = "a system's parameters are what it reads")]
pub fn improvise(
    mut next_at: Local<Millis>,
    mut floor: ResMut<Floor>,
    situation: Res<Situation>,
    knowledge: Res<SharedKnowledge>,
    company: Res<super::Company>,
    (roster, record): (Res<Roster>, Res<Record>),
    people: People,
    actors: Query<(&Persona, &Desires, &Relations, &Agenda, &Body)>,
    objects: Query<&SmartObject>,
) {
    let now = situation.now;
    let is_busy = floor.next < floor.moments.len() || floor.preparing.is_some() || floor.awaited.is_some();
    if !floor.improvises || is_busy || now < (floor.free_at + LULL).max(*next_at) {
        return;
    }
    let mut chance = Chance::new(situation.seed, &["pastime", &now.0.to_string()]);
    *next_at = now + Millis::from_seconds(chance.between(INTERVAL_SECONDS[0], INTERVAL_SECONDS[1]));
    let is_free =
        |actor: &Entity| actors.get(*actor).is_ok_and(|(.., agenda, body)| agenda.is_idle() && !body.is_under_way());
    let free: Vec<Entity> = people.all().filter(|it| it.is_visible()).map(|it| it.entity).filter(is_free).collect();
    if free.is_empty() {
        return;
    }
    let own = *chance.pick(&free);
    let Ok((persona, desires, relations, agenda, body)) = actors.get(own) else { return };
    let urges = desires.urges();
    let others: Vec<&String> =
        roster.actors.iter().filter(|it| it.entity != own && people.is_present(it.entity)).map(|it| &it.name).collect();
    let other = (!others.is_empty()).then(|| *chance.pick(&others));
    let highest_status = others.iter().map(|other| relations.with(Some(other)).status).fold(0.0, f32::max);
    let titles = company.reading.part(&persona.name).map(|part| part.titles.clone()).unwrap_or_default();
    let is_a = |role: &String| titles.contains(role) || crate::vocabulary::plain_words(&persona.name).contains(role);
    let is_fitting = |pastime: &&Pastime| {
        let bond = relations.with(other);
        let is_towards = pastime
            .liking
            .is_none_or(|(least, most)| other.is_some() && (least..=most).contains(&(bond.liking - bond.grudge)));
        is_towards
            && highest_status <= pastime.before_status
            && pastime.from.is_none_or(|posture| posture == body.location.posture())
            && (pastime.roles.is_empty() || pastime.roles.iter().any(is_a))
            && !pastime.not_roles.iter().any(is_a)
    };
    let mut ideas = Vec::new();
    for pastime in knowledge.pastimes.iter().filter(is_fitting) {
        let weight = pastime.weight * urge_for(&pastime.serves, &urges);
        ideas.push(Idea { action: &pastime.action, target: pastime.liking.and(other), object: None, weight });
    }
    for prop in &record.scenes[0].props {
        let Some(object) = roster.prop(&prop.object).and_then(|it| objects.get(it.entity).ok()) else { continue };
        ideas.extend(ideas_from(object, &prop.whereabouts_at(now), (own, &persona.name), &urges, &knowledge));
    }
    ideas.retain(|idea| knowledge.repertoire.get(idea.action).is_some_and(|action| persona.can(action)));
    let is_recent = |idea: &Idea| agenda.recent.iter().rev().take(RECENT_ACTIONS).any(|done| done == idea.action);
    let weighted: Vec<_> =
        ideas.iter().map(|it| (it, it.weight * if is_recent(it) { REPEAT_SHARE } else { 1.0 })).collect();
    let Some(idea) = chance.weighted(&weighted) else { return };

    // It never takes the floor, so a line that comes now need not wait for it.
    let moment = Arc::new(idea.as_deed_of(&persona.name, now));
    let target = idea.target.and_then(|name| roster.actor(name)).map(|it| (it, now + NOTICED_AFTER));
    for (actor, time) in roster.actor(&persona.name).map(|it| (it, now)).into_iter().chain(target) {
        let percept = Percept::new(moment.clone(), Act::Inform, Guidance::default(), &actor.name, &roster);
        floor.due.push((time, Due::Perceive { actor: actor.entity, percept: Box::new(percept) }));
    }
}

impl Idea<'_> {
    fn as_deed_of(&self, name: &str, now: Millis) -> Moment {
        let text = format!("{name}: {}", crate::vocabulary::spaced(self.action));
        let anchor = Anchor { text: text.to_lowercase(), occurrence: now.seconds() as u32, ..Anchor::default() };
        Moment {
            agents: vec![name.to_owned()],
            targets: self.target.into_iter().cloned().collect(),
            object: self.object.cloned(),
            meaning: Meaning { does: Some(self.action.to_owned()), ..Meaning::default() },
            ..Moment::wordless(anchor, text, Happening::Deed, Act::Inform)
        }
    }
}

impl Rehearsal {
    pub fn let_improvise(&mut self, improvises: bool) {
        self.app.world_mut().resource_mut::<Floor>().improvises = improvises;
    }
}
