//! Places in a line, as a note names them. They are found again in each line that the note reaches.

use crate::script::Speech;
use crate::vocabulary::plain_words;
use std::ops::Range;

#[derive(Debug, Clone, PartialEq)]
pub enum LinePlace {
    Start,
    /// Plain words that follow one another in the line.
    Words(Vec<String>),
    After(Box<LinePlace>),
    FirstWord,
    LastWord,
    SecondSentence,
    LastSentence,
    Middle,
    End,
    /// When the line has been said.
    Afterwards,
}

/// The end of a line is its last phrase, or else about this share of it.
const END_SHARE: f32 = 0.3;

/// The indices of the words that follow any of these marks.
fn starts_after(speech: &Speech, marks: &[char]) -> Vec<usize> {
    let ends_with_mark =
        |at: usize| speech.words[at].text.trim_end_matches(['"', '”', '’', '\'', ')']).ends_with(marks);
    (1..speech.words.len()).filter(|at| ends_with_mark(at - 1)).collect()
}

/// The start of the phrase nearest to a share of the line, if one is near enough, or else the word there.
fn break_near(speech: &Speech, share: f32) -> usize {
    let length = speech.words.len();
    let wanted = ((length as f32 * share) as usize).max(1);
    let breaks = starts_after(speech, &['.', '!', '?', '…', ',', ';', ':', '—', '-']);
    let nearest = breaks.into_iter().min_by_key(|at| at.abs_diff(wanted));
    nearest.filter(|at| at.abs_diff(wanted) <= length.div_ceil(4)).unwrap_or(wanted)
}

impl LinePlace {
    /// The indices of its words in a speech. A place between words is the empty range before the later one.
    pub fn find(&self, speech: &Speech) -> Option<Range<usize>> {
        let length = speech.words.len();
        let sentences = || starts_after(speech, &['.', '!', '?', '…']);
        let before = |at: usize| at..at;
        Some(match self {
            Self::Start => before(0),
            Self::Words(wanted) => {
                let numbered = speech.words.iter().enumerate();
                let said: Vec<(usize, String)> = numbered
                    .flat_map(|(index, word)| plain_words(&word.text).into_iter().map(move |plain| (index, plain)))
                    .collect();
                let is_it = |run: &&[(usize, String)]| run.iter().map(|(_, plain)| plain).eq(wanted);
                let run = said.windows(wanted.len().max(1)).find(is_it)?;
                run.first()?.0..run.last()?.0 + 1
            }
            Self::After(place) => before(place.find(speech)?.end),
            Self::FirstWord => 0..length.min(1),
            Self::LastWord => length.checked_sub(1)?..length,
            Self::SecondSentence => before(*sentences().first()?),
            Self::LastSentence => *sentences().last()?..length,
            Self::Middle => before(break_near(speech, 0.5)),
            Self::End => before(break_near(speech, 1.0 - END_SHARE)),
            Self::Afterwards => before(length),
        })
    }
}

impl std::fmt::Display for LinePlace {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Start => write!(f, "the start"),
            Self::Words(words) => write!(f, "“{}”", words.join(" ")),
            Self::After(place) => write!(f, "just after {place}"),
            Self::FirstWord => write!(f, "the first word"),
            Self::LastWord => write!(f, "the last word"),
            Self::SecondSentence => write!(f, "the second sentence"),
            Self::LastSentence => write!(f, "the last sentence"),
            Self::Middle => write!(f, "the middle of the line"),
            Self::End => write!(f, "the last part of the line"),
            Self::Afterwards => write!(f, "just after the line"),
        }
    }
}
