//! Who gets which voice. None of this needs Kokoro's model.

use crate::support::{KNOWLEDGE, Sandbox, assert_says, production};
use greenroom::internal::{
    Audition, CastVoice, Chance, Sex, Trait, VoiceEngine, cast_ageing_voices, cast_voices, kokoro_styles,
};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

fn role(name: &str, sex: Sex, age: f32) -> Audition<'_> {
    Audition { sex, age, lines: 10, is_narrator: false, ..Audition::narrator(name, "en", 1) }
}

fn cast(roles: &[Audition]) -> BTreeMap<String, CastVoice> {
    cast_voices(roles, VoiceEngine::Kokoro, &KNOWLEDGE)
}

fn alone(role: Audition) -> CastVoice {
    cast(&[role]).into_values().next().unwrap()
}

fn names() -> Vec<String> {
    (0..48).map(|number| format!("PART {number}")).collect()
}

/// A few leads who are in many scenes, and many small parts.
fn feature(names: &[String]) -> Vec<Audition<'_>> {
    let mut chance = Chance::new(1, &["feature"]);
    let mut roles = Vec::new();
    for (rank, name) in names.iter().enumerate() {
        let sex = if chance.happens(0.6) { Sex::Male } else { Sex::Female };
        let age = chance.between(18.0, 75.0).round();
        let scenes = (0..=60 / (rank + 1)).map(|_| chance.between(1.0, 60.0) as usize).collect();
        roles.push(Audition { lines: 300 / (rank + 1), scenes, ..role(name, sex, age) });
    }
    roles
}

/// By the measured places of their styles.
fn distance(a: &CastVoice, b: &CastVoice) -> f32 {
    let place = |voice: &CastVoice| {
        let mut sum = vec![0.0; KNOWLEDGE.timbres[0].place.len()];
        for term in voice.name.split('+') {
            let (name, share) = term.split_once('*').unwrap_or((term, "1"));
            let timbre = KNOWLEDGE.timbres.iter().find(|timbre| timbre.voice.ends_with(name)).unwrap();
            sum.iter_mut().zip(&timbre.place).for_each(|(sum, at)| *sum += at * share.parse::<f32>().unwrap());
        }
        sum
    };
    place(a).iter().zip(place(b)).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
}

#[test]
fn each_of_a_features_parts_has_a_voice_of_its_own_and_those_who_meet_are_furthest_apart() {
    let names = names();
    let roles = feature(&names);
    let voices = cast(&roles);
    let throats: BTreeSet<_> = voices.values().map(|voice| (&voice.name, voice.manner.formants.to_bits())).collect();
    assert_eq!(throats.len(), 48);
    assert!(voices.values().any(|voice| voice.name.contains('+')));
    let mut distances = [Vec::new(), Vec::new()];
    for (index, role) in roles.iter().enumerate() {
        let voice = &voices[role.name];
        let letter = if role.sex == Sex::Male { "m_" } else { "f_" };
        assert!(voice.name.split('+').all(|style| style[1..].starts_with(letter)), "{voice:?}");
        for other in roles[..index].iter().filter(|other| other.sex == role.sex) {
            distances[usize::from(other.scenes.is_disjoint(&role.scenes))].push(distance(voice, &voices[other.name]));
        }
    }
    let [meeting, apart] = distances.map(|all| all.iter().sum::<f32>() / all.len() as f32);
    assert!(meeting > apart * 1.05, "{meeting} {apart}");
}

#[test]
fn a_narrator_has_a_clean_voice_however_large_the_cast_and_nobody_is_given_the_whispering_one() {
    let names = names();
    let mut roles = feature(&names);
    roles.push(Audition::narrator("the narrator", "en", 60));
    let voices = cast(&roles);
    assert!(voices.values().all(|voice| !voice.name.contains("af_nicole")));
    let narrator = &voices["the narrator"];
    let styles =
        KNOWLEDGE.voices.iter().filter(|stock| narrator.name.contains(stock.name.trim_start_matches("kokoro:")));
    assert!(styles.map(|stock| stock.quality).fold(1.0, f32::min) >= 0.6, "{narrator:?}");
    assert_eq!(voices.values().filter(|voice| *voice == narrator).count(), 1);
}

#[test]
fn a_small_edit_recasts_hardly_anybody() {
    let names = names();
    let roles = feature(&names);
    let before = cast(&roles);
    let changed = |roles: &[Audition]| {
        cast(roles).iter().filter(|(name, voice)| before.get(*name).is_some_and(|old| old != *voice)).count()
    };
    assert_eq!(changed(&roles.iter().rev().cloned().collect::<Vec<_>>()), 0, "scenes are moved about");
    let with_porter = [vec![Audition { lines: 2, ..role("A PORTER", Sex::Male, 40.0) }], roles.clone()].concat();
    assert_eq!(changed(&with_porter), 0, "a small part is added");
    let mut total = 0;
    for index in (0..48).step_by(4) {
        let mut edited = roles.clone();
        edited[index].lines += 1;
        edited[index].scenes.insert(7);
        total += changed(&edited);
    }
    assert!(total <= 24, "twelve parts each gain a line in another scene, and {total} voices change");
}

