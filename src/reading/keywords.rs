//! The reader that needs no model: what a line does and how it sounds, from its words, its marks and the line before.

use super::annotation::{Annotator, LineAnnotation, ReadScene, SceneAnnotation, SceneText, SpeechText};
use crate::knowledge::{Knowledge, Token, tokens};
use crate::vocabulary::{Act, Tone, VariantArray, Weights};
use anyhow::Result;
use rayon::prelude::*;

const NEGATIONS: [&str; 13] = [
    "not", "never", "don't", "doesn't", "didn't", "isn't", "wasn't", "aren't", "won't", "wouldn't", "ain't", "hardly",
    "nobody",
];
/// A negation reaches over this many words, and leaves this share of a keyword's confidence.
const NEGATION_REACH: usize = 2;
const NEGATED_SHARE: f32 = 0.25;
/// Listeners understand a line at its first clear keyword or, failing that, at the best that is more than faint.
const FAINT_KEYWORD: f32 = 0.35;
const CLEAR_KEYWORD: f32 = 0.55;

// The evidence that a line has before any keyword.
const QUESTION_EVIDENCE: f32 = 0.5;
const STATEMENT_EVIDENCE: f32 = 0.3;
const EXCLAMATION_EVIDENCE: f32 = 0.4;
const ANY_ACT_EVIDENCE: f32 = 0.01;
const NEUTRAL_EVIDENCE: f32 = 0.12;
const ANY_TONE_EVIDENCE: f32 = 0.1;
const KEYWORD_IN_TONE: f32 = 0.8;
const MOST_RARITY: f32 = 0.99;
const LONGEST_EXCLAMATION_WORDS: usize = 3;
const LONGEST_SHORT_LINE_WORDS: usize = 2;
/// How many times likelier an act is that often answers the one before.
const ANSWER_LIFT: f32 = 1.4;
/// A line keeps this many acts at most, and none below this share of the likeliest.
const ACTS_KEPT: usize = 4;
const LEAST_SHARE_KEPT: f32 = 0.25;

pub struct Keywords;

/// What the keywords in a line speak for.
#[derive(Default)]
pub struct Evidence {
    pub acts: Weights<Act>,
    pub tones: Weights<Tone>,
    /// The word at which the line's point is made.
    pub telling_word: Option<usize>,
}

impl Annotator for Keywords {
    fn annotate(&self, scene: &SceneText, _: &[ReadScene], knowledge: &Knowledge) -> Result<SceneAnnotation> {
        let speeches: Vec<&SpeechText> = scene.speeches().collect();
        let mut lines: Vec<LineAnnotation> = Vec::new();
        let mut answered: Option<Act> = None;
        let wordings: Vec<Wording> = speeches.par_iter().map(|speech| Wording::of(speech, knowledge)).collect();
        for (index, (speech, wording)) in speeches.iter().zip(wordings).enumerate() {
            if index > 0 && speeches[index - 1].speaker != speech.speaker {
                answered = lines[index - 1].acts.strongest().map(|(act, _)| act);
            }
            lines.push(read(wording, answered, knowledge));
        }
        Ok(SceneAnnotation { lines, ..SceneAnnotation::default() })
    }
}

/// What a line's own words say, whatever came before it.
struct Wording {
    marks: Punctuation,
    evidence: Evidence,
    worded_acts: Weights<Act>,
    worded_tones: Weights<Tone>,
}

impl Wording {
    fn of(speech: &SpeechText, knowledge: &Knowledge) -> Self {
        let words = tokens(&speech.text);
        let marks = Punctuation::of(&speech.text, words.len());
        let mut evidence = Evidence::of(&words, knowledge);
        if marks.asks {
            evidence.acts.stir(Act::Ask, QUESTION_EVIDENCE);
        } else {
            evidence.acts.stir(Act::Inform, STATEMENT_EVIDENCE);
        }
        if marks.exclaims && words.len() <= LONGEST_EXCLAMATION_WORDS {
            evidence.acts.stir(Act::Exclaim, EXCLAMATION_EVIDENCE);
        }
        let (worded_acts, worded_tones) = knowledge.usage.of_words(&tokens(&speech.gist));
        Self { marks, evidence, worded_acts, worded_tones }
    }
}

