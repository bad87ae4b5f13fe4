//! The timeline: shots, lines with their waveforms, and the chosen actor's channels.

use super::shaping::{replace_cue, retime};
use super::state::OverlayState;
use super::widgets::{ACCENT, DIRECTED};
use crate::production::sample_at;
use crate::take::{Cue, CueKind, StagedScene};
use crate::vocabulary::{Channel, Framing, Millis, spaced};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rangef, Rect, Sense, Stroke, Ui, pos2, vec2};
use std::collections::BTreeMap;

const LABELS: f32 = 74.0;
const RULER: f32 = 17.0;
/// A drag that begins this near a cue's end stretches it.
const HANDLE: f32 = 7.0;
/// The height of the tick that marks a gesture's stroke.
const STROKE_MARK: f32 = 3.0;
/// Twenty milliseconds.
const SAMPLES_A_PEAK: usize = crate::voice::SAMPLE_RATE as usize / 50;

pub struct TimelineView {
    /// The time at the left edge, and the seconds that are shown.
    start: f64,
    span: f64,
    drag: Option<Drag>,
    /// The loudest sample of each 20 ms of a line, by its start and length.
    waveforms: BTreeMap<(Millis, Millis), Vec<f32>>,
}

impl Default for TimelineView {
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
            Self::Move(cue, from) => {
                let by = Millis::from_seconds(time - from);
                Some(cue.clone().retimed(cue.start + by, cue.end + by))
            }
            Self::Stretch(cue, from) => {
                let end = cue.end + Millis::from_seconds(time - from);
                Some(cue.clone().retimed(cue.start, end.max(cue.start + Millis(100))))
            }
            _ => None,
        }
    }
}

struct TimelineRow<'a> {
    label: String,
    channel: Channel,
    /// With none, it holds everybody's cues.
    actor: Option<&'a String>,
}

impl TimelineRow<'_> {
    fn holds(&self, cue: &Cue) -> bool {
        cue.channel() == self.channel && self.actor.is_none_or(|actor| cue.actor == *actor)
    }
}

/// The shots, the lines (a row for each of a few speakers), and the chosen actor's channels.
fn rows<'a>(scene: &'a StagedScene, chosen: &'a String) -> Vec<TimelineRow<'a>> {
    let row = |label: &str, channel, actor| TimelineRow { label: label.to_owned(), channel, actor };
    let mut rows = vec![row("shots", Channel::Camera, None)];
    if (1..=3).contains(&scene.marks.len()) {
        rows.extend(scene.marks.iter().map(|mark| row(&mark.actor, Channel::Speech, Some(&mark.actor))));
    } else {
        rows.push(row("lines", Channel::Speech, None));
    }
    for channel in [Channel::Face, Channel::Gaze, Channel::Head, Channel::Torso, Channel::Gesture, Channel::Blink] {
        rows.push(row(&format!("  {channel}"), channel, Some(chosen)));
    }
    rows
}

