//! The shots that deeds must have: comings and goings, things taken, given and used, and written gestures.

use super::talk::{are_near, intensity, is_telling};
use super::{CUT_AHEAD, SHORTEST_SHOT, Shot, Wish};
use crate::knowledge::{Bulk, Drawn, GestureKind, Knowledge, PoseOrigin};
use crate::take::{
    Beat, Caption, CaptionKind, FLOOR, Motion, Performance, PlacedProp, REACHING, StagedScene, Touch, Whereabouts,
};
use crate::vocabulary::{Framing, Millis, Role, plain_words};

/// A deed is watched for this long after it is done, and a use or a wordless face for this long in all.
const AFTERWARDS: Millis = Millis(650);
const USE_SEEN: Millis = Millis(2400);
const FACE_SEEN: Millis = Millis(1300);
/// A deed may be cut away from this long before its end, for the next.
const OVERLAP: Millis = Millis(700);
/// One who ends a move this near to another shares the shot.
const COMPANY_METRES: f32 = 2.0;
/// A move no longer than this, such as standing up, needs no sight of the feet.
const ON_THE_SPOT_METRES: f32 = 0.9;
/// A wordless face this intense is seen close.
const CLOSE_ABOVE: f32 = 0.55;
/// A prop no longer than this cannot be made out in a wider shot.
const SMALL_METRES: f32 = 0.135;

/// Something that must be seen, with its doers first among its people.
struct Deed {
    start: Millis,
    end: Millis,
    /// The closest that shows it.
    framing: Framing,
    people: Vec<String>,
}

impl Deed {
    fn join(&mut self, later: Self) {
        self.end = self.end.max(later.end);
        self.framing = self.framing.min(later.framing);
        for person in later.people {
            if !self.people.contains(&person) {
                self.people.push(person);
            }
        }
    }

    fn wish(&self, performance: &Performance) -> Wish {
        let scene = &performance.scenes[0];
        let partner = || {
            let line = performance.line_at(self.start)?;
            let mut talkers = [&line.read.speaker].into_iter().chain(&line.read.addressees);
            talkers.find(|name| **name != self.people[0] && scene.mark(name).is_some_and(|it| it.is_seen(self.start)))
        };
        let shot = match &self.people[..] {
            [one] if self.framing == Framing::Full => Shot::new(Framing::Full, one, None),
            [one] => Shot::new(self.framing, one, partner()),
            [one, another] => Shot::new(self.framing.min(Framing::TwoShot), one, Some(another)),
            _ => Shot::new(Framing::Establishing, &self.people[0], None),
        };
        Wish { insists_until: Some(self.end), ..shot.at(self.start - CUT_AHEAD) }
    }
}

pub fn wishes(performance: &Performance, knowledge: &Knowledge) -> Vec<Wish> {
    let scene = &performance.scenes[0];
    let mut deeds = moves(scene);
    deeds.extend(scene.props.iter().flat_map(handlings));
    deeds.extend(scene.touches.iter().map(touching));
    deeds.extend(wordless(performance, knowledge));
    let is_seen = |deed: &Deed| {
        let seen = scene.mark(&deed.people[0]).into_iter().flat_map(|mark| &mark.seen);
        seen.into_iter().any(|(from, to)| *from < deed.end && deed.start < *to)
    };
    // What a listener does alone, unasked, does not take the shot from the speaker.
    let is_aside = |deed: &Deed| {
        let mut lines = performance.lines.iter().filter(|line| (line.start..line.end - OVERLAP).contains(&deed.start));
        deed.framing > Framing::TwoShot && lines.any(|line| line.read.speaker != deed.people[0])
    };
    deeds.retain(|deed| is_seen(deed) && !is_aside(deed));
    deeds.sort_by_key(|deed| deed.start);
    let mut joined: Vec<Deed> = Vec::new();
    for deed in deeds {
        // One picture of two who are far apart shows neither's hands.
        let goes_with = |last: &&mut Deed| {
            let [one, another] = [&last.people[0], &deed.people[0]];
            let is_near = one == another || are_near(scene, one, another, deed.start);
            deed.start < last.start + SHORTEST_SHOT || deed.start < last.end - OVERLAP && is_near
        };
        match joined.last_mut().filter(goes_with) {
            Some(last) => last.join(deed),
            None => {
                if let Some(last) = joined.last_mut() {
                    last.end = last.end.min(deed.start + OVERLAP);
                }
                joined.push(deed);
            }
        }
    }
    let mut wishes: Vec<Wish> = joined.iter().map(|deed| deed.wish(performance)).collect();
    let is_free =
        |time: Millis| !joined.iter().any(|deed| deed.start < time + SHORTEST_SHOT && time < deed.end - OVERLAP);
    for prop in &scene.props {
        let inserts = inserts(prop, scene).filter(|wish| is_free(wish.time));
        wishes.extend(inserts.take(1));
    }
    wishes.extend(joined.iter().filter_map(|deed| those_left(deed, scene)));
    wishes.extend(performance.captions.iter().filter_map(|caption| whoever_is_named(caption, scene)));
    wishes
}

