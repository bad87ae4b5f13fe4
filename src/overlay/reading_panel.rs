//! How the scene and the line at the playhead were read, in plain words, with a menu to correct each part.

use super::state::OverlayState;
use super::widgets::{pick, section};
use crate::reading::{CharacterAnnotation, LineAnnotation, SceneAnnotation, SpeechText, TurnAnnotation, quote_word};
use crate::vocabulary::{Act, Anchor, Display, Feelings, Theme, VariantArray, Weights, spaced};
use egui::{RichText, Ui};

const SAVED: &str = "The reading is corrected.";
/// How strongly a feeling is felt when the director names it.
const NAMED_FEELING: f32 = 0.6;
const NOTHING: &str = "nothing";
const INFERRED: &str = "whatever the actor finds";

pub fn show(ui: &mut Ui, overlay: &mut OverlayState) {
    let snapshot = overlay.takes.current.clone();
    let index = snapshot.take.staged_at(overlay.now()).scene.saturating_sub(1);
    let Some(read) = snapshot.reading.annotations.get(index) else { return };
    let played = &snapshot.reading.scenes[index];
    ui.label(RichText::new("What the script itself states, and your notes, win over this.").small().weak());
    if snapshot.path.is_none() {
        ui.label("Open a script of your own to correct its reading.");
        ui.disable();
    }
    scene(ui, overlay, &read.text.anchor, &read.annotation, played.circumstances.theme);

    let name = overlay.selection.actor.clone();
    let objectives: Vec<String> = snapshot.knowledge.objectives.iter().map(|known| known.name.clone()).collect();
    let own = read.annotation.characters.get(&name).cloned().unwrap_or_default();
    if let Some(corrected) = character(ui, &name, own, objectives) {
        let at = read.text.anchor.clone();
        overlay.order(SAVED, move |production| {
            production.correct_scene(&at, |scene| corrected(scene.characters.entry(name).or_default()))
        });
    }

    let at_playhead = overlay.beat().map(|beat| beat.anchor);
    let mut lines = read.text.speeches().zip(&read.annotation.lines);
    let Some((speech, read)) = lines.find(|(speech, _)| Some(&speech.anchor) == at_playhead.as_ref()) else { return };
    let others = played.company.iter().filter(|name| **name != speech.speaker).cloned().collect();
    if let Some(corrected) = line(ui, speech, read, others) {
        let at = speech.anchor.clone();
        overlay.order(SAVED, move |production| production.correct_line(&at, corrected));
    }
}

/// A change to be made to the reading as it is by then, since other corrections may be waiting before it.
type Correction<T> = Box<dyn FnOnce(&mut T) + Send + Sync>;

fn correction<T>(change: impl FnOnce(&mut T) + Send + Sync + 'static) -> Option<Correction<T>> {
    Some(Box::new(change))
}

/// One of a menu's values, or the words for none.
#[derive(Clone)]
struct Choice<T> {
    value: Option<T>,
    none: &'static str,
}

impl<T: std::fmt::Display> std::fmt::Display for Choice<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.value {
            Some(value) => value.fmt(f),
            None => f.write_str(self.none),
        }
    }
}

/// A phrase such as "fears loss", which opens a menu of what else it could end in.
fn phrase<T: Clone + std::fmt::Display>(
    ui: &mut Ui,
    opening: &str,
    now: Choice<T>,
    values: impl IntoIterator<Item = T>,
) -> Option<Option<T>> {
    let values = [None].into_iter().chain(values.into_iter().map(Some));
    let choices = values.map(|value| Choice { value, none: now.none });
    pick(ui, &format!("{opening} {}", spaced(&now)), choices).map(|choice| choice.value)
}

fn all<T: VariantArray + Copy>() -> impl Iterator<Item = T> {
    T::VARIANTS.iter().copied()
}

fn feeling(ui: &mut Ui, opening: &str, felt: &Feelings) -> Option<Feelings> {
    let now = Choice { value: felt.strongest().map(|(emotion, _)| emotion), none: "nothing much" };
    Some(phrase(ui, opening, now, all())?.into_iter().map(|emotion| (emotion, NAMED_FEELING)).collect())
}

fn scene(ui: &mut Ui, overlay: &mut OverlayState, at: &Anchor, read: &SceneAnnotation, played: Theme) {
    section(ui, "The scene");
    let mut corrected: Option<Correction<SceneAnnotation>> = None;
    if let Some(theme) = pick(ui, &format!("is a scene of {}", read.theme.unwrap_or(played)), all()) {
        corrected = correction(move |scene: &mut SceneAnnotation| scene.theme = Some(theme));
    }
    if let Some(stakes) = pick(ui, &format!("its stakes are {}", read.stakes), all()) {
        corrected = correction(move |scene: &mut SceneAnnotation| scene.stakes = stakes);
    }
    if let Some(corrected) = corrected {
        let at = at.clone();
        overlay.order(SAVED, move |production| production.correct_scene(&at, corrected));
    }
}