#[test]
fn age_temperament_accent_and_language_decide_the_voice() {
    let child = alone(role("A", Sex::Male, 7.0));
    assert!(child.name[1..].starts_with("f_") && child.manner.pitch > 2.0 && child.manner.formants > 2.0, "{child:?}");
    let old = alone(role("A", Sex::Male, 84.0));
    assert!(old.manner.rate < -0.05 && old.manner.tremor > 0.2, "{old:?}");
    assert_eq!(alone(role("A", Sex::Male, 35.0)).manner.tremor, 0.0);

    let with = |level| {
        alone(Audition {
            temperament: [(Trait::Extraversion, level)].into_iter().collect(),
            ..role("A", Sex::Female, 35.0)
        })
    };
    assert!(with(1.0).manner.range > with(0.0).manner.range + 0.2);

    for (accent, style) in [("british", "bm_"), ("indian", "hm_"), ("french", "ff_siwis")] {
        let voice = alone(Audition { accent: Some(accent), ..role("A", Sex::Male, 40.0) });
        assert!(voice.name.contains(style) && voice.name[1..].starts_with("m_") && voice.language == "en", "{voice:?}");
    }
    for (language, letter) in [("es", "e"), ("fr", "f"), ("it", "i"), ("pt-br", "p"), ("hi", "h")] {
        let roles = ["A", "B", "C", "D"].into_iter().zip([Sex::Female, Sex::Male].into_iter().cycle());
        let voices = cast(&roles.map(|(name, sex)| Audition { language, ..role(name, sex, 35.0) }).collect::<Vec<_>>());
        assert_eq!(voices.values().map(|voice| format!("{voice:?}")).collect::<BTreeSet<_>>().len(), 4);
        for voice in voices.values() {
            assert_eq!(voice.engine, VoiceEngine::Kokoro);
            assert!(voice.name.split('+').any(|style| style.starts_with(letter)), "{voice:?}");
        }
    }
    assert_eq!(alone(Audition { language: "de", ..role("A", Sex::Male, 40.0) }).engine, VoiceEngine::Espeak);
}

#[test]
fn a_boy_takes_after_the_man_and_the_old_man_keeps_his_voice() {
    let ages = [40.0, 9.0, 80.0].map(|age| role("PIP", Sex::Male, age)).to_vec();
    let voices = cast_ageing_voices(&[ages], VoiceEngine::Kokoro, &KNOWLEDGE);
    let [man, boy, old] = &voices["PIP"][..] else { panic!() };
    assert!(boy.name.contains(&man.name) && boy.manner.pitch > 3.0, "{boy:?} {man:?}");
    assert!(old.name == man.name && old.manner.tremor > 0.2 && old.manner.rate < man.manner.rate);
}

#[test]
fn a_named_voice_is_kept_from_the_others_and_pipers_names_still_work() {
    let free = alone(role("B", Sex::Female, 30.0));
    for name in [format!("kokoro:{}", free.name), free.name.clone()] {
        let voices =
            cast(&[role("B", Sex::Female, 30.0), Audition { named: Some(name), ..role("A", Sex::Female, 30.0) }]);
        assert!(voices["A"].name == free.name && voices["B"].name != free.name);
    }
    let piper = alone(Audition { named: Some("en_US-john-medium".into()), ..role("A", Sex::Male, 30.0) });
    assert_eq!(piper.engine, VoiceEngine::Piper);
}

#[test]
fn an_accent_is_read_from_a_description_and_not_from_a_thing() {
    let accent = |action: &str, speech: &str| {
        let reading = production("a.fountain", &format!("INT. HALL - DAY\n\n!{action}\n\n{speech}\nWell.\n")).reading;
        reading.cast[0].accent.clone().unwrap_or_default()
    };
    for (action, speech, wanted) in [
        ("MAX (40s, Scottish) waits.", "MAX", "british"),
        ("MAX, a tall Frenchman, waits.", "MAX", "french"),
        ("MAX, an Indian doctor, waits.", "MAX", "indian"),
        ("An Italian waiter, MAX, comes in.", "MAX", "italian"),
        ("MAX waits. Max speaks with a thick Cockney accent.", "MAX", "british"),
        ("MAX waits.", "MAX\n(Texan drawl)", "american"),
        ("Rain.", "SPANISH SAILOR", "spanish"),
        ("MAX, in an Italian suit, opens the French doors.", "MAX", ""),
        ("MAX, an English teacher, waits.", "MAX", ""),
        ("MAX waits with her French husband.", "MAX", ""),
        ("MAX swears in French.", "MAX\n(in a fake French accent)", ""),
        ("Rain.", "MRS. FRENCH", ""),
    ] {
        assert_eq!(accent(action, speech), wanted, "{action} {speech}");
    }
}

#[test]
fn voices_lists_the_stock_and_every_style_in_it_exists_and_is_measured() {
    let sandbox = Sandbox::new();
    assert_says(sandbox.run("voices"), &["kokoro:af_heart", "british", "en_US-john-medium", "espeak:f3"]);
    let listed: Vec<Value> = serde_json::from_str(&sandbox.run("voices --json")).unwrap();
    let kokoros: Vec<&Value> = listed.iter().filter(|voice| voice["engine"] == "kokoro").collect();
    assert_eq!(kokoros.iter().filter(|voice| voice["language"] == "en").count(), 28);
    for voice in kokoros {
        let style = voice["name"].as_str().unwrap().strip_prefix("kokoro:").unwrap();
        assert!(kokoro_styles().into_iter().any(|known| known == style), "{style}");
        assert!(voice["hertz"].as_f64().is_some_and(|hertz| (60.0..330.0).contains(&hertz)), "{voice}");
    }
}

#[test]
fn naming_one_parts_voice_changes_only_whoever_had_it() {
    let names = names();
    let mut roles: Vec<_> = names[..6].iter().map(|name| role(name, Sex::Male, 50.0)).collect();
    let before = cast(&roles);
    roles[0].named = Some(before["PART 3"].name.clone());
    let after = cast(&roles);
    let changed: Vec<&String> = names[..6].iter().filter(|name| before[*name] != after[*name]).collect();
    assert_eq!(changed, ["PART 0", "PART 3"]);
    assert_eq!(after.values().map(|voice| &voice.name).collect::<BTreeSet<_>>().len(), 6);
}
