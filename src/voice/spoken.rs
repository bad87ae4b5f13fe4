//! Written English as a reader says it: money, years, times, ordinals, abbreviations, numerals and capitals.

use crate::knowledge::Knowledge;
use crate::vocabulary::*;
use regex::{Captures, Regex};
use std::collections::BTreeMap;
use std::sync::LazyLock;

const UNITS: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const SCALES: [(u64, &str); 5] = [
    (1_000_000_000_000, "trillion"),
    (1_000_000_000, "billion"),
    (1_000_000, "million"),
    (1000, "thousand"),
    (100, "hundred"),
];
const CURRENCIES: [(&str, [&str; 4]); 4] = [
    ("$", ["dollar", "dollars", "cent", "cents"]),
    ("£", ["pound", "pounds", "penny", "pence"]),
    ("€", ["euro", "euros", "cent", "cents"]),
    ("¥", ["yen", "yen", "sen", "sen"]),
];

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?<hour>[0-9]{1,2}):(?<minute>[0-5][0-9])";
    let amount = r"(?<sign>[$£€¥#])?(?<whole>[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.(?<fraction>[0-9]+))?";
    Regex::new(&format!(r"(?i)(?:{time}|{amount})(?<suffix>(?:st|nd|rd|th|'?s|k|m|bn|[ap]\.?m)\b|%)?"))
        .expect("the pattern is valid")
});

fn cardinal(number: u64) -> String {
    let joined = |head: String, rest: u64| if rest == 0 { head } else { format!("{head} {}", cardinal(rest)) };
    match SCALES.iter().find(|(size, _)| number >= *size) {
        Some((size, name)) => joined(format!("{} {name}", cardinal(number / size)), number % size),
        None if number >= 20 => joined(TENS[number as usize / 10 - 2].to_owned(), number % 10),
        None => UNITS[number as usize].to_owned(),
    }
}

fn ordinal(number: u64) -> String {
    const ENDINGS: [(&str, &str); 8] = [
        ("one", "first"),
        ("two", "second"),
        ("three", "third"),
        ("five", "fifth"),
        ("eight", "eighth"),
        ("nine", "ninth"),
        ("twelve", "twelfth"),
        ("ty", "tieth"),
    ];
    let words = cardinal(number);
    ENDINGS
        .iter()
        .find_map(|(plain, ordinal)| Some(format!("{}{ordinal}", words.strip_suffix(plain)?)))
        .unwrap_or(words + "th")
}

/// Two pairs of digits, as years and times are said.
fn in_pairs(high: u64, low: u64, when_round: &str) -> String {
    match low {
        0 => format!("{} {when_round}", cardinal(high)),
        1..10 => format!("{} oh {}", cardinal(high), cardinal(low)),
        _ => format!("{} {}", cardinal(high), cardinal(low)),
    }
}

fn digit_by_digit(digits: &str) -> String {
    digits.chars().filter_map(|digit| Some(UNITS[digit.to_digit(10)? as usize])).collect::<Vec<_>>().join(" ")
}

/// `scale` is a following word such as "million", which money is said around. A number that `counts` is no year.
fn number(found: &Captures, scale: Option<&str>, counts: bool) -> String {
    let part = |name: &str| found.name(name).map_or("", |part| part.as_str());
    let value =
        |name: &str| part(name).replace(',', "").parse::<u64>().ok().filter(|value| *value < 1_000_000_000_000_000);
    let suffix = part("suffix").to_lowercase().replace(['.', '\''], "");
    let half_day = match suffix.as_str() {
        "am" => " ay em",
        "pm" => " pee em",
        _ => "",
    };
    if let (Some(hour), Some(minute)) = (value("hour"), value("minute")) {
        let round = if !half_day.is_empty() {
            ""
        } else if hour > 12 {
            "hundred"
        } else {
            "o'clock"
        };
        return format!(" {}{half_day} ", in_pairs(hour, minute, round));
    }
    let (written, fraction) = (part("whole"), part("fraction"));
    let Some(whole) = value("whole").filter(|_| written.len() == 1 || !written.starts_with('0')) else {
        return format!(" {} ", digit_by_digit(&found[0]));
    };
    let decimal = if fraction.is_empty() {
        cardinal(whole)
    } else {
        format!("{} point {}", cardinal(whole), digit_by_digit(fraction))
    };
    let is_year = !counts && written.len() == 4 && fraction.is_empty() && matches!(whole, 1100..2000 | 2010..2100);
    let plain = if is_year { in_pairs(whole / 100, whole % 100, "hundred") } else { decimal.clone() };
    let scale = [("k", "thousand"), ("m", "million"), ("bn", "billion")]
        .iter()
        .find(|short| short.0 == suffix)
        .map(|short| short.1)
        .or(scale);
    let in_units = |count: u64, names: &[&str]| format!("{} {}", cardinal(count), names[usize::from(count != 1)]);
    let words = match (CURRENCIES.iter().find(|currency| currency.0 == part("sign")), suffix.as_str()) {
        (Some((_, names)), _) => match (scale, value("fraction").filter(|_| fraction.len() == 2), whole) {
            (Some(scale), ..) => format!("{decimal} {scale} {}", names[1]),
            (_, Some(small @ 1..), 0) => in_units(small, &names[2..]),
            (_, Some(small @ 1..), _) => format!("{} and {}", in_units(whole, names), in_units(small, &names[2..])),
            (_, None, _) if !fraction.is_empty() => format!("{decimal} {}", names[1]),
            _ => in_units(whole, names),
        },
        _ if part("sign") == "#" => format!("number {decimal}"),
        (_, "st" | "nd" | "rd" | "th") => ordinal(whole),
        (_, "s") => plain.strip_suffix('y').map_or(format!("{plain}s"), |stem| format!("{stem}ies")),
        (_, "%") => format!("{decimal} percent"),
        (_, "k" | "bn") => format!("{decimal} {}", scale.unwrap_or("")),
        (_, "m") => format!("{decimal} em"),
        _ => plain + half_day,
    };
    format!(" {words} ")
}

