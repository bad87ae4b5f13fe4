//! The pen or the knife that a deed needs, and that the script has not bothered to name.

use super::hands::{begin_use, hand_for, in_hand};
use super::props::make_room;
use super::{Record, SharedKnowledge, Situation};
use crate::knowledge::PropPose;
use crate::take::{Carry, PlacedProp, PropPlace, Whereabouts};
use crate::vocabulary::Millis;
use bevy::prelude::World;

/// From the action's start until the tool is in hand, and from the end of its use until it is away again.
const FINDING: Millis = Millis(200);
const PUTTING_AWAY: Millis = Millis(250);

/// Works on an object with a tool that is in hand, or else with one that comes out of a pocket and goes back there.
/// That one is only in the record: nobody else can want it.
pub fn use_tool(actor: &str, tool: &str, pose: &PropPose, object: String, world: &mut World) -> Option<()> {
    let now = world.resource::<Situation>().now;
    let knowledge = world.resource::<SharedKnowledge>().clone();
    let scene = &mut world.resource_mut::<Record>().into_inner().scenes[0];
    let look = knowledge.prop_model(tool).name;
    let is_one = |it: &&Carry| it.prop.object != object && knowledge.prop_model(&it.prop.object).name == look;
    if let Some(held) = in_hand(scene, actor).iter().find(is_one).map(|carry| carry.prop.object.clone()) {
        begin_use(scene.prop_mut(&held)?, pose, Some(object), now);
        return Some(());
    }
    let mut prop = PlacedProp { object: scene.spare_name(tool), ..PlacedProp::new(tool, None, &knowledge) };
    let taken = now + FINDING;
    make_room(actor, &prop, taken, world);
    let scene = &mut world.resource_mut::<Record>().into_inner().scenes[0];
    let pocketed = |time| PropPlace::new(time, Whereabouts::Pocketed { by: actor.to_owned() });
    prop.places.push(pocketed(Millis::ZERO));
    let hand = Some(hand_for(scene, actor, &prop, taken));
    begin_use(&mut prop, pose, Some(object), taken);
    let held = PropPlace { hand, ..PropPlace::new(taken, Whereabouts::Held { by: actor.to_owned() }) };
    let put_away = pocketed(prop.uses.last()?.end + PUTTING_AWAY);
    prop.places.extend([held, put_away]);
    scene.props.push(prop);
    Some(())
}
