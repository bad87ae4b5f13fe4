//! Gaze: the eyes go first, then the head, then the shoulders, and the lids follow the eyes.

use super::body::soft_limit;
use super::placement::head_frame;
use crate::take::{ARRIVING, Cue, CueKind, GazeTarget, Mark, Motion, StagedScene, Touch, Touched, degrees_between};
use crate::vocabulary::{Control::*, Influence, Millis, Pose, drift, ease, fuzzy_or, mix, scatter};
use bevy::math::{Vec2, Vec3};

/// Where there is no set, actors sit in a row, and look a little towards the house so that more than a profile is seen.
const CHEAT: f32 = 0.36;
/// The shares of a turn that the head, the shoulders and the waist make, where BML says that they join in.
const HEAD_SHARE: f32 = 0.9;
const SHOULDER_SHARE: f32 = 0.35;
const WAIST_SHARE: f32 = 0.65;
/// The share of a small turn that the head usually makes.
const FOLLOWING: f32 = 0.62;
/// Work is watched until this long after the hands are on it, and the head takes this long to turn to it.
const WORK_WATCHED: Millis = Millis(2000);
const TURNING_TO_WORK_SECONDS: f32 = 0.6;
/// A shift whose time is not written is over after this many seconds.
const SETTLED: f64 = 2.5;
/// Each limit is how far it goes freely, and at most: a look round, one up or down, and the eyes in the head.
const ROUND_DEGREES: [f32; 2] = [80.0, 105.0];
const UP_DEGREES: [f32; 2] = [34.0, 48.0];
const EYES_ROUND_DEGREES: [f32; 2] = [20.0, 30.0];
const EYES_UP_DEGREES: [f32; 2] = [14.0, 22.0];
/// However far the look, the head turns until the eyes have no more than this left to do.
const EYES_AT_EASE_DEGREES: f32 = 24.0;
/// Nobody tries to see what is further round than the first of these, and a walker gives up sooner.
const BEHIND_DEGREES: [f32; 2] = [178.0, 115.0];
const BEHIND_A_WALKER_DEGREES: [f32; 2] = [150.0, 35.0];

/// Degrees from straight ahead, left and up, for each of the three that turn.
#[derive(Clone, Copy, Default)]
struct Aim {
    eyes: Vec2,
    head: Vec2,
    torso: f32,
}

/// A look, which stays on its subject as either of the two moves.
#[derive(Clone)]
pub struct GazeShift {
    start: Millis,
    subject: Subject,
    /// Degrees by which it misses the subject.
    aside: Vec2,
    /// The share of a small turn that the head makes.
    following: f32,
    influence: Option<Influence>,
    /// What lies beyond its influence stays as the look before left it.
    before: Aim,
    /// Above 1, slower.
    pace: f32,
    /// How many seconds it is written to take.
    takes: Option<f32>,
}

#[derive(Clone)]
enum Subject {
    /// By the index of the mark.
    Person(usize),
    /// A prop, a door or furniture: where it is, for somebody who has got where they were going.
    Thing(Vec3),
    /// Something carried, by the index of its holder's mark and its place from their eyes.
    Carried {
        holder: usize,
        offset: Vec3,
    },
    Nothing,
}

/// Adds a cue's shift to an actor's earlier ones.
pub fn follow(shifts: &mut Vec<GazeShift>, cue: &Cue, scene: &StagedScene) {
    let Some(mark) = scene.mark(&cue.actor) else { return };
    let is_first = shifts.last().is_none_or(|last| last.start < scene.start);
    if is_first && (cue.influence.is_some() || !cue.points.is_empty()) {
        let at_rest = Cue::new(&cue.actor, CueKind::Gaze(GazeTarget::Away), cue.start, cue.start);
        shifts.push(GazeShift::of(&at_rest, mark, scene, Aim::default()));
    }
    let last = shifts.last().filter(|last| last.start >= scene.start);
    let before = last.map(|last| last.aim(mark, scene, cue.start.seconds())).unwrap_or_default();
    shifts.push(GazeShift::of(cue, mark, scene, before));
}

