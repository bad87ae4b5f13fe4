//! The mix: every phrase of a take, at its time and in its place.

use crate::take::Take;
use crate::vocabulary::Millis;
use crate::voice::{SAMPLE_RATE, Utterance, Voices};
use anyhow::Result;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

/// Above this the mix is squeezed, so that it never reaches full scale.
const KNEE: f32 = 0.6;
const CEILING: f32 = 0.97;

pub struct Soundtrack {
    pub take: Arc<Take>,
    pub voices: Arc<Voices>,
    /// Each phrase's span in samples, with its line's and its own index, in order of time.
    phrases: Vec<(Range<i64>, usize, usize)>,
    ready: Mutex<BTreeMap<usize, Arc<[f32]>>>,
}

pub fn sample_at(time: Millis) -> i64 {
    time.0 * i64::from(SAMPLE_RATE) / 1000
}

fn limited(sample: f32) -> f32 {
    let room = CEILING - KNEE;
    if sample.abs() <= KNEE { sample } else { sample.signum() * (KNEE + room * ((sample.abs() - KNEE) / room).tanh()) }
}

impl Soundtrack {
    pub fn new(take: Arc<Take>, voices: Arc<Voices>) -> Self {
        let span = |utterance: &Utterance| {
            sample_at(utterance.start)..sample_at(utterance.start + utterance.request.length()) + 1
        };
        let lines = take.lines.iter().enumerate();
        let mut phrases: Vec<_> = lines
            .flat_map(|(l, line)| line.utterances.iter().enumerate().map(move |(u, utterance)| (span(utterance), l, u)))
            .collect();
        phrases.sort_by_key(|phrase| phrase.0.start);
        Self { take, voices, phrases, ready: Mutex::default() }
    }

    fn ready(&self) -> MutexGuard<'_, BTreeMap<usize, Arc<[f32]>>> {
        self.ready.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    fn during(&self, samples: Range<i64>) -> impl Iterator<Item = usize> {
        (0..self.phrases.partition_point(|phrase| phrase.0.start < samples.end))
            .filter(move |index| self.phrases[*index].0.end > samples.start)
    }

    pub fn is_ready(&self, samples: Range<i64>) -> bool {
        let ready = self.ready();
        self.during(samples).all(|index| ready.contains_key(&index))
    }

    /// The phrases of a span that are not ready. Those outside it are let go, so that memory stays flat.
    fn missing(&self, samples: Range<i64>) -> Vec<usize> {
        let (wanted, mut ready): (Vec<usize>, _) = (self.during(samples).collect(), self.ready());
        ready.retain(|index, _| wanted.contains(index));
        wanted.into_iter().filter(|index| !ready.contains_key(index)).collect()
    }

    fn prepare(&self, index: usize) -> Result<()> {
        let (_, line, utterance) = self.phrases[index];
        let sound = self.voices.sound(&self.take.lines[line].utterances[utterance].request);
        // A phrase that fails is silent from then on, and not tried again and again.
        self.ready().insert(index, sound.as_deref().unwrap_or_default().into());
        sound.map(drop)
    }

    /// Synthesises the first phrase of a span that is not ready, and says whether there was one.
    pub fn prepare_next(&self, samples: Range<i64>) -> Result<bool> {
        self.missing(samples).first().map_or(Ok(false), |index| self.prepare(*index).map(|()| true))
    }

    /// Left and right for a span, of the phrases that are ready: of one actor alone, if one is named.
    pub fn mix(&self, samples: Range<i64>, actor: Option<&str>) -> Vec<[f32; 2]> {
        let mut mixed = vec![[0.0; 2]; (samples.end - samples.start).max(0) as usize];
        for index in self.during(samples.clone()) {
            let (span, line) = (&self.phrases[index].0, &self.take.lines[self.phrases[index].1]);
            let Some(sound) =
                self.ready().get(&index).cloned().filter(|_| actor.is_none_or(|actor| actor == line.read.speaker))
            else {
                continue;
            };
            let gains = [(1.0 - line.pan).sqrt(), (1.0 + line.pan).sqrt()];
            let frames = mixed.iter_mut().skip((span.start - samples.start).max(0) as usize);
            for (frame, sample) in frames.zip(sound.iter().skip((samples.start - span.start).max(0) as usize)) {
                *frame = [frame[0] + sample * gains[0], frame[1] + sample * gains[1]];
            }
        }
        mixed.into_iter().map(|frame| frame.map(limited)).collect()
    }

    /// The mix of a span, synthesising what it needs.
    pub fn render(&self, samples: Range<i64>, actor: Option<&str>) -> Result<Vec<[f32; 2]>> {
        let (missing, next) = (self.missing(samples.clone()), AtomicUsize::new(0));
        let work = || {
            std::iter::from_fn(|| missing.get(next.fetch_add(1, Ordering::Relaxed)))
                .try_for_each(|index| self.prepare(*index))
        };
        // One phrase alone does not keep two cores busy.
        std::thread::scope(|scope| {
            let helper = scope.spawn(work);
            work().and(helper.join().unwrap_or_else(|_| Err(anyhow::anyhow!("synthesis failed"))))
        })?;
        Ok(self.mix(samples, actor))
    }
}
