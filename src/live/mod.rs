//! Actors who are kept alive, and are given their lines as they come. The host offers inputs, and steps the session.
//!
//! Inputs are taken up in order, each once the one before has begun, so that a reply can be ready in time.

mod events;
mod input;
mod saving;
mod showing;
mod telling;
mod transcript;
mod troupe;

pub use events::{Event, News};
pub use input::{Entrance, INPUT_LIMIT_BYTES, Input, Request, Saying};

use crate::mind::TICK;
use crate::production::Options;
use crate::reading::{Improviser, RunningScene};
use crate::rehearsal::{Rehearsal, Stepped};
use crate::script::as_cue;
use crate::storage::describe_error;
use crate::vocabulary::Millis;
use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub const USUAL_HEADING: &str = "INT. ROOM - DAY";
/// So many inputs can wait their turn.
pub const QUEUE_LIMIT: usize = 1000;
const FORGETS_EVERY: Millis = Millis(2000);
/// The scene is set when nobody more has entered for this many steps.
const STEPS_TO_GATHER: u32 = 5;
/// For so many steps after a line is taken up, the host need not wait for the clock.
const HURRIED_STEPS: u32 = 8;
const VOICE_CHECKED_EVERY: Duration = Duration::from_millis(2);
/// Whatever is still going on this long after the last moment is not waited for.
const LONGEST_AFTERMATH: Millis = Millis(20_000);

#[derive(Debug, Clone)]
pub struct Settings {
    pub options: Options,
    pub heading: String,
    /// Where the cast file is looked for.
    pub folder: PathBuf,
    /// The host steps it by a clock, so slow work is done beside the steps. Else a step waits for it, and all is repeatable.
    pub is_paced: bool,
}

struct Scene {
    rehearsal: Rehearsal,
    reading: RunningScene,
    is_caught_up: bool,
}

/// A `wait` ends that long after the last moment's end or, if an interruption comes next, its beginning.
struct Waiting {
    for_interruption: Millis,
    until: Millis,
}

pub struct Session {
    troupe: troupe::Troupe,
    scene: Option<Scene>,
    is_paced: bool,
    queue: VecDeque<Request>,
    waiting: Option<Waiting>,
    voicing: Option<JoinHandle<Result<()>>>,
    improvising: Option<(JoinHandle<Result<Saying>>, Option<Value>)>,
    notes: Vec<telling::HeldNote>,
    reporter: events::Reporter,
    transcript: transcript::Transcript,
    events: Vec<Event>,
    lines_said: usize,
    units_read: u32,
    steps_since_input: u32,
}

fn outcome_of<T>(work: JoinHandle<Result<T>>) -> Result<T> {
    work.join().unwrap_or_else(|_| Err(anyhow!("the work failed")))
}

impl Session {
    pub fn new(settings: Settings) -> Result<Self> {
        Ok(Self {
            troupe: troupe::Troupe::new(&settings.heading, settings.folder, settings.options)?,
            scene: None,
            is_paced: settings.is_paced,
            queue: VecDeque::new(),
            waiting: None,
            voicing: None,
            improvising: None,
            notes: Vec::new(),
            reporter: Default::default(),
            transcript: Default::default(),
            events: Vec::new(),
            lines_said: 0,
            units_read: 0,
            steps_since_input: 0,
        })
    }

    /// All before this has been played. It stands at 0 until the scene is set.
    pub fn now(&self) -> Millis {
        self.scene.as_ref().map_or(Millis::ZERO, |scene| scene.rehearsal.now())
    }

    pub fn queued(&self) -> usize {
        self.queue.len()
    }

    /// By the clock, an interruption of somebody who is speaking goes before all else, unless it follows a `wait`.
    pub fn offer(&mut self, request: Request) {
        let follows_a_wait =
            self.queue.back().map_or(self.waiting.is_some(), |last| matches!(last.input, Input::Wait(_)));
        match &request.input {
            Input::Interrupt(name) if self.is_paced && !follows_a_wait && self.line_of(name).is_some() => {
                self.carry_out(request)
            }
            _ if self.queue.len() >= QUEUE_LIMIT => {
                self.refuse(request.id, &anyhow!("{QUEUE_LIMIT} inputs are waiting already, so this one is dropped"))
            }
            _ => self.queue.push_back(request),
        }
    }

