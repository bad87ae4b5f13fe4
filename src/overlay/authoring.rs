//! Authoring: the script's text, the cast, and the actors' rules and repertoire.

use super::desk::Desk;
use super::layout::{pick, section, slide};
use crate::knowledge::Actor;
use crate::script::Character;
use crate::vocabulary::*;
use egui::{RichText, Ui};
use std::path::PathBuf;

/// Text being edited, and not yet saved.
#[derive(Default)]
pub struct Drafts {
    pub is_editing: bool,
    script: Option<String>,
    /// The file as it was when the edit began, or was last saved.
    base: String,
    path: String,
    /// An actor's name, and its rules of deliberation.
    thinks: Option<(String, String)>,
    /// The user's own acting rules.
    rules: Option<String>,
    objective: Option<(String, String)>,
}

pub fn file_menu(ui: &mut Ui, desk: &mut Desk) {
    ui.menu_button("Script ⏷", |ui| {
        ui.add(egui::TextEdit::singleline(&mut desk.drafts.path).hint_text("path/to/script.fountain"));
        ui.horizontal(|ui| {
            for (label, is_new) in [("Open", false), ("Start a new one", true)] {
                if ui
                    .add_enabled(
                        !desk.drafts.path.trim().is_empty() && desk.drafts.script.is_none(),
                        egui::Button::new(label),
                    )
                    .on_disabled_hover_text("Give a path, and save or revert any edit")
                    .clicked()
                {
                    let path = PathBuf::from(desk.drafts.path.trim());
                    desk.drafts.is_editing = is_new;
                    desk.bid(format!("Opened {}.", path.display()), move |production| {
                        production.switch_to(&path, is_new)
                    });
                    desk.seek(0.0);
                    ui.close_menu();
                }
            }
        });
    });
}

pub fn script(ui: &mut Ui, desk: &mut Desk) {
    let saved = desk.snapshot.source.text.clone();
    desk.drafts.script.take_if(|draft| **draft == *saved);
    let mut is_saved = ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::S));
    ui.add_enabled_ui(desk.drafts.script.is_some(), |ui| {
        ui.horizontal(|ui| {
            is_saved |= ui.button("Save and play").on_hover_text("Ctrl-S").clicked();
            desk.drafts.script.take_if(|_| ui.button("Revert").clicked());
        })
    });
    if let Some(text) = desk.drafts.script.clone().filter(|_| is_saved) {
        let base = std::mem::replace(&mut desk.drafts.base, text.clone());
        desk.bid("Saved.", move |production| production.save_script(&base, &text));
    }
    let mut text = desk.drafts.script.clone().unwrap_or(saved.to_string());
    let editor = egui::TextEdit::multiline(&mut text).code_editor().desired_width(f32::INFINITY);
    if egui::ScrollArea::vertical().show(ui, |ui| ui.add(editor)).inner.changed()
        && desk.drafts.script.replace(text).is_none()
    {
        desk.drafts.base =
            crate::storage::Source::read(&desk.snapshot.source.path).map_or(saved, |source| source.text).to_string();
    }
}