pub fn show(ui: &mut Ui, overlay: &mut OverlayState) {
    let snapshot = overlay.shown();
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
    let area = response.rect;
    let across = Rangef::new(response.rect.left() + LABELS, response.rect.right());
    scroll(ui, overlay, response.hover_pos(), across);
    let scale = Scale { across, start: overlay.panels.timeline.start, span: overlay.panels.timeline.span };
    let scene = snapshot.take.staged_at(overlay.now());
    let actor = overlay.selection.actor.clone();
    let rows = rows(scene, &actor);
    let height = (area.height() - RULER) / rows.len() as f32;
    let lanes = painter.with_clip_rect(Rect::from_x_y_ranges(across, area.y_range()));
    let pointer = ui.input(|input| input.pointer.press_origin()).or(response.hover_pos());
    let mut under: Option<(&Cue, Rect)> = None;
    let in_view: Vec<&Cue> = snapshot
        .take
        .cues
        .iter()
        .filter(|cue| cue.end.seconds() > scale.start && cue.start.seconds() < scale.start + scale.span)
        .collect();
    for (index, track) in rows.iter().enumerate() {
        let row =
            Rangef::new(area.top() + RULER + index as f32 * height, area.top() + RULER + (index + 1) as f32 * height);
        let colour = if track.actor == Some(&actor) { Color32::from_gray(225) } else { Color32::from_gray(140) };
        painter.with_clip_rect(Rect::from_x_y_ranges(area.left()..=across.min - 4.0, row)).text(
            pos2(area.left(), row.center()),
            Align2::LEFT_CENTER,
            &track.label,
            FontId::proportional(11.0),
            colour,
        );
        let mut own: Vec<&Cue> = in_view.iter().copied().filter(|cue| track.holds(cue)).collect();
        // Where cues overlap, the longer takes the row's upper half, and the shorter its lower.
        own.sort_by_key(|cue| (cue.directed, cue.start - cue.end));
        let rect_of = |(place, &cue): (usize, &&Cue)| {
            let overlaps = |other: &&Cue| other.start < cue.end && other.end > cue.start;
            let lane = match (own[..place].iter().any(overlaps), own[place + 1..].iter().any(overlaps)) {
                _ if cue.directed && cue.stroke.is_none() || matches!(cue.kind, CueKind::Speech { .. }) => {
                    row.shrink(1.0)
                }
                (true, _) => Rangef::new(row.center(), row.max - 1.0),
                (false, true) => Rangef::new(row.min + 1.0, row.center() - 0.5),
                (false, false) => row.shrink(1.0),
            };
            Rect::from_x_y_ranges(
                scale.x(cue.start.seconds())..=scale.x(cue.end.seconds()).max(scale.x(cue.start.seconds()) + 4.0),
                lane,
            )
        };
        let rects: Vec<Rect> = own.iter().enumerate().map(rect_of).collect();
        for (place, (&cue, &rect)) in own.iter().zip(&rects).enumerate() {
            draw_cue(&lanes, cue, rect, &rects[place + 1..], overlay);
            if let Some(stroke) = cue.stroke {
                lanes.vline(
                    scale.x(stroke.seconds()),
                    rect.bottom() - STROKE_MARK..=rect.bottom(),
                    Stroke::new(1.5, ACCENT),
                );
            }
            under = pointer.filter(|at| rect.contains(*at) && at.x > across.min).map(|_| (cue, rect)).or(under);
        }
        let dragged = overlay
            .panels
            .timeline
            .drag
            .as_ref()
            .zip(response.interact_pointer_pos())
            .and_then(|(drag, at)| drag.dragged(scale.time(at.x)));
        if let Some(ghost) = dragged.filter(|cue| track.holds(cue)) {
            lanes.rect_stroke(
                Rect::from_x_y_ranges(scale.x(ghost.start.seconds())..=scale.x(ghost.end.seconds()), row),
                2,
                Stroke::new(1.5, DIRECTED),
                egui::StrokeKind::Inside,
            );
        }
    }
    draw_marks(&lanes, area, &scale, overlay);
    if let Some((cue, rect)) = under.filter(|_| overlay.panels.timeline.drag.is_none()) {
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
        overlay.selection.cue = under.map(|(cue, _)| cue.clone());
        overlay.seek(time);
    } else if let Some(from) = pointer.filter(|_| response.drag_started()) {
        overlay.panels.timeline.drag = Some(match under.filter(|_| !overlay.takes.comparing) {
            _ if ui.input(|input| input.modifiers.shift) => Drag::Loop(scale.time(from.x)),
            Some((cue, rect)) if is_on_handle(from, rect) => Drag::Stretch(cue.clone(), scale.time(from.x)),
            Some((cue, _)) => Drag::Move(cue.clone(), scale.time(from.x)),
            None => Drag::Scrub,
        });
    }
    follow_drag(overlay, time, response.drag_stopped());
}

fn is_on_handle(pointer: Pos2, cue: Rect) -> bool {
    pointer.x > cue.right() - HANDLE.min(cue.width() / 3.0)
}

fn follow_drag(overlay: &mut OverlayState, time: f64, is_let_go: bool) {
    let Some(drag) =
        (if is_let_go { overlay.panels.timeline.drag.take() } else { overlay.panels.timeline.drag.clone() })
    else {
        return;
    };
    match (&drag, drag.dragged(time).filter(|_| is_let_go)) {
        (Drag::Scrub, _) => overlay.seek(time),
        (Drag::Loop(from), _) => {
            overlay.playback.looped = Some((from.min(time), from.max(time))).filter(|(from, to)| to - from > 0.2)
        }
        (Drag::Move(old, _) | Drag::Stretch(old, _), Some(new)) if matches!(old.kind, CueKind::Speech { .. }) => {
            retime(overlay, old, new.start - old.start, (new.end - new.start).secs() / (old.end - old.start).secs())
        }
        (Drag::Move(old, _) | Drag::Stretch(old, _), Some(new)) => replace_cue(overlay, Some(old), Some(new)),
        _ => {}
    }
}

/// The wheel zooms about the pointer, and sideways it scrolls. The view turns a page when the playhead leaves it.
fn scroll(ui: &Ui, overlay: &mut OverlayState, pointer: Option<Pos2>, across: Rangef) {
    let time = overlay.playback.time;
    let length = overlay.shown().take.duration.seconds();
    let view = &mut overlay.panels.timeline;
    let has_moved = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(ui.id(), f64::NAN), time) != time);
    if let Some(pointer) = pointer {
        let wheel = ui.input(|input| input.smooth_scroll_delta);
        let share = f64::from((pointer.x - across.min) / across.span());
        let span = (view.span * f64::from(-wheel.y * 0.004).exp()).clamp(1.5, 240.0);
        view.start = view.start + (view.span - span) * share - f64::from(wheel.x / across.span()) * span;
        view.span = span;
    }
    if has_moved && view.drag.is_none() && !(view.start..view.start + view.span * 0.97).contains(&time) {
        view.start = time - view.span * 0.1;
    }
    view.start = view.start.min(length - view.span * 0.8).max(0.0);
}

