//! Characters get faces and voices that fit, last, and differ.

use crate::support::*;
use greenroom::internal::*;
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
    let audition = |(name, (sex, age))| Audition { name, sex, age, language: "en", named: None, scenes: [1].into() };
    for engine in [VoiceEngine::Piper, VoiceEngine::Espeak] {
        let cast = cast_voices(&names.into_iter().zip(roles).map(audition).collect::<Vec<_>>(), engine, &KNOWLEDGE);
        let sex =
            |name: &str| KNOWLEDGE.voices.iter().find(|stock| stock.name.ends_with(&cast[name].name)).unwrap().sex;
        assert_eq!(cast.values().map(|voice| format!("{voice:?}")).collect::<BTreeSet<_>>().len(), 6);
        assert_eq!((sex("A"), sex("D")), (Sex::Female, Sex::Male));
        assert!(cast["F"].manner.pitch > 2.0);
    }
}
