//! Keeps hands and elbows out of the torso, the head, the thighs, the tops of tables and other people.
//!
//! Each push changes smoothly with the place pushed, so that nothing that was moving smoothly is made to jump.

use super::reach::smooth_max;
use super::spine::thigh_radius;
use crate::take::{Block, FLOOR, Mark, StagedScene, Touch};
use crate::vocabulary::{BodyPose, Girth, Joint, Millis, PosedJoint, Side, Skeleton, ease, mix};
use bevy::math::{Vec2, Vec3, Vec3Swizzles};

/// A hand begins to rise over a table from this far off, at rest and in a walk, and further if it is well below the top.
const WARY_METRES: [f32; 2] = [0.09, 0.22];
/// How far below a top something is, for it to be put on the top, on the edge, and by the side.
const BY_THE_TOP_METRES: f32 = 0.1;
const BY_THE_EDGE_METRES: f32 = 0.24;
const BY_THE_SIDE_METRES: f32 = 0.55;
const FURTHEST_PUSH_METRES: f32 = 0.2;
/// The way out turns from one side to the next within this of a corner.
const CORNER_METRES: f32 = 0.25;
/// Hands swing close by an upright thigh, which counts as this much thinner so that they do not catch on it.
const UPRIGHT_THIGH: f32 = 0.6;
/// The head's height, against its depth.
const HEAD_HEIGHT: f32 = 1.12;

/// A level slice through the posed torso.
#[derive(Clone, Copy)]
struct Slice {
    frame: PosedJoint,
    half: Vec2,
}

/// Somebody else's trunk and head, as a post with round ends.
struct Neighbour {
    ends: [Vec3; 2],
    radius: f32,
}

impl Neighbour {
    /// The post shrinks to nothing as they lie down, and as the two set about touching.
    fn of(mark: &Mark, actor: &str, scene: &StagedScene, time: f64) -> Self {
        const RADIUS_METRES: f32 = 0.13;
        /// From the eyes.
        const ENDS: [Vec3; 2] = [Vec3::new(0.0, -0.03, -0.08), Vec3::new(0.0, -0.7, -0.08)];
        const FADING_SECONDS: f32 = 0.4;
        let outside = |from: Millis, to: Millis| (from.seconds() - time).max(time - to.seconds()) as f32;
        let is_theirs = |touch: &&Touch| touch.whom().is_some() && (touch.by == actor || touch.by == mark.actor);
        let touches = scene.touches.iter().filter(is_theirs).map(|touch| outside(touch.start, touch.end));
        let upright = mark.latest_move(time).map_or(f32::from(!mark.opening.lying), |(from, moved)| {
            mix(f32::from(!from.lying), f32::from(!moved.to.lying), moved.share_at(time))
        });
        let unseen = mark.seen.iter().map(|(from, to)| outside(*from, *to)).fold(f32::MAX, f32::min);
        let solid = ease(0.0, FADING_SECONDS, touches.fold(f32::MAX, f32::min)) * ease(FADING_SECONDS, 0.0, unseen);
        let location = mark.location_at(time);
        let ends = ENDS.map(|end| Vec3::from(location.position) + location.rotation() * end);
        Self { ends, radius: RADIUS_METRES * upright * solid }
    }

    fn push_off(&self, point: Vec3, radius: f32) -> Vec3 {
        let [top, bottom] = self.ends;
        let nearest = top.with_y(point.y.clamp(bottom.y, top.y));
        pushed_from(nearest, point, point.distance(nearest) / (self.radius + radius.min(self.radius)))
    }
}

pub struct Obstacles<'a> {
    skeleton: &'a Skeleton,
    /// The hips, the waist and the chest.
    slices: [Slice; 3],
    head: PosedJoint,
    /// The hip and the knee of each leg.
    thighs: [[Vec3; 2]; 2],
    tables: Vec<Block>,
    neighbours: Vec<Neighbour>,
    /// In metres. See `WARY_METRES`.
    wariness: f32,
}

impl<'a> Obstacles<'a> {
    /// Round a body whose spine and legs are posed.
    pub fn around(
        body: &BodyPose,
        skeleton: &'a Skeleton,
        (actor, scene, time): (&str, &StagedScene, f64),
        walking: f32,
    ) -> Self {
        let frame = |joint: Joint, girth: Girth| PosedJoint {
            rotation: body[joint].rotation,
            position: body.carry(skeleton, joint, girth.centre),
        };
        let slice =
            |joint, girth| Slice { frame: frame(joint, girth), half: Vec2::new(girth.half_width, girth.half_depth) };
        let chest = body[Joint::Chest].position;
        let is_near = |block: &Block| block.distance(chest) < 3.0 * skeleton.arm_length();
        let others = scene.marks.iter().filter(|mark| mark.actor != actor);
        let is_beside =
            |other: &Neighbour| other.radius > 0.0 && other.ends[0].distance(chest) < 3.0 * skeleton.arm_length();
        Self {
            skeleton,
            neighbours: others.map(|mark| Neighbour::of(mark, actor, scene, time)).filter(is_beside).collect(),
            slices: [
                slice(Joint::Hips, skeleton.hips),
                slice(Joint::Spine, skeleton.waist),
                slice(Joint::Chest, skeleton.chest),
            ],
            head: frame(Joint::Head, skeleton.head),
            thighs: [Side::Left, Side::Right]
                .map(Joint::leg)
                .map(|leg| [body[leg.upper].position, body[leg.lower].position]),
            tables: scene.set.surfaces().filter(is_near).collect(),
            wariness: mix(WARY_METRES[0], WARY_METRES[1], walking),
        }
    }

