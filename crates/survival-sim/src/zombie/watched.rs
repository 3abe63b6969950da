//! A brain that logs which nodes of its tree run.

use bt_runtime::Observed;

use super::{Brain, TreeBrain, Zombie};
use crate::log::Log;

#[derive(Debug)]
pub(crate) struct WatchedBrain {
    pub brain: TreeBrain,
    pub log: Log,
}

impl Brain for WatchedBrain {
    fn think(&mut self, zombie: &mut Zombie<'_>) {
        self.brain.tick(&mut Observed::new(zombie, &mut self.log));
    }
}
