//! The passes over a whole draft that make it a script.

use super::{Draft, WARNING_LIMIT};
use crate::script::{Character, Content, Form, NO_DIALOGUE, Script, aliases, alphabet, doubts, joint, silent_parts};
use crate::storage::Problem;
use crate::vocabulary::{Anchor, normalised};
use std::collections::BTreeMap;

const CAST_LIMIT: usize = 2000;

impl Draft {
    pub fn finish(mut self) -> Result<Script, Problem> {
        self.script.scenes.retain(|scene| !scene.heading.is_empty() || !scene.units.is_empty());
        if let Some(last) = self.script.scenes.last_mut() {
            last.notices.extend(self.notices.drain(..).map(|text| (usize::MAX, text)));
        }
        joint::split(&mut self.script, &self.described);
        self.voice_doubts();
        self.anchor_units();
        if self.script.form == Form::Story {
            aliases::merge(&mut self.script, &mut self.described);
        }
        self.gather_cast();
        if let Some(repeat) = self.script.repeated_id() {
            // A story can still be played.
            if self.script.form == Form::Story {
                self.add_warning(repeat)
            } else {
                _ = self.mistake.get_or_insert(repeat)
            }
        }
        self.guess_languages();
        if self.speeches == 0 && self.script.score.is_none() {
            let advice = if self.source().is_extracted() {
                "no speakers' names were found in it: check that it is a script, or export it as Fountain or Final Draft"
            } else {
                "write a character's name in capitals after an empty line, and the speech straight below it"
            };
            self.script.warnings.push(self.script.source.problem(0..0, NO_DIALOGUE, advice));
        }
        self.mistake.map_or(Ok(self.script), Err)
    }

    fn voice_doubts(&mut self) {
        let doubts = std::mem::take(&mut self.doubts);
        let is_free_text = self.script.scene_file.is_none()
            && self.script.form == Form::Story
            && !self.source().text.trim_start().starts_with('<');
        match doubts::summary(&self.script, &doubts).filter(|_| is_free_text) {
            Some(_) if self.speeches == 0 => {}
            Some(summary) => {
                let warnings = &mut self.script.warnings;
                warnings.insert(0, summary);
                if warnings.len() > WARNING_LIMIT + 1 {
                    warnings.remove(WARNING_LIMIT);
                }
            }
            None => doubts.into_iter().for_each(|doubt| self.add_warning(doubt)),
        }
    }

    fn anchor_units(&mut self) {
        fn count<K: Ord>(seen: &mut BTreeMap<K, u32>, key: K) -> u32 {
            *seen.entry(key).and_modify(|count| *count += 1).or_default()
        }
        let mut visits = BTreeMap::new();
        for scene in &mut self.script.scenes {
            scene.analysis = scene.analysis.or(self.analysis);
            let heading = normalised(&scene.heading);
            scene.anchor = Anchor { visit: count(&mut visits, heading.clone()), scene: heading, ..Anchor::default() };
            let mut seen = BTreeMap::new();
            for unit in &mut scene.units {
                let (speaker, text) = match &unit.content {
                    Content::Speech(speech) => (speech.speaker.clone(), normalised(&speech.text())),
                    Content::Action(text) => (String::new(), normalised(text)),
                    Content::Staging(staging) => (String::new(), normalised(&staging.to_string())),
                };
                let occurrence = count(&mut seen, (speaker.clone(), text.clone()));
                unit.anchor = Anchor { speaker, text, occurrence, ..scene.anchor.clone() };
            }
        }
    }

    fn guess_languages(&mut self) {
        let Script { scenes, cast, language, .. } = &mut self.script;
        let mut kanji = None;
        for unit in scenes.iter_mut().flat_map(|scene| &mut scene.units) {
            let Content::Speech(speech) = &mut unit.content else { continue };
            let text = speech.text();
            let Some(guess) = alphabet::language_of(&text) else { continue };
            let own = cast
                .iter()
                .find(|(name, _)| *name == speech.speaker)
                .and_then(|(_, character)| character.language.as_ref());
            let spoken = match own.or(language.as_ref()) {
                Some(given) => speech.notes.language.as_ref().unwrap_or(given),
                None => speech.notes.language.get_or_insert(guess.to_owned()),
            };
            if spoken == "ja" && alphabet::has_kanji(&text) && speech.notes.audio.is_none() {
                kanji.get_or_insert(unit.span.clone());
            }
        }
        if let Some(span) = kanji {
            self.warn(
                span,
                "the voices cannot read kanji, here or in later lines",
                "write the lines in kana, or record them",
            );
        }
    }

    fn gather_cast(&mut self) {
        let mut cast: Vec<(String, Character)> = Vec::new();
        let mut places = BTreeMap::new();
        let speakers = self.script.speeches().map(|(_, speech)| (speech.speaker.clone(), Character::default()));
        for (name, character) in speakers.chain(std::mem::take(&mut self.described)) {
            let place = *places.entry(name.clone()).or_insert(cast.len());
            if place == cast.len() { cast.push((name, character)) } else { cast[place] = (name, character) }
        }
        if cast.len() > CAST_LIMIT {
            self.fail(0..0, format!("this script has over {CAST_LIMIT} characters"), "split it in several");
        } else if self.script.form == Form::Story {
            let silent = silent_parts::find(&self.script, places.keys().chain(self.script.aliases.keys()));
            cast.extend(silent.into_iter().map(|name| (name, Character::default())));
        }
        if matches!(self.script.form, Form::Barks | Form::Branching(_)) {
            // So that neither the order of the rows nor the way that is taken recasts anybody.
            cast.sort_by(|(name, _), (other, _)| name.cmp(other));
        }
        if self.script.form == Form::Barks {
            // Anybody else is the player, whatever the sheet calls them.
            for unit in self.script.scenes.iter_mut().flat_map(|scene| &mut scene.units) {
                if let Content::Speech(speech) = &mut unit.content {
                    speech.notes.to.retain(|name| places.contains_key(name) && *name != speech.speaker);
                }
            }
        }
        self.script.cast = cast;
    }
}
