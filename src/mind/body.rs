//! Where an actor is, and the moves that it has set out on.

use super::props::{HeldBy, PocketedBy};
use super::{Agenda, Attention, People, Persona, Record, Situation};
use crate::blocking::{Floorplan, Goal, opened};
use crate::take::{Location, Motion, Move, degrees_between, hand_of};
use crate::vocabulary::Millis;
use bevy::prelude::{AnyOf, Commands, Component, Entity, Query, Res, Transform, Vec3, Vec3Swizzles, Without, World};
use std::collections::VecDeque;

/// Somebody on their feet turns when whom they speak to, or listen to, is this far round.
const SPEAKER_TURNS_DEGREES: f32 = 50.0;
const LISTENER_TURNS_DEGREES: f32 = 70.0;
/// How long a facing is kept after any move, and after turning one's back or going off to something.
const SETTLING: Millis = Millis(1200);
const KEEPING_AWAY: Millis = Millis(6000);

#[derive(Component)]
pub struct Body {
    /// Where it is or, if it is moving, where it set off from.
    pub location: Location,
    pub moving: Option<Move>,
    /// The moves after that one.
    ahead: VecDeque<Move>,
    /// It is on its seat, or has not left the place in front of it.
    pub is_at_seat: bool,
    /// What it has just walked up to, and can get no nearer to.
    pub walked_up_to: Option<Vec3>,
    /// Until then it does not turn to the talk.
    settled_until: Millis,
}

/// Along the floor.
pub fn metres_between(a: impl Into<Vec3>, b: impl Into<Vec3>) -> f32 {
    (a.into() - b.into()).with_y(0.0).length()
}

impl Body {
    pub fn at(location: Location) -> Self {
        Self {
            location,
            moving: None,
            ahead: VecDeque::new(),
            is_at_seat: !location.standing,
            walked_up_to: None,
            settled_until: SETTLING,
        }
    }

    pub fn is_under_way(&self) -> bool {
        self.moving.is_some() || !self.ahead.is_empty()
    }

    /// A turn on the spot is not.
    pub fn is_going_somewhere(&self) -> bool {
        self.moving.iter().chain(&self.ahead).any(|moved| moved.motion != Motion::Turn)
    }

    /// Where it will be when all its moves are made.
    pub fn destination(&self) -> Location {
        self.ahead.back().or(self.moving.as_ref()).map_or(self.location, |last| last.to)
    }

    pub fn transform(&self, now: Millis) -> Transform {
        let moved = self.moving.as_ref().map(|moving| moving.progress_from(self.location, now.seconds()));
        let location = moved.unwrap_or(self.location);
        Transform::from_translation(location.position.into()).with_rotation(location.rotation())
    }

    /// It does not turn to the talk until then.
    pub fn keep_facing_until(&mut self, time: Millis) {
        self.settled_until = self.settled_until.max(time);
    }

    /// Takes on moves that the record has already.
    pub fn follow(&mut self, moves: &[Move]) {
        self.ahead.extend(moves.iter().cloned());
        if let Some(last) = moves.last() {
            self.settled_until = last.end + SETTLING;
            self.is_at_seat = false;
            self.walked_up_to = None;
        }
    }
}

/// Sends an actor towards a goal. Returns when it will be there.
pub fn set_off(actor: Entity, goal: &Goal, slowness: f32, world: &mut World) -> Millis {
    let now = world.resource::<Situation>().now;
    let Some(name) = world.get::<Persona>(actor).map(|persona| persona.name.clone()) else { return now };
    let moves = world.resource_scope::<Record, _>(|world, mut record| {
        world.resource::<Floorplan>().send(&mut record.scenes[0], &name, goal, now, slowness)
    });
    let arrival = moves.last().map_or(now, |last| last.end);
    if let Some(mut body) = world.get_mut::<Body>(actor) {
        let was_at_seat = body.is_at_seat;
        body.follow(&moves);
        match goal {
            Goal::Sit(_) | Goal::Lie(_) | Goal::BySeat(_) => body.is_at_seat = true,
            Goal::Stand | Goal::Face(_) => body.is_at_seat = was_at_seat,
            Goal::TurnFrom(_) | Goal::Visit(_) => body.settled_until = arrival + KEEPING_AWAY,
            Goal::Approach { point, .. } => body.walked_up_to = Some(*point),
            Goal::Spot(_) | Goal::BackFrom(_) | Goal::Kneel(_) | Goal::Climb(_) | Goal::Pace => {}
        }
    }
    arrival
}

/// People on their feet turn to whom they talk with, and away when the script or the director has them do so.
pub fn face_the_talk(
    mut commands: Commands,
    situation: Res<Situation>,
    people: People,
    actors: Query<(Entity, &Attention, &Agenda)>,
) {
    let now = situation.now;
    for (actor, attention, agenda) in &actors {
        let is_free = |body: &Body| body.location.standing && body.location.raised == 0.0 && !body.is_under_way();
        let Some(own) = people.get(actor).filter(|own| own.is_visible() && is_free(own.body)) else { continue };
        let partner = attention.partner.filter(|partner| *partner != actor).and_then(|partner| people.get(partner));
        let Some(partner) = partner.filter(|it| it.is_visible() && !it.body.is_under_way()) else { continue };
        let point = partner.transform.translation;
        let off = degrees_between(own.body.location.facing, opened(own.body.location.ground(), point.xz())).abs();
        let limit = if own.speaking.at(now) { SPEAKER_TURNS_DEGREES } else { LISTENER_TURNS_DEGREES };
        let goal = if agenda.begins_to_turn_away(now) {
            Goal::TurnFrom(point)
        } else if off > limit && now >= own.body.settled_until && !agenda.has_errand() {
            Goal::Face(point)
        } else {
            continue;
        };
        commands.queue(move |world: &mut World| _ = set_off(actor, &goal, 1.0, world));
    }
}

type Carrier = AnyOf<(&'static HeldBy, &'static PocketedBy)>;

/// Moves the actors who are on their way, and what they carry.
pub fn travel(
    situation: Res<Situation>,
    mut bodies: Query<(&mut Body, &mut Transform)>,
    mut carried: Query<(Carrier, &mut Transform), Without<Body>>,
) {
    let now = situation.now;
    for (mut body, mut transform) in bodies.iter_mut().filter(|(body, _)| body.is_under_way()) {
        if let Some(finished) = body.moving.take_if(|moving| now >= moving.end) {
            body.location = finished.to;
        }
        if body.moving.is_none() {
            body.moving = body.ahead.pop_front_if(|next| next.start <= now);
        }
        *transform = body.transform(now);
    }
    for ((held, pocketed), mut transform) in &mut carried {
        let carrier = held.map(|held| held.0).or(pocketed.map(|pocketed| pocketed.0));
        if let Some((_, carrier)) = carrier.and_then(|carrier| bodies.get(carrier).ok()) {
            transform.translation = hand_of(carrier.translation, carrier.rotation);
        }
    }
}
