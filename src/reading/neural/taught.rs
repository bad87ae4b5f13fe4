//! Lets a user's own `.lines` teach the reader: a line that is like one of them is read as that one is labelled.
//!
//! Lines are compared by the sentence encoder, which knows what they are about.

use crate::knowledge::Example;
use crate::reading::annotation::{LineAnnotation, SceneText};
use crate::reading::sentence_vectors::SentenceVectors;
use crate::reading::vectors::dot;
use crate::vocabulary::ease;
use anyhow::Result;

/// The cosines at which an example begins to count, and at which it decides.
const UNLIKE: f32 = 0.5;
const ALIKE: f32 = 0.9;
/// An example that counts for more than this gives the line its tone and its face too.
const DECIDES_TONE_ABOVE: f32 = 0.5;

pub fn correct(
    lines: &mut [LineAnnotation],
    scene: &SceneText,
    examples: &[Example],
    vectors: &SentenceVectors,
) -> Result<()> {
    if examples.is_empty() {
        return Ok(());
    }
    let of_examples = examples.iter().map(|example| vectors.vector(&example.text)).collect::<Result<Vec<_>>>()?;
    for (line, speech) in lines.iter_mut().zip(scene.speeches()) {
        let vector = vectors.vector(&speech.gist)?;
        let likenesses = of_examples.iter().map(|example| dot(&vector, example));
        let Some((likeness, closest)) = likenesses.zip(examples).max_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
        let share = ease(UNLIKE, ALIKE, likeness);
        let mut acts = line.acts.times(1.0 - share);
        acts.add(closest.act, share);
        if share > DECIDES_TONE_ABOVE {
            let probably_to = std::mem::take(&mut line.probably_to);
            *line =
                LineAnnotation { tone: closest.tone, stress: line.stress, probably_to, ..LineAnnotation::default() };
        }
        line.acts = acts.above(f32::EPSILON);
    }
    Ok(())
}
