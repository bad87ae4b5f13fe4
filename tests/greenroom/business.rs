//! Stage business: touching, doors, kneeling, dropping and pouring, and where things are found and left.

use crate::support::play;
use bevy::math::{Vec3, Vec3Swizzles};
use greenroom::internal::{
    Animator, BodyPose, Bulk, FLOOR, Joint, Millis, Motion, Posture, Side, Skeleton, StagedScene, Touch, Whereabouts,
    degrees_between, heading,
};

pub const STANDING: &str = "INT. OFFICE - DAY\n\nADA (30s, a woman) and BEN (40s, a man) stand talking.";
pub const AT_TABLE: &str = "INT. KITCHEN - DAY\n\nADA (30s, a woman) and BEN (40s, a man) sit at the table.";
pub const SIDES: [Side; 2] = [Side::Left, Side::Right];

pub struct Played(pub Animator);

impl Played {
    pub fn new(opening: &str, action: &str) -> Self {
        let script =
            format!("{opening}\n\nADA\nWell.\n\nBEN\nWell.\n\n{action}\n\nADA\nThat will do, I should think.\n");
        Self(Animator::new(play(&script).into()))
    }

    pub fn scene(&self) -> &StagedScene {
        &self.0.take.scenes[0]
    }

    pub fn skeleton(&self, actor: &str) -> Skeleton {
        Skeleton::of(&self.0.take.performer(actor).unwrap().look)
    }

    pub fn body(&self, actor: &str, time: f64) -> BodyPose {
        self.0.body(actor, &self.skeleton(actor), time).unwrap()
    }

    pub fn palm(&self, actor: &str, side: Side, time: f64) -> Vec3 {
        self.body(actor, time).palm(&self.skeleton(actor), side)
    }

    /// The only touch, and a time at which it is under way.
    pub fn touch(&self) -> (&Touch, f64) {
        let [touch] = &self.scene().touches[..] else { panic!("{:?}", self.scene().touches) };
        (touch, touch.start.seconds() + 1.2)
    }

    pub fn walks(&self, actor: &str) -> usize {
        self.scene().mark(actor).unwrap().moves.iter().filter(|moved| moved.motion == Motion::Walk).count()
    }

    pub fn resting(&self, object: &str, time: Millis) -> Vec3 {
        match self.scene().prop(object).unwrap().whereabouts_at(time) {
            Whereabouts::Resting { position } => position.into(),
            other => panic!("the {object} is {other:?}"),
        }
    }

    pub fn is_on(&self, point: Vec3, piece: &str) -> bool {
        let mut pieces = self.scene().set.furniture.iter().filter(|it| it.name.ends_with(piece));
        pieces.any(|it| it.block().distance(point) < 0.01)
    }

    pub fn holders(&self, object: &str) -> Vec<&str> {
        self.0.take.holds.iter().filter(|hold| hold.object == object).map(|hold| hold.actor.as_str()).collect()
    }
}

#[test]
fn hands_meet_in_a_handshake_on_foot_and_across_a_table() {
    for opening in [STANDING, AT_TABLE] {
        for action in ["They shake hands.", "Ada takes his hand."] {
            let played = Played::new(opening, action);
            let (touch, time) = played.touch();
            let apart = played.palm("ADA", touch.hand, time).distance(played.palm("BEN", touch.hand, time));
            assert!(apart < 0.07, "{apart} m: {opening} {action}");
        }
    }
}

