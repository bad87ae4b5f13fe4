//! Living actors in a game: they are given lines, action and notes at any time.

use super::events::beat_of;
use super::{Actor, Happened, StageEvent, Voice};
use crate::animation::Animator;
use crate::knowledge::Knowledge;
use crate::live::{self, Entrance, Input, News, Saying, Session, Settings, USUAL_HEADING};
use crate::mind::TICK;
use crate::production::Options;
use crate::reading::ReaderKind;
use crate::voice::{SAMPLE_RATE, VoiceEngine};
use bevy::prelude::*;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

/// The actors make up for no more of the game's time than this at once.
const LONGEST_CATCH_UP_SECONDS: f64 = 1.0;

/// Spawn this for a scene that has no script. Whoever enters becomes a child of its entity, with an [`Actor`].
///
/// Each request is taken up in its turn, on a thread of the scene's own. One that is wrong gives a
/// [`Happened::Refused`], and the scene goes on.
#[derive(Component, Debug)]
#[require(Transform, Visibility)]
pub struct LiveScene {
    settings: Settings,
    unsent: Vec<Input>,
}

impl Default for LiveScene {
    fn default() -> Self {
        Self::at(USUAL_HEADING)
    }
}

impl LiveScene {
    /// In the place that a heading names: `EXT. CITY GATE - NIGHT`.
    pub fn at(heading: impl Into<String>) -> Self {
        let settings =
            Settings { options: Options::default(), heading: heading.into(), folder: ".".into(), is_paced: true };
        Self { settings, unsent: Vec::new() }
    }

    /// As [`Screenplay::offline`](super::Screenplay::offline).
    pub fn offline(mut self) -> Self {
        self.settings.options.offline = true;
        self
    }

    /// As [`Screenplay::silent`](super::Screenplay::silent).
    pub fn silent(mut self) -> Self {
        self.settings.options.voice = Some(VoiceEngine::None);
        self.settings.options.local_reader = Some(ReaderKind::Keywords);
        self
    }

    fn ask(&mut self, input: Input) -> &mut Self {
        self.unsent.push(input);
        self
    }

    pub fn enter(&mut self, name: &str) -> &mut Self {
        self.ask(Input::Enter(Entrance { name: name.to_owned(), ..Entrance::default() }))
    }

    /// The player is looked at and spoken to, and is neither seen nor voiced. Its `Transform` is where it stands.
    pub fn enter_as_player(&mut self, name: &str) -> &mut Self {
        self.ask(Input::Enter(Entrance { name: name.to_owned(), is_user: true, ..Entrance::default() }))
    }

    /// With nobody in `to`, it is inferred.
    pub fn say(&mut self, who: &str, text: &str, to: &[&str]) -> &mut Self {
        let to = to.iter().map(|name| (*name).to_owned()).collect();
        self.ask(Input::Say(Saying { who: who.to_owned(), text: text.to_owned(), to, ..Saying::default() }))
    }

    /// A line of action: "Ben sits down."
    pub fn act(&mut self, text: &str) -> &mut Self {
        self.ask(Input::Action(text.to_owned()))
    }

    /// A director's note, which holds until the actor has said a line.
    pub fn note(&mut self, who: &str, text: &str) -> &mut Self {
        self.ask(Input::Note { who: who.to_owned(), text: text.to_owned() })
    }

    /// Stop the line's sound at its [`Happened::LineEnded`].
    pub fn interrupt(&mut self, who: &str) -> &mut Self {
        self.ask(Input::Interrupt(who.to_owned()))
    }

    /// Has a language model give somebody's next line.
    pub fn improvise(&mut self, who: &str) -> &mut Self {
        self.ask(Input::Improvise(Saying { who: who.to_owned(), ..Saying::default() }))
    }

    pub fn save_minds(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        self.ask(Input::SaveMinds(path.into()))
    }

    pub fn restore_minds(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        self.ask(Input::RestoreMinds(path.into()))
    }
}

struct Order {
    inputs: Vec<Input>,
    seconds: f64,
}

struct Report {
    events: Vec<live::Event>,
    /// With the time to pose it at.
    shown: Option<(Arc<Animator>, Arc<Knowledge>, f64)>,
}

/// The game's end of a scene's thread, which ends when this is dropped.
#[derive(Component)]
pub struct Living {
    orders: Sender<Order>,
    reports: Mutex<Receiver<anyhow::Result<Report>>>,
    /// Only one order is under way at a time, so the game's time that passes meanwhile waits here.
    unsent_seconds: f64,
    is_busy: bool,
    shown: Option<(Arc<Animator>, f64)>,
    actors: BTreeMap<String, Entity>,
}

