//! What a line does and how it sounds, from its words, its punctuation, the line before and any encoder.

use super::neural::Neural;
use crate::knowledge::{Knowledge, Token, tokens as tokens_of};
use crate::storage::Hub;
use crate::vocabulary::*;
use anyhow::Result;
use std::path::Path;

named! {
    /// How lines are interpreted.
    #[derive(clap::ValueEnum)]
    ReaderKind { Neural, Keywords }
}

pub struct Reader(Option<Neural>);

pub struct Interpretation {
    pub acts: Weights<Act>,
    pub tone: Tone,
    /// The word of the most telling keyword.
    pub keyword: Option<usize>,
}

/// The share of the unlikely acts' weight that goes to the plain one.
const DOUBT: f32 = 0.5;

const NEGATIONS: [&str; 13] = [
    "not", "never", "don't", "doesn't", "didn't", "isn't", "wasn't", "aren't", "won't", "wouldn't", "ain't", "hardly",
    "nobody",
];

impl Reader {
    pub fn keywords() -> Self {
        Self(None)
    }

    pub fn neural(knowledge: &Knowledge, hub: &Hub, cache: &Path) -> Result<Self> {
        Ok(Self(Some(Neural::open(knowledge, hub, cache)?)))
    }

    pub fn kind(&self) -> ReaderKind {
        if self.0.is_some() { ReaderKind::Neural } else { ReaderKind::Keywords }
    }

    /// Encodes many texts at once, which is quicker than one by one.
    pub fn prepare(&self, texts: Vec<String>) -> Result<()> {
        self.0.as_ref().map_or(Ok(()), |neural| neural.prepare(texts))
    }

    /// `previous` is the act that this line may be answering.
    pub fn interpret(&self, text: &str, previous: Option<Act>, knowledge: &Knowledge) -> Result<Interpretation> {
        self.interpret_gist(text, text, previous, knowledge)
    }

    /// The encoder is given only the `gist`: it would take a name for a word like it.
    pub(super) fn interpret_gist(
        &self,
        text: &str,
        gist: &str,
        previous: Option<Act>,
        knowledge: &Knowledge,
    ) -> Result<Interpretation> {
        let tokens = tokens_of(text);
        let (mut acts, mut tones, keyword) = keyword_evidence(&tokens, knowledge);
        let marks = Punctuation::of(text, tokens.len());
        let commonness = |act| 1.0 - knowledge.act(act).rarity.clamp(0.0, 0.99);
        if let Some(neural) = &self.0 {
            let (mut like_acts, like_tones) = neural.compare(gist)?;
            like_acts.scale(commonness);
            let like_acts = like_acts.normalised();
            // A keyword strengthens what the encoder sees, and can raise what it has missed.
            acts = like_acts
                .iter()
                .map(|(act, likeness)| (act, likeness + (9.0 * likeness + 0.7) * acts.get(act).powi(2)))
                .collect();
            tones = like_tones
                .iter()
                .map(|(tone, likeness)| (tone, likeness * (1.0 + 6.0 * tones.get(tone).powi(2))))
                .collect();
            acts.scale(|act| marks.favours_act(act));
        } else {
            acts.stir(marks.plain_act(), if marks.asks { 0.5 } else { 0.3 });
            acts.stir(Act::Exclaim, if marks.exclaims && tokens.len() <= 3 { 0.4 } else { 0.0 });
            // Squared, one telling phrase outweighs several faint ones. With none, the wording can still tell.
            acts = Act::VARIANTS.iter().map(|&act| (act, acts.get(act).powi(2) + 0.01 * commonness(act))).collect();
            let base = |tone| if tone == Tone::Neutral { 0.12 } else { 0.1 };
            tones = Tone::VARIANTS.iter().map(|&tone| (tone, base(tone) + 0.8 * tones.get(tone).powi(2))).collect();
        }
        let (worded_acts, worded_tones) = knowledge.usage.of_words(&tokens_of(gist));
        acts.scale(|act| worded_acts.find(act).unwrap_or(1.0));
        tones.scale(|tone| worded_tones.find(tone).unwrap_or(1.0) * marks.favours_tone(tone));
        let answers = previous.map_or(&[][..], |act| &knowledge.act(act).answers);
        acts.scale(|act| if answers.contains(&act) { 1.4 } else { 1.0 });
        let acts = acts.normalised();
        // Nobody reproaches with joy.
        tones.scale(|tone| {
            acts.iter().map(|(act, weight)| weight * knowledge.usage.affinity(act, tone)).sum::<f32>().sqrt()
        });
        let mut plausible = likeliest(&acts);
        if self.0.is_some() {
            // A wrong threat spoils a scene more than a plain statement does, so doubt counts towards plainness.
            plausible.add(marks.plain_act(), DOUBT * (1.0 - plausible.total()));
        }
        let tone = tones.strongest().map_or(Tone::Neutral, |(tone, _)| tone);
        Ok(Interpretation { acts: likeliest(&plausible).normalised().above(0.0), tone, keyword })
    }
}

