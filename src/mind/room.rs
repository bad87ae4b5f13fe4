//! The set as an actor finds it: what is within reach, and who has what.

use super::body::metres_between;
use super::experience::Experience;
use super::hands::PutWhere;
use super::props::{Bulky, HeldBy, OnSurface, PocketedBy, Portable, Spare, Worn};
use super::{People, SmartObject};
use crate::blocking::{Floorplan, Top};
use crate::knowledge::{Fact, Facts};
use crate::reading::{Landmark, Nearness, Placement};
use crate::take::{FLOOR, degrees_between, heading};
use crate::vocabulary::{Posture, Role};
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::{Entity, Has, Query, Res, Transform, Vec3, Vec3Swizzles};

/// How far over the floor one can reach for a thing: on one's feet, and leaning from a seat.
const REACH_METRES: f32 = 0.68;
const SEATED_REACH_METRES: f32 = 0.88;
/// How far apart two can be and still pass a thing: usually, and if both lean from their seats.
const HANDOVER_METRES: f32 = 1.15;
const SEATED_HANDOVER_METRES: f32 = 1.5;
/// Whoever has a thing that another is to take holds it out this far.
const HELD_OUT_METRES: f32 = 0.35;
const STRETCH_METRES: f32 = 0.6;
const FURTHEST_ROUND_DEGREES: f32 = 70.0;
const TURNING_ROUND_METRES: f32 = 1.0;
const BESIDE_METRES: f32 = 0.7;
/// Unless the script says where, nobody gets up to put something down, or walks further than this.
const WORTH_THE_WALK_METRES: f32 = 1.6;
const FROM_EDGE_METRES: f32 = 0.1;
/// A thing that is put before somebody goes this far ahead of their eyes.
const BEFORE_SOMEBODY_METRES: f32 = 0.5;

#[derive(QueryData)]
pub struct Thing {
    pub object: &'static SmartObject,
    pub transform: &'static Transform,
    pub held_by: Option<&'static HeldBy>,
    pub pocketed_by: Option<&'static PocketedBy>,
    pub is_on_surface: Has<OnSurface>,
    pub portable: Option<&'static Portable>,
    pub is_spare: Has<Spare>,
    pub is_worn: Has<Worn>,
    pub is_bulky: Has<Bulky>,
}

impl ThingItem<'_> {
    pub fn is_portable(&self) -> bool {
        self.portable.is_some()
    }

    /// The middle of its top, if it lies on the set.
    pub fn top(&self) -> Option<Vec3> {
        Some(self.transform.translation + Vec3::Y * self.portable.filter(|_| self.is_on_surface)?.height)
    }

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
    pub floorplan: Res<'w, Floorplan>,
}

