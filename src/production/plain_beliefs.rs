//! Beliefs and the causes of feelings, in a writer's words.

use crate::vocabulary::spaced;
use regex::Regex;
use std::sync::LazyLock;

/// "Wick feels distress", from `mbuild(wick, emotion, distress)`. `own` is the believer's name.
pub fn belief_in_words(belief: &str, own: &str) -> String {
    let (name, rest) = belief.split_once('(').unwrap_or((belief, ""));
    let word =
        |part: &str| if part == "self" { own.to_lowercase() } else { spaced(part.replace(['(', ')'], " ").trim()) };
    let parts: Vec<String> = rest.split(", ").map(|part| word(part.trim_end_matches(')'))).collect();
    let said = match (name, &parts.iter().map(String::as_str).collect::<Vec<_>>()[..]) {
        ("fact", [fact]) => format!("it is true: {fact}"),
        ("mbuild", [who, "emotion", what]) => format!("{who} feels {what}"),
        ("mbuild", [who, "want", what]) => format!("{who} wants {what}"),
        ("mbuild", [who, "fear", what]) => format!("{who} fears {what}"),
        ("mbuild", [who, "lie", whom]) => format!("{who} is lying to {whom}"),
        ("mbuild", [who, "obstruct", whom]) => format!("{who} stands in {whom}'s way"),
        ("attend", [who, "display", what]) => format!("{who} shows {what}"),
        ("attend", [who, "gaze", "away"]) => format!("{who} is looking away"),
        ("attend", [who, "gaze", what]) => format!("{who} is looking at {what}"),
        ("speak", [who, act, whom]) => format!("{who} speaks to {whom} ({act})"),
        ("object", [thing, _, value]) => format!("the {thing} is {value}"),
        ("agent" | "mbuild", [who, what, value]) => format!("{who}'s {what} is {value}"),
        ("grasp", [who, _, thing]) => format!("{who} holds the {thing}"),
        ("atrans", [who, thing, whom]) if who == whom => format!("{who} takes the {thing}"),
        ("atrans", [who, thing, whom]) => format!("{who} gives {whom} the {thing}"),
        ("mtrans", [who, what, whom]) => format!("{who} has told {whom}: {what}"),
        ("ptrans", [who, what, "away"]) if who == what => format!("{who} goes away"),
        ("ptrans", [who, what, place]) if who == what => format!("{who} goes to {place}"),
        ("ptrans", [who, what, place]) => format!("{who} moves the {what} to {place}"),
        ("move", [who, "body", way]) => format!("{who} moves {way}"),
        ("ingest", [who, what, _]) => format!("{who} has some of the {what}"),
        ("expel", [who, what, _]) => format!("{who} lets out {what}"),
        ("propel", [who, how, what]) => format!("{who} does something to {what} ({how})"),
        (_, parts) => format!("{}: {}", spaced(name), parts.join(", ")),
    };
    let mut letters = said.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Without its figures and the names of its rules.
pub fn cause_in_words(cause: &str) -> String {
    static MEMORY: LazyLock<Regex> =
        LazyLock::new(|| crate::script::pattern(r"^emotion memory (\S+) \(distance [\d.]+\)"));
    static FIGURE: LazyLock<Regex> = LazyLock::new(|| crate::script::pattern(r" -?\d\.\d\d\b"));
    let remembered =
        MEMORY.replace(cause, |found: &regex::Captures| format!("a memory ({})", found[1].replace('-', " ")));
    let plain =
        remembered.replace("appraisal:", "what it means for them:").replace("settles a prospect", "ends the suspense");
    FIGURE.replace_all(&plain, "").into_owned()
}
