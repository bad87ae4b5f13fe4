//! The Cast tab's voices: hear any of them say one of the part's lines, and choose one.

use super::sampling::Sample;
use super::state::OverlayState;
use super::worker::Snapshot;
use crate::knowledge::StockVoice;
use crate::production::audition;
use crate::reading::CastMember;
use crate::voice::{CastVoice, VoiceEngine, engine_of_stock, voice_by_name};
use egui::Ui;
use regex::{Captures, Regex};
use std::sync::LazyLock;

/// A sample is about this many words long.
const SAMPLE_WORDS: usize = 12;
const WORDS_OF_A_SILENT_PART: &str = "The last train leaves at nine, so we had better be going.";

/// The part's line that is nearest to the right length.
fn sample_text(part: &CastMember, snapshot: &Snapshot) -> String {
    let own = snapshot.take.lines.iter().filter(|line| line.read.speaker == part.name);
    let line = own.min_by_key(|line| line.words.len().abs_diff(SAMPLE_WORDS));
    let text = line.map_or(WORDS_OF_A_SILENT_PART, |line| &line.read.text);
    text.split_whitespace().take(2 * SAMPLE_WORDS).collect::<Vec<_>>().join(" ")
}

/// Kokoro's `am_onyx` is Onyx. Other engines' voices have only codes.
fn plain_name(name: &str) -> String {
    static KOKORO: LazyLock<Regex> = LazyLock::new(|| crate::script::pattern(r"(?:kokoro:)?\b[a-z][fm]_([a-z]+)"));
    KOKORO.replace_all(name, |found: &Captures| crate::vocabulary::pascal_case(&found[1])).into_owned()
}

fn describe(stock: &StockVoice) -> String {
    let accent = stock.accent.as_ref().map(|accent| format!(", {accent}")).unwrap_or_default();
    format!("{}, about {}{accent}", stock.sex, stock.age)
}

/// Returns the name of the voice that is chosen. Only those that the take's engine would use are offered.
pub fn show(ui: &mut Ui, overlay: &mut OverlayState, part: &CastMember, now: &CastVoice) -> Option<String> {
    let snapshot = overlay.takes.current.clone();
    let engine = snapshot.take.engines.voice;
    if engine == VoiceEngine::None {
        ui.add_enabled(false, egui::Button::new("Voice: none")).on_disabled_hover_text("This take is silent");
        return None;
    }
    let mut heard = None;
    let mut chosen = None;
    let mut list = |ui: &mut Ui| {
        let mut stock: Vec<&StockVoice> = snapshot.knowledge.voices.iter().collect();
        stock.sort_by_key(|stock| (engine_of_stock(stock) != engine, stock.sex != part.sex));
        for stock in stock {
            let Some(voice) = voice_by_name(&stock.name, &audition(part, &part.ages[0]), engine, &snapshot.knowledge)
            else {
                continue;
            };
            ui.horizontal(|ui| {
                let play = ui.small_button("▶");
                play.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Hear {}", stock.name))
                });
                let user = snapshot.take.cast.iter().find(|it| it.voice.name == voice.name).map(|it| &it.name);
                if ui.add(egui::Button::new(plain_name(&stock.name)).selected(voice.name == now.name)).clicked() {
                    chosen = Some(stock.name.clone());
                    ui.close_menu();
                }
                ui.weak(describe(stock));
                user.inspect(|user| _ = ui.colored_label(super::widgets::DIRECTED, *user));
                if play.clicked() {
                    heard = Some(voice);
                }
            });
        }
    };
    // The system's voices are not in the stock.
    if engine != VoiceEngine::System {
        let asked = overlay.panels.recasting.get(&part.name).and_then(|changes| changes.voice.as_ref());
        let name = asked.filter(|_| overlay.orders.running > 0).unwrap_or(&now.name);
        ui.menu_button(format!("Voice: {} ⏷", plain_name(name)), |ui| {
            ui.set_min_width(330.0);
            egui::ScrollArea::vertical().max_height(300.0).show(ui, &mut list)
        });
    }
    if ui.button("▶ Hear").on_hover_text("Hear this part's voice").clicked() {
        heard = Some(now.clone());
    }
    if overlay.playback.making_sample.as_ref() == Some(&now.name) {
        ui.spinner();
    }
    if let Some(voice) = heard {
        overlay.playback.playing = false;
        overlay.playback.sample = Some(Sample { voice, text: sample_text(part, &snapshot) });
    }
    chosen
}
