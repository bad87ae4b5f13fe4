//! The window of a live session: the picture, the words and the sound, while another thread plays.

use super::open_window;
use super::screen::{self, Captions};
use crate::animation::{Animator, Lens};
use crate::knowledge::Knowledge;
use crate::live::{Event, News, Session};
use crate::mind::TICK;
use crate::stage::{self, HeadCache, Quality, Showing, View};
use crate::voice::SAMPLE_RATE;
use anyhow::{Result, anyhow, ensure};
use bevy::audio::{AddAudioSource, Decodable, Source};
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::EguiContexts;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// With no news for this long, the picture stands still.
const LONGEST_GUESS_SECONDS: f64 = 0.3;
const USUAL_ASPECT: f32 = 16.0 / 9.0;

#[derive(Default)]
struct Shared {
    knowledge: Option<Arc<Knowledge>>,
    /// With the time at which it stood, and when that was.
    latest: Option<(Arc<Animator>, f64, Instant)>,
    lens: Option<Lens>,
    aspect: Option<f32>,
    /// By the lines' numbers.
    being_said: BTreeMap<usize, (String, Option<Clip>)>,
    is_over: bool,
}

/// The playing thread's end of the window.
#[derive(Resource, Clone, Default)]
pub struct LiveView {
    shared: Arc<Mutex<Shared>>,
    /// Where everybody was going, and the picture's shape, when the camera was last placed.
    framed: (Vec<Option<[f32; 3]>>, Option<f32>),
}

impl LiveView {
    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn follow(&mut self, session: &Session, animator: Arc<Animator>, events: &[Event]) {
        let now = session.now();
        let marks = animator.take.scenes[0].marks.iter();
        let places = marks.map(|mark| mark.is_seen(now).then(|| mark.destination_at(now).position)).collect();
        let aspect = self.shared().aspect;
        let has_moved = std::mem::replace(&mut self.framed, (places, aspect)) != self.framed;
        let has_new_line = events.iter().any(|event| matches!(event.news, News::LineBegan { .. }));
        let lens = (has_moved || has_new_line).then(|| session.camera(aspect.unwrap_or(USUAL_ASPECT))).flatten();
        let mut shared = self.shared();
        shared.knowledge.get_or_insert_with(|| session.knowledge().clone());
        shared.lens = lens.or(shared.lens);
        shared.latest = Some((animator, (now - TICK).seconds(), Instant::now()));
        for event in events {
            match &event.news {
                News::LineBegan { line, sound, .. } => {
                    shared.being_said.insert(line.read.line, (line.read.text.clone(), sound.clone().map(Clip)));
                }
                News::LineEnded { line, .. } => drop(shared.being_said.remove(line)),
                _ => {}
            }
        }
    }
}

#[derive(Asset, TypePath, Clone)]
struct Clip(Arc<[f32]>);

struct ClipSamples {
    clip: Clip,
    taken: usize,
}

impl Decodable for Clip {
    type DecoderItem = f32;
    type Decoder = ClipSamples;

    fn decoder(&self) -> ClipSamples {
        ClipSamples { clip: self.clone(), taken: 0 }
    }
}

impl Iterator for ClipSamples {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        self.taken += 1;
        self.clip.0.get(self.taken - 1).copied()
    }
}

impl Source for ClipSamples {
    fn current_frame_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> u16 {
        1
    }

    fn sample_rate(&self) -> u32 {
        SAMPLE_RATE
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

/// Runs `play` on a thread of its own, and returns when that ends or the window is closed.
pub fn show_live(quality: Option<Quality>, play: impl FnOnce(LiveView) -> Result<()> + Send + 'static) -> Result<()> {
    let mut app = open_window("Live - Greenroom", quality)?;
    let view = LiveView::default();
    app.add_audio_source::<Clip>().insert_resource(view.clone());
    app.add_systems(Update, (show, sound).before(stage::StageUpdate));
    let player = std::thread::spawn(move || {
        let played = play(view.clone());
        view.shared().is_over = true;
        played
    });
    stage::run_on_one_thread(&mut app);
    let finished = app.world().resource::<LiveView>().clone();
    ensure!(app.run().is_success(), "the window closed with an error");
    if finished.shared().is_over { player.join().map_err(|_| anyhow!("the session failed"))? } else { Ok(()) }
}

#[expect(clippy::too_many_arguments, reason = "a system's parameters are what it reads")]
fn show(
    mut commands: Commands,
    view: Res<LiveView>,
    heads: Option<Res<HeadCache>>,
    mut showing: ResMut<Showing>,
    mut contexts: EguiContexts,
    mut captions: Local<Captions>,
    window: Single<&Window, With<PrimaryWindow>>,
    camera: Option<Single<&mut Camera>>,
    closings: EventReader<bevy::window::WindowCloseRequested>,
    mut exit: EventWriter<AppExit>,
) {
    let mut shared = view.shared();
    if shared.is_over || !closings.is_empty() {
        exit.send(AppExit::Success);
    }
    if let Some(failure) = showing.failure.take() {
        crate::storage::warn(format!("{failure:#}"));
    }
    let Some((animator, seconds, since)) = shared.latest.clone() else { return };
    if heads.is_none() {
        return shared
            .knowledge
            .clone()
            .into_iter()
            .for_each(|knowledge| commands.insert_resource(HeadCache::new(knowledge)));
    }
    shared.aspect = Some(window.width() / window.height()).filter(|aspect| aspect.is_normal());
    showing.view = shared.lens.map_or(View::Automatic, View::Free);
    showing.time = seconds + since.elapsed().as_secs_f64().min(LONGEST_GUESS_SECONDS);
    let words: Vec<&str> = shared.being_said.values().map(|(text, _)| text.as_str()).collect();
    let words = words.join("\n");
    drop(shared);
    let painted = contexts.add_image(screen::PAINTED);
    if let Some(context) = contexts.try_ctx_mut() {
        let picture = screen::place_picture(context, context.screen_rect(), painted, &window, camera, &mut showing);
        captions.draw(context, &animator.take, crate::vocabulary::Millis::from_seconds(showing.time), words, picture);
    }
    showing.animator = Some(animator);
}

/// A line's player goes when the line does, so an interruption stops the sound with the lips.
fn sound(
    mut commands: Commands,
    view: Res<LiveView>,
    mut clips: ResMut<Assets<Clip>>,
    mut players: Local<BTreeMap<usize, Entity>>,
) {
    let mut shared = view.shared();
    for (line, (_, clip)) in &mut shared.being_said {
        players.extend(clip.take().map(|clip| (*line, commands.spawn(AudioPlayer(clips.add(clip))).id())));
    }
    for (_, player) in players.extract_if(.., |line, _| !shared.being_said.contains_key(line)) {
        commands.entity(player).despawn();
    }
}
