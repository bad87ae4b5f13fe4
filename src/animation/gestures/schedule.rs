//! One actor's gestures, shared out between its hands and indexed by time.

use super::flourishes::MEMORY_SECONDS;
use super::phases::Phases;
use crate::knowledge::{Gesture, GestureKind, HandKey};
use crate::take::{Cue, StagedScene, Take};
use crate::vocabulary::{Millis, Side, VariantArray, ease, scatter, stable_hash};
use bevy::math::Vec3;
use std::collections::BTreeMap;

/// The hand that does not lead is this many seconds behind, give or take half.
const FOLLOWING_SECONDS: f32 = 0.04;
/// A hand that rests on the other takes this long to find that it has gone, and to come back to it.
const FORSAKING_SECONDS: f32 = 0.9;
/// People are pointed at in the chest, not in the face.
const BELOW_THE_EYES_METRES: f32 = 0.22;

#[derive(Default)]
pub struct Schedule {
    /// From the bottom layer to the top.
    slots: Vec<Slot>,
    /// For each second, the slots that may be moving in it.
    by_second: BTreeMap<i64, Vec<usize>>,
}

/// One hand's part in one cue.
struct Slot {
    cue: usize,
    scene: usize,
    side: Side,
    is_rest: bool,
    phases: Phases,
    stream: u64,
}

/// A slot, with what it names in the take.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub cue: &'a Cue,
    pub gesture: &'a Gesture,
    pub scene: &'a StagedScene,
    pub side: Side,
    pub phases: &'a Phases,
    /// What makes this performance unlike any other. The two hands share it.
    pub stream: u64,
}

fn leading_side(cue: &Cue) -> Side {
    cue.side.unwrap_or(Side::Right)
}

fn keys_of<'a>(gesture: &'a Gesture, cue: &Cue, side: Side) -> &'a [HandKey] {
    if side == leading_side(cue) { &gesture.hand } else { gesture.following_keys() }
}

impl Schedule {
    /// `cues` are the indices of an actor's gesture cues.
    pub fn new(take: &Take, cues: &[usize], stream: u64, since: Millis) -> Self {
        let in_hand = |side| cues.iter().filter_map(move |index| Slot::new(take, *index, side, stream));
        let mut slots: Vec<Slot> = Side::VARIANTS.iter().copied().flat_map(in_hand).collect();
        slots.sort_by(|a, b| a.layer().cmp(&b.layer()).then(a.phases.stroke.total_cmp(&b.phases.stroke)));
        for next in 1..slots.len() {
            if let Ok([earlier, later]) = slots.get_disjoint_mut([next - 1, next])
                && earlier.layer() == later.layer()
            {
                earlier.phases.lead_into(&mut later.phases);
            }
        }
        let mut by_second: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
        for (index, Slot { phases, scene, .. }) in slots.iter().enumerate() {
            let scene = &take.scenes[*scene];
            let first = (phases.stroke + f64::from(phases.start)).max(scene.start.max(since).seconds());
            let last = (phases.stroke + f64::from(phases.over()) + MEMORY_SECONDS).min(scene.end.seconds());
            (first as i64..=last as i64).for_each(|second| by_second.entry(second).or_default().push(index));
        }
        Self { slots, by_second }
    }

    /// What may be moving either hand at a time, each hand's from the bottom layer to the top.
    pub fn at<'a>(&'a self, take: &'a Take, time: f64) -> impl Iterator<Item = Turn<'a>> {
        let scene = take.scene_at(Millis::from_seconds(time));
        let slots = self.by_second.get(&(time as i64)).into_iter().flatten().map(|index| &self.slots[*index]);
        slots.filter(move |slot| slot.scene == scene).filter_map(move |slot| {
            let cue = &take.cues[slot.cue];
            let gesture = take.gestures.get(cue.kind.gesture()?)?;
            let scene = &take.scenes[scene];
            Some(Turn { cue, gesture, scene, side: slot.side, phases: &slot.phases, stream: slot.stream })
        })
    }
}

impl Slot {
    fn new(take: &Take, index: usize, side: Side, stream: u64) -> Option<Self> {
        let cue = &take.cues[index];
        let gesture = take.gestures.get(cue.kind.gesture()?)?;
        let keys = Some(keys_of(gesture, cue, side)).filter(|keys| !keys.is_empty())?;
        let scene = take.scene_at(cue.start);
        let staged = take.scenes.get(scene)?;
        // Counted from the scene's start, so that a scene plays the same alone.
        let stream = stable_hash(stream.wrapping_add_signed((cue.start - staged.start).0), &[&gesture.name]);
        let is_late = side != leading_side(cue) && !gesture.touches;
        let delay = if is_late { FOLLOWING_SECONDS * (1.0 + scatter(stream, -1) / 2.0) } else { 0.0 };
        let phases = Phases::of(cue, gesture, keys, staged, delay);
        Some(Self { cue: index, scene, side, is_rest: gesture.kind == GestureKind::Rest, phases, stream })
    }

    /// Gestures flow into each other only within one layer.
    fn layer(&self) -> impl Ord + use<> {
        (self.scene, self.side, !self.is_rest)
    }
}

impl<'a> Turn<'a> {
    pub fn leads(&self) -> bool {
        self.side == leading_side(self.cue)
    }

    /// From 0 to 1: how far this hand has gone off on business of its own. A beat is too brief to count.
    pub fn absence(&self, time: f64) -> f32 {
        let Phases { start, end, .. } = *self.phases;
        let now = self.phases.since_stroke(time);
        let is_away =
            !matches!(self.gesture.kind, GestureKind::Rest | GestureKind::Beat) && !self.gesture.is_two_handed();
        ease(0.0, FORSAKING_SECONDS, (now - start).min(end.min(self.phases.over()) - now)) * f32::from(is_away)
    }

    pub fn keys(&self) -> &'a [HandKey] {
        keys_of(self.gesture, self.cue, self.side)
    }

    /// Where the person or thing is that the cue is aimed at.
    pub fn target(&self, time: f64) -> Option<Vec3> {
        let name = self.cue.other.as_deref().filter(|name| *name != self.cue.actor)?;
        match self.scene.mark(name) {
            Some(mark) => Some(Vec3::from(mark.location_at(time).position) - Vec3::Y * BELOW_THE_EYES_METRES),
            None => self.scene.destination_of(name, Millis::from_seconds(self.phases.stroke)).map(Vec3::from),
        }
    }
}
