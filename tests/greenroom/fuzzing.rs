//! Seeded mutations of good input: whatever comes of them is a result or an error, and never a panic.
//!
//! `GREENROOM_FUZZ_SECONDS=600` runs each test for that long, from a new seed. An input that fails is kept in `target/tmp`.

use crate::support::{KNOWLEDGE, SPAT, Sandbox, hear, json, production};
use crate::{documents, found_scripts, layouts};
use greenroom::internal::{
    Animator, Asked, AttachedReading, Chance, Control, Deformed, Direction, Feelings, FreshReading, Head, Known, Pose,
    Production, Reader, ReaderKind, SceneText, Script, Source, Standpoint, StoredReading, Take, Traits, VariantArray,
    Weights, parse_belief, parse_thoughts, store_reading, understand_reply, weigh_intentions,
};
use regex::Regex;
use serde_json::Value;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::LazyLock;
use std::time::{Instant, SystemTime};

const SPLINTERS: &[&str] = &[
    "\n",
    "\n\n",
    "  \n",
    "[[",
    "]]",
    "[",
    "]",
    "          ",
    "\u{c}",
    "/*",
    "*/",
    "(",
    ")",
    "*",
    "**",
    "_",
    "\\",
    "^",
    "@",
    ".",
    "!",
    "#",
    ":",
    "--",
    "...",
    "~",
    "\"",
    "<",
    ">",
    "&",
    ",",
    "?x",
    "0",
    "-1",
    "1e9",
    "99999999999999999999",
    "0.0001",
    "$1",
    "é",
    "ß",
    "İ",
    "😀",
    "太",
    "\u{200b}",
    "\u{1}",
    "\t",
    "ADA",
    "BEN (V.O.)",
    "INT. ",
    "He leaves.",
    "She enters.",
    "[[pause: 3s]]",
    "[[lie]]",
    "[[to: ADA]]",
    "(beat)",
    "not ",
    "whenever ",
];

fn mutate(seed: &str, chance: &mut Chance) -> Vec<u8> {
    let mut bytes = seed.as_bytes().to_vec();
    for _ in 0..*chance.pick(&[1, 1, 2, 3, 6, 20]) {
        let mut place = |length: usize| (chance.between(0.0, length as f32) as usize).min(length);
        let (at, to) = (place(bytes.len()), place(bytes.len()));
        let span = at..(at + place(40)).min(bytes.len());
        let digit = bytes[at..].iter().position(u8::is_ascii_digit).map_or(at..at, |found| at + found..at + found + 1);
        match chance.pick(&[0, 1, 2, 2, 2, 3, 4]) {
            0 => drop(bytes.drain(span)),
            1 => drop(bytes.splice(to..to, bytes[span].to_vec())),
            2 => drop(bytes.splice(at..at, chance.pick(SPLINTERS).bytes())),
            3 => drop(bytes.splice(digit, chance.pick(&["0", "-7", "99999", "4000000000", "0.001"]).bytes())),
            _ => drop(bytes.splice(at..at, [chance.between(0.0, 256.0) as u8])),
        }
    }
    bytes
}

/// Changes only what a RON or XML script says, and its numbers, so that its syntax mostly survives.
fn mutate_content(seed: &str, chance: &mut Chance) -> Vec<u8> {
    // Text in quotes or between tags that has a space in it, and so is no keyword; or a number.
    static CONTENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"[ (\[]"([^"\n]+ [^"\n]+)"|>([^<>\n]*\w[^<>\n]*)<|\b0\.(\d+)"#).unwrap());
    let mut text = seed.to_owned();
    for _ in 0..*chance.pick(&[1, 2, 3, 6]) {
        let spans: Vec<_> =
            CONTENT.captures_iter(&text).filter_map(|found| Some(found.iter().flatten().nth(1)?.range())).collect();
        let span = chance.pick(&spans).clone();
        let old = &text[span.clone()];
        let new = if old.bytes().all(|byte| byte.is_ascii_digit()) {
            chance.pick(&["0", "0001", "5", "99999"]).to_string()
        } else {
            let is_syntax = |c: char| "\"\\<&".contains(c) || c.is_control();
            String::from_utf8_lossy(&mutate(old, chance)).replace(is_syntax, " ")
        };
        text.replace_range(span, &new);
    }
    text.into_bytes()
}

