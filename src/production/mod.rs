//! One open script with its direction: rehearse it, direct it, teach from it. The command line and the overlay both use this.

mod accepting;
mod annotating;
mod authoring;
mod barking;
mod cast_file;
mod consulting;
mod correcting;
mod directing;
mod engines;
mod explanation;
mod history;
mod importing;
mod plain_beliefs;
mod recasting;
mod rehearsing;
mod samples;
mod soundtrack;
mod takes;
mod teaching;
mod user_knowledge;
mod verdicts;

pub use accepting::Acceptance;
pub use barking::Bark;
pub use cast_file::as_character;
pub use correcting::store_reading;
pub use directing::BeatNumber;
pub use engines::audition;
pub use explanation::{explain, explain_gesture};
pub use history::SavedDirection;
pub use importing::{HEAD_EXTENSIONS, PICTURE_EXTENSIONS, SOUND_EXTENSIONS};
pub use plain_beliefs::{belief_in_words, cause_in_words};
pub use rehearsing::add_what_it_names;
pub use samples::{SAMPLES, begin_script};
pub use soundtrack::{Soundtrack, sample_at};
pub use user_knowledge::{actor_path, actor_text, user_knowledge};

use crate::direction::{Attachments, Direction};
use crate::knowledge::{Knowledge, RuleSet};
use crate::reading::{Reader, ReaderKind, Reading};
use crate::rehearsal::{Company, USUAL_THRESHOLD};
use crate::script::{NO_DIALOGUE, Route, Script};
use crate::storage::{Folders, Source, warn, within};
use crate::take::{Performer, Take};
use crate::vocabulary::BodyForm;
use crate::voice::{VoiceEngine, Voices};
use annotating::{Annotating, Provenance};
use anyhow::{Result, ensure};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use user_knowledge::knowledge_for;

const DEMO: &str = include_str!("../../scenes/dishes.fountain");

/// How a script is to be performed. What is left unset comes from its direction file, and then from the defaults.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// That scene alone, counted from 1.
    pub scene: Option<usize>,
    pub seed: Option<u64>,
    pub voice: Option<VoiceEngine>,
    /// It reads whatever it has not stored itself, in place of another reader's stored reading.
    pub reader: Option<ReaderKind>,
    /// It reads only what has no stored reading.
    pub local_reader: Option<ReaderKind>,
    /// A voice reads headings and action aloud.
    pub narrator: bool,
    /// No title, heading or unplayed action is shown, or given time.
    pub no_captions: bool,
    /// Rooms, doors and props are not heard.
    pub no_set_sounds: bool,
    /// Never download, or send the script anywhere.
    pub offline: bool,
    /// Characters' names, each with a glTF or VRM file.
    pub heads: Vec<(String, PathBuf)>,
    /// Words of a heading, or none for every scene, each with a kind of set, a picture or a model.
    pub sets: Vec<(String, PathBuf)>,
    pub body: Option<BodyForm>,
    /// Folders of more acting knowledge.
    pub knowledge: Vec<PathBuf>,
    /// The character whom the user plays. The others play to the camera.
    pub me: Option<String>,
    /// How many times as fast as usual all is said, at the same pitch.
    pub speed: Option<f32>,
    /// The way through a script that branches.
    pub route: Route,
    pub folders: Folders,
}

pub struct Production {
    pub options: Options,
    pub script: Script,
    pub knowledge: Arc<Knowledge>,
    pub reading: Arc<Reading>,
    pub saved: SavedDirection,
    /// The file that the script came from. One given as text has no direction file.
    path: Option<PathBuf>,
    /// The local reader, which is never a language model.
    reader: Reader,
    provenance: Provenance,
    cast_voices: Option<engines::VoiceCasting>,
    played: rehearsing::PlayedScenes,
    /// The rules of the home folder that are in `knowledge`.
    own_rule_sets: Vec<RuleSet>,
    history: history::History,
}

impl Production {
    pub fn open(path: &Path, options: Options) -> Result<Self> {
        let route = options.route.clone();
        Self::new(|| open_script(path, &route), Some(path.to_owned()), options)
    }

    /// A script that is in no file, and so has no direction.
    pub fn of_script(script: Script, options: Options) -> Result<Self> {
        Self::new(|| Ok(script), None, options)
    }

    /// A script given as text, in the format that `name`'s extension says.
    pub fn from_text(name: &str, text: &str, options: Options) -> Result<Self> {
        Self::new(|| Script::parse(Source::decode(Path::new(name), text.as_bytes())?), None, options)
    }

    pub fn demo(options: Options) -> Result<Self> {
        Self::from_text("dishes.fountain", DEMO, options)
    }

