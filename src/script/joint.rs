//! Joint cues: `WREN & BRAM` is a line for each, said together, and so is `ALL` or `BOTH`.

use super::{Character, Content, Presence, Script, Speech, Staging, Unit, pattern};
use crate::storage::extension_of;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

const MOST_SPEAKERS: usize = 12;
/// In these formats a cue names a character, so `ALL` is one, and stored direction may be addressed to it.
const FORMATS_WITHOUT_GROUPS: [&str; 4] = ["fountain", "spmd", "fdx", "ron"];
/// How far on a scene is searched for the members of a group that speaks before they do.
const LOOKAHEAD_UNITS: usize = 30;

/// The names in a cue, if it joins several. `SEARCH AND RESCUE PILOT` and `AT&T MAN` are one each.
fn names_in<'a>(cue: &'a str, speakers: &BTreeSet<String>) -> Option<Vec<&'a str>> {
    static JOINER: LazyLock<Regex> = LazyLock::new(|| pattern(r",? AND | ?[&/+、] ?|, "));
    let mut seen = BTreeSet::new();
    let names: Vec<&str> = JOINER.split(cue).filter(|name| seen.insert(*name)).collect();
    let known = names.iter().filter(|name| speakers.contains(**name)).count();
    let has_and = cue.contains(" AND ") || cue.contains(" & ");
    let is_joint = known == names.len()
        || known > 0 && (has_and || cue.contains('/'))
        || has_and && names.iter().all(|name| !name.contains(' '));
    let are_names = names.iter().all(|name| name.contains(char::is_alphabetic) && !matches!(*name, "MR" | "MR."));
    (is_joint && are_names && (2..=MOST_SPEAKERS).contains(&names.len())).then_some(names)
}

/// At most how many a cue such as `ALL` stands for.
fn size_of_group(cue: &str) -> Option<usize> {
    match cue {
        "BOTH" | "BOTH TOGETHER" => Some(2),
        "ALL THREE" => Some(3),
        "ALL FOUR" => Some(4),
        "ALL" | "ALL TOGETHER" | "EVERYONE" | "EVERYBODY" | "OMNES" => Some(MOST_SPEAKERS),
        _ => None,
    }
}

/// Those who have spoken on the set and have not left it, with the latest first.
#[derive(Default)]
struct Present(Vec<String>);

impl Present {
    fn hear(&mut self, name: &str) {
        self.0.retain(|other| other != name);
        self.0.insert(0, name.to_owned());
        self.0.truncate(MOST_SPEAKERS + 1);
    }

    fn see(&mut self, direction: &str) {
        static LEAVING: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"(?:EXIT|EXEUNT) ([^.;]+)|([^.;]+) (?:EXITS?\b|(?:GOES|GO) OUT\b|LEAVES?(?:[.;]|$| THE ROOM))")
        });
        let direction = direction.to_uppercase();
        let is_the_speaker = matches!(direction.trim_end_matches('.'), "EXIT" | "HE EXITS" | "SHE EXITS");
        if is_the_speaker && !self.0.is_empty() {
            self.0.remove(0);
        }
        for found in LEAVING.captures_iter(&direction) {
            let subject = found.get(1).or(found.get(2)).map_or("", |subject| subject.as_str());
            let words = format!(" {} ", subject.replace(',', " "));
            let names_who_stay = words.starts_with(" ALL BUT ");
            self.0.retain(|name| words.contains(&format!(" {name} ")) == names_who_stay);
        }
    }

    /// Who says a group's line. `later` has the scene's next speakers, who make up the number at its start.
    fn group(&self, size: usize, is_an_answer: bool, later: &[&str]) -> Vec<String> {
        let fewest = if size == MOST_SPEAKERS { 2 } else { size };
        let is_last_speaker_left_out = is_an_answer && self.0.len() > fewest;
        let mut names: Vec<String> =
            self.0.iter().skip(usize::from(is_last_speaker_left_out)).take(size).cloned().collect();
        names.reverse();
        let wanted = if names.is_empty() { size } else { fewest };
        for name in later {
            if names.len() < wanted && !names.iter().any(|known| known == name) {
                names.push((*name).to_owned());
            }
        }
        names
    }
}

fn is_one_on_the_set(speech: &Speech) -> bool {
    speech.presence == Presence::OnScreen && size_of_group(&speech.speaker).is_none()
}

/// A group that is `described`, or that has no two members in its scene, is a character of its own.
pub fn split(script: &mut Script, described: &[(String, Character)]) {
    let speakers: BTreeSet<String> = script.speeches().map(|(_, speech)| speech.speaker.clone()).collect();
    let has_groups = !FORMATS_WITHOUT_GROUPS.contains(&extension_of(&script.source.path).as_str());
    let is_a_character = |name: &str| {
        !has_groups || described.iter().any(|(known, said)| known == name && *said != Character::default())
    };
    let names_of = |speech| names_in(speech, &speakers).unwrap_or(vec![speech]);
    let written: Vec<Vec<Unit>> = script.scenes.iter_mut().map(|scene| std::mem::take(&mut scene.units)).collect();
    let mut number = 0;
    // By its number as written, that of each speech's last part.
    let mut renumbered = vec![0];
    for (scene, units) in script.scenes.iter_mut().zip(&written) {
        let mut present = Present::default();
        let mut follows_a_question = false;
        for (at, unit) in units.iter().enumerate() {
            let Content::Speech(speech) = &unit.content else {
                match &unit.content {
                    Content::Action(text) => present.see(text),
                    Content::Staging(Staging::Exit(who)) => present.0.retain(|name| name != who),
                    _ => {}
                }
                scene.units.push(unit.clone());
                continue;
            };
            let group = size_of_group(&speech.speaker).filter(|_| !is_a_character(&speech.speaker)).map(|size| {
                let speeches = units[at..].iter().take(LOOKAHEAD_UNITS).filter_map(|unit| match &unit.content {
                    Content::Speech(next) if is_one_on_the_set(next) => Some(names_of(&next.speaker)),
                    _ => None,
                });
                let later: Vec<&str> = speeches.flatten().collect();
                let is_resumed = present.0.first().is_some_and(|last| later.first() == Some(&last.as_str()));
                present.group(size, follows_a_question || is_resumed, &later)
            });
            let names = match &group {
                Some(names) if names.len() > 1 => names.iter().map(String::as_str).collect(),
                _ => names_of(&speech.speaker),
            };
            for (index, name) in names.into_iter().enumerate() {
                number += 1;
                let own =
                    Speech { number, speaker: name.to_owned(), dual: speech.dual || index > 0, ..*speech.clone() };
                if is_one_on_the_set(&own) {
                    present.hear(name);
                }
                let content = Content::Speech(Box::new(own));
                scene.units.push(Unit { anchor: unit.anchor.clone(), span: unit.span.clone(), content });
            }
            renumbered.push(number);
            speech.asides.iter().for_each(|(_, aside)| present.see(aside));
            follows_a_question = speech.words.last().is_some_and(|word| word.text.ends_with('?'));
        }
    }
    let renumber = |number: &mut usize| *number = renumbered.get(*number).copied().unwrap_or(*number);
    if let super::Form::Branching(branching) = &mut script.form {
        branching.choices.iter_mut().for_each(|choice| renumber(&mut choice.after_line));
    }
    for behaviour in script.score.iter_mut().flat_map(|score| &mut score.behaviours) {
        if let super::Conduct::Say(number) = &mut behaviour.conduct {
            renumber(number);
        }
    }
}
