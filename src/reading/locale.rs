//! Where a scene plays: the kind of room, and all that the script asks of that location in any of its scenes.

use super::decors::DecorSigns;
use super::periods::{PRESENT_YEAR, PeriodSigns, period_of};
use super::{Landmark, Reading, SceneReading};
use crate::knowledge::{Decor, Gel, Hit, Knowledge, Period, Room, Token, joined, tokens};
use crate::script::{Content, Scene};
use crate::vocabulary::{Place, plain_words, suggestion};
use anyhow::{Result, ensure};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const SIDES: [&str; 7] = ["int", "ext", "i", "e", "est", "interior", "exterior"];
/// Words of a heading that say when, and nothing of where.
const TIMES: [&str; 22] = [
    "later",
    "continuous",
    "moments",
    "moment",
    "minutes",
    "hours",
    "same",
    "time",
    "next",
    "that",
    "the",
    "a",
    "an",
    "flashback",
    "present",
    "early",
    "late",
    "cont'd",
    "continued",
    "scene",
    "act",
    "following",
];
const WHEREABOUTS: [&str; 14] = [
    "outside",
    "inside",
    "at",
    "in",
    "by",
    "near",
    "behind",
    "of",
    "beside",
    "opposite",
    "above",
    "below",
    "under",
    "overlooking",
];
/// No more nouns than this are kept for one location.
const MOST_NOUNS: usize = 24;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Locale {
    /// The heading without its hour. Scenes that share it share a set.
    pub name: String,
    /// `None` leaves it to the scene's `place`.
    pub room: Option<String>,
    /// The user's own picture or model of it.
    pub file: Option<PathBuf>,
    /// The nouns by which the action names furniture, and those of them that somebody sits on or stands at.
    pub furniture: Vec<String>,
    pub used: Vec<String>,
    /// The most who are in any of its scenes, and the most who may need a seat.
    pub crowd: usize,
    pub sitters: usize,
    /// When it is, if that is before there were cars and screens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub past: Option<Period>,
    /// `None` is the present.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub year: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub decors: Vec<String>,
}

impl Locale {
    pub fn year(&self) -> u32 {
        self.year.unwrap_or(PRESENT_YEAR)
    }

    pub fn decors<'a>(&self, knowledge: &'a Knowledge) -> Vec<&'a Decor> {
        knowledge.decors.iter().filter(|decor| self.decors.contains(&decor.name)).collect()
    }

    pub fn mention(&mut self, noun: &str) {
        add(&mut self.furniture, noun);
    }

    fn absorb(&mut self, other: &Self) {
        self.room = self.room.take().or(other.room.clone());
        other.furniture.iter().for_each(|noun| add(&mut self.furniture, noun));
        other.used.iter().for_each(|noun| add(&mut self.used, noun));
        self.crowd = self.crowd.max(other.crowd);
        self.sitters = self.sitters.max(other.sitters);
    }
}

fn add(nouns: &mut Vec<String>, noun: &str) {
    if nouns.len() < MOST_NOUNS && nouns.iter().all(|known| known != noun) {
        nouns.push(noun.to_owned());
    }
}

/// Gives each scene the whole of its location.
pub fn locate(scenes: &mut [SceneReading], written: &[Scene], signs: &PeriodSigns, knowledge: &Knowledge) {
    let mut locales: BTreeMap<String, Locale> = BTreeMap::new();
    let mut previous = String::new();
    for (scene, written) in scenes.iter_mut().zip(written) {
        let heading = Heading::of(&scene.heading, knowledge);
        let name = if heading.words.is_empty() { previous } else { heading.name() };
        let locale = own_locale(scene, written, &heading, knowledge);
        locales
            .entry(name.clone())
            .or_insert_with(|| Locale { name: name.clone(), ..Locale::default() })
            .absorb(&locale);
        scene.locale.name.clone_from(&name);
        previous = name;
    }
    let known = locales.clone();
    let decor_signs = DecorSigns::of(written, knowledge);
    for locale in locales.values_mut() {
        locale.room = locale.room.take().or_else(|| room_by_a_longer_name(&locale.name, &known, knowledge));
        let own: Vec<usize> = (0..scenes.len()).filter(|index| scenes[*index].locale.name == locale.name).collect();
        locale.year = signs.year_in(&own);
        locale.past = locale.year.map(period_of).filter(|period| *period <= Period::Victorian);
        let room = knowledge.room_for(locale.room.as_deref(), scenes[own[0]].circumstances.place);
        locale.decors = decor_signs.decors_of(locale, room, &own);
    }
    for (scene, written) in scenes.iter_mut().zip(written) {
        scene.gels = gels_of(written, knowledge);
        scene.locale = locales[&scene.locale.name].clone();
        if let Some(place) = written.analysis.place {
            scene.locale.keep_to(place, knowledge);
        }
    }
}

