//! Action lines and parentheticals, read by their grammar.

use crate::action_marking::mark_folder;
use crate::support::{KNOWLEDGE, PLAIN, Sandbox, assert_says, project};
use greenroom::internal::{Chance, Deed, Reader, Reading, Script, Source};

const TALK: &str = "INT. KITCHEN - DAY\n\nADA, a woman, and BEN, a man, wait.\n\nBEN\nWell?\n\nADA\nWell.\n\n";

fn read(script: &str) -> Reading {
    Reading::new(&Script::parse(Source::new("a.fountain", script)).unwrap(), &KNOWLEDGE, &Reader::keywords()).unwrap()
}

fn deeds_of(reading: &Reading) -> String {
    let shown = |deed: Deed| {
        let words = [Some(deed.actor), Some(deed.does), deed.object, deed.to];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    reading.deeds(&KNOWLEDGE).into_iter().map(shown).collect::<Vec<_>>().join(", ")
}

#[track_caller]
pub fn assert_deeds(cases: &[(&str, &str)]) {
    for (action, wanted) in cases {
        assert_eq!(deeds_of(&read(&format!("{TALK}{action}\n"))), *wanted, "{action}");
    }
}

#[test]
fn a_subject_carries_over_verbs_sentences_and_fragments() {
    assert_deeds(&[
        (
            "Ben, tired, picks up a trowel, sighs and hands it to her.",
            "BEN pick_up trowel, BEN sigh, BEN give trowel ADA",
        ),
        ("Ben nods. Stands. Then exits.", "BEN nod, BEN stand, BEN exit"),
        ("Ada waits until Ben leaves, then sits down.", "BEN exit, ADA sit"),
        ("She passes him the letter. He reads it.", "ADA give letter BEN, BEN read letter"),
        ("Ben is handed a ticket by Ada, who laughs.", "ADA give ticket BEN, ADA laugh"),
        ("Ben leaves, laughing.", "BEN laugh, BEN exit"),
        ("Ada sits down. So does Ben.", "ADA sit, BEN sit"),
        ("They chuckled.", "ADA laugh, BEN laugh"),
    ]);
}

#[test]
fn what_is_not_done_and_figures_of_speech_are_no_deeds() {
    for action in [
        "Ben almost leaves.",
        "She doesn't take the letter.",
        "He tries to stand up and leave.",
        "He would love to walk out.",
        "Ada is about to sit down.",
        "He turns to go.",
        "Ben waits instead of leaving.",
        "Ben moves as if he might hand her the keys.",
        "Ada drops her voice and stands her ground.",
        "He takes the hint, and she picks up the thread.",
        "Ben stands by the window.",
    ] {
        let reading = read(&format!("{TALK}{action}\n"));
        assert_eq!(deeds_of(&reading), "", "{action}");
    }
    assert_deeds(&[("She gestures for him to sit down.", "ADA indicate")]);
}

#[test]
fn whoever_enters_in_any_wording_was_not_there_before() {
    for action in [
        "His sister, CLEO (24), bursts through the door.",
        "In walks Cleo.",
        "Enter Cleo, with a lantern.",
        "Enter, from the garden, Cleo.",
        "Here comes Cleo.",
        "Cleo lets herself in.",
        "Ada opens the door. It's Cleo.",
        "Cleo is shown in.",
        "Cleo, soaked, hair everywhere. She stumbles into the kitchen.",
        "They all laugh. Cleo appears in the doorway.",
        "Outside, Cleo knocks.\n\nCleo comes in.",
    ] {
        let reading = read(&format!("{TALK}{action}\n\nCLEO\nHello.\n"));
        assert_eq!(reading.scenes[0].latecomers.iter().collect::<Vec<_>>(), ["CLEO"], "{action}");
        let own = reading.deeds(&KNOWLEDGE).into_iter().find(|deed| deed.actor == "CLEO");
        assert_eq!(own.unwrap().does, "enter", "{action}");
    }
}

#[test]
fn a_door_leads_in_or_out_according_to_where_somebody_is() {
    assert_deeds(&[
        ("Ben steps through the door.\n\nADA\nOh.\n\nHe steps through the door.", "BEN exit, BEN enter"),
        ("Ada hurries into the garden. Ben follows.", "ADA exit, BEN exit"),
        ("Ada throws him out.", "BEN exit"),
        ("Exeunt.", "ADA exit, BEN exit"),
        ("Ben leaves the keys on the table.", "BEN put_down keys"),
    ]);
}

#[test]
fn a_posture_is_description_as_a_scene_opens_and_a_deed_later() {
    let reading =
        read("Ada sits at the table.\n\nADA\nSit.\n\nBEN\nFine.\n\nBen sits on a stool. Ada sits very still.\n");
    assert_eq!(deeds_of(&reading), "BEN sit");
}

#[test]
fn whoever_is_described_on_their_feet_begins_the_scene_so() {
    let standing = |opening: &str| {
        let reading = read(&format!("{opening}\n\nADA\nWell?\n\nBEN\nWell.\n"));
        Vec::from_iter(reading.scenes[0].opening.standing.clone()).join(" ")
    };
    assert_eq!(standing("Ada stands by the window. Ben sits at the table."), "ADA");
    assert_eq!(standing("Ada reads. Ben is standing behind her."), "BEN");
    assert_eq!(standing("Ada leans against the door, and Ben paces."), "ADA BEN");
    assert_eq!(standing("Ada stands her ground. Ben doesn't stand by the door."), "");
    assert_deeds(&[
        ("Ben sits down. He stands by the window.", "BEN sit, BEN stand"),
        ("She rises. He stands up to announce the winner.", "ADA stand, BEN stand"),
        ("He stands up to her.", ""),
    ]);
}

#[test]
fn a_role_is_whoever_fits_it_and_never_a_stranger() {
    let cast = "INT. WARD - DAY\n\nNELL, a woman of 30, waits with ROY, a man of 68, and KIT, a man of 33, a surgeon.\n\n\
        ROY\nWell?\n\nKIT\nWell.\n\nNELL\nWell!\n\n";
    for (action, wanted) in [
        ("The doctor nods.", "KIT nod"),
        ("Her father nods.", "ROY nod"),
        ("The older man nods. The younger man's eyes fall on the door.", "ROY nod, KIT look_at door"),
        ("The smuggler gets to her feet.", "NELL stand"),
        ("A smuggler passes. The smuggler nods.", ""),
        ("The waiter nods.", ""),
    ] {
        assert_eq!(deeds_of(&read(&format!("{cast}{action}\n"))), wanted, "{action}");
    }
}

#[test]
fn a_gesture_needs_no_verb_and_an_order_can_be_followed() {
    assert_deeds(&[
        ("A nod from Ben.", "BEN nod"),
        ("From Ben, a slow shake of the head.", "BEN shake_head"),
        ("No smile from Ben. Her smile fades.", ""),
        ("Then she's up and out the door.", "ADA stand, ADA exit"),
        ("ADA\nDid you?\n\nA shrug.", "BEN shrug"),
        ("ADA\nOh, do sit down.\n\nHe does.", "BEN sit"),
        ("ADA\nI like it here.\n\nHe does.", ""),
    ]);
}

#[test]
fn a_ring_that_is_given_back_is_not_offered() {
    let event = |action: &str| {
        let reading = read(&format!("{TALK}{action}\n"));
        let meaning = &reading.scenes[0].moments.last().unwrap().meaning;
        let ring = KNOWLEDGE.object("ring").unwrap();
        ring.event_of_deed(meaning.does.as_ref().unwrap(), meaning.act).unwrap().name.clone()
    };
    assert_eq!(event("Ben holds out a ring."), "offer");
    for action in [
        "Ada gives the ring back.",
        "Ada returns the ring to him.",
        "Ada pulls off the ring and hands it to him.",
        "Ada takes off the ring. She slides it across the table.",
        "Ben hands her a ring. She puts it in his hand.",
    ] {
        assert_eq!(event(action), "return", "{action}");
    }
}

#[test]
fn only_what_can_be_held_is_a_prop() {
    let action = "Ada crosses to the window, takes a breath and picks up a sextant. Ben grabs his mug and drinks.";
    let reading = read(&format!("{TALK}{action}\n"));
    assert_eq!(reading.scenes[0].props.iter().map(|prop| &prop.object).collect::<Vec<_>>(), ["sextant", "cup"]);
    assert!(deeds_of(&reading).ends_with("BEN pick_up cup, BEN drink cup"));
}

#[test]
fn a_parenthetical_gives_its_line_a_deed() {
    assert_deeds(&[
        ("ADA\n(handing him the letter)\nHere.", "ADA give letter BEN"),
        ("ADA\n(leaving)\nBye.\n\nADA\n(entering, sitting down)\nHello.", "ADA exit, ADA enter, ADA sit"),
        ("ADA\n(reading his mind)\nNo.", ""),
    ]);
    assert!(read(&format!("{TALK}CLEO\n(bursting in)\nStop.\n")).scenes[0].latecomers.contains("CLEO"));
}

#[test]
fn check_lists_deeds_and_what_is_not_played() {
    let action =
        "Ben whistles a tune and lowers himself onto a stool. A comet crosses the sky.\n\nAda holds out a collar.";
    let sandbox = Sandbox::with(&format!("{TALK}{action}\n"));
    let checked: serde_json::Value =
        serde_json::from_str(&sandbox.run(&format!("check a.fountain --json {PLAIN}"))).unwrap();
    let given = serde_json::json!({
        "scene": 1, "after": 2, "actor": "ADA", "does": "give", "object": "collar", "to": "BEN",
        "text": "Ada holds out a collar.",
    });
    assert_eq!(checked["deeds"][1], given);
    assert!(checked["deeds"][0].get("object").is_none() && checked["deeds"][0]["does"] == "sit");
    let unplayed = serde_json::json!([
        { "scene": 1, "text": "Ben whistles a tune" },
        { "scene": 1, "text": "A comet crosses the sky." },
    ]);
    assert_eq!(checked["unplayed"], unplayed);
    assert_says(
        sandbox.run(&format!("check a.fountain {PLAIN}")),
        &["2 pieces of action not played", "not played: A comet crosses the sky.", "ADA: give (collar) to BEN"],
    );
}

#[test]
fn a_deed_that_only_the_grammar_finds_leaves_the_others_their_anchors() {
    let reading = read(&format!("{TALK}Ben sits down and laughs.\n"));
    let laugh = &reading.scenes[0].moments[3];
    assert_eq!((laugh.anchor.text.as_str(), laugh.anchor.occurrence), ("ben sits down and laughs", 0));
    assert_eq!(laugh.meaning.does.as_deref(), Some("laugh"));
}

#[test]
fn users_teach_verbs_and_are_told_of_a_wrong_frame() {
    let sandbox = Sandbox::with(&format!("{TALK}Ben yeets her the spanner.\n"));
    let sense =
        |frame| format!(r#"(format: 1, verb_senses: [(verbs: "yeet", means: (does: "give"), frames: ["{frame}"])])"#);
    let check = format!("check a.fountain {PLAIN} --knowledge lore");
    sandbox.write("lore/slang.ron", sense("PERSON THING"));
    assert_says(sandbox.run(&check), &["BEN: give (spanner) to ADA"]);
    sandbox.write("lore/slang.ron", sense("PERSON WEAPONS"));
    assert_says(sandbox.refuses(&check), &["slang.ron", "no class of words `WEAPONS`"]);
}

#[test]
fn any_jumble_of_words_is_read_and_nobody_acts_while_away() {
    let text = include_str!("../../training/actions/features.actions");
    let lines = text.lines().filter_map(|line| line.strip_prefix("> ")?.split('|').next());
    let odd = ["Ada", "Ben's", "(", ")", "\"", "--", "é—ß", "'s", "n't", "Sgt.", "Enter", "&", "…", "of", "to"];
    let words: Vec<&str> = lines.flat_map(str::split_whitespace).chain(odd.repeat(40)).collect();
    let mut chance = Chance::new(0, &[]);
    for length in (1..400).map(|case| case % 40 + 1).chain([2000]) {
        let action: Vec<&str> = (0..length).map(|_| *chance.pick(&words)).collect();
        let reading = read(&format!("{TALK}!{}\n", action.join(" ")));
        let mut away: Vec<String> = Vec::new();
        for deed in reading.deeds(&KNOWLEDGE) {
            assert!(deed.does == "enter" || !away.contains(&deed.actor), "{action:?}");
            away.retain(|name| *name != deed.actor);
            away.extend((deed.does == "exit").then_some(deed.actor));
        }
    }
}

#[test]
fn the_labelled_action_lines_are_read_rightly() {
    let marked = mark_folder(&project("training/actions"), &KNOWLEDGE).unwrap();
    let wrong: Vec<_> =
        marked.iter().filter(|line| !line.is_right).map(|line| (&line.text, &line.answer, &line.read)).collect();
    assert!(marked.len() > 400 && wrong.len() * 20 < marked.len(), "{wrong:#?}");
    let found: usize = marked.iter().map(|line| line.moves_found).sum();
    assert!(found * 20 > marked.iter().map(|line| line.moves_wanted).sum::<usize>() * 19);
    assert!(marked.iter().filter(|line| line.wants_nothing).count() * 2 < marked.len());
}

#[test]
fn a_call_that_is_under_way_is_played() {
    for action in ["Ben is on a call.", "Ben, in the middle of a tense phone call:", "Ben, mid-call."] {
        assert_deeds(&[(action, "BEN pick_up phone")]);
    }
}
