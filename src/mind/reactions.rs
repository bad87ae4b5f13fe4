//! Feelings that come at once, with no appraisal: from memory, and from direction.

use super::experience::Focus;
use super::matching::{RuleContext, within};
use super::*;
use crate::knowledge::{joined, tokens};
use crate::vocabulary::{Display, *};

/// From emotion memory and sense memory.
pub fn react(
    situation: Res<Situation>,
    lore: Res<Lore>,
    mut actors: Query<(&Persona, &Relations, &mut Focus, &mut Emotions)>,
) {
    for (persona, relations, mut focus, mut emotions) in &mut actors {
        let Some(experience) = focus.fresh(situation.now).filter(|experience| experience.force > 0.0) else { continue };
        emotions.fresh = emotions
            .fresh
            .iter()
            .map(|(emotion, level)| (emotion, level * 0.45))
            .filter(|(_, level)| *level > 0.25)
            .collect();
        let standing = RuleContext {
            experience,
            persona,
            situation: &situation,
            felt: &emotions.felt,
            bond: relations.with(experience.other.as_ref()),
            intention: None,
        };
        let mut memories: Vec<_> = lore
            .memories
            .iter()
            .chain(&persona.actor.memories)
            .map(|memory| (memory, standing.fit(&memory.when)))
            .collect();
        within(&mut memories, situation.threshold);
        let force = experience.force;
        if let Some((memory, fit)) =
            memories.into_iter().max_by(|a, b| a.1.closeness(a.0.favour).total_cmp(&b.1.closeness(b.0.favour)))
        {
            emotions.feel(
                &memory.feels,
                force * 0.85,
                &format!("emotion memory {} (distance {:.2})", memory.id, fit.distance),
                experience,
                &lore,
            );
            memory.shows.iter().for_each(|(display, level)| emotions.startle.stir(display, level * force));
        }
        let moment = experience.moment.clone();
        // A feeling that is asked for outranks one guessed from the words.
        let is_left_open = experience.meaning.feels.peak() <= 0.0;
        if let Some(line) = moment.line().filter(|_| experience.role == Role::Speaker && is_left_open) {
            let tone = lore.tone(line.subtext.as_ref().map_or(line.tone, |subtext| subtext.1));
            emotions.feel(&tone.feels, 0.8, &format!("the line's tone of {}", tone.tone), experience, &lore);
            if matches!(tone.shows, Display::Surprise | Display::Disgust) {
                emotions.startle.stir(tone.shows, 0.6);
            }
        }
        let (event, object) = (experience.event(&lore), experience.object.as_ref().and_then(|name| lore.object(name)));
        let exposure = if experience.role == Role::Addressee { force } else { 0.4 * force };
        event
            .iter()
            .flat_map(|event| event.shows.iter())
            .for_each(|(display, level)| emotions.startle.stir(display, level * exposure));
        let sensed =
            event.iter().flat_map(|event| &event.senses).chain(object.iter().flat_map(|object| &object.senses));
        let met = sensed.chain([&moment.text]).cloned().collect::<Vec<_>>().join(". ");
        for (text, strength) in [(met, 0.5 * force), (experience.guidance.images.join(". "), 2.0)] {
            let words = tokens(&text);
            if let Some(hit) = persona.sense_words.find(&words).into_iter().min_by_key(|hit| hit.entry) {
                let own = hit.entry < persona.senses.len() - lore.senses.len();
                let cause = format!("sense memory of “{}”", joined(&words[hit.tokens]));
                emotions.feel(
                    &persona.senses[hit.entry].feels,
                    if own { strength.max(1.0) } else { strength },
                    &cause,
                    experience,
                    &lore,
                );
            }
        }
    }
}

/// What the writer and the director ask for comes last, and so stands.
pub fn take_direction(situation: Res<Situation>, lore: Res<Lore>, mut actors: Query<(&mut Focus, &mut Emotions)>) {
    for (mut focus, mut emotions) in &mut actors {
        let Some(experience) = focus.fresh(situation.now) else { continue };
        let asked = experience.meaning.feels.clone();
        if asked.peak() > 0.0 {
            let kept = 1.0 - asked.peak().min(0.8);
            emotions.fresh.scale(|emotion| if asked.get(emotion) > 0.0 { 1.0 } else { kept });
            emotions.felt.scale(|emotion| if asked.get(emotion) > 0.0 { 1.0 } else { mix(kept, 1.0, 0.4) });
            emotions.startle.scale(|_| kept);
            // Even a mild one is not left under what remains of its opposite.
            let is_pleasant = |emotion| lore.emotion(emotion).mood.pleasure() > 0.0;
            let is_opposed =
                |emotion| asked.above(0.01).iter().all(|(wanted, _)| is_pleasant(wanted) != is_pleasant(emotion));
            emotions.fresh.scale(|emotion| if is_opposed(emotion) { 0.0 } else { 1.0 });
            emotions.felt.scale(|emotion| if is_opposed(emotion) { 0.5 } else { 1.0 });
        }
        emotions.feel(&asked, 1.0, "the direction", experience, &lore);
        if let Some((wanted, share)) = experience.guidance.feelings.clone() {
            let moved = Emotion::VARIANTS
                .iter()
                .map(|&emotion| (emotion, mix(emotions.felt.get(emotion), wanted.get(emotion).clamp(0.0, 1.0), share)));
            emotions.felt = moved.collect::<Feelings>().above(0.01);
            emotions.fresh = emotions.felt.iter().map(|(emotion, level)| (emotion, level * 0.8)).collect();
            emotions.startle.scale(|_| 1.0 - share);
            let source = if share < 1.0 { "on the way between two plot points" } else { "set by the director" };
            experience.why.feelings.push(format!("{source}: {}", describe_feelings(&emotions.felt)));
        }
        // Only what has drifted from a kept beat is put back, so that keeping one changes nothing.
        for (pin, &emotion) in
            experience.guidance.pin.iter().flat_map(|pin| Emotion::VARIANTS.iter().map(move |emotion| (pin, emotion)))
        {
            let (kept, Emotions { felt, fresh, .. }) = (pin.emotions.get(emotion).clamp(0.0, 1.0), &mut *emotions);
            let drift = kept - felt.get(emotion);
            if drift.abs() > 0.035 {
                felt.set(emotion, kept);
                fresh.set(emotion, (fresh.get(emotion) + drift).clamp(0.0, kept));
            }
        }
    }
}
