//! The overlay's panels, driven through their accessibility tree.

use crate::support::*;
use egui::accesskit::Role as Widget;
use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use greenroom::internal::*;

struct Suite {
    harness: Harness<'static, Desk>,
    production: Production,
    sandbox: Sandbox,
}

impl Suite {
    /// At BEN's beat of the third line.
    fn open() -> Self {
        let sandbox = Sandbox::with(SPAT);
        let mut production = sandbox.open("a.fountain");
        let News::Take(snapshot, _) = carry_out(Box::new(|_| Ok(Reply::default())), &mut production, drop) else {
            panic!()
        };
        let mut desk = Desk::new(snapshot.clone(), false, true);
        (desk.actor, desk.time) = ("BEN".to_owned(), snapshot.take.lines[2].start.seconds() + 0.1);
        let harness = Harness::builder()
            .with_size([1280.0, 720.0])
            .with_step_dt(0.02)
            .build_state(|context, desk| _ = show(context, desk), desk);
        let mut suite = Self { harness, production, sandbox };
        suite.settle();
        suite
    }

    /// Draws a few frames, and does what the backstage thread would.
    fn settle(&mut self) {
        self.harness.run_steps(3);
        for order in std::mem::take(&mut self.harness.state_mut().orders) {
            self.harness.state_mut().receive(carry_out(order, &mut self.production, drop));
        }
        self.harness.run_steps(3);
    }

    #[track_caller]
    fn click(&mut self, labels: &[&str]) {
        for label in labels {
            self.harness.get_all_by_label(label).last().unwrap().click();
            self.settle();
        }
    }

    fn press(&mut self, key: Key) {
        self.harness.press_key(key);
        self.settle();
    }

