//! Builds a bust or a whole figure from a look.
//!
//! Every piece is modelled once, on MakeHuman's neutral figure and in its decimetres. Its vertices are bound to the
//! figure's, and so take on a person's shape, bones and expressions.

mod beard;
mod body;
mod clothes;
mod combing;
mod complexion;
mod eyes;
mod figure;
mod garments;
mod glasses;
mod hair;
mod hairstyle;
mod hat;
mod kit;
mod likeness;
mod mouth;
mod paint;
mod patch;
mod person;
mod skin;

pub use figure::{colour_worn, figure, wear};
pub use likeness::{aged, taking_after};

use super::{Head, Report};
use crate::knowledge::Hat;
use crate::vocabulary::Look;
use anyhow::Result;
use patch::Patch;
use person::Person;

/// All but the clothes, with the skin first.
fn head_patches(person: &Person, hat: Option<&Hat>) -> Vec<Patch> {
    let (skin, mut patches) = rayon::join(
        || skin::skin(person),
        || {
            let mut patches = vec![eyes::eyeballs(person), eyes::lashes(person)];
            patches.extend(mouth::mouth());
            patches.extend(beard::beard(person));
            patches.extend(hair::hair(person, hat.filter(|hat| hat.presses_hair)));
            patches.extend(glasses::glasses(person));
            patches.extend(hat.map(|hat| hat::hat(hat, person)));
            patches
        },
    );
    patches.insert(0, skin);
    patches
}

/// A look with its hair, beard, glasses and clothes as they are built, where it leaves them to chance.
pub fn as_built(look: &Look) -> Look {
    let Ok(Person { hair, beard, glasses, clothes, skin, build, .. }) = Person::new(look) else { return look.clone() };
    let [skin, build] = [skin, build].map(Some);
    Look {
        hair: Some(hair),
        beard: Some(beard),
        glasses: Some(glasses),
        clothes: Some(clothes),
        skin,
        build,
        ..look.clone()
    }
}

/// The bust.
pub fn build_glb(look: &Look) -> Result<Vec<u8>> {
    let person = Person::new(look)?;
    let body = body::Body::new(&person);
    let (mut patches, clothes) = rayon::join(|| head_patches(&person, None), || clothes::clothes(&person));
    // Later parts lie over earlier ones.
    let over_the_clothes = patches.iter().position(|patch| ["beard", "hair", "glasses"].contains(&patch.name));
    patches.insert(over_the_clothes.unwrap_or(patches.len()), clothes);
    let head = Head {
        parts: patches.into_iter().map(|patch| body.wear(patch)).collect(),
        pivots: body.pivots(),
        body: None,
        eye_turn: 1.0,
        report: Report::default(),
        credit: None,
    };
    head.to_glb("Bust")
}