/// A script shortens a name that it has given in full, as `EXT. MILLBROOK` for `EXT. TOWN OF MILLBROOK`.
fn room_by_a_longer_name(name: &str, known: &BTreeMap<String, Locale>, knowledge: &Knowledge) -> Option<String> {
    let (side, own) = name.split_once(' ')?;
    let telling: Vec<&str> = own.split(' ').filter(|word| !word.is_empty() && !WHEREABOUTS.contains(word)).collect();
    let room_there = |other: &Locale| {
        let (other_side, words) = other.name.split_once(' ')?;
        let is_it = !telling.is_empty() && telling.iter().all(|word| words.split(' ').any(|known| known == *word));
        let room = knowledge.rooms.iter().find(|room| is_it && other.room.as_ref() == Some(&room.name))?;
        if side == other_side { Some(room.name.clone()) } else { room.other_side.clone() }
    };
    known.values().find_map(room_there)
}

impl Locale {
    /// The writer's or the director's word on the place outranks the heading.
    pub fn keep_to(&mut self, place: Place, knowledge: &Knowledge) {
        self.room.take_if(|room| knowledge.room_for(Some(room), place).place != place);
    }
}

impl SceneReading {
    pub fn room<'a>(&self, knowledge: &'a Knowledge) -> &'a Room {
        let room = knowledge.room_for(self.locale.room.as_deref(), self.circumstances.place);
        // A room of the last two centuries will do, once what is modern has been left out of it.
        let is_too_new = self.locale.past.is_some_and(|period| room.outside || period < Period::Victorian);
        let older = room.of_old.as_ref().filter(|_| is_too_new);
        let redone = self.locale.decors(knowledge).into_iter().find_map(|decor| decor.rooms.get(&room.name));
        redone.or(older).and_then(|name| knowledge.rooms.iter().find(|room| room.name == *name)).unwrap_or(room)
    }
}

impl Reading {
    /// Gives a kind of room, a picture or a model to each location whose heading has some words, or to all.
    pub fn give_set(&mut self, words: &str, set: &Path, knowledge: &Knowledge) -> Result<()> {
        let room = knowledge.rooms.iter().find(|room| Path::new(&room.name) == set);
        let kinds = || suggestion(&set.to_string_lossy(), knowledge.rooms.iter().map(|room| &room.name));
        ensure!(room.is_some() || set.is_file(), "there is no file or kind of set {}: {}", set.display(), kinds());
        let wanted = plain_words(words);
        let is_named = |scene: &&SceneReading| {
            wanted.is_empty() || plain_words(&scene.heading).windows(wanted.len()).any(|run| run == wanted)
        };
        let names: Vec<String> = self.scenes.iter().filter(is_named).map(|scene| scene.locale.name.clone()).collect();
        ensure!(!names.is_empty(), "no scene's heading has the words “{words}”, so there is nowhere for that set");
        for scene in self.scenes.iter_mut().filter(|scene| names.contains(&scene.locale.name)) {
            scene.locale.file = room.is_none().then(|| std::path::absolute(set)).transpose()?;
            if room.is_some() {
                scene.locale.past = None;
                scene.locale.decors.clear();
            }
            scene.locale.room = room.map(|room| room.name.clone()).or(scene.locale.room.take());
        }
        Ok(())
    }
}

/// Each gel that the heading or the action names, but only the first weather.
fn gels_of(written: &Scene, knowledge: &Knowledge) -> Vec<String> {
    let mut gels: Vec<&Gel> = Vec::new();
    for text in std::iter::once(&written.heading).chain(action_of(written)) {
        for gel in knowledge.matchers.gels.find(&tokens(text)).iter().map(|hit| &knowledge.gels[hit.entry]) {
            if gels.iter().all(|other| other.name != gel.name && !(other.is_weather && gel.is_weather)) {
                gels.push(gel);
            }
        }
    }
    gels.into_iter().map(|gel| gel.name.clone()).collect()
}

pub fn action_of(written: &Scene) -> impl Iterator<Item = &String> {
    written.units.iter().filter_map(|unit| if let Content::Action(text) = &unit.content { Some(text) } else { None })
}

