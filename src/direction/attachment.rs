//! Finds the moment that an anchor names, after the script may have been edited.

use crate::reading::Reading;
use crate::vocabulary::Anchor;
use std::collections::BTreeMap;

/// How alike a reworded line must be to keep its direction.
const LEAST_LIKENESS: f64 = 0.62;

pub struct Attachments<'a> {
    reading: &'a Reading,
    exact: BTreeMap<&'a Anchor, (usize, usize)>,
}

impl<'a> Attachments<'a> {
    pub fn new(reading: &'a Reading) -> Self {
        let scenes = reading.scenes.iter().enumerate();
        let exact = scenes
            .flat_map(|(s, scene)| scene.moments.iter().enumerate().map(move |(m, moment)| (&moment.anchor, (s, m))));
        Self { reading, exact: exact.collect() }
    }

    /// The scene's and the moment's index: of the same words, else of the likest by the same speaker, its own scene first.
    pub fn find(&self, anchor: &Anchor) -> Option<(usize, usize)> {
        let likeness = |other: &Anchor| {
            let at_home = other.scene == anchor.scene && other.visit == anchor.visit;
            let words = strsim::sorensen_dice(&other.text, &anchor.text)
                .max(strsim::normalized_levenshtein(&other.text, &anchor.text));
            // "Yes." in another scene is another line; a long line there has been moved.
            let may_have_moved = words > 0.9 && anchor.text.len() > 15 || !self.has_scene(anchor);
            let score =
                words + 0.2 * f64::from(at_home) - 0.01 * f64::from(other.occurrence.abs_diff(anchor.occurrence));
            (words >= LEAST_LIKENESS && (at_home || may_have_moved)).then_some(score)
        };
        self.exact.get(anchor).copied().or_else(|| {
            let same_speaker = self.exact.iter().filter(|(other, _)| other.speaker == anchor.speaker);
            same_speaker
                .filter_map(|(other, place)| Some((likeness(other)?, *place)))
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .map(|best| best.1)
        })
    }

    fn has_scene(&self, anchor: &Anchor) -> bool {
        self.scene_by_heading(anchor).is_some()
    }

    fn scene_by_heading(&self, anchor: &Anchor) -> Option<usize> {
        self.reading
            .scenes
            .iter()
            .position(|scene| scene.anchor.scene == anchor.scene && scene.anchor.visit == anchor.visit)
    }

    /// The scene of the anchor's line or, if that is gone, of its heading.
    pub fn scene(&self, anchor: &Anchor) -> Option<usize> {
        self.find(anchor)
            .filter(|_| !anchor.text.is_empty())
            .map(|(scene, _)| scene)
            .or_else(|| self.scene_by_heading(anchor))
    }
}
