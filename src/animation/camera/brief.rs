//! What a shot must show while it lasts, and the angle from which it would best be seen.

use super::sightlines::Figure;
use crate::animation::Animator;
use crate::knowledge::{Bulk, GestureKind};
use crate::take::{
    Bounds, Cue, CueKind, Motion, PlacedProp, REACHING, Set, StagedScene, Touch, Touched, WITHDRAWING, degrees_between,
    heading, way_of,
};
use crate::vocabulary::{Framing, Joint, Millis, Side};
use bevy::math::{Ray3d, Vec2, Vec3, Vec3Swizzles, vec2};

/// A shot is looked into about this often, up to a limit.
const SAMPLE_SECONDS: f64 = 0.4;
const MOST_SAMPLES: usize = 14;
/// The camera keeps to the side of a line on which this lies. It leans right, to settle a line that runs straight back.
const HOUSE: Vec2 = vec2(0.1, 1.0);
// Half the width and height that are kept in the picture round each part.
const ROUND_THE_HEAD: Vec2 = vec2(0.15, 0.19);
const ROUND_THE_SHOULDERS: Vec2 = vec2(0.24, 0.06);
const ROUND_THE_WAIST: Vec2 = vec2(0.33, 0.2);
const ROUND_THE_FEET: Vec2 = vec2(0.25, 0.06);
const ROUND_A_SEAT: Vec2 = vec2(0.35, 0.22);
const ROUND_A_HAND: Vec2 = vec2(0.13, 0.13);
const ROUND_WHAT_IS_TOUCHED: Vec2 = vec2(0.5, 0.15);
const SHOULDERS_BELOW_METRES: f32 = 0.26;
/// A hand that is this far below the hips has something to do there.
const AT_THE_SHINS_METRES: f32 = 0.32;
/// No more of a long prop than this need be in the picture.
const LARGEST_PROP_METRES: f32 = 0.35;
/// A prop no thicker than this share of its width has a face to be read.
const FLAT_SHARE: f32 = 0.2;
/// Somebody this far beyond the floor is outside the door.
const THRESHOLD_METRES: f32 = 0.15;
/// Where there is no door, people appear and vanish at the sides, which is to be this far out of the picture.
const WINGS_METRES: f32 = 1.4;
/// Two are further apart than this, or less square to each other, and neither is seen over the other's shoulder.
const FURTHEST_SHOULDER_METRES: f32 = 2.3;
const LEAST_SQUARE_DEGREES: f32 = 50.0;
const NARROWEST_SHOULDER_ASPECT: f32 = 1.2;
/// Somebody who is busy alone, this far from the other, has no line to keep to.
const APART_METRES: f32 = 1.8;
/// The camera follows a subject who goes further than this in a single, or than this many times the aspect in a full shot.
const STILL_SINGLE_METRES: f32 = 0.7;
const STILL_FULL_METRES: f32 = 1.8;

/// Something that must be in the picture.
#[derive(Clone, Copy)]
pub struct Spot {
    pub at: Vec3,
    pub half: Vec2,
}

pub struct Instant {
    pub time: f64,
    pub figures: Vec<Figure>,
    pub needed: Vec<Spot>,
    /// The marks of those whose faces must be clear.
    pub faces: Vec<usize>,
    /// Points of props that should be clear.
    pub things: Vec<Vec3>,
    /// The middle and the front of a flat prop, such as a letter.
    pub page: Option<Ray3d>,
}

pub struct Brief<'a> {
    pub scene: &'a StagedScene,
    pub framing: Framing,
    pub subject: usize,
    pub other: Option<usize>,
    /// What an insert is of.
    pub prop: Option<&'a PlacedProp>,
    pub follows: bool,
    pub instants: Vec<Instant>,
    /// For each mark, whether it is drawn only down to the chest.
    pub busts: Vec<bool>,
}

