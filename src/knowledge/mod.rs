//! What actors know. It is data in `knowledge/`, embedded in the binary; users' folders extend it.

mod acting_rules;
mod addressing;
mod bones;
mod contacts;
mod decors;
mod file;
mod frames;
mod gesture_checks;
mod gestures;
mod gesturing;
mod grips;
mod hearing;
mod intonation;
mod language;
mod learning;
mod lexicon;
mod matcher;
mod movement;
mod note_words;
mod objects;
mod pastimes;
mod phrasebook;
mod physical;
mod prop_poses;
mod psychology;
mod rule_language;
mod sayings;
mod set_checks;
mod set_sounds;
mod sets;
mod speaking;
mod touches;
mod usage;
mod validation;
mod wardrobe;

pub use acting_rules::{
    Action, Attribute, CompanyActor, Condition, MatchingWeight, Memory, Need, Quality, Rule, Signal, Step, is_default,
};
pub use addressing::{AddressSign, AddressWeight};
pub use bones::{BoneName, SoughtBone};
pub use contacts::{BodyPart, Contact, Stroke};
pub use decors::{Decor, DecorSign};
pub use file::{KnowledgeFile, RuleSet};
pub use frames::{Filler, Frame};
pub use gestures::{Bearing, Gesture, GestureKind, HandKey, HandPart, Landmark, NamedHandShape, WrittenGesture};
pub use gesturing::{Aim, GESTURING, GestureDeed, GestureOccasion, GestureRule};
pub use grips::{Bulk, CENTIMETRE, Grasp, Grip, PropModel, Rests};
pub use hearing::{Puff, Silence, VocalSound};
pub use intonation::{DisplayVoice, FeelingVoice, MarkVoice, VoiceMark};
pub use language::{Context, Description, Example, Keywords, Meaning, Movement, Phrase, Question, Setting};
pub use learning::{Learning, Taste, Verdict};
pub use lexicon::{
    DeedName, Entry as VerbEntry, Inflection, Lexicon, Mover, Nuance, VerbForm, VerbSense, WordClass, WordClasses,
    WordList, inflection_by_ending, present_tense,
};
pub use matcher::{Hit, Matcher, Token, joined, tokens};
pub use movement::{Clip, Controls, Conveyed, Lexeme, Mannerism, Occasion, ShapeName, Viseme, viseme_of};
pub use note_words::{Idiom, Sign, Signpost};
pub use objects::{Drawn, Event, Form, Object, Openness, PropState, Solid, kind_of};
pub use pastimes::Pastime;
pub use phrasebook::Understood;
pub use physical::{Consumption, Dependency, Fact, Facts, Primitive};
pub use prop_poses::{Help, PoseOrigin, Presents, PropPart, PropPose, Tool, Wearable};
pub use psychology::{
    ActLore, DesireLore, EmotionLore, Impact, KinLore, Objective, Pattern, Prospect, Sense, Side, ThemeLore, ToneLore,
    TonePrior, TraitLore,
};
pub use rule_language::{Clause, MemoryKind, Subject, Thought, parse_belief, parse_thoughts};
pub use sayings::{Sayings, SpokenKind, SpokenList, Unit};
pub use set_sounds::{SetSound, SoundLayer, SoundOccasion};
pub use sets::{Arranged, Daylight, Gel, Goes, Grain, OR, Paint, Part, Piece, Room, SeatPlan, colour_of};
pub use speaking::{Accent, Saying, StockLook, StockVoice, Timbre};
pub use touches::{TouchPose, TouchedPart, TouchingHand};
pub use usage::Usage;
pub use wardrobe::{
    Collar, Dress, Dye, Fabric, Garment, Hat, HatRing, Layer, NO_HAT, Outfit, Period, PeriodLore, Trim, TrimShape,
};

use crate::storage::{Source, extension_of};
use crate::vocabulary::{
    Act, Desire, Display, Emotion, Feelings, Hour, Kin, Look, Place, Theme, Tone, Trait, VariantArray, same_name,
};
use anyhow::{Context as _, Result};
use include_dir::{Dir, include_dir};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/knowledge");

