//! `draft`: the stage painted on the CPU, by a rasteriser that knows this one job.
//!
//! A software Vulkan driver is too slow for real time on two cores, even with a lean shader. Here the set is painted once
//! for a shot, as a plate. Each frame copies it under the people's shadows, and paints only the people and their props.

mod background;
mod band;
mod batch;
mod clipping;
mod doubling;
mod focus;
mod frame;
mod light;
mod owners;
mod pixels;
mod placed_mesh;
mod plate;
mod projected_mesh;
mod projector;
mod scenery;
mod scenery_light;
mod shadow_map;
mod shadows;
mod smoothing;
mod texture;
mod triangle;

use super::set::{Backdrop, SetPiece};
use super::{Background, PosedHead, Scenery, Showing, StageLight, StageUpdate, Viewpoint};
use crate::vocabulary::Colour;
use bevy::prelude::*;
use frame::FrameBuffers;
use image::RgbaImage;
use light::{Lamps, Shading};
use pixels::{Pixel, straightened};
use placed_mesh::{PlacedMesh, PreparedPart, PreparedParts};
use plate::Plate;
use projector::Projector;
use rayon::prelude::*;
use scenery::SetToPaint;
use std::sync::Arc;
use texture::Mipmaps;

pub fn plugin(app: &mut App) {
    app.init_resource::<PaintedFrame>()
        .init_resource::<KeptPlate>()
        .init_resource::<FrameBuffers>()
        .configure_sets(Update, Painting.after(StageUpdate).run_if(resource_changed::<Showing>))
        .add_systems(Update, (prepare_parts, paint_plate, paint_frame).chain().in_set(Painting));
}

#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Painting;

/// The picture of the latest update, for whoever wants it to take.
#[derive(Resource, Default)]
pub struct PaintedFrame {
    pub picture: Option<RgbaImage>,
    /// One that is finished with, to be painted over.
    pub spare: Option<RgbaImage>,
}

#[derive(Resource, Default)]
struct KeptPlate {
    plate: Plate,
    painted_for: Option<PlateSubject>,
}

/// All that a plate depends on.
#[derive(PartialEq)]
struct PlateSubject {
    viewpoint: Viewpoint,
    lighting: StageLight,
    background: Background,
    backdrop: Option<Entity>,
    scenery: Vec<(Entity, Transform)>,
}

/// An entity that can be drawn.
#[derive(bevy::ecs::query::QueryData)]
struct Drawable {
    entity: Entity,
    prepared: &'static PreparedParts,
    place: &'static Transform,
    visibility: &'static Visibility,
}

fn prepare_parts(
    mut commands: Commands,
    heads: Query<(Entity, &PosedHead), Added<PosedHead>>,
    pieces: Query<(Entity, &SetPiece), Added<SetPiece>>,
) {
    let mipmaps = |image: &RgbaImage| Arc::new(Mipmaps::new(image));
    for (entity, PosedHead { head, .. }) in &heads {
        let parts = head.parts.iter().zip(head.textures(mipmaps));
        let parts = parts.map(|(part, texture)| PreparedPart::new(part, texture, true));
        commands.entity(entity).insert(PreparedParts(parts.collect()));
    }
    // Many pieces of a set share a grain.
    let mut made = std::collections::BTreeMap::new();
    for (entity, SetPiece(part)) in &pieces {
        let once = |image: &Arc<RgbaImage>| made.entry(Arc::as_ptr(image)).or_insert_with(|| mipmaps(image)).clone();
        let texture = part.surface.texture.as_ref().map(once);
        commands.entity(entity).insert(PreparedParts(vec![PreparedPart::new(part, texture, false)]));
    }
}

