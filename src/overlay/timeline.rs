//! The timeline: shots, lines with their waveforms, and the chosen actor's channels.

use super::desk::Desk;
use super::shaping::{replace_cue, retime};
use super::widgets::{ACCENT, DIRECTED};
use crate::production::sample_at;
use crate::take::Cue;
use crate::vocabulary::*;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rangef, Rect, Sense, Stroke, Ui, pos2, vec2};
use std::collections::BTreeMap;

const LABELS: f32 = 74.0;
const RULER: f32 = 17.0;
/// A drag that begins this near a cue's end stretches it.
const HANDLE: f32 = 7.0;

pub struct Zoom {
    /// The time at the left edge, and the seconds that are shown.
    start: f64,
    span: f64,
    drag: Option<Drag>,
    /// The loudest sample of each 20 ms of a line, by its start and length.
    waveforms: BTreeMap<(Millis, Millis), Vec<f32>>,
}

impl Default for Zoom {
    fn default() -> Self {
        Self { start: 0.0, span: 20.0, drag: None, waveforms: BTreeMap::new() }
    }
}

#[derive(Clone)]
enum Drag {
    Scrub,
    Loop(f64),
    Move(Cue, f64),
    Stretch(Cue, f64),
}

struct Scale {
    across: Rangef,
    start: f64,
    span: f64,
}

impl Scale {
    fn x(&self, seconds: f64) -> f32 {
        self.across.min + ((seconds - self.start) / self.span) as f32 * self.across.span()
    }

    fn time(&self, x: f32) -> f64 {
        self.start + f64::from((x - self.across.min) / self.across.span()) * self.span
    }
}

