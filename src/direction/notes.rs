//! Understands a director's note in plain words.

use crate::knowledge::{Context, Knowledge, Matcher, Meaning, Question, Token, joined, tokens};
use crate::reading::{Moment, Reading, pronoun_sex};
use crate::vocabulary::*;
use anyhow::{Result, bail};

/// A note, understood.
#[derive(Debug, Clone, Default)]
pub struct UnderstoodNote {
    pub meaning: Meaning,
    /// A prop to do it with.
    pub object: Option<String>,
    /// A person to do it to.
    pub target: Option<String>,
    /// Facts to believe: who does what to the actor.
    pub facts: Vec<(String, Act)>,
    /// Words that stir sense memory.
    pub image: Option<String>,
    /// Makes it a standing order.
    pub whenever: Option<Trigger>,
    /// How it was understood, to follow "will".
    pub says: Vec<String>,
    /// Its clauses that meant nothing.
    pub passed_over: Vec<String>,
    pub question: Option<Question>,
}

impl UnderstoodNote {
    /// How it was understood, as a sentence or two.
    pub fn reply(&self, who: &str) -> String {
        let passed_over: String =
            self.passed_over.iter().map(|clause| format!(" Not understood: “{clause}”.")).collect();
        format!("{who} will {}.{passed_over}", self.says.join("; "))
    }
}

/// The moments at which a standing order applies.
#[derive(Debug, Clone, Default)]
pub struct Trigger {
    who: Option<String>,
    lies: bool,
    act: Option<Act>,
    does: Option<String>,
    object: Option<String>,
}

impl Trigger {
    pub fn fires(&self, moment: &Moment) -> bool {
        let anything = !self.lies && self.act.is_none() && self.does.is_none();
        self.who.as_ref().is_none_or(|who| moment.agents.contains(who))
            && self.object.as_ref().is_none_or(|object| moment.object.as_ref() == Some(object))
            && (anything
                || self.lies && moment.line().is_some_and(|line| line.speech.notes.lie)
                || self.act.is_some_and(|act| moment.acts.get(act) >= 0.3)
                || self.does.is_some() && moment.meaning.does == self.does)
    }
}

const STANDING: [&str; 4] = ["whenever", "when", "if", "time"];
const IMAGINING: [&str; 6] = ["imagine", "picture", "remember", "recall", "think", "like"];
const LYING: [&str; 4] = ["lie", "lies", "lying", "lied"];
const JOINTS: [&str; 6] = ["and", "but", "then", "until", "while", "because"];
const ANYBODY: [&str; 6] = ["anybody", "anyone", "somebody", "someone", "they", "people"];

fn is_negated(words: &[Token]) -> bool {
    words
        .iter()
        .any(|word| ["not", "never", "no", "nobody"].contains(&word.text.as_str()) || word.text.ends_with("n't"))
}

struct Listener<'a> {
    knowledge: &'a Knowledge,
    reading: &'a Reading,
    actor: Option<&'a str>,
}

/// `actor` is whom the note is for. A note that cannot be understood is an error with suggestions.
pub fn understand(
    text: &str,
    answer: Option<usize>,
    actor: Option<&str>,
    reading: &Reading,
    knowledge: &Knowledge,
) -> Result<UnderstoodNote> {
    let listener = Listener { knowledge, reading, actor };
    let words = tokens(text);
    let mut note = UnderstoodNote::default();
    let mut order = &words[..];
    if let Some(at) = words
        .iter()
        .position(|word| STANDING.contains(&word.text.as_str()))
        .filter(|at| *at == 0 || words[at - 1].text != "as")
    {
        let leads = at == 0 || words[at].text == "time" && at == 1;
        let comma = (at + 2..words.len()).find(|next| words[*next].opens_clause).unwrap_or((at + 3).min(words.len()));
        let (condition, rest) =
            if leads { (&words[at + 1..comma], &words[comma..]) } else { (&words[at + 1..], &words[..at]) };
        note.whenever = listener.trigger(condition);
        match &note.whenever {
            Some(_) => order = rest,
            None if words[at].text == "whenever" => {
                bail!("the actors cannot tell when “{text}” applies: try “whenever BEN lies, look away”")
            }
            None => {}
        }
    }
    listener.hear(order, answer, &mut note);
    if note.says.is_empty() {
        bail!("the actors do not understand “{text}”, so nothing has changed. Try {}", listener.suggestions(&words));
    }
    let breaks = |_: &Token, next: &Token| !next.opens_clause && !JOINTS.contains(&next.text.as_str());
    let means_nothing = |clause: &&[Token]| {
        let (mut alone, words) =
            (UnderstoodNote::default(), &clause[usize::from(JOINTS.contains(&clause[0].text.as_str()))..]);
        listener.hear(words, None, &mut alone);
        alone.says.is_empty() && words.len() > 2
    };
    let clauses: Vec<&[Token]> = order.chunk_by(breaks).collect();
    note.passed_over = clauses.iter().copied().filter(means_nothing).map(joined).collect();
    // A phrase that runs across its clauses has been understood whole.
    if note.passed_over.len() == clauses.len() {
        note.passed_over.clear();
    }
    if note.whenever.is_some() {
        note.says.push("do so every time that happens".to_owned());
    }
    Ok(note)
}

