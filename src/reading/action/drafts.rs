//! Gathers a sentence's deeds, joins those that are played as one, and keeps track of what they change.

use super::discourse::Thing;
use super::{SentenceReader, actions};
use crate::knowledge::{Contact, Meaning, Movement, Need};
use crate::reading::Placement;

/// A feeling alone is played if its sentence is as short as this. In a longer one it is description.
const SHORT_SENTENCE_WORDS: usize = 6;

/// A moment in the making.
#[derive(Debug, Clone, Default)]
pub struct Draft {
    pub agents: Vec<String>,
    pub targets: Vec<String>,
    pub object: Option<Thing>,
    pub place: Option<Placement>,
    pub contact: Option<Contact>,
    pub meaning: Meaning,
    /// The action that plays it, if that is more particular than the one that the grammar follows.
    pub played_as: Option<String>,
    /// The token that it comes of.
    pub token: usize,
    /// Whether the phrasebook or the library finds it too, without the grammar. Stored direction may hang on it.
    pub is_familiar: bool,
    pub is_target_guessed: bool,
}

impl Draft {
    pub fn does(&self, action: &str) -> bool {
        self.meaning.does.as_deref() == Some(action)
    }

    pub fn into_meaning(self) -> Meaning {
        Meaning { does: self.played_as.or(self.meaning.does), ..self.meaning }
    }

    fn can_be_seen(&self) -> bool {
        let Meaning { does, looks, shows, act, wait, moves, unfolds, .. } = &self.meaning;
        *unfolds
            || does.is_some()
            || looks.is_some()
            || shows.is_some()
            || act.is_some()
            || moves.is_some()
            || *wait > 0.0
    }

    /// Whether a later draft only says how this is done, or the other way about.
    fn goes_with(&self, later: &Self) -> bool {
        let stands_alone = |draft: &Self| draft.meaning.moves.is_some() || draft.does(actions::HOLD);
        let both_do = self.meaning.does.is_some() && later.meaning.does.is_some();
        let repeats = self.meaning.does == later.meaning.does
            && self.played_as == later.played_as
            && self.contact == later.contact
            && (self.place.is_none() || later.place.is_none() || self.place == later.place)
            && self.object.as_ref().map(|it| &it.name) == later.object.as_ref().map(|it| &it.name)
            && (later.targets.is_empty() || self.targets == later.targets);
        self.agents == later.agents && !stands_alone(self) && !stands_alone(later) && (!both_do || repeats)
    }

    fn absorb(&mut self, later: Self) {
        if later.meaning.does.is_some() || self.targets.is_empty() && self.meaning.does.is_none() {
            self.targets = if later.targets.is_empty() { std::mem::take(&mut self.targets) } else { later.targets };
        }
        self.meaning.absorb(&later.meaning);
        self.object = self.object.take().or(later.object);
        self.place = self.place.take().or(later.place);
        self.contact = self.contact.take().or(later.contact);
        self.played_as = self.played_as.take().or(later.played_as);
        self.is_familiar |= later.is_familiar;
        self.is_target_guessed |= later.is_target_guessed;
    }
}

