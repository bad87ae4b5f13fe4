//! The director's level: verdicts, alternatives, notes in plain words, and what they changed.

use super::state::OverlayState;
use super::widgets::{DIRECTED, section};
use super::worker::Reply;
use crate::direction::{Attachments, Entry, Extent, Instruction, NOT_UNDERSTOOD, Pin};
use crate::production::{BeatNumber, SOUND_EXTENSIONS};
use crate::take::Beat;
use crate::vocabulary::{Role, spaced};
use egui::{RichText, Ui};

#[derive(Default, Clone, Copy, PartialEq)]
enum Reach {
    #[default]
    Beat,
    Loop,
    Scene,
}

/// The note being written.
#[derive(Default)]
pub struct NoteEditor {
    text: String,
    reach: Reach,
    for_all: bool,
    pub wants_focus: bool,
    /// The last note given, which a question is about.
    last: Option<Entry>,
}

pub fn judge(overlay: &mut OverlayState, liked: bool) {
    let Some(beat) = overlay.beat().filter(|_| overlay.viewing.directing) else { return };
    let said = format!(
        "{} {} “{}” at {}.",
        beat.actor,
        if liked { "keeps" } else { "drops" },
        spaced(&beat.action),
        BeatNumber::of(&beat)
    );
    overlay.order(said, move |production| production.judge(&beat, liked, false));
}

fn give(overlay: &mut OverlayState, entry: Entry) {
    overlay.panels.note.last = Some(entry.clone());
    overlay.order_with_reply(move |production| {
        let Instruction::Note { text, answer } = &entry.what else { return Ok(Reply::default()) };
        let note = production.note(entry.at.clone(), entry.extent.clone(), entry.actor.as_deref(), text, *answer)?;
        Ok(Reply {
            said: note.reply(entry.actor.as_deref().unwrap_or("Everybody")),
            question: note.question.filter(|_| answer.is_none()),
            replays: Some(entry.at),
            comparison: None,
        })
    });
}

pub fn show(ui: &mut Ui, overlay: &mut OverlayState, beat: &Beat) {
    // Each keeps to one row, so that the buttons below stay where they are.
    for row in [
        RichText::new(format!("As {} of {}", beat.role, BeatNumber::of(beat))).weak(),
        RichText::new(beat.summary() + ".").strong(),
        RichText::new(format!("Feels {}.", super::mind_panel::feelings_in_words(&beat.emotions))),
    ] {
        ui.add(egui::Label::new(row).truncate());
    }
    ui.horizontal(|ui| {
        for (label, hint, liked) in [
            ("Like", "Keep this, and do more like it (K)", true),
            ("Dislike", "Change this, and do less like it (X)", false),
        ] {
            if ui.button(label).on_hover_text(hint).clicked() {
                judge(overlay, liked);
            }
        }
        if ui.button("Retake").on_hover_text("Another take of this moment alone").clicked() {
            let number = overlay
                .takes
                .current
                .saved
                .direction
                .entries
                .iter()
                .filter_map(|entry| if let Instruction::Retake(number) = entry.what { Some(number) } else { None })
                .max();
            overlay.instruct(vec![Entry::for_beat(beat, Instruction::Retake(number.unwrap_or(0) + 1))]);
        }
        ui.menu_button("Alternatives ⏷", |ui| {
            for candidate in beat.why.candidates.iter().skip(1) {
                let button = egui::Button::new(spaced(candidate.does.join(", then "))).shortcut_text(format!(
                    "distance {:.2}, confidence {:.2}",
                    candidate.distance, candidate.confidence
                ));
                if ui.add(button).on_hover_text(&candidate.rule).clicked() {
                    let beat = beat.clone();
                    let candidate = candidate.clone();
                    overlay.order(
                        format!("{} will {}.", beat.actor, spaced(candidate.does.join(", then "))),
                        move |production| production.pick(&beat, &candidate),
                    );
                    ui.close_menu();
                }
            }
        });
    });
    note_editor(ui, overlay, beat);
    if overlay.messages.status.contains(NOT_UNDERSTOOD) {
        ui.colored_label(DIRECTED, &overlay.messages.status);
    }
    question(ui, overlay);
    if beat.role == Role::Speaker && beat.line.is_some() && ui.small_button("Use a recording of this line…").clicked()
    {
        overlay.panels.dialog.open("Recordings", &SOUND_EXTENSIONS);
    }
    if let Some(file) = overlay.panels.dialog.chosen(ui) {
        super::files::take_file(overlay, file);
    }
    changes(ui, overlay);
    given(ui, overlay);
}

