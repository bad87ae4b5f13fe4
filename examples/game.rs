//! A game hands Greenroom a scene, and gets actors and events. Run it with `cargo run --example game`.

use bevy::app::ScheduleRunnerPlugin;
use bevy::prelude::*;
use greenroom::{Actor, GreenroomPlugin, Happened, Performing, Screenplay, StageEvent};
use std::time::Duration;

const SCENE: &str = "
EXT. CITY GATE - NIGHT

GUARD
Nobody passes after dark. Turn back, or you'll regret it.

PEDLAR
Please! I have walked all day.
";

fn main() -> AppExit {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(16))), GreenroomPlugin));
    app.add_systems(Update, follow.after(Performing));
    app.world_mut().spawn(Screenplay::from_fountain(SCENE).silent());
    app.run()
}

/// A real game would play each line's `voice`, and copy `Actor::shapes` and `Actor::head` to its own heads each frame.
fn follow(mut events: EventReader<StageEvent>, actors: Query<&Actor>, mut exit: EventWriter<AppExit>) {
    let name = |entity: &Entity| actors.get(*entity).map_or("?", Actor::name);
    for event in events.read() {
        match &event.happened {
            Happened::LineBegan { actor, text, .. } => println!("{}: {text}", name(actor)),
            Happened::Beat { actor, display, action, .. } => println!("  ({} shows {display}: {action})", name(actor)),
            Happened::Failed { message, .. } => {
                eprintln!("{message}");
                exit.send(AppExit::error());
            }
            Happened::Finished => {
                exit.send(AppExit::Success);
            }
            _ => {}
        }
    }
}
