//! Keeps account of hands: which one takes a thing, what must be put aside for it, and the pose that it is held in.

use crate::blocking::Top;
use crate::knowledge::{Grasp, PoseOrigin, PropPose};
use crate::take::{Bounds, Carry, FLOOR, GRAVITY, PlacedProp, PropPlace, PropUse, StagedScene, Whereabouts, heading};
use crate::vocabulary::{Millis, Side, rounded};
use bevy::math::{Quat, Vec3, Vec3Swizzles, vec3};
use std::collections::BTreeSet;

/// A thing this far to the left is taken with the left hand.
const LEFT_HANDED_BEYOND_METRES: f32 = 0.25;
/// From a sitter's eyes to where a thing goes on the floor: outwards and ahead.
const BY_THE_SEAT: Vec3 = vec3(0.38, 0.0, 0.2);
/// On a bench or a sofa, it goes this much further ahead, until it is this clear of it.
const FURTHER_AHEAD_METRES: [f32; 4] = [0.0, 0.1, 0.2, 0.28];
const CLEAR_OF_A_SEAT_METRES: f32 = 0.1;
const THROWN_METRES_A_SECOND: f32 = 3.0;
const LEAST_FALL_METRES: f32 = 0.2;
/// A surface further than this along the floor is out of reach.
const FURTHEST_SURFACE_METRES: f32 = 0.9;
/// The time that a prop takes to come out of a pose.
const LEAVING_A_POSE: Millis = Millis(700);

/// What an actor has in hand, the longest held first.
pub fn in_hand<'a>(scene: &'a StagedScene, actor: &str) -> Vec<Carry<'a>> {
    let mut carries: Vec<Carry> = scene.carries().filter(|carry| carry.by == actor && carry.to.is_none()).collect();
    carries.sort_by_key(|carry| carry.taken);
    carries
}

/// What an actor must let go of in order to take a prop.
pub fn in_the_way<'a>(scene: &'a StagedScene, actor: &str, prop: &PlacedProp) -> Vec<Carry<'a>> {
    let mut held = in_hand(scene, actor);
    held.retain(|carry| carry.prop.object != prop.object);
    let is_taken = |side: Side| held.iter().any(|carry| carry.occupies(side));
    match prop.grip().grasp {
        Grasp::Both => {}
        _ if is_taken(Side::Left) && is_taken(Side::Right) => held.truncate(1),
        _ => held.clear(),
    }
    held
}

/// The hand with which an actor takes a prop: the right, unless that is full or the prop lies well to the left.
pub fn hand_for(scene: &StagedScene, actor: &str, prop: &PlacedProp, now: Millis) -> Side {
    let is_on_the_left = || {
        let Whereabouts::Resting { position } = prop.whereabouts_at(now) else { return None };
        let location = scene.mark(actor)?.location_at(now.seconds());
        let way = location.rotation().inverse() * (Vec3::from(position) - Vec3::from(location.position));
        Some(way.x > LEFT_HANDED_BEYOND_METRES)
    };
    let liked = if is_on_the_left() == Some(true) { Side::Left } else { Side::Right };
    if in_hand(scene, actor).iter().any(|carry| carry.occupies(liked)) { liked.opposite() } else { liked }
}

/// Where the script has a thing put.
#[derive(Clone, Copy, PartialEq)]
pub enum PutWhere {
    Anywhere,
    Floor,
    On { top: Top, near: Vec3 },
}

fn resting_at(prop: &PlacedProp, time: Millis) -> Option<Vec3> {
    prop.whereabouts_at(time).resting_place()
}

