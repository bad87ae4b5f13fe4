//! What is put on over an outfit, and taken off it.

use super::super::hat::hat_colour;
use super::super::person::Person;
use super::{hat_of, outfit_of, put_on};
use crate::knowledge::{Knowledge, Layer, NO_HAT, Outfit, Wearable};
use crate::vocabulary::{Colour, Glasses, Look, suggestion};
use anyhow::{Result, ensure};
use bevy::math::Vec3;

/// What is found under a coat, where the outfit has nothing there.
const UNDERSHIRT: &str = "undershirt";
const UNDERSHIRT_COLOUR: Colour = Colour::hex(0xe4e2dc);
const OVER_COLOURS: [Colour; 4] =
    [Colour::hex(0x8a6f4a), Colour::hex(0x4a5a44), Colour::hex(0x6a3438), Colour::hex(0x3c4a66)];
/// The height of the breastbone on the neutral figure, in decimetres.
const BREAST: f32 = 4.0;

/// An outfit with the look's `over`, and less its `without`.
pub fn as_worn(outfit: &Outfit, look: &Look, knowledge: &Knowledge) -> Result<Outfit> {
    let garment = |name: &String| knowledge.garments.iter().find(|garment| garment.name == *name);
    for name in look.over.iter().chain(look.without.iter().flatten()) {
        let advice = || suggestion(name, knowledge.garments.iter().map(|garment| &garment.name));
        ensure!(garment(name).is_some(), "there is no garment `{name}`: {}", advice());
    }
    let mut worn = outfit.clone();
    // A colour that the script names stays with the garment that had it.
    worn.main = worn.main.or(outfit.layers.last().map(|layer| layer.garment.clone()));
    worn.layers.retain(|layer| !look.without.iter().flatten().any(|name| *name == layer.garment));
    let covers_the_chest = |layer: &Layer| {
        garment(&layer.garment).is_some_and(|it| it.panel.is_empty() && (it.hem..it.top).contains(&BREAST))
    };
    if worn.layers.len() < outfit.layers.len() && !worn.layers.iter().any(covers_the_chest) {
        worn.layers.insert(0, Layer { garment: UNDERSHIRT.to_owned(), colours: vec![UNDERSHIRT_COLOUR], only: None });
    }
    worn.layers.extend(look.over.clone().map(|garment| Layer { garment, colours: OVER_COLOURS.to_vec(), only: None }));
    Ok(worn)
}

/// Changes a look so that its figure has a thing on, or has not.
pub fn wear(look: &mut Look, wearable: &Wearable, is_on: bool, knowledge: &Knowledge) -> Result<()> {
    let outfit = outfit_of(look, &Person::new(look)?, knowledge)?;
    if wearable.hat.is_some() && is_on != hat_of(look, &outfit, knowledge)?.is_some() {
        look.hat = if is_on { wearable.hat.clone() } else { Some(NO_HAT.to_owned()) };
    }
    if wearable.glasses {
        let own = look.glasses.filter(|glasses| *glasses != Glasses::Without);
        look.glasses = Some(if is_on { own.unwrap_or(Glasses::Square) } else { Glasses::Without });
    }
    let own = outfit.layers.iter().map(|layer| layer.garment.clone());
    let own: Vec<String> = own.filter(|garment| wearable.garments.contains(garment)).collect();
    if is_on && own.is_empty() {
        look.over = wearable.garments.first().cloned().or(look.over.take());
    } else if !is_on && !own.is_empty() {
        look.without.get_or_insert_default().extend(own);
    }
    Ok(())
}

/// The colour of the hat or the garment that stands for a thing on a figure.
pub fn colour_worn(look: &Look, wearable: &Wearable, knowledge: &Knowledge) -> Option<Colour> {
    let person = Person::new(look).ok()?;
    let outfit = outfit_of(look, &person, knowledge).ok()?;
    let colour = match wearable.hat {
        Some(_) => hat_colour(hat_of(look, &outfit, knowledge).ok()??, &person),
        None => {
            let worn = put_on(&outfit, look, &person, knowledge);
            worn.iter().rfind(|worn| wearable.garments.contains(&worn.garment.name))?.colour
        }
    };
    Some(Colour((colour * Vec3::splat(255.0)).to_array().map(|channel| channel.round() as u8)))
}
