//! The lower levels of direction: expression, movement, the body, and the set.

use super::desk::Desk;
use super::widgets::{pick, section, slide};
use crate::direction::{Attachments, Entry, Instruction};
use crate::take::{AWAY, Beat, Cue};
use crate::vocabulary::{Display, *};
use egui::{RichText, Ui};

pub fn expression(ui: &mut Ui, desk: &mut Desk, beat: &Beat) {
    let snapshot = desk.snapshot.clone();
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
                desk.instruct(vec![Entry { actor: Some(line.read.speaker.clone()), ..Entry::for_beat(beat, what) }]);
            }
        });
    }
    asked.into_iter().for_each(|what| desk.instruct(vec![Entry::for_beat(beat, what)]));
}

/// Replaces a cue with another, or with none, as one step. Either may be the actor's own or the director's.
pub fn replace_cue(desk: &mut Desk, old: Option<&Cue>, new: Option<Cue>) {
    let adding = |cue: &Cue| {
        desk.entry_at(cue.start, Some(&cue.actor), |spot| Instruction::Add {
            channel: cue.channel(),
            name: cue.name().into_owned(),
            spot,
            length: cue.end - cue.start,
        })
    };
    let cutting = |cue: &Cue| {
        desk.entry_at(cue.start, Some(&cue.actor), |spot| Instruction::Cut {
            channel: cue.channel(),
            name: cue.name().into_owned(),
            spot,
        })
    };
    let (attachments, stored) = (Attachments::new(&desk.snapshot.reading), &desk.snapshot.saved.direction.entries);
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
    desk.selected = new.map(|cue| Cue { directed: true, ..cue });
    desk.bid(said, move |production| production.replace(|entry, _| Some(entry) == given.as_ref(), entries));
}

pub fn cut_selected(desk: &mut Desk) {
    if let Some(cue) = desk.selected.take().filter(|cue| cue.channel() != Channel::Speech) {
        replace_cue(desk, Some(&cue), None);
    }
}

/// Moves a line's start by some time, and scales its length, on top of what was done to it before.
pub fn retime(desk: &mut Desk, cue: &Cue, by: Millis, factor: f32) {
    let snapshot = desk.snapshot.clone();
    let Some(line) = snapshot.take.lines.iter().find(|line| line.start == cue.start && line.read.speaker == cue.actor)
    else {
        return;
    };
    let attachments = Attachments::new(&snapshot.reading);
    let stretched = snapshot.saved.direction.entries.iter().find_map(|old| match old.what {
        Instruction::Timing { stretch, .. } if attachments.is_at(old, &line.anchor) => Some(stretch),
        _ => None,
    });
    let (shift, stretch) = (line.moved + by, rounded((stretched.unwrap_or(1.0) * factor).clamp(0.5, 2.0)));
    desk.instruct(vec![Entry::new(line.anchor.clone(), Some(&cue.actor), Instruction::Timing { shift, stretch })]);
}

pub fn movement(ui: &mut Ui, desk: &mut Desk) {
    let (snapshot, now, actor) = (desk.snapshot.clone(), desk.now(), desk.actor.clone());
    let scene = snapshot.take.staged_at(now);
    ui.label(
        RichText::new("On the timeline, drag a movement, a shot or a line to move it, and drag its end to stretch it.")
            .weak(),
    );
    section(ui, "Add at the playhead");
    let mut added = None;
    ui.horizontal_wrapped(|ui| {
        for channel in [Channel::Head, Channel::Face, Channel::Torso, Channel::Blink] {
            let clip = pick(
                ui,
                &format!("{channel:?}"),
                snapshot.knowledge.clips.iter().filter(|clip| clip.channel == channel).map(|clip| &clip.name),
            );
            added = clip
                .and_then(|name| snapshot.knowledge.clip(name))
                .map(|clip| (channel, clip.name.clone(), clip.length))
                .or(added.take());
        }
        let sights = scene
            .marks
            .iter()
            .map(|mark| mark.actor.as_str())
            .filter(|name| *name != actor)
            .chain(scene.props.iter().map(|prop| prop.object.as_str()))
            .chain([AWAY]);
        added = pick(ui, "Look", sights).map(|name| (Channel::Gaze, name.to_owned(), 1.5)).or(added.take());
        added = pick(ui, "Shot", Framing::VARIANTS)
            .map(|framing| (Channel::Camera, framing.to_string(), 3.0))
            .or(added.take());
    });
    if let Some((channel, name, seconds)) = added
        && let Some(kind) = crate::take::CueKind::named(channel, &name)
    {
        replace_cue(desk, None, Some(Cue::new(&actor, kind, now, now + Millis::from_seconds(seconds))));
    }
    if let Some(cue) = desk.selected.clone().filter(|cue| cue.channel() != Channel::Speech) {
        section(ui, &format!("Selected: {} of {}", spaced(cue.name()), cue.actor));
        if let Some(seconds) = slide(ui, "seconds long", (cue.end - cue.start).secs(), (0.1, 8.0)) {
            replace_cue(desk, Some(&cue), Some(Cue { end: cue.start + Millis::from_seconds(seconds), ..cue.clone() }));
        }
        if ui.button("Delete").clicked() {
            cut_selected(desk);
        }
    }
}

pub fn body(ui: &mut Ui, desk: &mut Desk) {
    let (pose, actor) = (desk.snapshot.animator.pose(&desk.actor, desk.time), desk.actor.clone());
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
                    desk.instruct(desk.entry_at(desk.now(), Some(&actor), |spot| Instruction::Key {
                        control,
                        value,
                        spot,
                    }));
                }
            }
        });
    }
}

pub fn set(ui: &mut Ui, desk: &mut Desk) {
    let (snapshot, now, actor) = (desk.snapshot.clone(), desk.now(), desk.actor.clone());
    let scene = snapshot.take.staged_at(now);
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
            desk.instruct(vec![Entry {
                extent: crate::direction::Extent::Scene,
                ..Entry::new(at, None, Instruction::Circumstances(analysis))
            }]);
        }
    });
    section(ui, "Objects");
    if let Some(object) =
        pick(ui, &format!("Put before {actor}"), snapshot.knowledge.objects.iter().map(|object| &object.name))
    {
        desk.instruct(desk.entry_at(now, Some(&actor), |_| Instruction::Place(object.clone())));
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
                desk.instruct(desk.entry_at(now, None, |spot| Instruction::Trigger {
                    object: object.name.clone(),
                    event: event.name.clone(),
                    spot,
                }));
            }
        });
    }
}