    fn write(&mut self, field: Widget, text: &str) {
        self.harness.get_by_role(field).focus();
        self.settle();
        self.harness.get_by_role(field).type_text(text);
        self.settle();
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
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
    fn slide_up(&mut self, label: &str) {
        let sliders = self.harness.get_all_by_label(label).find(|node| node.role() == Widget::Slider);
        let area = sliders.unwrap().raw_bounds().unwrap();
        let at = |x: f64| egui::pos2(x as f32, (area.y0 + area.y1) as f32 / 2.0);
        self.drag(at(area.x0 + 10.0), at(area.x1));
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    fn desk(&self) -> &Desk {
        self.harness.state()
    }

    fn take(&self) -> &Take {
        &self.desk().snapshot.take
    }

    fn beat(&self) -> Beat {
        beat(self.take(), 3, "BEN").clone()
    }
}

/// Where a time lies in a row of the timeline: the shots, ADA's lines, BEN's, and then his channels.
fn on_timeline(time: Millis, row: u8) -> Pos2 {
    egui::pos2(82.0 + 1190.0 * time.secs() / 20.0, 560.0 + 20.8 * f32::from(row))
}

#[test]
fn the_script_and_the_keys_move_the_playhead() {
    let mut suite = Suite::open();
    suite.harness.get_by_label_contains("blue folder").click();
    suite.settle();
    assert_eq!(suite.desk().now(), suite.take().lines[1].start);
    suite.press(Key::ArrowDown);
    assert_eq!(suite.desk().now(), suite.take().lines[2].start);
    [Key::Home, Key::ArrowRight, Key::Space, Key::L, Key::C].into_iter().for_each(|key| suite.press(key));
    assert!(suite.desk().time == 5.0 && suite.desk().playing && suite.desk().looped.is_some());
    assert!(matches!(suite.desk().view, View::Locked(_)));
    suite.drag(egui::pos2(600.0, 250.0), egui::pos2(680.0, 250.0));
    assert!(matches!(suite.desk().view, View::Free(_)));
}

#[test]
fn verdicts_are_given_compared_undone_and_redone() {
    let mut suite = Suite::open();
    let first = suite.beat();
    suite.click(&["Dislike"]);
    let second = suite.beat().action;
    suite.click(&["Compare"]);
    assert!(second != first.action && suite.desk().beat().unwrap().action == first.action);
    suite.click(&["Undo"]);
    assert_eq!(suite.beat().action, first.action);
    suite.click(&["Redo", "Like", "Another take", "Accept take"]);
    assert_eq!((suite.beat().action, suite.take().seed), (second, 1));
    assert_says(suite.sandbox.read("a.direction.ron"), &["accepted"]);
}

#[test]
fn an_alternative_is_picked() {
    let mut suite = Suite::open();
    let other = suite.beat().why.candidates[1].does.clone();
    suite.click(&["Alternatives ⏷", &spaced(other.join(", then "))]);
    assert_eq!(suite.beat().action, other[0]);
}

#[test]
fn a_note_is_answered_asked_about_or_refused() {
    let mut suite = Suite::open();
    suite.write(Widget::TextInput, "calmer");
    suite.press(Key::Enter);
    assert!(suite.shows("BEN will") && suite.shows("or is BEN hiding it?"));
    suite.click(&["Hiding it"]);
    assert!(suite.beat().why.masked.is_some() && !suite.shows("or is BEN hiding it?"));
    suite.write(Widget::TextInput, "xyzzy");
    suite.click(&["Give"]);
    assert!(suite.shows("do not understand") && suite.production.saved.direction.entries.len() == 1);
}

#[test]
fn the_mind_is_shown_and_beats_that_adapted_can_be_locked() {
    let mut suite = Suite::open();
    suite.click(&["Mind"]);
    assert!(
        ["Intentions", "Believes", "Desires", "Runners-up", "ADA insults BEN"]
            .into_iter()
            .all(|text| suite.shows(text))
    );
    suite.click(&["Feel", "Only ⏷", "joy", "Direct"]);
    assert!(suite.beat().emotions.get(Emotion::Joy) > 0.8 && suite.shows("other beats adapted"));
    suite.click(&["Lock"]);
    assert!(matches!(suite.production.saved.direction.entries[1].what, Instruction::Pin(_)));
}

#[test]
fn a_movement_is_added_dragged_stretched_and_deleted() {
    let mut suite = Suite::open();
    let added = |suite: &Suite| {
        cues(suite.take(), "BEN", Channel::Head)
            .filter(|cue| cue.directed)
            .map(|cue| (cue.start, cue.end))
            .collect::<Vec<_>>()
    };
    let near = |a: Millis, b: Millis| (a - b).0.abs() < 40;
    suite.click(&["Move", "Head ⏷", "nod"]);
    let (start, end) = added(&suite)[0];
    suite.drag(on_timeline(start + Millis(200), 5), on_timeline(start + Millis(1200), 5));
    assert!(added(&suite).len() == 1 && near(added(&suite)[0].0, start + Millis(1000)));
    suite.drag(on_timeline(end + Millis(950), 5), on_timeline(end + Millis(1950), 5));
    assert!(added(&suite).len() == 1 && near(added(&suite)[0].1, end + Millis(2000)));
    suite.click(&["Delete"]);
    assert!(added(&suite).is_empty());

    let line = suite.take().lines[1].start;
    suite.drag(on_timeline(line + Millis(300), 2), on_timeline(line + Millis(1300), 2));
    assert!(near(suite.take().lines[1].start, line + Millis(1000)));
}

#[test]
fn the_body_is_posed_and_the_set_dressed() {
    let mut suite = Suite::open();
    suite.click(&["Pose"]);
    suite.slide_up("headRoll");
    assert!(suite.desk().snapshot.animator.pose("BEN", suite.desk().time)[Control::HeadRoll] > 20.0);
    suite.click(&["Set", "Put before BEN ⏷", "phone", "ring"]);
    assert!(cues(suite.take(), "ADA", Channel::Gaze).any(|cue| cue.name() == "phone"));
}

#[test]
fn cast_and_rules_are_edited_with_a_live_preview() {
    let mut suite = Suite::open();
    let actor = suite.take().performer("BEN").unwrap().actor.clone();
    suite.click(&["Cast", &format!("Played by: {actor} ⏷"), "otto"]);
    suite.slide_up("age");
    let ben = suite.take().performer("BEN").unwrap();
    assert_eq!((ben.actor.as_str(), ben.look.age), ("otto", Some(90.0)));
    suite.click(&["Rules"]);
    suite.slide_up("matching threshold");
    assert_eq!(suite.production.threshold(), 1.5);
    suite.click(&["Its rules of deliberation"]);
    suite.write(Widget::MultilineTextInput, "\nrule broken if");
    suite.click(&["Save and play"]);
    assert!(suite.shows("but the text ends") && suite.sandbox.list("home/knowledge/actors").is_empty());
}

#[test]
fn the_script_is_edited_and_a_mistake_keeps_the_last_good_take() {
    let mut suite = Suite::open();
    suite.click(&["Edit"]);
    suite.write(Widget::MultilineTextInput, "\nBEN\nVery well.\n");
    suite.click(&["Save and play"]);
    assert_eq!((suite.take().lines.len(), suite.sandbox.read("a.fountain")), (6, format!("{SPAT}\nBEN\nVery well.\n")));
    suite.sandbox.write("a.fountain", "Nobody speaks.\n");
    suite.harness.state_mut().bid("Reloaded.", Production::reload);
    suite.settle();
    assert!(suite.shows("no dialogue") && suite.take().lines.len() == 6);
}

#[test]
fn quitting_asks_before_an_edit_is_lost() {
    let mut suite = Suite::open();
    suite.click(&["Edit"]);
    suite.write(Widget::MultilineTextInput, "\nBEN\nVery well.\n");
    suite.click(&["Edit"]);
    suite.press(Key::Q);
    assert!(suite.shows("has not been saved") && !suite.desk().may_close());
    suite.click(&["Stay", "Edit", "Save and play", "Edit"]);
    suite.press(Key::Q);
    assert!(suite.desk().may_close());
}

#[test]
fn rules_that_were_changed_elsewhere_are_not_written_over() {
    let mut suite = Suite::open();
    suite.click(&["Rules", "Your acting rules and memories"]);
    suite.write(Widget::MultilineTextInput, "// Mine.");
    suite.sandbox.write("home/knowledge/rules.ron", "(format: 1)");
    suite.click(&["Save the rules and play"]);
    assert!(suite.shows("changed elsewhere") && suite.sandbox.read("home/knowledge/rules.ron") == "(format: 1)");
}
