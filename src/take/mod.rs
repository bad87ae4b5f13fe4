//! The take: a finished performance. It is all that the stage and the exports see.

mod beat;
mod cue;
mod hands;
mod marks;
mod narration;
mod performer;
mod props;
mod set;
mod shot_list;
mod staging;
mod story;
mod touches;

pub use beat::{Beat, Candidate, Gestured, Pertinence, Turn, Why};
pub use cue::{ARRIVING, AWAY, Cue, CueKind, GazeTarget, LETTING_GO};
pub use marks::{Location, Mark, Motion, Move, SETTING_OFF_SECONDS, Seat, degrees_between, heading, way_of};
pub use narration::Narration;
pub use performer::Performer;
pub use props::{Carry, GRAVITY, Hold, PlacedProp, PropPlace, PropUse, REACHING, WITHDRAWING, Whereabouts};
pub use set::{Block, Bounds, Door, FLOOR, Furniture, Lamp, PlacedSolid, Set, SetLight};
pub use shot_list::ListedShot;
pub use staging::{Attire, StagedScene, TABLE_TOP, hand_of};
pub use story::{Caption, CaptionKind, FADE, SoundCue, TimedTransition};
pub use touches::{Touch, Touched};

use crate::knowledge::{Clip, Gesture, Part, Viseme};
use crate::reading::{Moment, ReaderKind};
use crate::script::{Medium, Presence};
use crate::vocabulary::{Act, Anchor, Control, Feelings, Millis, Mood, Prosody, Tone, Weights, same_name};
use crate::voice::{Delivery, Phoneme, Utterance, VoiceEngine};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Far beyond any film, and within what a WAV file can hold.
const LONGEST_TAKE_HOURS: i64 = 24;
const HOUR: Millis = Millis(3_600_000);

/// Refuses a take that lasts, or is sure to last, too long.
pub fn ensure_playable_length(length: Millis) -> anyhow::Result<()> {
    anyhow::ensure!(
        length.0 <= LONGEST_TAKE_HOURS * HOUR.0,
        "this would last {:.1} hours or more, and a take may last at most {LONGEST_TAKE_HOURS} hours: \
         split the script, or play one --scene",
        length.seconds() / HOUR.seconds()
    );
    Ok(())
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Take {
    pub format: u32,
    pub title: String,
    pub seed: u64,
    pub duration: Millis,
    pub engines: Engines,
    pub cast: Vec<Performer>,
    #[serde(flatten)]
    pub performance: Performance,
    /// The clips that the cues name.
    pub clips: BTreeMap<String, Clip>,
    /// The shapes of the sets' furniture, by name.
    #[serde(default)]
    pub models: BTreeMap<String, Vec<Part>>,
    /// The gestures that the cues name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub gestures: BTreeMap<String, Gesture>,
    pub visemes: Vec<Viseme>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Engines {
    pub voice: VoiceEngine,
    pub reader: ReaderKind,
}

/// What happens in one or more scenes. Every list is in order of time.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Performance {
    pub scenes: Vec<StagedScene>,
    pub lines: Vec<Line>,
    pub beats: Vec<Beat>,
    pub cues: Vec<Cue>,
    pub keys: Vec<Key>,
    pub minds: Vec<MindState>,
    #[serde(default)]
    pub holds: Vec<Hold>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub narration: Vec<Narration>,
    #[serde(default)]
    pub captions: Vec<Caption>,
    #[serde(default)]
    pub transitions: Vec<TimedTransition>,
    #[serde(default)]
    pub sounds: Vec<SoundCue>,
}

/// A line as it was read.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LineRead {
    pub line: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub scene: usize,
    pub speaker: String,
    pub addressees: Vec<String>,
    pub text: String,
    pub acts: Weights<Act>,
    pub tone: Tone,
}

impl LineRead {
    pub fn of(scene: usize, moment: &Moment) -> Option<Self> {
        let line = moment.line()?;
        Some(Self {
            line: line.speech.number,
            id: line.speech.notes.id.clone(),
            scene,
            speaker: line.speech.speaker.clone(),
            addressees: moment.targets.clone(),
            text: moment.text.clone(),
            acts: moment.acts.clone(),
            tone: line.tone,
        })
    }
}

/// A line as it was said.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Line {
    #[serde(flatten)]
    pub read: LineRead,
    pub start: Millis,
    pub end: Millis,
    pub phonemes: Vec<Phoneme>,
    /// When each word of the text begins.
    pub words: Vec<Millis>,
    pub presence: Presence,
    /// The device over which it is heard.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub medium: Option<Medium>,
    pub prosody: Prosody,
    /// From −1 (left) to 1.
    pub pan: f32,
    pub utterances: Vec<Utterance>,
    pub anchor: Anchor,
    /// How far the director has moved its start.
    #[serde(default, skip_serializing_if = "crate::knowledge::is_default")]
    pub moved: Millis,
}