fn note_editor(ui: &mut Ui, overlay: &mut OverlayState, beat: &Beat) {
    section(ui, &format!("Note to {}", beat.actor));
    let field = ui.add(
        egui::TextEdit::singleline(&mut overlay.panels.note.text)
            .hint_text("angrier · hide your fear · whenever he lies, look away")
            .desired_width(f32::INFINITY),
    );
    if std::mem::take(&mut overlay.panels.note.wants_focus) {
        field.request_focus();
    }
    // A note is for the moment at which it was begun.
    if field.gained_focus() || field.changed() {
        if let Some((_, back)) = overlay.playback.stops_at {
            overlay.seek(back);
        }
        overlay.playback.playing = false;
    }
    let mut is_given = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    ui.horizontal(|ui| {
        ui.selectable_value(
            &mut overlay.panels.note.reach,
            Reach::Beat,
            if beat.line.is_some() { "This line" } else { "This moment" },
        );
        ui.add_enabled_ui(overlay.playback.looped.is_some(), |ui| {
            ui.selectable_value(&mut overlay.panels.note.reach, Reach::Loop, "The loop")
                .on_disabled_hover_text("Shift-drag on the ruler to mark a range")
        });
        ui.selectable_value(&mut overlay.panels.note.reach, Reach::Scene, "Scene");
        ui.checkbox(&mut overlay.panels.note.for_all, "Everybody");
        is_given |= ui.button("Give").clicked();
    });
    if is_given && !overlay.panels.note.text.trim().is_empty() {
        let take = &overlay.takes.current.take;
        let looped: Vec<_> = take
            .lines
            .iter()
            .filter(|line| overlay.playback.looped.is_some_and(|(from, to)| (from..to).contains(&line.start.seconds())))
            .collect();
        let (at, extent) = match (overlay.panels.note.reach, looped.first().zip(looped.last())) {
            (Reach::Loop, Some((first, last))) => (first.anchor.clone(), Extent::Until(last.anchor.clone())),
            (Reach::Scene, _) => (beat.anchor.clone(), Extent::Scene),
            _ => (beat.anchor.clone(), Extent::Moment),
        };
        let what =
            Instruction::Note { text: std::mem::take(&mut overlay.panels.note.text).trim().to_owned(), answer: None };
        give(overlay, Entry { extent, ..Entry::new(at, (!overlay.panels.note.for_all).then_some(&beat.actor), what) });
    }
}

/// A question waits here without blocking anything.
fn question(ui: &mut Ui, overlay: &mut OverlayState) {
    let Some((question, Entry { what: Instruction::Note { text, .. }, at, extent, actor, .. })) =
        overlay.messages.question.clone().zip(overlay.panels.note.last.clone())
    else {
        return;
    };
    ui.group(|ui| {
        ui.label(
            RichText::new(question.text.replace("{actor}", actor.as_deref().unwrap_or("everybody"))).color(DIRECTED),
        );
        let mut chosen = None;
        for (index, (label, _)) in question.answers.iter().enumerate() {
            if ui.button(label).clicked() {
                chosen = Some(index);
            }
        }
        if let Some(answer) = chosen {
            let what = Instruction::Note { text, answer: Some(answer) };
            give(overlay, Entry { extent, ..Entry::new(at, actor.as_deref(), what) });
        }
    });
}

const ADAPTED_LISTED: usize = 30;

/// AI-kinematics: how the others adapted to the last change. Locking a beat pins it.
fn changes(ui: &mut Ui, overlay: &mut OverlayState) {
    let snapshot = overlay.takes.current.clone();
    let Some(previous) = overlay.takes.previous.clone() else { return };
    let adapted: Vec<&Beat> = overlay
        .takes
        .changed_beats
        .iter()
        .filter_map(|index| snapshot.take.beats.get(*index))
        .filter(|beat| !beat.directed)
        .collect();
    if adapted.is_empty() {
        return;
    }
    egui::CollapsingHeader::new(format!("{} other beats adapted to this change", adapted.len()))
        .id_salt("adapted")
        .default_open(false)
        .show(ui, |ui| {
            ui.weak("The actors react to each other. Lock keeps a reaction as it is now, and Restore as it was.");
            for beat in adapted.into_iter().take(ADAPTED_LISTED) {
                let was = previous.take.beats.iter().find(|was| was.anchor == beat.anchor && was.actor == beat.actor);
                ui.horizontal(|ui| {
                    for (label, hint, kept) in
                        [("Lock", "Keep it as it is now", Some(beat)), ("Restore", "Keep it as it was", was)]
                    {
                        if let Some(kept) = kept.filter(|_| ui.small_button(label).on_hover_text(hint).clicked()) {
                            overlay.instruct(vec![Entry::for_beat(beat, Instruction::Pin(Pin::of(kept)))]);
                        }
                    }
                    let text =
                        format!("{}, {}: {}, {}", beat.actor, BeatNumber::of(beat), spaced(&beat.action), beat.display);
                    if ui.add(egui::Label::new(text).truncate().sense(egui::Sense::click())).clicked() {
                        overlay.seek(beat.time.seconds());
                    }
                });
            }
        });
}

/// The scene's direction, and any whose line is gone.
fn given(ui: &mut Ui, overlay: &mut OverlayState) {
    let snapshot = overlay.takes.current.clone();
    let entries = &snapshot.saved.direction.entries;
    let scene = snapshot.take.staged_at(overlay.now()).scene - 1;
    if entries.is_empty() {
        return;
    }
    section(ui, "Given in this scene");
    let attachments = Attachments::new(&snapshot.reading);
    for (index, entry) in entries.iter().enumerate().rev() {
        let place = attachments.home_of(entry);
        let is_lost = snapshot.lost.contains(&index);
        if !is_lost && attachments.scene(entry) != Some(scene) {
            continue;
        }
        let line = place
            .and_then(|(scene, moment)| snapshot.reading.scenes[scene].moments.get(moment)?.line())
            .map(|line| line.speech.number);
        ui.horizontal(|ui| {
            if ui.small_button("Remove").clicked() {
                let entry = entry.clone();
                overlay.order("Removed.", move |production| production.remove(|other, _| *other == entry));
            }
            let place = if is_lost {
                format!("its line is gone (“{}”)", entry.at.text)
            } else {
                line.map_or("wordless".to_owned(), |line| format!("line {line}"))
            };
            let text = RichText::new(format!("{}, {place}: {}", entry.actor.as_deref().unwrap_or("All"), entry.what));
            ui.add(egui::Label::new(text.color(if is_lost { egui::Color32::LIGHT_RED } else { DIRECTED })).wrap());
        });
        if let Some(remark) = attachments.remark(entry).filter(|_| !is_lost) {
            ui.add(egui::Label::new(RichText::new(remark).small().color(egui::Color32::LIGHT_RED)).wrap());
        }
    }
}
