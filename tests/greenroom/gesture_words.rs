//! Gestures that are written: in action lines, in parentheticals, in notes and in BML.

use crate::action_lines::assert_deeds;
use crate::support::{KNOWLEDGE, PLAIN, SPAT, Sandbox, cues, hear, play, production};
use greenroom::internal::{Channel, Cue, GestureKind, Millis, Motion, Posture, Side, Take};

#[test]
fn writers_put_a_gesture_in_many_ways() {
    assert_deeds(&[
        ("She waves.", "ADA wave"),
        ("Ben waved goodbye.", "BEN wave"),
        ("Ada gives him a little wave.", "ADA wave"),
        ("He points at the door.", "BEN point door"),
        ("Ada folds her arms.", "ADA fold_arms"),
        ("They cross their arms.", "ADA fold_arms, BEN fold_arms"),
        ("Ben rubs the back of his neck.", "BEN rub_neck"),
        ("Ben raises a finger.", "BEN raise_finger"),
        ("She gives him a thumbs-up.", "ADA thumbs_up"),
        ("A thumbs up from Ben.", "BEN thumbs_up"),
        ("Ada glares, hands on hips.", "ADA look_at BEN, ADA hands_on_hips"),
        ("Ada puts her hands on her hips.", "ADA hands_on_hips"),
        ("Hands on hips, Ada nods.", "ADA hands_on_hips, ADA nod"),
        ("Ben salutes smartly.", "BEN salute"),
        ("Ada makes an OK sign.", "ADA sign_okay"),
        ("Ben clutches his chest.", "BEN hand_on_heart"),
        ("Ben clenches his fists.", "BEN clench_fists"),
        ("Ben bangs the table.", "BEN pound_fist"),
        ("Ada covers her ears.", "ADA cover_ears"),
        ("Ada stretches.", "ADA stretch_arms"),
        ("Ada claps.", "ADA clap"),
        ("She buries her face in her hands.", "ADA bury_face"),
        ("Ben holds up three fingers.", "BEN count_three"),
        ("Ben holds up a hand.", "BEN raise_hand"),
        ("He throws up his hands.", "BEN throw_up_hands"),
        ("Ada puts a finger to her lips.", "ADA shush"),
        ("Ada beckons him over.", "ADA beckon"),
        ("Ben points at himself.", "BEN point_at_self"),
        ("Her hand flies to her mouth.", "ADA cover_mouth"),
        ("Ben, scratching his head, sighs.", "BEN scratch_head, BEN sigh"),
        ("Ada waves him away.", "ADA wave_off"),
        ("ADA\n(shrugging)\nWell.", "ADA shrug"),
        ("ADA\n(hands on hips)\nWell.", "ADA hands_on_hips"),
        ("BEN\nWell.\n(rubbing his neck)\nYes.", "BEN rub_neck"),
        ("BEN\n(with a wave)\nWell.", "BEN wave"),
    ]);
}

#[test]
fn everyday_business_is_played_and_its_figures_of_speech_are_not() {
    assert_deeds(&[
        ("Ben checks his watch.", "BEN check_watch"),
        ("Ben blows his nose.", "BEN blow_nose"),
        ("Ada buttons up her coat.", "ADA button_up"),
        ("Ben pats his pockets.", "BEN pat_pockets"),
        ("Ben rolled up his sleeves.", "BEN push_sleeve"),
        ("Ada types a reply.", "ADA type"),
        ("Ada writes it down.", "ADA write"),
        ("Ada rummages in her bag.", "ADA rummage bag"),
        ("Ben wipes his hands on a towel.", "BEN wipe_hands"),
        ("Ben wipes his hands of the whole affair.", ""),
        ("Ben wipes her nose.", "BEN lay_hand_on ADA"),
        ("Ben buttons her coat.", "BEN tidy_up ADA"),
        ("Ben buttons Ada's coat.", "BEN tidy_up ADA"),
        ("Ben buttons her coat for her.", "BEN tidy_up ADA"),
        ("Ada writes him off.", ""),
        ("Ada toys with the idea.", ""),
    ]);
}

