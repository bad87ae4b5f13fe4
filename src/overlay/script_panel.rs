//! The whole script, set as a screenplay, following the playhead. A click goes to a line, and chooses its speaker.

use super::editors;
use super::state::OverlayState;
use super::widgets::{ACCENT, DIRECTED, length_in_words};
use super::worker::Snapshot;
use crate::script::{Content, Presence, Scene, Speech, Unit};
use crate::vocabulary::{Anchor, normalised};
use egui::text::LayoutJob;
use egui::{Align, Color32, FontId, Layout, Rect, RichText, TextFormat, Ui, vec2};

const TYPE_POINTS: f32 = 12.0;
/// Shares of the panel's width, after those of a screenplay's page.
const DIALOGUE_INDENT: f32 = 0.1;
const ASIDE_INDENT: f32 = 0.1;
const CUE_INDENT: f32 = 0.22;
/// A scene that has not been laid out yet is taken to have this height for each unit.
const UNIT_POINTS: f32 = 58.0;
const MOST_FOUND: usize = 100;

pub fn show(ui: &mut Ui, overlay: &mut OverlayState) {
    let snapshot = overlay.shown();
    // The editor has a panel of its own, and so must wait for the next frame.
    let is_editing = overlay.panels.editors.is_editing;
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.add_enabled_ui(overlay.takes.current.path.is_some(), |ui| {
            if ui.toggle_value(&mut overlay.panels.editors.is_editing, "Edit").clicked() {
                let at_hand = current_unit(overlay, &snapshot).map(|unit| unit.span.start);
                overlay.panels.editors.open_at(at_hand);
            }
        });
        scene_menu(ui, overlay, &snapshot);
        if !overlay.panels.editors.is_editing {
            let search =
                egui::TextEdit::singleline(&mut overlay.panels.search).hint_text("Search").desired_width(f32::INFINITY);
            ui.add(search).widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Search"));
        }
    });
    ui.separator();
    if is_editing {
        return editors::script(ui, overlay);
    }
    let current = current_unit(overlay, &snapshot).map(|unit| unit.anchor.clone());
    let sought = normalised(&overlay.panels.search);
    let followed = Some((current.clone(), sought.is_empty()));
    let has_moved =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(ui.id()), followed.clone()) != followed);
    let page = Page { snapshot: &snapshot, current, has_moved };
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .id_salt(sought.is_empty())
        .show(ui, |ui| if sought.is_empty() { page.whole(ui, overlay) } else { page.found(ui, overlay, &sought) });
}

fn scene_menu(ui: &mut Ui, overlay: &mut OverlayState, snapshot: &Snapshot) {
    ui.menu_button("Scenes ⏷", |ui| {
        egui::ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
            for scene in &snapshot.take.scenes {
                let label =
                    format!("{}  {}  ({})", scene.scene, scene.heading, length_in_words(scene.end - scene.start));
                if ui.add(egui::Button::new(label).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                    overlay.seek(scene.start.seconds());
                    overlay
                        .panels
                        .editors
                        .open_at(snapshot.script.scenes.get(scene.scene - 1).map(|scene| scene.span.start));
                    ui.close_menu();
                }
            }
        });
    });
}

/// The speech or the action that a moment comes of.
fn is_of(unit: &Unit, moment: &Anchor) -> bool {
    unit.anchor == *moment
        || unit.anchor.speaker.is_empty() && moment.speaker.is_empty() && unit.anchor.text.contains(&moment.text)
}

fn current_unit<'a>(overlay: &OverlayState, snapshot: &'a Snapshot) -> Option<&'a Unit> {
    let scene = snapshot.script.scenes.get(snapshot.take.staged_at(overlay.now()).scene - 1)?;
    let beat = overlay.beat();
    scene.units.iter().find(|unit| beat.as_ref().is_some_and(|beat| is_of(unit, &beat.anchor))).or(scene.units.first())
}

struct Page<'a> {
    snapshot: &'a Snapshot,
    current: Option<Anchor>,
    has_moved: bool,
}

