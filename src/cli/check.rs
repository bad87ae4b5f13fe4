//! `check`: how a script was read. A question mark follows whatever was guessed.

use crate::production::Production;
use crate::reading::{Age, CastMember, Deed, Happening, Moment, Reading, SceneReading};
use crate::take::LineRead;
use crate::vocabulary::{Circumstances, Sex, counted, spaced};
use anyhow::Result;

fn scenes(production: &Production) -> impl Iterator<Item = &SceneReading> {
    production.reading.scenes.iter().filter(|scene| production.options.scene.is_none_or(|only| only == scene.number))
}

#[derive(serde::Serialize)]
struct CastRow<'a> {
    name: &'a str,
    sex: Sex,
    age: u32,
    scenes: Vec<usize>,
}

/// One for each age at which the character appears, in the script's order.
fn cast_rows<'a>(part: &'a CastMember, reading: &Reading) -> Vec<CastRow<'a>> {
    let row = |age: &Age| CastRow {
        name: &part.name,
        sex: part.sex,
        age: age.years.round() as u32,
        scenes: reading.scenes_at(part, age),
    };
    let mut rows: Vec<CastRow> = part.ages.iter().map(row).filter(|row| !row.scenes.is_empty()).collect();
    rows.sort_by_key(|row| row.scenes[0]);
    if rows.is_empty() { vec![row(&part.ages[0])] } else { rows }
}

fn ages(part: &CastMember, reading: &Reading) -> String {
    let is_written = |row: &CastRow| part.written.look.age.is_some_and(|years| years.round() as u32 == row.age);
    let age = |row: &CastRow| marked(row.age, is_written(row));
    match &cast_rows(part, reading)[..] {
        [only] => age(only),
        rows => {
            let from_scene = rows.iter().map(|row| format!("{} from scene {}", age(row), row.scenes[0]));
            from_scene.collect::<Vec<_>>().join(" and ")
        }
    }
}

pub fn json(production: &Production) -> Result<String> {
    #[derive(serde::Serialize)]
    struct Checked<'a> {
        scenes: usize,
        characters: Vec<&'a String>,
        cast: Vec<CastRow<'a>>,
        warnings: Vec<String>,
        lines: Vec<LineRead>,
        deeds: Vec<Deed>,
        unplayed: Vec<Unplayed<'a>>,
        sets: Vec<SetRow<'a>>,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        choices: &'a [crate::script::Choice],
    }
    #[derive(serde::Serialize)]
    struct SetRow<'a> {
        scene: usize,
        heading: &'a str,
        kind: &'a str,
        /// False if nothing in the script says what kind of place it is.
        named: bool,
    }
    #[derive(serde::Serialize)]
    struct Unplayed<'a> {
        scene: usize,
        text: &'a str,
    }
    let reading = &production.reading;
    let mut deeds = reading.deeds(&production.knowledge);
    deeds.retain(|deed| production.options.scene.is_none_or(|only| only == deed.scene));
    let checked = Checked {
        scenes: reading.scenes.len(),
        choices: production.script.form.choices(),
        characters: reading.cast.iter().map(|part| &part.name).collect(),
        cast: reading.cast.iter().flat_map(|part| cast_rows(part, reading)).collect(),
        warnings: reading
            .warnings
            .iter()
            .map(|warning| warning.brief())
            .chain(production.direction_warnings())
            .collect(),
        lines: scenes(production)
            .flat_map(|scene| scene.moments.iter().filter_map(|moment| LineRead::of(scene.number, moment)))
            .collect(),
        deeds,
        sets: scenes(production)
            .map(|scene| SetRow {
                scene: scene.number,
                heading: &scene.heading,
                kind: &scene.room(&production.knowledge).name,
                named: scene.locale.room.is_some(),
            })
            .collect(),
        unplayed: scenes(production)
            .flat_map(|scene| scene.unplayed.iter().map(|text| Unplayed { scene: scene.number, text }))
            .collect(),
    };
    Ok(serde_json::to_string_pretty(&checked)? + "\n")
}

fn marked(value: impl ToString, written: bool) -> String {
    value.to_string() + if written { "" } else { "?" }
}

