//! Each line of a script as a performance of its own: standing, and said to the player.

use super::Production;
use super::rehearsing::append;
use crate::direction::{DirectedMoment, DirectedScene};
use crate::knowledge::{Knowledge, Learning};
use crate::mind::{Memory, Mind};
use crate::reading::{CastMember, Happening, Moment, Reading, SceneReading, Surrounding};
use crate::rehearsal::{Company, Rehearsal, Stepped};
use crate::script::{Form, Presence, Speech};
use crate::take::{Performer, Take};
use crate::vocabulary::{Anchor, BodyForm};
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// No character can have this name, since a cue's is in capitals.
const PLAYER: &str = "the player";

/// A line, with all that goes into its performance.
pub struct Bark {
    pub id: String,
    pub speech: Speech,
    scene: SceneReading,
    moment: DirectedMoment,
    company: Company,
    /// What its speaker has come to feel on the way to it. With none, the speaker is at rest.
    memory: Option<Memory>,
    /// A take with nothing in it yet.
    blank: Take,
}

impl Bark {
    pub fn performer(&self) -> &Performer {
        &self.blank.cast[0]
    }

    pub fn play(&self, learning: &Learning) -> Result<Take> {
        let knowledge = &self.company.knowledge;
        let mut minds: Vec<Mind> =
            self.company.reading.cast.iter().map(|part| Mind::new(part, knowledge, learning)).collect();
        if let Some(memory) = &self.memory {
            minds[0] = memory.clone().into_mind_of(minds[0].persona.clone());
        }
        let mut rehearsal = Rehearsal::new(&self.scene, minds, &self.company);
        rehearsal.push(self.moment.clone());
        while rehearsal.step()? == Stepped::Playing {}
        let mut take = self.blank.clone();
        append(&mut take, &rehearsal.finish().performance, &BTreeMap::new(), knowledge);
        take.performance.sounds.clear();
        Ok(take)
    }
}

/// A line as it stands in some scene.
struct InScene<'a> {
    scene: &'a SceneReading,
    moment: DirectedMoment,
    memory: Option<Memory>,
}

impl Production {
    /// In the script's order. A line that a dialogue comes round to again is there once.
    pub fn barks(&mut self) -> Result<Vec<Bark>> {
        super::ensure_dialogue(&self.script)?;
        self.ensure_acted()?;
        self.script.repeated_id().map_or(Ok(()), Err)?;
        let company = self.company()?;
        let blank = Take { cast: Vec::new(), title: String::new(), ..self.empty_take(&company) };
        let (mut scenes, lost) = self.directed();
        self.warnings_given(&lost).into_iter().for_each(crate::storage::warn);
        scenes.retain(|scene| self.options.scene.is_none_or(|only| only == scene.reading.number));
        let alone = self.read_alone(&scenes)?;
        let mut barks = Vec::new();
        let mut speakers_by_id: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for scene in &scenes {
            for line in self.lines_of(scene, &company)? {
                let Some(speech) = line.moment.moment.line().map(|line| line.speech.clone()) else { continue };
                let given = speech.notes.id.clone().or(speech.notes.made_id.clone());
                let id = given.unwrap_or_else(|| format!("line-{:04}", speech.number));
                let speakers = speakers_by_id.entry(id.clone()).or_default();
                if !speakers.insert(speech.speaker.clone()) {
                    continue;
                }
                // Those of a joint cue share its ID.
                let id = if speakers.len() > 1 { format!("{id}-{}", speech.speaker) } else { id };
                let read_alone = alone.get(&speech.number).and_then(|scene| {
                    let moment = scene.moments.iter().find(|moment| moment.line().is_some())?.clone().into();
                    Some(InScene { scene, moment, memory: None })
                });
                let place = Place { scene: scene.reading.number, body: self.body_form() };
                barks.push(bark_of(id, speech, read_alone.unwrap_or(line), place, &company, &blank)?);
            }
        }
        Ok(barks)
    }

    /// A story's lines by their numbers, each read with nothing around it, unless the user has had a say in it.
    fn read_alone(&self, scenes: &[DirectedScene]) -> Result<BTreeMap<usize, SceneReading>> {
        if self.script.form != Form::Story || self.provenance.file.is_some() {
            return Ok(BTreeMap::new());
        }
        let attachments = crate::direction::Attachments::new(&self.reading);
        let directed: BTreeSet<&Anchor> =
            self.direction().entries.iter().flat_map(|entry| attachments.reach(entry).1).map(|it| &it.anchor).collect();
        let written = scenes.iter().flat_map(|scene| self.script.scenes[scene.reading.number - 1].speeches());
        let free =
            written.filter(|(unit, speech)| !directed.contains(&unit.anchor) && speech.notes.direction.is_none());
        let (units, numbers): (Vec<_>, Vec<_>) = free.map(|(unit, speech)| (unit, speech.number)).unzip();
        let with = Surrounding {
            script: &self.script,
            reading: &self.reading,
            knowledge: &self.knowledge,
            reader: &self.reader,
        };
        Ok(numbers.into_iter().zip(self.reading.each_alone(&units, &with)?).collect())
    }

