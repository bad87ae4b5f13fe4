//! Gives each character a voice that fits its age and sex, and differs from the others in its scenes.
//!
//! Kokoro has many voices, and `auditions` chooses among them. The other engines' few are shared here, by pitch.

use super::auditions::{Auditions, class_of};
use super::engines::espeak::{PLAIN_FEMALE, PLAIN_MALE};
use super::kokoro_speaks;
use super::palette::Blend;
use super::{CastVoice, VoiceEngine};
use crate::knowledge::{Knowledge, StockVoice};
use crate::vocabulary::{Prosody, Sex, Traits, ease, rounded};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone)]
pub struct Audition<'a> {
    pub name: &'a str,
    pub sex: Sex,
    pub age: f32,
    pub language: &'a str,
    /// The voice that the writer asked for.
    pub named: Option<String>,
    pub scenes: BTreeSet<usize>,
    /// How many it has to say.
    pub lines: usize,
    pub temperament: Traits,
    pub accent: Option<&'a str>,
    pub is_narrator: bool,
}

const NARRATOR_YEARS: f32 = 45.0;
/// By these, one model is made into several people.
const SHIFTS_SEMITONES: [f32; 7] = [0.0, 1.4, -1.4, 2.6, -2.6, 0.7, -0.7];
/// Before this age, a boy is given a woman's voice.
pub(super) const VOICE_BREAKS_YEARS: f32 = 13.0;
/// Pitch falls by this much between the two ages.
const CHILD_SEMITONES: f32 = 3.2;
const CHILD_YEARS: f32 = 8.0;
const ADULT_YEARS: f32 = 19.0;
/// A voice that is already raised by this much bears only a share of a shift.
const RAISED_SEMITONES: f32 = 1.5;
const RAISED_SHIFT_SHARE: f32 = 0.6;
/// A higher voice is a little quicker.
const RATE_PER_SEMITONE: f32 = 0.02;
/// Speech slows by this share between the two ages.
const OLD_AGE_SLOWING: f32 = 0.08;
const SLOWING_FROM_YEARS: f32 = 55.0;
const SLOWING_UNTIL_YEARS: f32 = 80.0;

// The voice that costs least is chosen. Sharing a model costs 1, and more the nearer the two pitches are.
const SAME_PITCH_COST: f32 = 4.0;
const TOLD_APART_SEMITONES: f32 = 1.3;
/// Factors on that cost, for characters who do and who do not share a scene.
const MEETING_FACTOR: f32 = 3.0;
const APART_FACTOR: f32 = 0.15;
/// A voice that sounds this much older or younger than the role costs 1.
const MISCAST_YEARS: f32 = 40.0;
const COST_PER_SEMITONE: f32 = 0.2;

pub fn cast_voices(roles: &[Audition], engine: VoiceEngine, knowledge: &Knowledge) -> BTreeMap<String, CastVoice> {
    if engine != VoiceEngine::Kokoro || roles.iter().all(|role| role.named.is_none()) {
        return cast_in_turn(roles, engine, knowledge);
    }
    // To name one part's voice changes nobody else's, unless it was theirs.
    let unnamed: Vec<Audition> = roles.iter().map(|role| Audition { named: None, ..role.clone() }).collect();
    let mut kept = cast_in_turn(&unnamed, engine, knowledge);
    for role in roles {
        if let Some(asked) = role.named.as_ref().and_then(|name| named_voice(name, role, engine, knowledge)) {
            kept.retain(|name, voice| name != role.name && voice.name != asked.name);
        }
    }
    let mut settled = roles.to_vec();
    for role in &mut settled {
        let kept_name = kept.get(role.name).map(|voice| format!("{}:{}", voice.engine, voice.name));
        role.named = kept_name.or(role.named.take());
    }
    cast_in_turn(&settled, engine, knowledge).into_iter().chain(kept).collect()
}

