//! What makes one head like another: a person's own at another age, or a relative's.

use super::person::Person;
use crate::vocabulary::{Beard, Chance, Clothes, Colour, Hair, Look, OF_AGE, Weights, ease, rounded};
use bevy::math::Vec3;

/// Within this many years, nobody changes their hair or clothes.
const SAME_STYLE_YEARS: f32 = 8.0;
/// Hair has its own colour at this age, and turns grey between the next two.
const UNGREYED_YEARS: f32 = 20.0;
const GREYING_FROM_YEARS: f32 = 42.0;
const GREY_BY_YEARS: f32 = 74.0;
const GREY: Vec3 = Vec3::new(0.74, 0.73, 0.71);
/// A hair colour is grey if it is this light, and its channels are this close.
const GREY_LIGHTNESS: f32 = 0.45;
const GREY_SPREAD: f32 = 0.08;
/// The shares of a face's features that come from its forebears, and that are its own.
const INHERITED_SHARE: f32 = 0.85;
const OWN_SHARE: f32 = 0.4;

fn colour(channels: Vec3) -> Colour {
    Colour(channels.to_array().map(|channel| (channel * 255.0).round() as u8))
}

fn channels(Colour(bytes): Colour) -> Vec3 {
    Vec3::from(bytes.map(f32::from)) / 255.0
}

fn is_grey(hair: Colour) -> bool {
    let hair = channels(hair);
    hair.min_element() > GREY_LIGHTNESS && hair.max_element() - hair.min_element() < GREY_SPREAD
}

fn greyed(hair: Vec3, years: f32) -> Colour {
    colour(hair.lerp(GREY, ease(GREYING_FROM_YEARS, GREY_BY_YEARS, years)))
}

/// The same person at another age. The bones and colouring stay; what belongs to a time of life is drawn again.
pub fn aged(look: &Look, years: f32) -> Look {
    let from = look.age.unwrap_or(years);
    let mut aged = Look { age: Some(years), ..look.clone() };
    let comes_of_age = (from < OF_AGE) != (years < OF_AGE);
    // A drawn hairstyle depends on the age, and would change with it.
    if look.seed.is_some() {
        aged.hair = Person::new(look).ok().map(|person| person.hair);
    }
    if (years - from).abs() < SAME_STYLE_YEARS && !comes_of_age {
        return aged;
    }
    if comes_of_age {
        aged.makeup = None;
        aged.beard = (years < OF_AGE).then_some(Beard::Shaved);
        aged.clothes =
            look.clothes.filter(|clothes| years < OF_AGE && matches!(clothes, Clothes::Tee | Clothes::Sweater));
    }
    if years < from {
        aged.hair = aged.hair.map(|hair| if matches!(hair, Hair::Bald | Hair::Receding) { Hair::Crop } else { hair });
        aged.hair_colour = look.hair_colour.filter(|hair| !is_grey(*hair));
    } else {
        aged.hair_colour = look.hair_colour.map(|hair| greyed(channels(hair), years));
    }
    aged
}

/// A look with its gaps filled from its elders by blood: their ancestry, skin and features, and one's eyes and hair.
pub fn taking_after(look: &Look, elders: &[&Look]) -> Look {
    let in_youth = |look: &Look| Person::new(&aged(look, look.age.unwrap_or(UNGREYED_YEARS).min(UNGREYED_YEARS))).ok();
    let elders: Vec<Person> = elders.iter().filter_map(|elder| in_youth(elder)).collect();
    // A mistake in a look is reported when its head is built.
    let Some(own) = in_youth(look).filter(|_| !elders.is_empty()) else { return look.clone() };
    let count = elders.len() as f32;
    let mut chance = Chance::new(own.seed, &["heredity"]);
    let mut ancestry = Weights::default();
    for (kind, share) in elders.iter().flat_map(|elder| elder.ancestry.iter()) {
        ancestry.add(kind, share / count);
    }
    let mut features = own.features;
    for (name, value) in &mut features {
        // Over the root, so that a child of two is no blander than a child of one.
        let inherited = elders.iter().map(|elder| elder.features[name]).sum::<f32>() / count.sqrt();
        *value = rounded(INHERITED_SHARE * inherited + OWN_SHARE * *value);
    }
    features.extend(look.features.clone().unwrap_or_default());
    let mut inherited = Look { features: Some(features.clone()), ..Look::default() };
    // A stated ancestry brings its own colouring, unless it is the family's.
    if look
        .ancestry
        .as_ref()
        .is_none_or(|own| own.strongest().map(|most| most.0) == ancestry.strongest().map(|most| most.0))
    {
        inherited.ancestry = Some(ancestry.above(0.0));
        inherited.skin = Some(rounded(elders.iter().map(|elder| elder.skin).sum::<f32>() / count));
        inherited.freckles = Some(chance.pick(&elders).freckles);
        inherited.eyes = Some(colour(chance.pick(&elders).eyes));
        inherited.hair_colour = Some(greyed(chance.pick(&elders).hair_colour, own_years(look)));
    }
    Look { features: Some(features), ..look.or(&inherited) }
}

fn own_years(look: &Look) -> f32 {
    look.age.unwrap_or(UNGREYED_YEARS)
}
