//! The lower levels of direction: expression, movement, the body, and the set.

use super::gesturing::{pick_gesture, selected_gesture, usual_length};
use super::state::OverlayState;
use super::widgets::{pick, section, slide};
use crate::direction::{Attachments, Entry, Instruction};
use crate::production::PICTURE_EXTENSIONS;
use crate::take::{AWAY, Beat, Cue, CueKind};
use crate::vocabulary::{
    Act, Analysis, Channel, Circumstances, Control, Display, Emotion, Feelings, Framing, Hour, Millis, Place, Stance,
    Style, Theme, VariantArray, pascal_case, rounded, spaced,
};
use egui::{RichText, Ui};

/// How long a look and a shot last when they are first added.
const ADDED_LOOK: Millis = Millis(1500);
const ADDED_SHOT: Millis = Millis(3000);

pub fn expression(ui: &mut Ui, overlay: &mut OverlayState, beat: &Beat) {
    let snapshot = overlay.takes.current.clone();
    let mut asked = None;
    ui.label(RichText::new("A feeling set here is a plot point. Between two, the actor finds its own way.").weak());
    section(ui, "Feelings");
    let with = |emotion, level| {
        Instruction::Feel([(emotion, level)].into_iter().collect::<Feelings>().or(&beat.emotions).above(0.01))
    };
    for (emotion, level) in beat.emotions.above(0.1).iter() {
        asked = slide(ui, &spaced(emotion), level, (0.0, 1.0)).map(|level| with(emotion, level)).or(asked);
    }
    ui.horizontal(|ui| {
        asked = pick(ui, "Add", Emotion::VARIANTS).map(|emotion| with(*emotion, 0.7)).or(asked.take());
        asked = pick(ui, "Only", Emotion::VARIANTS)
            .map(|emotion| Instruction::Feel([(*emotion, 0.9)].into_iter().collect()))
            .or(asked.take());
        asked = ui.button("Calm").clicked().then(|| Instruction::Feel(Feelings::default())).or(asked.take());
    });
    section(ui, "Expression");
    ui.horizontal_wrapped(|ui| {
        let shown = Display::VARIANTS
            .iter()
            .filter(|display| ui.selectable_label(beat.display == **display, display.to_string()).clicked());
        asked = shown.last().map(|display| Instruction::Express(*display)).or(asked.take());
    });
    if let Some(line) = beat.line.and_then(|line| snapshot.take.line(line)) {
        section(ui, "The line's reading");
        ui.horizontal(|ui| {
            let others = snapshot
                .take
                .staged_at(line.start)
                .marks
                .iter()
                .map(|mark| &mark.actor)
                .filter(|name| **name != line.read.speaker);
            let act = pick(ui, &format!("Act: {}", spaced(beat.act)), Act::VARIANTS).map(|act| Instruction::Act(*act));
            let addressee = pick(ui, &format!("To: {}", line.read.addressees.join(", ")), others)
                .map(|name| Instruction::Address(name.clone()));
            if let Some(what) = act.or(addressee) {
                overlay.instruct(vec![Entry { actor: Some(line.read.speaker.clone()), ..Entry::for_beat(beat, what) }]);
            }
        });
    }
    if let Some(what) = asked {
        overlay.instruct(vec![Entry::for_beat(beat, what)]);
    }
}

/// Replaces a cue with another, or with none, as one step. Either may be the actor's own or the director's.
pub fn replace_cue(overlay: &mut OverlayState, old: Option<&Cue>, new: Option<Cue>) {
    let adding = |cue: &Cue| {
        overlay.entry_at(cue.start, Some(&cue.actor), |spot| Instruction::Add {
            channel: cue.channel(),
            name: cue.name().into_owned(),
            spot,
            length: cue.end - cue.start,
        })
    };
    let cutting = |cue: &Cue| {
        overlay.entry_at(cue.start, Some(&cue.actor), |spot| Instruction::Cut {
            channel: cue.channel(),
            name: cue.name().into_owned(),
            spot,
        })
    };
    let attachments = Attachments::new(&overlay.takes.current.reading);
    let stored = &overlay.takes.current.saved.direction.entries;
    let given = old.map(adding).unwrap_or_default().pop().and_then(|own| {
        stored
            .iter()
            .find(|entry| (&entry.actor, &entry.what) == (&own.actor, &own.what) && attachments.is_at(entry, &own.at))
            .cloned()
    });
    let entries = [old.filter(|_| given.is_none()).map(cutting), new.as_ref().map(adding)]
        .into_iter()
        .flatten()
        .flatten()
        .collect::<Vec<_>>();
    let said = new.as_ref().map_or("Deleted.".to_owned(), |cue| {
        format!("{}: {} at {:.1} s.", cue.actor, spaced(cue.name()), cue.start.seconds())
    });
    overlay.selection.cue = new.map(|cue| Cue { directed: true, ..cue });
    overlay.order(said, move |production| production.replace(|entry, _| Some(entry) == given.as_ref(), entries));
}

