//! Splits an action line into sentences.

use crate::knowledge::{Lexicon, WordClass};
use crate::reading::passage::PASSAGE_WORDS;
use crate::vocabulary::normalised;

/// Stored direction names a moment by its text as split at every full stop but these.
const UNSPLIT_TITLES: [&str; 6] = ["mr.", "mrs.", "ms.", "dr.", "st.", "det."];

pub struct Sentence {
    pub text: String,
    /// The runs of words that anchor its moments, each after the number of words before it. "Sgt." ends one.
    pieces: Vec<(usize, String)>,
}

impl Sentence {
    /// What a moment that comes of this word is anchored by.
    pub fn anchor_text(&self, word: usize) -> String {
        let later = self.pieces.partition_point(|(first, _)| *first <= word);
        normalised(&self.pieces[later.saturating_sub(1)].1)
    }
}

/// `a bag marked "TESS." Tess walks in` is two sentences, though one piece anchors both.
fn ends_in_a_quotation(word: &str, next: &str) -> bool {
    word.strip_suffix(['"', '”']).is_some_and(|it| it.ends_with(['.', '!', '?']))
        && next.starts_with(char::is_uppercase)
}

/// No sentence is longer than `PASSAGE_WORDS`, which keeps the cost of parsing in proportion to the text.
pub fn sentences(text: &str, lexicon: &Lexicon) -> Vec<Sentence> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let ends = |word: &&str| word.ends_with(['.', '!', '?']) && !UNSPLIT_TITLES.contains(&word.to_lowercase().as_str());
    let is_abbreviation = |word: &str| {
        let word = normalised(word);
        lexicon.classes(&word).has(WordClass::Title) && !lexicon.classes(&word).has(WordClass::Human)
    };
    let mut sentences: Vec<Sentence> = Vec::new();
    // How many words the last sentence has, if it goes on.
    let mut unfinished = None;
    for piece in words.split_inclusive(ends).flat_map(|sentence| sentence.chunks(PASSAGE_WORDS)) {
        let text = piece.join(" ");
        let before = unfinished.filter(|before| before + piece.len() <= PASSAGE_WORDS);
        match sentences.last_mut().zip(before) {
            Some((sentence, before)) => {
                sentence.text += &format!(" {text}");
                sentence.pieces.push((before, text));
            }
            None => {
                let parts = piece.chunk_by(|word, next| !ends_in_a_quotation(word, next));
                sentences
                    .extend(parts.map(|words| Sentence { text: words.join(" "), pieces: vec![(0, text.clone())] }));
            }
        }
        let words_so_far = sentences.last().map_or(0, |last| last.text.split_whitespace().count());
        unfinished = is_abbreviation(piece[piece.len() - 1]).then_some(words_so_far);
    }
    sentences
}
