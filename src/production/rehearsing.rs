//! Plays a script scene by scene into a take, and again only from the first scene that has changed.

use super::accepting::checksum_of_scene;
use super::{Acceptance, Production, ensure_dialogue};
use crate::direction::DirectedScene;
use crate::knowledge::{Knowledge, Learning};
use crate::mind::Mind;
use crate::reading::CastMember;
use crate::rehearsal::{Company, Played, realise, rehearse};
use crate::script::Form;
use crate::storage::{FORMAT, ensure_not_cancelled, stable_key, warn};
use crate::take::{Engines, Performance, Performer, Take, ensure_playable_length};
use crate::vocabulary::{Anchor, Millis};
use anyhow::Result;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// No voice keeps up 400 words a minute.
const QUICKEST_WORD: Millis = Millis(150);

/// The mind that each character was left with at each age, so that a flashback changes nothing in the present.
type Minds = BTreeMap<String, BTreeMap<u32, Mind>>;

struct PlayedScene {
    played: Played,
    checksum: OnceLock<String>,
}

/// The scenes of the last rehearsal in order, each with a key for all that went into it, so that an edit plays again
/// only what it can change.
#[derive(Default)]
pub(super) struct PlayedScenes(Vec<(String, Arc<PlayedScene>)>);

impl PlayedScenes {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn get(&self, index: usize, key: &str) -> Option<Arc<PlayedScene>> {
        self.0.get(index).filter(|(known, _)| known == key).map(|(_, scene)| scene.clone())
    }

    pub fn checksums(&self) -> impl Iterator<Item = Result<String>> {
        self.0.iter().map(|(_, scene)| {
            let known = scene.checksum.get().cloned();
            let checksum = known.map_or_else(|| checksum_of_scene(&scene.played.performance), Ok)?;
            Ok(scene.checksum.get_or_init(|| checksum).clone())
        })
    }
}

impl Production {
    /// Rehearses the script. `progress` sees the take grow, a whole scene at a time.
    pub fn rehearse(&mut self, mut progress: impl FnMut(&Take)) -> Result<Take> {
        ensure_dialogue(&self.script)?;
        ensure_playable_length(self.least_length())?;
        let company = self.company()?;
        let (mut scenes, lost) = self.directed();
        if let Some(me) = &self.options.me {
            let me = self.reading.name(me)?;
            let with_me = scenes.iter_mut().filter(|scene| scene.reading.company.iter().any(|name| name == me));
            with_me.for_each(|scene| scene.reading.give_to_the_viewer(me));
        }
        self.warnings_given(&lost).into_iter().for_each(warn);
        let mut take = self.empty_take(&company);
        let mut minds = Minds::new();
        let mut played_now = Vec::new();
        let learning = self.learning();
        let mut wordless_before = 0;
        let mut key = stable_key(&(
            company.seed,
            company.threshold,
            &company.busts,
            &learning,
            &company.narrator,
            company.captions,
            company.speed,
        ))?;
        for scene in scenes.iter().take(self.options.scene.unwrap_or(usize::MAX)) {
            ensure_not_cancelled()?;
            // The key covers the scenes before too, since the minds come from them.
            key = stable_key(&(&key, scene))?;
            let kept = match self.played.get(played_now.len(), &key) {
                Some(kept) => kept,
                None => {
                    let played = self.play(scene, &minds, &company, &learning)?;
                    Arc::new(PlayedScene { played, checksum: OnceLock::new() })
                }
            };
            let played = &kept.played;
            for mind in played.minds.iter().filter(|_| self.script.form == Form::Story) {
                minds.entry(mind.persona.name.clone()).or_default().insert(mind.persona.years, mind.clone());
            }
            let numbers = number_wordless(&played.performance, wordless_before);
            wordless_before += numbers.len();
            if self.options.scene.is_none_or(|only| only == scene.reading.number) {
                append(&mut take, &played.performance, &numbers, &self.knowledge);
                if self.options.no_set_sounds {
                    take.performance.sounds.clear();
                }
                ensure_playable_length(take.duration)?;
                progress(&take);
            }
            played_now.push((key.clone(), kept));
        }
        self.played = PlayedScenes(played_now);
        if self.acceptance(&take)? == Acceptance::Changed {
            warn(
                "this is not the take that was accepted: the script, its reading, the knowledge or an engine has changed since",
            );
        }
        Ok(take)
    }

