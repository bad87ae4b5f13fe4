//! Frames: what must follow a verb for it to have one of its senses, such as `THING to PERSON`.

use super::lexicon::WordClass;
use crate::vocabulary::suggestion;
use strum::VariantArray;

/// One way to fill a place in a frame.
#[derive(Debug, Clone, PartialEq)]
pub enum Filler {
    /// A particle, a preposition, an adverb, or the head of a noun phrase.
    Word(String),
    Class(WordClass),
    /// Anybody but the subject.
    Person,
    /// "herself".
    Oneself,
    /// Whatever can be held.
    Thing,
    /// The place in which the scene is set.
    Here,
    /// Any noun phrase.
    Any,
    /// Nothing more follows the verb.
    End,
}

impl Filler {
    fn parse(written: &str) -> Result<Self, (String, String)> {
        Ok(match written {
            "." => Self::End,
            "PERSON" => Self::Person,
            "SELF" => Self::Oneself,
            "THING" => Self::Thing,
            "HERE" => Self::Here,
            "ANY" => Self::Any,
            _ if is_class_name(written) => Self::Class(class_named(written)?),
            _ => Self::Word(written.to_owned()),
        })
    }

    /// Of the frames that fit, the one that says most is taken.
    pub fn precision(&self) -> u32 {
        match self {
            Self::Word(_) | Self::Here => 4,
            Self::Class(_) | Self::Oneself => 3,
            Self::Person | Self::Thing => 2,
            Self::Any | Self::End => 1,
        }
    }
}

pub(super) fn is_class_name(written: &str) -> bool {
    written.starts_with(char::is_uppercase)
}

pub(super) fn class_named(written: &str) -> Result<WordClass, (String, String)> {
    let unknown = |_| (format!("there is no class of words `{written}`"), suggestion(written, WordClass::VARIANTS));
    written.parse().map_err(unknown)
}

/// Places in their order, each with the ways to fill it. With none, it fits a verb that has no object.
#[derive(Debug, Clone)]
pub struct Frame {
    pub places: Vec<Vec<Filler>>,
}

impl Frame {
    /// An error is a message and advice.
    pub fn parse(written: &str) -> Result<Self, (String, String)> {
        let place = |choices: &str| choices.split('|').map(Filler::parse).collect::<Result<Vec<_>, _>>();
        Ok(Self { places: written.split_whitespace().map(place).collect::<Result<_, _>>()? })
    }

    /// "puts the cup down" is also "puts down the cup".
    pub fn with_particle_first(&self, is_particle: impl Fn(&str) -> bool) -> Option<Self> {
        let [object, second, ..] = &self.places[..] else { return None };
        let moves = |filler: &&Filler| matches!(filler, Filler::Word(word) if is_particle(word));
        let particles: Vec<Filler> = second.iter().filter(moves).cloned().collect();
        if particles.is_empty() || object.iter().any(|filler| moves(&filler)) {
            return None;
        }
        let mut places = vec![particles, object.clone()];
        places.extend_from_slice(&self.places[2..]);
        Some(Self { places })
    }
}
