//! Turns a speaker's state into timing and prosody.

use super::Company;
use super::pairs::Bearing;
use crate::mind::{Emotions, Persona, Plan, Situation};
use crate::storage::within;
use crate::vocabulary::*;
use crate::voice::{Delivery, Speaking};
use anyhow::{Context, Result};

/// Seconds between turns in easy talk (Levinson and Torreira 2015), with a little more for the picture.
const USUAL_GAP: f32 = 0.3;
const CUTTING_IN: Millis = Millis(-140);

pub struct Speaker<'a> {
    pub persona: &'a Persona,
    pub emotions: &'a Emotions,
    pub bearing: &'a Bearing,
    pub plan: &'a Plan,
    pub situation: &'a Situation,
    pub company: &'a Company,
}

/// After MaryTTS: arousal raises pitch, rate and loudness, and pleasure adds to the first two.
pub fn prosody_of(temper: Mood) -> Prosody {
    let Mood(pleasure, arousal, dominance) = temper;
    Prosody {
        rate: 0.2 * arousal + 0.08 * pleasure,
        pitch: 12.0 * (1.0 + 0.2 * arousal + 0.08 * pleasure - 0.05 * dominance).log2(),
        loudness: 5.0 * arousal + 3.5 * dominance,
        pauses: -0.7 * arousal - 0.3 * dominance,
        whisper: 0.0,
    }
}

impl Speaker<'_> {
    fn temper(&self) -> Mood {
        self.emotions.temper(&self.company.knowledge)
    }

    /// The silence before the line: shorter or none in a quarrel, longer before bad news.
    pub fn gap(&self, broken_off: bool, follows_self: bool) -> Millis {
        let (experience, temper) = (&self.plan.experience, self.temper());
        if broken_off && !follows_self {
            return CUTTING_IN;
        }
        let heat =
            (self.situation.tension - 0.35).max(0.0) * (temper.dominance() + temper.arousal() + 0.3).clamp(0.0, 1.0);
        let heaviness = (-temper.dominance()).max(0.0) * (-temper.pleasure()).max(0.0).sqrt();
        let luck = 0.08 * scatter(stable_hash(self.situation.seed, &[&experience.moment.anchor.key()]), 0);
        let seconds = USUAL_GAP + self.company.knowledge.act(experience.act).delay + self.bearing.gap + 1.2 * heaviness
            - 1.1 * heat
            + luck
            + experience.meaning.wait.min(0.0);
        Millis::from_seconds(seconds.clamp(if follows_self { 0.35 } else { -0.2 }, 2.0))
    }

    pub fn deliver(&self) -> Result<(Delivery, Prosody)> {
        let (experience, company) = (&self.plan.experience, self.company);
        let line = experience.moment.line().context("only a line can be spoken")?;
        // A mask steadies the voice too, though not wholly.
        let shown = self.persona.showing(self.situation.circumstances.style)
            * (0.8 * experience.meaning.size).exp2()
            * if self.plan.face.masked.is_some() { 0.4 } else { 1.0 };
        let felt = Prosody::default().plus(prosody_of(self.temper()), shown).plus(
            company.knowledge.tone(line.tone).voice,
            if self.plan.experience.meaning.feels.peak() > 0.0 { 0.0 } else { 0.4 },
        );
        let own = felt
            .plus(self.plan.voice, 0.5)
            .plus(self.bearing.voice, 0.6)
            .plus(Prosody { rate: 0.06 * self.plan.effort.time, ..Prosody::default() }, 1.0);
        // Beyond these, a voice stops sounding like its owner.
        let prosody =
            Prosody { rate: own.rate.clamp(-0.2, 0.16), pitch: own.pitch.clamp(-2.2, 2.4), whisper: 0.0, ..own }
                .plus(experience.meaning.voice, 1.0);
        let mut voice = company.casting[&self.persona.name].clone();
        if let Some(language) = &line.speech.notes.language {
            voice = crate::voice::in_language(voice, language, self.persona.sex);
        }
        let speaking = Speaking {
            voice: &voice,
            words: &line.speech.words,
            pronounce: &company.pronounce,
            prosody,
            drift: Prosody::default().plus(felt, 0.3),
            turns: &line.turns,
            stretch: experience.guidance.timing.map_or(1.0, |timing| timing.1),
            recording: line.speech.notes.audio.as_ref().map(|file| within(&company.folder, file)).transpose()?,
        };
        Ok((company.voices.deliver(&speaking)?, prosody))
    }
}
