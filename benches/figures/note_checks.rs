//! Judges whether a take does what an answer asks. training/README.md describes the checks.

use anyhow::{Context, Result, bail};
use greenroom::internal::{
    Anchor, Beat, BeatNumber, Channel, Cue, CueKind, Display, Emotion, Framing, Knowledge, Line, Millis, Role, Take,
    Utterance, normalised, plain_words, same_name, spaced,
};

/// A feeling weaker than this is not had.
const FELT: f32 = 0.2;
/// A masked feeling leaks for less than this, and a display that is worn lasts longer.
const WORN_FOR: Millis = Millis(400);
const SAMPLE_STEP: usize = 40;
/// The least changes that count: in the length of the sounds, decibels, semitones, seconds and a cue's strength.
const PACE_SHARE: f32 = 0.05;
const DECIBELS: f32 = 1.5;
const SEMITONES: f32 = 0.5;
const PAUSE_SECONDS: f32 = 0.15;
const SIZE_SHARE: f32 = 0.04;

/// One actor at one line of a take.
pub struct Played<'a> {
    take: &'a Take,
    line: &'a Line,
    beat: &'a Beat,
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let values: Vec<f32> = values.collect();
    values.iter().sum::<f32>() / values.len().max(1) as f32
}

/// Whether a measure has moved the way that is named, by more than `least`.
fn has_moved(way: &str, [up, down]: [&str; 2], change: f32, least: f32) -> Result<bool> {
    match way {
        _ if way == up => Ok(change > least),
        _ if way == down => Ok(change < -least),
        _ => bail!("`{way}` is neither `{up}` nor `{down}`"),
    }
}

impl<'a> Played<'a> {
    pub fn new(take: &'a Take, line: usize, actor: &str) -> Result<Self> {
        let beat = BeatNumber::Line(line).beats(take, Some(actor))?[0];
        Ok(Self { take, line: take.line(line).context("the line is not in the take")?, beat })
    }

    pub fn anchor(&self) -> Anchor {
        self.beat.anchor.clone()
    }

    /// From the actor's first move to the start of the next line. A listener is given time to react.
    fn span(&self) -> std::ops::Range<Millis> {
        let next = self.take.line(self.line.read.line + 1).map_or(self.take.duration, |next| next.start);
        let reacted = self.line.end.max(self.beat.time + Millis(900));
        self.beat.time.min(self.line.start)..reacted.max(next.min(self.line.end + Millis(800)) - Millis(250))
    }

    fn cues(&self, channel: Channel) -> impl Iterator<Item = &Cue> {
        let span = self.span();
        let own = self.take.cues.iter().filter(move |cue| cue.actor == self.beat.actor && cue.channel() == channel);
        own.filter(move |cue| cue.start < span.end && cue.end > span.start)
    }

    fn display_at(&self, time: Millis) -> Display {
        let worn = self.cues(Channel::Face).filter(|cue| (cue.start..cue.end).contains(&time));
        let displays = worn.filter_map(|cue| {
            if let CueKind::Display(display) = cue.kind { Some((cue.strength, display)) } else { None }
        });
        displays.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(Display::Neutral, |(_, display)| display)
    }

    /// When the display is first worn, from a time on, for longer than a leak.
    fn wears_from(&self, display: Display, from: Millis) -> Option<Millis> {
        let samples = |from: Millis, to: Millis| (from.0..to.0).step_by(SAMPLE_STEP).map(Millis);
        samples(from, self.span().end - WORN_FOR.scaled(0.5)).find(|start| {
            samples(*start, (*start + WORN_FOR).min(self.span().end)).all(|time| self.display_at(time) == display)
        })
    }

    fn feeling(&self, emotion: Emotion) -> f32 {
        let states = self.take.minds.iter().filter(|state| state.actor == self.beat.actor);
        let later = states.filter(|state| (self.beat.time + WORN_FOR..self.line.end + WORN_FOR).contains(&state.time));
        later.map(|state| state.emotions.get(emotion)).fold(self.beat.emotions.get(emotion), f32::max)
    }