/// The phrases of each section that has `words`, ready to be found in a text.
#[derive(Debug)]
pub struct Matchers {
    pub keywords: Matcher,
    pub phrases: Matcher,
    pub signposts: Matcher,
    pub descriptions: Matcher,
    pub dress_words: Matcher,
    pub dress_jobs: Matcher,
    pub periods: Matcher,
    pub settings: Matcher,
    pub objects: Matcher,
    pub objectives: Matcher,
    pub gels: Matcher,
    pub rooms: Matcher,
    pub vague_rooms: Matcher,
    pub room_clues: Matcher,
    pub accents: Matcher,
}

/// Validated knowledge. It dereferences to its sections.
#[derive(Debug)]
pub struct Knowledge {
    merged: KnowledgeFile,
    pub repertoire: BTreeMap<String, Action>,
    playable_gestures: Vec<Gesture>,
    pub own_thoughts: BTreeMap<String, Vec<Thought>>,
    pub matchers: Matchers,
    pub gesture_words: gesturing::GestureWords,
    pub lexicon: Lexicon,
    pub usage: Usage,
    pub sayings: Sayings,
    /// The files that were read from users' folders.
    pub users_files: Vec<PathBuf>,
    /// How many of the examples are built in. They come first.
    built_in_examples: usize,
}

impl std::ops::Deref for Knowledge {
    type Target = KnowledgeFile;

    fn deref(&self) -> &KnowledgeFile {
        &self.merged
    }
}

/// Whether a word is among some that spaces part. Most lists lack it, which a search shows sooner than splitting does.
fn lists(words: &str, word: &str) -> bool {
    words.contains(word) && words.split_whitespace().any(|own| own == word)
}

fn built_in(folder: &Dir, sources: &mut Vec<Source>) {
    let source = |file: &include_dir::File| {
        Source::new(Path::new("knowledge").join(file.path()), file.contents_utf8().unwrap_or(""))
    };
    sources.extend(folder.files().map(source));
    folder.dirs().for_each(|inner| built_in(inner, sources));
}

