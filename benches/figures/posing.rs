//! Whole bodies through the shipped scenes, or those in the folder `SCENES`: how fast they are posed, and how well.

#[path = "../../tests/greenroom/movement/faults.rs"]
mod faults;

use crate::scratch::{Scratch, figure};
use anyhow::Result;
use faults::{FRAME_SECONDS, Footprints, TOLERANCE_METRES, beyond_limits, hands_inside, jumps};
use greenroom::internal::{
    Animator, Block, BodyPose, Millis, PlacedProp, Production, ReaderKind, Skeleton, StagedScene, VoiceEngine,
};
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const FAULTS: [&str; 5] = [
    "a joint beyond its limits",
    "a jump",
    "a planted foot off its place",
    "a hand in the torso, the head or a table",
    "a hand off its grip",
];

#[derive(Default)]
struct Tally {
    frames: u32,
    at_fault: [usize; FAULTS.len()],
    faces: Duration,
    bodies: Duration,
}

pub fn run(scratch: &Scratch) -> Result<()> {
    let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes");
    let mut tally = Tally::default();
    for entry in std::fs::read_dir(std::env::var_os("SCENES").map_or(shipped, PathBuf::from))? {
        let path = entry?.path();
        if path.extension().is_none_or(|extension| extension != "fountain") {
            continue;
        }
        let take = Production::open(&path, scratch.options(VoiceEngine::None, ReaderKind::Keywords))?.take()?;
        let animator = Animator::new(take.into());
        for scene in &animator.take.scenes {
            scene.marks.iter().for_each(|mark| tally.add(&animator, scene, &mark.actor));
        }
    }
    let Tally { frames, at_fault, faces, bodies } = tally;
    let [face, body] = [faces, bodies].map(|spent| (spent / frames.max(1)).as_micros());
    figure("posing a face; a whole body", format!("{face} µs; {body} µs"));
    for (fault, count) in FAULTS.iter().zip(at_fault) {
        figure(&format!("of {frames} frames, with {fault}"), count.to_string());
    }
    Ok(())
}

impl Tally {
    fn add(&mut self, animator: &Animator, scene: &StagedScene, actor: &str) {
        let Some(performer) = animator.take.performer(actor) else { return };
        let skeleton = Skeleton::of(&performer.in_scene(scene.scene).look);
        let tables: Vec<Block> = scene.set.surfaces().collect();
        let mut footprints = Footprints::default();
        let mut earlier: Vec<BodyPose> = Vec::new();
        let times = (0..).map(|frame| scene.start.seconds() + f64::from(frame) * FRAME_SECONDS);
        for time in times.take_while(|time| Millis::from_seconds(*time) < scene.end) {
            let began = Instant::now();
            let Some(body) = animator.body(actor, &skeleton, time) else {
                footprints = Footprints::default();
                earlier.clear();
                continue;
            };
            self.bodies += began.elapsed();
            let began = Instant::now();
            black_box(animator.pose(actor, time));
            self.faces += began.elapsed();

            let is_held =
                |prop: &&PlacedProp| prop.carry_at(Millis::from_seconds(time)).is_some_and(|it| it.by == actor);
            let mut slips = scene.props.iter().filter(is_held).filter_map(|prop| animator.slip(prop, time, &skeleton));
            let found = [
                !beyond_limits(&body, &skeleton).is_empty(),
                earlier.last_chunk().is_some_and(|[first, second]| !jumps([first, second, &body]).is_empty()),
                !footprints.slides(&body, &skeleton).is_empty(),
                !hands_inside(&body, &skeleton, &tables).is_empty(),
                slips.any(|metres| metres > TOLERANCE_METRES),
            ];
            self.at_fault.iter_mut().zip(found).for_each(|(count, is_found)| *count += usize::from(is_found));
            self.frames += 1;
            earlier.push(body);
        }
    }
}
