//! Reads a script as actors would: who is who, what each line does and to whom, and what happens between lines.

mod accents;
mod action;
mod addressees;
mod ages;
mod analysis;
mod annotation;
mod casting;
mod decors;
mod dressing;
mod encoder;
mod families;
mod filming;
mod full_names;
mod garments;
mod keywords;
mod kinship;
mod lifetime;
mod lines;
mod llm;
mod locale;
mod media;
mod mentions;
mod moment;
mod neural;
mod opening;
mod passage;
mod people;
mod periods;
mod placement;
mod progress;
mod quoting;
mod reader;
mod running;
mod scene;
mod score;
mod sentence_vectors;
mod sexes;
mod stored;
mod story_time;
mod timeline;
mod vectors;

pub use action::Deed;
pub use analysis::objective_in;
pub use annotation::{
    Annotator, CharacterAnnotation, LineAnnotation, ReadScene, SceneAnnotation, SceneText, SpeechText, TurnAnnotation,
};
pub use encoder::WIDTH as SENTENCE_WIDTH;
pub use filming::{FilmNote, FilmRequest, WrittenShot};
pub use lifetime::Age;
pub use llm::{Asked, Improviser, LanguageModel, Unreadable, understand_reply};
pub use locale::Locale;
pub use mentions::pronoun_sex;
pub use moment::{Happening, LONGEST_CHAIN, LineReading, Moment, ReadPlaying, Subtext};
pub use neural::inspect_models;
pub use opening::Carried;
pub use placement::{Landmark, Nearness, Placement};
pub use quoting::{find_quoted, quote_word};
pub use reader::{Reader, ReaderKind};
pub use running::{RunningScene, Surrounding};
pub use stored::{AttachedReading, FreshReading, Known, StoredReading, StoredScene};
pub use vectors::{dot, unit};

use crate::knowledge::{Knowledge, MemoryKind};
use crate::script::{Alias, Character, Prop, Script};
use crate::storage::Problem;
use crate::vocabulary::{
    Anchor, Circumstances, Costume, Dread, Emotion, Feelings, Look, Relation, Sex, Stakes, Term, Theme, Traits,
    normalised, plain_words, suggestion,
};
use anyhow::Result;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

#[derive(Debug, Clone)]
pub struct Reading {
    pub cast: Vec<CastMember>,
    pub aliases: BTreeMap<String, Alias>,
    pub scenes: Vec<SceneReading>,
    /// What the reader made of each scene.
    pub annotations: Vec<ReadScene>,
    pub warnings: Vec<Problem>,
}

/// A character, cast. Its `age`, `look` and `head` are those of its main age: `in_scene` gives a scene's.
#[derive(Debug, Clone)]
pub struct CastMember {
    pub name: String,
    /// The member of the company who plays it.
    pub actor: String,
    pub sex: Sex,
    pub age: f32,
    pub look: Look,
    pub head: Option<PathBuf>,
    /// Never empty. The main one is first.
    pub ages: Vec<Age>,
    /// What it wears for a while in place of its look's outfit, by the scene's number.
    pub changes: BTreeMap<usize, Costume>,
    /// What others may call it: "doctor", "mother".
    pub titles: BTreeSet<String>,
    pub language: String,
    /// One of the knowledge's, if the script names it.
    pub accent: Option<String>,
    pub personality: Traits,
    pub relations: BTreeMap<String, Relation>,
    pub beliefs: Vec<(MemoryKind, Term, f32)>,
    pub written: Character,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct SceneReading {
    pub number: usize,
    pub heading: String,
    pub anchor: Anchor,
    pub circumstances: Circumstances,
    /// The theme, if it was inferred. The writer or the director may have stated another.
    pub guessed_theme: Option<Theme>,
    pub stakes: Stakes,
    /// All who take part, in order of appearance.
    pub company: Vec<String>,
    /// Those who are not there as it opens.
    pub latecomers: BTreeSet<String>,
    /// Those who are only ever a voice.
    pub unseen: BTreeSet<String>,
    /// The one of those who is the user, and stands where the camera does.
    pub viewer: Option<String>,
    pub props: Vec<Prop>,
    pub opening: opening::Opening,
    pub locale: Locale,
    /// The names of the gels that its heading and action call for.
    pub gels: Vec<String>,
    pub aims: BTreeMap<String, Aim>,
    pub moments: Vec<Moment>,
    /// The sentences and clauses of its action lines that nobody plays.
    pub unplayed: Vec<String>,
    pub film_notes: Vec<FilmNote>,
    /// Every sentence of its action lines, for a narrator.
    pub told: Vec<Told>,
}

/// A sentence of action, and where it stands among the scene's moments.
#[derive(Debug, Clone, Serialize)]
pub struct Told {
    pub text: String,
    pub before_moment: usize,
}

/// What a character wants from a scene, and what stands in the way.
#[derive(Debug, Clone, Serialize)]
pub struct Aim {
    /// An index into the knowledge's objectives.
    pub objective: usize,
    pub opponent: Option<String>,
    pub obstacle: String,
    pub written: bool,
    pub fears: Option<Dread>,
    pub hides: Option<Emotion>,
    /// What the situation makes them feel, all through the scene.
    pub standing: Feelings,
}

impl SceneReading {
    pub fn give_to_the_viewer(&mut self, name: &str) {
        self.unseen.insert(name.to_owned());
        self.latecomers.remove(name);
        self.viewer = Some(name.to_owned());
        // What the viewer does with their own body is their affair, and leaves a silence.
        for moment in self.moments.iter_mut().filter(|moment| moment.agents.iter().any(|agent| agent == name)) {
            if let Happening::Line(line) = &mut moment.kind {
                line.turns.iter_mut().for_each(|(_, turn)| turn.does = None);
                moment.meaning.does = None;
            } else {
                moment.agents.retain(|agent| agent != name);
            }
            if moment.agents.is_empty() && !matches!(moment.kind, Happening::Event(_)) {
                *moment = Moment::wordless(
                    moment.anchor.clone(),
                    moment.text.clone(),
                    Happening::Deed,
                    crate::vocabulary::Act::Inform,
                );
            }
        }
    }
}

impl Reading {
    /// A cast with no scenes.
    pub fn of_cast(cast: Vec<CastMember>) -> Self {
        Self { cast, aliases: BTreeMap::new(), scenes: Vec::new(), annotations: Vec::new(), warnings: Vec::new() }
    }