/// `attempt` says whether an input got to the end. Returns the share that did.
fn fuzz(name: &str, rounds: usize, make: impl Fn(&mut Chance) -> Vec<u8>, attempt: impl Fn(&[u8]) -> bool) -> f32 {
    let seconds = std::env::var("GREENROOM_FUZZ_SECONDS").ok().map(|seconds| seconds.parse::<u64>().unwrap());
    let seed = seconds.map_or(0, |_| SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs());
    let mut chance = Chance::new(seed, &[name]);
    let began = Instant::now();
    let mut tried = 0;
    let mut accepted = 0;
    while seconds.map_or(tried < rounds, |seconds| began.elapsed().as_secs() < seconds) {
        let input = make(&mut chance);
        let Ok(is_accepted) = catch_unwind(AssertUnwindSafe(|| attempt(&input))) else {
            let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
            panic!("{} fails; it is kept: {:?}", kept.display(), std::fs::write(&kept, input));
        };
        tried += 1;
        accepted += usize::from(is_accepted);
    }
    println!("{name}: {tried} inputs, {accepted} accepted");
    assert!(accepted > 0, "no input reached past the first check");
    accepted as f32 / tried as f32
}

/// Says whether there was a take to check.
fn performs(mut production: Production) -> bool {
    let Ok(take) = production.take() else { return false };
    let animator = Animator::new(take.clone().into());
    assert!(take.cues.iter().all(|cue| cue.start <= cue.end && cue.end <= take.duration));
    for line in &take.lines {
        assert!(line.start < line.end && line.words.len() == line.read.text.split(' ').count());
        for time in [line.start.seconds(), line.start.seconds().midpoint(line.end.seconds())] {
            // A finished pose is finite whatever went into it, so it is the layers that are checked.
            let layered = animator.layers(&line.read.speaker, time).unwrap();
            assert!(layered.blink.is_finite());
            for control in Control::VARIANTS {
                assert!(layered.pose[*control].is_finite(), "{control} at {time} s");
            }
            assert!(animator.camera(time, 1.5, None).position.is_finite());
        }
    }
    serde_json::from_str::<Take>(&json(&take)).unwrap();
    true
}

/// Every script that can be read is rehearsed.
fn fuzz_script(name: &str, make: impl Fn(&mut Chance) -> Vec<u8>) {
    let sandbox = Sandbox::new();
    let rehearsed_share = fuzz(name, 400, make, |bytes| {
        let Ok(source) = Source::decode(Path::new(name), bytes) else { return false };
        match Production::from_text(name, &source.text, sandbox.options()) {
            Ok(production) => {
                assert!(production.reading.warnings.iter().all(|warning| !warning.as_warning().is_empty()));
                performs(production)
            }
            Err(error) => {
                assert!(!error.to_string().is_empty());
                false
            }
        }
    });
    assert!(rehearsed_share > 0.5, "only {rehearsed_share} of the scripts reached the rehearsal");
}

/// Most changes to the bytes of RON or XML break its syntax, and would try the parser alone.
fn fuzz_structured_script(name: &str, seeds: &[&str]) {
    fuzz_script(name, |chance| {
        let seed = *chance.pick(seeds);
        if chance.happens(0.35) { mutate(seed, chance) } else { mutate_content(seed, chance) }
    });
}

#[test]
fn fountain_and_transcripts() {
    let transcript =
        "Ada: It cost $4.50 on the 3rd, Dr. Low.\nBen (softly): At 9:05?\n[The phone rings.]\nAda: Ask Henry VIII.\n";
    let seeds = [include_str!("../fixtures/syntax.fountain"), include_str!("../../scenes/demo.fountain"), transcript];
    fuzz_script("fuzz.fountain", |chance| mutate(chance.pick::<&str>(&seeds), chance));
}

/// Says whether a file was read as a script with speeches, all of which point into its text.
fn reads(name: &str, bytes: &[u8]) -> bool {
    let Ok(script) = layouts::decode(name, bytes).map_err(|error| error.to_string()) else { return false };
    assert!(script.warnings.iter().all(|warning| !warning.as_warning().is_empty()));
    assert!(
        script
            .speeches()
            .all(|(unit, _)| unit.span.start <= unit.span.end && unit.span.end <= script.source.text.len())
    );
    script.speeches().next().is_some()
}

#[test]
fn sheets_and_yarn() {
    fuzz("fuzz.csv", 600, |chance| mutate(crate::barks::SHEET, chance), |bytes| reads("fuzz.csv", bytes));
    let route = greenroom::internal::Route { covers_every_line: true, ..Default::default() };
    let covers = |bytes: &[u8]| Script::decode_along(Path::new("fuzz.yarn"), bytes, &route).is_ok();
    fuzz("fuzz.yarn", 150, |chance| mutate(crate::branches::GATE, chance), covers);
}

