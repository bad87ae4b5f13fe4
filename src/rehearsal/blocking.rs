//! Places the cast for conversation, and the props before them.

use super::Company;
use crate::mind::OPEN;
use crate::reading::SceneReading;
use crate::take::{Mark, PlacedProp, StagedScene, TABLE_TOP};
use crate::vocabulary::*;

/// Metres from one head to the next.
const SPACING: f32 = 0.57;
/// More than this many sit in two rows.
const ROW: usize = 6;

pub fn stage(scene: &SceneReading, company: &Company) -> StagedScene {
    let seen: Vec<&String> = scene.company.iter().filter(|name| !scene.unseen.contains(*name)).collect();
    let front = if seen.len() > ROW { seen.len().div_ceil(2).min(ROW) } else { seen.len() };
    let mark = |name: &String| {
        let Some(index) = seen.iter().position(|other| *other == name) else {
            return Mark { actor: name.clone(), position: [1.6, 0.0, 2.2], facing: -140.0, seen: Vec::new() };
        };
        let (row, seat) = (index / front, index % front);
        // An arc that opens towards the camera, so that everybody can see the others and be seen.
        let across = seat as f32 - (front - 1) as f32 / 2.0 + if row % 2 == 1 { 0.5 } else { 0.0 };
        let x = across * if front == 2 { 0.72 } else { SPACING };
        let turn = if front == 2 { across * 62.0 } else { (across * 27.0).clamp(-48.0, 48.0) };
        let z = if front == 2 { 0.0 } else { 0.13 * across.abs().powf(1.5) - 0.13 } - 0.7 * row as f32;
        let (age, sex) = company.reading.part(name).map_or((30.0, Sex::Male), |part| (part.age, part.sex));
        let y = 0.13 * row as f32 - 0.1 * ease(17.0, 6.0, age) - if sex == Sex::Female { 0.025 } else { 0.0 };
        let from = if scene.latecomers.contains(name) { Vec::new() } else { vec![(Millis::ZERO, OPEN)] };
        Mark { actor: name.clone(), position: [rounded(x), rounded(y), rounded(z)], facing: -turn, seen: from }
    };
    let marks: Vec<Mark> = scene.company.iter().map(mark).collect();
    let mut props: Vec<PlacedProp> = Vec::new();
    for prop in &scene.props {
        let Some(object) = company.knowledge.object(&prop.object) else { continue };
        let holder = prop
            .holder
            .as_ref()
            .and_then(|name| marks.iter().find(|mark| mark.actor == *name && !scene.unseen.contains(name)));
        let wanted =
            holder.map_or(0.0, |mark| if mark.position[0].abs() < 0.1 { 0.24 } else { mark.position[0] * 0.45 });
        let is_free = |x: &f32| props.iter().all(|other| (other.position[0] - x).abs() > 0.17);
        let x = (0..60)
            .map(|step| wanted + 0.06 * (step / 2) as f32 * if step % 2 == 0 { 1.0 } else { -1.0 })
            .find(is_free)
            .unwrap_or(wanted);
        let beside = marks
            .iter()
            .filter(|mark| (mark.position[0] - x).abs() < 0.45 && mark.position[2] < 1.0)
            .map(|mark| mark.position[2])
            .fold(-0.1, f32::max);
        // What has no model, such as a door, is off to one side.
        let position =
            if object.model.is_empty() { [-2.4, 0.0, 1.4] } else { [rounded(x), TABLE_TOP, rounded(beside + 0.27)] };
        let state = prop.attributes.get("state").or(object.attributes.get("state")).cloned().unwrap_or_default();
        props.push(PlacedProp {
            object: object.name.clone(),
            position,
            model: object.model.clone(),
            states: vec![(Millis::ZERO, state)],
        });
    }
    StagedScene {
        scene: scene.number,
        heading: scene.heading.clone(),
        start: Millis::ZERO,
        end: OPEN,
        circumstances: scene.circumstances,
        marks,
        props,
    }
}