#[test]
fn a_hug_goes_round_the_back_and_the_two_part_again() {
    for opening in [STANDING, AT_TABLE] {
        let played = Played::new(opening, "Ben hugs her.");
        let (_, time) = played.touch();
        for [one, other] in [["ADA", "BEN"], ["BEN", "ADA"]] {
            let chest = played.body(other, time)[Joint::Chest];
            for side in SIDES {
                let hand = chest.rotation.inverse() * (played.palm(one, side, time) - chest.position);
                assert!(hand.z < 0.0 && hand.length() < 0.35, "{one}'s hand is at {hand} of {other}: {opening}");
            }
        }
        let [ada, ben] = ["ADA", "BEN"].map(|actor| played.body(actor, time)[Joint::Head].position);
        assert!(ada.distance(ben) > 0.19, "their heads pass");
        let [ada, ben] = ["ADA", "BEN"].map(|actor| played.scene().mark(actor).unwrap().last_location().ground());
        assert!(ada.distance(ben) > 0.4);
    }
}

#[test]
fn a_hand_is_laid_on_the_shoulder_of_somebody_who_stays_seated() {
    let played = Played::new(AT_TABLE, "Ben crosses the room and puts a hand on her shoulder.");
    let (touch, time) = played.touch();
    let ada = played.body("ADA", time);
    let metres = SIDES.map(|side| ada[Joint::arm(side).upper].position.distance(played.palm("BEN", touch.hand, time)));
    assert!(metres[0].min(metres[1]) < 0.11, "{metres:?}");
    assert!(played.scene().mark("ADA").unwrap().moves.is_empty());
    assert!(Played::new(AT_TABLE, "Ada touches her face. Ben pats the dog.").scene().touches.is_empty());
}

#[test]
fn a_door_stands_open_from_when_it_is_opened_until_it_is_shut() {
    let played =
        Played::new(STANDING, "Ada walks to the door and holds it open.\n\nBEN\nNot yet.\n\nShe shuts the door.");
    let door = &played.scene().set.doors[0];
    let [opening, shutting] = &played.scene().touches[..] else { panic!("{:?}", played.scene().touches) };
    let times = [opening.start, shutting.start, shutting.end + Millis(200)];
    assert_eq!(times.map(|time| door.openness(time.seconds())), [0.0, 1.0, 0.0]);
    let hand = played.palm("ADA", opening.hand, (opening.start + Touch::REACHING).seconds());
    assert!(hand.xz().distance(Vec3::from(door.position).xz()) < 0.5);
    assert!(Played::new(STANDING, "Ben opens the door and leaves.").scene().touches.is_empty());
}

#[test]
fn somebody_who_kneels_has_one_knee_on_the_floor() {
    let played = Played::new(STANDING, "Ben kneels beside her.");
    let ben = played.body("BEN", played.scene().end.seconds() - 0.1);
    let knees = SIDES.map(|side| ben[Joint::leg(side).lower].position.y - FLOOR);
    assert!(knees[0] > 0.35 && (0.0..0.14).contains(&knees[1]), "{knees:?}");
}

#[test]
fn a_thing_is_put_where_the_script_says_and_found_where_it_says() {
    let end = |played: &Played| played.resting("cup", played.scene().end);
    let played = Played::new(AT_TABLE, "Ada picks up the cup. She sets it on the counter.");
    assert!(played.is_on(end(&played), "counter"));
    let played = Played::new(AT_TABLE, "Ada picks up the cup. She puts it down on the floor.");
    assert_eq!((end(&played).y, played.walks("ADA")), (FLOOR, 0));
    let played = Played::new(STANDING, "Ben takes a book from the bookcase.");
    assert!(played.is_on(played.resting("book", Millis::ZERO), "bookcase") && played.holders("book") == ["BEN"]);
}

#[test]
fn a_thing_that_the_script_does_not_place_lies_where_it_is_first_wanted() {
    let opening = "INT. KITCHEN - DAY\n\nADA (30s, a woman) and BEN (40s, a man) sit at the table.";
    let played = Played::new(opening, "Ben crosses to the sink.\n\nADA\nWell?\n\nBen picks up a knife.");
    assert_eq!((played.walks("BEN"), played.holders("knife")), (1, vec!["BEN"]));
}