fn read(wording: Wording, answered: Option<Act>, knowledge: &Knowledge) -> LineAnnotation {
    let Wording { marks, evidence, worded_acts, worded_tones } = wording;
    let answers = answered.map_or(&[][..], |act| &knowledge.act(act).answers);

    let mut acts = Weights::default();
    for &act in Act::VARIANTS {
        let commonness = 1.0 - knowledge.act(act).rarity.clamp(0.0, MOST_RARITY);
        // Squared, one telling phrase outweighs several faint ones. With none, the wording can still tell.
        let by_keywords = evidence.acts.get(act).powi(2) + ANY_ACT_EVIDENCE * commonness;
        let as_answer = if answers.contains(&act) { ANSWER_LIFT } else { 1.0 };
        acts.set(act, by_keywords * worded_acts.find(act).unwrap_or(1.0) * as_answer);
    }
    let acts = acts.normalised();
    let mut tones = Weights::default();
    for &tone in Tone::VARIANTS {
        let unprompted = if tone == Tone::Neutral { NEUTRAL_EVIDENCE } else { ANY_TONE_EVIDENCE };
        let by_keywords = unprompted + KEYWORD_IN_TONE * evidence.tones.get(tone).powi(2);
        let by_wording = worded_tones.find(tone).unwrap_or(1.0) * marks.favours(tone, knowledge);
        // Nobody reproaches with joy.
        let by_acts: f32 = acts.iter().map(|(act, weight)| weight * knowledge.usage.affinity(act, tone)).sum();
        tones.set(tone, by_keywords * by_wording * by_acts.sqrt());
    }
    let tone = tones.strongest().map_or(Tone::Neutral, |(tone, _)| tone);
    LineAnnotation { acts: likeliest(&acts), tone, ..LineAnnotation::default() }
}

/// The few acts worth playing, as shares of 1.
pub fn likeliest(acts: &Weights<Act>) -> Weights<Act> {
    let least = acts.peak() * LEAST_SHARE_KEPT;
    let kept: Weights<Act> = acts.ranked().into_iter().take(ACTS_KEPT).filter(|(_, weight)| *weight >= least).collect();
    kept.normalised().above(0.0)
}

impl Evidence {
    pub fn of(words: &[Token], knowledge: &Knowledge) -> Self {
        let mut evidence = Self::default();
        let mut best = FAINT_KEYWORD;
        for hit in knowledge.matchers.keywords.find(words) {
            let entry = &knowledge.keywords[hit.entry];
            let before = (0..hit.tokens.start).rev().take(NEGATION_REACH);
            let mut in_clause = before.take_while(|at| !words[at + 1].opens_clause);
            let is_negated = in_clause.any(|at| NEGATIONS.contains(&words[at].text.as_str()));
            let confidence = entry.confidence * if is_negated { NEGATED_SHARE } else { 1.0 };
            if let Some(act) = entry.act {
                evidence.acts.stir(act, confidence);
            }
            if let Some(tone) = entry.tone {
                evidence.tones.stir(tone, confidence);
            }
            if confidence > best && best < CLEAR_KEYWORD {
                best = confidence;
                evidence.telling_word = Some(words[hit.tokens.end - 1].word);
            }
        }
        evidence
    }
}

pub struct Punctuation {
    asks: bool,
    exclaims: bool,
    trails_off: bool,
    is_short: bool,
}

impl Punctuation {
    pub fn of(text: &str, words: usize) -> Self {
        let ending = &text[text.trim_end_matches(|letter: char| !letter.is_alphanumeric()).len()..];
        Self {
            asks: ending.contains(['?', '？', '؟']),
            exclaims: text.contains(['!', '！']),
            trails_off: text.contains("...") || text.contains('…'),
            is_short: words <= LONGEST_SHORT_LINE_WORDS,
        }
    }

    /// How many times likelier these marks make a tone.
    pub fn favours(&self, tone: Tone, knowledge: &Knowledge) -> f32 {
        let meets = |wanted: Option<bool>, is: bool| wanted.is_none_or(|wanted| wanted == is);
        let prior = knowledge.tone_priors.iter().rfind(|prior| {
            prior.tone == tone
                && meets(prior.exclaims, self.exclaims)
                && meets(prior.asks, self.asks)
                && meets(prior.trails_off, self.trails_off)
                && meets(prior.short, self.is_short)
        });
        prior.map_or(1.0, |prior| prior.times)
    }
}
