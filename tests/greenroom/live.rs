//! `greenroom live`, and the session behind it.

use crate::chat_server::{Answer, ChatServer};
use crate::support::{Running, Sandbox, assert_says, errors, wait_until};
use greenroom::internal::{LiveRequest, LiveSettings, Millis, News, Session};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

const LIVE: &str = "live --voice none --reader keywords";
const LONG: &str =
    "I have told you time and again that the gate stays shut until the sun is over the hill, and I mean it.";

fn both() -> Vec<Value> {
    vec![json!({"enter": "Ada"}), json!({"enter": "BEN"})]
}

fn say(who: &str, text: &str, id: &str) -> Value {
    json!({"say": text, "who": who, "id": id})
}

fn lines(inputs: &[Value]) -> String {
    inputs.iter().map(|input| format!("{input}\n")).collect()
}

fn fed(command: &mut Command, input: impl AsRef<[u8]>) -> Vec<Value> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let input = input.as_ref().to_vec();
    std::thread::spawn(move || pipe.write_all(&input));
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", errors(&output));
    output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

fn session(flags: &str, more: &[Value]) -> Vec<Value> {
    fed(&mut Sandbox::new().command(&format!("{LIVE} {flags}")), lines(&[both(), more.to_vec()].concat()))
}

fn of<'a>(events: &'a [Value], kind: &'a str) -> impl Iterator<Item = &'a Value> {
    events.iter().filter(move |event| event["event"] == kind)
}

#[track_caller]
fn time_of(events: &[Value], kind: &str, id: &str) -> f64 {
    of(events, kind).find(|event| event["id"] == id).unwrap()["time"].as_f64().unwrap()
}

#[track_caller]
fn beat<'a>(events: &'a [Value], line: usize, actor: &str) -> &'a Value {
    of(events, "beat").find(|beat| beat["line"] == line && beat["actor"] == actor).unwrap()
}

fn widest_jaw(events: &[Value], actor: &str, span: std::ops::Range<f64>) -> f64 {
    let own = of(events, "frame").filter(|it| it["actor"] == actor && span.contains(&it["time"].as_f64().unwrap()));
    own.map(|frame| frame["shapes"]["jawOpen"].as_f64().unwrap()).reduce(f64::max).unwrap()
}

#[test]
fn a_line_is_said_heard_and_framed_and_all_is_the_same_each_time() {
    let inputs = [say("ADA", "You are a useless idiot!", "a1"), json!({"wait": 2}), say("ben", "I'm sorry.", "b1")];
    let events = session("--fps 20", &inputs);
    assert_eq!(events, session("--fps 20", &inputs));
    assert!(events.iter().map(|event| event["time"].as_f64().unwrap()).is_sorted());
    assert_eq!(of(&events, "error").count(), 0);
    let began = of(&events, "line_began").next().unwrap();
    assert_eq!((&began["speaker"], &began["addressees"], began.get("audio")), (&json!("ADA"), &json!(["BEN"]), None));
    let [start, end] = ["line_began", "line_ended"].map(|kind| time_of(&events, kind, "a1"));
    assert!(widest_jaw(&events, "ADA", start..end) > 0.2);
    assert!(time_of(&events, "line_began", "b1") >= end + 2.0);
    assert_ne!(beat(&events, 1, "BEN")["display"], "neutral");
    let frames: Vec<&Value> = of(&events, "frame").filter(|frame| frame["actor"] == "BEN").collect();
    assert_eq!(frames[20]["time"], 1.0);
    assert_eq!(frames[0]["shapes"].as_object().unwrap().len(), 52);
    assert_eq!(frames[0]["joints"]["LeftHand"].as_array().unwrap().len(), 4);
}

#[test]
fn an_interrupted_line_stops_in_the_lips_and_the_next_one_works() {
    let inputs = [
        say("ADA", LONG, "a1"),
        json!({"wait": 1}),
        json!({"interrupt": "ADA"}),
        json!({"wait": 1.5}),
        say("ADA", "Oh, all right.", "a2"),
    ];
    let events = session("", &inputs);
    let [start, end] = ["line_began", "line_ended"].map(|kind| time_of(&events, kind, "a1"));
    assert!((0.95..1.15).contains(&(end - start)), "{start} {end}");
    assert_eq!(of(&events, "line_ended").map(|it| it["interrupted"].clone()).collect::<Vec<_>>(), [true, false]);
    assert!(widest_jaw(&events, "ADA", end + 0.25..end + 1.3) < 0.08);
    let again = time_of(&events, "line_began", "a2");
    assert!(again < end + 3.0 && widest_jaw(&events, "ADA", again..again + 1.0) > 0.2);
}

