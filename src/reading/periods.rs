//! When a story is set, by its dates and by the things that it names.

use super::passage::{Passage, ends_clause, is_among};
use crate::knowledge::{Knowledge, Matcher, Period, Token, tokens};
use crate::script::Script;
use crate::vocabulary::Weights;
use std::collections::BTreeSet;

/// What a sign of a period counts for, by where it stands. People may talk of any time.
const IN_A_HEADING: f32 = 2.0;
const IN_A_NAME: f32 = 1.5;
const IN_THE_ACTION: f32 = 1.0;
const IN_A_LINE: f32 = 0.35;
/// A script is set in the present unless another period's signs outweigh the present's by this much.
const LEAST_EVIDENCE: f32 = 1.9;
/// The scenes that a character is not in count for this share of those that it is in.
const OTHER_SCENES: f32 = 0.3;
/// The year in which each period ends.
const LAST_YEARS: [(u32, Period); 5] = [
    (499, Period::Ancient),
    (1649, Period::Medieval),
    (1919, Period::Victorian),
    (1962, Period::Vintage),
    (2079, Period::Modern),
];
/// A date outweighs all but many other signs.
const A_DATE: f32 = 6.0;

/// The year of a story that gives no sign of one, and of one that gives only a period.
pub const PRESENT_YEAR: u32 = 2025;
const USUAL_YEARS: [(Period, u32); 5] = [
    (Period::Ancient, 100),
    (Period::Medieval, 1400),
    (Period::Victorian, 1880),
    (Period::Vintage, 1945),
    (Period::Future, 2200),
];
/// A date is looked for in this many of a scene's first lines of action.
const OPENING_LINES: usize = 3;
/// A date in one of this many first scenes holds for those that follow, until one of these phrases.
const OPENING_SCENES: usize = 2;
const LEAPS: [&str; 7] =
    ["present day", "the present", "^present$", "^today$", "years later", "years earlier", "decades later"];
