//! Applies the direction to the reading: what each actor is asked at each moment.

use super::coherence::HandEdit;
use super::{Attachments, Direction, Entry, Extent, Instruction, Occasion, Pin, Spot, UnderstoodNote, understand};
use crate::knowledge::{Knowledge, Meaning};
use crate::reading::{Happening, LONGEST_CHAIN, Moment, Reader, Reading, SceneReading};
use crate::script::Prop;
use crate::vocabulary::{Act, Anchor, Effort, Feelings, Millis, normalised, same_name, stable_hash};
use serde::Serialize;
use std::collections::BTreeMap;
use std::iter::successors;

/// All that the director asks of one actor at one moment.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Guidance {
    pub meaning: Meaning,
    /// Actions to do before the meaning's own.
    pub earlier_deeds: Vec<String>,
    /// The changes within the line that notes ask for.
    pub turns: Vec<Meaning>,
    pub object: Option<String>,
    pub target: Option<String>,
    pub facts: Vec<(String, Act)>,
    pub images: Vec<String>,
    /// Feelings to move to, and how far: wholly at a plot point, partly on the way between two.
    pub feelings: Option<(Feelings, f32)>,
    pub pin: Option<Pin>,
    pub avoid: Vec<String>,
    pub retake: u64,
    /// The edit to a pose or a movement from which its feelings follow.
    pub follows: Option<String>,
    pub timing: Option<(Millis, f32)>,
    /// False where it only leads from one plot point to the next.
    pub is_given: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct DirectedScene {
    pub reading: SceneReading,
    /// By a moment's index and a character's name.
    pub guidance: BTreeMap<(usize, String), Guidance>,
    /// For events that the script does not spell out, by their anchor and a character's name.
    pub unscripted: BTreeMap<(Anchor, String), Guidance>,
    /// Events set off during a moment.
    pub triggers: Vec<(usize, Spot, Moment)>,
    /// Changes to cues and poses, made once the actors have played.
    pub edits: Vec<(usize, String, Instruction)>,
    /// Those of the edits that were made by hand. The expression follows them once all the direction is applied.
    #[serde(skip)]
    pub(super) by_hand: Vec<HandEdit>,
    /// Who is told to leave after which moment. These become moments once all the direction is applied.
    pub(super) exits: BTreeMap<(usize, String), Effort>,
}

/// The directed scenes, and the indices of the entries that apply to nothing now. Those are kept, never dropped.
pub fn apply(
    direction: &Direction,
    reading: &Reading,
    knowledge: &Knowledge,
    reader: &Reader,
) -> (Vec<DirectedScene>, Vec<usize>) {
    let undirected = |scene: &SceneReading| DirectedScene {
        reading: scene.clone(),
        guidance: BTreeMap::new(),
        unscripted: BTreeMap::new(),
        triggers: Vec::new(),
        edits: Vec::new(),
        by_hand: Vec::new(),
        exits: BTreeMap::new(),
    };
    let mut scenes: Vec<DirectedScene> = reading.scenes.iter().map(undirected).collect();
    let attachments = Attachments::new(reading);
    let applied = |entry: &Entry| {
        let actor = entry
            .actor
            .as_ref()
            .map(|name| reading.part(name).map(|part| part.name.as_str()).ok_or(()))
            .transpose()
            .ok()?;
        let note = match &entry.what {
            Instruction::Note { text, answer } => {
                let (scene, moments) = attachments.reach(entry);
                Some(understand(text, *answer, Occasion { actor, scene, moments, reading, knowledge, reader }).ok()?)
            }
            _ => None,
        };
        let what = match &entry.what {
            Instruction::Address(name) => Instruction::Address(reading.part(name)?.name.clone()),
            other => other.clone(),
        };
        let trigger = note.as_ref().and_then(|note| note.whenever.as_ref());
        if entry.extent == Extent::Moment && trigger.is_none() && entry.at.speaker.is_empty() {
            let anchor = attachments.recounted(&entry.at, &entry.around);
            if let Some(scene) = scenes.iter_mut().find(|scene| scene.has_unscripted(&anchor, knowledge)) {
                for name in scene.reading.company.iter().filter(|name| actor.is_none_or(|actor| actor == *name)) {
                    scene
                        .unscripted
                        .entry((anchor.clone(), name.clone()))
                        .or_default()
                        .take(&entry.what, note.as_ref());
                }
                return Some(());
            }
        }
        let (from, to) = match &entry.extent {
            Extent::Moment if trigger.is_some() => ((0, 0), (usize::MAX, 0)),
            _ => attachments.span(entry)?,
        };
        for (s, scene) in scenes.iter_mut().enumerate().take(to.0.saturating_add(1)).skip(from.0) {
            let first = if s == from.0 { from.1 } else { 0 };
            let within = (first..scene.reading.moments.len()).take_while(|m| (s, *m) <= to);
            let fires = |m: &usize| trigger.is_none_or(|trigger| trigger.fires(&scene.reading.moments[*m]));
            for moment in within.filter(fires).collect::<Vec<_>>() {
                scene.instruct(moment, actor, &what, note.as_ref(), knowledge)?;
                for gesture in &entry.without {
                    scene.instruct(moment, actor, &Instruction::Avoid(gesture.clone()), None, knowledge)?;
                }
                // A note that holds for several moments is an exit only after the last.
                let is_last =
                    trigger.is_some() || (s, moment) == to || s == to.0 && moment + 1 == scene.reading.moments.len();
                if let Some(note) = note.as_ref().filter(|note| note.leaves && is_last) {
                    scene.send_out(moment, actor, note.meaning.manner);
                }
            }
        }
        Some(())
    };
    let lost = direction
        .entries
        .iter()
        .map(applied)
        .enumerate()
        .filter(|(_, applied)| applied.is_none())
        .map(|(index, _)| index)
        .collect();
    for scene in &mut scenes {
        scene.cohere(knowledge);
        scene.tween(knowledge);
        scene.make_exits();
    }
    (scenes, lost)
}

