//! A pool of agents that are addressed by handles.

use alloc::vec::Vec;
use core::fmt;

use slotmap::{DefaultKey, DenseSlotMap};

use crate::{Agent, Game, Status, Tree};

/// A handle to an agent in a [`Pool`]. It is never valid again once the agent is despawned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId(DefaultKey);

/// The error for a handle whose agent has been despawned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StaleAgent;

impl fmt::Display for StaleAgent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the agent has been despawned")
    }
}

impl core::error::Error for StaleAgent {}

/// Owns agents that are spawned and despawned during a game, and reuses their memory. All agents
/// spawn on the pool's tree, and each can then [swap](Agent::swap) to another.
///
/// If your engine has entities, you need no pool: store an [`Agent`] as a component.
///
/// ```
/// use bt_runtime::{Pool, Tree, build};
///
/// let mut pool: Pool<&str> = Pool::new(&Tree::new(build::action("patrol"))?, 100);
/// let guard = pool.spawn();
/// assert!(!pool.get(guard)?.is_running()); // until `pool.tick(guard, &mut game)`
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Pool<N, M = ()> {
    tree: Tree<N>,
    agents: DenseSlotMap<DefaultKey, Agent<N, M>>,
    /// Reset agents, ready for reuse. Its capacity covers all agents, so despawning never
    /// allocates.
    spares: Vec<Agent<N, M>>,
}

impl<N, M: Default> Pool<N, M> {
    /// Creates a pool with room for `capacity` agents. It grows if more are spawned.
    pub fn new(tree: &Tree<N>, capacity: usize) -> Self {
        let spares = (0..capacity).map(|_| Agent::new(tree)).collect();
        Self { tree: tree.clone(), agents: DenseSlotMap::with_capacity(capacity), spares }
    }

    /// Adds a new agent. This allocates only if the pool has to grow.
    pub fn spawn(&mut self) -> AgentId {
        let agent = self.spares.pop().unwrap_or_else(|| {
            self.spares.reserve(self.agents.len() + 1);
            Agent::new(&self.tree)
        });
        AgentId(self.agents.insert(agent))
    }

    /// Adds an existing agent, such as a [restored](Agent::restore) one. A handle is valid only in
    /// the pool that issued it, so a saved game must replace its old handles with the ones returned
    /// here.
    pub fn insert(&mut self, agent: Agent<N, M>) -> AgentId {
        let id = self.spawn();
        self.agents[id.0] = agent;
        id
    }

    /// Aborts an agent's running nodes, and removes the agent.
    pub fn despawn<G: Game<Node = N, Memory = M>>(
        &mut self,
        id: AgentId,
        game: &mut G,
    ) -> Result<(), StaleAgent> {
        let mut agent = self.agents.remove(id.0).ok_or(StaleAgent)?;
        agent.swap(&self.tree, game);
        self.spares.push(agent);
        Ok(())
    }

    /// [Ticks](Agent::tick) an agent.
    #[inline]
    pub fn tick<G: Game<Node = N, Memory = M>>(
        &mut self,
        id: AgentId,
        game: &mut G,
    ) -> Result<Status, StaleAgent> {
        self.get_mut(id).map(|agent| agent.tick(game))
    }

    /// Ticks every agent, without looking up any handle. `select` is called before each tick, and points the game at that agent's
    /// character. If each character has a game value of its own, loop over [`iter_mut`](Self::iter_mut) instead.
    pub fn tick_all<G: Game<Node = N, Memory = M>>(
        &mut self,
        game: &mut G,
        mut select: impl FnMut(&mut G, AgentId),
    ) {
        for (id, agent) in self.iter_mut() {
            select(game, id);
            agent.tick(game);
        }
    }

    /// Returns the agent with this handle.
    pub fn get(&self, id: AgentId) -> Result<&Agent<N, M>, StaleAgent> {
        self.agents.get(id.0).ok_or(StaleAgent)
    }

    /// Returns the agent with this handle, so that you can interrupt, reset or replace it.
    #[inline]
    pub fn get_mut(&mut self, id: AgentId) -> Result<&mut Agent<N, M>, StaleAgent> {
        self.agents.get_mut(id.0).ok_or(StaleAgent)
    }

    /// Lists every agent with its handle.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (AgentId, &Agent<N, M>)> {
        self.agents.iter().map(|(key, agent)| (AgentId(key), agent))
    }

    /// Lists every agent mutably. Agents are independent, so they can be ticked on different
    /// threads.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (AgentId, &mut Agent<N, M>)> {
        self.agents.iter_mut().map(|(key, agent)| (AgentId(key), agent))
    }

    /// Returns the number of agents.
    pub fn len(&self) -> usize {
        self.agents.len()
    }

    /// Returns `true` if the pool has no agents.
    pub fn is_empty(&self) -> bool {
        self.agents.is_empty()
    }
}
