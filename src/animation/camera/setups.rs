//! Tries places for the camera round the one that a shot would like, and keeps the one with the fewest faults.

use super::brief::{Brief, Spot, acting_area};
use super::faults::Judge;
use super::lens::Lens;
use crate::animation::Animator;
use crate::take::{Bounds, StagedScene, degrees_between, heading};
use crate::vocabulary::Framing;
use bevy::math::{Vec2, Vec3, Vec3Swizzles, vec2};

// The departures from the liked place that are tried: degrees round, degrees up, and shares of the distance.
const YAWS: [f32; 19] =
    [0., 7., -7., 15., -15., 25., -25., 37., -37., 51., -51., 68., -68., 88., -88., 112., -112., 145., -145.];
const PITCHES: [f32; 3] = [0.0, 12.0, 26.0];
const DISTANCES: [f32; 5] = [1.0, 0.72, 0.5, 0.34, 1.45];
/// A departure of this many degrees costs 1.
const COSTLY_YAW_DEGREES: f32 = 50.0;
const COSTLY_PITCH_DEGREES: f32 = 15.0;
/// What it costs to halve or double the distance, and to take in twice as much.
const DISTANCE_COST: f32 = 0.8;
const WIDTH_COST: f32 = 2.0;
/// The picture has this much to spare round what it must show, and this share of any further height is above it.
const MARGIN: f32 = 1.05;
const HEADROOM_SHARE: f32 = 0.22;
/// A shot that has the feet in it gives its spare height to the place, and not to the floor.
const WIDE_HEADROOM_SHARE: f32 = 0.74;
const UPRIGHT_PAIR_HEADROOM_SHARE: f32 = 0.4;
/// The least height that an establishing shot takes in, within doors and out of them.
const ROOM_SEEN_METRES: f32 = 2.6;
const OUTDOORS_SEEN_METRES: f32 = 3.5;
/// A single leaves this share of its spare width before the face.
const LOOKING_ROOM: f32 = 0.36;
/// The lens is this far to the side of the head that it looks past.
const PAST_THE_HEAD_METRES: f32 = 0.52;
const BEHIND_THE_SHOULDER_METRES: f32 = 1.35;
/// A pan takes its aim from where its subject is over this many seconds on each side.
const PAN_SMOOTHING_SECONDS: f64 = 0.45;
const WIDEST_FIELD_DEGREES: f32 = 100.0;

/// A way of framing from one place: how much looser than need be, and how the spare room is shared out.
#[derive(Clone, Copy)]
struct Crop {
    looseness: f32,
    /// From −1 to 1 of the spare width and height. `None` is the usual.
    across: Option<f32>,
    up: Option<f32>,
    cost: f32,
}

const USUAL: Crop = Crop { looseness: 1.0, across: None, up: None, cost: 0.0 };
const CROPS: [Crop; 10] = [
    USUAL,
    Crop { across: Some(0.0), cost: 0.15, ..USUAL },
    Crop { across: Some(0.65), cost: 0.7, ..USUAL },
    Crop { across: Some(-0.65), cost: 0.7, ..USUAL },
    Crop { looseness: 1.15, cost: 0.3, ..USUAL },
    Crop { up: Some(1.0), cost: 0.5, ..USUAL },
    Crop { looseness: 1.15, across: Some(0.9), cost: 1.2, ..USUAL },
    Crop { looseness: 1.15, across: Some(-0.9), cost: 1.2, ..USUAL },
    Crop { looseness: 1.4, cost: 0.9, ..USUAL },
    Crop { looseness: 1.8, cost: 1.6, ..USUAL },
];

/// The camera for one shot.
#[derive(Debug, Clone, Copy)]
pub struct Setup {
    pub lens: Lens,
    pub pan: Option<Pan>,
}

/// The camera turns to keep an actor where the lens has it when the actor is `from`.
#[derive(Debug, Clone, Copy)]
pub struct Pan {
    mark: usize,
    from: Vec3,
}

/// Where a shot would like its camera, and the least that it takes in.
struct Liking {
    yaw: f32,
    pitch: f32,
    distance: f32,
    height: f32,
}

impl Pan {
    fn moved(&self, scene: &StagedScene, time: f64) -> Vec3 {
        let Bounds { low, high } = acting_area(&scene.set);
        let at = |step: i8| {
            let when = time + PAN_SMOOTHING_SECONDS * f64::from(step) / 3.0;
            let eyes = Vec3::from(scene.marks[self.mark].location_at(when).position);
            let inside = if low == high { eyes.xz() } else { eyes.xz().max(low.into()).min(high.into()) };
            Vec3::new(inside.x, eyes.y, inside.y)
        };
        (-3..=3).map(at).sum::<Vec3>() / 7.0 - self.from
    }
}

