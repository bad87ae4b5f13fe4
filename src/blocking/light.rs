//! Lights a set for the hour, and then through the gels of its weather and its mood.

use crate::knowledge::{Gel, Knowledge, Room};
use crate::reading::SceneReading;
use crate::take::Set;
use crate::vocabulary::{Colour, rounded};
use bevy::math::Vec3;

/// The renderers take no more practical lamps than this.
const MOST_LAMPS: usize = 8;
/// The share of the weather's change to the light that reaches indoors.
const WEATHER_INDOORS: f32 = 0.45;
/// The paints of what is seen at a distance, which the weather veils.
const DISTANT_PAINTS: [&str; 4] = ["sky", "high_sky", "haze", "view"];

pub fn light(set: &mut Set, room: &Room, scene: &SceneReading, knowledge: &Knowledge) {
    let daylight = knowledge.daylight(scene.circumstances.time);
    let colours = if room.outside { daylight.outside } else { daylight.inside };
    let light = &mut set.light;
    light.key = colours.key.into();
    light.ambient = colours.ambient.into();
    light.sky = [daylight.sky.0, daylight.sky.1];
    light.lamp_strength = daylight.lamps;
    light.lamps.sort_by(|a, b| Vec3::from(a.position).length().total_cmp(&Vec3::from(b.position).length()));
    light.lamps.truncate(MOST_LAMPS);
    set.paints.extend(daylight.paints.clone());
    set.paints.insert("sky".to_owned(), daylight.sky.0);

    let decors = scene.locale.decors(knowledge);
    let is_called_for = |gel: &&Gel| {
        gel.themes.contains(&scene.circumstances.theme)
            || scene.gels.contains(&gel.name)
            || room.gels.contains(&gel.name)
            || decors.iter().any(|decor| decor.gels.contains(&gel.name))
    };
    for gel in knowledge.gels.iter().filter(is_called_for) {
        filter(set, gel, room);
    }
}

fn filter(set: &mut Set, gel: &Gel, room: &Room) {
    let share = if gel.is_weather && !room.outside { WEATHER_INDOORS } else { 1.0 };
    let tinted = |light: [f32; 3], tint: (f32, f32, f32)| {
        (Vec3::from(light) * Vec3::ONE.lerp(tint.into(), share)).to_array().map(rounded)
    };
    set.light.key = tinted(set.light.key, gel.key);
    set.light.ambient = tinted(set.light.ambient, gel.ambient);
    set.light.lamp_strength = (set.light.lamp_strength + gel.lamps).clamp(0.0, 1.0);
    let veil = Vec3::splat(channels(set.light.sky[0]).element_sum() / 3.0) * Vec3::from(gel.key).powf(0.4);
    let distant = set.paints.iter_mut().filter(|(name, _)| DISTANT_PAINTS.contains(&name.as_str()));
    for colour in set.light.sky.iter_mut().chain(distant.map(|(_, colour)| colour)) {
        *colour = Colour(channels(*colour).lerp(veil, gel.veil).to_array().map(|channel| channel as u8));
    }
    if room.outside {
        set.paints.extend(gel.paints.clone());
    }
}

fn channels(Colour(channels): Colour) -> Vec3 {
    Vec3::from(channels.map(f32::from))
}
