//! Makes the meshes of a scene's furniture.

use super::shapes::add_solid;
use super::solids::model;
use crate::head::MeshPart;
use crate::knowledge::{Form, Grain, Solid, colour_of};
use crate::take::{StagedScene, TABLE_TOP, Take};
use crate::vocabulary::Colour;
use bevy::math::Vec3;
use std::collections::BTreeMap;

/// Those parts of a piece of furniture that are drawn alike, in its own space.
pub struct SetMesh {
    pub name: String,
    /// Its index in the set.
    pub furniture: usize,
    pub mesh: MeshPart,
    pub glows: bool,
    pub grain: Grain,
}

pub fn set_meshes(take: &Take, scene: &StagedScene) -> Vec<SetMesh> {
    let mut meshes = Vec::new();
    for (index, furniture) in scene.set.furniture.iter().enumerate() {
        let parts = take.models.get(&furniture.name).map_or(&[][..], Vec::as_slice);
        let stretch = furniture.stretch.map_or(Vec3::ONE, Vec3::from);
        let mut alike: BTreeMap<(bool, Grain), MeshPart> = BTreeMap::new();
        for placed in furniture.solids(parts, &scene.set) {
            let part = placed.part;
            let foot = part.foot.as_ref().and_then(|paint| colour_of(paint, &scene.set.paints));
            add_solid(alike.entry((part.glows, part.grain)).or_default(), &placed, stretch, foot);
        }
        for ((glows, grain), mesh) in alike.into_iter().filter(|(_, mesh)| !mesh.triangles.is_empty()) {
            meshes.push(SetMesh { name: furniture.name.clone(), furniture: index, mesh, glows, grain });
        }
    }
    meshes
}

/// The table that a take from before there were sets has its cast behind.
pub fn table_of_format_1(scene: &StagedScene) -> MeshPart {
    const SIZE_CENTIMETRES: (f32, f32, f32) = (1200.0, 250.0, 90.0);
    const FROM_THE_EYES_METRES: f32 = 0.11;
    let seen = scene.marks.iter().filter(|mark| !mark.seen.is_empty());
    let edge = seen.map(|mark| mark.opening.position[2]).fold(-0.3, f32::max) + FROM_THE_EYES_METRES;
    let (_, height, depth) = SIZE_CENTIMETRES;
    let at = (0.0, 100.0 * TABLE_TOP - height / 2.0, 100.0 * edge + depth / 2.0);
    let table = Solid {
        form: Form::Box,
        size: SIZE_CENTIMETRES,
        at,
        turn: (0.0, 0.0, 0.0),
        colour: Colour::hex(0x7a5638),
        when: None,
    };
    model(&[table])
}
