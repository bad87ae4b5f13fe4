//! What a rehearsal needs when nobody knows what comes next: newcomers, interruptions, and forgetting.

use super::floor::{Floor, Voicing};
use super::happenings::Due;
use super::{Company, Rehearsal, attire, hands, spawning, wrapping};
use crate::blocking::{Floorplan, Stature};
use crate::mind::{self, Agenda, Memory, Mind, Record, Roster, SharedKnowledge, Situation, Speaking};
use crate::reading::SceneReading;
use crate::take::{Cue, CueKind, Performance, StagedScene};
use crate::vocabulary::{Channel, Millis};
use crate::voice::Request;

/// A view of the scene reaches this far ahead. Whatever is held lasts until then.
const FORESEEN: Millis = Millis(10_000);
/// What ended longer ago than this moves nobody any more.
const STILL_FELT: Millis = Millis(8000);
/// Beats and lines are kept this long, since a reply looks back on them.
const STILL_RECALLED: Millis = Millis(120_000);
/// When a list of the scene's has grown to twice this, all but this many are forgotten.
const KEPT_OF_A_LIST: usize = 24;

/// Returns those that were dropped.
fn shorten<T>(list: &mut Vec<T>) -> Vec<T> {
    let count = if list.len() < 2 * KEPT_OF_A_LIST { 0 } else { list.len() - KEPT_OF_A_LIST };
    list.drain(..count).collect()
}

fn forget_staging(staged: &mut StagedScene) {
    for mark in &mut staged.marks {
        mark.opening = shorten(&mut mark.moves).last().map_or(mark.opening, |moved| moved.to);
        shorten(&mut mark.seen);
    }
    for prop in &mut staged.props {
        shorten(&mut prop.places);
        shorten(&mut prop.uses);
        shorten(&mut prop.states);
    }
    staged.set.doors.iter_mut().for_each(|door| drop(shorten(&mut door.open)));
    shorten(&mut staged.touches);
}

impl Rehearsal {
    pub fn now(&self) -> Millis {
        self.app.world().resource::<Situation>().now
    }

    pub fn record(&self) -> &Record {
        self.app.world().resource()
    }

    fn floor(&self) -> &Floor {
        self.app.world().resource()
    }

    /// From now on it is shown as it is played, and no line begins until its sound has been made.
    pub fn go_live(&mut self) {
        let world = self.app.world_mut();
        world.resource_mut::<Record>().shown_until = Some(Millis::ZERO);
        world.resource_mut::<Floor>().awaits_sound = true;
    }

    /// When the latest moment begins and when the floor is free, once all that was pushed has its time.
    pub fn timed(&self) -> Option<(Millis, Millis)> {
        let floor = self.floor();
        let is_timed = floor.next == floor.moments.len() && floor.preparing.is_none() && floor.awaited.is_none();
        is_timed.then_some((floor.latest_start, floor.free_at))
    }

    /// The phrases of the lines that wait for their sound.
    pub fn unvoiced(&self) -> Option<Vec<Request>> {
        self.floor().voicing.as_ref().filter(|voicing| !voicing.is_done).map(Voicing::requests)
    }

    pub fn voiced(&mut self) {
        if let Some(voicing) = &mut self.app.world_mut().resource_mut::<Floor>().voicing {
            voicing.is_done = true;
        }
    }

    /// Adds somebody to the company, outside the door or as the viewer.
    pub fn admit(&mut self, mind: Mind, scene: &SceneReading, company: &Company) {
        let world = self.app.world_mut();
        let name = mind.persona.name.clone();
        let Some(part) = company.reading.part(&name) else { return };
        let stature = Stature::of(&part.look, company.busts.contains(&name));
        world.insert_resource(company.clone());
        world.resource_scope::<Record, _>(|world, mut record| {
            world.resource_mut::<Floorplan>().admit(&mut record.scenes[0], &name, stature, scene);
        });
        spawning::spawn_actor(mind, scene, world);
    }

    /// Puts on the set those of a scene's props that are not there yet.
    pub fn bring_props(&mut self, scene: &SceneReading) {
        let world = self.app.world_mut();
        for prop in &scene.props {
            if world.resource::<Roster>().prop(&prop.object).is_none() {
                world.resource_scope::<Record, _>(|world, mut record| {
                    let knowledge = world.resource::<SharedKnowledge>();
                    world.resource::<Floorplan>().bring_prop(prop, scene, &mut record.scenes[0], knowledge);
                });
                spawning::spawn_prop(prop, scene, world);
            }
        }
    }