    pub fn refuse(&mut self, id: Option<Value>, error: &anyhow::Error) {
        self.tell(News::Error { id, message: describe_error(error) });
    }

    fn tell(&mut self, news: News) {
        self.events.push(Event { time: self.now(), news });
    }

    /// Whether all that was asked has been played and told.
    pub fn is_at_rest(&self) -> bool {
        let is_over = |scene: &Scene| {
            scene
                .rehearsal
                .timed()
                .is_some_and(|(_, free_at)| scene.is_caught_up || self.now() > free_at + LONGEST_AFTERMATH)
        };
        let has_work = !self.queue.is_empty() || self.waiting.is_some() || self.improvising.is_some();
        !has_work && self.events.is_empty() && self.reporter.lines.is_empty() && self.scene.as_ref().is_none_or(is_over)
    }

    pub fn is_anybody_speaking(&self) -> bool {
        self.reporter.lines.iter().any(|line| line.has_begun)
    }

    /// Whether a line is about to begin in a silence, so that stepping ahead of the clock brings it sooner, unnoticed.
    pub fn is_in_a_hurry(&self) -> bool {
        let is_about_to_begin = !self.reporter.lines.is_empty() && !self.is_anybody_speaking();
        is_about_to_begin && self.voicing.is_none() && self.steps_since_input < HURRIED_STEPS
    }

    /// Waits, until a time at most, for the sound of a line that is to break a silence. Returns whether it came.
    pub fn wait_for_a_voice(&self, until: Instant) -> bool {
        let Some(work) = self.voicing.as_ref().filter(|_| !self.is_anybody_speaking()) else { return false };
        while !work.is_finished() && Instant::now() < until {
            std::thread::sleep(VOICE_CHECKED_EVERY);
        }
        work.is_finished()
    }

    /// Plays one tick, and returns what happened in it, in order.
    pub fn step(&mut self) -> Vec<Event> {
        self.steps_since_input = self.steps_since_input.saturating_add(1);
        if let Some((work, id)) = self.improvising.take_if(|(work, _)| !self.is_paced || work.is_finished()) {
            match outcome_of(work) {
                Ok(saying) => self.queue.push_front(Request { input: Input::Say(saying), id }),
                Err(error) => self.refuse(id, &error),
            }
        }
        while let Some(request) = self.next_due() {
            self.carry_out(request);
        }
        if self.is_paced && !self.troupe.entrants.is_empty() && self.steps_since_input >= STEPS_TO_GATHER {
            self.begin(&[]).map(drop).unwrap_or_else(|error| self.refuse(None, &error));
        }
        self.make_sound();
        self.tick();
        std::mem::take(&mut self.events)
    }

    fn next_due(&mut self) -> Option<Request> {
        let now = self.now();
        let next = self.queue.front().map(|request| &request.input);
        let interrupts = matches!(next, Some(Input::Interrupt(_)));
        self.waiting.take_if(|waiting| now >= if interrupts { waiting.for_interruption } else { waiting.until });
        let needs_silence =
            matches!(next?, Input::Improvise(_) | Input::SaveMinds(_) | Input::SaveScript(_) | Input::RestoreMinds(_));
        let is_ready = |scene: &Scene| {
            let has_come = |(start, free_at): (Millis, Millis)| {
                self.units_read == 0 || now > if needs_silence { free_at } else { start }
            };
            scene.rehearsal.timed().is_some_and(has_come)
        };
        let is_due = self.waiting.is_none() && self.improvising.is_none() && self.scene.as_ref().is_none_or(is_ready);
        self.queue.pop_front_if(|_| is_due)
    }

    fn carry_out(&mut self, Request { input, id }: Request) {
        self.steps_since_input = 0;
        let done = match input {
            Input::Enter(first) => {
                // Casting many at once is quicker. One that is wrong must not keep the others out.
                let mut entrances = vec![first];
                let fits = |count: usize| self.troupe.entrants.len() + count < troupe::CAST_LIMIT;
                let is_plain = |it: &Entrance| !it.is_user && as_cue(&it.name).is_ok();
                while let Some(Request { input: Input::Enter(next), .. }) = self.queue.pop_front_if(|next| {
                    matches!(&next.input, Input::Enter(next) if is_plain(next) && is_plain(&entrances[0]) && fits(entrances.len()))
                }) {
                    entrances.push(next);
                }
                self.enter(&entrances)
            }
            Input::Exit(name) => self.exit(&name),
            Input::Say(saying) => self.say(&saying, id.clone()),
            Input::Action(text) => self.act(&text),
            Input::Note { who, text } => self.note(&who, &text),
            Input::Interrupt(name) => self.interrupt(&name),
            Input::Wait(length) => self.wait(length),
            Input::Improvise(saying) => self.improvise(saying, id.clone()),
            Input::SaveScript(path) => {
                self.transcript.save(&self.troupe.heading, &path).map(|()| self.tell(News::Saved(path)))
            }
            Input::SaveMinds(path) => {
                self.begin(&[]).map(drop).and_then(|()| self.save_minds(&path)).map(|()| self.tell(News::Saved(path)))
            }
            Input::RestoreMinds(path) => self.restore_minds(&path),
        };
        if let Err(error) = done {
            self.refuse(id, &error);
        }
    }

