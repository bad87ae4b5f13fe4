//! Points at a word of a line by quoting it, as people and models do. `no#2` is the line's second "no".

use crate::vocabulary::normalised;

/// A word as it is compared. One that is all punctuation stands for itself.
fn compared(word: &str) -> String {
    Some(normalised(word)).filter(|plain| !plain.is_empty()).unwrap_or_else(|| word.to_owned())
}

/// The index of the word at which a quotation begins.
pub fn find_quoted(line: &str, quote: &str) -> Option<usize> {
    let counted = quote.rsplit_once('#').and_then(|(words, count)| Some((words, count.parse::<usize>().ok()?)));
    let (quote, count) = counted.unwrap_or((quote, 1));
    let quoted: Vec<String> = quote.split_whitespace().map(compared).collect();
    let words: Vec<String> = line.split(' ').map(compared).collect();
    let mut starts = (0..words.len()).filter(|start| !quoted.is_empty() && words[*start..].starts_with(&quoted));
    starts.nth(count.checked_sub(1)?)
}

/// The quotation that `find_quoted` takes for that word.
pub fn quote_word(line: &str, index: usize) -> Option<String> {
    let word = line.split(' ').nth(index)?;
    let count = line.split(' ').take(index + 1).filter(|other| compared(other) == compared(word)).count();
    let bare = word.trim_matches(|letter: char| !letter.is_alphanumeric());
    let shown = if bare.is_empty() { word } else { bare };
    Some(if count > 1 || shown.contains('#') { format!("{shown}#{count}") } else { shown.to_owned() })
}