impl Drag {
    /// The cue as the drag has it with the pointer at a time.
    fn dragged(&self, time: f64) -> Option<Cue> {
        match self {
            Self::Move(cue, from) => Some(Cue {
                start: cue.start + Millis::from_seconds(time - from),
                end: cue.end + Millis::from_seconds(time - from),
                ..cue.clone()
            }),
            Self::Stretch(cue, from) => Some(Cue {
                end: (cue.end + Millis::from_seconds(time - from)).max(cue.start + Millis(100)),
                ..cue.clone()
            }),
            _ => None,
        }
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let snapshot = desk.shown();
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
    let (area, across) = (response.rect, Rangef::new(response.rect.left() + LABELS, response.rect.right()));
    scroll(ui, desk, response.hover_pos(), across);
    let scale = Scale { across, start: desk.zoom.start, span: desk.zoom.span };
    let scene = snapshot.take.staged_at(desk.now());
    let mut rows: Vec<(String, Channel, Option<&String>)> = vec![("shots".to_owned(), Channel::Camera, None)];
    match &scene.marks[..] {
        few @ ([_] | [_, _] | [_, _, _]) => {
            rows.extend(few.iter().map(|mark| (mark.actor.clone(), Channel::Speech, Some(&mark.actor))))
        }
        _ => rows.push(("lines".to_owned(), Channel::Speech, None)),
    }
    let actor = desk.actor.clone();
    rows.extend(
        [Channel::Face, Channel::Gaze, Channel::Head, Channel::Torso, Channel::Blink]
            .map(|channel| (format!("  {channel}"), channel, Some(&actor))),
    );
    let (height, lanes) = (
        (area.height() - RULER) / rows.len() as f32,
        painter.with_clip_rect(Rect::from_x_y_ranges(across, area.y_range())),
    );
    let pointer = ui.input(|input| input.pointer.press_origin()).or(response.hover_pos());
    let mut under: Option<(&Cue, Rect)> = None;
    let in_view: Vec<&Cue> = snapshot
        .take
        .cues
        .iter()
        .filter(|cue| cue.end.seconds() > scale.start && cue.start.seconds() < scale.start + scale.span)
        .collect();
    for (index, (label, channel, who)) in rows.iter().enumerate() {
        let row =
            Rangef::new(area.top() + RULER + index as f32 * height, area.top() + RULER + (index + 1) as f32 * height);
        let colour = if *who == Some(&actor) { Color32::from_gray(225) } else { Color32::from_gray(140) };
        painter.with_clip_rect(Rect::from_x_y_ranges(area.left()..=across.min - 4.0, row)).text(
            pos2(area.left(), row.center()),
            Align2::LEFT_CENTER,
            label,
            FontId::proportional(11.0),
            colour,
        );
        let mut own: Vec<&Cue> = in_view
            .iter()
            .copied()
            .filter(|cue| cue.channel() == *channel && who.is_none_or(|who| cue.actor == *who))
            .collect();
        // Where cues overlap, the longer takes the row's upper half, and the shorter its lower.
        own.sort_by_key(|cue| (cue.directed, cue.start - cue.end));
        for (place, &cue) in own.iter().enumerate() {
            let overlaps = |other: &&Cue| other.start < cue.end && other.end > cue.start;
            let lane = match (own[..place].iter().any(overlaps), own[place + 1..].iter().any(overlaps)) {
                _ if cue.directed || cue.channel() == Channel::Speech => row.shrink(1.0),
                (true, _) => Rangef::new(row.center(), row.max - 1.0),
                (false, true) => Rangef::new(row.min + 1.0, row.center() - 0.5),
                (false, false) => row.shrink(1.0),
            };
            let rect = Rect::from_x_y_ranges(
                scale.x(cue.start.seconds())..=scale.x(cue.end.seconds()).max(scale.x(cue.start.seconds()) + 4.0),
                lane,
            );
            draw_cue(&lanes, cue, rect, desk);
            under = pointer.filter(|at| rect.contains(*at) && at.x > across.min).map(|_| (cue, rect)).or(under);
        }
        let dragged = desk
            .zoom
            .drag
            .as_ref()
            .zip(response.interact_pointer_pos())
            .and_then(|(drag, at)| drag.dragged(scale.time(at.x)));
        if let Some(ghost) = dragged.filter(|cue| cue.channel() == *channel && who.is_none_or(|who| cue.actor == *who))
        {
            lanes.rect_stroke(
                Rect::from_x_y_ranges(scale.x(ghost.start.seconds())..=scale.x(ghost.end.seconds()), row),
                2,
                Stroke::new(1.5, DIRECTED),
                egui::StrokeKind::Inside,
            );
        }
    }
    draw_marks(&lanes, area, &scale, desk);
    if let Some((cue, rect)) = under.filter(|_| desk.zoom.drag.is_none()) {
        let cursor = if pointer.is_some_and(|at| is_on_handle(at, rect)) {
            egui::CursorIcon::ResizeHorizontal
        } else {
            egui::CursorIcon::Grab
        };
        response.clone().on_hover_cursor(cursor).on_hover_text_at_pointer(format!(
            "{}: {}{}",
            cue.actor,
            spaced(cue.name()),
            if cue.directed { " (directed)" } else { "" }
        ));
    }
    let Some(time) = response.interact_pointer_pos().map(|at| scale.time(at.x)) else { return };
    if response.clicked() {
        desk.selected = under.map(|(cue, _)| cue.clone());
        desk.seek(time);
    } else if let Some(from) = pointer.filter(|_| response.drag_started()) {
        desk.zoom.drag = Some(match under.filter(|_| !desk.comparing) {
            _ if ui.input(|input| input.modifiers.shift) => Drag::Loop(scale.time(from.x)),
            Some((cue, rect)) if is_on_handle(from, rect) => Drag::Stretch(cue.clone(), scale.time(from.x)),
            Some((cue, _)) => Drag::Move(cue.clone(), scale.time(from.x)),
            None => Drag::Scrub,
        });
    }
    follow_drag(desk, time, response.drag_stopped());
}

fn is_on_handle(pointer: Pos2, cue: Rect) -> bool {
    pointer.x > cue.right() - HANDLE.min(cue.width() / 3.0)
}

fn follow_drag(desk: &mut Desk, time: f64, is_let_go: bool) {
    let Some(drag) = (if is_let_go { desk.zoom.drag.take() } else { desk.zoom.drag.clone() }) else { return };
    match (&drag, drag.dragged(time).filter(|_| is_let_go)) {
        (Drag::Scrub, _) => desk.seek(time),
        (Drag::Loop(from), _) => {
            desk.looped = Some((from.min(time), from.max(time))).filter(|(from, to)| to - from > 0.2)
        }
        (Drag::Move(old, _) | Drag::Stretch(old, _), Some(new)) if old.channel() == Channel::Speech => {
            retime(desk, old, new.start - old.start, (new.end - new.start).secs() / (old.end - old.start).secs())
        }
        (Drag::Move(old, _) | Drag::Stretch(old, _), Some(new)) => replace_cue(desk, Some(old), Some(new)),
        _ => {}
    }
}

/// The wheel zooms about the pointer, and sideways it scrolls. The view turns a page when the playhead leaves it.
fn scroll(ui: &Ui, desk: &mut Desk, pointer: Option<Pos2>, across: Rangef) {
    let (time, length, zoom) = (desk.time, desk.shown().take.duration.seconds(), &mut desk.zoom);
    let has_moved = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(ui.id(), time), time) != time);
    if let Some(pointer) = pointer {
        let (wheel, share) =
            (ui.input(|input| input.smooth_scroll_delta), f64::from((pointer.x - across.min) / across.span()));
        let span = (zoom.span * f64::from(-wheel.y * 0.004).exp()).clamp(1.5, 240.0);
        (zoom.start, zoom.span) =
            (zoom.start + (zoom.span - span) * share - f64::from(wheel.x / across.span()) * span, span);
    }
    if has_moved && zoom.drag.is_none() && !(zoom.start..zoom.start + zoom.span * 0.97).contains(&time) {
        zoom.start = time - zoom.span * 0.1;
    }
    zoom.start = zoom.start.min(length - zoom.span * 0.8).max(0.0);
}