/// The part of the floor on which the camera keeps up with people.
pub fn acting_area(set: &Set) -> Bounds {
    let mut area = set.bounds;
    for [x, ..] in set.doors.iter().filter(|door| door.leaf.is_none()).map(|door| door.position) {
        if x > WINGS_METRES {
            area.high[0] = area.high[0].min(x - WINGS_METRES);
        } else if x < -WINGS_METRES {
            area.low[0] = area.low[0].max(x + WINGS_METRES);
        }
    }
    area
}

impl<'a> Brief<'a> {
    pub fn of(animator: &Animator, scene: &'a StagedScene, shot: &Cue, aspect: f32) -> Self {
        let [start, end] = [shot.start.max(scene.start), shot.end.min(scene.end).max(shot.start)].map(Millis::seconds);
        let count = (((end - start) / SAMPLE_SECONDS) as usize).clamp(1, MOST_SAMPLES);
        let times = (0..=count).map(|step| start + (end - start - 0.002).max(0.0) * step as f64 / count as f64);
        let mark_of = |name: &String| scene.marks.iter().position(|mark| mark.actor == *name);
        let is_bust = |name: &String| animator.take.performer(name).is_some_and(|it| !it.has_body());
        let mut brief = Self {
            scene,
            framing: if let CueKind::Shot(framing) = shot.kind { framing } else { Framing::Establishing },
            subject: mark_of(&shot.actor).unwrap_or(usize::MAX),
            other: shot.other.as_ref().and_then(mark_of),
            prop: shot.other.as_ref().and_then(|name| scene.prop(name)).filter(|prop| !prop.model.is_empty()),
            follows: false,
            instants: times.map(|time| Instant::of(scene, time)).collect(),
            busts: scene.marks.iter().map(|mark| is_bust(&mark.actor)).collect(),
        };
        brief.add_key_instants(animator, shot);
        brief.settle_framing(animator, aspect);
        let mut instants = std::mem::take(&mut brief.instants);
        instants.iter_mut().for_each(|instant| brief.fill(instant, animator));
        brief.instants = instants;
        brief
    }

    /// The moments at which somebody appears or vanishes or a prop changes hands, and the strokes of the subject's gestures.
    fn add_key_instants(&mut self, animator: &Animator, shot: &Cue) {
        let contacts = self.scene.props.iter().flat_map(|prop| &prop.places).map(|place| place.time);
        let strokes = telling_gestures(animator, &shot.actor, shot.start, shot.end).map(|(time, _)| time);
        let spans = self.scene.marks.iter().flat_map(|mark| &mark.seen);
        let ends = spans.flat_map(|(from, to)| [*from, *to - Millis(1)]);
        let touches = self.scene.touches.iter().map(Touch::contact);
        let within =
            contacts.chain(touches).chain(strokes).chain(ends).filter(|time| (shot.start..shot.end).contains(time));
        self.instants.extend(within.take(MOST_SAMPLES).map(|time| Instant::of(self.scene, time.seconds())));
        self.instants.sort_by(|a, b| a.time.total_cmp(&b.time));
    }

    /// A shot that cannot be had as it is written becomes the nearest that can.
    fn settle_framing(&mut self, animator: &Animator, aspect: f32) {
        let is_there =
            |prop: &PlacedProp| self.instants.iter().any(|it| animator.prop(prop, it.time, |_| None).is_some());
        self.framing = match self.framing {
            Framing::Insert if self.prop.is_some_and(is_there) => Framing::Insert,
            _ if self.path_of(self.subject).next().is_none() => Framing::Establishing,
            Framing::OverShoulder if aspect >= NARROWEST_SHOULDER_ASPECT && self.are_face_to_face() => self.framing,
            Framing::OverShoulder => Framing::Reaction,
            Framing::Insert | Framing::PointOfView => Framing::Medium,
            framing => framing,
        };
        let travel = self.travel_of(self.subject);
        // A pan can keep up with one walker only.
        let walks_alone = self.other.is_none_or(|other| self.travel_of(other) <= STILL_SINGLE_METRES);
        self.follows = match self.framing {
            Framing::Establishing | Framing::TwoShot | Framing::Insert => false,
            Framing::Full => walks_alone && travel > STILL_FULL_METRES * aspect,
            _ => travel > STILL_SINGLE_METRES,
        };
    }

