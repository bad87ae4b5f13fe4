//! Poses a whole skeleton: feet and hips, then the spine, then the goals of the hands, and then arms and fingers.

mod arms;
mod carriage;
mod clearance;
mod feet;
mod fingers;
mod footwork;
mod goals;
mod kicks;
mod legs;
mod pelvis;
mod reach;
mod resting;
mod spine;
mod wings;

pub use goals::{HandGoal, Trunk, TrunkShape, hand_rotation};
pub use reach::{soft_excess, soft_limit};

use super::placement::{head_frame, is_on_set};
use super::{Animator, gestures, handling};
use crate::take::{Mark, Performer, Set, StagedScene};
use crate::vocabulary::{BodyPose, Joint, Millis, Side, Skeleton, ease, mix, scatter};
use bevy::prelude::Transform;
use carriage::Carriage;
use clearance::Obstacles;
use feet::Foot;
use footwork::Footwork;
use kicks::Kick;
use pelvis::Pelvis;
use spine::{Spine, Stoop};

const SIDES: [Side; 2] = [Side::Left, Side::Right];
/// The hips' dip is averaged over these times about the present, from this long into a move.
const DIPPING_SECONDS: [f64; 4] = [-0.08, -0.04, 0.04, 0.08];
const GATHERING_SECONDS: f32 = 0.25;

/// An actor's way through one scene, worked out once.
pub struct Course {
    mark: Mark,
    footwork: Footwork,
    kicks: Vec<Kick>,
    carriage: Carriage,
}

impl Course {
    pub fn plan(performer: &Performer, mark: &Mark, scene: &StagedScene, stream: u64) -> Self {
        let look = &performer.in_scene(scene.scene).look;
        let skeleton = Skeleton::of(look);
        let carriage = Carriage::of(look, stream);
        let mark = wings::with_walks(mark, scene, &skeleton);
        let stream = stream ^ u64::from(scatter(stream, scene.scene as i64).to_bits());
        let footwork = Footwork::plan(&mark, scene, &skeleton, carriage.straddle, stream);
        Self { footwork, kicks: Kick::all_of(&mark.actor, scene), mark, carriage }
    }

    /// The feet, and the hips over them at their full height.
    fn stance(&self, set: &Set, skeleton: &Skeleton, time: f64, stream: u64) -> (Pelvis, [Foot; 2]) {
        let pelvis = Pelvis::at(&self.mark, set, skeleton, time);
        let foot = |side: Side| Foot::at(&self.footwork.steps[side as usize], side, skeleton, pelvis.facing, time);
        let mut feet = SIDES.map(foot);
        self.kicks.iter().for_each(|kick| kick.move_right_foot(&mut feet[Side::Right as usize], time));
        (pelvis.borne_on(&feet, skeleton, time, stream), feet)
    }

    /// The hips sink as far as the legs need to reach the feet. They have weight, so on the move they do it gradually.
    fn sunk(&self, set: &Set, skeleton: &Skeleton, time: f64, stream: u64) -> (Pelvis, [Foot; 2]) {
        let (mut pelvis, feet) = self.stance(set, skeleton, time, stream);
        let mut dip = pelvis.dip_for(&feet, skeleton);
        let moved = self.mark.latest_move(time).map(|(_, moved)| moved);
        let within = moved.map_or(0.0, |it| (time - it.start.seconds()).min(it.end.seconds() - time) as f32);
        if within > 0.0 {
            let dips = DIPPING_SECONDS.map(|offset| {
                let (pelvis, feet) = self.stance(set, skeleton, time + offset, stream);
                pelvis.dip_for(&feet, skeleton)
            });
            let mean = (dips.iter().sum::<f32>() + dip) / (dips.len() + 1) as f32;
            dip = mix(dip, mean, ease(0.0, GATHERING_SECONDS, within));
        }
        pelvis.position.y -= dip;
        (pelvis, feet)
    }
}

