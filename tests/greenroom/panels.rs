//! The director's panels.

use crate::documents::{docx, styled_word_scene};
use crate::panel_driver::Panels;
use crate::support::{SPAT, Sandbox, assert_says, beat, cues, json};
use egui::accesskit::Role as Widget;
use egui::{Key, Pos2};
use egui_kittest::kittest::Queryable;
use greenroom::internal::{
    Channel, Control, Display, Emotion, Instruction, Lens, Millis, Options, Production, View, VoiceEngine, spaced,
    store_reading,
};

/// Where a time lies in a row of the timeline: the shots, ADA's lines, BEN's, and then his channels.
fn on_timeline(time: Millis, row: u8) -> Pos2 {
    egui::pos2(82.0 + 1190.0 * time.secs() / 20.0, 539.0 + 20.8 * f32::from(row))
}

#[test]
fn the_script_and_the_keys_move_the_playhead() {
    let mut panels = Panels::open();
    panels.harness.get_by_label_contains("blue folder").click();
    panels.settle();
    assert_eq!(panels.overlay().now(), panels.take().lines[1].start);
    panels.press(Key::ArrowDown);
    assert_eq!(panels.overlay().now(), panels.take().lines[2].start);
    [Key::Home, Key::ArrowRight, Key::Space, Key::L, Key::C].into_iter().for_each(|key| panels.press(key));
    assert!(
        panels.overlay().playback.time == 5.0
            && panels.overlay().playback.playing
            && panels.overlay().playback.looped.is_some()
    );
    assert!(matches!(panels.overlay().viewing.camera, View::Locked(_)));
    panels.drag(egui::pos2(330.0, 50.0), egui::pos2(410.0, 50.0));
    assert!(matches!(panels.overlay().viewing.camera, View::Free(_)));
}

#[test]
fn an_actor_is_dragged_in_the_picture_and_the_drag_is_stored_and_undone() {
    let mut panels = Panels::open();
    let ben = |panels: &Panels| panels.take().scenes[0].mark("BEN").unwrap().opening;
    let before = ben(&panels);
    // The camera is on his eyes, so that he is in the middle of the picture.
    panels.harness.state_mut().viewing.camera = View::Free(Lens::on(before.position.into(), 0.0, 0.0, 4.0, 2.5));
    panels.settle();
    panels.drag(egui::pos2(590.0, 280.0), egui::pos2(790.0, 280.0));
    let after = ben(&panels);
    assert!(after.standing && after.position[0] > before.position[0] + 0.8, "{after:?}");
    assert_says(panels.sandbox.read("a.direction.ron"), &["Begin(", "BEN"]);
    assert_eq!(panels.sandbox.open("a.fountain").take().unwrap().scenes[0].mark("BEN").unwrap().opening, after);
    panels.click(&["Undo"]);
    assert_eq!(ben(&panels), before);
}

#[test]
fn verdicts_are_given_compared_undone_and_redone() {
    let mut panels = Panels::open();
    let first = panels.beat();
    panels.click(&["Dislike"]);
    let second = panels.beat().action;
    panels.click(&["Compare"]);
    assert!(second != first.action && panels.overlay().beat().unwrap().action == first.action);
    panels.click(&["Undo"]);
    assert_eq!(panels.beat().action, first.action);
    panels.click(&["Redo", "Like", "Another take", "Accept take"]);
    assert_eq!((panels.beat().action, panels.take().seed), (second, 1));
    assert_says(panels.sandbox.read("a.direction.ron"), &["accepted"]);
}

#[test]
fn the_badge_is_only_on_the_accepted_take_which_can_be_returned_to() {
    let mut panels = Panels::open();
    panels.click(&["Accept take"]);
    let accepted = panels.take().cues.clone();
    for change in ["Another take", "Dislike", "Accepted"] {
        assert!(panels.shows("Accepted") && !panels.shows("Return to accepted"));
        panels.click(&[change]);
        assert!(!panels.shows("Accepted"), "{change}");
        panels.click(&["Return to accepted"]);
        assert!(panels.take().seed == 0 && panels.take().cues == accepted, "{change}");
    }
    panels.click(&["Compare"]);
    assert!(!panels.shows("Accepted"));
}

