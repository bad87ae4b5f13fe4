//! Hands that are laid on somebody or something.

use super::{Motion, StagedScene, heading};
use crate::knowledge::{TouchPose, TouchingHand};
use crate::vocabulary::{Millis, Side, ease};
use bevy::math::{Quat, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Touch {
    pub by: String,
    pub on: Touched,
    /// The leading hand of each.
    pub hand: Side,
    /// From when the hands set out until they are back.
    pub start: Millis,
    pub end: Millis,
    pub pose: TouchPose,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Touched {
    Person(String),
    Point([f32; 3]),
}

impl Touch {
    /// A hand takes this long to get there, and to come back.
    pub const REACHING: Millis = Millis(700);

    /// A hand that winds up waits this long, and then takes this long to strike.
    pub const WINDING: Millis = Millis(350);
    pub const STRIKING: Millis = Millis(240);

    /// When it lands.
    pub fn contact(&self) -> Millis {
        let winds = self.pose.winds != Default::default();
        self.start + Self::REACHING + if winds { Self::WINDING + Self::STRIKING } else { Millis::ZERO }
    }

    /// How far the hands have given themselves to it, from 0 to 1.
    pub fn share_at(&self, seconds: f64) -> f32 {
        ease(0.0, Self::REACHING.secs(), self.seconds_inside(seconds))
    }

    fn seconds_inside(&self, seconds: f64) -> f32 {
        (seconds - self.start.seconds()).min(self.end.seconds() - seconds) as f32
    }

    /// How many centimetres its winding up and its going to and fro take a hand from its place: out, up and onwards.
    pub fn stroke_at(&self, seconds: f64) -> Vec3 {
        const PUMPS_A_SECOND: f32 = 1.6;
        const PUMPING_BEGINS_SECONDS: f32 = 0.25;
        let phase = (seconds - self.start.seconds()) as f32 * PUMPS_A_SECOND * TAU;
        let pumping = ease(0.0, PUMPING_BEGINS_SECONDS, self.seconds_inside(seconds) - Self::REACHING.secs());
        let wound = ease(0.0, Self::STRIKING.secs(), (self.contact().seconds() - seconds) as f32);
        Vec3::from(self.pose.pumps) * pumping * phase.sin() + Vec3::from(self.pose.winds) * wound
    }

    /// The party who is not this actor.
    pub fn other_than(&self, actor: &str) -> Option<&String> {
        self.whom().map(|touched| if touched == actor { &self.by } else { touched })
    }

    /// Level, with +Z from one party towards what it touches, as they are when the hands set out.
    pub fn way_from(&self, actor: &str, scene: &StagedScene) -> Option<Quat> {
        let ground = |name: &str| Some(scene.mark(name)?.location_at(self.start.seconds()).ground());
        let target = match &self.on {
            Touched::Point(point) => Vec3::from(*point).xz(),
            Touched::Person(_) => ground(self.other_than(actor)?)?,
        };
        Some(Quat::from_rotation_y(heading(target - ground(actor)?).to_radians()))
    }

    pub fn whom(&self) -> Option<&String> {
        match &self.on {
            Touched::Person(name) => Some(name),
            Touched::Point(_) => None,
        }
    }

    /// What one of an actor's hands does in it.
    pub fn part_of(&self, actor: &str, side: Side) -> Option<&TouchingHand> {
        let hands = match self.whom() {
            _ if self.by == actor => &self.pose.hands,
            Some(other) if other == actor => &self.pose.answers,
            _ => return None,
        };
        hands.get(usize::from(side != self.hand))
    }
}

impl StagedScene {
    /// How bright the set is, from 0 to 1. It is dark to begin with if the first switch to be touched puts a light on.
    pub fn brightness_at(&self, time: Millis) -> f32 {
        const UNLIT: f32 = 0.3;
        let mut switchings = self.touches.iter().filter_map(|touch| Some((touch.contact(), touch.pose.lights?)));
        let opens_dark = switchings.clone().next().is_some_and(|(_, brightness)| brightness >= 1.0);
        switchings.rfind(|(since, _)| *since <= time).map_or(if opens_dark { UNLIT } else { 1.0 }, |(_, it)| it)
    }

    /// Each touch is let go of as either party goes anywhere.
    pub fn break_off_touches(&mut self) {
        const LINGERING: Millis = Millis(400);
        for touch in &mut self.touches {
            let parties = self.marks.iter().filter(|it| it.actor == touch.by || Some(&it.actor) == touch.whom());
            let moves = parties.flat_map(|mark| &mark.moves).filter(|moved| moved.motion != Motion::Turn);
            let partings = moves.map(|moved| moved.start).filter(|start| *start >= touch.contact());
            // Hands that have not got there yet would only wave at it.
            let landed = touch.contact() + Touch::REACHING;
            touch.end = partings.map(|start| landed.max(start + LINGERING)).fold(touch.end, Millis::min);
        }
    }
}
