//! Sheets of barks, `batch`, line IDs and the cast file.

use crate::support::{SPAT, Sandbox, assert_says, succeeds};
use greenroom::internal::Script;
use serde_json::{Value, json};
use std::io::Write;
use std::path::Path;

const PLAIN: &str = "--voice none --reader keywords";
pub const SHEET: &str = "id,speaker,text,tone\nhalt,Guard,\"Halt, or I'll run you through!\",anger\nidle,Guard,Nice weather.,\nbuy,Pedlar,Café au lait?,joy\n";

fn rows(name: &str, bytes: &[u8]) -> Vec<(Option<String>, String, String)> {
    let script = Script::decode(Path::new(name), bytes).unwrap();
    assert!(
        script.warnings.is_empty(),
        "{name}: {:?}",
        script.warnings.iter().map(|it| it.brief()).collect::<Vec<_>>()
    );
    script.speeches().map(|(_, speech)| (speech.notes.id.clone(), speech.speaker.clone(), speech.text())).collect()
}

/// Each sheet is rows of cells, parted by `|`, from B3 on. Its name is I, II or III.
pub fn workbook(sheets: &[&[&str]], merged: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let mut add = |name: &str, text: String| {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    };
    let each = |make: &dyn Fn(usize) -> String| (1..=sheets.len()).map(make).collect::<String>();
    let office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    add(
        "_rels/.rels",
        format!(
            r#"<Relationships><Relationship Id="r" Type="{office}/officeDocument" Target="xl/workbook.xml"/></Relationships>"#
        ),
    );
    add(
        "xl/workbook.xml",
        format!(
            r#"<workbook xmlns:r="{office}"><sheets>{}</sheets></workbook>"#,
            each(&|n| format!(r#"<sheet name="{}" sheetId="{n}" r:id="r{n}"/>"#, "I".repeat(n)))
        ),
    );
    add(
        "xl/_rels/workbook.xml.rels",
        format!(
            "<Relationships>{}</Relationships>",
            each(&|n| format!(
                r#"<Relationship Id="r{n}" Type="{office}/worksheet" Target="worksheets/sheet{n}.xml"/>"#
            ))
        ),
    );
    for (sheet, number) in sheets.iter().zip(1..) {
        let cell = |row: usize, (text, column): (&str, char)| {
            format!(r#"<c r="{column}{row}" t="inlineStr"><is><t>{text}</t></is></c>"#)
        };
        let row = |(cells, row): (&&str, usize)| {
            format!(
                r#"<row r="{row}">{}</row>"#,
                cells.split('|').zip('B'..).map(|it| cell(row, it)).collect::<String>()
            )
        };
        add(
            &format!("xl/worksheets/sheet{number}.xml"),
            format!(
                r#"<worksheet><sheetData>{}</sheetData><mergeCells><mergeCell ref="{merged}"/></mergeCells></worksheet>"#,
                sheet.iter().zip(3..).map(row).collect::<String>()
            ),
        );
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_sheet_reads_alike_however_it_was_saved() {
    let clean = rows("a.csv", SHEET.as_bytes());
    assert_eq!(clean[0], (Some("halt".to_owned()), "GUARD".to_owned(), "Halt, or I'll run you through!".to_owned()));
    let with = |separator: &str| {
        [
            "Barks for the gate",
            "",
            "Emotion|LINE ID|Character|Dialogue",
            "angry|halt|guard|Halt, or I'll run you through!",
            "|||",
            "Idling|||",
            "|idle|GUARD|<i>Nice</i> weather.",
            "|buy| Pedlar |Café au lait?",
        ]
        .join("\r\n")
        .replace('|', separator)
    };
    let utf16: Vec<u8> = format!("\u{feff}{}", with("\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let western = encoding_rs::WINDOWS_1252.encode(&format!("sep=;\r\n{}", with(";"))).0.into_owned();
    let book = workbook(
        &[
            &["Read me", "Ask Sam|about it"],
            &["ID|Speaker|Text", "halt|Guard|Halt, or I'll run you through!", "idle|Guard|Nice weather."],
            &["Text|NPC|Key", "Café au lait?|Pedlar|buy"],
        ],
        "H1:H1",
    );
    for (name, bytes) in [
        ("a.csv", with(",").into_bytes()),
        ("a.CSV", with("|").into_bytes()),
        ("a.tsv", utf16),
        ("a.csv", with("|").replace("GUARD|", "GUARD:|").replace("I'll run", "I&#39;ll&nbsp;run").into_bytes()),
        ("a.csv", with(";").replace("LINE ID;Character;Dialogue", "Identifiant;Personnage;Réplique").into_bytes()),
        ("a.tsv", with("\t").replace("LINE ID\tCharacter\tDialogue", "ボイスID\tキャラ名\tセリフ").into_bytes()),
        ("a.csv", western),
        ("a.xlsx", book),
    ] {
        assert_eq!(rows(name, &bytes), clean, "{name}");
    }
}

#[test]
fn the_exports_of_engines_and_the_habits_of_studios_are_read() {
    let sheets = [
        "Nr.;Sprecher;Text\na1;Ada;Come and play.\n",
        "---,Speaker,SubtitleText,BarkTag\na1,Ada,\"NSLOCTEXT(\"\"Barks\"\", \"\"a1\"\", \"\"Come and play.\"\")\",x\n",
        "Key,Id,Speaker,English(en),French(fr)\na1,4821,Ada,<size=130%>Come</size> and play.,Viens.\n",
        "id\tnpc_id\tbark_text\na1\tada\t[wave amp=20]Come and[/wave]<br>[sighs] play.\n",
        "tag,Actor,Menu Text,Dialogue Text\na1,Ada,Invite,Come and play.\ntag,Actor,Menu Text,Dialogue Text\n",
    ];
    let wanted = [(Some("a1".to_owned()), "ADA".to_owned(), "Come and play.".to_owned())];
    for sheet in sheets {
        assert_eq!(rows("a.csv", sheet.as_bytes()), wanted, "{sheet}");
    }
}

#[test]
fn a_workbook_names_a_speaker_in_a_merged_cell_or_on_a_sheets_tab() {
    let speakers = |book: Vec<u8>| rows("a.xlsx", &book).into_iter().map(|(_, speaker, _)| speaker).collect::<Vec<_>>();
    assert_eq!(speakers(workbook(&[&["Who|Line", "Ada|One.", "|Two.", "Ben|Three."]], "B4:B5")), ["ADA", "ADA", "BEN"]);
    assert_eq!(speakers(workbook(&[&["ID|Line", "a|One."], &["ID|Line", "b|Two."]], "H1:H1")), ["I", "II"]);
}

#[test]
fn a_sheet_that_cannot_be_read_says_why() {
    let faults = [
        ("a.csv", "halt,Guard,Halt!\n", "no header"),
        ("a.csv", "id,speaker,text\na,Guard,One\nA,Guard,Two\n", "duplicate of that on line 2"),
        ("a.csv", "id,speaker,text\na,,One\n", "no speaker"),
        ("a.csv", "id,speaker,text,tone\na,Guard,One, two,anger\n", "more cells"),
        ("a.csv", "id,speaker,text\na,Guard,\"One\nb,Guard,Two\n", "never closed"),
        ("a.xlsx", "id,speaker,text", "Excel"),
        ("a.ink", "Hello.\n* [Go] -> END\n", "Ink"),
    ];
    for (name, text, cause) in faults {
        assert_says(format!("{:#}", Script::decode(Path::new(name), text.as_bytes()).unwrap_err()), &[cause]);
    }
}

fn manifest(sandbox: &Sandbox, folder: &str) -> Value {
    serde_json::from_str(&sandbox.read(&format!("{folder}/manifest.json"))).unwrap()
}

#[test]
fn a_batch_has_files_that_fit_each_other_and_redoes_only_what_changed() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", SHEET);
    let batch = || sandbox.run("batch a.csv -o out --voice espeak --reader keywords");
    assert_says(batch(), &["3 lines made"]);
    let listed = manifest(&sandbox, "out");
    let halt = &listed["lines"][0];
    assert_eq!(
        (&halt["id"], &halt["display"], &halt["model"]),
        (&json!("halt"), &json!("anger"), &json!("models/GUARD.glb"))
    );
    let seconds = halt["duration"].as_f64().unwrap();
    let samples: Vec<i16> = hound::WavReader::open(sandbox.path("out/halt.wav")).unwrap().samples().flatten().collect();
    assert!((samples.len() as f64 / 22_050.0 - seconds).abs() < 0.01);
    assert!(samples.iter().position(|sample| sample.abs() > 150).unwrap() < 22_050 / 4);
    assert!(samples.iter().rev().position(|sample| sample.abs() > 150).unwrap() < 22_050 / 3);
    let curves = sandbox.read("out/halt.csv");
    assert!(((curves.lines().count() - 1) as f64 / 60.0 - seconds).abs() < 0.03);
    let yaws: Vec<f32> = curves.lines().skip(1).map(|row| row.split(',').nth(54).unwrap().parse().unwrap()).collect();
    assert!((yaws.iter().sum::<f32>() / yaws.len() as f32).abs() < 0.15, "it is said to the player");

    let [clip, model] =
        ["out/halt.glb", "out/models/GUARD.glb"].map(|name| gltf::Gltf::from_slice(&sandbox.bytes(name)).unwrap());
    let names = |file: &gltf::Gltf| file.nodes().map(|node| node.name().unwrap().to_owned()).collect::<Vec<_>>();
    assert_eq!(names(&clip), names(&model));
    assert!(clip.images().len() == 0 && sandbox.bytes("out/halt.glb").len() < 600_000);
    assert_says(clip.animations().next().unwrap().extras().as_ref().unwrap().get(), &["markers", "run you through"]);
    let face = model.meshes().flat_map(|mesh| mesh.primitives()).find(|part| part.morph_targets().len() > 40).unwrap();
    assert!(face.morph_targets().all(|target| target.normals().is_some()));

    assert_says(batch(), &["0 lines made, 3 unchanged"]);
    sandbox.write("out/notes.txt", "mine");
    sandbox.write("a.csv", "id,speaker,text,tone\nbuy,Pedlar,Café au lait?,joy\nidle,Guard,Foul weather.,\n");
    assert_says(batch(), &["1 line made, 1 unchanged, 1 removed"]);
    assert!(!sandbox.path("out/halt.wav").exists() && sandbox.path("out/notes.txt").exists());
}

#[test]
fn a_line_owes_nothing_to_its_neighbours_in_a_sheet_or_a_screenplay() {
    let sandbox = Sandbox::new();
    let sheet = |before: &str| format!("id,speaker,text\n{before}calm,Ada,It is Tuesday.\nend,Ben,So it is.\n");
    let scene = |before: &str| {
        format!("INT. HALL - DAY\n\nADA\nWell.\n\nBEN\nWell.\n\n{before}ADA\nIt is Tuesday. [[id: calm]]\n")
    };
    let pairs = [
        ("a.csv", sheet(""), sheet("x,Ada,I hate you all!\n")),
        ("a.fountain", scene(""), scene("BEN\nI hate you, you fool!\n\nADA\nGet out!\n\n")),
    ];
    for (name, plain, after_a_quarrel) in pairs {
        let made = [plain, after_a_quarrel].map(|text| {
            sandbox.write(name, text);
            std::fs::remove_file(sandbox.path("out/calm.csv")).ok();
            sandbox.run(&format!("batch {name} -o out --body bust {PLAIN}"));
            sandbox.read("out/calm.csv")
        });
        assert!(made[0] == made[1], "{name}");
    }
}

#[test]
fn an_id_is_never_a_path_and_no_input_is_written_over() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.csv",
        "id,speaker,text\n../up,Ada,One.\n/tmp/abs,Ada,Two.\nNUL,Ada,Three.\nx/y,Ada,Four.\nx_y,Ada,Five.\n",
    );
    sandbox.run(&format!("batch a.csv -o deep/out --body bust {PLAIN}"));
    assert_eq!(sandbox.list("deep"), ["out"]);
    let listed = manifest(&sandbox, "deep/out");
    let files: std::collections::BTreeSet<&str> =
        listed["lines"].as_array().unwrap().iter().map(|it| it["wav"].as_str().unwrap()).collect();
    assert!(files.len() == 5 && files.contains("x_y.wav") && !files.contains("NUL.wav"));
    assert!(files.iter().all(|file| !file.contains('/') && sandbox.path("deep/out").join(file).is_file()));
    sandbox.write("a.csv", "id,speaker,text\na,Ada,One.\n");
    assert_says(sandbox.refuses(&format!("batch a.csv -o . {PLAIN}")), &["the script itself"]);
    sandbox.write("b.fountain", "ADA\nOne. [[id: a]]\n\nADA\nTwo. [[id: a]]\n");
    assert_says(sandbox.refuses(&format!("batch b.fountain -o out {PLAIN}")), &["duplicate"]);
}

#[test]
fn a_rows_note_directs_it_and_one_that_is_not_understood_is_warned_of() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "id,speaker,text,note\na,Ada,It is Tuesday.,sadly\nb,Ada,It is Monday.,flarp wibble\n");
    let output = sandbox.command(&format!("export a.csv -o - {PLAIN}")).output().unwrap();
    assert_says(crate::support::errors(&output), &["flarp wibble", "not understood"]);
    let take: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&take["lines"][0]["id"], &take["beats"][0]["display"]), (&json!("a"), &json!("sadness")));
}

