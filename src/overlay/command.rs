//! A run of this program's own command, so that the window stays live while a file is made.

use super::worker::Snapshot;
use crate::production::Options;
use crate::reading::{ReaderKind, StoredReading};
use std::ffi::OsString;
use std::io::BufRead;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

/// The flags that give these options, apart from the scene, the seed and the engines.
fn flags(options: &Options) -> impl Iterator<Item = OsString> {
    let with = |flag: String, path: &PathBuf| [OsString::from(flag), path.into()].into_iter().collect();
    let heads = options.heads.iter().map(move |(name, file)| with(format!("--head={name}="), file));
    let folders = options.knowledge.iter().map(move |folder| with("--knowledge=".to_owned(), folder));
    let switches = [
        options.offline.then_some("--offline"),
        options.narrator.then_some("--narrator"),
        options.no_captions.then_some("--no-captions"),
        options.no_set_sounds.then_some("--no-set-sounds"),
    ];
    let sets = options.sets.iter().map(move |(words, set)| with(format!("--set={words}="), set));
    let body = options.body.map(|body| format!("--body={body}").into());
    let node = options.route.node.as_ref().map(|node| format!("--node={node}").into());
    let path = options.route.choices.iter().map(|option| format!("--path={}", option + 1).into());
    heads
        .chain(sets)
        .chain(folders)
        .chain(body)
        .chain(node)
        .chain(path)
        .chain(switches.into_iter().flatten().map(OsString::from))
}

/// Set for a run that is to stop, and tidy up, when its standard input closes.
pub const FOLLOWS_PARENT: &str = "GREENROOM_STOP_WITH_INPUT";

/// A reader that is named replaces stored readings, and a language model sends the script, so neither is named unasked.
fn reader_to_name(snapshot: &Snapshot) -> Option<ReaderKind> {
    let is_stored = snapshot.path.as_ref().is_some_and(|script| StoredReading::path(script).exists());
    let used = Some(snapshot.take.engines.reader).filter(|reader| !is_stored && *reader != ReaderKind::Llm);
    snapshot.options.reader.or(used)
}

/// It performs what the window shows.
pub fn command_for(arguments: Vec<String>, snapshot: &Snapshot) -> Vec<OsString> {
    let take = &snapshot.take;
    let is_a_batch = arguments.first().is_some_and(|command| command == "batch");
    let engines = [format!("--seed={}", take.seed), format!("--voice={}", take.engines.voice)];
    let reader = reader_to_name(snapshot).map(|reader| format!("--reader={reader}"));
    let mut options = snapshot.options.clone();
    options.route.choices.retain(|_| !is_a_batch);
    let script = ["--".into()].into_iter().chain(snapshot.path.clone().map(OsString::from));
    arguments
        .into_iter()
        .chain(engines)
        .chain(reader)
        .map(OsString::from)
        .chain(flags(&options))
        .chain(script)
        .collect()
}

pub struct RunningCommand {
    child: Child,
    /// The last line of its standard error or, once it has failed, all of its error.
    said: Arc<Mutex<String>>,
    listener: Option<JoinHandle<()>>,
}

impl RunningCommand {
    pub fn start(arguments: Vec<OsString>) -> std::io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(arguments).env(FOLLOWS_PARENT, "1");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        let said = Arc::new(Mutex::new(String::new()));
        let heard = said.clone();
        let listen = move |errors| {
            for line in std::io::BufReader::new(errors).lines().map_while(Result::ok) {
                if let Ok(mut said) = heard.lock() {
                    *said = if said.starts_with("error: ") { format!("{said}\n{line}") } else { line };
                }
            }
        };
        let listener = child.stderr.take().map(|errors| std::thread::spawn(move || listen(errors)));
        Ok(Self { child, said, listener })
    }

    fn said(&self) -> String {
        self.said.lock().map(|said| said.clone()).unwrap_or_default()
    }

    /// What it is doing, and how much of that is done, from 0 to 1.
    pub fn progress(&self) -> (String, f32) {
        let said = self.said();
        let counts = said.split(' ').nth(1).and_then(|counts| counts.split_once('/'));
        let done = counts.and_then(|(done, total)| Some(done.parse::<f32>().ok()? / total.parse::<f32>().ok()?));
        done.map_or(("Getting ready".to_owned(), 0.0), |done| (said.clone(), done))
    }

    pub fn cancel(&mut self) {
        self.child.stdin.take();
    }

    /// `None` while it runs. One that was cancelled fails with no message.
    pub fn outcome(&mut self) -> Option<Result<(), Option<String>>> {
        let status = self.child.try_wait().ok()??;
        self.listener.take().map(JoinHandle::join);
        Some(if status.success() { Ok(()) } else { Err(self.child.stdin.is_some().then(|| self.said())) })
    }
}
