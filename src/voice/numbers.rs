//! Figures as an English reader says them: amounts, money, years, times and ordinals.

use crate::vocabulary::normalised;
use num2words::Num2Words;
use regex::{Captures, Regex};
use std::sync::LazyLock;

const SCALES: [&str; 5] = ["hundred", "thousand", "million", "billion", "trillion"];
/// From a thousand trillion on, a figure is a code, and is read digit by digit.
const LARGEST_AMOUNT: u64 = 999_999_999_999_999;

struct Currency {
    sign: &'static str,
    /// For one, and for several.
    unit: [&'static str; 2],
    hundredth: [&'static str; 2],
}

const CURRENCIES: [Currency; 4] = [
    Currency { sign: "$", unit: ["dollar", "dollars"], hundredth: ["cent", "cents"] },
    Currency { sign: "£", unit: ["pound", "pounds"], hundredth: ["penny", "pence"] },
    Currency { sign: "€", unit: ["euro", "euros"], hundredth: ["cent", "cents"] },
    Currency { sign: "¥", unit: ["yen", "yen"], hundredth: ["sen", "sen"] },
];

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?<hour>[0-9]{1,2}):(?<minute>[0-5][0-9])";
    let amount = r"(?<sign>[$£€¥#])?(?<whole>[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.(?<fraction>[0-9]+))?";
    Regex::new(&format!(r"(?i)(?:{time}|{amount})(?<suffix>(?:st|nd|rd|th|'?s|k|m|bn|[ap]\.?m)\b|%)?"))
        .expect("the pattern is valid")
});

/// In the stock voices' American manner, with no "and", and without hyphens, so that each word is timed.
fn in_words(number: u64, form: fn(Num2Words) -> Num2Words) -> String {
    let words = form(Num2Words::new(number)).to_words().unwrap_or_else(|_| number.to_string());
    words.replace(" and ", " ").replace('-', " ")
}

pub fn cardinal(number: u64) -> String {
    in_words(number, Num2Words::cardinal)
}

pub fn ordinal(number: u64) -> String {
    in_words(number, Num2Words::ordinal)
}

fn digit_by_digit(digits: &str) -> String {
    let words: Vec<String> = digits.chars().filter_map(|digit| Some(cardinal(digit.to_digit(10)?.into()))).collect();
    words.join(" ")
}

/// `half_day` is "am" or "pm" as it is said, or empty.
fn time_of_day(hour: u64, minute: u64, half_day: &str) -> String {
    let minute = match minute {
        0 if !half_day.is_empty() => String::new(),
        0 if hour > 12 => "hundred".to_owned(),
        0 => "o'clock".to_owned(),
        1..10 => format!("oh {}", cardinal(minute)),
        _ => cardinal(minute),
    };
    format!("{} {minute}{half_day}", cardinal(hour))
}

fn decimal(whole: u64, fraction: &str) -> String {
    if fraction.is_empty() {
        cardinal(whole)
    } else {
        format!("{} point {}", cardinal(whole), digit_by_digit(fraction))
    }
}

fn money(currency: &Currency, whole: u64, fraction: &str, scale: Option<&str>) -> String {
    let counted = |count: u64, [one, several]: [&str; 2]| {
        format!("{} {}", cardinal(count), if count == 1 { one } else { several })
    };
    let [_, units] = currency.unit;
    if let Some(scale) = scale {
        return format!("{} {scale} {units}", decimal(whole, fraction));
    }
    match fraction.parse().ok().filter(|_| fraction.len() == 2) {
        Some(small @ 1..) if whole == 0 => counted(small, currency.hundredth),
        Some(small @ 1..) => format!("{} and {}", counted(whole, currency.unit), counted(small, currency.hundredth)),
        None if !fraction.is_empty() => format!("{} {units}", decimal(whole, fraction)),
        _ => counted(whole, currency.unit),
    }
}

fn say_number(found: &Captures, scale: Option<&str>, counts: bool) -> String {
    let part = |name: &str| found.name(name).map_or("", |part| part.as_str());
    let value = |name: &str| part(name).replace(',', "").parse::<u64>().ok().filter(|value| *value <= LARGEST_AMOUNT);
    let suffix = part("suffix").to_lowercase().replace(['.', '\''], "");
    let half_day = match suffix.as_str() {
        "am" => " ay em",
        "pm" => " pee em",
        _ => "",
    };
    if let Some((hour, minute)) = value("hour").zip(value("minute")) {
        return time_of_day(hour, minute, half_day);
    }
    let written = part("whole");
    let fraction = part("fraction");
    let Some(whole) = value("whole").filter(|_| written.len() == 1 || !written.starts_with('0')) else {
        return digit_by_digit(&found[0]);
    };
    let scale = match suffix.as_str() {
        "k" => Some("thousand"),
        "m" => Some("million"),
        "bn" => Some("billion"),
        _ => scale,
    };
    if let Some(currency) = CURRENCIES.iter().find(|currency| currency.sign == part("sign")) {
        return money(currency, whole, fraction, scale);
    }
    let amount = decimal(whole, fraction);
    let is_year = !counts && written.len() == 4 && fraction.is_empty() && (1100..2100).contains(&whole);
    let plain = if is_year { in_words(whole, Num2Words::year) } else { amount.clone() };
    match suffix.as_str() {
        _ if part("sign") == "#" => format!("number {amount}"),
        "st" | "nd" | "rd" | "th" => ordinal(whole),
        "s" => plain.strip_suffix('y').map_or(format!("{plain}s"), |stem| format!("{stem}ies")),
        "%" => format!("{amount} percent"),
        "k" | "bn" => format!("{amount} {}", scale.unwrap_or("")),
        "m" => format!("{amount} em"),
        _ => plain + half_day,
    }
}

/// The word without its punctuation, if it is one such as "million".
pub fn scale_word(word: &str) -> Option<&'static str> {
    SCALES.into_iter().find(|scale| *scale == normalised(word))
}

/// A word with its figures spelt out. `scale` is a following word such as "million", which money is said around. A
/// number that `counts` something is no year.
pub fn say_numbers(word: &str, scale: Option<&str>, counts: bool) -> String {
    NUMBER.replace_all(word, |found: &Captures| format!(" {} ", say_number(found, scale, counts))).into_owned()
}
