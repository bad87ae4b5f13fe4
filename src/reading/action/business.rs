//! Deeds that need more than a doer and a thing: touching, working the furniture, pouring, and whose cup is meant.

use super::clauses::Clause;
use super::deeds::{Statement, governed};
use super::discourse::{Discourse, Thing};
use super::drafts::Draft;
use super::nouns::Noun;
use super::things::thing_named;
use super::{SentenceReader, actions};
use crate::knowledge::{Contact, Meaning, Movement, Need, WordClass, WordClasses, kind_of};
use crate::reading::{Carried, Nearness, Placement};
use crate::vocabulary::OF_AGE;

/// What is poured from, and passed round. Any other drink is one person's.
const SHARED_VESSELS: [&str; 11] =
    ["teapot", "bottle", "jug", "pitcher", "kettle", "pot", "decanter", "carafe", "flask", "thermos", "canteen"];
const HOT_POTS: [&str; 3] = ["teapot", "coffeepot", "kettle"];
/// No more than this many drink in turn where the script has them drink together.
const MOST_DRINKERS: usize = 3;
const ON_A_PERSON: WordClasses = WordClasses::of(&[WordClass::Body, WordClass::Worn, WordClass::Clothes]);

impl Thing {
    /// Whether each has their own.
    pub fn is_personal(&self) -> bool {
        let is_a_drink = self.classes.has(WordClass::Drink) && !SHARED_VESSELS.contains(&self.name.as_str());
        is_a_drink || kind_of(&self.name) == actions::TELEPHONE
    }
}

impl Discourse {
    /// The one of its kind that is somebody's: `cup`, or if that is another's, `cup_2`.
    pub fn own(&mut self, thing: Thing, person: &String) -> Thing {
        let kind = kind_of(&thing.name).to_owned();
        let copy = |number: usize| if number == 1 { kind.clone() } else { format!("{kind}_{number}") };
        let theirs = self.keepers.iter().find(|(name, keeper)| kind_of(name) == kind && *keeper == person);
        let spare = || (1..).map(copy).find(|name| !self.keepers.contains_key(name));
        let name = theirs.map(|(name, _)| name.clone()).or_else(spare).unwrap_or(thing.name);
        self.keepers.insert(name.clone(), person.clone());
        Thing { name, ..thing }
    }
}

