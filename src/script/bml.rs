//! BML 1.0: behaviours, and the constraints between their sync points.

use super::draft::Draft;
use super::speech::cue_name;
use super::speech::read_speech;
use super::{Behaviour, Character, Conduct, Instant, Point, Score, Tie, VIEWER};
use roxmltree::Node;
use std::collections::BTreeMap;

const BEHAVIOUR_LIMIT: usize = 20_000;
/// The standard's sync points, and how far into a behaviour each lies.
const POINTS: [(&str, f32); 8] = [
    ("start", 0.0),
    ("ready", 0.2),
    ("attackPeak", 0.2),
    ("strokeStart", 0.3),
    ("stroke", 0.5),
    ("strokeEnd", 0.7),
    ("relax", 0.8),
    ("end", 1.0),
];
/// What a gesture is taken to last, for whatever is timed by it.
const GESTURE_SECONDS: f32 = 1.5;

struct BmlReader<'a, 'b> {
    draft: &'a mut Draft,
    score: Score,
    /// Each behaviour's index and sync marks, by its id.
    named: BTreeMap<&'b str, (usize, BTreeMap<&'b str, usize>)>,
}

pub fn read(root: Node, draft: &mut Draft) {
    draft.heading(root.attribute("id").unwrap_or("BML"), root.range());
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
        for (name, share) in POINTS.into_iter().filter(|(name, _)| node.has_attribute(*name)) {
            let own = Instant { of: Some((index, Point::Share(share))), offset: 0.0 };
            let other = reader.instant(*node, name);
            reader.tie(*node, other, Some(own), true);
        }
    }
    for node in constraints.into_iter().flat_map(self::elements) {
        reader.constraint(node);
    }
    reader.draft.follow(reader.score);
}

fn elements<'a, 'b>(parent: Node<'a, 'b>) -> impl Iterator<Item = Node<'a, 'b>> {
    parent.children().filter(Node::is_element)
}

fn is(node: Node, name: &str) -> bool {
    node.tag_name().name() == name
}

fn number(node: Node, name: &str, usual: f32, most: f32) -> f32 {
    let written = node.attribute(name).and_then(|value| value.trim().parse::<f32>().ok());
    written.filter(|value| value.is_finite()).unwrap_or(usual).clamp(0.0, most)
}

/// The clip that an element names, and its strength.
fn clip(node: Node, usual_amount: f32) -> Option<(String, f32)> {
    let by_word = node.attribute("lexeme").or(node.attribute("name")).map(|word| word.trim().to_lowercase());
    let by_unit = node.attribute("au").map(|unit| format!("au{}", unit.trim()));
    Some((by_word.or(by_unit)?, number(node, "amount", usual_amount, 1.0)))
}

fn look(node: Node) -> Conduct {
    let direction = node.attribute("offsetDirection").unwrap_or("RIGHT");
    let angle = number(node, "offsetAngle", 0.0, 60.0);
    let towards = |plus, minus| angle * (f32::from(direction.contains(plus)) - f32::from(direction.contains(minus)));
    let target = node.attribute("target").unwrap_or(VIEWER[0]);
    Conduct::Look(target.trim().to_owned(), (towards("LEFT", "RIGHT"), towards("UP", "DOWN")))
}

