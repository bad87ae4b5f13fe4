//! Takes an engine's markup out of a line, so that it is not said.

use super::super::pattern;
use regex::{Captures, Regex};
use std::sync::LazyLock;

/// The tags that are never closed.
const LONE_TAGS: [&str; 5] = ["br", "sprite", "space", "wait", "img"];

/// Returns the words, and the first placeholder that was among them, which is said by its name.
pub fn words_in(text: &str) -> (String, Option<String>) {
    static UNREAL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?s)^(?:NSLOCTEXT|LOCTEXT|INVTEXT)\((?:"[^"]*", *){0,2}"(.*)"\)$"#));
    static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:<|\[)(/?)([A-Za-z]*)(?:[= ][^<>\[\]]*)?(/?)(?:>|\])"));
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{+\$?([^{}]*)\}+"));
    let text =
        UNREAL.captures(text).map_or(text.to_owned(), |found| found[1].replace("\\\"", "\"").replace("\\'", "'"));
    let closed: std::collections::BTreeSet<&str> = TAG
        .captures_iter(&text)
        .filter(|tag| !tag[1].is_empty())
        .filter_map(|tag| Some(tag.get(2)?.as_str()))
        .collect();
    // Any other word in brackets is a direction: "[sighs]".
    let without_tag = |tag: &Captures| {
        let is_lone = LONE_TAGS.contains(&&tag[2]) || !tag[3].is_empty() || tag[0].contains('=');
        match &tag[2] {
            "br" => " ".to_owned(),
            name if is_lone || closed.contains(name) || closed.contains("") && tag[0].starts_with('<') => String::new(),
            _ => tag[0].to_owned(),
        }
    };
    let text = TAG.replace_all(&text, without_tag).replace("\\n", " ").replace("&nbsp;", " ");
    // A bare ampersand is no entity, and then all stays as it is.
    let text = quick_xml::escape::unescape(&text).map_or_else(|_| text.clone(), String::from);
    let placeholder = PLACEHOLDER.find(&text).map(|found| found.as_str().to_owned());
    (PLACEHOLDER.replace_all(&text, |found: &Captures| found[1].replace('_', " ")).into_owned(), placeholder)
}
