//! Where a thing that is handled goes, and where it has been until then: on furniture, in another thing, on somebody.

use super::aims::Aim;
use super::deeds::Statement;
use super::discourse::Thing;
use super::drafts::Draft;
use super::{SentenceReader, actions};
use crate::knowledge::{Openness, WordClass};
use crate::reading::{Carried, Landmark, Nearness, Placement};

/// What is taken out within this many moments of something being opened comes out of that.
const OPENED_WITHIN: usize = 2;

impl SentenceReader<'_> {
    pub(super) fn note_where_things_are(&mut self, statement: &Statement, first_draft: usize) {
        let roles = self.roles_in(&statement.parts);
        let source = roles.source.and_then(|noun| self.aim_of(noun, statement, false));
        let goal = roles.goals.iter().find_map(|(link, noun)| Some((link, self.aim_of(*noun, statement, false)?)));
        for index in first_draft..self.drafts.len() {
            let draft = &self.drafts[index];
            let Some(thing) = draft.object.clone() else { continue };
            let holder = match &goal {
                Some((link, Aim::Prop(other))) if other.is_known_prop && other.name != thing.name => {
                    Some((link, other))
                }
                _ => None,
            };
            if [actions::PUT_DOWN, actions::DROP, actions::THROW].iter().any(|action| draft.does(action)) {
                let written = self.placement(statement.clause, &statement.subject, true);
                // What is thrown at a wall does not stay there.
                let stays =
                    |it: &Placement| !it.is_a_door && (!draft.does(actions::THROW) || it.nearness != Nearness::At);
                let on_furniture = written.filter(stays);
                let on_a_prop = holder.and_then(|(link, other)| self.place_on_a_prop(link, other, &statement.subject));
                self.drafts[index].place = on_a_prop.or(on_furniture);
            } else if draft.does(actions::PUT_AWAY) && draft.played_as.is_none() {
                match (holder, &goal) {
                    (Some((_, container)), _) => self.keep_in(&thing, container, &statement.subject),
                    (_, Some((_, Aim::Furniture(place)))) => {
                        let draft = &mut self.drafts[index];
                        draft.meaning.does = Some(actions::PUT_DOWN.to_owned());
                        draft.place = Some(Placement { nearness: Nearness::In, ..place.clone() });
                    }
                    _ => {}
                }
            } else if self.is_first_handled(index, &thing) {
                let opened = || self.just_opened(index).filter(|_| draft.does(actions::TAKE_OUT));
                let underfoot = || draft.does(actions::KICK).then_some(Aim::Ground);
                if let Some(source) = source.clone().or_else(opened).or_else(underfoot) {
                    self.note_source(index, &thing, source);
                }
            }
        }
    }

    fn is_first_handled(&self, index: usize, thing: &Thing) -> bool {
        let is_with_it = |draft: &Draft| draft.object.as_ref().is_some_and(|it| it.name == thing.name);
        let mut moments = self.progress.scene.moments.iter().filter(|it| it.line().is_none());
        !self.drafts[..index].iter().any(is_with_it) && moments.all(|it| it.object.as_ref() != Some(&thing.name))
    }

    /// The drawer that a draft's doer has just opened, or the box that they have opened or set down.
    fn just_opened(&self, index: usize) -> Option<Aim<'static>> {
        let knowledge = self.context.knowledge;
        let opens = |does: Option<&String>| {
            let Some(action) = does.and_then(|name| knowledge.repertoire.get(name)) else { return false };
            let by_hand = action.touch.as_ref().and_then(|name| knowledge.touch_pose(name)?.leaves);
            by_hand.or_else(|| knowledge.prop_pose(action.uses.as_ref()?)?.leaves) == Some(Openness::Open)
        };
        let agents = &self.drafts[index].agents;
        let drafts = self.drafts[..index].iter().rev().map(|draft| {
            let object = draft.object.as_ref().map(|thing| &thing.name);
            let is_a_box = draft.object.as_ref().is_some_and(|thing| thing.classes.has(WordClass::Container));
            let is_set_down = is_a_box && draft.does(actions::PUT_DOWN);
            let place = if is_set_down { &None } else { &draft.place };
            (draft.agents == *agents && (is_set_down || opens(draft.played_as.as_ref())), place, object)
        });
        let moments = self.progress.scene.moments.iter().rev();
        let moments =
            moments.map(|it| (it.agents == *agents && opens(it.meaning.does.as_ref()), &it.place, it.object.as_ref()));
        let (_, place, object) = drafts.chain(moments).take(OPENED_WITHIN).find(|(is_opened, ..)| *is_opened)?;
        let prop = || self.progress.discourse.things.iter().find(|thing| Some(&thing.name) == object).cloned();
        place.clone().filter(|it| !it.is_a_door).map(Aim::Furniture).or_else(|| prop().map(Aim::Prop))
    }

    fn note_source(&mut self, index: usize, thing: &Thing, source: Aim) {
        let is_worn = self.context.knowledge.wearable(&thing.name).is_some();
        let Draft { agents, meaning, played_as, .. } = &mut self.drafts[index];
        let is_taken = played_as.is_none() && [actions::PICK_UP, actions::TAKE_OUT].contains(&meaning.action());
        let mut take_by = |action: &str| {
            if is_taken {
                meaning.does = Some(action.to_owned());
            }
        };
        let opening = &mut self.progress.scene.opening;
        match source {
            Aim::Furniture(place) => {
                take_by(actions::PICK_UP);
                opening.laid.entry(thing.name.clone()).or_insert(Placement { nearness: Nearness::On, ..place });
            }
            Aim::Ground => _ = opening.laid.entry(thing.name.clone()).or_insert(Placement::on_the_floor()),
            Aim::Own(part) if is_taken && !part.takes_things => {
                take_by(actions::TAKE_OUT);
                *played_as = (is_worn && !part.hides_things).then(|| actions::TAKE_OFF.to_owned());
            }
            Aim::Theirs(name, part) if is_taken => {
                take_by(actions::PICK_UP);
                let carried = match part {
                    Some(part) if is_worn && !part.hides_things && !part.takes_things => Carried::Worn(name),
                    Some(part) if !part.takes_things => Carried::InPocket(name),
                    _ => Carried::InHand(name),
                };
                opening.carried.entry(thing.name.clone()).or_insert(carried);
            }
            Aim::Prop(container) if is_taken && container.is_known_prop && container.name != thing.name => {
                take_by(actions::TAKE_OUT);
                let agents = agents.clone();
                self.keep_in(thing, &container, &agents);
            }
            _ => {}
        }
    }

    /// Puts a prop on the set for the sake of another, and returns its name there. Clothes count as pockets.
    fn bring_out(&mut self, prop: &Thing, owners: &[String]) -> Option<String> {
        if prop.classes.has(WordClass::Clothes) && !self.is_in_play(prop) || !self.progress.has_room_for(&prop.name) {
            return None;
        }
        let name = self.progress.place(&prop.name, self.context.knowledge);
        self.progress.hand(&name, owners.first());
        Some(name)
    }

    fn keep_in(&mut self, thing: &Thing, container: &Thing, owners: &[String]) {
        if let Some(container) = self.bring_out(container, owners) {
            self.progress.scene.opening.kept_in.entry(thing.name.clone()).or_insert(container);
        }
    }

    fn place_on_a_prop(&mut self, link: &str, prop: &Thing, owners: &[String]) -> Option<Placement> {
        let nearness = match link {
            "in" | "into" | "inside" => Nearness::In,
            "on" | "onto" | "upon" | "over" => Nearness::On,
            _ => return None,
        };
        let landmark = Landmark::Prop(self.bring_out(prop, owners)?);
        Some(Placement { nearness, landmark, is_a_door: false, is_on_the_ground: false })
    }
}
