//! Finds the moment that an entry names, after the script may have been edited.

use super::neighbours::{Neighbours, mark_of};
use super::repeats::{Elsewhere, Position, Standing};
use super::{Entry, Extent};
use crate::reading::{Moment, Reading, SceneReading};
use crate::vocabulary::{Anchor, LEAST_LIKENESS, likeness};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const LANDMARK_LETTERS: usize = 32;
/// "Yes." in another scene is another line; a line of more letters than this has been moved.
const TELLING_LETTERS: usize = 15;
/// How alike a line must be to be known again in another scene.
const LEAST_LIKENESS_AWAY: f64 = 0.9;
/// What it adds to a rewording's likeness to be in the line's own scene, and to fit its neighbours by one point.
const WORTH_OF_HOME: f64 = 0.2;
const WORTH_OF_NEIGHBOURS: f64 = 0.05;
const COST_OF_AN_OCCURRENCE: f64 = 0.01;

/// What lay around a moment when it was directed, and tells it from others like it after an edit.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Surroundings {
    /// The line's own ID, which outweighs all the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The opening of the scene's longest line, which tells scenes of one heading apart.
    landmark: String,
    /// Similar lines that were there already, and so are no rewording of this one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lookalikes: Vec<String>,
    /// Without it, repeats of a line are told apart by counting them.
    #[serde(skip_serializing_if = "Option::is_none")]
    standing: Option<Standing>,
    /// Those of the moment at which the entry's range ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<Box<Surroundings>>,
}

/// Where a moment is now.
#[derive(Clone, Copy)]
struct Found {
    at: Position,
    /// It may be another line of the same words.
    is_doubtful: bool,
}

impl Found {
    fn surely(at: Position) -> Self {
        Self { at, is_doubtful: false }
    }
}

pub struct Attachments<'a> {
    reading: &'a Reading,
    exact: BTreeMap<&'a Anchor, Position>,
    by_id: BTreeMap<&'a str, Position>,
    /// The places of each text, in order.
    by_text: BTreeMap<&'a str, Vec<Position>>,
}

fn is_in_same_scene(a: &Anchor, b: &Anchor) -> bool {
    a.scene == b.scene && a.visit == b.visit
}

impl<'a> Attachments<'a> {
    pub fn new(reading: &'a Reading) -> Self {
        let mut attachments =
            Self { reading, exact: BTreeMap::new(), by_id: BTreeMap::new(), by_text: BTreeMap::new() };
        for (scene_index, scene) in reading.scenes.iter().enumerate() {
            for (index, moment @ Moment { anchor, .. }) in scene.moments.iter().enumerate() {
                if let Some(id) = moment.id() {
                    attachments.by_id.entry(id).or_insert((scene_index, index));
                }
                attachments.exact.insert(anchor, (scene_index, index));
                attachments.by_text.entry(&anchor.text).or_default().push((scene_index, index));
            }
        }
        attachments
    }