    fn word(&self, word: &str) -> Result<usize> {
        let mut words = self.line.read.text.split_whitespace();
        words
            .position(|own| plain_words(own).contains(&normalised(word)))
            .with_context(|| format!("the line has no `{word}`"))
    }

    fn turns(&self, word: &str, display: Display) -> Result<bool> {
        let began = self.wears_from(display, self.line.start.max(self.beat.time));
        let Some(began) = began.filter(|began| *began > self.line.start) else { return Ok(false) };
        if word == "*" {
            return Ok(self.beat.role != Role::Speaker || self.beat.display != display);
        }
        let word = self.word(word)?;
        let latest = self.line.words.get(word + 2).copied().unwrap_or(self.line.end);
        Ok((self.line.word_start(word.saturating_sub(1))..=latest).contains(&began))
    }

    /// A measure of each phrase's delivery, at its lowest and highest.
    fn extremes(&self, measure: impl Fn(&Utterance) -> f32) -> [f32; 2] {
        let measures = || self.line.utterances.iter().map(&measure);
        [measures().fold(f32::MAX, f32::min), measures().fold(f32::MIN, f32::max)]
    }

    /// How far a word stands above the rest of the line, in decibels.
    fn prominence(&self, word: usize) -> f32 {
        let loudness = |is_it: bool| {
            let sounds = self.line.phonemes.iter().filter(|sound| (self.line.word_at(sound.start).0 == word) == is_it);
            mean(sounds.map(|sound| sound.loudness))
        };
        loudness(true) - loudness(false)
    }

    fn looks(&self, at: &str) -> bool {
        let is_it = |cue: &&Cue| match at {
            "down" => cue.name() == "away" && cue.aside.1 < -cue.aside.0.abs() / 2.0,
            "up" => cue.name() == "away" && cue.aside.1 > cue.aside.0.abs() / 2.0,
            _ => same_name(&spaced(cue.name()), &spaced(at)),
        };
        // Eyes wander by themselves, so only a look that was asked for counts.
        self.cues(Channel::Gaze).filter(is_it).any(|cue| cue.directed)
    }

    fn does(&self, deed: &str, knowledge: &Knowledge) -> Result<bool> {
        let action = knowledge.repertoire.get(deed).with_context(|| format!("there is no action `{deed}`"))?;
        let is_planned = self.beat.why.plan.iter().any(|(name, _)| name == deed);
        // One that is done at a turn is in no plan, and is known by its movements.
        let clips: Vec<&String> = action.steps.iter().flat_map(|step| &step.play).collect();
        let is_played = |clip: &&String| {
            let mut own =
                self.take.cues.iter().filter(|cue| cue.actor == self.beat.actor && cue.name() == clip.as_str());
            own.any(|cue| (self.line.start..self.line.end + Millis(1500)).contains(&cue.start))
        };
        Ok(is_planned || !clips.is_empty() && clips.iter().all(is_played))
    }

    fn is_shot(&self, framing: Framing, subject: Option<&str>) -> bool {
        let middle = self.line.start + (self.line.end - self.line.start).scaled(0.5);
        self.take.cues.iter().any(|cue| {
            let is_of = subject.is_none_or(|subject| same_name(&cue.actor, &spaced(subject)));
            cue.kind == CueKind::Shot(framing) && (cue.start..cue.end).contains(&middle) && is_of
        })
    }

    fn leaves(&self) -> bool {
        let staged = self.take.staged_at(self.line.start);
        let next = self.take.line(self.line.read.line + 1).map_or(staged.end, |next| next.end.min(staged.end));
        let mut seen = staged.mark(&self.beat.actor).into_iter().flat_map(|mark| &mark.seen);
        seen.any(|(_, until)| (self.line.end..next).contains(until))
    }

    fn silence_before(&self) -> f32 {
        let before = self.take.line(self.line.read.line - 1).map_or(Millis::ZERO, |line| line.end);
        let moves = self.cues(Channel::Face).map(|cue| cue.start).find(|start| *start >= self.beat.time);
        (if self.beat.role == Role::Speaker { self.line.start } else { moves.unwrap_or(self.beat.time) } - before)
            .secs()
    }