/// `None` for a place that no set could have.
fn on_the_set((x, z): (f32, f32)) -> Option<[f32; 2]> {
    const FURTHEST_METRES: f32 = 1000.0;
    (x.hypot(z) < FURTHEST_METRES).then_some([x, z])
}

impl DirectedScene {
    /// Whether the anchor is that of an event that the director has set off, or that follows from another.
    fn has_unscripted(&self, anchor: &Anchor, knowledge: &Knowledge) -> bool {
        let next = |moment: &Moment| Some(moment.consequence(knowledge)?.0);
        let triggered = self.triggers.iter().map(|trigger| trigger.2.clone());
        let mut firsts = self.reading.moments.iter().filter_map(next).chain(triggered);
        self.has_exit(anchor)
            || self.reading.anchor.scene == anchor.scene
                && firsts.any(|first| {
                    successors(Some(first), next).take(LONGEST_CHAIN as usize + 1).any(|event| event.anchor == *anchor)
                })
    }

    fn place(&mut self, object: &str, holder: Option<&str>, knowledge: &Knowledge) -> Option<String> {
        let object = knowledge.object(object)?.name.clone();
        self.put_on_the_set(&object, holder);
        Some(object)
    }

    pub(super) fn put_on_the_set(&mut self, object: &str, holder: Option<&str>) {
        if self.reading.props.iter().all(|prop| prop.object != object) {
            let holder = holder.map(str::to_owned);
            self.reading.props.push(Prop { object: object.to_owned(), holder, ..Prop::default() });
        }
    }

    /// `None` if the instruction names something that is not there.
    fn instruct(
        &mut self,
        index: usize,
        actor: Option<&str>,
        what: &Instruction,
        note: Option<&UnderstoodNote>,
        knowledge: &Knowledge,
    ) -> Option<()> {
        let moment = &mut self.reading.moments[index];
        match what {
            Instruction::Circumstances(analysis) => {
                self.reading.circumstances.change(*analysis);
                analysis.place.inspect(|place| self.reading.locale.keep_to(*place, knowledge));
            }
            Instruction::Act(act) => moment.acts = [(*act, 1.0)].into_iter().collect(),
            Instruction::Address(name) => {
                moment.targets = vec![self.reading.company.iter().find(|known| same_name(known, name))?.clone()]
            }
            Instruction::Recording(file) => {
                let Happening::Line(line) = &mut moment.kind else { return None };
                line.speech.notes.audio = Some(file.clone());
            }
            Instruction::Shot { from, .. } => {
                self.edits.push((index, actor.filter(|_| from.is_sound())?.to_owned(), what.clone()))
            }
            Instruction::Place(object) => drop(self.place(object, actor, knowledge)?),
            Instruction::Begin { object, at } => {
                let props = self.reading.props.iter().map(|prop| &prop.object);
                let name = object.as_deref().or(actor)?;
                let name = props.chain(&self.reading.company).find(|known| *known == name)?;
                self.reading.opening.dragged.insert(name.clone(), on_the_set(*at)?);
            }
            Instruction::Cross { to } => {
                on_the_set(*to)?;
                self.edits.push((index, actor?.to_owned(), what.clone()))
            }
            Instruction::Trigger { object, event, spot } => {
                let known = knowledge.object(object)?.events.iter().find(|known| known.name == *event)?;
                let anchor = Anchor {
                    speaker: String::new(),
                    text: normalised(&format!("{} during {}", known.says, moment.anchor.text)),
                    ..moment.anchor.clone()
                };
                let happening = Moment::wordless(
                    anchor,
                    known.says.clone(),
                    Happening::Event(event.clone()),
                    known.like.unwrap_or(Act::Exclaim),
                );
                let object = Some(self.place(object, None, knowledge)?);
                self.triggers.push((index, *spot, Moment { object, ..happening }));
            }
            Instruction::Add { spot, .. } | Instruction::Cut { spot, .. } | Instruction::Key { spot, .. } => {
                let actor = actor?.to_owned();
                let moment = self.moment_edited(index, &actor, *spot);
                self.by_hand.push(HandEdit { moment, actor: actor.clone(), what: what.clone(), is_kept: false });
                self.edits.push((index, actor, what.clone()))
            }
            _ => {
                if let Some(note) = note {
                    self.follow(index, actor, note, knowledge);
                }
                for name in self.reading.company.clone().iter().filter(|name| actor.is_none_or(|actor| actor == *name))
                {
                    self.overrule_edits(index, name, what, note.map(|note| &note.meaning));
                    self.guidance.entry((index, name.clone())).or_default().take(what, note);
                }
            }
        }
        Some(())
    }