    /// The index among the open lines of the one that somebody is saying.
    fn line_of(&self, name: &str) -> Option<usize> {
        let name = as_cue(name).ok()?;
        self.reporter.lines.iter().position(|line| line.speaker == name && line.has_begun)
    }

    /// The line may just have ended by itself, which is no mistake of the sender's.
    fn interrupt(&mut self, name: &str) -> Result<()> {
        let name = self.troupe.name(name)?;
        let now = self.now();
        let Some((index, scene)) = self.line_of(&name).zip(self.scene.as_mut()) else { return Ok(()) };
        let open = &mut self.reporter.lines[index];
        let Some(line) = scene.rehearsal.record().line(open.number).filter(|line| line.end > now) else {
            return Ok(());
        };
        let said: Vec<&str> = line.read.text.split(' ').take(line.word_at(now).0 + 1).collect();
        self.transcript.break_off(open.number, &said.join(" "));
        open.was_interrupted = true;
        scene.rehearsal.interrupt(&name);
        Ok(())
    }

    fn wait(&mut self, length: Millis) -> Result<()> {
        let has_played = self.units_read > 0;
        let rehearsal = &self.begin(&[])?.rehearsal;
        let now = rehearsal.now();
        let free_at = rehearsal.timed().filter(|_| has_played).map_or(now, |(_, free_at)| free_at.max(now));
        self.waiting = Some(Waiting { for_interruption: now + length, until: free_at + length });
        Ok(())
    }

    fn improvise(&mut self, saying: Saying, id: Option<Value>) -> Result<()> {
        ensure!(!self.troupe.is_offline(), "improvising needs a language model, and --offline sends nothing to one");
        let mut improviser = Improviser::from_environment().context("improvising needs a language model")?;
        let material = self.material_for(&saying)?;
        let ask = move || Ok(Saying { text: improviser.next_line(&material)?, ..saying });
        self.improvising = Some((std::thread::spawn(ask), id));
        Ok(())
    }

    /// The speaker gathers their thoughts while the voice is made.
    fn make_sound(&mut self) {
        let Some(requests) = self.scene.as_ref().and_then(|scene| scene.rehearsal.unvoiced()) else { return };
        let voices = self.troupe.company.voices.clone();
        self.voicing.get_or_insert_with(|| {
            std::thread::spawn(move || requests.iter().try_for_each(|request| voices.sound(request).map(drop)))
        });
        if let Some(work) = self.voicing.take_if(|work| !self.is_paced || work.is_finished()) {
            outcome_of(work)
                .unwrap_or_else(|error| self.refuse(None, &error.context("a line is mouthed without its sound")));
            self.scene.iter_mut().for_each(|scene| scene.rehearsal.voiced());
            self.steps_since_input = 0;
        }
    }

    fn tick(&mut self) {
        let before = self.now();
        let Some(scene) = &mut self.scene else { return };
        let stepped = scene.rehearsal.step();
        scene.is_caught_up = matches!(stepped, Ok(Stepped::CaughtUp));
        let record = scene.rehearsal.record();
        let mut news =
            self.reporter.news_before(before + TICK, record, |line| showing::sound_of(line, record, &self.troupe));
        news.iter_mut().for_each(|event| event.time = event.time.max(before));
        self.events.append(&mut news);
        if before.0 % FORGETS_EVERY.0 == 0 {
            scene.rehearsal.forget();
        }
        if let Err(error) = stepped {
            let id = self.reporter.lines.pop_if(|line| !line.has_begun).and_then(|line| line.id);
            self.refuse(id, &error);
        }
    }
}