impl<'b> BmlReader<'_, 'b> {
    fn behaviour(&mut self, node: Node<'b, '_>) {
        let actor = cue_name(node.ancestors().find_map(|node| node.attribute("characterId")).unwrap_or(""));
        let actor = if actor.is_empty() { "ACTOR".to_owned() } else { actor };
        let element = node.tag_name().name();
        let mut marks = BTreeMap::new();
        self.draft.describe(&actor, Character::default());
        let conduct = match element {
            "speech" => self.speech(node, &actor, &mut marks),
            "faceLexeme" | "faceFacs" | "clip" => Conduct::Play(clip(node, 0.5).into_iter().collect(), 1),
            "face" | "faceShift" => {
                let whole = number(node, "amount", 1.0, 1.0);
                let parts = elements(node).filter_map(|part| clip(part, 0.5));
                Conduct::Play(parts.map(|(name, amount)| (name, amount * whole)).collect(), 1)
            }
            "head" => Conduct::Play(
                clip(node, 1.0).into_iter().collect(),
                number(node, "repetition", 1.0, 50.0).max(1.0) as u32,
            ),
            "gaze" | "gazeShift" | "headDirectionShift" => look(node),
            "wait" => Conduct::Wait(number(node, "duration", number(node, "maxWait", 1.0, 3600.0), 3600.0)),
            "pointing" => {
                self.draft.warn(node.range(), "a bust cannot play <pointing>", "it looks at the target instead");
                look(node)
            }
            _ => {
                self.draft.warn(node.range(), format!("a bust cannot play <{element}>"), "only its timing is kept");
                Conduct::Wait(GESTURE_SECONDS)
            }
        };
        if let Some(id) = node.attribute("id")
            && self.named.insert(id, (self.score.behaviours.len(), marks)).is_some()
        {
            self.draft.fail(node.range(), format!("two behaviours have the id `{id}`"), "give each its own");
        }
        self.score.behaviours.push(Behaviour { actor, conduct, lasts: element.ends_with("Shift"), span: node.range() });
    }

    fn speech(&mut self, node: Node<'b, '_>, actor: &str, marks: &mut BTreeMap<&'b str, usize>) -> Conduct {
        let mut text = String::new();
        for part in elements(node).filter(|part| is(*part, "text")).flat_map(|text| text.descendants()) {
            match part.attribute("id").filter(|_| is(part, "sync")) {
                Some(id) => {
                    let (so_far, _) = read_speech(&text);
                    marks.extend([(id, so_far.words.len())]);
                }
                None => text += part.text().filter(|_| part.is_text()).unwrap_or(""),
            }
        }
        let said = self.draft.speech(actor, &text, false, node.range());
        said.map_or(Conduct::Wait(0.0), |speech| Conduct::Say(speech.number))
    }

    /// `2.5`, `speech1:end`, or `bml1:speech1:mark + 0.5`.
    fn instant(&mut self, node: Node, attribute: &str) -> Option<Instant> {
        let written = node.attribute(attribute).unwrap_or("").replace(char::is_whitespace, "");
        let seconds = |text: &str| text.parse::<f64>().ok().filter(|seconds| seconds.abs() <= 36_000.0);
        let found = seconds(&written).map(|offset| Instant { of: None, offset }).or_else(|| {
            let (owner, point) = written.rsplit_once(':')?;
            let shifted = point.rfind(['+', '-']).and_then(|at| Some((&point[..at], seconds(&point[at..])?)));
            let (point, offset) = shifted.unwrap_or((point, 0.0));
            let (index, marks) = self.named.get(owner.rsplit(':').next()?)?;
            let standard = POINTS.iter().find(|(name, _)| *name == point).map(|(_, share)| Point::Share(*share));
            Some(Instant { of: Some((*index, marks.get(point).map(|word| Point::Word(*word)).or(standard)?)), offset })
        });
        if found.is_none() {
            let advice = "write seconds, or ID:POINT of a behaviour in this block; this constraint is passed over";
            self.draft.warn(node.range(), format!("`{written}` is not a sync point"), advice);
        }
        found
    }

    fn tie(&mut self, node: Node, earlier: Option<Instant>, later: Option<Instant>, together: bool) {
        let tie = |(earlier, later)| Tie { earlier, later, together, span: node.range() };
        self.score.ties.extend(earlier.zip(later).map(tie));
    }

    fn constraint(&mut self, node: Node) {
        let mut points: Vec<_> = elements(node).map(|sync| self.instant(sync, "ref")).collect();
        let together = is(node, "synchronize");
        let fixed = if together { points.pop().flatten() } else { self.instant(node, "ref") };
        for point in points {
            let (earlier, later) = if is(node, "before") { (point, fixed) } else { (fixed, point) };
            self.tie(node, earlier, later, together);
        }
    }
}
