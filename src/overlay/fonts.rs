//! Lends egui the system's fonts for letters that its own lack.

use cosmic_text::FontSystem;
use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use std::collections::BTreeSet;

pub fn cover(context: &egui::Context, text: &str, system: &mut FontSystem) {
    let is_missing = |letter: &char| {
        letter.is_alphabetic() && !context.fonts(|fonts| fonts.has_glyph(&egui::FontId::proportional(12.0), *letter))
    };
    let mut missing: BTreeSet<char> = text.chars().filter(|letter| !letter.is_ascii()).collect();
    missing.retain(is_missing);
    let regular = system
        .db()
        .faces()
        .filter(|face| face.weight == cosmic_text::Weight::NORMAL && face.style == cosmic_text::Style::Normal);
    for (id, index, name) in
        regular.map(|face| (face.id, face.index, face.post_script_name.clone())).collect::<Vec<_>>()
    {
        let Some(font) = (!missing.is_empty()).then(|| system.get_font(id)).flatten() else { continue };
        if missing.extract_if(.., |letter| font.rustybuzz().glyph_index(*letter).is_some()).count() > 0 {
            let families = [egui::FontFamily::Proportional, egui::FontFamily::Monospace]
                .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
            context.add_font(FontInsert::new(
                &name,
                egui::FontData { index, ..egui::FontData::from_owned(font.data().to_vec()) },
                families.into(),
            ));
        }
    }
}
