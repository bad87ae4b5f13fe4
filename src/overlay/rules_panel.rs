//! An actor's repertoire and rules, and the user's own.

use super::editors::UnsavedText;
use super::state::OverlayState;
use super::widgets::{section, slide};
use crate::knowledge::CompanyActor;
use crate::vocabulary::spaced;
use egui::{RichText, Ui};

pub fn show(ui: &mut Ui, overlay: &mut OverlayState) {
    let snapshot = overlay.takes.current.clone();
    let Some(actor) =
        snapshot.reading.part(&overlay.selection.actor).and_then(|part| snapshot.knowledge.actor(&part.actor))
    else {
        return;
    };
    if let Some(threshold) = slide(ui, "matching threshold", snapshot.threshold, (0.0, 1.5)) {
        overlay.order(format!("Threshold {threshold}."), move |production| {
            production.change(|saved| saved.direction.threshold = Some(threshold))
        });
    }
    if ui
        .button("Teach what was directed")
        .on_hover_text("Turn this script's direction into rules that carry to others")
        .clicked()
    {
        overlay.order_with_reply(|production| {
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
            let family = action.parent.as_deref().map_or("family".to_owned(), spaced);
            let mut has = !actor.never.contains(&action.name);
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
        let editor = overlay.panels.editors.thinks.entry(actor.name.clone()).or_default();
        if let Some(UnsavedText { text: thinks, .. }) = editor.edit(ui, &actor.thinks, "Save and play") {
            changed = Some(CompanyActor { thinks, ..actor.clone() });
        }
    });
    ui.collapsing("Your acting rules and memories", |ui| {
        if let Some(UnsavedText { base, text }) =
            overlay.panels.editors.rules.edit(ui, &snapshot.own_rules, "Save the rules and play")
        {
            overlay.order("The rules are saved.", move |production| production.save_rules(&base, &text));
        }
    });
    if let Some(actor) = changed {
        overlay.order(format!("{} is changed.", actor.name), move |production| production.save_actor(&actor));
    }
}
