//! Turns a speaker's state into timing and prosody.

use super::Company;
use super::pairs::Bearing;
use crate::knowledge::{Meaning, VoiceMark};
use crate::mind::{Emotions, Persona, Plan, Situation};
use crate::storage::within;
use crate::vocabulary::{Act, Millis, Mood, Prosody, Tone, scatter, stable_hash};
use crate::voice::{Delivery, Speaking, in_language};
use anyhow::{Context, Result};

/// Between turns in easy talk (Levinson and Torreira 2015), with a little more for the picture.
const USUAL_GAP_SECONDS: f32 = 0.3;
const GAP_SPREAD_SECONDS: f32 = 0.08;
/// What the lowest spirits add to the gap, and what the hottest quarrel takes from it.
const HEAVY_GAP_SECONDS: f32 = 1.2;
const HEATED_GAP_SECONDS: f32 = 1.1;
const SHORTEST_GAP_SECONDS: f32 = -0.2;
const SHORTEST_GAP_AFTER_SELF_SECONDS: f32 = 0.35;
const LONGEST_GAP_SECONDS: f32 = 2.0;
const CUTTING_IN: Millis = Millis(-140);
/// Talk is heated above this tension, and even a calm speaker has this much readiness to cut in.
const HEATED_ABOVE: f32 = 0.35;
const CALM_READINESS: f32 = 0.3;

// How much each source counts in the voice.
const MASKED_FEELING: f32 = 0.4;
const TONE_WEIGHT: f32 = 0.4;
const RULE_WEIGHT: f32 = 0.5;
const PATTERN_WEIGHT: f32 = 0.6;
const SUDDEN_EFFORT_RATE: f32 = 0.06;
/// The share of the feeling by which the voice drifts through a line.
const DRIFT: f32 = 0.3;
// Beyond these, a voice stops sounding like its owner.
const SLOWEST_RATE: f32 = -0.2;
const FASTEST_RATE: f32 = 0.16;
const LOWEST_SEMITONES: f32 = -2.2;
const HIGHEST_SEMITONES: f32 = 3.2;
/// How strongly the feeling to which a line turns is heard.
const TURN_STRENGTH: f32 = 0.7;

pub struct Speaker<'a> {
    pub persona: &'a Persona,
    pub emotions: &'a Emotions,
    pub bearing: &'a Bearing,
    pub plan: &'a Plan,
    pub situation: &'a Situation,
    pub company: &'a Company,
}

impl Speaker<'_> {
    fn temper(&self) -> Mood {
        self.emotions.temper(&self.company.knowledge)
    }

    /// The silence before the line: shorter or none in a quarrel, longer before bad news.
    pub fn gap(&self, broken_off: bool, follows_self: bool) -> Millis {
        if broken_off && !follows_self {
            return CUTTING_IN;
        }
        let experience = &self.plan.experience;
        let temper = self.temper();
        let readiness = (temper.dominance() + temper.arousal() + CALM_READINESS).clamp(0.0, 1.0);
        let heat = (self.situation.tension - HEATED_ABOVE).max(0.0) * readiness;
        let heaviness = (-temper.dominance()).max(0.0) * (-temper.pleasure()).max(0.0).sqrt();
        let luck = scatter(stable_hash(self.situation.seed, &[&experience.moment.anchor.key()]), 0);
        let seconds = USUAL_GAP_SECONDS
            + self.company.knowledge.act(experience.act).delay
            + self.bearing.gap
            + HEAVY_GAP_SECONDS * heaviness
            - HEATED_GAP_SECONDS * heat
            + GAP_SPREAD_SECONDS * luck
            + experience.meaning.wait.min(0.0);
        let shortest = if follows_self { SHORTEST_GAP_AFTER_SELF_SECONDS } else { SHORTEST_GAP_SECONDS };
        Millis::from_seconds(seconds.clamp(shortest, LONGEST_GAP_SECONDS))
    }

    /// The voice goes with the face, which has weighed the feelings, the reading and any mask.
    fn felt_prosody(&self, tone: Tone) -> Prosody {
        let knowledge = &self.company.knowledge;
        let face = &self.plan.face;
        let mut felt = Prosody::default();
        for (display, level) in face.displays.iter() {
            felt = felt.plus(knowledge.display_voice(display).voice, level);
        }
        // A mask steadies the voice too, though not wholly.
        let let_through = if face.masked.is_some() { MASKED_FEELING } else { 1.0 };
        let uppermost = self.emotions.uppermost();
        if let Some(masked) = face.masked {
            felt = felt.plus(knowledge.display_voice(masked).voice, uppermost.peak() * let_through);
        }
        let share = face.showing * let_through / uppermost.total().max(1.0);
        for feeling in &knowledge.feeling_voices {
            felt = felt.plus(feeling.voice, uppermost.get(feeling.emotion) * share);
        }
        let tone_weight = if self.plan.experience.meaning.feels.peak() > 0.0 { 0.0 } else { TONE_WEIGHT };
        felt.plus(knowledge.tone(tone).voice, tone_weight)
    }

    /// A turn to another feeling takes the voice from the line's to that one's.
    fn voiced_turns(&self, felt: Prosody) -> Vec<(usize, Meaning)> {
        let knowledge = &self.company.knowledge;
        let mut turns = self.plan.experience.turns(knowledge);
        for (_, turn) in &mut turns {
            let by_feeling = turn.feels.above(0.0).strongest().and_then(|(emotion, _)| knowledge.display_of(emotion));
            if let Some(display) = turn.shows.or(by_feeling) {
                turn.voice = turn.voice.plus(knowledge.display_voice(display).voice, TURN_STRENGTH).plus(felt, -1.0);
            }
        }
        turns
    }

    pub fn deliver(&self) -> Result<(Delivery, Prosody)> {
        let experience = &self.plan.experience;
        let line = experience.moment.line().context("only a line can be spoken")?;
        let felt = self.felt_prosody(line.sounds);
        let is_read_ironic = experience.read_playing().is_some_and(|playing| playing.ironic);
        let is_ironic = is_read_ironic || experience.meaning.act == Some(Act::Mock);
        let irony = self.company.knowledge.mark(VoiceMark::Irony).voice;
        let by_effort = Prosody { rate: SUDDEN_EFFORT_RATE * self.plan.effort.time, ..Prosody::default() };
        let mut own =
            felt.plus(self.plan.voice, RULE_WEIGHT).plus(self.bearing.voice, PATTERN_WEIGHT).plus(by_effort, 1.0);
        own.rate = own.rate.clamp(SLOWEST_RATE, FASTEST_RATE);
        own.pitch = own.pitch.clamp(LOWEST_SEMITONES, HIGHEST_SEMITONES);
        own.whisper = 0.0;
        let prosody = own.plus(irony, f32::from(is_ironic)).plus(experience.meaning.voice, 1.0);

        let mut voice = self.company.voice_of(&line.speech).clone();
        if let Some(language) = &line.speech.notes.language {
            voice = in_language(voice, language, self.persona.sex);
        }
        let recording = line.speech.notes.audio.as_ref().map(|file| within(&self.company.folder, file));
        let speaking = Speaking {
            voice: &voice,
            words: &line.speech.words,
            pronounce: &self.company.pronounce,
            prosody,
            drift: Prosody::default().plus(felt, DRIFT),
            turns: &self.voiced_turns(felt),
            is_ironic,
            stretch: experience.guidance.timing.map_or(1.0, |(_, stretch)| stretch) / self.company.speed,
            recording: recording.transpose()?,
        };
        Ok((self.company.voices.deliver(&speaking)?, prosody))
    }
}
