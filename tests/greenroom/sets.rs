//! Which set a scene gets, how it is lit, and sets of the user's own.

use crate::support::{KNOWLEDGE, PLAIN, Sandbox, assert_says, play, production};
use greenroom::internal::{BodyForm, Take, set_meshes};

const TALK: &str = "\n\nADA\nWell.\n\nBEN\nYes.\n\n";

fn kind(heading: &str, action: &str) -> String {
    let production = production("a.fountain", &format!("{heading}\n\n{action}{TALK}"));
    production.reading.scenes[0].room(&production.knowledge).name.clone()
}

fn seeded(script: &str, seed: u64) -> Take {
    let mut production = production("a.fountain", script);
    production.options.seed = Some(seed);
    production.take().unwrap()
}

#[test]
fn the_heading_and_then_the_action_choose_the_set() {
    for (heading, action, expected) in [
        ("INT. HOSPITAL - CAFETERIA - DAY", "", "canteen"),
        ("INT. KITCHEN, NORA'S HOUSE - DAY", "", "kitchen"),
        ("INT. NORA'S HOUSE - NIGHT", "", "living_room"),
        ("EXT. DINER - NIGHT", "", "street"),
        ("INT./EXT. NORA'S CAR - MOVING", "", "car"),
        ("EXT. BRIDGE - DAY", "", "bridge"),
        ("INT. BRIDGE - DAY", "", "spaceship"),
        ("INT. NUMBER NINE - DAY", "A kettle boils by the sink.", "kitchen"),
        ("INT. NUMBER NINE - DAY", "", "studio"),
        ("INT. FARMHOUSE KITCHEN - DAY", "", "kitchen"),
        ("EXT. AT THE GATE - DAY", "", "gateway"),
        ("INT. CAR - OUTSIDE THE BAR - DAY", "", "car"),
        ("INT. CORRIDOR BEHIND THE COURTROOM - DAY", "", "corridor"),
        ("INT. THE DOLPHIN - DAY", "\nINT. THE DOLPHIN PUB - NIGHT", "bar"),
        ("EXT. OUTSIDE THE DOLPHIN - DAY", "\nINT. THE DOLPHIN PUB - NIGHT", "street"),
    ] {
        assert_eq!(kind(heading, action), expected, "{heading}");
    }
}

#[test]
fn every_kind_of_set_is_dressed_and_light_to_draw() {
    let heading = |room: &greenroom::internal::Room| {
        format!("{}. {} - DAY\n\nADA\nOh.\n\n", if room.outside { "EXT" } else { "INT" }, room.words[0].to_uppercase())
    };
    let take = play(&KNOWLEDGE.rooms.iter().map(heading).collect::<String>());
    assert!(take.scenes.len() >= 25);
    for scene in &take.scenes {
        let triangles: usize = set_meshes(&take, scene).iter().map(|piece| piece.mesh.triangles.len()).sum();
        assert!((500..25_000).contains(&triangles), "{} has {triangles} triangles", scene.set.kind);
        assert!(scene.set.furniture.len() >= 10 && !scene.set.doors.is_empty(), "{}", scene.set.kind);
    }
}

#[test]
fn the_seed_and_the_location_vary_a_set() {
    let script =
        format!("INT. ADA'S KITCHEN - DAY{TALK}INT. BEN'S KITCHEN - DAY{TALK}LATER{TALK}").replace("LATER", ".LATER");
    let (first, second) = (seeded(&script, 1), seeded(&script, 2));
    assert_ne!(first.scenes[0].set.paints, second.scenes[0].set.paints);
    assert_ne!(first.scenes[0].set.paints, first.scenes[1].set.paints);
    assert_eq!(first.scenes[1].set, first.scenes[2].set);
}

