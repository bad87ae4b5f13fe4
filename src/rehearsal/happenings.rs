//! Things that fall due: percepts, entrances and exits, objects' events and their consequences.

use super::floor::Floor;
use crate::knowledge::Meaning;
use crate::mind::*;
use crate::reading::{Happening, LONGEST_CHAIN, Moment};
use crate::vocabulary::*;
use bevy::prelude::{Query, Res, ResMut};
use std::sync::Arc;

pub enum Due {
    Perceive(Box<Percept>, String),
    Enter(String),
    Exit(String),
    /// Somebody calls from outside, and is within earshot from then on.
    Call(String),
    /// An object's event, its index if it is a moment of the script, and how many events have led to it.
    Event(Arc<Moment>, Option<usize>, u32),
    /// A parenthetical in the middle of a line.
    Turn(String, Box<Meaning>),
    /// A look that the director has added: whose, at what, and for how long. It is played, so that the others see it.
    Look(String, String, Millis),
}

type Witness<'a> =
    (&'a Persona, &'a mut Inbox, &'a mut Emotions, &'a mut Expression, &'a mut Agenda, &'a mut Attention);

pub fn happen(
    mut floor: ResMut<Floor>,
    mut situation: ResMut<Situation>,
    lore: Res<Lore>,
    mut record: ResMut<Record>,
    mut objects: Query<&mut SmartObject>,
    mut actors: Query<Witness>,
) {
    let now = situation.now;
    while let Some(index) = floor.due.iter().position(|(time, _)| *time <= now) {
        match floor.due.remove(index).1 {
            Due::Perceive(percept, name) => {
                // Somebody who has left can still call from outside, and has a beat for that.
                let there = situation.present.contains(&name) || percept.moment.agents.contains(&name);
                if let Some((_, mut inbox, ..)) = actors.iter_mut().find(|actor| there && actor.0.name == name) {
                    inbox.push_back(*percept);
                }
            }
            Due::Look(name, sight, length) => {
                if let Some((.., mut attention)) = actors.iter_mut().find(|actor| actor.0.name == name) {
                    attention.lead_to(&sight, now, now + length, false);
                }
            }
            Due::Enter(name) => {
                let mark = record.scenes[0].marks.iter_mut().find(|mark| mark.actor == name);
                if situation.unseen.remove(&name) | situation.present.insert(name) {
                    mark.into_iter().for_each(|mark| mark.seen.push((now, OPEN)));
                }
            }
            Due::Call(name) => {
                if situation.present.insert(name.clone()) {
                    situation.unseen.insert(name);
                }
            }
            Due::Exit(name) => {
                situation.present.remove(&name);
                let mark = record.scenes[0].marks.iter_mut().find(|mark| mark.actor == name);
                mark.and_then(|mark| mark.seen.last_mut()).into_iter().for_each(|seen| seen.1 = seen.1.min(now));
            }
            Due::Turn(name, meaning) => {
                let Some((_, _, mut emotions, mut expression, mut agenda, mut attention)) =
                    actors.iter_mut().find(|actor| actor.0.name == name)
                else {
                    continue;
                };
                meaning.feels.iter().for_each(|(emotion, level)| emotions.stir(emotion, level, &lore));
                if !meaning.feels.is_empty() || meaning.shows.is_some() {
                    expression.refresh(now);
                }
                meaning.shows.inspect(|display| expression.flash(*display, 1.0, now + Millis(2000), now));
                // A bare pause is seen as a moment's thought.
                let sight = meaning.looks.or((meaning.wait > 0.3).then_some(Sight::Down));
                sight.inspect(|sight| {
                    attention.lead(*sight, now, now + Millis::from_seconds(meaning.wait.max(0.8)), false)
                });
                if let Some(action) = meaning.does.as_ref().and_then(|name| lore.repertoire.get(name)) {
                    agenda.interject(
                        crate::knowledge::Action { needs: Vec::new(), ..action.clone() },
                        &mut record,
                        now,
                    );
                }
            }
            Due::Event(moment, index, depth) => {
                let Happening::Event(name) = &moment.kind else { continue };
                let Some(mut object) = objects.iter_mut().find(|object| moment.object.as_ref() == Some(&object.name))
                else {
                    continue;
                };
                let events = lore.object(&object.name).map_or(&[][..], |known| &known.events);
                let Some(event) = events.iter().find(|event| event.name == *name) else { continue };
                // What the script does to an object overtakes what was going to follow by itself.
                floor.due.retain(|(_, due)| !matches!(due, Due::Event(later, _, 1..) if later.object == moment.object));
                object.attributes.extend(event.becomes.clone());
                object.changed = Some(now);
                let placed = record.scenes[0].props.iter_mut().find(|prop| prop.object == object.name);
                placed
                    .zip(event.becomes.get("state"))
                    .into_iter()
                    .for_each(|(prop, state)| prop.states.push((now, state.clone())));
                let act = event.like.unwrap_or(Act::Exclaim);
                for (persona, ..) in &actors {
                    // Nobody breaks off a line for a consequence that they have seen coming.
                    if depth == 0 || !situation.is_speaking(&persona.name) {
                        let guidance = index.map_or_else(
                            || floor.scene.unscripted.get(&(moment.anchor.clone(), persona.name.clone())),
                            |index| floor.guidance(index, &persona.name),
                        );
                        let percept = Percept { moment: moment.clone(), act, guidance: guidance.cloned() };
                        floor.due.push((now + Millis(120), Due::Perceive(Box::new(percept), persona.name.clone())));
                    }
                }
                if depth == 0 {
                    floor.hold(now + Millis(900));
                }
                if let Some((consequence, delay)) = moment.consequence(&lore).filter(|_| depth < LONGEST_CHAIN) {
                    floor.due.push((
                        now + Millis::from_seconds(delay.max(0.2)),
                        Due::Event(Arc::new(consequence), None, depth + 1),
                    ));
                }
            }
        }
    }
}
