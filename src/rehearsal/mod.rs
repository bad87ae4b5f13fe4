//! The cast together: a scene is played in a world of its own, on a fixed tick, with no renderer or clock.

mod blocking;
mod edits;
mod floor;
mod happenings;
mod intonation;
mod mannerisms;
mod pairs;
mod realising;
mod scheduling;
mod shots;
mod turns;

pub use realising::realise;

use crate::direction::DirectedScene;
use crate::knowledge::Knowledge;
use crate::mind::{self, Emotions, Lore, Mind, Persona, Record, Rehearse, Situation, SmartObject, TICK, Tick};
use crate::reading::Reading;
use crate::take::{MindState, Performance};
use crate::vocabulary::*;
use crate::voice::{CastVoice, Voices};
use anyhow::Result;
use bevy::prelude::{App, IntoSystemConfigs, Query, Res, ResMut, Resource};
use floor::Floor;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// How far a rule may lie from a situation and still be ranked, unless the direction says otherwise.
pub const USUAL_THRESHOLD: f32 = 0.55;
const SAMPLE_STEP: Millis = Millis(400);

/// What every scene of a take is played with.
#[derive(Resource, Clone)]
pub struct Company {
    pub knowledge: Arc<Knowledge>,
    pub reading: Arc<Reading>,
    pub voices: Arc<Voices>,
    pub casting: Arc<BTreeMap<String, CastVoice>>,
    pub pronounce: BTreeMap<String, String>,
    /// Where the script's recordings lie.
    pub folder: PathBuf,
    pub seed: u64,
    pub threshold: f32,
}

/// Plays a scene from the minds given, and returns it with the minds as it leaves them. Its times count from its start.
pub fn rehearse(scene: &DirectedScene, minds: Vec<Mind>, company: &Company) -> Result<(Performance, Vec<Mind>)> {
    let (reading, knowledge) = (&scene.reading, &company.knowledge);
    let mut app = App::empty();
    mind::plugin(&mut app);
    app.add_systems(
        Rehearse,
        (
            (floor::prompt, turns::give_the_floor, happenings::happen).chain().in_set(Tick::Prompt),
            (pairs::carry_themselves, mannerisms::fill_lulls, sample_minds).chain().in_set(Tick::Record),
        ),
    );
    let staged = blocking::stage(reading, company);
    let world = app.world_mut();
    world.insert_resource(Situation {
        seed: company.seed,
        threshold: company.threshold,
        circumstances: reading.circumstances,
        tension: knowledge.theme(reading.circumstances.theme).tension,
        present: reading.company.iter().filter(|name| !reading.latecomers.contains(*name)).cloned().collect(),
        unseen: reading.unseen.clone(),
        minors: reading
            .company
            .iter()
            .filter(|name| company.reading.part(name).is_some_and(|part| part.age < OF_AGE))
            .cloned()
            .collect(),
        unheard: reading
            .moments
            .iter()
            .filter_map(|moment| moment.line())
            .filter(|line| !line.heard)
            .map(|line| line.speech.speaker.clone())
            .collect(),
        ..Situation::default()
    });
    world.insert_resource(Record(Performance { scenes: vec![staged], ..Performance::default() }));
    world.insert_resource(Floor::new(scene));
    world.insert_resource(Lore(knowledge.clone()));
    world.insert_resource(company.clone());
    for prop in &reading.props {
        let mut attributes = knowledge.object(&prop.object).map(|known| known.attributes.clone()).unwrap_or_default();
        attributes.extend(prop.attributes.clone());
        world.spawn(SmartObject { name: prop.object.clone(), holder: prop.holder.clone(), attributes, changed: None });
    }
    let enter = |mind: Mind| {
        let actor = mind.enter(reading, knowledge, world);
        world.entity_mut(actor).insert(pairs::Bearing::default()).id()
    };
    let actors: Vec<_> = minds.into_iter().map(enter).collect();
    while !world.resource::<Floor>().is_over {
        world.run_schedule(Rehearse);
        world.resource_mut::<Situation>().now += TICK;
        // Nothing else clears the world's record of removed components.
        world.clear_trackers();
    }
    let mut minds: Vec<Mind> = actors.into_iter().filter_map(|actor| Mind::leave(actor, world)).collect();
    minds.iter_mut().for_each(|mind| mind.emotions.close_scene(knowledge));
    let end = world.resource::<Situation>().now;
    let mut performance = std::mem::take(&mut world.resource_mut::<Record>().0);
    let mut floor = world.resource_mut::<Floor>();
    floor.failure.take().map_or(Ok(()), Err)?;
    finish(&mut performance, end);
    shots::cover(&mut performance, knowledge);
    edits::apply(&mut performance, scene, &floor.starts, knowledge);
    performance.cues.sort_by_key(|cue| cue.start);
    Ok((performance, minds))
}

/// Closes what is still open, and drops what was done off the set.
fn finish(performance: &mut Performance, end: Millis) {
    let staged = &mut performance.scenes[0];
    staged.end = end;
    staged.marks.iter_mut().flat_map(|mark| &mut mark.seen).for_each(|seen| seen.1 = seen.1.min(end));
    performance.cues.iter_mut().for_each(|cue| cue.end = cue.end.min(end));
    let is_seen = |cue: &crate::take::Cue| {
        staged
            .mark(&cue.actor)
            .is_some_and(|mark| mark.seen.iter().any(|(from, to)| cue.start < *to && cue.end > *from))
    };
    let is_a_voice = |name: &str| staged.mark(name).is_some_and(|mark| mark.seen.is_empty());
    performance.cues.retain(|cue| {
        cue.end > cue.start && (cue.channel() == Channel::Speech || is_seen(cue) || is_a_voice(&cue.actor))
    });
    performance.lines.sort_by_key(|line| line.read.line);
    performance.beats.sort_by_key(|beat| beat.time);
}

fn sample_minds(situation: Res<Situation>, mut record: ResMut<Record>, actors: Query<(&Persona, &Emotions)>) {
    if situation.now.0 % SAMPLE_STEP.0 == 0 {
        for (persona, emotions) in actors.iter().filter(|(persona, _)| situation.present.contains(&persona.name)) {
            let Mood(pleasure, arousal, dominance) = emotions.mood;
            let mood = Mood(rounded(pleasure), rounded(arousal), rounded(dominance));
            record.minds.push(MindState {
                actor: persona.name.clone(),
                time: situation.now,
                emotions: emotions.felt.above(0.05),
                mood,
            });
        }
    }
}
