//! Whole bodies in motion, over scripts, seeds and looks.

mod faults;
mod scripts;

use crate::support::Sandbox;
use bevy::math::{Quat, Vec3};
use faults::{FRAME_SECONDS, Footprints, SIDES, TOLERANCE_METRES, beyond_limits, hands_inside, jumps};
use greenroom::internal::{
    Animator, Block, BodyPose, Channel, FLOOR, HandGoal, Joint, Look, Millis, Options, PlacedProp, Production, Side,
    Skeleton, Take, VariantArray,
};
use std::sync::{Arc, LazyLock};

/// One actor through one take.
struct Played {
    title: String,
    animator: Arc<Animator>,
    actor: String,
    skeleton: Skeleton,
    /// `None` off the set.
    frames: Vec<Option<BodyPose>>,
}

static PLAYED: LazyLock<Vec<Played>> = LazyLock::new(|| {
    let mut played = Vec::new();
    let scripts = [
        (scripts::SUPPER, "supper"),
        (scripts::STREET, "street"),
        (scripts::BEDSIDE, "bedside"),
        (scripts::WORKSHOP, "workshop"),
    ];
    for (script, name) in scripts {
        for (seed, [one, two]) in scripts::LOOKS.into_iter().enumerate() {
            let options = Options { seed: Some(seed as u64 + 1), ..Sandbox::new().options() };
            let text = script.replace("ONE", one).replace("TWO", two);
            let take = Production::from_text("a.fountain", &text, options).unwrap().take().unwrap();
            played.extend(Played::all(&format!("{name} {seed}"), take, Skeleton::of));
        }
    }
    played
});

impl Played {
    fn all(title: &str, take: Take, skeleton_of: impl Fn(&Look) -> Skeleton) -> Vec<Self> {
        let animator = Arc::new(Animator::new(Arc::new(take)));
        let frames = (animator.take.scenes[0].end.seconds() / FRAME_SECONDS) as usize;
        let play = |actor: &str| {
            let skeleton = skeleton_of(&animator.take.performer(actor).unwrap().look);
            let frames = (0..frames).map(|frame| animator.body(actor, &skeleton, time_of(frame))).collect();
            Self { title: title.to_owned(), animator: animator.clone(), actor: actor.to_owned(), skeleton, frames }
        };
        animator.take.players().into_iter().map(play).collect()
    }

    fn seen(&self) -> impl Iterator<Item = (usize, &BodyPose)> {
        self.frames.iter().enumerate().filter_map(|(frame, body)| Some((frame, body.as_ref()?)))
    }

    /// The first fault of each frame that has any.
    fn faults(&self, mut check: impl FnMut(usize, &BodyPose) -> Vec<String>) -> Vec<String> {
        let told = |frame: usize, fault: &String| {
            format!("{}, {} at {:.2} s, {fault}", self.title, self.actor, time_of(frame))
        };
        self.seen().filter_map(|(frame, body)| check(frame, body).first().map(|fault| told(frame, fault))).collect()
    }

    fn beyond_limits(&self) -> Vec<String> {
        self.faults(|_, body| beyond_limits(body, &self.skeleton))
    }

    fn jumps(&self) -> Vec<String> {
        self.faults(|frame, body| match &self.frames[frame.saturating_sub(2)..frame] {
            [Some(first), Some(second)] => jumps([first, second, body]),
            _ => Vec::new(),
        })
    }

    fn slides(&self) -> Vec<String> {
        let mut footprints = Footprints::default();
        self.faults(|frame, body| {
            if frame > 0 && self.frames[frame - 1].is_none() {
                footprints = Footprints::default();
            }
            footprints.slides(body, &self.skeleton)
        })
    }

    fn hands_inside(&self) -> Vec<String> {
        let tables: Vec<Block> = self.animator.take.scenes[0].set.surfaces().collect();
        self.faults(|_, body| hands_inside(body, &self.skeleton, &tables))
    }

    /// How far each hand that is closed on something is from where it was sent, unless a table is in the way.
    fn misses(&self, frame: usize, body: &BodyPose) -> Vec<f32> {
        let goals = self.animator.hand_goals(&self.actor, &self.skeleton, time_of(frame)).unwrap();
        let tables = || self.animator.take.scenes[0].set.surfaces();
        // A hand that hangs below a top begins to rise over it from this far off.
        const CLEAR_METRES: f32 = 0.35;
        let is_clear = |goal: &HandGoal| tables().all(|table| table.distance(goal.palm) > CLEAR_METRES);
        let gripping =
            SIDES.into_iter().filter(|side| goals[*side as usize].grip > 0.99 && is_clear(&goals[*side as usize]));
        gripping.map(|side| body.palm(&self.skeleton, side).distance(goals[side as usize].palm)).collect()
    }

