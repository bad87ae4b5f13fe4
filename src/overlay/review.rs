//! The page that a script opens on: who plays it, and what was guessed or not understood.

use super::files::Dialog;
use super::portraits::{PORTRAIT_POINTS, Portraits};
use super::state::{OverlayState, Page, Tab};
use super::widgets::{ACCENT, DIRECTED, pick, section};
use super::{cast_panel, settings, table_read, voice_menu};
use crate::reading::CastMember;
use crate::script::Character;
use crate::vocabulary::{Sex, VariantArray, counted, spaced};
use egui::{RichText, Ui};

/// No more of any one kind of doubt are listed.
const LISTED: usize = 40;
const AGES: [u8; 14] = [6, 10, 14, 18, 22, 26, 30, 35, 40, 50, 60, 70, 80, 90];

#[derive(Default)]
pub struct Review {
    portraits: Portraits,
    pub knowledge_dialog: Dialog,
    missing_programs: Option<Vec<String>>,
}

pub fn show(ui: &mut Ui, overlay: &mut OverlayState) {
    let snapshot = overlay.takes.current.clone();
    ui.add_space(8.0);
    ui.horizontal(|ui| {
        if ui
            .add(
                egui::Button::new(RichText::new("▶ Play it").size(17.0).color(egui::Color32::WHITE))
                    .fill(ACCENT.gamma_multiply(0.45)),
            )
            .clicked()
        {
            overlay.viewing.page = Page::Stage;
            overlay.playback.playing = true;
        }
        ui.heading(&snapshot.take.title);
        let counts = [
            (snapshot.reading.scenes.len(), "scene"),
            (snapshot.reading.lines().count(), "line"),
            (snapshot.reading.cast.len(), "character"),
        ];
        ui.weak(counts.map(|(count, what)| counted(count, what)).join(" · "));
    });
    ui.separator();
    ui.columns(2, |columns| {
        egui::ScrollArea::vertical().id_salt("cast").auto_shrink(false).show(&mut columns[0], |ui| {
            section(ui, "Cast");
            ui.weak("Sex and age are taken from the script, or else guessed. Change whatever is wrong.");
            let mut cast: Vec<&CastMember> = snapshot.reading.cast.iter().collect();
            cast.sort_by_key(|part| std::cmp::Reverse(lines_of(part)));
            for part in cast {
                ui.push_id(&part.name, |ui| ui.horizontal(|ui| card(ui, overlay, part)));
                ui.separator();
            }
        });
        egui::ScrollArea::vertical().id_salt("doubts").auto_shrink(false).show(&mut columns[1], |ui| {
            settings::show(ui, overlay);
            if let Some(script) = &snapshot.path {
                let file = script.with_extension("direction.ron");
                let name = file.file_name().unwrap_or_default().display();
                ui.weak(format!("Your casting and notes are saved as you go, in {name}, beside the script."));
            }
            doubts(ui, overlay);
        });
    });
}

fn lines_of(part: &CastMember) -> usize {
    part.ages.iter().map(|age| age.lines.len()).sum()
}

