//! Knowledge files: each holds any of the sections, and a later entry replaces an earlier one of its name.

use super::{Accent, BodyPart, Pastime, Silence, Stroke, Timbre, VocalSound};
use super::{
    ActLore, Action, AddressWeight, BoneName, Clip, CompanyActor, Conveyed, DeedName, Description, DesireLore,
    EmotionLore, Example, GestureDeed, GestureRule, Idiom, Keywords, KinLore, Lexeme, Mannerism, MatchingWeight,
    Memory, NamedHandShape, Object, Objective, Pattern, Phrase, PropModel, PropPose, PropState, Rule, Saying, Sense,
    SetSound, Setting, ShapeName, Signpost, SpokenList, StockLook, StockVoice, ThemeLore, Thought, ToneLore, TonePrior,
    TouchPose, TraitLore, Unit, VerbSense, Viseme, Wearable, WordList, WrittenGesture, parse_thoughts,
};
use super::{Daylight, Decor, Gel, Paint, Piece, Room};
use super::{DisplayVoice, FeelingVoice, MarkVoice};
use super::{Dress, Dye, Garment, Hat, Outfit, PeriodLore};
use crate::storage::{Problem, Source, extension_of, parse_ron};
use crate::vocabulary::{Act, Tone, VariantArray, suggestion};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

macro_rules! sections {
    ($($section:ident: $kind:ty $(, by $key:tt)?;)*) => {
        #[derive(Debug, Clone, Default, Deserialize)]
        #[serde(default, deny_unknown_fields, rename = "Book")]
        pub struct KnowledgeFile {
            pub format: u32,
            /// Files with a higher number are read later, and so have the last word.
            pub precedence: u32,
            /// `teach` sets it, so that a take that was accepted earlier goes without the file's rules.
            pub spares_accepted_takes: bool,
            $(pub $section: Vec<$kind>,)*
            #[serde(skip)]
            pub examples: Vec<Example>,
            #[serde(skip)]
            pub thoughts: Vec<Thought>,
        }

        impl KnowledgeFile {
            pub fn extend(&mut self, later: Self) {
                $(merge(&mut self.$section, later.$section, sections!(@name $($key)?));)*
                merge(&mut self.thoughts, later.thoughts, |thought| Some(thought.name.clone()));
                self.precedence = self.precedence.max(later.precedence);
                self.examples.extend(later.examples);
            }
        }
    };
    (@name $key:tt) => { |entry| Some(entry.$key.to_string()) };
    (@name) => { |_| None };
}

sections! {
    keywords: Keywords;
    phrases: Phrase;
    word_lists: WordList;
    irregular_verbs: String;
    verb_senses: VerbSense;
    deed_names: DeedName;
    idioms: Idiom;
    signposts: Signpost;
    descriptions: Description;
    addressing: AddressWeight, by sign;
    settings: Setting;
    senses: Sense;
    acts: ActLore, by act;
    tones: ToneLore, by tone;
    tone_priors: TonePrior;
    themes: ThemeLore, by theme;
    emotions: EmotionLore, by emotion;
    desires: DesireLore, by desire;
    traits: TraitLore, by factor;
    kinds: KinLore, by kin;
    matching: MatchingWeight, by attribute;
    objectives: Objective, by name;
    patterns: Pattern, by name;
    actions: Action, by name;
    memories: Memory, by id;
    rules: Rule, by id;
    actors: CompanyActor, by name;
    objects: Object, by name;
    prop_models: PropModel, by name;
    prop_poses: PropPose, by name;
    wearables: Wearable;
    touch_poses: TouchPose, by name;
    strokes: Stroke, by name;
    body_parts: BodyPart, by name;
    set_sounds: SetSound, by name;
    prop_states: PropState, by state;
    furniture: Piece, by name;
    rooms: Room, by name;
    gels: Gel, by name;
    decors: Decor, by name;
    paints: Paint, by name;
    daylights: Daylight, by hour;
    clips: Clip, by name;
    hand_shapes: NamedHandShape, by name;
    gestures: WrittenGesture, by name;
    gesture_rules: GestureRule, by id;
    gesture_deeds: GestureDeed;
    conveyed: Conveyed;
    lexemes: Lexeme, by name;
    mannerisms: Mannerism;
    shape_names: ShapeName;
    bone_names: BoneName;
    visemes: Viseme, by name;
    display_voices: DisplayVoice, by display;
    feeling_voices: FeelingVoice, by emotion;
    marks: MarkVoice, by mark;
    voices: StockVoice, by name;
    timbres: Timbre, by voice;
    accents: Accent, by name;
    vocal_sounds: VocalSound, by clip;
    pastimes: Pastime, by action;
    silences: Silence, by name;
    screen_terms: Saying, by 0;
    looks: StockLook, by name;
    garments: Garment, by name;
    outfits: Outfit, by name;
    hats: Hat, by name;
    dress: Dress;
    dyes: Dye;
    periods: PeriodLore;
    abbreviations: Saying, by 0;
    letters: Saying, by 0;
    noises: Saying, by 0;
    first_sounds: Saying, by 0;
    units: Unit;
    spoken_lists: SpokenList;
    spellings: Saying, by 0;
}

/// The acting rules and emotion memories of one file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RuleSet {
    pub precedence: u32,
    pub rules: Vec<Rule>,
    pub memories: Vec<Memory>,
}

fn merge<T>(earlier: &mut Vec<T>, later: Vec<T>, name: impl Fn(&T) -> Option<String>) {
    if later.is_empty() {
        return;
    }
    let mut places: HashMap<_, _> =
        earlier.iter().enumerate().filter_map(|(index, old)| Some((name(old)?, index))).collect();
    for entry in later {
        let place = name(&entry).map(|name| *places.entry(name).or_insert(earlier.len()));
        match place.and_then(|place| earlier.get_mut(place)) {
            Some(old) => *old = entry,
            None => earlier.push(entry),
        }
    }
}

impl KnowledgeFile {
    pub const EXTENSIONS: [&str; 3] = ["ron", "rules", "lines"];

    pub fn parse(source: &Source) -> Result<Self, Problem> {
        match extension_of(&source.path).as_str() {
            "rules" => Ok(Self { thoughts: parse_thoughts(source)?, ..Self::default() }),
            "lines" => Ok(Self { examples: parse_examples(source)?, ..Self::default() }),
            _ => parse_ron(source).map(Self::with_gesture_deeds),
        }
    }

    fn with_gesture_deeds(mut self) -> Self {
        self.actions.extend(self.gesture_deeds.iter().map(GestureDeed::action));
        self
    }
}

fn parse_examples(source: &Source) -> Result<Vec<Example>, Problem> {
    let example = |line: &str| {
        let mistake = |message: String, advice: String| source.problem(source.find(line, 0), message, advice);
        let [act, tone, text] = line.splitn(3, '|').map(str::trim).collect::<Vec<_>>()[..] else {
            return Err(mistake("an example has three parts".into(), "write: act | tone | text".into()));
        };
        Ok(Example {
            act: act.parse().map_err(|_| mistake(format!("`{act}` is not an act"), suggestion(act, Act::VARIANTS)))?,
            tone: tone
                .parse()
                .map_err(|_| mistake(format!("`{tone}` is not a tone"), suggestion(tone, Tone::VARIANTS)))?,
            text: text.to_owned(),
        })
    };
    source.text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).map(example).collect()
}