#[test]
fn a_visitor_does_not_bring_what_was_there_before() {
    let take = play(
        "INT. LOBBY - DAY\n\nBEN (70s, a man) sits with a handbag on his knees.\n\nBEN\nSo late.\n\nADA (30s, a woman) \
         enters.\n\nADA\nGo up.\n\nBen leaves. Ada picks up the handbag.\n\nADA\nWait!\n\nShe follows him.\n",
    );
    assert!(matches!(
        take.scenes[0].prop("handbag").unwrap().whereabouts_at(Millis::ZERO),
        Whereabouts::Resting { .. }
    ));
    assert!(take.holds[0].start > take.line(2).unwrap().end);
    assert!(!take.scenes[0].mark("ADA").unwrap().is_seen(take.duration));
}

#[test]
fn a_dropped_thing_falls_from_the_hand_to_the_floor() {
    let played = Played::new(STANDING, "Ada picks up the book. She lets it fall.");
    let book = played.scene().prop("book").unwrap();
    let dropped = book.places.last().unwrap();
    let height = |share: f32| {
        let time = dropped.time + dropped.flight.scaled(share);
        played.0.prop(book, time.seconds(), |_| None).unwrap().translation.y - FLOOR
    };
    let [released, midway, landed] = [0.0, 0.5, 1.0].map(height);
    assert!(released > 0.8 && landed < 0.1, "{released} to {landed}");
    assert!(released - midway < midway - landed, "it gathers speed");
}

#[test]
fn a_drink_is_poured_over_its_glass_and_the_bottle_put_down() {
    let played = Played::new(AT_TABLE, "Ben pours the wine.");
    let bottle = played.scene().prop("bottle").unwrap();
    let time = bottle.uses[0].start + Millis(1200);
    let place = played.0.prop(bottle, time.seconds(), |_| None).unwrap();
    let above = place.transform_point(Vec3::Y * Bulk::of(&bottle.model).high.y) - played.resting("wine", time);
    assert!(above.xz().length() < 0.1 && above.y > 0.15 && place.up().y < 0.6, "{above}");
    assert!(played.is_on(played.resting("bottle", played.scene().end), "table"));
}

#[test]
fn each_drinks_from_a_cup_of_their_own_unless_the_script_says_whose() {
    let played = Played::new(AT_TABLE, "Ada sips her coffee. Ben drinks. Ada drinks.");
    assert_eq!([played.holders("cup"), played.holders("cup_2")], [["ADA"], ["BEN"]]);
    let played = Played::new(AT_TABLE, "Ada sips her coffee. Ben takes her cup and drinks.");
    assert_eq!(played.holders("cup"), ["ADA", "BEN"]);
}

#[test]
fn whoever_is_on_their_feet_comes_for_what_a_sitter_holds_out() {
    let opening = "INT. KITCHEN - DAY\n\nADA (70s, a woman) sits at the table. BEN (40s, a man) stands at the window.";
    let played = Played::new(opening, "Ada holds out a letter.");
    assert_eq!((played.walks("ADA"), played.walks("BEN"), played.holders("letter")), (0, 1, vec!["ADA", "BEN"]));
}

#[test]
fn nobody_reaches_behind_their_back() {
    let played = Played::new(STANDING, "Ada picks up the book. She turns away. She hands it to Ben.");
    let time = played.0.take.holds[1].start.seconds();
    let [ada, ben] = ["ADA", "BEN"].map(|actor| played.scene().mark(actor).unwrap().location_at(time));
    assert!(degrees_between(ada.facing, heading(ben.ground() - ada.ground())).abs() < 70.0);
}

#[test]
fn somebody_in_bed_sits_up_and_a_voice_is_handed_nothing() {
    let played = Played::new(
        "INT. BEDROOM - DAY\n\nADA (30s, a woman) lies in bed. BEN (40s, a man) sits beside her.",
        "NORA (V.O.)\nIt was a Tuesday.\n\nAda sits up. They both look round. Ben hands her a cup.",
    );
    assert_eq!(played.scene().mark("ADA").unwrap().last_location().posture(), Posture::Sitting);
    assert!(played.scene().mark("NORA").unwrap().seen.is_empty());
}

