//! A brain that counts how often it enters each node of its tree.

use bt_runtime::{Directive, Game, NodeId, Observer, Status, Transition};

use super::{Brain, Memory, TreeBrain, Zombie, ZombieNode};

#[derive(Debug)]
pub(crate) struct CountingBrain {
    brain: TreeBrain,
    pub entries: Vec<u64>,
}

impl CountingBrain {
    pub(crate) fn new(brain: TreeBrain) -> Self {
        Self { entries: vec![0; brain.tree().size()], brain }
    }
}

impl Brain for CountingBrain {
    fn think(&mut self, zombie: &mut Zombie<'_>) {
        let observer = |node: NodeId, transition| {
            self.entries[node.index()] += u64::from(transition == Transition::Entered);
        };
        self.brain.tick(&mut Watched { zombie, observer });
    }
}

/// A game of its own, so that the usual one pays nothing for an observer.
struct Watched<'a, 'b, O> {
    zombie: &'a mut Zombie<'b>,
    observer: O,
}

impl<O: Observer> Game for Watched<'_, '_, O> {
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
        Some(&mut self.observer)
    }
}