#[test]
fn live_inputs() {
    use greenroom::internal::{LiveRequest, LiveSettings, Session};
    const INPUTS: &str = r#"{"enter": "ADA", "as": "a nurse of 60"}
{"say": "(sitting) Where is my cup?", "who": "ADA", "to": ["BEN"], "id": 1}
{"action": "Ben hands her the cup. She drinks, and leaves."}
{"note": "whenever she lies, look away", "who": "BEN"}
{"enter": "CLEO"}
{"say": "I took it, you fool!", "who": "PLAYER"}
{"interrupt": "PLAYER"}
{"exit": "BEN"}
{"say": "Come back.", "who": "ADA"}"#;
    let sandbox = Sandbox::new();
    let plays = |bytes: &[u8]| {
        let heading = "INT. WARD - DAY".to_owned();
        let settings = LiveSettings { options: sandbox.options(), heading, folder: sandbox.path(""), is_paced: false };
        let mut session = Session::new(settings).unwrap();
        bytes.split(|byte| *byte == b'\n').flat_map(LiveRequest::parse).for_each(|request| session.offer(request));
        for step in 0.. {
            assert!(step < 20_000, "it never comes to rest");
            session.step();
            if let Some(animator) = (step % 25 == 0).then(|| session.animator()).flatten() {
                assert!(animator.pose("ADA", session.now().seconds())[Control::JawOpen].is_finite());
            }
            if session.is_at_rest() {
                break;
            }
        }
        session.now().0 > 0
    };
    fuzz("fuzz.jsonl", 25, |chance| mutate(INPUTS, chance), plays);
}

#[test]
fn laid_out_text() {
    let meeting = "Ada Low  0:02\nCan you [coughs] hear?\n\nBen (00:06): No.\n";
    let verse = "Actus Primus.\n\nEnter Corvin and Isault.\n\n  Cor. Who (pray) is there?\n  _Isa._ I.   Exit\n  COR. and ISA. [_Aside._\n";
    let run_in =
        "Ada. If so--Ben (rising). No!\n\nAda. Yes. Ben. Well.\n\nAda. Go.\n\nBen. I?\n\nBen. Ay.\n\nBoth. Now.\n";
    let seeds = [layouts::SHOOTING_SCRIPT, layouts::PLAY, found_scripts::ARCHIVED, meeting, verse, run_in];
    let make = |chance: &mut Chance| mutate(chance.pick::<&str>(&seeds), chance);
    assert!(fuzz("fuzz.txt", 1500, make, |bytes| reads("fuzz.txt", bytes)) > 0.5);
}

#[test]
fn pdfs() {
    let pages = ["C", "T", "U"].map(documents::shooting_script_pages).concat();
    let make = |chance: &mut Chance| {
        let page = chance.pick(&pages).clone() + "q 0.5 g /Faint gs 1 0 0 1 9 9 cm 1 1 9 1 re f /Form Do Q";
        let form = "BT /I 9 Tf 2 Tc 90 Tz 1 0 0 1 5 5 Tm [(a) -400 (b)] TJ 1 2 (c) \" ET";
        let mut changed = |text: &str| String::from_utf8_lossy(&mutate(text, chance)).into_owned();
        let inside = documents::pdf_with(&[changed(&page)], &changed(form));
        // A change of length moves every object, so bytes of the file itself are only replaced.
        let mut bytes = documents::pdf_with(&[page], form);
        for _ in 0..3 {
            let at = chance.between(0.0, 1200.0) as usize;
            bytes[at] = *chance.pick(b"0123456789-./[]<>R ");
        }
        if chance.happens(0.5) { inside } else { bytes }
    };
    fuzz("fuzz.pdf", 400, make, |bytes| reads("fuzz.pdf", bytes));
}

#[test]
fn word_files() {
    let styled = documents::styled_word_scene();
    let laid_out =
        styled.replace("w:pStyle w:val=\"B\"", "w:ind w:left=\"2880\" w:hanging=\"10\"").replace("\"C\"", "\"E\"");
    let make = |chance: &mut Chance| {
        let body = *chance.pick(&[&styled, &laid_out]);
        let body = if chance.happens(0.3) { mutate(body, chance) } else { mutate_content(body, chance) };
        let mut bytes = documents::docx(&String::from_utf8_lossy(&body));
        if chance.happens(0.2) {
            let at = chance.between(0.0, bytes.len() as f32 - 1.0) as usize;
            bytes[at] ^= 0xff;
        }
        bytes
    };
    fuzz("fuzz.docx", 600, make, |bytes| reads("fuzz.docx", bytes));
}

