//! One open script with its direction: rehearse it, direct it, teach from it. The command line and the overlay both use this.

mod authoring;
mod directing;
mod engines;
mod explanation;
mod history;
mod soundtrack;
mod teaching;
mod user_knowledge;

pub use directing::BeatNumber;
pub use explanation::explain;
pub use history::SavedDirection;
pub use soundtrack::{Soundtrack, sample_at};
pub use user_knowledge::{actor_path, save_actor, user_knowledge};

use crate::direction::{self, Direction};
use crate::knowledge::{Knowledge, Learning};
use crate::mind::Mind;
use crate::reading::{Reader, ReaderKind, Reading};
use crate::rehearsal::{Company, USUAL_THRESHOLD, realise, rehearse};
use crate::script::{NO_DIALOGUE, Script};
use crate::storage::{FORMAT, Folders, Source, warn};
use crate::take::{Engines, Performance, Performer, Take};
use crate::vocabulary::*;
use crate::voice::{CastVoice, VoiceEngine, Voices};
use anyhow::{Result, ensure};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const DEMO: &str = include_str!("../../scenes/demo.fountain");

/// How a script is to be performed. What is left unset comes from its direction file, and then from the defaults.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// That scene alone, counted from 1.
    pub scene: Option<usize>,
    pub seed: Option<u64>,
    pub voice: Option<VoiceEngine>,
    pub reader: Option<ReaderKind>,
    /// Never download.
    pub offline: bool,
    /// Characters' names, each with a glTF or VRM file.
    pub heads: Vec<(String, PathBuf)>,
    /// Folders of more acting knowledge.
    pub knowledge: Vec<PathBuf>,
    pub folders: Folders,
}

type Played = Arc<(Performance, Vec<Mind>)>;

pub struct Production {
    pub options: Options,
    pub script: Script,
    pub knowledge: Arc<Knowledge>,
    pub reading: Arc<Reading>,
    pub saved: SavedDirection,
    /// The file that the script came from. One given as text has no direction file.
    path: Option<PathBuf>,
    reader: Reader,
    cast_voices: Option<engines::VoiceCasting>,
    /// Scenes as they were played, by all that went into them, so that an edit plays again only what it can change.
    played: HashMap<u64, Played>,
    history: history::History,
}

impl Production {
    pub fn open(path: &Path, options: Options) -> Result<Self> {
        Self::new(Script::open(path)?, Some(path.to_owned()), options)
    }

    /// A script given as text, in the format that `name`'s extension says.
    pub fn from_text(name: &str, text: &str, options: Options) -> Result<Self> {
        Self::new(Script::parse(Source::decode(Path::new(name), text.as_bytes())?)?, None, options)
    }

    pub fn demo(options: Options) -> Result<Self> {
        Self::from_text("demo.fountain", DEMO, options)
    }

