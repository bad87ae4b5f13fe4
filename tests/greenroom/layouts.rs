//! Plain text that is read as what it looks like: indented screenplays, stage plays and transcripts.

use crate::support::assert_says;
use greenroom::internal::{Presence, Script};
use std::path::Path;

pub const SHOOTING_SCRIPT: &str = include_str!("../fixtures/shooting-script.txt");
pub const SHOOTING_SCRIPT_READ: [&str; 10] = [
    "# INT. LIGHTHOUSE - NIGHT",
    "ADA: I said never again, and I meant it every time.",
    "MCCOY: How many steps?",
    "ADA: 112.",
    "BEN: You counted them? All of them?",
    "ADA^: Twice.",
    "BEN: Then you will know that the last one is loose. WATCH OUT!",
    "# THE GALLERY",
    "ADA: Ships!",
    "BEN^: Ships!",
];

pub const PLAY: &str = "\
THE FERRY
by Ada Nobody

CONTENTS

ACT I. A boathouse.
ACT II. The far bank.

THE PERSONS OF THE PLAY

Osric, a ferryman.
Mrs. Vane, his sister.
A Porter.

ACT I

SCENE I. A boathouse.

[Osric is coiling rope.
Enter Mrs. Vane.]

Osric.  Has the ferry come in yet? I asked that of
Mrs. Vane.  She would not say.

Mrs. Vane [Sitting down.]  Not since the fog. [Aside.] He
cannot row.

Enter a Porter.

And who are you?