#[test]
fn final_draft_and_thesis_xml() {
    fuzz_structured_script(
        "fuzz.xml",
        &[include_str!("../fixtures/syntax.fdx"), include_str!("../fixtures/thesis.xml")],
    );
}

#[test]
fn bml() {
    fuzz_structured_script("fuzz.bml", &[include_str!("../fixtures/greeting.bml")]);
}

#[test]
fn ron_scenes() {
    fuzz_structured_script(
        "fuzz.ron",
        &[include_str!("../../scenes/prank.ron"), include_str!("../fixtures/format-1/scene.ron")],
    );
}

#[test]
fn rules() {
    let rules = include_str!("../fixtures/prank.rules");
    fuzz(
        "fuzz.rules",
        2000,
        |chance| mutate(rules, chance),
        |bytes| {
            let beliefs = ["belief(episodic, grasp(self, hold, toy))", "belief(semantic, object(toy, type, fake))"];
            let beliefs = beliefs.into_iter().map(|text| parse_belief(&Source::new("", text)).unwrap()).collect();
            let standpoint = Standpoint {
                felt: &Feelings::default(),
                urges: &Weights::default(),
                traits: &Traits::default(),
                intention: None,
            };
            let thoughts = parse_thoughts(&Source::new("", &String::from_utf8_lossy(bytes)))
                .map_err(|problem| problem.to_string());
            let ranked = weigh_intentions(thoughts.iter().flatten(), &standpoint, &beliefs);
            assert!(ranked.iter().all(|ranked| (0.0..=1.0).contains(&ranked.pertinence)));
            thoughts.is_ok()
        },
    );
}

#[test]
fn direction_and_its_notes() {
    let sandbox = Sandbox::new();
    let direction = include_str!("../fixtures/format-1/scene.direction.ron");
    let scene = sandbox.write("scene.ron", include_str!("../fixtures/format-1/scene.ron"));
    let undirected = sandbox.open("scene.ron");
    let notes = [
        "whenever BEN lies, look away",
        "you know that she betrayed you",
        "a bit less angry, and drink from the cup",
        "begin sadly until \"where\", then hide the fear behind a smile on the last word",
        "close on him, say it to Ben, not to her - lean on the word it, then go",
    ];
    let make =
        |chance: &mut Chance| mutate(if chance.happens(0.3) { direction } else { chance.pick::<&str>(&notes) }, chance);
    fuzz("fuzz.direction", 400, make, |bytes| {
        let text = String::from_utf8_lossy(bytes);
        if text.len() < direction.len() / 2 {
            return hear(&undirected, 1, "ADA", &text).is_ok();
        }
        sandbox.write("scene.direction.ron", bytes);
        Direction::load(&scene).and_then(|_| Production::open(&scene, sandbox.options())).is_ok_and(performs)
    });
}

/// The file after every scene has been read again, if the script and the file are valid.
fn read_again(script: &[u8], stored: &[u8]) -> anyhow::Result<String> {
    let script = Script::parse(Source::decode(Path::new("a.fountain"), script)?)?;
    let texts = SceneText::all(&script, &KNOWLEDGE);
    let known = Known { cast: script.cast.iter().map(|(name, _)| name.clone()).collect(), knowledge: &KNOWLEDGE };
    let source = Source::decode(Path::new("a.reading.ron"), stored)?;
    let mut attached = AttachedReading::new(StoredReading::parse(&source, &texts, &known)?, &texts);
    for (index, text) in texts.iter().enumerate() {
        let annotation = Reader::keywords().annotator.annotate(text, &[], &KNOWLEDGE)?;
        attached.renew(index, &FreshReading { reader: ReaderKind::Keywords, annotation, is_patch: false }, &known);
        assert!(attached.scene(index).unwrap().is_current(text));
    }
    attached.stored().to_text()
}

