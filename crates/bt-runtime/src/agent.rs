//! One agent running a tree.

use crate::engine::Engine;
use crate::state::State;
use crate::{Game, Status, Tree};

/// One agent's place in a shared [`Tree`]. `M` is the game's [memory type](Game::Memory).
///
/// Dropping an agent cannot reach the game, so [`reset`](Self::reset) it first if its running
/// actions must be told.
#[derive(Debug)]
pub struct Agent<N, M = ()> {
    pub(crate) tree: Tree<N>,
    pub(crate) state: State<M>,
}

impl<N, M: Default> Agent<N, M> {
    /// An agent that will start at the root. It gets here all the memory that it will ever need.
    pub fn new(tree: &Tree<N>) -> Self {
        Self { tree: tree.clone(), state: State::new(&tree.0.layout) }
    }

    /// The tree that it runs.
    pub fn tree(&self) -> &Tree<N> {
        &self.tree
    }

    /// Whether the next tick will resume something, rather than start at the root.
    pub fn is_running(&self) -> bool {
        self.state.root.active().is_some()
    }

    /// The bytes that it takes, on the heap too. The shared tree is not counted.
    pub fn footprint(&self) -> usize {
        size_of::<Self>() + self.state.heap_bytes()
    }

    /// Runs the tree until it finishes or something in it answers running. A finished tree starts
    /// over on the next tick.
    #[inline]
    pub fn tick<G: Game<Node = N, Memory = M>>(&mut self, game: &mut G) -> Status {
        Engine::new(&self.tree.0, &mut self.state, game).tick()
    }

    /// Aborts what runs, so that the next tick starts at the root. Cooldowns and service timers
    /// go on.
    pub fn interrupt<G: Game<Node = N, Memory = M>>(&mut self, game: &mut G) {
        Engine::new(&self.tree.0, &mut self.state, game).interrupt();
    }

    /// Aborts what runs and clears cooldowns and timers, which leaves the agent as good as new.
    pub fn reset<G: Game<Node = N, Memory = M>>(&mut self, game: &mut G) {
        self.interrupt(game);
        self.state.clear();
    }

    /// Aborts what runs, and starts over on another tree. It allocates if that tree needs heap memory.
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
