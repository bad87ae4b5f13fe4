//! Lip-sync, after JALI: jaw and lips are separate axes, and each sound pulls on its neighbours.

use crate::knowledge::{Viseme, viseme_of};
use crate::vocabulary::{Control, Control::*, Pose, ease, fuzzy_or, mix};
use crate::voice::Phoneme;

/// Seconds over which a shape comes and goes.
const ONSET: f32 = 0.12;
const ROUNDING: f32 = 0.15;
/// The lips close this long before a p or b is heard.
const CLOSURE: f64 = 0.035;
/// A pause shorter than the first holds the shape, and one shorter than the second only relaxes it.
const HOLDS: f64 = 0.12;
const RELAXES: f64 = 0.35;
/// Shapes that part the lips, and shapes that get in the way of speech.
const PARTING: [Control; 7] =
    [MouthUpperUpLeft, MouthUpperUpRight, MouthLowerDownLeft, MouthLowerDownRight, MouthFunnel, TongueOut, JawOpen];
const HINDERING: [Control; 9] = [
    MouthPressLeft,
    MouthPressRight,
    MouthRollLower,
    MouthRollUpper,
    MouthShrugLower,
    MouthPucker,
    MouthClose,
    CheekPuff,
    JawOpen,
];
const WIDENING: [Control; 6] =
    [MouthSmileLeft, MouthSmileRight, MouthStretchLeft, MouthStretchRight, MouthDimpleLeft, MouthDimpleRight];

pub struct Sound {
    viseme: usize,
    start: f64,
    end: f64,
    /// Loud and stressed sounds are larger.
    size: f32,
}

/// A line's phonemes as mouth shapes: diphthongs split, like neighbours merged, and short pauses bridged.
pub fn sounds(phonemes: &[Phoneme], visemes: &[Viseme]) -> Vec<Sound> {
    let mut sounds: Vec<Sound> = Vec::new();
    let number = |wanted: &Viseme| visemes.iter().position(|viseme| viseme.name == wanted.name);
    for phoneme in phonemes {
        let parts = phoneme
            .ipa
            .chars()
            .filter_map(|symbol| viseme_of(visemes, &symbol.to_string()))
            .filter(|viseme| viseme.jaw.is_some());
        let parts: Vec<usize> = parts.filter_map(number).collect();
        let start = phoneme.start.seconds();
        let step = (phoneme.end - phoneme.start).seconds() / parts.len().max(1) as f64;
        for (place, viseme) in parts.into_iter().enumerate() {
            let sound = Sound {
                viseme,
                start: start + step * place as f64,
                end: start + step * (place + 1) as f64,
                size: (phoneme.loudness / 16.0).exp2().clamp(0.55, 1.4),
            };
            match sounds.last_mut() {
                Some(last) if sound.start - last.end < HOLDS && last.viseme == viseme => last.end = sound.end,
                Some(last) => {
                    let pause = sound.start - last.end;
                    last.end += if pause < HOLDS {
                        pause
                    } else if pause < RELAXES {
                        pause * 0.35
                    } else {
                        0.0
                    };
                    sounds.push(sound);
                }
                None => sounds.push(sound),
            }
        }
    }
    sounds
}

#[derive(Default)]
pub struct Mouth {
    shape: Pose,
    /// How far the mouth is taken up with speech.
    pub activity: f32,
    seal: f32,
    rounding: f32,
}

impl Mouth {
    pub fn at(sounds: &[Sound], visemes: &[Viseme], time: f64) -> Self {
        let near = sounds[sounds.partition_point(|sound| sound.end < time - 0.5)..]
            .iter()
            .take_while(|sound| sound.start < time + 0.5);
        let window = |from: f64, to: f64, reach: f32| ease(reach, 0.0, (from - time).max(time - to) as f32);
        let mut mouth = Self::default();
        let mut jaw = 0.0;
        let mut jaw_pull = 0.0;
        let mut lips_pull = 0.0;
        for (sound, viseme) in near.clone().map(|sound| (sound, &visemes[sound.viseme])) {
            let lead = sound.start - 0.025;
            let middle = sound.end - 0.035;
            let pull = window(lead, middle.max(lead), if viseme.rounded { ROUNDING } else { ONSET }).powi(3)
                * if viseme.vowel { 1.0 } else { 0.45 };
            jaw += viseme.jaw.unwrap_or(0.0) * sound.size * pull;
            jaw_pull += pull;
            if let Some(lips) = &viseme.lips {
                // Sounds made with the tongue alone take their neighbours' lips, so lips reach further than the jaw.
                let pull = window(lead, middle.max(lead), if viseme.rounded { ROUNDING + 0.04 } else { ONSET + 0.02 })
                    .powi(2)
                    * if viseme.rounded { 1.3 } else { 1.0 };
                lips.0.iter().for_each(|(control, value)| mouth.shape[*control] += value * pull * sound.size.sqrt());
                lips_pull += pull;
                mouth.rounding += pull * f32::from(viseme.rounded);
            }
            mouth.activity = mouth.activity.max(window(sound.start, sound.end, 0.45));
        }
        Control::shapes().iter().for_each(|control| mouth.shape[*control] /= f32::max(lips_pull, 1.0));
        (mouth.shape[JawOpen], mouth.rounding) =
            (jaw / f32::max(jaw_pull, 1.0), mouth.rounding / f32::max(lips_pull, 1.0));
        for (sound, viseme) in near.map(|sound| (sound, &visemes[sound.viseme])).filter(|(_, viseme)| viseme.firm) {
            // A closure lasts at least a frame, and is opening again as its sound ends.
            let from = sound.start - if viseme.seals { CLOSURE } else { 0.0 };
            let share =
                window(from, (sound.end - 0.03).max((sound.start + sound.end) / 2.0 + 0.005).max(from + 0.045), 0.065);
            let own = viseme_pose(viseme);
            Control::shapes()
                .iter()
                .for_each(|control| mouth.shape[*control] = mix(mouth.shape[*control], own[*control], share * 0.85));
            mouth.seal = mouth.seal.max(share * f32::from(viseme.seals));
        }
        mouth
    }

    /// Lays the mouth over an expression, which gives way as far as speech needs.
    pub fn apply(&self, pose: &mut Pose) {
        HINDERING.iter().for_each(|control| pose[*control] *= 1.0 - 0.75 * self.activity);
        PARTING.iter().for_each(|control| pose[*control] *= 1.0 - 0.3 * self.activity);
        WIDENING
            .iter()
            .for_each(|control| pose[*control] *= (1.0 - 0.15 * self.activity) * (1.0 - 0.6 * self.rounding));
        Control::shapes()
            .iter()
            .for_each(|control| pose[*control] = fuzzy_or(pose[*control].clamp(0.0, 1.0), self.shape[*control]));
        PARTING
            .iter()
            .for_each(|control| pose[*control] *= 1.0 - self.seal * if *control == JawOpen { 0.5 } else { 1.0 });
        pose[MouthClose] = mix(pose[MouthClose].min(pose[JawOpen]), pose[JawOpen], self.seal);
    }
}

pub fn viseme_pose(viseme: &Viseme) -> Pose {
    let mut pose = Pose::default();
    viseme.lips.iter().flat_map(|lips| &lips.0).for_each(|(control, value)| pose[*control] = *value);
    pose[JawOpen] = viseme.jaw.unwrap_or(0.1);
    pose[MouthClose] = pose[JawOpen] * f32::from(viseme.seals);
    pose
}
