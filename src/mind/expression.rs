//! What the face shows of what is felt: blended displays, and masks that leak.

use super::experience::{Experience, Focus};
use super::*;
use crate::direction::Pin;
use crate::knowledge::Action;
use crate::take::{Cue, CueKind};
use crate::vocabulary::{Display, *};

const FAINTEST: f32 = 0.12;
/// How often a held display is brought into line with fading feelings.
const REFRESH: Millis = Millis(1400);
/// A masked feeling shows for a moment first.
const LEAK: Millis = Millis(320);

/// How a beat is to be shown.
#[derive(Debug, Clone, Default)]
pub struct Face {
    pub displays: Weights<Display>,
    /// The display that is hidden.
    pub masked: Option<Display>,
    put_on: bool,
    /// The displays are held as they are, and do not follow the feelings.
    fixed: bool,
    showing: f32,
    effort: Effort,
    directed: bool,
}

#[derive(Component, Default)]
pub struct Expression {
    face: Face,
    /// When the face was put on, and when it is next to be looked at again.
    since: Millis,
    due: Millis,
    /// The displays before anything is added to them.
    base: Weights<Display>,
    /// A display that an action adds for a while.
    flash: Option<(Display, f32, Millis)>,
    /// Caught from a partner.
    pub echo: Option<(Display, f32)>,
    cues: Vec<usize>,
}

/// The displays of the uppermost feelings: the strongest, and a little of a second.
fn displays_of(emotions: &Emotions, showing: f32, knowledge: &Knowledge) -> Weights<Display> {
    let mut displays = emotions.startle.clone();
    for (emotion, level) in emotions.uppermost().iter() {
        for (display, share) in knowledge.emotion(emotion).displays.iter() {
            // Joined as a length, many faint feelings do not add up to a strong face.
            displays.set(display, displays.get(display).hypot(level * share));
        }
    }
    let shown = |(rank, (display, level)): (usize, (Display, f32))| {
        (display, (level * showing * 1.1).min(1.0) * if rank == 0 { 1.0 } else { 0.45 })
    };
    displays
        .ranked()
        .into_iter()
        .filter(|(display, _)| *display != Display::Neutral)
        .take(2)
        .enumerate()
        .map(shown)
        .collect::<Weights<_>>()
        .above(FAINTEST)
}

impl Face {
    /// Puts on a kept beat's face, unless it has come out that way by itself.
    fn keep(&mut self, pin: &Pin) {
        let unmeasured = [(pin.display, 0.7)].into_iter().filter(|_| pin.display != Display::Neutral);
        let kept = if pin.face.is_empty() { unmeasured.collect() } else { pin.face.clone() };
        if Display::VARIANTS.iter().any(|display| (kept.get(*display) - self.displays.get(*display)).abs() > 0.02) {
            self.masked.take_if(|hidden| *hidden == pin.display);
            (self.displays, self.fixed) =
                (kept.iter().map(|(display, level)| (display, level.clamp(0.0, 1.0))).collect(), true);
        }
    }
}

impl Expression {
    pub fn compose(
        experience: &Experience,
        actions: &[Action],
        emotions: &Emotions,
        showing: f32,
        effort: Effort,
        knowledge: &Knowledge,
    ) -> Face {
        let (meaning, mut displays) = (&experience.meaning, displays_of(emotions, showing, knowledge));
        if displays.is_empty() && experience.force > 0.0 {
            displays.set(Display::Interest, 0.2 * showing);
        }
        let felt = displays.strongest().map(|(display, _)| display);
        let pretence = experience
            .moment
            .line()
            .filter(|line| experience.role == Role::Speaker && (line.speech.notes.lie || line.subtext.is_some()));
        let pretence = pretence.map(|line| knowledge.tone(line.tone).shows);
        let mask = meaning
            .hides
            .then_some(Display::Neutral)
            .or(pretence.filter(|worn| *worn != Display::Neutral))
            .or(actions.iter().find_map(|action| action.mask))
            .or(pretence)
            .filter(|_| !meaning.reveals);
        let asked = meaning.shows.filter(|_| !meaning.hides);
        let mut face = Face {
            displays,
            masked: None,
            put_on: false,
            fixed: false,
            showing,
            effort,
            directed: experience.directed,
        };
        if let Some(worn) = asked.or(mask).filter(|worn| Some(*worn) != felt) {
            let is_mask = mask.is_some() && (asked.is_none() || asked == mask);
            let strength = (if is_mask { 0.45 } else { 0.7 } * showing).min(1.0);
            face.masked = felt.filter(|felt| is_mask && face.displays.get(*felt) > 0.25);
            face.displays = [(worn, strength)].into_iter().filter(|_| worn != Display::Neutral).collect();
            (face.put_on, face.fixed) = (is_mask, true);
        } else if let Some(display) = meaning.shows.filter(|_| !meaning.hides) {
            face.displays.set(display, face.displays.get(display).max((0.7 * showing).min(1.0)));
            face.fixed = true;
        }
        experience.guidance.pin.iter().for_each(|pin| face.keep(pin));
        face
    }