#[test]
fn the_hour_and_the_weather_light_a_set() {
    let scenes = ["DAY", "NIGHT", "DAY\n\nRain falls.", "DAY\n\nSnow lies deep."];
    let take = play(&scenes.map(|rest| format!("EXT. PARK - {rest}{TALK}")).concat());
    let [day, night, rain, snow] = [0, 1, 2, 3].map(|index| &take.scenes[index].set);
    let blueness = |set: &greenroom::internal::Set| i32::from(set.light.sky[1].0[2]) - i32::from(set.light.sky[1].0[0]);
    assert!(night.light.ambient[0] < day.light.ambient[0] / 2.0 && night.light.lamp_strength > day.light.lamp_strength);
    assert!(rain.light.key[0] < 0.8 * day.light.key[0] && blueness(rain) < blueness(day) / 2);
    assert!(snow.paints["floor"].0.iter().all(|channel| *channel > 200) && !night.light.lamps.is_empty());
}

#[test]
fn busts_play_behind_a_counter_and_never_rise_clear_of_it() {
    let script = format!(
        "INT. BEDROOM - DAY\n\nAda lies in bed.{TALK}Cleo enters.\n\nBen crosses to the window.\n\nAda leaves."
    );
    let mut production = production("a.fountain", &script);
    production.options.body = Some(BodyForm::Bust);
    let take = production.take().unwrap();
    let scene = &take.scenes[0];
    let counter = scene.set.furniture.iter().find(|piece| piece.name == "long_counter").unwrap();
    assert!(scene.marks.iter().all(|mark| !mark.moves.is_empty()));
    for mark in &scene.marks {
        for time in crate::support::frames(scene.start, scene.end) {
            let [x, y, z] = mark.location_at(time).position;
            assert!(x.abs() < counter.size[0] / 2.0 && y < 0.141 && (-0.8..0.2).contains(&z), "{x} {y} {z}");
        }
    }
}

#[test]
fn a_picture_or_a_model_can_be_the_set() {
    let sandbox = Sandbox::with(&format!("INT. VAULT - DAY{TALK}"));
    image::RgbImage::from_pixel(90, 60, image::Rgb([250, 0, 250])).save(sandbox.path("wall.png")).unwrap();
    let mut corners = Vec::new();
    for corner in [[-40.0_f32, -20.0, -3.0], [40.0, -20.0, -3.0], [0.0, 40.0, -3.0]] {
        corners.extend(corner.iter().flat_map(|length| length.to_le_bytes()));
    }
    sandbox.write("wall.bin", corners);
    sandbox.write(
        "wall.gltf",
        r#"{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "buffers": [{"uri": "wall.bin", "byteLength": 36}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 1, 1]}}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}]}"#,
    );
    let still = |set: &str| format!("still a.fountain {PLAIN} --size 160x90 --quality draft -o a.png --set {set}");
    for set in ["vault=wall.png", "wall.gltf"] {
        sandbox.run(&still(set));
        let [red, green, blue] = image::open(sandbox.path("a.png")).unwrap().into_rgb8()[(80, 2)].0;
        assert!(red > 100 && blue > 100 && green < 70, "{set} gives {red} {green} {blue}");
    }
    assert_says(sandbox.refuses(&still("attic=wall.png")), &["no scene's heading", "attic"]);
    assert_says(sandbox.refuses(&still("kitchn")), &["no file or kind of set", "kitchen"]);
    assert_says(sandbox.refuses(&still("wall.bin")), &["cannot use", "wall.bin", "not a PNG"]);
}

#[test]
fn a_room_and_its_furniture_are_data() {
    let sandbox = Sandbox::with(&format!("INT. APPLE LOFT - DAY\n\nAda sits on a bale.{TALK}"));
    let manual = std::fs::read_to_string(crate::support::project("docs/sets.md")).unwrap();
    let example = manual.split("```ron").nth(1).unwrap().split("```").next().unwrap();
    sandbox.write("more/loft.ron", example);
    sandbox.run(&format!("export a.fountain {PLAIN} --knowledge more -o a.json"));
    let take: Take = serde_json::from_str(&sandbox.read("a.json")).unwrap();
    let seat = take.scenes[0].mark("ADA").unwrap().opening.seat.unwrap();
    assert_eq!(take.scenes[0].set.furniture[seat.furniture.unwrap()].name, "hay_bale");
    sandbox.write("more/loft.ron", example.replace("wood 70%", "woood"));
    assert_says(
        sandbox.refuses(&format!("check a.fountain {PLAIN} --knowledge more")),
        &["loft.ron", "`woood` is no colour"],
    );
}

