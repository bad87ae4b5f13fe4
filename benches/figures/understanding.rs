//! How well whole scenes are played. `SCENES` may name another folder of labelled scenes than the held-out one.

use crate::scratch::{Scratch, figure};
use anyhow::{Context, Result};
use greenroom::internal::{
    Act, Annotator, BeatNumber, Display, Emotion, Feelings, Knowledge, LineAnnotation, Production, ReadScene, Reader,
    ReaderKind, SceneAnnotation, SceneText, Take, Theme, Tone, VoiceEngine, Weights,
};
use std::path::{Path, PathBuf};

/// How strongly a right reading says that a line's feeling is felt.
const LABELLED_FEELING: f32 = 0.5;

#[derive(Clone)]
struct LabelledScene {
    theme: Theme,
    heading: String,
    paragraphs: Vec<Paragraph>,
}

#[derive(Clone)]
enum Paragraph {
    Action(String),
    Speech(LabelledSpeech),
}

#[derive(Clone)]
struct LabelledSpeech {
    speaker: String,
    to: Vec<String>,
    /// All that are acceptable, the best first.
    acts: Vec<Act>,
    displays: Vec<Display>,
    felt: Option<Emotion>,
    words: String,
}

fn listed<T: std::str::FromStr>(field: &str) -> Vec<T> {
    field.split(',').filter_map(|name| name.trim().parse().ok()).collect()
}

fn speech(row: &str) -> Option<LabelledSpeech> {
    let [speaker, to, acts, displays, felt, words] = row.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
        return None;
    };
    // The marks of stress and turns are answers too.
    let unmarked = words.split_whitespace().filter(|word| !word.starts_with('{')).map(|word| word.replace('*', ""));
    Some(LabelledSpeech {
        speaker: speaker.to_owned(),
        to: listed(to),
        acts: listed(acts),
        displays: listed(displays),
        felt: felt.split(' ').next()?.parse().ok(),
        words: unmarked.collect::<Vec<_>>().join(" "),
    })
}

fn labelled_scenes(folder: &Path) -> Result<Vec<LabelledScene>> {
    let mut files: Vec<PathBuf> = std::fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    files.sort();
    let mut scenes: Vec<LabelledScene> = Vec::new();
    for file in files {
        for row in std::fs::read_to_string(&file)?.lines().map(str::trim) {
            let mistake = || format!("{}: cannot read `{row}`", file.display());
            if let Some(fields) = row.strip_prefix("===") {
                let fields: Vec<&str> = fields.split('|').map(str::trim).collect();
                let heading = (*fields.get(2).with_context(mistake)?).to_owned();
                scenes.push(LabelledScene { theme: fields[0].parse()?, heading, paragraphs: Vec::new() });
            } else if !row.is_empty() && !row.starts_with(['#', '@']) {
                let action = row.strip_prefix('>').map(|text| Paragraph::Action(text.trim().to_owned()));
                let paragraph = action.or_else(|| speech(row).map(Paragraph::Speech)).with_context(mistake)?;
                scenes.last_mut().with_context(mistake)?.paragraphs.push(paragraph);
            }
        }
    }
    Ok(scenes)
}

impl LabelledScene {
    fn speeches(&self) -> impl Iterator<Item = &LabelledSpeech> {
        self.paragraphs.iter().filter_map(|paragraph| match paragraph {
            Paragraph::Speech(speech) => Some(speech),
            Paragraph::Action(_) => None,
        })
    }

    fn fountain(&self, with_notes: bool, knowledge: &Knowledge) -> String {
        let theme = if with_notes { format!(" [[theme: {}]]", self.theme) } else { String::new() };
        let mut script = format!(".{}{theme}\n", self.heading);
        for paragraph in &self.paragraphs {
            script += &match paragraph {
                Paragraph::Action(text) => format!("\n!{text}\n"),
                Paragraph::Speech(speech) => {
                    let tone = speech.tone(knowledge);
                    let notes = format!(" [[act: {}]] [[tone: {tone}]]", speech.acts[0]);
                    format!("\n@{}\n{}{}\n", speech.speaker, speech.words, if with_notes { &notes } else { "" })
                }
            };
        }
        script
    }
}

