//! Puts together a deed for which no sense has a frame, from its verb's stroke and from what its nouns are.

use super::aims::{Aim, Roles};
use super::clauses::Mood;
use super::deeds::Statement;
use super::discourse::Thing;
use super::drafts::Draft;
use super::senses::HANDS;
use super::verbs::Tense;
use super::{SentenceReader, actions};
use crate::knowledge::{BodyPart, Contact, Meaning, Stroke, WordClass, WordClasses};
use crate::reading::{Nearness, Placement};

/// A thing that goes to furniture or a prop by one of these is only held there, whatever the verb.
const LINKS_OF_NEARNESS: [&str; 6] = ["along", "across", "toward", "towards", "around", "round"];
/// With this stroke, "her hands on a rag" are what is seen to.
const RUBBING: &str = "rub";
const TOUCHING: &str = "touch";

pub struct Composed {
    pub drafts: Vec<Draft>,
    pub is_on_own_body: bool,
    /// Whether it is done to somebody else, and the words can be read in no other way.
    pub is_on_another: bool,
}

struct Composer<'r, 'a> {
    reader: &'r SentenceReader<'a>,
    statement: &'r Statement<'r>,
    stroke: &'a Stroke,
    /// Whether the verb is one of the stroke's own, and so surely a deed.
    is_listed: bool,
    tool: Option<Thing>,
}

impl SentenceReader<'_> {
    pub(super) fn compose(&self, statement: &Statement) -> Option<Composed> {
        let verb = statement.clause.verb.as_ref()?;
        let is_done_now = statement.clause.mood != Mood::Undone && verb.tense != Tense::Perfect;
        let knowledge = self.context.knowledge;
        // "Boots on the stairs."
        let may_be_a_noun = statement.clause.subject.is_empty()
            && knowledge.lexicon.classes(statement.verb).meets(WordClasses::PROPS)
            && statement.clause.direct_object().is_none();
        let is_unseen = self.is_offstage() && statement.subject.iter().any(|name| !self.is_on_stage(name));
        if statement.is_passive() || !is_done_now || may_be_a_noun || is_unseen {
            return None;
        }
        if statement.subject.is_empty() {
            return self.compose_for_a_hand(statement);
        }
        let listed = knowledge.stroke_of(statement.verb);
        let stroke = listed.or_else(|| knowledge.usual_stroke().filter(|_| self.is_manual(statement)))?;
        let composed =
            Composer { reader: self, statement, stroke, is_listed: listed.is_some(), tool: None }.compose()?;
        let is_anothers = |noun: usize| matches!(self.aim_of(noun, statement, false), Some(Aim::Theirs(..)));
        Some(Composed {
            is_on_another: composed.is_on_another && statement.clause.objects().any(is_anothers),
            ..composed
        })
    }

    /// "Her hand flies to her throat" is "She touches her throat".
    fn compose_for_a_hand(&self, statement: &Statement) -> Option<Composed> {
        let hand = statement.clause.subject.iter().find(|noun| self.nouns[**noun].head.is_among(&HANDS))?;
        let subject = Some(self.owners_of(*hand)).filter(|owners| !owners.is_empty())?;
        let statement = &Statement { subject, parts: statement.parts.clone(), ..*statement };
        let roles = self.roles_in(&statement.parts);
        let noun = roles.patient.or(roles.goals.first().map(|(_, noun)| *noun))?;
        let stroke = self.context.knowledge.stroke(TOUCHING)?;
        let aim = self.aim_of(noun, statement, false).filter(|aim| !matches!(aim, Aim::Unseen | Aim::Ground))?;
        Composer { reader: self, statement, stroke, is_listed: true, tool: None }.made_on(aim)
    }

    /// Returns whether it shows all that the clause says, so that it needs no caption.
    pub(super) fn add_composed(&mut self, statement: &Statement, composed: Composed, is_familiar: bool) -> bool {
        let knowledge = self.context.knowledge;
        let is_shown = |draft: &Draft| {
            let name = draft.played_as.as_deref().unwrap_or(draft.meaning.action());
            knowledge.repertoire.get(name).is_some_and(|action| !action.captioned)
        };
        let is_mimed = |draft: &Draft| draft.does(actions::WORK_AT) && draft.place.is_none();
        let is_whole = knowledge.stroke_of(statement.verb).is_some()
            && composed.drafts.iter().all(|draft| is_shown(draft) && !is_mimed(draft));
        for (index, draft) in composed.drafts.into_iter().enumerate() {
            let draft = Draft { is_familiar: is_familiar && index == 0, ..draft };
            if draft.does(actions::POUR) { self.add_pouring(statement, draft) } else { self.add(draft) }
        }
        is_whole
    }
}