/// Changes to a character are direction: the script itself stays as it is written.
pub fn cast(ui: &mut Ui, desk: &mut Desk) {
    let snapshot = desk.snapshot.clone();
    let Some((part, performer)) = snapshot.reading.part(&desk.actor).zip(snapshot.take.performer(&desk.actor)) else {
        return;
    };
    let before = snapshot.shelf.direction.cast.get(&part.name).cloned().unwrap_or_default();
    let mut changed = before.clone();
    let Character { actor, look, voice, personality, relations, objective, .. } = &mut changed;
    fn choose<T: Clone + ToString>(ui: &mut Ui, label: &str, now: Option<&T>, options: &[T], field: &mut Option<T>) {
        *field = pick(
            ui,
            &now.map_or(label.to_owned(), |now| format!("{label}: {}", now.to_string())),
            options.iter().cloned(),
        )
        .or(field.take());
    }
    ui.horizontal_wrapped(|ui| {
        choose(
            ui,
            "Played by",
            Some(&part.actor),
            &snapshot.knowledge.actors.iter().map(|actor| actor.name.clone()).collect::<Vec<_>>(),
            actor,
        );
        choose(
            ui,
            "Voice",
            Some(&performer.voice.name),
            &snapshot.knowledge.voices.iter().map(|voice| voice.name.clone()).collect::<Vec<_>>(),
            voice,
        );
    });
    section(ui, "Look");
    ui.horizontal_wrapped(|ui| {
        choose(ui, "Sex", Some(&part.sex), Sex::VARIANTS, &mut look.sex);
        choose(ui, "Hair", part.look.hair.as_ref(), Hair::VARIANTS, &mut look.hair);
        choose(ui, "Beard", part.look.beard.as_ref(), Beard::VARIANTS, &mut look.beard);
        choose(ui, "Glasses", part.look.glasses.as_ref(), Glasses::VARIANTS, &mut look.glasses);
        choose(ui, "Clothes", part.look.clothes.as_ref(), Clothes::VARIANTS, &mut look.clothes);
        look.seed =
            ui.button("Another face").clicked().then(|| part.look.seed.unwrap_or(0).wrapping_add(101)).or(look.seed);
    });
    look.age = slide(ui, "age", part.age, (5.0, 90.0)).map(f32::round).or(look.age);
    look.build = slide(ui, "build", part.look.build.unwrap_or(0.0), (-1.0, 1.0)).or(look.build);
    look.skin = slide(ui, "skin", part.look.skin.unwrap_or(0.4), (0.0, 1.0)).or(look.skin);
    section(ui, "Personality");
    for &factor in Trait::VARIANTS {
        slide(ui, &factor.to_string(), part.personality.level(factor), (0.0, 1.0))
            .inspect(|level| personality.set(factor, *level));
    }
    section(ui, "Objective");
    let draft = desk.drafts.objective.take().filter(|(name, _)| *name == part.name);
    let (_, text) = desk
        .drafts
        .objective
        .insert(draft.unwrap_or((part.name.clone(), part.written.objective.clone().unwrap_or_default())));
    if ui.add(egui::TextEdit::singleline(text).hint_text("to be forgiven")).lost_focus() {
        *objective = Some(text.clone()).filter(|text| !text.trim().is_empty());
    }
    for other in snapshot.take.scenes[snapshot.take.scene_at(desk.now())]
        .marks
        .iter()
        .map(|mark| &mark.actor)
        .filter(|other| **other != part.name)
    {
        section(ui, &format!("Towards {other}"));
        let now = part.relations.get(other).copied().unwrap_or_default();
        let lore = snapshot.knowledge.kin(now.kin);
        let ask = |ui: &mut Ui| Relation {
            kin: pick(ui, &format!("{other} is their {}", now.kin), Kin::VARIANTS).copied().unwrap_or(now.kin),
            liking: slide(ui, "liking", now.liking.unwrap_or(lore.liking), (-1.0, 1.0)).or(now.liking),
            status: slide(ui, "the other's status", now.status.unwrap_or(lore.status), (-1.0, 1.0)).or(now.status),
        };
        relations.extend(
            Some(ui.push_id(other, ask).inner)
                .filter(|relation| *relation != now)
                .map(|relation| (other.clone(), relation)),
        );
    }
    if changed != before {
        let name = part.name.clone();
        desk.bid(format!("{name} is changed."), move |production| {
            production.change(|shelf| drop(shelf.direction.cast.insert(name, changed)))
        });
    }
}

pub fn rules(ui: &mut Ui, desk: &mut Desk) {
    let snapshot = desk.snapshot.clone();
    let Some(actor) = snapshot.reading.part(&desk.actor).and_then(|part| snapshot.knowledge.actor(&part.actor)) else {
        return;
    };
    if let Some(threshold) = slide(ui, "matching threshold", snapshot.threshold, (0.0, 1.5)) {
        desk.bid(format!("Threshold {threshold}."), move |production| {
            production.change(|shelf| shelf.direction.threshold = Some(threshold))
        });
    }
    if ui
        .button("Teach what was directed")
        .on_hover_text("Turn this script's direction into rules that carry to others")
        .clicked()
    {
        desk.order(|production| {
            production.teach(false).and_then(|(_, lessons)| {
                production.reload().map(|()| format!("Taught {} rules.", lessons.len()).into())
            })
        });
    }
    section(ui, &format!("The actor {}", actor.name));
    ui.label(RichText::new(&actor.about).weak());
    let mut changed: Option<Actor> = None;
    ui.collapsing("Repertoire", |ui| {
        for action in snapshot.knowledge.repertoire.values() {
            let (family, mut has) =
                (action.parent.as_deref().map_or("family".to_owned(), spaced), !actor.never.contains(&action.name));
            if ui.checkbox(&mut has, format!("{} ({family})", spaced(&action.name))).changed() {
                let never = actor
                    .never
                    .iter()
                    .filter(|name| **name != action.name)
                    .chain((!has).then_some(&action.name))
                    .cloned()
                    .collect();
                changed = Some(Actor { never, ..actor.clone() });
            }
        }
    });
    ui.collapsing("Its rules of deliberation", |ui| {
        let draft = desk.drafts.thinks.take().filter(|(name, _)| *name == actor.name);
        let (_, text) = desk.drafts.thinks.insert(draft.unwrap_or((actor.name.clone(), actor.thinks.clone())));
        ui.add(egui::TextEdit::multiline(text).code_editor().desired_width(f32::INFINITY));
        changed = ui
            .button("Save and play")
            .clicked()
            .then(|| Actor { thinks: text.clone(), ..actor.clone() })
            .or(changed.take());
    });
    ui.collapsing("Your acting rules and memories", |ui| {
        let text = desk.drafts.rules.get_or_insert_with(|| snapshot.own_rules.clone());
        ui.add(egui::TextEdit::multiline(text).code_editor().desired_width(f32::INFINITY));
        if let Some(text) = ui.button("Save the rules and play").clicked().then(|| text.clone()) {
            desk.bid("The rules are saved.", move |production| production.save_rules(&text));
        }
    });
    changed.into_iter().for_each(|actor| {
        desk.bid(format!("{} is changed.", actor.name), move |production| production.save_actor(&actor))
    });
}