fn character(
    ui: &mut Ui,
    name: &str,
    read: CharacterAnnotation,
    objectives: Vec<String>,
) -> Option<Correction<CharacterAnnotation>> {
    section(ui, &format!("In this scene, {name}"));
    let mut corrected = None;
    if let Some(wants) =
        phrase(ui, "wants to", Choice { value: read.wants, none: "do as the lines suggest" }, objectives)
    {
        corrected = correction(move |own: &mut CharacterAnnotation| own.wants = wants);
    }
    if let Some(fears) = phrase(ui, "fears", Choice { value: read.fears, none: NOTHING }, all()) {
        corrected = correction(move |own: &mut CharacterAnnotation| own.fears = fears);
    }
    if let Some(feels) = feeling(ui, "all along feels", &read.feels) {
        corrected = correction(move |own: &mut CharacterAnnotation| own.feels = feels);
    }
    if let Some(hides) = phrase(ui, "hides", Choice { value: read.hides, none: NOTHING }, all()) {
        corrected = correction(move |own: &mut CharacterAnnotation| own.hides = hides);
    }
    corrected
}

fn line(
    ui: &mut Ui,
    speech: &SpeechText,
    read: &LineAnnotation,
    others: Vec<String>,
) -> Option<Correction<LineAnnotation>> {
    section(ui, &format!("In this line, {}", speech.speaker));
    ui.add(egui::Label::new(RichText::new(&speech.text).italics()).truncate());
    let mut corrected = None;
    // What the director says of the act, the feeling or the face is no guess.
    let act = read.acts.strongest().map_or(Act::Inform, |(act, _)| act);
    if let Some(act) = pick(ui, &format!("means to {}", spaced(act)), all()) {
        corrected = correction(move |line: &mut LineAnnotation| {
            line.acts = Weights::only(act, 1.0);
            line.sure = 1.0;
        });
    }
    if let Some(to) = addressees(ui, read, others) {
        corrected = correction(move |line: &mut LineAnnotation| line.to = to);
    }
    if let Some(tone) = pick(ui, &format!("has the tone of {}", read.tone), all()) {
        corrected = correction(move |line: &mut LineAnnotation| line.tone = tone);
    }
    if let Some(feels) = feeling(ui, "feels", &read.feels) {
        corrected = correction(move |line: &mut LineAnnotation| {
            line.feels = feels;
            line.sure = 1.0;
        });
    }
    if let Some(shows) = phrase(ui, "shows", Choice { value: read.shows, none: INFERRED }, all()) {
        corrected = correction(move |line: &mut LineAnnotation| {
            line.shows = shows;
            line.sure = 1.0;
        });
    }
    let stressed = Choice { value: read.stress.map(|index| Word { speech, index }), none: "no word" };
    if let Some(word) = phrase(ui, "stresses", stressed, words(speech)) {
        let stress = word.map(|word| word.index);
        corrected = correction(move |line: &mut LineAnnotation| line.stress = stress);
    }
    if let Some(turns) = turns(ui, speech, read) {
        corrected = correction(move |line: &mut LineAnnotation| line.turns = turns);
    }
    let mut ironic = read.ironic;
    if ui.checkbox(&mut ironic, "is ironic").changed() {
        corrected = correction(move |line: &mut LineAnnotation| line.ironic = ironic);
    }
    if read.sure < 1.0 {
        ui.label(RichText::new(format!("The reader is {:.0}% sure of this line.", read.sure * 100.0)).small().weak());
    }
    corrected
}

fn addressees(ui: &mut Ui, read: &LineAnnotation, others: Vec<String>) -> Option<Option<Vec<String>>> {
    let describe = |names: &Vec<String>| if names.is_empty() { "nobody".to_owned() } else { names.join(" and ") };
    let mut groups: Vec<Vec<String>> = others.iter().map(|name| vec![name.clone()]).collect();
    groups.extend((others.len() > 1).then_some(others));
    groups.push(Vec::new());
    let now = Choice { value: read.to.as_ref().map(describe), none: "whoever is called or answered" };
    let picked = phrase(ui, "speaks to", now, groups.iter().map(describe))?;
    Some(groups.into_iter().find(|group| Some(describe(group)) == picked))
}

#[derive(Clone, Copy)]
struct Word<'a> {
    speech: &'a SpeechText,
    index: usize,
}

impl std::fmt::Display for Word<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "“{}”", quote_word(&self.speech.text, self.index).unwrap_or_default())
    }
}

fn words(speech: &SpeechText) -> impl Iterator<Item = Word<'_>> {
    (0..speech.text.split(' ').count()).map(move |index| Word { speech, index })
}

/// The line's turns, if the director changes them.
fn turns(ui: &mut Ui, speech: &SpeechText, read: &LineAnnotation) -> Option<Vec<TurnAnnotation>> {
    let mut turns = Vec::new();
    for turn in &read.turns {
        let opening = format!("at {} turns to", Word { speech, index: turn.word });
        let picked = phrase(ui, &opening, Choice { value: Some(turn.shows), none: "no turn" }, all());
        turns.extend(picked.unwrap_or(Some(turn.shows)).map(|shows| TurnAnnotation { shows, ..*turn }));
    }
    let free = words(speech).skip(1).filter(|word| read.turns.iter().all(|turn| turn.word != word.index));
    if let Some(word) = pick(ui, "Add a turn at", free) {
        turns.push(TurnAnnotation { word: word.index, shows: Display::Neutral });
    }
    (turns != read.turns).then_some(turns)
}
