//! Where the hands lie between gestures. A pose is kept until the feeling, or the way of sitting or standing, changes.

use super::gesturer::Gesturer;
use super::inclination::is_barred;
use crate::knowledge::{Gesture, GestureKind, GestureOccasion};
use crate::mind::OPEN;
use crate::take::Cue;
use crate::vocabulary::Millis;

/// A pose is kept at least this long, and longer if it was asked for.
const SETTLING: Millis = Millis(7000);
const SETTLING_AS_ASKED: Millis = Millis(15_000);
/// A pose that still suits is kept about this long.
const USUAL_STAY_SECONDS: f32 = 45.0;
/// One that has less than this share of the best one's fit no longer suits, and is left at a beat this often.
const UNSUITED_BELOW: f32 = 0.3;
const LEAVING_CHANCE: f32 = 0.6;
/// The arms shift between these times after the beat begins.
const SOONEST: Millis = Millis(900);
const LATEST: Millis = Millis(1800);

/// The pose that the arms are in.
#[derive(Default)]
pub struct Rest {
    /// The number of its cue. With none, the arms are as they fall.
    pub cue: Option<usize>,
    /// With none, no pose has been chosen since the actor came to be where it is.
    pub kept_until: Option<Millis>,
    weighed_at: Millis,
}

impl Gesturer<'_> {
    pub fn rest_in(&mut self, pose: Option<Cue>, is_asked: bool, time: Millis) {
        let settling = if is_asked { SETTLING_AS_ASKED } else { SETTLING };
        self.hands.rest.kept_until = Some(time + settling);
        let held = self.hands.rest.cue.and_then(|number| Some(&self.record.cue(number)?.kind));
        if held == pose.as_ref().map(|pose| &pose.kind) {
            return;
        }
        if let Some(held) = self.hands.rest.cue.take() {
            self.record.cut(held, time);
        }
        self.hands.rest.cue = pose.map(|pose| self.record.add(Cue { end: OPEN, strength: 1.0, ..pose }));
    }

    fn pose(&self) -> Option<&Gesture> {
        self.knowledge.gesture(&self.record.cue(self.hands.rest.cue?)?.name())
    }

    /// Thinks again of the pose, in a beat that begins at a time.
    pub fn reconsider_rest(&mut self, begins: Millis) {
        let time = begins + SOONEST + (LATEST - SOONEST).scaled(self.luck("shifts at", 0));
        if self.plan.experience.meaning.unfolds {
            self.hands.has_rested = true;
            return self.rest_in(None, true, begins);
        }
        // An actor is found in its first pose.
        let time = if self.hands.has_rested { time } else { Millis::ZERO };
        let inclination = self.inclination;
        let drawn = self.draw(inclination.on(GestureOccasion::Rest), "rest", 0).map(|(drawn, _)| drawn);
        let wants_to_shift = self.wants_to_shift(begins);
        self.hands.rest.weighed_at = begins;
        self.hands.has_rested = true;
        let wanted = match self.kept() {
            Some(kept) => kept.into_iter().find(|intent| intent.gesture.kind == GestureKind::Rest).map(Some),
            None => None,
        };
        let own = drawn.filter(|_| wants_to_shift).map(|drawn| self.intent(drawn, None));
        // A kept beat that took up no pose takes up none now.
        let own = own.filter(|pose| pose.is_none() || self.kept().is_none());
        match wanted.or(own) {
            Some(Some(pose)) if self.pose().is_none_or(|held| held.name != pose.gesture.name) => self.make(&pose, time),
            Some(None) => self.rest_in(None, false, time),
            _ => {}
        }
    }

    fn wants_to_shift(&self, now: Millis) -> bool {
        let Some(kept_until) = self.hands.rest.kept_until else { return true };
        let pose = self.pose();
        if pose.is_some_and(|pose| is_barred(pose, &self.plan.experience.guidance.avoid, self.knowledge)) {
            return true;
        } else if now < kept_until || self.inclination.is_still() {
            return false;
        }
        let suggestions = || self.inclination.on(GestureOccasion::Rest);
        let own = suggestions().filter(|suggestion| suggestion.gesture.as_ref() == pose.map(|pose| &pose.name));
        let own = own.map(|suggestion| suggestion.fit).fold(0.0, f32::max);
        let best = suggestions().filter(|it| self.appeal(it) > 0.0).map(|it| it.fit).fold(0.0, f32::max);
        let restless = (now - self.hands.rest.weighed_at).secs() / USUAL_STAY_SECONDS;
        self.luck("shifts", 0) < if own < UNSUITED_BELOW * best { LEAVING_CHANCE } else { restless }
    }
}
