//! The mistakes in a stored reading that its syntax does not show, each with its place in the file.

use super::StoredReading;
use super::line::StoredLine;
use super::scene::text_checksum;
use crate::knowledge::Knowledge;
use crate::reading::annotation::{CharacterAnnotation, SceneText};
use crate::reading::quoting::find_quoted;
use crate::storage::{Problem, Source, warn};
use crate::vocabulary::{Weights, same_name, suggestion};
use ron::value::RawValue;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

/// The names that a reading may use.
pub struct Known<'a> {
    pub cast: Vec<String>,
    pub knowledge: &'a Knowledge,
}

impl Known<'_> {
    pub(super) fn name(&self, written: &str) -> Option<String> {
        let exact = self.cast.iter().find(|name| *name == written);
        exact.or_else(|| self.cast.iter().find(|name| same_name(name, written))).cloned()
    }

    fn objectives(&self) -> impl Iterator<Item = &String> {
        self.knowledge.objectives.iter().map(|objective| &objective.name)
    }

    /// Without an objective that is not known.
    pub(super) fn character(&self, read: &CharacterAnnotation) -> CharacterAnnotation {
        CharacterAnnotation { wants: read.wants.as_ref().and_then(|wants| self.objective(wants)), ..read.clone() }
    }

    fn objective(&self, written: &str) -> Option<String> {
        self.objectives().find(|name| same_name(name, written)).cloned()
    }

    fn check_name(&self, name: &str) -> Result<(), Mistake> {
        let unknown = || Mistake::at(name, format!("{name:?} is not in the cast"), suggestion(name, &self.cast));
        self.name(name).map(drop).ok_or_else(unknown)
    }

    fn check_character(&self, name: &str, read: &CharacterAnnotation) -> Result<(), Mistake> {
        self.check_name(name)?;
        match read.wants.as_ref().filter(|wants| self.objective(wants).is_none()) {
            Some(wants) => Err(Mistake::at(
                wants,
                format!("there is no objective {wants:?}"),
                suggestion(wants, self.objectives()),
            )),
            None => Ok(()),
        }
    }
}

struct Mistake {
    /// What to point at within its entry.
    near: String,
    message: String,
    advice: String,
}

impl Mistake {
    /// A mistake in a string.
    fn at(string: &str, message: String, advice: impl Into<String>) -> Self {
        Self { near: format!("\"{string}\""), message, advice: advice.into() }
    }
}

#[derive(Clone, Copy)]
enum Entry<'a> {
    Character(&'a str),
    /// Cut lines are counted after the others.
    Line(usize),
}

pub(super) fn check(
    reading: &StoredReading,
    source: &Source,
    texts: &[SceneText],
    known: &Known,
) -> Result<(), Problem> {
    let current: BTreeSet<String> = texts.iter().map(text_checksum).collect();
    for (index, scene) in reading.scenes.iter().enumerate() {
        let problem = |entry, mistake| locate(source, index, entry, mistake);
        let corrected = scene.corrected();
        // Only a person's names are checked: a reader's were right when it wrote them.
        let mut unknown = Vec::new();
        for (name, read) in &scene.characters {
            check_degrees(&read.feels).map_err(|mistake| problem(Entry::Character(name), mistake))?;
            if corrected.characters.contains(name) {
                unknown
                    .extend(known.check_character(name, read).err().map(|mistake| (Entry::Character(name), mistake)));
            }
        }
        for (number, line) in scene.lines.iter().chain(&scene.cut).enumerate() {
            check_line(line).map_err(|mistake| problem(Entry::Line(number), mistake))?;
            if corrected.lines.get(number) == Some(&true) {
                let mistakes = line.to.iter().flatten().filter_map(|name| known.check_name(name).err());
                unknown.extend(mistakes.map(|mistake| (Entry::Line(number), mistake)));
            }
        }
        for (entry, mistake) in unknown {
            if current.contains(&scene.text_checksum) {
                return Err(problem(entry, mistake));
            }
            // An edit to the scene may have renamed somebody, which must not stop the script from playing.
            warn(format!("{}: {}, so that correction is left out", source.path.display(), mistake.message));
        }
    }
    Ok(())
}

fn check_line(line: &StoredLine) -> Result<(), Mistake> {
    check_degrees(&line.acts)?;
    check_degrees(&line.feels)?;
    check_degree("sure", line.sure.unwrap_or(1.0))?;
    if line.acts.peak() < super::line::LEAST_WEIGHT {
        let advice = "give it one, such as {inform: 1.0}".to_owned();
        return Err(Mistake { near: "acts:".to_owned(), message: "this line has no act".to_owned(), advice });
    }
    for quote in line.stress.iter().chain(line.turns.iter().map(|turn| &turn.at)) {
        if find_quoted(&line.says, quote).is_none() {
            let advice = "copy a word from `says`; \"no#2\" is the second \"no\"";
            return Err(Mistake::at(quote, format!("the line does not say {quote:?}"), advice));
        }
    }
    Ok(())
}

fn check_degrees<K: Ord + Copy + ToString>(weights: &Weights<K>) -> Result<(), Mistake> {
    for (name, degree) in weights.iter() {
        check_degree(&name.to_string(), degree)?;
    }
    Ok(())
}

fn check_degree(name: &str, degree: f32) -> Result<(), Mistake> {
    if (0.0..=1.0).contains(&degree) {
        return Ok(());
    }
    let message = format!("`{name}` cannot be {degree}");
    Err(Mistake { near: format!("{name}:"), message, advice: "give a number from 0 to 1".to_owned() })
}

/// The file again, with each entry left as the text that it is, which tells where it stands.
#[derive(Deserialize)]
#[serde(rename = "StoredReading")]
struct Outline<'a> {
    #[serde(borrow)]
    scenes: Vec<SceneOutline<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename = "StoredScene")]
struct SceneOutline<'a> {
    #[serde(borrow)]
    characters: BTreeMap<String, &'a RawValue>,
    #[serde(borrow)]
    lines: Vec<&'a RawValue>,
    #[serde(borrow)]
    cut: Vec<&'a RawValue>,
}

fn locate(source: &Source, scene: usize, entry: Entry, mistake: Mistake) -> Problem {
    let span = || {
        let outline: Outline = ron::from_str(&source.text).ok()?;
        let scene = outline.scenes.get(scene)?;
        let written = match entry {
            Entry::Character(name) => scene.characters.get(name)?,
            Entry::Line(number) => scene.lines.iter().chain(&scene.cut).nth(number)?,
        };
        let written = written.get_ron().trim_start();
        let start = written.as_ptr().addr().checked_sub(source.text.as_ptr().addr())?;
        // The last is taken, since the line's own words come first and could hold anything.
        Some(match written.rfind(&mistake.near) {
            Some(within) => start + within..start + within + mistake.near.len(),
            None => start..start + 1,
        })
    };
    source.problem(span().unwrap_or(0..0), &mistake.message, &mistake.advice)
}
