//! The real window, under Xvfb.

use crate::scratch::{Scratch, figure};
use anyhow::{Context, Result};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

pub fn play(scratch: &Scratch) -> Result<()> {
    scratch.time("export demo.fountain -o warm.wav")?;
    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]);
    let mut server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().context("this needs Xvfb")?;
    let display = format!(
        ":{}",
        BufReader::new(server.stdout.take().context("no output")?).lines().next().context("no display")??
    );
    let watched = [false, true].into_iter().try_for_each(|directing| watch(scratch, &display, directing));
    server.kill().and_then(|()| server.wait())?;
    watched
}

fn watch(scratch: &Scratch, display: &str, directing: bool) -> Result<()> {
    let began = Instant::now();
    let mut command = scratch.command("play demo.fountain --quality draft");
    let mut window = command.env("DISPLAY", display).env("GREENROOM_STATS", "1").stderr(Stdio::piped()).spawn()?;
    let mut said = BufReader::new(window.stderr.take().context("no output")?).lines().map_while(Result::ok);
    said.find(|line| line == "first line").context("the window closed")?;
    if directing {
        Command::new("xdotool")
            .args("search --name Greenroom windowfocus --sync key d".split(' '))
            .env("DISPLAY", display)
            .status()?;
    } else {
        figure("from the start to the first spoken line", format!("{:.1} s", began.elapsed().as_secs_f64()));
    }
    let rates: Vec<f64> = said.filter_map(|line| line.split_once(" fps")?.0.parse().ok()).take(8).collect();
    window.kill().and_then(|()| window.wait())?;
    let mean = rates.iter().sum::<f64>() / rates.len() as f64;
    let least = rates.iter().copied().fold(f64::MAX, f64::min);
    figure(
        if directing { "the demo with the overlay open" } else { "the demo at 1280×720" },
        format!("{mean:.1} fps; {least:.1} in its slowest 5 s"),
    );
    Ok(())
}
