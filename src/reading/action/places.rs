//! Where the action puts people: "behind the counter", "in bed", "across from Ben".

use super::clauses::{Clause, Mood, Part};
use super::deeds::{Statement, governed};
use super::senses::Fit;
use super::{SentenceReader, actions};
use crate::knowledge::{Movement, Nuance, WordClass, WordClasses};
use crate::reading::{Landmark, Nearness, Placement};

/// After these, a link says where the subject is, whatever else they mean.
const LYING: [&str; 7] = ["lie", "sleep", "recline", "doze", "snore", "wake", "stretch"];
const ASLEEP: [&str; 5] = ["asleep", "unconscious", "awake", "dying", "propped"];
const DOOR: &str = "door";
const DRIVING: [&str; 2] = ["drive", "steer"];
/// The verbs and links that find somebody on their feet on top of something.
const ALOFT: [(&str, &str); 5] =
    [("be", "up"), ("stand", "on"), ("stand", "atop"), ("balance", "on"), ("teeter", "on")];
/// With these, "at" and "on" say what is aimed at.
const AIMING: [&str; 16] = [
    "look", "stare", "glance", "gaze", "peer", "point", "gesture", "nod", "wave", "knock", "bang", "pound", "smile",
    "frown", "shout", "aim",
];
/// "The foot of the bed" is by the bed.
const PARTS: [&str; 9] = ["foot", "head", "end", "edge", "side", "corner", "arm", "front", "middle"];

fn nearness_of(link: &str, is_going: bool) -> Option<Nearness> {
    Some(match link {
        "at" | "against" | "over" | "around" | "round" | "before" => Nearness::At,
        "to" | "toward" | "towards" | "for" if is_going => Nearness::At,
        "on" | "onto" | "upon" | "atop" => Nearness::On,
        "in" | "into" | "inside" | "under" => Nearness::In,
        "behind" => Nearness::Behind,
        "beside" | "by" | "near" | "alongside" | "next" => Nearness::Beside,
        "opposite" | "across" => Nearness::Opposite,
        _ => return None,
    })
}

