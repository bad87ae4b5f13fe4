//! Subtitles: when each is shown, and its picture, in whatever script the system has a font for.

use crate::storage::warn;
use crate::take::{Line, Take};
use crate::vocabulary::Millis;
use cosmic_text::{Align, Attrs, Buffer, Family, FontSystem, Metrics, Shaping, SwashCache};
use image::{Rgba, RgbaImage};
use unicode_width::UnicodeWidthStr;

/// About two lines of a subtitle.
const LONGEST_COLUMNS: usize = 84;
const LINGERS: Millis = Millis(350);
const PLATE: Rgba<u8> = Rgba([10, 10, 12, 165]);
/// A shadow spreads by this share of the letters' height, and is this many times as dense as they are when blurred.
const SHADOW_SPREAD: f32 = 0.09;
const SHADOW_DEPTH: f32 = 1.7;

#[derive(Clone)]
pub struct Subtitle {
    pub start: Millis,
    pub end: Millis,
    pub speaker: String,
    pub text: String,
}

struct Piece {
    text: String,
    start: Millis,
}

/// The pieces between which a subtitle may be cut. A script without spaces is cut at its stops.
fn pieces(line: &Line) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (index, word) in line.read.text.split_inclusive(' ').enumerate() {
        let start = line.word_start(index);
        let end = line.words.get(index + 1).copied().unwrap_or(line.end);
        let letters: Vec<char> = word.chars().collect();
        let clauses = letters.split_inclusive(|letter| "。、！？，".contains(*letter));
        let mut before = 0;
        for piece in clauses.flat_map(|clause| clause.chunks(LONGEST_COLUMNS / 2)) {
            let Millis(length) = end - start;
            pieces.push(Piece {
                text: piece.iter().collect(),
                start: start + Millis(length * before / letters.len() as i64),
            });
            before += piece.len() as i64;
        }
    }
    pieces
}

/// Long speeches are cut into several, at a sentence's end where there is one.
pub fn subtitle_spans(take: &Take) -> Vec<Subtitle> {
    let mut subtitles = Vec::new();
    for (index, line) in take.lines.iter().enumerate() {
        let next = take.lines[index + 1..]
            .iter()
            .find(|next| next.start > line.start)
            .map_or(take.duration, |next| next.start);
        let pieces = pieces(line);
        let mut first = 0;
        while first < pieces.len() {
            let lengths = pieces[first..].iter().scan(0, |length, piece| {
                *length += piece.text.width();
                Some(*length)
            });
            let fitting = first + lengths.take_while(|length| *length <= LONGEST_COLUMNS).count().max(1);
            let after =
                |marks: &[char]| (first + 3..=fitting).rfind(|end| pieces[end - 1].text.trim_end().ends_with(marks));
            let last = if fitting == pieces.len() {
                fitting
            } else {
                after(&['.', '!', '?', '。', '！', '？', '।', '؟']).or(after(&[',', ';', ':'])).unwrap_or(fitting)
            };
            let text: String = pieces[first..last].iter().map(|piece| piece.text.as_str()).collect();
            subtitles.push(Subtitle {
                start: if first == 0 { line.start } else { pieces[first].start },
                end: pieces.get(last).map_or((line.end + LINGERS).min(next.max(line.end)), |piece| piece.start),
                speaker: line.read.speaker.clone(),
                text: text.trim_end().to_owned(),
            });
            first = last;
        }
    }
    subtitles.sort_by_key(|subtitle| subtitle.start);
    subtitles
}

pub struct Subtitler {
    fonts: FontSystem,
    glyphs: SwashCache,
}

