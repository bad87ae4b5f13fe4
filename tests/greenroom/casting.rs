//! Characters get faces and voices that fit, last, and differ.

use crate::support::{KNOWLEDGE, SPAT, Sandbox, play, production};
use greenroom::internal::{
    Ancestry, Audition, Glasses, Hair, Kin, Options, Production, Reading, Sex, VoiceEngine, cast_voices,
};
use std::collections::BTreeSet;

#[test]
fn forty_characters_are_forty_people() {
    let take = play(&(0..40).map(|number| format!("EXTRA {number}\nHello.\n\n")).collect::<String>());
    assert_eq!(take.cast.iter().map(|performer| format!("{:?}", performer.look)).collect::<BTreeSet<_>>().len(), 40);
    assert!(take.cast[..8].iter().map(|performer| &performer.actor).collect::<BTreeSet<_>>().len() == 8);
}

#[test]
fn a_look_follows_the_introduction_and_the_pronouns() {
    let take = play(
        "INT. HALL - DAY\n\nQUILL (70s, bald, in glasses) coughs. He waits.\n\nZEPH, a girl of 8, skips in.\n\nQUILL\nHello.\n\nZEPH\nHello.\n",
    );
    let [old, young] = [0, 1].map(|index| &take.cast[index].look);
    assert_eq!((old.sex, old.age, old.hair), (Some(Sex::Male), Some(75.0), Some(Hair::Bald)));
    assert_ne!(old.glasses, Some(Glasses::Without));
    assert_eq!((young.sex, young.age), (Some(Sex::Female), Some(8.0)));
    for (group, sex) in [("Both women", Sex::Female), ("The men", Sex::Male)] {
        let take = play(&format!("QUILL\nHello.\n\nZEPH\nHello.\n\n{group} wait.\n"));
        assert!(take.cast.iter().all(|performer| performer.look.sex == Some(sex)));
    }
}

#[test]
fn casting_is_the_same_at_every_seed_and_after_new_lines() {
    let cast = |text: &str, seed| {
        let mut production =
            Production::from_text("a.fountain", text, Options { seed: Some(seed), ..Sandbox::new().options() })
                .unwrap();
        format!("{:?}", &production.take().unwrap().cast[..2])
    };
    assert_eq!(cast(SPAT, 0), cast(&format!("{SPAT}\nCLEO\nHello.\n"), 9));
}

#[test]
fn voices_fit_age_and_sex_and_differ_within_a_scene() {
    let roles = [
        (Sex::Female, 30.0),
        (Sex::Female, 31.0),
        (Sex::Female, 32.0),
        (Sex::Male, 40.0),
        (Sex::Male, 41.0),
        (Sex::Male, 8.0),
    ];
    let names = ["A", "B", "C", "D", "E", "F"];
    let audition = |(name, (sex, age))| Audition { sex, age, is_narrator: false, ..Audition::narrator(name, "en", 1) };
    for engine in [VoiceEngine::Piper, VoiceEngine::Espeak] {
        let cast = cast_voices(&names.into_iter().zip(roles).map(audition).collect::<Vec<_>>(), engine, &KNOWLEDGE);
        let sex =
            |name: &str| KNOWLEDGE.voices.iter().find(|stock| stock.name.ends_with(&cast[name].name)).unwrap().sex;
        assert_eq!(cast.values().map(|voice| format!("{voice:?}")).collect::<BTreeSet<_>>().len(), 6);
        assert_eq!((sex("A"), sex("D")), (Sex::Female, Sex::Male));
        assert!(cast["F"].manner.pitch > 2.0);
    }
}

fn read(action: &str, dialogue: &str) -> std::sync::Arc<Reading> {
    production("a.fountain", &format!("INT. HALL - DAY\n\n!{action}\n\n{dialogue}\n")).reading
}

#[test]
fn pronouns_outweigh_a_first_name_unless_they_may_be_anothers() {
    let sex = |action: &str| read(action, "MAX\nWell.\n\nADA\nWell.").part("MAX").unwrap().sex;
    for action in ["MAX (30) comes in. She waits.", "Ada waits. Max pours herself a gin.", "MAX ties her hair."] {
        assert_eq!(sex(action), Sex::Female, "{action}");
    }
    for action in ["Ada waits. Max takes her hand.", "Max hugs her.", "Max sees a waitress. She yawns."] {
        assert_eq!(sex(action), Sex::Male, "{action}");
    }
    assert_eq!(read("Rain.", "MAX\n(to herself)\nWell.").part("MAX").unwrap().sex, Sex::Female);
}

