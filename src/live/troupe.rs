//! A live session's cast, which grows. Nobody who has been cast changes when somebody new comes.

use super::input::Entrance;
use crate::mind::Mind;
use crate::production::{Options, Production};
use crate::reading::{Reading, SceneReading, Surrounding};
use crate::rehearsal::Company;
use crate::script::{Character, Entrant, Script, as_cue};
use crate::take::{Performer, Take};
use crate::vocabulary::suggestion;
use crate::voice::CastVoice;
use anyhow::{Context, Result, ensure};
use std::path::PathBuf;
use std::sync::Arc;

pub const CAST_LIMIT: usize = 100;

pub struct Troupe {
    production: Production,
    pub heading: String,
    folder: PathBuf,
    pub entrants: Vec<Entrant>,
    pub user: Option<String>,
    pub company: Company,
    /// A take with the cast in it, and nothing else.
    pub blank: Take,
}

impl Entrance {
    pub fn as_entrant(&self) -> Result<Entrant> {
        let written = Character { objective: self.wants.clone(), ..Character::default() };
        Ok(Entrant { name: as_cue(&self.name)?, about: self.about.clone(), written })
    }
}

impl Troupe {
    /// `folder` is where the cast file is looked for.
    pub fn new(heading: &str, folder: PathBuf, options: Options) -> Result<Self> {
        anyhow::ensure!(
            options.reader != Some(crate::reading::ReaderKind::Llm),
            "a language model is too slow to read live lines: use --reader neural or keywords"
        );
        let mut production = Production::of_script(Script::of_entrants(heading, &[], &folder)?, options)?;
        production.replace_script(production.script.clone())?;
        production.reader().annotator.stay_ready()?;
        let company = Company { captions: false, ..production.company()? };
        let blank = production.empty_take(&company);
        Ok(Self { production, heading: heading.to_owned(), folder, entrants: Vec::new(), user: None, company, blank })
    }

    pub fn has(&self, name: &str) -> bool {
        self.entrants.iter().any(|entrant| entrant.name == name)
    }

    /// The name of one of the cast, as it is written there.
    pub fn name(&self, name: &str) -> Result<String> {
        let cue = as_cue(name)?;
        let names = || self.entrants.iter().map(|entrant| &entrant.name);
        ensure!(!self.entrants.is_empty(), r#"{cue} has not entered: send {{"enter": "{cue}"}} first"#);
        ensure!(self.has(&cue), "{cue} has not entered: {}", suggestion(&cue, names()));
        Ok(cue)
    }

    /// After a failure, all is as it was.
    pub fn cast(&mut self, newcomers: Vec<Entrant>, user: Option<String>) -> Result<()> {
        ensure!(
            self.entrants.len() + newcomers.len() <= CAST_LIMIT,
            "a session may have at most {CAST_LIMIT} characters"
        );
        if let Some((known, new)) = self.user.as_ref().zip(user.as_ref()) {
            ensure!(known == new, "{known} is the user already, and there can be only one");
        }
        let mut entrants = self.entrants.clone();
        for entrant in &mut entrants {
            // So that no newcomer is given the same.
            entrant.written = self.as_cast(&entrant.name).or(&entrant.written);
        }
        entrants.extend(newcomers);
        self.production.replace_script(Script::of_entrants(&self.heading, &entrants, &self.folder)?)?;
        let recast = self.production.company()?;
        self.user = self.user.take().or(user);

        let mut cast = self.company.reading.cast.clone();
        let mut casting = (*self.company.casting).clone();
        for part in recast.reading.cast.iter().filter(|part| !self.has(&part.name)) {
            let is_user = self.user.as_ref() == Some(&part.name);
            let voice = if is_user {
                CastVoice { language: part.language.clone(), ..CastVoice::default() }
            } else {
                recast.casting[&part.name][0].clone()
            };
            casting.insert(part.name.clone(), vec![voice]);
            cast.push(part.at_the_age_of(1));
        }
        // Those that have spoken hold their models.
        let is_same_engine = self.company.voices.engine == recast.voices.engine;
        let voices = if is_same_engine { self.company.voices.clone() } else { recast.voices.clone() };
        self.company = Company {
            reading: Arc::new(Reading::of_cast(cast)),
            casting: Arc::new(casting),
            voices,
            captions: false,
            ..recast
        };
        self.entrants = entrants;
        let Company { reading, casting, knowledge, voices, .. } = &self.company;
        let performer =
            |part| Performer::new(part, &casting[&part.name], reading, self.production.body_form(), knowledge);
        self.blank.cast = reading.cast.iter().map(performer).collect();
        self.blank.engines.voice = voices.engine;
        Ok(())
    }

    /// What makes somebody the same person in another session.
    pub fn as_cast(&self, name: &str) -> Character {
        let voice = self.company.casting.get(name).and_then(|voices| voices.first());
        self.company.reading.part(name).map(|part| crate::production::as_character(part, voice)).unwrap_or_default()
    }

    /// The scene with everybody in it, on their feet unless the place is one for sitting.
    pub fn opening(&self) -> Result<SceneReading> {
        let read = self.production.reading.scenes.first().context("the session has no place: give a --heading")?;
        let mut scene = SceneReading { moments: Vec::new(), film_notes: Vec::new(), told: Vec::new(), ..read.clone() };
        scene.latecomers.clear();
        scene.unseen.clear();
        scene.anchor = Default::default();
        if let Some(user) = &self.user {
            scene.give_to_the_viewer(user);
            let facing_the_user = scene.company.iter().filter(|name| !scene.opening.seated.contains(*name));
            scene.opening.standing = facing_the_user.cloned().collect();
        }
        Ok(scene)
    }

    pub fn mind_of(&self, name: &str) -> Option<Mind> {
        Some(Mind::new(self.company.reading.part(name)?, &self.company.knowledge, &self.production.learning()))
    }

    pub fn surrounding(&self) -> Surrounding<'_> {
        let Company { reading, knowledge, .. } = &self.company;
        Surrounding { script: &self.production.script, reading, knowledge, reader: self.production.reader() }
    }

    pub fn is_offline(&self) -> bool {
        self.production.options.offline
    }
}
