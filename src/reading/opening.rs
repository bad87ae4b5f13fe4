//! How a scene must begin for its deeds to make sense: who stands, sits or lies where, and who has which prop.

use super::action::POUR;
use super::{Happening, Moment, Nearness, Placement, SceneReading};
use crate::knowledge::{Action, Fact, Grip, Knowledge, Token, WordClass, WordClasses, tokens};
use crate::script::{Content, Prop, Scene};
use crate::vocabulary::normalised;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Opening {
    /// Those who are described so, or whose first move is to sit down.
    pub standing: BTreeSet<String>,
    /// Those who are described so, or whose first move is to stand up.
    pub seated: BTreeSet<String>,
    pub lying: BTreeSet<String>,
    pub placed: BTreeMap<String, Placement>,
    /// The x and z at which the director has put a character or a prop.
    pub dragged: BTreeMap<String, [f32; 2]>,
    /// By the prop's name. Any other rests on the table.
    pub carried: BTreeMap<String, Carried>,
    /// The furniture on which a prop lies, if the script has it taken from there.
    pub laid: BTreeMap<String, Placement>,
    /// The bag or the box that a prop comes out of, or goes into, in place of a pocket.
    pub kept_in: BTreeMap<String, String>,
    /// Clothes, which stay out of sight until they are wanted, however big they are.
    pub worn: BTreeSet<String>,
    /// The props of which nothing says where they lie.
    pub unplaced: BTreeSet<String>,
    /// The props that the script has somebody handle. The actors leave these alone until then.
    pub handled: BTreeSet<String>,
}

#[derive(Debug, Clone, Serialize)]
pub enum Carried {
    InHand(String),
    /// It is not on the set until they bring it on.
    InPocket(String),
    Worn(String),
}

impl Carried {
    pub fn by(&self) -> &String {
        match self {
            Self::InHand(name) | Self::InPocket(name) | Self::Worn(name) => name,
        }
    }
}

/// The physical actions that a moment asks for, those within a line too.
fn physical_actions<'a>(moment: &'a Moment, knowledge: &'a Knowledge) -> impl Iterator<Item = &'a Action> {
    let turns = moment.line().into_iter().flat_map(|line| &line.turns).map(|(_, meaning)| meaning);
    let names = std::iter::once(&moment.meaning).chain(turns).filter_map(|meaning| meaning.does.as_ref());
    names.filter_map(|name| knowledge.repertoire.get(name)).filter(|action| action.is_physical())
}

