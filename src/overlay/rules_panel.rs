//! An actor's repertoire and rules, and the user's own.

use super::desk::Desk;
use super::widgets::{section, slide};
use crate::knowledge::CompanyActor;
use crate::vocabulary::*;
use egui::{RichText, Ui};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let snapshot = desk.snapshot.clone();
    let Some(actor) = snapshot.reading.part(&desk.actor).and_then(|part| snapshot.knowledge.actor(&part.actor)) else {
        return;
    };
    if let Some(threshold) = slide(ui, "matching threshold", snapshot.threshold, (0.0, 1.5)) {
        desk.bid(format!("Threshold {threshold}."), move |production| {
            production.change(|saved| saved.direction.threshold = Some(threshold))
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
    let mut changed: Option<CompanyActor> = None;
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
                changed = Some(CompanyActor { never, ..actor.clone() });
            }
        }
    });
    ui.collapsing("Its rules of deliberation", |ui| {
        let draft = desk.drafts.thinks.entry(actor.name.clone()).or_default();
        if let Some((_, thinks)) = draft.edit(ui, &actor.thinks, "Save and play") {
            changed = Some(CompanyActor { thinks, ..actor.clone() });
        }
    });
    ui.collapsing("Your acting rules and memories", |ui| {
        if let Some((base, text)) = desk.drafts.rules.edit(ui, &snapshot.own_rules, "Save the rules and play") {
            desk.bid("The rules are saved.", move |production| production.save_rules(&base, &text));
        }
    });
    changed.into_iter().for_each(|actor| {
        desk.bid(format!("{} is changed.", actor.name), move |production| production.save_actor(&actor))
    });
}
