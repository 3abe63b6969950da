//! Glue: evolution as systems before and after the game's own. One trial follows another.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bt_evolve::{Ask, AskTell, Run, Tally};

use crate::brain::{self, Brain};
use crate::game::{Body, Happened, Level, Play};
use crate::picture;

pub(crate) const ROLE: &str = "forager";
const TRIAL_FRAMES: u32 = 400;

/// The search. Insert it beside the [`plugin`].
#[derive(Resource, Debug)]
pub struct Evolution(pub Run);

/// The trial that is being played.
#[derive(Resource)]
struct Playing(Option<Tally>);

/// Plays the trials of an [`Evolution`], and then has the app exit.
pub fn plugin(app: &mut App) {
    let (before, after) = (ask.pipe(give_up), count.pipe(give_up));
    app.insert_resource(Playing(None))
        .add_systems(Update, (before.before(Play), after.after(Play)));
}

type Done = Result<(), Box<dyn std::error::Error + Send + Sync>>;

fn give_up(In(done): In<Done>, mut exit: MessageWriter<AppExit>) {
    if let Err(error) = done {
        eprintln!("{error}");
        exit.write(AppExit::error());
    }
}

/// Between trials, it takes the next and resets the level.
fn ask(
    mut commands: Commands,
    (mut evolution, mut playing): (ResMut<Evolution>, ResMut<Playing>),
    bodies: Query<Entity, With<Body>>,
    mut exit: MessageWriter<AppExit>,
) -> Done {
    if playing.0.is_some() {
        return Ok(());
    }
    let Ask::Trial(trial) = evolution.0.ask() else {
        exit.write(AppExit::Success);
        return Ok(());
    };
    let (seed, seats) =
        (trial.seed(), trial.cast(ROLE).ok_or("`world.role` must be `forager`")?.seats().len());
    let (mut tally, mut trees) =
        (Tally::new(evolution.0.search().experiment().description(), trial)?, Vec::new());
    for seat in 0..seats {
        trees.push(brain::load(tally.tree((ROLE, seat))?)?);
    }
    let level = Level::new(seed, trees);
    tally.begin_replay(|| picture::scenery(&level));
    bodies.iter().for_each(|old| commands.entity(old).despawn());
    commands.insert_resource(level);
    playing.0 = Some(tally);
    Ok(())
}

/// Keeps the books, and tells them when the time is up. Events go to a seat, so they outlive its NPC.
fn count(
    (mut evolution, mut playing): (ResMut<Evolution>, ResMut<Playing>),
    level: Option<Res<Level>>,
    npcs: Query<(&Body, &Brain)>,
    mut events: MessageReader<Happened>,
) -> Done {
    let Some((tally, level)) = playing.0.as_mut().zip(level) else { return Ok(()) };
    events.read().try_for_each(|event| tally.add((ROLE, event.seat), event.measure, 1.0))?;
    for (body, brain) in &npcs {
        tally.count_steps(1);
        tally.watch().observe((ROLE, body.seat), brain.log.0.iter().copied());
    }
    tally
        .watch()
        .frame(|recorder| picture::draw(&level, npcs.iter().map(|(body, _)| body), recorder));
    if let Some(tally) = playing.0.take_if(|_| level.frame == TRIAL_FRAMES) {
        evolution.0.tell(tally.trial().id(), Ok(tally.finish()))?;
    }
    Ok(())
}
