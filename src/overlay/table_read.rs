//! The table read: the user has a part, and the others play to them.

use super::passage;
use super::state::{OverlayState, Page};
use super::widgets::{ACCENT, pick};
use crate::take::{Line, Take};
use crate::vocabulary::{Millis, VariantArray, named, spaced};
use egui::{Align2, Color32, Context, FontId, Key, Rect, RichText, Ui};

const SPEEDS: [f32; 6] = [0.6, 0.75, 0.9, 1.0, 1.25, 1.5];
/// A skip lands this long before a cue, and leaves this long after the user's line. It is not made for less than the last.
const BEFORE_A_CUE: Millis = Millis(600);
const AFTER_A_LINE: Millis = Millis(500);
const SHORTEST_SKIP: Millis = Millis(700);

named! {
    /// How much of their own line the user is shown.
    #[derive(Default)]
    Prompt { #[default] Shown, FirstLetters, Hidden }
}

#[derive(Default)]
pub struct TableRead {
    pub prompt: Prompt,
    pub shows_tools: bool,
    waits_for_a_key: bool,
    only_my_cues: bool,
    /// A part has been taken, and nothing played since.
    is_about_to_begin: bool,
    /// The number of the line that is being waited for.
    awaited: Option<usize>,
    /// The user has asked to see the line of this number.
    peeked: Option<usize>,
}

impl Prompt {
    pub fn of(self, text: &str) -> String {
        let first_letter = |word: &str| {
            let mut letters = 0;
            let is_shown = |letter: &char| {
                letters += usize::from(letter.is_alphanumeric());
                if letter.is_alphanumeric() { letters == 1 } else { !matches!(letter, '\'' | '’') }
            };
            word.chars().filter(is_shown).collect::<String>()
        };
        match self {
            Self::Shown => text.to_owned(),
            Self::FirstLetters => text.split(' ').map(first_letter).collect::<Vec<_>>().join(" "),
            Self::Hidden => "…".to_owned(),
        }
    }
}

/// With none, the part is given back to its actor.
pub fn take_part(overlay: &mut OverlayState, name: Option<String>) {
    let take = overlay.takes.current.take.clone();
    let is_in = |time: Millis| name.as_ref().is_none_or(|name| take.staged_at(time).mark(name).is_some());
    if let Some(scene) = take.scenes.iter().find(|scene| !is_in(overlay.now()) && is_in(scene.start)) {
        overlay.seek(scene.start.seconds());
    }
    overlay.panels.table_read.is_about_to_begin = name.is_some();
    overlay.viewing.page = Page::Stage;
    overlay.viewing.camera = Default::default();
    overlay.viewing.tab = Default::default();
    let said = name
        .as_ref()
        .map_or("The actors play every part.".to_owned(), |name| format!("The others play to you, as {name}."));
    overlay.order(said, move |production| {
        production.options.speed.take_if(|_| name.is_none());
        production.options.me = name;
        Ok(())
    });
}

pub fn part_menu(ui: &mut Ui, overlay: &mut OverlayState) {
    let snapshot = overlay.takes.current.clone();
    let speakers = snapshot.reading.cast.iter().filter(|part| part.ages.iter().any(|age| !age.lines.is_empty()));
    let label = snapshot.options.me.as_ref().map_or("Read a part".to_owned(), |name| format!("You are {name}"));
    if let Some(name) = pick(ui, &label, speakers.map(|part| part.name.clone())) {
        take_part(overlay, Some(name));
    }
}

pub fn bar(ui: &mut Ui, overlay: &mut OverlayState) {
    let snapshot = overlay.takes.current.clone();
    ui.horizontal_wrapped(|ui| {
        let reading = &mut overlay.panels.table_read;
        ui.label("My lines:");
        for prompt in Prompt::VARIANTS {
            ui.selectable_value(&mut reading.prompt, *prompt, spaced(prompt));
        }
        ui.separator();
        ui.checkbox(&mut reading.waits_for_a_key, "Wait for me")
            .on_hover_text("Until you press Space. Else they wait as long as the line lasts");
        ui.checkbox(&mut reading.only_my_cues, "Only my cues").on_hover_text("Skip to the line before each of yours");
        let speed = snapshot.options.speed.unwrap_or(1.0);
        if let Some(speed) = pick(ui, &format!("Speed: {speed}×"), SPEEDS) {
            overlay.order(format!("They speak at {speed}×."), move |production| {
                production.options.speed = Some(speed);
                Ok(())
            });
        }
        passage::buttons(ui, overlay, "Loop from here");
        passage::in_words(overlay).inspect(|marked| _ = ui.weak(marked));
        if overlay.viewing.directing {
            ui.checkbox(&mut overlay.panels.table_read.shows_tools, "Director's tools");
        }
        if ui.button("Stop reading").clicked() {
            take_part(overlay, None);
        }
    });
}

fn own_line_at<'a>(take: &'a Take, me: &str, time: Millis) -> Option<&'a Line> {
    take.lines.iter().find(|line| line.read.speaker == me && (line.start..line.end).contains(&time))
}