/// A caption of action is read over the first person that it names.
fn whoever_is_named(caption: &Caption, scene: &StagedScene) -> Option<Wish> {
    let named = |word: &String| {
        let has_it = |name: &str| plain_words(name).last() == Some(word);
        scene.marks.iter().find(|mark| mark.is_seen(caption.start) && has_it(&mark.actor))
    };
    let mark = plain_words(&caption.text).iter().find_map(named).filter(|_| caption.kind == CaptionKind::Action)?;
    Some(Shot::new(Framing::Medium, &mark.actor, None).at(caption.start))
}

/// After somebody has gone, the camera goes back to whoever is left.
fn those_left(deed: &Deed, scene: &StagedScene) -> Option<Wish> {
    let later = (deed.end + SHORTEST_SHOT).min(scene.end - Millis(1));
    let has_gone = !scene.mark(&deed.people[0])?.is_seen(later);
    let left = scene.marks.iter().find(|mark| has_gone && mark.is_seen(later))?;
    let shot = Shot::new(Framing::Medium, &left.actor, None);
    // It insists if the scene is about to end, which would otherwise be on an empty frame.
    let insists_until = (deed.end + SHORTEST_SHOT > scene.end).then_some(scene.end);
    Some(Wish { insists_until, ..shot.at(deed.end) })
}

fn moves(scene: &StagedScene) -> Vec<Deed> {
    let mut deeds = Vec::new();
    for mark in &scene.marks {
        for moved in mark.moves.iter().filter(|moved| moved.motion != Motion::Turn) {
            let others = scene.marks.iter().filter(|other| other.actor != mark.actor && other.is_seen(moved.end));
            let apart =
                others.map(|other| (other, other.destination_at(moved.end).ground().distance(moved.to.ground())));
            let nearest = apart.filter(|(_, metres)| *metres < COMPANY_METRES).min_by(|a, b| a.1.total_cmp(&b.1));
            let people = [mark].into_iter().chain(nearest.map(|(other, _)| other)).map(|it| it.actor.clone()).collect();
            let metres = mark.location_at(moved.start.seconds()).ground().distance(moved.to.ground());
            let is_aloft = moved.to.raised + mark.location_at(moved.start.seconds()).raised > 0.0;
            let framing = if metres < ON_THE_SPOT_METRES && !is_aloft && !moved.to.is_kneeling() {
                Framing::Medium
            } else {
                Framing::Full
            };
            let end = if mark.is_seen(moved.end + OVERLAP) { moved.end + AFTERWARDS } else { moved.end - OVERLAP };
            deeds.push(Deed { start: moved.start, end: end.max(moved.start + OVERLAP), framing, people });
        }
    }
    deeds
}

fn touching(touch: &Touch) -> Deed {
    let people = [&touch.by].into_iter().chain(touch.whom()).cloned().collect();
    Deed {
        start: touch.start,
        end: touch.end.min(touch.contact() + USE_SEEN),
        framing: if touch.pose.foot.is_some() || touch.pose.lights.is_some() { Framing::Full } else { Framing::Medium },
        people,
    }
}

fn handlings(prop: &PlacedProp) -> Vec<Deed> {
    let holder = |whereabouts: &Whereabouts| whereabouts.holder().cloned();
    let party = |whereabouts: &Whereabouts| whereabouts.carrier().cloned();
    let mut deeds = Vec::new();
    for [before, after] in prop.places.array_windows() {
        let mut people: Vec<String> = [before, after].iter().filter_map(|place| party(&place.whereabouts)).collect();
        people.dedup();
        let is_on_the_floor =
            |it: &Whereabouts| matches!(it, Whereabouts::Resting { position } if position[1] <= FLOOR);
        let framing = match people.len() {
            _ if [before, after].iter().any(|place| is_on_the_floor(&place.whereabouts)) => Framing::Full,
            1 => Framing::Medium,
            _ => Framing::TwoShot,
        };
        let deed = Deed { start: after.time - REACHING, end: after.time + after.flight + AFTERWARDS, framing, people };
        deeds.extend(Some(deed).filter(|deed| !deed.people.is_empty()));
    }
    for used in &prop.uses {
        let Some(by) = holder(&prop.whereabouts_at(used.start)) else { continue };
        let target = used
            .towards
            .clone()
            .filter(|name| (used.pose.presents.is_some() || used.pose.from == PoseOrigin::Other) && *name != by);
        let people = [by].into_iter().chain(target).collect();
        deeds.push(Deed {
            start: used.start,
            end: used.end.min(used.start + USE_SEEN),
            framing: if used.pose.from == PoseOrigin::Floor { Framing::Full } else { Framing::Medium },
            people,
        });
    }
    deeds
}

