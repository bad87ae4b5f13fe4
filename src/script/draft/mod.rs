//! A script being assembled. Every reader feeds one, so that all are numbered, anchored and validated alike.

mod finishing;

use super::medium::Medium;
use super::scene_file::SceneFile;
use super::speech::{cue_name, extensions_of, split_cue};
use super::speech::{read_note, read_speech, strip_notes, without_emphasis};
use super::{Billing, Character, Content, Form, Scene, Score, Script, Speech, Staging, Unit};
use crate::storage::{Problem, Source, folder_of};
use crate::vocabulary::{Analysis, Anchor, VariantArray, suggestion};
use anyhow::Result;
use regex::Regex;
use std::collections::BTreeMap;
use std::ops::Range;
use unicode_normalization::UnicodeNormalization;

const SPEECH_LIMIT_WORDS: usize = 5000;
const UNIT_LIMIT_BYTES: usize = 100_000;
pub const WARNING_LIMIT: usize = 200;

pub struct Draft {
    script: Script,
    /// What the writer says of characters, who may not have appeared yet.
    described: Vec<(String, Character)>,
    /// Those that wait for the next scene.
    captions: Vec<String>,
    /// Transitions and centred titles since the last unit.
    notices: Vec<String>,
    analysis: Analysis,
    speeches: usize,
    /// Lines that may be speeches which were missed.
    doubts: Vec<Problem>,
    mistake: Option<Problem>,
}

