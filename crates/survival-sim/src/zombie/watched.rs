//! A brain that keeps a log of its tree.

use super::{Brain, TreeBrain, Zombie};
use crate::log::Log;

#[derive(Debug)]
pub(crate) struct WatchedBrain {
    pub brain: TreeBrain,
    pub log: Log,
}

impl Brain for WatchedBrain {
    fn think(&mut self, zombie: &mut Zombie<'_>) {
        self.brain.tick_observed(zombie, &mut self.log);
    }
}