impl<'a> Composer<'_, 'a> {
    fn aim(&self, noun: usize) -> Option<Aim<'a>> {
        self.reader.aim_of(noun, self.statement, self.stroke.is_for_others)
    }

    /// A thing goes to one's own head or chest, unless the words rule that out, but into another's hand.
    fn goal_of_a_thing(&self, noun: usize) -> Option<Aim<'a>> {
        match self.reader.aim_of(noun, self.statement, false)? {
            Aim::Own(part) if part.takes_things => self.aim(noun),
            aim => Some(aim),
        }
    }

    fn own_part(&self, noun: usize) -> Option<&'a BodyPart> {
        match self.reader.aim_of(noun, self.statement, false)? {
            Aim::Own(part) => Some(part).filter(|part| part.is_a_means),
            _ => None,
        }
    }

    fn use_part(&mut self, part: &BodyPart) {
        let own = part.stroke.as_ref().and_then(|name| self.reader.context.knowledge.stroke(name));
        self.stroke = own.unwrap_or(self.stroke);
    }

    fn compose(mut self) -> Option<Composed> {
        let Roles { patient, goals, source, means } = self.reader.roles_in(&self.statement.parts);
        // In "covers her hand with his own", that is no tool.
        let is_a_pronoun = means.is_some_and(|noun| self.reader.nouns[noun].head.is_among(&["own", "his", "hers"]));
        match means.map(|noun| (self.own_part(noun), self.reader.thing_of(noun))) {
            Some((Some(part), _)) => self.use_part(part),
            Some((None, thing)) => self.tool = thing.filter(|thing| thing.is_known_prop && !is_a_pronoun).cloned(),
            None => {}
        }
        let is_of_a_thing = patient.is_some_and(|noun| matches!(self.aim(noun), Some(Aim::Prop(_))));
        let aim = |noun: usize| if is_of_a_thing { self.goal_of_a_thing(noun) } else { self.aim(noun) };
        let goal = goals.iter().find_map(|(link, noun)| Some((link.as_str(), aim(*noun)?)));
        let source = source.and_then(|noun| self.aim(noun));
        let Some(patient) = patient else { return self.with_no_patient(goal, goals.is_empty()) };
        // In "lays a palm on the door", the palm is only the means.
        if let Some((part, (_, aim))) = self.own_part(patient).zip(goal.clone()) {
            let is_a_cloth = matches!(aim, Aim::Own(_) | Aim::Prop(_) | Aim::Unseen) && self.stroke.name == RUBBING;
            let is_wiped_on_it = is_a_cloth && part.own.is_some();
            if !is_wiped_on_it || self.reader.nouns[patient].owner.is_none() {
                self.use_part(part);
                return self.made_on(aim);
            }
        }
        if self.only_moves_a_limb(patient) {
            return None;
        }
        // "brushes a cobweb from her hair".
        if let Some(source) = source.clone().filter(|it| self.stroke.name == RUBBING && !matches!(it, Aim::Prop(_))) {
            return self.made_on(source);
        }
        let is_sent_somewhere = goal.is_some() || source.is_some();
        let carried = self.reader.thing_of(patient).filter(|thing| thing.is_known_prop && is_sent_somewhere);
        match (carried.cloned().map(Aim::Prop).or_else(|| self.aim(patient)), goal) {
            (Some(Aim::Prop(thing)), _) if !thing.is_known_prop && !self.is_listed => None,
            (Some(Aim::Unseen), _) if !self.is_listed => None,
            // "wipes the soot off the mantel".
            (Some(Aim::Unseen), goal) => {
                let is_seen = |aim: &Aim| !matches!(aim, Aim::Theirs(_, None) | Aim::Ground);
                self.made_on(goal.map(|(_, aim)| aim).or(source).filter(is_seen).unwrap_or(Aim::Unseen))
            }
            // What is kicked is never in the hand.
            (Some(prop @ Aim::Prop(_)), _) if self.stroke.on_a_person.is_some() => self.made_on(prop),
            (Some(Aim::Prop(thing)), Some((link, goal))) => self.brought_to(thing, link, goal),
            (Some(Aim::Prop(thing)), None) if source.is_some() && self.stroke.leaves_things => {
                self.handling(actions::PICK_UP, thing)
            }
            // "moves the kettle onto the heat".
            (Some(Aim::Prop(thing)), None)
                if self.is_listed && self.stroke.leaves_things && goals.iter().any(|(link, _)| link == "onto") =>
            {
                self.handling(actions::PUT_DOWN, thing)
            }
            (Some(Aim::Theirs(name, None)), Some((_, Aim::Furniture(place)))) if self.stroke.leads => {
                self.leading(name, place)
            }
            (Some(Aim::Theirs(name, None)), _) => {
                let part_named = |(_, noun): &(String, usize)| {
                    self.reader.context.knowledge.body_part_called(&self.reader.nouns[*noun].head.text)
                };
                let part = goals.iter().find_map(part_named);
                self.made_on(Aim::Theirs(name, part))
            }
            (Some(aim), _) => self.made_on(aim),
            // "rubs a hole in the window".
            (None, _) if self.reader.nouns[patient].is(WordClass::Abstract) => None,
            (None, None) if self.tool.is_some() => self.made_on(Aim::Unseen),
            (None, goal) if self.is_listed && !self.stroke.leaves_things => {
                self.made_on(goal.map(|(_, aim)| aim).or(source).filter(|aim| !matches!(aim, Aim::Theirs(_, None)))?)
            }
            (None, _) => None,
        }
    }

    /// "hangs his head" and "drives her fist in" touch nothing.
    fn only_moves_a_limb(&self, patient: usize) -> bool {
        let Some(Aim::Own(part)) = self.reader.aim_of(patient, self.statement, false) else { return false };
        let is_a_limb = self.reader.nouns[patient].is(WordClass::Body);
        let is_idle = !self.stroke.touches_oneself || part.takes_things && self.stroke.name != RUBBING;
        let may_be_anothers = self.stroke.is_for_others && (self.stroke.leads || self.stroke.touches_oneself);
        is_a_limb
            && is_idle
            && self.tool.is_none()
            && !(may_be_anothers && matches!(self.aim(patient), Some(Aim::Theirs(..))))
    }

    /// "pounds on the door", "stamps".
    fn with_no_patient(&self, goal: Option<(&str, Aim<'a>)>, goes_nowhere: bool) -> Option<Composed> {
        let is_a_walk = self.reader.context.knowledge.lexicon.classes(self.statement.verb).has(WordClass::Walking);
        match goal {
            _ if !self.is_listed => None,
            None if goes_nowhere => self.made_on(Aim::Ground),
            Some(("at", aim)) => self.made_on(aim),
            // "leans on the rail" and "drops into the pit" move nothing but their subject.
            Some((link, _)) if self.stroke.leaves_things && !(self.stroke.leads && link == "on") => None,
            Some(("on", aim)) => self.made_on(aim),
            Some((_, aim)) if !is_a_walk && !matches!(aim, Aim::Theirs(_, None)) => self.made_on(aim),
            _ => None,
        }
    }

    fn draft(&self, does: &str, played_as: Option<&str>) -> Draft {
        Draft {
            agents: self.statement.subject.clone(),
            meaning: Meaning { does: Some(does.to_owned()), ..Meaning::default() },
            played_as: played_as.map(str::to_owned),
            token: self.statement.token(),
            ..Draft::default()
        }
    }

    fn contact(&self, part: Option<&BodyPart>) -> Option<Contact> {
        Some(Contact { stroke: Some(self.stroke.name.clone()), part: part.map(|it| it.name.clone()), tool: None })
    }

    fn part_or_usual(&self, part: Option<&'a BodyPart>) -> Option<&'a BodyPart> {
        part.or_else(|| self.reader.context.knowledge.body_part(&self.stroke.usual_part))
    }

    /// The stroke alone, or with the tool that the clause names.
    fn made_on(&self, aim: Aim<'a>) -> Option<Composed> {
        if let Some(tool) = self.tool.clone() {
            return self.held_to(tool, aim);
        }
        let stroke = self.stroke;
        let draft = match &aim {
            Aim::Own(part) => self.draft(part.own.as_ref()?, None),
            // "thanks her" and "writes him off" lay no hand on anybody.
            Aim::Theirs(_, None) if !self.is_listed || !stroke.is_made_on_people() => return None,
            Aim::Theirs(name, part) => {
                let contact = self.contact(self.part_or_usual(*part)).filter(|_| stroke.on_a_person.is_none());
                let action = stroke.on_a_person.as_deref().unwrap_or(actions::LAY_HAND_ON);
                let mut draft = Draft { targets: vec![name.clone()], contact, ..self.draft(action, None) };
                draft.meaning.absorb(&stroke.means);
                draft
            }
            Aim::Prop(thing) => {
                let object = Some(thing.clone());
                match &stroke.with_a_thing {
                    Some(action) => Draft { object, ..self.draft(actions::WORK_ON, Some(action)) },
                    None => Draft { object, ..self.draft(&stroke.on_furniture, None) },
                }
            }
            Aim::Furniture(place) => {
                Draft { place: Some(place.clone()), ..self.draft(actions::WORK_AT, Some(&stroke.on_furniture)) }
            }
            Aim::Ground => self.draft(stroke.alone.as_ref()?, None),
            Aim::Unseen => self.draft(actions::WORK_AT, Some(&stroke.on_furniture)),
        };
        Some(Composed::of(vec![draft], &aim))
    }

    /// A thing that is held to something, and stays in the hand.
    fn held_to(&self, thing: Thing, aim: Aim<'a>) -> Option<Composed> {
        let using = |action: &str, part| Draft {
            object: Some(thing.clone()),
            contact: self.contact(part),
            ..self.draft(actions::WORK_ON, Some(action))
        };
        let draft = match &aim {
            Aim::Own(part) => using(actions::USE_ON_SELF, Some(part)),
            Aim::Theirs(name, part) => {
                Draft { targets: vec![name.clone()], ..using(actions::USE_ON_ANOTHER, self.part_or_usual(*part)) }
            }
            Aim::Furniture(place) => Draft { place: Some(place.clone()), ..using(actions::USE_ON_FURNITURE, None) },
            Aim::Prop(other) if other.name != thing.name && other.is_known_prop => {
                let contact = self.contact(None).map(|it| Contact { tool: Some(thing.name.clone()), ..it });
                let working = Draft { object: Some(other.clone()), contact, ..using(actions::USE_ON_A_THING, None) };
                let holding = Draft { object: Some(thing), ..self.draft(actions::HOLD, None) };
                return Some(Composed::of(vec![holding, working], &aim));
            }
            Aim::Prop(_) | Aim::Ground | Aim::Unseen => {
                let action = self.stroke.with_a_thing.as_deref();
                Draft { object: Some(thing), ..self.draft(actions::WORK_ON, action) }
            }
        };
        Some(Composed::of(vec![draft], &aim))
    }

    fn handling(&self, does: &str, thing: Thing) -> Option<Composed> {
        Some(Composed::of(vec![Draft { object: Some(thing), ..self.draft(does, None) }], &Aim::Ground))
    }

    /// A thing that is brought somewhere is left there, poured out there or held there.
    fn brought_to(&self, thing: Thing, link: &str, goal: Aim<'a>) -> Option<Composed> {
        let knowledge = self.reader.context.knowledge;
        let is_left = self.stroke.leaves_things && !LINKS_OF_NEARNESS.contains(&link);
        let is_worn = self.stroke.leaves_things && knowledge.wearable(&thing.name).is_some();
        let with_it = |does: &str, played_as| Draft { object: Some(thing.clone()), ..self.draft(does, played_as) };
        let to = |name: &String, draft: Draft| Draft { targets: vec![name.clone()], ..draft };
        let draft = match &goal {
            Aim::Own(part) if link == "behind" && part.name == "back" => {
                with_it(actions::WORK_ON, Some(actions::HIDE_BEHIND))
            }
            Aim::Own(part) if part.name == "mouth" && thing.classes.has(WordClass::Food) => with_it(actions::EAT, None),
            Aim::Own(part) if is_worn && !part.hides_things => with_it(actions::PUT_AWAY, Some(actions::PUT_ON)),
            Aim::Own(part) if part.hides_things && is_left => with_it(actions::PUT_AWAY, None),
            Aim::Own(part) if part.takes_things => with_it(actions::WORK_ON, self.stroke.with_a_thing.as_deref()),
            Aim::Theirs(name, _) if is_left && ["against", "at"].contains(&link) => {
                to(name, with_it(actions::GIVE, None))
            }
            Aim::Theirs(name, part) if is_worn && part.is_none_or(|it| !it.takes_things) => {
                to(name, with_it(actions::GIVE, Some(actions::PUT_ON_ANOTHER)))
            }
            Aim::Theirs(name, Some(part)) if is_left && (part.takes_things || part.hides_things) => {
                to(name, with_it(actions::GIVE, None))
            }
            Aim::Theirs(_, None) if !self.is_listed => return None,
            Aim::Prop(vessel) if self.stroke.pours && vessel.is_personal() => with_it(actions::POUR, None),
            Aim::Furniture(_) | Aim::Prop(_) | Aim::Ground | Aim::Unseen if is_left => with_it(actions::PUT_DOWN, None),
            _ => return self.held_to(thing, goal),
        };
        Some(Composed::of(vec![draft], &goal))
    }

    /// "steers him into a chair": a hand on his arm, and then he goes there.
    fn leading(&self, name: String, place: Placement) -> Option<Composed> {
        let mut composed = self.made_on(Aim::Theirs(name.clone(), None))?;
        let lexicon = &self.reader.context.knowledge.lexicon;
        let is_a_seat = place.noun().is_some_and(|noun| lexicon.classes(noun).has(WordClass::Seat));
        let (does, nearness) = if is_a_seat { (actions::SIT, Nearness::On) } else { (actions::CROSS, Nearness::At) };
        let place = Some(Placement { nearness, ..place });
        composed.drafts.push(Draft { agents: vec![name], place, ..self.draft(does, None) });
        Some(composed)
    }
}

impl Composed {
    fn of(drafts: Vec<Draft>, aim: &Aim) -> Self {
        Self { drafts, is_on_own_body: matches!(aim, Aim::Own(_)), is_on_another: matches!(aim, Aim::Theirs(..)) }
    }
}
