//! What a reader keeps in mind from one sentence to the next, and so what a pronoun can mean.

use crate::knowledge::{Meaning, WordClasses};
use crate::vocabulary::Sex;
use std::collections::{BTreeMap, BTreeSet};

/// A pronoun reaches back over no more people or things than this.
const REMEMBERED: usize = 12;

/// Somebody who was mentioned lately. One who is not in the cast has no name, but can still be "he".
#[derive(Debug, Clone, PartialEq)]
pub struct Somebody {
    pub name: Option<String>,
    pub sex: Option<Sex>,
}

#[derive(Debug, Clone)]
pub struct Thing {
    /// Its name in the library, or else its noun.
    pub name: String,
    pub classes: WordClasses,
    /// Whether a later "them" can mean it, and whether "it" can: "a roll of bills" is either.
    pub is_plural: bool,
    pub is_one: bool,
    pub can_be_held: bool,
    /// Whether the library or the lexicon has it, so that it can be put on the set for a mere look.
    pub is_known_prop: bool,
}

#[derive(Debug, Default)]
pub struct Discourse {
    /// Both lists have the latest first.
    pub people: Vec<Somebody>,
    pub things: Vec<Thing>,
    /// The classes of the last seat or door to be mentioned.
    pub scenery: WordClasses,
    /// Whom a sentence with no subject is about.
    pub subject: Vec<String>,
    /// The last people to be named together.
    pub group: Vec<String>,
    /// Who was introduced as "the vet" or "her brother". Nobody, if the noun was a stranger's.
    pub roles: BTreeMap<String, Option<String>>,
    /// What each last took up, until they part with it.
    pub held: BTreeMap<String, Thing>,
    pub seated: BTreeSet<String>,
    /// Those of whom the script has said whether they sit or stand.
    pub posed: BTreeSet<String>,
    /// Those who have left the place where the scene found them.
    pub moved: BTreeSet<String>,
    /// Whose each cup, glass or phone is.
    pub keepers: BTreeMap<String, String>,
    /// Who last handed each thing over.
    pub givers: BTreeMap<String, String>,
    /// Things that have been taken off, to be given back.
    pub spurned: BTreeSet<String>,
    /// Those whom the action line that is being read has shown to be there, unless it goes on to have them enter.
    pub glimpsed: Vec<String>,
    /// How the last person came or went, and what was last done, until somebody speaks.
    pub last_move: Option<Meaning>,
    pub last_deed: Option<Meaning>,
    /// The action line has opened a door, so that whoever it names next, and has not been seen, is behind it.
    pub is_door_open: bool,
    /// How many of the scene's have been read.
    pub action_lines: usize,
    /// The last thing to be read was a line that asks something.
    pub is_question_open: bool,
    /// What the last line told somebody to do.
    pub request: Option<Meaning>,
    /// Those who have come in, until somebody speaks.
    pub arrived: Vec<String>,
    /// The last moment offers a thing, and it was only guessed to whom.
    pub is_offer_open: bool,
}

impl Discourse {
    /// A line ends whatever the action before it had under way.
    pub fn hear_line(&mut self) {
        self.group.clear();
        self.glimpsed.clear();
        self.arrived.clear();
        self.last_move = None;
        self.last_deed = None;
        self.is_door_open = false;
    }

    pub fn recall_person(&mut self, person: Somebody) {
        self.people.retain(|other| *other != person);
        self.people.insert(0, person);
        self.people.truncate(REMEMBERED);
    }

    pub fn recall_thing(&mut self, thing: Thing) {
        self.things.retain(|other| other.name != thing.name);
        self.things.insert(0, thing);
        self.things.truncate(REMEMBERED);
    }
}
