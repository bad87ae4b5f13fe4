//! Lines find those to whom they are said; and the fitting of the weights that choose them.

use crate::support::{KNOWLEDGE, Sandbox, production, project};
use greenroom::internal::{AddressSign, Knowledge, Reader, Reading, Script, Source, VariantArray, Weights};
use std::path::Path;

fn last_addressees(action: &str, dialogue: &str) -> Vec<String> {
    let reading = production("a.fountain", &format!("INT. HALL - DAY\n\n{action}\n\n{dialogue}\n")).reading;
    reading.lines().last().unwrap().1.targets.clone()
}

#[test]
fn a_title_or_a_word_of_kinship_finds_its_person_whoever_spoke_last() {
    let action =
        "SGT. KOVAC (40) waits with DR. LUND and REES, a nurse. LILY (6) sits by her father TOM and her mother ADA.";
    let before = ["KOVAC", "LUND", "REES", "TOM", "ADA", "CY"].map(|name| format!("{name}\nSo it goes.\n\n")).concat();
    for (line, name) in [
        ("Is it far, Sergeant?", "KOVAC"),
        ("Sarge!", "KOVAC"),
        ("Doctor, it hurts.", "LUND"),
        ("It hurts, Dr. Lund.", "LUND"),
        ("(to the nurse)\nIt hurts.", "REES"),
        ("Daddy!", "TOM"),
        ("I want to go home, Mum.", "ADA"),
        ("The doctor said so.", "CY"),
    ] {
        assert_eq!(last_addressees(action, &format!("{before}LILY\n{line}")), [name], "{line}");
    }
}

#[test]
fn a_question_is_for_whoever_answers_it_and_the_answer_for_whoever_asked() {
    let dialogue = "ADA\nSit down.\n\nBEN\nThank you.\n\nCLEO\nI brought a cake.\n\nADA\nWhere did you park the van?\n\nBEN\nI parked by the church.\n\nADA\nGood.\n";
    let reading = production("a.fountain", dialogue).reading;
    let addressees: Vec<&str> = reading.lines().map(|(_, moment, _)| moment.targets[0].as_str()).collect();
    assert_eq!(addressees[3..5], ["BEN", "ADA"]);
}

/// A scene of `training/scenes`, with the addressees of each line.
struct Labelled {
    fountain: String,
    answers: Vec<Vec<String>>,
}