/// `listed` are the props that the writer has put on the set by name.
pub fn opening(scene: &SceneReading, written: &Scene, listed: &[Prop], knowledge: &Knowledge) -> Opening {
    let mut opening = scene.opening.clone();
    let mut posture_known = BTreeSet::new();
    let mut first_handlings = BTreeMap::new();
    let mut first_mentions = BTreeMap::new();
    for (index, moment) in scene.moments.iter().enumerate() {
        if let Some(object) = &moment.object {
            first_mentions.entry(object).or_insert(moment);
        }
        for action in physical_actions(moment, knowledge) {
            if action.is_a_move() && action.touch.is_none() {
                let unknown = moment.agents.iter().filter(|agent| posture_known.insert(*agent));
                for name in unknown.filter(|name| !opening.lying.contains(*name)) {
                    let is_described = opening.standing.contains(name) || opening.seated.contains(name);
                    let is_done_on_foot = [Fact::Seated, Fact::Kneeling, Fact::Paced, Fact::Aloft]
                        .iter()
                        .any(|it| action.effects.contains(it));
                    if action.given.contains(&Fact::Aloft) {
                        opening.standing.insert(name.clone());
                        let climbed = moment.place.clone().map(|it| Placement { nearness: Nearness::Atop, ..it });
                        opening.placed.extend(climbed.map(|place| (name.clone(), place)));
                    } else if is_done_on_foot && !is_described {
                        opening.standing.insert(name.clone());
                    } else if action.effects.contains(&Fact::Standing) && !is_described {
                        opening.seated.insert(name.clone());
                    }
                }
            } else if let Some(object) = &moment.object {
                first_handlings.entry(object).or_insert((index, action));
            }
        }
    }
    find_at_work(&mut opening, scene, knowledge);
    opening.seated.retain(|name| !scene.latecomers.contains(name));
    opening.handled = first_handlings.keys().map(|object| (*object).clone()).collect();
    for prop in &scene.props {
        let name = &prop.object;
        let carried = if listed.iter().any(|listed| listed.object == *name) {
            prop.holder.clone().map(Carried::InHand)
        } else if let Some((index, action)) = first_handlings.get(name) {
            if action.given.contains(&Fact::ObjectWorn) {
                scene.moments[*index].agents.first().cloned().map(Carried::Worn)
            } else if is_described_before(name, &scene.moments[*index], written, knowledge) {
                let is_an_entrance = |it: &&Moment| {
                    matches!(it.kind, Happening::Enter) && it.agents.iter().any(|who| Some(who) == prop.holder.as_ref())
                };
                let entrance = scene.moments.iter().find(is_an_entrance);
                brought_on(prop, None, scene)
                    .filter(|_| entrance.is_none_or(|it| !is_described_before(name, it, written, knowledge)))
            } else {
                if let Some(place) = gone_to_for(*index, scene) {
                    opening.laid.entry(name.clone()).or_insert(place);
                }
                let carried = carried_for(action, *index, scene);
                let is_worn = knowledge.lexicon.classes(name).has(WordClass::Clothes)
                    && !action.effects.contains(&Fact::ObjectWorn);
                // What is worn is not in the hand until it is wanted.
                if is_worn && let Some(carried) = &carried {
                    opening.worn.insert(name.clone());
                    opening.carried.insert(name.clone(), Carried::InPocket(carried.by().clone()));
                }
                carried.filter(|carried| !is_left_out(name, carried, action, *index, scene, knowledge))
            }
        } else {
            brought_on(prop, first_mentions.get(name).copied(), scene)
        };
        if let Some(carried) = carried {
            opening.carried.entry(name.clone()).or_insert(carried);
        }
        if !opening.laid.contains_key(name) && listed.iter().all(|listed| listed.object != *name) {
            opening.unplaced.insert(name.clone());
        }
    }
    opening
}

/// Whoever is busy at some furniture as the scene opens need not first walk there.
fn find_at_work(opening: &mut Opening, scene: &SceneReading, knowledge: &Knowledge) {
    let mut have_begun = BTreeSet::new();
    for moment in scene.moments.iter().take_while(|moment| moment.line().is_none()) {
        let Some(action) = physical_actions(moment, knowledge).next() else { continue };
        let Some(name) = moment.agents.first().filter(|name| have_begun.insert(*name)) else { continue };
        let Some(place) = moment.place.as_ref().filter(|it| it.noun().is_some() && !it.is_on_the_ground) else {
            continue;
        };
        if place.nearness == Nearness::Against {
            opening.standing.insert(name.clone());
            opening.placed.entry(name.clone()).or_insert_with(|| place.clone());
        } else if action.touch.is_some() || !action.is_a_move() || action.effects.contains(&Fact::Kneeling) {
            opening.placed.entry(name.clone()).or_insert(Placement { nearness: Nearness::At, ..place.clone() });
        }
    }
}

/// The furniture that the doer of a moment has just gone to: "crosses to the sideboard and picks up the phone".
fn gone_to_for(index: usize, scene: &SceneReading) -> Option<Placement> {
    let doer = scene.moments[index].agents.first()?;
    let is_a_move = |moment: &&Moment| moment.agents.contains(doer) && moment.place.is_some();
    let since_the_last_line = scene.moments[..index].iter().rev().take_while(|moment| moment.line().is_none());
    since_the_last_line.into_iter().find(is_a_move)?.place.clone().filter(|place| place.nearness == Nearness::At)
}

