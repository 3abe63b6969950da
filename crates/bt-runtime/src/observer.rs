//! Observers, which are told when nodes start and end.

use alloc::vec::Vec;

use crate::blackboard::Access;
use crate::{Directive, Exit, Game, Status};

/// Identifies a node by its index in depth-first order. The root is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// Creates the id of the node with this depth-first index.
    pub fn new(index: u32) -> Self {
        Self(index)
    }

    /// Returns the node's depth-first index.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A change in whether a node is active.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Transition {
    /// The node was entered.
    Entered,
    /// The node ended. Its children have already been reported as ended.
    Exited(Exit),
}

/// Receives a call each time a node of any kind is entered or ends. Use it for tracing, coverage or
/// a debugger. Any closure that takes a [`NodeId`] and a [`Transition`] is an observer. So
/// is a `Vec` of such pairs, which logs them.
///
/// To attach one, return it from [`Game::observer`] or wrap the game in [`Observed`].
pub trait Observer {
    /// Handles one transition of one node.
    fn observe(&mut self, node: NodeId, transition: Transition);
}

impl<F: FnMut(NodeId, Transition)> Observer for F {
    fn observe(&mut self, node: NodeId, transition: Transition) {
        self(node, transition);
    }
}

impl Observer for Vec<(NodeId, Transition)> {
    fn observe(&mut self, node: NodeId, transition: Transition) {
        self.push((node, transition));
    }
}

/// Wraps a game to attach an observer, which replaces [the game's own](Game::observer). Ticks that
/// do not use the wrapper pay nothing for it.
///
/// ```
/// # use bt_runtime::{Agent, Game, NodeId, Observed, Transition};
/// fn trace<G: Game>(agent: &mut Agent<G::Node, G::Memory>, game: &mut G) {
///     let mut print = |node: NodeId, change: Transition| println!("{node:?}: {change:?}");
///     agent.tick(&mut Observed::new(game, &mut print));
/// }
/// ```
pub struct Observed<'a, G> {
    game: &'a mut G,
    observer: &'a mut dyn Observer,
}

impl<'a, G> Observed<'a, G> {
    /// Wraps `game`. Pass the result to the agent instead of the game.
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

    fn access(&mut self, node: NodeId, access: &Access) -> Option<u64> {
        self.game.access(node, access)
    }

    fn take_interrupt(&mut self) -> bool {
        self.game.take_interrupt()
    }

    fn observer(&mut self) -> Option<&mut dyn Observer> {
        Some(self.observer)
    }
}