/// Where to go on from, if what is playing is neither a line of the user's nor the cue for one.
fn next_cue(take: &Take, me: &str, now: Millis) -> Option<Millis> {
    let Some(next) = take.lines.iter().position(|line| line.read.speaker == me && line.end + AFTER_A_LINE > now) else {
        return Some(take.duration).filter(|end| *end > now);
    };
    let own = &take.lines[next];
    let cue = take.lines[..next].last().filter(|cue| cue.read.scene == own.read.scene).unwrap_or(own);
    Some(cue.start - BEFORE_A_CUE).filter(|start| *start > now + SHORTEST_SKIP)
}

/// Holds the playhead for the user's lines, skips what they have asked to, and prompts them.
pub fn follow(context: &Context, overlay: &mut OverlayState, picture: Rect) {
    let snapshot = overlay.shown();
    let Some(me) = &snapshot.options.me else { return };
    let now = overlay.now();
    if overlay.playback.playing && overlay.panels.table_read.only_my_cues {
        next_cue(&snapshot.take, me, now).inspect(|time| overlay.seek(time.seconds()));
    }
    overlay.panels.table_read.is_about_to_begin &= !overlay.playback.playing;
    let Some(line) = own_line_at(&snapshot.take, me, now) else {
        overlay.panels.table_read.awaited = None;
        return offer_to_begin(context, overlay, me, picture);
    };
    let number = Some(line.read.line);
    let reading = &mut overlay.panels.table_read;
    if overlay.playback.playing && reading.waits_for_a_key {
        // Playing on from a line that was waited for is the sign that it has been said.
        if std::mem::replace(&mut reading.awaited, number) == number {
            return overlay.seek(line.end.seconds());
        }
        overlay.playback.playing = false;
    }
    let prompt = if reading.peeked == number { Prompt::Shown } else { reading.prompt };
    let card = egui::Window::new("Your line")
        .title_bar(false)
        .resizable(false)
        .pivot(Align2::CENTER_BOTTOM)
        .max_width(0.9 * picture.width());
    card.fixed_pos(picture.center_bottom() - egui::vec2(0.0, 12.0)).show(context, |ui| {
        ui.label(RichText::new(format!("Your line, {me}")).color(ACCENT));
        let font = if prompt == Prompt::Shown { FontId::proportional } else { FontId::monospace };
        ui.label(RichText::new(prompt.of(&line.read.text)).font(font(19.0)).color(Color32::WHITE));
        ui.horizontal(|ui| {
            if reading.awaited == number {
                let is_entered = !context.wants_keyboard_input() && ui.input(|input| input.key_pressed(Key::Enter));
                overlay.playback.playing |= ui.button("Said it (Space)").clicked() || is_entered;
            }
            if prompt != Prompt::Shown && ui.button("Line!").on_hover_text("Show me this one").clicked() {
                reading.peeked = number;
            }
        });
    });
}

fn offer_to_begin(context: &Context, overlay: &mut OverlayState, me: &str, picture: Rect) {
    if !overlay.panels.table_read.is_about_to_begin {
        return;
    }
    let card = egui::Window::new("Begin").title_bar(false).resizable(false).pivot(Align2::CENTER_CENTER);
    card.fixed_pos(picture.center()).show(context, |ui| {
        ui.label(RichText::new(format!("You are {me}. The others play to you, and give you your cues.")).size(16.0));
        ui.horizontal(|ui| {
            for (label, waits) in [("Begin, and wait for Space after my lines", true), ("Begin, and keep going", false)]
            {
                if ui.button(label).clicked() {
                    overlay.panels.table_read.waits_for_a_key = waits;
                    overlay.play_or_pause();
                }
            }
        });
    });
}

/// The user's own line is on its card, as much of it as they want, and so has no subtitle.
pub fn is_my_line(overlay: &OverlayState) -> bool {
    let snapshot = overlay.shown();
    let latest = snapshot.take.line_at(overlay.now());
    latest.is_some_and(|line| snapshot.options.me.as_ref() == Some(&line.read.speaker))
}

/// Whether the card with the user's line is up, where captions would be.
pub fn is_prompting(overlay: &OverlayState) -> bool {
    let snapshot = overlay.shown();
    snapshot.options.me.as_ref().is_some_and(|me| own_line_at(&snapshot.take, me, overlay.now()).is_some())
}
