//! What a writer or an actor does by mouse: opening, casting, reading a part, keeping takes and exporting.

use crate::panel_driver::Panels;
use crate::support::{PLAIN, SPAT, Sandbox, assert_says, succeeds};
use egui::Key;
use egui::accesskit::Role as Widget;
use egui_kittest::kittest::Queryable;
use greenroom::internal::{Animator, CueKind, Framing, Lens, Millis, View, output_arguments, take_file};

const OTHER: &str =
    "Title: The Other One\n\nINT. ZORBULATOR - DAY\n\nCY\nWho goes there?\n\nThe ages roll by.\n\nDI\nA friend.\n";

fn go_to(panels: &mut Panels, time: Millis) {
    panels.harness.state_mut().seek(time.seconds());
    panels.settle();
}

fn drop_file(panels: &mut Panels, name: &str) {
    let file = panels.sandbox.path(name);
    take_file(panels.harness.state_mut(), file);
    panels.settle();
}

#[test]
fn a_typed_path_opens_on_the_cast_and_what_was_guessed_and_so_does_a_recent_one() {
    let mut panels = Panels::open();
    panels.sandbox.write("other.fountain", OTHER);
    panels.click(&["Open…"]);
    assert!(["Open a script…", "New script…", "Quarrel"].into_iter().all(|text| panels.shows(text)));
    panels.write(Widget::TextInput, &format!("\"{}\"", panels.sandbox.path("other.fountain").display()));
    panels.press(Key::Enter);
    assert_eq!(panels.take().title, "The Other One");
    assert!(["CY", "DI", "ZORBULATOR", "The ages roll by."].into_iter().all(|text| panels.shows(text)));
    panels.click_on_words("aged ");
    panels.click(&["70"]);
    assert_eq!(panels.take().performer("DI").unwrap().look.age, Some(70.0));
    panels.click(&["▶ Play it"]);
    assert!(panels.overlay().playback.playing && panels.shows("Pause"));
    panels.sandbox.write("home/recent.json", serde_json::to_string(&[panels.sandbox.path("a.fountain")]).unwrap());
    panels.click(&["Open…", "a.fountain"]);
    assert!(panels.shows("ADA") && !panels.shows("ZORBULATOR"));
}

#[test]
fn a_new_script_needs_no_extension_and_replaces_none() {
    let mut panels = Panels::open();
    let begin = |panels: &mut Panels, name: &str| {
        panels.click(&["Open…"]);
        panels.write(Widget::TextInput, &panels.sandbox.path(name).display().to_string());
        panels.click(&["Start a new one"]);
    };
    begin(&mut panels, "pilot v1.2");
    assert!(panels.sandbox.path("pilot v1.2.fountain").is_file() && panels.take().title == "A New Scene");
    begin(&mut panels, "a");
    assert!(panels.shows("is there already") && panels.sandbox.read("a.fountain") == SPAT);
}

#[test]
fn a_dropped_head_picture_and_recording_are_kept_with_the_script() {
    let sandbox = Sandbox::new();
    sandbox.write("film/a.fountain", SPAT);
    sandbox.run("head new -o guest.glb");
    sandbox.tool("ffmpeg -v error -f lavfi -i color=blue:size=64x36 -frames:v 1 sea.png");
    sandbox.tool("ffmpeg -v error -f lavfi -i sine=220:duration=5 said.wav");
    sandbox.write("broken.png", "no picture");
    let mut panels = Panels::of(sandbox, "film/a.fountain");
    ["said.wav", "guest.glb", "sea.png"].into_iter().for_each(|name| drop_file(&mut panels, name));
    let take = panels.sandbox.open("film/a.fountain").take().unwrap();
    assert!(take.performer("BEN").unwrap().head.as_ref().unwrap().ends_with("film/guest.glb"));
    assert_says(serde_json::to_string(&take.scenes[0]).unwrap(), &["sea.png"]);
    assert!((4500..5500).contains(&(take.lines[2].end - take.lines[2].start).0));
    drop_file(&mut panels, "broken.png");
    assert!(panels.shows("not a picture") && !panels.sandbox.path("film/broken.png").exists());
}

