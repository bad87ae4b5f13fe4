//! Understands action lines: who does what to whom, and what befalls the objects.

use super::mentions::pronoun_sex;
use super::passage::PASSAGE_WORDS;
use super::progress::Progress;
use super::scene::SceneContext;
use super::{Happening, Moment};
use crate::knowledge::{Context, Matcher, Meaning, Movement, Token, tokens};
use crate::vocabulary::*;

/// People named in a sentence, from the token at `at`.
struct Reference {
    at: usize,
    who: Vec<String>,
    /// False for "her" and "him", and for a possessive of anything but the body.
    can_act: bool,
    /// Named as the owner of a part of the body.
    is_embodied: bool,
}

const BODY: [&str; 17] = [
    "eyes",
    "eyebrows",
    "brow",
    "brows",
    "face",
    "jaw",
    "mouth",
    "lip",
    "lips",
    "smile",
    "grin",
    "cheeks",
    "chin",
    "head",
    "shoulders",
    "gaze",
    "expression",
];

fn opens_clause(words: &[Token], at: usize) -> bool {
    words[at].opens_clause || ["and", "as", "but", "while", "then"].contains(&&*words[at - 1].text)
}

fn sentences(text: &str) -> Vec<String> {
    const TITLES: [&str; 6] = ["mr.", "mrs.", "ms.", "dr.", "st.", "det."];
    let words: Vec<&str> = text.split_whitespace().collect();
    let ends = |word: &&str| word.ends_with(['.', '!', '?']) && !TITLES.contains(&word.to_lowercase().as_str());
    words
        .split_inclusive(ends)
        .flat_map(|sentence| sentence.chunks(PASSAGE_WORDS))
        .map(|sentence| sentence.join(" "))
        .collect()
}

/// Who does the deed named at `at`. A face can show things, but cannot leave or attack.
fn doer_of<'a>(at: usize, is_expression: bool, words: &[Token], references: &'a [Reference]) -> Option<&'a Reference> {
    let able = || references.iter().filter(|one| one.can_act && (is_expression || !one.is_embodied));
    let earlier = || able().filter(|one| one.at < at);
    let subject = earlier().rfind(|one| opens_clause(words, one.at)).or(earlier().next());
    match subject {
        // "Ada's smile makes Ben blush."
        Some(owner) if owner.is_embodied => earlier().rfind(|one| one.at + 1 == at).or(subject),
        Some(_) => subject,
        // "Tears stream down her face."
        None => able().next().filter(|one| one.is_embodied),
    }
}

