//! Reads one scene from its first unit to its last, keeping track of who is there.

use super::mentions::Names;
use super::progress::Progress;
use super::*;
use crate::knowledge::{Context, tokens};
use crate::script::{Content, Presence, Scene, Staging, Unit};

const COMPANY_LIMIT: usize = 100;
const ABSENCE: [&str; 8] = ["where", "where's", "no", "without", "lost", "stole", "stolen", "forgot"];

pub(super) struct SceneContext<'a> {
    pub script: &'a Script,
    pub knowledge: &'a Knowledge,
    pub reader: &'a Reader,
    pub names: &'a Names,
    pub reading: &'a Reading,
}

fn unknown_object(name: &str, knowledge: &Knowledge) -> (String, String) {
    (
        format!("the library has no object `{name}`"),
        suggestion(name, knowledge.objects.iter().map(|object| &object.name)),
    )
}

pub(super) fn check_set(script: &Script, knowledge: &Knowledge, reading: &Reading) -> Result<(), Problem> {
    for prop in &script.set {
        if knowledge.object(&prop.object).is_none() {
            let (message, advice) = unknown_object(&prop.object, knowledge);
            return Err(script.problem_with(&prop.object, message, advice));
        }
        if let Some(holder) = prop.holder.as_ref().filter(|holder| reading.part(holder).is_none()) {
            return Err(script.problem_with(
                holder,
                format!("{holder} is not in the cast"),
                reading.nearest_name(holder),
            ));
        }
    }
    Ok(())
}

