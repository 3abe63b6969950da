//! A brain that keeps a log of its tree.

use bt_runtime::{Directive, Game, Observer, Status};

use super::{Brain, Memory, TreeBrain, Zombie, ZombieNode};
use crate::log::Log;

#[derive(Debug)]
pub(crate) struct WatchedBrain {
    pub brain: TreeBrain,
    pub log: Log,
}

impl Brain for WatchedBrain {
    fn think(&mut self, zombie: &mut Zombie<'_>) {
        self.brain.tick(&mut Watched { zombie, log: &mut self.log });
    }
}

/// A game of its own, so that the usual one pays nothing for an observer.
struct Watched<'a, 'b> {
    zombie: &'a mut Zombie<'b>,
    log: &'a mut Log,
}

impl Game for Watched<'_, '_> {
    type Node = ZombieNode;
    type Memory = Memory;

    fn now(&self) -> u64 {
        self.zombie.now()
    }

    fn random(&mut self) -> u32 {
        self.zombie.random()
    }

    fn check(&mut self, condition: &ZombieNode) -> bool {
        self.zombie.check(condition)
    }

    fn tick(&mut self, action: &ZombieNode, memory: &mut Memory) -> Status {
        self.zombie.tick(action, memory)
    }

    fn supervise(&mut self, decorator: &ZombieNode, memory: &mut Memory) -> Directive {
        self.zombie.supervise(decorator, memory)
    }

    fn observer(&mut self) -> Option<&mut dyn Observer> {
        Some(self.log)
    }
}
