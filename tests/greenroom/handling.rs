//! Props in hands: grips, poses, handovers, and the models.

use crate::support::{KNOWLEDGE, Sandbox, play, production};
use bevy::math::Vec3;
use bevy::prelude::Transform;
use greenroom::internal::{
    Animator, BodyPose, Bulk, Grasp, Joint, Millis, PlacedProp, Side, Skeleton, Take, Whereabouts,
};

const FRAME_SECONDS: f64 = 1.0 / 24.0;

const BUSY: &str = "ADA\nGood morning.\n\nAda picks up the cup. She drinks. She puts the cup down.\n\nBEN\nThis came.\n\n\
    Ben takes out a letter. He hands it to Ada. Ada reads the letter. She pockets it.\n\nADA\nAnd the rest?\n\n\
    Ben picks up the box. He gives the box to Ada. She puts it down.\n\nBEN\nThat is all.\n";

struct Played {
    animator: Animator,
}

impl Played {
    fn new(take: Take) -> Self {
        Self { animator: Animator::new(take.into()) }
    }

    fn in_a_kitchen(action: &str) -> Self {
        Self::new(play(&format!(
            "INT. KITCHEN - DAY\n\nADA and BEN sit at the table.\n\nADA\nWell.\n\nBEN\nWell.\n\n{action}\n"
        )))
    }

    fn prop(&self, name: &str) -> &PlacedProp {
        self.animator.take.scenes[0].prop(name).unwrap()
    }

    fn skeleton(&self, actor: &str) -> Skeleton {
        Skeleton::of(&self.animator.take.performer(actor).unwrap().look)
    }

    fn body(&self, actor: &str, time: f64) -> BodyPose {
        self.animator.body(actor, &self.skeleton(actor), time).unwrap()
    }

    fn place(&self, name: &str, time: f64) -> Transform {
        self.animator.prop(self.prop(name), time, |_| None).unwrap()
    }

    fn tip(&self, name: &str, time: f64) -> Vec3 {
        self.place(name, time).transform_point(Vec3::from(self.prop(name).grip().tip.unwrap()) / 100.0)
    }

    /// A point in the space of an actor's head, from between the eyes.
    fn seen_by(&self, actor: &str, point: Vec3, time: f64) -> Vec3 {
        let body = self.body(actor, time);
        body[Joint::Head].rotation.inverse()
            * (point - body[Joint::LeftEye].position.midpoint(body[Joint::RightEye].position))
    }

    /// When a prop is well into the pose of a name.
    fn during(&self, name: &str, pose: &str) -> f64 {
        self.prop(name).uses.iter().find(|used| used.pose.name == pose).unwrap().start.seconds() + 1.3
    }
}

#[test]
fn a_gripping_hand_stays_on_its_grip_and_no_prop_jumps() {
    let casts = [
        "INT. KITCHEN - DAY\n\nADA (30s, a woman) and BEN (40s, a man) sit across the table.",
        "INT. OFFICE - DAY\n\nADA (9, a girl) and BEN (70s, a heavy man) stand by the desk.",
        "EXT. STREET - DAY\n\nADA (60s, a woman) and BEN (17, a boy) stand and wait.",
    ];
    for (seed, cast) in casts.into_iter().enumerate() {
        let mut production = production("a.fountain", &format!("{cast}\n\n{BUSY}"));
        production.options.seed = Some(seed as u64);
        let played = Played::new(production.take().unwrap());
        let take = &played.animator.take;
        assert_eq!(take.holds.len(), 5, "{cast}");
        for prop in &take.scenes[0].props {
            let mut before: Option<Transform> = None;
            for time in
                (0..).map(|frame| f64::from(frame) * FRAME_SECONDS).take_while(|it| *it < take.duration.seconds())
            {
                let place = played.animator.prop(prop, time, |_| None);
                let at = format!("{} at {time:.2} in {cast}", prop.object);
                match (before, place) {
                    (Some(before), Some(place)) => {
                        assert!(before.translation.distance(place.translation) < 0.13, "{at}");
                        assert!(before.rotation.angle_between(place.rotation).to_degrees() < 30.0, "{at}");
                    }
                    (Some(only), None) | (None, Some(only)) => assert!(time == 0.0 || only.scale.x < 0.1, "{at}"),
                    (None, None) => {}
                }
                before = place;
                let holder = prop.carry_at(Millis::from_seconds(time)).map(|carry| played.skeleton(carry.by));
                let slip = holder.and_then(|skeleton| played.animator.slip(prop, time, &skeleton));
                assert!(slip.is_none_or(|metres| metres < 0.02), "{slip:?} m: {at}");
            }
        }
    }
}

#[test]
fn both_reach_for_a_thing_that_changes_hands_once() {
    let played = Played::in_a_kitchen("Ben hands Ada the keys.\n\nADA\nThank you.");
    let holds = &played.animator.take.holds;
    assert_eq!(holds.iter().map(|hold| hold.actor.as_str()).collect::<Vec<_>>(), ["BEN", "ADA"]);
    let passing = holds[1].start.seconds();
    let keys = played.place("keys", passing).translation;
    for actor in ["ADA", "BEN"] {
        let palm = |time: f64| played.body(actor, time).palm(&played.skeleton(actor), Side::Right);
        assert!(palm(passing).distance(keys) < 0.11, "{actor} has a hand on them");
        assert!(palm(passing - 1.1).distance(keys) > 0.18, "{actor} had to reach");
    }
}

