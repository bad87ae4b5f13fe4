//! Standing orders: "whenever BEN lies", "if she doesn't thank you", "unless he mentions the money".

use super::listener::{Listener, overlap};
use crate::knowledge::{Context, Sign, Token, joined};
use crate::reading::{Moment, Reading};
use crate::vocabulary::{Act, counted, plain_words};
use anyhow::{Result, bail};
use std::ops::Range;

/// A line counts as an act that it is this likely to be.
const LIKELY_ACT: f32 = 0.3;
/// A reply lists no more lines than this.
const MOST_LISTED: usize = 6;

/// The moments at which a standing order applies.
#[derive(Debug, Clone, Default)]
pub struct Trigger {
    who: Option<String>,
    lies: bool,
    act: Option<Act>,
    does: Option<String>,
    object: Option<String>,
    /// Words that are spoken, all of them.
    mentions: Vec<String>,
    /// It applies at the lines in which that does not happen.
    is_negated: bool,
}

impl Trigger {
    pub fn fires(&self, moment: &Moment) -> bool {
        let is_theirs = self.who.as_ref().is_none_or(|who| moment.agents.contains(who));
        let happens = self.happens(moment);
        is_theirs && if self.is_negated { moment.line().is_some() && !happens } else { happens }
    }

    fn happens(&self, moment: &Moment) -> bool {
        if !self.mentions.is_empty() {
            let said = plain_words(&moment.text);
            let is_said = |word: &String| said.iter().any(|own| own.trim_end_matches("'s") == word);
            return moment.line().is_some() && self.mentions.iter().all(is_said);
        }
        let is_act = |act: Act| {
            let asks = act == Act::Ask && moment.line().is_some() && moment.text.contains('?');
            let apologises = act == Act::Excuse && moment.acts.get(Act::Regret) >= LIKELY_ACT;
            moment.acts.get(act) >= LIKELY_ACT || asks || apologises
        };
        let anything = !self.lies && self.act.is_none() && self.does.is_none();
        self.object.as_ref().is_none_or(|object| moment.object.as_ref() == Some(object))
            && (anything
                || self.lies && moment.line().is_some_and(|line| line.speech.notes.lie)
                || self.act.is_some_and(is_act)
                || self.does.is_some() && moment.meaning.does == self.does)
    }

    /// Where it applies, to follow "will".
    pub(super) fn describe(&self, reading: &Reading) -> String {
        let moments = reading.scenes.iter().flat_map(|scene| &scene.moments);
        let fired: Vec<&Moment> = moments.filter(|moment| self.fires(moment)).collect();
        let lines: Vec<String> =
            fired.iter().filter_map(|moment| Some(moment.line()?.speech.number.to_string())).collect();
        let places = match fired.len() {
            0 => "nowhere in the script as it stands".to_owned(),
            count if count > MOST_LISTED || lines.len() < count => counted(count, "time"),
            _ => format!("at line {}", lines.join(", ")),
        };
        format!("do so every time that happens, which is {places}")
    }
}

