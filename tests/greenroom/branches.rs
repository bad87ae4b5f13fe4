//! Yarn Spinner's dialogues.

use crate::support::{Sandbox, assert_says};
use greenroom::internal::{Route, Script};
use serde_json::Value;
use std::path::Path;

const PLAIN: &str = "--voice none --reader keywords";
pub const GATE: &str = "// The gate.

title: Start
---
<<declare $coins = 2>>
<<declare $has_pass = false>>
<<fade_in 2>>
Guard: [b]Halt[/b]. That will be {$coins} [plural value={$coins} one=\"coin\" other=\"coins\"/]. #line:toll // a comment
<<if $has_pass>>
    Guard: A pass! In you go. #line:pass
<<endif>>
-> Pay
    <<set $coins to 0>>
    Guard: Thank you. #line:thanks
-> Pedlar: You are a stupid, useless fool! #line:insult
    Guard: We shall see. #line:see
    <<jump Cell>>
-> Bribe <<if has_item(\"ring\")>>
    Guard: I saw nothing. #line:bribed
===
title: Cell
---
The door slams. #line:slam
-> Shout
    Guard: Quiet!
    <<jump Cell>>
-> Sleep
===
title: Morning
---
Guard: We shall see. #line:morning
===
";

fn said(choices: &[usize]) -> Vec<String> {
    let route = Route { choices: choices.to_vec(), ..Route::default() };
    let script = Script::decode_along(Path::new("a.yarn"), GATE.as_bytes(), &route).unwrap();
    script.speeches().map(|(_, speech)| format!("{}: {}", speech.speaker, speech.text())).collect()
}

#[test]
fn a_way_is_taken_and_no_markup_is_said() {
    assert_eq!(said(&[]), ["GUARD: Halt. That will be 2 coins.", "GUARD: Thank you."]);
    let to_the_cell = ["PEDLAR: You are a stupid, useless fool!", "GUARD: We shall see.", "NARRATOR: The door slams."];
    assert_eq!(said(&[1, 1])[1..], to_the_cell);
    assert_eq!(said(&[1])[4..], ["GUARD: Quiet!", "NARRATOR: The door slams."], "a hub is left once all is tried");
}

#[test]
fn a_mistake_or_a_wrong_way_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yarn", GATE.replace('\n', "  \r\n"));
    assert_says(sandbox.refuses(&format!("check a.yarn --path 3 {PLAIN}")), &["choice 1 has no option 3", "“Pay”"]);
    assert_says(sandbox.refuses(&format!("check a.yarn --path 1,1 {PLAIN}")), &["ends before choice 2"]);
    assert_says(sandbox.refuses(&format!("check a.yarn --node Cel {PLAIN}")), &["Cell"]);
    let bodies = [
        ("<<jump A>>", "never ends"),
        ("<<if true>>\nAda: Hi.", "not valid Yarn"),
        ("=> Ada: Hi.", "Yarn Spinner 3"),
        ("<<jump B>>", "B"),
        ("Ada: {number(\"x\")}", "cannot run"),
    ];
    for (body, cause) in bodies {
        sandbox.write("b.yarn", format!("title: A\n---\n{body}\n===\n"));
        let refusal = sandbox.refuses(&format!("check b.yarn {PLAIN}"));
        assert!(refusal.contains(cause) && !refusal.contains("panic"), "{refusal}");
    }
}

#[test]
fn a_batch_covers_every_line_and_acts_each_as_it_is_reached() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yarn", GATE);
    sandbox.run(&format!("batch a.yarn -o out --body bust {PLAIN}"));
    let manifest: Value = serde_json::from_str(&sandbox.read("out/manifest.json")).unwrap();
    let mut ids: Vec<&str> =
        manifest["lines"].as_array().unwrap().iter().map(|line| line["id"].as_str().unwrap()).collect();
    ids.sort_unstable();
    assert_eq!(ids, ["Cell-3", "bribed", "insult", "morning", "pass", "see", "slam", "thanks", "toll"]);
    let knitted = |id: &str| {
        let curves = sandbox.read(&format!("out/{id}.csv"));
        let column = curves.lines().next().unwrap().split(',').position(|name| name == "BrowDownLeft").unwrap();
        curves.lines().skip(1).map(|row| row.split(',').nth(column).unwrap().parse::<f32>().unwrap()).sum::<f32>()
    };
    assert!(knitted("see") > 1.5 * knitted("morning"), "{} {}", knitted("see"), knitted("morning"));
}

#[test]
fn direction_hangs_on_the_id_through_a_rewrite_and_waits_while_another_way_is_taken() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yarn", GATE);
    sandbox.run(&format!("direct a.yarn --path 2 --line 3 --actor guard --note sadly {PLAIN}"));
    sandbox.write("a.yarn", GATE.replace("We shall see. #line:see", "Off to the cells. #line:see"));
    let directed = |flags: &str| {
        let output = sandbox.command(&format!("export a.yarn -o - {flags} {PLAIN}")).output().unwrap();
        assert!(!crate::support::errors(&output).contains("applies to nothing"));
        let take: Value = serde_json::from_slice(&output.stdout).unwrap();
        take["beats"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|beat| beat["directed"] == true)
            .map(|beat| beat["line"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(directed("--path 2"), [3]);
    assert!(directed("--path 1").is_empty() && directed("--node Morning").is_empty());
}