fn cast_in_turn(roles: &[Audition], engine: VoiceEngine, knowledge: &Knowledge) -> BTreeMap<String, CastVoice> {
    let mut cast: Vec<(&Audition, CastVoice)> = Vec::new();
    let mut auditions = Auditions::new(knowledge);
    // Those with a voice of their own come first, so that nobody else is given it.
    let (named, mut unnamed): (Vec<_>, Vec<_>) = roles.iter().partition(|role| role.named.is_some());
    if engine == VoiceEngine::Kokoro {
        unnamed.sort_by_key(|role| (Reverse(class_of(role)), role.name));
    }
    for role in named.into_iter().chain(unnamed) {
        let voice = match role.named.as_ref().and_then(|name| named_voice(name, role, engine, knowledge)) {
            Some(voice) if voice.engine == VoiceEngine::Kokoro => Some(auditions.reserve(role, voice)),
            None if engine == VoiceEngine::Kokoro && kokoro_speaks(role.language) => auditions.choose(role),
            named => named,
        };
        let voice = voice.or_else(|| stock_voice(role, engine, &cast, knowledge));
        cast.push((role, voice.unwrap_or_default()));
    }
    cast.into_iter().map(|(role, voice)| (role.name.to_owned(), voice)).collect()
}

/// What a part sounds like in a voice that is named, if the engine heeds that name.
pub fn voice_by_name(name: &str, role: &Audition, engine: VoiceEngine, knowledge: &Knowledge) -> Option<CastVoice> {
    let voice = named_voice(name, role, engine, knowledge)?;
    Some(if voice.engine == VoiceEngine::Kokoro { Auditions::new(knowledge).reserve(role, voice) } else { voice })
}

pub fn engine_of_stock(stock: &StockVoice) -> VoiceEngine {
    split_engine(&stock.name).map_or(VoiceEngine::Piper, |(engine, _)| engine)
}

/// The engine and the rest of a name such as `espeak:f3`. Piper's names have no prefix, since they may be paths.
fn split_engine(name: &str) -> Option<(VoiceEngine, &str)> {
    let (engine, name) = name.split_once(':')?;
    let engine: VoiceEngine = engine.parse().ok()?;
    (engine.gives_samples() && engine != VoiceEngine::Piper).then_some((engine, name))
}

/// eSpeak NG speaks every language. Piper's stock voices know only English.
fn speaks_one_language(engine: VoiceEngine) -> bool {
    engine.gives_samples() && engine != VoiceEngine::Espeak
}

/// What age alone does to a voice: the young are higher, and the old slower.
pub(super) fn manner_at(years: f32) -> Prosody {
    Prosody {
        pitch: CHILD_SEMITONES * ease(ADULT_YEARS, CHILD_YEARS, years),
        rate: -OLD_AGE_SLOWING * ease(SLOWING_FROM_YEARS, SLOWING_UNTIL_YEARS, years),
        ..Prosody::default()
    }
}

impl<'a> Audition<'a> {
    /// A narrator meets everybody. It is cast last, and so changes nobody else's voice.
    pub fn narrator(name: &'a str, language: &'a str, scenes: usize) -> Self {
        Self {
            name,
            sex: Sex::Female,
            age: NARRATOR_YEARS,
            language,
            named: None,
            scenes: (1..=scenes).collect(),
            lines: 0,
            temperament: Traits::default(),
            accent: None,
            is_narrator: true,
        }
    }

    /// Before his voice breaks, a boy sounds like a woman.
    pub(super) fn sounds_like(&self) -> Sex {
        if self.age < VOICE_BREAKS_YEARS { Sex::Female } else { self.sex }
    }

    pub(super) fn voice(&self, engine: VoiceEngine, name: &str, manner: Prosody) -> CastVoice {
        CastVoice { engine, name: name.to_owned(), language: self.language.to_owned(), manner }
    }

    /// How a stock voice is altered for the role's age, and by a shift.
    fn manner(&self, shift_semitones: f32) -> Prosody {
        let by_age = manner_at(self.age);
        let share = if by_age.pitch > RAISED_SEMITONES { RAISED_SHIFT_SHARE } else { 1.0 };
        Prosody {
            pitch: rounded(by_age.pitch + shift_semitones * share),
            rate: rounded(RATE_PER_SEMITONE * shift_semitones + by_age.rate),
            ..Prosody::default()
        }
    }
}