impl Listener<'_> {
    /// Sets the note's trigger, if it has one, and returns the words of the order itself.
    pub fn take_condition(&mut self, words: &[Token], text: &str) -> Result<Vec<Token>> {
        let Some((sign, opener)) = self.condition_opener(words) else { return Ok(words.to_vec()) };
        let leads = words[..=opener.start].iter().rposition(|word| word.opens_sentence).is_some_and(|first| {
            words[first..opener.start].iter().all(|word| ["only", "but", "and"].contains(&word.text.as_str()))
        });
        let comma = (opener.end + 1..words.len()).find(|next| words[*next].opens_clause);
        let end = comma.unwrap_or(if leads { (opener.end + 2).min(words.len()) } else { words.len() });
        let condition = &words[opener.end..end];
        let earlier = &words[..opener.start];
        let later = &words[end + usize::from(words.get(end).is_some_and(|word| word.text == "then"))..];
        let is_about_another =
            condition.first().and_then(|word| self.person(word)).is_some_and(|who| !self.is_actor(&who.name));
        self.note.whenever = self.trigger(condition, sign);
        if self.note.whenever.is_some() {
            if !leads {
                return Ok([earlier, later].concat());
            }
            // A note is a standing order or it is not, so a sentence before the condition needs a note of its own.
            self.note.passed_over.extend((earlier.len() > 1).then(|| joined(earlier)));
            return Ok(later.to_vec());
        }
        let is_if = words[opener.start].text == "if";
        if words[opener.start].text == "whenever" || leads && (sign != Sign::Condition || is_if && is_about_another) {
            bail!("the actors cannot tell when “{text}” applies: try “whenever BEN lies, look away”");
        }
        if leads && comma.is_some() {
            self.note.passed_over.extend(is_about_another.then(|| joined(&words[opener.start..end])));
            return Ok([earlier, later].concat());
        }
        Ok(words.to_vec())
    }

    /// The first "if" or "when" that is not part of an image, nor of a place in the line.
    fn condition_opener(&self, words: &[Token]) -> Option<(Sign, Range<usize>)> {
        let images = self.signs(words, &[Sign::Image]);
        let mut places = self.signs(words, &[Sign::At, Sign::Afterwards]);
        places.retain(|(sign, range)| *sign == Sign::Afterwards || self.leads_with_line_words(&words[range.end..]));
        let is_taken = |opener: &Range<usize>| {
            let is_imagined = |image: &Range<usize>| {
                image.start <= opener.start
                    && words[image.start + 1..=opener.start].iter().all(|word| !word.opens_clause)
            };
            images.iter().any(|(_, image)| is_imagined(image)) || places.iter().any(|(_, place)| overlap(place, opener))
        };
        let openers = self.free_signs(words, &[Sign::Whenever, Sign::Condition, Sign::Unless]);
        openers.into_iter().find(|(_, opener)| !is_taken(opener))
    }

    fn trigger(&self, words: &[Token], sign: Sign) -> Option<Trigger> {
        let subject = words.iter().find(|word| word.text != "the");
        let who = subject.and_then(|word| self.person(word)).map(|part| part.name.clone());
        let is_denied =
            self.signs(words, &[Sign::Negation]).iter().any(|(_, range)| !self.is_mentioned(words, range.start));
        let mentions = self.mentioned(words);
        let trigger = Trigger {
            lies: self.has(words, Sign::Lying),
            act: self.act(words),
            does: self.knowledge.understand(words, Context::Action).into_iter().find_map(|found| found.meaning.does),
            object: self.object(words),
            is_negated: is_denied != (sign == Sign::Unless),
            mentions,
            who,
        };
        let speaks = trigger.who.is_some() && self.has(words, Sign::Speaking);
        let has_subject = trigger.who.is_some() || trigger.object.is_some() || self.has(words, Sign::Anybody);
        let has_deed = trigger.lies || trigger.act.is_some() || trigger.does.is_some() || trigger.object.is_some();
        // "She dies if you don't warn her" gives a reason, and no order.
        let is_reason = trigger.is_negated && trigger.who.as_deref().is_some_and(|who| self.is_actor(who));
        (has_subject && (has_deed || speaks || !trigger.mentions.is_empty()) && !is_reason).then_some(trigger)
    }

    fn is_mentioned(&self, words: &[Token], at: usize) -> bool {
        self.signs(words, &[Sign::Mentioning]).iter().any(|(_, verb)| verb.end <= at)
    }

    /// What follows "says" or "mentions". It must be quoted, or be spoken somewhere in the script.
    fn mentioned(&self, words: &[Token]) -> Vec<String> {
        let Some((_, verb)) = self.signs(words, &[Sign::Mentioning]).into_iter().next() else { return Vec::new() };
        let topic = &words[verb.end..];
        let quoted: Vec<String> =
            topic.iter().filter(|word| self.is_quoted(word)).map(|word| word.text.clone()).collect();
        if !quoted.is_empty() {
            return quoted;
        }
        if topic.last().is_some_and(|last| last.text == "name") && topic[0].text == "your" {
            return self.actor().and_then(|part| plain_words(&part.name).pop()).into_iter().collect();
        }
        let telling = topic.iter().filter(|word| !self.has(std::slice::from_ref(word), Sign::Filler));
        let telling: Vec<String> = telling.map(|word| word.text.clone()).collect();
        let spoken = Trigger { mentions: telling.clone(), ..Trigger::default() };
        let is_spoken = self.occasion.reading.lines().any(|(_, moment, _)| spoken.happens(moment));
        if is_spoken { telling } else { Vec::new() }
    }
}
