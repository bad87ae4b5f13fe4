//! The heads over the tuned encoder. scripts/train_reader/network.py has the same network, for training.

use super::base_model::WIDTH;
use super::encoding::Encoded;
use super::weights::{Layer, Learned};
use crate::reading::vectors::{add, dot};
use crate::vocabulary::{Theme, Weights};
use anyhow::Result;

/// With each paragraph between them, another paragraph counts this much less in a line's context.
const FADING: f32 = 0.85;
/// Beyond this many paragraphs it counts for nothing, which keeps a long scene's cost linear.
const REACH_PARAGRAPHS: usize = 24;
/// Speeches further apart than this count as this far, in finding an addressee.
const ADDRESS_REACH_SPEECHES: isize = 8;

pub struct Network {
    pub learned: Learned,
    pub tone: Layer,
    pub word: Layer,
    pub scene: Layer,
    pub character: Layer,
    alone: Layer,
    context: Layer,
    hidden: Layer,
    line: Layer,
    calls: Layer,
    answers: Layer,
    distance: Layer,
}

pub fn weighted_mean<'a>(width: usize, vectors: impl Iterator<Item = (f32, &'a [f32])>) -> Vec<f32> {
    let mut sum = vec![0.0; width];
    let mut total = 0.0;
    for (weight, vector) in vectors {
        add(&mut sum, vector, weight);
        total += weight;
    }
    sum.into_iter().map(|value| value / f32::max(total, f32::EPSILON)).collect()
}

impl Network {
    pub fn load() -> Result<Self> {
        let learned = Learned::load()?;
        Ok(Self {
            tone: learned.layer("tone")?,
            word: learned.layer("word")?,
            scene: learned.layer("scene")?,
            character: learned.layer("character")?,
            alone: learned.layer("alone")?,
            context: learned.layer("context")?,
            hidden: learned.layer("hidden")?,
            line: learned.layer("line")?,
            calls: learned.layer("calls")?,
            answers: learned.layer("answers")?,
            distance: learned.layer("distance")?,
            learned,
        })
    }

    /// The outputs for each speech among the paragraphs.
    pub fn lines(&self, paragraphs: &[Encoded], stated_theme: Option<Theme>) -> Vec<Vec<f32>> {
        let as_context: Vec<Vec<f32>> = paragraphs.iter().map(|other| self.context.apply(&other.vector)).collect();
        let stated = stated_theme.map(<&str>::from);
        let theme = self.learned.labels("theme").iter().map(|label| f32::from(Some(label.as_str()) == stated));
        let mut lines = Vec::new();
        for (index, own) in paragraphs.iter().enumerate().filter(|(_, own)| own.speaker.is_some()) {
            let speaker = |other: usize| paragraphs[other].speaker;
            // The paragraphs before and after, the speaker's other lines, the others' lines, and the action.
            let views: [&dyn Fn(usize) -> bool; 5] = [
                &|other| other + 1 == index,
                &|other| other == index + 1,
                &|other| speaker(other) == own.speaker,
                &|other| speaker(other).is_some() && speaker(other) != own.speaker,
                &|other| speaker(other).is_none(),
            ];
            let nearby = index.saturating_sub(REACH_PARAGRAPHS)..paragraphs.len().min(index + REACH_PARAGRAPHS + 1);
            let mut inputs = own.vector.clone();
            for is_in_view in views {
                let seen = nearby.clone().filter(|other| *other != index && is_in_view(*other));
                let weighted = seen.map(|other| (FADING.powi(other.abs_diff(index) as i32), &as_context[other][..]));
                inputs.extend(weighted_mean(self.context.outputs(), weighted));
            }
            inputs.extend(theme.clone());
            let hidden: Vec<f32> = self.hidden.apply(&inputs).into_iter().map(|value| value.max(0.0)).collect();
            let mut outputs = self.alone.apply(&own.vector);
            add(&mut outputs, &self.line.apply(&hidden), 1.0);
            lines.push(outputs);
        }
        lines
    }

    /// For each speech, how likely it is to be said to each other speaker nearby, or to nobody.
    pub fn addressees<'a>(&self, speeches: &[&Encoded<'a>]) -> Vec<Weights<Option<&'a str>>> {
        let answers: Vec<Vec<f32>> = speeches.iter().map(|speech| self.answers.apply(&speech.vector)).collect();
        let mut addressees = Vec::new();
        for (index, own) in speeches.iter().enumerate() {
            let call = self.calls.apply(&own.vector);
            let by_distance = self.distance.apply(&own.vector);
            let score = |other: usize| {
                let offset = (other as isize - index as isize).clamp(-ADDRESS_REACH_SPEECHES, ADDRESS_REACH_SPEECHES);
                let fit = if other == index { 0.0 } else { dot(&call, &answers[other]) / (call.len() as f32).sqrt() };
                fit + by_distance[(offset + ADDRESS_REACH_SPEECHES) as usize]
            };
            let reach = 2 * ADDRESS_REACH_SPEECHES as usize;
            let nearby = index.saturating_sub(reach)..speeches.len().min(index + reach + 1);
            // The speech itself stands for nobody.
            let candidates = nearby.filter(|other| *other == index || speeches[*other].speaker != own.speaker);
            let mut by_speaker = Weights::default();
            for (other, share) in shares(candidates.map(|other| (other, score(other)))).iter() {
                by_speaker.add(speeches[other].speaker.filter(|_| other != index), share);
            }
            addressees.push(by_speaker);
        }
        addressees
    }
}

/// What a head makes of the mean of some paragraphs, beside the mean of the rest.
pub fn summary(head: &Layer, paragraphs: &[Encoded], is_chosen: impl Fn(&Encoded) -> bool) -> Vec<f32> {
    let mean = |wanted: bool| {
        let some = paragraphs.iter().filter(|paragraph| is_chosen(paragraph) == wanted);
        weighted_mean(WIDTH, some.map(|paragraph| (1.0, &paragraph.vector[..])))
    };
    head.apply(&[mean(true), mean(false)].concat())
}

/// For outputs that each answer yes or no.
pub fn probability(output: f32) -> f32 {
    1.0 / (1.0 + (-output).exp())
}

/// For outputs of which one is right.
pub fn shares<K: Ord + Copy>(outputs: impl IntoIterator<Item = (K, f32)>) -> Weights<K> {
    let outputs: Weights<K> = outputs.into_iter().collect();
    let greatest = outputs.peak();
    outputs.iter().map(|(label, output)| (label, (output - greatest).exp())).collect::<Weights<K>>().normalised()
}

/// The labels that are values of one of our vocabularies. The label for none is not.
pub fn parsed<K: Ord + std::str::FromStr>(shares: &Weights<&str>) -> Weights<K> {
    shares.iter().filter_map(|(label, share)| Some((label.parse().ok()?, share))).collect()
}
