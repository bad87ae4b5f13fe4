//! Paints one frame: the plate, and the people and props before it.

use super::band::{BAND, Band, find_columns};
use super::light::SubjectLight;
use super::placed_mesh::PlacedMesh;
use super::plate::Plate;
use super::projected_mesh::ProjectedMesh;
use super::projector::Projector;
use super::shadows::Shadows;
use super::smoothing::{BandEdges, smooth_edges};
use crate::stage::StageLight;
use bevy::math::UVec2;
use bevy::prelude::Resource;
use image::RgbaImage;
use rayon::prelude::*;

/// A fold of a person or a prop is an edge if it is this deep.
const LEAST_FOLD_METRES: f32 = 0.002;

/// What is kept from one frame to the next, so that it is not allocated again.
#[derive(Default, Resource)]
pub struct FrameBuffers {
    meshes: Vec<ProjectedMesh>,
    shadows: Shadows,
    /// One over the distance of each pixel of a person or prop, and 0 elsewhere.
    nearness: Vec<f32>,
    edges: Vec<BandEdges>,
    size: UVec2,
}

impl FrameBuffers {
    pub fn paint(
        &mut self,
        placed: &[PlacedMesh],
        plate: &Plate,
        projector: &Projector,
        lighting: &StageLight,
        spare: Option<RgbaImage>,
    ) -> RgbaImage {
        let width = projector.width();
        if self.size != projector.size {
            self.size = projector.size;
            self.nearness = vec![0.0; width * projector.height()];
            self.edges = std::iter::repeat_with(BandEdges::default).take(projector.height().div_ceil(BAND)).collect();
        }
        let Self { meshes, shadows, nearness, edges, .. } = self;
        shadows.cast(placed, lighting.to_key);
        meshes.resize_with(meshes.len().max(placed.len()), ProjectedMesh::default);
        let meshes = &mut meshes[..placed.len()];
        meshes.par_iter_mut().zip(placed).with_max_len(1).for_each(|(projected, mesh)| {
            projected.project(mesh, projector, |on_stage| shadows.key_share(on_stage));
        });

        let spare = spare.filter(|spare| spare.dimensions() == projector.size.into());
        let mut picture = spare.unwrap_or_else(|| RgbaImage::new(projector.size.x, projector.size.y));
        let pixels = picture.as_chunks_mut::<4>().0;
        let rows = pixels.par_chunks_mut(BAND * width).zip(nearness.par_chunks_mut(BAND * width));
        rows.zip(&mut *edges).enumerate().with_max_len(1).for_each(|(index, ((pixels, nearness), edges))| {
            plate.copy_band(index, shadows, pixels);
            for row in nearness.chunks_mut(width) {
                edges.columns.iter().for_each(|last_frames| row[last_frames.clone()].fill(0.0));
            }
            find_columns(meshes, index, &mut edges.columns);
            let behind = Some(&plate.canvas.nearness[index * BAND * width..]);
            Band { index, width, pixels, behind, nearness, columns: &edges.columns }.paint(meshes, &SubjectLight);
        });
        smooth_edges(pixels, nearness, width, edges, LEAST_FOLD_METRES);
        picture
    }
}