    /// The furthest apart that two of an actor's places in the shot are.
    fn travel_of(&self, mark: usize) -> f32 {
        let places = || self.path_of(mark).map(|figure| figure.eyes.xz());
        places().flat_map(|from| places().map(move |to| from.distance(to))).fold(0.0, f32::max)
    }

    fn are_face_to_face(&self) -> bool {
        let Some([own, other]) = self.pair() else { return false };
        let way = other.eyes.xz() - own.eyes.xz();
        let is_square =
            |figure: Figure, way: Vec2| figure.gaze.xz().angle_to(way).to_degrees().abs() < LEAST_SQUARE_DEGREES;
        let is_there = self.other.is_some_and(|other| self.path_of(other).count() == self.instants.len());
        is_there && way.length() < FURTHEST_SHOULDER_METRES && is_square(own, way) && is_square(other, -way)
    }

    /// An actor at each instant at which it is in the room.
    pub fn path_of(&self, mark: usize) -> impl Iterator<Item = &Figure> {
        let figures = self.instants.iter().filter_map(move |instant| instant.figure(mark));
        figures.filter(|figure| self.is_inside(figure))
    }

    fn is_inside(&self, figure: &Figure) -> bool {
        let bounds = acting_area(&self.scene.set);
        let within = figure.eyes.xz().clamp(bounds.low.into(), Vec2::from(bounds.high).max(bounds.low.into()));
        self.scene.set.kind.is_empty() || within.distance(figure.eyes.xz()) < THRESHOLD_METRES
    }

    /// The two between whom the line runs, as they stand in the middle of the shot.
    pub fn pair(&self) -> Option<[Figure; 2]> {
        let middle = self.instants.get(self.instants.len() / 2)?;
        let only_other = || match middle.figures[..] {
            [first, second] => Some(if first.mark == self.subject { second.mark } else { first.mark }),
            _ => None,
        };
        let other = self.other.or_else(only_other).filter(|other| *other != self.subject)?;
        let figure = |mark: usize| Some(Figure::at(mark, self.scene.marks.get(mark)?.location_at(middle.time)));
        Some([figure(self.subject)?, figure(other)?]).filter(|_| middle.figure(other).is_some())
    }

    /// A point on the line between the pair, and the level way from it to the camera's side.
    pub fn line(&self) -> Option<(Vec2, Vec2)> {
        let [own, other] = self.pair().filter(|_| self.framing != Framing::Insert)?;
        let is_alone = self.other.is_none() && (Framing::Full..=Framing::Medium).contains(&self.framing);
        if is_alone && own.eyes.distance(other.eyes) > APART_METRES {
            return None;
        }
        let across = (other.eyes.xz() - own.eyes.xz()).perp().try_normalize()?;
        Some((own.eyes.xz(), if across.dot(HOUSE) < 0.0 { -across } else { across }))
    }

    /// The facing of the subject's head, on the whole.
    pub fn subjects_facing(&self) -> f32 {
        heading(self.path_of(self.subject).map(|figure| figure.gaze.xz()).sum())
    }

    /// A facing, turned by some degrees towards the camera's side of the line.
    pub fn towards_the_house(&self, facing: f32, degrees: f32) -> f32 {
        let side = self.line().map_or(way_of(0.0), |(_, side)| side);
        facing + degrees_between(facing, heading(side)).clamp(-degrees, degrees)
    }

    fn features(&self, mark: usize) -> bool {
        match self.framing {
            Framing::Establishing => true,
            Framing::Full | Framing::TwoShot => mark == self.subject || self.other == Some(mark) && !self.follows,
            Framing::Insert => false,
            _ => mark == self.subject,
        }
    }

