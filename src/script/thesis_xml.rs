//! The XML script of the thesis's appendix A: an analysis record, then script units.

use super::Character;
use super::draft::Draft;
use super::speech::cue_name;
use super::xml::text_within;
use crate::vocabulary::{Act, Emotion, Sex, VariantArray, Weights, bounded, suggestion};
use roxmltree::Node;

pub fn read(root: Node, draft: &mut Draft) {
    draft.setting("title", root.attribute("title").unwrap_or(""), root.range());
    for analysis in named(root, "analysis") {
        for (attribute, value, _, entry) in entries(analysis) {
            match (attribute.as_str(), value.as_str()) {
                ("time", "past" | "present" | "future") => {}
                (_, "quarreling" | "quarrelling") => draft.setting("theme", "quarrel", entry.range()),
                _ => draft.setting(&attribute, value.trim_end_matches(" place"), entry.range()),
            }
        }
        for character in named(analysis, "character") {
            read_character(character, draft);
        }
    }
    for unit in root.descendants().filter(|node| node.has_tag_name("scriptunit")) {
        let field = |name| named(unit, name).map(text_within).collect::<Vec<_>>().join(" ");
        let actor = field("actor");
        let target = field("target");
        if !target.trim().is_empty() && unit.attribute("type").is_none_or(|kind| kind.eq_ignore_ascii_case("speak")) {
            draft.describe(&target, Character::default());
        }
        let kind = unit.attribute("type").unwrap_or("speak");
        if !kind.eq_ignore_ascii_case("speak") {
            draft.describe(&actor, Character::default());
            draft.action(&format!("{} {kind}s {}.", actor.to_uppercase(), target.to_uppercase()), unit.range());
        }
        if kind.eq_ignore_ascii_case("speak") || !field("text").trim().is_empty() {
            let mut acts = Weights::<Act>::default();
            for (_, tag, weight, entry) in entries(unit) {
                match tag.replace(' ', "_").parse() {
                    Ok(act) => acts.set(act, weight),
                    Err(_) => draft.warn(
                        entry.range(),
                        format!("`{tag}` is not a dialogue act"),
                        suggestion(&tag, Act::VARIANTS),
                    ),
                }
            }
            if let Some(speech) = draft.speech(&actor, &field("text"), false, unit.range()) {
                speech.notes.acts = acts.above(0.01).or(&speech.notes.acts);
                speech.notes.to.extend((!target.trim().is_empty()).then(|| cue_name(&target)));
            }
        }
    }
}

fn named<'a, 'b>(parent: Node<'a, 'b>, name: &'static str) -> impl Iterator<Item = Node<'a, 'b>> {
    parent.children().filter(move |node| node.has_tag_name(name))
}

/// Each entry's attribute, class and degree.
fn entries<'a, 'b>(parent: Node<'a, 'b>) -> impl Iterator<Item = (String, String, f32, Node<'a, 'b>)> {
    named(parent, "attribute").flat_map(|attribute| {
        named(attribute, "entry").map(move |entry| {
            let degree = entry.attribute("value").and_then(|value| value.trim().parse::<f32>().ok()).unwrap_or(1.0);
            let lower = |text: Option<&str>| text.unwrap_or("").trim().to_lowercase();
            (lower(attribute.attribute("name")), lower(Some(&text_within(entry))), bounded(degree, 0.0, 1.0), entry)
        })
    })
}

fn read_character(node: Node, draft: &mut Draft) {
    let mut character = Character::default();
    let mut classes: Vec<_> = entries(node).collect();
    // The likeliest sex and age come last, and so stand.
    classes.sort_by(|(_, _, degree, _), (_, _, other, _)| degree.total_cmp(other));
    for (attribute, value, degree, entry) in classes {
        match (attribute.as_str(), value.as_str()) {
            ("personality", name) if let Ok(factor) = name.parse() => character.personality.set(factor, degree),
            ("gender", "woman") => character.look.sex = Some(Sex::Female),
            ("gender", "man") => character.look.sex = Some(Sex::Male),
            ("age", "child") => character.look.age = Some(9.0),
            ("age", "teenager") => character.look.age = Some(15.0),
            ("age", "adult") => character.look.age = Some(36.0),
            ("age", "elder") => character.look.age = Some(72.0),
            ("emotional state", "happiness") => character.feels.set(Emotion::Joy, degree),
            ("emotional state", "sadness") => character.feels.set(Emotion::Distress, degree),
            ("emotional state", "disgust") => character.feels.set(Emotion::Reproach, degree),
            ("emotional state", name) if let Ok(emotion) = name.parse() => character.feels.set(emotion, degree),
            _ => draft.warn(entry.range(), format!("`{value}` is passed over as {attribute}"), "see docs/formats.md"),
        }
    }
    match node.attribute("name").filter(|name| !name.trim().is_empty()) {
        Some(name) => draft.describe(name, character),
        None => draft.fail(node.range(), "this character has no name", "add name='…'"),
    }
}
