//! Finds the moment that an entry names, after the script may have been edited.

use super::{Entry, Extent};
use crate::reading::{Moment, Reading, SceneReading};
use crate::vocabulary::{Anchor, LEAST_LIKENESS, likeness};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const LANDMARK_LETTERS: usize = 32;

/// What lay around a moment when it was directed, and tells it from others like it after an edit.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Surroundings {
    /// The opening of the scene's longest line, which tells scenes of one heading apart.
    landmark: String,
    /// Similar lines that were there already, and so are no rewording of this one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lookalikes: Vec<String>,
}

/// A scene's index, and that of a moment in it.
type Position = (usize, usize);

pub struct Attachments<'a> {
    reading: &'a Reading,
    exact: BTreeMap<&'a Anchor, Position>,
}

fn is_in_same_scene(a: &Anchor, b: &Anchor) -> bool {
    a.scene == b.scene && a.visit == b.visit
}

impl<'a> Attachments<'a> {
    pub fn new(reading: &'a Reading) -> Self {
        let scenes = reading.scenes.iter().enumerate();
        let exact = scenes
            .flat_map(|(s, scene)| scene.moments.iter().enumerate().map(move |(m, moment)| (&moment.anchor, (s, m))));
        Self { reading, exact: exact.collect() }
    }

    pub fn surroundings(&self, anchor: &Anchor) -> Surroundings {
        let neighbours = || self.exact.keys().filter(|other| is_in_same_scene(other, anchor));
        let longest = neighbours().map(|other| &other.text).max_by_key(|text| text.len());
        let is_alike = |other: &&&Anchor| {
            **other != anchor
                && other.speaker == anchor.speaker
                && likeness(&other.text, &anchor.text) >= LEAST_LIKENESS
        };
        let mut lookalikes: Vec<String> = neighbours().filter(is_alike).map(|other| other.text.clone()).collect();
        lookalikes.dedup();
        let landmark = longest.into_iter().flat_map(|text| text.chars().take(LANDMARK_LETTERS)).collect();
        Surroundings { landmark, lookalikes }
    }

    /// The anchor with its scene counted afresh, since others of that heading may have come or gone.
    pub fn recounted(&self, anchor: &Anchor, around: &Surroundings) -> Anchor {
        let has_landmark = |scene: &&SceneReading| {
            scene.anchor.scene == anchor.scene
                && !around.landmark.is_empty()
                && scene.moments.iter().any(|moment| moment.anchor.text.starts_with(&around.landmark))
        };
        let visits = self.reading.scenes.iter().filter(has_landmark).map(|scene| scene.anchor.visit);
        let visit = visits.min_by_key(|visit| visit.abs_diff(anchor.visit)).unwrap_or(anchor.visit);
        Anchor { visit, ..anchor.clone() }
    }

    pub fn find(&self, entry: &Entry) -> Option<Position> {
        self.locate(&entry.at, &entry.around)
    }

    /// The first and last moments that an entry's extent reaches.
    pub fn span(&self, entry: &Entry) -> Option<(Position, Position)> {
        match &entry.extent {
            Extent::Moment => self.find(entry).map(|at| (at, at)),
            Extent::Scene => self.scene(entry).map(|scene| ((scene, 0), (scene, usize::MAX))),
            Extent::Until(end) => {
                let (from, to) = self.find(entry).zip(self.locate(end, &entry.around))?;
                Some((from.min(to), from.max(to)))
            }
        }
    }

    /// The scene in which an entry begins, and the moments of it that the entry reaches.
    pub fn reach(&self, entry: &Entry) -> (Option<&'a SceneReading>, &'a [Moment]) {
        let Some((from, to)) = self.span(entry) else {
            return (self.scene(entry).map(|scene| &self.reading.scenes[scene]), &[]);
        };
        let scene = &self.reading.scenes[from.0];
        let end = if to.0 == from.0 { to.1.saturating_add(1) } else { usize::MAX };
        (Some(scene), &scene.moments[from.1..end.min(scene.moments.len())])
    }

    /// The moment of the same words, else the likest by the same speaker, in its own scene first.
    pub fn locate(&self, anchor: &Anchor, around: &Surroundings) -> Option<Position> {
        let anchor = &self.recounted(anchor, around);
        let score = |other: &Anchor| {
            let at_home = is_in_same_scene(other, anchor);
            let words = likeness(&other.text, &anchor.text);
            // "Yes." in another scene is another line; a long line there has been moved.
            let may_have_moved = words > 0.9 && anchor.text.len() > 15 || self.scene_by_heading(anchor).is_none();
            let was_there = around.lookalikes.contains(&other.text) && (at_home || other.text != anchor.text);
            let score =
                words + 0.2 * f64::from(at_home) - 0.01 * f64::from(other.occurrence.abs_diff(anchor.occurrence));
            (words >= LEAST_LIKENESS && (at_home || may_have_moved) && !was_there).then_some(score)
        };
        self.exact.get(anchor).copied().or_else(|| {
            let same_speaker = self.exact.iter().filter(|(other, _)| other.speaker == anchor.speaker);
            let scored = same_speaker.filter_map(|(other, place)| Some((score(other)?, *place)));
            scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
        })
    }

    /// Whether an entry hangs on a moment of the script as it now stands.
    pub fn is_at(&self, entry: &Entry, moment: &Anchor) -> bool {
        match self.exact.get(moment) {
            Some(position) => self.find(entry) == Some(*position),
            None => self.recounted(&entry.at, &entry.around) == *moment,
        }
    }

    fn scene_by_heading(&self, anchor: &Anchor) -> Option<usize> {
        self.reading.scenes.iter().position(|scene| is_in_same_scene(&scene.anchor, anchor))
    }

    /// The scene of the entry's line or, if that is gone, of its heading.
    pub fn scene(&self, entry: &Entry) -> Option<usize> {
        let of_its_line = self.find(entry).filter(|_| !entry.at.text.is_empty()).map(|(scene, _)| scene);
        of_its_line.or_else(|| self.scene_by_heading(&self.recounted(&entry.at, &entry.around)))
    }
}