#[test]
fn a_story_of_the_past_has_old_streets_and_nothing_modern() {
    let sets = |year: u32| {
        let take = play(&format!("EXT. STREET - DAY - {year}{TALK}INT. LIVING ROOM - DAY - {year}{TALK}"));
        let furniture = take.scenes.iter().flat_map(|scene| &scene.set.furniture);
        let has_modern_things = furniture.into_iter().any(|it| ["television", "parked_car"].contains(&&*it.name));
        (take.scenes[0].set.kind.clone(), take.scenes[1].set.kind.clone(), has_modern_things)
    };
    assert_eq!(sets(2010), ("street".into(), "living_room".into(), true));
    assert_eq!(sets(1850), ("old_street".into(), "living_room".into(), false));
    assert_eq!(sets(1350), ("old_street".into(), "old_room".into(), false));
}

#[test]
fn the_triangles_of_a_set_face_the_way_of_their_normals() {
    let take = play(&format!("INT. LIVING ROOM - DAY{TALK}INT. RESTAURANT - DAY{TALK}"));
    for piece in take.scenes.iter().flat_map(|scene| set_meshes(&take, scene)) {
        let mesh = &piece.mesh;
        assert_eq!(mesh.uvs.len(), mesh.positions.len());
        let [mut area, mut area_facing_in] = [0.0; 2];
        for corners in mesh.triangles.iter().map(|triangle| triangle.map(|corner| corner as usize)) {
            let [a, b, c] = corners.map(|corner| mesh.positions[corner]);
            let front = (b - a).cross(c - a);
            let outwards = corners.iter().map(|corner| mesh.normals[*corner]).sum();
            area += front.length();
            area_facing_in += front.length() * f32::from(front.dot(outwards) < 0.0);
        }
        // A sliver at the rim of a flattened or lumpy solid may.
        assert!(area_facing_in < 0.02 * area, "{}", piece.name);
    }
}

#[test]
fn nothing_is_hung_where_there_is_no_wall() {
    let furniture = |heading: &str, action: &str| {
        let take = play(&format!("{heading}\n\n{action}{TALK}"));
        take.scenes[0].set.furniture.iter().map(|piece| piece.name.clone()).collect::<Vec<_>>()
    };
    let action = "Ada adjusts the mirror.";
    assert!(furniture("INT. OFFICE - DAY", action).contains(&"mirror".into()));
    assert_eq!(furniture("INT. CAR - DAY", action), furniture("INT. CAR - DAY", ""));
}

fn furniture_of(script: &str) -> Vec<Vec<String>> {
    let names = |set: &greenroom::internal::Set| set.furniture.iter().map(|piece| piece.name.clone()).collect();
    play(script).scenes.iter().map(|scene| names(&scene.set)).collect()
}

#[test]
fn a_piece_gives_way_to_that_of_the_story_s_year() {
    for (date, expected) in
        [("", "television"), ("1974", "tube_television"), ("MARCH 1941", "wireless"), ("(1910)", "gramophone")]
    {
        // Words of the present do not outweigh a date.
        let action = "Ada has a phone, a radio, a camera and a car. A taxi and a bus pass the diner. Ben eyes the TV.";
        let sets = furniture_of(&format!("INT. LIVING ROOM - DAY - {date}\n\n{action}{TALK}"));
        let all = ["television", "tube_television", "wireless", "gramophone"];
        assert_eq!(Vec::from_iter(all.into_iter().filter(|it| sets[0].contains(&it.to_string()))), [expected]);
    }
}

