//! Portraits of a head, and its contact sheet of displays and visemes.

use super::Studio;
use crate::animation::{Lens, still_pose, viseme_pose};
use crate::head::Head;
use crate::knowledge::Knowledge;
use crate::stage::{PosedHead, Quality, Showing, Subtitler, View, light_the_set};
use crate::take::{Performer, SetLight};
use crate::vocabulary::{BodyForm, BodyPose, Display, Pose, VariantArray};
use anyhow::{Context, Result};
use bevy::prelude::{DespawnRecursiveExt, Vec3};
use image::RgbaImage;
use std::sync::Arc;

const COLUMNS: u32 = 7;
const PORTRAIT_DEGREES: f32 = 12.0;
const MOUNT: image::Rgba<u8> = image::Rgba([20, 20, 24, 255]);
/// Against the picture's height.
const LABEL_HEIGHT: f32 = 0.045;

pub(super) struct Cell {
    pub picture: RgbaImage,
    pub label: Option<String>,
}

pub(super) struct Portrait {
    pub label: String,
    pub pose: Pose,
    pub body: Option<BodyPose>,
    pub lens: Lens,
}

fn seen_from(label: &str, pose: Pose, angle_degrees: f32) -> Portrait {
    let (level, metres_high) = if angle_degrees.abs() > 30.0 { (-0.08, 0.54) } else { (-0.015, 0.34) };
    let lens = Lens::on(Vec3::new(0.0, level, -0.04), angle_degrees, 1.0, 1.5, metres_high);
    Portrait { label: label.to_owned(), pose, body: None, lens }
}

fn draw(studio: &mut Studio, head: Arc<Head>, portraits: &[Portrait]) -> Result<Vec<RgbaImage>> {
    let world = studio.app.world_mut();
    let backdrop = light_the_set(world, &SetLight::default());
    let sitter = world.spawn(PosedHead::new(head)).id();
    let mut pictures = Vec::new();
    for Portrait { pose, body, lens, .. } in portraits {
        let world = studio.app.world_mut();
        world.resource_mut::<Showing>().view = View::Free(*lens);
        if let Some(mut worn) = world.get_mut::<PosedHead>(sitter) {
            worn.pose = *pose;
            worn.body = body.clone();
        }

        pictures.push(studio.expose(0.0)?.develop()?);
    }
    for entity in [backdrop, sitter] {
        studio.app.world_mut().entity_mut(entity).despawn_recursive();
    }
    Ok(pictures)
}

/// A performer's face, to know it by.
pub fn portrait(performer: &Performer, knowledge: Arc<Knowledge>, pixels: u32) -> Result<RgbaImage> {
    let head = Performer { body: BodyForm::Bust, ..performer.clone() }.load_head(&knowledge)?;
    let mut studio = Studio::open((pixels, pixels), Some(Quality::Draft), knowledge)?;
    let mut pictures = draw(&mut studio, Arc::new(head), &[seen_from("", Pose::default(), PORTRAIT_DEGREES)])?;
    pictures.pop().context("nothing was drawn")
}

pub fn contact_sheet(studio: &mut Studio, head: Arc<Head>, knowledge: &Knowledge, labelled: bool) -> Result<RgbaImage> {
    let clip = |name: &str| knowledge.clip(name).map_or(Pose::default(), |clip| still_pose(clip, 1.0));
    let mut cells: Vec<Portrait> =
        Display::VARIANTS.iter().map(|display| seen_from(display.into(), clip(display.into()), 0.0)).collect();
    cells.push(seen_from("blink", clip("standard"), 0.0));
    cells.push(seen_from("three-quarter", Pose::default(), 35.0));
    cells.push(seen_from("from behind", Pose::default(), 125.0));
    for viseme in knowledge.visemes.iter().filter(|viseme| viseme.lips.is_some()) {
        cells.push(seen_from(&format!("“{}”", viseme.name), viseme_pose(viseme), 12.0));
    }
    sheet_of(studio, head, &cells, labelled)
}

pub(super) fn sheet_of(studio: &mut Studio, head: Arc<Head>, cells: &[Portrait], labelled: bool) -> Result<RgbaImage> {
    let pictures = draw(studio, head, cells)?;
    let cell =
        |(portrait, picture): (&Portrait, RgbaImage)| Cell { picture, label: labelled.then(|| portrait.label.clone()) };
    Ok(tiled(&cells.iter().zip(pictures).map(cell).collect::<Vec<_>>(), COLUMNS))
}

/// Lays out pictures of one size in rows.
pub(super) fn tiled(cells: &[Cell], most_columns: u32) -> RgbaImage {
    let (width, height) = cells.first().map_or((0, 0), |cell| cell.picture.dimensions());
    let count = cells.len() as u32;
    let columns = most_columns.min(count).max(1);
    let mut sheet = RgbaImage::from_pixel(width * columns, height * count.div_ceil(columns), MOUNT);
    let mut subtitler = Subtitler::default();
    for (index, Cell { picture, label }) in (0..).zip(cells) {
        let x = i64::from(index % columns * width);
        let y = i64::from(index / columns * height);
        image::imageops::replace(&mut sheet, picture, x, y);
        if let Some(label) = label {
            image::imageops::overlay(&mut sheet, &subtitler.draw(label, width, height as f32 * LABEL_HEIGHT), x, y);
        }
    }
    sheet
}