/// A look that stays on somebody all through a scene.
pub fn steady_look(actor: &str, at: &str, scene: &StagedScene) -> Option<GazeShift> {
    let cue = Cue::new(actor, CueKind::Gaze(GazeTarget::At(at.to_owned())), scene.start, scene.end);
    Some(GazeShift::of(&cue, scene.mark(actor)?, scene, Aim::default()))
}

impl Subject {
    fn named(name: &str, scene: &StagedScene, time: Millis) -> Option<Self> {
        let index_of = |name: &str| scene.marks.iter().position(|mark| mark.actor == name);
        if let Some(index) = index_of(name) {
            let mark = &scene.marks[index];
            // With no set, somebody who is off it is heard from the wings.
            let is_in_wings = scene.set.kind.is_empty() && !mark.seen.is_empty() && !mark.is_seen(time);
            let seat = Vec3::from(mark.opening.position);
            return Some(if is_in_wings {
                Self::Thing(seat + Vec3::X * 2.0_f32.copysign(seat.x))
            } else {
                Self::Person(index)
            });
        }
        let place = Vec3::from(scene.destination_of(name, time)?);
        let whereabouts = scene.props.iter().find(|prop| prop.object == name).map(|prop| prop.whereabouts_at(time));
        let holder = match whereabouts {
            Some(crate::take::Whereabouts::Held { by, .. }) => index_of(&by),
            _ => None,
        };
        Some(holder.map_or(Self::Thing(place), |holder| {
            let location = scene.marks[holder].destination_at(time);
            Self::Carried { holder, offset: location.rotation().inverse() * (place - Vec3::from(location.position)) }
        }))
    }

    fn place(&self, scene: &StagedScene, time: f64) -> Option<Vec3> {
        let location = |index: usize| scene.marks.get(index).map(|mark| mark.location_at(time));
        match *self {
            Self::Person(index) => location(index).map(|at| at.position.into()),
            Self::Thing(place) => Some(place),
            Self::Carried { holder, offset } => {
                location(holder).map(|at| Vec3::from(at.position) + at.rotation() * offset)
            }
            Self::Nothing => None,
        }
    }

    /// Degrees to the left and up, as far as a neck goes.
    fn bearing(&self, mark: &Mark, scene: &StagedScene, time: f64) -> Vec2 {
        let own = mark.location_at(time);
        let walking =
            mark.latest_move(time).filter(|(_, moved)| moved.motion == Motion::Walk).map_or(0.0, |(_, moved)| {
                ease(0.0, 0.6, (time - moved.start.seconds()).min(moved.end.seconds() - time) as f32)
            });
        let in_sight = |yaw: f32| {
            let [lost, seen] = [0, 1].map(|end| mix(BEHIND_DEGREES[end], BEHIND_A_WALKER_DEGREES[end], walking));
            ease(lost, seen, yaw.abs())
        };
        let Some(place) = self.place(scene, time) else {
            let to_house = degrees_between(own.facing, 0.0);
            return Vec2::X * soft_limit(0.6 * to_house, 20.0, 30.0) * in_sight(to_house) * (1.0 - walking);
        };
        let mut way = place - Vec3::from(own.position);
        if scene.set.kind.is_empty() {
            way.z = way.z.max(-0.1) + CHEAT * way.length();
        }
        let way = head_frame(mark, own.facing, time).inverse() * way;
        let level = way.with_y(0.0).length();
        let yaw = way.x.atan2(way.z).to_degrees();
        // What is straight above or below lies in no direction.
        let round = soft_limit(yaw, ROUND_DEGREES[0], ROUND_DEGREES[1]) * ease(0.0, 0.25, level);
        Vec2::new(round, soft_limit(way.y.atan2(level).to_degrees(), UP_DEGREES[0], UP_DEGREES[1])) * in_sight(yaw)
    }
}

impl GazeShift {
    fn on(subject: Subject, start: Millis) -> Self {
        let before = Aim::default();
        Self {
            start,
            subject,
            aside: Vec2::ZERO,
            following: FOLLOWING,
            influence: None,
            before,
            pace: 1.0,
            takes: None,
        }
    }