/// Single spaces, composed accents, and nothing invisible.
pub fn tidy(text: &str) -> String {
    let visible = text.nfc().filter(|c| c.is_whitespace() || !(c.is_control() || matches!(c, '\u{feff}' | '\u{200b}')));
    visible.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Draft {
    pub fn new(source: Source) -> Self {
        let script = Script {
            folder: folder_of(&source.path).to_owned(),
            title: source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            is_titled: false,
            source,
            scene_file: None,
            language: None,
            pronounce: BTreeMap::new(),
            cast: Vec::new(),
            aliases: BTreeMap::new(),
            set: Vec::new(),
            scenes: vec![Scene::default()],
            score: None,
            form: Form::Story,
            warnings: Vec::new(),
        };
        Self {
            script,
            described: Vec::new(),
            captions: Vec::new(),
            notices: Vec::new(),
            analysis: Analysis::default(),
            speeches: 0,
            doubts: Vec::new(),
            mistake: None,
        }
    }

    pub fn source(&self) -> &Source {
        &self.script.source
    }

    pub fn speech_count(&self) -> usize {
        self.speeches
    }

    pub fn warn(&mut self, span: Range<usize>, message: impl Into<String>, advice: impl Into<String>) {
        self.add_warning(self.source().problem(span, message, advice));
    }

    /// Warns that a speech may have been missed, unless so many were that one warning says it for all.
    pub fn doubt(&mut self, span: Range<usize>, message: impl Into<String>, advice: impl Into<String>) {
        self.doubts.push(self.source().problem(span, message, advice));
    }

    pub fn add_warning(&mut self, warning: Problem) {
        let warnings = &mut self.script.warnings;
        match warnings.len() {
            ..WARNING_LIMIT => warnings.push(warning),
            WARNING_LIMIT => warnings.push(warning.source.problem(
                warning.span.clone(),
                "there are more warnings from here on",
                "mend those above to see them",
            )),
            _ => {}
        }
    }

    pub fn fail(&mut self, span: Range<usize>, message: impl Into<String>, advice: impl Into<String>) {
        self.mistake.get_or_insert(self.script.source.problem(span, message, advice));
    }

    /// A title page's entry, or a note outside any speech. Keys that mean nothing here are the writer's own.
    pub fn setting(&mut self, key: &str, value: &str, span: Range<usize>) {
        fn choice<T: std::str::FromStr + VariantArray + std::fmt::Display>(value: &str) -> Result<Option<T>, String> {
            value.parse().map(Some).map_err(|_| suggestion(value, T::VARIANTS))
        }
        let value = tidy(&without_emphasis(value));
        let analysis = match self.script.scenes.as_mut_slice() {
            [.., scene] if !scene.heading.is_empty() => &mut scene.analysis,
            _ => &mut self.analysis,
        };
        let key = key.trim().to_lowercase();
        let understood = match key.as_str() {
            "theme" => choice(&value).map(|theme| analysis.theme = theme),
            "place" => choice(&value).map(|place| analysis.place = place),
            "time" => choice(&value).map(|time| analysis.time = time),
            "style" => choice(&value).map(|style| analysis.style = style),
            "stance" => choice(&value).map(|stance| analysis.stance = stance),
            _ => Ok(()),
        };
        if let Err(advice) = understood {
            self.warn(span, format!("`{value}` is not a {key} that the actors know"), advice);
        }
        match key.as_str() {
            "title" if !value.is_empty() => {
                self.script.title = value;
                self.script.is_titled = true;
            }
            "language" if !value.is_empty() => self.script.language = Some(value),
            "pronounce" => {
                let pairs = value.split([',', ';']).filter_map(|pair| pair.split_once('='));
                self.script.pronounce.extend(pairs.map(|(word, sound)| (tidy(word), tidy(sound))));
            }
            _ => {}
        }
    }

    fn is_too_long(&mut self, text: &str, span: &Range<usize>) -> bool {
        if text.len() > UNIT_LIMIT_BYTES {
            self.fail(span.clone(), format!("this is over {UNIT_LIMIT_BYTES} bytes long"), "split it in several");
        }
        text.len() > UNIT_LIMIT_BYTES
    }

    pub fn heading(&mut self, text: &str, span: Range<usize>) {
        if self.is_too_long(text, &span) {
            return;
        }
        let (text, notes) = strip_notes(text);
        let mut heading = tidy(&without_emphasis(&text));
        if let Some((unnumbered, _)) = heading.strip_suffix('#').and_then(|rest| rest.rsplit_once('#')) {
            heading = unnumbered.trim_end().to_owned();
        }
        // Action before the first heading is a prologue to that scene, and no scene of its own.
        let prologue = self.speeches == 0 && self.script.scenes.len() == 1 && self.script.scenes[0].heading.is_empty();
        let Scene { units, notices, .. } = if prologue { self.script.scenes.remove(0) } else { Scene::default() };
        let captions = std::mem::take(&mut self.captions);
        self.script.scenes.push(Scene { heading, span: span.clone(), captions, notices, units, ..Scene::default() });
        self.settings_in(&notes, span);
    }

    /// A scene with no heading.
    pub fn begin_scene(&mut self, span: Range<usize>) {
        self.script.scenes.push(Scene { span, ..Scene::default() });
    }

    /// The last unit as it stands, and the first thing that was wrong.
    pub fn into_last_unit(mut self) -> (Option<Unit>, Option<Problem>) {
        let unit = self.script.scenes.pop().and_then(|mut scene| scene.units.pop());
        (unit, self.mistake.or(self.script.warnings.into_iter().next()))
    }

    pub fn set_form(&mut self, form: Form) {
        self.script.form = form;
    }

    /// Says of the last speech what a note `[[key: value]]` would.
    pub fn annotate(&mut self, key: &str, value: &str) {
        let unit = self.script.scenes.last_mut().and_then(|scene| scene.units.last_mut());
        let Some(Unit { span, content: Content::Speech(speech), .. }) = unit else { return };
        let span = span.clone();
        if let Err((message, advice)) = read_note(&format!("{key}: {value}"), 0, &mut speech.notes) {
            self.warn(span, message, advice);
        }
    }

    fn settings_in(&mut self, notes: &[String], span: Range<usize>) {
        for (key, value) in notes.iter().filter_map(|note| note.split_once(':')) {
            self.setting(key, value, span.clone());
        }
    }

    pub fn action(&mut self, text: &str, span: Range<usize>) {
        if self.is_too_long(text, &span) {
            return;
        }
        let (text, notes) = strip_notes(text);
        self.settings_in(&notes, span.clone());
        let text = tidy(&without_emphasis(&text));
        if !text.is_empty() {
            self.push(Content::Action(text), span);
        }
    }

    pub fn caption(&mut self, text: &str) {
        let opening = self.script.scenes.last_mut().filter(|scene| !scene.heading.is_empty() && scene.units.is_empty());
        opening.map_or(&mut self.captions, |scene| &mut scene.captions).push(tidy(text));
        if text.len() <= UNIT_LIMIT_BYTES {
            self.notices.push(tidy(&without_emphasis(text)));
        }
    }

    pub fn staging(&mut self, staging: Staging, span: Range<usize>) {
        self.push(Content::Staging(staging), span);
    }

    /// Adds a speech. One with parentheticals and no words is played as an action.
    pub fn speech(&mut self, cue: &str, text: &str, dual: bool, span: Range<usize>) -> Option<&mut Speech> {
        if self.is_too_long(cue, &span) || self.is_too_long(text, &span) {
            return None;
        }
        let (speaker, presence) = split_cue(cue);
        let (mut speech, notes) = read_speech(text);
        if text.lines().any(|line| line.trim_start().starts_with('('))
            && speech.words.iter().any(|word| word.text.starts_with('('))
            && text.matches('(').count() > text.matches(')').count()
        {
            self.warn(span.clone(), "a parenthetical here is never closed, so it is spoken", "close it with )");
        }
        if speaker.is_empty() {
            self.fail(span, "this speech has no speaker", "put a character's name above it");
            return None;
        }
        if speech.words.len() > SPEECH_LIMIT_WORDS {
            self.fail(span, format!("this speech is over {SPEECH_LIMIT_WORDS} words long"), "split it in several");
            return None;
        }
        if speech.words.is_empty() {
            match speech.asides.first() {
                Some((_, aside)) => self.action(&format!("{speaker} {aside}."), span.clone()),
                None => self.warn(span.clone(), format!("{speaker} has nothing to say here"), "add the line"),
            }
            self.describe(&speaker, Character::default());
            return None;
        }
        let (_, notes_in_cue) = strip_notes(cue);
        for (word, note) in notes_in_cue.into_iter().map(|note| (0, note)).chain(notes) {
            if let Err((message, advice)) = read_note(&note, word, &mut speech.notes) {
                self.warn(self.source().find(&note, span.start), message, advice);
            }
        }
        let before = self.script.scenes.last().and_then(|scene| scene.units.last()).map(|unit| &unit.content);
        let has_partner = matches!(before, Some(Content::Speech(other)) if other.speaker != speaker);
        if dual && !has_partner {
            let advice = "put it straight after another character's speech, or remove the ^";
            self.warn(span.clone(), "this dual speech has nobody to speak with", advice);
        }
        self.speeches += 1;
        speech.billing = Billing::in_extension(cue);
        speech.medium = Medium::heard_over(extensions_of(cue));
        speech.speaks_into = Medium::spoken_into(extensions_of(cue));
        let speech = Speech { number: self.speeches, speaker, presence, dual: dual && has_partner, ..speech };
        match self.push(Content::Speech(Box::new(speech)), span) {
            Content::Speech(speech) => Some(speech),
            _ => None,
        }
    }

    fn push(&mut self, content: Content, span: Range<usize>) -> &mut Content {
        let last = self.script.scenes.len() - 1;
        self.script.scenes[last].notices.extend(self.notices.drain(..).map(|text| (span.start, text)));
        &mut self.script.scenes[last].units.push_mut(Unit { anchor: Anchor::default(), span, content }).content
    }

    pub fn describe(&mut self, name: &str, character: Character) {
        let name = cue_name(name);
        match self.described.iter_mut().find(|(known, _)| *known == name) {
            Some(_) if character == Character::default() => {}
            Some((_, known)) => *known = character,
            None => self.described.push((name, character)),
        }
    }

    pub fn follow(&mut self, score: Score) {
        self.script.score = Some(score);
    }

    /// Takes the cast, set and analysis of a RON scene.
    pub fn adopt(&mut self, file: SceneFile, source: Source) {
        self.script.folder = folder_of(&source.path).to_owned();
        self.script.scene_file = Some(source.clone());
        self.setting("title", &file.title, 0..0);
        self.script.language = file.language.or(self.script.language.take());
        self.script.pronounce.extend(file.pronounce);
        self.script.set = file.set;
        self.analysis = file.analysis.or(self.analysis);
        let mut cast: BTreeMap<String, Character> = BTreeMap::new();
        for (written, character) in file.cast.0 {
            let name = cue_name(&written);
            let Some(earlier) = cast.get_mut(&name) else {
                cast.insert(name, character);
                continue;
            };
            *earlier = character.or(earlier);
            if self.script.warnings.len() < WARNING_LIMIT {
                let key = Regex::new(&format!(r#"(?i)"{}"\s*:"#, regex::escape(&written)));
                let span = key.ok().and_then(|key| Some(key.find_iter(&source.text).take(2).last()?.range()));
                let message = format!("{name} is in the cast twice, so the entries are merged and the later one wins");
                self.add_warning(source.problem(span.unwrap_or(0..0), message, "keep one entry for each character"));
            }
        }
        self.described.retain(|(name, _)| !cast.contains_key(name));
        self.described.extend(cast);
    }
}
