//! A character's casting, look, personality, objective and relationships.

use super::state::OverlayState;
use super::voice_menu;
use super::widgets::{pick, section, slide};
use crate::head::as_built;
use crate::production::HEAD_EXTENSIONS;
use crate::reading::CastMember;
use crate::script::Character;
use crate::vocabulary::{Beard, Clothes, Colour, Glasses, Hair, Kin, Relation, Sex, Trait, VariantArray};
use egui::Ui;

/// Changes to a character are direction: the script itself stays as it is written.
pub fn show(ui: &mut Ui, overlay: &mut OverlayState) {
    let snapshot = overlay.takes.current.clone();
    let Some((part, performer)) =
        snapshot.reading.part(&overlay.selection.actor).zip(snapshot.take.performer(&overlay.selection.actor))
    else {
        return;
    };
    let before = as_asked(overlay, &part.name);
    let mut changed = before.clone();
    let Character { actor, look, head, voice, personality, relations, objective, .. } = &mut changed;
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
        *voice = voice_menu::show(ui, overlay, part, &performer.voice).or(voice.take());
    });
    let hint = "Fixes this look, voice, actor and personality in greenroom.cast.ron, beside the script";
    if ui
        .add_enabled(snapshot.path.is_some(), egui::Button::new("Keep for every script in this folder"))
        .on_hover_text(hint)
        .clicked()
    {
        let name = part.name.clone();
        overlay.order_with_reply(move |production| {
            let path = production.save_to_cast_file(std::slice::from_ref(&name))?;
            Ok(format!("{name} is kept in {}.", path.display()).into())
        });
    }
    section(ui, "Look");
    let built = as_built(&part.look);
    ui.horizontal_wrapped(|ui| {
        if ui
            .button("Use a head of your own…")
            .on_hover_text("A GLB, glTF or VRM file. You can also drop it on the window")
            .clicked()
        {
            overlay.panels.dialog.open("Heads", &HEAD_EXTENSIONS);
        }
        head.take_if(|head| ui.button(format!("Take off {head}")).clicked());
        colour(ui, "Hair colour", built.hair_colour, &mut look.hair_colour);
        colour(ui, "Eyes", built.eyes, &mut look.eyes);
        colour(ui, "Clothes colour", built.clothes_colour, &mut look.clothes_colour);
    });
    if let Some(file) = overlay.panels.dialog.chosen(ui) {
        super::files::take_file(overlay, file);
    }
    ui.horizontal_wrapped(|ui| {
        choose(ui, "Sex", Some(&part.sex), Sex::VARIANTS, &mut look.sex);
        choose(ui, "Hair", built.hair.as_ref(), Hair::VARIANTS, &mut look.hair);
        choose(ui, "Beard", built.beard.as_ref(), Beard::VARIANTS, &mut look.beard);
        choose(ui, "Glasses", built.glasses.as_ref(), Glasses::VARIANTS, &mut look.glasses);
        choose(ui, "Clothes", built.clothes.as_ref(), Clothes::VARIANTS, &mut look.clothes);
        let outfits: Vec<String> = snapshot.knowledge.outfits.iter().map(|outfit| outfit.name.clone()).collect();
        choose(ui, "Outfit", part.look.outfit.as_ref(), &outfits, &mut look.outfit);
        let hats =
            snapshot.knowledge.hats.iter().map(|hat| hat.name.clone()).chain([crate::knowledge::NO_HAT.to_owned()]);
        choose(ui, "Hat", part.look.hat.as_ref(), &hats.collect::<Vec<_>>(), &mut look.hat);
        look.seed = ui.button("Another face").clicked().then(|| another_face(part)).or(look.seed);
    });
    look.age = slide(ui, "age", part.age, (5.0, 90.0)).map(f32::round).or(look.age);
    look.build = slide(ui, "build", built.build.unwrap_or(0.0), (-1.0, 1.0)).or(look.build);
    look.skin = slide(ui, "skin", built.skin.unwrap_or(0.4), (0.0, 1.0)).or(look.skin);
    section(ui, "Personality");
    for &factor in Trait::VARIANTS {
        if let Some(level) = slide(ui, &factor.to_string(), part.personality.level(factor), (0.0, 1.0)) {
            personality.set(factor, level);
        }
    }
    section(ui, "Objective");
    let draft = overlay.panels.editors.objective.take().filter(|(name, _)| *name == part.name);
    let (_, text) = overlay
        .panels
        .editors
        .objective
        .insert(draft.unwrap_or((part.name.clone(), part.written.objective.clone().unwrap_or_default())));
    if ui.add(egui::TextEdit::singleline(text).hint_text("to be forgiven")).lost_focus() {
        *objective = Some(text.clone()).filter(|text| !text.trim().is_empty());
    }
    for other in
        snapshot.take.staged_at(overlay.now()).marks.iter().map(|mark| &mark.actor).filter(|other| **other != part.name)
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
        change(overlay, &part.name, changed);
    }
}

pub fn another_face(part: &CastMember) -> u64 {
    part.look.seed.unwrap_or(0).wrapping_add(101)
}

/// The director's changes to a character, with any that are still being rehearsed.
pub fn as_asked(overlay: &mut OverlayState, name: &str) -> Character {
    if overlay.orders.running == 0 && overlay.orders.unsent.is_empty() {
        overlay.panels.recasting.clear();
    }
    let saved = overlay.takes.current.saved.direction.cast.get(name);
    overlay.panels.recasting.get(name).or(saved).cloned().unwrap_or_default()
}

pub fn change(overlay: &mut OverlayState, name: &str, changes: Character) {
    let name = name.to_owned();
    overlay.panels.recasting.insert(name.clone(), changes.clone());
    overlay.order_with_reply(move |production| {
        let is_changed = production.change_part(&name, changes)?;
        Ok(format!("{name} is {}.", if is_changed { "changed" } else { "as before" }).into())
    });
}

fn colour(ui: &mut Ui, label: &str, now: Option<Colour>, field: &mut Option<Colour>) {
    ui.menu_button(format!("{label} ⏷"), |ui| {
        let id = ui.id().with(label);
        let [red, green, blue] = now.map_or([128; 3], |now| now.0);
        let mut mixed = ui.data(|data| data.get_temp(id)).unwrap_or(egui::Color32::from_rgb(red, green, blue));
        egui::color_picker::color_picker_color32(ui, &mut mixed, egui::color_picker::Alpha::Opaque);
        ui.data_mut(|data| data.insert_temp(id, mixed));
        if ui.button("Use this colour").clicked() {
            *field = Some(Colour([mixed.r(), mixed.g(), mixed.b()]));
            ui.close_menu();
        }
    });
}
