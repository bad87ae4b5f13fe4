//! Piper's speed, and what feeling does to its sound.

use crate::acoustics::{decibels, pitch};
use crate::scratch::{Scratch, figure};
use anyhow::Result;
use greenroom::internal::{Folders, Options, Production, ReaderKind, VoiceEngine, sample_at};
use std::time::Instant;

pub fn run(scratch: &Scratch) -> Result<()> {
    let options = scratch.options(VoiceEngine::Piper, ReaderKind::Keywords);
    Production::demo(options.clone())?.take()?;
    std::fs::create_dir_all(scratch.path("cache"))?;
    #[cfg(unix)]
    std::os::unix::fs::symlink(options.folders.cache.join("models"), scratch.path("cache/models"))?;
    for pass in ["from an empty cache", "again"] {
        let folders = Folders { cache: scratch.path("cache"), ..options.folders.clone() };
        let mut production = Production::demo(Options { folders, ..options.clone() })?;
        let began = Instant::now();
        let take = std::sync::Arc::new(production.take()?);
        let rehearsed = Instant::now();
        let soundtrack = production.soundtrack(take.clone())?;
        soundtrack.render(0..sample_at(take.duration), None)?;
        let speech: f64 =
            take.lines.iter().flat_map(|line| &line.utterances).map(|phrase| phrase.request.length().seconds()).sum();
        let [timing, sound] = [rehearsed - began, rehearsed.elapsed()].map(|time| time.as_secs_f64() / speech);
        let made = soundtrack.voices.syntheses();
        figure(
            &format!("{speech:.0} s of speech, {pass}"),
            format!("{sound:.3} of its length for {made} phrases; {timing:.3} to load, time and rehearse"),
        );
    }
    for (voice, how) in ["ljspeech", "john"]
        .into_iter()
        .flat_map(|voice| ["furious", "heartbroken", "overjoyed"].map(|how| (voice, how)))
    {
        let script =
            format!("BEN\n({how})\nThey are moving the meeting to Monday morning. [[voice: en_US-{voice}-medium]]\n");
        let mut production = Production::from_text("a.fountain", &script, options.clone())?;
        let take = std::sync::Arc::new(production.take()?);
        let line = &take.lines[0];
        let sound: Vec<f32> = production
            .soundtrack(take.clone())?
            .render(sample_at(line.start)..sample_at(line.end), None)?
            .iter()
            .map(|frame| frame[0])
            .collect();
        let rate = line.words.len() as f64 / (line.end - line.start).seconds() * 60.0;
        figure(
            &format!("{voice}, {how}"),
            format!("{:.0} Hz, {rate:.0} words a minute, {:.1} dB", pitch(&sound), decibels(&sound)),
        );
    }
    Ok(())
}
