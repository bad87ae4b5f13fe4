//! Makes a moment of a speech: the reader's annotation, under all that the writer has stated.

use super::action::{CALL, TELEPHONE};
use super::annotation::{LineAnnotation, SceneAnnotation, TurnAnnotation};
use super::keywords::Evidence;
use super::progress::Progress;
use super::scene::SceneContext;
use super::{Happening, LineReading, Moment, ReadPlaying, SceneReading, Subtext};
use crate::knowledge::{Context, Meaning, Token, tokens};
use crate::script::{Speech, Unit};
use crate::vocabulary::{Act, Tone, Weights, bounded, plain_words, same_name};
use anyhow::Result;

/// Words that say that a thing is not there, and how far before it they may stand.
const ABSENCE: [&str; 8] = ["where", "where's", "no", "without", "lost", "stole", "stolen", "forgot"];
const ABSENCE_REACH: usize = 3;
/// With no keyword or stress to go by, a line is understood by this word at the latest.
const LATEST_TRIGGER: usize = 5;
/// The share of a line's acts that goes to one that a parenthetical names.
const NAMED_ACT_SHARE: f32 = 0.8;
/// The least that is felt behind a display, for a reading that is sure of it.
const FEELING_BEHIND_DISPLAY: f32 = 0.35;

impl SceneContext<'_> {
    pub(super) fn read_line(
        &self,
        unit: &Unit,
        speech: &Speech,
        read: &LineAnnotation,
        progress: &mut Progress,
    ) -> Result<()> {
        let speaker = &speech.speaker;
        progress.join(speaker);
        let text = speech.text();
        let words = tokens(&text);
        let (mut meaning, turns) = self.asides_of(speech);
        let stated_tone = speech.notes.tone.or(self.knowledge.tone_of(&meaning.feels));
        let acts = self.acts_of(speech, read, &meaning, stated_tone);
        let mut subtext = None;
        if let Some(means) = &speech.notes.means {
            let meant = self.reader.interpret(means, self.knowledge)?;
            subtext = Some(Subtext { acts: meant.acts, tone: meant.tone });
            // The words of a subtext can name a feeling outright: "I am terrified".
            meaning.absorb(&Meaning {
                feels: self.knowledge.meaning_of(means, Context::Note).feels,
                ..Meaning::default()
            });
        }
        let playing = self.playing_of(speech, read, &acts, turns.is_empty());
        let shown_tone = playing.as_ref().and_then(|playing| self.knowledge.tone_showing(playing.shows));
        let mut line = LineReading {
            speech: speech.clone(),
            tone: speech.notes.tone.unwrap_or(read.tone),
            sounds: stated_tone.or(shown_tone).unwrap_or(read.tone),
            trigger: self.trigger_of(speech, &words),
            turns,
            subtext,
            playing,
            heard: true,
        };
        if speech.words.iter().all(|word| !word.emphasised)
            && let Some(stressed) = read.stress.and_then(|word| line.speech.words.get_mut(word))
        {
            stressed.emphasised = true;
        }
        let spoken_of = self.place_objects(&words, progress);
        let calls = |meaning: &Meaning| meaning.does.as_deref() == Some(CALL);
        let is_a_call = calls(&meaning) || line.turns.iter().any(|(_, turn)| calls(turn));
        let object = if is_a_call { Some(progress.place(TELEPHONE, self.knowledge)) } else { spoken_of };
        let moment = Moment {
            anchor: unit.anchor.clone(),
            kind: Happening::Line(Box::new(line)),
            agents: vec![speaker.clone()],
            targets: self.stated_addressees(unit, speech, progress),
            object,
            place: None,
            contact: None,
            text,
            acts,
            meaning,
        };
        self.add_line(moment, progress);
        Ok(())
    }

    /// What the parentheticals and pauses ask of the whole line, and from later words on.
    fn asides_of(&self, speech: &Speech) -> (Meaning, Vec<(usize, Meaning)>) {
        let asides =
            speech.asides.iter().map(|(word, aside)| (*word, self.knowledge.meaning_of(aside, Context::Aside)));
        let pauses = speech.notes.pauses.iter();
        let pauses = pauses.map(|(word, pause)| (*word, Meaning { wait: pause.secs(), ..Meaning::default() }));
        let mut whole = Meaning::default();
        let mut turns = Vec::new();
        for (word, asked) in asides.chain(pauses) {
            if word == 0 { whole.absorb(&asked) } else { turns.push((word, asked)) }
        }
        (whole, turns)
    }

    fn acts_of(&self, speech: &Speech, read: &LineAnnotation, asked: &Meaning, tone: Option<Tone>) -> Weights<Act> {
        if !speech.notes.acts.is_empty() {
            return speech.notes.acts.normalised().above(0.0);
        }
        let mut acts = read.acts.clone();
        // A stated feeling tells which of the plausible acts is meant.
        if let Some(tone) = tone {
            acts.scale(|act| self.knowledge.usage.affinity(act, tone));
            // One that the tone speaks against is no better than a plain statement.
            acts.add(Act::Inform, (1.0 - acts.total()).max(0.0));
        }
        acts = acts.normalised();
        if let Some(act) = asked.act {
            acts = acts.times(1.0 - NAMED_ACT_SHARE);
            acts.add(act, NAMED_ACT_SHARE);
        }
        acts.above(f32::EPSILON)
    }

    /// How the line is to be played: in the tone that the writer states, or else as it was read.
    fn playing_of(
        &self,
        speech: &Speech,
        read: &LineAnnotation,
        acts: &Weights<Act>,
        may_turn: bool,
    ) -> Option<ReadPlaying> {
        let notes = &speech.notes;
        let act = acts.strongest()?.0;
        if notes.lie || notes.means.is_some() || notes.tone == Some(Tone::Neutral) {
            return None;
        }
        if let Some(tone) = notes.tone {
            let tone = self.knowledge.tone(tone);
            let for_act = tone.shows_with.get(&act).filter(|_| !notes.acts.is_empty());
            let shows = *for_act.unwrap_or(&tone.shows);
            let feels = tone.feels.clone();
            return Some(ReadPlaying {
                shows,
                feels,
                sure: 1.0,
                act,
                is_stated: true,
                ironic: false,
                turns: Vec::new(),
            });
        }
        // A stated act that the reader did not see shows that it has misread the line.
        let shows = read.shows.filter(|_| read.acts.get(act) > 0.0)?;
        let sure = bounded(read.sure, 0.0, 1.0);
        let mut feels = read.feels.clamped();
        if let Some(behind) = self.knowledge.emotion_behind(shows).filter(|_| !read.ironic)
            && feels.iter().all(|(emotion, _)| self.knowledge.display_of(emotion) != Some(shows))
        {
            feels.set(behind, FEELING_BEHIND_DISPLAY * sure * (1.0 - feels.peak()));
        }
        let is_within = |turn: &&TurnAnnotation| may_turn && (1..speech.words.len()).contains(&turn.word);
        let turns = read.turns.iter().filter(is_within).copied().collect();
        Some(ReadPlaying { shows, feels, sure, act, is_stated: false, ironic: read.ironic, turns })
    }

    fn trigger_of(&self, speech: &Speech, words: &[Token]) -> usize {
        let second_clause = words.iter().skip(1).find(|token| token.opens_clause);
        let first_clause_end = second_clause.map_or(speech.words.len(), |token| token.word).saturating_sub(1);
        let emphasised = speech.words.iter().position(|word| word.emphasised);
        Evidence::of(words, self.knowledge).telling_word.or(emphasised).unwrap_or(first_clause_end.min(LATEST_TRIGGER))
    }

    fn stated_addressees(&self, unit: &Unit, speech: &Speech, progress: &mut Progress) -> Vec<String> {
        let mut addressees = Vec::new();
        for name in &speech.notes.to {
            if self.reading.part(name).is_some() {
                progress.notice(name);
                addressees.push(name.clone());
                continue;
            }
            let note = self.script.source.find("to:", unit.span.start);
            let span = if note.start < unit.span.end { note } else { unit.span.clone() };
            let message = format!("{name} is not in the cast");
            progress.warnings.push(self.script.source.problem(span, message, self.reading.nearest_name(name)));
        }
        addressees
    }

    /// Puts the things that a line speaks of on the set, and returns the first.
    fn place_objects(&self, words: &[Token], progress: &mut Progress) -> Option<String> {
        let mut first = None;
        for hit in self.knowledge.matchers.objects.find(words) {
            // "Where's the money?" says that it is not here.
            let mut before = words[..hit.tokens.start].iter().rev().take(ABSENCE_REACH);
            if !before.any(|word| ABSENCE.contains(&word.text.as_str())) {
                let name = progress.place(&self.knowledge.objects[hit.entry].name, self.knowledge);
                first.get_or_insert(name);
            }
        }
        first
    }
}