#[test]
fn stored_readings_and_edits_to_their_scripts() {
    let script = format!("{SPAT}\nINT. HALL - DAY\n\nBEN\nNo, no. Not the bus.\n\nADA\nYes.\n");
    let sandbox = Sandbox::with(&script);
    store_reading(&sandbox.path("a.fountain"), &sandbox.options(), false).unwrap();
    let correction = r#"bus.", to: ["ADA"], stress: "no#2", turns: [(at: "Not", shows: fear)], ironic: true,"#;
    let stored = sandbox.read("a.reading.ron").replace("bus.\",", correction);
    let make = |chance: &mut Chance| {
        let texts = if chance.happens(0.5) {
            [mutate(&script, chance), stored.clone().into_bytes()]
        } else {
            [script.clone().into_bytes(), mutate(&stored, chance)]
        };
        texts.join(&0)
    };
    fuzz("fuzz.reading", 400, make, |bytes| {
        let (edited, stored) = bytes.split_at(bytes.iter().position(|byte| *byte == 0).unwrap());
        let Ok(written) = read_again(edited, &stored[1..]).map_err(|error| error.to_string()) else { return false };
        assert_eq!(read_again(edited, written.as_bytes()).unwrap(), written, "what was written reads back the same");
        // Opening a production is slow, so a sample is performed.
        if edited == script.as_bytes() && stored.len() % 4 == 0 {
            sandbox.write("a.reading.ron", &stored[1..]);
            performs(sandbox.open("a.fountain"));
        }
        true
    });
}

#[test]
fn a_models_replies() {
    let reading = production("a.fountain", "ADA\nNo, no. Not the bus.\n").reading;
    let speeches: Vec<_> = reading.annotations[0].text.speeches().collect();
    let asked = Asked { cast: &["ADA".to_owned(), "BEN".to_owned()], speeches: &speeches, first_number: 1 };
    let reply = r#"<think>{so}</think> {"theme": "grief", "stakes": "low", "characters": {"ADA": {"wants": "impress"}},
        "lines": {"1": {"act": "ask", "shows": "fear", "to": ["BEN"], "stress": "no#2", "feels": "joy",
        "turns": [{"at": "the bus", "shows": "pain"}]}}}"#;
    let attempt = |bytes: &[u8]| {
        let Ok(read) = understand_reply(&String::from_utf8_lossy(bytes), &asked, &KNOWLEDGE) else { return false };
        let line = &read.lines[0];
        assert!(line.stress.into_iter().chain(line.turns.iter().map(|turn| turn.word)).all(|word| word < 5));
        assert!(line.to.iter().flatten().chain(read.characters.keys()).all(|name| asked.cast.contains(name)));
        true
    };
    fuzz("fuzz.reply", 3000, |chance| mutate(reply, chance), attempt);
}

fn leaves<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| leaves(item, found)),
        Value::Object(fields) => fields.values_mut().for_each(|field| leaves(field, found)),
        leaf => found.push(leaf),
    }
}

#[test]
fn heads() {
    let tiny: Value = serde_json::from_str(include_str!("../fixtures/tiny.gltf")).unwrap();
    let values: Vec<Value> = serde_json::from_str(r#"[0, 1, 2, 3, 5, 6, 8, 64, -1, 5121, 5126, 4294967295, 1e30, 1e-30, 0.5, null, true, [], {}, [0], "", "VEC4", "MAT4", "SCALAR", "head", "INDICES", "TRIANGLES"]"#).unwrap();
    let make = |chance: &mut Chance| {
        let mut document = tiny.clone();
        let mut bytes = chance.happens(0.2).then(|| mutate(&tiny.to_string(), chance));
        let mut found = Vec::new();
        leaves(&mut document, &mut found);
        for _ in 0..*chance.pick(&[1, 1, 2, 4]) {
            let at = chance.between(0.0, found.len() as f32 - 0.5) as usize;
            *found[at] = chance.pick(&values).clone();
        }
        bytes.take().unwrap_or(document.to_string().into_bytes())
    };
    fuzz("fuzz.gltf", 3000, make, |bytes| {
        let Ok(head) = Head::from_bytes(bytes, None, &KNOWLEDGE) else { return false };
        let mut deformed = Deformed::new(&head);
        let mut pose = Pose::default();
        Control::VARIANTS.iter().for_each(|control| pose[*control] = control.range().1);
        deformed.pose(&head, &pose);
        assert!(deformed.parts.iter().flat_map(|part| part.positions.as_flattened()).all(|value| value.is_finite()));
        true
    });
}

#[test]
fn a_users_gesture_is_refused_or_keeps_the_hands_finite() {
    let sandbox = Sandbox::new();
    let make = |chance: &mut Chance| mutate(crate::gestures::USERS_GESTURE, chance);
    fuzz("gestures.ron", 40, make, |bytes| {
        sandbox.write("mine/gestures.ron", bytes);
        let Ok(knowledge) = greenroom::internal::Knowledge::load(&[sandbox.path("mine")]) else { return false };
        crate::gestures::assert_the_last_gesture_is_finite(&knowledge);
        true
    });
}