fn draw_cue(painter: &Painter, cue: &Cue, rect: Rect, desk: &mut Desk) {
    let generated =
        if cue.channel() == Channel::Speech { Color32::from_rgb(40, 84, 66) } else { Color32::from_rgb(56, 66, 84) };
    let (fill, ink) = if cue.directed {
        (Color32::from_rgb(150, 104, 36), Color32::WHITE)
    } else {
        (generated, Color32::from_gray(205))
    };
    painter.rect_filled(rect.expand2(vec2(0.5, 0.0)), 0, Color32::from_rgb(27, 29, 33));
    painter.rect_filled(rect.shrink2(vec2(0.5, 0.0)), 0, fill);
    if desk.selected.as_ref().is_some_and(|selected| {
        (selected.start, &selected.name(), &selected.actor) == (cue.start, &cue.name(), &cue.actor)
    }) {
        painter.rect_stroke(rect, 0, Stroke::new(1.0, Color32::WHITE), egui::StrokeKind::Inside);
    }
    if cue.channel() == Channel::Speech {
        let (soundtrack, samples, key) =
            (desk.shown().soundtrack.clone(), sample_at(cue.start)..sample_at(cue.end), (cue.start, cue.end));
        if !desk.zoom.waveforms.contains_key(&key) && soundtrack.is_ready(samples.clone()) {
            let peaks = soundtrack
                .mix(samples, Some(&cue.actor))
                .chunks(441)
                .map(|chunk| chunk.iter().map(|frame| frame[0].abs()).fold(0.0, f32::max))
                .collect();
            desk.zoom.waveforms.insert(key, peaks);
        }
        let (peaks, mut bars) = (desk.zoom.waveforms.get(&key).map_or(&[][..], Vec::as_slice), egui::Mesh::default());
        for (index, peak) in peaks.iter().enumerate().step_by((2.5 * peaks.len() as f32 / rect.width()) as usize + 1) {
            let centre = pos2(rect.left() + rect.width() * index as f32 / peaks.len() as f32, rect.center().y);
            bars.add_colored_rect(
                Rect::from_center_size(centre, vec2(1.5, rect.height() * (peak * 2.6).min(1.0))),
                ACCENT,
            );
        }
        painter.add(bars);
    } else if rect.width() > 24.0 {
        let label = if cue.channel() == Channel::Camera && cue.name() != Framing::Establishing.to_string() {
            format!("{} {}", spaced(cue.name()), cue.actor)
        } else {
            spaced(cue.name())
        };
        painter.with_clip_rect(rect.expand2(vec2(-1.0, 1.0))).text(
            pos2(rect.left().max(painter.clip_rect().left()) + 3.0, rect.center().y),
            Align2::LEFT_CENTER,
            label,
            FontId::proportional(rect.height().min(10.0)),
            ink,
        );
    }
}

/// The ruler, the loop, the director's keys and the playhead.
fn draw_marks(painter: &Painter, area: Rect, scale: &Scale, desk: &Desk) {
    let step = [0.5, 1.0, 2.0, 5.0, 10.0, 30.0].into_iter().find(|step| scale.span / step < 22.0).unwrap_or(60.0);
    for time in
        ((scale.start / step) as i64..=((scale.start + scale.span) / step) as i64).map(|tick| tick as f64 * step)
    {
        painter.vline(scale.x(time), area.top() + 4.0..=area.top() + RULER, Stroke::new(1.0, Color32::from_gray(80)));
        painter.text(
            pos2(scale.x(time) + 3.0, area.top()),
            Align2::LEFT_TOP,
            time.to_string(),
            FontId::proportional(10.0),
            Color32::from_gray(140),
        );
    }
    if let Some((from, to)) = desk.looped {
        painter.rect_filled(
            Rect::from_x_y_ranges(scale.x(from)..=scale.x(to), area.top()..=area.top() + RULER),
            0,
            ACCENT.gamma_multiply(0.3),
        );
    }
    for key in desk.shown().take.keys.iter().filter(|key| key.actor == desk.actor) {
        painter.circle_filled(pos2(scale.x(key.time.seconds()), area.top() + RULER - 4.0), 3.5, DIRECTED);
    }
    painter.vline(scale.x(desk.time), area.y_range(), Stroke::new(1.5, Color32::WHITE));
}
