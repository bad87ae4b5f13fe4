//! Piper's speed, and what feeling does to its sound.

use crate::acoustics::{decibels, pitch};
use crate::workshop::*;
use anyhow::Result;
use greenroom::internal::*;
use std::time::Instant;

pub fn run(workshop: &Workshop) -> Result<()> {
    let options = workshop.options(VoiceEngine::Piper, ReaderKind::Keywords);
    let mut production = Production::demo(options.clone())?;
    let take = production.take()?;
    let requests: Vec<_> =
        take.lines.iter().flat_map(|line| &line.utterances).map(|utterance| &utterance.request).collect();
    let speech: f64 = requests.iter().map(|request| request.length().seconds()).sum();
    for pass in ["from an empty cache, loading the voices too", "again"] {
        let hub = Hub::new(&options.folders.cache, false);
        let (voices, began) = (
            Voices::new(VoiceEngine::Piper, production.knowledge.clone(), hub, &workshop.path("cache")),
            Instant::now(),
        );
        requests.iter().try_for_each(|request| voices.sound(request).map(drop))?;
        let share = began.elapsed().as_secs_f64() / speech;
        figure(
            &format!("{speech:.0} s of speech, {pass}"),
            format!("{share:.3} of its length; {} phrases made", voices.syntheses()),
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