    fn of(cue: &Cue, mark: &Mark, scene: &StagedScene, before: Aim) -> Self {
        let named = |name: &str| Subject::named(name, scene, cue.start);
        let subject = named(&cue.name()).or_else(|| named(cue.other.as_deref()?)).unwrap_or(Subject::Nothing);
        // A glance away from a partner goes towards the house, where it can be seen, more than towards the wall.
        let time = cue.start.seconds();
        let from_house = degrees_between(0.0, subject.bearing(mark, scene, time).x + mark.location_at(time).facing);
        let upstage = cue.aside.0 * from_house > 0.0 && from_house.abs() > 40.0;
        Self {
            aside: Vec2::new(if upstage { -cue.aside.0 } else { cue.aside.0 }, cue.aside.1),
            following: FOLLOWING + 0.1 * cue.effort.space,
            influence: cue.influence,
            before,
            takes: cue.first_of(&ARRIVING).map(Millis::secs),
            pace: (-0.7 * cue.effort.time).exp2(),
            ..Self::on(subject, cue.start)
        }
    }

    fn aim(&self, mark: &Mark, scene: &StagedScene, time: f64) -> Aim {
        let Self { aside, before, .. } = *self;
        let towards = self.subject.bearing(mark, scene, time);
        let left_to_eyes = towards * Vec2::new(1.0 - self.following, 0.45);
        let at_ease = left_to_eyes.map(|degrees| EYES_AT_EASE_DEGREES * (degrees / EYES_AT_EASE_DEGREES).tanh());
        let head = towards - at_ease + aside * mix(0.35, 0.65, ease(12.0, 26.0, aside.length()));
        let eyes = towards + aside;
        let (head, torso) = match self.influence {
            None => (head, towards.x * mix(0.2, 0.28, ease(50.0, 100.0, towards.x.abs()))),
            Some(Influence::Eyes) => (before.head, before.torso),
            Some(Influence::Head) => (eyes * HEAD_SHARE, before.torso),
            Some(Influence::Shoulder) => (eyes * HEAD_SHARE, eyes.x * SHOULDER_SHARE),
            Some(Influence::Waist) => (eyes * HEAD_SHARE, eyes.x * WAIST_SHARE),
        };
        Aim { eyes, head, torso }
    }
}

/// The latest look that is over by a time, with those since laid over it as far as each has got.
fn aim_at(looks: &[GazeShift], mark: &Mark, scene: &StagedScene, time: f64) -> Aim {
    let looks = &looks[looks.partition_point(|look| look.start < scene.start)..];
    let looks = &looks[..looks.partition_point(|look| look.start < scene.end)];
    let looks = &looks[..looks.partition_point(|look| look.start.seconds() <= time).max(1).min(looks.len())];
    let old = &looks[..looks.partition_point(|look| look.start.seconds() < time - SETTLED)];
    let is_over = |look: &GazeShift| look.start.seconds() + f64::from(look.takes.unwrap_or(0.0)) <= time;
    let Some((first, later)) = looks[old.iter().rposition(is_over).unwrap_or(0)..].split_first() else {
        return Aim::default();
    };
    let mut from = first.aim(mark, scene, time);
    let mut aim = from;
    for look in later {
        let to = look.aim(mark, scene, time);
        let elapsed = (time - look.start.seconds()) as f32;
        let degrees = from.eyes.distance(to.eyes);
        let progress =
            |from: f32, until: f32| look.takes.map_or(ease(from, until, elapsed), |takes| ease(0.0, takes, elapsed));
        // A saccade lasts 25 ms and 2.4 ms a degree.
        aim.eyes += (to.eyes - from.eyes) * progress(0.0, 0.025 + 0.0024 * degrees);
        let turned = progress(0.04, 0.04 + (0.36 + 0.005 * degrees) * look.pace);
        // The head moves in an arc, dipping as it turns.
        let dip = 0.3 * (to.head.x - from.head.x).abs().min(30.0) * turned * (1.0 - turned);
        aim.head += (to.head - from.head) * turned - Vec2::Y * dip;
        aim.torso += (to.torso - from.torso) * progress(0.16, 0.16 + 0.9 * look.pace);
        from = to;
    }
    aim
}