pub fn cut_selected(overlay: &mut OverlayState) {
    if let Some(cue) = overlay.selection.cue.take().filter(|cue| !matches!(cue.kind, CueKind::Speech { .. })) {
        replace_cue(overlay, Some(&cue), None);
    }
}

/// Moves a line's start by some time, and scales its length, on top of what was done to it before.
pub fn retime(overlay: &mut OverlayState, cue: &Cue, by: Millis, factor: f32) {
    let snapshot = overlay.takes.current.clone();
    let CueKind::Speech { line } = cue.kind else { return };
    let Some(line) = snapshot.take.line(line) else { return };
    let attachments = Attachments::new(&snapshot.reading);
    let stretched = snapshot.saved.direction.entries.iter().find_map(|old| match old.what {
        Instruction::Timing { stretch, .. } if attachments.is_at(old, &line.anchor) => Some(stretch),
        _ => None,
    });
    let shift = line.moved + by;
    let stretch = rounded((stretched.unwrap_or(1.0) * factor).clamp(0.5, 2.0));
    overlay.instruct(vec![Entry::new(line.anchor.clone(), Some(&cue.actor), Instruction::Timing { shift, stretch })]);
}

pub fn movement(ui: &mut Ui, overlay: &mut OverlayState) {
    let snapshot = overlay.takes.current.clone();
    let now = overlay.now();
    let actor = overlay.selection.actor.clone();
    let scene = snapshot.take.staged_at(now);
    ui.label(
        RichText::new("On the timeline, drag a movement, a shot or a line to move it, and drag its end to stretch it.")
            .weak(),
    );
    section(ui, "Add at the playhead");
    let mut add =
        |kind: CueKind, length: Millis| replace_cue(overlay, None, Some(Cue::new(&actor, kind, now, now + length)));
    ui.horizontal_wrapped(|ui| {
        for channel in [Channel::Head, Channel::Face, Channel::Torso, Channel::Blink] {
            let names = snapshot.knowledge.clips.iter().filter(|clip| clip.channel == channel).map(|clip| &clip.name);
            if let Some(clip) =
                pick(ui, &pascal_case(channel.into()), names).and_then(|name| snapshot.knowledge.clip(name))
            {
                add(CueKind::playing(channel, &clip.name), Millis::from_seconds(clip.length));
            }
        }
        if let Some(gesture) = pick_gesture(ui, "Gesture", &snapshot.knowledge) {
            add(CueKind::Gesture(gesture.name.clone()), usual_length(gesture));
        }
        let others = scene.marks.iter().map(|mark| mark.actor.as_str()).filter(|name| *name != actor);
        let props = scene.props.iter().map(|prop| prop.object.as_str());
        if let Some(kind) =
            pick(ui, "Look", others.chain(props).chain([AWAY])).and_then(|name| CueKind::named(Channel::Gaze, name))
        {
            add(kind, ADDED_LOOK);
        }
        if let Some(framing) = pick(ui, "Shot", Framing::VARIANTS) {
            add(CueKind::Shot(*framing), ADDED_SHOT);
        }
    });
    if let Some(cue) = overlay.selection.cue.clone().filter(|cue| !matches!(cue.kind, CueKind::Speech { .. })) {
        section(ui, &format!("Selected: {} of {}", spaced(cue.name()), cue.actor));
        if let Some(seconds) = slide(ui, "seconds long", (cue.end - cue.start).secs(), (0.1, 8.0)) {
            replace_cue(
                overlay,
                Some(&cue),
                Some(Cue { end: cue.start + Millis::from_seconds(seconds), ..cue.clone() }),
            );
        }
        if cue.kind.gesture().is_some() {
            selected_gesture(ui, overlay, &cue);
        }
        if ui.button("Delete").clicked() {
            cut_selected(overlay);
        }
    }
}