#[test]
fn a_cast_file_makes_a_character_the_same_in_every_script_of_its_folder() {
    let sandbox = Sandbox::with(SPAT);
    sandbox.write("b.fountain", "INT. BAR - NIGHT\n\nZED\nHello.\n\nADA, 80, a grim nun, enters.\n\nADA\nHello.\n");
    let ada = |script: &str| {
        let take: Value =
            serde_json::from_str(&sandbox.run(&format!("export {script} -o - --voice espeak --reader keywords")))
                .unwrap();
        let part = take["cast"].as_array().unwrap().iter().find(|part| part["name"] == "ADA").unwrap().clone();
        [&part["actor"], &part["look"], &part["voice"]["name"]].map(Value::clone)
    };
    let first = ada("a.fountain");
    assert_ne!(ada("b.fountain"), first);
    sandbox.run("cast a.fountain --actor ada --voice espeak --reader keywords");
    assert_eq!([ada("a.fountain"), ada("b.fountain")], [first.clone(), first]);
}

#[test]
fn a_script_is_piped_in_and_the_turn_to_the_partner_is_taken_out() {
    let sandbox = Sandbox::with(
        "INT. CAR - DAY\n\nADA\nI thought that we might drive down to the coast, if you like.\n\nBEN\nI would like that very much indeed, as you know.\n",
    );
    let mean_yaw = |flags: &str| {
        let mut command = sandbox.command(&format!("export - -o - --format csv --actor ada {PLAIN} {flags}"));
        let curves = succeeds(command.stdin(std::fs::File::open(sandbox.path("a.fountain")).unwrap()));
        let yaws: Vec<f32> =
            curves.lines().skip(1).map(|row| row.split(',').nth(54).unwrap().parse().unwrap()).collect();
        (yaws.iter().sum::<f32>() / yaws.len() as f32).abs()
    };
    assert!(mean_yaw("") > 0.3 && mean_yaw("--head-turn partner") < 0.15);
}

#[test]
fn a_batch_of_one_scene_keeps_the_others_and_spares_a_head_of_the_users() {
    let sandbox =
        Sandbox::with("INT. HALL - DAY\n\nADA\nHello. [[id: one]]\n\nINT. YARD - DAY\n\nBEN\nGoodbye. [[id: two]]\n");
    let batch = format!("batch a.fountain -o out {}", crate::support::PLAIN);
    sandbox.run(&batch);
    sandbox.run(&format!("{batch} --scene 2"));
    assert!(sandbox.path("out/one.wav").is_file() && sandbox.path("out/models/ADA.glb").is_file());
    assert_says(sandbox.read("out/manifest.json"), &["one.wav", "two.wav"]);
    let head = sandbox.bytes("out/models/ADA.glb");
    sandbox.refuses(&format!("{batch} --head ADA=out/models/ADA.glb"));
    assert!(sandbox.bytes("out/models/ADA.glb") == head);
}
