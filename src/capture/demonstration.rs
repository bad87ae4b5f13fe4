//! A take in which one figure does nothing but some gestures, on a bare set.

use crate::knowledge::{Bearing, Form, Grain, Knowledge, Part};
use crate::reading::ReaderKind;
use crate::storage::FORMAT;
use crate::take::{
    Cue, Engines, FLOOR, Furniture, Location, Mark, Performance, Performer, Seat, Set, StagedScene, TABLE_TOP, Take,
};
use crate::vocabulary::{BodyForm, Circumstances, Joint, Look, Millis, Skeleton};
use crate::voice::{CastVoice, VoiceEngine};
use bevy::math::{Vec3, vec3};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The name that its cues must give.
pub const DEMONSTRATOR: &str = "FIGURE";
/// The one model, a cube with sides of a metre, which is stretched into each piece of furniture.
const BLOCK: &str = "block";
const BLOCK_CENTIMETRES: f32 = 100.0;
/// In metres. The table's near edge is that far ahead of the hips.
const STOOL: Vec3 = vec3(0.42, 0.45, 0.36);
const BED: Vec3 = vec3(0.9, 0.45, 2.2);
const TABLE: Vec3 = vec3(1.2, 0.04, 0.7);
const TABLE_GAP_METRES: f32 = 0.3;
/// How far somebody lying is propped up from the level.
const PROPPED_RADIANS: f32 = 0.6;
const BLOCK_PAINT: &str = "#785c42";
/// The hips are this far above a seat, in metres.
const PADDING_METRES: f32 = 0.095;
/// The figure stays on for this long after its last cue.
const AFTERWARDS: Millis = Millis(2000);

/// One scene of it. The cues' times count from the scene's start.
pub struct Exercise {
    pub bearing: Bearing,
    pub cues: Vec<Cue>,
}

/// The figure is the one in the file `head`, or else is built from the look.
pub fn demonstration(look: &Look, head: Option<PathBuf>, exercises: &[Exercise], knowledge: &Knowledge) -> Take {
    let skeleton = Skeleton::of(look);
    let mut performance = Performance::default();
    let mut duration = Millis::ZERO;
    for (Exercise { bearing, cues }, number) in exercises.iter().zip(1..) {
        let end = cues.iter().map(|cue| cue.end).max().unwrap_or_default() + AFTERWARDS;
        let scenes = vec![staged(number, *bearing, &skeleton, end)];
        performance.append(&Performance { scenes, cues: cues.clone(), ..Performance::default() }, duration);
        duration += end;
    }
    let gestures = performance.cues.iter().filter_map(|cue| knowledge.gesture(cue.kind.gesture()?));
    let cube = Part {
        form: Form::Box,
        size: Vec3::splat(BLOCK_CENTIMETRES).into(),
        at: (0.0, BLOCK_CENTIMETRES / 2.0, 0.0),
        turn: (0.0, 0.0, 0.0),
        paint: BLOCK_PAINT.into(),
        rows: Vec::new(),
        mirrored: false,
        strays: (0.0, 0.0, 0.0),
        shrinks: 0.0,
        glows: false,
        grain: Grain::Plain,
        foot: None,
        rounds: 0.0,
        tapers: 0.0,
        lumps: 0.0,
    };
    let performer = Performer {
        name: DEMONSTRATOR.into(),
        actor: String::new(),
        look: look.clone(),
        head,
        body: BodyForm::Full,
        voice: CastVoice::default(),
        aliases: Vec::new(),
        ages: Vec::new(),
        changes: Default::default(),
    };
    Take {
        format: FORMAT,
        title: String::new(),
        seed: look.seed.unwrap_or_default(),
        duration,
        engines: Engines { voice: VoiceEngine::None, reader: ReaderKind::Keywords },
        cast: vec![performer],
        gestures: gestures.map(|gesture| (gesture.name.clone(), gesture.clone())).collect(),
        performance,
        clips: BTreeMap::new(),
        models: BTreeMap::from([(BLOCK.into(), vec![cube])]),
        visemes: Vec::new(),
    }
}

fn block(base: Vec3, size: Vec3) -> Furniture {
    let size = size.to_array();
    Furniture { name: BLOCK.into(), position: base.into(), size, stretch: Some(size), ..Furniture::default() }
}

/// The hips are over the origin, and face the camera.
fn staged(number: usize, bearing: Bearing, skeleton: &Skeleton, end: Millis) -> StagedScene {
    let floor = Vec3::Y * FLOOR;
    let hips_to_eyes = -skeleton[Joint::Hips];
    let seat_top = floor + Vec3::Y * STOOL.y;
    let seated_hips = seat_top + Vec3::Y * PADDING_METRES;
    let (eyes, furniture) = match bearing {
        Bearing::Standing => (hips_to_eyes.with_y(FLOOR + skeleton.eye_height()), Vec::new()),
        Bearing::Sitting => (seated_hips + hips_to_eyes, vec![block(floor, STOOL)]),
        Bearing::AtTable => {
            let underside = vec3(0.0, TABLE_TOP - TABLE.y, TABLE_GAP_METRES + TABLE.z / 2.0);
            let table = Furniture { surface: true, ..block(underside, TABLE) };
            (seated_hips + hips_to_eyes, vec![block(floor, STOOL), table])
        }
        Bearing::Lying => {
            let (up, back) = PROPPED_RADIANS.sin_cos();
            (seated_hips + vec3(0.0, up, -back) * hips_to_eyes.length(), vec![block(floor, BED)])
        }
    };
    let standing = bearing == Bearing::Standing;
    let lying = bearing == Bearing::Lying;
    let seat =
        (!standing).then_some(Seat { position: seat_top.into(), furniture: Some(0), legs_up: lying, kneeling: false });
    let opening = Location { position: eyes.into(), standing, lying, seat, ..Location::default() };
    StagedScene {
        scene: number,
        heading: String::new(),
        start: Millis::ZERO,
        end,
        circumstances: Circumstances::default(),
        set: Set { kind: "studio".into(), furniture, ..Set::default() },
        marks: vec![Mark { actor: DEMONSTRATOR.into(), opening, seen: vec![(Millis::ZERO, end)], moves: Vec::new() }],
        props: Vec::new(),
        touches: Vec::new(),
        attire: Vec::new(),
    }
}