fn files_in(folder: &Path, depth: usize, sources: &mut Vec<Source>) -> Result<()> {
    let entries =
        std::fs::read_dir(folder).with_context(|| format!("cannot read the knowledge folder {}", folder.display()))?;
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    for path in
        paths.iter().filter(|path| !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")))
    {
        if path.is_dir() && depth > 0 {
            files_in(path, depth - 1, sources)?;
        } else if KnowledgeFile::EXTENSIONS.contains(&extension_of(path).as_str()) {
            sources.push(Source::read(path)?);
        }
    }
    Ok(())
}

/// Looks up a section that has an entry for every value of an enum.
macro_rules! lore {
    ($($method:ident($key:ident: $kind:ty) -> $lore:ty, in $section:ident;)*) => {
        $(pub fn $method(&self, $key: $kind) -> &$lore {
            &self.$section[$key as usize]
        })*

        fn order_lore(merged: &mut KnowledgeFile) -> Result<()> {
            $(merged.$section.sort_by_key(|lore| lore.$key);
            merged.$section.dedup_by_key(|lore| lore.$key);
            anyhow::ensure!(merged.$section.len() == <$kind>::VARIANTS.len(), "the knowledge lacks some {}", stringify!($section));)*
            Ok(())
        }
    };
}

impl Knowledge {
    /// The built-in knowledge, extended by each folder in turn.
    pub fn load(folders: &[PathBuf]) -> Result<Self> {
        Self::load_edited(folders, |_, _| {})
    }

    /// `edit` is given each file's source and contents, in one order, before they are merged.
    pub fn load_edited(folders: &[PathBuf], edit: impl FnOnce(&[Source], &mut Vec<KnowledgeFile>)) -> Result<Self> {
        let mut sources = Vec::new();
        built_in(&BUILT_IN, &mut sources);
        sources.sort_by(|a, b| a.path.cmp(&b.path));
        let built_in_files = sources.len();
        folders.iter().try_for_each(|folder| files_in(folder, 4, &mut sources))?;
        let mut merged = KnowledgeFile::default();
        let mut parts = sources
            .par_iter()
            .map(KnowledgeFile::parse)
            .collect::<Vec<_>>()
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?;
        let built_in_examples = parts[..built_in_files].iter().map(|part| part.examples.len()).sum();
        edit(&sources, &mut parts);
        parts.sort_by_key(|part| part.precedence);
        parts.into_iter().for_each(|part| merged.extend(part));
        Self::order_lore(&mut merged)?;
        merged.phrases.extend(merged.gesture_deeds.iter().flat_map(GestureDeed::phrases));
        let checker = validation::Checker { merged: &merged, sources: &sources };
        let check = || checker.check_names().and_then(|()| checker.idioms());
        let (idioms, lexicon) = rayon::join(check, || checker.lexicon());
        let idioms = idioms?;
        let lexicon = lexicon?;
        let repertoire = checker.repertoire()?;
        let playable_gestures = checker.gestures()?;
        let own_thoughts = checker.own_thoughts()?;
        merged.phrases.extend(idioms);
        let matchers = || Matchers {
            keywords: Matcher::new(merged.keywords.iter().map(|entry| &entry.words)),
            phrases: Matcher::new(merged.phrases.iter().map(|entry| &entry.words)),
            signposts: Matcher::new(merged.signposts.iter().map(|entry| &entry.words)),
            descriptions: Matcher::new(merged.descriptions.iter().map(|entry| &entry.words)),
            dress_words: Matcher::new(merged.dress.iter().map(|entry| &entry.words)),
            dress_jobs: Matcher::new(merged.dress.iter().map(|entry| &entry.jobs)),
            periods: Matcher::new(merged.periods.iter().map(|entry| &entry.words)),
            settings: Matcher::new(merged.settings.iter().map(|entry| &entry.words)),
            objects: Matcher::new(merged.objects.iter().map(|entry| &entry.words)),
            gels: Matcher::new(merged.gels.iter().map(|entry| &entry.words)),
            rooms: Matcher::new(merged.rooms.iter().map(|entry| &entry.words)),
            vague_rooms: Matcher::new(merged.rooms.iter().map(|entry| &entry.vaguely)),
            room_clues: Matcher::new(merged.rooms.iter().map(|entry| &entry.clues)),
            accents: Matcher::new(merged.accents.iter().map(|entry| &entry.words)),
            objectives: Matcher::new(merged.objectives.iter().map(|entry| &entry.words)),
        };
        let (usage, matchers) = rayon::join(|| Usage::new(&merged.examples), matchers);
        let sayings = Sayings::new(&merged);
        let users_files = sources[built_in_files..].iter().map(|source| source.path.clone()).collect();
        Ok(Self {
            gesture_words: gesturing::GestureWords::new(&merged.gesture_rules),
            usage,
            sayings,
            users_files,
            merged,
            repertoire,
            playable_gestures,
            own_thoughts,
            matchers,
            lexicon,
            built_in_examples,
        })
    }

    lore! {
        act(act: Act) -> ActLore, in acts;
        tone(tone: Tone) -> ToneLore, in tones;
        theme(theme: Theme) -> ThemeLore, in themes;
        emotion(emotion: Emotion) -> EmotionLore, in emotions;
        desire(desire: Desire) -> DesireLore, in desires;
        factor(factor: Trait) -> TraitLore, in traits;
        daylight(hour: Hour) -> Daylight, in daylights;
        kin(kin: Kin) -> KinLore, in kinds;
        matching(attribute: Attribute) -> MatchingWeight, in matching;
        display_voice(display: Display) -> DisplayVoice, in display_voices;
        mark(mark: VoiceMark) -> MarkVoice, in marks;
    }

    /// The tone that goes with the face of the strongest feeling.
    pub fn tone_of(&self, feelings: &Feelings) -> Option<Tone> {
        let (emotion, _) = feelings.above(0.01).strongest()?;
        self.tone_showing(self.display_of(emotion)?)
    }

    pub fn tone_showing(&self, display: Display) -> Option<Tone> {
        self.tones.iter().find(|lore| lore.shows == display).map(|lore| lore.tone)
    }

    pub fn display_of(&self, emotion: Emotion) -> Option<Display> {
        self.emotion(emotion).displays.strongest().map(|(display, _)| display)
    }

    /// The emotion that shows a display most plainly. Surprise, for one, has none.
    pub fn emotion_behind(&self, display: Display) -> Option<Emotion> {
        let showing_it = self.emotions.iter().filter(|lore| self.display_of(lore.emotion) == Some(display));
        let share =
            |lore: &EmotionLore| lore.displays.get(display) / lore.displays.total() + lore.displays.get(display);
        showing_it.max_by(|a, b| share(a).total_cmp(&share(b))).map(|lore| lore.emotion)
    }

    /// Whether a word in lower case is ordinary English, as far as any part of the knowledge shows.
    pub fn knows_word(&self, word: &str) -> bool {
        let has_class = self.lexicon.classes(word).meets(WordClasses::ANY) || self.lexicon.verb(word).is_some();
        has_class || self.usage.has_seen(word) || self.sayings.is(SpokenKind::Word, word)
    }

    pub fn users_examples(&self) -> &[Example] {
        &self.examples[self.built_in_examples..]
    }

    /// The shared rules of deliberation, then the actor's own.
    pub fn thoughts_of(&self, actor: &str) -> impl Iterator<Item = &Thought> {
        self.thoughts.iter().chain(self.own_thoughts.get(actor).into_iter().flatten())
    }

    pub fn set_sound(&self, name: &str) -> Option<&SetSound> {
        self.set_sounds.iter().find(|sound| sound.name == name)
    }

    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips.iter().find(|clip| clip.name == name)
    }

    pub fn gesture(&self, name: &str) -> Option<&Gesture> {
        self.playable_gestures.iter().find(|gesture| gesture.name == name)
    }

    pub fn all_gestures(&self) -> &[Gesture] {
        &self.playable_gestures
    }

    pub fn object(&self, name: &str) -> Option<&Object> {
        let named = |name: &str| self.objects.iter().find(|object| same_name(&object.name, &name.replace(' ', "_")));
        named(name).or_else(|| Some(kind_of(name)).filter(|kind| *kind != name).and_then(named))
    }

    /// The states in which an object is drawn in a way of its own.
    pub fn drawn_states(&self, object: &Object) -> BTreeMap<String, Drawn> {
        let usual = self.prop_states.iter().map(|usual| (usual.state.clone(), usual.drawn));
        usual.chain(object.drawn.clone()).collect()
    }

    pub fn piece(&self, name: &str) -> Option<&Piece> {
        self.furniture.iter().find(|piece| piece.name == name)
    }

    /// Whether a noun names a piece of furniture, or a seat of one.
    pub fn is_furniture(&self, noun: &str) -> bool {
        let seats = self.furniture.iter().flat_map(|piece| &piece.seats).filter_map(|seat| seat.words.first());
        self.furniture.iter().flat_map(|piece| &piece.words).chain(seats).any(|word| word == noun)
    }

    /// Whether what a noun names has a part: a machine has a button, and a door a bolt.
    pub fn has_part(&self, noun: &str, part: &str) -> bool {
        let is_called_so = |piece: &&Piece| piece.name == noun || piece.words.iter().any(|word| word == noun);
        self.furniture.iter().filter(is_called_so).any(|piece| piece.parts.iter().any(|word| word == part))
    }

    /// The room of a name or, failing that, the usual one for a place.
    pub fn room_for(&self, name: Option<&str>, place: Place) -> &Room {
        let named = self.rooms.iter().find(|room| Some(room.name.as_str()) == name);
        named.or_else(|| self.rooms.iter().find(|room| room.place == place && room.is_usual)).unwrap_or(&self.rooms[0])
    }

    pub fn actor(&self, name: &str) -> Option<&CompanyActor> {
        self.actors.iter().find(|actor| same_name(&actor.name, name))
    }

    pub fn outfit(&self, name: &str) -> Option<&Outfit> {
        self.outfits.iter().find(|outfit| outfit.name == name)
    }

    pub fn look(&self, name: &str) -> Option<&Look> {
        self.looks.iter().find(|stock| same_name(&stock.name, name)).map(|stock| &stock.look)
    }
}
