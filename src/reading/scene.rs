//! Reads one scene from its first unit to its last, keeping track of who is there.

use super::mentions::Names;
use super::progress::Progress;
use super::{
    Happening, LineAnnotation, Moment, Reader, Reading, SceneAnnotation, SceneReading, addressees, analysis, lines,
    objective_in, opening,
};
use crate::knowledge::{Knowledge, Meaning};
use crate::script::{Content, Presence, Scene, Staging, Unit};
use crate::script::{Form, Prop, Script};
use crate::storage::Problem;
use crate::vocabulary::{Act, Analysis, suggestion};
use anyhow::Result;

const COMPANY_LIMIT: usize = 100;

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
    pub fn read(
        &self,
        number: usize,
        written: &Scene,
        annotation: &SceneAnnotation,
    ) -> Result<(SceneReading, Vec<Problem>)> {
        let mut progress = Progress::default();
        progress.scene =
            SceneReading { number, heading: written.heading.clone(), anchor: written.anchor.clone(), ..progress.scene };
        // A voice-over is nobody whom a pronoun could mean.
        for (_, speech) in written.speeches().filter(|(_, speech)| speech.presence != Presence::VoiceOver) {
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
        let mut lines = annotation.lines.iter().cloned();
        self.open_the_film(number, &written.heading, &mut progress);
        let mut notices = written.notices.iter().peekable();
        for unit in &written.units {
            while let Some((_, text)) = notices.next_if(|(before, _)| *before <= unit.span.start) {
                self.note_for_film(text, progress.scene.moments.len(), false, &mut progress);
            }
            self.read_unit(unit, || lines.next().unwrap_or_default(), &mut progress)?;
        }
        for (_, text) in notices {
            self.note_for_film(text, progress.scene.moments.len(), false, &mut progress);
        }
        let Progress { mut scene, seen, mut warnings, .. } = progress;
        if scene.company.len() > COMPANY_LIMIT {
            let message = format!("this scene has over {COMPANY_LIMIT} characters");
            Err(self.script.source.problem(written.span.clone(), message, "split it with scene headings"))?;
        }
        scene.unseen = scene.company.iter().filter(|name| !seen.contains(*name)).cloned().collect();
        let Self { reading, names, knowledge, .. } = *self;
        addressees::Addresser { reading, names, knowledge }.address(&mut scene, written, &annotation.lines);
        lines::address_as_read(&mut scene, annotation);
        super::media::connect(&mut scene);
        scene.opening = opening::opening(&scene, written, &listed, self.knowledge);
        let earlier = self.reading.scenes.last().filter(|_| self.script.form == Form::Story);
        let earlier = earlier.map(|scene| scene.circumstances);
        let known = Analysis { theme: written.analysis.theme.or(annotation.theme), ..written.analysis };
        scene.circumstances = analysis::circumstances(known, &scene, earlier, self.knowledge);
        scene.guessed_theme = written.analysis.theme.is_none().then_some(scene.circumstances.theme);
        scene.stakes = annotation.stakes;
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
            let read = annotation.characters.get(&part.name).cloned().unwrap_or_default();
            let aim = analysis::aim(&part.name, objective, obstacle, &read, &scene, self.knowledge);
            scene.aims.insert(part.name.clone(), aim);
        }
        Ok((scene, warnings))
    }

    /// `annotation` is asked for only if the unit is a speech.
    pub fn read_unit(
        &self,
        unit: &Unit,
        annotation: impl FnOnce() -> LineAnnotation,
        progress: &mut Progress,
    ) -> Result<()> {
        match &unit.content {
            Content::Speech(speech) => self.read_line(unit, speech, &annotation(), progress)?,
            Content::Action(text) => self.read_action(text, &unit.anchor, progress),
            Content::Staging(staging) => self.read_staging(unit, staging, progress)?,
        }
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
