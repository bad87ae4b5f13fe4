//! Drives the overlay's panels through their accessibility tree.

use crate::support::{SPAT, Sandbox, beat};
use egui::accesskit::Role as Widget;
use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use greenroom::internal::{Beat, OverlayState, Production, Reply, Take, WorkerMessage, carry_out, show};

pub struct Panels {
    pub harness: Harness<'static, OverlayState>,
    pub production: Production,
    pub sandbox: Sandbox,
}

impl Panels {
    /// At BEN's beat of the third line.
    pub fn open() -> Self {
        Self::of(Sandbox::with(SPAT), "a.fountain")
    }

    pub fn of(sandbox: Sandbox, script: &str) -> Self {
        Self::playing(sandbox.open(script), sandbox)
    }

    pub fn playing(mut production: Production, sandbox: Sandbox) -> Self {
        let WorkerMessage::Take(snapshot, _) = carry_out(Box::new(|_| Ok(Reply::default())), &mut production, drop)
        else {
            panic!()
        };
        let mut overlay = OverlayState::new(snapshot.clone(), false, true);
        overlay.selection.actor = "BEN".to_owned();
        overlay.playback.time = snapshot.take.lines[2].start.seconds() + 0.1;
        let harness = Harness::builder()
            .with_size([1280.0, 720.0])
            .with_step_dt(0.02)
            .build_state(|context, overlay| _ = show(context, overlay), overlay);
        let mut panels = Self { harness, production, sandbox };
        panels.settle();
        panels
    }

    /// Draws a few frames, and does what the worker thread would.
    pub fn settle(&mut self) {
        self.harness.run_steps(3);
        for order in std::mem::take(&mut self.harness.state_mut().orders.unsent) {
            self.harness.state_mut().receive(carry_out(order, &mut self.production, drop));
        }
        self.harness.run_steps(3);
    }

    #[track_caller]
    pub fn click(&mut self, labels: &[&str]) {
        for label in labels {
            self.harness.get_all_by_label(label).last().unwrap().click();
            self.settle();
        }
    }

    /// A submenu opens under the pointer, and not on a click.
    pub fn pick_emblem(&mut self, menu: &str, emblem: &str) {
        self.click(&[menu]);
        self.harness.get_by_label("emblem").hover();
        self.settle();
        self.click(&[emblem]);
    }

    pub fn press(&mut self, key: Key) {
        self.harness.press_key(key);
        self.settle();
    }

    /// Types in the last field of that kind.
    pub fn write(&mut self, field: Widget, text: &str) {
        self.harness.get_all_by_role(field).last().unwrap().focus();
        self.settle();
        self.harness.input_mut().events.push(Event::Text(text.to_owned()));
        self.settle();
    }

    #[track_caller]
    pub fn click_on_words(&mut self, words: &str) {
        self.harness.get_all_by_label_contains(words).last().unwrap().click();
        self.settle();
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        for event in [
            Event::PointerMoved(from),
            button(from, true),
            Event::PointerMoved(from.lerp(to, 0.5)),
            Event::PointerMoved(to),
            button(to, false),
        ] {
            self.harness.input_mut().events.push(event);
            self.harness.step();
        }
        self.settle();
    }

    /// Drags the slider of that name to its right end.
    pub fn slide_up(&mut self, label: &str) {
        let sliders = self.harness.get_all_by_label(label).find(|node| node.role() == Widget::Slider);
        let area = sliders.unwrap().raw_bounds().unwrap();
        let at = |x: f64| egui::pos2(x as f32, (area.y0 + area.y1) as f32 / 2.0);
        self.drag(at(area.x0 + 10.0), at(area.x1));
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    pub fn overlay(&self) -> &OverlayState {
        self.harness.state()
    }

    pub fn take(&self) -> &Take {
        &self.overlay().takes.current.take
    }

    pub fn beat(&self) -> Beat {
        beat(self.take(), 3, "BEN").clone()
    }
}