impl Line {
    /// A moment's line, delivered from `start` on.
    pub fn said(
        scene: &StagedScene,
        moment: &Moment,
        delivery: Delivery,
        start: Millis,
        prosody: Prosody,
    ) -> Option<Self> {
        let read = LineRead::of(scene.scene, moment)?;
        let presence = moment.line()?.speech.presence;
        let seen = scene.mark(&read.speaker).filter(|mark| !mark.seen.is_empty());
        let pan = seen.map_or(0.0, Mark::pan);
        let (Delivery { phonemes, utterances, words, length, .. }, anchor) = (delivery, moment.anchor.clone());
        let mut line = Self {
            read,
            start: Millis::ZERO,
            end: length,
            phonemes,
            words,
            presence,
            medium: moment.line()?.speech.medium,
            prosody,
            pan,
            utterances,
            anchor,
            moved: Millis::ZERO,
        };
        line.times().into_iter().for_each(|time| *time += start);
        Some(line)
    }

    fn times(&mut self) -> Vec<&mut Millis> {
        let phonemes = self.phonemes.iter_mut().flat_map(|phoneme| [&mut phoneme.start, &mut phoneme.end]);
        let utterances = self.utterances.iter_mut().map(|utterance| &mut utterance.start);
        [&mut self.start, &mut self.end].into_iter().chain(phonemes).chain(&mut self.words).chain(utterances).collect()
    }

    /// Cuts it short. Its sound must be stopped by whoever plays it.
    pub fn break_off(&mut self, time: Millis) {
        self.end = time;
        self.phonemes.retain(|phoneme| phoneme.start < time);
        self.phonemes.iter_mut().for_each(|phoneme| phoneme.end = phoneme.end.min(time));
        self.utterances.retain(|said| said.start < time);
    }

    pub fn cue(&self) -> Cue {
        Cue::new(&self.read.speaker, CueKind::Speech { line: self.read.line }, self.start, self.end)
    }

    /// The word being said at a time, and how long after its start that is.
    pub fn word_at(&self, time: Millis) -> (usize, Millis) {
        let word = self.words.partition_point(|start| *start <= time).saturating_sub(1);
        (word, time - self.word_start(word))
    }

    pub fn word_start(&self, word: usize) -> Millis {
        self.words.get(word).or(self.words.last()).copied().unwrap_or(self.start)
    }
}

/// A value that the director has set on a control.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Key {
    pub actor: String,
    pub control: Control,
    pub time: Millis,
    pub value: f32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MindState {
    pub actor: String,
    pub time: Millis,
    pub emotions: Feelings,
    pub mood: Mood,
}

impl Performance {
    /// Adds a later performance, whose times count from `start`.
    pub fn append(&mut self, later: &Self, start: Millis) {
        fn shifted<T: Clone>(to: &mut Vec<T>, from: &[T], start: Millis, times: impl Fn(&mut T) -> Vec<&mut Millis>) {
            for item in from {
                times(to.push_mut(item.clone())).into_iter().for_each(|time| *time += start);
            }
        }
        shifted(&mut self.scenes, &later.scenes, start, StagedScene::times);
        shifted(&mut self.lines, &later.lines, start, Line::times);
        shifted(&mut self.narration, &later.narration, start, Narration::times);
        shifted(&mut self.captions, &later.captions, start, |caption| vec![&mut caption.start, &mut caption.end]);
        shifted(&mut self.transitions, &later.transitions, start, |transition| vec![&mut transition.time]);
        shifted(&mut self.sounds, &later.sounds, start, |sound| vec![&mut sound.start, &mut sound.end]);
        shifted(&mut self.beats, &later.beats, start, Beat::times);
        shifted(&mut self.cues, &later.cues, start, Cue::times);
        shifted(&mut self.keys, &later.keys, start, |key| vec![&mut key.time]);
        shifted(&mut self.minds, &later.minds, start, |state| vec![&mut state.time]);
        shifted(&mut self.holds, &later.holds, start, |hold| vec![&mut hold.start, &mut hold.end]);
    }

    /// The index of the scene playing at a time.
    pub fn scene_at(&self, time: Millis) -> usize {
        self.scenes.partition_point(|scene| scene.start <= time).saturating_sub(1)
    }

    pub fn staged_at(&self, time: Millis) -> &StagedScene {
        &self.scenes[self.scene_at(time)]
    }

    pub fn line(&self, number: usize) -> Option<&Line> {
        self.lines.iter().find(|line| line.read.line == number)
    }

    /// The line that was last begun at a time, or the first.
    pub fn line_at(&self, time: Millis) -> Option<&Line> {
        self.lines.iter().rfind(|line| line.start <= time).or(self.lines.first())
    }
}

impl std::ops::Deref for Take {
    type Target = Performance;

    fn deref(&self) -> &Performance {
        &self.performance
    }
}

impl Take {
    /// Those of the cast who are in its scenes, which may be only one of the script's.
    pub fn players(&self) -> Vec<&str> {
        let marks = self.scenes.iter().flat_map(|scene| &scene.marks);
        let present: BTreeSet<&str> = marks.map(|mark| mark.actor.as_str()).collect();
        self.cast.iter().map(|performer| performer.name.as_str()).filter(|name| present.contains(name)).collect()
    }

    pub fn performer(&self, name: &str) -> Option<&Performer> {
        let is_called = |performer: &&Performer| {
            std::iter::once(&performer.name).chain(&performer.aliases).any(|own| same_name(own, name))
        };
        self.cast.iter().find(is_called)
    }
}