impl SceneContext<'_> {
    pub(super) fn read_action(&self, text: &str, anchor: &Anchor, progress: &mut Progress) {
        for sentence in sentences(text) {
            let words = tokens(&sentence);
            let references = self.references(&sentence, &words, progress);
            let objects = self.knowledge.matchers.objects.find(&words);
            let objects: Vec<(usize, String)> = objects
                .iter()
                .map(|hit| (hit.tokens.start, progress.place(&self.knowledge.objects[hit.entry].name, self.knowledge)))
                .collect();
            let anchor = Anchor { text: normalised(&sentence), ..anchor.clone() };
            let blank = |kind, act| Moment::wordless(anchor.clone(), sentence.clone(), kind, act);
            let mut moments = self.deeds(&words, &references, &objects, &blank);
            moments.extend(self.events(&words, &references, &objects, progress, &blank));
            for (_, object) in &objects {
                let holder = references.iter().find(|reference| reference.can_act && reference.who.len() == 1);
                progress.hand(object, holder.map(|reference| &reference.who[0]));
            }
            let enters = |name: &String| {
                moments.iter().any(|moment| matches!(moment.kind, Happening::Enter) && moment.agents.contains(name))
            };
            references.iter().filter(|reference| reference.can_act).flat_map(|reference| &reference.who).for_each(
                |name| {
                    if !enters(name) {
                        progress.notice(name);
                    }
                },
            );
            progress.subject = references
                .iter()
                .find(|reference| reference.can_act)
                .map(|first| first.who.clone())
                .unwrap_or(progress.subject.clone());
            moments.into_iter().for_each(|moment| progress.add(moment));
        }
    }

    fn references(&self, sentence: &str, words: &[Token], progress: &Progress) -> Vec<Reference> {
        let mentions = self.names.find(sentence, words);
        let mut references: Vec<Reference> = Vec::new();
        for (at, word) in words.iter().enumerate() {
            let mention = mentions.iter().find(|mention| mention.tokens.start == at);
            // "Her face falls" is her doing, and so is "A smile crosses her face".
            let owned = words.get(mention.map_or(at + 1, |mention| mention.tokens.end));
            let is_embodied = (opens_clause(words, at) || references.is_empty())
                && owned.is_some_and(|owned| BODY.contains(&owned.text.as_str()));
            let (who, can_act) = match (mention, word.text.as_str()) {
                (Some(mention), _) => (vec![mention.name.clone()], !mention.possessive || is_embodied),
                (_, "they" | "both" | "everyone" | "everybody" | "men" | "women" | "pair") => {
                    (progress.present(), true)
                }
                (_, pronoun @ ("he" | "she" | "him" | "her" | "his")) if pronoun != "his" || is_embodied => {
                    let is_subject = matches!(pronoun, "he" | "she") || is_embodied;
                    let doer = references.iter().rfind(|reference| reference.can_act).map_or(&[][..], |doer| &doer.who);
                    let fits = |name: &&String| {
                        self.reading.part(name).map(|part| part.sex) == pronoun_sex(pronoun)
                            && (is_subject || !doer.contains(name))
                    };
                    let mut likely = doer
                        .iter()
                        .chain(&progress.subject)
                        .chain(progress.speakers.iter().rev())
                        .chain(&progress.expected);
                    (likely.find(fits).cloned().into_iter().collect(), is_subject)
                }
                _ => continue,
            };
            match references.last_mut() {
                // "Ada and Ben" act together, and "Ada Lovelace" is one person.
                Some(last)
                    if last.can_act
                        && can_act
                        && (at == last.at + 1 || at == last.at + 2 && words[at - 1].text == "and")
                        && (last.at < 2 || opens_clause(words, last.at)) =>
                {
                    let new: Vec<String> = who.into_iter().filter(|name| !last.who.contains(name)).collect();
                    last.who.extend(new);
                }
                _ if who.is_empty() => {}
                _ => references.push(Reference { at, who, can_act, is_embodied }),
            }
        }
        references
    }

    fn deeds(
        &self,
        words: &[Token],
        references: &[Reference],
        objects: &[(usize, String)],
        blank: &impl Fn(Happening, Act) -> Moment,
    ) -> Vec<Moment> {
        let mut moments: Vec<Moment> = Vec::new();
        let described = self.knowledge.matchers.descriptions.find(words);
        for found in self.knowledge.understand(words, Context::Action) {
            let is_expression = found.meaning.act.is_none() && found.meaning.moves.is_none();
            let doer = doer_of(found.tokens.start, is_expression, words, references);
            // "is slapped" is not the doing of whoever is named before it.
            let is_passive = found.tokens.start > 0
                && matches!(words[found.tokens.start - 1].text.as_str(), "is" | "was" | "gets" | "are")
                && words[found.tokens.start].text.ends_with("ed")
                && found.meaning.act.is_some();
            let agents = doer.map(|doer| doer.who.clone()).unwrap_or_default();
            let meaning = if agents.is_empty() {
                Meaning { wait: found.meaning.wait, ..Meaning::default() }
            } else {
                found.meaning
            };
            let is_left_undone = meaning.moves.is_some()
                && words[..found.tokens.start]
                    .last()
                    .is_some_and(|word| ["almost", "nearly"].contains(&word.text.as_str()));
            // "VANE, a sinister man," threatens nobody yet.
            let is_an_epithet = described.iter().any(|hit| hit.tokens == found.tokens)
                && words[..found.tokens.start]
                    .iter()
                    .skip(1)
                    .any(|word| word.opens_clause && ["a", "an"].contains(&&*word.text));
            if is_passive || is_left_undone || is_an_epithet || meaning == Meaning::default() {
                continue;
            }
            let near = |at: usize| (found.tokens.start..found.tokens.end + 4).contains(&at);
            let object = objects.iter().find(|(at, _)| near(*at)).map(|(_, object)| object.clone());
            let targets = references
                .iter()
                .find(|other| near(other.at) && other.who != agents && (object.is_none() || other.can_act));
            let kind = match meaning.moves {
                Some(Movement::Enter) => Happening::Enter,
                // "leaves the keys" is no exit.
                Some(Movement::Exit)
                    if object
                        .as_ref()
                        .and_then(|name| self.knowledge.object(name))
                        .is_none_or(|it| it.model.is_empty()) =>
                {
                    Happening::Exit
                }
                _ => Happening::Deed,
            };
            let same_deed = |last: &&mut Moment| {
                let both_do = last.meaning.does.is_some() && meaning.does.is_some();
                last.agents == agents && matches!((&last.kind, &kind), (Happening::Deed, Happening::Deed)) && !both_do
            };
            let moment = match moments.last_mut().filter(same_deed) {
                Some(last) => last,
                None => moments.push_mut(Moment { agents, ..blank(kind, Act::Inform) }),
            };
            moment.meaning.absorb(&meaning);
            moment.acts = [(moment.meaning.act.unwrap_or(Act::Inform), 1.0)].into_iter().collect();
            moment.object = object.or(moment.object.take());
            moment.targets = targets.map_or(std::mem::take(&mut moment.targets), |targets| targets.who.clone());
        }
        // A bare adjective in an introduction is description, and takes no time.
        let is_played = |moment: &Moment| {
            let Meaning { does, looks, shows, act, wait, moves, .. } = &moment.meaning;
            does.is_some()
                || looks.is_some()
                || shows.is_some()
                || act.is_some()
                || moves.is_some()
                || *wait > 0.0
                || words.len() <= 6
        };
        moments.retain(is_played);
        moments
    }

    fn events(
        &self,
        words: &[Token],
        references: &[Reference],
        objects: &[(usize, String)],
        progress: &Progress,
        blank: &impl Fn(Happening, Act) -> Moment,
    ) -> Option<Moment> {
        let it =
            progress.last_object.clone().filter(|_| objects.is_empty() && words.iter().any(|word| word.text == "it"));
        objects.iter().map(|(_, name)| name).chain(&it).find_map(|name| {
            let object = self.knowledge.object(name)?;
            let hit = Matcher::new(object.events.iter().map(|event| &event.words)).find(words).into_iter().next()?;
            let event = &object.events[hit.entry];
            let agents =
                references.iter().find(|doer| doer.can_act && doer.at < hit.tokens.start).map(|doer| doer.who.clone());
            let targets =
                references.iter().find(|other| other.at >= hit.tokens.end && Some(&other.who) != agents.as_ref());
            Some(Moment {
                agents: agents.unwrap_or_default(),
                targets: targets.map(|targets| targets.who.clone()).unwrap_or_default(),
                object: Some(name.clone()),
                ..blank(Happening::Event(event.name.clone()), event.like.unwrap_or(Act::Exclaim))
            })
        })
    }
}