impl SentenceReader<'_> {
    /// Whether somebody is known to be there, as far as this sentence has gone.
    pub(super) fn is_on_stage(&self, name: &String) -> bool {
        let is_theirs = |draft: &&Draft| {
            draft.agents.contains(name)
                && (draft.meaning.moves.is_some()
                    || draft.meaning.does.as_deref().is_some_and(|it| it != actions::HOLD && actions::is_bodily(it)))
        };
        match self.drafts.iter().rfind(is_theirs) {
            Some(last) if last.meaning.moves.is_some() || !self.progress.away.contains(name) => {
                last.meaning.moves != Some(Movement::Exit)
            }
            _ => self.progress.is_there(name),
        }
    }

    /// Whether this very sentence has had one of them go.
    pub(super) fn is_leaving(&self, people: &[String]) -> bool {
        let is_their_move =
            |draft: &&Draft| draft.meaning.moves.is_some() && draft.agents.iter().any(|name| people.contains(name));
        self.drafts.iter().rfind(is_their_move).is_some_and(|last| last.meaning.moves == Some(Movement::Exit))
    }

    /// Whether there is, or can be, something there to look at.
    pub(super) fn is_on_set(&self, thing: &Thing) -> bool {
        let is_handled =
            |draft: &Draft| draft.object.as_ref().is_some_and(|other| other.name == thing.name && other.is_known_prop);
        thing.is_known_prop
            || self.progress.scene.props.iter().any(|prop| prop.object == thing.name)
            || self.drafts.iter().any(is_handled)
    }

    pub(super) fn needs_object(&self, action: &str) -> bool {
        self.context.knowledge.repertoire.get(action).is_some_and(|action| action.needs.contains(&Need::Object))
    }

    pub(super) fn add(&mut self, draft: Draft) {
        for draft in self.with_own_things(draft) {
            self.add_one(draft);
        }
    }

    fn add_one(&mut self, mut draft: Draft) {
        let is_silence = draft.meaning == Meaning { wait: draft.meaning.wait, ..Meaning::default() };
        let has_no_room = draft.object.as_ref().is_some_and(|thing| !self.progress.has_room_for(&thing.name));
        if draft.agents.is_empty() && !is_silence || has_no_room || !self.follow(&draft) {
            return;
        }
        // Whatever is handled is a prop, though nobody has heard of it.
        let is_aimed = [actions::LOOK_AT, actions::APPROACH, actions::CROSS, actions::POINT]
            .iter()
            .any(|action| draft.does(action));
        if let Some(object) = draft.object.as_mut() {
            object.is_known_prop |= object.can_be_held && !is_aimed;
        }
        match self.drafts.last_mut().filter(|last| last.goes_with(&draft)) {
            Some(last) => last.absorb(draft),
            None => self.drafts.push(draft),
        }
    }

    /// Notes who now sits, and who has what. False if the deed changes nothing, and so is not worth watching.
    fn follow(&mut self, draft: &Draft) -> bool {
        let discourse = &mut self.progress.discourse;
        if draft.meaning.moves == Some(Movement::Enter) {
            // "Ben appears in the doorway. He steps inside."
            if draft.agents.iter().all(|name| discourse.arrived.contains(name)) {
                return false;
            }
            discourse.arrived.extend(draft.agents.iter().cloned());
        } else if draft.meaning.moves.is_some() {
            discourse.arrived.retain(|name| !draft.agents.contains(name));
        }
        if draft.meaning.moves.is_some() {
            discourse.last_move = Some(draft.meaning.clone());
            if draft.agents.len() > 1 {
                discourse.group.clone_from(&draft.agents);
            }
        }
        if draft.object.is_none() && (draft.meaning.does.is_some() || draft.meaning.moves.is_some()) {
            discourse.last_deed = Some(draft.meaning.clone());
        }
        let is_on_foot = [
            actions::STAND,
            actions::APPROACH,
            actions::CROSS,
            actions::STEP_BACK,
            actions::PACE,
            actions::KNEEL,
            actions::CLIMB,
        ]
        .iter()
        .any(|action| draft.does(action));
        let is_off_foot = draft.does(actions::SIT) || draft.does(actions::LIE_DOWN);
        if is_on_foot || is_off_foot || draft.meaning.moves.is_some() {
            discourse.moved.extend(draft.agents.iter().cloned());
        }
        if is_on_foot || is_off_foot {
            discourse.posed.extend(draft.agents.iter().cloned());
        }
        if is_off_foot {
            discourse.seated.extend(draft.agents.iter().cloned());
        } else if is_on_foot || draft.meaning.moves.is_some() {
            discourse.seated.retain(|name| !draft.agents.contains(name));
        }
        let (Some(thing), Some(agent), Some(action)) = (&draft.object, draft.agents.first(), &draft.meaning.does)
        else {
            return true;
        };
        let holder = match action.as_str() {
            actions::HOLD if discourse.held.get(agent).is_some_and(|held| held.name == thing.name) => return false,
            actions::HOLD | actions::PICK_UP | actions::TAKE_OUT | actions::DRINK | actions::READ => Some(agent),
            actions::CALL | actions::WORK_ON => Some(agent),
            actions::GIVE => draft.targets.first(),
            actions::PUT_DOWN | actions::DROP | actions::THROW | actions::PUT_AWAY => None,
            _ => return true,
        };
        discourse.held.retain(|_, held| held.name != thing.name);
        discourse.held.extend(holder.map(|holder| (holder.clone(), thing.clone())));
        discourse.recall_thing(thing.clone());
        true
    }

    /// The sentence's deeds in the order of playing.
    pub(super) fn finish_drafts(&mut self) -> Vec<Draft> {
        self.leave_doors_to_walkers();
        self.aim_crossings();
        let is_short = self.tokens.len() <= SHORT_SENTENCE_WORDS;
        let (mut drafts, felt): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.drafts).into_iter().partition(|draft| draft.can_be_seen() || is_short);
        for feeling in felt {
            let colours = |draft: &&mut Draft| draft.agents == feeling.agents && !draft.does(actions::HOLD);
            if let Some(deed) = drafts.iter_mut().find(colours) {
                deed.meaning.absorb(&feeling.meaning);
            }
        }
        // In "Laughing, Ben enters" and "Ben leaves, laughing", the laugh is seen only while he is there.
        for at in 0..drafts.len() {
            let moved = &drafts[at];
            let is_theirs = |other: &Draft| other.agents.iter().any(|name| moved.agents.contains(name));
            let has_been_there = moved.agents.iter().any(|name| self.progress.is_there(name));
            let earlier_move = drafts[..at].iter().any(|other| is_theirs(other) && other.meaning.moves.is_some());
            if moved.meaning.moves == Some(Movement::Enter) && !has_been_there && !earlier_move {
                let first = drafts.iter().position(is_theirs).unwrap_or(at);
                drafts[first..=at].rotate_right(1);
            }
        }
        for at in (0..drafts.len()).rev() {
            let moved = &drafts[at];
            let is_theirs = |other: &Draft| other.agents.iter().any(|name| moved.agents.contains(name));
            let later_move = drafts[at + 1..].iter().any(|other| is_theirs(other) && other.meaning.moves.is_some());
            if moved.meaning.moves == Some(Movement::Exit) && !later_move {
                let last = drafts.iter().rposition(is_theirs).unwrap_or(at);
                drafts[at..=last].rotate_left(1);
            }
        }
        drafts
    }
}