impl Setup {
    pub fn lens_at(&self, scene: &StagedScene, time: f64) -> Lens {
        let Some(pan) = self.pan else { return self.lens };
        let Lens { position, target, .. } = self.lens;
        let aimed = target + pan.moved(scene, time);
        Lens { target: aimed, ..self.lens }.widened(position.distance(target) / position.distance(aimed))
    }

    pub fn best(animator: &Animator, brief: &Brief, aspect: f32) -> Self {
        let middle = brief.instants[brief.instants.len() / 2].time;
        let pan = brief.follows.then(|| {
            let unmoved = Pan { mark: brief.subject, from: Vec3::ZERO };
            Pan { from: unmoved.moved(brief.scene, middle), ..unmoved }
        });
        let spots = spots_of(brief, pan);
        let ends = |pick: fn(Vec3, Vec3) -> Vec3| spots.iter().map(|spot| spot.at).reduce(pick).unwrap_or_default();
        let [low, high] = [ends(Vec3::min), ends(Vec3::max)];
        let liking = liking(brief, animator, high - low, aspect);
        // The lens is nearer the height of the eyes than of the feet.
        let anchor = low.midpoint(high).with_y(high.y - 0.2 * (high.y - low.y));
        let judge = Judge::new(animator, brief, aspect);
        let framer = Framer { brief, spots: &spots, height: liking.height, aspect };

        let mut places = departures();
        places.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut best =
            (Self { lens: Lens::on(anchor, liking.yaw, liking.pitch, liking.distance, liking.height), pan }, f32::MAX);
        let mut least_height = None;
        for ([yaw, pitch, share], departure) in places {
            if departure >= best.1 {
                break;
            }
            let aimed = Lens::on(anchor, liking.yaw + yaw, liking.pitch + pitch, liking.distance * share, 1.0);
            let Some(tight) = framer.frame(aimed, USUAL) else { continue };
            let height = (tight.field / 2.0).tan() * aimed.position.distance(anchor);
            let width = WIDTH_COST * (height / *least_height.get_or_insert(height)).log2().max(0.0);
            let standing = departure + width + judge.standing_at(aimed.position, best.1 - departure - width);
            for crop in CROPS {
                let Some(lens) = framer.frame(aimed, crop).filter(|_| standing + crop.cost < best.1) else { continue };
                let setup = Self { lens, pan };
                let cost = standing + crop.cost + judge.framed(|time| setup.lens_at(brief.scene, time));
                if cost < best.1 {
                    best = (setup, cost);
                }
            }
        }
        best.0
    }
}

/// Each change of yaw, pitch and distance, with its cost.
fn departures() -> Vec<([f32; 3], f32)> {
    let changes =
        YAWS.iter().flat_map(|yaw| PITCHES.iter().flat_map(move |pitch| DISTANCES.map(|share| [*yaw, *pitch, share])));
    let cost = |[yaw, pitch, share]: [f32; 3]| {
        (yaw / COSTLY_YAW_DEGREES).abs().powf(1.5) + pitch / COSTLY_PITCH_DEGREES + DISTANCE_COST * share.log2().abs()
    };
    changes.map(|change| (change, cost(change))).collect()
}

/// All that must be seen, with any pan taken out.
fn spots_of(brief: &Brief, pan: Option<Pan>) -> Vec<Spot> {
    let mut spots = Vec::new();
    for instant in &brief.instants {
        let moved = pan.map_or(Vec3::ZERO, |pan| pan.moved(brief.scene, instant.time));
        spots.extend(instant.needed.iter().map(|spot| Spot { at: spot.at - moved, ..*spot }));
    }
    if spots.is_empty() {
        let Bounds { low, high } = brief.scene.set.bounds;
        let middle = Vec2::from(low).midpoint(high.into());
        spots.push(Spot { at: Vec3::new(middle.x, 0.0, middle.y), half: vec2(1.0, 1.2) });
    }
    spots
}

