//! Who a line is said to.

use super::mentions::Names;
use super::passage::ends_clause;
use super::{Happening, SceneReading};
use crate::knowledge::{Token, tokens};
use crate::script::{Presence, Speech};
use std::collections::BTreeSet;
use std::ops::Range;

/// A name set off by punctuation, or after a greeting, calls somebody. Any other only speaks of them.
pub fn is_vocative(tokens: &[Token], name: &Range<usize>) -> bool {
    let greeted = |at: usize| {
        ["hi", "hey", "hello", "oh", "dear", "thanks", "sorry", "bye", "please"].contains(&&*tokens[at].text)
    };
    (tokens[name.start].opens_clause || greeted(name.start - 1)) && ends_clause(tokens, name)
}

const EVERYBODY: [&str; 8] = ["everyone", "everybody", "all", "both", "guys", "folks", "ladies", "gentlemen"];

/// `others` are those who can hear, `before` the earlier speakers in order, and `after` the next one.
fn infer(speech: &Speech, names: &Names, others: &[String], before: &[String], after: Option<&String>) -> Vec<String> {
    let present = |name: &&String| others.contains(name);
    for (_, aside) in &speech.asides {
        let shouted = aside.to_uppercase();
        let words = tokens(&shouted);
        let Some(to) = words.iter().position(|token| matches!(token.text.as_str(), "to" | "at")) else { continue };
        let named = names.find(&shouted, &words).into_iter().filter(|mention| mention.tokens.start > to);
        let named: Vec<String> = named.map(|mention| mention.name).filter(|name| present(&name)).collect();
        let whom = &words[to + 1..];
        if !named.is_empty() || whom.first().is_some_and(|word| word.text.ends_with("self")) {
            return named;
        } else if whom.iter().any(|word| EVERYBODY.contains(&word.text.as_str()) || word.text == "room") {
            return others.to_vec();
        }
    }
    let text = speech.text();
    let words = tokens(&text);
    let mut called: Vec<String> = Vec::new();
    for mention in names.find(&text, &words).into_iter().filter(|mention| is_vocative(&words, &mention.tokens)) {
        called.extend((others.contains(&mention.name) && !called.contains(&mention.name)).then_some(mention.name));
    }
    let calls_all = |at: usize| {
        let after_you =
            at > 0 && words[at - 1].text == "you" && matches!(words[at].text.as_str(), "both" | "all" | "two" | "guys");
        let of_you = words
            .get(at..at + 3)
            .is_some_and(|run| matches!([&*run[0].text, &*run[1].text, &*run[2].text], ["both" | "all", "of", "you"]));
        after_you || of_you || (EVERYBODY.contains(&words[at].text.as_str()) && is_vocative(&words, &(at..at + 1)))
    };
    if !called.is_empty() {
        called
    } else if (0..words.len()).any(calls_all) {
        others.to_vec()
    } else {
        before.iter().rfind(present).or(after.filter(present)).map_or(others.to_vec(), |one| vec![one.clone()])
    }
}

/// A line without the names that it calls, unless it is nothing else.
pub fn gist(text: &str, names: &Names) -> String {
    let words = tokens(text);
    let called = names.find(text, &words).into_iter().filter(|mention| is_vocative(&words, &mention.tokens));
    let dropped: Vec<usize> = called.flat_map(|mention| &words[mention.tokens]).map(|token| token.word).collect();
    let kept = text.split_whitespace().enumerate().filter(|(word, _)| !dropped.contains(word));
    let gist = kept.map(|(_, word)| word).collect::<Vec<_>>().join(" ");
    if gist.is_empty() { text.to_owned() } else { gist }
}

/// Addressees wait until the whole scene is read, since only then is it known who is there from the start.
pub fn address_lines(scene: &mut SceneReading, names: &Names) {
    let speakers: Vec<String> =
        scene.moments.iter().filter_map(|moment| Some(moment.line()?.speech.speaker.clone())).collect();
    let (mut away, mut index) = (scene.latecomers.clone(), 0);
    for moment in &mut scene.moments {
        let others = |away: &BTreeSet<String>| -> Vec<String> {
            scene
                .company
                .iter()
                .filter(|name| !away.contains(*name) && !moment.agents.contains(name))
                .cloned()
                .collect()
        };
        match &mut moment.kind {
            Happening::Enter => away.retain(|name| !moment.agents.contains(name)),
            Happening::Exit => away.extend(moment.agents.iter().cloned()),
            Happening::Line(line) => {
                let speech = &line.speech;
                // A voice-over is narration, unless it is the far end of a conversation.
                let converses = scene.unseen.contains(&speech.speaker)
                    && !speech.speaker.contains("NARRATOR")
                    && speakers.iter().any(|other| *other != speech.speaker);
                line.heard = speech.presence != Presence::VoiceOver || converses || !moment.targets.is_empty();
                // Somebody who calls from outside can be answered.
                away.retain(|name| speech.presence != Presence::OffScreen || *name != speech.speaker);
                moment.targets.retain(|name| !away.contains(name) && *name != speech.speaker);
                if moment.targets.is_empty() && line.heard {
                    moment.targets = infer(speech, names, &others(&away), &speakers[..index], speakers.get(index + 1));
                }
                index += 1;
            }
            Happening::Deed if moment.targets.is_empty() && moment.object.is_none() && !moment.agents.is_empty() => {
                let others = others(&away);
                moment
                    .targets
                    .extend(speakers[..index].iter().rfind(|name| others.contains(name)).or(others.first()).cloned());
            }
            _ => {}
        }
    }
}
