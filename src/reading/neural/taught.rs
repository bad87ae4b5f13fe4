//! Lets a user's own `.lines` teach the reader: a line that is like one of them is read as that one is labelled.
//!
//! Lines are compared by the untuned encoder, which still knows what they are about.

use crate::knowledge::Example;
use crate::reading::annotation::{LineAnnotation, SceneText};
use crate::reading::embeddings::Embeddings;
use crate::reading::encoder::{Encoder, dot};
use crate::vocabulary::ease;
use anyhow::Result;
use std::sync::Arc;

/// The cosines at which an example begins to count, and at which it decides.
const UNLIKE: f32 = 0.5;
const ALIKE: f32 = 0.9;
/// An example that counts for more than this gives the line its tone and its face too.
const DECIDES_TONE_ABOVE: f32 = 0.5;

/// The examples' vectors, then those of the scenes' speeches.
pub fn encode(scenes: &[SceneText], examples: &[Example], kept: &Embeddings) -> Result<Vec<Arc<[f32]>>> {
    if examples.is_empty() {
        return Ok(Vec::new());
    }
    let gists = scenes.iter().flat_map(SceneText::speeches).map(|speech| speech.gist.as_str());
    let texts: Vec<&str> = examples.iter().map(|example| example.text.as_str()).chain(gists).collect();
    kept.of(&texts, "untuned", |_| Ok(()), Encoder::encode)
}

pub fn correct(lines: &mut [LineAnnotation], scene: &SceneText, examples: &[Example], kept: &Embeddings) -> Result<()> {
    let vectors = encode(std::slice::from_ref(scene), examples, kept)?;
    let (of_examples, of_lines) = vectors.split_at(examples.len());
    for (line, vector) in lines.iter_mut().zip(of_lines) {
        let likenesses = of_examples.iter().map(|example| dot(vector, example));
        let Some((likeness, closest)) = likenesses.zip(examples).max_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
        let share = ease(UNLIKE, ALIKE, likeness);
        let mut acts = line.acts.times(1.0 - share);
        acts.add(closest.act, share);
        if share > DECIDES_TONE_ABOVE {
            *line = LineAnnotation { tone: closest.tone, stress: line.stress, ..LineAnnotation::default() };
        }
        line.acts = acts.above(f32::EPSILON);
    }
    Ok(())
}