    fn size(&self) -> f32 {
        let cues = [Channel::Face, Channel::Head, Channel::Torso].into_iter().flat_map(|channel| self.cues(channel));
        mean(cues.filter(|cue| cue.start >= self.beat.time).map(|cue| cue.strength))
    }

    /// Whether a check holds for any of its values. `before` is the same line with no note.
    pub fn passes(&self, check: &str, before: &Played, knowledge: &Knowledge) -> Result<bool> {
        let mut fields = check.split(':');
        let name = fields.next().unwrap_or_default();
        let word = if name == "turn" { fields.next().unwrap_or_default() } else { "" };
        let values = fields.next().unwrap_or_default();
        let subject = fields.next();
        let mut holds = false;
        for value in values.split(',') {
            holds |= match name {
                "turn" => self.turns(word, value.parse()?)?,
                "shot" => self.is_shot(value.parse()?, subject),
                "does" => self.does(value, knowledge)?,
                "pace" | "volume" | "pitch" | "pause" | "size" | "less" | "stress" => {
                    self.differs(name, value, before)?
                }
                _ => self.is(name, value)?,
            };
        }
        Ok(holds)
    }

    fn is(&self, name: &str, value: &str) -> Result<bool> {
        Ok(match name {
            "feels" => self.feeling(value.parse()?) >= FELT,
            "opens" => self.beat.display == value.parse()?,
            "shows" => {
                self.beat.display == value.parse()?
                    || self.wears_from(value.parse()?, self.line.start.max(self.beat.time)).is_some()
            }
            "hides" => self.beat.why.masked.is_some(),
            "act" => self.beat.act == value.parse()?,
            "gaze" => self.looks(value),
            "to" => self.line.read.addressees.iter().any(|name| same_name(name, &spaced(value))),
            "exit" => self.leaves(),
            "theme" => self.take.staged_at(self.line.start).circumstances.theme == value.parse()?,
            _ => bail!("there is no check `{name}`"),
        })
    }

    fn differs(&self, name: &str, value: &str, before: &Played) -> Result<bool> {
        let change = |measure: &dyn Fn(&Played) -> f32| measure(self) - measure(before);
        // A turn changes only some phrases, so the one that goes furthest that way is compared.
        let by_phrase = |ways: [&str; 2], measure: fn(&Utterance) -> f32, least: f32| {
            let extreme = usize::from(value == ways[0]);
            has_moved(value, ways, change(&|played| played.extremes(measure)[extreme]), least)
        };
        let sounding =
            |played: &Played| mean(played.line.phonemes.iter().map(|sound| (sound.end - sound.start).secs())).ln();
        match name {
            "less" => {
                let emotion = value.parse()?;
                Ok(self.beat.emotions.get(emotion) < (before.beat.emotions.get(emotion) * 0.8).max(FELT / 2.0))
            }
            "stress" => Ok(self.prominence(self.word(value)?) - before.prominence(self.word(value)?) > DECIBELS),
            "pace" => has_moved(value, ["slower", "faster"], change(&sounding), PACE_SHARE),
            "volume" if value == "whisper" => Ok(self.extremes(|phrase| phrase.request.whisper)[1] > 0.25),
            "volume" => by_phrase(
                ["louder", "quieter"],
                |phrase| mean(phrase.request.notes.iter().map(|note| note.decibels)),
                DECIBELS,
            ),
            "pitch" => by_phrase(
                ["higher", "lower"],
                |phrase| mean(phrase.request.notes.iter().map(|note| note.semitones)),
                SEMITONES,
            ),
            "pause" => {
                has_moved(value, ["longer", "shorter"], change(&|played| played.silence_before()), PAUSE_SECONDS)
            }
            _ => has_moved(value, ["bigger", "smaller"], change(&|played| played.size().max(0.01).ln()), SIZE_SHARE),
        }
    }
}