fn paint_plate(
    viewpoint: Res<Viewpoint>,
    lighting: Res<StageLight>,
    showing: Res<Showing>,
    mut kept: ResMut<KeptPlate>,
    mut buffers: ResMut<FrameBuffers>,
    backdrop: Option<Single<(Entity, &Backdrop)>>,
    scenery: Query<(&SetPiece, &Scenery, Drawable)>,
) {
    let shown = || scenery.iter().filter(|(.., drawn)| drawn.visibility != Visibility::Hidden);
    let subject = Some(PlateSubject {
        viewpoint: *viewpoint,
        lighting: lighting.clone(),
        background: showing.background,
        backdrop: backdrop.as_deref().map(|(entity, _)| *entity),
        scenery: shown().map(|(.., drawn)| (drawn.entity, *drawn.place)).collect(),
    });
    if kept.painted_for == subject {
        return;
    }
    // Each buffer grows to the largest mesh that it has held, so those of one set are not kept for the next.
    let [last_set, set] = [&kept.painted_for, &subject].map(|subject| subject.as_ref().map(|it| it.backdrop));
    if last_set != set {
        kept.plate = Plate::default();
        *buffers = FrameBuffers::default();
    }
    kept.painted_for = subject;
    let projector = Projector::new(&viewpoint);
    match showing.background {
        Background::Transparent => return kept.plate.fill(&projector, [0; 4]),
        Background::Plain(Colour([red, green, blue])) => {
            return kept.plate.fill(&projector, [red, green, blue, u8::MAX]);
        }
        Background::Set => {}
    }
    let placed = |wanted: fn(&Scenery) -> bool| {
        let pieces = shown().filter(|(_, scenery, _)| wanted(scenery)).map(|(SetPiece(part), scenery, drawn)| {
            let shading = if scenery.glows { Shading::Glowing } else { Shading::Scenery };
            PlacedMesh::new(part, &drawn.prepared.0[0], None, drawn.place, shading)
        });
        pieces.collect::<Vec<_>>()
    };
    let casters = placed(|scenery| scenery.casts_shadow);
    let backdrop = backdrop.as_deref().map(|(_, Backdrop(painting))| painting);
    kept.plate.paint(
        &SetToPaint { scenery: &placed(|_| true), casters: &casters, backdrop, lighting: &lighting },
        &viewpoint,
    );
}

fn paint_frame(
    viewpoint: Res<Viewpoint>,
    lighting: Res<StageLight>,
    kept: Res<KeptPlate>,
    mut frame: ResMut<PaintedFrame>,
    mut buffers: ResMut<FrameBuffers>,
    props: Query<(&SetPiece, Drawable), Without<Scenery>>,
    heads: Query<(&PosedHead, Drawable)>,
) {
    let projector = Projector::new(&viewpoint);
    let lamps_for = |place: &Transform| Lamps::new(&lighting, place.translation, projector.eye);
    let mut placed = Vec::new();
    for (SetPiece(part), drawn) in props.iter().filter(|(_, drawn)| drawn.visibility != Visibility::Hidden) {
        let shading = Shading::Subject(part.surface.finish, lamps_for(drawn.place));
        placed.push(PlacedMesh::new(part, &drawn.prepared.0[0], None, drawn.place, shading));
    }
    for (posed_head, drawn) in heads.iter().filter(|(_, drawn)| drawn.visibility != Visibility::Hidden) {
        let lamps = lamps_for(drawn.place);
        let parts = posed_head.head.parts.iter().zip(&posed_head.deformed.parts).zip(&drawn.prepared.0);
        // A head's later parts lie over its earlier ones.
        placed.extend(parts.rev().map(|((part, posed), prepared)| {
            PlacedMesh::new(part, prepared, Some(posed), drawn.place, Shading::Subject(part.surface.finish, lamps))
        }));
    }
    // The nearest come first, so that little of what they hide is drawn.
    let distance = |mesh: &PlacedMesh| mesh.centre.distance(projector.eye);
    placed.sort_by(|one, other| distance(one).total_cmp(&distance(other)));
    let mut picture = buffers.paint(&placed, &kept.plate, &projector, &lighting, frame.spare.take());
    if kept.painted_for.as_ref().is_some_and(|subject| subject.background == Background::Transparent) {
        let pixels = picture.as_chunks_mut::<4>().0.par_iter_mut();
        pixels.for_each(|pixel| *pixel = straightened(Pixel::from_le_bytes(*pixel)).to_le_bytes());
    }
    frame.picture = Some(picture);
}
