//! Runs evolution as two systems, one before and one after the game's own. Trials are played one
//! after another.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bt_derive::Nodes;
use bt_evolve::{Ask, AskTell, Run, Tally};

use crate::brain::{Brain, Op};
use crate::game::{Body, Happened, Level, Play};
use crate::picture;

pub(crate) const ROLE: &str = "forager";
const TRIAL_FRAMES: u32 = 400;

/// The running search. Insert this resource along with the [`plugin`].
#[derive(Resource, Debug)]
pub struct Evolution(pub Run);

/// The measures of the trial that is being played, or `None` between trials.
#[derive(Resource)]
struct Playing(Option<Tally>);

/// Plays the trials of an [`Evolution`], and then exits the app.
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

/// If no trial is being played, asks the search for the next one and resets the level for it.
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
    let seed = trial.seed();
    let slots = trial.cast(ROLE).ok_or("`world.role` must be `forager`")?.tree_indices().len();
    let mut tally = Tally::new(evolution.0.search().experiment().description(), trial)?;
    let mut trees = Vec::new();
    for slot in 0..slots {
        trees.push(Op::load(tally.tree((ROLE, slot))?)?);
    }
    let level = Level::new(seed, trees);
    tally.begin_replay(|| picture::scenery(&level));
    bodies.iter().for_each(|old| commands.entity(old).despawn());
    commands.insert_resource(level);
    playing.0 = Some(tally);
    Ok(())
}

/// Records this frame's events, and reports the outcome to the search when the trial ends. Events
/// are recorded for a *slot* (an agent's index in the trial), so they still count after an NPC
/// dies.
fn count(
    (mut evolution, mut playing): (ResMut<Evolution>, ResMut<Playing>),
    level: Option<Res<Level>>,
    npcs: Query<(&Body, &Brain)>,
    mut events: MessageReader<Happened>,
) -> Done {
    let Some((tally, level)) = playing.0.as_mut().zip(level) else { return Ok(()) };
    events.read().try_for_each(|event| tally.add((ROLE, event.slot), event.measure, 1.0))?;
    for (body, brain) in &npcs {
        tally.count_steps(1);
        tally.watch().observe((ROLE, body.slot), brain.log.iter().copied());
    }
    let bodies = npcs.iter().map(|(body, _)| body);
    tally.watch().frame(|recorder| picture::draw(&level, bodies, recorder));
    if let Some(tally) = playing.0.take_if(|_| level.frame == TRIAL_FRAMES) {
        evolution.0.tell(tally.trial().id(), Ok(tally.finish()))?;
    }
    Ok(())
}
