//! The plugin for games: hand it a screenplay, and it gives actors and events. It draws and sounds nothing itself.

mod actor;
mod events;
mod live;
mod screenplay;

pub use actor::Actor;
pub use events::{Happened, StageEvent, Voice};
pub use live::LiveScene;
pub use screenplay::Screenplay;

use crate::take::Performer;
use crate::vocabulary::Millis;
use bevy::prelude::*;
use screenplay::Rehearsed;
use std::thread::JoinHandle;

/// Performs every [`Screenplay`] and [`LiveScene`] that is spawned. It needs Bevy's `TimePlugin`, and nothing else.
pub struct GreenroomPlugin;

/// The plugin's systems, which run in `Update`. Order your own after them to see this frame's faces and events.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Performing;

impl Plugin for GreenroomPlugin {
    fn build(&self, app: &mut App) {
        app.add_event::<StageEvent>().add_systems(Update, (rehearse, spawn_actors, perform).chain().in_set(Performing));
        app.add_systems(Update, (live::start, live::exchange, live::perform).chain().in_set(Performing));
    }
}

/// Where a [`Screenplay`]'s performance stands. Set it to pause or to seek; what is jumped over sends no events.
#[derive(Component, Debug, Clone, Default)]
#[non_exhaustive]
pub struct Playhead {
    pub seconds: f64,
    pub paused: bool,
}

#[derive(Component)]
struct Rehearsing {
    thread: Option<JoinHandle<anyhow::Result<Rehearsed>>>,
}

#[derive(Component)]
struct Playing {
    rehearsed: Rehearsed,
    /// One for each of the take's cast at each of its ages.
    actors: Vec<(Performer, Entity)>,
}

fn rehearse(mut commands: Commands, screenplays: Query<(Entity, &Screenplay, Option<&Playing>), Changed<Screenplay>>) {
    for (entity, screenplay, replaced) in &screenplays {
        if let Some(Playing { actors, .. }) = replaced {
            for (_, actor) in actors {
                if let Some(actor) = commands.get_entity(*actor) {
                    actor.despawn_recursive();
                }
            }
            commands.entity(entity).remove::<Playing>().insert(Playhead::default());
        }
        let screenplay = screenplay.clone();
        commands.entity(entity).insert(Rehearsing { thread: Some(std::thread::spawn(move || screenplay.rehearse())) });
    }
}

fn spawn_actors(
    mut commands: Commands,
    mut events: EventWriter<StageEvent>,
    mut waiting: Query<(Entity, &mut Rehearsing)>,
) {
    for (screenplay, mut rehearsing) in &mut waiting {
        let Some(thread) = rehearsing.thread.take_if(|thread| thread.is_finished()) else { continue };
        commands.entity(screenplay).remove::<Rehearsing>();
        let happened = match thread.join().unwrap_or_else(|_| Err(anyhow::anyhow!("the rehearsal failed"))) {
            Ok(rehearsed) => {
                let take = &rehearsed.animator.take;
                let mut actors = Vec::new();
                for performer in take.cast.iter().flat_map(Performer::at_each_age) {
                    let actor = commands
                        .spawn((Actor::new(&performer, &rehearsed.knowledge), Transform::default(), Visibility::Hidden))
                        .id();
                    commands.entity(screenplay).add_child(actor);
                    actors.push((performer, actor));
                }
                let seconds = take.duration.seconds();
                commands.entity(screenplay).insert(Playing { rehearsed, actors });
                Happened::Ready { seconds }
            }
            Err(error) => Happened::Failed { message: format!("{error:#}") },
        };
        events.send(StageEvent { screenplay, happened });
    }
}

fn perform(
    clock: Res<Time>,
    mut events: EventWriter<StageEvent>,
    mut performances: Query<(Entity, &Playing, &mut Playhead)>,
    mut actors: Query<(&mut Actor, &mut Transform, &mut Visibility)>,
) {
    for (screenplay, Playing { rehearsed, actors: cast }, mut playhead) in &mut performances {
        let animator = &rehearsed.animator;
        let take = &rehearsed.animator.take;
        let before = playhead.seconds;
        playhead.seconds += if playhead.paused { 0.0 } else { clock.delta_secs_f64() };
        let passed = Millis::from_seconds(before)..Millis::from_seconds(playhead.seconds);
        events.send_batch(events::during(passed, rehearsed, cast).map(|happened| StageEvent { screenplay, happened }));

        let time = playhead.seconds.clamp(0.0, take.duration.seconds());
        let mut cast = actors.iter_many_mut(cast.iter().map(|(_, entity)| entity));
        while let Some((mut actor, mut transform, mut visibility)) = cast.fetch_next() {
            let place = actor.take_up(animator, time);
            visibility.set_if_neq(if place.is_some() { Visibility::Inherited } else { Visibility::Hidden });
            if let Some(place) = place {
                *transform = place;
            }
        }
    }
}