    fn fill(&self, instant: &mut Instant, animator: &Animator) {
        let time = instant.time;
        if let Some(prop) = self.prop.filter(|_| self.framing == Framing::Insert) {
            instant.add_prop(prop, animator);
        }
        for index in 0..instant.figures.len() {
            let figure = &mut instant.figures[index];
            let is_featured = self.features(figure.mark) && self.is_inside(figure);
            // Whoever bends over a thing is in the way of an insert.
            if !is_featured && self.framing != Framing::Insert && self.other != Some(figure.mark) {
                continue;
            }
            let actor = &self.scene.marks[figure.mark].actor;
            let skeleton = animator.built_skeleton(actor, self.scene);
            let is_bust = self.busts[figure.mark];
            let mut palms = None;
            if let Some(skeleton) = skeleton.as_ref().filter(|_| !is_bust)
                && let Some(body) = animator.body(actor, skeleton, time)
            {
                palms = Some([Side::Left, Side::Right].map(|side| body.palm(skeleton, side)));
                figure.eyes = body[Joint::LeftEye].position.midpoint(body[Joint::RightEye].position);
                figure.gaze = body[Joint::Head].rotation * Vec3::Z;
                figure.hips = body[Joint::Hips].position;
            }
            let figure = *figure;
            if !is_featured {
                continue;
            }
            instant.faces.push(figure.mark);
            instant.needed.extend(self.spots_of(&figure, is_bust));
            if let Some(palms) = palms.filter(|_| self.framing < Framing::Close) {
                instant.add_hands(animator, self.scene, &figure, palms);
            }
            if self.framing == Framing::Full {
                let now = Millis::from_seconds(time);
                let aims =
                    telling_gestures(animator, actor, now, now + Millis(1)).filter_map(|(_, cue)| cue.other.as_ref());
                let pointed_out = aims.filter_map(|name| self.scene.scenery_called(name));
                instant.needed.extend(pointed_out.map(|at| Spot { at, half: ROUND_WHAT_IS_TOUCHED }));
            }
            let moving = self.scene.marks[figure.mark].latest_move(time).filter(|(_, it)| time < it.end.seconds());
            let takes_a_seat = moving.is_some_and(|(_, it)| matches!(it.motion, Motion::Sit | Motion::Stand));
            if takes_a_seat && !is_bust && self.framing <= Framing::Medium {
                instant.needed.push(Spot { at: figure.hips, half: ROUND_A_SEAT });
            }
        }
    }

    fn spots_of(&self, figure: &Figure, is_bust: bool) -> Vec<Spot> {
        let down = (figure.hips - figure.head()).normalize_or(Vec3::NEG_Y);
        let is_low = figure.hips.y - figure.feet.y < 0.65;
        let waist = figure.eyes.lerp(figure.hips, if is_low { 0.56 } else { 0.74 });
        let spots = [
            Spot { at: figure.eyes, half: ROUND_THE_HEAD },
            Spot { at: figure.head() + down * SHOULDERS_BELOW_METRES, half: ROUND_THE_SHOULDERS },
            Spot { at: waist, half: ROUND_THE_WAIST },
            Spot { at: figure.feet, half: ROUND_THE_FEET },
        ];
        let count = match self.framing {
            Framing::Close | Framing::Reaction => 1,
            // The shoulders of one who sits are as low as the end of one who stands.
            _ if is_bust => 1,
            Framing::OverShoulder => 2,
            Framing::Establishing | Framing::Full => 4,
            _ => 3,
        };
        spots[..count].to_vec()
    }
}

impl Instant {
    fn of(scene: &StagedScene, time: f64) -> Self {
        let seen = scene.marks.iter().enumerate().filter(|(_, mark)| mark.is_seen(Millis::from_seconds(time)));
        let figures = seen.map(|(index, mark)| Figure::at(index, mark.location_at(time))).collect();
        Self { time, figures, needed: Vec::new(), faces: Vec::new(), things: Vec::new(), page: None }
    }