#[test]
fn what_is_no_gesture_of_ones_own_is_not_played_as_one() {
    let actions = [
        "Waves crash on the shore.",
        "A wave of nausea.",
        "Ada does not wave.",
        "Thunder claps.",
        "Ben wants to fold his arms.",
        "The flag waves.",
    ];
    assert_deeds(&actions.map(|action| (action, "")));
    assert_deeds(&[
        ("Ben claps Ada on the back.", "BEN touch_shoulder ADA"),
        ("Ben rubs her neck.", "BEN lay_hand_on ADA"),
    ]);
}

#[test]
fn every_gesture_but_a_beat_can_be_asked_for_and_every_deed_by_its_own_words() {
    let production = production("a.fountain", SPAT);
    for gesture in KNOWLEDGE.all_gestures().iter().filter(|gesture| gesture.kind != GestureKind::Beat) {
        let is_asked = KNOWLEDGE.repertoire.values().any(|action| action.gesture.as_ref() == Some(&gesture.name));
        assert!(is_asked, "{}", gesture.name);
    }
    let mut misheard = Vec::new();
    for deed in &KNOWLEDGE.gesture_deeds {
        let first = deed.doing.iter().chain(&deed.noted).chain(&deed.words).next().unwrap();
        let note =
            first.replace("*self", "yourself").replace(" * ", " your ").replace(" *", " table").replace(['^', '$'], "");
        let heard = hear(&production, 1, "ADA", &note).ok().and_then(|heard| heard.meaning.does);
        misheard.extend((heard.as_deref() != Some(deed.name())).then(|| format!("{note}: {heard:?}")));
    }
    assert_eq!(misheard, Vec::<String>::new());
}

fn only<'a>(take: &'a Take, actor: &'a str, name: &str) -> &'a Cue {
    let found: Vec<_> = cues(take, actor, Channel::Gesture).filter(|cue| cue.name() == name).collect();
    assert_eq!(found.len(), 1, "{name}");
    found[0]
}

#[test]
fn a_written_gesture_is_aimed_and_has_time_to_be_seen() {
    let take = play(
        "INT. HALL - DAY\n\nADA (a woman), BEN (a man) and CLEO (a girl) wait.\n\nCLEO\nWell?\n\nAda salutes.\n\nBEN\nAnd?\n\n\
         Ben points at the door.\n\nADA\n(to Ben, pointing at Cleo)\nAsk.\n\nCleo folds her arms.\n\nBEN\nLater.\n",
    );
    let salute = only(&take, "ADA", "salute");
    let stroke = salute.stroke.unwrap();
    assert!(salute.start >= take.lines[0].end && stroke + Millis(800) <= take.lines[1].start.min(salute.end));
    assert_eq!(only(&take, "BEN", "point").other.as_deref(), Some("door"));
    assert_eq!(only(&take, "ADA", "point").other.as_deref(), Some("CLEO"));
    assert_eq!(only(&take, "CLEO", "arms_folded").end, take.duration);
}

