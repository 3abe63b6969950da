//! One game of the suite, with its goal.

use bt_evolve::chromosome::Tree;
use bt_evolve::fitness::Fitness;
use bt_evolve::{Experiment, World};

/// A game, a fitness function and a good hand-made tree. Each run needs a task of its own, because a game whose
/// seed does not repeat its trial counts the trials that it has played.
pub struct Task {
    /// The name of the game.
    pub name: &'static str,
    /// The game.
    pub world: Box<dyn World>,
    /// The default search from the empty tree.
    pub experiment: Experiment,
    /// The tree that a designer would write.
    pub hand_made: Tree,
}

impl Task {
    pub(crate) fn new(
        name: &'static str,
        world: impl World + 'static,
        fitness: Fitness,
        hand_made: &str,
    ) -> Self {
        Self {
            name,
            experiment: Experiment::new(world.describe(), Tree::default(), fitness),
            world: Box::new(world),
            hand_made: hand_made.parse().expect("a hand-made tree is valid"),
        }
    }
}