/// Where a beat's deed is to take its doer: "to the window", "on the sofa".
pub fn place_named(experience: &Experience) -> Option<Placement> {
    let moment = Some(&experience.moment).filter(|_| experience.role == Role::Speaker);
    let is_scenery = |_: &&String| experience.object.as_ref().is_none_or(|object| object.name == "door");
    let noun = experience.guidance.object.as_ref().or(moment.and_then(|moment| moment.object.as_ref()));
    moment.and_then(|moment| moment.place.clone()).or_else(|| noun.filter(is_scenery).map(|noun| Placement::at(noun)))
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

    /// Where the script has a thing put, by somebody who is `here`.
    pub fn put_where(&self, here: Vec3, experience: &Experience) -> PutWhere {
        let Some(place) = experience.moment.place.as_ref().filter(|_| experience.role == Role::Speaker) else {
            let is_carried_luggage = self.object_of(experience).is_some_and(|it| it.is_bulky && !it.is_on_surface);
            return if is_carried_luggage { PutWhere::Floor } else { PutWhere::Anywhere };
        };
        let before = |name: &String| {
            let person = self.people.present().find(|person| person.persona.name == *name)?;
            let near = person.transform.transform_point(Vec3::Z * BEFORE_SOMEBODY_METRES);
            let top = self.floorplan.surface_near(near)?;
            let is_theirs = metres_between(top.on_top_near(near, 0.0), near) < BEFORE_SOMEBODY_METRES;
            is_theirs.then_some(PutWhere::On { top: Top { block: top, sinks: false }, near })
        };
        let named = match &place.landmark {
            _ if place.is_on_the_ground => Some(PutWhere::Floor),
            Landmark::Person(name) => before(name),
            Landmark::Prop(name) => {
                let top = self.things.iter().find(|thing| thing.object.name == *name).and_then(|thing| thing.top());
                top.map(|near| PutWhere::On { top: Top::at(near, place.nearness == Nearness::In), near })
            }
            Landmark::Thing(_) => self.floorplan.top_named(place, here).map(|top| PutWhere::On { top, near: here }),
        };
        named.unwrap_or(PutWhere::Anywhere)
    }

    /// The point to go to in order to put a thing down. `None` if the floor will do.
    pub fn surface_for(&self, here: Vec3, experience: &Experience) -> Option<Vec3> {
        match self.put_where(here, experience) {
            PutWhere::Floor => None,
            PutWhere::On { top, near } => Some(top.block.on_top_near(near, FROM_EDGE_METRES)),
            PutWhere::Anywhere => Some(self.floorplan.surface_near(here)?.on_top_near(here, FROM_EDGE_METRES)),
        }
    }

    /// Whether an actor, and the other party of its beat, have got to where they were going.
    pub fn is_still(&self, actor: Entity, experience: &Experience) -> bool {
        let both = experience.other.iter().map(|other| other.entity).chain([actor]);
        !both.filter_map(|person| self.people.get(person)).any(|person| person.body.is_under_way())
    }

    /// How far an actor can reach for a thing, as a share of what a grown-up can. A child has a short arm, and a table
    /// at its chest to lean over.
    pub fn reach_share(&self, actor: Entity) -> f32 {
        self.people.get(actor).map_or(1.0, |own| self.floorplan.reach_of(&own.persona.name).powf(1.5))
    }

    /// What holds now of an actor, and of the target and object of one of its beats.
    pub fn facts(&self, actor: Entity, experience: &Experience) -> Facts {
        let Some(own) = self.people.get(actor) else { return Facts::new() };
        let here = own.transform.translation;
        let is_standing = own.body.location.standing;
        let size = self.floorplan.reach_of(&own.persona.name);
        let reach = self.reach_share(actor) * if is_standing { REACH_METRES } else { SEATED_REACH_METRES };
        // Whoever is told where to sit is not seated until they have looked for that seat.
        let is_sent_elsewhere = experience.moment.place.is_some() && experience.role == Role::Speaker;
        // Whoever can get no nearer to a thing stretches for it.
        let stretch_for = |point: Vec3| {
            let is_nearest = own.body.walked_up_to.is_some_and(|it| metres_between(it, point) < STRETCH_METRES);
            STRETCH_METRES * f32::from(is_nearest)
        };
        // Nobody on their feet reaches behind themselves. They go to the thing, if only by turning round.
        let metres_to = |point: Vec3| {
            let round = degrees_between(own.body.location.facing, heading((point - here).xz())).abs();
            let is_behind = is_standing && round > FURTHEST_ROUND_DEGREES && stretch_for(point) == 0.0;
            metres_between(here, point) - stretch_for(point) + TURNING_ROUND_METRES * f32::from(is_behind)
        };
        let surface = self.surface_for(here, experience);
        let is_named = self.put_where(here, experience) != PutWhere::Anywhere;
        let is_worth_the_walk =
            |top: Vec3| is_named || is_standing && metres_between(here, top) <= WORTH_THE_WALK_METRES;
        let is_aloft = own.body.location.raised > 0.0;
        let is_kneeling = own.body.location.is_kneeling();
        let mut facts = vec![
            (Fact::Standing, is_standing && !is_aloft),
            (Fact::Aloft, is_aloft),
            (Fact::Seated, own.body.location.posture() == Posture::Sitting && !is_sent_elsewhere && !is_kneeling),
            (Fact::Kneeling, is_kneeling),
            (Fact::Lying, own.body.location.lying),
            (Fact::AtSeat, own.body.is_at_seat),
            (Fact::NearSurface, surface.is_none_or(|top| metres_to(top) <= reach || !is_worth_the_walk(top))),
        ];
        if let Some(target) = self.target_position(experience) {
            let metres = metres_to(target);
            let other = experience.other.as_ref().and_then(|other| self.people.get(other.entity));
            let both_lean =
                !is_standing && other.as_ref().is_some_and(|it| it.body.location.posture() == Posture::Sitting);
            facts.push((Fact::TargetHere, true));
            let sizes = (size + other.as_ref().map_or(size, |it| self.floorplan.reach_of(&it.persona.name))) / 2.0;
            let handover = sizes * if both_lean { SEATED_HANDOVER_METRES } else { HANDOVER_METRES };
            // Whoever has come over for a thing has come as near as can be.
            let has_come = other
                .as_ref()
                .and_then(|it| it.body.walked_up_to)
                .is_some_and(|it| metres_between(it, here) < STRETCH_METRES);
            facts.push((Fact::NearTarget, metres <= handover + STRETCH_METRES * f32::from(has_come)));
            facts.push((
                Fact::TargetCanCome,
                !is_standing && !has_come && other.is_some_and(|it| it.body.location.standing),
            ));
            facts.push((Fact::BesideTarget, metres <= BESIDE_METRES));
        }
        if let Some(thing) = self.object_of(experience).filter(ThingItem::is_portable) {
            let is_with_another =
                thing.carrier().is_some_and(|carrier| carrier != actor && self.people.is_present(carrier));
            let target = experience.other.as_ref().map(|other| other.entity);
            let held_out = if is_with_another { HELD_OUT_METRES } else { 0.0 };
            let place = thing.transform.translation;
            // To have walked up to somebody is not to have walked up to what lies near them.
            let came_for_it = own.body.walked_up_to.is_some_and(|it| metres_between(it, place) < FROM_EDGE_METRES);
            let unearned = if thing.is_on_surface && !came_for_it { stretch_for(place) } else { 0.0 };
            facts.push((Fact::NearObject, metres_to(place) + unearned <= reach + held_out));
            facts.push((Fact::ObjectToBeHad, thing.is_on_surface || is_with_another));
            let is_where_written = match self.put_where(here, experience) {
                PutWhere::Anywhere => true,
                PutWhere::Floor => thing.transform.translation.y <= FLOOR,
                PutWhere::On { top, .. } => top.block.distance(thing.transform.translation) < FROM_EDGE_METRES,
            };
            facts.push((Fact::ObjectOnTable, thing.is_on_surface && is_where_written));
            let is_hidden_on = |person: Option<Entity>| thing.pocketed_by.is_some_and(|it| Some(it.0) == person);
            facts.push((Fact::ObjectInPocket, is_hidden_on(Some(actor)) && !thing.is_worn));
            facts.push((Fact::ObjectWorn, is_hidden_on(Some(actor)) && thing.is_worn));
            facts.push((Fact::TargetWears, is_hidden_on(target) && thing.is_worn));
            facts.push((Fact::Holding, thing.holder() == Some(actor)));
            facts.push((Fact::TargetHolds, target.is_some() && thing.holder() == target));
        }
        let mut facts = facts.into_iter().filter(|(_, holds)| *holds).map(|(fact, _)| fact).collect();
        Fact::conclude(&mut facts);
        facts
    }
}