fn card(ui: &mut Ui, overlay: &mut OverlayState, part: &CastMember) {
    let snapshot = overlay.takes.current.clone();
    let (place, _) = ui.allocate_exact_size(egui::Vec2::splat(PORTRAIT_POINTS), egui::Sense::hover());
    if ui.is_rect_visible(place) {
        match overlay.panels.review.portraits.of(&part.name, &snapshot, ui.ctx()) {
            Some(face) => egui::Image::new(face).corner_radius(6).paint_at(ui, place),
            None => _ = ui.painter().rect_filled(place, 6, egui::Color32::from_gray(45)),
        }
    }
    ui.vertical(|ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(&part.name).size(16.0).strong());
            ui.weak(counted(lines_of(part), "line"));
        });
        let before = cast_panel::as_asked(overlay, &part.name);
        let mut changed = before.clone();
        let Character { look, voice, .. } = &mut changed;
        ui.horizontal(|ui| {
            look.sex = pick(ui, &part.sex.to_string(), Sex::VARIANTS).copied().or(look.sex);
            look.age = pick(ui, &format!("aged {}", part.age), AGES).map(f32::from).or(look.age);
            look.seed = ui.button("Another face").clicked().then(|| cast_panel::another_face(part)).or(look.seed);
        });
        if let Some(performer) = snapshot.take.performer(&part.name) {
            ui.horizontal(|ui| *voice = voice_menu::show(ui, overlay, part, &performer.voice).or(voice.take()));
        }
        ui.horizontal(|ui| {
            if ui
                .button("I'll read this part")
                .on_hover_text("The others play to you, and wait for your lines")
                .clicked()
            {
                table_read::take_part(overlay, Some(part.name.clone()));
            }
            if ui.button("More…").on_hover_text("Hair, clothes, personality, or a head of your own").clicked() {
                let first = snapshot.take.scenes.iter().find(|scene| scene.mark(&part.name).is_some());
                first.inspect(|scene| overlay.seek(scene.start.seconds()));
                overlay.selection.actor.clone_from(&part.name);
                overlay.viewing.tab = Tab::Cast;
                overlay.panels.table_read.shows_tools = true;
                overlay.viewing.page = Page::Stage;
            }
        });
        if changed != before {
            cast_panel::change(overlay, &part.name, changed);
        }
    });
}

fn doubts(ui: &mut Ui, overlay: &mut OverlayState) {
    let snapshot = overlay.takes.current.clone();
    let reading = &snapshot.reading;
    let missing = overlay.panels.review.missing_programs.get_or_insert_with(super::start::missing_programs);
    let general: Vec<String> = missing.iter().cloned().chain(crate::storage::warnings_given()).collect();
    let mut count = list(ui, overlay, "Good to know", general.into_iter().map(|text| (None, text)));
    let in_script = reading
        .warnings
        .iter()
        .map(|it| (None, format!("Line {} of the file: {} ({}).", it.line(), it.message, it.advice)));
    count += list(ui, overlay, "In the script", in_script);
    let unnamed = reading.scenes.iter().filter(|scene| scene.locale.room.is_none() && scene.locale.file.is_none());
    let guessed = unnamed.map(|scene| {
        (
            Some(scene.number),
            format!("“{}” is played in: {}", scene.heading, spaced(&scene.room(&snapshot.knowledge).name)),
        )
    });
    count += list(ui, overlay, "Places that were guessed", guessed);
    let unplayed =
        reading.scenes.iter().flat_map(|scene| scene.unplayed.iter().map(|text| (Some(scene.number), text.clone())));
    count += list(ui, overlay, "Action that is shown as a caption, and not acted", unplayed);
    if count == 0 {
        section(ui, "All of the script was understood.");
    }
}

/// Each item may have the number of a scene to go to. Returns how many there are.
fn list(
    ui: &mut Ui,
    overlay: &mut OverlayState,
    title: &str,
    items: impl Iterator<Item = (Option<usize>, String)>,
) -> usize {
    let items: Vec<_> = items.collect();
    if !items.is_empty() {
        ui.add_space(10.0);
        ui.label(RichText::new(format!("{title} ({})", items.len())).strong().color(DIRECTED));
    }
    let take = overlay.takes.current.take.clone();
    for (number, text) in items.iter().take(LISTED) {
        ui.horizontal_wrapped(|ui| {
            if let Some(scene) = take.scenes.iter().find(|scene| Some(scene.scene) == *number)
                && ui.link(format!("Scene {}", scene.scene)).clicked()
            {
                overlay.seek(scene.start.seconds());
                overlay.viewing.tab = Tab::Set;
                overlay.panels.table_read.shows_tools = true;
                overlay.viewing.page = Page::Stage;
            }
            ui.label(text);
        });
    }
    if items.len() > LISTED {
        ui.weak(format!("and {} more", items.len() - LISTED));
    }
    items.len()
}