/// `spread` is the size of the box round what must be seen.
fn liking(brief: &Brief, animator: &Animator, spread: Vec3, aspect: f32) -> Liking {
    let is_bust = brief.busts.get(brief.subject).is_some_and(|is_bust| *is_bust);
    let facing = brief.subjects_facing();
    let square = brief.line().map_or(0.0, |(_, side)| heading(side));
    let far_enough = |least: f32| least.max(1.25 * spread.xz().length() / aspect.clamp(0.9, 1.4) + spread.z / 2.0);
    // Somebody on their back is seen from above.
    let supine = brief.path_of(brief.subject).map(|it| it.gaze.y.asin().to_degrees() * 0.6).fold(0.0, f32::max);
    let single = |degrees: f32, distance: f32, height: f32| Liking {
        yaw: brief.towards_the_house(facing, degrees),
        pitch: supine.clamp(3.0, 28.0),
        distance,
        height: if is_bust { height.min(0.62) } else { height },
    };
    match (brief.framing, brief.pair()) {
        (Framing::Establishing, _) => {
            let yaw = if is_bust { 0.0 } else { square.clamp(-40.0, 40.0) * 0.8 };
            let is_indoors = brief.scene.set.doors.iter().any(|door| door.leaf.is_some());
            let seen = if is_indoors { ROOM_SEEN_METRES } else { OUTDOORS_SEEN_METRES };
            let (pitch, height) = if is_bust { (6.0, 0.8) } else { (2.0, seen) };
            Liking { yaw, pitch, distance: far_enough(4.2).max(1.35 * height), height }
        }
        (Framing::Full, _) => {
            let yaw = (square.clamp(-60.0, 60.0) + degrees_between(0.0, facing).clamp(-40.0, 40.0)) * 0.5;
            Liking { yaw, pitch: 2.0, distance: far_enough(3.8), height: if is_bust { 0.8 } else { 1.9 } }
        }
        (Framing::TwoShot, _) => {
            // A narrow picture has the two one behind the other, more than side by side.
            let favour = if aspect < 1.0 { 48.0 } else { 12.0 };
            let yaw = square + degrees_between(square, facing).clamp(-favour, favour);
            Liking { yaw, pitch: 4.0, distance: far_enough(2.8), height: 0.76 }
        }
        (Framing::OverShoulder, Some([own, other])) => {
            let way = other.eyes - own.eyes;
            let apart = way.xz().length();
            let aside = (PAST_THE_HEAD_METRES / apart).min(0.6).asin().to_degrees();
            let pitch = (way.y / apart).atan().to_degrees() * 0.6 + 3.0;
            let yaw = brief.towards_the_house(heading(way.xz()), aside);
            Liking { yaw, pitch, distance: apart + BEHIND_THE_SHOULDER_METRES, height: 0.78 }
        }
        (Framing::Insert, _) => {
            let time = brief.instants[brief.instants.len() / 2].time;
            let front = brief.prop.and_then(|prop| animator.prop(prop, time, |_| None)).map(|place| place.back());
            let yaw = front.map_or(0.0, |front| heading(front.xz() + 0.3 * Vec2::Y));
            Liking { yaw: brief.towards_the_house(yaw, 40.0), pitch: 34.0, distance: 1.2, height: 0.36 }
        }
        (Framing::Close, _) => single(22.0, 1.5, 0.44),
        (Framing::Reaction, _) => single(22.0, 1.6, 0.56),
        _ => single(30.0, 2.3, 0.8),
    }
}

struct Framer<'a> {
    brief: &'a Brief<'a>,
    spots: &'a [Spot],
    /// The least that is taken in.
    height: f32,
    aspect: f32,
}

impl Framer<'_> {
    /// Turns and zooms a lens to hold every spot. `None` if it is too near them for that.
    fn frame(&self, aimed: Lens, crop: Crop) -> Option<Lens> {
        let picture = aimed.picture(1.0);
        let [mut low, mut high] = [Vec2::MAX, Vec2::MIN];
        for spot in self.spots {
            let (place, ahead) = picture.place_of(spot.at)?;
            low = low.min(place * picture.half - spot.half / ahead);
            high = high.max(place * picture.half + spot.half / ahead);
        }
        let distance = aimed.position.distance(aimed.target);
        let needed = (high - low) / 2.0 * MARGIN;
        let half = needed.y.max(needed.x / self.aspect).max(self.height / 2.0 / distance) * crop.looseness;
        let spare = vec2(self.aspect, 1.0) * half - needed;
        let up = match self.brief.framing {
            Framing::Insert => 0.0,
            Framing::Establishing | Framing::Full => 2.0 * WIDE_HEADROOM_SHARE - 1.0,
            Framing::TwoShot if self.aspect < 1.0 => 2.0 * UPRIGHT_PAIR_HEADROOM_SHARE - 1.0,
            _ => 2.0 * HEADROOM_SHARE - 1.0,
        };
        let shift = vec2(crop.across.unwrap_or_else(|| self.looking_room(aimed)), crop.up.unwrap_or(up));
        let centre = low.midpoint(high) + spare * shift;
        let field = 2.0 * half.atan();
        let target = picture.point_at(centre / picture.half, distance);
        (field.to_degrees() < WIDEST_FIELD_DEGREES).then_some(Lens { position: aimed.position, target, field })
    }

    /// Room is left on the side that the subject looks to.
    fn looking_room(&self, aimed: Lens) -> f32 {
        if !(Framing::Medium..=Framing::Reaction).contains(&self.brief.framing) {
            return 0.0;
        }
        let to_other = self.brief.pair().map(|[own, other]| heading((other.eyes - own.eyes).xz()));
        let to_lens = heading((aimed.position - aimed.target).xz());
        let aside = degrees_between(to_lens, to_other.unwrap_or_else(|| self.brief.subjects_facing()));
        let room = if self.brief.framing == Framing::OverShoulder { 1.5 * LOOKING_ROOM } else { LOOKING_ROOM };
        room * (aside / 15.0).clamp(-1.0, 1.0)
    }
}
