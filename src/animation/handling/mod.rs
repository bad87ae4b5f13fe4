//! Hands that reach for props, hold them and put them down, and the props that go with them.
//!
//! The take says when a hand closes on a thing and when it lets go. The way there and back is worked out from that.

mod clasp;
mod helping;
mod holder;
mod origins;
mod poses;
mod resting;
mod stations;
mod touching;

use super::Animator;
use super::body::{HandGoal, Trunk};
use crate::knowledge::Drawn;
use crate::take::{Carry, PlacedProp, PropPlace, REACHING, StagedScene, WITHDRAWING, Whereabouts};
use crate::vocabulary::{Millis, Side, Skeleton, ease};
use bevy::prelude::{Transform, Vec3};
use holder::Holder;
use resting::{at_rest, in_flight};
use std::f32::consts::PI;

/// A reaching hand rises this far above the straight way, and its fingers close over the last of it.
const REACH_ARC_METRES: f32 = 0.05;
const CLOSING_FROM: f32 = 0.8;
/// If an arm falls short, the prop makes up the difference in this many seconds.
const CATCHING_UP_SECONDS: f32 = 0.4;

/// Takes over the hands that are busy with props.
pub fn hands(animator: &Animator, actor: &str, trunk: &Trunk, time: f64, hands: &mut [HandGoal; 2]) {
    let now = Millis::from_seconds(time);
    let Some(scene) = animator.take.scenes.get(animator.take.scene_at(now)) else { return };
    touching::hands(animator, scene, actor, trunk, time, hands);
    let mut carries: Vec<Carry> =
        scene.carries().filter(|carry| carry.by == actor && carry.touches(now, now)).collect();
    carries.sort_by_key(|carry| carry.taken);
    let mut free_from = [None; 2];
    for carry in carries {
        let holder = Holder::new(scene, carry, trunk, time);
        let held = holder.held();
        if let Some((goal, share)) = holder.helping_hand(&held) {
            let side = carry.hand.opposite();
            hands[side as usize] = trunk.blend(side, &hands[side as usize], &goal, share);
        }
        for side in [Side::Left, Side::Right].into_iter().filter(|side| carry.occupies(*side)) {
            let share = engagement(&holder, free_from[side as usize]);
            let hand = &mut hands[side as usize];
            let mut goal = held.clasps[side as usize].goal(held.grip);
            goal.shape = clasp::OPEN.towards(goal.shape, ease(CLOSING_FROM, 1.0, share));
            *hand = trunk.blend(side, hand, &goal, share);
            hand.palm.y += REACH_ARC_METRES * (share * PI).sin();
            free_from[side as usize] = carry.to.map(|next| next.time);
        }
    }
}

/// How far a hand has given itself to a prop, from 0 to 1. It sets out no sooner than it lets go of the last one.
fn engagement(holder: &Holder, free_from: Option<Millis>) -> f32 {
    let Carry { taken, from, to, .. } = holder.carry;
    let setting_out = free_from.filter(|free| *free < taken).map_or(REACHING, |free| REACHING.min(taken - free)).secs();
    let reached = from.map_or(1.0, |from| {
        ease(-setting_out, -holder.dwell_at(from).min(setting_out / 2.0), holder.seconds_since(taken))
    });
    let withdrawn = to.map_or(0.0, |next| {
        ease(holder.dwell_at(&next.whereabouts) / 2.0, WITHDRAWING.secs(), holder.seconds_since(next.time))
    });
    reached.min(1.0 - withdrawn)
}

impl Animator {
    /// Where a prop of the scene playing is, or `None` while it is out of sight. `figure_of` gives the skeleton with
    /// which an actor is drawn. A bust has none, and what it holds goes where a built figure's hand would.
    pub fn prop<'a>(
        &self,
        prop: &PlacedProp,
        time: f64,
        figure_of: impl Fn(&str) -> Option<&'a Skeleton>,
    ) -> Option<Transform> {
        let now = Millis::from_seconds(time);
        let scene = self.take.scenes.get(self.take.scene_at(now))?;
        if resting::drawn_at(prop, time).0 == Drawn::Hidden {
            return None;
        }
        if let Whereabouts::Resting { .. } = prop.whereabouts_at(now) {
            let landed = at_rest(prop, scene, now, time);
            let is_flying = |place: &&PropPlace| (place.time..place.time + place.flight).contains(&now);
            let Some(thrown) = prop.places.iter().find(is_flying) else { return Some(landed) };
            let released = self.in_hand(prop, scene, (thrown.time - Millis(1)).seconds(), figure_of);
            return Some(released.map_or(landed, |released| in_flight(released, landed, thrown, time)));
        }
        self.in_hand(prop, scene, time, figure_of)
    }

    fn in_hand<'a>(
        &self,
        prop: &PlacedProp,
        scene: &StagedScene,
        time: f64,
        figure_of: impl Fn(&str) -> Option<&'a Skeleton>,
    ) -> Option<Transform> {
        let now = Millis::from_seconds(time);
        let carry = prop.carry_at(now)?;
        let built = self.built_skeleton(carry.by, scene)?;
        let skeleton = figure_of(carry.by).unwrap_or(&built);
        let trunk = self.trunk(carry.by, skeleton, time)?;
        let holder = Holder::new(scene, carry, &trunk, time);
        let mut held = holder.held();
        let palms = self.palms(carry.by, skeleton, time)?;
        let sides = [Side::Left, Side::Right].into_iter().filter(|side| carry.occupies(*side));
        let hollow_of = |side: Side| palms[side as usize].transform_point(held.clasps[side as usize].hollow);
        let in_hand = sides.clone().map(hollow_of).sum::<Vec3>() / sides.count() as f32;
        // A pocket is wherever the hand finds it, and a thing is thrown from wherever the hand is.
        let is_fixed = |place: &Whereabouts| place.carrier().is_none_or(|by| by != carry.by);
        let from = carry.from.filter(|from| is_fixed(from));
        let to = carry.to.filter(|next| is_fixed(&next.whereabouts) && next.flight == Millis::ZERO);
        let since_taken = from.map_or(f32::MAX, |_| holder.seconds_since(carry.taken));
        let until_let_go = to.map_or(f32::MAX, |next| -holder.seconds_since(next.time));
        held.grip = held.grip.lerp(in_hand, ease(0.0, CATCHING_UP_SECONDS, since_taken.min(until_let_go)));
        Some(holder.place(&held)).filter(|place| place.scale.x > 0.0)
    }

    /// How many metres a holding hand is from its place on the prop, if the prop is held and can be seen.
    pub fn slip(&self, prop: &PlacedProp, time: f64, skeleton: &Skeleton) -> Option<f32> {
        let now = Millis::from_seconds(time);
        let scene = self.take.scenes.get(self.take.scene_at(now))?;
        let carry = prop.carry_at(now)?;
        let trunk = self.trunk(carry.by, skeleton, time)?;
        let holder = Holder::new(scene, carry, &trunk, time);
        let grip = self.prop(prop, time, |_| Some(skeleton))?.transform_point(holder.grip_point());
        let palms = self.palms(carry.by, skeleton, time)?;
        let clasps = holder.held().clasps;
        let slip = |side: Side| palms[side as usize].transform_point(clasps[side as usize].hollow).distance(grip);
        [Side::Left, Side::Right].into_iter().filter(|side| carry.occupies(*side)).map(slip).reduce(f32::max)
    }
}
