//! The set as an actor finds it: what is within reach, and who has what.

use super::body::metres_between;
use super::experience::Experience;
use super::props::{HeldBy, OnSurface, PocketedBy, Portable, Spare};
use super::{People, SmartObject};
use crate::knowledge::{Fact, Facts};
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::{Entity, Has, Query, Transform, Vec3};

/// How far along the table one can lean for a thing, and how far apart two can be and still pass one.
const REACH_METRES: f32 = 0.85;
const HANDOVER_METRES: f32 = 1.25;
const BESIDE_METRES: f32 = 0.48;
const AT_SEAT_METRES: f32 = 0.02;

#[derive(QueryData)]
pub struct Thing {
    pub object: &'static SmartObject,
    pub transform: &'static Transform,
    pub held_by: Option<&'static HeldBy>,
    pub pocketed_by: Option<&'static PocketedBy>,
    pub is_on_surface: Has<OnSurface>,
    pub is_portable: Has<Portable>,
    pub is_spare: Has<Spare>,
}

impl ThingItem<'_> {
    pub fn holder(&self) -> Option<Entity> {
        self.held_by.map(|held| held.0)
    }

    /// Who has it, in hand or in a pocket.
    pub fn carrier(&self) -> Option<Entity> {
        self.holder().or(self.pocketed_by.map(|pocketed| pocketed.0))
    }

    /// Whether an actor sees it, or has it.
    pub fn is_known_to(&self, actor: Entity, people: &People) -> bool {
        let is_in_a_seen_hand = self.holder().and_then(|holder| people.get(holder)).is_some_and(|it| it.is_visible());
        self.is_on_surface || is_in_a_seen_hand || self.carrier() == Some(actor)
    }
}

#[derive(SystemParam)]
pub struct Room<'w, 's> {
    pub people: People<'w, 's>,
    pub things: Query<'w, 's, Thing>,
}

impl Room<'_, '_> {
    pub fn object_of(&self, experience: &Experience) -> Option<ThingItem<'_>> {
        self.things.get(experience.object.as_ref()?.entity).ok()
    }

    /// Where a beat's other party is or, with none, its object.
    pub fn target_position(&self, experience: &Experience) -> Option<Vec3> {
        match &experience.other {
            Some(other) => {
                let other = self.people.get(other.entity).filter(|other| other.is_visible())?;
                Some(other.transform.translation)
            }
            None => Some(self.object_of(experience)?.transform.translation),
        }
    }

    /// What holds now of an actor, and of the target and object of one of its beats.
    pub fn facts(&self, actor: Entity, experience: &Experience) -> Facts {
        let Some(own) = self.people.get(actor) else { return Facts::new() };
        let here = own.transform.translation;
        let is_standing = own.body.location.standing;
        let mut facts = vec![
            (Fact::Standing, is_standing),
            (Fact::Seated, !is_standing),
            (Fact::AtSeat, metres_between(here, own.body.seat.position) < AT_SEAT_METRES),
        ];
        if let Some(target) = self.target_position(experience) {
            let metres = metres_between(here, target);
            facts.push((Fact::TargetHere, true));
            facts.push((Fact::NearTarget, metres <= HANDOVER_METRES));
            facts.push((Fact::BesideTarget, metres <= BESIDE_METRES));
        }
        if let Some(thing) = self.object_of(experience).filter(|thing| thing.is_portable) {
            let is_with_another =
                thing.carrier().is_some_and(|carrier| carrier != actor && self.people.is_present(carrier));
            let target = experience.other.as_ref().map(|other| other.entity);
            facts.push((Fact::NearObject, (here.x - thing.transform.translation.x).abs() <= REACH_METRES));
            facts.push((Fact::ObjectToBeHad, thing.is_on_surface || is_with_another));
            facts.push((Fact::ObjectOnTable, thing.is_on_surface));
            facts.push((Fact::ObjectInPocket, thing.pocketed_by.is_some_and(|pocketed| pocketed.0 == actor)));
            facts.push((Fact::Holding, thing.holder() == Some(actor)));
            facts.push((Fact::TargetHolds, target.is_some() && thing.holder() == target));
        }
        facts.into_iter().filter(|(_, holds)| *holds).map(|(fact, _)| fact).collect()
    }
}
