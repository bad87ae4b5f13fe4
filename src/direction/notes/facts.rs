//! Facts: what another character does to the actor, or has never done.

use super::clauses::Clause;
use super::listener::Listener;
use super::masks::Part;
use crate::knowledge::{Meaning, Sign, Token, joined, tokens};
use crate::vocabulary::{Act, Emotion, VariantArray};

/// Words before a fact's subject: "you know that she…".
const BELIEVING: [&str; 11] =
    ["you", "know", "that", "remember", "believe", "the", "as", "if", "though", "like", "imagine"];
const SURE_KEYWORD: f32 = 0.6;
/// A wrong that was never done takes this share of each grievance away.
const ACQUITTAL: f32 = 0.8;
/// What it is to learn that a kindness is withheld.
const REBUFF: f32 = 0.45;

impl Listener<'_> {
    /// The act whose verb is among the words, in any tense.
    pub fn act(&self, words: &[Token]) -> Option<Act> {
        let is_said = |stem: &str| {
            let is_form = |word: &Token| word.text.starts_with(stem) && word.text.len() <= stem.len() + 4;
            stem.len() >= 3 && words.iter().any(is_form)
        };
        let by_name = |act: &&Act| is_said(act.to_string().trim_end_matches('e'));
        let by_phrase = || {
            let hits = self.phrase_hits(words);
            hits.iter().find_map(|hit| self.knowledge.phrases[hit.entry].means.act)
        };
        let by_verb = || {
            let has_verb =
                |verb: &str| is_said(verb.trim_end_matches("ies").trim_end_matches("es").trim_end_matches('s'));
            self.knowledge
                .acts
                .iter()
                .find(|lore| !lore.verb.contains(' ') && has_verb(&lore.verb))
                .map(|lore| lore.act)
        };
        Act::VARIANTS.iter().find(by_name).copied().or_else(by_phrase).or_else(by_verb)
    }

    /// The act that the deed would be if the doer said it: "loves you" as "I love you".
    fn act_as_said(&self, deed: &[Token]) -> Option<Act> {
        let text = format!("I {}", joined(deed));
        [text.replace("s you", " you"), text].iter().find_map(|text| {
            let hits = self.knowledge.matchers.keywords.find(&tokens(text));
            let entries = hits.iter().map(|hit| &self.knowledge.keywords[hit.entry]);
            entries.filter(|entry| entry.confidence >= SURE_KEYWORD).find_map(|entry| entry.act)
        })
    }

    fn is_wrong(&self, deed: &[Token]) -> bool {
        // One lies to somebody, or about something; the rest is lying down.
        let is_untruth =
            |end: usize| deed.get(end).is_none_or(|next| ["to", "about", "again"].contains(&next.text.as_str()));
        self.signs(deed, &[Sign::Lying]).iter().any(|(_, verb)| is_untruth(verb.end)) || self.has(deed, Sign::Wronging)
    }

    /// Takes a fact from the start of a clause, and returns the feeling that goes with one that is denied.
    pub fn take_fact(&mut self, clause: &mut Clause) -> Option<Part> {
        let words = &clause.words;
        let subject = words.iter().take_while(|word| BELIEVING.contains(&word.text.as_str())).count();
        let who = self.person(words.get(subject)?).filter(|who| !self.is_actor(&who.name))?.name.clone();
        let end = (subject + 1..words.len()).find(|at| words[*at].text == "so").unwrap_or(words.len());
        let is_denied = self.has(&words[subject + 1..end], Sign::Negation);
        let is_affirmative = |word: &&Token| !self.has(std::slice::from_ref(word), Sign::Negation);
        let deed: Vec<Token> = words[subject + 1..end].iter().filter(is_affirmative).cloned().collect();
        let hides = self.phrases(words).iter().any(|found| found.meaning.only_hides());
        let is_to_actor = deed.iter().any(|word| word.text == "you");
        let hurts = self.phrases(&deed).iter().any(|found| found.meaning.feels.get(Emotion::Reproach) > 0.0);
        let is_wrong = self.is_wrong(&deed) || is_denied && is_to_actor && hurts;
        let act = is_wrong.then_some(Act::Attack).or_else(|| self.act(&deed)).or_else(|| self.act_as_said(&deed))?;
        // A plain act in a longer story, as in "he asked your sister to dance", is not what the story is about.
        if !is_wrong && (hides || self.unknown_words(&deed).len() > 1 + usize::from(is_to_actor)) {
            return None;
        }
        // "She's begging him" is what the actor herself does.
        if !is_wrong && self.speaks_of_the_actor(&words[subject]) {
            return None;
        }
        clause.remove(0..(end + 1).min(words.len()));
        let lore = self.knowledge.act(act);
        let verb = if act == Act::Attack { "wrongs" } else { &lore.verb };
        if !is_denied {
            self.note.says.push(format!("believe that {who} {verb} them"));
            self.note.facts.push((who, act));
            return None;
        }
        let (feels, so) = if lore.impact.for_target < 0.0 {
            let grievances = [Emotion::Anger, Emotion::Reproach, Emotion::Resentment, Emotion::Hate];
            (grievances.map(|emotion| (emotion, -ACQUITTAL)).into_iter().collect(), "hold nothing against them")
        } else {
            (
                [(Emotion::Distress, REBUFF), (Emotion::Disappointment, REBUFF)].into_iter().collect(),
                "feel the lack of it",
            )
        };
        Some(Part::new(Meaning { feels, ..Meaning::default() }, format!("know that {who} never {verb} them, and {so}")))
    }
}
