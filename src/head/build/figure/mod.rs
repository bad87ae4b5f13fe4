//! Builds a whole figure: a bust's head, on a body that is fitted to the look's skeleton and then dressed.
//!
//! Clothes are cut from one close suit. Each vertex keeps its place on the neutral figure, which is its *pattern*, so
//! that a garment is described once for people of every size.

mod apparel;
mod arms;
mod collar;
mod drape;
mod fabric;
mod fitting;
mod garment;
mod sheet;
mod skirt;
mod trims;

pub use apparel::{colour_worn, wear};

use super::body::Body;
use super::complexion::skin_tone;
use super::paint::{linear, rgb};
use super::patch::Patch;
use super::person::Person;
use crate::head::import::strongest_four;
use crate::head::{BodyRig, Bone, Head, MeshPart, Report};
use crate::knowledge::{Fabric, Hat, Knowledge, NO_HAT, Outfit};
use crate::vocabulary::{Chance, JOINT_COUNT, Joint, Look, Skeleton, VariantArray, ease, suggestion};
use anyhow::{Context, Result};
use bevy::math::Vec3;
use drape::Suit;
use fitting::{Fitting, steady_at_the_neck};
use garment::{Worn, hides, light_under};
use sheet::Place;

pub fn figure(look: &Look, knowledge: &Knowledge) -> Result<Head> {
    let person = Person::new(look)?;
    let outfit = &outfit_of(look, &person, knowledge)?;
    let worn = put_on(outfit, look, &person, knowledge);
    let body = Body::new(&person);
    let pivots = body.pivots();
    let mut skeleton = Skeleton::of(look);
    for eye in [Bone::LeftEye, Bone::RightEye] {
        skeleton.rest[eye.joint() as usize] = pivots[eye as usize];
    }
    let fitting = Fitting::new(&person, &body, &skeleton);

    let mut patches = super::head_patches(&person, hat_of(look, outfit, knowledge)?);
    let skin: &mut Patch = &mut patches[0];
    let neck = collar::neck(skin, &body, &fitting);
    cover(skin, &worn);
    let mut parts: Vec<MeshPart> = patches.into_iter().map(|patch| on_the_figure(body.wear(patch), &fitting)).collect();

    let suit = Suit::new(&fitting, &skeleton, &person, &neck);
    parts.push(arms::bare_arms(&fitting, &person, &worn));
    for (index, garment) in worn.iter().enumerate() {
        parts.extend(garment.parts(&suit, &neck, &worn[index + 1..]));
    }
    parts.retain(|part| !part.triangles.is_empty());
    let rig = BodyRig::new(skeleton, &fitting.bound, &mut parts);
    Ok(Head { parts, pivots, body: Some(rig), eye_turn: 1.0, report: Report::default(), credit: None })
}

fn outfit_of(look: &Look, person: &Person, knowledge: &Knowledge) -> Result<Outfit> {
    let name = look.outfit.clone().unwrap_or(person.clothes.to_string());
    let names = knowledge.outfits.iter().map(|outfit| &outfit.name);
    let unknown = || format!("there is no outfit `{name}`: {}", suggestion(&name, names));
    apparel::as_worn(knowledge.outfit(&name).with_context(unknown)?, look, knowledge)
}

fn hat_of<'a>(look: &Look, outfit: &Outfit, knowledge: &'a Knowledge) -> Result<Option<&'a Hat>> {
    let Some(name) = look.hat.as_ref().or(outfit.hat.as_ref()).filter(|name| *name != NO_HAT) else { return Ok(None) };
    let names = knowledge.hats.iter().map(|hat| &hat.name);
    let hat = knowledge.hats.iter().find(|hat| hat.name == *name);
    hat.map(Some).with_context(|| format!("there is no hat `{name}`: {}", suggestion(name, names)))
}

/// Drops the skin that clothes hide, and sinks what runs in under their edges, so that none comes through.
fn cover(skin: &mut Patch, worn: &[Worn]) {
    /// In decimetres: how far it sinks, at how far in from an edge.
    const SINKING: f32 = 0.11;
    const UNDER_BY: f32 = 0.26;
    /// A neckline lies up to this much lower on some chests than on the neutral figure's.
    const LEEWAY: f32 = 0.15;
    const CHIN: f32 = 6.1;
    const MIDDLE_OF_THE_CHEST: Vec3 = Vec3::new(0.0, 4.8, 0.1);
    skin.keep(|corners| {
        !hides(
            worn,
            corners.map(|corner| Place::on_the_trunk(corner.at + Vec3::Y * LEEWAY * ease(0.1, 0.4, corner.at.z))),
        )
    });
    for vertex in skin.vertices.iter_mut().filter(|vertex| vertex.at.y < CHIN) {
        let under = worn.iter().map(|layer| layer.depth_over(&Place::on_the_trunk(vertex.at))).fold(0.0, f32::max);
        vertex.colour *= linear(Vec3::splat(light_under(worn, &Place::on_the_trunk(vertex.at))));
        vertex.at = vertex.at.move_towards(MIDDLE_OF_THE_CHEST, SINKING * ease(0.0, UNDER_BY, under));
    }
}

/// From the inside out.
fn put_on<'a>(outfit: &Outfit, look: &Look, person: &Person, knowledge: &'a Knowledge) -> Vec<Worn<'a>> {
    let layers = || outfit.layers.iter().filter(|layer| layer.only.is_none_or(|sex| sex == person.sex));
    let main = layers()
        .find(|layer| outfit.main.as_ref() == Some(&layer.garment))
        .or(layers().next_back().filter(|_| look.without.is_none()));
    let mut worn = Vec::new();
    let mut widest = 0.0;
    for layer in layers() {
        let Some(garment) = knowledge.garments.iter().find(|garment| garment.name == layer.garment) else { continue };
        // Garments with the same colours to choose from match, as a suit's do.
        let named = look.outfit_colour.filter(|_| main.is_some_and(|main| main.colours == layer.colours));
        let palette = layer.colours.first().map_or(String::new(), |first| String::from(*first));
        let colour = match (named, &layer.colours[..]) {
            _ if garment.fabric == Fabric::Skin => skin_tone(person),
            (Some(named), _) => rgb(named),
            (None, []) => person.clothes_colour,
            (None, colours) => rgb(*Chance::new(person.seed, &["wardrobe", &palette]).pick(colours)),
        };
        widest = garment.skirt.unwrap_or(0.0).max(widest);
        worn.push(Worn { garment, colour, flare: garment.skirt.map(|_| widest), seed: person.seed });
    }
    worn
}

/// Moves a part of the bust from its bones to the figure's joints.
fn on_the_figure(mut part: MeshPart, fitting: &Fitting) -> MeshPart {
    for (at, pulls) in part.positions.iter_mut().zip(&mut part.skin) {
        let mut weights = [0.0; JOINT_COUNT];
        for pull in pulls.iter() {
            weights[Bone::VARIANTS[pull.bone as usize].joint() as usize] += pull.weight;
        }
        *at = fitting.fit(*at, Joint::VARIANTS.iter().copied().zip(weights));
        *pulls = strongest_four((0..).zip(steady_at_the_neck(weights, 0.0)));
    }
    part
}
