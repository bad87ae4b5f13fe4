//! Turns lines, action, entrances and notes into moments for the rehearsal.

use super::events::{News, OpenLine};
use super::input::{Entrance, Saying};
use super::{Scene, Session};
use crate::direction::{self, DirectedMoment, Direction, Entry, Extent, Instruction, Occasion};
use crate::reading::{Reading, RunningScene, SceneReading};
use crate::rehearsal::Rehearsal;
use crate::script::{Content, Entrant, Staging, Unit, as_cue};
use crate::vocabulary::{Anchor, Tone, normalised};
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

/// A line or an action may have this many words.
pub const WORD_LIMIT: usize = 500;
/// So many notes can wait for their actors' lines, or stand for good. The oldest gives way.
const NOTE_LIMIT: usize = 64;
/// Whoever is called so, and has not entered, is the user.
const NAMES_OF_THE_USER: [&str; 3] = ["PLAYER", "USER", "CAMERA"];
/// A name this like another's is a slip, and nobody new.
const SLIP_LIKENESS: f64 = 0.65;

pub struct HeldNote {
    who: String,
    text: String,
    /// It begins with "whenever", and so outlasts the actor's next line.
    is_standing: bool,
}

fn ensure_short(text: &str) -> Result<()> {
    ensure!(text.split_whitespace().count() <= WORD_LIMIT, "this is over {WORD_LIMIT} words long: send it in parts");
    Ok(())
}

impl Session {
    /// Sets the scene, if that has not been done, with all who have entered so far but for those who are `away`.
    pub(super) fn begin(&mut self, away: &[String]) -> Result<&mut Scene> {
        if self.scene.is_none() {
            let mut opening = self.troupe.opening()?;
            opening.latecomers.extend(away.iter().cloned());
            let minds = opening.company.iter().filter_map(|name| self.troupe.mind_of(name)).collect();
            let mut rehearsal = Rehearsal::new(&opening, minds, &self.troupe.company);
            rehearsal.go_live();
            rehearsal.let_improvise(true);
            let mut reading = RunningScene::new(&opening);
            away.iter().for_each(|name| reading.admit(name, false));
            self.scene = Some(Scene { rehearsal, reading, is_caught_up: false });
        }
        self.scene.as_mut().context("the scene is not set")
    }

    /// Before the scene is set, they are simply there. After it, they come in by the door, unless they stay `away`.
    pub(super) fn bring_on(&mut self, newcomers: Vec<Entrant>, user: Option<String>, away: &[String]) -> Result<()> {
        if newcomers.is_empty() {
            return Ok(());
        }
        self.troupe.cast(newcomers.clone(), user)?;
        let mut opening = self.troupe.opening()?;
        for Entrant { name, about, .. } in newcomers {
            let is_user = self.troupe.user.as_ref() == Some(&name);
            let about = about.map(|about| format!(", {},", about.trim_end_matches('.'))).unwrap_or_default();
            let Some(scene) = &mut self.scene else {
                self.transcript.action(format!("{name}{about} is there."))?;
                continue;
            };
            opening.latecomers.extend((!is_user).then(|| name.clone()));
            let mind = self.troupe.mind_of(&name).context("the part was not cast")?;
            scene.rehearsal.admit(mind, &opening, &self.troupe.company);
            scene.reading.admit(&name, is_user);
            if !is_user && !away.contains(&name) {
                self.play(Unit::staging(Staging::Enter(name.clone()))?)?;
                self.transcript.action(format!("{name}{about} enters."))?;
            }
        }
        Ok(())
    }

    pub(super) fn enter(&mut self, entrances: &[Entrance]) -> Result<()> {
        let mut newcomers: Vec<Entrant> = Vec::new();
        let mut user = None;
        for entrance in entrances {
            let entrant = entrance.as_entrant()?;
            let name = &entrant.name;
            if self.scene.as_ref().is_some_and(|scene| self.troupe.has(name) && !scene.reading.is_there(name)) {
                self.play(Unit::staging(Staging::Enter(name.clone()))?)?;
                self.transcript.action(format!("{name} enters."))?;
            } else if !self.troupe.has(name) && newcomers.iter().all(|other| other.name != *name) {
                user = user.or(entrance.is_user.then(|| name.clone()));
                newcomers.push(entrant);
            }
        }
        self.bring_on(newcomers, user, &[])
    }

