//! The cast together: a scene is played in a world of its own, on a fixed tick, with no renderer or clock.

mod attire;
mod blocking;
mod edits;
mod events;
mod filming;
mod floor;
mod hands;
mod happenings;
mod improvising;
mod intonation;
mod living;
mod mannerisms;
mod narration;
mod pairs;
mod prompting;
mod realising;
mod shots;
mod silences;
mod sounds;
mod spawning;
mod turns;
mod wrapping;

pub use realising::{Demand, realise, solve};

use crate::blocking::Blocked;
use crate::direction::{DirectedMoment, DirectedScene};
use crate::knowledge::Knowledge;
use crate::mind::{self, Mind, Narrating, Record, Rehearse, Roster, SharedKnowledge, Situation, TICK, Tick};
use crate::reading::{Reading, SceneReading};
use crate::script::Speech;
use crate::take::Performance;
use crate::vocabulary::Millis;
use crate::voice::{CastVoice, Voices};
use anyhow::Result;
use bevy::prelude::{App, IntoSystemConfigs, Resource};
use floor::Floor;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

/// How far a rule may lie from a situation and still be ranked, unless the direction says otherwise.
pub const USUAL_THRESHOLD: f32 = 0.55;

/// What every scene of a take is played with.
#[derive(Resource, Clone)]
pub struct Company {
    pub knowledge: Arc<Knowledge>,
    pub reading: Arc<Reading>,
    pub voices: Arc<Voices>,
    /// Each character's voices, in the order of its ages.
    pub casting: Arc<BTreeMap<String, Vec<CastVoice>>>,
    /// The voice that reads headings and action aloud, if they are to be.
    pub narrator: Option<CastVoice>,
    /// Whether titles and unplayed action are shown, and given time.
    pub captions: bool,
    pub pronounce: BTreeMap<String, String>,
    /// Where the script's recordings lie.
    pub folder: PathBuf,
    pub seed: u64,
    pub threshold: f32,
    /// The characters who have nothing below the chest.
    pub busts: BTreeSet<String>,
    /// How many times as fast as usual all is said.
    pub speed: f32,
}

impl Company {
    pub fn voice_of(&self, speech: &Speech) -> &CastVoice {
        let mut ages = self.reading.part(&speech.speaker).into_iter().flat_map(|part| &part.ages);
        &self.casting[&speech.speaker][ages.position(|age| age.lines.contains(&speech.number)).unwrap_or(0)]
    }
}

/// A scene being played. Its host pushes moments, at any time, and steps it.
pub struct Rehearsal {
    app: App,
    viewer: Option<String>,
}

/// Where a rehearsal stands after a tick.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stepped {
    Playing,
    /// All that was pushed has been played. The actors idle for as long as it is stepped.
    CaughtUp,
}

/// A played scene. Its times count from its start.
pub struct Played {
    pub performance: Performance,
    /// As the scene leaves them.
    pub minds: Vec<Mind>,
    /// When each moment began.
    pub starts: Vec<Millis>,
}

/// Plays a scripted scene from the minds given.
pub fn rehearse(scene: &DirectedScene, minds: Vec<Mind>, company: &Company) -> Result<Played> {
    let mut rehearsal = Rehearsal::new(&scene.reading, minds, company);
    for moment in scene.moments() {
        rehearsal.push(moment);
    }
    while rehearsal.step()? == Stepped::Playing {}
    let mut played = rehearsal.finish();
    edits::apply(&mut played.performance, scene, &played.starts, &company.knowledge);
    Ok(played)
}

