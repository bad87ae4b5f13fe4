//! When and why actors gesture, and what a director can do about it.

use crate::support::{
    KNOWLEDGE, PLAIN, SCENES, SPAT, Sandbox, assert_says, beat, cues, play, play_ron, production, project, shipped,
};
use greenroom::internal::{
    Channel, Control, Cue, Display, Emotion, Entry, Extent, GestureKind, Instruction, Millis, Production, Side, Spot,
    Take,
};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

static TAKES: LazyLock<Vec<Take>> = LazyLock::new(|| SCENES.iter().map(|name| shipped(name)).collect());

const SENTENCES: [&str; 8] = [
    "The committee meets on Thursday, and somebody should prepare the figures.",
    "Afterwards we could follow the river towards the harbour.",
    "Their kitchen needs painting, because winter brought the plaster down.",
    "Margaret believes the letters belong in the museum.",
    "Another delivery arrives before supper, according to the driver.",
    "Those apples travel badly, although people keep ordering them.",
    "Several neighbours complained about the music again.",
    "Tomorrow the builders promise to finish the garden wall.",
];

/// Two people talk of nothing much, by turns.
fn small_talk(lines: usize) -> String {
    let line = |number: usize| {
        let [first, second] = [number, number * 3 + number / 8 + 1].map(|index| SENTENCES[index % SENTENCES.len()]);
        format!("{}\n{first} {second}\n\n", ["ADA", "BEN"][number % 2])
    };
    format!(
        "INT. KITCHEN - DAY\n\nADA (30s, a woman) sits with BEN (30s, a man).\n\n{}",
        (0..lines).map(line).collect::<String>()
    )
}

fn kind(cue: &Cue) -> GestureKind {
    KNOWLEDGE.gesture(&cue.name()).unwrap().kind
}

/// An actor's gestures, without its rest poses.
fn strokes<'a>(take: &'a Take, actor: &'a str) -> Vec<&'a Cue> {
    let mut made: Vec<_> = cues(take, actor, Channel::Gesture).filter(|cue| kind(cue) != GestureKind::Rest).collect();
    made.sort_by_key(|cue| cue.stroke);
    made
}

fn names(take: &Take, line: usize, actor: &str) -> Vec<String> {
    beat(take, line, actor).gestures.iter().map(|made| made.name.clone()).collect()
}

/// The take after a note to ADA, from her first line to the end of the scene.
fn noted(script: &str, note: &str) -> Take {
    let mut production = production("a.fountain", script);
    let first = production.reading.lines().next().unwrap().1.anchor.clone();
    let understood = production.note(first, Extent::Scene, Some("ADA"), note, None).unwrap();
    assert_eq!(understood.passed_over, Vec::<String>::new(), "{note}");
    production.take().unwrap()
}

#[test]
fn a_stroke_falls_on_or_just_before_its_accented_syllable() {
    let mut checked = 0;
    for take in TAKES.iter() {
        for beat in &take.beats {
            for (made, word) in beat.gestures.iter().filter_map(|made| Some((made, made.word?))) {
                let line = take.line(beat.line.unwrap()).unwrap();
                let said = line.words[word]..line.words.get(word + 1).copied().unwrap_or(line.end);
                let sounds = line.phonemes.iter().filter(|sound| said.contains(&sound.start));
                // The stressed sound is the loudest.
                let accent = sounds.rev().max_by(|a, b| a.loudness.total_cmp(&b.loudness)).unwrap().start;
                assert!((0..=300).contains(&(accent - made.time).0), "{made:?} in “{}”, at {accent:?}", line.read.text);
                assert!(cues(take, &beat.actor, Channel::Gesture).any(|cue| cue.stroke == Some(made.time)));
                checked += 1;
            }
        }
    }
    assert!(checked > 40, "{checked}");
}

#[test]
fn speakers_gesture_at_a_human_rate_and_listeners_mostly_rest() {
    let (mut speaking, mut listening, mut spoken, mut unspoken) = (0.0, 0.0, 0.0, 0.0);
    for take in TAKES.iter() {
        for actor in take.players() {
            let lines = || take.lines.iter().filter(|line| line.read.speaker == actor);
            let minutes = lines().map(|line| (line.end - line.start).seconds() / 60.0).sum::<f64>();
            speaking += minutes;
            listening += take.duration.seconds() / 60.0 - minutes;
            let made = strokes(take, actor);
            for stroke in made.iter().filter_map(|cue| cue.stroke) {
                let is_spoken = lines().any(|line| (line.start - Millis(100)..line.end).contains(&stroke));
                *(if is_spoken { &mut spoken } else { &mut unspoken }) += 1.0;
            }
            assert!(made.windows(2).all(|pair| pair[1].stroke.unwrap() - pair[0].stroke.unwrap() >= Millis(600)));
        }
    }
    println!("a minute: {:.1} speaking, {:.1} listening", spoken / speaking, unspoken / listening);
    assert!((10.0..28.0).contains(&(spoken / speaking)));
    assert!((0.2..3.0).contains(&(unspoken / listening)));
}

