//! Shows on each figure the hats, glasses and coats that are put on and taken off.

use super::Company;
use crate::head::{colour_worn, wear};
use crate::knowledge::{Knowledge, Wearable};
use crate::take::{Attire, PlacedProp, StagedScene, Whereabouts};
use crate::vocabulary::{Colour, Look};
use std::collections::BTreeSet;

/// A user's own head is left as it is.
pub fn dress(staged: &mut StagedScene, company: &Company) {
    for actor in staged.marks.iter().map(|mark| mark.actor.clone()).collect::<Vec<_>>() {
        let part = company.reading.part(&actor).filter(|_| !company.busts.contains(&actor));
        let Some(part) = part.filter(|part| part.age_in(staged.scene).head.is_none()) else { continue };
        let look = &part.age_in(staged.scene).look;
        let look = part.changes.get(&staged.scene).map_or(look.clone(), |costume| look.wearing(costume));
        dress_one(staged, actor, &look, &company.knowledge);
    }
}

fn dress_one(staged: &mut StagedScene, actor: String, own: &Look, knowledge: &Knowledge) {
    let on_them = Whereabouts::Worn { by: actor.clone() };
    let ever_worn = staged.props.iter_mut().filter(|prop| prop.places.iter().any(|it| it.whereabouts == on_them));
    let mut things: Vec<(&Wearable, &mut PlacedProp)> =
        ever_worn.filter_map(|prop| Some((knowledge.wearable(&prop.object)?, prop))).collect();
    let times: BTreeSet<_> = things.iter().flat_map(|(_, prop)| &prop.places).map(|place| place.time).collect();
    let mut last = None;
    for from in times {
        let mut look = own.clone();
        for (wearable, prop) in &mut things {
            let is_on = prop.whereabouts_at(from) == on_them;
            // A look that cannot be built is reported when it is drawn.
            _ = wear(&mut look, wearable, is_on, knowledge);
            if let Some(colour) = is_on.then(|| colour_worn(&look, wearable, knowledge)).flatten() {
                dye(prop, colour);
            }
        }
        let Look { hat, glasses, over, without, .. } = look;
        let look = Look { hat, glasses, over, without, ..Look::default() };
        if last.replace(look.clone()).as_ref() != Some(&look) {
            staged.attire.push(Attire { actor: actor.clone(), from, look });
        }
    }
}

/// The thing in the hand must be of the colour that it has on the figure.
fn dye(prop: &mut PlacedProp, colour: Colour) {
    let main = prop.model.iter().max_by(|a, b| a.volume().total_cmp(&b.volume())).map(|solid| solid.colour);
    prop.model.iter_mut().filter(|solid| Some(solid.colour) == main).for_each(|solid| solid.colour = colour);
}
