//! SRT and WebVTT.

use crate::stage::subtitle_spans;
use crate::take::Take;
use crate::vocabulary::Millis;
use quick_xml::escape::partial_escape;
use std::ops::Range;

fn clock(Millis(time): Millis, point: char) -> String {
    format!("{:02}:{:02}:{:02}{point}{:03}", time / 3_600_000, time / 60_000 % 60, time / 1000 % 60, time % 1000)
}

/// The subtitles within a span, timed from its start.
pub fn subtitles_srt(take: &Take, span: Range<Millis>) -> String {
    let shown =
        subtitle_spans(take).into_iter().filter(|subtitle| subtitle.end > span.start && subtitle.start < span.end);
    let entry = |(subtitle, number): (crate::stage::Subtitle, usize)| {
        let [start, end] =
            [subtitle.start, subtitle.end].map(|time| clock(time.clamp(span.start, span.end) - span.start, ','));
        // SRT has no escapes. An invisible joiner keeps players from reading text as a tag or a timing.
        let text = subtitle.text.replace('<', "<\u{2060}").replace("{\\", "{\u{2060}\\").replace("-->", "--\u{2060}>");
        format!("{number}\n{start} --> {end}\n{text}\n\n")
    };
    shown.zip(1..).map(entry).collect()
}

pub fn web_vtt(take: &Take) -> String {
    let entries = subtitle_spans(take).into_iter().map(|subtitle| {
        format!(
            "{} --> {}\n<v {}>{}\n\n",
            clock(subtitle.start, '.'),
            clock(subtitle.end, '.'),
            partial_escape(&subtitle.speaker),
            partial_escape(&subtitle.text)
        )
    });
    "WEBVTT\n\n".to_owned() + &entries.collect::<String>()
}
