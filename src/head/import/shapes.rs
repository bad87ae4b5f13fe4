//! Works out what drives each morph target: ARKit's names in any spelling, then other conventions.

use super::file::{File, index, list};
use crate::knowledge::Knowledge;
use crate::vocabulary::*;
use std::collections::{BTreeMap, BTreeSet};

/// A name as it is compared.
pub fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// `blendShape1.eyeBlink_L` is `eyeBlinkLeft`. A name with no side stands for both.
fn arkit(name: &str) -> Vec<Control> {
    let name = key(name);
    let is = |control: &Control, sides: [(&str, &str); 2]| {
        name.ends_with(&sides.iter().fold(key(&control.to_string()), |key, (long, short)| {
            key.strip_suffix(long).map_or(key.clone(), |stem| format!("{stem}{short}"))
        }))
    };
    let spellings = [[("left", "left"), ("right", "right")], [("left", "l"), ("right", "r")]];
    let all = || Control::shapes().iter().chain([&Control::Pupil]);
    if let Some(control) = spellings.iter().find_map(|sides| all().find(|control| is(control, *sides))) {
        return vec![*control];
    }
    // Some rigs split in two what ARKit has whole.
    let is_half = |whole: &Control| {
        ["left", "right", "l", "r"].iter().any(|side| name.ends_with(&(key(&whole.to_string()) + side)))
    };
    if let Some(whole) = [Control::BrowInnerUp, Control::CheekPuff].into_iter().find(is_half) {
        return vec![whole];
    }
    all()
        .filter(|control| {
            control.to_string().chars().filter(char::is_ascii_uppercase).count() > 1
                && is(control, [("left", ""), ("right", "")])
        })
        .copied()
        .collect()
}

/// What each of each mesh's targets follows.
#[derive(Default)]
pub struct Drivers {
    pub follows: BTreeMap<(usize, usize), Vec<(Control, f32)>>,
    pub names: BTreeMap<(usize, usize), String>,
    pub found: BTreeSet<Control>,
    /// Shapes that other targets stand in for, with those targets' names.
    pub stand_ins: Vec<(Control, String)>,
}

/// A VRM's expressions: each one's name as `vrm:NAME`, a target that it moves, and how far.
fn vrm_expressions(file: &File) -> Vec<(String, (usize, usize), f32)> {
    let (extensions, mut bound) = (&file.json["extensions"], Vec::new());
    for group in list(&extensions["VRM"]["blendShapeMaster"]["blendShapeGroups"]) {
        let name =
            group["presetName"].as_str().filter(|name| *name != "unknown").or(group["name"].as_str()).unwrap_or("");
        let binds = list(&group["binds"]).iter().filter_map(|bind| {
            Some((index(&bind["mesh"]).zip(index(&bind["index"]))?, bind["weight"].as_f64()? / 100.0))
        });
        bound.extend(binds.map(|(target, weight)| (format!("vrm:{name}"), target, weight as f32)));
    }
    for (name, expression) in
        ["preset", "custom"].iter().filter_map(|kind| extensions["VRMC_vrm"]["expressions"][kind].as_object()).flatten()
    {
        let mesh = |bind: &serde_json::Value| index(&file.item("nodes", &bind["node"]).ok()?["mesh"]);
        let binds = list(&expression["morphTargetBinds"])
            .iter()
            .filter_map(|bind| Some((mesh(bind).zip(index(&bind["index"]))?, bind["weight"].as_f64()?)));
        bound.extend(binds.map(|(target, weight)| (format!("vrm:{name}"), target, weight as f32)));
    }
    bound
}

fn moves(file: &File, (mesh, target): (usize, usize)) -> bool {
    let is_zero = |bound: &serde_json::Value| super::file::numbers(bound) == Some([0.0; 3]);
    let accessors = list(&file.json["meshes"][mesh]["primitives"])
        .iter()
        .map(|primitive| &primitive["targets"][target]["POSITION"]);
    accessors
        .filter_map(|which| file.item("accessors", which).ok())
        .any(|accessor| !is_zero(&accessor["min"]) || !is_zero(&accessor["max"]))
}

impl Drivers {
    pub fn find(file: &File, knowledge: &Knowledge) -> Self {
        let mut drivers = Self::default();
        for (mesh, about) in list(&file.json["meshes"]).iter().enumerate() {
            let names = [&about["extras"]["targetNames"], &about["primitives"][0]["extras"]["targetNames"]].map(list);
            let named = names.into_iter().find(|names| !names.is_empty()).unwrap_or_default().iter().enumerate();
            drivers.names.extend(named.filter_map(|(target, name)| Some(((mesh, target), name.as_str()?.to_owned()))));
        }
        let mut candidates: Vec<_> = drivers.names.iter().map(|(target, name)| (name.clone(), *target, 1.0)).collect();
        // Converters leave shapes that move nothing. Others should stand in for those.
        let alive: BTreeSet<String> = candidates
            .iter()
            .filter(|(_, target, _)| moves(file, *target))
            .map(|candidate| candidate.0.clone())
            .collect();
        candidates.retain(|(name, ..)| alive.contains(name));
        let own_names = candidates.len();
        candidates.extend(vrm_expressions(file));
        // A head that has each side of a shape may have the pair as well, which must not double it.
        for single in [true, false] {
            for (place, (name, target, weight)) in candidates.iter().enumerate() {
                let controls = arkit(name);
                let is_taken = |control: &Control| {
                    drivers.follows.iter().any(|(other, follows)| {
                        (other.0 == target.0 || place >= own_names)
                            && drivers.names.get(other) != Some(name)
                            && follows.iter().any(|follow| follow.0 == *control)
                    })
                };
                if !controls.is_empty() && (controls.len() == 1) == single && !controls.iter().any(is_taken) {
                    drivers.follows.insert(
                        *target,
                        controls.iter().map(|control| (*control, weight / controls.len() as f32)).collect(),
                    );
                    drivers.found.extend(controls);
                }
            }
        }
        let keys: Vec<String> = candidates.iter().map(|candidate| key(&candidate.0)).collect();
        for mapping in knowledge.shape_names.iter().filter(|mapping| !drivers.found.contains(&mapping.stands_for)) {
            let fits = |wanted: &str, name: &str| name == wanted || wanted.len() > 6 && name.ends_with(wanted);
            let Some(wanted) =
                mapping.names.iter().map(|name| key(name)).find(|wanted| keys.iter().any(|name| fits(wanted, name)))
            else {
                continue;
            };
            if drivers.stand_ins.iter().any(|(control, _)| *control == mapping.stands_for) {
                continue;
            }
            let follows =
                if mapping.follows.0.is_empty() { vec![(mapping.stands_for, 1.0)] } else { mapping.follows.0.clone() };
            let matching: Vec<_> = candidates
                .iter()
                .zip(&keys)
                .filter(|(_, name)| {
                    fits(&wanted, name) || mapping.together && mapping.names.iter().any(|also| fits(&key(also), name))
                })
                .map(|(candidate, _)| candidate)
                .collect();
            for (_, target, weight) in &matching {
                drivers
                    .follows
                    .entry(*target)
                    .or_default()
                    .extend(follows.iter().map(|(control, factor)| (*control, factor * weight)));
            }
            drivers.stand_ins.push((mapping.stands_for, matching[0].0.clone()));
        }
        drivers
    }
}