impl Page<'_> {
    /// Only the scenes in view are laid out, so that a feature costs no more than a sketch.
    fn whole(&self, ui: &mut Ui, overlay: &mut OverlayState) {
        let playing = self.snapshot.take.staged_at(overlay.now()).scene;
        for (scene, number) in self.snapshot.script.scenes.iter().zip(1..) {
            let id = ui.id().with(number);
            let height = ui.data(|data| data.get_temp(id)).unwrap_or(UNIT_POINTS * (1 + scene.units.len()) as f32);
            let place = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), height));
            if !ui.is_rect_visible(place) && number != playing {
                ui.add_space(height);
                continue;
            }
            ui.push_id(number, |ui| {
                self.heading(ui, overlay, scene, number);
                scene.units.iter().for_each(|unit| self.unit(ui, overlay, unit, number));
            });
            let height = ui.cursor().top() - place.top();
            ui.data_mut(|data| data.insert_temp(id, height));
        }
    }

    fn found(&self, ui: &mut Ui, overlay: &mut OverlayState, sought: &str) {
        let has_it = |unit: &&Unit| unit.anchor.text.contains(sought) || normalised(&unit.anchor.speaker) == sought;
        let mut count = 0;
        for (scene, number) in self.snapshot.script.scenes.iter().zip(1..) {
            let units: Vec<&Unit> = scene.units.iter().filter(has_it).collect();
            if count < MOST_FOUND && (!units.is_empty() || scene.anchor.scene.contains(sought)) {
                self.heading(ui, overlay, scene, number);
                units.iter().take(MOST_FOUND - count).for_each(|unit| self.unit(ui, overlay, unit, number));
            }
            count += units.len();
        }
        ui.weak(format!("{count} found"));
    }

    fn start_of(&self, number: usize) -> Option<f64> {
        Some(self.snapshot.take.scenes.iter().find(|scene| scene.scene == number)?.start.seconds())
    }

    fn heading(&self, ui: &mut Ui, overlay: &mut OverlayState, scene: &Scene, number: usize) {
        ui.add_space(8.0);
        let text = RichText::new(format!("{number}  {}", scene.heading)).font(FontId::monospace(TYPE_POINTS)).strong();
        if ui.selectable_label(false, text).clicked() {
            self.start_of(number).inspect(|start| overlay.seek(*start));
        }
    }

    fn unit(&self, ui: &mut Ui, overlay: &mut OverlayState, unit: &Unit, scene: usize) {
        let take = &self.snapshot.take;
        let width = ui.available_width();
        let is_current = self.current.as_ref() == Some(&unit.anchor);
        let (text, indent) = match &unit.content {
            Content::Speech(speech) => (self.speech(speech, unit, overlay, width), DIALOGUE_INDENT * width),
            Content::Action(text) => (LayoutJob::single_section(text.clone(), set_in(Color32::from_gray(165))), 0.0),
            Content::Staging(staging) => {
                (LayoutJob::single_section(staging.to_string(), set_in(Color32::from_gray(165))), 0.0)
            }
        };
        ui.add_space(4.0);
        let set = |ui: &mut Ui| {
            ui.add_space(indent);
            let layout = Layout::top_down(Align::LEFT).with_cross_justify(true);
            ui.allocate_ui_with_layout(vec2(width - 1.5 * indent - 8.0, 0.0), layout, |ui| {
                ui.selectable_label(is_current, text)
            })
            .inner
        };
        let response = ui.horizontal_top(set).inner;
        if response.clicked() {
            let line = take.lines.iter().find(|line| line.anchor == unit.anchor);
            let is_here =
                |beat: &&crate::take::Beat| take.staged_at(beat.time).scene == scene && is_of(unit, &beat.anchor);
            let beat = take.beats.iter().filter(is_here).min_by_key(|beat| (beat.role, beat.time));
            let time = line.map(|line| line.start).or(beat.map(|beat| beat.time));
            time.map(|time| time.seconds()).or(self.start_of(scene)).inspect(|time| overlay.seek(*time));
            beat.inspect(|beat| overlay.selection.actor.clone_from(&beat.actor));
        } else if is_current && self.has_moved && !ui.clip_rect().contains_rect(response.rect) {
            response.scroll_to_me(Some(Align::Center));
        }
    }

    fn speech(&self, speech: &Speech, unit: &Unit, overlay: &OverlayState, width: f32) -> LayoutJob {
        let is_directed = self.snapshot.saved.direction.entries.iter().any(|entry| entry.at == unit.anchor);
        let extension = match speech.presence {
            Presence::OnScreen => "",
            Presence::OffScreen => " (O.S.)",
            Presence::VoiceOver => " (V.O.)",
        };
        let is_mine = self.snapshot.options.me.as_ref() == Some(&speech.speaker);
        let mut job = LayoutJob::default();
        job.append(
            &format!("{}{extension}{}", speech.speaker, if is_mine { " (you)" } else { "" }),
            CUE_INDENT * width,
            set_in(if is_directed { DIRECTED } else { ACCENT }),
        );
        let mut said = 0;
        let ends = speech.asides.iter().map(|(word, aside)| (*word, Some(aside))).chain([(speech.words.len(), None)]);
        for (until, aside) in ends {
            let words: Vec<&str> = speech.words.iter().take(until).skip(said).map(|word| word.text.as_str()).collect();
            said = said.max(until);
            if !words.is_empty() {
                let prompt = if is_mine { overlay.panels.table_read.prompt } else { Default::default() };
                job.append(&format!("\n{}", prompt.of(&words.join(" "))), 0.0, set_in(Color32::from_gray(225)));
            }
            if let Some(aside) = aside {
                job.append("\n", 0.0, set_in(Color32::GRAY));
                job.append(&format!("({aside})"), ASIDE_INDENT * width, set_in(Color32::from_gray(165)));
            }
        }
        job
    }
}

fn set_in(colour: Color32) -> TextFormat {
    TextFormat::simple(FontId::monospace(TYPE_POINTS), colour)
}