#[test]
fn only_those_of_age_are_brought_together_for_a_kiss() {
    assert_eq!(Played::new(STANDING, "Ada kisses him.").touch().0.pose.name, "kiss");
    let opening = "INT. OFFICE - DAY\n\nADA (12, a girl) and BEN (40s, a man) stand talking.";
    assert!(Played::new(opening, "Ada kisses him.").scene().touches.is_empty());
}

#[test]
fn a_pronoun_is_nobody_who_has_yet_to_be_introduced() {
    let take = play(
        "INT. BARN - DAY\n\nQUILLEN (35) waits. BEN (60s, a man) enters.\n\nBEN\nSit.\n\nQUILLEN\nIf I must.\n\n\
         She sits.\n\nPIP (9, a girl) runs in.\n\nPIP\nLook!\n",
    );
    let postures = ["QUILLEN", "PIP"].map(|actor| take.scenes[0].mark(actor).unwrap().last_location().posture());
    assert_eq!(postures, [Posture::Sitting, Posture::Standing]);
}

#[test]
fn whoever_is_behind_a_bar_stands_there_and_what_is_worn_is_not_carried_about() {
    let played = Played::new(
        "INT. BAR - DAY\n\nADA (30s, a woman) polishes a glass behind the bar. BEN (40s, a man) waits.",
        "Ben puts his hat on the bar. He pours a whisky and drinks it.",
    );
    assert!(played.scene().mark("ADA").unwrap().opening.standing);
    assert!(matches!(played.scene().prop("hat").unwrap().whereabouts_at(Millis::ZERO), Whereabouts::Pocketed { .. }));
    assert_eq!([played.holders("glass"), played.holders("glass_2")], [["ADA"], ["BEN"]]);
}

#[test]
fn a_child_and_a_grown_person_hug_without_bending_into_each_other() {
    let played =
        Played::new("INT. OFFICE - DAY\n\nADA (8, a girl) and BEN (40s, a man) stand talking.", "Ada hugs him.");
    let (_, time) = played.touch();
    for actor in ["ADA", "BEN"] {
        let body = played.body(actor, time);
        let spine = body[Joint::Neck].position - body[Joint::Hips].position;
        assert!(spine.angle_between(Vec3::Y).to_degrees() < 25.0, "{actor}");
    }
}

#[test]
fn a_thing_is_drawn_open_from_when_it_is_opened_until_it_is_shut() {
    let played = Played::new(AT_TABLE, "Ada opens a box. She shuts it.");
    let prop = played.scene().prop("box").unwrap();
    let [opening, shutting] = &prop.uses[..] else { panic!("{:?}", prop.uses) };
    let times = [opening.start, shutting.start, shutting.start + Millis(1500)];
    assert_eq!(times.map(|time| prop.openness_at(time).to_string()), ["shut", "open", "shut"]);
    let [(_, shut), (_, open)] = &prop.looks()[..] else { panic!("it has two looks") };
    assert_ne!(shut, open);
}

#[test]
fn a_hat_and_a_coat_that_are_taken_off_leave_the_figure_and_are_held() {
    let played = Played::new(STANDING, "Ben takes off his cap. He takes off his coat. He puts on his cap.");
    let scene = played.scene();
    let worn = |time: Millis| {
        let look = scene.attire_at("BEN", time).unwrap();
        (look.hat.as_deref() == Some("cap"), look.over.is_some())
    };
    let taken = |object: &str| scene.prop(object).unwrap().places[1].time;
    assert_eq!(
        [scene.start, taken("cap"), taken("coat"), scene.end].map(worn),
        [(true, true), (false, true), (false, false), (true, false)]
    );
    assert_eq!(played.holders("coat"), ["BEN"]);
    let at_the_head = played.palm("BEN", Side::Right, taken("cap").seconds());
    assert!(at_the_head.distance(played.body("BEN", taken("cap").seconds())[Joint::Head].position) < 0.35);
}

