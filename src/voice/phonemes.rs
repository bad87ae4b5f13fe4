//! Matches phones to the words of a text.

use super::Phone;
use super::espeak_library::EspeakLibrary;
use anyhow::Result;

// The ways into a cell of the grid, after the diagonal one.
const FROM_ABOVE: u8 = 1;
const FROM_LEFT: u8 = 2;
/// A symbol that is added or dropped, where one that is changed costs 1.
const SKIPPED_SYMBOL_COST: f32 = 0.5;

/// An IPA symbol of a word that is said alone.
struct WordSymbol {
    symbol: char,
    word: usize,
    stressed: bool,
}

/// eSpeak NG marks a change of language as `(fr)`.
pub fn without_language_marks(ipa: &str) -> String {
    ipa.split(['(', ')']).step_by(2).collect()
}

/// The cheapest monotonic path through a grid of costs, as the column reached in each row.
pub fn align(rows: usize, columns: usize, cost: impl Fn(usize, usize) -> f32, detour: f32) -> Vec<usize> {
    let mut steps = vec![0u8; rows * columns];
    let mut above = vec![f32::INFINITY; columns];
    for row in 0..rows {
        let mut here = vec![0.0; columns];
        for column in 0..columns {
            let before = |costs: &[f32]| column.checked_sub(1).map_or(f32::INFINITY, |column| costs[column]);
            let ways =
                [if row + column == 0 { 0.0 } else { before(&above) }, above[column] + detour, before(&here) + detour];
            let way = (0..3).min_by(|a, b| ways[*a].total_cmp(&ways[*b])).unwrap_or(0);
            here[column] = ways[way] + cost(row, column);
            steps[row * columns + column] = way as u8;
        }
        above = here;
    }
    let mut path = vec![0; rows];
    let mut row = rows;
    let mut column = columns;
    while row > 0 && column > 0 {
        path[row - 1] = column - 1;
        let way = steps[(row - 1) * columns + column - 1];
        row -= usize::from(way != FROM_LEFT);
        column -= usize::from(way != FROM_ABOVE);
    }
    path
}

/// Sets each phone's word and stress. Running speech joins and changes words, so it is aligned with the words said singly.
pub fn place_in_words(phones: &mut [Phone], text: &str, espeak: &mut EspeakLibrary) -> Result<()> {
    let mut singly: Vec<WordSymbol> = Vec::new();
    for (word, written) in text.split_whitespace().enumerate() {
        let mut stressed = false;
        for symbol in
            without_language_marks(&espeak.phonemes(written)?.concat()).chars().filter(|c| !" ˌː".contains(*c))
        {
            singly.extend((symbol != 'ˈ').then_some(WordSymbol { symbol, word, stressed }));
            stressed = symbol == 'ˈ';
        }
    }
    let owners = phones
        .iter()
        .enumerate()
        .flat_map(|(index, phone)| phone.ipa.chars().filter(|c| *c != 'ː').map(move |c| (c, index)));
    let (running, owners): (Vec<char>, Vec<usize>) = owners.unzip();
    let differs = |row: usize, column: usize| f32::from(running[row] != singly[column].symbol);
    let path = align(running.len(), singly.len(), differs, SKIPPED_SYMBOL_COST);
    // Backwards, so that a phone's first symbol decides.
    for (owner, column) in owners.into_iter().zip(path).rev() {
        if let Some(matched) = singly.get(column) {
            phones[owner].word = matched.word;
            phones[owner].stressed = matched.stressed;
        }
    }
    for index in 1..phones.len() {
        phones[index].word = phones[index].word.max(phones[index - 1].word);
    }
    Ok(())
}
