//! Blocking: builds a scene's set, puts the cast and the props on it, and finds each actor's way about it.
//!
//! It is plain functions over the take's `StagedScene`, which the rehearsal and the BML realiser both call.

mod doors;
mod edges;
mod fittings;
mod furnishing;
mod heights;
mod journeys;
mod light;
mod meetings;
mod opening;
mod paths;
mod row;
mod seats;
mod space;
mod standing;
mod things;
mod tops;
mod traffic;

pub use doors::swing_the_door;
pub use journeys::Goal;
pub use meetings::Touchable;
pub use seats::Stature;
pub use space::opened;
pub use tops::Top;

use crate::knowledge::Knowledge;
use crate::reading::SceneReading;
use crate::take::{Block, Cue, CueKind, Motion, StagedScene};
use crate::vocabulary::Millis;
use bevy::math::{Vec2, Vec3};
use bevy::prelude::Resource;
use seats::Berth;
use std::collections::BTreeMap;

/// What blocking needs to know beyond the scene itself.
pub struct Troupe<'a> {
    pub knowledge: &'a Knowledge,
    pub seed: u64,
    pub statures: BTreeMap<String, Stature>,
    /// How much one character likes another, from −1 to 1.
    pub liking: &'a dyn Fn(&String, &String) -> f32,
    /// Somebody has nothing below the chest, so all play behind a counter that hides it.
    pub has_busts: bool,
}

/// What is known of a set beyond what the take records: how it can be used, and by people of what size.
#[derive(Resource, Default)]
pub struct Floorplan {
    berths: Vec<Berth>,
    /// For each piece of the set's furniture.
    uses: Vec<Usage>,
    statures: BTreeMap<String, Stature>,
    /// The x and z about which people gather on their feet.
    gathering: Vec2,
    /// The tops that things can be put on.
    surfaces: Vec<Block>,
    is_a_row: bool,
    floor: paths::FloorCache,
}

/// What a piece of furniture is to the script and the actors.
struct Usage {
    words: Vec<String>,
    /// Where somebody stands to serve from it.
    behind: Option<Vec2>,
    /// What a thing lies on that is put on it or in it.
    top: Block,
    /// Where a hand works it, and where the feet are of somebody who has climbed it.
    works_at: Option<Vec3>,
    climbed_to: Option<Vec3>,
}

pub struct Blocked {
    pub staged: StagedScene,
    pub floorplan: Floorplan,
}

/// Sets a scene. It lasts, and those in it are seen, until `open_end`.
pub fn block(scene: &SceneReading, troupe: &Troupe, open_end: Millis) -> Blocked {
    let (set, mut floorplan) = furnishing::furnish(scene, troupe);
    floorplan.statures = troupe.statures.clone();
    floorplan.surfaces = set.surfaces().collect();
    let mut staged = StagedScene {
        scene: scene.number,
        heading: scene.heading.clone(),
        start: Millis::ZERO,
        end: open_end,
        circumstances: scene.circumstances,
        set,
        marks: Vec::new(),
        props: Vec::new(),
        touches: Vec::new(),
        attire: Vec::new(),
    };
    opening::place_cast(scene, troupe, &floorplan, &mut staged);
    if let Some(viewer) = &scene.viewer {
        opening::place_viewer(viewer, &mut staged);
    }
    things::place_props(scene, troupe.knowledge, &floorplan, &mut staged);
    Blocked { staged, floorplan }
}

/// A cue on the `body` channel for each move.
pub fn body_cues(staged: &StagedScene) -> Vec<Cue> {
    let mut cues = Vec::new();
    for mark in &staged.marks {
        for moved in &mark.moves {
            let is_walk = moved.motion == Motion::Walk;
            let name = match moved.motion {
                _ if is_walk && mark.seen.iter().any(|(from, _)| *from == moved.start && *from > staged.start) => {
                    "enter"
                }
                _ if is_walk && mark.seen.iter().any(|(_, to)| *to == moved.end) => "exit",
                _ if moved.to.is_kneeling() => "kneel",
                motion => motion.into(),
            };
            cues.push(Cue::new(&mark.actor, CueKind::Body(name.to_owned()), moved.start, moved.end));
        }
    }
    cues
}
