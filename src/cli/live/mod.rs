//! `greenroom live`: a session between standard input and standard output.

mod json;
mod pipes;
mod sound_files;

use super::arguments::LiveArgs;
use crate::export::Streamer;
use crate::live::{Event, QUEUE_LIMIT, Request, Session, Settings};
use crate::mind::TICK;
use crate::overlay::LiveView;
use crate::vocabulary::{FrameRate, Millis};
use anyhow::Result;
use pipes::{Inbox, Outbox};
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

const STEP: Duration = Duration::from_millis(TICK.0 as u64);
/// Flat out, the next input is waited for this long, once, so that what is piped in plays the same each time.
const GRACE: Duration = Duration::from_millis(30);

struct Host {
    session: Session,
    inbox: Inbox,
    outbox: Outbox,
    sound_files: sound_files::SoundFiles,
    rate: Option<FrameRate>,
    next_frame: u64,
    streamer: Option<Streamer>,
    window: Option<LiveView>,
    has_input_ended: bool,
}

pub fn run(arguments: LiveArgs) -> Result<()> {
    if !arguments.window {
        return Host::new(&arguments, None)?.run(arguments.is_paced());
    }
    let quality = arguments.performing.quality;
    crate::overlay::show_live(quality, move |view| Host::new(&arguments, Some(view))?.run(true))
}

impl Host {
    fn new(arguments: &LiveArgs, window: Option<LiveView>) -> Result<Self> {
        let inbox = Inbox::open();
        let streamer = Streamer::start(&arguments.streams.settings())?;
        let options = arguments.performing.options();
        let sound_files = sound_files::SoundFiles::new(arguments.audio_dir.clone(), &options.folders.cache);
        let is_paced = arguments.is_paced();
        let mut session =
            Session::new(Settings { options, heading: arguments.heading.clone(), folder: ".".into(), is_paced })?;
        if let Some(name) = arguments.me.clone() {
            session.offer(
                crate::live::Input::Enter(crate::live::Entrance { name, is_user: true, ..Default::default() }).into(),
            );
        }
        let rate = arguments.fps.0;
        Ok(Self {
            session,
            inbox,
            outbox: Outbox::open(is_paced),
            sound_files,
            rate,
            next_frame: 0,
            streamer,
            window,
            has_input_ended: false,
        })
    }

    fn run(mut self, is_paced: bool) -> Result<()> {
        let mut due = Instant::now();
        let mut has_waited = false;
        while !(self.has_input_ended && self.session.is_at_rest() || self.outbox.is_reader_gone()) {
            if is_paced {
                due = self.wait_for_the_clock(due);
            } else {
                self.top_up(&mut has_waited);
            }
            self.step();
        }
        self.outbox.close();
        Ok(())
    }

    /// Returns whether there was one.
    fn receive(&mut self, patience: Duration) -> bool {
        match self.inbox.next(patience) {
            Ok(line) => {
                Request::parse(&line).map(|request| self.session.offer(request)).unwrap_or_else(|error| {
                    self.session.refuse(json::id_in(&line), &error);
                });
                true
            }
            Err(why) => {
                self.has_input_ended |= why == RecvTimeoutError::Disconnected;
                false
            }
        }
    }

    /// Flat out, no input is dropped: the sender waits instead. With nothing to play, time stands still.
    fn top_up(&mut self, has_waited: &mut bool) {
        while self.session.queued() < QUEUE_LIMIT / 2 && !self.has_input_ended {
            let patience = match self.session.queued() {
                0 if self.session.is_at_rest() => Duration::MAX,
                0 if !std::mem::replace(has_waited, true) => GRACE,
                _ => Duration::ZERO,
            };
            if !self.receive(patience) {
                return;
            }
            *has_waited = false;
            if self.session.queued() == 0 {
                return;
            }
        }
    }

    /// Returns when the step after this one is due. An input that comes in a silence is taken up at once.
    fn wait_for_the_clock(&mut self, due: Instant) -> Instant {
        let is_silent = !self.session.is_anybody_speaking();
        let was_at_rest = self.session.is_at_rest();
        let is_ready = self.session.is_in_a_hurry() || self.session.wait_for_a_voice(due);
        let mut until = if is_ready { Instant::now() } else { due };
        // A flood of input must not stop the clock.
        for _ in 0..QUEUE_LIMIT {
            if !self.receive(until.saturating_duration_since(Instant::now())) {
                break;
            } else if was_at_rest {
                until = Instant::now();
            }
        }
        std::thread::sleep(until.saturating_duration_since(Instant::now()));
        // Lips must keep up with a sound that has begun. In a silence, lost time is let go.
        if is_silent && until + STEP < Instant::now() { Instant::now() + STEP } else { until + STEP }
    }

    fn step(&mut self) {
        let before = self.session.now();
        let events = self.session.step();
        let now = self.session.now();
        let is_watched = self.rate.is_some() || self.streamer.is_some() || self.window.is_some();
        let animator = (is_watched && now > before).then(|| self.session.animator()).flatten().map(Arc::new);
        if let Some((streamer, animator)) = self.streamer.as_ref().zip(animator.clone()) {
            streamer.follow(animator, before.seconds(), true);
        }
        if let Some((window, animator)) = self.window.as_mut().zip(animator.clone()) {
            window.follow(&self.session, animator, &events);
        }
        let mut events = events.into_iter().peekable();
        while let Some((rate, animator)) = self.rate.zip(animator.as_ref())
            && rate.time_of(self.next_frame) < now.seconds()
        {
            let time = rate.time_of(self.next_frame);
            while let Some(event) = events.next_if(|event| event.time <= Millis::from_seconds(time)) {
                self.report(event);
            }
            json::frames(animator, time).for_each(|frame| self.outbox.send_frame(frame));
            self.next_frame += 1;
        }
        events.for_each(|event| self.report(event));
        if let Some(count) = self.outbox.take_dropped() {
            self.outbox.send(json::error(
                now,
                None,
                &format!("{count} outputs were dropped, since they were not read in time"),
            ));
        }
    }

    fn report(&mut self, event: Event) {
        let time = event.time;
        let mut failure = None;
        let line = json::event(event, |sound| self.sound_files.keep(sound).map_err(|error| failure = Some(error)).ok());
        if let Some(error) = failure {
            self.outbox.send(json::error(time, None, &crate::storage::describe_error(&error)));
        }
        self.outbox.send(line);
    }
}