    /// The nearby place at which a ball of some radius is clear of the body.
    pub fn off_body(&self, point: Vec3, radius: f32) -> Vec3 {
        let point = self.thighs.iter().fold(point, |point, thigh| self.off_thigh(*thigh, point, radius));
        self.off_head(self.off_torso(point, radius), radius)
    }

    pub fn off_others(&self, point: Vec3, radius: f32) -> Vec3 {
        self.neighbours.iter().fold(point, |point, other| other.push_off(point, radius))
    }

    pub fn off_torso(&self, point: Vec3, radius: f32) -> Vec3 {
        let [hips, waist, chest] = self.slices;
        let share = |low: Slice, high: Slice| {
            let axis = high.frame.position - low.frame.position;
            ((point - low.frame.position).dot(axis) / axis.length_squared().max(1e-6)).clamp(0.0, 1.0)
        };
        let slice = hips.towards(waist, share(hips, waist)).towards(chest, share(waist, chest));
        let local = slice.frame.rotation.inverse() * (point - slice.frame.position);
        // Past the last slices it is rounded off, at the shoulders and the seat.
        let to_shoulders = self.skeleton[Joint::Neck].y - self.skeleton.chest.centre.y;
        let end = if local.y > 0.0 { 0.85 * to_shoulders.max(chest.half.y) } else { hips.half.y };
        let across = (local.xz() / (slice.half + radius)).length_squared();
        let depth = (across * across + (local.y / (end + radius)).powi(4)).sqrt().sqrt();
        pushed_from(slice.frame.position, point, depth)
    }

    fn off_head(&self, point: Vec3, radius: f32) -> Vec3 {
        let Girth { half_width, half_depth, .. } = self.skeleton.head;
        let local = self.head.rotation.inverse() * (point - self.head.position);
        let half = Vec3::new(half_width, HEAD_HEIGHT * half_depth, half_depth) + radius;
        pushed_from(self.head.position, point, (local / half).length())
    }

    fn off_thigh(&self, [hip, knee]: [Vec3; 2], point: Vec3, radius: f32) -> Vec3 {
        let along = ((point - hip).dot(knee - hip) / hip.distance_squared(knee)).clamp(0.0, 1.0);
        let nearest = hip.lerp(knee, along);
        let upright = ease(0.3, 0.75, (hip - knee).normalize().y);
        let thickness = thigh_radius(self.skeleton, along) * mix(1.0, UPRIGHT_THIGH, upright);
        pushed_from(nearest, point, point.distance(nearest) / (thickness + radius))
    }

    /// What moves some balls together clear of the tables and the floor. Nothing goes under a table, from where it could
    /// come out only through the top. Each is judged where it is, or one's lift would bring the next to be lifted.
    pub fn push_off_tables(&self, balls: impl Iterator<Item = (Vec3, f32)>) -> Vec3 {
        let (mut least, mut most) = (Vec3::ZERO, Vec3::ZERO);
        for (point, radius) in balls {
            let pushes = self.tables.iter().map(|block| push_off_table(block, point, radius, self.wariness));
            for push in pushes.chain([Vec3::Y * (FLOOR + radius - point.y).max(0.0)]) {
                least = least.min(push);
                most = most.max(push);
            }
        }
        least + most
    }

    /// How far a ball is inside a table's top, or the space under it.
    pub fn depth_in_tables(&self, point: Vec3, radius: f32) -> f32 {
        let depth = |block: &Block| {
            let local = block.local(point);
            radius - (local.xz().abs() - block.half.xz()).max_element().max(local.y - block.half.y)
        };
        self.tables.iter().map(depth).fold(0.0, f32::max)
    }
}

/// What is a little below the top is lifted over it, and what is well below is pushed out past its side. Between those
/// it goes round the edge.
fn push_off_table(block: &Block, point: Vec3, radius: f32, wariness: f32) -> Vec3 {
    let depth = block.top() + radius - point.y;
    if depth <= 0.0 {
        return Vec3::ZERO;
    }
    let local = block.local(point).xz();
    let beyond = local.abs() - block.half.xz() - radius;
    let core = block.half.xz() - CORNER_METRES.min(block.half.xz().min_element());
    let outwards = (local - local.clamp(-core, core)).normalize_or_zero();
    let inside = smooth_max(-beyond.max_element(), 0.0, wariness / 3.0).min(FURTHEST_PUSH_METRES);
    let pushed =
        outwards / outwards.abs().max_element().max(0.5) * inside * ease(BY_THE_TOP_METRES, BY_THE_EDGE_METRES, depth);
    let nearness = ease(wariness + depth / 2.0, 0.0, beyond.max(Vec2::ZERO).length());
    let lifted = depth * nearness * ease(BY_THE_SIDE_METRES, BY_THE_EDGE_METRES, depth);
    block.rotation * Vec3::new(pushed.x, lifted, pushed.y)
}

impl Slice {
    fn towards(self, to: Self, share: f32) -> Self {
        let frame = PosedJoint {
            rotation: self.frame.rotation.lerp(to.frame.rotation, share),
            position: self.frame.position.lerp(to.frame.position, share),
        };
        Self { frame, half: Vec2::new(mix(self.half.x, to.half.x, share), mix(self.half.y, to.half.y, share)) }
    }
}

/// Pushes a point out from the middle of a shape to its surface. `depth` is 0 in the middle and 1 at the surface.
/// A point near the middle is pushed only part of the way, as it would otherwise leap from one side to the other.
fn pushed_from(middle: Vec3, point: Vec3, depth: f32) -> Vec3 {
    const CORE: f32 = 0.4;
    if depth >= 1.0 { point } else { middle + (point - middle) / depth.max(CORE) }
}