fn realise(behaviours: &str) -> Take {
    let mut production = production("a.bml", &format!(r#"<bml characterId="Ada">{behaviours}</bml>"#));
    assert!(production.reading.warnings.is_empty());
    production.take().unwrap()
}

#[test]
fn bml_gestures_pointing_and_poses_meet_their_sync_points() {
    let take = realise(
        r#"<speech id="s" start="1"><text>It is over <sync id="there"/>there.</text></speech>
           <gesture id="g" lexeme="BEAT" mode="LEFT_HAND" stroke="s:there"/>
           <pointing id="p" target="cup" start="g:end" ready="p:start + 0.5" relax="p:start + 3"/>
           <gesture lexeme="WAVE" mode="BOTH_HANDS" start="8" end="11"/>
           <posture start="12" ready="13" end="16"><pose part="ARMS" lexeme="ARMS_CROSSED"/>
             <pose part="WHOLE_BODY" lexeme="LEANING_FORWARD"/></posture>
           <postureShift start="17"><pose part="ARMS" lexeme="STEEPLE"/></postureShift>
           <postureShift start="20"><pose part="ARMS" lexeme="ARMS_NEUTRAL"/></postureShift>"#,
    );
    let beat = only(&take, "ADA", "beat");
    assert_eq!((beat.stroke, beat.side), (Some(take.lines[0].words[3]), Some(Side::Left)));
    let point = only(&take, "ADA", "point");
    assert_eq!((point.start, point.other.as_deref()), (beat.end, Some("cup")));
    assert!((500..1000).contains(&(point.stroke.unwrap() - point.start).0) && point.end > point.start + Millis(3000));
    assert_eq!(cues(&take, "ADA", Channel::Gesture).filter(|cue| cue.name() == "wave").count(), 2);
    let times = |cue: &Cue| (cue.start.0, cue.end.0);
    let folded = only(&take, "ADA", "arms_folded");
    assert_eq!((times(folded), folded.stroke), ((12_000, 16_000), Some(Millis(13_000))));
    assert_eq!(cues(&take, "ADA", Channel::Torso).map(times).collect::<Vec<_>>(), [(12_000, 16_000)]);
    assert_eq!(times(only(&take, "ADA", "steeple")), (17_000, 20_000));
}

#[test]
fn exported_gestures_play_again_with_the_same_hand_and_stroke() {
    let sandbox = Sandbox::with(&format!("{SPAT}\nBen points at Ada. Ada folds her arms.\n"));
    sandbox.run(&format!("export a.fountain -o b.bml {PLAIN}"));
    let made = |script: &str| {
        let take = sandbox.open(script).take().unwrap();
        let is_one_handed = |cue: &Cue| !take.gestures[&*cue.name()].is_two_handed();
        let side = |cue: &Cue| cue.side.filter(|_| is_one_handed(cue) && cue.end - cue.start < Millis(4000));
        let gestures = take.cues.iter().filter(|cue| cue.channel() == Channel::Gesture);
        let mut made: Vec<_> =
            gestures.map(|cue| (cue.stroke, cue.actor.clone(), cue.name().into_owned(), side(cue))).collect();
        made.sort();
        made
    };
    assert_eq!(made("b.bml"), made("a.fountain"));
    assert!(["<pointing", "<gesture", "ARMS_CROSSED"].iter().all(|tag| sandbox.read("b.bml").contains(tag)));
}

#[test]
fn bml_stances_and_walks_meet_their_sync_points() {
    let take = realise(
        r#"<postureShift start="1" end="6"><stance type="SITTING"/></postureShift>
           <posture start="7" ready="8.5" relax="11" end="12.5"><stance type="STANDING"/></posture>
           <locomotion id="w" target="door" start="14"/>
           <speech start="w:end"><text>Goodbye.</text></speech>
           <locomotion target="Ben" start="30" end="35"/><wait characterId="Ben"/>"#,
    );
    let scene = &take.scenes[0];
    let ada = scene.mark("ADA").unwrap();
    let stances = [0.5, 6.5, 9.0, 13.0, 29.0].map(|time| ada.location_at(time).posture());
    assert_eq!(stances, [Posture::Standing, Posture::Sitting, Posture::Standing, Posture::Sitting, Posture::Standing]);
    for end in [8500, 12_500, take.lines[0].start.0, 35_000] {
        assert!(ada.moves.iter().any(|moved| (moved.end.0 - end).abs() <= 2), "{end}: {:?}", ada.moves);
    }
    let [x, _, z] = scene.set.doors[0].position;
    assert!(ada.location_at(29.0).ground().distance([x, z].into()) < 1.2);
    assert!(ada.last_location().ground().distance(scene.mark("BEN").unwrap().opening.ground()) < 1.3);
}

#[test]
fn exported_stances_and_walks_play_again() {
    let sandbox = Sandbox::with(&format!("{SPAT}\nBen stands and walks to the door.\n\nADA\nWait.\n"));
    sandbox.run(&format!("export a.fountain -o b.bml {PLAIN}"));
    let [acted, again] = ["a.fountain", "b.bml"].map(|script| {
        let ben = sandbox.open(script).take().unwrap().scenes[0].mark("BEN").unwrap().clone();
        assert!(ben.moves.iter().any(|moved| moved.motion == Motion::Walk), "{script}");
        (ben.opening.posture(), ben.moves[0].motion, ben.moves[0].start, ben.last_location().posture())
    });
    assert_eq!(again, acted);
}