#[test]
fn a_click_on_a_line_chooses_its_speaker_and_a_note_replays_it() {
    let mut panels = Panels::open();
    panels.click_on_words("train leaves");
    assert_eq!(panels.overlay().selection.actor, "ADA");
    panels.write(Widget::TextInput, "sadder");
    panels.press(Key::Enter);
    let line = &panels.take().lines[0];
    assert!(panels.overlay().playback.playing && panels.overlay().now() <= line.start);
    assert!(panels.overlay().playback.stops_at.unwrap().0 >= line.end.seconds());
    assert_eq!(panels.production.saved.direction.entries[0].actor.as_deref(), Some("ADA"));
}

#[test]
fn the_script_is_searched_and_its_problems_are_listed_as_they_are_typed() {
    let mut panels = Panels::open();
    assert!(panels.shows("sits with BEN"));
    panels.harness.state_mut().panels.search = "TICKETS".to_owned();
    panels.settle();
    assert!(panels.shows("1 found") && !panels.shows("take the bus"));
    panels.click(&["Edit"]);
    panels.write(Widget::MultilineTextInput, "BEN\n(never closed\nWell.\n\n");
    assert!(panels.shows("parenthetical here is never closed") && panels.shows("not saved yet"));
}

#[test]
fn the_others_wait_for_my_line_which_can_be_hinted_or_hidden() {
    let mut panels = Panels::open();
    panels.click(&["Read a part ⏷"]);
    panels
        .harness
        .get_all_by_label("BEN")
        .find(|node| node.role() == Widget::Button && node.toggled().is_none())
        .unwrap()
        .click();
    panels.settle();
    let mut shots = panels.take().cues.iter().filter(|cue| matches!(cue.kind, CueKind::Shot(_)));
    assert!(shots.all(|shot| shot.actor == "BEN" && shot.kind == CueKind::Shot(Framing::PointOfView)));
    assert!(panels.shows("You are BEN. The others play to you"));
    let line = panels.take().lines[3].clone();
    go_to(&mut panels, line.start);
    panels.click(&["first letters"]);
    assert!(panels.shows("I s s. P f m.") && !panels.shows("forgive"));
    panels.click(&["hidden"]);
    assert!(!panels.shows("I s s.") && !panels.shows("forgive"));
    panels.click(&["Line!"]);
    assert!(panels.shows("Please forgive me."));

    panels.click(&["Wait for me", " Play "]);
    assert!(!panels.overlay().playback.playing && panels.overlay().now() == line.start);
    panels.click(&["Said it (Space)"]);
    assert!(panels.overlay().playback.playing && panels.overlay().now() == line.end);
    panels.click(&["Stop reading"]);
    assert!(!panels.shows("Wait for me"));
}

#[test]
fn a_reader_skips_to_their_cues_loops_a_passage_and_changes_the_speed() {
    let mut panels = Panels::of(Sandbox::with(&format!("{SPAT}\nCY\nTickets, please.\n")), "a.fountain");
    panels.harness.state_mut().order("", |production| {
        production.options.me = Some("CY".to_owned());
        Ok(())
    });
    panels.settle();
    let lines = panels.take().lines.clone();
    go_to(&mut panels, lines[0].start);
    panels.click(&["Only my cues", " Play "]);
    assert!((lines[3].start..lines[4].start).contains(&panels.overlay().now()));
    panels.click(&["Pause"]);
    for (line, button) in [(1, "Loop from here"), (2, "to here")] {
        go_to(&mut panels, lines[line].start);
        panels.click(&[button]);
    }
    let (from, to) = panels.overlay().playback.looped.unwrap();
    assert!((from - lines[1].start.seconds()).abs() < 1.0 && (to - lines[2].end.seconds()).abs() < 1.0);
    panels.click(&["Speed: 1× ⏷", "1.5"]);
    let length = |start: Millis, end: Millis| (end - start).seconds();
    let ratio = length(lines[0].start, lines[0].end) / length(panels.take().lines[0].start, panels.take().lines[0].end);
    assert!((1.3..1.7).contains(&ratio), "{ratio}");
}