impl SentenceReader<'_> {
    /// Notes the furniture that a sentence names, so that the set has it.
    pub(super) fn note_furniture(&mut self) {
        if !self.is_offstage() {
            for noun in 0..self.nouns.len() {
                // "built like a wardrobe".
                let before = self.nouns[noun].tokens.start.checked_sub(1).map(|at| self.tokens[at].text.as_str());
                let is_named = |word: &String| before != Some("like") && word != DOOR;
                // In "the dial of the safe", only the safe is a piece.
                let is_a_part = self.tokens.get(self.nouns[noun].tokens.end).is_some_and(|next| next.text == "of")
                    && (noun + 1..self.nouns.len()).take(1).any(|whole| self.furniture_word(whole).is_some());
                if let Some(word) = self.furniture_word(noun).filter(|word| is_named(word) && !is_a_part) {
                    self.progress.scene.locale.mention(&word);
                }
            }
        }
    }

    pub(super) fn is_offstage(&self) -> bool {
        let lexicon = &self.context.knowledge.lexicon;
        self.tokens.iter().any(|token| lexicon.classes(&token.text).has(WordClass::Offstage))
    }

    fn furniture_word(&self, noun: usize) -> Option<String> {
        let knowledge = self.context.knowledge;
        let noun = Some(&self.nouns[noun]).filter(|noun| !noun.is_named() && !noun.is_pronoun())?;
        // "Her nails" are no hooks on a wall, "her basket" is no hoop, and "a toy horse" cannot be ridden.
        let is_on_a_body = noun.owner.is_some() && knowledge.body_part_called(&noun.head.text).is_some();
        let is_a_toy = noun.description.iter().any(|word| word.is(WordClass::Miniature));
        let is_a_prop = noun.is_a_prop() && !noun.head.classes.meets(WordClasses::SCENERY);
        let is_a_pace = noun.head.is_among(&["step", "steps"]) && !noun.has_determiner(&["the"]);
        if is_on_a_body || is_a_pace || is_a_toy && noun.is(WordClass::Animal) {
            return None;
        }
        let word = &noun.head.text;
        let words = [Some(word.clone()), knowledge.lexicon.singular(word), word.strip_suffix('s').map(str::to_owned)];
        let words: Vec<String> = words.into_iter().flatten().collect();
        let compounds =
            noun.description.last().into_iter().flat_map(|first| words.iter().map(|it| format!("{}_{it}", first.text)));
        let is_furniture = |word: &String| knowledge.is_furniture(word);
        let whole = || self.whole_of(&words).filter(|_| noun.determiner.is_some());
        compounds
            .into_iter()
            .find(is_furniture)
            .or_else(whole)
            .or_else(|| words.iter().find(|it| is_furniture(it) && !is_a_prop).cloned())
    }

    /// "The button" is the machine that has been named, unless it is a prop on the set.
    fn whole_of(&self, words: &[String]) -> Option<String> {
        let scene = &self.progress.scene;
        let is_a_prop = scene.props.iter().any(|prop| words.contains(&prop.object));
        let mut wholes = scene.locale.furniture.iter().rev().map(String::as_str).chain([DOOR]);
        let has_it = |whole: &&str| words.iter().any(|part| self.context.knowledge.has_part(whole, part));
        wholes.find(has_it).filter(|_| !is_a_prop).map(str::to_owned)
    }

    /// Gives the clause's move, among the drafts from `first_draft` on, its destination. A clause with no move tells
    /// where its subject has been since the scene opened.
    pub(super) fn note_places(&mut self, statement: &Statement, fit: Option<&Fit>, first_draft: usize) {
        let (clause, subject) = (statement.clause, &statement.subject[..]);
        let is_a_move = |draft: &super::Draft| {
            let goes = [actions::SIT, actions::KNEEL, actions::LIE_DOWN, actions::CROSS, actions::CLIMB]
                .iter()
                .any(|action| draft.does(action));
            draft.place.is_none() && (goes || draft.meaning.moves == Some(Movement::Enter))
        };
        if let Some(index) = (first_draft..self.drafts.len()).find(|index| is_a_move(&self.drafts[*index])) {
            let is_an_entrance = self.drafts[index].meaning.moves.is_some();
            let slides_down_a_wall = clause.objects().any(|noun| self.nouns[noun].head.text == "wall")
                && self.drafts[index].does(actions::SIT)
                && governed(&clause.parts, &["down", "against"]).is_some();
            let draft = &self.drafts[index];
            let named = |nearness| clause.objects().find_map(|noun| self.landmark(noun, nearness, subject));
            let place = match self.placement(clause, subject, true) {
                _ if slides_down_a_wall => Some(Placement::on_the_floor()),
                _ if draft.does(actions::CLIMB) => named(Nearness::Atop),
                _ if draft.played_as.as_deref() == Some(actions::LEAN_AGAINST) => named(Nearness::Against),
                place => place,
            };
            self.drafts[index].place =
                place.filter(|it| !is_an_entrance || it.is_a_door && it.nearness == Nearness::In);
            return;
        }
        self.note_where_things_are(statement, first_draft);
        let verb = clause.verb.as_ref().map_or("be", |verb| &verb.form.verb);
        let only_poses = |fit: &Fit| matches!(fit.sense.nuance, Some(Nuance::State | Nuance::Posture));
        let is_of_a_thing = fit.is_some_and(|fit| !only_poses(fit) && clause.direct_object().is_some())
            && fit.is_some_and(|fit| fit.sense.means.does.as_deref().is_some_and(actions::is_bodily));
        let is_a_change = self.drafts[first_draft.min(self.drafts.len())..].iter().any(|draft| {
            draft.meaning.moves.is_some() || draft.meaning.does.as_deref().is_some_and(actions::is_bodily)
        });
        if clause.mood != Mood::Done || is_of_a_thing || is_a_change || AIMING.contains(&verb) || self.is_offstage() {
            return;
        }
        if fit.is_some_and(only_poses) {
            self.note_belongings(clause, subject);
        }
        let drives = DRIVING.contains(&verb).then(|| Placement::at("wheel"));
        let is_aloft = ALOFT.iter().any(|(own, link)| *own == verb && statement.has_link(link));
        let climbed = || clause.objects().find_map(|noun| self.landmark(noun, Nearness::Atop, subject));
        let place =
            drives.or_else(|| climbed().filter(|_| is_aloft)).or_else(|| self.placement(clause, subject, false));
        let is_in_bed = place.as_ref().is_some_and(|it| it.nearness == Nearness::In && it.noun() == Some("bed"));
        let is_asleep = self.tokens[clause.tokens.clone()].iter().any(|token| ASLEEP.contains(&&*token.text));
        let lies = is_in_bed && verb != "sit" || (LYING.contains(&verb) || is_asleep) && place.is_some();
        let progress = &mut *self.progress;
        for name in subject.iter().filter(|name| !progress.discourse.moved.contains(*name)) {
            let opening = &mut progress.scene.opening;
            if lies && !opening.standing.contains(name) && !opening.placed.contains_key(name) {
                opening.lying.insert(name.clone());
            }
            if let Some(place) = &place {
                opening.placed.entry(name.clone()).or_insert_with(|| place.clone());
            }
        }
    }

    /// The first link of a clause that leads to furniture, a door, the floor or another person.
    pub(super) fn placement(&self, clause: &Clause, subject: &[String], is_going: bool) -> Option<Placement> {
        // "takes the armchair" has no link.
        let is_handled = clause.direct_object().and_then(|noun| self.thing_of(noun)).is_some_and(|it| it.is_known_prop);
        let mut nearness = (is_going && !is_handled).then_some(Nearness::On);
        let mut found: Vec<Placement> = Vec::new();
        let mut was_a_link = false;
        for part in &clause.parts {
            match part {
                // "next to" and "across from" are known by their first word.
                Part::Link(word) | Part::Manner(word) => {
                    let own = nearness_of(&word.text, is_going);
                    let is_joined = ["to", "from"].contains(&&*word.text) && was_a_link && nearness.is_some();
                    nearness = if is_joined || word.text == "of" { nearness } else { own };
                    was_a_link = true;
                }
                Part::Nouns(nouns) => {
                    was_a_link = false;
                    let head = &self.nouns[nouns[0]].head.text;
                    if PARTS.contains(&head.as_str()) {
                        nearness = nearness.map(|it| if it == Nearness::On { it } else { Nearness::Beside });
                    } else if head == "next" {
                        nearness = Some(Nearness::Beside);
                        was_a_link = true;
                    } else {
                        found.extend(nearness.take().and_then(|nearness| self.landmark(nouns[0], nearness, subject)));
                    }
                }
            }
        }
        // In "a chair beside the bed", the bed says more.
        let is_any_seat = |place: &Placement| matches!(place.noun(), Some("chair" | "seat" | "stool"));
        let is_vague = found.len() > 1 && is_any_seat(&found[0]);
        found.into_iter().nth(usize::from(is_vague))
    }

    pub(super) fn landmark(&self, index: usize, nearness: Nearness, subject: &[String]) -> Option<Placement> {
        let noun = &self.nouns[index];
        let blank = Placement { nearness, ..Placement::at(&noun.head.text) };
        if let Some(name) = self.people_of(&[index]).into_iter().find(|name| !subject.contains(name)) {
            let is_placed_by_them = matches!(nearness, Nearness::Beside | Nearness::Behind | Nearness::Opposite);
            return is_placed_by_them.then_some(Placement { landmark: Landmark::Person(name), ..blank });
        }
        if let Some(scenery) = self.thing_of(index).filter(|thing| noun.head.text == "it" && !thing.can_be_held) {
            let is_on_a_set = scenery.name == DOOR || self.context.knowledge.is_furniture(&scenery.name);
            let own = Some(scenery.name.clone()).filter(|_| is_on_a_set);
            let word = self.whole_of(std::slice::from_ref(&scenery.name)).or(own)?;
            return Some(Placement { nearness, ..Placement::at(&word) });
        }
        if noun.head.text == "bedside" {
            return Some(Placement { nearness: Nearness::Beside, ..Placement::at("bed") });
        }
        if let Some(word) = self.furniture_word(index) {
            let is_a_door = word == DOOR;
            let words = noun.description.iter().map(|word| word.text.clone()).chain([word]).collect();
            return Some(Placement { landmark: Landmark::Thing(words), is_a_door, ..blank });
        }
        let is_on_the_ground =
            noun.is(WordClass::Ground) && matches!(nearness, Nearness::On | Nearness::In | Nearness::At);
        let is_a_door = noun.is(WordClass::Door) && noun.head.text != "curtain";
        (is_on_the_ground || is_a_door).then_some(Placement { is_on_the_ground, is_a_door, ..blank })
    }
}