    pub fn wear(&mut self, face: Face, now: Millis) {
        (self.face, self.since, self.due, self.flash) = (face, now, now, None);
    }

    pub fn flash(&mut self, display: Display, strength: f32, until: Millis, now: Millis) {
        if !self.face.fixed {
            (self.flash, self.due) = (Some((display, strength, until)), now);
        }
    }

    /// Lets the face follow a feeling that has changed in the middle of a line.
    pub fn refresh(&mut self, now: Millis) {
        (self.face.fixed, self.face.put_on, self.due) = (false, false, now);
    }
}

pub fn show(
    mut situation: ResMut<Situation>,
    lore: Res<Lore>,
    mut record: ResMut<Record>,
    mut actors: Query<(&Persona, &Emotions, &Focus, &Agenda, &mut Expression)>,
) {
    let now = situation.now;
    for (persona, emotions, focus, agenda, mut expression) in &mut actors {
        if now < expression.due {
            continue;
        }
        let face = expression.face.clone();
        let showing = if face.showing > 0.0 { face.showing } else { persona.showing(situation.circumstances.style) };
        // Feelings of a beat that has not begun stay off the face until it does.
        let is_ahead = now > expression.since && (focus.is_some() || !agenda.waiting.is_empty());
        if face.fixed || now == expression.since && face.showing > 0.0 {
            expression.base = face.displays.clone();
        } else if !is_ahead {
            expression.base = displays_of(emotions, showing, &lore);
        }
        let mut displays = expression.base.clone();
        expression.flash.take_if(|flash| flash.2 <= now);
        let added = expression
            .flash
            .map(|(display, strength, _)| (display, strength * 0.7))
            .into_iter()
            .chain(expression.echo.filter(|_| !face.fixed));
        for (display, strength) in added.filter(|(display, _)| *display != Display::Neutral) {
            // The beat's own display stays the strongest.
            let most =
                if displays.strongest().is_none_or(|(top, _)| top == display) { 1.0 } else { displays.peak() * 0.8 };
            displays.set(display, displays.get(display).max(strength.min(most)));
        }
        let leak = face.masked.filter(|_| now < expression.since + LEAK);
        if let Some(hidden) = leak {
            displays = [(hidden, 0.6)].into_iter().collect();
        }
        expression.due = if leak.is_some() {
            expression.since + LEAK
        } else {
            expression.flash.map_or(now + REFRESH, |flash| flash.2.min(now + REFRESH))
        };
        situation.faces.insert(persona.name.clone(), displays.strongest().unwrap_or_default());
        let mut kept = Vec::new();
        for index in std::mem::take(&mut expression.cues) {
            let cue = &record.cues[index];
            let is_unchanged = |display: &Display| {
                now > expression.since
                    && (displays.get(*display) - cue.strength).abs() < 0.1
                    && displays.get(*display) >= FAINTEST
            };
            match cue.name().parse().ok().filter(is_unchanged) {
                Some(display) => {
                    displays.set(display, 0.0);
                    kept.push(index);
                }
                None => record.cut(index, now),
            }
        }
        for (display, strength) in displays.iter().filter(|(_, strength)| *strength >= FAINTEST) {
            let effort = if leak.is_some() { Effort { time: 1.0, ..face.effort } } else { face.effort };
            let cue = Cue::new(&persona.name, CueKind::Display(display), now, OPEN);
            kept.push(record.add(Cue {
                strength,
                effort,
                put_on: face.put_on && leak.is_none(),
                directed: face.directed,
                ..cue
            }));
        }
        expression.cues = kept;
    }
}