    pub(super) fn exit(&mut self, name: &str) -> Result<()> {
        let name = self.troupe.name(name)?;
        ensure!(self.troupe.user.as_ref() != Some(&name), "{name} is the user, who stays");
        self.play(Unit::staging(Staging::Exit(name.clone()))?)?;
        self.transcript.action(format!("{name} exits."))
    }

    /// Whoever is spoken to is taken to be there, unless the name is a slip for another's.
    fn addressee(&mut self, name: &str) -> Result<String> {
        let cue = as_cue(name)?;
        let is_like = |other: &Entrant| strsim::normalized_damerau_levenshtein(&other.name, &cue) >= SLIP_LIKENESS;
        if NAMES_OF_THE_USER.contains(&cue.as_str()) && !self.troupe.has(&cue) {
            return self.user(cue);
        } else if !self.troupe.entrants.iter().any(is_like) {
            self.enter(&[Entrance { name: cue.clone(), ..Entrance::default() }])?;
        }
        self.troupe.name(&cue)
    }

    fn user(&mut self, name: String) -> Result<String> {
        if self.troupe.user.is_none() {
            self.enter(&[Entrance { name, is_user: true, ..Entrance::default() }])?;
        }
        self.troupe.user.clone().context("there is no user")
    }

    pub(super) fn say(&mut self, saying: &Saying, id: Option<Value>) -> Result<()> {
        let cue = as_cue(&saying.who)?;
        let is_the_user = NAMES_OF_THE_USER.contains(&cue.as_str()) && !self.troupe.has(&cue);
        let speaker = if is_the_user { self.user(cue)? } else { self.troupe.name(&cue)? };
        let given_id = id.as_ref().map(|id| id.as_str().map_or(id.to_string(), str::to_owned));
        // Any other tone is played as a parenthetical would be.
        let manner = saying.tone.as_ref().filter(|tone| tone.parse::<Tone>().is_err());
        let aside = manner.map(|manner| format!("({}) ", manner.replace(['(', ')'], " ").trim())).unwrap_or_default();
        let text = aside + &saying.text;
        ensure_short(&text)?;
        let notes =
            [("id", given_id), ("tone", saying.tone.clone().filter(|_| manner.is_none())), ("act", saying.act.clone())];
        let mut notes: Vec<_> = notes.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
        let mut unit = Unit::speech(&speaker, &text, &notes)?;
        let to = saying.to.iter().map(|name| self.addressee(name)).collect::<Result<Vec<_>>>()?;
        let Content::Speech(speech) = &mut unit.content else {
            // Nothing but a parenthetical. The sender may be waiting for its end.
            self.act(&format!("{speaker} {}.", saying.text.trim_matches(['(', ')', ' '])))?;
            self.tell(News::LineEnded { id, line: 0, speaker, was_interrupted: false });
            return Ok(());
        };
        self.lines_said += 1;
        let number = self.lines_said;
        speech.number = number;
        notes.extend((!to.is_empty()).then(|| ("to", to.join(", "))));
        speech.notes.to = to;
        let own_notes: Vec<&str> =
            self.notes.iter().filter(|note| note.who == speaker).map(|note| &*note.text).collect();
        notes.extend((!own_notes.is_empty()).then(|| ("direction", own_notes.join(". "))));
        self.play(unit)?;
        self.notes.retain(|note| note.is_standing || note.who != speaker);
        self.reporter.lines.push(OpenLine {
            number,
            id,
            speaker: speaker.clone(),
            has_begun: false,
            was_interrupted: false,
        });
        self.transcript.speech(number, &speaker, &text, &notes)
    }

    pub(super) fn act(&mut self, text: &str) -> Result<()> {
        ensure_short(text)?;
        self.play(Unit::action(text)?)?;
        self.transcript.action(text.to_owned())
    }