    /// A carried thing goes with the hand, even as that gives way to a table or a face. So the hand must both have
    /// the thing as it is drawn, and have taken it about where it should be.
    fn lost_grips(&self) -> Vec<String> {
        const GIVING_WAY_METRES: f32 = 0.08;
        self.faults(|frame, body| {
            let time = time_of(frame);
            let is_held =
                |prop: &&PlacedProp| prop.carry_at(Millis::from_seconds(time)).is_some_and(|it| it.by == self.actor);
            let held = self.animator.take.scenes[0].props.iter().filter(is_held);
            let slips = held.filter_map(|prop| self.animator.slip(prop, time, &self.skeleton));
            let slips = slips.filter(|metres| *metres > TOLERANCE_METRES);
            let misses = self.misses(frame, body).into_iter().filter(|metres| *metres > GIVING_WAY_METRES);
            let misses = misses.map(|metres| format!("hand: is {metres:.3} m from its goal"));
            slips.map(|metres| format!("hand: is {metres:.3} m from its grip")).chain(misses).collect()
        })
    }

    /// A copy in which something has been done to every frame.
    fn spoilt(&self, spoil: impl Fn(usize, &mut BodyPose)) -> Self {
        let mut frames = self.frames.clone();
        for (frame, body) in frames.iter_mut().enumerate() {
            body.iter_mut().for_each(|body| spoil(frame, body));
        }
        let Self { title, animator, actor, skeleton, .. } = self;
        Self {
            title: title.clone(),
            animator: animator.clone(),
            actor: actor.clone(),
            skeleton: skeleton.clone(),
            frames,
        }
    }
}

fn time_of(frame: usize) -> f64 {
    frame as f64 * FRAME_SECONDS
}

#[track_caller]
fn assert_none(played: &[Played], check: fn(&Played) -> Vec<String>) {
    let faults: Vec<String> = played.iter().flat_map(check).collect();
    let some: Vec<&str> = faults.iter().step_by(1 + faults.len() / 40).map(String::as_str).collect();
    assert!(faults.is_empty(), "{} frames are at fault, such as:\n{}", faults.len(), some.join("\n"));
}

/// Moves a joint and all that it carries.
fn shift(body: &mut BodyPose, joint: Joint, by: Vec3) {
    Joint::VARIANTS.iter().filter(|other| other.is_within(joint)).for_each(|other| body[*other].position += by);
}

#[test]
fn joints_stay_within_human_limits() {
    assert_none(&PLAYED, Played::beyond_limits);
    let wrung =
        PLAYED[0].spoilt(|_, body| body[Joint::LeftToes.parent().unwrap()].rotation *= Quat::from_rotation_y(2.0));
    assert!(!wrung.beyond_limits().is_empty());
    let mut backwards = PLAYED[0].skeleton.t_pose();
    backwards.hang(&PLAYED[0].skeleton, Joint::LeftLowerArm, Quat::from_rotation_y(0.5));
    backwards.hang(&PLAYED[0].skeleton, Joint::LeftHand, Quat::from_rotation_y(0.5));
    assert!(
        beyond_limits(&backwards, &PLAYED[0].skeleton).iter().any(|fault| fault.starts_with("left_lower_arm: bend"))
    );
}

#[test]
fn no_joint_jumps_between_frames() {
    assert_none(&PLAYED, Played::jumps);
    let twitching = PLAYED[0].spoilt(|frame, body| shift(body, Joint::LeftHand, Vec3::Y * 0.1 * f32::from(frame > 30)));
    assert!(!twitching.jumps().is_empty());
}

#[test]
fn a_planted_foot_stays_within_two_centimetres_of_its_place() {
    assert_none(&PLAYED, Played::slides);
    let street = PLAYED.iter().find(|played| played.title == "street 0" && played.actor == "BEN").unwrap();
    let mut footprints = Footprints::default();
    street.seen().for_each(|(_, body)| drop(footprints.slides(body, &street.skeleton)));
    assert!(footprints.count > 8, "he walks on and off, and leaves {} footprints", footprints.count);
    let skating = street.spoilt(|frame, body| shift(body, Joint::Hips, Vec3::X * 0.002 * frame as f32));
    assert!(!skating.slides().is_empty());
}

#[test]
fn hands_stay_outside_the_torso_the_face_and_the_table() {
    assert_none(&PLAYED, Played::hands_inside);
    let played = &PLAYED[0];
    let body = played.seen().next().unwrap().1;
    let table = played.animator.take.scenes[0].set.surface_near(body[Joint::Hips].position).unwrap();
    let insides =
        [("torso", body[Joint::Spine].position), ("head", body[Joint::Head].position), ("table", table.centre)];
    for (name, place) in insides {
        let sunk = played.spoilt(|_, body| shift(body, Joint::LeftHand, place - body[Joint::LeftHand].position));
        assert!(sunk.hands_inside().iter().any(|fault| fault.ends_with(name)), "{name}");
    }
}