#[test]
fn three_minutes_of_small_talk_have_no_loop_and_gestures_chain() {
    let take = play(&small_talk(26));
    assert!(take.duration > Millis(180_000));
    for actor in ["ADA", "BEN"] {
        let made = strokes(&take, actor);
        let names: Vec<_> = made.iter().map(|cue| cue.name()).collect();
        let mut counts = BTreeMap::new();
        names.iter().for_each(|name| *counts.entry(name).or_insert(0) += 1);
        assert!(counts.len() >= 6 && counts.values().all(|count| count * 3 <= names.len()), "{names:?}");
        assert_eq!(names.windows(4).collect::<BTreeSet<_>>().len(), names.len() - 3, "{names:?}");
        // Nor is there a rhythm: the gaps spread widely.
        let gaps: Vec<f32> = made.windows(2).map(|pair| (pair[1].start - pair[0].start).secs()).collect();
        let mean = gaps.iter().sum::<f32>() / gaps.len() as f32;
        let deviation = (gaps.iter().map(|gap| (gap - mean).powi(2)).sum::<f32>() / gaps.len() as f32).sqrt();
        assert!(deviation > 0.5 * mean, "{gaps:?}");
        let rests: Vec<i64> = made.windows(2).map(|pair| (pair[1].start - pair[0].end).0).collect();
        assert!(rests.iter().any(|rest| *rest <= 0) && rests.iter().all(|rest| !(1..700).contains(rest)), "{rests:?}");
    }
}

