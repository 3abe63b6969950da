//! An agent: the state of one character that runs a tree.

use alloc::vec::Vec;

use crate::engine::Engine;
use crate::layout::Step;
use crate::state::State;
use crate::{Game, NodeId, Status, Tree};

/// One character's position in a shared [`Tree`]. Create one for each character, and
/// [`tick`](Self::tick) it once per frame. `N` is the game's [node type](Game::Node), and `M` is
/// its [memory type](Game::Memory).
///
/// Dropping an agent does not call [`Game::exit`]. If its running actions need to clean up,
/// [`reset`](Self::reset) it first.
///
/// The [crate's front page](crate) has a complete example.
#[derive(Debug)]
pub struct Agent<N, M = ()> {
    pub(crate) tree: Tree<N>,
    pub(crate) state: State<M>,
}

impl<N, M: Default> Agent<N, M> {
    /// Creates an agent that starts at the root. All the memory that it needs is allocated here.
    pub fn new(tree: &Tree<N>) -> Self {
        Self { tree: tree.clone(), state: State::new(&tree.0.layout) }
    }

    /// Returns the tree that this agent runs.
    pub fn tree(&self) -> &Tree<N> {
        &self.tree
    }

    /// Returns `true` if the next tick resumes a running node, and `false` if it starts at the
    /// root.
    pub fn is_running(&self) -> bool {
        self.state.root.active().is_some()
    }

    /// Lists the nodes that are running after the last tick, in depth-first order.
    /// [`Tree::node`] gives the game's node for each.
    pub fn active_nodes(&self) -> Vec<NodeId> {
        let mut active = Vec::new();
        self.list_lane(0, self.state.root, &mut active);
        active
    }

    fn list_lane(&self, root: u32, stop: Step, active: &mut Vec<NodeId>) {
        let (Some(at), layout) = (stop.active(), &self.tree.0.layout) else { return };
        active.extend(layout.way(root, at).chain([at]).map(NodeId));
        let node = layout.node(at);
        let lanes = layout.children(at).filter(|_| node.kind.has_lanes());
        for (word, child) in (node.word..).zip(lanes) {
            self.list_lane(child, Step(self.state.read_word(word) as u32), active);
        }
    }

    /// Returns the agent's size in bytes, including its heap memory but not the shared tree.
    pub fn footprint(&self) -> usize {
        size_of::<Self>() + self.state.heap_bytes()
    }

    /// Runs the tree until it finishes or a node returns [`Status::Running`]. A tree that has
    /// finished starts again from the root on the next tick.
    #[inline]
    pub fn tick<G: Game<Node = N, Memory = M>>(&mut self, game: &mut G) -> Status {
        Engine::new(&self.tree.0, &mut self.state, game).tick()
    }

    /// Aborts all running nodes, so that the next tick starts at the root. Cooldowns and service
    /// timers keep running.
    pub fn interrupt<G: Game<Node = N, Memory = M>>(&mut self, game: &mut G) {
        Engine::new(&self.tree.0, &mut self.state, game).interrupt();
    }

    /// Aborts all running nodes, and clears cooldowns, timers and all else that nodes remember. The agent then behaves like a new
    /// one.
    pub fn reset<G: Game<Node = N, Memory = M>>(&mut self, game: &mut G) {
        self.interrupt(game);
        self.state.clear();
    }

    /// [Resets](Self::reset) the agent and moves it to another tree. This allocates if agents on
    /// the new tree need heap memory.
    pub fn swap<G: Game<Node = N, Memory = M>>(&mut self, tree: &Tree<N>, game: &mut G) {
        self.reset(game);
        if !alloc::sync::Arc::ptr_eq(&self.tree.0, &tree.0) {
            *self = Self::new(tree);
        }
    }
}

impl<N, M: Clone> Clone for Agent<N, M> {
    fn clone(&self) -> Self {
        Self { tree: self.tree.clone(), state: self.state.clone() }
    }
}
