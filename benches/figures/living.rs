//! Live sessions and batches of barks.

use crate::scratch::{PLAIN, Scratch, figure, held_out, median};
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

const LINES_TIMED: usize = 12;

fn entrances(count: usize) -> String {
    (0..count).map(|index| format!("{}\n", json!({ "enter": format!("ACTOR{index}") }))).collect()
}

fn start(scratch: &Scratch, flags: &str) -> Result<Child> {
    Ok(scratch.command(&format!("live {flags}")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?)
}

/// Seconds from writing a line to reading its `line_began`, after which its frames follow at once, and its length.
fn latencies(scratch: &Scratch, flags: &str) -> Result<Vec<(f64, f64)>> {
    // Another seed gives another delivery, which is in no cache.
    let seed = std::time::UNIX_EPOCH.elapsed()?.as_secs();
    let mut child = start(scratch, &format!("--realtime --seed {seed} {flags}"))?;
    let mut input = child.stdin.take().context("no input")?;
    let mut events = BufReader::new(child.stdout.take().context("no output")?).lines().map_while(Result::ok);
    let mut next =
        |kind: &str| events.find(|line| line.starts_with(&format!(r#"{{"event":"{kind}""#))).context("it ended");
    input.write_all(entrances(2).as_bytes())?;
    let mut measured = Vec::new();
    for (index, [.., text]) in held_out().skip(seed as usize % 20).step_by(11).take(LINES_TIMED + 2).enumerate() {
        let sent = Instant::now();
        writeln!(input, "{}", json!({ "say": text, "who": format!("ACTOR{}", index % 2) }))?;
        let began: Value = serde_json::from_str(&next("line_began")?)?;
        // Each voice's first line loads its model.
        measured
            .extend((index >= 2).then(|| (sent.elapsed().as_secs_f64(), began["duration"].as_f64().unwrap_or(0.0))));
        next("line_ended")?;
        let silent_since = Instant::now();
        while silent_since.elapsed() < Duration::from_secs(2) {
            next("frame")?;
        }
    }
    child.kill()?;
    child.wait()?;
    Ok(measured)
}

pub fn latency(scratch: &Scratch) -> Result<()> {
    let engines =
        [PLAIN, "--voice none --reader neural", "--voice piper --reader neural", "--voice kokoro --reader neural"];
    for flags in engines {
        let (waits, lengths): (Vec<f64>, Vec<f64>) = latencies(scratch, flags)?.into_iter().unzip();
        let worst = waits.iter().copied().fold(0.0, f64::max);
        let said = format!(
            "{:.0} ms, at worst {:.0}; the line lasts {:.1} s",
            1e3 * median(waits),
            1e3 * worst,
            median(lengths)
        );
        figure(&format!("to a line's start, {flags}"), said);
    }
    Ok(())
}

pub fn run(scratch: &Scratch) -> Result<()> {
    let flat_out = |input: &str| scratch.time_with_input(&format!("live --fps 0 {PLAIN}"), input);
    let idle = |count: usize, seconds: u32| {
        Ok::<_, anyhow::Error>(flat_out(&format!("{}{}", entrances(count), json!({ "wait": seconds })))?.seconds)
    };
    for count in [2, 50] {
        figure(
            &format!("{count} idle actors, as a share of one core"),
            format!("{:.2}%", (idle(count, 310)? - idle(count, 10)?) / 3.0),
        );
    }

    let mut day = entrances(3);
    let exchanges = held_out().cycle().take(1800).enumerate();
    for (index, [.., text]) in exchanges {
        day +=
            &format!("{}\n{}\n", json!({ "say": text, "who": format!("ACTOR{}", index % 3) }), json!({ "wait": 14 }));
    }
    let run = flat_out(&day)?;
    let at = |share: f64| run.memory.get((share * run.memory.len() as f64) as usize).copied().unwrap_or(0.0);
    figure(
        "over eight hours and 1,800 lines: MB at a quarter, half and the end",
        format!("{:.0}, {:.0}, {:.0}", at(0.25), at(0.5), at(0.97)),
    );

    let row = |(index, [.., text]): (usize, [&str; 3])| format!("b{index}\tNPC{}\t{text}\n", index % 8);
    scratch.write(
        "barks.tsv",
        &format!("id\tspeaker\ttext\n{}", held_out().cycle().take(200).enumerate().map(row).collect::<String>()),
    )?;
    for (what, flags) in
        [("keywords", PLAIN), ("again, unchanged", PLAIN), ("the neural reader", "--voice none --reader neural")]
    {
        let seconds = scratch.time(&format!("batch barks.tsv -o barks-{} {flags}", flags.len()))?.seconds;
        figure(&format!("200 barks of 8 characters without voices: {what}"), format!("{seconds:.1} s"));
    }
    Ok(())
}
