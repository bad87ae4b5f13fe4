//! Deeds that are put together from a verb's stroke and from what its nouns are.

use crate::business::{AT_TABLE, Played, SIDES, STANDING};
use crate::support::{KNOWLEDGE, production};
use bevy::math::{Vec3, Vec3Swizzles};
use greenroom::internal::{Channel, Deed, FLOOR, Joint, Millis, Touch, Touched};

#[track_caller]
fn assert_read(cases: &[(&str, &str)]) {
    let shown = |deed: Deed| {
        let contact = deed.contact.unwrap_or_default();
        let words = [Some(deed.actor), Some(deed.does), deed.object, deed.to, deed.at, contact.stroke, contact.part];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    let misread = cases.iter().filter_map(|(action, wanted)| {
        let script = format!("{STANDING}\n\nADA\nWell.\n\nBEN\nWell.\n\n{action}\n");
        let deeds = production("a.fountain", &script).reading.deeds(&KNOWLEDGE);
        let found = deeds.into_iter().map(shown).collect::<Vec<_>>().join(", ");
        (found != *wanted).then(|| format!("{action} is read as “{found}”"))
    });
    assert_eq!(misread.collect::<Vec<_>>(), [""; 0]);
}

fn nearest_palm(played: &Played, actor: &str, point: Vec3, time: f64) -> f32 {
    SIDES.map(|side| played.palm(actor, side, time).distance(point)).into_iter().fold(f32::MAX, f32::min)
}

fn point_of(touch: &Touch) -> Vec3 {
    let Touched::Point(point) = touch.on else { panic!("{:?}", touch.on) };
    point.into()
}

#[test]
fn any_stroke_goes_with_any_part_of_another() {
    assert_read(&[
        ("Ada massages his neck.", "ADA lay_hand_on BEN rub neck"),
        ("Ben covers her mouth.", "BEN lay_hand_on ADA touch mouth"),
        ("Ada claps a hand over his mouth.", "ADA lay_hand_on BEN put mouth"),
        ("Ada punches him in the stomach.", "ADA lay_hand_on BEN punch belly"),
    ]);
}

#[test]
fn a_part_is_ones_own_unless_the_words_say_otherwise() {
    assert_read(&[
        ("Ada presses the towel to her forehead.", "ADA use_on_self towel press brow"),
        ("Ada presses the towel to his forehead.", "ADA use_on_another towel press brow"),
        ("Ben rubs his knee.", "BEN rub_knee"),
    ]);
}

#[test]
fn a_touch_is_played_once_however_it_is_worded() {
    for action in ["Ada puts a hand on his shoulder.", "Ada throws her arms around his neck."] {
        assert_eq!(Played::new(STANDING, action).scene().touches.len(), 1, "{action}");
    }
}

#[test]
fn what_no_set_or_prop_shows_is_mimed_and_captioned() {
    let played = Played::new(STANDING, "Ben tightens the gudgeon.");
    assert!(played.scene().props.iter().all(|prop| prop.object != "gudgeon"));
    assert!(played.0.take.captions.iter().any(|caption| caption.text.contains("gudgeon")));
    assert_eq!(played.touch().0.by, "BEN");
}

#[test]
fn a_blow_winds_up_lands_and_drives_the_other_back() {
    for (action, joint) in [("Ada punches him.", Joint::Head), ("Ada shoves him.", Joint::Chest)] {
        let played = Played::new(STANDING, action);
        let (touch, _) = played.touch();
        let aim = played.body("BEN", touch.contact().seconds())[joint].position;
        let away = |time: Millis| played.palm("ADA", touch.hand, time.seconds()).distance(aim);
        let [wound, landed] = [away(touch.contact() - Touch::STRIKING), away(touch.contact())];
        assert!(landed < 0.25 && wound > landed + 0.1, "{action} {wound} m, then {landed} m");
        let ben = played.scene().mark("BEN").unwrap();
        assert!(ben.last_location().ground().distance(aim.xz()) > 0.2, "{action}");
    }
}

#[test]
fn a_kick_lifts_a_foot_and_no_hand() {
    let played = Played::new(STANDING, "Ben kicks the desk.");
    let (touch, _) = played.touch();
    let height = |time: Millis| played.body("BEN", time.seconds())[Joint::RightFoot].position.y;
    assert!(height(touch.contact()) > height(touch.start) + 0.1);
    assert!(touch.pose.hands.is_empty());
}

#[test]
fn furniture_that_a_deed_names_is_brought_on_reached_and_watched() {
    for (action, piece) in [("Ben pounds the vending machine.", "vending_machine"), ("Ben rubs the mirror.", "mirror")]
    {
        let played = Played::new(AT_TABLE, action);
        let (touch, time) = played.touch();
        let point = point_of(touch);
        let mut pieces = played.scene().set.furniture.iter().filter(|it| it.name.contains(piece));
        assert!(pieces.any(|it| it.block().distance(point) < 0.1), "{action}");
        assert!(nearest_palm(&played, "BEN", point, time) < 0.3, "{action}");
        let head = played.body("BEN", time)[Joint::Head];
        let aside = (head.rotation * Vec3::Z).xz().angle_to((point - head.position).xz()).to_degrees();
        assert!(aside.abs() < 35.0, "{action} He looks {aside}° off");
    }
}

#[test]
fn a_ladder_is_climbed_and_come_down() {
    let played = Played::new(STANDING, "Ben climbs the stepladder.\n\nBEN\nUp here.\n\nHe climbs down.");
    let sole = |time: f64| played.body("BEN", time)[Joint::LeftFoot].position.y - FLOOR;
    assert!(sole(played.0.take.lines[2].end.seconds()) > 0.4);
    assert!(sole(played.scene().end.seconds() - 0.1) < 0.15);
}

#[test]
fn a_switch_changes_the_light_as_it_is_pressed() {
    for (action, is_darker) in [("Ada turns off the light.", true), ("Ada switches on the lights.", false)] {
        let played = Played::new(STANDING, action);
        let contact = played.touch().0.contact();
        let [before, after] = [contact - Millis(50), contact + Millis(50)].map(|it| played.scene().brightness_at(it));
        assert!(before != after && (after < before) == is_darker, "{action}");
    }
}

#[test]
fn everyday_wordings_come_to_the_deed_that_they_mean() {
    assert_read(&[
        ("Ben gives the vending machine a kick.", "BEN kick vending_machine"),
        ("Ada's hand flies to her throat.", "ADA touch_throat"),
        ("Ben hangs his head.", "BEN hang_head"),
        ("Ben tears open the parcel.", "BEN open_object gift"),
        ("Ada folds the letter small.", "ADA shut_object letter"),
        ("Ada drops a sock in her basket.", "ADA put_down sock basket"),
        ("Boots on the stairs.", ""),
        ("Ada, all in black, sits.", "ADA sit"),
        ("Very carefully, Ben puts the bottle on the shelf.", "BEN put_down bottle shelf"),
        ("Ben fishes out a roll of bills and holds it out.", "BEN take_out bills, BEN give bills ADA"),
        ("Ada waits while Ben, a man made of elbows, sits.", "BEN sit"),
        (
            "Ben goes to the wardrobe. He yanks the door open.",
            "BEN approach wardrobe wardrobe, BEN open_furniture wardrobe",
        ),
        ("Ada points at a lever. Ben pulls it.", "ADA point lever, BEN pull_at lever"),
    ]);
}

#[test]
fn whoever_points_at_furniture_looks_at_it() {
    let played = Played::new(STANDING, "Ben points at the piano.");
    let cues = &played.0.take.cues;
    assert!(cues.iter().any(|cue| cue.actor == "BEN" && cue.channel() == Channel::Gaze && cue.name() == "piano"));
}

#[test]
fn a_nod_that_stands_for_a_line_is_larger_than_one_that_goes_with_it() {
    let deepest = |action: &str| {
        let played = Played::new(STANDING, action);
        let nods = played.0.take.cues.iter().filter(|cue| cue.actor == "BEN" && cue.name() == "nod");
        nods.map(|cue| cue.strength).fold(0.0, f32::max)
    };
    let [alone, with_a_line] = ["Ben nods.", "BEN\n(nods)\nYes."].map(deepest);
    assert!(with_a_line > 0.0 && alone > 2.0 * with_a_line, "{alone}, {with_a_line}");
}