/// Where a held thing is put down: where the script says, or on a surface within reach, or else on the floor.
pub fn spot_to_leave(scene: &StagedScene, carry: &Carry, written: PutWhere, time: Millis) -> Option<Vec3> {
    let location = scene.mark(carry.by)?.location_at(time.seconds());
    let from_eyes = |offset: Vec3| Vec3::from(location.position) + location.rotation() * offset;
    let outwards = if carry.prop.grip().grasp == Grasp::Both { 0.0 } else { carry.hand.sign() };
    let wanted = location.at_hand(outwards);
    let taken: Vec<Vec3> = scene.props.iter().filter_map(|prop| resting_at(prop, time)).collect();
    let is_in_reach = |spot: &Vec3| spot.xz().distance(location.ground()) <= FURTHEST_SURFACE_METRES;
    let on_surface = match written {
        PutWhere::Floor => None,
        PutWhere::Anywhere if carry.prop.grip().belongs_on_the_floor(&carry.prop.model) => None,
        PutWhere::Anywhere => scene.set.free_spot_on_surface(wanted, &taken),
        PutWhere::On { top, near } => [near.midpoint(wanted), wanted]
            .map(|near| top.spot_for(carry.prop, near, &taken))
            .into_iter()
            .find(is_in_reach),
    };
    // A sitter's knees are in the way of the floor ahead.
    let by_the_seat = |further: f32| from_eyes(BY_THE_SEAT.with_x(BY_THE_SEAT.x * outwards) + Vec3::Z * further);
    let is_under_a_seat = |spot: &Vec3| {
        let seat = location.seat.and_then(|seat| scene.set.furniture.get(seat.furniture?));
        seat.is_some_and(|seat| seat.block().distance(spot.with_y(FLOOR)) < CLEAR_OF_A_SEAT_METRES)
    };
    let clear_of_it = FURTHER_AHEAD_METRES.map(by_the_seat).into_iter().find(|spot| !is_under_a_seat(spot));
    let on_floor = if location.standing { wanted } else { clear_of_it.unwrap_or(by_the_seat(0.0)) };
    Some(on_surface.filter(is_in_reach).unwrap_or(on_floor.with_y(FLOOR).map(rounded)))
}

/// Where a thing lands that is let go of with the strength to fly some metres, and how long it takes to get there.
pub fn landing(scene: &StagedScene, carry: &Carry, written: PutWhere, metres: f32, time: Millis) -> Option<PropPlace> {
    let location = scene.mark(carry.by)?.location_at(time.seconds());
    let hand = location.at_hand(carry.hand.sign());
    let position = match written {
        PutWhere::On { top, .. } => top.spot_for(carry.prop, hand.midpoint(top.block.centre), &[]),
        PutWhere::Anywhere | PutWhere::Floor => {
            // Off to the hand's own side, and so past whoever is being talked to.
            let way = location.rotation() * vec3(carry.hand.sign(), 0.0, 1.0).normalize();
            let Bounds { low, high } = scene.set.bounds;
            let ground = (hand + way * metres).xz().min(high.into()).max(low.into());
            let tops = scene.set.surfaces().map(|top| top.on_top_near(vec3(ground.x, 0.0, ground.y), 0.0));
            let is_under = |top: &Vec3| top.xz().distance(ground) < 0.01 && top.y < hand.y;
            tops.into_iter().find(is_under).unwrap_or(vec3(ground.x, FLOOR, ground.y))
        }
    };
    let falling = (2.0 * (hand.y - position.y).max(LEAST_FALL_METRES) / GRAVITY).sqrt();
    let seconds = falling.max(hand.xz().distance(position.xz()) / THROWN_METRES_A_SECOND);
    let resting = Whereabouts::Resting { position: position.map(rounded).into() };
    Some(PropPlace { flight: Millis::from_seconds(seconds), ..PropPlace::new(time, resting) })
}

/// Where in the air somebody catches a thing, and how long it takes to get there.
pub fn catching_place(scene: &StagedScene, carry: &Carry, catcher: &str, time: Millis) -> Option<PropPlace> {
    const BEFORE_THE_EYES: Vec3 = vec3(0.0, -0.3, 0.38);
    const FLIGHT_SECONDS: [f32; 2] = [0.45, 0.75];
    let [thrower, catcher] = [scene.mark(carry.by)?, scene.mark(catcher)?].map(|mark| mark.destination_at(time));
    let way = thrower.ground() - catcher.ground();
    let position = Vec3::from(catcher.position) + Quat::from_rotation_y(heading(way).to_radians()) * BEFORE_THE_EYES;
    let seconds = (way.length() / THROWN_METRES_A_SECOND).clamp(FLIGHT_SECONDS[0], FLIGHT_SECONDS[1]);
    let resting = Whereabouts::Resting { position: position.map(rounded).into() };
    Some(PropPlace { flight: Millis::from_seconds(seconds), ..PropPlace::new(time, resting) })
}