#[test]
fn the_reading_is_shown_corrected_stored_and_undone() {
    let mut panels = Panels::open();
    let open_menu = |panels: &mut Panels, opening: &str| {
        panels.harness.get_by_label_contains(opening).click();
        panels.settle();
    };
    let shown = |panels: &Panels| beat(panels.take(), 3, "ADA").display;
    let before = shown(&panels);
    panels.click(&["Read"]);
    assert!(["In this scene, BEN", "In this line, ADA", "means to insult"].into_iter().all(|text| panels.shows(text)));
    open_menu(&mut panels, "shows ");
    panels.click(&["sadness"]);
    assert!(before != Display::Sadness && shown(&panels) == Display::Sadness && panels.shows("shows sadness"));
    open_menu(&mut panels, "stresses ");
    panels.click(&["“useless”"]);
    open_menu(&mut panels, "fears ");
    panels.click(&["rejection"]);
    open_menu(&mut panels, "is a scene of");
    panels.click(&["grief"]);
    assert_says(panels.sandbox.read("a.reading.ron"), &["stress: \"useless\"", "fears: rejection", "theme: grief"]);
    store_reading(&panels.sandbox.path("a.fountain"), &panels.sandbox.options(), true).unwrap();
    assert!(json(&panels.sandbox.open("a.fountain").take().unwrap()) == json(panels.take()));
    panels.click(&["Undo", "Undo", "Undo", "Undo"]);
    assert!(shown(&panels) == before && !panels.sandbox.path("a.reading.ron").exists());
}

#[test]
fn an_alternative_is_picked() {
    let mut panels = Panels::open();
    let other = panels.beat().why.candidates[1].does.clone();
    panels.click(&["Alternatives ⏷", &spaced(other.join(", then "))]);
    assert_eq!(panels.beat().action, other[0]);
}

#[test]
fn a_note_is_answered_asked_about_or_refused() {
    let mut panels = Panels::open();
    panels.write(Widget::TextInput, "calmer");
    panels.press(Key::Enter);
    assert!(panels.shows("BEN will") && panels.shows("or is BEN hiding it?"));
    panels.click(&["Hiding it"]);
    assert!(panels.beat().why.masked.is_some() && !panels.shows("or is BEN hiding it?"));
    panels.write(Widget::TextInput, "xyzzy");
    panels.click(&["Give"]);
    assert!(panels.shows("do not understand") && panels.production.saved.direction.entries.len() == 1);
}

#[test]
fn the_mind_is_shown_and_beats_that_adapted_can_be_locked() {
    let mut panels = Panels::open();
    panels.click(&["Mind"]);
    assert!(
        ["Intentions", "Believes", "Desires", "Runners-up", "ADA insults BEN"]
            .into_iter()
            .all(|text| panels.shows(text))
    );
    panels.click(&["Feel", "Only ⏷", "joy", "Direct"]);
    assert!(panels.beat().emotions.get(Emotion::Joy) > 0.8 && panels.shows("other beats adapted"));
    panels.click_on_words("other beats adapted");
    panels.harness.run_steps(20);
    panels.click(&["Lock"]);
    assert!(matches!(panels.production.saved.direction.entries[1].what, Instruction::Pin(_)));
}

#[test]
fn a_gesture_is_added_dragged_changed_and_deleted() {
    let mut panels = Panels::open();
    let directed = |panels: &Panels| cues(panels.take(), "BEN", Channel::Gesture).find(|cue| cue.directed).cloned();
    panels.click(&["Move"]);
    panels.pick_emblem("Gesture", "salute");
    let added = directed(&panels).unwrap();
    // Over a rest pose, it has the lower half of its row.
    let on_it = |after: i64| on_timeline(added.start + Millis(after), 7) + egui::vec2(0.0, 5.0);
    panels.drag(on_it(300), on_it(1300));
    let moved = directed(&panels).unwrap();
    assert!((900..1100).contains(&(moved.stroke.unwrap() - added.stroke.unwrap()).0));
    panels.pick_emblem("Change to", "wave");
    let changed = directed(&panels).unwrap();
    assert_eq!((&*changed.name(), changed.stroke), ("wave", moved.stroke));
    assert!(panels.take().gestures.contains_key("wave"));
    panels.click(&["Delete"]);
    assert_eq!(directed(&panels), None);
}

