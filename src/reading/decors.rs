//! Which decors a location has, by its year and by the words of the script.

use super::locale::{Locale, action_of};
use crate::knowledge::{Decor, DecorSign, Knowledge, Matcher, Room, Token, tokens};
use crate::script::Scene;

/// The scenes in which a sign's phrases are found. `None` if it asks for none.
struct Sightings {
    heading: Option<Vec<usize>>,
    action: Option<Vec<usize>>,
    story: Option<Vec<usize>>,
}

pub struct DecorSigns<'a>(Vec<(&'a Decor, &'a DecorSign, Sightings)>);

impl<'a> DecorSigns<'a> {
    pub fn of(written: &[Scene], knowledge: &'a Knowledge) -> Self {
        let texts_of =
            |scene: &Scene| std::iter::once(&scene.heading).chain(action_of(scene)).map(|it| tokens(it)).collect();
        let texts: Vec<Vec<Vec<Token>>> = written.iter().map(texts_of).collect();
        let scenes_with = |phrases: &Vec<String>, texts_read: usize| {
            let matcher = Matcher::new([phrases]);
            let has_one =
                |scene: &usize| texts[*scene].iter().take(texts_read).any(|text| !matcher.find(text).is_empty());
            (!phrases.is_empty()).then(|| (0..texts.len()).filter(has_one).collect())
        };
        let sightings = |sign: &DecorSign| Sightings {
            heading: scenes_with(&sign.heading, 1),
            action: scenes_with(&sign.action, usize::MAX),
            story: scenes_with(&sign.story, usize::MAX),
        };
        let signs = knowledge.decors.iter().flat_map(|decor| decor.when.iter().map(move |sign| (decor, sign)));
        Self(signs.map(|(decor, sign)| (decor, sign, sightings(sign))).collect())
    }

    /// The names of the decors of a location that is in the scenes `own`.
    pub fn decors_of(&self, locale: &Locale, room: &Room, own: &[usize]) -> Vec<String> {
        let is_here = |scenes: &Vec<usize>| scenes.iter().any(|scene| own.contains(scene));
        let mut decors: Vec<&Decor> = Vec::new();
        for (decor, sign, seen) in &self.0 {
            let holds = decor.outside == room.outside
                && sign.years.is_none_or(|(first, last)| (first..=last).contains(&locale.year()))
                && (sign.kinds.is_empty() || sign.kinds.contains(&room.name))
                && seen.heading.iter().chain(&seen.action).all(is_here)
                && seen.story.iter().all(|scenes| !scenes.is_empty());
            let rules_out =
                |other: &&Decor| other.name == decor.name || other.group.is_some() && other.group == decor.group;
            if holds && !decors.iter().any(rules_out) {
                decors.push(decor);
            }
        }
        decors.into_iter().map(|decor| decor.name.clone()).collect()
    }
}