#[test]
fn a_gripping_hand_is_within_two_centimetres_of_its_grip() {
    assert_none(&PLAYED, Played::lost_grips);
    let slipping = PLAYED[0].spoilt(|_, body| shift(body, Joint::Hips, Vec3::Y * 0.1));
    assert!(!slipping.lost_grips().is_empty());
}

#[test]
fn a_frame_is_the_same_whichever_is_drawn_first() {
    for played in PLAYED.iter() {
        let fresh = Animator::new(played.animator.take.clone());
        for frame in (0..played.frames.len()).rev().step_by(37) {
            assert!(fresh.body(&played.actor, &played.skeleton, time_of(frame)) == played.frames[frame], "{frame}");
        }
        let mut seen = played.seen();
        assert!(seen.next().unwrap().1 != seen.next().unwrap().1, "the frames compared are not all alike");
    }
}

#[test]
fn somebody_standing_has_a_foot_on_the_floor_and_the_eyes_near_the_mark() {
    assert_none(&PLAYED, |played| {
        let mark = played.animator.take.scenes[0].mark(&played.actor).unwrap();
        played.faults(|frame, body| {
            let time = time_of(frame);
            let is_rising = mark.latest_move(time).is_some_and(|(from, moved)| {
                (!from.standing || from.raised != moved.to.raised) && moved.share_at(time) < 1.0
            });
            // A walker is on the heel or on the ball.
            let underfoot = FLOOR + mark.location_at(time).raised;
            let above_rest =
                |joint: Joint| body[joint].position.y - underfoot - (played.skeleton[joint].y - played.skeleton.sole_y);
            let soles = SIDES.map(Joint::leg).into_iter().flat_map(|leg| [leg.foot, leg.toes]);
            let height = soles.map(above_rest).fold(f32::MAX, f32::min);
            let floats = mark.location_at(time).standing && !is_rising && height > TOLERANCE_METRES;
            let eyes = body.carry(&played.skeleton, Joint::Head, Vec3::ZERO);
            let astray = eyes.distance(mark.location_at(time).position.into());
            let faults = [
                (floats, format!("floats by {height:.3} m")),
                (frame == 0 && astray > 0.15, format!("is {astray:.2} m astray")),
            ];
            faults.into_iter().filter(|fault| fault.0).map(|fault| fault.1).collect()
        })
    });
}

#[test]
fn eyes_meet_whom_they_look_at_wherever_both_are() {
    let mut errors = Vec::new();
    for played in PLAYED.iter() {
        let take = &played.animator.take;
        let looks: Vec<_> = crate::support::cues(take, &played.actor, Channel::Gaze).collect();
        for [look, next] in looks.array_windows().filter(|[look, _]| look.aside == (0.0, 0.0)) {
            let frame = (next.start.seconds() / FRAME_SECONDS) as usize - 1;
            let (Some(other), Some(Some(body))) = (take.scenes[0].mark(&look.name()), played.frames.get(frame)) else {
                continue;
            };
            let way = Vec3::from(other.location_at(time_of(frame)).position) - body[Joint::LeftEye].position;
            let is_ahead = (body[Joint::Hips].rotation.inverse() * way).normalize().z > 0.3;
            if is_ahead && (next.start - look.start).secs() > 0.8 {
                errors.push((body[Joint::LeftEye].rotation * Vec3::Z).angle_between(way).to_degrees());
            }
        }
    }
    errors.sort_by(f32::total_cmp);
    assert!(errors.len() > 50 && errors[errors.len() * 9 / 10] < 12.0, "{errors:.0?}");
}

#[test]
fn a_skeleton_of_other_proportions_keeps_its_limits_and_its_feet() {
    // Long legs, short arms that droop a little, and a short back.
    let lanky = |look: &Look| {
        let usual = Skeleton::of(look);
        let mut skeleton = usual.clone();
        for &joint in Joint::VARIANTS {
            let Some(parent) = joint.parent() else { continue };
            let offset = match joint.on(Side::Left) {
                Joint::LeftLowerLeg | Joint::LeftFoot => usual.offset(joint) * 1.2,
                Joint::LeftLowerArm | Joint::LeftHand => usual.offset(joint) * 0.85 - Vec3::Y * 0.01,
                _ => usual.offset(joint),
            };
            skeleton.rest[joint as usize] = skeleton[parent] + offset;
        }
        skeleton.sole_y += skeleton[Joint::LeftFoot].y - usual[Joint::LeftFoot].y;
        skeleton
    };
    for title in ["supper 0", "street 0"] {
        let take = &PLAYED.iter().find(|played| played.title == title).unwrap().animator.take;
        let played = Played::all(title, Take::clone(take), lanky);
        [Played::beyond_limits, Played::jumps, Played::slides]
            .into_iter()
            .for_each(|check| assert_none(&played, check));
    }
}