fn own_locale(scene: &SceneReading, written: &Scene, heading: &Heading, knowledge: &Knowledge) -> Locale {
    let mut locale = Locale { crowd: scene.company.len().saturating_sub(scene.unseen.len()), ..scene.locale.clone() };
    let room = heading.room(knowledge).or_else(|| room_by_clues(written, heading, knowledge));
    locale.room = room.map(|room| room.name.clone());
    let placements = scene.opening.placed.values().chain(scene.moments.iter().filter_map(|it| it.place.as_ref()));
    for placement in placements {
        if let Landmark::Thing(words) = &placement.landmark
            && let Some(noun) = words.last()
        {
            add(&mut locale.used, noun);
        }
    }
    let sits = |action: &String| knowledge.repertoire.get(action).is_some_and(|action| action.is_sitting());
    let is_sat_in = !scene.opening.seated.is_empty()
        || scene.moments.iter().any(|moment| moment.meaning.does.as_ref().is_some_and(sits))
        || knowledge.room_for(locale.room.as_deref(), scene.circumstances.place).seated;
    let has_things_laid = !scene.opening.handled.is_empty() && room.is_none_or(|room| !room.outside);
    locale.sitters = if is_sat_in || has_things_laid { locale.crowd } else { 0 };
    locale
}

struct Heading {
    /// `None` if it says neither INT nor EXT, or both.
    is_outside: Option<bool>,
    /// Without those, and without the hour.
    words: Vec<Token>,
}

impl Heading {
    fn of(text: &str, knowledge: &Knowledge) -> Self {
        let mut words = tokens(&text.replace(['/', '.'], " "));
        let sides: Vec<Token> =
            words.drain(..words.iter().take_while(|it| SIDES.contains(&&*it.text)).count()).collect();
        let is_outside = if let [side] = &sides[..] { Some(side.text.starts_with('e')) } else { None };
        let hours = knowledge.matchers.settings.find_among(&words, |entry| knowledge.settings[entry].time.is_some());
        let in_a_name = knowledge.matchers.rooms.find(&words);
        let is_of_time = |index: usize, word: &Token| {
            let is_a_time = TIMES.contains(&&*word.text) || hours.iter().any(|hit| hit.tokens.contains(&index));
            is_a_time && !in_a_name.iter().any(|hit| hit.tokens.contains(&index))
        };
        let kept = words.iter().enumerate().filter(|(index, word)| !is_of_time(*index, word));
        Self { is_outside, words: kept.map(|(_, word)| word.clone()).collect() }
    }

    fn name(&self) -> String {
        format!("{} {}", if self.is_outside == Some(true) { "outside" } else { "in" }, joined(&self.words))
    }

    fn allows(&self, room: &Room) -> bool {
        room.either_side || self.is_outside.is_none_or(|is_outside| is_outside == room.outside)
    }

    /// Leaves out the rooms that only say where an earlier one is, as in "CORRIDOR OUTSIDE THE COURTROOM".
    fn before_a_landmark(&self, mut named: Vec<Hit>) -> Vec<Hit> {
        let points_away = |index: &usize| {
            WHEREABOUTS.contains(&&*self.words[*index].text) && named.iter().all(|hit| !hit.tokens.contains(index))
        };
        let first_end = named.iter().map(|hit| hit.tokens.end).min().unwrap_or(0);
        let end = (first_end..self.words.len()).find(points_away).unwrap_or(self.words.len());
        named.retain(|hit| hit.tokens.start < end);
        named
    }

    /// The last room named is the most exact, as in "HOSPITAL - CAFETERIA", unless it could be anywhere.
    fn room<'a>(&self, knowledge: &'a Knowledge) -> Option<&'a Room> {
        let rooms = &knowledge.rooms;
        let named = knowledge.matchers.rooms.find_among(&self.words, |entry| self.allows(&rooms[entry]));
        let named = self.before_a_landmark(named);
        let vaguely = || knowledge.matchers.vague_rooms.find_among(&self.words, |entry| self.allows(&rooms[entry]));
        let last = |hits: Vec<Hit>| hits.into_iter().min_by_key(|hit| std::cmp::Reverse(hit.tokens.end));
        let from_inside = || {
            // The outside of a place that we know from within: "EXT. DINER".
            let inner = last(knowledge.matchers.rooms.find(&self.words))
                .or(last(knowledge.matchers.vague_rooms.find(&self.words)))?;
            let name = rooms[inner.entry].other_side.as_ref()?;
            rooms.iter().find(|room| room.name == *name)
        };
        last(named).or_else(|| last(vaguely())).map(|hit| &rooms[hit.entry]).or_else(from_inside)
    }
}

/// The room to which most words of the action point.
fn room_by_clues<'a>(written: &Scene, heading: &Heading, knowledge: &'a Knowledge) -> Option<&'a Room> {
    let rooms = &knowledge.rooms;
    let mut votes = vec![0; rooms.len()];
    for text in action_of(written) {
        for hit in knowledge.matchers.room_clues.find_among(&tokens(text), |entry| heading.allows(&rooms[entry])) {
            votes[hit.entry] += 1;
        }
    }
    let most = votes.iter().copied().max().filter(|most| *most > 0)?;
    rooms.get(votes.iter().position(|count| *count == most)?)
}