    pub fn moment(&self, (scene, index): Position) -> &'a Moment {
        &self.reading.scenes[scene].moments[index]
    }

    /// Every place with an anchor's speaker and words.
    fn repeats_of(&self, anchor: &Anchor) -> Vec<Position> {
        let places = self.by_text.get(anchor.text.as_str()).into_iter().flatten().copied();
        places.filter(|place| self.moment(*place).anchor.speaker == anchor.speaker).collect()
    }

    fn standing(&self, anchor: &Anchor) -> Option<Standing> {
        Some(Standing::of(self.reading, *self.exact.get(anchor)?, &self.repeats_of(anchor)))
    }

    fn around(&self, anchor: &Anchor) -> Surroundings {
        let scene = self.scene_by_heading(anchor).map_or(&[][..], |scene| &self.reading.scenes[scene].moments);
        let others = || scene.iter().map(|moment| &moment.anchor);
        let longest = others().map(|other| &other.text).max_by_key(|text| text.len());
        let is_alike = |other: &&Anchor| {
            *other != anchor && other.speaker == anchor.speaker && likeness(&other.text, &anchor.text) >= LEAST_LIKENESS
        };
        let mut lookalikes: Vec<String> = others().filter(is_alike).map(|other| other.text.clone()).collect();
        lookalikes.sort();
        lookalikes.dedup();
        let landmark = longest.into_iter().flat_map(|text| text.chars().take(LANDMARK_LETTERS)).collect();
        let id = self.exact.get(anchor).and_then(|place| self.moment(*place).id()).map(str::to_owned);
        Surroundings { id, landmark, lookalikes, standing: self.standing(anchor), end: None }
    }

    /// The surroundings of an entry that is given now.
    pub fn surroundings(&self, entry: &Entry) -> Surroundings {
        let end = if let Extent::Until(end) = &entry.extent { Some(Box::new(self.around(end))) } else { None };
        Surroundings { end, ..self.around(&entry.at) }
    }

    /// Gives an entry that has no neighbours on record those that it has now, so that the next edit cannot move it.
    pub fn complete(&self, entry: &mut Entry) {
        if let Extent::Until(end) = &entry.extent
            && entry.around.end.is_none()
            && self.locate_end(entry, end).is_some_and(|found| self.moment(found.at).anchor == *end)
        {
            entry.around.end = Some(Box::new(self.around(end)));
        }
        if entry.around.standing.is_none() {
            entry.around.standing = self.standing(&self.recounted(&entry.at, &entry.around));
        }
    }

    fn scenes_with_landmark<'s>(&'s self, around: &'s Surroundings) -> impl Iterator<Item = usize> + 's {
        let landmark = around.landmark.as_str();
        let begins_so = move |(text, _): &(&&str, _)| !landmark.is_empty() && text.starts_with(landmark);
        let texts = self.by_text.range::<str, _>((std::ops::Bound::Included(landmark), std::ops::Bound::Unbounded));
        texts.take_while(begins_so).flat_map(|(_, places): (_, &Vec<Position>)| places).map(|(scene, _)| *scene)
    }

    /// The anchor with its scene counted afresh, since others of that heading may have come or gone.
    pub fn recounted(&self, anchor: &Anchor, around: &Surroundings) -> Anchor {
        let scenes = self.scenes_with_landmark(around).map(|scene| &self.reading.scenes[scene].anchor);
        let visits = scenes.filter(|scene| scene.scene == anchor.scene).map(|scene| scene.visit);
        let visit = visits.min_by_key(|visit| (visit.abs_diff(anchor.visit), *visit)).unwrap_or(anchor.visit);
        Anchor { visit, ..anchor.clone() }
    }

    pub fn find(&self, entry: &Entry) -> Option<Position> {
        self.locate(&entry.at, &entry.around).map(|found| found.at)
    }

    /// The moment at which an entry is shown and cleared: its own or, if that is gone, the first that it still reaches.
    pub fn home_of(&self, entry: &Entry) -> Option<Position> {
        self.find(entry).or_else(|| self.span(entry).map(|(first, _)| first))
    }

    /// The first and last moments that an entry's extent reaches.
    pub fn span(&self, entry: &Entry) -> Option<(Position, Position)> {
        match &entry.extent {
            Extent::Moment => self.find(entry).map(|at| (at, at)),
            Extent::Scene => self.scene(entry).map(|scene| ((scene, 0), (scene, usize::MAX))),
            Extent::Until(end) => self.range(entry, end),
        }
    }

    fn locate_end(&self, entry: &Entry, end: &Anchor) -> Option<Found> {
        let counted = || Surroundings { standing: None, ..entry.around.clone() };
        self.locate(end, &entry.around.end.as_deref().cloned().unwrap_or_else(counted))
    }

    /// A range whose first or last line was cut holds for what is left of it.
    fn range(&self, entry: &Entry, end: &Anchor) -> Option<(Position, Position)> {
        // Each end is the stretch that its moment takes up, which is empty where it was cut.
        let filled = |(scene, index): Position| (scene, index)..(scene, index + 1);
        let empty = |gap: Position| gap..gap;
        let first = self.find(entry).map(filled).or_else(|| self.gap(&entry.at, &entry.around).map(empty))?;
        let last = match self.locate_end(entry, end) {
            Some(found) => filled(found.at),
            None => {
                let gap = entry.around.end.as_ref().and_then(|around| self.gap(end, around));
                let scene = self.scene_by_heading(end).unwrap_or(0).max(first.start.0);
                // With nothing to say where it ended, a range whose first line is gone too is lost.
                let scene_end = (!first.is_empty()).then(|| (scene, self.reading.scenes[scene].moments.len()));
                empty(gap.or(scene_end)?)
            }
        };
        let mut from = first.start.min(last.start);
        while from.1 >= self.reading.scenes.get(from.0)?.moments.len() {
            from = (from.0 + 1, 0);
        }
        let mut beyond = first.end.max(last.end);
        while beyond.1 == 0 {
            let scene = beyond.0.checked_sub(1)?;
            beyond = (scene, self.reading.scenes[scene].moments.len());
        }
        (from < beyond).then_some((from, (beyond.0, beyond.1 - 1)))
    }

    /// Where a moment that was cut used to be, as the position of the one that came after it.
    fn gap(&self, anchor: &Anchor, around: &Surroundings) -> Option<Position> {
        let neighbours = &around.standing.as_ref()?.neighbours;
        let scene = self.own_scene(&self.recounted(anchor, around), around)?;
        let moments = &self.reading.scenes[scene].moments;
        let score_of = |index: usize| {
            let fit = neighbours.fit(&Neighbours::between(&moments[..index], &moments[index..]), mark_of(&anchor.text));
            fit.is_supported.then_some((fit.score, index))
        };
        let best = (0..=moments.len()).filter_map(score_of).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, index)| (scene, index))
    }

    /// What the director should know of an entry that applies, and perhaps not where it was meant to.
    pub fn remark(&self, entry: &Entry) -> Option<String> {
        let own = self.locate(&entry.at, &entry.around);
        if let Extent::Until(end) = &entry.extent {
            let (from, to) = self.range(entry, end)?;
            let gone = [own.is_none().then_some(&entry.at), self.locate_end(entry, end).is_none().then_some(end)];
            if let Some(gone) = gone.into_iter().flatten().next() {
                let [first, last] = [from, to].map(|place| &self.moment(place).anchor.text);
                let gone = &gone.text;
                return Some(format!("“{gone}” is gone from its range, so it holds from “{first}” until “{last}”"));
            }
        }
        let is_doubtful = entry.extent != Extent::Scene && own?.is_doubtful;
        is_doubtful.then(|| "its line now stands among other lines, so check that it is the one you meant".to_owned())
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
    fn locate(&self, anchor: &Anchor, around: &Surroundings) -> Option<Found> {
        if let Some(id) = around.id.as_deref().filter(|_| !self.by_id.is_empty()) {
            // A joint cue's speakers share an ID, and a dialogue may come round to a line again.
            let own = self.exact.get(anchor).filter(|place| self.moment(**place).id() == Some(id));
            return own.or(self.by_id.get(id)).copied().map(Found::surely);
        }
        let anchor = &self.recounted(anchor, around);
        let same = match &around.standing {
            Some(standing) => self.same_words(anchor, around, standing),
            None => self.exact.get(anchor).copied().map(Found::surely),
        };
        same.or_else(|| self.likest(anchor, around).map(Found::surely))
    }

    /// The scene of an anchor's heading or, if that was renamed, of its landmark.
    fn own_scene(&self, anchor: &Anchor, around: &Surroundings) -> Option<usize> {
        let is_telling = around.landmark.len() > TELLING_LETTERS;
        self.scene_by_heading(anchor).or_else(|| self.scenes_with_landmark(around).next().filter(|_| is_telling))
    }

    fn same_words(&self, anchor: &Anchor, around: &Surroundings, standing: &Standing) -> Option<Found> {
        let scene = self.own_scene(anchor, around);
        let (at_home, away): (Vec<Position>, Vec<Position>) =
            self.repeats_of(anchor).into_iter().partition(|place| Some(place.0) == scene);
        let counted = at_home.get(anchor.occurrence as usize).copied();
        let counted = counted.filter(|_| at_home.len() - 1 == standing.repeats);
        if let Some(place) = counted.filter(|place| standing.is_unchanged_at(self.reading, *place)) {
            return Some(Found::surely(place));
        }
        let may_have_left = standing.elsewhere != Elsewhere::Exchange;
        let in_its_exchange = |places: &[Position]| standing.choose(self.reading, places, |fit| fit.answers_the_same);
        let with_its_cue = in_its_exchange(&at_home)
            .or_else(|| in_its_exchange(&away).filter(|_| may_have_left))
            .or_else(|| standing.choose(self.reading, &at_home, |fit| fit.is_supported && fit.keeps_its_cue));
        if let Some(place) = with_its_cue {
            return Some(Found::surely(place));
        }
        if let Some(at) = standing.choose(self.reading, &at_home, |fit| fit.is_supported) {
            return Some(Found { at, is_doubtful: standing.repeats > 0 || at_home.len() > 1 });
        }
        let is_long = anchor.text.len() > TELLING_LETTERS;
        let has_landmark = self.scenes_with_landmark(around).any(|holder| Some(holder) == scene);
        // Another scene of the heading may have taken the place of its own.
        let may_be_anothers = !has_landmark && standing.elsewhere != Elsewhere::Nothing;
        let place = counted
            .filter(|place| !may_be_anothers && standing.fit(self.reading, *place, mark_of(&anchor.text)).is_some());
        // The only line with such words before, and the only one now.
        let only = match (&at_home[..], &away[..]) {
            ([], [only]) if standing.repeats == 0 && standing.elsewhere == Elsewhere::Nothing => Some(*only),
            _ => None,
        };
        let at = place.or(only.filter(|_| is_long || scene.is_none()))?;
        Some(Found { at, is_doubtful: !is_long || standing.repeats > 0 })
    }

    /// The moment that is most like a rewording.
    fn likest(&self, anchor: &Anchor, around: &Surroundings) -> Option<Position> {
        let scene = self.own_scene(anchor, around);
        let score = |other: &Anchor, place: Position| {
            let at_home = Some(place.0) == scene;
            let was_there = around.lookalikes.contains(&other.text) && (at_home || other.text != anchor.text);
            let is_ruled_out = around.standing.is_some() && other.text == anchor.text;
            let is_long = anchor.text.len() > TELLING_LETTERS;
            if was_there || is_ruled_out || !(at_home || is_long || scene.is_none()) {
                return None;
            }
            let words = likeness(&other.text, &anchor.text);
            if words < LEAST_LIKENESS {
                return None;
            }
            let fit = around.standing.as_ref().map(|standing| standing.fit(self.reading, place, mark_of(&anchor.text)));
            let has_moved = is_long && words > LEAST_LIKENESS_AWAY;
            let has_lost_its_heading = scene.is_none() && fit.is_none_or(|fit| fit.is_some_and(|fit| fit.is_supported));
            let score = words + WORTH_OF_HOME * f64::from(at_home)
                - COST_OF_AN_OCCURRENCE * f64::from(other.occurrence.abs_diff(anchor.occurrence))
                + WORTH_OF_NEIGHBOURS * fit.map_or(Some(0.0), |fit| Some(fit?.score))?;
            (at_home || has_moved || has_lost_its_heading).then_some(score)
        };
        let same_speaker = self.exact.iter().filter(|(other, _)| other.speaker == anchor.speaker);
        let scored = same_speaker.filter_map(|(other, place)| Some((score(other, *place)?, *place)));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }

    /// Whether an entry hangs on a moment of the script as it now stands.
    pub fn is_at(&self, entry: &Entry, moment: &Anchor) -> bool {
        match self.exact.get(moment) {
            Some(position) => self.home_of(entry) == Some(*position),
            None => self.recounted(&entry.at, &entry.around) == *moment,
        }
    }

    fn scene_by_heading(&self, anchor: &Anchor) -> Option<usize> {
        self.reading.scenes.iter().position(|scene| is_in_same_scene(&scene.anchor, anchor))
    }

    /// The scene of the entry's line or, if that is gone, of its heading.
    pub fn scene(&self, entry: &Entry) -> Option<usize> {
        let of_its_line = self.find(entry).filter(|_| !entry.at.text.is_empty()).map(|(scene, _)| scene);
        of_its_line.or_else(|| self.own_scene(&self.recounted(&entry.at, &entry.around), &entry.around))
    }
}
