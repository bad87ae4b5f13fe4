//! Reads a scene as it is told, a speech or a line of action at a time.

use super::addressees::Addresser;
use super::annotation::Paragraph;
use super::mentions::Names;
use super::progress::Progress;
use super::scene::SceneContext;
use super::{Carried, LineAnnotation, Reader, Reading, SceneAnnotation, SceneReading, SceneText, lines, opening};
use crate::knowledge::Knowledge;
use crate::script::{Content, Scene, Script, Unit};
use anyhow::Result;
use std::collections::VecDeque;

/// Who is spoken to is judged from this many of the latest units.
const UNITS_RECALLED: usize = 12;
/// The reader is given no more words of what came before than make this many, so that it answers at once.
const WORDS_READ_TOGETHER: usize = 24;

pub struct RunningScene {
    progress: Progress,
    recent: VecDeque<ReadUnit>,
}

struct ReadUnit {
    unit: Unit,
    moments: usize,
    line: Option<LineAnnotation>,
}

/// All that a unit is read with.
pub struct Surrounding<'a> {
    pub script: &'a Script,
    pub reading: &'a Reading,
    pub knowledge: &'a Knowledge,
    pub reader: &'a Reader,
}

impl RunningScene {
    /// It goes on from a scene that has been read as far as its opening.
    pub fn new(opening: &SceneReading) -> Self {
        let mut progress = Progress::default();
        progress.scene = SceneReading { moments: Vec::new(), ..opening.clone() };
        progress.seen = opening.company.iter().cloned().collect();
        Self { progress, recent: VecDeque::new() }
    }

    pub fn as_it_is(&self) -> &SceneReading {
        &self.progress.scene
    }

    pub fn is_there(&self, name: &String) -> bool {
        self.progress.is_there(name)
    }

    /// Somebody is one of the company from now on: there at once, or waiting outside.
    pub fn admit(&mut self, name: &String, is_there: bool) {
        self.progress.notice(name);
        if !is_there {
            self.progress.away.insert(name.clone());
            self.progress.scene.latecomers.insert(name.clone());
        }
    }

    fn annotate(&self, unit: &Unit, names: &Names, with: &Surrounding) -> Result<LineAnnotation> {
        let units = self.recent.iter().map(|read| &read.unit).chain([unit]).cloned().collect();
        let mut text = SceneText::of(&Scene { units, ..Scene::default() }, names);
        let mut words = 0;
        let fitting = text.paragraphs.iter().rev().take_while(|paragraph| {
            let (Paragraph::Action(text) | Paragraph::Speech(super::SpeechText { text, .. })) = paragraph;
            words += text.split(' ').count();
            words <= WORDS_READ_TOGETHER
        });
        let first = text.paragraphs.len() - fitting.count().max(1);
        text.paragraphs.drain(..first);
        Ok(with.reader.annotator.annotate(&text, &[], with.knowledge)?.lines.pop().unwrap_or_default())
    }

    /// Returns the scene as it now is, with only this unit's moments and what of it is unplayed.
    pub fn read(&mut self, unit: Unit, with: &Surrounding) -> Result<SceneReading> {
        let Surrounding { script, reading, knowledge, reader } = *with;
        let names = Names::new(script.cast.iter().map(|(name, _)| name.as_str()));
        let context = SceneContext { script, knowledge, reader, names: &names, reading };
        let line =
            matches!(unit.content, Content::Speech(_)).then(|| self.annotate(&unit, &names, with)).transpose()?;
        let progress = &mut self.progress;
        let before = progress.scene.moments.len();
        context.read_unit(&unit, || line.clone().unwrap_or_default(), progress)?;
        let added = progress.scene.moments.len() - before;
        self.recent.push_back(ReadUnit { unit, moments: added, line });

        let written = Scene { units: self.recent.iter().map(|read| read.unit.clone()).collect(), ..Scene::default() };
        let lines: Vec<LineAnnotation> = self.recent.iter().filter_map(|read| read.line.clone()).collect();
        let scene = &mut progress.scene;
        scene.latecomers.clone_from(&progress.away);
        Addresser { reading, names: &names, knowledge }.address(scene, &written, &lines);
        lines::address_as_read(scene, &SceneAnnotation { lines, ..SceneAnnotation::default() });
        let mut fresh = SceneReading { moments: scene.moments[before..].to_vec(), ..scene.clone() };
        fresh.opening = opening::opening(&fresh, &written, &[], knowledge);
        for carried in fresh.opening.carried.values_mut() {
            // Nothing may appear in a hand that was seen to be empty.
            if let Carried::InHand(name) = carried {
                *carried = Carried::InPocket(name.clone());
            }
        }
        if self.recent.len() > UNITS_RECALLED {
            let oldest = self.recent.pop_front().map_or(0, |read| read.moments);
            progress.scene.moments.drain(..oldest);
        }
        progress.forget(UNITS_RECALLED);
        Ok(fresh)
    }
}

impl Reading {
    /// Some speeches, each read as a scene of its own, for this cast.
    pub fn each_alone(&self, units: &[&Unit], with: &Surrounding) -> Result<Vec<SceneReading>> {
        let Surrounding { script, knowledge, reader, .. } = *with;
        let names = Names::of(script, knowledge);
        let scenes: Vec<Scene> =
            units.iter().map(|unit| Scene { units: vec![(*unit).clone()], ..Scene::default() }).collect();
        let texts: Vec<SceneText> = scenes.iter().map(|scene| SceneText::of(scene, &names)).collect();
        reader.annotator.prepare(&texts, knowledge)?;
        let cast = Self::of_cast(self.cast.clone());
        let context = SceneContext { script, knowledge, reader, names: &names, reading: &cast };
        let read = |(scene, text)| Ok(context.read(1, scene, &reader.annotator.annotate(text, &[], knowledge)?)?.0);
        scenes.iter().zip(&texts).map(read).collect()
    }
}