fn roman(word: &str) -> Option<u64> {
    const ONES: [&str; 10] = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"];
    let ones = word.trim_start_matches('X');
    let value = (word.len() - ones.len()) * 10 + ONES.iter().position(|known| *known == ones)?;
    (1..40).contains(&value).then_some(value as u64)
}

fn is_plural(word: &str) -> bool {
    let word = word.trim_end_matches(|c: char| !c.is_alphabetic());
    let is_regular =
        word.len() > 3 && word.ends_with('s') && !word.ends_with("ss") && !["this", "does", "always"].contains(&word);
    word.starts_with(char::is_lowercase)
        && (is_regular || ["people", "men", "women", "children", "feet"].contains(&word))
}

fn is_in_capitals(word: &str) -> bool {
    word.chars().filter(|c| c.is_uppercase()).count() > 1 && !word.chars().any(char::is_lowercase)
}

/// A written word as it is said: perhaps several words, perhaps none.
pub struct Said {
    pub text: String,
    /// An ordinary word written in capitals.
    pub shouted: bool,
}

pub fn say(words: &[&str], english: bool, pronounce: &BTreeMap<String, String>, knowledge: &Knowledge) -> Vec<Said> {
    let is_scale = |word: &str| SCALES.iter().map(|scale| scale.1).find(|name| *name == normalised(word));
    let is_money = |word: &str| word.contains(['$', '£', '€', '¥']) && word.ends_with(|c: char| c.is_ascii_digit());
    let say_one = |(at, written): (usize, &&str)| {
        let written = written.replace('’', "'");
        let opening =
            written.len() - written.trim_start_matches(|c: char| !c.is_alphanumeric() && !"$£€¥#&".contains(c)).len();
        let core = written[opening..].trim_end_matches(|c: char| !c.is_alphanumeric() && !"%&".contains(c));
        let (core, possessive) = core
            .strip_suffix("'s")
            .filter(|stem| !stem.ends_with(|c: char| c.is_ascii_digit()))
            .map_or((core, ""), |stem| (stem, "'s"));
        let mut closing = &written[opening + core.len() + possessive.len()..];
        let (before, after) = (at.checked_sub(1).map_or("", |at| words[at]), words.get(at + 1).copied().unwrap_or(""));
        let after_name =
            before.starts_with(char::is_uppercase) && before.ends_with(char::is_alphabetic) && !is_in_capitals(before);
        let listed =
            |key: &str| knowledge.abbreviations.iter().find(|known| known.0 == key).map(|known| known.1.clone());
        let before_number = after.starts_with(|c: char| c.is_ascii_digit());
        let mut shouted = false;
        let text = if core.is_empty() {
            // A dash or dots that stand alone are a pause.
            written.clone()
        } else if let Some((_, sound)) = pronounce.iter().find(|(word, _)| same_name(word, core)) {
            sound.clone()
        } else if !english {
            core.to_owned()
        } else if is_money(before) && is_scale(core).is_some() {
            String::new()
        } else if core.contains(|c: char| c.is_ascii_digit()) {
            let minus = if written[..opening].ends_with('-') && opening == 1 { "minus " } else { "" };
            format!(
                "{minus}{}",
                NUMBER.replace_all(core, |found: &Captures| number(
                    found,
                    is_scale(after).filter(|_| is_money(&written)),
                    closing.is_empty() && is_plural(after)
                ))
            )
        } else if let Some(long) = [
            before_number.then(|| format!("{core}. #")),
            after_name.then(|| format!("Name {core}")),
            before.eq_ignore_ascii_case("the").then(|| format!("the {core}")),
            Some(core.to_owned()),
        ]
        .into_iter()
        .flatten()
        .find_map(|key| listed(&key))
        {
            // The full stop of "Dr." ends no sentence.
            let goes_on = !after.is_empty() && (!after_name || !after.starts_with(char::is_uppercase));
            closing = closing.strip_prefix('.').filter(|_| goes_on).unwrap_or(closing);
            long
        } else if let Some(value) =
            roman(core).filter(|_| after_name && (core.len() > 1 || listed(&format!("{before} I")).is_some()))
        {
            if listed(&format!("{before} I")).is_some_and(|form| form == "one") {
                cardinal(value)
            } else {
                format!("the {}", ordinal(value))
            }
        } else if is_in_capitals(core) && !core.contains('.') && core.contains(['A', 'E', 'I', 'O', 'U', 'Y']) {
            shouted = true;
            core.to_lowercase()
        } else {
            core.to_owned()
        };
        Said {
            text: format!("{}{possessive}{closing}", text.split_whitespace().collect::<Vec<_>>().join(" ")),
            shouted,
        }
    };
    words.iter().enumerate().map(say_one).collect()
}