impl SentenceReader<'_> {
    /// Whether a clause says which thing it means: "it", "the cup", "her phone".
    pub(super) fn singles_out_a_thing(&self, clause: &Clause) -> bool {
        clause.objects().any(|index| {
            let noun = &self.nouns[index];
            let is_it = noun.head.is_among(&["it", "them"]) || noun.has_determiner(&["the", "that", "this"]);
            (is_it || noun.owner.is_some()) && self.thing_of(index).is_some_and(Thing::is_personal)
        })
    }

    /// Gives each doer of a deed their own cup or phone, unless the clause has said which.
    pub(super) fn with_own_things(&mut self, draft: Draft) -> Vec<Draft> {
        let is_handled = |does: &str| {
            actions::HANDLINGS.contains(&does) || [actions::DRINK, actions::CALL, actions::WORK_ON].contains(&does)
        };
        let is_handled = draft.meaning.does.as_deref().is_some_and(is_handled);
        let Some(thing) = draft.object.clone().filter(|thing| is_handled && thing.is_personal()) else {
            return vec![draft];
        };
        let drinkers = if draft.does(actions::DRINK) { MOST_DRINKERS } else { 1 };
        let discourse = &mut self.progress.discourse;
        let mut drafts = Vec::new();
        for (index, agent) in draft.agents.iter().take(drinkers).enumerate() {
            let is_in_hand = discourse.held.get(agent).is_some_and(|held| held.name == thing.name);
            let is_meant =
                is_in_hand || self.is_particular && index == 0 && discourse.keepers.contains_key(&thing.name);
            let own = if is_meant { thing.clone() } else { discourse.own(thing.clone(), agent) };
            let receiver = draft.targets.first().filter(|_| draft.does(actions::GIVE));
            let keeper = receiver.filter(|_| own.classes.has(WordClass::Drink));
            discourse.keepers.extend(keeper.map(|keeper| (own.name.clone(), keeper.clone())));
            let agents = if drinkers > 1 { vec![agent.clone()] } else { draft.agents.clone() };
            let is_familiar = draft.is_familiar && index == 0;
            drafts.push(Draft { agents, object: Some(own), is_familiar, ..draft.clone() });
        }
        drafts
    }

    /// "pours her a whisky" is done with a bottle, and puts a glass on the set.
    pub(super) fn add_pouring(&mut self, statement: &Statement, draft: Draft) {
        let knowledge = self.context.knowledge;
        let things = || statement.clause.objects().filter_map(|noun| self.thing_of(noun));
        let named_vessel = things().find(|thing| thing.is_personal() && thing.name != "drink").cloned();
        let looks_like = |thing: &Thing, looks: &[&str]| looks.contains(&&*knowledge.prop_model(&thing.name).name);
        let is_shared = |thing: &&Thing| SHARED_VESSELS.contains(&thing.name.as_str()) || looks_like(thing, &HOT_POTS);
        let is_hot = |thing: &Thing| looks_like(thing, &["cup"]) || looks_like(thing, &HOT_POTS);
        // It comes from the pot or the bottle that is there already, if that suits.
        let suits = |source: &&Thing| named_vessel.as_ref().is_none_or(|vessel| is_hot(vessel) == is_hot(source));
        let at_hand = self.progress.discourse.things.iter().filter(is_shared).find(suits);
        let named_source = things().find(is_shared).or(at_hand).cloned();
        let is_hot = named_vessel.iter().chain(&named_source).any(is_hot);
        let vessel = named_vessel.unwrap_or_else(|| thing_named(if is_hot { "cup" } else { "glass" }, knowledge));
        let source = named_source.unwrap_or_else(|| thing_named(if is_hot { "teapot" } else { "bottle" }, knowledge));
        let drinker =
            statement.clause.objects().flat_map(|noun| self.people_of(&[noun])).chain(draft.agents.clone()).next();
        let vessel = match drinker.filter(|_| !self.is_particular) {
            Some(drinker) => self.progress.discourse.own(vessel, &drinker),
            None => vessel,
        };
        // In "pours a whisky and drinks it", it is the glass.
        let is_a_liquid =
            |noun: &usize| self.nouns[*noun].is(WordClass::Drink) && !self.nouns[*noun].head.is_among(&SHARED_VESSELS);
        if let Some(noun) = statement.clause.objects().find(is_a_liquid) {
            self.referents[noun].get_or_insert_default().thing = Some(vessel.clone());
        }
        if self.progress.has_room_for(&vessel.name) {
            let name = self.progress.place(&vessel.name, knowledge);
            self.progress.hand(&name, draft.agents.first());
            // The bottle is put down afterwards, so it is not what they drink from.
            let pourers = draft.agents.clone();
            self.add(Draft { object: Some(source), ..draft });
            self.progress.discourse.held.retain(|holder, _| !pourers.contains(holder));
            self.progress.discourse.recall_thing(vessel);
        }
    }

    /// "mops the floor" is done with a mop, unless the clause says with what, or something of the kind is in hand.
    pub(super) fn add_with_a_tool(&mut self, statement: &Statement, implied: &str, targets: Vec<String>, draft: Draft) {
        let (knowledge, clause) = (self.context.knowledge, statement.clause);
        let look = knowledge.prop_model(implied).name;
        let is_alike = |thing: &&Thing| knowledge.prop_model(&thing.name).name == look;
        let named = governed(&clause.parts, &["with"]).and_then(|(_, nouns)| self.thing_of(nouns[0]));
        let held = draft.agents.first().and_then(|name| self.progress.discourse.held.get(name));
        let alike = clause.objects().filter_map(|noun| self.thing_of(noun)).chain(held).find(is_alike);
        let tool = named.filter(|thing| thing.can_be_held).or(alike).cloned();
        let tool = tool.unwrap_or_else(|| Thing { can_be_held: true, ..thing_named(implied, knowledge) });
        let mut places = clause.objects().filter_map(|noun| self.landmark(noun, Nearness::On, &draft.agents));
        let place = places.find(|place| !place.is_on_the_ground && !place.is_a_door);
        let mut draft = Draft { object: Some(tool), place, targets, ..draft };
        self.aim_touch(clause, &mut draft);
        self.add(draft);
    }

    /// A deed that is done to furniture or a door. With none that a set could have, it is only mimed.
    pub(super) fn add_work(&mut self, statement: &Statement, draft: Draft) {
        if let Some((action, cabinet)) = self.cabinet_meant(statement, &draft) {
            cabinet.noun().into_iter().for_each(|noun| self.progress.scene.locale.mention(noun));
            let meaning = Meaning { does: Some(actions::WORK_AT.to_owned()), ..draft.meaning.clone() };
            return self.add(Draft { meaning, played_as: Some(action.to_owned()), place: Some(cabinet), ..draft });
        }
        let mut places = statement.clause.objects().filter_map(|noun| self.landmark(noun, Nearness::At, &draft.agents));
        match places.find(|place| !place.is_on_the_ground).or(draft.place.clone()) {
            Some(place) => self.add(Draft { place: Some(place), ..draft }),
            None if draft.does(actions::WORK_AT) => {
                let patient = statement.clause.direct_object().and_then(|noun| self.thing_of(noun));
                let object = patient.filter(|thing| thing.is_known_prop).cloned();
                let played_as = draft.played_as.clone().or(Some(actions::MIME_WORK.to_owned()));
                self.add(Draft { object, played_as, ..draft })
            }
            None => {}
        }
    }

    /// "The fridge door" is not the room's, and nor is "the door" for somebody who has just gone to a wardrobe.
    fn cabinet_meant(&self, statement: &Statement, draft: &Draft) -> Option<(&'static str, Placement)> {
        let action = match draft.meaning.action() {
            actions::OPEN_DOOR => actions::OPEN_FURNITURE,
            actions::SHUT_DOOR => actions::SHUT_FURNITURE,
            _ => return None,
        };
        let door = &self.nouns[statement.clause.objects().next()?];
        let moments = self.progress.scene.moments.iter().filter(|it| it.agents == draft.agents && it.line().is_none());
        let drafts = self.drafts.iter().filter(|it| it.agents == draft.agents);
        let last_place = moments.map(|it| &it.place).chain(drafts.map(|it| &it.place)).next_back();
        let place = match door.description.last() {
            Some(kind) => Placement::at(&kind.text),
            None => last_place?.clone()?,
        };
        self.context.knowledge.lexicon.classes(place.noun()?).has(WordClass::Cabinet).then_some((action, place))
    }

    /// "stirs it with a bone" has that for its tool, and not the usual one.
    pub(super) fn tool_named(&self, statement: &Statement, action: Option<&str>) -> Option<Contact> {
        self.context.knowledge.repertoire.get(action?)?.tool.as_ref()?;
        let tool = self.thing_of(self.roles_in(&statement.parts).means?).filter(|thing| thing.is_known_prop)?;
        Some(Contact { tool: Some(tool.name.clone()), ..Contact::default() })
    }

    /// Hands are washed at a sink. The set gets one, and whatever is not done to it is done after going there.
    pub(super) fn go_to_implied(&mut self, statement: &Statement, furniture: &str, draft: &mut Draft) {
        let mut named = statement.clause.objects().filter_map(|noun| self.landmark(noun, Nearness::At, &draft.agents));
        let place = named.find(|place| !place.is_on_the_ground).unwrap_or_else(|| Placement::at(furniture));
        place.noun().into_iter().for_each(|noun| self.progress.scene.locale.mention(noun));
        if actions::WORKINGS.contains(&draft.meaning.action()) {
            draft.place = Some(place);
            return;
        }
        let meaning = Meaning { does: Some(actions::CROSS.to_owned()), ..Meaning::default() };
        self.add(Draft {
            agents: draft.agents.clone(),
            meaning,
            place: Some(place),
            token: draft.token,
            ..Draft::default()
        });
    }

    /// In "walks to the door and holds it open", it is the door.
    pub(super) fn find_opened(&mut self, clause: &Clause) {
        const WORKING: [&str; 6] = ["open", "close", "shut", "lock", "unlock", "wide"];
        let works = self.tokens[clause.tokens.clone()].iter().any(|token| {
            WORKING.iter().any(|verb| token.text.strip_prefix(verb).is_some_and(|ending| ["", "s"].contains(&ending)))
        });
        let gone_to =
            self.drafts.last().filter(|last| works && last.does(actions::CROSS)).and_then(|last| last.object.clone());
        if let Some((noun, scenery)) = clause.objects().find(|noun| self.nouns[*noun].head.text == "it").zip(gone_to) {
            self.referents[noun].get_or_insert_default().thing = Some(Thing { can_be_held: false, ..scenery });
        }
    }

    /// "sits with a handbag on his knees" puts it on the set beside him, and "a mug in her hand" in her hand.
    pub(super) fn note_belongings(&mut self, clause: &Clause, subject: &[String]) {
        let [name] = subject else { return };
        let Some((_, nouns)) = governed(&clause.parts, &["with"]).filter(|_| !self.has_begun()) else { return };
        let is_in_hand =
            clause.objects().any(|noun| self.nouns[noun].head.is_among(&["hand", "hands", "fist", "arms"]));
        let is_a_prop = |thing: &Thing| thing.is_known_prop && !thing.classes.has(WordClass::Clothes);
        for thing in nouns.iter().filter_map(|noun| self.thing_of(*noun).cloned()).filter(is_a_prop).collect::<Vec<_>>()
        {
            let thing = if thing.is_personal() { self.progress.discourse.own(thing, name) } else { thing };
            if self.progress.has_room_for(&thing.name) {
                let object = self.progress.place(&thing.name, self.context.knowledge);
                self.progress.hand(&object, Some(name));
                self.progress.scene.opening.carried.extend(is_in_hand.then(|| (object, Carried::InHand(name.clone()))));
            }
        }
    }

    /// Whoever "crosses the room" in order to do something to somebody goes to them.
    pub(super) fn aim_crossings(&mut self) {
        // "trudges back and sits" is one walk.
        let is_on_the_way = |[walk, next]: &[Draft; 2]| {
            walk.does(actions::APPROACH)
                && walk.is_target_guessed
                && next.does(actions::SIT)
                && walk.agents == next.agents
        };
        if let Some(at) = self.drafts.array_windows().position(is_on_the_way) {
            self.drafts.remove(at);
        }
        for at in 1..self.drafts.len() {
            let [crossing, next] = &mut self.drafts[at - 1..=at] else { continue };
            let is_aimless = crossing.does(actions::CROSS) && crossing.place.is_none();
            if is_aimless && crossing.agents == next.agents && !next.targets.is_empty() && !next.is_target_guessed {
                crossing.meaning.does = Some(actions::APPROACH.to_owned());
                crossing.targets.clone_from(&next.targets);
                crossing.object = None;
            }
        }
    }

    /// Finds whom a touch is for. With nobody, it is done in the action's other way.
    pub(super) fn aim_touch(&self, clause: &Clause, draft: &mut Draft) {
        let name = draft.played_as.as_ref().or(draft.meaning.does.as_ref());
        let action = name.and_then(|name| self.context.knowledge.repertoire.get(name));
        let Some(action) = action.filter(|action| action.is_physical() && action.needs.contains(&Need::Target)) else {
            return;
        };
        if draft.targets.is_empty() && draft.agents.len() > 1 {
            draft.targets = draft.agents.split_off(1);
        }
        if draft.targets.is_empty() {
            // Nobody takes their own hand.
            let is_on_somebody = |noun: &&Noun| noun.owner.is_some() && noun.head.classes.meets(ON_A_PERSON);
            let part = clause.objects().map(|noun| &self.nouns[noun]).rfind(is_on_somebody);
            draft.targets = part.map(|noun| self.people().owners(noun, &draft.agents, true)).unwrap_or_default();
            draft.targets.retain(|name| !draft.agents.contains(name));
        }
        let is_to_anybody = |noun: usize| self.nouns[noun].is_somebody() || self.nouns[noun].head.text == "hands";
        if draft.targets.is_empty() && clause.objects().all(is_to_anybody) {
            draft.targets.extend(self.people().other_than(&draft.agents));
            draft.is_target_guessed = true;
        }
        let is_a_minor = |name: &String| self.context.reading.part(name).is_none_or(|part| part.age < OF_AGE);
        let is_unseemly =
            action.needs.contains(&Need::Romance) && draft.agents.iter().chain(&draft.targets).any(is_a_minor);
        if draft.targets.is_empty() || is_unseemly {
            draft.meaning.does.clone_from(&action.otherwise);
            draft.played_as = None;
        }
    }

    /// Whoever comes or goes opens the door on the way, and whoever goes shuts it.
    pub(super) fn leave_doors_to_walkers(&mut self) {
        let moves: Vec<Draft> = self.drafts.iter().filter(|draft| draft.meaning.moves.is_some()).cloned().collect();
        self.drafts.retain(|draft| {
            let mut own = moves.iter().filter(|moved| moved.agents.iter().any(|name| draft.agents.contains(name)));
            let is_opened_anyway = draft.does(actions::OPEN_DOOR) && own.clone().next().is_some();
            let is_shut_anyway =
                draft.does(actions::SHUT_DOOR) && own.any(|it| it.meaning.moves == Some(Movement::Exit));
            !is_opened_anyway && !is_shut_anyway
        });
    }
}