    fn new(parse: impl FnOnce() -> Result<Script>, path: Option<PathBuf>, options: Options) -> Result<Self> {
        let load_the_rest = || {
            let saved = SavedDirection::load(path.as_deref(), &options.folders)?;
            anyhow::Ok((knowledge_for(&options, path.as_deref(), &saved.direction)?, saved))
        };
        let (script, loaded) = std::thread::scope(|scope| {
            let loading = scope.spawn(load_the_rest);
            (parse(), loading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let script = script?;
        let ((knowledge, own_rule_sets), saved) = loaded?;
        let reader = engines::reader(&options, path.as_deref(), &saved.direction)?;
        let (reading, provenance) = read(&script, path.as_deref(), &saved.direction, &options, &knowledge, &reader)?;
        Ok(Self {
            options,
            script,
            knowledge: Arc::new(knowledge),
            own_rule_sets,
            reading: Arc::new(reading),
            provenance,
            saved,
            path,
            reader,
            cast_voices: None,
            played: rehearsing::PlayedScenes::default(),
            history: history::History::default(),
        })
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn reader(&self) -> &Reader {
        &self.reader
    }

    /// Reads the script again, with another reader from now on.
    pub fn read_with(&mut self, reader: Reader) -> Result<()> {
        let (reading, provenance) =
            read(&self.script, self.path(), self.direction(), &self.options, &self.knowledge, &reader)?;
        self.recast(reading, provenance);
        self.reader = reader;
        Ok(())
    }

    /// Plays a script that branches with these choices, and after them the usual ones.
    pub fn take_the_way(&mut self, choices: Vec<usize>) -> Result<()> {
        let before = std::mem::replace(&mut self.options.route.choices, choices);
        let voices = self.cast_voices.clone();
        let reloaded = match self.path {
            Some(_) => self.reload(),
            None => {
                let source = self.script.source.clone();
                Script::decode_along(&source.path, source.text.as_bytes(), &self.options.route)
                    .and_then(|it| self.replace_script(it))
            }
        };
        self.cast_voices = voices.filter(|it| self.reading.cast.iter().all(|part| it.casting.contains_key(&part.name)));
        reloaded.inspect_err(|_| self.options.route.choices = before)
    }

    /// Puts another script in the place of one that is in no file. The folder's cast file is laid over it.
    pub fn replace_script(&mut self, mut script: Script) -> Result<()> {
        cast_file::apply(&mut script)?;
        let (reading, provenance) =
            read(&script, None, self.direction(), &self.options, &self.knowledge, &self.reader)?;
        self.script = script;
        self.recast(reading, provenance);
        Ok(())
    }

    /// Reads the script, the direction and the knowledge again. After a mistake, all stays as it was.
    pub fn reload(&mut self) -> Result<()> {
        let script = self
            .path
            .as_deref()
            .map_or_else(|| Ok(self.script.clone()), |path| open_script(path, &self.options.route))?;
        ensure_dialogue(&script)?;
        let saved = if self.path.is_some() {
            SavedDirection::load(self.path(), &self.options.folders)?
        } else {
            self.saved.clone()
        };
        let (knowledge, own_rule_sets) = knowledge_for(&self.options, self.path(), &saved.direction)?;
        let (reading, provenance) =
            read(&script, self.path(), &saved.direction, &self.options, &knowledge, &self.reader)?;
        self.script = script;
        self.knowledge = Arc::new(knowledge);
        self.own_rule_sets = own_rule_sets;
        self.saved = saved;
        self.recast(reading, provenance);
        Ok(())
    }

    /// Reads the script that is open again, with its stored reading as that is now.
    fn read_again(&self, direction: &Direction) -> Result<(Reading, Provenance)> {
        read(&self.script, self.path(), direction, &self.options, &self.knowledge, &self.reader)
    }

    fn recast(&mut self, reading: Reading, provenance: Provenance) {
        self.provenance = provenance;
        self.reading = Arc::new(reading);
        self.cast_voices = None;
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

    pub fn company(&mut self) -> Result<Company> {
        let cast = self.cast_voices.take().map_or_else(|| engines::voices(self), Ok)?;
        let engines::VoiceCasting { voices, casting, narrator } = self.cast_voices.insert(cast).clone();
        Ok(Company {
            knowledge: self.knowledge.clone(),
            reading: self.reading.clone(),
            voices,
            casting,
            narrator: narrator.filter(|_| self.options.narrator),
            captions: !self.options.no_captions,
            pronounce: self.script.pronounce.clone(),
            folder: self.script.folder.clone(),
            seed: self.seed(),
            threshold: self.threshold(),
            busts: self.busts(),
            speed: self.options.speed.unwrap_or(1.0),
        })
    }

    pub fn soundtrack(&mut self, take: Arc<Take>) -> Result<Soundtrack> {
        Ok(Soundtrack::new(take, self.voices()?))
    }

    /// The entries of the direction that apply to nothing in the script as it now stands.
    pub fn lost_entries(&self) -> Vec<usize> {
        self.directed().1
    }

    /// A warning for each entry that applies to nothing, or perhaps not where it was meant to.
    pub fn direction_warnings(&self) -> Vec<String> {
        self.warnings_given(&self.lost_entries())
    }

    fn warnings_given(&self, lost: &[usize]) -> Vec<String> {
        let attachments = Attachments::new(&self.reading);
        let mut warnings = Vec::new();
        for (index, entry) in self.direction().entries.iter().enumerate() {
            let name = || format!("the direction {} for “{}”", entry.what, entry.at.text);
            if entry.around.id.as_ref().is_some_and(|id| self.script.form.has_branch_with(id)) {
                continue;
            } else if lost.binary_search(&index).is_ok() {
                warnings.push(format!("{} applies to nothing in the script now; it is kept", name()));
            } else if let Some(remark) = attachments.remark(entry) {
                warnings.push(format!("{}: {remark}", name()));
            }
        }
        warnings
    }

    pub fn take(&mut self) -> Result<Take> {
        self.rehearse(|_| {})
    }

    /// The take of every scene with captions and no narrator or user in it, whatever the options say.
    fn whole_take(&mut self) -> Result<Take> {
        let scene = self.options.scene.take();
        let narrator = std::mem::take(&mut self.options.narrator);
        let no_captions = std::mem::take(&mut self.options.no_captions);
        let me = self.options.me.take();
        let speed = self.options.speed.take();
        let take = self.take();
        self.options.me = me;
        self.options.speed = speed;
        self.options.no_captions = no_captions;
        self.options.scene = scene;
        self.options.narrator = narrator;
        take
    }

    /// Who is seen in the first scene. Their voices are not cast yet.
    pub fn opening_heads(&self) -> Vec<Performer> {
        let number = self.options.scene.unwrap_or(1);
        let scene = self.reading.scenes.get(number - 1);
        let seen =
            scene.into_iter().flat_map(|scene| scene.company.iter().filter(|name| !scene.unseen.contains(*name)));
        seen.filter_map(|name| self.reading.part(name))
            .map(|part| Performer::new(part, &[], &self.reading, self.body_form(), &self.knowledge).in_scene(number))
            .collect()
    }

    /// The characters who, at any age, have nothing below the chest.
    fn busts(&self) -> BTreeSet<String> {
        let cast = self.reading.cast.iter();
        let cast = cast.map(|part| Performer::new(part, &[], &self.reading, self.body_form(), &self.knowledge));
        cast.filter(|it| !it.at_each_age().iter().all(Performer::has_body)).map(|it| it.name).collect()
    }

    pub fn body_form(&self) -> BodyForm {
        self.options.body.or(self.direction().body).unwrap_or_default()
    }

    fn direction(&self) -> &Direction {
        &self.saved.direction
    }
}

fn open_script(path: &Path, route: &Route) -> Result<Script> {
    let mut script = Script::open_along(path, route)?;
    cast_file::apply(&mut script)?;
    Ok(script)
}

fn ensure_dialogue(script: &Script) -> Result<()> {
    script
        .warnings
        .iter()
        .find(|warning| warning.message == NO_DIALOGUE)
        .map_or(Ok(()), |problem| Err(problem.clone().into()))
}

fn ensure_scene(script: &Script, options: &Options) -> Result<()> {
    let count = script.scenes.len();
    if let Some(scene) = options.scene {
        ensure!((1..=count).contains(&scene), "there is no scene {scene}: the script's scenes are 1 to {count}");
    }
    Ok(())
}

fn read(
    script: &Script,
    path: Option<&Path>,
    direction: &Direction,
    options: &Options,
    knowledge: &Knowledge,
    reader: &Reader,
) -> Result<(Reading, Provenance)> {
    ensure_scene(script, options)?;
    let (story, provenance) = Annotating::new(script, path, options, knowledge, reader).read()?;
    if direction.reader == Some(ReaderKind::Llm)
        && options.reader.is_none()
        && !provenance.readers.contains(&ReaderKind::Llm)
    {
        warn(
            "this take was accepted with a language model's reading, which is not here, so it is read locally: put its .reading.ron file beside the script",
        );
    }
    let mut script = std::borrow::Cow::Borrowed(script);
    for (name, changes) in &direction.cast {
        if !script.to_mut().change_character(name, changes) {
            warn(format!("the direction changes {name}, who is not in the script now; it is kept"));
        }
    }
    let mut reading = Reading::from_annotations(&script, story, knowledge, reader)?;
    for (name, file) in &options.heads {
        reading.give_head(name, file)?;
    }
    for (heading, file) in &direction.sets {
        let given = within(&script.folder, file).and_then(|file| reading.give_set(heading, &file, knowledge));
        given.unwrap_or_else(|error| warn(format!("the set {file} is not used, and is kept: {error:#}")));
    }
    for (words, set) in &options.sets {
        reading.give_set(words, set, knowledge)?;
    }
    for file in reading.head_files() {
        ensure!(file.is_file(), "there is no head file {}: check its name and folder", file.display());
    }
    Ok((reading, provenance))
}