    /// A deed is done now. Any other note holds until the actor has said a line.
    pub(super) fn note(&mut self, who: &str, text: &str) -> Result<()> {
        let who = self.troupe.name(who)?;
        let with = self.troupe.surrounding();
        let scene =
            self.scene.as_ref().map_or_else(|| self.troupe.opening(), |scene| Ok(scene.reading.as_it_is().clone()))?;
        let occasion = Occasion {
            actor: Some(&who),
            scene: Some(&scene),
            moments: &[],
            reading: with.reading,
            knowledge: with.knowledge,
            reader: with.reader,
        };
        let note = direction::understand(text, None, occasion)?;
        let is_standing = note.whenever.is_some();
        if note.leaves && !is_standing {
            return self.exit(&who);
        }
        if let Some(action) = note.meaning.does.filter(|_| !is_standing) {
            return self.play(Unit::staging(Staging::Do { who, action, to: note.object.or(note.target) })?);
        }
        if self.notes.len() == NOTE_LIMIT {
            self.notes.remove(0);
        }
        self.notes.push(HeldNote { who, text: text.to_owned(), is_standing });
        Ok(())
    }

    fn play(&mut self, mut unit: Unit) -> Result<()> {
        self.begin(&[])?;
        self.units_read += 1;
        let (speaker, text) = match &unit.content {
            Content::Speech(speech) => (speech.speaker.clone(), speech.text()),
            Content::Action(text) => (String::new(), text.clone()),
            Content::Staging(staging) => (String::new(), staging.to_string()),
        };
        // The same words are played a little differently each time.
        unit.anchor = Anchor { speaker, text: normalised(&text), occurrence: self.units_read, ..Anchor::default() };
        let scene = self.scene.as_mut().context("the scene is not set")?;
        let mut read = scene.reading.read(unit, &self.troupe.surrounding())?;
        for text in std::mem::take(&mut read.unplayed) {
            self.tell(News::Unplayed(text));
        }
        let moments = self.directed(&read);
        let scene = self.begin(&[])?;
        scene.rehearsal.bring_props(&read);
        for moment in moments {
            scene.rehearsal.push(moment);
            scene.is_caught_up = false;
        }
        Ok(())
    }

    fn directed(&self, read: &SceneReading) -> Vec<DirectedMoment> {
        let Some(first) = read.moments.first().filter(|_| !self.notes.is_empty()) else {
            return read.moments.iter().cloned().map(Into::into).collect();
        };
        let entry = |note: &HeldNote| {
            let what = Instruction::Note { text: note.text.clone(), answer: None };
            Entry { extent: Extent::Scene, ..Entry::new(first.anchor.clone(), Some(&note.who), what) }
        };
        let direction = Direction { entries: self.notes.iter().map(entry).collect(), ..Direction::default() };
        let with = self.troupe.surrounding();
        let reading = Reading { scenes: vec![read.clone()], ..with.reading.clone() };
        let (scenes, _) = direction::apply(&direction, &reading, with.knowledge, with.reader);
        scenes.iter().flat_map(|scene| scene.moments()).collect()
    }

    /// What a language model is told, to speak for somebody.
    pub(super) fn material_for(&mut self, saying: &Saying) -> Result<Value> {
        let name = self.troupe.name(&saying.who)?;
        let memory = self.begin(&[])?.rehearsal.memory_of(&name).context("that character is not in the scene")?;
        let opening = self.troupe.opening()?;
        let with = self.troupe.surrounding();
        let part = with.reading.part(&name).context("that character is not cast")?;
        let aim = opening.aims.get(&name).map(|aim| &with.knowledge.objectives[aim.objective].name);
        let about = self.troupe.entrants.iter().find(|it| it.name == name).and_then(|it| it.about.as_ref());
        let others = opening.company.iter().filter(|other| **other != name);
        let said = self
            .transcript
            .latest()
            .map(|(who, text)| who.map_or(json!({ "action": text }), |who| json!({ "who": who, "says": text })));
        let notes: Vec<&String> = self.notes.iter().filter(|note| note.who == name).map(|note| &note.text).collect();
        Ok(json!({
            "you": { "name": name, "about": about, "age": part.age, "sex": part.sex, "personality": part.personality },
            "objective": part.written.objective.as_ref().or(aim),
            "mind": memory.account(others),
            "director_asks": notes,
            "place": self.troupe.heading,
            "speaking_to": saying.to,
            "scene": said.collect::<Vec<_>>(),
        }))
    }
}