    /// A length that the take cannot fall short of, known without rehearsing. A score's speeches may all overlap.
    fn least_length(&self) -> Millis {
        let is_played =
            |number: usize| self.script.score.is_none() && self.options.scene.is_none_or(|only| only == number);
        let scenes = self.script.scenes.iter().zip(1..).filter(|(_, number)| is_played(*number));
        let mut length = Millis::ZERO;
        for (_, speech) in scenes.flat_map(|(scene, _)| scene.speeches()).filter(|(_, speech)| !speech.dual) {
            length += QUICKEST_WORD.scaled(speech.words.len() as f32);
            speech.notes.pauses.iter().for_each(|(_, pause)| length += *pause);
        }
        length
    }

    /// What the actors go by: for an accepted take, what they had learned then.
    pub fn learning(&self) -> Learning {
        let verdicts = self.direction().held().map_or(&self.saved.learning.verdicts, |accepted| &accepted.verdicts);
        Learning { format: FORMAT, verdicts: verdicts.clone() }
    }

    fn play(&self, scene: &DirectedScene, minds: &Minds, company: &Company, learning: &Learning) -> Result<Played> {
        if let Some(score) = &self.script.score {
            let performance = realise(score, &self.script.source, scene, company)?;
            return Ok(Played { performance, minds: Vec::new(), starts: Vec::new() });
        }
        let mind_of = |part: &CastMember| {
            let fresh = || Mind::new(&part.in_scene(scene.reading.number), &self.knowledge, learning);
            let years = part.age_in(scene.reading.number).years as u32;
            match minds.get(&part.name).and_then(|ages| ages.range(..=years).next_back()) {
                Some((then, mind)) if *then == years => mind.clone(),
                Some((_, younger)) => fresh().remembering(younger),
                None => fresh(),
            }
        };
        let parts = scene.reading.company.iter().filter_map(|name| self.reading.part(name));
        rehearse(scene, parts.map(mind_of).collect(), company)
    }

    pub fn empty_take(&self, company: &Company) -> Take {
        let performer = |part: &CastMember| {
            Performer::new(part, &company.casting[&part.name], &self.reading, self.body_form(), &self.knowledge)
        };
        Take {
            format: FORMAT,
            title: self.script.title.clone(),
            seed: company.seed,
            duration: Millis::ZERO,
            engines: Engines { voice: company.voices.engine, reader: self.reader_kind() },
            cast: self.reading.cast.iter().map(performer).collect(),
            performance: Performance::default(),
            clips: BTreeMap::new(),
            models: BTreeMap::new(),
            gestures: BTreeMap::new(),
            visemes: self.knowledge.visemes.clone(),
        }
    }
}

/// Wordless moments are counted from 1 through the whole script.
fn number_wordless(scene: &Performance, before: usize) -> BTreeMap<&Anchor, usize> {
    let mut numbers = BTreeMap::new();
    for beat in scene.beats.iter().filter(|beat| beat.line.is_none()) {
        let next = before + numbers.len() + 1;
        numbers.entry(&beat.anchor).or_insert(next);
    }
    numbers
}

pub(super) fn append(take: &mut Take, scene: &Performance, numbers: &BTreeMap<&Anchor, usize>, knowledge: &Knowledge) {
    let first_new = take.beats.len();
    take.performance.append(scene, take.duration);
    for beat in &mut take.performance.beats[first_new..] {
        beat.moment = numbers.get(&beat.anchor).copied();
    }
    take.duration += scene.scenes[0].end;
    add_what_it_names(take, scene, knowledge);
}

/// Gives a take the models, clips and gestures that a scene needs.
pub fn add_what_it_names(take: &mut Take, scene: &Performance, knowledge: &Knowledge) {
    for furniture in &scene.scenes[0].set.furniture {
        if !take.models.contains_key(&furniture.name)
            && let Some(piece) = knowledge.piece(&furniture.name)
        {
            take.models.insert(piece.name.clone(), piece.model.clone());
        }
    }
    for name in scene.cues.iter().filter_map(|cue| cue.kind.clip()) {
        if !take.clips.contains_key(name)
            && let Some(clip) = knowledge.clip(name)
        {
            take.clips.insert(clip.name.clone(), clip.clone());
        }
    }
    for gesture in scene.cues.iter().filter_map(|cue| knowledge.gesture(cue.kind.gesture()?)) {
        take.gestures.entry(gesture.name.clone()).or_insert_with(|| gesture.clone());
    }
}