impl SceneContext<'_> {
    pub fn read(&self, number: usize, written: &Scene) -> Result<(SceneReading, Vec<Problem>)> {
        let mut progress = Progress::default();
        progress.scene =
            SceneReading { number, heading: written.heading.clone(), anchor: written.anchor.clone(), ..progress.scene };
        for (_, speech) in written.speeches() {
            progress.expected.extend((!progress.expected.contains(&speech.speaker)).then(|| speech.speaker.clone()));
        }
        for prop in self.script.set.iter().filter(|prop| prop.scene.is_none_or(|scene| scene == number)) {
            let object = self.knowledge.object(&prop.object).map_or(&prop.object, |object| &object.name).clone();
            progress.scene.props.push(Prop {
                object,
                holder: prop.holder.as_ref().map(|name| name.trim().to_uppercase()),
                ..prop.clone()
            });
        }
        let listed = progress.scene.props.clone();
        for unit in &written.units {
            match &unit.content {
                Content::Speech(speech) => self.read_line(unit, speech, &mut progress)?,
                Content::Action(text) => self.read_action(text, &unit.anchor, &mut progress),
                Content::Staging(staging) => self.read_staging(unit, staging, &mut progress)?,
            }
        }
        let Progress { mut scene, seen, mut warnings, .. } = progress;
        if scene.company.len() > COMPANY_LIMIT {
            let message = format!("this scene has over {COMPANY_LIMIT} characters");
            Err(self.script.source.problem(written.span.clone(), message, "split it with scene headings"))?;
        }
        scene.unseen = scene.company.iter().filter(|name| !seen.contains(*name)).cloned().collect();
        addressees::address_lines(&mut scene, self.names);
        scene.opening = opening::opening(&scene, written, &listed, self.knowledge);
        let earlier = self.reading.scenes.last().map(|scene| scene.circumstances);
        scene.circumstances = analysis::circumstances(written.analysis, &scene, earlier, self.knowledge);
        for part in scene.company.iter().filter_map(|name| self.reading.part(name)) {
            let notes = || {
                written.speeches().filter(|(_, speech)| speech.speaker == part.name).map(|(_, speech)| &speech.notes)
            };
            let wants = notes().find_map(|notes| notes.wants.as_ref()).or(part.written.objective.as_ref());
            let objective = wants.and_then(|text| objective_in(text, self.knowledge));
            if let Some(text) = wants.filter(|_| objective.is_none()) {
                let advice = suggestion(text, self.knowledge.objectives.iter().map(|objective| &objective.name));
                warnings.push(self.script.problem_with(
                    text,
                    "this objective is not understood, so one is inferred".into(),
                    advice,
                ));
            }
            let obstacle = notes().find_map(|notes| notes.obstacle.as_ref()).or(part.written.obstacle.as_ref());
            let aim = analysis::aim(&part.name, objective, obstacle, &scene, self.knowledge);
            scene.aims.insert(part.name.clone(), aim);
        }
        Ok((scene, warnings))
    }

    fn read_line(&self, unit: &Unit, speech: &Speech, progress: &mut Progress) -> Result<()> {
        let (speaker, text) = (&speech.speaker, speech.text());
        if speech.presence == Presence::OnScreen && progress.away.contains(speaker) {
            let anchor = Anchor {
                speaker: String::new(),
                text: normalised(&format!("{speaker} returns")),
                ..unit.anchor.clone()
            };
            let entrance = Moment::wordless(anchor, format!("{speaker} returns"), Happening::Enter, Act::Inform);
            progress.add(Moment { agents: vec![speaker.clone()], ..entrance });
        }
        progress.join(speaker);
        progress.seen.extend((speech.presence == Presence::OnScreen).then(|| speaker.clone()));
        let previous =
            progress.scene.moments.iter().rfind(|moment| moment.line().is_some() && moment.agents[0] != *speaker);
        let previous = previous.and_then(|moment| moment.acts.strongest()).map(|(act, _)| act);
        let mut read =
            self.reader.interpret_gist(&text, &addressees::gist(&text, self.names), previous, self.knowledge)?;
        let (mut meaning, mut turns) = (Meaning::default(), Vec::new());
        let asides =
            speech.asides.iter().map(|(word, aside)| (*word, self.knowledge.meaning_of(aside, Context::Aside)));
        let pauses = speech
            .notes
            .pauses
            .iter()
            .map(|(word, pause)| (*word, Meaning { wait: pause.secs(), ..Meaning::default() }));
        for (word, asked) in asides.chain(pauses) {
            if word == 0 { meaning.absorb(&asked) } else { turns.push((word, asked)) }
        }
        // The feeling in a parenthetical tells which of the plausible acts is meant.
        let asked_tone = self.knowledge.tone_of(&meaning.feels);
        if let Some(tone) = asked_tone {
            read.acts.scale(|act| self.knowledge.usage.affinity(act, tone));
            read.acts = read.acts.normalised();
        }
        if let Some(act) = meaning.act {
            read.acts.scale(|_| 0.2);
            read.acts.add(act, 0.8);
        }
        let subtext = speech
            .notes
            .means
            .as_ref()
            .map(|means| self.reader.interpret(means, previous, self.knowledge))
            .transpose()?;
        // The words of a subtext can name a feeling outright: "I am terrified".
        let named = speech.notes.means.iter().map(|means| self.knowledge.meaning_of(means, Context::Note).feels);
        named.for_each(|feels| meaning.absorb(&Meaning { feels, ..Meaning::default() }));
        let words = tokens(&text);
        let first_clause_end =
            words.iter().skip(1).find(|token| token.opens_clause).map_or(speech.words.len(), |token| token.word);
        let emphasised = speech.words.iter().position(|word| word.emphasised);
        let trigger = read.keyword.or(emphasised).unwrap_or(first_clause_end.saturating_sub(1).min(5));
        let mut targets = Vec::new();
        for name in &speech.notes.to {
            if self.reading.part(name).is_some() {
                progress.notice(name);
                targets.push(name.clone());
            } else {
                let span = self.script.source.find("to:", unit.span.start);
                let span = if span.start < unit.span.end { span } else { unit.span.clone() };
                progress.warnings.push(self.script.source.problem(
                    span,
                    format!("{name} is not in the cast"),
                    self.reading.nearest_name(name),
                ));
            }
        }
        let mut objects = self.knowledge.matchers.objects.find(&words);
        // "Where's the money?" says that it is not here.
        objects.retain(|hit| {
            !words[..hit.tokens.start].iter().rev().take(3).any(|word| ABSENCE.contains(&word.text.as_str()))
        });
        let objects: Vec<_> =
            objects.iter().map(|hit| progress.place(&self.knowledge.objects[hit.entry].name, self.knowledge)).collect();
        let line = LineReading {
            speech: speech.clone(),
            tone: speech.notes.tone.unwrap_or(read.tone),
            sounds: speech.notes.tone.or(asked_tone).unwrap_or(read.tone),
            trigger,
            turns,
            subtext: subtext.map(|subtext| Subtext { acts: subtext.acts, tone: subtext.tone }),
            heard: true,
        };
        let acts = if speech.notes.acts.is_empty() { read.acts } else { speech.notes.acts.normalised() }.above(0.0);
        let (anchor, kind) = (unit.anchor.clone(), Happening::Line(Box::new(line)));
        progress.add(Moment {
            anchor,
            text,
            kind,
            agents: vec![speaker.clone()],
            targets,
            acts,
            object: objects.first().cloned(),
            meaning,
        });
        progress.speakers.push(speaker.clone());
        progress.subject.clear();
        Ok(())
    }

    fn read_staging(&self, unit: &Unit, staging: &Staging, progress: &mut Progress) -> Result<(), Problem> {
        let mistake =
            |(message, advice): (String, String)| self.script.source.problem(unit.span.clone(), message, advice);
        let person = |name: &String| {
            let unknown = || mistake((format!("{name} is not in the cast"), self.reading.nearest_name(name)));
            Ok(self.reading.part(name).ok_or_else(unknown)?.name.clone())
        };
        let people = |name: &Option<String>| name.iter().map(person).collect::<Result<Vec<_>, Problem>>();
        let blank = |kind, act| Moment::wordless(unit.anchor.clone(), staging.to_string(), kind, act);
        let moment = match staging {
            Staging::Enter(who) => Moment { agents: vec![person(who)?], ..blank(Happening::Enter, Act::Inform) },
            Staging::Exit(who) => Moment { agents: vec![person(who)?], ..blank(Happening::Exit, Act::Inform) },
            Staging::Do { who, action, to } => {
                if !self.knowledge.repertoire.contains_key(action) {
                    return Err(mistake((
                        format!("there is no action `{action}`"),
                        suggestion(action, self.knowledge.repertoire.keys()),
                    )));
                }
                let object =
                    to.as_ref().filter(|to| self.reading.part(to).is_none()).and_then(|to| self.knowledge.object(to));
                Moment {
                    agents: vec![person(who)?],
                    targets: if object.is_some() { Vec::new() } else { people(to)? },
                    object: object.map(|object| progress.place(&object.name, self.knowledge)),
                    meaning: Meaning { does: Some(action.clone()), ..Meaning::default() },
                    ..blank(Happening::Deed, Act::Inform)
                }
            }
            Staging::Event { object, event, by, on } => {
                let object =
                    self.knowledge.object(object).ok_or_else(|| mistake(unknown_object(object, self.knowledge)))?;
                let advice = || suggestion(event, object.events.iter().map(|event| &event.name));
                let unknown = || mistake((format!("`{}` has no event `{event}`", object.name), advice()));
                let known = object.events.iter().find(|known| known.name == *event).ok_or_else(unknown)?;
                Moment {
                    agents: people(by)?,
                    targets: people(on)?,
                    text: known.says.clone(),
                    object: Some(progress.place(&object.name, self.knowledge)),
                    ..blank(Happening::Event(event.clone()), known.like.unwrap_or(Act::Exclaim))
                }
            }
        };
        progress.add(moment);
        Ok(())
    }
}