    /// Reads every scene with the one reader.
    pub fn new(script: &Script, knowledge: &Knowledge, reader: &Reader) -> Result<Self> {
        let texts = SceneText::all(script, knowledge);
        reader.annotator.prepare(&texts, knowledge)?;
        let mut story = Vec::new();
        for text in texts {
            let annotation = reader.annotator.annotate(&text, &story, knowledge)?;
            story.push(ReadScene { text, annotation });
        }
        Self::from_annotations(script, story, knowledge, reader)
    }

    /// `story` has an annotation for each scene. The reader is left only the subtexts that the writer gives.
    pub fn from_annotations(
        script: &Script,
        story: Vec<ReadScene>,
        knowledge: &Knowledge,
        reader: &Reader,
    ) -> Result<Self> {
        let names = mentions::Names::of(script, knowledge);
        let passages = passage::Passage::all(script, &names, knowledge);
        let mut people = people::People::of(script, &passages, &names, knowledge);
        let mut reading = Self {
            cast: casting::cast(script, &mut people, knowledge)?,
            aliases: script.aliases.clone(),
            scenes: Vec::new(),
            annotations: Vec::new(),
            warnings: script.warnings.clone(),
        };
        let mut accents = accents::accents(script, &passages, knowledge);
        for part in &mut reading.cast {
            part.accent = accents.remove(&part.name);
        }
        kinship::relate(&mut reading, &people.ties);
        scene::check_set(script, knowledge, &reading)?;
        for (index, (written, read)) in script.scenes.iter().zip(story).enumerate() {
            let context = scene::SceneContext { script, knowledge, reader, names: &names, reading: &reading };
            let (scene, warnings) = context.read(index + 1, written, &read.annotation)?;
            reading.scenes.push(scene);
            reading.annotations.push(read);
            reading.warnings.extend(warnings);
        }
        locale::locate(&mut reading.scenes, &script.scenes, &people.period_signs, knowledge);
        reading.warnings.extend(script.missing_files());
        let addressed = kinship::addressed(&reading, knowledge);
        kinship::relate(&mut reading, &addressed);
        if let Some(score) = &script.score {
            score::read(score, script, knowledge, &mut reading);
        }
        Ok(reading)
    }

    pub fn part(&self, name: &str) -> Option<&CastMember> {
        let name = name.trim().to_uppercase();
        let name = self.aliases.get(&name).map_or(&name, |alias| &alias.of);
        self.cast.iter().find(|part| part.name == *name)
    }

    /// A character's name as the script has it, from any word that is theirs alone, or an error that says who there is.
    pub fn name(&self, name: &str) -> Result<&str> {
        let unknown = || anyhow::anyhow!("the script has no character {name}: {}", self.nearest_name(name));
        let mut by_a_word = self.cast.iter().filter(|part| plain_words(&part.name).contains(&normalised(name)));
        let only_one = by_a_word.next().filter(|_| by_a_word.next().is_none());
        Ok(&self.part(name).or(only_one).ok_or_else(unknown)?.name)
    }

    fn nearest_name(&self, name: &str) -> String {
        suggestion(name, self.cast.iter().map(|part| &part.name))
    }

    pub fn lines(&self) -> impl Iterator<Item = (&SceneReading, &Moment, &LineReading)> {
        self.scenes
            .iter()
            .flat_map(|scene| scene.moments.iter().filter_map(move |moment| Some((scene, moment, moment.line()?))))
    }
}