pub fn report(production: &Production) -> String {
    let script = &production.script;
    let reading = &production.reading;
    for warning in &reading.warnings {
        eprintln!("{}", warning.as_warning());
    }
    let about_direction = production.direction_warnings();
    for message in &about_direction {
        crate::storage::warn(message);
    }
    let counts = [
        counted(reading.scenes.len(), "scene"),
        counted(reading.lines().count(), "line"),
        counted(reading.cast.len(), "character"),
        counted(reading.warnings.len() + about_direction.len(), "warning"),
    ]
    .join(", ");
    let unplayed: usize = reading.scenes.iter().map(|scene| scene.unplayed.len()).sum();
    let counts =
        if unplayed == 0 { counts } else { format!("{counts}, {} of action not played", counted(unplayed, "piece")) };
    let mut lines =
        vec![format!("{}: {counts}. A ? marks what the {} reader guessed.\n", script.title, production.reader_kind())];
    for part in &reading.cast {
        let written = &part.written;
        let kin = part.relations.iter().map(|(other, relation)| format!("; {other} is their {}", relation.kin));
        let sex = marked(part.sex, written.look.sex.is_some());
        let age = ages(part, reading);
        lines.push(format!(
            "  {}: {sex}, {age}, played by {}{}",
            part.name,
            marked(&part.actor, written.actor.is_some()),
            kin.collect::<String>()
        ));
    }
    for scene in scenes(production) {
        let written = script.scenes[scene.number - 1].analysis;
        let Circumstances { theme, place, time, .. } = scene.circumstances;
        let record = [
            marked(theme, written.theme.is_some()),
            marked(place, written.place.is_some()),
            marked(time, written.time.is_some()),
        ];
        lines.push(format!("\nScene {}  {}  ({})", scene.number, scene.heading, record.join(", ")));
        lines.push(format!(
            "  set: {}",
            marked(spaced(&scene.room(&production.knowledge).name), scene.locale.room.is_some())
        ));
        lines.extend(scene.aims.iter().map(|(name, aim)| {
            format!("  {name} wants to {}", marked(&production.knowledge.objectives[aim.objective].name, aim.written))
        }));
        lines.extend((!scene.props.is_empty()).then(|| {
            format!(
                "  on the set: {}",
                scene.props.iter().map(|prop| spaced(&prop.object)).collect::<Vec<_>>().join(", ")
            )
        }));
        lines.extend(scene.moments.iter().map(describe));
        lines.extend(scene.unplayed.iter().map(|text| format!("  not played: {text}")));
    }
    lines.join("\n") + "\n"
}

fn describe(moment: &Moment) -> String {
    let agents = moment.agents.join(" and ");
    let targets = moment.targets.join(" and ");
    let played = match &moment.kind {
        Happening::Line(line) => {
            let notes = &line.speech.notes;
            let acts =
                moment.acts.ranked().iter().map(|(act, weight)| format!("{act} {weight:.2}")).collect::<Vec<_>>();
            let to = marked(if targets.is_empty() { "nobody" } else { &targets }, !notes.to.is_empty());
            let subtext = line
                .subtext
                .iter()
                .filter_map(|subtext| subtext.acts.strongest())
                .map(|(act, _)| format!(", meaning {act}"))
                .collect::<String>();
            let reading = format!(
                "{}; tone {}{subtext}{}",
                marked(acts.join(", "), !notes.acts.is_empty()),
                marked(line.tone, notes.tone.is_some()),
                if notes.lie { ", a lie" } else { "" }
            );
            return format!("{:>5}  {agents} to {to}: {}\n         {reading}", line.speech.number, moment.text);
        }
        Happening::Event(event) => format!("{}: {event}", moment.object.as_deref().unwrap_or_default()),
        Happening::Enter => format!("{agents}: enter"),
        Happening::Exit => format!("{agents}: leave"),
        Happening::Deed if agents.is_empty() => "a silence".to_owned(),
        Happening::Deed => {
            let deed = moment
                .meaning
                .does
                .clone()
                .or(moment.meaning.looks.map(|sight| format!("look {sight}")))
                .unwrap_or("react".to_owned());
            let object = moment.object.as_ref().map(|object| format!(" ({object})")).unwrap_or_default();
            let to = if deed == "give" && !targets.is_empty() { format!(" to {targets}") } else { String::new() };
            format!("{agents}: {}{object}{to}", spaced(deed))
        }
    };
    format!("       ({})  {played}", moment.text)
}