#[test]
fn a_full_name_in_the_action_is_the_one_who_speaks() {
    let reading = read("DR. AMARA OYELARAN (50s) waits. TOM SCREAMS.", "AMARA\nWell.\n\nTOM\nWell.\n\nCY\nOyelaran!");
    let amara = reading.part("AMARA").unwrap();
    assert_eq!((amara.sex, amara.age, amara.titles.contains("doctor")), (Sex::Female, 55.0, true));
    assert_eq!(reading.lines().last().unwrap().1.targets, ["AMARA"]);
    let by_surname = read("SGT. RUTH KOVAC, 41, waits.", "KOVAC\nWell.");
    assert_eq!((by_surname.cast[0].sex, by_surname.cast[0].age), (Sex::Female, 41.0));
}

#[test]
fn kinship_is_possible_by_age_and_sex() {
    let parents = |action: &str, dialogue: &str, child: &str| {
        let relations = read(action, dialogue).part(child).unwrap().relations.clone();
        relations
            .into_iter()
            .filter(|(_, relation)| relation.kin == Kin::Parent)
            .map(|(name, _)| name)
            .collect::<Vec<_>>()
    };
    let family = "TOM (35), ADA (34) and LILY (6) wait.";
    assert_eq!(parents(family, "TOM\nWell.\n\nADA\nWell.\n\nLILY\nDaddy!", "LILY"), ["TOM"]);
    assert!(parents(family, "LILY\nWell.\n\nTOM\nDad, are you there?", "TOM").is_empty());
    assert!(parents("TOM (35) and BEN (38) wait.", "BEN\nWell.\n\nTOM\nYes, Dad.", "TOM").is_empty());
    assert!(parents("TOM (20) and BEN (70), a priest.", "BEN\nWell, my son.\n\nTOM\nYes, Father.", "TOM").is_empty());
    assert!(parents("TOM (9) and his grandmother ADA.", "ADA\nWell.\n\nTOM\nYes.", "TOM").is_empty());
    let guessed = read("TOM (45) waits.", "ADA\nWell.\n\nTOM\nYes, Mum.");
    assert!(guessed.part("ADA").unwrap().age > 60.0);
}

#[test]
fn a_child_takes_after_both_parents_and_a_stepchild_after_neither() {
    let looks = |child: &str| {
        let action = format!("ADA (40, Korean) and her {child} LILY (9) wait. TOM (41, Nigerian), Lily's father, too.");
        let reading = read(&action, "ADA\nWell.\n\nTOM\nWell.\n\nLILY\nWell.");
        reading.part("LILY").unwrap().look.ancestry.clone().unwrap()
    };
    assert_eq!([Ancestry::Asian, Ancestry::African].map(|kind| looks("daughter").get(kind)), [0.5, 0.5]);
    assert_eq!(looks("stepdaughter").get(Ancestry::Asian), 0.0);
}

#[test]
fn somebody_who_is_introduced_and_never_speaks_has_a_part_of_their_own() {
    let action = "CAPTAIN EDMUND LYLE (34) waits. TWO GUARDS (20s) watch. A CLICK. BRUNO (40), huge, shuts the door.";
    let production = production("a.fountain", &format!("INT. OFFICE - DAY\n\n{action}\n\nLYLE\nThank you.\n"));
    let cast: Vec<&str> = production.reading.cast.iter().map(|part| part.name.as_str()).collect();
    assert_eq!(cast, ["LYLE", "BRUNO"]);
    let deeds = production.reading.deeds(&KNOWLEDGE);
    assert!(deeds.iter().any(|deed| deed.actor == "BRUNO" && deed.does == "shut_door"), "{deeds:?}");
}

#[test]
fn a_scene_that_keeps_saying_she_has_a_woman_in_it() {
    for (first, second, sex) in [("his", "She", Sex::Female), ("her", "He", Sex::Male)] {
        let action = format!("QUILL (40) rubs {first} neck.\n\nZEPH (30) enters.");
        let later = format!("{second} sits. {second} sighs.");
        let take = play(&format!("INT. HALL - DAY\n\n{action}\n\nZEPH\nHello.\n\nQUILL\nHello.\n\n{later}\n"));
        assert_eq!(take.performer("ZEPH").unwrap().look.sex, Some(sex));
    }
}
