//! Lists what is heard of the set in a played scene: its room, its doors, and things taken and put down.

use crate::knowledge::{Knowledge, SetSound, SoundOccasion};
use crate::take::{Performance, PlacedProp, SoundCue, Whereabouts};
use crate::vocabulary::{Millis, Place};

/// The sound that is meant for a prop's model or a place, or else the one that serves for any.
fn sound_for<'a>(occasion: SoundOccasion, model: &str, place: Place, knowledge: &'a Knowledge) -> Option<&'a SetSound> {
    let suited = || knowledge.set_sounds.iter().rev().filter(|sound| sound.when.contains(&occasion));
    let own = suited().find(|sound| sound.places.contains(&place) || sound.of.split_whitespace().any(|of| of == model));
    own.or_else(|| suited().find(|sound| sound.places.is_empty() && sound.of.is_empty()))
}

fn handlings(prop: &PlacedProp) -> impl Iterator<Item = (SoundOccasion, Millis)> {
    let is_hidden = |whereabouts: &Whereabouts| whereabouts.carrier().is_some() && whereabouts.holder().is_none();
    prop.places.array_windows().map(move |[before, after]| {
        let occasion = match (&before.whereabouts, &after.whereabouts) {
            (_, Whereabouts::Resting { .. }) => SoundOccasion::PutDown,
            (before, after) if is_hidden(before) || is_hidden(after) => SoundOccasion::Pocket,
            _ => SoundOccasion::Taken,
        };
        (occasion, after.time + after.flight)
    })
}

/// The sounds of events are there already.
pub fn add(performance: &mut Performance, knowledge: &Knowledge) {
    let Performance { scenes, sounds, .. } = performance;
    let scene = &scenes[0];
    let find = |occasion, model: &str| sound_for(occasion, model, scene.circumstances.place, knowledge);
    let room = find(SoundOccasion::Room, "");
    sounds.extend(room.map(|room| SoundCue { end: scene.end, ..SoundCue::new(room, scene.start, 0.0) }));
    for door in scene.set.doors.iter().filter(|door| door.leaf.is_some()) {
        let swings = door
            .open
            .iter()
            .flat_map(|(from, to)| [(SoundOccasion::DoorOpens, *from), (SoundOccasion::DoorShuts, *to)]);
        sounds.extend(swings.filter_map(|(swing, time)| Some(SoundCue::new(find(swing, "")?, time, door.position[0]))));
    }
    for prop in &scene.props {
        let model = knowledge.prop_model(&prop.object).name;
        for (occasion, time) in handlings(prop) {
            let x = scene.destination_of(&prop.object, time).map_or(0.0, |[x, ..]| x);
            sounds.extend(find(occasion, &model).map(|sound| SoundCue::new(sound, time, x)));
        }
    }
    sounds.retain(|sound| (scene.start..scene.end).contains(&sound.start));
    for sound in sounds.iter_mut() {
        // A phone stops ringing as it is picked up.
        let prop = sound.object.as_ref().and_then(|object| scene.prop(object));
        let takings = prop.into_iter().flat_map(PlacedProp::carries).map(|carry| carry.taken);
        sound.end = takings.filter(|taken| *taken > sound.start).fold(sound.end.min(scene.end), Millis::min);
    }
    sounds.sort_by_key(|sound| sound.start);
}