    /// AI-tweening: between two plot points an actor moves through what the first feelings cool into.
    fn tween(&mut self, knowledge: &Knowledge) {
        for name in self.reading.company.clone() {
            let own = self.guidance.iter().filter(|((_, actor), _)| *actor == name);
            let points: Vec<(usize, Feelings)> =
                own.filter_map(|((index, _), guidance)| Some((*index, guidance.feelings.clone()?.0))).collect();
            for [(first, from), (last, to)] in points.array_windows() {
                for index in first + 1..*last {
                    let way = (index - first) as f32 / (last - first) as f32;
                    let mut between: Feelings = to.iter().map(|(emotion, level)| (emotion, level * way)).collect();
                    for (emotion, level) in from.iter() {
                        between.add(emotion, level * (1.0 - way));
                        let fading = (level - to.get(emotion)).max(0.0);
                        knowledge
                            .emotion(emotion)
                            .becomes
                            .inspect(|next| between.stir(*next, fading * 2.6 * way * (1.0 - way)));
                    }
                    self.guidance.entry((index, name.clone())).or_default().feelings = Some((between, 0.8));
                }
            }
        }
    }
}

impl Guidance {
    /// The seed of this take of the moment.
    pub fn seed(&self, take_seed: u64) -> u64 {
        take_seed ^ stable_hash(self.retake, &[])
    }

    fn take(&mut self, what: &Instruction, note: Option<&UnderstoodNote>) {
        self.is_given = true;
        match what {
            Instruction::Pin(pin) => self.pin = Some(pin.clone()),
            Instruction::Avoid(action) => self.avoid.push(action.clone()),
            Instruction::Feel(feelings) => {
                self.feelings =
                    Some((feelings.iter().map(|(emotion, level)| (emotion, level.clamp(0.0, 1.0))).collect(), 1.0))
            }
            Instruction::Express(display) => self.meaning.shows = Some(*display),
            Instruction::Retake(number) => self.retake = *number,
            Instruction::Timing { shift, stretch } => {
                self.timing = Some(((*shift).clamp(Millis(-10_000), Millis(60_000)), stretch.clamp(0.5, 2.0)))
            }
            _ => {}
        }
        if let Some(note) = note {
            let Meaning { feels, shows, does, intends, hides, reveals, .. } = &note.meaning;
            // A kept beat can be played slower or louder. Any other note takes its place.
            let stirs =
                !feels.is_empty() || !note.facts.is_empty() || note.image.is_some() || !note.barred_actions.is_empty();
            self.pin.take_if(|_| stirs || shows.is_some() || does.is_some() || intends.is_some() || *hides || *reveals);
            if let Some(pin) = self.pin.as_mut().filter(|_| note.meaning.gesturing != 0.0) {
                pin.gestures = None;
            }
            self.meaning.absorb(&note.meaning);
            self.turns.extend(note.turns.iter().map(|(_, turn)| turn.clone()));
            if does.is_some() {
                self.earlier_deeds = note.earlier_deeds.clone();
            }
            self.object = note.object.clone().or(self.object.take());
            self.target = note.target.clone().or(self.target.take());
            self.avoid.extend(note.barred_actions.iter().cloned());
            self.facts.extend(note.facts.iter().cloned());
            self.images.extend(note.image.clone());
        }
    }
}