/// A body posed up to its shoulders.
struct Frame<'a> {
    scene: &'a StagedScene,
    spine: Spine<'a>,
    feet: [Foot; 2],
    body: BodyPose,
    stream: u64,
}

impl Frame<'_> {
    fn pose_legs(&mut self) -> Trunk {
        for side in SIDES {
            legs::pose(&mut self.body, self.spine.skeleton, side, &self.feet[side as usize]);
        }
        self.spine.trunk(&self.body)
    }
}

impl Animator {
    /// Every joint of an actor who has that skeleton. `None` while the actor is off the set.
    pub fn body(&self, actor: &str, skeleton: &Skeleton, time: f64) -> Option<BodyPose> {
        let (mut frame, hands) = self.reaching(actor, skeleton, time)?;
        let obstacles =
            Obstacles::around(&frame.body, skeleton, (actor, frame.scene, time), frame.spine.pelvis.walking);
        for side in SIDES {
            arms::pose(&mut frame.body, skeleton, side, &hands[side as usize], &obstacles);
        }
        Some(frame.body)
    }

    /// Where the hands are asked to be. The arms may fall short of that, and they give way to what is in the way.
    pub fn hand_goals(&self, actor: &str, skeleton: &Skeleton, time: f64) -> Option<[HandGoal; 2]> {
        self.reaching(actor, skeleton, time).map(|(_, hands)| hands)
    }

    /// The trunk before it bends for any reach. It asks nothing of the hands, so their goals may depend on it.
    pub fn trunk(&self, actor: &str, skeleton: &Skeleton, time: f64) -> Option<Trunk> {
        Some(self.upright(actor, skeleton, time)?.pose_legs())
    }

    /// The middle of each palm, as it is posed.
    pub fn palms(&self, actor: &str, skeleton: &Skeleton, time: f64) -> Option<[Transform; 2]> {
        let body = self.body(actor, skeleton, time)?;
        Some(SIDES.map(|side| {
            let rotation = body[Joint::arm(side).hand].rotation;
            Transform::from_translation(body.palm(skeleton, side)).with_rotation(rotation)
        }))
    }

    fn reaching<'a>(&'a self, actor: &str, skeleton: &'a Skeleton, time: f64) -> Option<(Frame<'a>, [HandGoal; 2])> {
        let mut frame = self.upright(actor, skeleton, time)?;
        let goals_for = |frame: &mut Frame| {
            let trunk = frame.pose_legs();
            let mut hands = resting::hands(&trunk, &frame.spine.pelvis, time, frame.stream);
            gestures::hands(self, actor, &trunk, time, &mut hands);
            handling::hands(self, actor, &trunk, time, &mut hands);
            hands
        };
        let mut hands = goals_for(&mut frame);
        // Goals that go with the body must follow it as it bends for those that do not.
        if frame.spine.stoop_for(&mut frame.body, &hands).is_some() {
            hands = goals_for(&mut frame);
        }
        Some((frame, hands))
    }

    fn upright<'a>(&'a self, actor: &str, skeleton: &'a Skeleton, time: f64) -> Option<Frame<'a>> {
        let index = self.take.scene_at(Millis::from_seconds(time));
        let scene = self.take.scenes.get(index)?;
        let track = self.tracks.get(actor)?;
        let course = track.courses.get(&index).filter(|course| is_on_set(&course.mark, scene, time))?;
        let (pelvis, feet) = course.sunk(&scene.set, skeleton, time, track.stream);
        let spine = Spine {
            skeleton,
            pelvis,
            slouch: course.carriage.slouch(&pelvis, time),
            pose: self.pose(actor, time),
            shape: gestures::trunk_shape(self, actor, time),
            level: head_frame(&course.mark, pelvis.facing, time),
        };
        let mut body = skeleton.t_pose();
        spine.pose(&mut body, Stoop::default());
        Some(Frame { scene, spine, feet, body, stream: track.stream })
    }
}
