//! Matches phones to the words of a text.

use super::Phone;
use super::espeak_library::Espeak;
use anyhow::Result;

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
            (here[column], steps[row * columns + column]) = (ways[way] + cost(row, column), way as u8);
        }
        above = here;
    }
    let mut path = vec![0; rows];
    let (mut row, mut column) = (rows, columns);
    while row > 0 && column > 0 {
        path[row - 1] = column - 1;
        let way = steps[(row - 1) * columns + column - 1];
        (row, column) = (row - usize::from(way != 2), column - usize::from(way != 1));
    }
    path
}

/// Sets each phone's word and stress. Running speech joins and changes words, so it is aligned with the words said singly.
pub fn place_in_words(phones: &mut [Phone], text: &str, espeak: &mut Espeak) -> Result<()> {
    let mut singly: Vec<(char, usize, bool)> = Vec::new();
    for (word, written) in text.split_whitespace().enumerate() {
        let mut stressed = false;
        for symbol in
            without_language_marks(&espeak.phonemes(written)?.concat()).chars().filter(|c| !" ˌː".contains(*c))
        {
            singly.extend((symbol != 'ˈ').then_some((symbol, word, stressed)));
            stressed = symbol == 'ˈ';
        }
    }
    let owners = phones
        .iter()
        .enumerate()
        .flat_map(|(index, phone)| phone.ipa.chars().filter(|c| *c != 'ː').map(move |c| (c, index)));
    let running: Vec<(char, usize)> = owners.collect();
    let path = align(running.len(), singly.len(), |row, column| f32::from(running[row].0 != singly[column].0), 0.5);
    for ((_, index), (_, word, stressed)) in
        running.iter().zip(path).filter_map(|(own, column)| Some((own, singly.get(column)?))).rev()
    {
        (phones[*index].word, phones[*index].stressed) = (*word, *stressed);
    }
    for index in 1..phones.len() {
        phones[index].word = phones[index].word.max(phones[index - 1].word);
    }
    Ok(())
}
