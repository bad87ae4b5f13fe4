//! The deeds in a line's parentheticals: "(handing him the letter)", "(entering)".

use super::discourse::Somebody;
use super::drafts::Draft;
use super::requests::request_in;
use super::sentences::sentences;
use super::things::thing_named;
use super::{SentenceReader, actions};
use crate::knowledge::{Context, Meaning, WordClass, WordClasses, tokens};
use crate::reading::progress::Progress;
use crate::reading::scene::SceneContext;
use crate::reading::{Happening, Moment};
use crate::script::Presence;
use crate::vocabulary::{Act, Anchor, normalised};

impl SceneContext<'_> {
    /// Adds a line to the scene. It is spoken with the last deed of each parenthetical; any others come before it, and
    /// an exit after it.
    pub(in crate::reading) fn add_line(&self, mut line: Moment, progress: &mut Progress) {
        let Some(speech) = line.line().map(|line| line.speech.clone()) else { return };
        let mut exits = Vec::new();
        progress.discourse.is_offer_open = false;
        progress.discourse.is_question_open = false;
        if speech.presence == Presence::OnScreen {
            let mut others = Vec::new();
            for (word, aside) in &speech.asides {
                others.extend(self.read_aside(aside, *word, &mut line, progress));
            }
            let (entrances, others): (Vec<_>, Vec<_>) =
                others.into_iter().partition(|moment| matches!(moment.kind, Happening::Enter));
            for entrance in entrances {
                progress.add(entrance);
            }
            bring_on(&speech.speaker, &line.anchor, progress);
            for moment in others {
                match moment.kind {
                    Happening::Exit => exits.push(moment),
                    _ => progress.add(moment),
                }
            }
        }
        self.recall_things_in(&line.text, progress);
        progress.discourse.is_question_open = line.text.trim_end().ends_with('?');
        progress.discourse.request = request_in(&line.text, self.knowledge);
        progress.add(line);
        // Nothing that follows is done by, or to, a voice from elsewhere.
        if speech.presence != Presence::VoiceOver || progress.is_there(&speech.speaker) {
            self.make_subject(&speech.speaker, progress);
        }
        progress.discourse.hear_line();
        for exit in exits {
            progress.discourse.last_move = Some(exit.meaning.clone());
            progress.add(exit);
        }
        progress.speakers.push(speech.speaker);
    }

    fn make_subject(&self, speaker: &str, progress: &mut Progress) {
        let sex = self.reading.part(speaker).map(|part| part.sex);
        progress.discourse.subject = vec![speaker.to_owned()];
        progress.discourse.recall_person(Somebody { name: Some(speaker.to_owned()), sex });
    }

    /// Gives the line its deed at this word, and returns the moments that the parenthetical has besides.
    fn read_aside(&self, aside: &str, word: usize, line: &mut Moment, progress: &mut Progress) -> Vec<Moment> {
        let speaker = line.agents[0].clone();
        let mut drafts = Vec::new();
        let mut has_verb = false;
        progress.discourse.glimpsed = vec![speaker.clone()];
        for sentence in sentences(aside, &self.knowledge.lexicon) {
            self.make_subject(&speaker, progress);
            let tokens = tokens(&sentence.text);
            let (mut reader, clauses) = SentenceReader::new(&sentence.text, &tokens, self, progress);
            reader.read(&clauses, Context::Aside);
            drafts.extend(reader.finish_drafts());
            has_verb |= clauses.iter().any(|clause| clause.verb.is_some() && clause.subject.is_empty());
        }
        drafts.retain(|draft| draft.meaning.does.is_some() || draft.meaning.moves.is_some());

        let text = normalised(&format!("{speaker} {aside}"));
        let anchor = Anchor { speaker: String::new(), text, ..line.anchor.clone() };
        let is_spoken_with = |draft: &Draft| draft.agents == line.agents && draft.meaning.moves.is_none();
        match drafts.iter().rposition(is_spoken_with).map(|last| drafts.remove(last)) {
            Some(deed) => {
                // Whoever points at somebody does not point at what the line mentions.
                let mentioned = line.object.take().filter(|_| !deed.does(actions::POINT) || deed.targets.is_empty());
                line.object = self.name_on_set(&deed, progress).or(mentioned);
                let pointed_at = deed.targets.first().filter(|_| deed.does(actions::POINT)).cloned();
                if line.targets.is_empty() && !deed.is_target_guessed {
                    line.targets = deed.targets;
                }
                line.place = deed.place.or(line.place.take());
                line.contact = deed.contact.or(line.contact.take());
                let meaning = meaning_at(line, word);
                meaning.does = deed.played_as.or(deed.meaning.does);
                meaning.points_at = pointed_at;
                meaning.looks = deed.meaning.looks.or(meaning.looks);
            }
            // "(reading his mind)" reads nothing, whatever the phrasebook has found in it.
            None if has_verb => meaning_at(line, word).does = None,
            None => {}
        }
        drafts.into_iter().map(|draft| self.moment_of(draft, anchor.clone(), aside, progress)).collect()
    }

    /// "Here's your ticket." makes "She takes it" plain, if no action line has given a likelier thing.
    fn recall_things_in(&self, line: &str, progress: &mut Progress) {
        let lexicon = &self.knowledge.lexicon;
        let words = tokens(line);
        // "Phone." asks for it.
        if words.len() > 1 && progress.discourse.things.iter().any(|thing| thing.can_be_held) {
            return;
        }
        for (at, word) in words.iter().enumerate() {
            let is_a_noun =
                words.len() == 1 || at > 0 && lexicon.classes(&words[at - 1].text).has(WordClass::Determiner);
            if is_a_noun && lexicon.classes(&word.text).meets(WordClasses::PROPS) {
                progress.discourse.recall_thing(thing_named(&word.text, self.knowledge));
            }
        }
    }
}

/// What the speaker is asked to do as a line reaches this word.
fn meaning_at(moment: &mut Moment, word: usize) -> &mut Meaning {
    let Happening::Line(line) = &mut moment.kind else { return &mut moment.meaning };
    line.turns.iter_mut().find(|(at, _)| *at == word).map_or(&mut moment.meaning, |(_, meaning)| meaning)
}

/// Whoever speaks on screen is there, and comes back if they had left.
fn bring_on(speaker: &String, line: &Anchor, progress: &mut Progress) {
    if progress.away.contains(speaker) {
        let text = format!("{speaker} returns");
        let anchor = Anchor { speaker: String::new(), text: normalised(&text), ..line.clone() };
        let entrance = Moment::wordless(anchor, text, Happening::Enter, Act::Inform);
        progress.add(Moment { agents: vec![speaker.clone()], ..entrance });
    }
    progress.notice(speaker);
}
