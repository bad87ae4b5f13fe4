//! Keeps the face up to date through a beat: a mask's leak, an action's flash, and feelings as they fade.

use super::face::{FAINTEST_DISPLAY, Face, displays_of};
use super::{Agenda, Emotions, Focus, OPEN, Persona, Record, SharedKnowledge, ShownFace, Situation};
use crate::take::{Cue, CueKind};
use crate::vocabulary::{Display, Effort, Millis, Weights};
use bevy::ecs::query::QueryData;
use bevy::prelude::{Component, Query, Res, ResMut};

/// How often a held display is brought into line with fading feelings.
const REFRESH: Millis = Millis(1400);
/// A masked feeling shows for a moment first.
const LEAK: Millis = Millis(320);
const LEAK_STRENGTH: f32 = 0.6;
const FLASH_STRENGTH: f32 = 0.7;
/// What is added to a face stays below this share of the beat's own display.
const ADDED_SHARE: f32 = 0.8;
/// A display that changes by less than this keeps its cue.
const UNSEEN_CHANGE: f32 = 0.1;

/// A display that an action adds for a while.
#[derive(Clone, Copy)]
struct Flash {
    display: Display,
    strength: f32,
    until: Millis,
}

#[derive(Component, Default)]
pub struct Expression {
    face: Face,
    /// When the face was put on.
    since: Millis,
    /// When it is next to be looked at again.
    due: Millis,
    /// The displays before anything is added to them.
    base: Weights<Display>,
    flash: Option<Flash>,
    /// Caught from a partner.
    pub echo: Option<ShownFace>,
    cues: Vec<usize>,
}

impl Expression {
    pub fn wear(&mut self, face: Face, now: Millis) {
        self.face = face;
        self.since = now;
        self.due = now;
        self.flash = None;
    }

    pub fn flash(&mut self, display: Display, strength: f32, until: Millis, now: Millis) {
        if !self.face.fixed {
            self.flash = Some(Flash { display, strength, until });
            self.due = now;
        }
    }

    pub fn showing(&self) -> f32 {
        self.face.showing
    }

    /// Changes the face in the middle of a line, and returns what it then shows.
    pub fn turn_to(&mut self, felt: Weights<Display>, asked: Option<Display>, now: Millis) -> Display {
        self.face.turn_to(felt, asked);
        self.flash = None;
        self.due = now;
        self.face.display()
    }

    fn leak(&self, now: Millis) -> Option<Display> {
        self.face.masked.filter(|_| now < self.since + LEAK)
    }

    /// What shows now. It also sets when that will next change.
    fn displays(&mut self, now: Millis) -> Weights<Display> {
        self.flash.take_if(|flash| flash.until <= now);
        if let Some(hidden) = self.leak(now) {
            self.due = self.since + LEAK;
            return Weights::only(hidden, LEAK_STRENGTH);
        }
        self.due = self.flash.map_or(now + REFRESH, |flash| flash.until.min(now + REFRESH));
        let flash =
            self.flash.map(|flash| ShownFace { display: flash.display, strength: flash.strength * FLASH_STRENGTH });
        let echo = self.echo.filter(|_| !self.face.fixed);
        let mut displays = self.base.clone();
        for ShownFace { display, strength } in flash.into_iter().chain(echo) {
            let may_lead = displays.strongest().is_none_or(|(strongest, _)| strongest == display);
            let most = if may_lead { 1.0 } else { displays.peak() * ADDED_SHARE };
            if display != Display::Neutral {
                displays.set(display, displays.get(display).max(strength.min(most)));
            }
        }
        displays
    }

    /// Ends the cues of displays that have changed, and begins new ones.
    fn record(&mut self, mut displays: Weights<Display>, name: &str, record: &mut Record, now: Millis) {
        for index in std::mem::take(&mut self.cues) {
            let Some(cue) = record.cue(index) else { continue };
            let CueKind::Display(display) = cue.kind else { continue };
            let strength = displays.get(display);
            if now > self.since && strength >= FAINTEST_DISPLAY && (strength - cue.strength).abs() < UNSEEN_CHANGE {
                displays.set(display, 0.0);
                self.cues.push(index);
            } else {
                record.cut(index, now);
            }
        }
        let leaks = self.leak(now).is_some();
        for (display, strength) in displays.iter().filter(|(_, strength)| *strength >= FAINTEST_DISPLAY) {
            self.cues.push(record.add(Cue {
                strength,
                effort: if leaks { Effort { time: 1.0, ..self.face.effort } } else { self.face.effort },
                put_on: self.face.put_on && !leaks,
                directed: self.face.directed,
                ..Cue::new(name, CueKind::Display(display), now, OPEN)
            }));
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Expressing {
    persona: &'static Persona,
    emotions: &'static Emotions,
    focus: &'static Focus,
    agenda: &'static Agenda,
    expression: &'static mut Expression,
    shown: &'static mut ShownFace,
}

pub fn show(
    situation: Res<Situation>,
    knowledge: Res<SharedKnowledge>,
    mut record: ResMut<Record>,
    mut actors: Query<Expressing>,
) {
    let now = situation.now;
    for mut actor in &mut actors {
        if now < actor.expression.due {
            continue;
        }
        let expression = &mut *actor.expression;
        let has_had_a_beat = expression.face.showing > 0.0;
        // Feelings of a beat that has not begun stay off the face until it does.
        let is_ahead = now > expression.since && (actor.focus.is_some() || !actor.agenda.waiting.is_empty());
        if expression.face.fixed || now == expression.since && has_had_a_beat {
            expression.base = expression.face.displays.clone();
        } else if !is_ahead {
            let usual = actor.persona.showing(situation.circumstances.style);
            let showing = if has_had_a_beat { expression.face.showing } else { usual };
            expression.base = displays_of(actor.emotions, showing, &knowledge);
        }
        let displays = expression.displays(now);
        let (display, strength) = displays.strongest().unwrap_or_default();
        *actor.shown = ShownFace { display, strength };
        expression.record(displays, &actor.persona.name, &mut record, now);
    }
}
