//! Watching a tree run.

use crate::{Directive, Exit, Game, Status};

/// A node's place in its tree: the count of nodes before it, depth first, from 0 at the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// The id of the node at an index.
    pub fn new(index: u32) -> Self {
        Self(index)
    }

    /// The id as an index into the tree's nodes, listed depth first.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A change in whether a node is active.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Transition {
    /// Control came to the node.
    Entered,
    /// The node ended. Its children have all ended before.
    Exited(Exit),
}

/// Is told each time that a node of any kind is entered or ends; see [`Game::observer`].
///
/// [`Game::observer`]: crate::Game::observer
pub trait Observer {
    /// Takes note of one transition.
    fn observe(&mut self, node: NodeId, transition: Transition);
}

impl<F: FnMut(NodeId, Transition)> Observer for F {
    fn observe(&mut self, node: NodeId, transition: Transition) {
        self(node, transition);
    }
}

/// A game with another observer than [its own](Game::observer). So a game can be watched now and then,
/// and pay nothing for it in its other ticks.
pub struct Observed<'a, G> {
    game: &'a mut G,
    observer: &'a mut dyn Observer,
}

impl<'a, G> Observed<'a, G> {
    /// Hand it to an agent in the place of `game`.
    pub fn new(game: &'a mut G, observer: &'a mut dyn Observer) -> Self {
        Self { game, observer }
    }
}

impl<G: Game> Game for Observed<'_, G> {
    type Node = G::Node;
    type Memory = G::Memory;

    fn now(&self) -> u64 {
        self.game.now()
    }

    fn random(&mut self) -> u32 {
        self.game.random()
    }

    fn check(&mut self, condition: &G::Node) -> bool {
        self.game.check(condition)
    }

    fn tick(&mut self, action: &G::Node, memory: &mut G::Memory) -> Status {
        self.game.tick(action, memory)
    }

    fn enter(&mut self, node: &G::Node, memory: &mut G::Memory) {
        self.game.enter(node, memory);
    }

    fn exit(&mut self, node: &G::Node, memory: &mut G::Memory, reason: Exit) {
        self.game.exit(node, memory, reason);
    }

    fn serve(&mut self, service: &G::Node) {
        self.game.serve(service);
    }

    fn supervise(&mut self, decorator: &G::Node, memory: &mut G::Memory) -> Directive {
        self.game.supervise(decorator, memory)
    }

    fn conclude(&mut self, decorator: &G::Node, memory: &mut G::Memory, child: bool) -> bool {
        self.game.conclude(decorator, memory, child)
    }

    fn choose(&mut self, switch: &G::Node, children: usize) -> Option<usize> {
        self.game.choose(switch, children)
    }

    fn score(&mut self, selector: &G::Node, child: usize) -> f32 {
        self.game.score(selector, child)
    }

    fn take_interrupt(&mut self) -> bool {
        self.game.take_interrupt()
    }

    fn observer(&mut self) -> Option<&mut dyn Observer> {
        Some(self.observer)
    }
}