    fn new(script: Script, path: Option<PathBuf>, options: Options) -> Result<Self> {
        let saved = SavedDirection::load(path.as_deref(), &options.folders)?;
        let knowledge = Arc::new(user_knowledge(&options)?);
        let reader = engines::reader(&options, &saved.direction, &knowledge)?;
        let reading = Arc::new(read(&script, &saved.direction, &options, &knowledge, &reader)?);
        Ok(Self {
            options,
            script,
            knowledge,
            reading,
            saved,
            path,
            reader,
            cast_voices: None,
            played: HashMap::new(),
            history: history::History::default(),
        })
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn reader(&self) -> &Reader {
        &self.reader
    }

    /// Reads the script, the direction and the knowledge again. After a mistake, all stays as it was.
    pub fn reload(&mut self) -> Result<()> {
        let script = self.path.as_deref().map_or_else(|| Ok(self.script.clone()), Script::open)?;
        ensure_dialogue(&script)?;
        let knowledge = Arc::new(user_knowledge(&self.options)?);
        let saved = if self.path.is_some() {
            SavedDirection::load(self.path(), &self.options.folders)?
        } else {
            self.saved.clone()
        };
        let reading = read(&script, &saved.direction, &self.options, &knowledge, &self.reader)?;
        (self.script, self.knowledge, self.saved) = (script, knowledge, saved);
        self.recast(reading);
        Ok(())
    }

    fn recast(&mut self, reading: Reading) {
        (self.reading, self.cast_voices) = (Arc::new(reading), None);
        self.played.clear();
    }

    pub fn voices(&mut self) -> Result<Arc<Voices>> {
        Ok(self.company()?.voices)
    }

    pub fn seed(&self) -> u64 {
        self.options.seed.or(self.saved.direction.seed).unwrap_or(0)
    }

    pub fn threshold(&self) -> f32 {
        self.saved.direction.threshold.unwrap_or(USUAL_THRESHOLD).max(0.0)
    }

    fn company(&mut self) -> Result<Company> {
        let cast = self.cast_voices.take().map_or_else(|| engines::voices(self), Ok)?;
        let (voices, casting) = self.cast_voices.insert(cast).clone();
        Ok(Company {
            knowledge: self.knowledge.clone(),
            reading: self.reading.clone(),
            voices,
            casting,
            pronounce: self.script.pronounce.clone(),
            folder: self.script.folder.clone(),
            seed: self.seed(),
            threshold: self.threshold(),
        })
    }

    pub fn soundtrack(&mut self, take: Arc<Take>) -> Result<Soundtrack> {
        Ok(Soundtrack::new(take, self.voices()?))
    }

    /// The entries of the direction that apply to nothing in the script as it now stands.
    pub fn lost_entries(&self) -> Vec<usize> {
        direction::apply(&self.saved.direction, &self.reading, &self.knowledge).1
    }

    pub fn describe_lost(&self, lost: &[usize]) -> impl Iterator<Item = String> {
        lost.iter().map(|index| &self.saved.direction.entries[*index]).map(|entry| {
            format!(
                "the direction {} for “{}” applies to nothing in the script now; it is kept",
                entry.what, entry.at.text
            )
        })
    }

    pub fn take(&mut self) -> Result<Take> {
        self.rehearse(|_| {})
    }

    /// Rehearses the script. `progress` sees the take grow, a whole scene at a time.
    pub fn rehearse(&mut self, mut progress: impl FnMut(&Take)) -> Result<Take> {
        ensure_dialogue(&self.script)?;
        let company = self.company()?;
        let (scenes, lost) = direction::apply(&self.saved.direction, &self.reading, &self.knowledge);
        self.describe_lost(&lost).for_each(warn);
        let learning: &Learning = self.saved.direction.accepted.as_ref().unwrap_or(&self.saved.learning);
        let mut take = self.empty_take(&company);
        let mut minds: BTreeMap<String, Mind> = BTreeMap::new();
        let mut fingerprint = stable_hash(company.seed, &[&format!("{learning:?} {}", company.threshold)]);
        let (mut played, mut wordless) = (HashMap::new(), 0);
        for scene in scenes.iter().take(self.options.scene.unwrap_or(usize::MAX)) {
            fingerprint = stable_hash(fingerprint, &[&format!("{scene:?}")]);
            let result = match (self.played.get(&fingerprint), &self.script.score) {
                (Some(result), _) => result.clone(),
                (None, Some(score)) => Arc::new((realise(score, &self.script.source, scene, &company)?, Vec::new())),
                (None, None) => {
                    let mind = |part: &crate::reading::CastMember| {
                        minds.remove(&part.name).unwrap_or_else(|| Mind::new(part, &self.knowledge, learning))
                    };
                    Arc::new(rehearse(
                        scene,
                        scene.reading.company.iter().filter_map(|name| self.reading.part(name)).map(mind).collect(),
                        &company,
                    )?)
                }
            };
            let (performance, after) = &*result;
            minds.extend(after.iter().map(|mind| (mind.persona.name.clone(), mind.clone())));
            let mut numbers: Vec<&Anchor> = Vec::new();
            performance
                .beats
                .iter()
                .filter(|beat| beat.line.is_none())
                .for_each(|beat| numbers.extend((!numbers.contains(&&beat.anchor)).then_some(&beat.anchor)));
            if self.options.scene.is_none_or(|only| only == scene.reading.number) {
                let first_new = take.beats.len();
                take.performance.append(performance, take.duration);
                for beat in &mut take.performance.beats[first_new..] {
                    beat.moment =
                        numbers.iter().position(|anchor| **anchor == beat.anchor).map(|index| wordless + index + 1);
                }
                take.duration += performance.scenes[0].end;
                for name in performance.cues.iter().filter_map(|cue| cue.kind.clip()) {
                    if let Some(clip) = self.knowledge.clip(name).filter(|clip| !take.clips.contains_key(&clip.name)) {
                        take.clips.insert(clip.name.clone(), clip.clone());
                    }
                }
                progress(&take);
            }
            wordless += numbers.len();
            played.insert(fingerprint, result);
        }
        self.played = played;
        Ok(take)
    }

    /// Who is seen in the first scene. Their voices are not cast yet.
    pub fn opening_heads(&self) -> Vec<Performer> {
        let scene = self.reading.scenes.get(self.options.scene.map_or(0, |scene| scene - 1));
        let seen =
            scene.into_iter().flat_map(|scene| scene.company.iter().filter(|name| !scene.unseen.contains(*name)));
        seen.filter_map(|name| self.reading.part(name)).map(|part| Performer::new(part, CastVoice::default())).collect()
    }

    fn empty_take(&self, company: &Company) -> Take {
        let performer = |part: &crate::reading::CastMember| Performer::new(part, company.casting[&part.name].clone());
        Take {
            format: FORMAT,
            title: self.script.title.clone(),
            seed: company.seed,
            duration: Millis::ZERO,
            engines: Engines { voice: company.voices.engine, reader: self.reader.kind() },
            cast: self.reading.cast.iter().map(performer).collect(),
            performance: Performance::default(),
            clips: BTreeMap::new(),
            visemes: self.knowledge.visemes.clone(),
        }
    }

    fn direction(&self) -> &Direction {
        &self.saved.direction
    }
}

fn ensure_dialogue(script: &Script) -> Result<()> {
    script
        .warnings
        .iter()
        .find(|warning| warning.message == NO_DIALOGUE)
        .map_or(Ok(()), |problem| Err(problem.clone().into()))
}

fn read(
    script: &Script,
    direction: &Direction,
    options: &Options,
    knowledge: &Knowledge,
    reader: &Reader,
) -> Result<Reading> {
    let count = script.scenes.len();
    if let Some(scene) = options.scene {
        ensure!((1..=count).contains(&scene), "there is no scene {scene}: the script's scenes are 1 to {count}");
    }
    let mut script = std::borrow::Cow::Borrowed(script);
    for (name, changes) in &direction.cast {
        match script.to_mut().cast.iter_mut().find(|(own, _)| same_name(own, name)) {
            Some((_, character)) => *character = changes.or(character),
            None => warn(format!("the direction changes {name}, who is not in the script now; it is kept")),
        }
    }
    let mut reading = Reading::new(&script, knowledge, reader)?;
    for (name, file) in &options.heads {
        let name = reading.name(name)?.to_owned();
        reading.cast.iter_mut().filter(|part| part.name == name).for_each(|part| part.head = Some(file.clone()));
    }
    for file in reading.cast.iter().filter_map(|part| part.head.as_ref()) {
        ensure!(file.is_file(), "there is no head file {}: check its name and folder", file.display());
    }
    Ok(reading)
}
