//! BML 1.0: behaviours, and the constraints between their sync points.

mod conduct;
mod values;

use super::draft::Draft;
use super::speech::{cue_name, read_speech};
use super::{Behaviour, Character, Conduct, Instant, Point, Score, Tie};
use crate::vocabulary::{Millis, SyncPoint, VariantArray};
use conduct::Element;
use roxmltree::Node;
use std::collections::BTreeMap;
use values::{attribute, seconds, sync_point};

const BEHAVIOUR_LIMIT: usize = 20_000;
const TIE_LIMIT: usize = 200_000;
/// Begins a note that stands for a `<sync>` while a speech is read. XML cannot hold it.
const MARK: char = '\u{3}';

struct BmlReader<'a, 'b> {
    draft: &'a mut Draft,
    score: Score,
    /// Each behaviour's index and sync marks, by its id.
    named: BTreeMap<&'b str, (usize, BTreeMap<String, usize>)>,
}

pub fn read(root: Node, draft: &mut Draft) {
    draft.heading(
        root.attribute("id").filter(|id| id.starts_with(char::is_alphanumeric)).unwrap_or("BML"),
        root.range(),
    );
    let mut reader = BmlReader { draft, score: Score::default(), named: BTreeMap::new() };
    let elements =
        elements(root).flat_map(|node| if is(node, "required") { elements(node).collect() } else { vec![node] });
    let (constraints, behaviours): (Vec<Node>, Vec<Node>) = elements.partition(|node| is(*node, "constraint"));
    if !(1..=BEHAVIOUR_LIMIT).contains(&behaviours.len()) {
        let message = format!("this block has {} behaviours", behaviours.len());
        return reader.draft.fail(root.range(), message, format!("give it from 1 to {BEHAVIOUR_LIMIT}"));
    }
    for node in &behaviours {
        reader.behaviour(*node);
    }
    for (index, node) in behaviours.iter().enumerate() {
        for &point in SyncPoint::VARIANTS {
            let Some(written) = attribute(*node, point.attribute()) else { continue };
            let own = Instant { of: Some((index, Point::Standard(point))), offset: 0.0 };
            let other = reader.instant(*node, written, Some(index));
            reader.tie(*node, other, Some(own), true);
        }
    }
    for node in constraints.into_iter().flat_map(self::elements) {
        reader.constraint(node);
    }
    if reader.score.ties.len() > TIE_LIMIT {
        let message = format!("this block has over {TIE_LIMIT} constraints");
        return reader.draft.fail(root.range(), message, "split it in several");
    }
    reader.draft.follow(reader.score);
}

fn elements<'a, 'b>(parent: Node<'a, 'b>) -> impl Iterator<Item = Node<'a, 'b>> {
    parent.children().filter(Node::is_element)
}

fn is(node: Node, name: &str) -> bool {
    node.tag_name().name() == name
}

impl<'b> BmlReader<'_, 'b> {
    fn behaviour(&mut self, node: Node<'b, '_>) {
        let actor = cue_name(node.ancestors().find_map(|node| attribute(node, "characterId")).unwrap_or(""));
        let actor = if actor.is_empty() { "ACTOR".to_owned() } else { actor };
        let element = node.tag_name().name();
        let mut marks = BTreeMap::new();
        self.draft.describe(&actor, Character::default());
        let conduct = match element {
            "speech" => self.speech(node, &actor, &mut marks),
            _ => Element::new(node, self.draft).conduct(),
        };
        if let Some(id) = node.attribute("id")
            && self.named.insert(id, (self.score.behaviours.len(), marks)).is_some()
        {
            self.draft.fail(node.range(), format!("two behaviours have the id `{id}`"), "give each its own");
        }
        self.score.behaviours.push(Behaviour { actor, conduct, lasts: element.ends_with("Shift"), span: node.range() });
    }

    fn speech(&mut self, node: Node<'b, '_>, actor: &str, marks: &mut BTreeMap<String, usize>) -> Conduct {
        Element::new(node, self.draft).finish();
        let mut text = String::new();
        let mut marked = String::new();
        for part in elements(node).filter(|part| is(*part, "text")).flat_map(|text| text.descendants()) {
            if let Some(words) = part.text().filter(|_| part.is_text()) {
                text += words;
                marked += words;
            } else if let Some(id) = part.attribute("id").filter(|_| is(part, "sync")) {
                marked += &format!("[[{MARK}{id}]]");
            }
        }
        let (_, notes) = read_speech(&marked);
        marks.extend(notes.into_iter().filter_map(|(word, note)| Some((note.strip_prefix(MARK)?.to_owned(), word))));
        let said = self.draft.speech(actor, &text, false, node.range());
        said.map_or(Conduct::Wait(Millis::ZERO), |speech| Conduct::Say(speech.number))
    }

    fn reference(&mut self, node: Node) -> Option<Instant> {
        self.instant(node, attribute(node, "ref").unwrap_or(""), None)
    }

    /// `2.5`, `speech1:end`, `bml1:speech1:mark + 0.5`, or `start + 2` of the behaviour `own`.
    fn instant(&mut self, node: Node, written: &str, own: Option<usize>) -> Option<Instant> {
        let written = written.replace(char::is_whitespace, "");
        let with_offset = || {
            let (place, offset) = written.split_at(written.rfind(['+', '-'])?);
            Some(Instant { of: Some(self.point(place, own)?), offset: seconds(offset)? })
        };
        let found = seconds(&written)
            .map(|offset| Instant { of: None, offset })
            .or_else(|| self.point(&written, own).map(|point| Instant { of: Some(point), offset: 0.0 }))
            .or_else(with_offset);
        if found.is_none() {
            let advice = "write seconds, or ID:POINT of a behaviour in this block; this constraint is passed over";
            self.draft.warn(node.range(), format!("`{written}` is not a sync point"), advice);
        }
        found
    }

    fn point(&self, written: &str, own: Option<usize>) -> Option<(usize, Point)> {
        let Some((owner, point)) = written.rsplit_once(':') else {
            return own.zip(sync_point(written).map(Point::Standard));
        };
        let (index, marks) = self.named.get(owner.rsplit(':').next()?)?;
        let word = marks.get(point).map(|word| Point::Word(*word));
        Some((*index, word.or(sync_point(point).map(Point::Standard))?))
    }

    fn tie(&mut self, node: Node, earlier: Option<Instant>, later: Option<Instant>, together: bool) {
        let tie = |(earlier, later)| Tie { earlier, later, together, span: node.range() };
        self.score.ties.extend(earlier.zip(later).map(tie));
    }

    fn constraint(&mut self, node: Node) {
        let mut points: Vec<_> = elements(node).map(|sync| self.reference(sync)).collect();
        let together = is(node, "synchronize");
        let fixed = if together { points.pop().flatten() } else { self.reference(node) };
        for point in points {
            let (earlier, later) = if is(node, "before") { (point, fixed) } else { (fixed, point) };
            self.tie(node, earlier, later, together);
        }
    }
}