#[test]
fn an_opening_date_holds_until_the_story_leaps_and_a_flashback_s_does_not() {
    let years = |headings: &[&str]| {
        let script: String = headings.iter().map(|heading| format!("INT. {heading}{TALK}")).collect();
        Vec::from_iter(production("a.fountain", &script).reading.scenes.iter().map(|scene| scene.locale.year))
    };
    assert_eq!(years(&["BAR - 1974", "OFFICE - DAY", "SHOP - PRESENT DAY"]), [Some(1974), Some(1974), None]);
    let dated = ["BAR - 1948", "SHOP - 1948", "OFFICE - 1948", "KITCHEN - 1948", "CELLAR - 1948", "BANK - 2231"];
    assert_eq!(years(&dated)[5], Some(2231), "other scenes do not outvote a date");
    assert_eq!(years(&["BAR - FLASHBACK - 1974", "OFFICE - DAY"]), [Some(1974), None]);
}

#[test]
fn any_room_of_a_vessel_is_built_as_the_vessel_is() {
    for (heading, action, wall) in [
        ("FREIGHTER - KITCHEN - NIGHT", "", "plating"),
        ("TRAWLER - OFFICE - NIGHT", "", "plating"),
        ("CABIN - NIGHT", "The ship rolls.", "plating"),
        ("CABIN - NIGHT", "", "planking"),
        ("GALLEY - NIGHT - 1790", "", "planking"),
        ("FREIGHTER - GALLEY - NIGHT", "An asteroid drifts by.", "bulkhead"),
        ("STARSHIP - INFIRMARY", "", "bulkhead"),
        ("BEDROOM - 2210", "", "bulkhead"),
    ] {
        let sets = furniture_of(&format!("INT. {heading}\n\n{action}{TALK}"));
        assert!(sets[0].contains(&wall.to_owned()), "{heading}: {:?}", sets[0]);
        assert!(!sets[0].iter().any(|name| ["kitchen_counter", "office_window"].contains(&name.as_str())), "{heading}");
    }
}

#[test]
fn no_kind_of_set_has_a_screen_or_a_strip_light_in_1948() {
    const LATER: [&str; 10] = [
        "television",
        "tube_television",
        "workstation",
        "office_desk",
        "screen_bank",
        "instruments",
        "departures",
        "chiller",
        "shop_shelves",
        "strip_lit",
    ];
    let later_pieces = |year: u32| {
        let indoors =
            KNOWLEDGE.rooms.iter().filter(|room| !room.outside && !["spaceship", "submarine"].contains(&&*room.name));
        let script: String = indoors.map(|room| format!("INT. {} - {year}\n\nADA\nOh.\n\n", room.words[0])).collect();
        let seen = furniture_of(&script).concat();
        Vec::from_iter(LATER.into_iter().filter(|name| seen.iter().any(|piece| piece == name)))
    };
    assert_eq!(later_pieces(2010), LATER);
    assert_eq!(later_pieces(1948), [""; 0]);
}

#[test]
fn the_building_and_its_state_change_a_set() {
    for (heading, action, expected) in [
        ("INT. HIGH SCHOOL - BATHROOM - DAY", "", "washroom"),
        ("INT. THE GRAND HOTEL - UPSTAIRS HALLWAY - DAY", "", "hotel_corridor"),
        ("INT. BUTCHER'S SHOP - DAY", "", "restaurant_kitchen"),
        ("INT. FERRY TERMINAL - DAY", "", "station"),
        ("EXT. RESERVOIR - DAY", "", "riverbank"),
        ("EXT. RESERVOIR - DAY", "It has been drained.", "dry_bed"),
    ] {
        assert_eq!(kind(heading, action), expected, "{heading}");
    }
    let take = play(&format!("INT. OFFICE - DAY{TALK}INT. ABANDONED OFFICE - DAY{TALK}"));
    let [kept, left] = [0, 1].map(|index| &take.scenes[index].set);
    assert!(left.light.ambient[0] < 0.9 * kept.light.ambient[0]);
    assert!(left.furniture.iter().any(|piece| piece.name == "boarded_window"));
}
