//! What is wrong with a place for the camera, or with a picture from it, as a cost. A slight fault costs about 1.

use super::brief::{Brief, Instant};
use super::lens::{Lens, Picture};
use super::sightlines::{Figure, HEAD_METRES, Scenery};
use crate::animation::Animator;
use crate::take::{FLOOR, Set};
use crate::vocabulary::{Framing, ease};
use bevy::math::{Vec2, Vec3, Vec3Swizzles, vec2};

const INSIDE_SOMETHING: f32 = 1000.0;
const ACROSS_THE_LINE: f32 = 200.0;
const BELOW_A_BUST: f32 = 80.0;
const HIDDEN_FACE: f32 = 40.0;
/// For each of the points of a prop.
const HIDDEN_THING: f32 = 5.0;
const HIDDEN_IN_AN_INSERT: f32 = 15.0;
const FROM_OVERHEAD: f32 = 25.0;
const SEEN_TO_VANISH: f32 = 20.0;
const BEYOND_THE_WALLS: f32 = 30.0;
const CUT_FACE: f32 = 8.0;
const CUT_BACK_OF_A_HEAD: f32 = 3.0;
const PAGE_EDGE_ON: f32 = 8.0;
const HELD_PAGE_EDGE_ON: f32 = 2.5;
const CLUTTER: f32 = 5.0;
const SUBJECT_TURNED_AWAY: f32 = 8.0;
const OTHER_TURNED_AWAY: f32 = 2.0;
const OPEN_SIDE_SEEN: f32 = 2.0;
const WIDE_LENS: f32 = 5.0;

/// The lens keeps this far to its side of the line.
const FROM_THE_LINE_METRES: f32 = 0.2;
/// A face begins to be lost at the first of these degrees from the lens, and is gone at the second.
const TURNED_AWAY_DEGREES: [f32; 2] = [40.0, 120.0];
/// The same for the face of a letter or a screen.
const EDGE_ON_DEGREES: [f32; 2] = [25.0, 85.0];
/// The edge of the picture begins to look out of the set's open side at the first of these degrees from the back.
const OPEN_SIDE_DEGREES: [f32; 2] = [100.0, 140.0];
/// Faces begin to be distorted at the first of these vertical fields.
const WIDE_LENS_DEGREES: [f32; 2] = [44.0, 90.0];
/// The points of a face that must be seen, across and up from between the eyes.
const FEATURES: [Vec2; 4] = [vec2(-0.06, 0.0), vec2(0.06, 0.0), vec2(0.0, -0.1), vec2(0.0, 0.06)];
/// A nose, hair and a sway take a head this far beyond its ball.
const HEAD_MARGIN_METRES: f32 = 0.05;
/// A line of sight stops this short of its point, which may touch a pillow or a table.
const SHORT_METRES: f32 = 0.1;
/// Whatever is within this share of the way to the subject is in the foreground.
const FOREGROUND_SHARE: f32 = 0.62;
/// Somebody this near to a way off with no door is about to vanish, or has just appeared.
const VANISHING_METRES: f32 = 0.3;
/// A bust ends this far below the eyes, and reaches this far to each side.
const BUST_BELOW_METRES: f32 = 0.5;
const BUST_ASIDE_METRES: f32 = 0.22;
/// Looking down from this high and this steeply, the lens sees a room as a doll's house.
const OVERHEAD_METRES: f32 = 2.4;
const OVERHEAD_DEGREES: f32 = 20.0;

pub struct Judge<'a> {
    brief: &'a Brief<'a>,
    scenery: Scenery,
    line: Option<(Vec2, Vec2)>,
    aspect: f32,
}

impl<'a> Judge<'a> {
    pub fn new(animator: &Animator, brief: &'a Brief<'a>, aspect: f32) -> Self {
        let middle = brief.instants[brief.instants.len() / 2].time;
        Self { brief, scenery: Scenery::of(&animator.take, brief.scene, middle), line: brief.line(), aspect }
    }

    /// The faults of a place, whatever is framed from it. It stops counting once they pass `limit`.
    pub fn standing_at(&self, lens: Vec3, limit: f32) -> f32 {
        let is_across = self.line.is_some_and(|(point, side)| (lens.xz() - point).dot(side) < FROM_THE_LINE_METRES);
        let mut cost =
            ACROSS_THE_LINE * f32::from(is_across) + self.on_the_whole(|instant| self.turned_away(lens, instant));
        if cost < limit {
            let mut figures = self.brief.instants.iter().flat_map(|instant| &instant.figures);
            let is_inside = lens.y < FLOOR || self.scenery.crowds(lens) || figures.any(|figure| figure.crowds(lens));
            cost += INSIDE_SOMETHING * f32::from(is_inside);
        }
        if cost < limit {
            cost += self.on_the_whole(|instant| self.hidden(lens, instant));
        }
        cost
    }

