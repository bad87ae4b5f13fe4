//! The plugin, through the public API alone.

use crate::support::{SPAT, wait_until};
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use greenroom::{Actor, GreenroomPlugin, Happened, LiveScene, Playhead, Screenplay, StageEvent};

/// Runs frames of 40 ms until an event ends the wait, and returns all the events.
fn run(app: &mut App, mut each_frame: impl FnMut(&mut World), is_last: fn(&Happened) -> bool) -> Vec<Happened> {
    let mut events = Vec::new();
    wait_until("the event comes", || {
        (0..50).any(|_| {
            app.update();
            each_frame(app.world_mut());
            events.extend(app.world_mut().resource_mut::<Events<StageEvent>>().drain().map(|event| event.happened));
            events.iter().any(is_last)
        })
    });
    events
}

fn game(screenplay: Screenplay) -> (App, Entity) {
    let mut app = App::new();
    app.add_plugins((TimePlugin, GreenroomPlugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(std::time::Duration::from_millis(40)));
    let entity = app.world_mut().spawn(screenplay.silent()).id();
    (app, entity)
}

#[test]
fn a_game_gets_actors_whose_faces_move_and_each_event_once() {
    let (mut app, _) = game(Screenplay::from_fountain(SPAT));
    let mut widest = 0.0f32;
    let watch = |world: &mut World| {
        for actor in world.query::<&Actor>().iter(world) {
            widest = widest.max(actor.shapes().find(|(name, _)| *name == "jawOpen").unwrap().1);
        }
    };
    let events = run(&mut app, watch, |event| matches!(event, Happened::Finished));
    let speaker = |event: &Happened| match event {
        Happened::LineBegan { actor, .. } => Some(app.world().get::<Actor>(*actor).unwrap().name()),
        _ => None,
    };
    assert!(matches!(events[..2], [Happened::Ready { .. }, Happened::SceneBegan { scene: 1, .. }]));
    assert_eq!(events.iter().filter_map(speaker).collect::<Vec<_>>(), ["ADA", "BEN", "ADA", "BEN", "ADA"]);
    assert!(widest > 0.2 && events.iter().filter(|event| matches!(event, Happened::Beat { .. })).count() >= 10);
}

#[test]
fn the_joints_pose_the_figure_that_an_actor_builds() {
    let (mut app, _) = game(Screenplay::from_fountain(SPAT));
    run(&mut app, |_| {}, |event| matches!(event, Happened::LineEnded { .. }));
    let world = app.world_mut();
    let actor = world.query::<&Actor>().iter(world).next().unwrap();
    let glb = gltf::Gltf::from_slice(&actor.figure().unwrap()).unwrap();
    let bones: Vec<gltf::Node> = glb.skins().next().unwrap().joints().collect();
    let mut placed: Vec<Transform> = Vec::new();
    for ((name, local), bone) in actor.joints().zip(&bones) {
        assert_eq!(bone.name(), Some(name));
        let parent = bones.iter().position(|parent| parent.children().any(|child| child.index() == bone.index()));
        let place = parent.map_or(local, |parent| placed[parent] * local);
        assert!(place.translation.distance(actor.joint(name).unwrap().translation) < 1e-3, "{name}");
        placed.push(place);
    }
    let at = |name: &str| actor.joint(name).unwrap().translation;
    assert!(at("LeftEye").length() < 0.2 && at("RightHand").y < at("RightUpperArm").y && at("LeftFoot").y < -0.9);
}

#[test]
fn a_character_is_one_actor_for_each_age_and_only_the_scenes_own_is_seen() {
    let (mut app, _) = game(Screenplay::from_fountain(crate::ages::GROWING_UP));
    let mut seen = Vec::new();
    let watch = |world: &mut World| {
        let mut actors = world.query::<(&Actor, &Visibility)>();
        let pips = actors.iter(world).filter(|(actor, shown)| actor.name() == "PIP" && *shown != Visibility::Hidden);
        seen.extend(pips.map(|(actor, _)| actor.age()));
        seen.dedup();
    };
    let events = run(&mut app, watch, |event| matches!(event, Happened::Finished));
    let age = |event: &Happened| match event {
        Happened::LineBegan { actor, .. } => Some(app.world().get::<Actor>(*actor).unwrap().age()),
        _ => None,
    };
    assert_eq!(events.iter().filter_map(age).collect::<Vec<_>>(), [4.0, 30.0, 65.0, 39.0]);
    assert_eq!(seen, [4.0, 39.0]);
}

#[test]
fn the_playhead_pauses_and_a_bad_script_is_an_event() {
    let (mut app, entity) = game(Screenplay::from_fountain(SPAT));
    app.world_mut().get_mut::<Playhead>(entity).unwrap().paused = true;
    run(&mut app, |_| {}, |event| matches!(event, Happened::Ready { .. }));
    app.update();
    assert_eq!(app.world().get::<Playhead>(entity).unwrap().seconds, 0.0);

    let events = run(&mut game(Screenplay::from_file("lost.fountain")).0, |_| {}, |_| true);
    assert!(matches!(&events[0], Happened::Failed { message, .. } if message.contains("no file lost.fountain")));
}

#[test]
fn living_actors_take_lines_notes_and_interruptions_from_the_game() {
    let mut app = App::new();
    app.add_plugins((TimePlugin, GreenroomPlugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(std::time::Duration::from_millis(2)));
    let mut scene = LiveScene::default().silent();
    scene.enter("GUARD").enter_as_player("ME").say("NOBODY", "Hello.", &[]).note("GUARD", "sadly");
    scene.say("GUARD", &"The gate is shut and it stays shut. ".repeat(40), &["ME"]);
    let scene = app.world_mut().spawn(scene).id();
    let events = run(&mut app, |_| {}, |event| matches!(event, Happened::LineBegan { .. }));
    assert!(matches!(&events[0], Happened::Refused { message, .. } if message.contains("NOBODY")));
    assert!(events.iter().any(|event| matches!(event, Happened::Beat { display: "sadness", .. })));

    app.world_mut().get_mut::<LiveScene>(scene).unwrap().interrupt("GUARD").act("The guard sighs.").say(
        "GUARD",
        "Oh, go on, pass.",
        &[],
    );
    let mut widest = 0.0f32;
    let watch = |world: &mut World| {
        for actor in world.query::<&Actor>().iter(world) {
            widest = widest.max(actor.shapes().find(|(name, _)| *name == "jawOpen").unwrap().1);
        }
        std::thread::sleep(std::time::Duration::from_micros(300));
    };
    let events = run(&mut app, watch, |event| matches!(event, Happened::LineEnded { line: 2, .. }));
    assert!(
        widest > 0.2 && events.iter().any(|event| matches!(event, Happened::Beat { action, .. } if action == "sigh"))
    );
    let seen: Vec<_> = app
        .world_mut()
        .query::<(&Actor, &Visibility)>()
        .iter(app.world())
        .map(|(it, seen)| (it.name().to_owned(), *seen))
        .collect();
    assert_eq!(seen, [("GUARD".to_owned(), Visibility::Inherited), ("ME".to_owned(), Visibility::Hidden)]);
}