/// The voice that the writer asked for, if it can be had. A name with no engine is one of Kokoro's stock, or else
/// Piper's or the system's.
fn named_voice(name: &str, role: &Audition, engine: VoiceEngine, knowledge: &Knowledge) -> Option<CastVoice> {
    let (owner, name) = match (split_engine(name), engine) {
        (Some(prefixed), _) => Some(prefixed).filter(|_| engine.gives_samples())?,
        (None, VoiceEngine::Espeak | VoiceEngine::None) => return None,
        (None, VoiceEngine::System) => (engine, name),
        (None, _) if Blend::named(name, knowledge).is_some() => (VoiceEngine::Kokoro, name),
        (None, _) => (VoiceEngine::Piper, name),
    };
    // Whoever asks for eSpeak NG, or has fallen back on it, has no model to hand.
    let is_at_hand = engine != VoiceEngine::Espeak || owner == engine;
    is_at_hand.then(|| role.voice(owner, name, Prosody::default()))
}

fn stock_voice(
    role: &Audition,
    engine: VoiceEngine,
    cast: &[(&Audition, CastVoice)],
    knowledge: &Knowledge,
) -> Option<CastVoice> {
    fn engine_and_name(stock: &StockVoice) -> (VoiceEngine, &str) {
        split_engine(&stock.name).unwrap_or((VoiceEngine::Piper, &stock.name))
    }
    let is_english = role.language.to_lowercase().starts_with("en");
    let engine = if engine == VoiceEngine::Kokoro || speaks_one_language(engine) && !is_english {
        VoiceEngine::Espeak
    } else {
        engine
    };
    let stock_of = |wanted| {
        knowledge.voices.iter().filter(move |stock| matches!(engine_and_name(stock), (owner, _) if owner == wanted))
    };
    // An engine with no stock of its own tells its characters apart by eSpeak NG's names.
    let supplier = if stock_of(engine).next().is_some() { engine } else { VoiceEngine::Espeak };
    let sex = role.sounds_like();
    let candidate = |stock: &StockVoice, shift: f32| {
        let (_, name) = engine_and_name(stock);
        let voice = role.voice(engine, name, role.manner(shift));
        let clash = |(other, taken): &(&Audition, CastVoice)| {
            likeness(&voice, taken) * if other.scenes.is_disjoint(&role.scenes) { APART_FACTOR } else { MEETING_FACTOR }
        };
        let clashes: f32 = cast.iter().map(clash).sum();
        let cost = clashes + (stock.age - role.age).abs() / MISCAST_YEARS + shift.abs() * COST_PER_SEMITONE;
        (cost, voice)
    };
    let fitting = stock_of(supplier).filter(|stock| stock.sex == sex);
    let candidates = fitting.flat_map(|stock| SHIFTS_SEMITONES.map(|shift| candidate(stock, shift)));
    candidates.min_by(|(cost, _), (other, _)| cost.total_cmp(other)).map(|(_, voice)| voice)
}

fn likeness(voice: &CastVoice, other: &CastVoice) -> f32 {
    if voice.name != other.name {
        return 0.0;
    }
    1.0 + SAME_PITCH_COST * ease(TOLD_APART_SEMITONES, 0.0, (other.manner.pitch - voice.manner.pitch).abs())
}

/// The voice for one line in another language, which Kokoro gives if it can, and otherwise eSpeak NG.
pub fn in_language(voice: CastVoice, language: &str, sex: Sex) -> CastVoice {
    let language = language.to_owned();
    let is_within_reach = voice.engine == VoiceEngine::Kokoro && kokoro_speaks(&language);
    if !speaks_one_language(voice.engine) || language == voice.language || is_within_reach {
        return CastVoice { language, ..voice };
    }
    let name = if sex == Sex::Female { PLAIN_FEMALE } else { PLAIN_MALE };
    CastVoice { engine: VoiceEngine::Espeak, name: name.to_owned(), language, ..voice }
}