/// A reader's addressees replace those that were inferred, but not those that the writer names.
pub fn address_as_read(scene: &mut SceneReading, annotation: &SceneAnnotation) {
    let mut away = scene.latecomers.clone();
    let mut read_lines = annotation.lines.iter();
    for moment in &mut scene.moments {
        match &moment.kind {
            Happening::Enter => away.retain(|name| !moment.agents.contains(name)),
            Happening::Exit => away.extend(moment.agents.iter().cloned()),
            Happening::Deed | Happening::Event(_) => {}
            Happening::Line(line) => {
                away.remove(&line.speech.speaker);
                let Some(to) = read_lines.next().and_then(|read| read.to.as_ref()) else { continue };
                let says_to_whom = |(_, aside): &(usize, String)| plain_words(aside).iter().any(|word| word == "to");
                let is_stated = !line.speech.notes.to.is_empty() || line.speech.asides.iter().any(says_to_whom);
                let listeners =
                    scene.company.iter().filter(|name| !away.contains(*name) && **name != line.speech.speaker);
                let named: Vec<String> =
                    listeners.filter(|name| to.iter().any(|read| same_name(read, name))).cloned().collect();
                if line.heard && !is_stated && (to.is_empty() || !named.is_empty()) {
                    moment.targets = named;
                }
            }
        }
    }
}
