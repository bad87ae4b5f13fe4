//! Words as they are compared.

/// The words of a text in lower case, without punctuation. An apostrophe inside a word stays.
pub fn plain_words(text: &str) -> Vec<String> {
    let text =
        if text.is_ascii() { text.to_ascii_lowercase() } else { text.to_lowercase().replace(['’', '‘'], "'") };
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '\'').map(|word| word.trim_matches('\''));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

pub fn normalised(text: &str) -> String {
    plain_words(text).join(" ")
}

pub fn same_name(a: &str, b: &str) -> bool {
    a.trim().to_uppercase() == b.trim().to_uppercase()
}

/// Advice for a word that is not among `known`: the nearest, or else the whole list if it is short.
pub fn suggestion<T: ToString>(word: &str, known: impl IntoIterator<Item = T>) -> String {
    let known: Vec<String> = known.into_iter().map(|name| name.to_string()).collect();
    let likeness = |name: &String| strsim::normalized_damerau_levenshtein(&word.to_lowercase(), &name.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) >= 0.6 || known.len() > 60 => format!("did you mean `{nearest}`?"),
        Some(_) => format!("choose from {}", known.join(", ")),
        None => "there are none to choose from".to_owned(),
    }
}

/// A snake-case name as prose.
pub fn spaced(name: impl ToString) -> String {
    name.to_string().replace('_', " ")
}

/// "1 line" or "2 lines".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `left_eye` and `leftEye` as other programs write them: `LeftEye`.
pub fn pascal_case(name: &str) -> String {
    let mut written = String::new();
    for word in name.split('_') {
        let mut letters = word.chars();
        written.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        written.extend(letters);
    }
    written
}

/// How alike a reworded line must be to keep its direction, or a correction of its reading.
pub const LEAST_LIKENESS: f64 = 0.62;

/// How alike two wordings are, from 0 to 1.
pub fn likeness(a: &str, b: &str) -> f64 {
    strsim::sorensen_dice(a, b).max(strsim::normalized_levenshtein(a, b))
}
