//! The suite: small games on which searches are compared. It uses only what release 0.1 offers too, so that
//! `record-release` can build it against that release.

mod curve;
mod games;
mod task;

use bt_evolve::{Experiment, Loadable, World};

pub use curve::{BUDGETS, Curve, Point, Scale};
use games::{Courier, Duel, Lander, Tavern, Vault, Workshop, task};
pub use task::Task;

/// The seeds of the runs that are measured. The search was tuned on seeds below 10,000.
pub const RUN_SEEDS: std::ops::Range<u64> = 10_000..10_020;

/// The games on which the search was tuned.
pub const TUNED: [fn() -> Task; 5] =
    [task::<Duel>, task::<Lander>, task::<Workshop>, task::<Tavern>, ant];

/// The games that were held back from tuning.
pub const HELD_BACK: [fn() -> Task; 3] = [task::<Vault>, task::<Courier>, guards];

fn ant() -> Task {
    example::<ant::Meadow>("ant", &[], include_str!("games/ant.kdl"))
}

fn guards() -> Task {
    let hand_made = include_str!("../../../examples/guards/data/guard.kdl");
    example::<guards::Castle>("guards", &["world.seconds=30".to_owned()], hand_made)
}

/// One of the examples, with its own fitness function but the default search and the empty start tree.
fn example<W: Loadable + World + 'static>(
    name: &'static str,
    settings: &[String],
    hand_made: &str,
) -> Task {
    let (loaded, world) = Experiment::load::<W>(None, settings).expect("the example is valid");
    Task::new(name, world, loaded.fitness().clone(), hand_made)
}