#[test]
fn a_wrong_input_gets_an_error_that_names_the_cause_and_the_session_goes_on() {
    let wrong = [
        ("{\"say\": ".to_owned(), "not JSON"),
        ("[1]".to_owned(), "JSON object"),
        (json!({"sya": "Hi"}).to_string(), "say"),
        (json!({"say": "Hi"}).to_string(), "`who`"),
        (json!({"say": "Hi", "who": "CLEO"}).to_string(), "CLEO has not entered"),
        (json!({"say": "Hi", "who": "ADA", "to": ["BENN"]}).to_string(), "BEN"),
        (json!({"say": "Hi", "who": "ADA", "tone": 7}).to_string(), "must be text"),
        (json!({"say": " ", "who": "ADA"}).to_string(), "nothing to say"),
        (json!({"say": "la ".repeat(501), "who": "ADA"}).to_string(), "500 words"),
        (json!({"action": "x".repeat(70_000)}).to_string(), "65536 bytes"),
        (json!({"wait": -1}).to_string(), "seconds"),
        (json!({"note": "flarp the wibble", "who": "ADA"}).to_string(), "flarp"),
        (json!({"improvise": "ADA"}).to_string(), "GREENROOM_LLM_URL"),
        (json!({"restore_minds": "none.ron"}).to_string(), "none.ron"),
    ];
    let input = lines(&both()) + &wrong.iter().map(|(line, _)| format!("{line}\r\n\n")).collect::<String>();
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&format!("{LIVE} --fps 0"));
    let events = fed(command.env_remove("GREENROOM_LLM_URL"), input + &say("BEN", "Still here.", "b").to_string());
    let messages: Vec<&str> = of(&events, "error").map(|error| error["message"].as_str().unwrap()).collect();
    assert_eq!(messages.len(), wrong.len(), "{messages:#?}");
    assert_says(messages.join("\n"), &wrong.map(|(_, cause)| cause));
    assert_eq!(of(&events, "line_ended").count(), 1);
}

#[test]
fn notes_action_and_latecomers_are_played() {
    let inputs = [
        json!({"note": "hide your anger", "who": "BEN"}),
        say("BEN", "That is fine.", "b1"),
        say("BEN", "Good morning.", "b2"),
        json!({"action": "Ada hands Ben a letter. A comet crosses the sky."}),
        json!({"enter": "CLEO"}),
        say("CLEO", "Ada, what is that?", "c1"),
        json!({"exit": "BEN"}),
        json!({"wait": 8}),
    ];
    let events = session("--fps 2", &inputs);
    assert_eq!(of(&events, "error").count(), 0);
    assert_eq!(beat(&events, 1, "BEN")["why"]["masked"], "anger");
    assert_eq!(beat(&events, 2, "BEN")["directed"], false);
    assert!(of(&events, "beat").any(|beat| beat["actor"] == "ADA" && beat["action"] == "give"));
    assert_eq!(of(&events, "unplayed").next().unwrap()["text"], "A comet crosses the sky.");
    assert_eq!(beat(&events, 3, "ADA")["role"], "addressee");
    let last: BTreeSet<&str> = events
        .iter()
        .rev()
        .filter(|it| it["event"] == "frame")
        .take(6)
        .map(|it| it["actor"].as_str().unwrap())
        .collect();
    assert_eq!(last, ["ADA", "CLEO"].into());
}

#[test]
fn the_user_is_looked_at_and_is_not_seen() {
    let inputs = [
        json!({"enter": "GUARD"}),
        json!({"say": "Move along, you.", "who": "GUARD", "to": "player"}),
        say("PLAYER", "You are a fool.", "p"),
    ];
    let events = fed(&mut Sandbox::new().command(&format!("{LIVE} --fps 5")), lines(&inputs));
    assert!(of(&events, "frame").all(|frame| frame["actor"] == "GUARD"));
    assert_eq!(beat(&events, 2, "GUARD")["role"], "addressee");
}

