//! A pose is a pure function of the take and a time, so playing, scrubbing, recording and exporting agree.

mod body;
mod camera;
mod clips;
mod gaze;
mod gestures;
mod handling;
mod life;
mod lips;
mod placement;

pub use body::HandGoal;
pub use camera::Lens;
pub use clips::{progress_through, still_pose};
pub use gaze::move_lids;
pub use lips::viseme_pose;
pub use placement::place_actor;

use crate::take::{Cue, CueKind, GazeTarget, StagedScene, Take};
use crate::vocabulary::{Channel, Control, Millis, Pose, Skeleton, ease, mix, stable_hash};
use std::collections::BTreeMap;
use std::sync::Arc;

/// No clip goes on moving longer than this after its cue has ended.
const AFTERMATH: Millis = Millis(3000);
/// A lone key of the director's eases in and out over this many seconds.
const KEY_REACH: f32 = 0.6;

pub struct Animator {
    pub take: Arc<Take>,
    tracks: BTreeMap<String, Track>,
    shots: Vec<Cue>,
    latest_setup: camera::LatestSetup,
}

/// What an actor's layers add up to, before anything is held in range.
pub struct Layered {
    pub pose: Pose,
    pub blink: f32,
}

/// One actor's part of the take, indexed by time.
#[derive(Default)]
struct Track {
    /// For each second, the clip cues that may be moving in it.
    clips: BTreeMap<i64, Vec<usize>>,
    gestures: gestures::Schedule,
    gazes: Vec<gaze::GazeShift>,
    sounds: Vec<lips::Sound>,
    keys: BTreeMap<Control, Vec<(f64, f32)>>,
    /// For the index of each scene that the actor is seen in.
    courses: BTreeMap<usize, body::Course>,
    stream: u64,
    /// For the index of each scene, whom the head's turn is counted from. With none, it is from the body's facing.
    partners: BTreeMap<usize, gaze::GazeShift>,
}

impl Animator {
    pub fn new(take: Arc<Take>) -> Self {
        Self::from_time(take, Millis::ZERO)
    }

    /// It is asked about no earlier time, and so costs the same however long a pose has been held.
    pub fn from_time(take: Arc<Take>, since: Millis) -> Self {
        let track =
            |name: &String| (name.clone(), Track { stream: stable_hash(take.seed, &[name]), ..Track::default() });
        let mut tracks: BTreeMap<String, Track> = take.cast.iter().map(|performer| track(&performer.name)).collect();
        let mut gesture_cues: BTreeMap<&String, Vec<usize>> = BTreeMap::new();
        for (index, cue) in take.cues.iter().enumerate() {
            let Some(track) = tracks.get_mut(&cue.actor) else { continue };
            let scene = take.staged_at(cue.start);
            match cue.kind {
                CueKind::Speech { .. } | CueKind::Shot(_) | CueKind::Body(_) => {}
                CueKind::Gesture(_) => gesture_cues.entry(&cue.actor).or_default().push(index),
                CueKind::Gaze(_) => gaze::follow(&mut track.gazes, cue, scene),
                CueKind::Display(_) | CueKind::Clip { .. } => (cue.start.max(since).0 / 1000
                    ..=(cue.end + AFTERMATH).min(scene.end).0 / 1000)
                    .for_each(|second| track.clips.entry(second).or_default().push(index)),
            }
        }
        for (actor, track) in &mut tracks {
            let cues = gesture_cues.remove(actor).unwrap_or_default();
            track.gestures = gestures::Schedule::new(&take, &cues, track.stream, since);
        }
        for line in take.lines.iter().filter(|line| line.presence != crate::script::Presence::VoiceOver) {
            tracks
                .get_mut(&line.read.speaker)
                .into_iter()
                .for_each(|track| track.sounds.extend(lips::sounds(&line.phonemes, &take.visemes)));
        }
        for (index, scene) in take.scenes.iter().enumerate() {
            for mark in scene.marks.iter().filter(|mark| !mark.seen.is_empty()) {
                if let Some((track, performer)) = tracks.get_mut(&mark.actor).zip(take.performer(&mark.actor)) {
                    track.courses.insert(index, body::Course::plan(performer, mark, scene, track.stream));
                }
            }
        }
        for key in &take.keys {
            tracks
                .get_mut(&key.actor)
                .into_iter()
                .for_each(|track| track.keys.entry(key.control).or_default().push((key.time.seconds(), key.value)));
        }
        let shots = take.cues.iter().filter(|cue| cue.channel() == Channel::Camera).cloned().collect();
        Self { take, tracks, shots, latest_setup: Default::default() }
    }