impl Rehearsal {
    /// Sets the scene and brings on the cast. None of the scene's moments is played until it is pushed.
    pub fn new(scene: &SceneReading, minds: Vec<Mind>, company: &Company) -> Self {
        let mut app = App::empty();
        mind::plugin(&mut app);
        let prompt = (
            narration::narrate,
            filming::film,
            prompting::prompt,
            turns::give_the_floor,
            improvising::improvise,
            happenings::happen,
        );
        let record = (pairs::carry_themselves, mannerisms::fill_lulls, wrapping::sample_minds);
        app.add_systems(Rehearse, prompt.chain().in_set(Tick::Prompt));
        app.add_systems(Rehearse, record.chain().in_set(Tick::Record));

        let world = app.world_mut();
        world.insert_resource(Situation {
            now: Millis::ZERO,
            seed: company.seed,
            threshold: company.threshold,
            circumstances: scene.circumstances,
            tension: company.knowledge.theme(scene.circumstances.theme).tension,
        });
        let Blocked { mut staged, floorplan } = company.block(scene, &minds);
        world.insert_resource(floorplan);
        mind::share_out(&mut staged, &scene.opening.worn);
        world.insert_resource(Record::of(Performance { scenes: vec![staged], ..Performance::default() }));
        world.insert_resource(filming::Filming::new(scene, company));
        world.init_resource::<Floor>();
        world.insert_resource(narration::Narrator::new(scene, company));
        world.init_resource::<Roster>();
        world.insert_resource(SharedKnowledge(company.knowledge.clone()));
        world.insert_resource(company.clone());
        for mind in minds {
            spawning::spawn_actor(mind, scene, world);
        }
        for prop in &scene.props {
            spawning::spawn_prop(prop, scene, world);
        }
        Self { app, viewer: scene.viewer.clone() }
    }

    /// Adds a moment, to be played after those before it. Lines said together are pushed before the next step.
    pub fn push(&mut self, directed: DirectedMoment) {
        let world = self.app.world_mut();
        // Nobody turns to a narrator while waiting for the narration.
        if let Some(line) = directed.moment.line().filter(|line| !line.heard)
            && let Some(narrator) = world.resource::<Roster>().actor(&line.speech.speaker)
        {
            world.entity_mut(narrator.entity).insert(Narrating);
        }
        world.resource_mut::<Floor>().push(directed);
    }

    /// Plays one tick. It fails if a line cannot be voiced.
    pub fn step(&mut self) -> Result<Stepped> {
        let world = self.app.world_mut();
        let now = world.resource::<Situation>().now;
        if let Some(shown) = &mut world.resource_mut::<Record>().shown_until {
            *shown = now;
        }
        world.run_schedule(Rehearse);
        world.resource_mut::<Situation>().now += TICK;
        // Nothing else clears the world's record of removed components.
        world.clear_trackers();
        let mut floor = world.resource_mut::<Floor>();
        match floor.failure.take() {
            Some(error) => Err(error),
            None if floor.is_caught_up => Ok(Stepped::CaughtUp),
            None => Ok(Stepped::Playing),
        }
    }

    /// Ends the scene now, and covers it with shots.
    pub fn finish(mut self) -> Played {
        let world = self.app.world_mut();
        let actors = world.resource::<Roster>().actors.clone();
        let minds = actors.iter().filter_map(|actor| Mind::leave(actor.entity, world)).collect();
        let mut performance = std::mem::take(&mut world.resource_mut::<Record>().performance);
        wrapping::close(&mut performance, world.resource::<Situation>().now);
        let starts = std::mem::take(&mut world.resource_mut::<Floor>().starts);
        let knowledge = world.resource::<SharedKnowledge>();
        hands::settle(&mut performance, knowledge);
        hands::push_doors(&mut performance, knowledge);
        hands::hold_ladders(&mut performance, knowledge);
        attire::dress(&mut performance.scenes[0], world.resource::<Company>());
        match &self.viewer {
            Some(viewer) => shots::viewer::cover(&mut performance, viewer),
            None => shots::cover(&mut performance, &world.resource::<filming::Filming>().shots, &starts, knowledge),
        }
        sounds::add(&mut performance, knowledge);
        performance.cues.sort_by_key(|cue| cue.start);
        Played { performance, minds, starts }
    }
}