    /// Stops the line that somebody is saying, with all that was to go with it.
    pub fn interrupt(&mut self, name: &str) {
        let now = self.now();
        let world = self.app.world_mut();
        let Some(actor) = world.resource::<Roster>().actor(name).map(|actor| actor.entity) else { return };
        let mut record = world.resource_mut::<Record>();
        let is_being_said =
            |line: &&mut crate::take::Line| line.read.speaker == name && (line.start..line.end).contains(&now);
        let Some(line) = record.lines.iter_mut().find(is_being_said) else { return };
        line.break_off(now);
        let start = line.start;
        let is_of_the_line = |cue: &Cue| cue.actor == name && cue.channel() != Channel::Gaze && cue.end != mind::OPEN;
        record.keep_cues(|cue| !(is_of_the_line(cue) && cue.start > now));
        for cue in record.cues.iter_mut().filter(|cue| cue.actor == name && cue.channel() == Channel::Speech) {
            cue.end = cue.end.min(now);
        }
        world.entity_mut(actor).insert(Speaking(Some(start..now)));
        let mut floor = world.resource_mut::<Floor>();
        floor.due.retain(|(_, due)| !matches!(due, Due::Turn(turn) if turn.actor == actor));
        for (time, _) in floor.due.iter_mut().filter(|(_, due)| matches!(due, Due::Perceive { .. })) {
            *time = now.min(*time);
        }
        floor.free_at = now;
        floor.understood_at = floor.understood_at.min(now);
        floor.broken_off = true;
        floor.prompt_before_the_end();
    }

    pub fn memory_of(&self, name: &str) -> Option<Memory> {
        let world = self.app.world();
        Memory::of(world.resource::<Roster>().actor(name)?.entity, world)
    }

    pub fn restore(&mut self, name: &str, memory: Memory) {
        let world = self.app.world_mut();
        if let Some(actor) = world.resource::<Roster>().actor(name) {
            memory.put_in(actor.entity, world);
        }
    }

    /// Lets go of what is long over, so that memory stays flat however long it is stepped.
    pub fn forget(&mut self) {
        let now = self.now();
        let is_timed = self.timed().is_some();
        let world = self.app.world_mut();
        let mut record = world.resource_mut::<Record>();
        record.keep_cues(|cue| cue.end > now - STILL_FELT);
        record.lines.retain(|line| line.end > now - STILL_RECALLED);
        record.forget_beats_before(now - STILL_RECALLED);
        record.sounds.retain(|sound| sound.end > now - STILL_FELT);
        record.minds.clear();
        forget_staging(&mut record.scenes[0]);
        let mut floor = world.resource_mut::<Floor>();
        if is_timed && !floor.due.iter().any(|(_, due)| matches!(due, Due::Event(event) if event.scripted.is_some())) {
            floor.moments.clear();
            floor.starts.clear();
            floor.next = 0;
        }
        for (mut agenda, mut hands) in world.query::<(&mut Agenda, &mut mind::Hands)>().iter_mut(world) {
            shorten(&mut agenda.recent);
            shorten(&mut hands.recent);
        }
    }

    /// What moves the actors at about this time, as a finished scene would have it. It has no shots.
    pub fn as_it_stands(&self) -> Performance {
        let now = self.now();
        let record = self.record();
        let mut performance = Performance {
            scenes: record.scenes.clone(),
            lines: record.lines.iter().filter(|line| line.end > now - STILL_FELT).cloned().collect(),
            cues: record.cues.clone(),
            ..Performance::default()
        };
        let has_gestures = performance.cues.iter().any(|cue| matches!(cue.kind, CueKind::Gesture(_)));
        if has_gestures {
            let asked = |beat: &&crate::take::Beat| beat.gestures.iter().any(|made| made.rule.is_none());
            performance.beats = record.beats.iter().filter(asked).cloned().collect();
        }
        let world = self.app.world();
        wrapping::close(&mut performance, now + FORESEEN);
        hands::settle(&mut performance, world.resource::<SharedKnowledge>());
        attire::dress(&mut performance.scenes[0], world.resource::<Company>());
        performance.cues.sort_by_key(|cue| cue.start);
        performance
    }
}