pub fn body(ui: &mut Ui, overlay: &mut OverlayState) {
    let pose = overlay.takes.current.animator.pose(&overlay.selection.actor, overlay.playback.time);
    let actor = overlay.selection.actor.clone();
    ui.label(RichText::new("A slider sets a key at the playhead. It eases in and out, and stays on its word.").weak());
    let is_derived = |control: &Control| control.to_string().starts_with("eyeLook");
    let groups: [(&str, &[&str]); 4] = [
        ("Head and body", &["head", "neck", "torso", "shoulders", "chest"]),
        ("Eyes and brows", &["eye", "brow", "pupil"]),
        ("Mouth and jaw", &["mouth", "jaw", "tongue"]),
        ("Cheeks and nose", &["cheek", "nose", "flush"]),
    ];
    for (index, (title, prefixes)) in groups.into_iter().enumerate() {
        egui::CollapsingHeader::new(title).default_open(index == 0).show(ui, |ui| {
            for &control in Control::VARIANTS.iter().filter(|control| {
                !is_derived(control) && prefixes.iter().any(|prefix| control.to_string().starts_with(prefix))
            }) {
                if let Some(value) = slide(ui, &control.to_string(), pose[control], control.range()) {
                    overlay.instruct(overlay.entry_at(overlay.now(), Some(&actor), |spot| Instruction::Key {
                        control,
                        value,
                        spot,
                    }));
                }
            }
        });
    }
}

pub fn set(ui: &mut Ui, overlay: &mut OverlayState) {
    if ui.button("Use a picture or a 3D model as this set…").clicked() {
        overlay.panels.dialog.open("Pictures and models", &[&PICTURE_EXTENSIONS[..], &["glb"]].concat());
    }
    if let Some(file) = overlay.panels.dialog.chosen(ui) {
        super::files::give_set(overlay, file);
    }
    let snapshot = overlay.takes.current.clone();
    let now = overlay.now();
    let actor = overlay.selection.actor.clone();
    let scene = snapshot.take.staged_at(now);
    if let Some(file) = snapshot.saved.direction.sets.get(&scene.heading)
        && ui.button(format!("Take away {file}")).clicked()
    {
        let heading = scene.heading.clone();
        overlay.order("This place has its own set again.", move |production| {
            production.change(|saved| drop(saved.direction.sets.remove(&heading)))
        });
    }
    section(ui, "Circumstances");
    let Circumstances { theme, place, time, style, stance } = scene.circumstances;
    ui.horizontal_wrapped(|ui| {
        let analysis = Analysis {
            theme: pick(ui, &format!("Theme: {theme}"), Theme::VARIANTS).copied(),
            place: pick(ui, &format!("Place: {place}"), Place::VARIANTS).copied(),
            time: pick(ui, &format!("Time: {time}"), Hour::VARIANTS).copied(),
            style: pick(ui, &format!("Style: {style}"), Style::VARIANTS).copied(),
            stance: pick(ui, &format!("Stance: {stance}"), Stance::VARIANTS).copied(),
        };
        if analysis != Analysis::default() {
            let at = snapshot.reading.scenes[scene.scene - 1].anchor.clone();
            overlay.instruct(vec![Entry {
                extent: crate::direction::Extent::Scene,
                ..Entry::new(at, None, Instruction::Circumstances(analysis))
            }]);
        }
    });
    section(ui, "Objects");
    if let Some(object) =
        pick(ui, &format!("Put before {actor}"), snapshot.knowledge.objects.iter().map(|object| &object.name))
    {
        overlay.instruct(overlay.entry_at(now, Some(&actor), |_| Instruction::Place(object.clone())));
    }
    for object in scene.props.iter().filter_map(|prop| snapshot.knowledge.object(&prop.object)) {
        ui.horizontal_wrapped(|ui| {
            ui.label(spaced(&object.name));
            for event in object
                .events
                .iter()
                .filter(|event| ui.button(spaced(&event.name)).on_hover_text("Set this off at the playhead").clicked())
                .collect::<Vec<_>>()
            {
                overlay.instruct(overlay.entry_at(now, None, |spot| Instruction::Trigger {
                    object: object.name.clone(),
                    event: event.name.clone(),
                    spot,
                }));
            }
        });
    }
}