    /// A dialogue that branches is played through, so that each line finds its speaker as it would in the game.
    fn lines_of<'a>(&self, scene: &'a DirectedScene, company: &Company) -> Result<Vec<InScene<'a>>> {
        let mut rehearsal = matches!(self.script.form, Form::Branching(_)).then(|| {
            let parts = scene.reading.company.iter().filter_map(|name| self.reading.part(name));
            let minds = parts.map(|part| Mind::new(part, &self.knowledge, &self.learning())).collect();
            Rehearsal::new(&scene.reading, minds, company)
        });
        let mut lines = Vec::new();
        for moment in scene.moments() {
            let speaker = moment.moment.agents.first();
            let memory = rehearsal.as_ref().zip(speaker).and_then(|(rehearsal, name)| rehearsal.memory_of(name));
            if let Some(rehearsal) = &mut rehearsal {
                rehearsal.push(moment.clone());
                while rehearsal.step()? == Stepped::Playing {}
            }
            lines.push(InScene { scene: &scene.reading, moment, memory });
        }
        Ok(lines)
    }
}

#[derive(Clone, Copy)]
struct Place {
    scene: usize,
    body: BodyForm,
}

/// Nothing of its place in the script is left in it, so it is played alike wherever it stands.
fn bark_of(id: String, speech: Speech, line: InScene, place: Place, company: &Company, blank: &Take) -> Result<Bark> {
    let part_of = |name: &String| Some(company.reading.part(name)?.at_the_age_of(place.scene));
    let speaker = part_of(&speech.speaker).context("the line has no speaker")?;
    let player = || CastMember { name: PLAYER.to_owned(), relations: BTreeMap::new(), ..speaker.clone() };
    let is_in_conversation = line.memory.is_some();
    let addressees = speech.notes.to.iter().chain(line.moment.moment.targets.iter().filter(|_| is_in_conversation));
    let listener = addressees.filter(|name| **name != speaker.name).find_map(part_of).unwrap_or_else(player);
    let mut scene = SceneReading {
        number: 1,
        circumstances: line.scene.circumstances,
        guessed_theme: line.scene.guessed_theme,
        stakes: line.scene.stakes,
        company: vec![speaker.name.clone(), listener.name.clone()],
        aims: line
            .scene
            .aims
            .iter()
            .filter(|(name, _)| **name == speaker.name)
            .map(|(name, aim)| (name.clone(), aim.clone()))
            .collect(),
        ..SceneReading::default()
    };
    scene.give_to_the_viewer(&listener.name);
    scene.opening.standing.insert(speaker.name.clone());
    let moment = DirectedMoment {
        guidance: line.moment.guidance,
        ..in_place(Moment::clone(&line.moment.moment), &listener.name, &company.knowledge).into()
    };
    let voice = company.voice_of(&speech).clone();
    let casting = [&speaker, &listener].map(|part| (part.name.clone(), vec![voice.clone()]));
    let reading = Reading::of_cast(vec![speaker, listener]);
    let performer = Performer::new(&reading.cast[0], &[voice], &reading, place.body, &company.knowledge);
    let company = Company {
        reading: Arc::new(reading),
        casting: Arc::new(casting.into()),
        narrator: None,
        captions: false,
        ..company.clone()
    };
    Ok(Bark {
        id,
        speech,
        scene,
        moment,
        company,
        memory: line.memory,
        blank: Take { cast: vec![performer], ..blank.clone() },
    })
}

/// A bark has no props, and goes nowhere.
fn in_place(mut moment: Moment, listener: &str, knowledge: &Knowledge) -> Moment {
    let is_physical = |name: &mut String| knowledge.repertoire.get(name).is_some_and(|action| action.is_physical());
    moment.anchor = Anchor { speaker: moment.anchor.speaker, text: moment.anchor.text, ..Anchor::default() };
    moment.targets = vec![listener.to_owned()];
    moment.object = None;
    moment.meaning.does.take_if(is_physical);
    if let Happening::Line(line) = &mut moment.kind {
        line.heard = true;
        line.speech.number = 1;
        line.speech.dual = false;
        line.speech.presence = Presence::OnScreen;
        line.speech.medium = None;
        for (_, turn) in &mut line.turns {
            turn.does.take_if(is_physical);
        }
    }
    moment
}
