//! What a scene's heading and captions say of when it is: "TEN YEARS LATER", "(1990)", "FLASHBACK".

use super::ages::number_at;
use super::passage::{Passage, is_among};
use crate::knowledge::{Token, tokens};
use crate::script::Script;
use std::ops::Range;

/// A number in this range is a date.
const YEARS: Range<f32> = 1000.0..3000.0;
/// "Years later" is taken as this many.
const SOME_YEARS: f32 = 10.0;
const A_FEW_YEARS: f32 = 3.0;
const MANY_YEARS: f32 = 20.0;
/// Words that may stand before the time in a caption.
const CAPTION_WORDS: [&str; 24] = [
    "super",
    "superimpose",
    "superimposed",
    "title",
    "card",
    "caption",
    "chyron",
    "text",
    "on",
    "screen",
    "it",
    "is",
    "it's",
    "now",
    "some",
    "about",
    "nearly",
    "almost",
    "begin",
    "start",
    "cut",
    "dissolve",
    "to",
    "the",
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Leap {
    /// Years on, or below zero back.
    By(f32),
    ToYear(f32),
}

/// What a scene says of its time. Most say nothing.
#[derive(Debug, Clone, Default)]
pub struct When {
    pub leap: Option<Leap>,
    pub is_flashback: bool,
    /// The script says where this flashback ends, so it lasts until then.
    pub is_closed_later: bool,
    pub is_present: bool,
    /// It follows straight on from the scene before.
    pub continues: bool,
    /// The heading without its time of day.
    pub place: String,
}

impl When {
    pub fn of_scenes(script: &Script, passages: &[Passage]) -> Vec<Self> {
        let mut whens = vec![Self::default(); script.scenes.len() + 1];
        for (when, scene) in whens.iter_mut().zip(&script.scenes) {
            when.read_heading(&scene.heading);
            for caption in &scene.captions {
                when.read_caption(&tokens(caption));
            }
        }
        for passage in passages {
            // A caption after a scene's last line announces the next.
            let when = &mut whens[passage.scene + usize::from(passage.is_after_dialogue)];
            for sentence in passage.tokens.chunk_by(|_, next| !next.opens_sentence) {
                when.read_caption(sentence);
            }
        }
        let mut is_closed = false;
        for when in whens.iter_mut().rev() {
            when.is_closed_later = is_closed;
            is_closed = when.is_present || is_closed && !when.is_flashback;
        }
        whens.truncate(script.scenes.len());
        whens
    }

    pub fn is_marked(&self) -> bool {
        self.leap.is_some() || self.is_flashback || self.is_present
    }

    fn read_heading(&mut self, heading: &str) {
        let heading = heading.replace(['–', '—'], "-").replace("--", "-").replace(" - ", "(");
        let mut parts = heading.split(['(', '[', ',']);
        self.place = parts.next().unwrap_or_default().trim().to_uppercase();
        // A number within the place is an address.
        let place = tokens(&self.place);
        self.read_caption(&place);
        self.is_flashback |= place.iter().any(|token| token.text == "flashback");
        for part in parts {
            let words = tokens(part);
            for start in 0..words.len() {
                self.read_caption(&words[start..]);
                if self.leap.is_some() || self.is_present {
                    break;
                }
            }
            self.continues |= words.last().is_some_and(|word| is_among(word, &["continuous", "later", "same"]));
            self.is_flashback |= !self.is_present && words.iter().any(|token| token.text == "flashback");
        }
    }

    /// Only a sentence that opens with the time is about the scene: "They met ten years earlier" is not.
    fn read_caption(&mut self, sentence: &[Token]) {
        let start = sentence.iter().take_while(|token| is_among(token, &CAPTION_WORDS)).count();
        let rest = &sentence[start..];
        let words: Vec<&str> = rest.iter().take(4).map(|token| token.text.as_str()).collect();
        match words[..] {
            ["end" | "ends", "flashback", ..] | ["end", "of", "flashback", ..] | ["flashback", "ends", ..] => {
                self.is_present = true;
            }
            ["end", "flash", "back", ..] | ["present"] | ["present", "day", ..] | ["back", "to", "present", ..] => {
                self.is_present = true
            }
            ["back", "to" | "in", "the", "present"] => self.is_present = true,
            ["flashback", ..] | ["flash", "back", ..] => {
                self.is_flashback = true;
                self.leap = self.leap.or((1..rest.len()).find_map(|start| leap(&rest[start..])));
            }
            _ => {
                let is_a_title = sentence.first().is_some_and(|first| is_among(first, &CAPTION_WORDS[..8]));
                let starts = if is_a_title { rest.len() } else { rest.len().min(1) };
                self.leap = self.leap.or((0..starts).find_map(|start| leap(&rest[start..])));
            }
        }
    }
}

/// The leap in time with which the words open.
fn leap(words: &[Token]) -> Option<Leap> {
    let word = |at: usize| words.get(at).map_or("", |token| token.text.as_str());
    let (count, unit) = match (word(0), word(1)) {
        ("a", "few") => (A_FEW_YEARS, 2),
        ("few" | "several", _) => (A_FEW_YEARS, 1),
        ("many", _) => (MANY_YEARS, 1),
        ("a", _) => (1.0, 1),
        ("years", _) => (SOME_YEARS, 0),
        ("decades", _) => (A_FEW_YEARS, 0),
        _ => number_at(words, 0)?,
    };
    let years = match word(unit) {
        "year" | "years" => count,
        "decade" | "decades" => count * 10.0,
        "months" => (count / 12.0).floor(),
        _ => {
            let stands_alone = words.get(unit).is_none_or(|next| next.opens_clause);
            return (YEARS.contains(&count) && stands_alone).then_some(Leap::ToYear(count));
        }
    };
    let ends_caption = words.get(unit + 2).is_none_or(|next| next.opens_clause);
    match word(unit + 1) {
        "later" | "pass" | "passes" => Some(Leap::By(years)),
        "have" | "has" if matches!(word(unit + 2), "passed" | "gone") => Some(Leap::By(years)),
        "on" | "after" if ends_caption => Some(Leap::By(years)),
        // "Ten years ago, this was a school" only describes the place.
        "ago" | "before" if words.len() == unit + 2 => Some(Leap::By(-years)),
        "earlier" if ends_caption => Some(Leap::By(-years)),
        _ => None,
    }
}