#[test]
fn a_tool_that_the_script_does_not_name_works_on_the_thing_and_goes_away() {
    for (action, tool, object) in [("Ada signs the form.", "pen_2", "form"), ("Ada cuts the cake.", "knife_2", "cake")]
    {
        let played = Played::new(AT_TABLE, action);
        let [tool, object] = [tool, object].map(|name| played.scene().prop(name).expect(name));
        let time = tool.uses[0].start.seconds() + 1.5;
        let [tool_at, object_at] = [tool, object].map(|prop| played.0.prop(prop, time, |_| None).unwrap().translation);
        assert!(tool_at.distance(object_at) < 0.35, "{action} {tool_at} {object_at}");
        assert!(played.0.prop(tool, played.scene().end.seconds() - 0.1, |_| None).is_none(), "{action}");
    }
}

#[test]
fn a_mop_is_implied_and_its_head_goes_to_and_fro_on_the_floor() {
    let played = Played::new(STANDING, "Ada mops the floor.");
    let mop = played.scene().prop("mop").unwrap();
    let tip = Vec3::from(mop.grip().tip.unwrap()) / 100.0;
    let head_at =
        |seconds| played.0.prop(mop, mop.uses[0].start.seconds() + seconds, |_| None).unwrap().transform_point(tip);
    let places = [1.1, 1.8, 2.5].map(head_at);
    assert!(places.iter().all(|place| place.y - FLOOR < 0.15), "{places:?}");
    assert!(places[0].distance(places[1]) > 0.1, "{places:?}");
}

#[test]
fn a_thing_that_is_tossed_flies_and_is_caught() {
    let played = Played::new(STANDING, "Ada tosses him an apple.");
    let apple = played.scene().prop("apple").unwrap();
    let thrown = apple.places.iter().find(|place| place.flight > Millis::ZERO).unwrap();
    assert_eq!(played.holders("apple"), ["ADA", "BEN"]);
    assert_eq!(apple.carries().last().unwrap().taken, thrown.time + thrown.flight);
}

#[test]
fn a_drawer_slides_out_and_luggage_is_left_on_the_floor() {
    let played = Played::new(AT_TABLE, "Ada opens a drawer.");
    let drawer = played.scene().props.iter().find(|prop| prop.object.ends_with("drawer")).unwrap();
    let opened = drawer.states[1].0.seconds();
    assert!(played.0.prop(drawer, opened - 0.1, |_| None).is_none());
    let [first, last] = [0.0, 1.0].map(|after| played.0.prop(drawer, opened + after, |_| None).unwrap().translation);
    assert!(first.distance(last) > 0.2);

    let played = Played::new(STANDING, "Ben picks up his suitcase. He puts it down.");
    assert_eq!([Millis::ZERO, played.scene().end].map(|time| played.resting("suitcase", time).y), [FLOOR; 2]);
}

#[test]
fn a_hand_on_the_hair_is_the_others_only_if_the_hair_is() {
    assert_eq!(Played::new(STANDING, "Ada ruffles his hair.").touch().0.pose.name, "head");
    assert!(Played::new(STANDING, "Ada smooths her hair.").scene().touches.is_empty());
}

#[test]
fn a_verb_that_is_not_listed_handles_its_thing_unless_it_needs_no_hands() {
    assert_eq!(Played::new(AT_TABLE, "Ada waggles the stapler.").holders("stapler"), ["ADA"]);
    assert_eq!(Played::new(AT_TABLE, "Ada degreases the stapler.").holders("stapler"), ["ADA"]);
    assert!(Played::new(AT_TABLE, "Ada hates the stapler.").holders("stapler").is_empty());
}
