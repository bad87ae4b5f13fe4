//! Standard input and output, each on a thread of its own and behind a queue of fixed size.

use crate::live::INPUT_LIMIT_BYTES;
use std::io::{BufRead, Read, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const INPUTS_READ_AHEAD: usize = 64;
/// Frames wait for a slow reader up to the first of these, and other events up to the second.
const FRAMES_LIMIT_BYTES: usize = 2 << 20;
const EVENTS_LIMIT_BYTES: usize = 16 << 20;
/// A reader that takes nothing for this long is no longer waited for.
const PATIENCE: Duration = Duration::from_secs(5);
/// So much is written at a time, so that a slow reader is seen to be reading.
const WRITE_BYTES: usize = 4096;

pub struct Inbox(Receiver<Vec<u8>>);

impl Inbox {
    pub fn open() -> Self {
        let (sender, receiver) = sync_channel(INPUTS_READ_AHEAD);
        std::thread::spawn(move || {
            let mut input = std::io::stdin().lock();
            loop {
                // Of a line that is too long, only enough is kept to say so.
                let mut line = Vec::new();
                let read = (&mut input).take(INPUT_LIMIT_BYTES as u64 + 1).read_until(b'\n', &mut line);
                if read.is_err() || line.is_empty() || !line.ends_with(b"\n") && input.skip_until(b'\n').is_err() {
                    return;
                }
                if !line.trim_ascii().is_empty() && sender.send(line).is_err() {
                    return;
                }
            }
        });
        Self(receiver)
    }

    pub fn next(&self, patience: Duration) -> Result<Vec<u8>, RecvTimeoutError> {
        self.0.recv_timeout(patience)
    }
}

#[derive(Default)]
struct Backlog {
    unwritten: Vec<u8>,
    /// With those that the writing thread has taken.
    bytes: usize,
    is_reader_gone: bool,
    is_stalled: bool,
}

pub struct Outbox {
    shared: Arc<(Mutex<Backlog>, Condvar)>,
    /// By the clock, nothing waits for the reader.
    is_paced: bool,
    dropped: usize,
}

fn locked(backlog: &Mutex<Backlog>) -> MutexGuard<'_, Backlog> {
    backlog.lock().unwrap_or_else(PoisonError::into_inner)
}

fn write_out(backlog: &Mutex<Backlog>, changed: &Condvar) {
    loop {
        let filled = changed.wait_while(locked(backlog), |backlog| backlog.unwritten.is_empty());
        let bytes = std::mem::take(&mut filled.unwrap_or_else(PoisonError::into_inner).unwritten);
        for piece in bytes.chunks(WRITE_BYTES) {
            let mut output = std::io::stdout().lock();
            let written = output.write_all(piece).and_then(|()| output.flush());
            let mut backlog = locked(backlog);
            backlog.bytes -= piece.len();
            backlog.is_stalled = false;
            backlog.is_reader_gone = written.is_err();
            changed.notify_all();
            if backlog.is_reader_gone {
                return;
            }
        }
    }
}

impl Outbox {
    pub fn open(is_paced: bool) -> Self {
        let shared: Arc<(Mutex<Backlog>, Condvar)> = Arc::default();
        let for_writer = shared.clone();
        std::thread::spawn(move || write_out(&for_writer.0, &for_writer.1));
        Self { shared, is_paced, dropped: 0 }
    }

    /// Waits, for as long as the reader goes on reading, until no more than so much is left.
    fn drained_to(&self, bytes: usize) -> MutexGuard<'_, Backlog> {
        let (backlog, changed) = &*self.shared;
        let mut backlog = locked(backlog);
        while backlog.bytes > bytes && !backlog.is_stalled && !backlog.is_reader_gone {
            let (woken, waited) = changed.wait_timeout(backlog, PATIENCE).unwrap_or_else(PoisonError::into_inner);
            backlog = woken;
            backlog.is_stalled = waited.timed_out();
        }
        backlog
    }

    fn add(&mut self, line: String, limit_bytes: usize) {
        let mut backlog = self.drained_to(if self.is_paced { usize::MAX } else { FRAMES_LIMIT_BYTES });
        let has_room = backlog.bytes <= limit_bytes;
        if has_room {
            backlog.bytes += line.len() + 1;
            backlog.unwritten.extend(line.bytes().chain([b'\n']));
            self.shared.1.notify_all();
        }
        drop(backlog);
        self.dropped += usize::from(!has_room);
    }

    pub fn send(&mut self, line: String) {
        self.add(line, EVENTS_LIMIT_BYTES);
    }

    pub fn send_frame(&mut self, line: String) {
        self.add(line, FRAMES_LIMIT_BYTES);
    }

    /// How many were dropped, once the reader has caught up.
    pub fn take_dropped(&mut self) -> Option<usize> {
        (self.dropped > 0 && locked(&self.shared.0).bytes < FRAMES_LIMIT_BYTES / 2)
            .then(|| std::mem::take(&mut self.dropped))
    }

    pub fn is_reader_gone(&self) -> bool {
        locked(&self.shared.0).is_reader_gone
    }

    pub fn close(self) {
        if self.drained_to(0).is_stalled {
            // The writing thread holds standard output, which an ordinary exit would wait for.
            eprintln!("warning: the last outputs were dropped, since nothing read them");
            std::process::exit(0);
        }
    }
}