fn serve(settings: Settings, orders: &Receiver<Order>, reports: &Sender<anyhow::Result<Report>>) {
    let mut session = match Session::new(settings) {
        Ok(session) => session,
        Err(error) => return drop(reports.send(Err(error))),
    };
    let mut owed_seconds = 0.0;
    let mut animator = None;
    for Order { inputs, seconds } in orders {
        inputs.into_iter().for_each(|input| session.offer(input.into()));
        owed_seconds = f64::min(owed_seconds + seconds, LONGEST_CATCH_UP_SECONDS);
        let mut events = Vec::new();
        let before = session.now();
        while owed_seconds > 0.0 || session.is_in_a_hurry() {
            let was_silent = !session.is_anybody_speaking();
            events.extend(session.step());
            // A line's lips begin with its sound, however much time was lost before it.
            let has_line_begun = was_silent && session.is_anybody_speaking();
            owed_seconds =
                if has_line_begun { -TICK.seconds() } else { (owed_seconds - TICK.seconds()).max(-TICK.seconds()) };
        }
        if session.now() > before {
            animator = session.animator().map(Arc::new);
        }
        let time = session.now().seconds() + owed_seconds;
        let shown = animator.clone().map(|animator| (animator, session.knowledge().clone(), time));
        reports.send(Ok(Report { events, shown })).ok();
    }
}

pub fn start(mut commands: Commands, scenes: Query<(Entity, &LiveScene), Without<Living>>) {
    for (entity, scene) in &scenes {
        let (orders, inbox) = channel();
        let (outbox, reports) = channel();
        let settings = scene.settings.clone();
        std::thread::spawn(move || serve(settings, &inbox, &outbox));
        let reports = Mutex::new(reports);
        commands.entity(entity).insert(Living {
            orders,
            reports,
            unsent_seconds: 0.0,
            is_busy: false,
            shown: None,
            actors: default(),
        });
    }
}

pub fn exchange(
    mut commands: Commands,
    clock: Res<Time>,
    mut events: EventWriter<StageEvent>,
    mut scenes: Query<(Entity, &mut LiveScene, &mut Living)>,
) {
    for (screenplay, mut scene, mut living) in &mut scenes {
        living.unsent_seconds += clock.delta_secs_f64();
        match living.reports.get_mut().ok().and_then(|reports| reports.try_recv().ok()) {
            Some(Ok(report)) => {
                if let Some((animator, knowledge, time)) = report.shown {
                    for performer in &animator.take.cast {
                        living.actors.entry(performer.name.clone()).or_insert_with(|| {
                            let actor = (Actor::new(performer, &knowledge), Transform::default(), Visibility::Hidden);
                            commands.spawn(actor).set_parent(screenplay).id()
                        });
                    }
                    living.shown = Some((animator, time));
                }
                let happenings = report.events.into_iter().filter_map(|event| as_happened(event.news, &living.actors));
                events.send_batch(happenings.map(|happened| StageEvent { screenplay, happened }));
                living.is_busy = false;
            }
            Some(Err(error)) => {
                events.send(StageEvent { screenplay, happened: Happened::Failed { message: format!("{error:#}") } });
            }
            None => {}
        }
        if !living.is_busy {
            let inputs = std::mem::take(&mut scene.bypass_change_detection().unsent);
            let seconds = std::mem::take(&mut living.unsent_seconds);
            living.is_busy = living.orders.send(Order { inputs, seconds }).is_ok();
        }
    }
}

fn as_happened(news: News, actors: &BTreeMap<String, Entity>) -> Option<Happened> {
    Some(match news {
        News::LineBegan { line, sound, .. } => Happened::LineBegan {
            actor: *actors.get(&line.read.speaker)?,
            line: line.read.line,
            text: line.read.text,
            voice: Voice { samples: sound.unwrap_or_default(), sample_rate: SAMPLE_RATE },
        },
        News::LineEnded { line, speaker, .. } => Happened::LineEnded { actor: *actors.get(&speaker)?, line },
        News::Beat(beat) => beat_of(*actors.get(&beat.actor)?, &beat),
        News::Error { message, .. } => Happened::Refused { message },
        News::Saved(path) => Happened::Saved { path },
        News::Unplayed(_) => return None,
    })
}

pub fn perform(scenes: Query<&Living>, mut actors: Query<(&mut Actor, &mut Transform, &mut Visibility)>) {
    for living in &scenes {
        let Some((animator, time)) = &living.shown else { continue };
        let mut cast = actors.iter_many_mut(living.actors.values());
        while let Some((mut actor, mut transform, mut visibility)) = cast.fetch_next() {
            let place = actor.take_up(animator, *time);
            visibility.set_if_neq(if place.is_some() { Visibility::Inherited } else { Visibility::Hidden });
            let waiting = || {
                Some(Transform::from_translation(
                    animator.take.scenes[0].mark(actor.name())?.last_location().position.into(),
                ))
            };
            *transform = place.or_else(waiting).unwrap_or(*transform);
        }
    }
}