#[test]
fn a_movement_is_added_dragged_stretched_and_deleted() {
    let mut panels = Panels::open();
    let added = |panels: &Panels| {
        cues(panels.take(), "BEN", Channel::Head)
            .filter(|cue| cue.directed)
            .map(|cue| (cue.start, cue.end))
            .collect::<Vec<_>>()
    };
    let near = |a: Millis, b: Millis| (a - b).0.abs() < 40;
    panels.click(&["Move", "Head ⏷", "nod"]);
    let (start, end) = added(&panels)[0];
    panels.drag(on_timeline(start + Millis(200), 5), on_timeline(start + Millis(1200), 5));
    assert!(added(&panels).len() == 1 && near(added(&panels)[0].0, start + Millis(1000)));
    panels.drag(on_timeline(end + Millis(950), 5), on_timeline(end + Millis(1950), 5));
    assert!(added(&panels).len() == 1 && near(added(&panels)[0].1, end + Millis(2000)));
    panels.click(&["Delete"]);
    assert!(added(&panels).is_empty());

    let line = panels.take().lines[1].start;
    panels.drag(on_timeline(line + Millis(300), 2), on_timeline(line + Millis(1300), 2));
    assert!(near(panels.take().lines[1].start, line + Millis(1000)));
}

#[test]
fn the_body_is_posed_and_the_set_dressed() {
    let mut panels = Panels::open();
    panels.click(&["Pose"]);
    panels.slide_up("headRoll");
    assert!(
        panels.overlay().takes.current.animator.pose("BEN", panels.overlay().playback.time)[Control::HeadRoll] > 20.0
    );
    panels.click(&["Set", "Put before BEN ⏷", "phone", "ring"]);
    assert!(cues(panels.take(), "ADA", Channel::Gaze).any(|cue| cue.name() == "phone"));
}

#[test]
fn cast_and_rules_are_edited_with_a_live_preview() {
    let mut panels = Panels::open();
    let actor = panels.take().performer("BEN").unwrap().actor.clone();
    panels.click(&["Cast", &format!("Played by: {actor} ⏷"), "otto"]);
    panels.slide_up("age");
    let ben = panels.take().performer("BEN").unwrap();
    assert_eq!((ben.actor.as_str(), ben.look.age), ("otto", Some(90.0)));
    panels.click(&["Rules"]);
    panels.slide_up("matching threshold");
    assert_eq!(panels.production.threshold(), 1.5);
    panels.click(&["Its rules of deliberation"]);
    panels.write(Widget::MultilineTextInput, "\nrule broken if");
    panels.click(&["Save and play"]);
    assert!(panels.shows("but the text ends") && panels.sandbox.list("home/knowledge/actors").is_empty());
}

#[test]
fn the_script_is_edited_and_a_mistake_keeps_the_last_good_take() {
    let mut panels = Panels::open();
    panels.click(&["Edit"]);
    // It opens at the line at hand.
    panels.write(Widget::MultilineTextInput, "BEN\nVery well.\n\n");
    panels.click(&["Save and play"]);
    assert_eq!(
        (panels.take().lines.len(), panels.sandbox.read("a.fountain")),
        (6, SPAT.replace("ADA\nYou stupid", "BEN\nVery well.\n\nADA\nYou stupid"))
    );
    panels.sandbox.write("a.fountain", "Nobody speaks.\n");
    panels.harness.state_mut().order("Reloaded.", Production::reload);
    panels.settle();
    assert!(panels.shows("no dialogue") && panels.take().lines.len() == 6);
}

#[test]
fn a_word_file_is_shown_and_cannot_be_edited() {
    let sandbox = Sandbox::new();
    sandbox.write("a.docx", docx(&styled_word_scene()));
    let mut panels = Panels::of(sandbox, "a.docx");
    panels.click(&["Edit"]);
    assert!(panels.shows("not a text file") && !panels.shows("Save and play"));
}

#[test]
fn quitting_asks_before_an_edit_is_lost() {
    let mut panels = Panels::open();
    panels.click(&["Edit"]);
    panels.write(Widget::MultilineTextInput, "\nBEN\nVery well.\n");
    panels.click(&["Edit"]);
    panels.press(Key::Q);
    assert!(panels.shows("has not been saved") && !panels.overlay().may_close());
    panels.click(&["Stay", "Edit", "Save and play", "Edit"]);
    panels.press(Key::Q);
    assert!(panels.overlay().may_close());
}

