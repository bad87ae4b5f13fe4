//! A scratch folder, scripts of any length, and the command timed as a whole process.

use anyhow::{Result, ensure};
use greenroom::internal::{Chance, Folders, Options, ReaderKind, Take, VoiceEngine};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const PLAIN: &str = "--voice none --reader keywords";
const HELD_OUT: &str = include_str!("../held-out.lines");

/// Nothing that the user has taught applies. Models and speech are in the usual cache.
pub struct Scratch(tempfile::TempDir);

pub struct Run {
    pub seconds: f64,
    /// Resident megabytes as it ran, and their peak.
    pub memory: Vec<f64>,
    pub peak: f64,
}

pub fn figure(what: &str, value: impl std::fmt::Display) {
    println!("  {what:<64} {value}");
}

/// Each labelled line's act, tone and text.
pub fn held_out() -> impl Iterator<Item = [&'static str; 3]> + Clone {
    let lines = HELD_OUT.lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split(" | ").collect::<Vec<_>>().try_into().ok())
}

/// A screenplay in which `present` of the characters share each scene.
pub fn screenplay(speeches: usize, scenes: usize, characters: usize, present: usize) -> String {
    const PLACES: [&str; 4] = ["INT. KITCHEN - DAY", "EXT. STREET - NIGHT", "INT. OFFICE - DAY", "EXT. PARK - DUSK"];
    let (lines, mut chance): (Vec<_>, _) = (held_out().map(|line| line[2]).collect(), Chance::new(0, &[]));
    let mut text = String::new();
    for speech in 0..speeches {
        let scene = speech * scenes / speeches;
        let name = |place: usize| format!("PLAYER{}", (scene * 7 + place % present) % characters);
        if speech == 0 || scene != (speech - 1) * scenes / speeches {
            text += &format!("{}\n\n{} looks at the door. A long day is ending.\n\n", PLACES[scene % 4], name(0));
        }
        text += &format!("{}\n{} {}\n\n", name(speech), chance.pick(&lines), chance.pick(&lines));
    }
    text
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let scratch = Self(tempfile::tempdir()?);
        scratch.write("demo.fountain", include_str!("../../scenes/dishes.fountain"))?;
        Ok(scratch)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        std::fs::write(self.path(name), text)?;
        Ok(self.path(name))
    }

    pub fn options(&self, voice: VoiceEngine, reader: ReaderKind) -> Options {
        let folders = Folders { home: self.path("home"), ..Folders::default() };
        Options { voice: Some(voice), reader: Some(reader), folders, ..Options::default() }
    }

    pub fn plain(&self) -> Options {
        self.options(VoiceEngine::None, ReaderKind::Keywords)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_greenroom"));
        command.args(arguments.split(' ')).current_dir(self.0.path()).env("GREENROOM_HOME", self.path("home"));
        command
    }

    pub fn time(&self, arguments: &str) -> Result<Run> {
        self.time_with_input(arguments, "")
    }

    /// Memory is read from /proc, so it is 0 on other systems than Linux.
    pub fn time_with_input(&self, arguments: &str, input: &str) -> Result<Run> {
        let input = std::fs::File::open(self.write("input", input)?)?;
        let began = Instant::now();
        let log = std::fs::File::create(self.path("log"))?;
        let mut child = self.command(arguments).stdin(input).stdout(Stdio::null()).stderr(log).spawn()?;
        let mut memory = Vec::new();
        let mut peak = 0.0;
        while child.try_wait()?.is_none() {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let field =
                |name| Some(status.split_once(name)?.1.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0);
            memory.extend(field("VmRSS:"));
            peak = field("VmHWM:").unwrap_or(peak);
            std::thread::sleep((began.elapsed() / 100).clamp(Duration::from_millis(2), Duration::from_millis(100)));
        }
        ensure!(child.wait()?.success(), "`{arguments}` failed: {}", std::fs::read_to_string(self.path("log"))?);
        Ok(Run { seconds: began.elapsed().as_secs_f64(), memory, peak })
    }

    /// The middle one of three runs.
    pub fn time_thrice(&self, arguments: &str) -> Result<Run> {
        let mut runs = (0..3).map(|_| self.time(arguments)).collect::<Result<Vec<_>>>()?;
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        Ok(runs.swap_remove(1))
    }

    pub fn take(&self, arguments: &str) -> Result<Take> {
        self.time(&format!("export {arguments} -o take.json"))?;
        Ok(serde_json::from_slice(&std::fs::read(self.path("take.json"))?)?)
    }
}