/// `covered` are the places of the cues that will be drawn over it.
fn draw_cue(painter: &Painter, cue: &Cue, rect: Rect, covered: &[Rect], overlay: &mut OverlayState) {
    let is_speech = matches!(cue.kind, CueKind::Speech { .. });
    let generated = if is_speech { Color32::from_rgb(40, 84, 66) } else { Color32::from_rgb(56, 66, 84) };
    let (fill, colour) = if cue.directed {
        (Color32::from_rgb(150, 104, 36), Color32::WHITE)
    } else {
        (generated, Color32::from_gray(205))
    };
    painter.rect_filled(rect.expand2(vec2(0.5, 0.0)), 0, Color32::from_rgb(27, 29, 33));
    painter.rect_filled(rect.shrink2(vec2(0.5, 0.0)), 0, fill);
    if overlay
        .selection
        .cue
        .as_ref()
        .is_some_and(|selected| selected.start == cue.start && selected.kind == cue.kind && selected.actor == cue.actor)
    {
        painter.rect_stroke(rect, 0, Stroke::new(1.0, Color32::WHITE), egui::StrokeKind::Inside);
    }
    if is_speech {
        draw_waveform(painter, cue, rect, overlay);
    } else if rect.width() > 24.0 {
        let label = match &cue.kind {
            CueKind::Shot(_) if cue.camera.is_some() => "your shot".to_owned(),
            CueKind::Shot(Framing::Establishing) => spaced(Framing::Establishing),
            CueKind::Shot(framing) => format!("{} {}", spaced(framing), cue.actor),
            _ => spaced(cue.name()),
        };
        let words = painter.layout_no_wrap(label, FontId::proportional(rect.height().min(10.0)), colour);
        let corner = pos2(rect.left().max(painter.clip_rect().left()) + 3.0, rect.center().y - words.size().y / 2.0);
        // A label is whole or left out. Pointing at the cue names it in any case.
        let place = Rect::from_min_size(corner, words.size()).shrink2(vec2(0.0, 2.0));
        if place.right() <= rect.right() && !covered.iter().any(|other| other.intersects(place)) {
            painter.galley(corner, words, colour);
        }
    }
}

fn draw_waveform(painter: &Painter, cue: &Cue, rect: Rect, overlay: &mut OverlayState) {
    let soundtrack = overlay.shown().soundtrack.clone();
    let samples = sample_at(cue.start)..sample_at(cue.end);
    let waveforms = &mut overlay.panels.timeline.waveforms;
    let key = (cue.start, cue.end);
    if !waveforms.contains_key(&key) && soundtrack.is_ready(samples.clone()) {
        let loudest = |frames: &[[f32; 2]]| frames.iter().map(|[left, _]| left.abs()).fold(0.0, f32::max);
        waveforms.insert(key, soundtrack.mix(samples, Some(&cue.actor)).chunks(SAMPLES_A_PEAK).map(loudest).collect());
    }
    let Some(peaks) = waveforms.get(&key) else { return };
    let mut bars = egui::Mesh::default();
    for (index, peak) in peaks.iter().enumerate().step_by((2.5 * peaks.len() as f32 / rect.width()) as usize + 1) {
        let centre = pos2(rect.left() + rect.width() * index as f32 / peaks.len() as f32, rect.center().y);
        bars.add_colored_rect(Rect::from_center_size(centre, vec2(1.5, rect.height() * (peak * 2.6).min(1.0))), ACCENT);
    }
    painter.add(bars);
}

/// The ruler, the loop, the director's keys and the playhead.
fn draw_marks(painter: &Painter, area: Rect, scale: &Scale, overlay: &OverlayState) {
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
    if let Some((from, to)) = overlay.playback.looped {
        painter.rect_filled(
            Rect::from_x_y_ranges(scale.x(from)..=scale.x(to), area.top()..=area.top() + RULER),
            0,
            ACCENT.gamma_multiply(0.3),
        );
    }
    for key in overlay.shown().take.keys.iter().filter(|key| key.actor == overlay.selection.actor) {
        painter.circle_filled(pos2(scale.x(key.time.seconds()), area.top() + RULER - 4.0), 3.5, DIRECTED);
    }
    painter.vline(scale.x(overlay.playback.time), area.y_range(), Stroke::new(1.5, Color32::WHITE));
}