#[test]
fn rules_that_were_changed_elsewhere_are_not_written_over() {
    let mut panels = Panels::open();
    panels.click(&["Rules", "Your acting rules and memories"]);
    panels.write(Widget::MultilineTextInput, "// Mine.");
    panels.sandbox.write("home/knowledge/rules.ron", "(format: 1)");
    panels.click(&["Save the rules and play"]);
    assert!(panels.shows("changed elsewhere") && panels.sandbox.read("home/knowledge/rules.ron") == "(format: 1)");
}

#[test]
fn the_cast_tab_plays_a_voice_in_one_click_and_reports_only_real_changes() {
    let sandbox = Sandbox::with(SPAT);
    let options = Options { voice: Some(VoiceEngine::Espeak), ..sandbox.options() };
    let mut panels = Panels::playing(Production::open(&sandbox.path("a.fountain"), options).unwrap(), sandbox);
    let voice = |panels: &Panels| panels.take().performer("BEN").unwrap().voice.clone();
    let own = voice(&panels);
    panels.click(&["Cast", "▶ Hear"]);
    let sample = panels.harness.state_mut().playback.sample.take().unwrap();
    assert_eq!((&sample.voice, sample.text.as_str()), (&own, "I have put the tickets in the blue folder."));
    let sound = panels.harness.state().takes.current.soundtrack.sample(&sample.voice, &sample.text).unwrap();
    assert!(sound.mix(0..sound.end(), None).iter().any(|[left, _]| *left > 0.05));

    panels.click(&[&format!("Voice: {} ⏷", own.name)]);
    assert!(!panels.shows("en_US-john-medium") && !panels.shows("kokoro:"), "eSpeak NG would ignore them");
    panels.click(&["Hear espeak:m1"]);
    assert_eq!(panels.harness.state().playback.sample.as_ref().unwrap().voice.name, "m1");
    assert_eq!(voice(&panels), own);
    panels.click(&["espeak:m1"]);
    assert!(voice(&panels).name == "m1" && panels.shows("BEN is changed."));

    let actor = panels.take().performer("BEN").unwrap().actor.clone();
    panels.click(&["Sex: male ⏷", "male"]);
    assert!(panels.shows("BEN is as before.") && panels.take().performer("BEN").unwrap().actor == actor);
    let mut ignored = panels.production.saved.direction.cast["BEN"].clone();
    ignored.voice = Some("en_US-john-medium".to_owned());
    assert!(panels.production.change_part("BEN", ignored).is_err());
    assert_eq!(panels.production.saved.direction.cast["BEN"].voice.as_deref(), Some("espeak:m1"));

    panels.harness.state_mut().playback.waiting = Some(0.4);
    panels.settle();
    assert!(panels.shows("Preparing the voices: 40%"));
}

#[test]
fn a_choice_is_offered_when_it_is_reached_and_plays_on_that_way() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yarn", crate::branches::GATE.replace("-> Pay", "Guard: Well?\nGuard: Come on.\n-> Pay"));
    let mut panels = Panels::of(sandbox, "a.yarn");
    let end = panels.harness.state().takes.current.take.lines[2].end.seconds();
    panels.harness.state_mut().playback.playing = true;
    panels.settle();
    assert!(panels.harness.query_by_label("1  Pay").is_none());
    panels.harness.state_mut().playback.time = end + 0.3;
    panels.settle();
    assert!(!panels.harness.state().playback.playing);
    panels.click(&["2  You are a stupid, useless fool!"]);
    let state = panels.harness.state();
    assert!(state.playback.playing && state.takes.current.take.lines[4].read.text == "We shall see.");
}

#[test]
fn the_cast_tab_saves_to_the_cast_file_and_that_is_undone() {
    let mut panels = Panels::open();
    panels.click(&["Cast", "Keep for every script in this folder"]);
    assert_says(panels.sandbox.read("greenroom.cast.ron"), &["\"BEN\"", "look", "personality"]);
    panels.click(&["Undo"]);
    assert!(!panels.sandbox.path("greenroom.cast.ron").exists());
}