    pub fn figure(&self, mark: usize) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.mark == mark)
    }

    fn add_prop(&mut self, prop: &PlacedProp, animator: &Animator) {
        let Some(place) = animator.prop(prop, self.time, |_| None) else { return };
        let bulk = Bulk::of(&prop.model);
        let at = place.transform_point(bulk.middle());
        let half = (bulk.size().max_element().min(LARGEST_PROP_METRES) / 2.0).max(ROUND_A_HAND.x);
        self.needed.push(Spot { at, half: Vec2::splat(half) });
        self.page = (bulk.size().z < FLAT_SHARE * bulk.size().x).then(|| Ray3d::new(at, place.back()));
        let corners = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::NEG_Y].map(|way| way * bulk.size() / 2.0);
        self.things.extend(corners.map(|corner| place.transform_point(bulk.middle() + corner)));
    }

    /// What an actor is taking, using or letting go of, and its hands at the stroke of a gesture that says something.
    fn add_hands(&mut self, animator: &Animator, scene: &StagedScene, figure: &Figure, palms: [Vec3; 2]) {
        let actor = scene.marks[figure.mark].actor.as_str();
        let now = Millis::from_seconds(self.time);
        for carry in scene.carries().filter(|carry| carry.by == actor && carry.touches(now, now)) {
            let contacts = carry.from.map(|_| carry.taken).into_iter().chain(carry.to.map(|next| next.time));
            let is_moved = contacts.into_iter().any(|time| (time - REACHING..time + WITHDRAWING).contains(&now));
            let is_used = carry.prop.uses.iter().any(|used| (used.start..used.end).contains(&now));
            if is_moved || is_used {
                self.add_prop(carry.prop, animator);
            }
        }
        for touch in scene.touches.iter().filter(|touch| touch.by == actor && (touch.start..touch.end).contains(&now)) {
            if let Touched::Point(point) = touch.on {
                self.needed.push(Spot { at: point.into(), half: ROUND_WHAT_IS_TOUCHED });
                self.things.push(point.into());
            } else if (touch.contact()..touch.end - Touch::REACHING).contains(&now) && !touch.pose.is_an_embrace() {
                let palm = palms[touch.hand as usize];
                self.needed.push(Spot { at: palm, half: ROUND_A_HAND });
                self.things.extend([palm; 2]);
            }
        }
        let is_striking = telling_gestures(animator, actor, now, now + Millis(1)).next().is_some();
        let is_busy = |palm: &Vec3| {
            is_striking && palm.y > figure.hips.y + ROUND_A_HAND.y || palm.y < figure.hips.y - AT_THE_SHINS_METRES
        };
        self.needed.extend(palms.into_iter().filter(is_busy).map(|at| Spot { at, half: ROUND_A_HAND }));
    }
}

/// The strokes, between two times, of an actor's gestures that carry a meaning of their own.
fn telling_gestures<'a>(
    animator: &'a Animator,
    actor: &str,
    from: Millis,
    to: Millis,
) -> impl Iterator<Item = (Millis, &'a Cue)> {
    /// No gesture takes longer to reach its stroke.
    const LONGEST_PREPARATION: Millis = Millis(3000);
    let take = &animator.take;
    let first = take.cues.partition_point(|cue| cue.start < from - LONGEST_PREPARATION);
    let near = take.cues[first..].iter().take_while(move |cue| cue.start < to).filter(move |cue| cue.actor == actor);
    let stroke = |cue: &'a Cue| {
        let CueKind::Gesture(name) = &cue.kind else { return None };
        let gesture = take.gestures.get(name)?;
        let tells = matches!(gesture.kind, GestureKind::Emblem | GestureKind::Pointing | GestureKind::Shape);
        tells.then(|| (cue.stroke.unwrap_or(cue.start + Millis::from_seconds(gesture.prepare)), cue))
    };
    near.filter_map(stroke).filter(move |(time, _)| (from..to).contains(time))
}