/// Whether a thing would sooner lie on the set until it is wanted than be carried about for it.
fn is_left_out(
    name: &str,
    carried: &Carried,
    action: &Action,
    index: usize,
    scene: &SceneReading,
    knowledge: &Knowledge,
) -> bool {
    let look = knowledge.prop_model(name);
    let grip = look.grip.unwrap_or_else(|| Grip::guessed(&look.model));
    let is_poured = grip.spills && scene.moments[..=index].iter().any(|it| it.meaning.does.as_deref() == Some(POUR));
    let is_brought = action.consumes.is_some()
        || action.effects.contains(&Fact::TargetHolds)
        || action.effects.contains(&Fact::ObjectWorn)
        || action.effects.contains(&Fact::ObjectOnTable);
    let comes_in_with_it = is_brought && scene.latecomers.contains(carried.by());
    let is_a_burden = matches!(carried, Carried::InPocket(_))
        && !action.given.contains(&Fact::ObjectInPocket)
        && !grip.fits_a_pocket(&look.model)
        && !knowledge.lexicon.classes(name).has(WordClass::Weapon)
        && !comes_in_with_it;
    let is_fetched =
        gone_to_for(index, scene).is_some() && action.effects.is_empty() && !grip.fits_a_pocket(&look.model);
    is_poured || is_a_burden || is_fetched || action.touch.is_some()
}

/// Where a prop must be for the first thing that is done with it.
fn carried_for(action: &Action, index: usize, scene: &SceneReading) -> Option<Carried> {
    let doer = scene.moments[index].agents.first()?.clone();
    let since_arrival = scene.moments[..index]
        .iter()
        .rev()
        .take_while(|moment| !(matches!(moment.kind, Happening::Enter) && moment.agents.contains(&doer)));
    let has_just_appeared = since_arrival.into_iter().all(|moment| moment.line().is_none());
    let does = |fact| action.effects.contains(&fact);
    let is_worked_where_it_lies = action.requires.contains(&Fact::ObjectAtHand) && !scene.latecomers.contains(&doer);
    if action.given.contains(&Fact::ObjectToBeHad) || is_worked_where_it_lies {
        None
    } else if action.given.contains(&Fact::ObjectInPocket) || does(Fact::TargetHolds) || does(Fact::ObjectWorn) {
        Some(Carried::InPocket(doer))
    } else if has_just_appeared || does(Fact::ObjectInPocket) {
        Some(Carried::InHand(doer))
    } else if action.consumes.is_some() && !scene.latecomers.contains(&doer) {
        None
    } else if does(Fact::ObjectOnTable) && !scene.latecomers.contains(&doer) {
        Some(Carried::InHand(doer))
    } else {
        Some(Carried::InPocket(doer))
    }
}

/// A prop that belongs to a latecomer, or that a latecomer is the first to speak of, comes on with them.
fn brought_on(prop: &Prop, first_mention: Option<&Moment>, scene: &SceneReading) -> Option<Carried> {
    let is_late = |name: &&String| scene.latecomers.contains(*name);
    match &prop.holder {
        Some(holder) => Some(holder).filter(is_late).cloned().map(Carried::InHand),
        None => first_mention?.agents.first().filter(is_late).cloned().map(Carried::InPocket),
    }
}

/// Whether the action lines have shown an object before a moment.
fn is_described_before(object: &str, moment: &Moment, written: &Scene, knowledge: &Knowledge) -> bool {
    let names_it = |text: &str| {
        let words = tokens(text);
        let mut known = knowledge.matchers.objects.find(&words).into_iter();
        // "a paper sack" is no paper.
        let describes = |at: usize| {
            let next = words.get(at + 1).filter(|next| !next.opens_clause);
            next.is_some_and(|next| knowledge.lexicon.classes(&next.text).meets(WordClasses::PROPS))
        };
        let is_it = |word: &Token| word.text.strip_suffix('s').unwrap_or_default() == object || word.text == object;
        words.iter().enumerate().any(|(at, word)| is_it(word) && !describes(at))
            || known.any(|hit| knowledge.objects[hit.entry].name == object)
    };
    for unit in written.units.iter().take_while(|unit| unit.anchor != moment.anchor) {
        let Content::Action(text) = &unit.content else { continue };
        let text = normalised(text);
        match text.split_once(&normalised(&moment.text)).filter(|_| moment.line().is_none()) {
            Some((before, _)) => return names_it(before),
            None if names_it(&text) => return true,
            None => {}
        }
    }
    false
}
