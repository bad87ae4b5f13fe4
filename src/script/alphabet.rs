//! The language that a line's letters suggest, where the script names none.

use std::ops::RangeInclusive;

const KANJI: RangeInclusive<char> = '\u{4e00}'..='\u{9fff}';
/// Unicode blocks, each with eSpeak NG's code for its commonest language. Japanese has Chinese letters too.
const ALPHABETS: [(RangeInclusive<char>, &str); 12] = [
    ('\u{3040}'..='\u{30ff}', "ja"),
    ('\u{ac00}'..='\u{d7af}', "ko"),
    (KANJI, "cmn"),
    ('\u{0370}'..='\u{03ff}', "el"),
    ('\u{0400}'..='\u{04ff}', "ru"),
    ('\u{0530}'..='\u{058f}', "hy"),
    ('\u{0590}'..='\u{05ff}', "he"),
    ('\u{0600}'..='\u{06ff}', "ar"),
    ('\u{0900}'..='\u{097f}', "hi"),
    ('\u{0980}'..='\u{09ff}', "bn"),
    ('\u{0b80}'..='\u{0bff}', "ta"),
    ('\u{10a0}'..='\u{10ff}', "ka"),
];

pub fn language_of(text: &str) -> Option<&'static str> {
    let letters = || text.chars().filter(|letter| letter.is_alphabetic());
    let is_latin = letters().filter(char::is_ascii).count() * 2 >= letters().count();
    let found = ALPHABETS.iter().find(|(block, _)| !is_latin && letters().any(|letter| block.contains(&letter)));
    found.map(|(_, language)| *language)
}

pub fn has_kanji(text: &str) -> bool {
    text.chars().any(|letter| KANJI.contains(&letter))
}