    /// Takes out of each head the turn to whomever it looks at longest in a scene, as if that one stood straight ahead.
    pub fn facing_partners(mut self) -> Self {
        let mut watched: BTreeMap<(&String, usize), BTreeMap<&String, Millis>> = BTreeMap::new();
        for cue in &self.take.cues {
            let index = self.take.scene_at(cue.start);
            if let CueKind::Gaze(GazeTarget::At(name)) = &cue.kind
                && self.take.scenes[index].mark(name).is_some()
            {
                *watched.entry((&cue.actor, index)).or_default().entry(name).or_default() += cue.end - cue.start;
            }
        }
        for ((actor, index), times) in watched {
            let partner = times.into_iter().max_by_key(|(_, time)| *time);
            let look = partner.and_then(|(name, _)| gaze::steady_look(actor, name, &self.take.scenes[index]));
            if let Some(track) = self.tracks.get_mut(actor) {
                track.partners.extend(look.map(|look| (index, look)));
            }
        }
        self
    }

    /// The skeleton of the figure that is built for an actor, at its age in a scene.
    fn built_skeleton(&self, actor: &str, scene: &StagedScene) -> Option<Skeleton> {
        let performer = self.take.performer(actor)?;
        let age = performer.ages.iter().find(|age| age.scenes.contains(&scene.scene));
        Some(Skeleton::of(age.map_or(&performer.look, |age| &age.look)))
    }

    /// The layers, held within each control's range, with the lids moved last.
    pub fn pose(&self, actor: &str, time: f64) -> Pose {
        self.layers(actor, time)
            .map_or_else(Pose::default, |Layered { pose, blink }| gaze::move_lids(pose.clamped(), blink))
    }

    /// From the bottom: clips, gestures, breath and sway, gaze, lips, and the director's keys.
    pub fn layers(&self, actor: &str, time: f64) -> Option<Layered> {
        let track = self.tracks.get(actor)?;
        let scene = self.take.scenes.get(self.take.scene_at(Millis::from_seconds(time)))?;
        let cues = track.clips.get(&(time as i64)).into_iter().flatten().map(|index| &self.take.cues[*index]);
        let playing = cues
            .filter(|cue| (scene.start..scene.end).contains(&cue.start))
            .filter_map(|cue| Some((cue, self.take.clips.get(cue.kind.clip()?)?)));
        let (mut pose, blink) = clips::blend(playing, time, track.stream);
        gestures::add_to_pose(&mut pose, &track.gestures, &self.take, time);
        let mouth = lips::Mouth::at(&track.sounds, &self.take.visemes, time);
        life::add(&mut pose, time, track.stream, mouth.activity);
        let partner = track.partners.get(&self.take.scene_at(Millis::from_seconds(time)));
        gaze::add(&mut pose, &track.gazes, partner, actor, scene, time, track.stream);
        mouth.apply(&mut pose);
        for (control, keys) in &track.keys {
            let (value, share) = keyed(keys, time);
            pose[*control] = mix(pose[*control], value, share);
        }
        Some(Layered { pose, blink })
    }
}

/// The value of some keys, and how far it overrides the actor. Keys within a few seconds of each other are joined.
fn keyed(keys: &[(f64, f32)], time: f64) -> (f32, f32) {
    const JOINED_WITHIN: f64 = 4.0;
    let next = keys.partition_point(|key| key.0 <= time);
    match (next.checked_sub(1).map(|last| keys[last]), keys.get(next)) {
        (Some(last), Some(next)) if next.0 - last.0 < JOINED_WITHIN => {
            (mix(last.1, next.1, ease(0.0, (next.0 - last.0) as f32, (time - last.0) as f32)), 1.0)
        }
        (last, next) => {
            let pull = |key: &(f64, f32)| (key.1, ease(KEY_REACH, 0.0, (time - key.0).abs() as f32));
            last.iter().chain(next).map(pull).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
        }
    }
}