#[test]
fn minds_and_the_script_are_saved_and_brought_back() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.fountain", "ADA\nMy own work.\n");
    let run = |inputs: &[Value]| fed(&mut sandbox.command(&format!("{LIVE} --fps 0")), lines(inputs));
    let insult = json!({"say": "You are a *useless* idiot, and I hate you! [[audio: x.wav]]", "who": "ADA", "to": "BEN", "id": "a"});
    let mut inputs = [both(), vec![insult; 1]].concat();
    inputs.extend((0..20).map(|count| say("ADA", "You stupid fool!", &format!("a{count}"))));
    inputs.extend([
        say("BEN", LONG, "cut"),
        json!({"wait": 1}),
        json!({"interrupt": "BEN"}),
        json!({"action": "BEN SITS"}),
    ]);
    inputs.extend(["minds.ron", "mine.fountain"].map(|name| json!({"save_minds": name})));
    inputs.extend(["talk.fountain", "mine.fountain"].map(|name| json!({"save_script": name})));
    let events = run(&inputs);
    assert_eq!((of(&events, "saved").count(), of(&events, "error").count()), (2, 2));
    assert_eq!(sandbox.read("mine.fountain"), "ADA\nMy own work.\n");

    let checked: Value = serde_json::from_str(&sandbox.run("check talk.fountain --json --reader keywords")).unwrap();
    let lines = checked["lines"].as_array().unwrap();
    assert_eq!((lines.len(), &checked["warnings"]), (22, &json!([])));
    assert_eq!((&lines[0]["text"], &lines[0]["id"]), (&of(&events, "line_began").next().unwrap()["text"], &json!("a")));
    assert!(lines[21]["text"].as_str().is_some_and(|text| text.ends_with("--") && text.len() < 40));

    let hurt = |first: &[Value]| {
        let events = run(&[first, &[say("BEN", "It is Tuesday.", "b")]].concat());
        let emotions = beat(&events, 1, "BEN")["emotions"].clone();
        ["anger", "distress", "reproach", "shame", "hate", "resentment"]
            .iter()
            .filter_map(|it| emotions[it].as_f64())
            .sum::<f64>()
    };
    assert!(hurt(&[json!({"restore_minds": "minds.ron"})]) > hurt(&both()) + 0.2);
}

#[test]
fn a_language_model_is_told_the_mind_and_gives_the_line() {
    let server = ChatServer::start(|_| Answer::saying("```json\n{\"line\": \"Take that back.\"}\n```"));
    let sandbox = Sandbox::new();
    let inputs = [
        json!({"enter": "ADA", "wants": "to be forgiven"}),
        json!({"enter": "BEN"}),
        say("BEN", "You liar!", "b"),
        json!({"improvise": "ADA", "id": 7}),
    ];
    let events = fed(&mut server.command(&sandbox, "live --reader keywords --fps 0"), lines(&inputs));
    let last = of(&events, "line_began").last().unwrap();
    assert_eq!((&last["speaker"], &last["text"], &last["id"]), (&json!("ADA"), &json!("Take that back."), &json!(7)));
    let material = server.requests()[0].material();
    assert_eq!(material["objective"], "to be forgiven");
    assert_says(material["scene"].to_string(), &["You liar!"]);
    assert!(!material["mind"]["believes"].as_array().unwrap().is_empty());
}

#[test]
fn a_voiced_line_has_a_sound_of_its_own_length() {
    let sandbox = Sandbox::new();
    let inputs = [both(), vec![say("ADA", "Nice hat, Ben.", "a")]].concat();
    let events =
        fed(&mut sandbox.command("live --voice espeak --reader keywords --fps 0 --audio-dir said"), lines(&inputs));
    let began = of(&events, "line_began").next().unwrap();
    let mut sound = hound::WavReader::open(began["audio"].as_str().unwrap()).unwrap();
    let seconds = f64::from(sound.duration()) / f64::from(sound.spec().sample_rate);
    assert!((seconds - began["duration"].as_f64().unwrap()).abs() < 0.3);
    assert!(sound.samples::<i16>().any(|sample| sample.unwrap() > 2000));
}