impl Listener<'_> {
    /// The character that a word names. "He" and "her" are the first other character who fits.
    fn person(&self, word: &Token) -> Option<String> {
        let sex = pronoun_sex(&word.text);
        let fits = |part: &&crate::reading::CastMember| match sex {
            Some(sex) => part.sex == sex && Some(part.name.as_str()) != self.actor,
            None if word.text == "you" => Some(part.name.as_str()) == self.actor,
            None => {
                plain_words(&part.name).iter().any(|name| name == word.text.trim_end_matches("'s") && name != "the")
            }
        };
        self.reading.cast.iter().find(fits).map(|part| part.name.clone())
    }

    fn object(&self, words: &[Token]) -> Option<String> {
        let by_words =
            self.knowledge.matchers.objects.find(words).first().map(|hit| &self.knowledge.objects[hit.entry]);
        by_words
            .or_else(|| words.iter().find_map(|word| self.knowledge.object(&word.text)))
            .map(|object| object.name.clone())
    }

    /// The act whose verb is among the words, in any tense.
    fn act(&self, words: &[Token]) -> Option<Act> {
        let stem = |verb: &str| {
            verb.split(' ')
                .next()
                .unwrap_or(verb)
                .trim_end_matches("ies")
                .trim_end_matches("es")
                .trim_end_matches('s')
                .to_owned()
        };
        let is_said = |stem: String| {
            stem.len() >= 3
                && words.iter().any(|word| word.text.starts_with(&stem) && word.text.len() <= stem.len() + 4)
        };
        let by_name = |act: &&Act| is_said(act.to_string().trim_end_matches('e').to_owned());
        let by_phrase =
            || self.knowledge.understand(words, Context::Note).into_iter().find_map(|found| found.meaning.act);
        let by_verb = || {
            self.knowledge
                .acts
                .iter()
                .find(|lore| !lore.verb.contains(' ') && is_said(stem(&lore.verb)))
                .map(|lore| lore.act)
        };
        Act::VARIANTS.iter().find(by_name).copied().or_else(by_phrase).or_else(by_verb)
    }

    fn trigger(&self, words: &[Token]) -> Option<Trigger> {
        let has = |any: &[&str]| words.iter().any(|word| any.contains(&word.text.as_str()));
        let trigger = Trigger {
            who: words.first().and_then(|word| self.person(word)),
            lies: has(&LYING),
            act: self.act(words),
            does: self.knowledge.understand(words, Context::Action).into_iter().find_map(|found| found.meaning.does),
            object: self.object(words),
        };
        let speaks = trigger.who.is_some() && has(&["speaks", "talks", "speak", "talk", "speaking", "talking"]);
        let has_subject = trigger.who.is_some() || trigger.object.is_some() || has(&ANYBODY);
        let has_deed =
            trigger.lies || trigger.act.is_some() || trigger.does.is_some() || trigger.object.is_some() || speaks;
        (has_subject && has_deed && !is_negated(words)).then_some(trigger)
    }

    /// "Ben has lied to you" or "you know that she is mocking you": something that another does to the actor.
    /// Also gives the words that follow it.
    fn fact<'w>(&self, words: &'w [Token]) -> Option<(String, Act, &'w [Token])> {
        let opening = words
            .iter()
            .take_while(|word| ["you", "know", "that", "remember", "believe"].contains(&word.text.as_str()))
            .count();
        let who = self.person(words.get(opening)?).filter(|who| Some(who.as_str()) != self.actor)?;
        let after = &words[opening + 1..];
        let (deed, rest) =
            after.split_at(after.iter().position(|word| word.opens_clause || word.text == "so").unwrap_or(after.len()));
        if is_negated(deed) {
            return None;
        }
        let text = format!("I {}", joined(deed));
        let as_said = [text.replace("s you", " you"), text].into_iter().find_map(|text| {
            self.knowledge
                .matchers
                .keywords
                .find(&tokens(&text))
                .into_iter()
                .map(|hit| &self.knowledge.keywords[hit.entry])
                .filter(|entry| entry.confidence >= 0.6)
                .find_map(|entry| entry.act)
        });
        // One lies to somebody, or about something; the rest is lying down.
        let is_lying = |at: usize| {
            LYING.contains(&deed[at].text.as_str())
                && deed.get(at + 1).is_none_or(|next| ["to", "about", "again"].contains(&next.text.as_str()))
        };
        let wronged = (0..deed.len()).any(|at| {
            is_lying(at) || ["betray", "cheat", "stole"].iter().any(|wrong| deed[at].text.starts_with(wrong))
        });
        Some((who, wronged.then_some(Act::Attack).or_else(|| self.act(deed)).or(as_said)?, rest))
    }

    fn hear(&self, mut words: &[Token], answer: Option<usize>, note: &mut UnderstoodNote) {
        while let Some((who, act, rest)) = self.fact(words) {
            note.says.push(format!(
                "believe that {who} {} them",
                if act == Act::Attack { "wrongs" } else { &self.knowledge.act(act).verb }
            ));
            note.facts.push((who, act));
            words = rest;
        }
        let is_image = words.iter().any(|word| IMAGINING.contains(&word.text.as_str()));
        // What is only imagined is not what the scene is about.
        let phrases = self.knowledge.understand(words, Context::Note).into_iter();
        for found in phrases
            .filter(|found| !is_image || found.meaning.theme.is_none() || words.iter().any(|word| word.text == "like"))
        {
            let question = found.phrase.asks.as_ref().filter(|_| found.degree > 0.0 && note.question.is_none());
            let answered = question.zip(answer).and_then(|(question, answer)| question.answers.get(answer));
            note.question = question.cloned().or(note.question.take());
            note.meaning.absorb(&answered.map_or(found.meaning, |(_, meaning)| meaning.scaled(found.degree)));
            let strongest = found
                .phrase
                .means
                .feels
                .strongest()
                .filter(|(_, level)| *level > 0.0)
                .map(|(emotion, _)| spaced(emotion));
            let strongest = strongest.filter(|_| !found.phrase.means.hides);
            note.says.push(match (answered, found.degree) {
                (Some((answer, _)), _) => {
                    format!("{} ({})", found.phrase.says, answer.trim_end_matches('.').to_lowercase())
                }
                (_, ..0.0) => match strongest {
                    Some(feeling) => format!("feel less {feeling}"),
                    None if found.degree > -0.9 => format!("play it less “{}”", joined(&words[found.tokens.clone()])),
                    None => format!("not {}", found.phrase.says),
                },
                (_, _)
                    if note.meaning.hides
                        && let Some(feeling) = &strongest =>
                {
                    format!("feel {feeling} beneath that")
                }
                (_, ..0.95) => format!("{}, a little", found.phrase.says),
                (_, 1.05..) => format!("{}, strongly", found.phrase.says),
                _ => found.phrase.says.clone(),
            });
        }
        let is_task = note.meaning.does.is_some() || note.meaning.looks.is_some();
        note.target = words
            .iter()
            .skip(1)
            .filter(|word| word.text.len() > 2 && word.text != "you")
            .find_map(|word| self.person(word))
            .filter(|_| is_task);
        let actor = self.actor.and_then(|name| self.reading.part(name));
        let own = actor
            .and_then(|part| self.knowledge.actor(&part.actor))
            .into_iter()
            .flat_map(|actor| &actor.senses)
            .map(|sense| &sense.words);
        let written: Vec<String> = actor.into_iter().flat_map(|part| part.written.senses.keys().cloned()).collect();
        let senses = Matcher::new(self.knowledge.senses.iter().map(|sense| &sense.words).chain(own).chain([&written]));
        let images: Vec<&str> =
            senses.find(words).into_iter().flat_map(|hit| &words[hit.tokens]).map(|word| word.text.as_str()).collect();
        let object = self.object(words);
        if !images.is_empty() && (is_image || note.says.is_empty() && object.is_none()) {
            note.image = Some(images.join(" "));
            note.says.push(format!("call “{}” to mind, and the feelings that come with it", images.join(" ")));
        } else if let Some(object) = object {
            let offered = self.knowledge.object(&object).and_then(|object| object.affords.first());
            if !is_task {
                note.meaning.does = offered.map(|affordance| affordance.action.clone());
            }
            let it = format!("the {}", spaced(&object));
            match note.says.iter_mut().find(|says| says.ends_with("the other")) {
                Some(says) => *says = says.replace("the other", &it),
                None => note.says.push(format!("attend to {it}")),
            }
            note.object = Some(object);
        }
    }

    fn suggestions(&self, words: &[Token]) -> String {
        let phrases = self
            .knowledge
            .phrases
            .iter()
            .filter(|phrase| phrase.degree.is_none() && phrase.means != Meaning::default());
        let known = phrases
            .filter(|phrase| phrase.only.is_empty() || phrase.only.contains(&Context::Note))
            .flat_map(|phrase| &phrase.words);
        let likeness = |known: &str| {
            words.iter().map(|word| strsim::normalized_damerau_levenshtein(&word.text, known)).fold(0.0, f64::max)
        };
        let mut near: Vec<(f64, &str)> = known
            .filter(|known| !known.contains(['*', '^']))
            .map(|known| (likeness(known), known.as_str()))
            .filter(|near| near.0 > 0.75)
            .collect();
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        let usual = ["angrier", "hide your fear", "slowly", "look away", "this is a break-up"];
        near.iter()
            .map(|near| near.1)
            .take(2)
            .chain(usual)
            .take(5)
            .map(|text| format!("“{text}”"))
            .collect::<Vec<_>>()
            .join(", ")
    }
}