#[test]
fn words_and_acts_call_for_their_gestures() {
    for (act, text, wanted) in [
        ("inform", "The fish was enormous.", "big"),
        ("inform", "There were three.", "three"),
        ("inform", "I have no idea.", "dont_know shrug"),
        ("greet", "Hello there.", "wave"),
        ("accuse", "It was the money that you took.", "point jab"),
        ("refuse", "That will never happen.", "cut_off refuse"),
        ("command", "Get out.", "get_out"),
    ] {
        let say = |who| format!(r#"Say(who: "{who}", acts: {{{act}: 1}}, text: "{text}"),"#);
        let speakers = ["ADA", "BEN", "CLEO", "DAN", "EVE", "FINN"];
        let take = play_ron(&format!("units: [{}]", speakers.map(say).concat()));
        let made: Vec<_> = speakers.iter().flat_map(|actor| strokes(&take, actor)).map(Cue::name).collect();
        assert!(made.iter().any(|name| wanted.split(' ').any(|wanted| wanted == name)), "{text} {made:?}");
    }
}

#[test]
fn personality_and_feeling_set_how_much_the_hands_do_and_how() {
    let played = |character: &str, act: &str| {
        let say = |text| format!(r#"Say(who: "ADA", to: ["BEN"], acts: {{{act}: 1}}, text: "{text}"),"#);
        play_ron(&format!(
            r#"cast: {{"ADA": ({character}), "BEN": ()}}, units: [{}]"#,
            SENTENCES.map(say).concat().repeat(2)
        ))
    };
    let outgoing = played("personality: {extraversion: 1.0}", "inform");
    let reserved = played("personality: {extraversion: 0.0}", "inform");
    assert!(strokes(&outgoing, "ADA").len() > 3 * strokes(&reserved, "ADA").len());
    let angry = played("personality: {extraversion: 1.0}, feels: {anger: 0.9}", "attack");
    let weight = |take: &Take| {
        let made = strokes(take, "ADA");
        made.iter().map(|cue| cue.effort.weight).sum::<f32>() / made.len() as f32
    };
    assert!(weight(&angry) > weight(&outgoing) + 0.2);
    let has_fist = |take: &Take| cues(take, "ADA", Channel::Gesture).any(|cue| cue.name().contains("fist"));
    assert!(has_fist(&angry) && !has_fist(&outgoing));
}

#[test]
fn a_rest_pose_suits_how_the_actor_sits_or_stands() {
    let mut poses = BTreeSet::new();
    for take in TAKES.iter() {
        for beat in &take.beats {
            let scene = take.staged_at(beat.time);
            for made in beat.gestures.iter().filter(|made| made.rule.is_some()) {
                let bearing = scene.bearing_of(scene.mark(&beat.actor).unwrap().destination_at(made.time));
                let gesture = &take.gestures[&made.name];
                assert!(gesture.suits(bearing), "{made:?} {bearing}");
                poses.extend((gesture.kind == GestureKind::Rest).then_some(&made.name));
            }
        }
    }
    assert!(poses.len() >= 6, "{poses:?}");
}

#[test]
fn a_hand_with_a_prop_is_left_alone_and_nobody_gestures_unseen_or_leaving() {
    let talk = SENTENCES.join(" ");
    let script = format!(
        "INT. KITCHEN - DAY\n\nADA (30s, a woman) sits with BEN (30s, a man).\n\nADA\nWell.\n\nAda picks up the cup.\n\n\
         ADA\n(waving)\n{talk}\n\nBEN\n(leaving)\n{talk}\n\nBEN (O.S.)\n(waving)\n{talk}\n"
    );
    let take = noted(&script, "use your hands more");
    let scene = &take.scenes[0];
    let held = &take.holds[0];
    assert!(strokes(&take, "ADA").iter().filter(|cue| cue.start > held.start).count() > 4);
    for cue in cues(&take, "ADA", Channel::Gesture) {
        let own = cue.side.unwrap_or(Side::Right);
        let used = [own, if take.gestures[&*cue.name()].is_two_handed() { own.opposite() } else { own }];
        assert!(used.iter().all(|side| !scene.hand_is_busy("ADA", *side, cue.start, cue.end)), "{cue:?}");
    }
    let ben = scene.mark("BEN").unwrap();
    let sets_off = ben.moves.last().map_or(ben.seen[0].1, |moved| moved.start);
    let on_the_way = cues(&take, "BEN", Channel::Gesture).filter(|cue| cue.end > sets_off);
    assert!(strokes(&take, "BEN").len() > 1);
    assert_eq!(on_the_way.map(Cue::name).collect::<Vec<_>>(), ["push_door"]);
}

#[test]
fn notes_still_the_hands_or_free_them_and_size_their_gestures() {
    let script = small_talk(8);
    let plain = play(&script);
    let count = |take: &Take| strokes(take, "ADA").len();
    let size = |take: &Take| strokes(take, "ADA").iter().map(|cue| cue.strength).sum::<f32>() / count(take) as f32;
    assert!(count(&plain) > 2);
    for note in ["stop waving your hands", "keep still", "don't use your hands"] {
        assert_eq!(count(&noted(&script, note)), 0, "{note}");
    }
    assert!(count(&noted(&script, "use your hands more")) * 2 > count(&plain) * 3);
    assert!(count(&noted(&script, "fewer gestures")) < count(&plain));
    assert!(size(&noted(&script, "smaller gestures")) < 0.8 * size(&plain));
    assert!(size(&noted(&script, "bigger gestures")) > 1.2 * size(&plain));
    let folded = noted(&script, "fold your arms");
    let pose = cues(&folded, "ADA", Channel::Gesture).find(|cue| cue.name() == "arms_folded").unwrap();
    assert!(pose.directed && pose.start <= folded.lines[0].start && pose.end == folded.duration);
}

#[test]
fn a_note_hangs_a_gesture_on_a_word_or_forbids_it() {
    let script = "INT. HALL - DAY\n\nADA (a woman) and BEN (a man) wait.\n\nADA\nThe thief in this story was you, and you lied. You liar.\n\nBEN\nNo.\n";
    let take = noted(script, "point at him on 'you'");
    let point = cues(&take, "ADA", Channel::Gesture).find(|cue| cue.directed).unwrap();
    assert_eq!((&*point.name(), point.other.as_deref()), ("point", Some("BEN")));
    assert!((0..=90).contains(&(take.lines[0].words[6] - point.stroke.unwrap()).0));
    let points = |take: &Take| strokes(take, "ADA").iter().any(|cue| kind(cue) == GestureKind::Pointing);
    assert!(
        points(&noted(script, "use your hands more"))
            && !points(&noted(script, "use your hands more, but don't point"))
    );
}

#[test]
fn a_dislike_of_a_gesture_bars_it_here_and_makes_it_rarer_elsewhere_and_a_like_keeps_it() {
    let sandbox = Sandbox::with(&small_talk(12));
    sandbox.write("copy.fountain", small_talk(12));
    let before = sandbox.open("a.fountain").take().unwrap();
    let uses = |take: &Take, name: &str| strokes(take, "ADA").iter().filter(|cue| cue.name() == name).count();
    let made = strokes(&before, "ADA").into_iter().map(Cue::name).max_by_key(|name| uses(&before, name)).unwrap();
    let line = (1..=12).find(|line| names(&before, *line, "ADA").iter().any(|name| *name == made)).unwrap();
    let at = format!("--line {line} --actor ada {PLAIN}");
    assert_says(sandbox.run(&format!("explain a.fountain {at}")), &["Gestures", &made.replace('_', " "), "(rule "]);
    assert_says(
        sandbox.refuses(&format!("direct a.fountain {at} --dislike --gesture salute")),
        &["no gesture `salute`", &made],
    );
    sandbox.run(&format!("direct a.fountain {at} --dislike --gesture {made}"));
    assert!(names(&sandbox.open("a.fountain").take().unwrap(), line, "ADA").iter().all(|name| *name != made));
    assert!(uses(&sandbox.open("copy.fountain").take().unwrap(), &made) < uses(&before, &made));

    let mut kept = sandbox.open("a.fountain");
    kept.remove(|_, _| true).unwrap();
    kept.judge(beat(&before, line, "ADA"), true, false).unwrap();
    (0..3).for_each(|_| sandbox.open("copy.fountain").judge(beat(&before, line, "ADA"), false, false).unwrap());
    assert_eq!(names(&sandbox.open("a.fountain").take().unwrap(), line, "ADA"), names(&before, line, "ADA"));
    let disliked = names(&sandbox.open("copy.fountain").take().unwrap(), line, "ADA");
    assert!(disliked.iter().all(|name| !names(&before, line, "ADA").contains(name)));
}

/// The take after edits to BEN as he says his first line.
fn edited(edits: Vec<Instruction>) -> Take {
    let mut production = production("a.fountain", SPAT);
    let anchor = production.reading.lines().nth(1).unwrap().1.anchor.clone();
    production.instruct(edits.into_iter().map(|edit| Entry::new(anchor.clone(), Some("BEN"), edit))).unwrap();
    production.take().unwrap()
}

#[test]
fn a_change_of_pose_or_movement_changes_the_expression_above_it() {
    let spot = Spot { word: 2, offset: Millis::ZERO };
    let key = |control, value| Instruction::Key { control, value, spot };
    let add = |channel, name: &str| Instruction::Add { channel, name: name.to_owned(), spot, length: Millis(1200) };
    let plain = beat(&edited(Vec::new()), 2, "BEN").display;
    for (edits, display) in [
        (vec![key(Control::MouthFrownLeft, 0.8), key(Control::BrowInnerUp, 0.9)], Display::Sadness),
        (vec![key(Control::MouthSmileLeft, 0.8)], Display::Happiness),
        (vec![add(Channel::Face, "disgust")], Display::Disgust),
        (vec![add(Channel::Gesture, "fist")], Display::Anger),
        (vec![add(Channel::Torso, "slump")], Display::Sadness),
        (vec![key(Control::HeadYaw, 20.0), add(Channel::Head, "nod")], plain),
        (vec![key(Control::MouthSmileLeft, 0.8), Instruction::Express(Display::Fear)], Display::Fear),
        (vec![Instruction::Express(Display::Fear), key(Control::MouthSmileLeft, 0.8)], Display::Happiness),
    ] {
        assert_eq!(beat(&edited(edits.clone()), 2, "BEN").display, display, "{edits:?}");
    }
    let angered = edited(vec![add(Channel::Gesture, "fist")]);
    assert!(beat(&angered, 2, "BEN").emotions.get(Emotion::Anger) > 0.3);
    assert_says(beat(&angered, 2, "BEN").why.feelings.join("; "), &["the fist that the director added"]);
}

#[test]
fn an_actor_that_never_gestures_keeps_still_and_a_wrong_rule_is_pointed_at() {
    let sandbox = Sandbox::with(&small_talk(4));
    let actor = sandbox.open("a.fountain").take().unwrap().performer("ADA").unwrap().actor.clone();
    sandbox.write("home/knowledge/still.ron", format!(r#"(actors: [(name: "{actor}", never: ["gesturing"])])"#));
    let take = sandbox.open("a.fountain").take().unwrap();
    let still = take.cast.iter().find(|performer| performer.actor == actor).unwrap();
    assert!(strokes(&take, &still.name).is_empty() && take.players().iter().any(|it| !strokes(&take, it).is_empty()));
    let rule = r#"(gesture_rules: [(id: "x", on: word, does: ["wav"], weight: 1, because: "")])"#;
    sandbox.write("home/knowledge/still.ron", rule);
    let error = Production::open(&project("scenes/demo.fountain"), sandbox.options()).err().unwrap();
    assert_says(format!("{error:#}"), &["no gesture `wav`", "wave"]);
}
