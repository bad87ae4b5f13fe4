//! Type a line, and a guard reacts to it. Run it with `cargo run --example live`, and end it with Ctrl-D.

use bevy::app::ScheduleRunnerPlugin;
use bevy::prelude::*;
use greenroom::{Actor, GreenroomPlugin, Happened, LiveScene, Performing, StageEvent};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Duration;

#[derive(Resource)]
struct Keyboard(Mutex<Receiver<String>>);

/// How many lines have been given and not yet said.
#[derive(Resource)]
struct Unsaid(usize);

fn main() -> AppExit {
    let (typist, typed) = channel();
    std::thread::spawn(move || std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| typist.send(line)));

    let mut gate = LiveScene::at("EXT. CITY GATE - NIGHT").silent();
    gate.enter("GUARD").enter_as_player("PLAYER").say("GUARD", "Who goes there?", &["PLAYER"]);

    let mut app = App::new();
    app.add_plugins((MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(16))), GreenroomPlugin));
    app.insert_resource(Keyboard(Mutex::new(typed))).insert_resource(Unsaid(1));
    app.add_systems(Update, (listen.before(Performing), watch.after(Performing)));
    app.world_mut().spawn(gate);
    app.run()
}

fn listen(
    keyboard: Res<Keyboard>,
    mut scene: Single<&mut LiveScene>,
    mut unsaid: ResMut<Unsaid>,
    mut exit: EventWriter<AppExit>,
) {
    let Ok(typed) = keyboard.0.lock() else { return };
    match typed.try_recv() {
        Ok(line) if line.contains(char::is_alphanumeric) => {
            scene.say("PLAYER", &line.replace(['(', ')'], ""), &["GUARD"]);
            unsaid.0 += 1;
        }
        Err(TryRecvError::Disconnected) if unsaid.0 == 0 => _ = exit.send(AppExit::Success),
        _ => {}
    }
}

/// A real game would also copy `Actor::shapes` and `Actor::joints` to its own figures each frame.
fn watch(mut events: EventReader<StageEvent>, actors: Query<&Actor>, mut unsaid: ResMut<Unsaid>) {
    let name = |entity: &Entity| actors.get(*entity).map_or("?", Actor::name);
    for event in events.read() {
        match &event.happened {
            Happened::LineBegan { actor, text, .. } => println!("{}: {text}", name(actor)),
            Happened::Beat { actor, display, action, .. } if name(actor) == "GUARD" => {
                println!("  (the guard shows {display}: {action})");
            }
            Happened::LineEnded { .. } => unsaid.0 = unsaid.0.saturating_sub(1),
            Happened::Refused { message, .. } | Happened::Failed { message, .. } => {
                eprintln!("{message}");
                unsaid.0 = unsaid.0.saturating_sub(1);
            }
            _ => {}
        }
    }
}
