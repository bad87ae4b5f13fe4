//! Runs ffmpeg. It is given only our own words and our own working files, so no name or line can reach it as syntax.

use crate::storage::{PendingFile, is_disk_full};
use anyhow::{Context, Result, anyhow, ensure};
use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdin, Stdio};
use std::thread::JoinHandle;

const LOG_LINES: usize = 3;

fn not_installed() -> String {
    let how = crate::storage::Program::Ffmpeg.how_to_install();
    format!("ffmpeg is not installed: install it ({how}), or write PNG frames and .wav, which need none")
}

pub fn ffmpeg_version() -> Result<String> {
    let output = crate::storage::ffmpeg().arg("-version").stdin(Stdio::null()).output().with_context(not_installed)?;
    Ok(String::from_utf8_lossy(&output.stdout).split_whitespace().nth(2).unwrap_or("of an unknown version").to_owned())
}

/// A running ffmpeg, which is stopped if it is dropped.
pub struct Ffmpeg {
    child: Child,
    /// Gathers its complaints, which a full disk could not hold.
    log: Option<JoinHandle<Vec<String>>>,
}

impl Ffmpeg {
    pub fn start(arguments: &str, staged: &PendingFile) -> Result<Self> {
        let mut command = crate::storage::ffmpeg();
        command.current_dir(staged.beside("")).args(["-v", "error", "-y"]).args(arguments.split_whitespace());
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .with_context(not_installed)?;
        let gather = |errors| {
            let mut lines = BufReader::new(errors).split(b'\n').map_while(Result::ok);
            let first =
                lines.by_ref().take(LOG_LINES).map(|line| String::from_utf8_lossy(&line).into_owned()).collect();
            lines.for_each(drop);
            first
        };
        let log = child.stderr.take().map(|errors| std::thread::spawn(move || gather(errors)));
        Ok(Self { child, log })
    }

    pub fn input(&mut self) -> Result<ChildStdin> {
        self.child.stdin.take().context("ffmpeg takes no input")
    }

    pub fn finish(mut self) -> Result<()> {
        let status = self.child.wait()?;
        let log = self.log.take().and_then(|log| log.join().ok()).unwrap_or_default();
        let failure = anyhow!("ffmpeg failed ({status}): {}", log.join("; "));
        // Some versions end well although they could not write the end of the file.
        ensure!(status.success() && !is_disk_full(&failure), failure);
        Ok(())
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