/// The names of files.
type Half = [&'static str; 10];
const FITTED_HALF: Half = [
    "children-and-adventure",
    "crime",
    "fantasy-games",
    "horror",
    "medical",
    "period",
    "school",
    "sitcom",
    "sport",
    "war-and-western",
];
const HELD_OUT_HALF: Half = [
    "comedy",
    "family",
    "friends",
    "law-and-politics",
    "old-age",
    "romance",
    "science-fiction",
    "small-town",
    "thriller",
    "workplace",
];

fn labelled_scenes(half: Half) -> Vec<Labelled> {
    let marks = regex::Regex::new(r"\{\w+\} ?").unwrap();
    let mut scenes = Vec::new();
    for file in half.map(|name| project(&format!("training/scenes/{name}.scenes"))) {
        for row in std::fs::read_to_string(file).unwrap().lines().filter(|row| !row.starts_with(['#', '@'])) {
            let fields: Vec<&str> = row.split('|').map(str::trim).collect();
            if row.starts_with("===") {
                scenes.push(Labelled { fountain: format!("{}\n\n", fields[2]), answers: Vec::new() });
            }
            let Some(scene) = scenes.last_mut() else { continue };
            if let Some(action) = row.strip_prefix("> ") {
                scene.fountain += &format!("!{action}\n\n");
            } else if let [speaker, addressees, _, _, _, words] = fields[..] {
                let words = marks.replace_all(words, "");
                let words = if words.starts_with('(') { words.replacen(") ", ")\n", 1) } else { words.into_owned() };
                scene.fountain += &format!("@{speaker}\n{words}\n\n");
                scene.answers.push(addressees.split(',').map(|name| name.trim().to_owned()).collect());
            }
        }
    }
    scenes
}

fn read(scene: &Labelled, knowledge: &Knowledge) -> (Script, Reading) {
    let script = Script::parse(Source::new(Path::new("a.fountain"), &scene.fountain)).unwrap();
    let reading = Reading::new(&script, knowledge, &Reader::keywords()).unwrap();
    (script, reading)
}

fn share_right(half: Half, knowledge: &Knowledge) -> f32 {
    let mut right = Vec::new();
    for scene in labelled_scenes(half) {
        let (_, reading) = read(&scene, knowledge);
        for ((_, moment, _), answer) in reading.lines().zip(&scene.answers) {
            let first = moment.targets.first().map_or("-", String::as_str);
            right.push(answer.iter().any(|name| name == first || name == "all"));
        }
    }
    right.iter().filter(|right| **right).count() as f32 / right.len() as f32
}

#[test]
fn most_lines_of_scenes_that_the_weights_never_saw_are_addressed_rightly() {
    let share = share_right(HELD_OUT_HALF, &KNOWLEDGE);
    println!("addressees: {:.1}% right", share * 100.0);
    assert!(share > 0.91, "{share}");
}

/// Each listener's signs, and whether the line is for that listener.
type Choice = Vec<(Weights<AddressSign>, bool)>;

/// Conditional logistic regression, by gradient ascent.
fn fit(choices: &[Choice]) -> Weights<AddressSign> {
    const STEPS: usize = 600;
    const STEP_SIZE: f32 = 1.5;
    const SHRINKAGE: f32 = 2.0;
    let mut weights: Weights<AddressSign> = Weights::default();
    for _ in 0..STEPS {
        let mut slope = weights.times(-SHRINKAGE);
        for choice in choices {
            let odds = |signs: &Weights<AddressSign>| {
                signs.iter().map(|(sign, degree)| weights.get(sign) * degree).sum::<f32>().exp()
            };
            let total: f32 = choice.iter().map(|(signs, _)| odds(signs)).sum();
            let answers = choice.iter().filter(|(_, is_right)| *is_right).count() as f32;
            for (signs, is_right) in choice {
                let error = f32::from(*is_right) / answers - odds(signs) / total;
                for (sign, degree) in signs.iter() {
                    slope.add(sign, error * degree);
                }
            }
        }
        for (sign, rise) in slope.iter() {
            weights.add(sign, rise * STEP_SIZE / choices.len() as f32);
        }
    }
    weights
}

#[test]
#[ignore = "rewrites knowledge/addressing.ron"]
fn fit_the_weights() {
    /// Some signs depend on how the lines before were addressed, and so on the weights.
    const ROUNDS: usize = 3;
    let sandbox = Sandbox::new();
    let mut knowledge = Knowledge::load(&[]).unwrap();
    for _ in 0..ROUNDS {
        let mut choices: Vec<Choice> = Vec::new();
        for scene in labelled_scenes(FITTED_HALF) {
            let (script, reading) = read(&scene, &knowledge);
            for open in reading.open_addresses(&script, &knowledge) {
                let answer = &scene.answers[open.line - 1];
                choices.push(open.listeners.into_iter().map(|(name, signs)| (signs, answer.contains(&name))).collect());
            }
        }
        choices.retain(|choice| choice.len() > 1 && choice.iter().any(|(_, is_right)| *is_right));
        let weights = fit(&choices);
        let row = |sign: &AddressSign| format!("        (sign: {sign}, weight: {:.2}),\n", weights.get(*sign));
        let rows: String = AddressSign::VARIANTS.iter().map(row).collect();
        let heading = "// What each sign counts for in choosing a line's addressee, in log odds. training/README.md tells how they are fitted.";
        sandbox.write(
            "lore/addressing.ron",
            format!("{heading}\n(\n    format: 1,\n    addressing: [\n{rows}    ],\n)\n"),
        );
        knowledge = Knowledge::load(&[sandbox.path("lore")]).unwrap();
    }
    std::fs::write(project("knowledge/addressing.ron"), sandbox.read("lore/addressing.ron")).unwrap();
    println!(
        "{:.3} fitted, {:.3} held out",
        share_right(FITTED_HALF, &knowledge),
        share_right(HELD_OUT_HALF, &knowledge)
    );
}