#[test]
fn my_part_is_silence_of_its_own_length_in_a_sound_export() {
    let sandbox = Sandbox::with(SPAT);
    let flags = "--voice espeak --reader keywords --no-set-sounds --me ben";
    sandbox.run(&format!("export a.fountain -o a.wav {flags}"));
    sandbox.run("export a.fountain -o a.json --voice espeak --reader keywords");
    let take: serde_json::Value = serde_json::from_str(&sandbox.read("a.json")).unwrap();
    let mut sound = hound::WavReader::open(sandbox.path("a.wav")).unwrap();
    let per_second = f64::from(sound.spec().sample_rate * u32::from(sound.spec().channels));
    let samples: Vec<i16> = sound.samples().map(Result::unwrap).collect();
    for line in take["lines"].as_array().unwrap() {
        let at = |key: &str, margin: f64| ((line[key].as_f64().unwrap() + margin) * per_second) as usize;
        let peak = samples[at("start", 0.4)..at("end", -0.2)].iter().map(|sample| sample.unsigned_abs()).max().unwrap();
        assert_eq!(peak < 100, line["speaker"] == "BEN", "{peak} in {}", line["text"]);
    }
    assert_says(sandbox.refuses(&format!("export a.fountain -o b.wav {PLAIN} --me BENN")), &["BEN"]);
}

#[test]
fn takes_are_named_compared_and_returned_to_and_none_is_lost() {
    let mut panels = Panels::open();
    panels.click(&["Takes ⏷"]);
    panels.harness.state_mut().panels.take_name = "the cold one".to_owned();
    panels.click(&["Keep this take"]);
    let kept = panels.take().cues.clone();
    panels.click(&["Another take", "Dislike"]);
    let later = panels.take().cues.clone();
    panels.click(&["Takes ⏷", "Compare with"]);
    assert!(later != kept && panels.overlay().shown().take.cues == kept && panels.shows("the cold one"));
    panels.click(&["Takes ⏷", "Return to"]);
    assert!(panels.take().cues == kept && panels.sandbox.open("a.fountain").take().unwrap().cues == kept);
    assert_eq!(panels.production.kept_takes().unwrap(), ["the cold one", "Unnamed 1"]);
    panels.click(&["Takes ⏷", "Return to"]);
    assert!(panels.take().cues == later);
}

#[test]
fn an_orbited_camera_is_kept_as_a_shot() {
    let mut panels = Panels::open();
    let lens = Lens::on([0.3, 0.0, 0.1].into(), 40.0, 10.0, 3.0, 2.0);
    panels.harness.state_mut().viewing.camera = View::Free(lens);
    panels.settle();
    panels.click(&["Keep as a shot"]);
    let take = panels.sandbox.open("a.fountain").take().unwrap();
    let shot = take.cues.iter().find(|cue| cue.camera.is_some()).unwrap();
    assert!((shot.start - panels.overlay().now()).0.abs() < 50 && panels.overlay().viewing.camera == View::Automatic);
    assert_eq!(shot.camera.unwrap().position, <[f32; 3]>::from(lens.position));
}

#[test]
fn the_output_tab_makes_a_command_that_works_for_each_choice() {
    let mut panels = Panels::open();
    let export = |panels: &Panels| {
        let mut command = panels.sandbox.command(&output_arguments(panels.overlay()).join(" "));
        succeeds(command.args(PLAIN.split(' ')).arg("a.fountain"));
    };
    panels.click(&["Export…", "from here", "to here"]);
    assert!(panels.shows("Lines 3 to 3"));
    panels.click(&["1280x720 ⏷", "640x360", "Usual frame rate ⏷", "12"]);
    export(&panels);
    let probe =
        "ffprobe -v error -select_streams v -show_entries stream=width,r_frame_rate,nb_frames -of csv=p=0 a.mp4";
    let found = String::from_utf8(panels.sandbox.tool(probe)).unwrap();
    let (from, to) = panels.overlay().playback.looped.unwrap();
    let frames: f64 = found.trim().strip_prefix("640,12/1,").unwrap().parse().unwrap();
    assert!((frames - 12.0 * (to - from)).abs() < 2.0);

    panels.click(&["Video (MP4) ⏷", "Face curves (CSV)"]);
    assert!(output_arguments(panels.overlay()).contains(&"--actor=BEN".to_owned()));
    export(&panels);
    assert_says(panels.sandbox.read("a.csv"), &["JawOpen"]);
}

