//! What a model is shown of a script: some lines of a scene with those around them, and a digest of the story so far.
//! It is all JSON data, and its size does not grow with the script's.

use crate::reading::annotation::{Paragraph, ReadScene, SceneText, SpeechText};
use crate::vocabulary::normalised;
use serde_json::{Value, json};
use std::ops::Range;

/// Speeches shown on each side of those that are to be read, when a scene is read in parts.
const OVERLAP_BEFORE: usize = 4;
const OVERLAP_AFTER: usize = 2;
/// A longer text loses its middle.
const READ_LETTERS: usize = 2000;
const CONTEXT_LETTERS: usize = 300;
const PART_LETTERS: usize = 6000;
const RECALLED_SCENES: usize = 4;
const RECALLED_LINES: usize = 2;
const MOST_SILENT_CHARACTERS: usize = 6;

pub struct Material<'a> {
    pub speeches: Vec<&'a SpeechText>,
    /// The action before each speech, and then that after the last.
    actions: Vec<String>,
    scene: &'a SceneText,
    story: &'a [ReadScene],
    /// Everybody who speaks in the script.
    company: &'a [String],
}

impl<'a> Material<'a> {
    pub fn new(scene: &'a SceneText, story: &'a [ReadScene], company: &'a [String]) -> Self {
        let mut actions = Vec::new();
        let mut action: Vec<&str> = Vec::new();
        for paragraph in &scene.paragraphs {
            match paragraph {
                Paragraph::Action(text) => action.push(text),
                Paragraph::Speech(_) => actions.push(std::mem::take(&mut action).join(" ")),
            }
        }
        actions.push(action.join(" "));
        Self { speeches: scene.speeches().collect(), actions, scene, story, company }
    }

    /// The speeches to ask about next. Parts are of even length, so that none is a scrap.
    pub fn part_from(&self, start: usize, most_lines: usize) -> Range<usize> {
        let left = self.speeches.len() - start;
        let end = start + left.div_ceil(left.div_ceil(most_lines));
        let mut letters = 0;
        for index in start..end {
            letters += self.speeches[index].text.len().min(READ_LETTERS) + self.actions[index].len().min(READ_LETTERS);
            if letters > PART_LETTERS && index > start {
                return start..index;
            }
        }
        start..end
    }

    fn with_overlap(&self, part: &Range<usize>) -> Range<usize> {
        part.start.saturating_sub(OVERLAP_BEFORE)..(part.end + OVERLAP_AFTER).min(self.speeches.len())
    }

    /// Those who speak in or near a part, and those whom its action names.
    pub fn cast(&self, part: &Range<usize>) -> Vec<String> {
        let shown = self.with_overlap(part);
        let mut cast: Vec<String> = Vec::new();
        for speech in &self.speeches[shown.clone()] {
            if !cast.contains(&speech.speaker) {
                cast.push(speech.speaker.clone());
            }
        }
        let action = padded(&self.actions[shown.start..=shown.end].join(" "));
        let silent = self.company.iter().filter(|name| !cast.contains(name) && action.contains(&padded(name)));
        let silent: Vec<String> = silent.take(MOST_SILENT_CHARACTERS).cloned().collect();
        [cast, silent].concat()
    }

    /// The user's message. Without `context`, it is as short as it can be.
    pub fn message(&self, part: &Range<usize>, cast: &[String], context: bool) -> Value {
        let shown = if context { self.with_overlap(part) } else { part.clone() };
        let letters = |is_read: bool| if is_read && context { READ_LETTERS } else { CONTEXT_LETTERS };
        let action = |index: usize| {
            let text = clipped(&self.actions[index], letters((part.start..=part.end).contains(&index)));
            (!text.is_empty()).then(|| json!({ "action": text }))
        };
        let mut scene = Vec::new();
        if context && shown.start > 0 {
            // The opening says where they are, and why.
            scene.extend(action(0));
            scene.push(json!({ "speeches_left_out": shown.start }));
        }
        for index in shown.clone() {
            scene.extend(action(index));
            let is_read = part.contains(&index);
            scene.push(speech(self.speeches[index], is_read.then_some(index + 1), letters(is_read)));
        }
        scene.extend(action(shown.end));
        let story = if context { self.digest(cast) } else { Vec::new() };
        let heading = clipped(&self.scene.heading, CONTEXT_LETTERS);
        let mut message = json!({ "story": story, "cast": cast, "heading": heading, "scene": scene });
        if let Some(theme) = self.scene.stated_theme {
            message["writers_theme"] = json!(theme);
        }
        message
    }

    /// The last few scenes in which any of the cast spoke.
    fn digest(&self, cast: &[String]) -> Vec<Value> {
        let concerns_them = |scene: &&ReadScene| scene.text.speeches().any(|speech| cast.contains(&speech.speaker));
        let recalled = self.story.iter().rev().filter(concerns_them).take(RECALLED_SCENES);
        let mut digest: Vec<Value> = recalled.map(|scene| recall(scene, cast)).collect();
        digest.reverse();
        digest
    }
}

/// How an earlier scene opened, how it was read, and the lines of it that were felt most.
fn recall(scene: &ReadScene, cast: &[String]) -> Value {
    let ReadScene { text, annotation } = scene;
    let mut recalled = json!({ "heading": clipped(&text.heading, CONTEXT_LETTERS) });
    if let Some(Paragraph::Action(opening)) = text.paragraphs.first() {
        recalled["opening"] = json!(clipped(opening, CONTEXT_LETTERS));
    }
    if let Some(theme) = annotation.theme {
        recalled["theme"] = json!(theme);
    }
    for (name, character) in annotation.characters.iter().filter(|(name, _)| cast.contains(name)) {
        let felt = character.feels.strongest().map(|(emotion, _)| emotion);
        recalled["characters"][name] = json!({ "wanted": character.wants, "felt": felt, "hid": character.hides });
    }
    let mut lines: Vec<_> = text.speeches().zip(&annotation.lines).enumerate().collect();
    lines.sort_by(|(_, (_, a)), (_, (_, b))| a.feels.peak().total_cmp(&b.feels.peak()));
    let mut telling = lines.split_off(lines.len().saturating_sub(RECALLED_LINES));
    telling.sort_by_key(|(index, _)| *index);
    recalled["telling_lines"] = telling.iter().map(|(_, (said, _))| speech(said, None, CONTEXT_LETTERS)).collect();
    recalled
}

fn speech(speech: &SpeechText, number: Option<usize>, most_letters: usize) -> Value {
    let mut shown = number.map_or(json!({}), |number| json!({ "line": number }));
    shown["speaker"] = json!(speech.speaker);
    if !speech.aside.is_empty() {
        shown["parenthetical"] = json!(clipped(&speech.aside, CONTEXT_LETTERS));
    }
    shown["says"] = json!(clipped(&speech.text, most_letters));
    shown
}

fn clipped(text: &str, most_letters: usize) -> String {
    if text.len() <= most_letters {
        return text.to_owned();
    }
    let opening = &text[..text.floor_char_boundary(most_letters / 2)];
    let close = &text[text.ceil_char_boundary(text.len() - most_letters / 2)..];
    format!("{opening} […] {close}")
}

/// Plain words between spaces, so that only whole words are found in it.
fn padded(text: &str) -> String {
    format!(" {} ", normalised(text).replace("'s", ""))
}
