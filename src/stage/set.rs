//! Builds the set of the scene on show: sky, light, furniture, props and cast.

use super::actors::{PosedHead, StageActor};
use super::backdrop::paint_sky;
use super::given_set::GivenSet;
use super::grains::lay_grain;
use super::head_cache::{HeadCache, HeadKey};
use super::lighting::Lamp;
use super::scenery::{SetMesh, set_meshes, table_of_format_1};
use super::solids::{linear, prop_mesh};
use super::{Scenery, Showing, StageLight};
use crate::head::{Finish, MeshPart, Surface};
use crate::knowledge::{Openness, Solid};
use crate::take::{Performer, PlacedProp, Set, SetLight, StagedScene, Take};
use crate::vocabulary::Millis;
use bevy::prelude::*;
use std::sync::Arc;

/// What stands on the stage now.
#[derive(Resource, Default)]
pub struct CurrentSet {
    /// The take and the scene's index for which it was last checked.
    checked: Option<(Arc<Take>, usize)>,
    design: Option<SetDesign>,
    entities: Vec<Entity>,
}

/// All that a set's look depends on. While it stays the same, the set is not built again.
#[derive(PartialEq)]
struct SetDesign {
    /// Without its doors, whose times change nothing.
    set: Set,
    file_changed: Option<std::time::SystemTime>,
    heads: Vec<(StageActor, HeadKey)>,
    props: Vec<Vec<(Openness, Vec<Solid>)>>,
}

#[derive(Component)]
pub struct Backdrop(pub image::RgbaImage);

/// A piece of furniture, or a prop.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct SetPiece(pub MeshPart);

#[derive(Component)]
pub struct FurnitureOnSet(usize);

#[derive(Component)]
pub struct PropOnSet(usize, Openness);

pub fn change_scene(world: &mut World) {
    let showing = world.resource::<Showing>();
    let Some(take) = showing.animator.as_ref().map(|animator| animator.take.clone()) else { return };
    let index = take.scene_at(Millis::from_seconds(showing.time));
    let mut current = world.resource_mut::<CurrentSet>();
    let Some(scene) = take.scenes.get(index) else { return };
    if current.checked.replace((take.clone(), index)).is_some_and(|(last, at)| Arc::ptr_eq(&last, &take) && at == index)
    {
        return;
    }
    let (actors, cast): (Vec<_>, Vec<_>) = figures_in(scene, &take).into_iter().unzip();
    let design = Some(SetDesign {
        file_changed: scene.set.file.as_ref().and_then(|file| file.metadata().ok()?.modified().ok()),
        set: Set { doors: Vec::new(), ..scene.set.clone() },
        heads: actors.iter().cloned().zip(cast.iter().map(HeadKey::of)).collect(),
        props: scene.props.iter().map(PlacedProp::looks).collect(),
    });
    if current.design == design {
        return;
    }
    current.design = design;
    for entity in std::mem::take(&mut current.entities) {
        world.entity_mut(entity).despawn_recursive();
    }
    let mut entities = furnish(world, &take, scene);
    let head_cache = world.resource::<HeadCache>().clone();
    for (actor, head) in actors.into_iter().zip(head_cache.heads(&cast)) {
        match head {
            Ok(head) => entities.push(world.spawn((PosedHead::new(head), actor)).id()),
            Err(error) => world.resource_mut::<Showing>().failure = Some(error),
        }
    }
    world.resource_mut::<CurrentSet>().entities = entities;
    let next = take.scenes.get(index + 1).map(|next| figures_in(next, &take)).unwrap_or_default();
    std::thread::spawn(move || next.iter().take(8).for_each(|(_, performer)| drop(head_cache.head(performer))));
}

/// A figure for each who is seen, in each of their attires.
fn figures_in(scene: &StagedScene, take: &Take) -> Vec<(StageActor, Performer)> {
    let mut figures: Vec<(StageActor, Performer)> = Vec::new();
    for mark in scene.marks.iter().filter(|mark| !mark.seen.is_empty()) {
        let Some(own) = take.performer(&mark.actor).map(|performer| performer.in_scene(scene.scene)) else { continue };
        for time in [scene.start].into_iter().chain(scene.attire.iter().map(|attire| attire.from)) {
            let actor = StageActor { name: own.name.clone(), attire: scene.attire_at(&own.name, time).cloned() };
            if figures.iter().all(|(other, _)| *other != actor) {
                let look = actor.attire.clone().unwrap_or_default().or(&own.look);
                figures.push((actor, Performer { look, ..own.clone() }));
            }
        }
    }
    figures
}

/// Puts up the sky and sets the light.
pub fn light_the_set(world: &mut World, light: &SetLight) -> Entity {
    world.insert_resource(stage_light(light, 1.0));
    world.spawn(Backdrop(paint_sky(light.sky))).id()
}