/// A date with one of these holds for its own scene alone.
const ASIDES: [&str; 3] = ["flashback", "dream", "memory"];
const BEFORE_A_YEAR: [&str; 26] = [
    "year",
    "circa",
    "is",
    "it's",
    "of",
    "the",
    "early",
    "mid",
    "late",
    "spring",
    "summer",
    "autumn",
    "fall",
    "winter",
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

pub struct PeriodSigns {
    /// How strongly each scene speaks of each period.
    signs: Vec<Weights<Period>>,
    /// Each scene's date, or the one that still holds.
    years: Vec<Option<u32>>,
}

/// A year that stands apart, as in `LONDON - 1888` or "Summer of 1952", and is no room's number or time of day.
fn date_in(words: &[Token]) -> Option<u32> {
    let year_at = |at: usize| {
        let year: u32 = words[at].text.trim_end_matches("'s").trim_end_matches('s').parse().ok()?;
        let before = at.checked_sub(1).map(|before| &words[before]);
        let after = words.get(at + 1).filter(|next| !next.opens_clause);
        if after.is_some_and(|era| is_among(era, &["bc", "bce"])) {
            return Some(0);
        }
        let has_an_era = before.into_iter().chain(after).any(|era| era.text == "ad");
        let is_set_off = words[at].opens_clause || before.is_some_and(|word| is_among(word, &BEFORE_A_YEAR));
        let is_a_decade = words[at].text.ends_with("0s") && words[at].opens_clause;
        let stands_apart = is_a_decade || is_set_off && ends_clause(words, &(at..at + 1));
        (has_an_era || stands_apart && (1000..3000).contains(&year)).then_some(year)
    };
    (0..words.len()).find_map(year_at)
}

pub fn period_of(year: u32) -> Period {
    LAST_YEARS.into_iter().find(|(last, _)| year <= *last).map_or(Period::Future, |(_, period)| period)
}

fn years_of(script: &Script, passages: &[Passage]) -> Vec<Option<u32>> {
    let leaps = Matcher::new([&LEAPS.map(String::from).to_vec()]);
    // A dash sets a date off as a comma does.
    let parted = |text: &String| tokens(&text.replace(['–', '—'], "-").replace(" -", ".").replace(':', "."));
    let mut years = Vec::new();
    let mut holding = None;
    let mut is_dated_throughout = false;
    for (index, scene) in script.scenes.iter().enumerate() {
        let own = passages[passages.partition_point(|passage| passage.scene < index)..].iter();
        let opening = own.take(OPENING_LINES).filter(|it| it.scene == index).map(|it| it.tokens.clone());
        let texts: Vec<Vec<Token>> = scene.captions.iter().chain([&scene.heading]).map(parted).chain(opening).collect();
        let date = texts.iter().find_map(|words| date_in(words));
        let is_an_aside = tokens(&scene.heading).iter().any(|word| is_among(word, &ASIDES));
        is_dated_throughout |= date.is_some() && index < OPENING_SCENES && !is_an_aside;
        holding.take_if(|_| texts.iter().any(|words| !leaps.find(words).is_empty()));
        holding = date.filter(|_| is_dated_throughout && !is_an_aside).or(holding);
        years.push(date.or(holding));
    }
    years
}

impl PeriodSigns {
    pub fn of(script: &Script, passages: &[Passage], knowledge: &Knowledge) -> Self {
        let mut signs = vec![Weights::default(); script.scenes.len()];
        // A word counts once in a scene, however often it comes.
        let mut counted = BTreeSet::new();
        let mut read = |scene: usize, words: &[Token], weight: f32| {
            for hit in knowledge.matchers.periods.find(words) {
                if counted.insert((scene, words[hit.tokens.start].text.clone())) {
                    let lore = &knowledge.periods[hit.entry];
                    signs[scene].add(lore.period, weight * lore.weight.unwrap_or(1.0));
                }
            }
        };
        for (index, scene) in script.scenes.iter().enumerate() {
            read(index, &tokens(&scene.heading), IN_A_HEADING);
            for speaker in BTreeSet::from_iter(scene.speeches().map(|(_, speech)| &speech.speaker)) {
                read(index, &tokens(speaker), IN_A_NAME);
            }
        }
        for passage in passages {
            read(passage.scene, &passage.tokens, IN_THE_ACTION);
        }
        for (index, scene) in script.scenes.iter().enumerate() {
            for (_, speech) in scene.speeches() {
                read(index, &tokens(&speech.text()), IN_A_LINE);
            }
        }
        let years = years_of(script, passages);
        for (signs, year) in signs.iter_mut().zip(&years) {
            if let Some(year) = year {
                // Cars and telephones are no argument against a date.
                signs.add(Period::Modern, -signs.get(Period::Modern));
                signs.add(period_of(*year), A_DATE);
            }
        }
        Self { signs, years }
    }

    /// The year of a place that is in these scenes, which are in order. `None` is the present.
    pub fn year_in(&self, scenes: &[usize]) -> Option<u32> {
        let period = self.period_in(scenes);
        let dated = scenes.iter().find_map(|scene| self.years[*scene]);
        dated.or(USUAL_YEARS.into_iter().find(|(usual, _)| *usual == period).map(|(_, year)| year))
    }

    /// The period of somebody who is in these scenes, which are in order.
    pub fn period_in(&self, scenes: &[usize]) -> Period {
        let is_dated =
            !scenes.is_empty() && scenes.iter().all(|scene| self.years.get(*scene).is_some_and(Option::is_some));
        let other_scenes = if is_dated { 0.0 } else { OTHER_SCENES };
        let mut total = Weights::default();
        for (index, signs) in self.signs.iter().enumerate() {
            let share = if scenes.binary_search(&index).is_ok() { 1.0 } else { other_scenes };
            for (period, weight) in signs.iter() {
                total.add(period, weight * share);
            }
        }
        let least = total.get(Period::Modern) + LEAST_EVIDENCE;
        total.strongest().filter(|(_, weight)| *weight >= least).map_or(Period::Modern, |(period, _)| period)
    }
}
