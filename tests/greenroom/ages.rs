//! A character has an age for each scene, under any of its names, and stays one person.

use crate::support::{PLAIN, Sandbox, play, production};
use greenroom::internal::{Beard, Desire, Hair};
use serde_json::{Value, json};

pub const GROWING_UP: &str = "INT. NURSERY - NIGHT (1990)\n\nPIP, 4, is tucked in by his mother, GRETA (30).\n
PIP\nLeave the light on.\n\nGRETA\nOnly tonight.\n\nINT. CARE HOME - DAY (PRESENT)\n
PIP, now 39, sits with GRETA, now 65.\n\nGRETA\nLeave the light on.\n\nPIP\nOnly tonight, Mum.\n";

/// Each scene is its heading, its action and its cues, parted by `|`.
fn script(scenes: &[&str]) -> String {
    let scene = |scene: &&str| {
        let parts: Vec<&str> = scene.split('|').map(str::trim).collect();
        let lines: String = parts[2..].iter().map(|cue| format!("{cue}\nSo it goes.\n\n")).collect();
        format!("INT. {}\n\n!{}\n\n{lines}", parts[0], parts[1])
    };
    scenes.iter().map(scene).collect()
}

/// The character's age in each scene that it is in.
fn ages(name: &str, scenes: &[&str]) -> Vec<u32> {
    let reading = production("a.fountain", &script(scenes)).reading;
    let part = reading.part(name).unwrap();
    let own = reading.scenes.iter().filter(|scene| scene.company.contains(&part.name));
    own.map(|scene| part.age_in(scene.number).years as u32).collect()
}

fn names(scenes: &[&str]) -> Vec<String> {
    production("a.fountain", &script(scenes)).reading.cast.iter().map(|part| part.name.clone()).collect()
}

const OPENING: &str = "HALL - DAY | ADA (40) and BEN (30) wait. | ADA | BEN";

#[test]
fn check_has_a_row_for_each_age() {
    let checked = Sandbox::with(GROWING_UP).run(&format!("check a.fountain --json {PLAIN}"));
    let rows = json!([
        { "name": "PIP", "sex": "male", "age": 4, "scenes": [1] },
        { "name": "PIP", "sex": "male", "age": 39, "scenes": [2] },
        { "name": "GRETA", "sex": "female", "age": 30, "scenes": [1] },
        { "name": "GRETA", "sex": "female", "age": 65, "scenes": [2] },
    ]);
    assert_eq!(serde_json::from_str::<Value>(&checked).unwrap()["cast"], rows);
}

#[test]
fn one_persons_new_age_ages_everybody() {
    for action in [
        "BEN, now 55, waits.",
        "Ben (55) waits.",
        "Ben is now fifty-five.",
        "Ben, now in his fifties, waits.",
        "A fifty-five-year-old Ben waits.",
        "Ben, grey and stooped, now 55, waits.",
    ] {
        let later = format!("YARD - DAY | {action} | ADA | BEN");
        assert_eq!(ages("ADA", &[OPENING, &later, "LANE - DAY | Rain. | ADA"]), [40, 65, 65], "{action}");
    }
}

#[test]
fn other_numbers_and_talk_of_the_past_age_nobody() {
    for scene in [
        "YARD - DAY | Ben, ten feet away, waits.",
        "YARD - DAY | Ben is five minutes late.",
        "YARD - DAY | Ben has waited ten years.",
        "YARD - DAY | Ben counts to twenty.",
        "YARD - DAY | They met here ten years earlier.",
        "YARD - DAY | Ten years ago, this was a school.",
        "YARD - DAY | Ben, 30s, waits.",
        "YARD - DAY | Ben, now alone, watches an old man.",
        "ROOM 1408 - TEN MINUTES LATER | Rain.",
        "YARD - DAY (FLASHBACK) | Rain.",
    ] {
        assert_eq!(ages("BEN", &[OPENING, &format!("{scene} | BEN")]), [30, 30], "{scene}");
    }
}

#[test]
fn a_caption_moves_the_story_on() {
    for scene in [
        "YARD - DAY - TEN YEARS LATER | Rain.",
        "YARD - DAY (10 YEARS LATER) | Rain.",
        "YARD - DAY | SUPER: \"Ten years later\"",
        "YARD - DAY | A decade later. Rain.",
    ] {
        assert_eq!(
            ages("BEN", &[OPENING, &format!("{scene} | BEN"), "LANE - DAY | Rain. | BEN"]),
            [30, 40, 40],
            "{scene}"
        );
    }
    let between = script(&[OPENING]) + "> TEN YEARS LATER <\n\n" + &script(&["YARD - DAY | Rain. | BEN"]);
    let reading = production("a.fountain", &between).reading;
    assert_eq!([1, 2].map(|scene| reading.part("BEN").unwrap().age_in(scene).years), [30.0, 40.0]);
    let dated = ["HALL - DAY (1961) | BEN (30) waits. | BEN", "YARD - DAY - 1975 | Rain. | BEN"];
    assert_eq!(ages("BEN", &dated), [30, 44]);
}

#[test]
fn a_flashback_ends() {
    let after = "LANE - DAY | Rain. | ADA";
    for flashback in [
        "YARD - DAY (FLASHBACK - 20 YEARS EARLIER) | Rain. | ADA | BEN",
        "YARD - DAY - FLASHBACK | BEN, 10, digs. | ADA | BEN",
        "YARD - DAY | Rain. | ADA | YOUNG BEN",
        "YARD - DAY | Rain. | ADA | BEN, AGE 10",
        "YARD - DAY | Rain. | ADA | BEN (AGE 10)",
    ] {
        assert_eq!(ages("ADA", &[OPENING, flashback, flashback, after]), [40, 20, 20, 40], "{flashback}");
    }
    let long = ["YARD - TWENTY YEARS EARLIER | Rain. | ADA", after, "HALL - PRESENT DAY | Rain. | ADA"];
    assert_eq!(ages("ADA", &[&[OPENING], &long[..]].concat()), [40, 20, 20, 40]);
}