#[test]
fn a_reader_that_has_gone_or_never_reads_does_not_hang_it() {
    let sandbox = Sandbox::new();
    for (seconds, keeps_the_pipe) in [(80_000, false), (240, true)] {
        let mut command = sandbox.command(LIVE);
        let mut child =
            Running(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        child
            .0
            .stdin
            .take()
            .unwrap()
            .write_all(lines(&[both(), vec![json!({"wait": seconds})]].concat()).as_bytes())
            .unwrap();
        let _pipe = child.0.stdout.take().filter(|_| keeps_the_pipe);
        wait_until("it ends", || child.0.try_wait().unwrap().is_some());
        assert!(child.0.wait().unwrap().success());
    }
}

#[test]
fn a_client_that_waits_for_each_answer_gets_it_and_by_the_clock_can_break_in() {
    for (flags, awaited, is_cut) in [("", "line_ended", false), ("--realtime", "line_began", true)] {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&format!("{LIVE} --fps 0 {flags}"));
        let mut child = Running(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        let mut input = child.0.stdin.take().unwrap();
        let mut events = BufReader::new(child.0.stdout.take().unwrap())
            .lines()
            .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        input.write_all(lines(&[both(), vec![say("ADA", &[LONG; 5].join(" "), "a")]].concat()).as_bytes()).unwrap();
        let seen = events.find(|event| event["event"] == awaited).unwrap();
        input.write_all(lines(&[say("BEN", "No.", "b"), json!({"interrupt": "ADA"})]).as_bytes()).unwrap();
        drop(input);
        let all: Vec<Value> = [seen].into_iter().chain(events).collect();
        assert_eq!(of(&all, "line_ended").map(|it| it["interrupted"].clone()).collect::<Vec<_>>(), [is_cut, false]);
    }
}

fn open(sandbox: &Sandbox, inputs: &[Value]) -> Session {
    let settings = LiveSettings {
        options: sandbox.options(),
        heading: "INT. KITCHEN - DAY".to_owned(),
        folder: sandbox.path(""),
        is_paced: false,
    };
    let mut session = Session::new(settings).unwrap();
    inputs.iter().for_each(|input| session.offer(LiveRequest::parse(input.to_string().as_bytes()).unwrap()));
    session
}

/// What somebody does unasked in a quarter of an hour.
fn pastimes(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let inputs = [
        json!({"enter": name}),
        json!({"enter": "BEN"}),
        json!({"action": "A book and a cup lie on the table."}),
        json!({"wait": 900}),
    ];
    let mut session = open(sandbox, &inputs);
    let mut done = Vec::new();
    while !session.is_at_rest() {
        for event in session.step() {
            if let News::Beat(beat) = event.news {
                done.extend(
                    (beat.actor == name && beat.role == greenroom::internal::Role::Speaker).then_some(beat.action),
                );
            }
        }
    }
    done
}

#[test]
fn idle_actors_use_the_things_and_keep_to_their_role_and_status() {
    let sandbox = Sandbox::new();
    let has = |done: &[String], actions: &[&str]| done.iter().any(|action| actions.contains(&action.as_str()));
    let free = pastimes(&sandbox, "ADA");
    assert!(free.iter().collect::<BTreeSet<_>>().len() >= 8, "{free:?}");
    assert!(has(&free, &["read_object", "sip_drink"]) && !has(&free, &["draw_up"]), "{free:?}");
    let familiar = ["yawn", "preen", "pace", "sit", "drift_off", "settle_back", "size_up"];
    assert!(has(&free, &familiar), "{free:?}");
    sandbox.write("greenroom.cast.ron", r#"(cast: {"GUARD": (relations: {"BEN": (status: 0.9)})})"#);
    let on_duty = pastimes(&sandbox, "GUARD");
    assert!(has(&on_duty, &["draw_up"]) && !has(&on_duty, &familiar), "{on_duty:?}");
}

#[test]
fn what_a_session_keeps_does_not_grow_and_nobody_jumps_when_it_forgets() {
    let sandbox = Sandbox::new();
    let mut session = open(&sandbox, &both());
    let mut sizes = Vec::new();
    let mut last: Option<greenroom::internal::Animator> = None;
    for round in 0..120 {
        let inputs =
            [say("ADA", "Why would you say that?", "a"), say("BEN", "Because it is true!", "b"), json!({"wait": 6})];
        inputs.iter().for_each(|input| session.offer(LiveRequest::parse(input.to_string().as_bytes()).unwrap()));
        while !session.is_at_rest() {
            let before = session.now();
            session.step();
            if round < 12 {
                let now = session.animator().unwrap();
                let turn = |it: &greenroom::internal::Animator| {
                    it.pose("ADA", before.seconds())[greenroom::internal::Control::HeadYaw]
                };
                let jump =
                    last.as_ref().filter(|_| before > Millis(400)).map_or(0.0, |last| (turn(last) - turn(&now)).abs());
                assert!(jump < 2.0, "{jump} degrees at {before:?}");
                last = Some(now);
            }
        }
        sizes.push(session.animator().unwrap().take.cues.len());
    }
    assert!(sizes[60..].iter().max() < sizes[..20].iter().max().map(|early| 2 * early).as_ref(), "{sizes:?}");
}

#[test]
fn a_tone_in_other_words_is_played_and_a_wordless_line_ends() {
    let toned = json!({"say": "The bus is here.", "who": "ADA", "tone": "through tears", "id": "a"});
    let events = session("--fps 0", &[toned, say("BEN", "(sighs)", "b")]);
    assert_eq!(of(&events, "line_began").map(|event| &event["text"]).collect::<Vec<_>>(), ["The bus is here."]);
    assert_eq!(beat(&events, 1, "ADA")["display"], "sadness");
    assert!(time_of(&events, "line_ended", "b") >= time_of(&events, "line_began", "a"));
    assert_says(Sandbox::new().refuses("live --voice none --reader llm"), &["too slow"]);
}

#[test]
fn a_saved_script_spares_a_screenplay_in_another_encoding() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.fountain", b"Title: Caf\xe9\n");
    let events =
        fed(&mut sandbox.command(LIVE), lines(&[json!({"enter": "ADA"}), json!({"save_script": "mine.fountain"})]));
    assert!(of(&events, "error").count() == 1 && sandbox.bytes("mine.fountain") == b"Title: Caf\xe9\n");
}
