//! Portraits of a head, and its contact sheet of displays and visemes.

use super::Studio;
use crate::animation::{Lens, still_pose, viseme_pose};
use crate::head::Head;
use crate::knowledge::Knowledge;
use crate::stage::{PosedHead, Showing, Subtitler, View, light_the_set};
use crate::vocabulary::{Display, *};
use anyhow::Result;
use bevy::prelude::{DespawnRecursiveExt, Vec3};
use image::RgbaImage;
use std::sync::Arc;

const COLUMNS: u32 = 7;

/// A head in each pose, seen from each angle in degrees.
fn portraits(studio: &mut Studio, head: Arc<Head>, poses: &[(Pose, f32)]) -> Result<Vec<RgbaImage>> {
    let world = studio.app.world_mut();
    let (backdrop, sitter) = (light_the_set(world, Place::Other, Hour::Day), world.spawn(PosedHead::new(head)).id());
    let mut pictures = Vec::new();
    for (pose, angle) in poses {
        let world = studio.app.world_mut();
        let is_wide = angle.abs() > 30.0;
        let lens = Lens::on(
            Vec3::new(0.0, if is_wide { -0.08 } else { -0.015 }, -0.04),
            *angle,
            1.0,
            1.5,
            if is_wide { 0.54 } else { 0.34 },
        );
        world.resource_mut::<Showing>().view = View::Free(lens);
        world.entity_mut(sitter).get_mut::<PosedHead>().into_iter().for_each(|mut worn| worn.pose = *pose);

        pictures.push(studio.expose(0.0)?.develop()?);
    }
    [backdrop, sitter].into_iter().for_each(|entity| studio.app.world_mut().entity_mut(entity).despawn_recursive());
    Ok(pictures)
}

pub fn contact_sheet(studio: &mut Studio, head: Arc<Head>, knowledge: &Knowledge, labelled: bool) -> Result<RgbaImage> {
    let clip = |name: &str| knowledge.clip(name).map_or(Pose::default(), |clip| still_pose(clip, 1.0));
    let mut cells: Vec<(String, Pose, f32)> =
        Display::VARIANTS.iter().map(|display| (display.to_string(), clip(&display.to_string()), 0.0)).collect();
    cells.extend([
        ("blink".to_owned(), clip("standard"), 0.0),
        ("three-quarter".to_owned(), Pose::default(), 35.0),
        ("from behind".to_owned(), Pose::default(), 125.0),
    ]);
    cells.extend(
        knowledge
            .visemes
            .iter()
            .filter(|viseme| viseme.lips.is_some())
            .map(|viseme| (format!("“{}”", viseme.name), viseme_pose(viseme), 12.0)),
    );
    let pictures = portraits(studio, head, &cells.iter().map(|cell| (cell.1, cell.2)).collect::<Vec<_>>())?;
    let (width, height) = pictures[0].dimensions();
    let (mut sheet, mut subtitler) = (
        RgbaImage::from_pixel(
            width * COLUMNS,
            height * (cells.len() as u32).div_ceil(COLUMNS),
            image::Rgba([20, 20, 24, 255]),
        ),
        Subtitler::default(),
    );
    for (index, (cell, picture)) in (0..).zip(cells.iter().zip(pictures)) {
        let (x, y) = (i64::from(index % COLUMNS * width), i64::from(index / COLUMNS * height));
        image::imageops::replace(&mut sheet, &picture, x, y);
        if labelled {
            image::imageops::overlay(&mut sheet, &subtitler.draw(&cell.0, width, height as f32 * 0.045), x, y);
        }
    }
    Ok(sheet)
}