/// Follows the switches that the actors touch.
pub fn switch_lights(showing: Res<Showing>, mut lighting: ResMut<StageLight>) {
    let now = Millis::from_seconds(showing.time);
    let Some(scene) = showing.animator.as_ref().and_then(|it| it.take.scenes.get(it.take.scene_at(now))) else {
        return;
    };
    lighting
        .set_if_neq(StageLight { to_key: lighting.to_key, ..stage_light(&scene.set.light, scene.brightness_at(now)) });
}

/// `brightness` is as the eye takes it, from 0 to 1. What is left of a light that is off is bluer.
fn stage_light(light: &SetLight, brightness: f32) -> StageLight {
    const NIGHT_TINT: Vec3 = Vec3::new(0.75, 0.95, 1.45);
    let share = NIGHT_TINT.lerp(Vec3::ONE, brightness) * brightness.powf(1.5);
    let lamps = light.lamps.iter().map(|lamp| Lamp {
        position: lamp.position.into(),
        colour: linear(lamp.colour).truncate() * light.lamp_strength * share,
        reach_metres: lamp.reach,
    });
    let lamps = lamps.filter(|lamp| lamp.colour != Vec3::ZERO).collect();
    StageLight {
        to_key: Vec3::Z,
        key: Vec3::from(light.key) * share,
        ambient: Vec3::from(light.ambient) * share,
        lamps,
    }
}

fn furnish(world: &mut World, take: &Take, scene: &StagedScene) -> Vec<Entity> {
    let piece = |part: MeshPart, finish, double_sided| {
        SetPiece(MeshPart { surface: Surface { finish, double_sided, ..part.surface }, ..part })
    };
    let backdrop = light_the_set(world, &scene.set.light);
    let mut entities = vec![backdrop];
    let knowledge = world.resource::<HeadCache>().knowledge.clone();
    match scene.set.file.as_ref().map(|path| GivenSet::open(path, &knowledge)) {
        Some(Ok(GivenSet::Picture(picture))) => _ = world.entity_mut(backdrop).insert(Backdrop(picture)),
        Some(Ok(GivenSet::Model(parts))) => {
            // Its ceiling would keep out the key light.
            let scenery = Scenery { casts_shadow: false, glows: false };
            entities.extend(parts.into_iter().map(|part| world.spawn((SetPiece(part), scenery)).id()));
        }
        Some(Err(error)) => world.resource_mut::<Showing>().failure = Some(error),
        None => {}
    }
    if scene.set.kind.is_empty() {
        let table = piece(table_of_format_1(scene), Finish::Matte, false);
        entities.push(world.spawn((table, Scenery { casts_shadow: true, glows: false })).id());
    }
    // Walls are seen from within only, so that a camera can stand beyond one.
    for SetMesh { furniture, mut mesh, glows, grain, .. } in set_meshes(take, scene) {
        lay_grain(&mut mesh, grain);
        let stands = &scene.set.furniture[furniture];
        let scenery = Scenery { casts_shadow: !glows && (stands.blocks || stands.surface), glows };
        entities.push(world.spawn((piece(mesh, Finish::Matte, false), scenery, FurnitureOnSet(furniture))).id());
    }
    for (index, prop) in scene.props.iter().enumerate() {
        for (openness, solids) in prop.looks() {
            entities.push(world.spawn((SetPiece(prop_mesh(&solids)), PropOnSet(index, openness))).id());
        }
    }
    entities
}

pub fn move_furniture(showing: Res<Showing>, mut pieces: Query<(&FurnitureOnSet, &mut Transform)>) {
    let Some(take) = showing.animator.as_ref().map(|animator| &animator.take) else { return };
    for (FurnitureOnSet(index), mut transform) in &mut pieces {
        if let Some(place) = take.staged_at(Millis::from_seconds(showing.time)).place_furniture(*index, showing.time) {
            transform.set_if_neq(place);
        }
    }
}

pub fn move_props(
    showing: Res<Showing>,
    actors: Query<(&StageActor, &PosedHead)>,
    mut props: Query<(&PropOnSet, &mut Transform, &mut Visibility)>,
) {
    let Some(animator) = &showing.animator else { return };
    let figure_of =
        |name: &str| actors.iter().find(|(actor, _)| actor.name == name).and_then(|(_, worn)| worn.skeleton());
    for (PropOnSet(index, openness), mut transform, mut visibility) in &mut props {
        let now = Millis::from_seconds(showing.time);
        let prop = animator.take.staged_at(now).props.get(*index).filter(|prop| prop.openness_at(now) == *openness);
        let place = prop.and_then(|prop| animator.prop(prop, showing.time, figure_of));
        visibility.set_if_neq(if place.is_some() { Visibility::Inherited } else { Visibility::Hidden });
        *transform = place.unwrap_or(*transform);
    }
}