/// What action lines have people do where they are: a gesture, a look, a laugh.
fn wordless(performance: &Performance, knowledge: &Knowledge) -> Vec<Deed> {
    let scene = &performance.scenes[0];
    let beats: Vec<&Beat> = performance.beats.iter().filter(|beat| beat.line.is_none()).collect();
    let gestures: Vec<_> = performance.cues.iter().filter(|cue| is_telling(cue, knowledge)).collect();
    let mut deeds = Vec::new();
    for moment in beats.chunk_by(|a, b| a.anchor == b.anchor) {
        for beat in moment.iter().filter(|beat| beat.role == Role::Speaker) {
            let is_physical = knowledge.repertoire.get(&beat.action).is_some_and(|action| action.is_physical());
            let mut moves = scene.mark(&beat.actor).into_iter().flat_map(|mark| &mark.moves);
            let is_moving =
                moves.any(|it| it.motion != Motion::Turn && it.start < beat.time + OVERLAP && beat.time < it.end);
            if is_physical || is_moving {
                continue;
            }
            let span = beat.time - OVERLAP..beat.time + FACE_SEEN;
            let gesture = gestures.iter().find(|cue| cue.actor == beat.actor && span.contains(&cue.start));
            let is_a_face = gesture.is_none() && intensity(beat, knowledge) > CLOSE_ABOVE;
            let targets = moment.iter().filter(|other| other.role == Role::Addressee && other.actor != beat.actor);
            // An emblem is made to be read from in front, and a shot of two would have it edge on.
            let made = gesture.and_then(|cue| knowledge.gesture(cue.kind.gesture()?));
            let is_alone = is_a_face || made.is_some_and(|made| made.kind == GestureKind::Emblem);
            let mut targets =
                targets.filter(|other| !is_alone && are_near(scene, &beat.actor, &other.actor, beat.time));
            let people = [beat].into_iter().chain(targets.next()).map(|it| it.actor.clone()).collect();
            let end = gesture.and_then(|cue| cue.stroke).map_or(span.end, |stroke| span.end.max(stroke + AFTERWARDS));
            let points_out_scenery = made.is_some_and(|made| made.kind == GestureKind::Pointing)
                && gesture.and_then(|cue| scene.scenery_called(cue.other.as_ref()?)).is_some();
            let framing = match (is_a_face, points_out_scenery) {
                (true, _) => Framing::Close,
                (_, true) => Framing::Full,
                _ => Framing::Medium,
            };
            deeds.push(Deed { start: beat.time, end, framing, people });
        }
    }
    deeds
}

/// A prop is seen close as something befalls it where it lies and, if it is small, once it has been taken.
fn inserts<'a>(prop: &'a PlacedProp, scene: &'a StagedScene) -> impl Iterator<Item = Wish> + 'a {
    let is_plain_to_see = |state: &String| prop.drawn.get(state).is_some_and(|drawn| *drawn != Drawn::Hidden);
    let events = prop.states.iter().skip(1).filter(move |(_, state)| is_plain_to_see(state));
    let events = events.filter(|(time, _)| prop.carry_at(*time).is_none()).filter_map(|(time, _)| {
        let witness = scene.marks.iter().find(|mark| mark.is_seen(*time))?;
        Some((*time - CUT_AHEAD, witness.actor.as_str()))
    });
    let is_small = !prop.grip().spills && Bulk::of(&prop.model).size().max_element() <= SMALL_METRES;
    let takings = prop.carries().filter(move |carry| is_small && carry.from.is_some());
    let takings = takings.map(|carry| (carry.taken + REACHING, carry.by));
    events.chain(takings).filter(|_| !prop.model.is_empty()).map(|(time, actor)| Wish {
        insists_until: Some(time + SHORTEST_SHOT),
        ..Shot::new(Framing::Insert, actor, Some(&prop.object)).at(time)
    })
}