impl LabelledSpeech {
    /// The tone of the best display that has one.
    fn tone(&self, knowledge: &Knowledge) -> Tone {
        let by_display = self.displays.iter().find_map(|display| knowledge.tone_showing(*display));
        by_display.unwrap_or(if self.displays[0] == Display::Contempt { Tone::Disgust } else { Tone::Neutral })
    }
}

/// The labels themselves, as a reader.
impl Annotator for LabelledScene {
    fn annotate(&self, _: &SceneText, _: &[ReadScene], knowledge: &Knowledge) -> Result<SceneAnnotation> {
        let line = |speech: &LabelledSpeech| LineAnnotation {
            acts: Weights::only(speech.acts[0], 1.0),
            tone: speech.tone(knowledge),
            feels: speech.felt.map(|felt| Feelings::only(felt, LABELLED_FEELING)).unwrap_or_default(),
            shows: Some(speech.displays[0]),
            ..LineAnnotation::default()
        };
        Ok(SceneAnnotation {
            theme: Some(self.theme),
            lines: self.speeches().map(line).collect(),
            ..Default::default()
        })
    }
}

#[derive(Default)]
struct Share {
    right: usize,
    of: usize,
}

impl Share {
    fn count(&mut self, is_right: bool) {
        self.right += usize::from(is_right);
        self.of += 1;
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:.1}%", 100.0 * self.right as f64 / self.of.max(1) as f64)
    }
}

#[derive(Default)]
struct Score {
    display: Share,
    /// On the lines for which neutral is not acceptable.
    emotion: Share,
    strongly_wrong: Share,
    act: Share,
    addressee: Share,
    theme: Share,
}

impl Score {
    fn add(&mut self, scene: &LabelledScene, take: &Take) -> Result<()> {
        const STRONG_DISPLAY: f32 = 0.6;
        self.theme.count(take.scenes[0].circumstances.theme == scene.theme);
        for (speech, line) in scene.speeches().zip(&take.lines) {
            let beat = BeatNumber::Line(line.read.line).beats(take, Some(&line.read.speaker))?[0];
            let is_acceptable = speech.displays.contains(&beat.display);
            self.display.count(is_acceptable);
            if !speech.displays.contains(&Display::Neutral) {
                self.emotion.count(is_acceptable);
            }
            self.strongly_wrong.count(!is_acceptable && beat.why.face.peak() > STRONG_DISPLAY);
            self.act.count(speech.acts.contains(&beat.act));
            let addressee = line.read.addressees.first().map_or("-", String::as_str);
            self.addressee.count(speech.to.iter().any(|to| to == addressee || to == "all" && addressee != "-"));
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Help {
    None,
    WritersNotes,
    RightReading,
}

pub fn run(scratch: &Scratch) -> Result<()> {
    let held_out = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/held-out/scenes");
    let scenes = labelled_scenes(&std::env::var_os("SCENES").map_or(held_out, PathBuf::from))?;
    let knowledge = Knowledge::load(&[])?;
    let mut neutral = Share::default();
    for speech in scenes.iter().flat_map(LabelledScene::speeches) {
        neutral.count(speech.displays.contains(&Display::Neutral));
    }
    figure(&format!("always neutral, on {} speeches of {} scenes", neutral.of, scenes.len()), &neutral);
    let trials = [
        ("neural", ReaderKind::Neural, Help::None),
        ("keywords", ReaderKind::Keywords, Help::None),
        ("with the theme, acts and tones written in", ReaderKind::Neural, Help::WritersNotes),
        ("from a right reading", ReaderKind::Keywords, Help::RightReading),
    ];
    for (name, reader, help) in trials {
        let mut score = Score::default();
        for scene in &scenes {
            let script = scene.fountain(help == Help::WritersNotes, &knowledge);
            let mut production =
                Production::from_text("a.fountain", &script, scratch.options(VoiceEngine::None, reader))?;
            if help == Help::RightReading {
                production.read_with(Reader::with_annotator(reader, scene.clone()))?;
            }
            score.add(scene, &production.take()?)?;
        }
        let Score { display, emotion, strongly_wrong, act, addressee, theme } = score;
        figure(&format!("{name}: display; where it needs an emotion"), format!("{display}; {emotion}"));
        figure(&format!("{name}: a strong wrong display"), strongly_wrong);
        figure(&format!("{name}: act; addressee; theme"), format!("{act}; {addressee}; {theme}"));
    }
    Ok(())
}