#[test]
fn cues_for_one_person_are_one_character_and_kinds_of_people_are_not() {
    let life = [
        "YARD - DAY | YOUNG PIP (8) digs. | YOUNG PIP",
        "HALL - DAY | ADULT PIP (33) waits. | ADULT PIP | PIP'S VOICE",
        "WARD - DAY | Rain. | OLD PIP",
    ];
    assert_eq!((names(&life), ages("PIP", &life)), (vec!["PIP".to_owned()], vec![8, 33, 75]));
    for pair in [["OLD MAN", "YOUNG MAN"], ["OLD SHEPHERD", "YOUNG SHEPHERD"]] {
        let scenes = pair.map(|cue| format!("HILL - DAY | There is an {cue}. | {cue}"));
        assert_eq!(names(&[&scenes[0], &scenes[1]]), pair);
    }
    assert_eq!(names(&["HILL - DAY | Rain. | OLD TOM | YOUNG TOM"]), ["OLD TOM", "YOUNG TOM"]);
}

#[test]
fn direction_that_names_an_alias_still_applies() {
    let sandbox = Sandbox::with(&script(&[OPENING, "YARD - DAY | Rain. | ADA | YOUNG BEN"]));
    let at = |speaker| format!(r#"(scene: "int yard day", speaker: "{speaker}", text: "so it goes")"#);
    let direction = format!(
        r#"(format: 1, cast: {{"YOUNG BEN": (look: (age: Some(7), hair: Some(curls)))}}, entries: [
            (at: {}, actor: Some("YOUNG BEN"), what: Express(disgust)),
            (at: {}, actor: Some("ADA"), what: Address("YOUNG BEN"))])"#,
        at("YOUNG BEN"),
        at("ADA"),
    );
    sandbox.write("a.direction.ron", direction);
    let mut production = sandbox.open("a.fountain");
    let take = production.take().unwrap();
    assert!(production.lost_entries().is_empty());
    assert_eq!(crate::support::beat(&take, 4, "BEN").display.to_string(), "disgust");
    let [man, boy] = [1, 2].map(|scene| take.performer("young ben").unwrap().in_scene(scene).look);
    assert_eq!((man.age, boy.age, boy.hair), (Some(30.0), Some(7.0), Some(Hair::Curls)));
}

#[test]
fn a_head_and_a_voice_last_through_the_years() {
    let take = play(&script(&[
        "HALL - DAY | BEN (50, bald, bearded, green eyes) and ADA (48) wait. | BEN | BEN | ADA | ADA",
        "YARD - FORTY YEARS EARLIER | Rain. | BEN | ADA | BEN (V.O.)",
    ]));
    let [man, boy] = [1, 2].map(|scene| take.performer("BEN").unwrap().in_scene(scene));
    assert_eq!(
        (&boy.look.seed, &boy.look.eyes, &boy.look.features),
        (&man.look.seed, &man.look.eyes, &man.look.features)
    );
    assert_eq!((boy.look.beard, boy.look.hair), (Some(Beard::Shaved), Some(Hair::Crop)));
    let [woman, girl] = [1, 2].map(|scene| take.performer("ADA").unwrap().in_scene(scene).voice);
    assert!(girl.name == woman.name && girl.manner.pitch > woman.manner.pitch + 2.0);
    let voice = |line: usize| serde_json::to_string(&take.line(line).unwrap().utterances).unwrap();
    let name = |voice: &str| format!("\"{voice}\"");
    assert_ne!(boy.voice.name, man.voice.name);
    assert!(voice(5).contains(&name(&boy.voice.name)), "the boy speaks for himself");
    assert!(voice(7).contains(&name(&man.voice.name)), "the man narrates");
}

#[test]
fn romance_follows_the_age_in_the_scene() {
    let courting =
        "ADA\nI love you. [[act: endear]] [[wants: win a heart]]\n\nBEN\nI adore you. [[act: endear]]\n\n".repeat(4);
    let scene = |heading: &str, action: &str| format!("INT. {heading}\n\n[[theme: romance]]\n\n{action}\n\n{courting}");
    let grown = scene("HALL - DAY", "ADA (30) and her husband BEN (30) sit.");
    let take = play(&(grown + &scene("YARD - FIFTEEN YEARS EARLIER", "Rain.")));
    let courts = |scene: usize| {
        take.beats.iter().any(|beat| take.staged_at(beat.time).scene == scene && beat.intention == Desire::Sex)
    };
    assert_eq!([courts(1), courts(2)], [true, false]);
}

#[test]
fn a_glb_has_a_head_for_each_age_that_is_seen() {
    let sandbox = Sandbox::with(GROWING_UP);
    let heads = |flags: &str| {
        sandbox.run(&format!("export a.fountain -o a.glb --actor pip --fps 2 {PLAIN} {flags}"));
        let file = gltf::Gltf::from_slice(&sandbox.bytes("a.glb")).unwrap();
        let names = file.scenes().flat_map(|scene| scene.nodes()).filter_map(|node| node.name());
        names.filter_map(|name| name.strip_suffix(" skin")).map(str::to_owned).collect::<Vec<_>>()
    };
    assert_eq!(heads(""), ["PIP", "PIP (4)"]);
    assert_eq!(heads("--scene 1"), ["PIP"]);
}