#[test]
fn a_cup_goes_to_the_lips_and_tips_and_a_letter_before_the_eyes() {
    let played = Played::in_a_kitchen("Ada drinks from her cup. Ben reads a letter.\n\nADA\nAnything in it?");
    let drinking = played.during("cup", "drink");
    let lips = Vec3::new(0.0, -0.07, 0.03);
    assert!(played.seen_by("ADA", played.tip("cup", drinking), drinking).distance(lips) < 0.03);
    assert!(played.place("cup", drinking).up().angle_between(Vec3::Y).to_degrees() > 30.0);

    let reading = played.during("letter", "read");
    let letter = played.place("letter", reading);
    let middle = letter.transform_point(Bulk::of(&played.prop("letter").model).middle());
    let seen = played.seen_by("BEN", middle, reading);
    assert!((0.25..0.55).contains(&seen.length()) && seen.angle_between(Vec3::Z).to_degrees() < 35.0, "{seen}");
    let to_reader = played.body("BEN", reading)[Joint::LeftEye].position - middle;
    assert!(letter.back().angle_between(to_reader).to_degrees() < 35.0);
}

#[test]
fn a_phone_stays_at_the_ear_until_the_call_is_over() {
    let played = Played::in_a_kitchen(
        "The phone rings. Ada answers the phone.\n\nADA\nYes, speaking. No, he is here with me now.\n\nBEN\nWho is it?\n\n\
         ADA\nWe will come at once.\n\nShe hangs up.\n\nBEN\nWho was that, at this hour?",
    );
    let from_the_ear = |line: usize| {
        let time = played.animator.take.line(line).unwrap().end.seconds();
        played.seen_by("ADA", played.tip("phone", time), time).abs().distance(Vec3::new(0.08, 0.01, 0.08))
    };
    assert!((3..=5).all(|line| from_the_ear(line) < 0.04));
    assert!(from_the_ear(6) > 0.2);
}

#[test]
fn a_gun_a_knife_and_a_torch_are_levelled_at_their_target() {
    for (name, action, along) in [
        ("gun", "Ada aims a gun at Ben.", Vec3::NEG_Z),
        ("knife", "Ada points a knife at Ben.", Vec3::Y),
        ("torch", "Ada shines a torch at Ben.", Vec3::Y),
    ] {
        let played = Played::in_a_kitchen(&format!("{action}\n\nBEN\nThere is no need for that."));
        let time = played.during(name, "aim");
        let place = played.place(name, time);
        let to_target = played.body("BEN", time)[Joint::Neck].position - place.translation;
        assert!((place.rotation * along).angle_between(to_target).to_degrees() < 20.0, "{name}");
    }
}

#[test]
fn a_held_thing_occupies_a_hand_and_a_big_one_both() {
    let played =
        Played::in_a_kitchen("Ada picks up the pen. She picks up the apple. She picks up the box.\n\nBEN\nCareful.");
    let scene = &played.animator.take.scenes[0];
    let busy = |name: &str| {
        let time = played.prop(name).carries().next().unwrap().taken;
        [Side::Left, Side::Right].into_iter().filter(|side| scene.hand_is_busy("ADA", *side, time, time)).count()
    };
    assert_eq!([busy("pen"), busy("apple"), busy("box")], [1, 2, 2]);
    for name in ["pen", "apple"] {
        assert!(!matches!(played.prop(name).whereabouts_at(scene.end), Whereabouts::Held { .. }), "{name}");
    }
}

#[test]
fn every_model_is_held_where_it_is_solid_and_other_things_borrow_one() {
    let objects = KNOWLEDGE.objects.iter().filter(|object| !object.model.is_empty()).map(|object| &object.name);
    let names: Vec<&String> = objects.chain(KNOWLEDGE.prop_models.iter().map(|model| &model.name)).collect();
    assert!(names.len() >= 80);
    for name in names {
        let look = KNOWLEDGE.prop_model(name);
        let grip = look.grip.unwrap();
        let at = Vec3::from(grip.at) / 100.0;
        let Bulk { low, high } = Bulk::of(&look.model);
        assert!(at.clamp(low, high).distance(at) < 0.005 && low.y.abs() < 0.02, "{name}");
        assert!(grip.width <= 9.0 || grip.grasp == Grasp::Both, "{name} is too thick for one hand");
    }
    for (name, model) in [("flashlight", "torch"), ("keycards", "card"), ("absinthe", "glass"), ("mobile", "phone")] {
        assert_eq!(KNOWLEDGE.prop_model(name).name, model);
    }
    assert!(Bulk::of(&KNOWLEDGE.prop_model("geegaw").model).size().max_element() < 0.16);
}

#[test]
fn a_new_prop_and_a_new_way_to_hold_it_need_only_data() {
    let sandbox = Sandbox::with("ADA\nListen.\n\nAda toots the whistle.\n\nBEN\nMust you do that indoors?\n");
    sandbox.write(
        "home/knowledge/whistle.ron",
        r##"(format: 1,
            prop_models: [(name: "whistle", grip: (grasp: wrap, at: (0, 4, 0), width: 2, tip: (0, 16, 0)),
                model: [(form: cylinder, size: (2, 16, 2), at: (0, 8, 0), colour: "#b9bfc6")])],
            prop_poses: [(name: "blow", from: head, part: tip, at: (0, -7, 3), turn: (-50, 0, 0), lasts: 3)],
            actions: [(name: "toot", says: "toots", needs: [object], requires: [holding], uses: "blow", takes: 2,
                steps: [(look: target, hold: 2)])],
            verb_senses: [(verbs: "toot", means: (does: "toot"), frames: ["THING"])])"##,
    );
    let played = Played::new(sandbox.open("a.fountain").take().unwrap());
    let time = played.during("whistle", "blow");
    assert!(played.seen_by("ADA", played.tip("whistle", time), time).distance(Vec3::new(0.0, -0.07, 0.03)) < 0.03);
}