#[test]
fn the_mind_speaks_plain_words_and_the_cast_tab_shows_what_is_worn() {
    let mut panels = Panels::open();
    panels.click(&["Mind"]);
    assert!(panels.shows("Believes") && !panels.shows("mbuild") && !panels.shows("(ada"));
    panels.click(&["Cast"]);
    assert!(panels.shows("Hair: ") && panels.shows("Glasses: "));
}

#[test]
fn a_reader_sees_a_partner_who_comes_in_later() {
    let script =
        "EXT. PATIO - DAY\n\nADA sits alone. A long while passes.\n\nBEN enters.\n\nBEN\nTea?\n\nADA\nPlease.\n";
    let sandbox = Sandbox::with(script);
    let mut production = sandbox.open("a.fountain");
    production.options.me = Some("ADA".to_owned());
    let animator = Animator::new(production.take().unwrap().into());
    let time = animator.take.lines[0].start.seconds();
    let ben = animator.take.scenes[0].mark("BEN").unwrap().location_at(time).position;
    assert!(animator.camera(time, 16.0 / 9.0, None).target.distance(ben.into()) < 0.3);
}

#[test]
fn changes_to_the_cast_in_quick_succession_are_all_kept() {
    let mut panels = Panels::open();
    panels.click(&["Cast and settings"]);
    for words in ["Another face", "aged ", "70"] {
        panels.harness.get_all_by_label_contains(words).last().unwrap().click();
        panels.harness.run_steps(3);
    }
    panels.settle();
    let look = &panels.production.saved.direction.cast["BEN"].look;
    assert!(look.seed.is_some() && look.age == Some(70.0));
}

#[test]
fn the_editor_never_writes_old_text_over_a_file_that_did_not_load() {
    let mut panels = Panels::open();
    panels.sandbox.write("a.fountain", "Nobody speaks yet.\n");
    panels.click(&["Edit"]);
    panels.write(Widget::MultilineTextInput, "x");
    panels.click(&["Save and play"]);
    assert_says(panels.sandbox.read("a.fountain"), &["Nobody speaks yet."]);
}

#[test]
fn a_seed_a_first_node_and_a_quality_are_chosen_by_mouse() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yarn", crate::branches::GATE.replace("-> Pay\n", "Guard: Well?\n-> Pay\n"));
    let mut panels = Panels::of(sandbox, "a.yarn");
    panels.harness.state_mut().panels.seed = Some(41);
    panels.click(&["Takes ⏷", "Play that take"]);
    assert_eq!(panels.take().seed, 41);
    panels.click(&["Export…", "Usual quality ⏷", "full"]);
    assert!(output_arguments(panels.overlay()).contains(&"--quality=full".to_owned()));
    panels.click(&["Cast and settings", "Begin at: the start ⏷", "Morning"]);
    assert_eq!(panels.take().lines.len(), 1);
}

#[test]
fn an_actor_is_sent_to_another_program_until_that_is_stopped() {
    let receiver = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    receiver.set_read_timeout(Some(std::time::Duration::from_secs(20))).unwrap();
    let mut panels = Panels::open();
    panels.click(&["Export…", "Send an actor to another program"]);
    panels.harness.run_steps(20);
    panels.click(&["By Live Link", "Whom: the first who is seen ⏷", "BEN"]);
    let send_to = |panels: &mut Panels, address: String| {
        panels.harness.state_mut().panels.streaming.settings.live_link = Some(address);
        panels.click(&["Start sending"]);
    };
    send_to(&mut panels, "127.0.0.1".to_owned());
    assert!(panels.shows("is no address"));
    send_to(&mut panels, receiver.local_addr().unwrap().to_string());
    let overlay = panels.overlay();
    overlay.panels.streaming.streamer.as_ref().unwrap().follow(overlay.shown().animator.clone(), 1.0, false);
    let mut packet = [0; 1024];
    receiver.recv(&mut packet).unwrap();
    assert!(packet.windows(3).any(|name| name == b"BEN"));
    panels.click(&["Stop sending"]);
    assert!(panels.overlay().panels.streaming.streamer.is_none());
}