impl Default for Subtitler {
    fn default() -> Self {
        // egui's own font serves where the system has none.
        let bundled = egui::FontDefinitions::default()
            .font_data
            .remove("Ubuntu-Light")
            .map(|data| cosmic_text::fontdb::Source::Binary(std::sync::Arc::new(data.font.to_vec())));
        let mut fonts = FontSystem::new_with_fonts(bundled);
        let has = |name: &&str| fonts.db().faces().any(|face| face.families.iter().any(|(family, _)| family == name));
        let family = ["Noto Sans", "Segoe UI", "Helvetica Neue", "Liberation Sans", "DejaVu Sans"]
            .into_iter()
            .find(has)
            .unwrap_or("Ubuntu");
        fonts.db_mut().set_sans_serif_family(family);
        Self { fonts, glyphs: SwashCache::new() }
    }
}

impl Subtitler {
    pub fn fonts(&mut self) -> &mut FontSystem {
        &mut self.fonts
    }

    /// What is being said at a time. Those who speak at once get a dash each.
    pub fn text_at(subtitles: &[Subtitle], time: Millis) -> String {
        let begun = &subtitles[..subtitles.partition_point(|subtitle| subtitle.start <= time)];
        let shown: Vec<&str> =
            begun.iter().filter(|subtitle| time < subtitle.end).map(|subtitle| subtitle.text.as_str()).collect();
        if shown.len() > 1 { format!("– {}", shown.join("\n– ")) } else { shown.concat() }
    }

    /// White text on a dark plate, at most `width` wide, with letters `size` high.
    pub fn draw(&mut self, text: &str, width: u32, size: f32) -> RgbaImage {
        self.draw_on(PLATE, text, width, size)
    }

    /// The same with no plate, but a soft shadow round the letters.
    pub fn draw_shadowed(&mut self, text: &str, width: u32, size: f32) -> RgbaImage {
        let letters = self.draw_on(Rgba([255, 255, 255, 0]), text, width, size);
        let mut image = image::imageops::fast_blur(&letters, (size * SHADOW_SPREAD).max(1.0));
        for Rgba(pixel) in image.pixels_mut() {
            *pixel = [0, 0, 0, (f32::from(pixel[3]) * SHADOW_DEPTH).min(f32::from(PLATE[3])) as u8];
        }
        image::imageops::overlay(&mut image, &letters, 0, 0);
        image
    }

    fn draw_on(&mut self, ground: Rgba<u8>, text: &str, width: u32, size: f32) -> RgbaImage {
        let size = size.max(6.0);
        let margin = (size * 0.45).max(2.0);
        let mut buffer = Buffer::new(&mut self.fonts, Metrics::new(size, size * 1.3));
        buffer.set_size(&mut self.fonts, Some((width as f32 - 2.0 * margin).max(size)), None);
        buffer.set_text(&mut self.fonts, text, &Attrs::new().family(Family::SansSerif), Shaping::Advanced);
        for line in &mut buffer.lines {
            line.set_align(Some(Align::Center));
        }
        buffer.shape_until_scroll(&mut self.fonts, false);
        // A font's first glyph is the box that stands for any letter that it lacks.
        if buffer.layout_runs().flat_map(|run| run.glyphs).any(|glyph| glyph.glyph_id == 0) {
            warn(
                "no installed font has some of the subtitles' letters, so they are drawn as boxes: install one that \
                 does (for Chinese, Japanese and Korean, Noto Sans CJK)",
            );
        }
        let widest = buffer.layout_runs().map(|run| run.line_w).fold(0.0, f32::max);
        let rows = buffer.layout_runs().count() as f32;
        let mut image =
            RgbaImage::from_pixel((widest + 2.0 * margin) as u32, (rows * size * 1.3 + margin * 0.6) as u32, ground);
        let (laid_width, _) = buffer.size();
        let left = ((image.width() as f32 - laid_width.unwrap_or(0.0)) / 2.0) as i32;
        let top = (margin * 0.3) as i32;
        buffer.draw(&mut self.fonts, &mut self.glyphs, cosmic_text::Color::rgb(255, 255, 255), |x, y, _, _, colour| {
            if let Some(pixel) = image.get_pixel_mut_checked((x + left) as u32, (y + top) as u32) {
                image::Pixel::blend(pixel, &Rgba(colour.as_rgba()));
            }
        });
        image
    }
}