    /// The faults of a framing.
    pub fn framed(&self, lens_at: impl Fn(f64) -> Lens) -> f32 {
        let middle = &self.brief.instants[self.brief.instants.len() / 2];
        let lens = lens_at(middle.time);
        let picture = lens.picture(self.aspect);
        let ahead = lens.target - lens.position;
        let edge = ahead.xz().angle_to(Vec2::NEG_Y).abs() + picture.half.x.atan();
        let at_the_edges = self.on_the_whole(|instant| {
            let picture = lens_at(instant.time).picture(self.aspect);
            instant.figures.iter().map(|figure| self.at_the_edge(&picture, instant, figure)).sum()
        });
        let is_overhead = lens.position.y - FLOOR > OVERHEAD_METRES
            && (-ahead.y).atan2(ahead.xz().length()) > OVERHEAD_DEGREES.to_radians();
        at_the_edges
            + FROM_OVERHEAD * f32::from(is_overhead)
            + BEYOND_THE_WALLS * f32::from(self.sees_beyond_the_walls(&picture))
            + CLUTTER * self.foreground(&picture, middle, ahead.length() * FOREGROUND_SHARE)
            + OPEN_SIDE_SEEN * ease(OPEN_SIDE_DEGREES[0], OPEN_SIDE_DEGREES[1], edge.to_degrees())
            + WIDE_LENS * ease(WIDE_LENS_DEGREES[0], WIDE_LENS_DEGREES[1], lens.field.to_degrees())
    }

    /// The lens can look in through a wall, but must not then look past the room's corner.
    fn sees_beyond_the_walls(&self, picture: &Picture) -> bool {
        let Set { bounds, doors, .. } = &self.brief.scene.set;
        let [left, back] = bounds.low;
        let lens = picture.position.xz();
        let outside = lens.x - lens.x.max(left).min(bounds.high[0]);
        let passes_the_corner = |edge: f32| {
            let way = picture.point_at(vec2(edge, 0.0), 1.0).xz() - lens;
            way.y < 0.0 && (way.x * outside >= 0.0 || lens.y + way.y * (outside / way.x).abs() < back)
        };
        let is_indoors = doors.iter().any(|door| door.leaf.is_some());
        is_indoors && (lens.y < back || outside != 0.0 && [-1.0, 1.0].into_iter().any(passes_the_corner))
    }

    /// Mostly a fault's mean over the shot, and partly its worst.
    fn on_the_whole(&self, fault: impl Fn(&Instant) -> f32) -> f32 {
        const WORST_SHARE: f32 = 0.25;
        let faults = self.brief.instants.iter().map(fault);
        let (sum, worst) = faults.fold((0.0, 0.0_f32), |(sum, worst), fault| (sum + fault, worst.max(fault)));
        (1.0 - WORST_SHARE) * sum / self.brief.instants.len() as f32 + WORST_SHARE * worst
    }