/// People watch their own hands as they set to work on a thing, wherever their thoughts would have them look.
fn watching_work(aim: Aim, mark: &Mark, scene: &StagedScene, time: f64) -> Aim {
    let watch = |aim: Aim, touch: &Touch| {
        let Touched::Point(point) = touch.on else { return aim };
        let until = touch.end.min(touch.contact() + WORK_WATCHED).seconds();
        let share = ease(0.0, TURNING_TO_WORK_SECONDS, (time - touch.start.seconds()).min(until - time) as f32);
        if share <= 0.0 {
            return aim;
        }
        let at_it = GazeShift::on(Subject::Thing(point.into()), touch.start).aim(mark, scene, time);
        Aim {
            eyes: aim.eyes.lerp(at_it.eyes, share),
            head: aim.head.lerp(at_it.head, share),
            torso: mix(aim.torso, at_it.torso, share),
        }
    };
    scene.touches.iter().filter(|touch| touch.by == mark.actor).fold(aim, watch)
}

pub fn add(
    pose: &mut Pose,
    looks: &[GazeShift],
    counted_from: Option<&GazeShift>,
    actor: &str,
    scene: &StagedScene,
    time: f64,
    stream: u64,
) {
    let Aim { mut eyes, mut head, mut torso } = scene
        .mark(actor)
        .map(|mark| watching_work(aim_at(looks, mark, scene, time), mark, scene, time))
        .unwrap_or_default();
    if let Some(partner) = counted_from.zip(scene.mark(actor)).map(|(look, mark)| look.aim(mark, scene, time)) {
        eyes -= partner.eyes;
        head -= partner.head;
        torso -= partner.torso;
    }
    // Small saccades wander over the partner's face, about twice a second.
    let beat = time * 1.9 + f64::from(0.35 * drift(stream, time));
    let fixation = |step: i64| Vec2::new(1.5 * scatter(stream ^ 11, step), 1.1 * scatter(stream ^ 13, step) - 0.3);
    eyes += fixation(beat.floor() as i64 - 1)
        .lerp(fixation(beat.floor() as i64), ease(0.0, 0.06, (beat - beat.floor()) as f32));
    pose[TorsoYaw] += torso;
    pose[HeadYaw] += head.x - torso;
    pose[HeadPitch] += head.y;
    // The eyes hold their mark whatever the head does.
    let offset = Vec2::new(eyes.x - pose[TorsoYaw] - pose[HeadYaw], eyes.y - pose[HeadPitch]);
    pose[EyeYaw] += soft_limit(offset.x, EYES_ROUND_DEGREES[0], EYES_ROUND_DEGREES[1]);
    pose[EyePitch] += soft_limit(offset.y, EYES_UP_DEGREES[0], EYES_UP_DEGREES[1]);
}

/// Sets the look shapes from the eyes' angles, and lays the blink over all that would hold the lids open.
pub fn move_lids(mut pose: Pose, blink: f32) -> Pose {
    let left = pose[EyeYaw] / 32.0;
    let up = pose[EyePitch] / 25.0;
    let sides = [
        (EyeBlinkLeft, [EyeLookOutLeft, EyeLookInLeft, EyeLookUpLeft, EyeLookDownLeft], [EyeWideLeft, EyeSquintLeft]),
        (
            EyeBlinkRight,
            [EyeLookInRight, EyeLookOutRight, EyeLookUpRight, EyeLookDownRight],
            [EyeWideRight, EyeSquintRight],
        ),
    ];
    for (shut, looks, lids) in sides {
        pose[shut] = fuzzy_or(pose[shut], blink);
        let open = 1.0 - pose[shut];
        looks
            .into_iter()
            .zip([left, -left, up, -up])
            .for_each(|(look, amount)| pose[look] = amount.clamp(0.0, 1.0) * open);
        lids.into_iter().for_each(|lid| pose[lid] *= open);
    }
    pose
}