fn likeliest(acts: &Weights<Act>) -> Weights<Act> {
    acts.ranked().into_iter().take(4).filter(|act| act.1 >= acts.peak() * 0.25).collect()
}

fn keyword_evidence(tokens: &[Token], knowledge: &Knowledge) -> (Weights<Act>, Weights<Tone>, Option<usize>) {
    let (mut acts, mut tones, mut best) = (Weights::default(), Weights::default(), (0.35, None));
    for hit in knowledge.matchers.keywords.find(tokens) {
        let entry = &knowledge.keywords[hit.entry];
        let clause = (0..hit.tokens.start).rev().take(2).take_while(|at| !tokens[at + 1].opens_clause);
        let negated = clause.into_iter().any(|at| NEGATIONS.contains(&tokens[at].text.as_str()));
        let confidence = entry.confidence * if negated { 0.25 } else { 1.0 };
        entry.act.inspect(|act| acts.stir(*act, confidence));
        entry.tone.inspect(|tone| tones.stir(*tone, confidence));
        // Listeners understand at the first clear sign.
        if confidence > best.0 && best.0 < 0.55 {
            best = (confidence, Some(tokens[hit.tokens.end - 1].word));
        }
    }
    (acts, tones, best.1)
}

struct Punctuation {
    asks: bool,
    exclaims: bool,
    trails_off: bool,
    short: bool,
}

impl Punctuation {
    fn of(text: &str, words: usize) -> Self {
        let ending = &text[text.trim_end_matches(|c: char| !c.is_alphanumeric()).len()..];
        Self {
            asks: ending.contains(['?', '？', '؟']),
            exclaims: text.contains(['!', '！']),
            trails_off: text.contains("...") || text.contains('…'),
            short: words <= 2,
        }
    }

    fn plain_act(&self) -> Act {
        if self.asks { Act::Ask } else { Act::Inform }
    }

    fn favours_act(&self, act: Act) -> f32 {
        match act {
            Act::Ask => mix(0.3, 4.0, f32::from(self.asks)),
            Act::Inform if self.asks => 0.4,
            Act::Inform => mix(2.5, 1.0, f32::from(self.exclaims)),
            Act::Exclaim => mix(0.6, 1.5, f32::from(self.exclaims)),
            _ => 1.0,
        }
    }

    /// Most talk is neutral, and an exclamation mark says that this line is not.
    fn favours_tone(&self, tone: Tone) -> f32 {
        match (tone, self.exclaims, self.asks) {
            (Tone::Neutral, false, _) => 3.0,
            (Tone::Neutral, true, _) => 0.4,
            (Tone::Surprise, true, true) => 4.0,
            (Tone::Surprise, false, true) if self.short => 4.0,
            (Tone::Surprise, true, false) if self.short => 1.5,
            (Tone::Joy, true, false) => 1.5,
            (Tone::Anger, true, _) => 1.4,
            (Tone::Sadness, false, _) if self.trails_off => 1.5,
            // The rarest tones in conversation.
            (Tone::Fear | Tone::Disgust, ..) => 0.6,
            _ => 1.0,
        }
    }
}