    fn faces<'b>(&self, instant: &'b Instant) -> impl Iterator<Item = &'b Figure> + use<'b> {
        instant.faces.iter().filter_map(|mark| instant.figure(*mark))
    }

    fn turned_away(&self, lens: Vec3, instant: &Instant) -> f32 {
        let is_wide = self.brief.framing <= Framing::Full;
        let fault = |figure: &Figure| {
            let degrees = figure.gaze.angle_between(lens - figure.eyes).to_degrees();
            let weight =
                if figure.mark == self.brief.subject && !is_wide { SUBJECT_TURNED_AWAY } else { OTHER_TURNED_AWAY };
            weight * ease(TURNED_AWAY_DEGREES[0], TURNED_AWAY_DEGREES[1], degrees)
        };
        let is_an_insert = self.brief.framing == Framing::Insert;
        let slant = instant.page.map_or(0.0, |page| page.direction.angle_between(lens - page.origin).to_degrees());
        // In a shot of people, its back will do.
        let (slant, page_cost) =
            if is_an_insert { (slant, PAGE_EDGE_ON) } else { (slant.min(180.0 - slant), HELD_PAGE_EDGE_ON) };
        self.faces(instant).map(fault).sum::<f32>() / (instant.faces.len() as f32 / 2.0).max(1.0)
            + page_cost * ease(EDGE_ON_DEGREES[0], EDGE_ON_DEGREES[1], slant)
    }

    /// `own` is a mark whose body does not count.
    fn is_hidden(&self, lens: Vec3, point: Vec3, instant: &Instant, own: Option<usize>) -> bool {
        let point = point.move_towards(lens, SHORT_METRES);
        let mut others = instant.figures.iter().filter(|figure| Some(figure.mark) != own);
        others.any(|figure| figure.meets(lens, point, 0.0)) || self.scenery.hides(lens, point)
    }

    fn hidden(&self, lens: Vec3, instant: &Instant) -> f32 {
        let of_face = |figure: &Figure| {
            let across = (lens - figure.eyes).cross(Vec3::Y).normalize_or(Vec3::X);
            let points = FEATURES.iter().map(|feature| figure.eyes + across * feature.x + Vec3::Y * feature.y);
            points.filter(|point| self.is_hidden(lens, *point, instant, Some(figure.mark))).count() as f32
        };
        let things = instant.things.iter().filter(|thing| self.is_hidden(lens, **thing, instant, None)).count();
        let thing_cost = if self.brief.framing == Framing::Insert { HIDDEN_IN_AN_INSERT } else { HIDDEN_THING };
        HIDDEN_FACE * self.faces(instant).map(of_face).sum::<f32>() / FEATURES.len() as f32 + thing_cost * things as f32
    }

    /// A face that the edge of the picture cuts; and the end of a bust, or somebody vanishing, that it does not.
    fn at_the_edge(&self, picture: &Picture, instant: &Instant, figure: &Figure) -> f32 {
        let Some((place, ahead)) = picture.place_of(figure.head()) else { return 0.0 };
        let radius = (HEAD_METRES + HEAD_MARGIN_METRES) / ahead / picture.half;
        let is_cut = (place.abs() - radius).max_element() < 1.0 && (place.abs() + radius).max_element() > 1.0;
        let is_looked_past = self.brief.framing == Framing::OverShoulder && self.brief.other == Some(figure.mark);
        // A face that the shot is of has been framed, with a margin of its own.
        let is_cut = is_cut && !instant.faces.contains(&figure.mark);
        let shows_a_face = figure.gaze.dot(picture.position - figure.eyes) > -0.5 * ahead;
        let cut_cost = if shows_a_face { CUT_FACE } else { CUT_BACK_OF_A_HEAD };
        let is_in_view = |point: Vec3| {
            picture.place_of(point).is_some_and(|(place, _)| place.abs().max_element() < 1.0)
                && !self.is_hidden(picture.position, point, instant, Some(figure.mark))
        };
        let end = figure.head() - Vec3::Y * BUST_BELOW_METRES;
        let mut ends =
            [-1.0, 0.0, 1.0].into_iter().map(|side| end + picture.rotation * Vec3::X * side * BUST_ASIDE_METRES);
        let shows_an_end = self.brief.busts[figure.mark] && ends.any(is_in_view);
        let mut ways = self.brief.scene.set.doors.iter().filter(|door| door.leaf.is_none());
        let vanishes = ways.any(|way| Vec3::from(way.position).xz().distance(figure.eyes.xz()) < VANISHING_METRES);
        SEEN_TO_VANISH * f32::from(vanishes && is_in_view(figure.head()))
            + cut_cost * f32::from(is_cut && !is_looked_past)
            + BELOW_A_BUST * f32::from(shows_an_end)
    }

    /// The share of the picture's upper part that is filled by something nearer than `ahead`.
    fn foreground(&self, picture: &Picture, instant: &Instant, ahead: f32) -> f32 {
        const ACROSS: [f32; 5] = [-0.85, -0.45, 0.0, 0.45, 0.85];
        const UP: [f32; 3] = [-0.6, 0.0, 0.6];
        let is_welcome = |figure: &&Figure| {
            instant.faces.contains(&figure.mark)
                || self.brief.framing == Framing::OverShoulder && self.brief.other == Some(figure.mark)
        };
        let is_filled = |place: &Vec2| {
            let point = picture.point_at(*place, ahead);
            let mut strangers = instant.figures.iter().filter(|figure| !is_welcome(figure));
            strangers.any(|figure| figure.meets(picture.position, point, 0.0))
                || self.scenery.hides(picture.position, point)
        };
        let places = ACROSS.iter().flat_map(|x| UP.map(|y| vec2(*x, y)));
        places.filter(is_filled).count() as f32 / (ACROSS.len() * UP.len()) as f32
    }
}