Porter.  Luggage.  [Exit.

ACT II

Osric.  Osric.

Mrs. Vane.  So you keep saying.

CURTAIN
";
pub const PLAY_READ: [&str; 8] = [
    "# ACT I, SCENE I. A boathouse.",
    "OSRIC: Has the ferry come in yet? I asked that of Mrs. Vane. She would not say.",
    "MRS. VANE: Not since the fog. He cannot row.",
    "MRS. VANE: And who are you?",
    "PORTER: Luggage.",
    "# ACT II",
    "OSRIC: Osric.",
    "MRS. VANE: So you keep saying.",
];

pub fn decode(name: &str, bytes: impl AsRef<[u8]>) -> anyhow::Result<Script> {
    Script::decode(Path::new(name), bytes.as_ref())
}

/// The headings after a `#`, the speeches, with a `^` if dual, and then any warnings after a `!`.
pub fn outline(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let script = decode(name, bytes).unwrap();
    let mut outline = Vec::new();
    for scene in &script.scenes {
        outline.extend((!scene.heading.is_empty()).then(|| format!("# {}", scene.heading)));
        for (_, speech) in scene.speeches() {
            outline.push(format!("{}{}: {}", speech.speaker, if speech.dual { "^" } else { "" }, speech.text()));
        }
    }
    outline.extend(script.warnings.iter().map(|warning| format!("! {}", warning.brief())));
    outline
}

/// The text of each unit that is no speech.
fn action(text: &str) -> Vec<String> {
    let script = decode("a.txt", text).unwrap();
    let anchors = script.scenes.iter().flat_map(|scene| &scene.units).map(|unit| &unit.anchor);
    anchors.filter(|anchor| anchor.speaker.is_empty()).map(|anchor| anchor.text.clone()).collect()
}

#[test]
fn a_shooting_script_is_read_by_its_indents_however_it_is_saved() {
    let text = SHOOTING_SCRIPT;
    let saved = [
        text.to_owned(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\n\n"),
        text.replace('\n', "  \n          "),
        text.replace("\n                ", "\n\t\t"),
        text.replace("      The Lamp Room -", "\u{c}      The Lamp Room -"),
        text.replace("  ", "\u{a0}\u{a0}"),
    ];
    for text in saved {
        assert_eq!(outline("a.txt", &text), SHOOTING_SCRIPT_READ, "{text}");
    }
    assert_eq!(action(text), ["ada climbs the last of the stairs and sets a dented oil can on the table"]);
    let script = decode("a.txt", text).unwrap();
    let (_, off_screen) = script.speeches().nth(1).unwrap();
    assert_eq!(script.title, "THE LAMP ROOM");
    assert_eq!(off_screen.presence, Presence::OffScreen);
    assert_eq!(off_screen.asides, [(0, "from the stairs, and badly out of breath".to_owned())]);
}

#[test]
fn a_screenplay_is_read_with_too_few_or_too_many_empty_lines() {
    let expected = ["# INT. SHED - DAY", "ADA: Who oiled it?", "BEN: It squeaked.", "ADA: It is meant to."];
    let texts = [
        "INT. SHED - DAY\nRain.\nADA\nWho oiled it?\nBEN\n(guilty)\nIt squeaked.\nAda sits.\nADA\nIt is meant to.\n",
        "INT. SHED - DAY\n\n\t\tADA\n\n\tWho oiled it?\n\n\t\tBEN\n\n\tIt squeaked.\n\nAda sits.\n\n\t\tADA\n\n\tIt is meant to.",
        "INT. SHED - DAY\nCLOSE ON A HINGE\nthat shines.\n\t\tAda\n\tWho oiled it?\n\t\tBen\n\tIt squeaked.\nAda sits.\n\t\tAda\n\tIt is meant to.",
    ];
    for text in texts {
        assert_eq!(outline("a.txt", text), expected, "{text}");
    }
}

#[test]
fn a_screenplay_with_no_indents_loses_its_page_furniture() {
    let text = "1 INT. MILL - DAY 1\n\nBANG! THE DOOR OPENS\nand a cat walks in.\n\nADA *\nI counted them and\n(MORE)\n\n12.\n\n\
        ADA (CONT'D)\nthere are nine. *\n\n(CONTINUED)\n\n13.\n\nCONTINUED:\n\nBEN\n10.\n";
    assert_eq!(outline("a.txt", text), ["# INT. MILL - DAY", "ADA: I counted them and there are nine.", "BEN: 10."]);
}

#[test]
fn a_running_head_in_a_play_starts_no_scene() {
    let text = "ACT I\n\nScene 1\n\nADA. Come in, and\n\n7\n\u{c}ACT I\n\nshut it.\n\nBEN. Well?\n\nADA. Tea.\n";
    assert_eq!(outline("a.txt", text), ["# ACT I, Scene 1", "ADA: Come in, and shut it.", "BEN: Well?", "ADA: Tea."]);
}

#[test]
fn a_fountain_file_keeps_to_fountain_and_fountain_in_a_text_file_is_still_fountain() {
    for text in [include_str!("../fixtures/syntax.fountain"), include_str!("../../scenes/demo.fountain")] {
        assert_eq!(outline("a.txt", text), outline("a.fountain", text));
    }
    let text = "INT. SHED - DAY\n\nA BRASS HINGE\nthat shines.\n\n\t\tADA\n\tWho oiled it?\n";
    assert_eq!(outline("a.fountain", text)[1], "A BRASS HINGE: that shines.");
    assert_eq!(outline("a.txt", text)[1], "ADA: Who oiled it?");
}

#[test]
fn a_play_loses_its_front_matter_and_keeps_its_directions() {
    let wrapped = format!(
        "A notice.\n\n*** START OF THE PROJECT GUTENBERG EBOOK ***\n\n{PLAY}\n*** END OF THE PROJECT GUTENBERG EBOOK ***\n\nOsric.  A licence.\n"
    );
    for text in [PLAY, &wrapped] {
        assert_eq!(outline("a.txt", text), PLAY_READ);
        assert_eq!(action(text), ["osric is coiling rope enter mrs vane", "enter a porter", "exit"]);
    }
    let script = decode("a.txt", PLAY).unwrap();
    let (unit, speech) = script.speeches().nth(1).unwrap();
    assert_eq!(speech.asides, [(0, "Sitting down".to_owned()), (4, "Aside".to_owned())]);
    assert_eq!(
        &script.source.text[unit.span.clone()],
        "Mrs. Vane [Sitting down.]  Not since the fog. [Aside.] He\ncannot row."
    );
}

#[test]
fn every_usual_form_of_cue_gives_the_same_speeches() {
    let speeches = [
        ("Osric", "I-I have watched since noon, and\nnothing has crossed."),
        ("Dr. Vane", "(drily) Yes."),
        ("Osric", "Vane!"),
        ("First Porter", "Luggage."),
        ("Dr. Vane", "O, put it down."),
        ("Osric", "I will not."),
    ];
    let said = |words: &str| words.replace('\n', " ").replace("(drily) ", "");
    let expected = speeches.map(|(name, words)| format!("{}: {}", name.to_uppercase(), said(words)));
    let marks = [".  ", ". ", ": ", ":\t", "  ", "\t", ".--", " — ", "\n", ".\n", ":\n", " "];
    for (mark, is_in_capitals) in marks.iter().flat_map(|mark| [(mark, true), (mark, false)]) {
        for between in ["\n\n", "\n"] {
            // A name in lower case needs more than a space, or a line's end in a text with no empty lines, to show it.
            if !is_in_capitals && (*mark == " " || *mark == "\n" && between == "\n") {
                continue;
            }
            let cue = |name: &str| if is_in_capitals { name.to_uppercase() } else { name.to_owned() };
            let text = speeches.map(|(name, words)| format!("{}{mark}{words}", cue(name))).join(between);
            assert_eq!(outline("a.txt", format!("ACT ONE\n\n{text}\n"))[1..], expected, "{text}");
        }
    }
}

#[test]
fn directions_are_told_from_speech_in_each_printers_way() {
    let cases = [
        "ADA. Come in. (She rises, and\nopens the door.) Sit.\n\n(Ben sits.)\n\nBEN (gruffly). Well?\n\nADA. Tea.",
        "ADA [at the door, which she has\njust opened] Come in. Sit.\n\nBen sits by the fire.\n\nBEN. Well?\n\nADA. Tea.",
        "ADA.\n[_Rising._] Come in.\nSit.\n\n Ben sits.\n\nBEN.\nWell?\n\nADA.\nTea.\n\n [_Exeunt._]",
        "ADA  Come in. Sit.\n[Ben sits.]\n\nBEN, [gruffly]\nWell?\n\nADA  Tea.",
        "  ADA. Come in.\n    Sit.                  Exit Maid\n        Enter BEN\n  BEN. Well?\n  ADA. Tea.",
        "SETTING:  A hall.\nAT RISE:  Ada waits.\n\n\t\t\tADA\nCome in.\n\t\t(She rises.)\nSit.\n\n\t\t\tBEN\nWell?\n\n\t\t\tADA\nTea.\n\n\t\t\t(BLACKOUT)",
        "1.  FX:   A KNOCK.\n\n2.  ADA:  Come in.\n          Sit.\n\n3.  BEN:  (CLOSE) Well?\n\n4.  ADA:  Tea.",
        "CAST\nADA: a keeper\nBEN: her brother\n\nADA: Come in. Sit.\nBEN: Well?\nADA: Tea.\n\nTHE END",
    ];
    for text in cases {
        assert_eq!(outline("a.txt", text), ["ADA: Come in. Sit.", "BEN: Well?", "ADA: Tea."], "{text}");
    }
}

#[test]
fn verse_keeps_its_brackets_and_stanzas_and_short_names_are_spelt_out() {
    let text = "Scene I.\n\n[Enter Corvin and Isault.]\n\nCor.\nThe gate (God mend it) sticks.\n\nMy horse is lame.\n\n\
        Isa.\nThen walk.\n\nCor.\nI shall.\n\n[Exeunt.]\n";
    let expected = [
        "# Scene I.",
        "CORVIN: The gate (God mend it) sticks. My horse is lame.",
        "ISAULT: Then walk.",
        "CORVIN: I shall.",
    ];
    assert_eq!(outline("a.txt", text), expected);
}

#[test]
fn a_meeting_has_a_time_after_each_name() {
    for cue in [
        "NAME  0:02\n",
        "NAME   1:02:03\n\n",
        "[NAME] 10:02:03\n",
        "NAME (00:02): ",
        "NAME - 10:02 AM\n",
        "00:00:02 NAME\n",
    ] {
        let [ada, ben] = ["Ada Low", "Speaker 2"].map(|name| cue.replace("NAME", name));
        let text = format!(
            "March 1, 2026, 10:00\n\n{ada}We start at\n10:30 sharp.\n\n{ben}Note: I [coughs] can't.\n\nSorry.\n"
        );
        assert_eq!(
            outline("a.txt", &text),
            ["ADA LOW: We start at 10:30 sharp.", "SPEAKER 2: Note: I can't. Sorry."],
            "{text}"
        );
    }
}

#[test]
fn a_file_that_was_mostly_missed_gets_one_warning() {
    let text = format!("ADA\nHello.\n\n{}", "Ben.  Did you call me?\n\nADA\n\nI did.\n\n".repeat(20));
    let warnings = decode("a.fountain", text).unwrap().warnings;
    assert_eq!(warnings.len(), 1);
    assert_says(warnings[0].brief(), &["much of this file was not understood", "name it .txt"]);
    let prose = "It was a dark night.\n\nMary. That was her name.\n\nShe went home.\n\nIt rained.\n";
    assert_says(outline("a.txt", prose).concat(), &["no dialogue"]);
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let cases: [(&str, &[u8], &str); 7] = [
        ("a.txt", b"{\\rtf1 ADA}", "Rich Text"),
        ("a.txt", b"<!DOCTYPE html><pre>", "web page"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "old Word file"),
        ("a.xyz", b"some words", "unknown format, .xyz"),
        ("a.xyz", b"\0\x01", "unknown format, .xyz"),
        ("a.pdf", b"Not found", "is not a PDF"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "password"),
    ];
    for (name, bytes, message) in cases {
        assert_says(decode(name, bytes).unwrap_err().to_string(), &[name, message]);
    }
    assert_eq!(outline("a.xyz", "ADA\nHello.\n"), ["ADA: Hello."]);
}

#[test]
fn a_note_in_a_plays_cue_is_not_spoken() {
    let play = "ACT I\n\nSCENE 1\n\nADA: Good morning.\n\nBEN: Is it?\n\nADA [[to: Ben]]: It is.\n\nBEN: Well.\n";
    let script = decode("a.txt", play).unwrap();
    let (_, speech) = script.speeches().nth(2).unwrap();
    assert_eq!((speech.text().as_str(), &speech.notes.to[..]), ("It is.", &["BEN".to_owned()][..]));
}