/// Changes where a thing that nobody has moved has been all along, if that brings it nearer to an actor.
pub fn move_within_reach(scene: &mut StagedScene, actor: &str, object: &str) -> Option<[f32; 3]> {
    let location = scene.mark(actor)?.last_location();
    let wanted = location.at_hand(Side::Right.sign());
    let others = scene.props.iter().filter(|prop| prop.object != object);
    let ever_resting = others.flat_map(|prop| {
        let times = prop.places.iter().map(|place| place.time).chain([Millis::ZERO]);
        times.filter_map(|time| resting_at(prop, time))
    });
    let spot = scene.set.free_spot_on_surface(wanted, &ever_resting.collect::<Vec<_>>())?;
    let prop = scene.prop_mut(object).filter(|prop| prop.places.is_empty())?;
    if prop.grip().belongs_on_the_floor(&prop.model) {
        return None;
    }
    if spot.distance(wanted) < wanted.distance(prop.position.into()) {
        prop.position = spot.into();
        prop.facing = heading(location.ground() - spot.xz()).round();
    }
    Some(prop.position)
}

/// The nearest thing to pour into, of those that stand within reach.
pub fn vessel_for(scene: &StagedScene, actor: &str, time: Millis) -> Option<String> {
    let here = scene.mark(actor)?.location_at(time.seconds()).ground();
    let vessels = scene.props.iter().filter(|prop| prop.grip().spills);
    let distances = vessels.filter_map(|prop| Some((prop, resting_at(prop, time)?.xz().distance(here))));
    let nearest = distances.filter(|(_, metres)| *metres < FURTHEST_SURFACE_METRES).min_by(|a, b| a.1.total_cmp(&b.1));
    nearest.map(|(prop, _)| prop.object.clone())
}

fn fits_a_pocket(prop: &PlacedProp) -> bool {
    prop.grip().fits_a_pocket(&prop.model)
}

/// Where a thing goes that is in the way.
pub fn put_aside(scene: &StagedScene, carry: &Carry, time: Millis) -> Whereabouts {
    match spot_to_leave(scene, carry, PutWhere::Anywhere, time) {
        Some(spot) if spot.y > FLOOR || !fits_a_pocket(carry.prop) => Whereabouts::Resting { position: spot.into() },
        _ => Whereabouts::Pocketed { by: carry.by.to_owned() },
    }
}

/// As a scene opens, puts in a hand whatever is carried and cannot be hidden, for as long as there are hands.
pub fn share_out(scene: &mut StagedScene, worn: &BTreeSet<String>) {
    let openings: Vec<_> = scene.props.iter_mut().map(|prop| prop.places.pop()).collect();
    for (index, opening) in openings.into_iter().enumerate() {
        let Some(mut place) = opening else { continue };
        let prop = &scene.props[index];
        let is_shown = matches!(place.whereabouts, Whereabouts::Held { .. })
            || !fits_a_pocket(prop) && !worn.contains(&prop.object);
        if let Whereabouts::Held { by } | Whereabouts::Pocketed { by } = place.whereabouts.clone() {
            let is_in_hand = is_shown && in_the_way(scene, &by, prop).is_empty();
            let has_right_free = !scene.hand_is_busy(&by, Side::Right, Millis::ZERO, Millis::ZERO);
            place.hand = is_in_hand.then_some(if has_right_free { Side::Right } else { Side::Left });
            place.whereabouts = if is_in_hand { Whereabouts::Held { by } } else { Whereabouts::Pocketed { by } };
        }
        scene.props[index].places.push(place);
    }
}

/// A prop that is in that pose already stays in it for longer.
pub fn begin_use(prop: &mut PlacedProp, pose: &PropPose, towards: Option<String>, now: Millis) {
    let end = now + Millis::from_seconds(pose.lasts.max(0.0));
    let towards = towards.filter(|_| !matches!(pose.from, PoseOrigin::Chest | PoseOrigin::Head));
    let is_going_on = |used: &&mut PropUse| used.pose == *pose && used.end - LEAVING_A_POSE > now;
    if let Some(used) = prop.uses.last_mut().filter(is_going_on).filter(|used| used.towards == towards) {
        used.end = end;
        return;
    }
    end_uses(prop, now);
    prop.uses.push(PropUse { start: now, end, pose: pose.clone(), towards, point: None });
}

pub fn end_uses(prop: &mut PlacedProp, now: Millis) {
    for used in &mut prop.uses {
        used.end = used.end.min(now + LEAVING_A_POSE).max(used.start);
    }
}
