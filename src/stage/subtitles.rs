//! Subtitles: when each is shown, and its picture, in whatever script the system has a font for.

use crate::take::{Line, Take};
use crate::vocabulary::*;
use cosmic_text::{Align, Attrs, Buffer, Family, FontSystem, Metrics, Shaping, SwashCache};
use image::{Rgba, RgbaImage};

/// About two lines of a subtitle.
const LONGEST: usize = 84;
const LINGERS: Millis = Millis(350);

pub struct Subtitle {
    pub start: Millis,
    pub end: Millis,
    pub speaker: String,
    pub text: String,
}

/// The pieces between which a subtitle may be cut, each with its start. A script without spaces is cut at its stops.
fn pieces(line: &Line) -> Vec<(String, Millis)> {
    let mut pieces = Vec::new();
    for (index, word) in line.read.text.split_inclusive(' ').enumerate() {
        let (start, end) = (line.word_start(index), line.words.get(index + 1).copied().unwrap_or(line.end));
        let letters: Vec<char> = word.chars().collect();
        let clauses = letters.split_inclusive(|letter| "。、！？，".contains(*letter));
        let mut before = 0;
        for piece in clauses.flat_map(|clause| clause.chunks(LONGEST / 2)) {
            pieces.push((piece.iter().collect(), start + Millis((end - start).0 * before / letters.len() as i64)));
            before += piece.len() as i64;
        }
    }
    pieces
}

/// Chinese, Japanese and Korean letters are twice as wide.
fn width(text: &str) -> usize {
    text.chars().map(|letter| 1 + usize::from(letter >= '\u{2e80}')).sum()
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
            let lengths = pieces[first..].iter().scan(0, |length, (piece, _)| {
                *length += width(piece);
                Some(*length)
            });
            let fitting = first + lengths.take_while(|length| *length <= LONGEST).count().max(1);
            let after =
                |marks: &[char]| (first + 3..=fitting).rfind(|end| pieces[end - 1].0.trim_end().ends_with(marks));
            let last = if fitting == pieces.len() {
                fitting
            } else {
                after(&['.', '!', '?', '。', '！', '？']).or(after(&[',', ';', ':'])).unwrap_or(fitting)
            };
            let text: String = pieces[first..last].iter().map(|piece| piece.0.as_str()).collect();
            subtitles.push(Subtitle {
                start: if first == 0 { line.start } else { pieces[first].1 },
                end: pieces.get(last).map_or((line.end + LINGERS).min(next.max(line.end)), |piece| piece.1),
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
        let has = |name: &&str| fonts.db().faces().any(|face| face.families.iter().any(|family| family.0 == *name));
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

    /// What is being said at a time. Two who speak at once get a dash each.
    pub fn text_at(subtitles: &[Subtitle], time: Millis) -> String {
        let begun = &subtitles[..subtitles.partition_point(|subtitle| subtitle.start <= time)];
        let shown: Vec<&str> = begun[begun.len().saturating_sub(4)..]
            .iter()
            .filter(|subtitle| time < subtitle.end)
            .map(|subtitle| subtitle.text.as_str())
            .collect();
        if shown.len() > 1 { format!("– {}", shown.join("\n– ")) } else { shown.concat() }
    }

    /// White text on a dark plate, at most `width` wide, with letters `size` high.
    pub fn draw(&mut self, text: &str, width: u32, size: f32) -> RgbaImage {
        let size = size.max(6.0);
        let margin = (size * 0.45).max(2.0);
        let mut buffer = Buffer::new(&mut self.fonts, Metrics::new(size, size * 1.3));
        buffer.set_size(&mut self.fonts, Some((width as f32 - 2.0 * margin).max(size)), None);
        buffer.set_text(&mut self.fonts, text, &Attrs::new().family(Family::SansSerif), Shaping::Advanced);
        buffer.lines.iter_mut().for_each(|line| _ = line.set_align(Some(Align::Center)));
        buffer.shape_until_scroll(&mut self.fonts, false);
        let (widest, rows) =
            buffer.layout_runs().fold((0.0f32, 0.0), |(widest, rows), run| (widest.max(run.line_w), rows + 1.0));
        let mut image = RgbaImage::from_pixel(
            (widest + 2.0 * margin) as u32,
            (rows * size * 1.3 + margin * 0.6) as u32,
            Rgba([10, 10, 12, 165]),
        );
        let offset = (((image.width() as f32 - buffer.size().0.unwrap_or(0.0)) / 2.0) as i32, (margin * 0.3) as i32);
        buffer.draw(&mut self.fonts, &mut self.glyphs, cosmic_text::Color::rgb(255, 255, 255), |x, y, _, _, colour| {
            if let Some(pixel) = image.get_pixel_mut_checked((x + offset.0) as u32, (y + offset.1) as u32) {
                image::Pixel::blend(pixel, &Rgba(colour.as_rgba()));
            }
        });
        image
    }
}
