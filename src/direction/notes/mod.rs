//! Understands a director's note in plain words.
//!
//! A note is read in passes. Its condition is set apart (`conditions`), and the rest is cut into `clauses`. Those that
//! place the camera, name an addressee or stress a word are taken out (`staging`), and the others are grouped by where
//! in the line they apply (`turns`). Each group is looked up in the phrasebook (`rewording`, `phrases`), what that leaves
//! unexplained is guessed at or named (`guesses`), and what is felt is told from what is worn over it (`masks`).

mod address;
mod camera;
mod classifier;
mod clauses;
mod conditions;
mod facts;
mod guesses;
mod listener;
mod masks;
mod others;
mod phrases;
mod places;
mod references;
mod rewording;
mod staging;
mod suggestions;
mod things;
mod turns;

pub use camera::Shot;
pub use conditions::Trigger;
pub use places::LinePlace;

use crate::knowledge::{Knowledge, Meaning, Question};
use crate::reading::{Moment, Reader, Reading, SceneReading};
use crate::vocabulary::Act;
use anyhow::{Result, bail, ensure};
use listener::Listener;

/// In a reply, it stands before any words that were passed over.
pub const NOT_UNDERSTOOD: &str = "Not understood";

/// No note is longer. It bounds the time that one can take.
const MOST_WORDS: usize = 200;

/// Where a note is given, and to whom.
#[derive(Clone, Copy)]
pub struct Occasion<'a> {
    /// With none, it is for everybody.
    pub actor: Option<&'a str>,
    pub scene: Option<&'a SceneReading>,
    /// The moments of that scene which the note reaches.
    pub moments: &'a [Moment],
    pub reading: &'a Reading,
    pub knowledge: &'a Knowledge,
    pub reader: &'a Reader,
}

/// A note, understood.
#[derive(Debug, Clone, Default)]
pub struct UnderstoodNote {
    /// What is played from the start of the moment.
    pub meaning: Meaning,
    /// Actions to do before the meaning's own.
    pub earlier_deeds: Vec<String>,
    /// Changes within the line.
    pub turns: Vec<(LinePlace, Meaning)>,
    /// Words of the line to stress, or with `false` not to.
    pub stresses: Vec<(LinePlace, bool)>,
    pub addressees: Option<Vec<String>>,
    pub shot: Option<Shot>,
    /// The actor leaves after the moment.
    pub leaves: bool,
    /// Actions not to do, and acts not to play the line as.
    pub barred_actions: Vec<String>,
    pub barred_acts: Vec<Act>,
    /// A prop to do it with.
    pub object: Option<String>,
    /// A person to do it to.
    pub target: Option<String>,
    /// Facts to believe: who does what to the actor.
    pub facts: Vec<(String, Act)>,
    /// Words that stir sense memory.
    pub image: Option<String>,
    /// Makes it a standing order.
    pub whenever: Option<Trigger>,
    /// How it was understood, to follow "will".
    pub says: Vec<String>,
    /// Its clauses, or words of them, that meant nothing.
    pub passed_over: Vec<String>,
    pub question: Option<Question>,
}

impl UnderstoodNote {
    /// How it was understood, as a sentence or two.
    pub fn reply(&self, who: &str) -> String {
        let passed_over: String =
            self.passed_over.iter().map(|clause| format!(" {NOT_UNDERSTOOD}: “{clause}”.")).collect();
        format!("{who} will {}.{passed_over}", self.says.join("; "))
    }
}

/// `answer` answers the note's question. A note that cannot be understood is an error with suggestions.
pub fn understand(text: &str, answer: Option<usize>, occasion: Occasion) -> Result<UnderstoodNote> {
    let (mut listener, words) = Listener::new(text, answer, occasion);
    ensure!(words.len() <= MOST_WORDS, "a note can have {MOST_WORDS} words, and this has {}", words.len());
    let order = listener.take_condition(&words, text)?;
    let mut clauses = listener.clauses(&order);
    let mut staged = Vec::new();
    for clause in &mut clauses {
        staged.extend(listener.take_staging(clause)?);
    }
    listener.hear_stretches(clauses)?;
    staged.extend(listener.describe_address());
    listener.note.says.extend(staged);
    if listener.note.leaves {
        listener.note.says.push("leave afterwards".to_owned());
    }
    if listener.note.says.is_empty() {
        bail!("the actors do not understand “{text}”, so nothing has changed. Try {}", listener.suggestions(&words));
    }
    if let Some(trigger) = &listener.note.whenever {
        let when = trigger.describe(occasion.reading);
        listener.note.says.push(when);
    }
    Ok(listener.note)
}
